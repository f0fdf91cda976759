import logging
import re
import runpy
from pathlib import Path

import numpy as np
import pytest
import torch
from mindspore import Tensor
from safetensors.numpy import save_file

from tests.networks.encoders.checkpoints import head_with_roi, image_encoder, seeded
from tests.networks.encoders.plain_resnet import PlainDetectron2, normalised, random_image
from wukong_reader.errors import ModelError
from wukong_reader.networks.encoders.resnet import SHAPES, Shape

RESNEXT, RESNET = "resnext101_32x8d", "resnet50"
MINIATURES = {RESNEXT: Shape((2, 1, 1, 1), True, 4, 8, 16), RESNET: Shape((1, 1, 1, 1), True, 1, 8, 8)}
BGR_MEAN, BGR_SPREAD = (103.53, 116.28, 123.675), (57.375, 57.12, 58.395)
STEM, REGIONS = "backbone.bottom_up.stem.conv1.weight", torch.tensor(seeded("regions", (2, 256, 7, 7))) * 100
STRIDE_IN_3X3 = "MODEL: {RESNETS: {STRIDE_IN_1X1: False}}\n"
DETECTOR_ONLY = (
    "proposal_generator.anchor_generator.cell_anchors.0",
    "proposal_generator.rpn_head.conv.weight",
    "roi_heads.box_predictor.cls_score.weight",
    "roi_heads.mask_head.deconv.weight",
)


@pytest.fixture(autouse=True)
def miniature_backbones(monkeypatch, runtime):
    for name, shape in MINIATURES.items():
        monkeypatch.setitem(SHAPES, name, shape)


def detector(backbone=RESNEXT):
    plain = PlainDetectron2(MINIATURES[backbone])
    plain.finest_level(normalised(random_image(32)))
    plain.box_head(REGIONS, 6)
    plain.tensors |= {name: seeded(name, (3, 4)) for name in DETECTOR_ONLY}
    return plain


def saved(folder, tensors, config=None):
    save_file(tensors, folder / "publaynet.safetensors")
    if config is not None:
        (folder / "publaynet.yaml").write_text(config)
    return folder / "publaynet.safetensors"


def test_the_documented_conversion_gives_detectron2s_outputs(tmp_path, runtime, monkeypatch, caplog):
    caplog.set_level(logging.INFO, "wukong_reader")
    plain, image, head = detector(), random_image(224), head_with_roi(6)
    weights = {name: torch.tensor(values) for name, values in plain.tensors.items()}
    torch.save({"model": weights, "iteration": 9}, tmp_path / "model_final_trimmed.pth")
    guide = (Path(__file__).parents[3] / "docs/papers/starting-weights.md").read_text()
    (tmp_path / "convert.py").write_text(re.search(r"```python\n(.*?)```", guide, re.DOTALL)[1])
    monkeypatch.chdir(tmp_path)
    runpy.run_path("convert.py")

    encoder = image_encoder("publaynet.safetensors", RESNEXT, fpn=True, head=head)
    runtime.prepare(encoder)
    expected = plain.finest_level(normalised(image[:, ::-1], BGR_MEAN, BGR_SPREAD, white=1)).numpy()
    difference = np.abs(encoder(Tensor(image))[1].asnumpy() - expected).max()
    print(f"Detectron2: largest difference {difference:.1e}, largest value {np.abs(expected).max():.1f}")
    assert difference < 1e-3

    hidden = np.maximum(head.trc.roi.fc1(Tensor(REGIONS.flatten(1).numpy())).asnumpy(), 0)
    features = np.maximum(head.trc.roi.fc2(Tensor(hidden)).asnumpy(), 0)
    assert features.max() > 0.1
    np.testing.assert_allclose(features, plain.box_head(REGIONS, 6), atol=1e-4)
    assert all(name in caplog.text for name in (*DETECTOR_ONLY, "backbone.fpn_output5.bias", "taken for BGR"))


