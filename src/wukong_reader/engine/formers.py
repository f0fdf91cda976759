"""The parts of MindFormers that training uses.

Importing it prints warnings about its language models on standard output and makes `./output/log`. Both are
turned away here.
"""

import atexit
import contextlib
import io
import os
import shutil
import tempfile

if "LOCAL_DEFAULT_PATH" not in os.environ:
    os.environ["LOCAL_DEFAULT_PATH"] = tempfile.mkdtemp(prefix="wukong-mindformers-")
    atexit.register(shutil.rmtree, os.environ["LOCAL_DEFAULT_PATH"], ignore_errors=True)

with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
    from mindformers.core.lr import LinearWithWarmUpLR
    from mindformers.core.optim.adamw import AdamW
    from mindformers.wrapper import MFTrainOneStepCell

__all__ = ["AdamW", "LinearWithWarmUpLR", "MFTrainOneStepCell"]
