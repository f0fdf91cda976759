"""Checking, before any work, for the packages that the installation for reading leaves out."""

from collections.abc import Iterable
from importlib.util import find_spec

from wukong_reader.errors import MissingPackageError

# These are the modules' names. Most of the packages are called the same.
_PACKAGES = {"ot": "pot", "sklearn": "scikit-learn"}
FOR_MINDSPORE_MODELS = ("mindspore",)
FOR_NETWORK_TRAINING = (*FOR_MINDSPORE_MODELS, "mindformers")
_FOR_DATA_SETS = ("scipy",)
_FOR_SCORES = ("matplotlib", "pycocotools", "sklearn")
_FOR_TRAINING = (*_FOR_DATA_SETS, *_FOR_SCORES, "threadpoolctl")
FOR_COMMANDS = {
    "calibrate": _FOR_DATA_SETS,
    "check-data": _FOR_DATA_SETS,
    "demo": (*_FOR_TRAINING, "faker", "reportlab"),
    "doctor": ("mindspore",),
    "evaluate": (*_FOR_DATA_SETS, *_FOR_SCORES),
    "export": ("reportlab", *_FOR_DATA_SETS),
    "ood": (*_FOR_DATA_SETS, "matplotlib", "ot", "sklearn"),
    "pack": ("mindspore", *_FOR_DATA_SETS),
    "synth": ("faker", "matplotlib", "reportlab"),
    "train": _FOR_TRAINING,
}


def require_for_command(name: str) -> None:
    """Check for what a command needs, or the Python function of the same name."""
    require(name, FOR_COMMANDS.get(name, ()))


def require(subject: str, modules: Iterable[str], extra: str | None = None) -> None:
    """Raise `MissingPackageError` if a top-level module is absent. `extra` is the one in setup.py that brings it.

    Nothing is imported, so the check is quick, and a package that is there but broken raises its own error later.
    """
    if missing := [_PACKAGES.get(module, module) for module in modules if find_spec(module) is None]:
        target = f"'.[{extra}]'" if extra else "."
        raise MissingPackageError(
            f"{subject}: needs {', '.join(missing)}, which this installation lacks; "
            f"run `pip install {target}` in Wukong-Reader's source folder"
        )
