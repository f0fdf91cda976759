"""The fitted trees, and their form as named arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from wukong_reader.extraction.stored_json import from_json_array, json_array
from wukong_reader.networks.tasks.entities.trees.forest import Forest
from wukong_reader.networks.tasks.entities.trees.text_model import TextModel
from wukong_reader.system.versions import check_version

FORMAT_VERSION = 2
UNRELATED, LINKED, CONTINUED = range(3)  # These are the relations of two segments.
_STAGES = {"break_text": TextModel, "breaks": Forest, "label_text": TextModel, "relations": Forest}
_ROUNDS = ("labels", "labels_again")
_VERSION_1_SHARES = np.array([0.5, 0.35])  # That version has one round, and stores no shares.


@dataclass(frozen=True)
class FormTrees:
    """The stages, in the order in which they read. Among the labels' classes, 0 is "no entity".

    Words are cut into segments at `breaks`. The `relations` of near segments help to give them `labels`, in rounds, and
    say which are parts of one entity. `links` then score pairs of whole entities, by the indices of their two labels.
    One forest for all kinds of link would spend itself on the hardest.

    `shares` are the network's shares of the logits: of the breaks, then of each round.
    """

    break_text: TextModel
    breaks: Forest
    label_text: TextModel
    relations: Forest
    labels: Sequence[Forest]
    links: Mapping[tuple[int, int], Forest]
    shares: Sequence[float]

    def to_arrays(self) -> dict[str, np.ndarray]:
        stages = {stage: getattr(self, stage) for stage in _STAGES}
        stages |= dict(zip(_ROUNDS, self.labels, strict=False))
        stages |= {_link_stage(kind): forest for kind, forest in self.links.items()}
        arrays = {"format_version": np.array([FORMAT_VERSION]), "kinds": json_array(list(self.links))}
        arrays["shares"] = np.array(self.shares)
        for stage, model in stages.items():
            for part, values in vars(model).items():
                arrays[f"{stage}.{part}"] = json_array(values) if part == "names" else np.ascontiguousarray(values)
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "FormTrees":
        check_version("the model's trees.safetensors", int(arrays["format_version"][0]), FORMAT_VERSION)
        kinds = [(source, target) for source, target in from_json_array(arrays["kinds"])]
        links = {kind: _stage(arrays, _link_stage(kind), Forest) for kind in kinds}
        shares = arrays.get("shares", _VERSION_1_SHARES).tolist()
        labels = [_stage(arrays, stage, Forest) for stage in _ROUNDS[: len(shares) - 1]]
        others = {stage: _stage(arrays, stage, model) for stage, model in _STAGES.items()}
        return cls(labels=labels, links=links, shares=shares, **others)


def _link_stage(kind: tuple[int, int]) -> str:
    return f"links.{kind[0]}.{kind[1]}"


def _stage(arrays: Mapping[str, np.ndarray], stage: str, model: type) -> Any:
    parts: dict[str, Any] = {part.name: arrays[f"{stage}.{part.name}"] for part in fields(model)}
    if "names" in parts:
        parts["names"] = tuple(from_json_array(parts["names"]))
    return model(**parts)
