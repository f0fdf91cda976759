from dataclasses import replace
from unittest.mock import Mock

import numpy as np
from PIL import Image

from tests.networks.batching.samples import builder_for, form
from wukong_reader.workflows.train.unlabelled import _ShrunkImages


def test_pages_with_the_same_words_keep_their_own_pixels_and_are_loaded_once():
    noise = np.random.default_rng(0).integers(256, size=(2, 900, 700, 3), dtype=np.uint8)
    pages = [replace(form(), load_image=Mock(return_value=Image.fromarray(pixels))) for pixels in noise]
    builder = builder_for()

    *kept, without_image = _ShrunkImages(builder).of([*pages, form()])
    seen = [builder.image(page) for page in kept * 2]

    assert [page.load_image.call_count for page in pages] == [1, 1] and without_image.load_image is None
    np.testing.assert_array_equal(seen, [builder.image(page) for page in pages * 2])
