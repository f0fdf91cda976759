"""Helpers that rename, split off and drop a checkpoint's tensors by name."""

import logging
import re
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from wukong_reader.errors import ModelError

log = logging.getLogger(__name__)

Tensors = dict[str, np.ndarray]
Rules = Sequence[tuple[str, str | Callable[[re.Match[str]], str]]]  # substitutions, applied in order
# transformers' names for the parts of a layer, in every family.
LAYER_NAMES: Rules = (
    (r"^encoder\.layer\.", "layers."),
    (r"attention\.self\.", "attention."),
    (r"attention\.output\.dense", "attention.output"),
    (r"attention\.output\.LayerNorm", "attention_norm"),
    (r"intermediate\.dense", "expand"),
    (r"output\.dense", "contract"),
    (r"output\.LayerNorm", "output_norm"),
)


def check_config(config: Mapping[str, object], source: str, **supported: object) -> None:
    """Raise if config.json has an unsupported value for a setting that no tensor's name or shape would reveal."""
    for key, value in supported.items():
        if config.get(key, value) != value:
            raise ModelError(f"{source}: its {key} is {config[key]}, and only {value} is supported")


def renamed(tensors: Mapping[str, np.ndarray], rules: Rules, source: str) -> Tensors:
    origins: dict[str, str] = {}
    for original in sorted(tensors):
        name = original
        for pattern, replacement in rules:
            name = re.sub(pattern, replacement, name)
        if name in origins:
            raise ModelError(f"{source}: both {origins[name]} and {original} would fill {name}")
        origins[name] = original
    return {name: tensors[original] for name, original in origins.items()}


def take(tensors: Tensors, prefix: str) -> Tensors:
    """Remove the tensors under `prefix`, and return them without it."""
    return {name.removeprefix(prefix): tensors.pop(name) for name in list(tensors) if name.startswith(prefix)}


def without_unused(tensors: Mapping[str, np.ndarray], unused: re.Pattern[str], source: str) -> Tensors:
    """Drop and log the tensors that a family is known not to need, such as its classifier."""
    dropped = {name for name in tensors if unused.match(name)}
    if dropped:
        kinds = sorted({re.sub(r"^.*\.(num_batches_tracked)$", r"*.\1", name) for name in dropped})
        log.info("%s: not needed, and left out: %s", source, ", ".join(kinds))
    return {name: tensor for name, tensor in tensors.items() if name not in dropped}
