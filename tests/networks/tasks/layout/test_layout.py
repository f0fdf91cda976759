"""Layout: blocks of ink, and boxes on their way to the network and back."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont

from tests.documents.samples import FONT
from tests.models import model_for
from tests.networks.batching.samples import form
from wukong_reader.errors import InputError, SettingsError
from wukong_reader.networks.batching.local_geometry import BUCKETS
from wukong_reader.networks.engine.recipe import resolve_recipe
from wukong_reader.networks.tasks.base import PageOutputs
from wukong_reader.networks.tasks.layout.ink_blocks import ink_blocks
from wukong_reader.networks.tasks.layout.task import Layout
from wukong_reader.page import Document, Region
from wukong_reader.page.geometry import iou

RECIPE = resolve_recipe("wukong-tiny", None, {"layout.queries": 4}, "layout")
TASK = Layout(RECIPE, ["figure", "text"])


def test_each_paragraph_and_figure_of_two_columns_is_among_the_first_blocks():
    image = Image.new("RGB", (800, 1000), "white")
    draw, font, text = ImageDraw.Draw(image), ImageFont.truetype(FONT, 16), "a line of plain type goes here\n" * 5
    drawn = [(440, 300, 700, 520)]
    draw.ellipse(drawn[0], "grey")
    for corner in ((80, 100), (80, 260), (440, 100)):
        draw.multiline_text(corner, text.strip(), "black", font)
        drawn.append(draw.multiline_textbbox(corner, text.strip(), font))

    boxes, _ = ink_blocks(image, 10)

    assert min(max(iou(wanted, box * (image.size * 2)) for box in boxes) for wanted in drawn) > 0.9


@settings(max_examples=25)
@given(st.sampled_from([1, 7, 90]), st.sampled_from([1, 60, 3000]), st.sampled_from([0, 0.01, 0.15, 0.6, 1]))
def test_any_image_gives_a_block_for_each_query_inside_the_page(width, height, dark):
    pixels = np.random.default_rng(0).random((height, width)) >= dark
    page = replace(form(), load_image=lambda: Image.fromarray(pixels).convert("RGB"))

    inputs = TASK.page_inputs(page)

    middle, size = inputs["blocks"][:, :2], inputs["blocks"][:, 2:]
    assert middle.shape == (4, 2) and (size > 0).all() and (np.abs(middle - 0.5) + size / 2 <= 0.5001).all()
    assert ((inputs["block_facts"] >= 0) & (inputs["block_facts"] < BUCKETS)).all()


@pytest.mark.parametrize(
    ("rotation", "centred"), [(0, (0.2, 0.2, 0.2, 0.2)), (90, (0.8, 0.2, 0.2, 0.2)), (270, (0.2, 0.8, 0.2, 0.2))]
)
def test_a_region_is_taught_upright_and_given_back_as_the_page_is_shown(rotation, centred):
    region = Region("text", 1, (100, 50, 300, 150))
    document = Document(file="a", pages=[replace(form(), rotation=rotation)], regions=[region])

    targets = TASK.targets(document.upright(), None, None, 0)
    row = {"region_boxes": targets["regions"], "region_logits": np.log(8) * np.eye(3)[targets["region_classes"]]}
    first, *others = TASK.decode(document, [PageOutputs(None, [row])]).regions

    assert targets["regions"][0] == pytest.approx(centred)
    assert first == Region("text", 1, pytest.approx(region.box, abs=1e-3), pytest.approx(0.8))
    assert [other.confidence for other in others] == pytest.approx([0.1] * 3)


def test_what_cannot_work_is_refused_before_training():
    crowded = Document(file="a.png", pages=[replace(form(), words=())], regions=[Region("text", 1, (0, 0, 9, 9))] * 5)

    with pytest.raises(InputError, match="a.png: has 5 regions on a page, and layout.queries is 4"):
        Layout.resolve_recipe(RECIPE, [crowded])
    with pytest.raises(SettingsError, match="no page has words"):
        Layout.resolve_recipe(resolve_recipe("wukong-tiny", None, {"layout.text": True}, "layout"), [crowded])
    with pytest.raises(SettingsError, match="resnet-tiny has no fused tokens"):
        Layout(resolve_recipe("resnet-tiny", None, {"layout.text": True}), ["text"])
    assert not Layout.suits(resolve_recipe("bert-tiny").model.traits)


def test_from_the_image_alone_only_the_backbone_and_the_head_learn(runtime):
    parameters = model_for("layout", runtime).network.parameters_and_names()

    learning = {name for name, parameter in parameters if parameter.requires_grad}

    assert {"encoder.image.backbone.conv1.weight", "head.classes.weight"} <= learning
    assert all(name.startswith(("head.", "encoder.image.backbone.")) for name in learning)
