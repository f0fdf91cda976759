"""Wukong-Reader: document understanding on MindSpore. Only the names in `__all__` are public."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from wukong_reader.errors import InputError, ModelError, SettingsError, WukongError
from wukong_reader.page import Entity, FieldValue, Page, Word
from wukong_reader.results import Result
from wukong_reader.system.installation import require_for_command

if TYPE_CHECKING:
    from wukong_reader.pipeline.reader import Reader
    from wukong_reader.workflows.calibrate import calibrate
    from wukong_reader.workflows.evaluate import evaluate
    from wukong_reader.workflows.export import export
    from wukong_reader.workflows.train import train

# ONNX Runtime reports its use to Microsoft unless this is set before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

__all__ = [
    "Entity",
    "FieldValue",
    "InputError",
    "ModelError",
    "Page",
    "Reader",
    "Result",
    "SettingsError",
    "Word",
    "WukongError",
    "calibrate",
    "evaluate",
    "export",
    "train",
]

# These are imported on first use, so that `--help` is quick.
_ON_FIRST_USE = {
    "Reader": "pipeline.reader",
    "calibrate": "workflows.calibrate",
    "evaluate": "workflows.evaluate",
    "export": "workflows.export",
    "train": "workflows.train",
}


def __getattr__(name: str) -> Any:
    if name not in _ON_FIRST_USE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    require_for_command(name)
    return getattr(import_module(f"{__name__}.{_ON_FIRST_USE[name]}"), name)
