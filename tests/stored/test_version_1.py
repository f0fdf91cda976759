"""What users stored, and the names that they program against, go on working. Never write these fixtures again."""

import inspect
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import typer

import wukong_reader
from tests.commands import logged
from wukong_reader import Reader, ood, train
from wukong_reader.cli.commands import app
from wukong_reader.datasets import catalogue
from wukong_reader.datasets.corpus.reading import Corpus
from wukong_reader.documents.load import load_document

STORED = Path(__file__).with_name("version-1")


def as_served(stored):
    """The server's answers keep the key `nearest`, but no longer name training files in it."""
    return json.loads(
        json.dumps(stored), object_hook=lambda part: part | {"nearest": []} if "nearest" in part else part
    )


def assert_holds(found, stored, where="result"):
    """Later releases may add keys."""
    if isinstance(stored, dict):
        for key, value in stored.items():
            assert_holds(found[key], value, f"{where}.{key}")
    elif isinstance(stored, list):
        for index, (one, other) in enumerate(zip(found, stored, strict=True)):
            assert_holds(one, other, f"{where}[{index}]")
    else:
        assert found == (pytest.approx(stored, rel=2e-3, abs=2e-3) if isinstance(stored, float) else stored), where


@pytest.mark.parametrize("folder", [pytest.param("model", marks=pytest.mark.slow), "onnx"])
def test_a_model_folder_reads_as_it_did(runtime, folder, monkeypatch):
    monkeypatch.chdir(STORED)

    result = Reader.load(folder).read("invoice.pdf")

    assert_holds(result.to_json(), json.loads(Path("invoice.result").read_bytes()))


def test_a_fields_model_gives_and_accepts_the_values_that_it_did(monkeypatch):
    monkeypatch.chdir(STORED / "fields")

    result = Reader.load("onnx").read("invoice.pdf")

    assert_holds(result.to_json(), json.loads(Path("invoice.result").read_bytes()))


def test_a_corpus_gives_the_page_that_was_packed(tmp_path):
    shutil.unpack_archive(STORED / "corpus.zip", tmp_path)  # MindRecord pads a shard to 6 MB
    (page,), (original,) = Corpus(tmp_path / "corpus"), load_document(STORED / "invoice.pdf").pages

    assert [(word.text, word.line) for word in page.words] == [(word.text, word.line) for word in original.words]
    boxes = [np.array([word.box for word in it.words]) / ([it.width, it.height] * 2) for it in (page, original)]
    np.testing.assert_allclose(*boxes, atol=2e-3)
    images = [np.asarray(it.load_image().convert("L").resize((56, 56)), float).ravel() for it in (page, original)]
    assert np.corrcoef(images)[0, 1] > 0.95


@pytest.mark.slow
def test_a_checkpoint_resumes_to_the_losses_of_the_release_that_wrote_it(runtime, tmp_path, monkeypatch):
    monkeypatch.setattr(catalogue, "MAX_LOADED", 0)  # A new run would stream a set of this size.
    unfinished = STORED / "unfinished"
    run = shutil.copytree(unfinished / "run", tmp_path / "run")
    earlier = logged(run)

    train(
        "entities",
        data=unfinished / "data",
        model=STORED / "model",
        config=unfinished / "recipe.yaml",
        out=run,
        resume=True,
    )

    assert len(earlier) == 4 and logged(run)[:4] == earlier  # Their timings show that they were not run again.
    for found, stored in zip(logged(run), json.loads((unfinished / "losses.json").read_bytes()), strict=True):
        assert {name: found[name] for name in stored} == pytest.approx(stored, rel=1e-4)


def public_names():
    """Each with its arguments, fields or flags."""
    names = {}
    for module in (wukong_reader, ood):
        for name in module.__all__:
            value = getattr(module, name)
            members = {name: value}
            if inspect.isclass(value):
                bases = [base for base in value.__mro__ if base.__module__.startswith("wukong_reader")]
                own = {key: getattr(value, key) for base in bases for key in vars(base) if not key.startswith("_")}
                members = {f"{name}.{key}": it for key, it in own.items() if inspect.isroutine(it)}
                properties = [key for key, member in own.items() if isinstance(member, property)]
                names[name] = [*getattr(value, "__dataclass_fields__", ()), *properties]
            names |= {key: list(inspect.signature(it).parameters) for key, it in members.items()}
    commands = typer.main.get_command(app).commands
    return names | {
        f"wukong {name}": [flag for it in command.params for flag in it.opts] for name, command in commands.items()
    }


@pytest.mark.parametrize("version", ["version-1", "version-2"])
def test_no_public_name_argument_or_flag_has_gone(version):
    today = public_names()

    for name, parts in json.loads((STORED.with_name(version) / "public-names.json").read_bytes()).items():
        kept = [part for part in today[name] if part in parts]
        # A result takes only keywords, so the order of its attributes binds nobody.
        assert sorted(kept) == sorted(parts) if name == "Result" else kept == parts, name
