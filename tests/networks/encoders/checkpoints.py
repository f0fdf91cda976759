"""Miniature checkpoints, and stand-ins for the parts of a task's head that can be imported."""

import zlib

import numpy as np
import pytest
from huggingface_hub import hf_hub_download
from mindspore import nn

from wukong_reader.networks.encoders.starting_weights import import_weights
from wukong_reader.networks.encoders.wukong import ImageEncoder
from wukong_reader.networks.layers.parameters import dense, filled
from wukong_reader.networks.layers.transformer import LayerNorm
from wukong_reader.settings import ImageSettings, ModelSettings


def on_the_hub(name):
    """The path of a model's weights. Skips the test if they cannot be had."""
    try:
        return hf_hub_download(name, "model.safetensors")
    except OSError as error:
        pytest.skip(f"{name} cannot be fetched from the Hugging Face hub: {type(error).__name__}")


def seeded(name, shape):
    """Values that depend on the name alone. No norm is left at its identity, which would hide a swapped one."""
    random = np.random.RandomState(zlib.crc32(name.encode()))  # the generator whose stream NumPy keeps fixed
    if len(shape) > 1:
        values = random.uniform(-1, 1, shape) * np.sqrt(3 / np.prod(shape[1:]))
    elif name.endswith(("running_var", "weight")):
        values = random.uniform(0.5, 1.5, shape)
    else:
        values = random.uniform(-0.3, 0.3, shape)
    return values.astype(np.float32)


class LanguageHead(nn.Cell):
    def __init__(self, width, vocabulary):
        super().__init__()
        self.transform, self.norm, self.bias = dense(width, width), LayerNorm(width, 1e-5), filled(0, vocabulary)


class Parts(nn.Cell):
    def __init__(self, **parts):
        super().__init__()
        for name, part in parts.items():
            setattr(self, name, part)


def head_with_roi(width):
    return Parts(mlm=None, trc=Parts(roi=Parts(fc1=dense(256 * 7 * 7, width), fc2=dense(width, width))))


def image_encoder(source, backbone, fpn=False, head=None):
    settings = ModelSettings(name="test", image=ImageSettings(source=str(source), backbone=backbone, fpn=fpn))
    encoder = Parts(image=ImageEncoder(settings.image, 8))
    import_weights(encoder, settings, head)
    return encoder.image
