"""A stack of version 1 that was fitted with no encoder gives the values that it did. Never rewrite the sample."""

import json
import lzma
from pathlib import Path

from safetensors.numpy import load

from tests.stored.test_version_1 import assert_holds
from wukong_reader.documents.load import load_document
from wukong_reader.extraction.storage import from_arrays
from wukong_reader.settings import FieldSettings

STORED = Path(__file__).parent


def test_a_stack_with_no_encoder_gives_the_values_and_confidences_that_it_did():
    sample = STORED / "version-2/stack-without-encoder"
    expected = json.loads((sample / "expected.json").read_bytes())
    arrays = load(lzma.decompress((sample / "stack.safetensors.xz").read_bytes()))
    extractor = from_arrays(arrays, FieldSettings.model_validate(expected["schema"]))

    result = extractor.read(load_document(STORED / "version-1/fields/invoice.pdf"))

    assert_holds(result.to_json()["fields"], expected["fields"])
