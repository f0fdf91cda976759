"""The test that accepts values, in one file of its model's folder."""

import json
from dataclasses import asdict

from safetensors import SafetensorError, safe_open

from wukong_reader.errors import ModelError
from wukong_reader.extraction.acceptance import Acceptance, Outcomes
from wukong_reader.extraction.risk_control import Certificate
from wukong_reader.networks.engine.folder import ACCEPTANCE, ModelFolder, save_tensors
from wukong_reader.system.atomic import replacing
from wukong_reader.system.versions import check_version

FORMAT_VERSION = 2


def save_acceptance(folder: ModelFolder, acceptance: Acceptance) -> None:
    facts = {
        "format_version": FORMAT_VERSION,
        "weights": folder.description.network_digest,
        "certificates": {part: asdict(certificate) for part, certificate in acceptance.certificates.items()},
    }
    with replacing(folder.path / ACCEPTANCE) as temporary:
        tensors = vars(acceptance.cross_fitted) | {"trained_on": acceptance.trained_on}
        save_tensors(temporary, tensors, {"acceptance": json.dumps(facts)})


def load_acceptance(folder: ModelFolder) -> Acceptance | None:
    path = folder.path / ACCEPTANCE
    if not path.exists():
        return None
    remedy = "give `wukong calibrate` labelled documents that the model was not trained on"
    try:
        with safe_open(path, "numpy") as stored:
            facts = json.loads(stored.metadata()["acceptance"])
            check_version(path, facts.get("format_version"), FORMAT_VERSION)
            tensors = {name: stored.get_tensor(name) for name in stored.keys()}  # noqa: SIM118
        if facts["weights"] != folder.description.network_digest:
            raise ModelError(f"{path}: was fitted on other weights; {remedy}")
        if facts["format_version"] == 1:  # It knew only the fields and one table.
            tensors["part"] = tensors.pop("is_cell").astype(int)
        certificates = {part: Certificate(**given) for part, given in facts["certificates"].items()}
        return Acceptance(certificates, tensors.pop("trained_on"), Outcomes(**tensors))
    except (SafetensorError, AttributeError, KeyError, TypeError, ValueError) as error:
        raise ModelError(f"{path}: is damaged: {error}; {remedy}") from error
