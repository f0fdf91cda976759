"""A layout model that starts from facebook/detr-resnet-50 finds the boxes that transformers does."""

import numpy as np
import pytest
import torch
from transformers import DetrConfig, DetrForObjectDetection, ResNetConfig

from tests.networks.batching.samples import form
from tests.networks.encoders.plain_resnet import PlainResNet, normalised, random_image
from wukong_reader.errors import ModelError
from wukong_reader.networks.encoders.resnet import SHAPES
from wukong_reader.networks.encoders.sources import Source
from wukong_reader.networks.encoders.tensor_names import take
from wukong_reader.networks.engine.recipe import resolve_recipe
from wukong_reader.networks.tasks.layout.task import Layout
from wukong_reader.workflows.starting import starting_model

NAME = "facebook/detr-resnet-50"


def their_boxes(image):
    """The published backbone needs timm, so its maps come from plain PyTorch."""
    tensors = Source(NAME, "test").tensors()
    backbone = PlainResNet(SHAPES["resnet50"], take(tensors, "model.backbone.conv_encoder.model."))
    maps = backbone.stages(normalised(image))[-1]
    stand_in = ResNetConfig(depths=[1, 1, 1, 1], out_features=["stage4"])
    config = DetrConfig(use_timm_backbone=False, backbone=None, use_pretrained_backbone=False, backbone_config=stand_in)
    model = DetrForObjectDetection(config).eval()
    kept = {name: torch.tensor(values) for name, values in tensors.items() if not name.startswith("class_")}
    assert not model.load_state_dict(kept, strict=False).unexpected_keys
    model.model.backbone.conv_encoder.forward = lambda *_: [(maps, torch.ones(1, *maps.shape[2:], dtype=torch.bool))]
    with torch.inference_mode():
        return model(normalised(image)).pred_boxes.numpy()


@pytest.mark.hub
@pytest.mark.sweep
def test_the_imported_model_gives_the_boxes_of_transformers(runtime):
    recipe = Layout.resolve_recipe(resolve_recipe("wukong-tiny", "detr", {"model.image.size": 224}, "layout"), [])
    model, sources = starting_model("layout", recipe, ["text"], ["word"], None, runtime)
    page, image = model.builder.tokenise(form()), random_image(224)

    found = model.outputs([model.builder.row(page, page.windows[0], image[0], 192)])

    np.testing.assert_allclose(found["region_boxes"], their_boxes(image), atol=1e-4)
    assert {source["part"]: source["licence"] for source in sources} == {"layout": "apache-2.0", "image": "apache-2.0"}


def test_another_kind_of_model_is_refused(tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "deformable_detr"}')
    recipe = resolve_recipe("wukong-tiny", "detr", {"layout.source": str(tmp_path)}, "layout")

    with pytest.raises(ModelError, match="its model_type is deformable_detr, and the layout head needs detr"):
        Layout.resolve_recipe(recipe, [])
