"""What a parent needs to know of a model to plan its workers. `ModelFolder` imports much more, and they check it."""

import hashlib
import json
from pathlib import Path
from typing import NamedTuple

# The description holds the checksums of the weights, but `calibrate` adds its files without changing it.
IDENTIFYING_FILES = ("model.json", "gate.safetensors", "acceptance.safetensors")


class ModelSummary(NamedTuple):
    """Two folders with one `digest` give the same results. `size` is the bytes of the weights and their like."""

    path: Path
    digest: str
    needs_mindspore: bool
    size: int


def summarise(folder: Path) -> ModelSummary:
    digest = hashlib.sha256()
    try:
        described = json.loads((folder / IDENTIFYING_FILES[0]).read_text(encoding="utf-8-sig"))
        is_onnx = (described.get("export") or {}).get("format") == "onnx"
        needs_mindspore = not is_onnx and set(described.get("sha256", ())) != {"stack.safetensors"}
        size = sum((folder / name).stat().st_size for name in described.get("sha256", ()) if (folder / name).exists())
    except (OSError, ValueError, AttributeError, TypeError):
        from wukong_reader.networks.engine.folder import ModelFolder

        ModelFolder(folder)  # It says what is wrong.
        raise
    for path in filter(Path.exists, (folder / name for name in IDENTIFYING_FILES)):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return ModelSummary(folder, digest.hexdigest(), needs_mindspore, size)
