"""Makes a test server's workers crash on a file called crash.*, and hold one called hold.* until they are released."""

import os
import sys
import time
from pathlib import Path

if "wukong_reader.system.workers.child" in sys.orig_argv:
    from wukong_reader.documents import load

    def load_document(content, ocr, name, original=load.load_document):
        signals = Path(os.environ["SIGNALS"])
        if Path(name).name.startswith("crash."):
            os.abort()
        if Path(name).name.startswith("hold."):
            (signals / "held").touch()
            while not (signals / "released").exists():
                time.sleep(0.02)
        return original(content, ocr, name)

    load.load_document = load_document
