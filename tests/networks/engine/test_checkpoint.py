from types import SimpleNamespace

import numpy as np
import pytest
from mindspore import Parameter, Tensor, nn
from safetensors.numpy import load_file

from wukong_reader.errors import SettingsError
from wukong_reader.networks.engine.checkpoint import DATA_DIGEST, STREAMED, Checkpoint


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


def test_only_the_first_releases_checkpoints_go_on_with_other_words(tmp_path, caplog):
    first, later = tmp_path / "first.safetensors", tmp_path / "later.safetensors"
    Checkpoint(first, trainer_with(1.0), {DATA_DIGEST: "a"}).save(7)
    Checkpoint(later, trainer_with(1.0), {DATA_DIGEST: "a", STREAMED: False}).save(7)
    today = {DATA_DIGEST: "b", STREAMED: False}

    assert Checkpoint(first, trainer_with(0.0), today).restore(same_tokenizer=True) == 7
    assert "the data's words have changed" in caplog.text
    for path, same_tokenizer in ((first, False), (later, True)):
        with pytest.raises(SettingsError, match="was made with the data's digest = a"):
            Checkpoint(path, trainer_with(0.0), today).restore(same_tokenizer)
