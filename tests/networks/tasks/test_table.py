"""The table of tasks is the only place outside a task's folder that knows its name."""

import ast
import re
from pathlib import Path

import pytest

import wukong_reader
from wukong_reader import ModelError, SettingsError
from wukong_reader.networks.tasks import TASKS, task_class, task_to_train

PACKAGE = Path(wukong_reader.__file__).parent
NAMES = {*TASKS, "zero-shot", "asked-fields"}
# These are also a result's parts, a kind of label or a generator's choice, so they may appear, but not be compared.
ALSO_DATA = {"entities", "regions", "fields", "layout"}


def named_in(source):
    """Return the line numbers at which Python source holds a task's name."""
    tree = ast.parse(source)
    compared = {
        id(part)
        for node in ast.walk(tree)
        if isinstance(node, ast.Compare | ast.MatchValue) and not is_key_lookup(node)
        for side in ast.iter_child_nodes(node)
        for part in getattr(side, "elts", [side])
    }
    literals = [node for node in ast.walk(tree) if isinstance(node, ast.Constant) and node.value in NAMES]
    return sorted(node.lineno for node in literals if node.value not in ALSO_DATA or id(node) in compared)


def is_key_lookup(node):
    """`"entities" in line` asks for a key of some JSON."""
    return isinstance(getattr(node, "left", None), ast.Constant) and isinstance(node.ops[0], ast.In | ast.NotIn)


def test_the_search_finds_each_way_of_branching_on_a_name():
    source = 'a == "entities"\na in ("regions", "b")\n{"qa": 1}[a]\nline["entities"]\n"regions" in line\n'
    assert named_in(source) == [1, 2, 3]


def test_nothing_outside_the_tasks_compares_a_tasks_name():
    outside = [path for path in PACKAGE.rglob("*.*") if path.relative_to(PACKAGE).parts[:2] != ("networks", "tasks")]
    quoted = re.compile(rf"{{[{{%][^}}]*[\"']({'|'.join(NAMES)})[\"']")

    in_code = {path: named_in(path.read_text("utf-8")) for path in outside if path.suffix == ".py"}
    in_templates = {path: quoted.findall(path.read_text("utf-8")) for path in outside if path.suffix == ".jinja"}

    assert in_code and in_templates and quoted.findall('{% if task != "classify" %}')
    assert {str(path.relative_to(PACKAGE)): found for path, found in (in_code | in_templates).items() if found} == {}


@pytest.mark.parametrize("name", sorted(NAMES))
def test_each_task_has_the_name_that_it_is_listed_under(name):
    assert task_class(name).name == name


def test_an_unknown_task_is_named():
    with pytest.raises(SettingsError, match="zero-shot: is not one of the tasks fields, entities, classify"):
        task_to_train("zero-shot")
    with pytest.raises(ModelError, match="the model's task, tables, is unknown to this release"):
        task_class("tables")
