"""A gate for each entity and each detected object, and the script that runs the study."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageDraw

from tests.commands import CHECKOUT, assignments, logged
from tests.datasets.loading import loaded
from tests.datasets.public_sets import write_funsd
from wukong_reader import Reader, SettingsError, evaluate, train
from wukong_reader.datasets import jsonl
from wukong_reader.page.geometry import iou

pytestmark = pytest.mark.slow


@pytest.mark.sweep
def test_the_study_of_entities_survives_a_bad_model_and_repeats_no_work(runtime, tmp_path):
    data, out = write_funsd(tmp_path / "my forms", [f"page-{number}" for number in range(20)]), tmp_path / "study"
    write_funsd(data, ["a", "b"], folder="testing_data")
    for shift, path in enumerate(sorted(data.glob("*/annotations/*.json"))):  # so that no page is another's copy
        path.write_text(path.read_text().replace("9.00", f"{shift}.00"))
    settings = {"data.lengths": "[48]", "data.overlap": 0, "data.validation": 0.3, "profile.threads": 1}
    command = ["bash", CHECKOUT / "run_scripts/run_study.sh", "--task=regions", "--data", data, "--out", out]
    command += ["--hold-out=other", *assignments(settings), "udoc-tiny --set model.region.vision=false"]

    def run(*models):
        return subprocess.run([*command, *models], env=os.environ | {"PYTHON": sys.executable}, capture_output=True)

    first = run("no-such-size")
    made = {path: path.stat().st_mtime_ns for path in out.glob("udoc*/**/*")}
    second = run()

    assert (first.returncode, second.returncode) == (1, 0), first.stderr
    assert b"no-such-size: is left out" in first.stderr and b"Traceback" not in first.stderr
    assert first.stdout == second.stdout == (out / "table.md").read_bytes()
    assert made == {path: path.stat().st_mtime_ns for path in out.glob("udoc*/**/*")}
    (table,) = (json.loads(path.read_text()) for path in out.glob("udoc*/ood-*.json"))
    assert table["scores"] == {"f1": 1} and table["protocol"]["pages"] == {"familiar": 8, "other": 2}
    assert table["distances"]["familiar"]["other"] > 0


def write_blocks(folder, split, count, random):
    """Each page has a black figure and a red table, of any size and place, which a short run can learn to find."""
    lines = []
    for index in range(count):
        image, regions = Image.new("RGB", (224, 224), "white"), []
        for half, label in enumerate(random.permutation(["figure", "table"]).tolist()):
            width, height = random.integers(70, 130), random.integers(50, 80)
            x, y = random.integers(224 - width), 112 * half + random.integers(112 - height)
            regions.append({"label": label, "page": 1, "box": [int(it) for it in (x, y, x + width, y + height)]})
            ImageDraw.Draw(image).rectangle(regions[-1]["box"], "black" if label == "figure" else "red")
        image.save(folder / f"{split}-{index}.png")
        lines.append(json.dumps({"file": f"{split}-{index}.png", "pages": [{"words": []}], "regions": regions}))
    (folder / f"{split}.jsonl").write_text("\n".join(lines))


@pytest.mark.sweep
def test_objects_are_found_with_vos_and_each_has_a_score(runtime, tmp_path):
    random = np.random.default_rng(0)
    for split, count in {"train": 50, "val": 6, "test": 10}.items():
        write_blocks(tmp_path, split, count, random)
    settings = {"train.max_steps": 200, "model.image.size": 224, "detect.vos": 0.1, "detect.channels": 16}
    settings |= {"detect.width": 64, "detect.proposals": 16, "detect.objects": 2, "detect.candidates": 100}
    settings |= {"detect.anchor_ratios": [1, 2], "gate.keep": 0.8}
    with pytest.raises(SettingsError, match="vit-tiny cannot do it; it needs a model of the families wukong, resnet"):
        train("detect", data=tmp_path, model="vit-tiny", out=tmp_path / "model")

    model = train("detect", data=tmp_path, model="resnet-tiny", out=tmp_path / "model", settings=settings)

    steps, reader, pages = logged(model), Reader.load(model), loaded(jsonl, tmp_path, "test")
    results = list(reader.read_many([gold.file for gold in pages], ocr="never"))
    for loss in ("objectness", "proposal", "class"):
        assert sum(line[loss] for line in steps[-24:]) < 0.8 * sum(line[loss] for line in steps[:24]), loss
    assert [line["vos"] > 0 for line in steps[130:140]] == [False] * 4 + [True] * 6
    right = [
        any(found.label == wanted.label and iou(found.box, wanted.box) > 0.6 for found in result.regions)
        for gold, result in zip(pages, results, strict=True)
        for wanted in gold.regions
    ]
    assert sum(right) >= 18 and sum(len(result.regions) for result in results) <= 24  # There are 20 objects.
    assert evaluate(model, data=tmp_path)["ap50"] > 0.9
    assert {region.familiarity.scorer for result in results for region in result.regions} == {"energy"}
