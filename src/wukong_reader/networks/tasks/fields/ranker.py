"""The fitted models that turn candidates into values, and their stored form."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields

import numpy as np

from wukong_reader.networks.batching.builder import Arrays
from wukong_reader.networks.tasks.fields.boosting import Booster
from wukong_reader.networks.tasks.fields.hashing import TABLE_SIZE
from wukong_reader.networks.tasks.fields.linear import Linear
from wukong_reader.networks.tasks.fields.slots import Slot, Slots
from wukong_reader.schema.kinds import kind_named
from wukong_reader.settings import Schema
from wukong_reader.system.versions import check_version

# This covers the features too, since the stored weights and trees mean nothing with others.
FORMAT_VERSION = 1
STAGES = ("fields", "anchors", "cells")


@dataclass(frozen=True)
class Ranker:
    """`boosters` has one for each of `STAGES`.

    `scaling` [slots + 1, 2] calibrates the confidence of each slot, and last that of no row being missing.
    """

    slots: Slots
    linear: Linear
    boosters: Mapping[str, Booster]
    scaling: np.ndarray
    uses_encoder: bool

    def to_arrays(self) -> Arrays:
        """Most hashed features never occur, so only the others' weights are stored."""
        limits = np.array([(it.max_words, it.max_lines, it.optional) for it in self.slots.all])
        arrays = {"scaling": self.scaling, "limits": limits}
        arrays |= {"format_version": np.array([FORMAT_VERSION]), "uses_encoder": np.array([self.uses_encoder])}
        arrays["anchor"] = np.array([] if self.slots.anchor is None else [self.slots.anchor], int)
        for name, table in (("words", self.linear.words), ("spans", self.linear.spans.T)):
            used = np.flatnonzero(table.any(1)).astype(np.int32)
            arrays |= {f"{name}.features": used, f"{name}.weights": table[used].astype(np.float16)}
        for stage, booster in self.boosters.items():
            arrays |= {f"{stage}.{part.name}": getattr(booster, part.name) for part in fields(booster)}
        return {name: np.ascontiguousarray(values) for name, values in arrays.items()}

    @classmethod
    def from_arrays(cls, arrays: Arrays, schema: Schema) -> "Ranker":
        check_version("the model's stack.safetensors", int(arrays["format_version"][0]), FORMAT_VERSION)
        specs = zip((*schema.fields, *schema.columns), arrays["limits"].tolist(), strict=True)
        every = [
            Slot(spec.name, kind_named(spec.type), words, lines, bool(optional))
            for spec, (words, lines, optional) in specs
        ]
        slots = Slots(every, len(schema.fields), next(iter(arrays["anchor"].tolist()), None), schema.locale or "en_US")
        words, spans = (_table(arrays[f"{name}.features"], arrays[f"{name}.weights"]) for name in ("words", "spans"))
        parts: Sequence[str] = [part.name for part in fields(Booster)]
        boosters = {stage: Booster(*(arrays[f"{stage}.{part}"] for part in parts)) for stage in STAGES}
        return cls(
            slots,
            Linear(words, np.ascontiguousarray(spans.T)),
            boosters,
            arrays["scaling"],
            bool(arrays["uses_encoder"][0]),
        )


def _table(features: np.ndarray, weights: np.ndarray) -> np.ndarray:
    table = np.zeros((TABLE_SIZE, weights.shape[1]), np.float32)
    table[features] = weights
    return table
