"""A gate in one file of its model's folder. It holds the bank, and the scorer is fitted again on loading."""

import hashlib
import json

import numpy as np
from safetensors import SafetensorError, safe_open

from wukong_reader.errors import ModelError
from wukong_reader.networks.engine.folder import GATE, ModelFolder, save_tensors
from wukong_reader.ood import Evidence
from wukong_reader.ood.bank import Bank, FeatureSet, Origin
from wukong_reader.ood.gate import Gate
from wukong_reader.system.atomic import replacing
from wukong_reader.system.versions import check_version

FORMAT_VERSION = 3  # Version 1 lacks the widths of the views, and version 2 the folds.


def save_gate(folder: ModelFolder, gate: Gate) -> None:
    evidence = gate.bank.pages.evidence
    tensors = {"features": evidence.features, "held_out": gate.held_out, "fingerprints": gate.bank.fingerprints}
    tensors |= {} if evidence.logits is None else {"logits": evidence.logits}
    tensors |= {} if gate.bank.folds is None else {"folds": gate.bank.folds}
    facts = {
        "format_version": FORMAT_VERSION,
        "weights": folder.description.network_digest,
        "scorer": gate.scorer,
        "keep": gate.keep,
        "origins": gate.bank.pages.origins,
        "views": evidence.views,
        "sha256": _digest(tensors),
    }
    with replacing(folder.path / GATE) as temporary:
        save_tensors(temporary, tensors, {"gate": json.dumps(facts)})


def load_gate(folder: ModelFolder) -> Gate | None:
    path = folder.path / GATE
    if not path.exists():
        return None
    try:
        with safe_open(path, "numpy") as stored:
            facts = json.loads(stored.metadata()["gate"])
            check_version(path, facts.get("format_version"), FORMAT_VERSION)
            tensors = {name: stored.get_tensor(name) for name in stored.keys()}  # noqa: SIM118
        if facts["sha256"] != _digest(tensors):
            raise ValueError("its checksum is wrong")
        if facts["weights"] != folder.description.network_digest:
            raise ModelError(f"{path}: was fitted on other weights; run `wukong calibrate` again")
        origins = [Origin(*origin) for origin in facts["origins"]]
        evidence = Evidence(tensors["features"], tensors.get("logits"), tuple(facts.get("views", ())))
        bank = Bank(FeatureSet(origins, evidence), tensors["fingerprints"], tensors.get("folds"))
        return Gate(bank, facts["scorer"], facts["keep"], tensors["held_out"])
    except (SafetensorError, AttributeError, KeyError, TypeError, ValueError) as error:
        raise ModelError(f"{path}: is damaged: {error}; run `wukong calibrate` again") from error


def _digest(tensors: dict[str, np.ndarray]) -> str:
    return hashlib.sha256(b"".join(tensors[name].tobytes() for name in sorted(tensors))).hexdigest()
