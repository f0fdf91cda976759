import numpy as np
import onnxruntime
import pytest

from tests.documents.samples import scan
from wukong_reader.documents.ocr.graph import allow_any_height
from wukong_reader.documents.ocr.networks import RECOGNISER, as_input, load_model, open_session
from wukong_reader.documents.ocr.recogniser import decode
from wukong_reader.errors import ModelError

CHARACTERS = ["", "a", "1", ".", "_", " "]
BLANK, FAINT_SPACE = {"": 1}, {"": 0.97, " ": 0.03}


def decoded(*steps):
    """Each step is a certain character, or the probabilities of several."""
    rows = [{step: 1} if isinstance(step, str) else step for step in steps]
    probabilities = np.array([[row.get(character, 0) for character in CHARACTERS] for row in rows])
    return decode(probabilities, CHARACTERS, np.zeros((4, 2)), len(steps))


@pytest.mark.parametrize(
    ("steps", "text"),
    [
        ([BLANK], ""),
        (["a", "a", BLANK, "a"], "aa"),
        (["a", FAINT_SPACE, "1"], "a1"),
        (["a", FAINT_SPACE, FAINT_SPACE, "1"], "a 1"),
        (["a", " ", FAINT_SPACE, FAINT_SPACE, "1"], "a 1"),
        (["1", FAINT_SPACE, FAINT_SPACE, ".", FAINT_SPACE, FAINT_SPACE, "1"], "1.1"),
        (["1", " ", "1"], "1 1"),
        (["_", "a", {"_": 0.6, "": 0.4}, "a", {"_": 0.6, "": 0.4}], "_a_a"),
    ],
)
def test_decoding(steps, text):
    line = decoded(*steps)
    assert (line.text, len(line.character_scores), len(line.centres)) == (text, len(text), len(text.replace(" ", "")))


def test_the_rewritten_recogniser_is_int8_and_agrees_with_the_shipped_one():
    line = {"x": as_input(np.asarray(scan()[0].crop((20, 14, 300, 62))))}
    model = load_model(RECOGNISER)
    shipped = model.SerializeToString()
    (expected,) = onnxruntime.InferenceSession(shipped).run(None, line)[0]
    allow_any_height(model)
    (actual,) = open_session(model, threads=1).run(None, line)[0]
    assert model.ByteSize() < len(shipped) / 2
    assert len(set(expected.argmax(axis=1))) > 10
    assert np.abs(actual - expected).sum(axis=1).mean() < 0.1


def test_a_missing_model_is_an_error():
    with pytest.raises(ModelError, match="lacks its models"):
        load_model("absent.onnx")
