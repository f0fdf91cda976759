"""Where starting weights come from: a Hugging Face hub name or a local folder, in safetensors."""

import json
import logging
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import hf_hub_download
from huggingface_hub.errors import EntryNotFoundError, LocalEntryNotFoundError
from safetensors import SafetensorError, deserialize
from tokenizers import Tokenizer

from wukong_reader.batching.vocabulary import read_tokenizer
from wukong_reader.errors import ModelError

log = logging.getLogger(__name__)

_DTYPES = {"F64": "<f8", "F32": "<f4", "F16": "<f2", "BF16": "<u2", "I64": "<i8", "I32": "<i4"}


class Source:
    """`setting` names the recipe key that chose it, for messages."""

    def __init__(self, name: str, setting: str) -> None:
        self.name, self.setting = name, setting

    def config(self) -> dict[str, Any]:
        path = self._file("config.json")
        try:
            return dict(json.loads(path.read_text(encoding="utf-8-sig")))
        except (ValueError, TypeError) as error:
            raise ModelError(f"{path}: is not a JSON object: {error}") from error

    def tokenizer(self) -> Tokenizer:
        return read_tokenizer(self._file("tokenizer.json"))

    def tensors(self) -> dict[str, np.ndarray]:
        path = self._file("model.safetensors")
        try:
            return {name: _as_float32(**stored) for name, stored in deserialize(path.read_bytes())}
        except (SafetensorError, KeyError) as error:
            raise ModelError(f"{path}: is damaged or holds a type that cannot be used: {error}") from error

    def licence(self) -> str:
        """As the source's model card declares it."""
        try:
            card = self._file("README.md").read_text(encoding="utf-8", errors="replace")
        except ModelError:
            card = ""
        declared = re.search(r"^license:\s*(\S+)", card, re.MULTILINE)
        return declared[1] if declared else "not declared"

    def _file(self, name: str) -> Path:
        folder = Path(self.name).expanduser()
        if folder.is_dir():
            if not (folder / name).is_file():
                raise ModelError(f"{folder}: has no {name} ({self.setting})")
            return folder / name
        try:
            return Path(hf_hub_download(self.name, name))
        except (OSError, ValueError, EntryNotFoundError) as error:
            if isinstance(error, EntryNotFoundError) and not isinstance(error, LocalEntryNotFoundError):
                raise ModelError(f"{self.name}: has no {name} on the hub ({self.setting})") from error
            raise ModelError(
                f"{self.name}: is not a folder and cannot be fetched from the Hugging Face hub "
                f"({type(error).__name__}). Set HF_ENDPOINT to a mirror, or download it elsewhere and pass "
                f"--set {self.setting}=FOLDER"
            ) from error


def _as_float32(dtype: str, shape: list[int], data: bytes) -> np.ndarray:
    values = np.frombuffer(data, _DTYPES[dtype]).reshape(shape)
    if dtype == "BF16":  # NumPy has no such type: it is the upper half of a float32
        return (values.astype(np.uint32) << 16).view(np.float32)
    return values.astype(np.float32, copy=False)


def without_unused(tensors: Mapping[str, np.ndarray], unused: re.Pattern[str], source: str) -> dict[str, np.ndarray]:
    """Drop, and name, the tensors that a family is known not to need, such as its pre-training head."""
    dropped = {name for name in tensors if unused.match(name)}
    if dropped:
        kinds = sorted({re.sub(r"^.*\.(num_batches_tracked)$", r"*.\1", name) for name in dropped})
        log.info("%s: not needed, and left out: %s", source, ", ".join(kinds))
    return {name: tensor for name, tensor in tensors.items() if name not in dropped}
