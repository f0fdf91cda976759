"""Conversion of checkpoints of BERT and its descendants to our encoders' parameter names."""

import logging
import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from wukong_reader.errors import ModelError
from wukong_reader.networks.encoders.tensor_names import LAYER_NAMES, Rules, Tensors, check_config, renamed, take

log = logging.getLogger(__name__)

FAMILIES = ("bert", "roberta", "xlm-roberta", "layoutlm", "longformer", "layoutlmv3")
OWN_ENCODER = ("longformer", "layoutlmv3")  # only their own family's encoder has a parameter for every tensor
UNUSED_TENSORS = re.compile(r"pooler\.|cls\.|lm_head\.|classifier\.|qa_outputs\.|embeddings\.position_ids")
_NAMES: Rules = (
    (r"^(bert|roberta|layoutlm|longformer|layoutlmv3)\.", ""),
    (r"\.gamma$", ".weight"),
    (r"\.beta$", ".bias"),
    (r"^embeddings\.word_embeddings\.weight", "words"),
    (r"^embeddings\.position_embeddings\.weight", "positions"),
    (r"^embeddings\.token_type_embeddings\.weight", "text_segment"),
    (r"^embeddings\.([xy])_position_embeddings\.weight", r"boxes.\1"),
    (r"^embeddings\.w_position_embeddings\.weight", "boxes.width"),
    (r"^embeddings\.h_position_embeddings\.weight", "boxes.height"),
    (r"^embeddings\.LayerNorm", "text_norm"),
    *LAYER_NAMES,
)
_HEAD_NAMES: Rules = (
    (r"^(transform\.)?dense\.", "transform."),
    (r"^(transform\.LayerNorm|layer_norm)\.", "norm."),
)


def shapes(config: Mapping[str, Any], source: str) -> dict[str, Any]:
    """Return the text settings that a checkpoint's config.json dictates."""
    if config.get("model_type") not in FAMILIES:
        raise ModelError(f"{source}: is a {config.get('model_type')} model, not one of {', '.join(FAMILIES)}")
    check_config(config, source, hidden_act="gelu", position_embedding_type="absolute")
    check_config(config, source, max_rel_pos=128, max_rel_2d_pos=256)  # LayoutLMv3's
    try:
        return {
            "layers": config["num_hidden_layers"],
            "hidden_size": config["hidden_size"],
            "heads": config["num_attention_heads"],
            "intermediate_size": config["intermediate_size"],
            "vocabulary_size": config["vocab_size"],
            "positions": config["max_position_embeddings"] - _first_position(config),
            "norm_epsilon": config.get("layer_norm_eps", 1e-12),
        } | ({"window": _window(config, source)} if config["model_type"] == "longformer" else {})
    except KeyError as error:
        raise ModelError(f"{source}: its config.json has no {error}") from error
    except TypeError as error:
        raise ModelError(f"{source}: its config.json has a size that is not a number") from error


def imported_prefixes(config: Mapping[str, Any]) -> tuple[str, ...]:
    """Return the name prefixes of the encoder parameters that a checkpoint with this config must fill."""
    if config["model_type"] == "layoutlmv3":
        return ("",)
    boxes = ("boxes.",) if config["model_type"] == "layoutlm" else ()
    return ("words", "positions", "text_segment", "text_norm.", "layers.", *boxes)


def convert_tensors(tensors: Mapping[str, np.ndarray], config: Mapping[str, Any], source: str) -> Tensors:
    own = renamed(tensors, _NAMES, source)
    if "positions" in own:
        own["positions"] = own["positions"][_first_position(config) :]
    if "text_segment" in own:
        own["text_segment"] = own["text_segment"][0]  # a page is one sentence, so BERT's second type is never used
    return own


def take_language_head(tensors: Tensors, source: str) -> Tensors:
    """Remove the masked-language head from the result of `convert_tensors`, and return it under our head's names."""
    head = renamed(take(tensors, "cls.predictions.") | take(tensors, "lm_head."), _HEAD_NAMES, source)
    # A tied pair is saved under either of its names, or under both.
    if "decoder.bias" in head:
        head["bias"] = head.pop("decoder.bias")
    if "decoder.weight" in head and not np.array_equal(head.pop("decoder.weight"), tensors.get("words", ())):
        log.warning("%s: its masked-language decoder is left out, since ours is tied to the word table", source)
    return head


def _first_position(config: Mapping[str, Any]) -> int:
    """Return the first row of the position table that is used. RoBERTa starts after its padding id."""
    return 0 if config["model_type"] in ("bert", "layoutlm") else config.get("pad_token_id", 1) + 1


def _window(config: Mapping[str, Any], source: str) -> int:
    window, *others = set(np.ravel(config["attention_window"]).tolist()) or {0}
    if others:
        raise ModelError(f"{source}: its layers differ in their attention_window, and ours share one")
    return window
