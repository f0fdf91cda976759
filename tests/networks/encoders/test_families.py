"""Each further family of the study against transformers, from a checkpoint in its format."""

import json

import numpy as np
import pytest
import torch
import transformers
from mindspore import Tensor, mutable
from mindspore.nn.utils import no_init_parameters

from tests.networks.batching.samples import form
from tests.networks.encoders.checkpoints import on_the_hub, seeded
from tests.networks.encoders.test_bert_weights import PIECES, write_checkpoint
from wukong_reader.errors import ModelError
from wukong_reader.networks.batching.builder import BatchBuilder, stack_rows
from wukong_reader.networks.encoders import ENCODERS
from wukong_reader.networks.encoders.sources import Source
from wukong_reader.networks.encoders.starting_weights import import_weights, resolve_model
from wukong_reader.networks.engine.recipe import resolve_recipe

RANDOM = np.random.default_rng(0)
TEXT = {"vocab_size": 16, "hidden_size": 24, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 12}
IDS = RANDOM.integers(5, 14, (2, 40), np.int32)
MASK = (np.arange(40) < [[40], [21]]).astype(np.float32)
BOXES = np.sort(RANDOM.integers(0, 1001, (2, 40, 2, 2), np.int32), 2).reshape(2, 40, 4)
IMAGES = RANDOM.integers(0, 256, (2, 3, 28, 28), np.uint8).repeat(8, 2).repeat(8, 3)


def saved(model, folder):
    for name, parameter in model.named_parameters():
        parameter.data = torch.from_numpy(seeded(name, tuple(parameter.shape)))
    model.save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(PIECES) + "\n")
    return model.eval()


def imported(size, settings):
    model, vocabulary = resolve_model(resolve_recipe(size, None, settings).model, [])
    with no_init_parameters():
        encoder = ENCODERS[model.family](model)
    import_weights(encoder, model)
    encoder.init_parameters_data()
    return encoder, model, vocabulary


def encoded(runtime, encoder, **batch):
    runtime.prepare(encoder)
    return encoder(mutable({name: Tensor(values) for name, values in batch.items()}))


def pixels(images, mean, spread):
    return torch.tensor((images / 255 - np.reshape(mean, (-1, 1, 1))) / np.reshape(spread, (-1, 1, 1))).float()


def assert_matches(name, ours, theirs):
    difference = np.abs(ours - theirs.detach().numpy()).max()
    print(f"{name}: largest difference {difference:.1e}, largest value {theirs.abs().max():.1f}")
    assert ours.shape == theirs.shape and difference < 1e-3


@pytest.mark.hub
@pytest.mark.sweep
@pytest.mark.parametrize("size", ["vit", "swin"])
def test_real_weights_match_transformers(runtime, size):
    name = resolve_recipe(size).model.image.source
    on_the_hub(name)
    config = Source(name, "").optional_json("preprocessor_config.json")

    ours = encoded(runtime, imported(size, {})[0], image=IMAGES[:1])

    with torch.no_grad():
        original = transformers.AutoModel.from_pretrained(name).double()  # in FP32 its own ViT is off by 7e-4
        theirs = original(pixels(IMAGES[:1], config["image_mean"], config["image_std"]).double())
    tokens = theirs.last_hidden_state
    assert_matches(name, ours["maps"].asnumpy().reshape(768, -1).T, tokens[0, size == "vit" :])
    assert_matches(name, ours["pooled"].asnumpy(), tokens[:, 0] if size == "vit" else theirs.pooler_output)


def test_swin_shifts_its_last_stage_too_on_a_larger_image(runtime, tmp_path):
    config = transformers.SwinConfig(image_size=448, embed_dim=4, depths=[1, 1, 1, 2], num_heads=[1, 1, 2, 2])
    original, images = saved(transformers.SwinModel(config), tmp_path), IMAGES.repeat(2, 2).repeat(2, 3)
    (tmp_path / "preprocessor_config.json").write_text(json.dumps({"image_mean": [0.1, 0.5, 0.7], "image_std": 0.4}))
    encoder = imported("swin", {"model.image.source": str(tmp_path), "model.image.size": 448})[0]

    ours = encoded(runtime, encoder, image=images)["maps"].asnumpy()

    assert_matches("swin", ours.reshape(2, 32, -1).swapaxes(1, 2), original(pixels(images, [0.1, 0.5, 0.7], 0.4))[0])


