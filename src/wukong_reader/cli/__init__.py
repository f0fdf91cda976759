"""The `wukong` command."""

import gc
import logging
import os
import sys

from wukong_reader.cli import streams
from wukong_reader.cli.commands import app
from wukong_reader.documents.ocr.cache_limit import size_limit
from wukong_reader.documents.ocr.cache_privacy import tidy
from wukong_reader.errors import SettingsError, WukongError
from wukong_reader.system.outputs.signals import exit_on_termination

log = logging.getLogger(__name__)

QUIET_LIBRARIES = {
    "GLOG_v": "3",  # MindSpore: errors only
    "USE_TORCH": "0",  # MindFormers imports transformers, which would load PyTorch wherever it is installed
    "TRANSFORMERS_VERBOSITY": "error",
    "TOKENIZERS_PARALLELISM": "false",
}


def main() -> None:
    for name, value in QUIET_LIBRARIES.items():
        os.environ.setdefault(name, value)
    streams.log_to_standard_error()
    if "MS_ROLE" not in os.environ:  # A rank may be waiting for another in native code, where no handler can end it.
        exit_on_termination()
    try:
        size_limit()  # A bad value is refused here, and not at the first scan of a long batch.
        tidy()
        app(prog_name="wukong")
    except WukongError as error:
        log.error("%s", error)
        sys.exit(2 if isinstance(error, SettingsError) else 1)
    except OSError as error:
        log.error("%s%s", f"{error.filename}: " if error.filename else "", error.strerror or error)
        sys.exit(1)
    finally:
        gc.freeze()  # On its way out, Python would spend a second searching MindSpore's objects for garbage.
