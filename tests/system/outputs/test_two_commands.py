"""Two commands with one destination: a queue keeps the work of both, and elsewhere the second is refused."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Barrier

import pytest
from PIL import Image

from tests.commands import CHECKOUT, printed_by
from wukong_reader import InputError, Reader
from wukong_reader.page import LabelKind, Page
from wukong_reader.report.review_queue import ReviewQueue
from wukong_reader.report.table import Table
from wukong_reader.results import Reason, Result
from wukong_reader.system.outputs.folders import exclusive

STORED = CHECKOUT / "tests/stored/version-1"
DATA = STORED / "unfinished/data"


def test_a_queue_keeps_the_tasks_of_all_who_add_to_it_at_once(tmp_path):
    all_open, blank = Barrier(4), Page(1, 9, 9, "px", "none", ())

    def read(command):
        with ReviewQueue(tmp_path, LabelKind.CLASSES, ["form"]) as queue:
            all_open.wait(60)
            for number in range(25):
                page = replace(blank, load_image=Image.new("RGB", (9, 9), (command, number, 0)).copy)
                queue.add(Result(file="a", pages=[page], reasons=[Reason("unfamiliar", 1, "odd")]))
        return queue.added

    with ThreadPoolExecutor(4) as commands:
        assert list(commands.map(read, range(4))) == [25] * 4

    assert len(json.loads((tmp_path / "tasks.json").read_text())) == 100
    assert {path.name for path in tmp_path.iterdir()} == {"tasks.json", "config.xml", "images"}


def test_a_table_is_not_lost_to_another_command(tmp_path):
    reader, path = Reader.load(STORED / "fields/onnx"), tmp_path / "values.csv"
    second = Table(path, reader.schema)

    with Table(path, reader.schema), pytest.raises(InputError, match="another `wukong` command is writing"):
        reader.write_table([], path, overwrite=True)
    with pytest.raises(InputError, match="exists, and may hold labels"), second:
        pass


@pytest.mark.parametrize(
    "arguments",
    [
        ("demo",),
        ("synth", "--pages", 3),
        ("train", "entities", "--data", DATA),
        ("calibrate", "wukong-tiny", "--data", DATA),
        ("export", STORED / "model", "--format", "onnx"),
    ],
    ids=lambda arguments: arguments[0],
)
def test_a_folder_that_another_command_is_writing_is_refused(runtime, tmp_path, arguments):
    with exclusive(tmp_path), pytest.raises(InputError, match="another `wukong` command is writing"):
        printed_by(*arguments, "--out", tmp_path)


def test_a_model_is_not_calibrated_while_it_is_replaced(tmp_path):
    model = shutil.copytree(STORED / "onnx", tmp_path / "model")
    with exclusive(model), pytest.raises(InputError, match="another `wukong` command is writing"):
        printed_by("calibrate", model, "--data", DATA)
