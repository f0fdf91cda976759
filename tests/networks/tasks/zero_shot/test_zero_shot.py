"""The features of a model with no fine-tuning, from made-up encodings."""

import numpy as np
from mindspore import Tensor

from tests.networks.batching.samples import form
from wukong_reader.networks.engine.recipe import resolve_recipe
from wukong_reader.networks.tasks.zero_shot.task import ZeroShot
from wukong_reader.page import Document

TASK = ZeroShot(resolve_recipe("wukong-tiny"), [])
TOKENS = [[[6, 0], [0, 8], [99, 99]]] * 2  # the first two have the mean (3, 4)


def features(encoding, batch):
    parts = ({name: Tensor(np.float32(values)) for name, values in part.items()} for part in (encoding, batch))
    return TASK.head().construct(*parts)["features"].asnumpy()


def test_text_and_image_weigh_the_same_and_padding_and_a_missing_image_nothing(runtime):
    encoding = {"tokens": TOKENS, "image_stream": [[[10, 0], [0, 24]]] * 2}

    found = features(encoding, {"mask": [[1, 1, 0]] * 2, "has_image": [1, 0]})

    np.testing.assert_allclose(found, [[0.6, 0.8, 5 / 13, 12 / 13], [0.6, 0.8, 0, 0]], atol=1e-5)


def test_an_encoder_of_regions_is_read_before_its_untrained_layers(runtime):
    found = features({"content": TOKENS, "tokens": np.ones((2, 3, 2))}, {"region_mask": [[1, 1, 0], [0, 1, 0]]})

    np.testing.assert_allclose(found, [[0.6, 0.8], [0, 1]], atol=1e-5)


def test_the_result_has_the_pages_and_no_prediction():
    document = Document(file="a", pages=[form()])

    result = TASK.decode(document, [])

    assert (result.file, result.pages, result.label, list(result.entities)) == ("a", document.pages, None, [])
