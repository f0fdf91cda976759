"""The parts of MindFormers that training uses, imported without side effects.

Importing MindFormers prints warnings about its language models on standard output and makes `./output/log`. This module
prevents both. It also blocks the import of PyTorch, on which MindFormers' tensorboardX spends seconds wherever PyTorch
is installed.
"""

import atexit
import contextlib
import io
import os
import shutil
import sys
import tempfile

if "LOCAL_DEFAULT_PATH" not in os.environ:
    os.environ["LOCAL_DEFAULT_PATH"] = tempfile.mkdtemp(prefix="wukong-mindformers-")
    atexit.register(shutil.rmtree, os.environ["LOCAL_DEFAULT_PATH"], ignore_errors=True)

if "torch" not in sys.modules:
    sys.modules["torch"] = None  # type: ignore[assignment]
    try:
        import tensorboardX  # noqa: F401
    finally:
        del sys.modules["torch"]

with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
    from mindformers.core.lr import LinearWithWarmUpLR
    from mindformers.core.optim.adamw import AdamW
    from mindformers.wrapper import MFTrainOneStepCell

__all__ = ["AdamW", "LinearWithWarmUpLR", "MFTrainOneStepCell"]
