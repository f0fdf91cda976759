"""Conversion of Detectron2's R-CNN checkpoints, such as the PubLayNet Mask R-CNN, to the image encoder's names."""

import logging
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from wukong_reader.errors import ModelError
from wukong_reader.networks.encoders.resnet import SHAPES
from wukong_reader.networks.encoders.resnet_weights import CAFFE_STRIDES, fold_pixel_normalisation
from wukong_reader.networks.encoders.sources import Source
from wukong_reader.networks.encoders.tensor_names import Rules, Tensors, renamed, without_unused
from wukong_reader.system.strict_yaml import load_yaml

log = logging.getLogger(__name__)

_UNUSED = re.compile(
    r"proposal_generator\.|roi_heads\.(box_predictor|mask_head|keypoint_head)\.|backbone\.fpn_output[345]\."
    r"|pixel_(mean|std)$|.*num_batches_tracked"
)
_NAMES: Rules = (
    (r"^backbone\.bottom_up\.stem\.", "backbone."),
    (r"^backbone\.bottom_up\.res(\d)", lambda match: f"backbone.layer{int(match[1]) - 1}"),
    (r"^(backbone\..*)conv(\d)\.norm\.", r"\1bn\2."),
    (r"shortcut\.norm\.", "downsample.1."),
    (r"shortcut\.", "downsample.0."),
    (r"^backbone\.fpn_lateral(\d)", lambda match: f"pyramid.laterals.{int(match[1]) - 2}"),
    (r"^backbone\.fpn_output2", "pyramid.output"),
    (r"^(pyramid\.(laterals\.\d|output))\.weight", r"\1.convolution.weight"),
    (r"^roi_heads\.box_head\.", "roi."),
)

# Detectron2's defaults for the settings that cannot be inferred from any tensor's name or shape.
_DEFAULTS: dict[str, Any] = {
    "INPUT.FORMAT": "BGR",
    "MODEL.PIXEL_MEAN": [103.53, 116.28, 123.675],
    "MODEL.PIXEL_STD": [1.0, 1.0, 1.0],
    "MODEL.RESNETS.STRIDE_IN_1X1": True,
    "MODEL.RESNETS.RES5_DILATION": 1,
    "MODEL.FPN.FUSE_TYPE": "sum",
}
# The PubLayNet ResNeXt's config overrides these defaults, as does Detectron2's own for that backbone.
_RESNEXT = {"MODEL.PIXEL_STD": [57.375, 57.12, 58.395], "MODEL.RESNETS.STRIDE_IN_1X1": False}
_SUPPORTED = {
    "INPUT.FORMAT": (("BGR", "RGB"), "only BGR and RGB can be imported"),
    "MODEL.RESNETS.STRIDE_IN_1X1": ((False,), CAFFE_STRIDES),
    "MODEL.RESNETS.RES5_DILATION": ((1,), "our last stage is not dilated"),
    "MODEL.FPN.FUSE_TYPE": (("sum",), "our pyramid adds its levels"),
}


def recognises(tensors: Mapping[str, np.ndarray]) -> bool:
    return any(name.startswith("backbone.bottom_up.") for name in tensors)


def convert_tensors(tensors: Mapping[str, np.ndarray], source: Source, backbone: str) -> Tensors:
    """Return the tensors under our names, which start with `backbone.`, `pyramid.` or `roi.`."""
    config = _DEFAULTS | _config(source, backbone, _is_grouped(tensors))
    for key, (supported, cause) in _SUPPORTED.items():
        if config[key] not in supported:
            raise ModelError(f"{source.name}: its {key} is {config[key]}: {cause}")
    mean, std = config["MODEL.PIXEL_MEAN"], config["MODEL.PIXEL_STD"]
    if "pixel_mean" in tensors and "pixel_std" in tensors:  # some releases save them, and they then override the config
        mean, std = tensors["pixel_mean"].ravel().tolist(), tensors["pixel_std"].ravel().tolist()
    own = renamed(without_unused(tensors, _UNUSED, source.name), _NAMES, source.name)
    return fold_pixel_normalisation(own, source.name, mean, std, white=255, bgr=config["INPUT.FORMAT"] == "BGR")


def _is_grouped(tensors: Mapping[str, np.ndarray]) -> bool:
    shape = np.shape(tensors.get("backbone.bottom_up.res2.0.conv2.weight", ()))
    return len(shape) == 4 and shape[0] > shape[1]


def _config(source: Source, backbone: str, grouped: bool) -> dict[str, Any]:
    name = source.single_file.with_suffix(".yaml").name if source.single_file else "config.yaml"
    if path := source.optional_file(name):
        return _read_config(path)
    if not grouped:
        raise ModelError(
            f"{source.name}: is a Detectron2 ResNet, so by default {CAFFE_STRIDES}. "
            f"If it was trained with STRIDE_IN_1X1: False, put its config beside it as {name}"
        )
    if SHAPES[backbone].groups == 1:
        raise ModelError(f"{source.name}: is a ResNeXt, but model.image.backbone is {backbone}")
    log.info("%s: has no %s beside it, so it is taken for BGR with %s", source.name, name, _RESNEXT)
    return _RESNEXT


def _read_config(path: Path, children: tuple[Path, ...] = ()) -> dict[str, Any]:
    """Return those settings of `_DEFAULTS` that a config file or its bases set."""
    if path.resolve() in children:
        raise ModelError(f"{path}: is its own _BASE_")
    try:
        tree = load_yaml(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError, yaml.YAMLError) as error:
        raise ModelError(f"{path}: cannot be read as a Detectron2 config: {' '.join(str(error).split())}") from error
    if not isinstance(tree, dict):
        raise ModelError(f"{path}: is not a Detectron2 config")
    found = {}
    if "_BASE_" in tree:
        base = path.parent / str(tree["_BASE_"])
        if base.is_file() or base.name != "Base-RCNN-FPN.yaml":  # the stock base sets none of them
            found = _read_config(base, (*children, path.resolve()))
    for key in _DEFAULTS:
        value: Any = tree
        for part in key.split("."):
            value = value.get(part) if isinstance(value, dict) else None
        if value is not None:
            found[key] = value
    return found