def test_longformer_matches_transformers(runtime, tmp_path):
    config = transformers.LongformerConfig(attention_window=8, max_position_embeddings=66, **TEXT)
    original = saved(transformers.LongformerForMaskedLM(config), tmp_path).base_model
    encoder = imported("longformer", {"model.text.source": str(tmp_path)})[0]

    ours = encoded(runtime, encoder, token_ids=IDS, mask=MASK)["tokens"].asnumpy()

    start = torch.tensor(np.tile(np.arange(40) == 0, (2, 1))).long()
    theirs = original(torch.tensor(IDS).long(), torch.tensor(MASK).long(), global_attention_mask=start)[0]
    assert_matches("longformer", ours[MASK > 0], theirs[MASK > 0])


def test_layoutlmv3_matches_transformers(runtime, tmp_path):
    config = transformers.LayoutLMv3Config(coordinate_size=4, shape_size=4, **TEXT)
    original = saved(transformers.LayoutLMv3ForTokenClassification(config), tmp_path).base_model
    encoder = imported("layoutlmv3", {"model.text.source": str(tmp_path)})[0]

    ours = encoded(runtime, encoder, token_ids=IDS, mask=MASK, boxes=BOXES, image=IMAGES, has_image=np.ones(2, "f"))

    given = {"input_ids": IDS, "bbox": BOXES, "attention_mask": MASK}
    theirs = original(**{k: torch.tensor(v).long() for k, v in given.items()}, pixel_values=pixels(IMAGES, 0.5, 0.5))[0]
    assert_matches("layoutlmv3", ours["tokens"].asnumpy()[MASK > 0], theirs[:, :40][MASK > 0])
    assert_matches("layoutlmv3", ours["patches"].asnumpy(), theirs[:, 40:])


def test_udoc_embeds_each_line_as_transformers_embeds_it_alone(runtime, tmp_path):
    original = write_checkpoint(tmp_path).base_model
    (tmp_path / "vocab.txt").write_text("\n".join([*PIECES[:5], "name", ":", "ada", "total", "9", "."]))
    encoder, model, vocabulary = imported("udoc-text", {"model.text.source": str(tmp_path)})
    builder, page = BatchBuilder(vocabulary, model, resolve_recipe("udoc-text").data), form()
    tokenised = builder.tokenise(page)

    content = encoded(runtime, encoder, **stack_rows([builder.row(tokenised, tokenised.windows[0], None, 48)]))[
        "content"
    ]

    tokenizer = transformers.BertTokenizer(tmp_path / "vocab.txt")
    lines = dict.fromkeys(word.line for word in page.words)
    texts = [" ".join(word.text for word in page.words if word.line == line) for line in lines]
    means = torch.cat([original(**tokenizer(text, return_tensors="pt"))[0].mean(1) for text in texts])
    assert len(texts) > 2
    assert_matches("udoc", content.asnumpy()[0, : len(texts)], torch.nn.functional.layer_norm(means, (8,)))


@pytest.mark.hub
@pytest.mark.sweep
def test_the_older_pair_of_byte_pair_files_gives_robertas_tokens(tmp_path):
    on_the_hub("FacebookAI/roberta-base")
    whole, text = Source("FacebookAI/roberta-base", "").tokenizer(), " Total: $1,299.50 Überweisung 发票"
    whole.model.save(str(tmp_path))

    assert Source(str(tmp_path), "").tokenizer().encode(text).ids == whole.encode(text, add_special_tokens=False).ids


@pytest.mark.parametrize(
    ("size", "key", "config", "cause"),
    [
        ("vit", "image", transformers.SwinConfig(), "is a swin model, not transformers' vit"),
        ("swin", "image", transformers.SwinConfig(window_size=12), "its window_size is 12"),
        ("vit", "image", transformers.ViTConfig(patch_size=14), "patch must be 4, 8, 16 or 32"),
        ("longformer", "text", transformers.LongformerConfig(attention_window=[8, 16], **TEXT), "layers differ"),
        ("bert", "text", transformers.LongformerConfig(**TEXT), "is a longformer model, and cannot start a bert"),
        ("layoutlmv3", "text", transformers.LayoutLMv3Config(max_rel_pos=64, **TEXT), "its max_rel_pos is 64"),
    ],
)
def test_a_checkpoint_that_cannot_be_followed_is_refused(runtime, tmp_path, size, key, config, cause):
    config.save_pretrained(tmp_path)
    (tmp_path / "vocab.txt").write_text("\n".join(PIECES))
    with pytest.raises(ModelError, match=cause):
        imported(size, {f"model.{key}.source": str(tmp_path)})
