"""In the installation for reading, the other commands and a MindSpore model are refused before any work."""

import pytest
import typer

from tests.installation.small import linked_installation
from tests.installation.test_missing_packages import ADVICE, errors_of
from tests.stored.test_version_1 import STORED
from wukong_reader.cli.commands import app
from wukong_reader.errors import MissingPackageError
from wukong_reader.system import installation

DATA, OUT = ["--data", "data"], ["--out", "out"]
ARGUMENTS = {
    "calibrate": ["model", *DATA],
    "check-data": ["data"],
    "evaluate": ["model", *DATA],
    "export": ["model", "--format", "onnx", *OUT],
    "ood": ["model", *DATA],
    "pack": OUT,
    "synth": OUT,
    "train": ["fields", *DATA, *OUT],
}


@pytest.mark.parametrize("name", sorted(set(typer.main.get_command(app).commands) - {"pages", "read", "serve"}))
def test_every_other_command_is_refused(name, monkeypatch, tmp_path):
    monkeypatch.setattr(installation, "find_spec", lambda _: None)
    monkeypatch.chdir(tmp_path)

    with pytest.raises(MissingPackageError, match=f"^{name}: needs"):
        app([name, *ARGUMENTS.get(name, ())], standalone_mode=False)

    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("command", [["doctor"], ["read", STORED / "model", STORED / "invoice.pdf", "--report", "out"]])
def test_the_refusal_is_one_line(small, command, tmp_path):
    done = small.wukong(*command, expect=1, cwd=tmp_path)

    (line,) = done.stderr.splitlines()
    assert "needs mindspore" in line and line.endswith(ADVICE)
    assert not done.stdout and not any(tmp_path.iterdir())


def test_the_reader_refuses_a_mindspore_model(small):
    (error,) = errors_of(small, f"wukong_reader.Reader.load({str(STORED / 'model')!r})")

    assert error.startswith(f"{STORED / 'model'}, a MindSpore model: needs mindspore") and error.endswith(ADVICE)


def test_a_broken_package_shows_its_own_error(tmp_path):
    for package in ("faker", "matplotlib", "reportlab"):
        (tmp_path / f"{package}.py").write_text("import its_lost_part")

    done = linked_installation(tmp_path / "packages", tmp_path).wukong("synth", *OUT, expect=1, cwd=tmp_path)

    assert "No module named 'its_lost_part'" in done.stderr and "pip install" not in done.stderr
