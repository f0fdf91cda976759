import math

import pytest
from mindspore.nn.utils import no_init_parameters

from wukong_reader.networks.encoders.weights import stored_parameters
from wukong_reader.networks.encoders.wukong import WukongEncoder
from wukong_reader.networks.engine.recipe import resolve_recipe


@pytest.mark.parametrize(("name", "published"), [("wukong-base", 211e6), ("wukong-large", 442e6)])
def test_sizes_are_the_papers(name, published, runtime):
    with no_init_parameters():
        encoder = WukongEncoder(resolve_recipe(name).model)
    learned = [value for path, value in stored_parameters(encoder).items() if ".running_" not in path]
    count = sum(math.prod(value.shape) for value in learned)
    print(f"{name}: {count:,} parameters, {count / published - 1:+.1%}")
    assert count == pytest.approx(published, rel=0.03)
