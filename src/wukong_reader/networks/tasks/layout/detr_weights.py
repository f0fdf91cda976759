"""Conversion of transformers' DETR checkpoints to the layout head's parameter names."""

import re
from typing import Any

from mindspore import nn

from wukong_reader.errors import ModelError
from wukong_reader.networks.encoders.sources import Source
from wukong_reader.networks.encoders.tensor_names import Rules, renamed
from wukong_reader.networks.encoders.weights import fill

_SHAPES = {
    "queries": "num_queries",
    "width": "d_model",
    "heads": "decoder_attention_heads",
    "intermediate_size": "decoder_ffn_dim",
    "encoder_layers": "encoder_layers",
    "decoder_layers": "decoder_layers",
}
_SUPPORTED = {"model_type": "detr", "activation_function": "relu", "position_embedding_type": "sine"}
_ELSEWHERE = re.compile(r"model\.backbone\.|class_labels_classifier\.")  # the image encoder's, and COCO's classes
_NAMES: Rules = (
    (r"^model\.query_position_embeddings\.weight", "queries.places"),
    (r"^model\.input_projection", "detr.projection"),
    (r"^model\.decoder\.layernorm", "detr.norm"),
    (r"^model\.(encoder|decoder)\.layers", r"detr.\1"),
    (r"^bbox_predictor\.layers", "detr.box"),
    (r"self_attn", "attention"),
    (r"encoder_attn", "reading"),
    (r"final_layer_norm", "output_norm"),
    (r"_layer_norm", "_norm"),
    (r"(q|k|v|out)_proj", lambda match: {"q": "query", "k": "key", "v": "value", "out": "output"}[match[1]]),
    (r"fc1", "expand"),
    (r"fc2", "contract"),
)


def shapes(source: Source) -> dict[str, Any]:
    """Return the `layout` settings that the source's config.json dictates."""
    config = source.config()
    supported = _SUPPORTED | {"encoder_attention_heads": config.get("decoder_attention_heads")}
    for key, value in supported.items():
        if config.get(key) != value:
            raise ModelError(f"{source.name}: its {key} is {config.get(key)}, and the layout head needs {value}")
    if missing := [key for key in _SHAPES.values() if not isinstance(config.get(key), int)]:
        raise ModelError(f"{source.name}: its config.json gives no whole number for {missing[0]}")
    return {setting: config[key] for setting, key in _SHAPES.items()}


def import_head(head: nn.Cell, source: Source) -> None:
    kept = {name: tensor for name, tensor in source.tensors().items() if not _ELSEWHERE.match(name)}
    tensors = renamed(kept, _NAMES, source.name)
    if (convolution := tensors.get("detr.projection.weight")) is not None:
        tensors["detr.projection.weight"] = convolution.reshape(len(convolution), -1)
    fill(head, tensors, f"{source.name} (as layout.source)", ("detr.", "queries."))
