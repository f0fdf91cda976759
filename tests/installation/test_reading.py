"""Reading imports nothing beyond requirements-reading.txt and what those packages bring."""

import json

import pytest

from tests.commands import printed_by
from tests.installation.small import (
    REQUIREMENTS,
    check_pages,
    check_stored_export,
    real_installation,
)
from tests.serve.servers import Server, invoice
from tests.stored.test_version_1 import STORED, assert_holds

MAX_MEGABYTES = 700


def test_pages(small, tmp_path):
    check_pages(small, tmp_path)


def test_entities_with_a_review_queue(small, tmp_path):
    check_stored_export(small, STORED, tmp_path, "--review-queue", tmp_path / "queue")

    assert any((tmp_path / "queue").iterdir())


def test_fields_with_a_table(small, tmp_path):
    check_stored_export(small, STORED / "fields", tmp_path, "--table", tmp_path / "values.xlsx")

    assert (tmp_path / "values.xlsx").exists()


def check_serving(installation, folder):
    with Server(folder, "--store", folder / "store", "--audit", 0, small=installation) as server:
        assert server.add(invoice())["state"] == "accepted" and server.table()[0]["total"] == "3152.90"
        assert server.client.get("/page/main.js").is_success


def test_serving(small, tmp_path):
    check_serving(small, tmp_path)


def test_the_reader_and_the_modules_of_every_task_and_file_format(small, tmp_path):
    script = """if True:
        import importlib, pkgutil
        from wukong_reader import Reader, documents, ood
        from wukong_reader.networks import tasks
        from wukong_reader.documents.ocr import formats
        reader = Reader.load("onnx")
        reader.write_table(reader.read("invoice.pdf"), {table!r})
        assert "layout" in tasks.task_names(lambda task: task.exportable)
        import wukong_reader.networks.tasks.layout.ink_blocks, wukong_reader.report.predictions
        for package in (documents, formats):
            for module in pkgutil.walk_packages(package.__path__, package.__name__ + "."):
                importlib.import_module(module.name)
    """

    small.run("-c", script.format(table=str(tmp_path / "values.csv")), cwd=STORED / "fields")

    assert len((tmp_path / "values.csv").read_text().splitlines()) == 2


@pytest.fixture(scope="module")
def real(tmp_path_factory):
    with real_installation(tmp_path_factory.mktemp("real"), REQUIREMENTS) as installation:
        yield installation


@pytest.mark.sweep
def test_a_real_installation_is_small_and_reads(real, tmp_path):
    check_pages(real, tmp_path)
    check_stored_export(real, STORED, tmp_path / "entities", "--review-queue", tmp_path / "queue")
    check_stored_export(real, STORED / "fields", tmp_path / "fields", "--table", tmp_path / "values.xlsx")
    check_serving(real, tmp_path)

    megabytes = real.megabytes()
    print(f"the installation for reading takes {megabytes} MB")
    assert megabytes < MAX_MEGABYTES


@pytest.mark.sweep
@pytest.mark.parametrize("task", ["classify", "qa", "layout"])
def test_a_real_installation_reads_the_other_tasks_as_the_full_one_does(runtime, real, tmp_path, task):
    from tests.models import model_for, saved
    from wukong_reader import export

    export(saved(model_for(task, runtime), tmp_path / "model"), format="onnx", out=tmp_path / "onnx")
    read = ["read", tmp_path / "onnx", STORED / "invoice.pdf", *["--question", "Total?"] * (task == "qa")]
    outputs = ["--report", "report", *["--coco", "coco.json"] * (task == "layout")]
    outputs += ["--review-queue", "queue"] * (task != "qa")

    found = real.wukong(*read, *outputs, cwd=tmp_path).stdout

    assert_holds(json.loads(found), json.loads(printed_by(*read)))
