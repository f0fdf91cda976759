import json
import logging

import numpy as np
import pytest
import torch
import transformers
from mindspore import Tensor
from safetensors.numpy import load_file, save_file

from tests.networks.encoders.checkpoints import head_with_roi, image_encoder, on_the_hub
from tests.networks.encoders.plain_resnet import PlainResNet, normalised, random_image
from wukong_reader.errors import ModelError
from wukong_reader.networks.encoders.resnet import SHAPES, Shape

pytestmark = pytest.mark.usefixtures("runtime")

# Of each stage: mean, standard deviation, maximum, and the mean of its top right cell. Recorded from torchvision
# 0.29.1's ResNet(Bottleneck, [1, 2, 1, 1], groups=32, width_per_group=8) with `seeded` weights, on random_image(64).
TORCHVISION_RESNEXT = [
    [1.03485, 1.60849, 14.37055, 0.74488],
    [1.25530, 1.54414, 11.38423, 0.99778],
    [0.97334, 1.50938, 10.06027, 0.80134],
    [0.75473, 1.19432, 9.83363, 0.75091],
]


def write_checkpoint(folder, shape=SHAPES["tiny"], config=None):
    plain = PlainResNet(shape)
    plain.stages(normalised(random_image(32)))
    save_file(plain.tensors, folder / "model.safetensors")
    if config:
        (folder / "config.json").write_text(json.dumps(config))
    return plain


def our_stages(encoder, runtime, image):
    runtime.prepare(encoder)
    pixels = (image - encoder.mean.asnumpy()) / encoder.std.asnumpy()
    return [maps.asnumpy() for maps in encoder.backbone(Tensor(pixels))]


def largest_difference(ours, theirs):
    assert [maps.shape for maps in ours] == [tuple(maps.shape) for maps in theirs]
    return max(np.abs(mine - other.numpy()).max() for mine, other in zip(ours, theirs, strict=True))


@pytest.mark.hub
@pytest.mark.parametrize(
    ("name", "backbone"),
    [
        ("timm/resnet18.a1_in1k", "resnet18"),
        pytest.param("timm/resnet50.a1_in1k", "resnet50", marks=pytest.mark.sweep),
        pytest.param("microsoft/resnet-50", "resnet50", marks=pytest.mark.sweep),
    ],
)
def test_real_weights_match_pytorch(name, backbone, runtime):
    weights, image = on_the_hub(name), random_image(96)
    if name.startswith("timm/"):
        theirs = PlainResNet(SHAPES[backbone], load_file(weights)).stages(normalised(image))
    else:
        with torch.no_grad():
            model = transformers.ResNetModel.from_pretrained(name)
            theirs = model(normalised(image), output_hidden_states=True).hidden_states[1:]
    difference = largest_difference(our_stages(image_encoder(name, backbone), runtime, image), theirs)
    print(f"{name}: largest difference {difference:.1e}, largest value {max(maps.max() for maps in theirs):.1f}")
    assert difference < 1e-3


def test_resnext_matches_torchvision(tmp_path, runtime, monkeypatch):
    assert SHAPES["resnext101_32x8d"] == Shape((3, 4, 23, 3), bottleneck=True, groups=32, stem=64, inner=256)
    shallow = SHAPES["resnext101_32x8d"]._replace(depths=(1, 2, 1, 1))
    monkeypatch.setitem(SHAPES, "resnext101_32x8d", shallow)
    plain, image = write_checkpoint(tmp_path, shallow), random_image(64)
    ours = our_stages(image_encoder(tmp_path, "resnext101_32x8d"), runtime, image)
    summary = [[maps.mean(), maps.std(ddof=1), maps.max(), maps[0, :, 0, -1].mean()] for maps in ours]
    np.testing.assert_allclose(summary, TORCHVISION_RESNEXT, atol=1e-4)
    difference = largest_difference(ours, plain.stages(normalised(image)))
    print(f"ResNeXt: largest difference {difference:.1e}")
    assert difference < 1e-3


def test_another_pixel_spread_is_folded_in(tmp_path, runtime):
    spread, image = (0.5, 0.3, 0.1), random_image(32)
    plain = write_checkpoint(tmp_path, config={"pretrained_cfg": {"std": spread}})
    ours = our_stages(image_encoder(tmp_path, "tiny"), runtime, image)
    assert largest_difference(ours, plain.stages(normalised(image, spread=spread))) < 1e-4


def test_what_is_left_out_and_what_starts_from_random_is_logged(tmp_path, caplog):
    caplog.set_level(logging.INFO, "wukong_reader")
    extra = {"fc.bias": np.zeros(3, np.float32), "bn1.num_batches_tracked": np.array(7)}
    save_file(write_checkpoint(tmp_path).tensors | extra, tmp_path / "model.safetensors")
    image_encoder(tmp_path, "tiny", fpn=True, head=head_with_roi(4))
    assert [message.removeprefix(f"{tmp_path}: ") for message in caplog.messages] == [
        "not needed, and left out: *.num_batches_tracked, fc.bias",
        "has no RoI head for this model, so that starts from random",
        "has no feature pyramid, so that starts from random",
    ]


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ({"downsample_in_bottleneck": True}, "Caffe's way"),
        ({"downsample_in_first_stage": True}, "ours keeps the first stage at stride 4"),
        ({"hidden_act": "silu"}, "its hidden_act is silu"),
        ({"architecture": "resnetblur18"}, "is a resnetblur18, but model.image.backbone is tiny"),
        ({"pretrained_cfg": {"mean": [0.5, 0.5, 0.5]}}, "is not ImageNet's"),
        ({"pretrained_cfg": {"std": [0.5]}}, "three numbers each"),
        ({"pretrained_cfg": {"std": [0.5, 0, 0.5]}}, "is not positive"),
    ],
)
def test_a_network_that_ours_cannot_represent_is_refused(tmp_path, config, cause):
    write_checkpoint(tmp_path, config=config)
    with pytest.raises(ModelError, match=f"^{tmp_path}: .*{cause}.*$"):
        image_encoder(tmp_path, "tiny")


def test_the_wrong_backbone_is_named(tmp_path):
    write_checkpoint(tmp_path)
    with pytest.raises(ModelError, match=r"backbone=resnet18\): lacks backbone.layer1.1.bn1.bias, .* and 37 more"):
        image_encoder(tmp_path, "resnet18")
