"""Conversion of transformers' ViT and Swin checkpoints, and of any model's patch embedding, to our names."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from wukong_reader.errors import ModelError
from wukong_reader.networks.encoders.sources import Source
from wukong_reader.networks.encoders.swin import WINDOW
from wukong_reader.networks.encoders.tensor_names import (
    LAYER_NAMES,
    Rules,
    Tensors,
    check_config,
    renamed,
    without_unused,
)
from wukong_reader.networks.layers.pixels import IMAGENET_MEAN, IMAGENET_STD

BACKBONES = ("vit", "swin")
_UNUSED = re.compile(r"(vit\.|swin\.)?(pooler|classifier|decoder)\.|.*(relative_position_index|mask_token)")
_NAMES: Rules = (
    (r"^(vit|swin)\.", ""),
    (r"^embeddings\.cls_token", "embeddings.start"),
    (r"^embeddings\.position_embeddings", "embeddings.positions"),
    (r"^embeddings\.norm", "patch_norm"),
    (r"^encoder\.layers\.(\d)\.downsample", r"merges.\1"),
    (r"^encoder\.layers\.(\d)\.blocks\.(\d+)", lambda match: f"layer{int(match[1]) + 1}.{match[2]}.layer"),
    (r"layer\.attention\.self\.relative_position_bias_table", "offsets"),
    (r"attention\.attention\.", "attention."),
    (r"layernorm_before", "attention_norm"),
    (r"layernorm_after", "output_norm"),
    (r"^layernorm", "norm"),
    *LAYER_NAMES,
    (r"^", "backbone."),
)


def shapes(source: Source, backbone: str) -> dict[str, Any]:
    """Return the image settings that a checkpoint's config.json dictates."""
    config = source.config()
    if config.get("model_type") != backbone:
        raise ModelError(f"{source.name}: is a {config.get('model_type')} model, not transformers' {backbone}")
    check_config(config, source.name, hidden_act="gelu", window_size=WINDOW)
    try:
        if backbone == "swin":
            found = {"width": config["embed_dim"], "depths": config["depths"], "heads": config["num_heads"]}
            found |= {"expansion": config.get("mlp_ratio", 4), "norm_epsilon": config.get("layer_norm_eps", 1e-5)}
        else:
            found = {"width": config["hidden_size"], "expansion": config["intermediate_size"] / config["hidden_size"]}
            found |= {"depths": [config["num_hidden_layers"]], "heads": [config["num_attention_heads"]]}
            found["norm_epsilon"] = config.get("layer_norm_eps", 1e-12)
        return found | {"patch": config["patch_size"]}
    except KeyError as error:
        raise ModelError(f"{source.name}: its config.json has no {error}") from error
    except (TypeError, ZeroDivisionError) as error:
        raise ModelError(f"{source.name}: its config.json has a size that is not a positive number") from error


def convert_tensors(tensors: Mapping[str, np.ndarray], source: Source, backbone: str) -> Tensors:
    patches = "embeddings.patches" if backbone == "vit" else "patches"
    rules = (*_NAMES, (r"embeddings\.patch_embeddings", patches))
    own = renamed(without_unused(tensors, _UNUSED, source.name), rules, source.name)
    usual = (IMAGENET_MEAN, IMAGENET_STD) if backbone == "swin" else (0.5, 0.5)
    return fold_pixel_normalisation(own, f"backbone.{patches}.projection.", source, *usual)


def fold_pixel_normalisation(tensors: Tensors, prefix: str, source: Source, mean: Any, std: Any) -> Tensors:
    """Flatten a patch convolution, and rewrite it to take ImageNet-normalised pixels.

    The checkpoint's pixel mean and standard deviation come from its preprocessor config, or else from the arguments.
    """
    config = source.optional_json("preprocessor_config.json")
    try:
        means = np.broadcast_to(np.array(config.get("image_mean", mean), float), 3)
        stds = np.broadcast_to(np.array(config.get("image_std", std), float), 3)
    except (TypeError, ValueError) as error:
        raise ModelError(f"{source.name}: its image_mean and image_std must be three numbers each") from error
    if not (stds > 0).all():
        raise ModelError(f"{source.name}: its image_std {stds.tolist()} is not positive")
    weight, bias = tensors.get(prefix + "weight"), tensors.get(prefix + "bias")
    if weight is None or bias is None or weight.ndim != 4 or weight.shape[:2] != (*bias.shape, 3):
        return tensors  # `fill` reports the missing or misshapen tensor
    bias = bias + weight.sum((2, 3)) @ ((IMAGENET_MEAN - means) / stds)
    weight = (weight * (IMAGENET_STD / stds).reshape(3, 1, 1)).reshape(len(weight), -1)
    return tensors | {prefix + "weight": weight.astype(np.float32), prefix + "bias": bias.astype(np.float32)}
