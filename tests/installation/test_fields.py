"""The whole walk-through runs in the installation for fields, which has no MindSpore."""

import json
import shutil

import pytest

from tests.installation.small import FOR_FIELDS, linked_installation, real_installation
from tests.installation.test_missing_packages import ADVICE

MAX_MEGABYTES = 953  # These are du's, of 2**20 bytes, so this is 1 GB.


def walk_through(installation, folder):
    def wukong(command, **options):
        return installation.wukong(*command.split(), cwd=folder, **options)

    assert "No module named 'mindspore'" in installation.run("-c", "import mindspore", expect=1).stderr
    wukong("synth --invoices --pages 8 --out examples")
    shutil.copytree(folder / "examples/test", folder / "new", ignore=shutil.ignore_patterns("*.csv"))
    assert "total: {type: amount" in wukong("check-data examples/train --report check").stdout
    wukong("train fields --data examples/train --out model")
    read = wukong("read model new --table new/values.xlsx --report report").stdout
    assert [len(json.loads(line)["fields"]) for line in read.splitlines()] == [10, 10]
    assert "total 8 of 8" in wukong("train fields --data examples/train --data new --out model-2").stderr
    assert json.loads(wukong("evaluate model --data examples --json --report mistakes").stdout)["field_f1"] > 0.5
    wukong("export model --format onnx --int8 --out export")
    assert wukong("read export new").stdout == read
    assert json.loads(wukong("calibrate model --data examples/train --precision 0.5").stdout)["precision"] == 0.5
    (refusal,) = wukong("train fields --data examples --out other --model wukong-tiny", expect=1).stderr.splitlines()
    assert "needs mindspore, mindformers" in refusal and refusal.endswith(ADVICE)


@pytest.mark.slow
def test_the_walk_through(small, tmp_path):
    walk_through(linked_installation(tmp_path / "packages", requirements=FOR_FIELDS), tmp_path)

    assert json.loads(small.wukong("read", "model", "new/invoice-0007.pdf", cwd=tmp_path).stdout)["fields"]["total"]


@pytest.mark.sweep
def test_a_real_installation_is_under_a_gigabyte(tmp_path_factory, tmp_path):
    with real_installation(tmp_path_factory.mktemp("real"), FOR_FIELDS) as installation:
        walk_through(installation, tmp_path)

        print(f"the installation for fields takes {installation.megabytes()} MB")
        assert installation.megabytes() < MAX_MEGABYTES
