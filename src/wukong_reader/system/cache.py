"""The location of the on-disk cache, which holds only results that can be computed again."""

import os
from pathlib import Path


def cache_folder(kind: str) -> Path:
    root = os.environ.get("WUKONG_CACHE")
    folder = Path(root) if root else Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache") / "wukong-reader"
    return folder.expanduser() / kind


def cache_path(kind: str, name: str) -> Path:
    return cache_folder(kind) / name[:2] / name
