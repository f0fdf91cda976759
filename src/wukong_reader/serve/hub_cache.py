"""A place for the hub's downloads under a service's user, who has no home to write to."""

import os
from pathlib import Path

from wukong_reader.system.cache import cache_folder


def choose_hub_cache() -> None:
    """Send the downloads to our own cache, unless the user has chosen a place or the usual one can be made."""
    usual = Path(os.path.expanduser(os.environ.get("XDG_CACHE_HOME") or "~/.cache"), "huggingface")  # noqa: PTH111 (it never raises)
    if os.environ.get("HF_HOME") or os.access(usual, os.R_OK):
        return
    nearest = next((folder for folder in usual.parents if os.access(folder, os.F_OK)), None)
    if not (nearest and usual.is_absolute() and nearest.is_dir() and os.access(nearest, os.W_OK)):
        os.environ["HF_HOME"] = str(cache_folder("hub"))
