import json
import shutil

from tests.commands import CHECKOUT
from tests.datasets.loading import loaded
from tests.pipeline.test_same_words import COLUMNS, write_scan
from wukong_reader import calibrate
from wukong_reader.datasets import jsonl
from wukong_reader.datasets.rescanned import rescan
from wukong_reader.documents.fingerprints import fingerprint
from wukong_reader.networks.engine.folder import ModelFolder
from wukong_reader.pipeline.gate_file import load_gate, save_gate


def test_a_gate_still_knows_a_training_page_that_it_saw_in_the_ocrs_own_order(tmp_path):
    seen, fresh = (write_scan(tmp_path / name, words).parent for name, words in [("a", COLUMNS), ("b", COLUMNS[1:])])
    model = shutil.copytree(CHECKOUT / "tests/stored/version-1/onnx", tmp_path / "model")
    described = json.loads((model / "model.json").read_text())
    described["recipe"]["data"] |= {"words": "ocr", "order": "columns"}
    (model / "model.json").write_text(json.dumps(described))
    gate = load_gate(ModelFolder(model))
    gate.bank.fingerprints[0] = fingerprint(rescan(loaded(jsonl, seen, "train")[0]))
    save_gate(ModelFolder(model), gate)

    fitted = calibrate(model, data=[seen, fresh], split="test", keep=0.5)

    assert fitted["held_out_pages"] == 1
