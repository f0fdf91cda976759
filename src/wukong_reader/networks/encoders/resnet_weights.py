"""Conversion of ResNet and ResNeXt checkpoints of timm, torchvision, transformers and DETR to our names."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from wukong_reader.errors import ModelError
from wukong_reader.networks.encoders.sources import Source
from wukong_reader.networks.encoders.tensor_names import Rules, Tensors, renamed, take, without_unused
from wukong_reader.networks.layers.pixels import IMAGENET_MEAN, IMAGENET_STD

CAFFE_STRIDES = "its blocks stride in their first 1 x 1 convolution (Caffe's way), and ours in the 3 x 3"
STEM = "backbone.conv1.weight"

_UNUSED = re.compile(r"(fc|classifier)\.|.*num_batches_tracked")
_DETR_BACKBONE = "model.backbone.conv_encoder.model."
_NAMES: Rules = (
    (r"^resnet\.", ""),
    (r"^embedder\.embedder\.convolution", "conv1"),
    (r"^embedder\.embedder\.normalization", "bn1"),
    (r"^encoder\.stages\.(\d)\.layers", lambda match: f"layer{int(match[1]) + 1}"),
    (r"layer\.(\d)\.convolution", lambda match: f"conv{int(match[1]) + 1}"),
    (r"layer\.(\d)\.normalization", lambda match: f"bn{int(match[1]) + 1}"),
    (r"shortcut\.convolution", "downsample.0"),
    (r"shortcut\.normalization", "downsample.1"),
    (r"^", "backbone."),
)
# What transformers' config.json can change without changing any tensor's name or shape.
_SUPPORTED = {
    "downsample_in_bottleneck": (False, CAFFE_STRIDES),
    "downsample_in_first_stage": (False, "ours keeps the first stage at stride 4"),
    "dilation": (False, "ours has no dilated stage"),
    "hidden_act": ("relu", "ours uses ReLU"),
}


def convert_tensors(tensors: Mapping[str, np.ndarray], source: Source, backbone: str) -> Tensors:
    config = source.optional_json("config.json")
    for key, (supported, cause) in _SUPPORTED.items():
        if config.get(key, supported) != supported:
            raise ModelError(f"{source.name}: its {key} is {config[key]}: {cause}")
    # timm's anti-aliased networks have the plain ones' tensors, so only the name tells them apart.
    if config.get("architecture", backbone) != backbone:
        raise ModelError(f"{source.name}: is a {config['architecture']}, but model.image.backbone is {backbone}")
    tensors = take(dict(tensors), _DETR_BACKBONE) or tensors
    own = renamed(without_unused(tensors, _UNUSED, source.name), _NAMES, source.name)
    pixels = config.get("pretrained_cfg") or {}
    mean, std = pixels.get("mean", IMAGENET_MEAN), pixels.get("std", IMAGENET_STD)
    return fold_pixel_normalisation(own, source.name, mean, std, white=1)


def fold_pixel_normalisation(
    tensors: Tensors, source: str, mean: Sequence[float], std: Sequence[float], white: int, bgr: bool = False
) -> Tensors:
    """Rewrite a network's first convolution to take ImageNet-normalised RGB pixels.

    The network was trained on (pixel - mean) / std, with pixels from 0 to `white`.
    """
    order = [2, 1, 0] if bgr else [0, 1, 2]
    try:
        means, stds = np.array([mean, std], float).reshape(2, 3)[:, order] / white
    except (TypeError, ValueError) as error:
        raise ModelError(f"{source}: its pixel mean and std must be three numbers each") from error
    if not (stds > 0).all():
        raise ModelError(f"{source}: its pixel std {list(std)} is not positive")
    # The convolution pads with the mean, so a different mean changes the border, and cannot be folded into a bias.
    if not np.allclose(means, IMAGENET_MEAN, atol=1e-4, rtol=0):
        raise ModelError(f"{source}: its pixel mean {list(mean)} is not ImageNet's, with which our network pads")
    if STEM not in tensors or tensors[STEM].shape[1:] != (3, 7, 7):
        return tensors  # `fill` reports the missing or misshapen tensor
    scale = (IMAGENET_STD / stds).astype(np.float32).reshape(3, 1, 1)
    return tensors | {STEM: np.ascontiguousarray(tensors[STEM][:, order] * scale)}
