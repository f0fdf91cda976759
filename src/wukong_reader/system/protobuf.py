"""MindSpore crashes on import if another library has already loaded protobuf in its compiled form."""

import os
from importlib.util import find_spec


def leave_usable_for_mindspore() -> None:
    """Choose protobuf's Python form, as MindSpore itself does. Call this before importing what loads protobuf."""
    if find_spec("mindspore"):
        os.environ.setdefault("PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION", "python")
