"""Building a model with its starting weights."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import mindspore as ms

from wukong_reader.errors import SettingsError
from wukong_reader.networks.encoders.starting_weights import import_weights, resolve_model
from wukong_reader.networks.encoders.weights import fill, stored_parameters
from wukong_reader.networks.engine.folder import ModelFolder
from wukong_reader.networks.engine.model import Model
from wukong_reader.networks.engine.recipe import flatten, with_overrides
from wukong_reader.networks.engine.runtime import Runtime
from wukong_reader.settings import Recipe

log = logging.getLogger(__name__)


def starting_model(
    task: str, recipe: Recipe, labels: Sequence[str], words: Iterable[str], parent: ModelFolder | None, runtime: Runtime
) -> tuple[Model, list[dict[str, str]]]:
    """Return the model, and where its weights came from. `words` train a tokenizer for one that has none."""
    shapes, vocabulary = (recipe.model, parent.vocabulary()) if parent else resolve_model(recipe.model, words)
    recipe = with_overrides(recipe, flatten(shapes.model_dump(exclude={"name"}), "model."))
    if max(recipe.data.lengths) > shapes.text.positions:
        raise SettingsError(f"data.lengths: the model has only {shapes.text.positions} positions")
    ms.set_seed(recipe.train.seed)
    model = Model(task, recipe, labels, vocabulary, runtime)
    sources = model.objective.import_head(model.network.head)
    if parent is None:
        sources += import_weights(model.network.encoder, recipe.model, model.network.head)
    else:
        earlier = parent.description
        _fill_from(model, parent, same_job=(earlier.task, earlier.labels) == (task, list(labels)))
        sources += [*earlier.starting_weights, {"part": "encoder", "source": parent.path.resolve().name}]
    model.network.init_parameters_data()
    return model, sources


def _fill_from(model: Model, parent: ModelFolder, same_job: bool) -> None:
    """The encoder always carries over. A head's parts do when the task, the labels and their shapes are the same."""
    tensors, own = parent.weights(), _head_parts(stored_parameters(model.network))
    theirs = _head_parts(tensors)
    shared = {part for part in own if same_job and own[part] == theirs.get(part)}
    for fate, parts in (("left out", theirs.keys() - shared), ("new", own.keys() - shared)):
        if parts:
            log.info("%s: %s: %s", parent.path, fate, ", ".join(sorted(part.rstrip(".") for part in parts)))
    kept = ("encoder.", *shared)
    fill(model.network, {name: value for name, value in tensors.items() if name.startswith(kept)}, parent.path, kept)


def _head_parts(tensors: Mapping[str, Any]) -> dict[str, dict[str, tuple[int, ...]]]:
    """Return the shapes of the tensors in each part of the head."""
    parts: dict[str, dict[str, tuple[int, ...]]] = {}
    for name, tensor in tensors.items():
        if name.startswith("head."):
            parts.setdefault(f"head.{name.split('.')[1]}.", {})[name] = tuple(tensor.shape)
    return parts
