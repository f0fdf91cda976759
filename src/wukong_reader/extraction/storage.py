"""An extractor as named arrays, which a model folder keeps as its stack."""

from dataclasses import fields

import numpy as np

from wukong_reader.errors import ModelError
from wukong_reader.extraction.base_model import BaseReader
from wukong_reader.extraction.boosting import Booster
from wukong_reader.extraction.column_matching import Matched
from wukong_reader.extraction.evidence import SOURCES, Evidence
from wukong_reader.extraction.evidence.base import Arrays
from wukong_reader.extraction.evidence.encoder import ENCODER, EncoderEvidence
from wukong_reader.extraction.evidence.pretrained import PRETRAINED, PretrainedEvidence
from wukong_reader.extraction.evidence.word_network import WORD_NETWORK, WordNetworkEvidence
from wukong_reader.extraction.extractor import Extractor
from wukong_reader.extraction.ranker import Ranker
from wukong_reader.extraction.slots import Slot, make_slots
from wukong_reader.extraction.storage_version_1 import upgraded
from wukong_reader.extraction.stored_json import from_json_array, json_array
from wukong_reader.extraction.wrapping import Wrapping
from wukong_reader.schema.habits import Habits
from wukong_reader.settings import Schema
from wukong_reader.system.versions import check_version

# This covers the hashed features too, since the stored weights mean nothing with others.
FORMAT_VERSION = 2
_NAME = "the model's stack.safetensors"
_STAGES = [stage.name for stage in fields(Ranker)]
_TREE_PARTS = [part.name for part in fields(Booster)][1:]


def to_arrays(extractor: Extractor) -> dict[str, np.ndarray]:
    boosters: dict[str, Booster] = {stage: getattr(extractor.ranker, stage) for stage in _STAGES}
    names = {
        "sources": list(extractor.sources),
        "supplied": extractor.supplied,
        "features": {stage: booster.names for stage, booster in boosters.items()},
        "habits": extractor.habits.counts,
        "prose": extractor.slots.are_in_prose,
        "wrapping": [slot.wrapping for slot in extractor.slots.all],
    }
    arrays = {
        "format_version": np.array([FORMAT_VERSION]),
        "names": json_array(names),
        "limits": np.array([(slot.max_words, slot.max_lines, slot.optional) for slot in extractor.slots.all]),
        "anchors": np.array(extractor.slots.anchors, int),
        "scaling": extractor.scaling,
    }
    for stage, booster in boosters.items():
        arrays |= {f"{stage}.{part}": getattr(booster, part) for part in _TREE_PARTS}
    for name, source in extractor.sources.items():
        own = _pretrained_arrays(source) if isinstance(source, PretrainedEvidence) else source.to_arrays()
        arrays |= {f"sources.{name}.{part}": values for part, values in own.items()}
    return {name: np.ascontiguousarray(values) for name, values in arrays.items()}


def from_arrays(arrays: Arrays, schema: Schema) -> Extractor:
    version = int(arrays["format_version"][0])
    check_version(_NAME, version, FORMAT_VERSION)
    if version == 1:
        arrays, names = upgraded(arrays)
    else:
        names = from_json_array(arrays["names"])
    # Earlier releases stored no habits, and took a cell's further lines only where the ranker chose them.
    wrappings = names.get("wrapping", [Wrapping.LEFT_OUT] * len(schema.slots))
    described = zip(schema.slots, arrays["limits"].tolist(), wrappings, strict=True)
    slots = [
        Slot(spec, words, lines, bool(optional), Wrapping(wrapping))
        for (_, spec), (words, lines, optional), wrapping in described
    ]
    boosters = [
        Booster(tuple(names["features"][stage]), *(arrays[f"{stage}.{part}"] for part in _TREE_PARTS))
        for stage in _STAGES
    ]
    return Extractor(
        schema,
        make_slots(schema, slots, arrays["anchors"].tolist(), names.get("prose", False)),
        {name: _source(name, arrays) for name in names["sources"]},
        tuple(names["supplied"]),
        Ranker(*boosters),
        arrays["scaling"],
        Habits(names.get("habits", {})),
    )


def _source(name: str, arrays: Arrays) -> Evidence:
    # Version 1 gave its trees an encoder's logits of 0 where it had no encoder.
    known: dict[str, type[Evidence]] = {ENCODER: EncoderEvidence, WORD_NETWORK: WordNetworkEvidence, **SOURCES}
    prefix = f"sources.{name}."
    own = {key.removeprefix(prefix): values for key, values in arrays.items() if key.startswith(prefix)}
    if name == PRETRAINED:
        return _pretrained(own)
    if name not in known:
        raise ModelError(f"{_NAME}: needs the source of evidence {name!r}, which this release lacks")
    return known[name].from_arrays(own)


def _pretrained_arrays(source: PretrainedEvidence) -> Arrays:
    """A model holds all of the one that it started from, so that a later release's weights do not change it."""
    reader = source.read
    assert isinstance(reader, BaseReader)
    facts = {
        "schema": reader.extractor.schema.model_dump(mode="json", include=set(Schema.model_fields)),
        "with_rows": reader.with_rows,
        "matched": source.matched,
        "senders": source.senders,
    }
    return to_arrays(reader.extractor) | {"facts": json_array(facts)}


def _pretrained(arrays: Arrays) -> PretrainedEvidence:
    facts = from_json_array(arrays["facts"])
    base = from_arrays(arrays, Schema.model_validate(facts["schema"]))
    matched = {int(slot): Matched(*match) for slot, match in facts["matched"].items()}
    return PretrainedEvidence(BaseReader(base, facts["with_rows"]), base.slots, matched, facts["senders"])
