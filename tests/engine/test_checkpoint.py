from types import SimpleNamespace

import numpy as np
import pytest
from mindspore import Parameter, Tensor, nn
from safetensors.numpy import load_file

from wukong_reader.engine.checkpoint import Checkpoint
from wukong_reader.errors import SettingsError


def trainer_with(value):
    network, state = (
        nn.Dense(1, 1, weight_init=value, has_bias=False),
        {"updates": Parameter(Tensor([value]), "updates")},
    )
    model = SimpleNamespace(network=network, weights=lambda: {"weight": network.weight.asnumpy()})
    return SimpleNamespace(model=model, state=lambda: state, hook=SimpleNamespace(memory={"seen": np.array([value])}))


def test_weights_state_and_a_hooks_memory_come_back_from_their_released_keys(runtime, tmp_path):
    path, resumed = tmp_path / "checkpoint.safetensors", trainer_with(0.0)
    Checkpoint(path, trainer_with(3.0), {"train.seed": 0}).save(7)

    assert Checkpoint(path, resumed, {"train.seed": 0, "a later setting": 1}).restore() == 7

    assert set(load_file(path)) == {"weights.weight", "state.updates", "coach.seen"}
    found = resumed.model.weights()["weight"], resumed.state()["updates"].asnumpy(), resumed.hook.memory["seen"]
    assert [values.item() for values in found] == [3, 3, 3]
    with pytest.raises(SettingsError, match="was made with train.seed = 0, and cannot resume with 1"):
        Checkpoint(path, resumed, {"train.seed": 1}).restore()
