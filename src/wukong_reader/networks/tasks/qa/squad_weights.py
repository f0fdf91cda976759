"""Starting the question head from the answer layer of a model that was trained on SQuAD."""

import numpy as np
from mindspore import nn

from wukong_reader.errors import ModelError, SettingsError
from wukong_reader.networks.encoders.sources import Source
from wukong_reader.networks.encoders.tensor_names import take
from wukong_reader.networks.encoders.weights import fill, stored_parameters


def import_head(head: nn.Cell, name: str | None) -> None:
    """All else in the head starts at zero, so that the logits are at first the source's own."""
    if not name:
        raise SettingsError("qa.squad: takes the answer layer of model.text.source, and there is none")
    layer = take(Source(name, "model.text.source").tensors(), "qa_outputs.")
    if not layer:
        raise ModelError(f"{name}: has no answer layer; name a model that was trained on SQuAD, or set qa.squad=false")
    zeros = {key: np.zeros(parameter.shape, np.float32) for key, parameter in stored_parameters(head).items()}
    fill(head, zeros | {f"ends.{key}": tensor for key, tensor in layer.items()}, name)
    head.has_answer_layer = True
