import json
import shutil
from unittest.mock import patch

import onnxruntime
import pytest

from tests.commands import CHECKOUT, printed_by
from tests.documents.samples import write_pdf
from wukong_reader import Reader, SettingsError, calibrate
from wukong_reader.cli.commands import app
from wukong_reader.synth import write_invoices

MODEL, PAGE = CHECKOUT / "tests/stored/version-1/onnx", CHECKOUT / "tests/stored/version-1/invoice.pdf"


def test_read_takes_the_number_of_threads():
    with patch.object(onnxruntime, "InferenceSession", wraps=onnxruntime.InferenceSession) as session:
        printed_by("read", MODEL, PAGE, "--set", "profile.threads=3")

    assert session.call_args.args[1].intra_op_num_threads == 3


def test_a_setting_of_the_recipe_changes_the_result_with_a_warning(tmp_path, caplog):
    lines = [f"Total {row}.00 due on {row} May" for row in range(60)]  # They take several windows.
    write_pdf(
        page := tmp_path / "a.pdf", lambda it: [it.drawString(9, 9 + 3 * n, line) for n, line in enumerate(lines)]
    )

    changed = Reader.load(MODEL, settings={"data.overlap": 0}).read(page)

    assert changed.to_json() != Reader.load(MODEL).read(page).to_json()
    assert caplog.text.count("was calibrated with other settings") == 1


@pytest.mark.parametrize(
    ("key", "message"),
    [
        ("train.epochs", "--set train.epochs: does not apply to reading, which takes profile"),
        ("gate.keep", "`wukong calibrate` changes it"),
        ("profile.thread", "did you mean threads"),
    ],
)
def test_other_settings_are_refused(key, message):
    with pytest.raises(SettingsError, match=message):
        printed_by("read", MODEL, PAGE, "--set", f"{key}=1")


def test_calibrate_keeps_the_share_that_its_help_names(tmp_path, capsys):
    model = shutil.copytree(MODEL, tmp_path / "model")
    described = json.loads((model / "model.json").read_text())
    described["recipe"]["gate"]["keep"] = 0.5
    (model / "model.json").write_text(json.dumps(described))
    write_invoices(tmp_path / "pages", 10, 0)

    app(["calibrate", "--help"], standalone_mode=False)

    assert "[default: the gate.keep that the model was trained with]" in " ".join(capsys.readouterr().out.split())
    assert calibrate(model, data=tmp_path / "pages", split="test")["keep"] == 0.5
