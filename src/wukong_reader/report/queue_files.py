"""The two files of a review queue, to which several commands may add at once."""

import html
import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from wukong_reader.datasets.folders import parsing, read_json, read_text
from wukong_reader.errors import InputError
from wukong_reader.report import templates
from wukong_reader.report.destination import check_destination
from wukong_reader.system.atomic import write_text
from wukong_reader.system.outputs.locks import locked
from wukong_reader.system.outputs.ownership import QUEUE_CONFIGURATION, QUEUE_TASKS

TASKS, CONFIGURATION, IMAGES = "tasks.json", "config.xml", "images"
_LABEL = re.compile(r'<(?:Label|Choice) value="([^"]*)"')


def open_queue(folder: Path, rectangles: bool, labels: Sequence[str]) -> None:
    """Create a queue, or check the one that is there and add the labels to its configuration."""
    check_destination(folder / TASKS, "the review queue", QUEUE_TASKS)
    check_destination(folder / CONFIGURATION, "the review queue", QUEUE_CONFIGURATION)
    with locked(folder / TASKS, wait=True):
        _stored_tasks(folder)
        _configure(folder / CONFIGURATION, rectangles, labels)
    (folder / IMAGES).mkdir(exist_ok=True)


def add_tasks(folder: Path, tasks: Mapping[str, Any]) -> tuple[int, int]:
    """Add tasks, given by their images' addresses. Returns how many were new, and how many the queue now has."""
    with locked(folder / TASKS, wait=True):
        stored = _stored_tasks(folder)
        merged = {**stored, **tasks}
        write_text(folder / TASKS, json.dumps(list(merged.values()), indent=1))
    return len(merged) - len(stored), len(merged)


def _stored_tasks(folder: Path) -> dict[str, Any]:
    path = folder / TASKS
    if not path.exists() or not path.stat().st_size:
        return {}
    with parsing(path, "review queue"):
        return {task["data"]["image"]: task for task in read_json(path)}


def _configure(path: Path, rectangles: bool, labels: Sequence[str]) -> None:
    """Earlier tasks need their labels too. A configuration that has all of ours is left as the user may have set it."""
    stored = read_text(path) if path.exists() else ""
    had_rectangles, earlier = "<RectangleLabels" in stored, _labels_in(stored)
    if stored and had_rectangles == rectangles:
        own = _labels_in(_configuration(rectangles, labels))
        if set(own) <= set(earlier):
            return
        labels = list(dict.fromkeys([*earlier, *own]))
    if stored and stored.split() != _configuration(had_rectangles, earlier).split():
        raise InputError(path, "has been edited, and lacks this model's labels; add them, or name another queue")
    write_text(path, _configuration(rectangles, labels))


def _configuration(rectangles: bool, labels: Sequence[str]) -> str:
    return templates().get_template("labelling.jinja").render(rectangles=rectangles, labels=labels)


def _labels_in(configuration: str) -> list[str]:
    return [html.unescape(label) for label in _LABEL.findall(configuration)]
