import gc
import re
import subprocess
import sys
import weakref

from wukong_reader.cli.loading import lasting_objects


class Cycle:
    def __init__(self):
        self.itself = self


def test_garbage_made_after_loading_is_still_collected():
    with lasting_objects():
        assert not gc.isenabled()
    try:
        made = weakref.ref(Cycle())
        others = [[] for _ in range(15 * gc.get_threshold()[0])]  # This is enough to start a collection.

        assert others and made() is None
    finally:
        gc.unfreeze()


def test_help_imports_no_framework():
    done = subprocess.run([sys.executable, "-X", "importtime", "-m", "wukong_reader", "--help"], capture_output=True)

    assert b"train" in done.stdout
    assert not re.search(rb"\| +(mindspore|numpy|pydantic)\n", done.stderr)
