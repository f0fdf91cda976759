"""The test that accepts values, in one file of its model's folder."""

import json
from collections.abc import Mapping
from dataclasses import asdict, fields
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open

from wukong_reader.errors import ModelError
from wukong_reader.extraction.acceptance import Acceptance, Outcomes
from wukong_reader.extraction.risk_control import Certificate
from wukong_reader.extraction.senders import Signatures
from wukong_reader.networks.engine.folder import ACCEPTANCE, ModelFolder, save_tensors
from wukong_reader.system.atomic import replacing
from wukong_reader.system.versions import check_version

FORMAT_VERSION = 2


def save_acceptance(folder: ModelFolder, acceptance: Acceptance) -> None:
    facts = {
        "format_version": FORMAT_VERSION,
        "weights": folder.description.network_digest,
        "certificates": {part: asdict(certificate) for part, certificate in acceptance.certificates.items()},
        "for_new_senders": {part: asdict(certificate) for part, certificate in acceptance.for_new_senders.items()},
    }
    tensors = vars(acceptance.cross_fitted) | {"trained_on": acceptance.trained_on}
    for name, signatures in {"learned": acceptance.learned, "tested": acceptance.tested}.items():
        if signatures:
            tensors |= {f"{name}.hashes": signatures.hashes, f"{name}.sizes": signatures.sizes}
    with replacing(folder.path / ACCEPTANCE) as temporary:
        save_tensors(temporary, tensors, {"acceptance": json.dumps(facts)})


def load_acceptance(folder: ModelFolder) -> Acceptance | None:
    path = folder.path / ACCEPTANCE
    if folder.is_narrowed or not path.exists():
        return None
    remedy = "give `wukong calibrate` labelled documents that the model was not trained on"
    try:
        with safe_open(path, "numpy") as stored:
            facts = json.loads(stored.metadata()["acceptance"])
            check_version(path, facts.get("format_version"), FORMAT_VERSION)
            tensors = {name: stored.get_tensor(name) for name in stored.keys()}  # noqa: SIM118
        if facts["weights"] != folder.description.network_digest:
            raise ModelError(f"{path}: was fitted on other weights; {remedy}")
        if facts["format_version"] == 1:  # It knew only the fields and one table, and no senders.
            tensors["part"] = tensors.pop("is_cell").astype(int)
            tensors["sender"] = np.zeros_like(tensors["document"])
            facts["for_new_senders"] = {}
        return Acceptance(
            _certificates(facts["certificates"]),
            tensors["trained_on"],
            Outcomes(*(tensors[column.name] for column in fields(Outcomes))),
            _certificates(facts["for_new_senders"]),
            _signatures(tensors, "learned"),
            _signatures(tensors, "tested"),
        )
    except (SafetensorError, AttributeError, KeyError, TypeError, ValueError) as error:
        raise ModelError(f"{path}: is damaged: {error}; {remedy}") from error


def _certificates(stored: Mapping[str, Any]) -> dict[str, Certificate]:
    return {part: Certificate(**given) for part, given in stored.items()}


def _signatures(tensors: Mapping[str, np.ndarray], name: str) -> Signatures | None:
    return Signatures(tensors[f"{name}.hashes"], tensors[f"{name}.sizes"]) if f"{name}.sizes" in tensors else None
