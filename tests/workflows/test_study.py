"""Choosing the study's pages, on the stored classifier, which has no graph to compile."""

import json
import shutil

import numpy as np
import pytest
from PIL import Image

from tests.commands import CHECKOUT, printed_by
from tests.datasets.test_voc import annotation, item, write
from wukong_reader import SettingsError
from wukong_reader.datasets import catalogue
from wukong_reader.networks.engine.folder import ModelFolder
from wukong_reader.ood import intervals
from wukong_reader.workflows.study import study

MODEL = CHECKOUT / "tests/stored/version-2/classifier"
OBJECTS = {
    "training": [["table"], ["natural_image", "logo"], []],
    "validation": [["figure", "natural_image", "natural_image"], ["signature"]],
    "test": [["natural_image"], ["table"]],
}


@pytest.fixture
def sets(tmp_path, monkeypatch):
    """Return a labelled set of images, and one in the layout of IIIT-AR-13K."""
    monkeypatch.setattr(intervals, "RESAMPLES", 2)
    for split, pages in OBJECTS.items():
        for index, names in enumerate(pages):
            content = annotation(*map(item, names))
            write(tmp_path / "reports", f"{split}-{index}", f"{split}_xml", f"{split}_images", content)
    for split, count in {"train": 12, "test": 2}.items():
        lines = []
        for index in range(count):
            noise = np.random.default_rng([count, index]).integers(256, size=(8, 8), dtype=np.uint8)
            Image.fromarray(noise).save(tmp_path / f"{split}-{index}.png")
            lines.append(json.dumps({"file": f"{split}-{index}.png", "pages": [{"words": []}], "label": "form"}))
        (tmp_path / f"{split}.jsonl").write_text("\n".join(lines))
    return tmp_path, tmp_path / "reports"


@pytest.mark.parametrize("max_loaded", [100, 1], ids=["loaded", "streamed"])
def test_only_the_pages_with_a_label_are_scored_from_every_split(sets, monkeypatch, max_loaded):
    monkeypatch.setattr(catalogue, "MAX_LOADED", max_loaded)
    asked = ("ood", MODEL, "--data", sets[0], "--unfamiliar", sets[1], "--json")

    chosen, of_logos, whole = (
        json.loads(printed_by(*asked, *more))["protocol"]
        for more in (["--with-label", "natural_image"], ["--with-label", "logo"], [])
    )

    assert [it["pages"]["reports"] for it in (chosen, of_logos, whole)] == [3, 1, 2]
    assert (chosen["with_label"], chosen["pages"]["familiar"]) == ("natural_image", 2)


@pytest.mark.parametrize(
    ("label", "message"), [("photo", "no document of .*reports has that"), ("form", "was trained on that label")]
)
def test_a_misspelt_or_familiar_label_is_refused(sets, label, message):
    with pytest.raises(SettingsError, match=f"--with-label {label}: .*{message}"):
        study(MODEL, data=sets[0], unfamiliar=[sets[1]], with_label=label)


@pytest.mark.parametrize(("bank", "pages"), [(10, 10), (None, 12)])
def test_a_bank_with_no_limit_holds_every_training_page(sets, tmp_path, bank, pages):
    model = shutil.copytree(MODEL, tmp_path / "model", ignore=shutil.ignore_patterns("gate.*"))
    assert ModelFolder(model).description.recipe.gate.scorer == "fisher"

    table = study(model, data=sets[0], unfamiliar=[sets[1]], settings={"gate.bank": bank, "data.validation": 0})

    assert (table["protocol"]["training_pages"], table["default_scorer"]) == (pages, "fisher")
