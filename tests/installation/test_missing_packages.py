"""What needs more than the installation for reading says so in one line."""

import runpy
import sys
from importlib import metadata
from types import SimpleNamespace

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.commands import CHECKOUT
from tests.installation.small import reading_packages
from wukong_reader.errors import MissingPackageError
from wukong_reader.system.installation import FOR_COMMANDS, FOR_NETWORK_TRAINING, require

ADVICE = "which this installation lacks; run `pip install .` in Wukong-Reader's source folder"


def errors_of(installation, *statements):
    script = """if True:
        import sys, wukong_reader, wukong_reader.ood
        for statement in sys.argv[1:]:
            try:
                exec(statement)
            except wukong_reader.WukongError as error:
                print(error if isinstance(error, ImportError) else "not an ImportError")
    """
    return installation.run("-c", script, *statements).stdout.splitlines()


def test_the_python_functions(small):
    names = ["train", "export", "evaluate", "calibrate"]

    errors = errors_of(
        small, *(f"from wukong_reader import {name}" for name in names), "wukong_reader.ood.separation([1], [0])"
    )

    assert [error.partition(":")[0] for error in errors] == [*names, "separation"]
    assert all(error.endswith(ADVICE) for error in errors) and "needs scikit-learn," in errors[-1]


def test_an_extra_is_named():
    with pytest.raises(MissingPackageError, match=r"--ray: needs absent_module, .* `pip install '\.\[ray\]'`"):
        require("--ray", ["json", "absent_module"], extra="ray")


def test_every_package_of_the_full_installation_is_for_reading_or_checked_for(monkeypatch):
    given = {}
    monkeypatch.setitem(sys.modules, "setuptools", SimpleNamespace(setup=given.update, find_packages=lambda _: []))
    monkeypatch.chdir(CHECKOUT)
    runpy.run_path("setup.py")
    full = {canonicalize_name(Requirement(line).name) for line in given["install_requires"]}
    owners = metadata.packages_distributions()

    checked = {
        canonicalize_name(owners[module][0])
        for modules in (*FOR_COMMANDS.values(), FOR_NETWORK_TRAINING)
        for module in modules
    }

    assert "onnxruntime" in full and checked == full - set(map(canonicalize_name, reading_packages()))