@pytest.mark.parametrize(
    ("config", "stored", "flipped", "spread"),
    [
        (STRIDE_IN_3X3, False, True, (1.0, 1.0, 1.0)),
        ("_BASE_: base.yaml\nMODEL: {PIXEL_STD: [20, 40, 60]}", False, True, (20, 40, 60)),
        ("_BASE_: base.yaml\nMODEL: {PIXEL_STD: [20, 40, 60]}", True, True, (70, 50, 30)),
        ("_BASE_: base.yaml\nINPUT: {FORMAT: RGB}\nMODEL: {PIXEL_MEAN: [123.675, 116.28, 103.53]}", False, False, None),
    ],
)
def test_the_configs_pixels_are_folded_into_the_stem(tmp_path, config, stored, flipped, spread):
    tensors, image, spread = detector(RESNET).tensors, random_image(16), spread or (1.0, 1.0, 1.0)
    if stored:
        tensors |= {"pixel_mean": np.float32(BGR_MEAN).reshape(3, 1, 1), "pixel_std": np.float32(spread)}
    (tmp_path / "base.yaml").write_text(f"_BASE_: ../Base-RCNN-FPN.yaml\n{STRIDE_IN_3X3}")
    encoder = image_encoder(saved(tmp_path, tensors, config), RESNET, fpn=True)
    order = slice(None, None, -1 if flipped else 1)
    theirs = normalised(image[:, order], BGR_MEAN[::-1][order], spread, white=1)
    np.testing.assert_allclose(
        torch.conv2d(normalised(image), torch.tensor(encoder.backbone.conv1.weight.asnumpy()), padding=3),
        torch.conv2d(theirs, torch.tensor(tensors[STEM]), padding=3),
        atol=1e-3,
    )


def test_a_folder_without_the_pyramid_takes_the_backbone_alone(tmp_path, caplog):
    caplog.set_level(logging.INFO, "wukong_reader")
    tensors = detector(RESNET).tensors
    saved(tmp_path, tensors)
    (tmp_path / "config.yaml").write_text(STRIDE_IN_3X3)
    encoder = image_encoder(tmp_path, RESNET, head=head_with_roi(6))
    variance = encoder.backbone.layer4[0].downsample[1].running_var.asnumpy()
    np.testing.assert_array_equal(variance, tensors["backbone.bottom_up.res5.0.shortcut.norm.running_var"])
    assert re.search(r"left out: pyramid\.laterals\.0\.bias, .* roi\.fc2\.weight", caplog.text)
    assert "has no RoI head for this model" in caplog.text


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        (None, r"by default .*Caffe's way.* put its config beside it as publaynet.yaml"),
        ("MODEL: {RESNETS: {DEPTH: 50}}", r"STRIDE_IN_1X1 is True: .*Caffe's way"),
        ("MODEL: {RESNETS: {STRIDE_IN_1X1: False, RES5_DILATION: 2}}", "not dilated"),
        ("MODEL: {RESNETS: {STRIDE_IN_1X1: False}, FPN: {FUSE_TYPE: avg}}", "our pyramid adds its levels"),
        ("MODEL: {RESNETS: {STRIDE_IN_1X1: False}, PIXEL_MEAN: [128, 128, 128]}", "is not ImageNet's"),
        (STRIDE_IN_3X3 + "INPUT: {FORMAT: YUV-BT.601}", "only BGR and RGB"),
        ("_BASE_: gone.yaml", "gone.yaml: cannot be read"),
        ("_BASE_: publaynet.yaml", "is its own _BASE_"),
        ("MODEL: [", "publaynet.yaml: cannot be read as a Detectron2 config"),
        ("", "is not a Detectron2 config"),
    ],
)
def test_what_our_network_cannot_represent_is_refused(tmp_path, config, cause):
    with pytest.raises(ModelError, match=f"^(?={tmp_path}).*{cause}.*$"):
        image_encoder(saved(tmp_path, detector(RESNET).tensors, config), RESNET, fpn=True)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("backbone.fpn_lateral3.bias", "lacks pyramid.laterals.1.bias"),
        ("backbone.bottom_up.res3.0.conv2.norm.running_var", "lacks backbone.layer2.0.bn2.running_var"),
        ("roi_heads.box_head.fc2.bias", "lacks fc2.bias"),
        ("backbone.bottom_up.res3.0.conv2_offset.weight", "no place for backbone.layer2.0.conv2_offset.weight"),
        ("backbone.fpn_output2.norm.weight", "no place for pyramid.output.norm.weight"),
        ("roi_heads.box_head.conv1.weight", "no place for conv1.weight"),
    ],
)
def test_a_missing_or_unknown_tensor_is_named(tmp_path, name, cause):
    tensors = detector().tensors
    if tensors.pop(name, None) is None:
        tensors[name] = seeded(name, (2,))
    with pytest.raises(ModelError, match=f"publaynet.safetensors .*{cause}$"):
        image_encoder(saved(tmp_path, tensors), RESNEXT, fpn=True, head=head_with_roi(6))


def test_a_mismatch_names_the_setting_to_change(tmp_path):
    path = saved(tmp_path, detector().tensors)
    with pytest.raises(ModelError, match=r"pretrain.roi_width\): fc1.weight has the shape \(6, 12544\), not \(4,"):
        image_encoder(path, RESNEXT, fpn=True, head=head_with_roi(4))
    with pytest.raises(ModelError, match="is a ResNeXt, but model.image.backbone is resnet50"):
        image_encoder(path, RESNET, fpn=True)
