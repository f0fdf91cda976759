"""The text models against transformers, with the adapter's sum written out by hand."""

import numpy as np
import pytest
import torch
from mindspore import Tensor, mutable

from tests.networks.encoders.test_bert_weights import write_checkpoint
from wukong_reader.errors import ModelError
from wukong_reader.networks.encoders.bert import BertEncoder
from wukong_reader.networks.encoders.starting_weights import import_weights, resolve_text
from wukong_reader.settings import ModelSettings, TextSettings

RANDOM = np.random.default_rng(0)
IDS = RANDOM.integers(5, 14, (2, 12), np.int32)
MASK = (np.arange(12) < [[12], [7]]).astype(np.float32)
BOXES = np.sort(RANDOM.integers(0, 1001, (2, 12, 2, 2), np.int32), 2).reshape(2, 12, 4)


def imported(folder, adapter):
    text, _ = resolve_text(TextSettings(source=str(folder)), [])
    settings = ModelSettings(name="test", family="bert", text=text, relative_bias=False, adapter=adapter)
    encoder = BertEncoder(settings)
    import_weights(encoder, settings)
    return encoder


def looked_up(tables):
    x, y, width, height = (table.asnumpy() for table in (tables.x, tables.y, tables.width, tables.height))
    x0, y0, x1, y1 = np.moveaxis(BOXES, -1, 0)
    return torch.tensor(x[x0] + y[y0] + x[x1] + y[y1] + width[x1 - x0] + height[y1 - y0])


@pytest.mark.parametrize(
    ("family", "adapter"), [("bert", "none"), ("roberta", "pre"), ("roberta", "post"), ("layoutlm", "pre")]
)
def test_tokens_match_transformers(runtime, tmp_path, family, adapter):
    original = write_checkpoint(tmp_path, family).base_model
    encoder = imported(tmp_path, adapter)
    if family == "roberta":
        for table in encoder.boxes.get_parameters():
            table.set_data(Tensor(RANDOM.normal(0, 0.3, table.shape).astype(np.float32)))
    runtime.prepare(encoder)

    ours = encoder(mutable({"token_ids": Tensor(IDS), "mask": Tensor(MASK), "boxes": Tensor(BOXES)}))

    with torch.no_grad():
        words = original.embeddings.word_embeddings(torch.tensor(IDS).long())
        added = looked_up(encoder.boxes) if family == "roberta" else 0
        layout = {"bbox": torch.tensor(BOXES).long()} if family == "layoutlm" else {}
        given = words + added * (adapter == "pre")
        expected = original(inputs_embeds=given, attention_mask=torch.tensor(MASK), **layout)[0]
        expected = (expected + added * (adapter == "post")).numpy()
    np.testing.assert_allclose(ours["tokens"].asnumpy()[MASK > 0], expected[MASK > 0], atol=1e-4)
    np.testing.assert_allclose(ours["pooled"].asnumpy()[1], expected[1, :7].mean(0), atol=1e-4)


def test_layoutlms_box_embeddings_are_not_dropped_in_silence(runtime, tmp_path):
    write_checkpoint(tmp_path, "layoutlm")
    with pytest.raises(ModelError, match="boxes"):
        imported(tmp_path, "none")
