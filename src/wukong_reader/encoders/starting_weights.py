"""A new encoder's start: shapes, tokenizer and weights from its sources, or from nothing."""

import logging
from collections.abc import Iterable

from mindspore import nn

from wukong_reader.batching.vocabulary import Vocabulary
from wukong_reader.encoders import bert_weights, resnet
from wukong_reader.encoders.sources import Source, without_unused
from wukong_reader.encoders.weights import fill
from wukong_reader.errors import ModelError
from wukong_reader.settings import ModelSettings, TextSettings

log = logging.getLogger(__name__)


def resolve_text(settings: TextSettings, words: Iterable[str]) -> tuple[TextSettings, Vocabulary]:
    """The settings with their source's shapes, and its tokenizer. With no source, one is trained on `words`."""
    if settings.source is None:
        vocabulary = Vocabulary.trained_on(words, settings.vocabulary_size)
        # The data's alphabet alone can outnumber the size asked for.
        size = max(settings.vocabulary_size, len(vocabulary))
        return settings.model_copy(update={"vocabulary_size": size}), vocabulary
    source = Source(settings.source, "model.text.source")
    shapes = bert_weights.shapes(source.config(), source.name)
    for key, value in shapes.items():
        if value != getattr(settings, key):
            log.info("model.text.%s is %s, as in %s, not %s", key, value, source.name, getattr(settings, key))
    if settings.text_layers >= shapes["layers"]:
        raise ModelError(f"{source.name}: has {shapes['layers']} layers; set model.text.text_layers below that")
    try:
        return settings.model_copy(update=shapes), Vocabulary(source.tokenizer())
    except ValueError as error:
        raise ModelError(f"{source.name}: {error}") from error


def import_weights(encoder: nn.Cell, settings: ModelSettings) -> list[dict[str, str]]:
    """Fill the encoder from its sources, and return each one's name and licence."""
    used = {}
    if settings.text.source:
        used["text"] = source = Source(settings.text.source, "model.text.source")
        config = source.config()
        tensors = bert_weights.own_tensors(source.tensors(), config)
        tensors = without_unused(tensors, bert_weights.UNUSED_TENSORS, source.name)
        fill(encoder, tensors, source.name, bert_weights.imported_prefixes(config))
    if settings.image.source:
        used["image"] = source = Source(settings.image.source, "model.image.source")
        tensors = {resnet.own_name(name): tensor for name, tensor in source.tensors().items()}
        tensors = without_unused(tensors, resnet.UNUSED_TENSORS, source.name)
        fill(encoder.image.backbone, tensors, f"{source.name} (as model.image.backbone={settings.image.backbone})")
    return [{"part": part, "source": source.name, "licence": source.licence()} for part, source in used.items()]
