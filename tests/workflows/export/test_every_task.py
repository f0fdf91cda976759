"""Exports against the MindSpore model that they come from, on other pages than the export's own check has."""

from dataclasses import replace

import numpy as np
import pytest

from tests.models import documents, model_for, saved
from wukong_reader import export
from wukong_reader.networks.encoders.resnet import SHAPES, Shape
from wukong_reader.networks.engine.folder import ModelFolder
from wukong_reader.networks.engine.model import Model
from wukong_reader.pipeline.opening import open_model
from wukong_reader.settings import Profile

LINKS = {"links.kinds": [["key", "key"]]}
CASES = {
    "entities-onnx": ("entities", "wukong", "onnx", LINKS | {"model.image.fpn": True}),
    "spans": ("entities", "wukong", "onnx mindir", LINKS | {"entities.head": "spans"}),
    "plain-qa": ("qa", "bert", "onnx", {"qa.match": False}),
    "classify-onnx": ("classify", "wukong", "onnx", {"model.image.size": 448}),
    "qa": ("qa", "wukong", "onnx mindir", {"data.lengths": [24, 48]}),
    "layout-onnx": ("layout", "wukong", "onnx", {"layout.text": True, "layout.encoder_layers": 1}),
    "layout-mindir": ("layout", "resnet", "mindir", {}),
    "bert": ("entities", "bert", "onnx", {"model.adapter": "post"}),
    "layoutlmv3": ("entities", "layoutlmv3", "onnx", {}),
    "swin": ("layout", "swin", "onnx", {"layout.proposals": False}),
    "joint-head": ("classify", "wukong", "onnx mindir", {"classify.head": "joint"}),
    "plain-head": ("classify", "bert", "onnx", {"classify.head": "plain", "classify.tanh_layer": True}),
    "vit": ("classify", "vit", "onnx", {}),
}


@pytest.mark.sweep
@pytest.mark.parametrize("task, family, formats, settings", CASES.values(), ids=CASES)
def test_an_export_gives_its_sources_outputs(runtime, tmp_path, monkeypatch, task, family, formats, settings):
    if settings.get("model.image.fpn"):  # the paper's image encoder, in miniature
        monkeypatch.setitem(SHAPES, "tiny", Shape((1, 1, 1, 1), bottleneck=True, groups=2, stem=4, inner=4))
    model = model_for(task, runtime, f"{family}-tiny", **settings)
    monkeypatch.setattr(Model, "load", lambda *_: model)  # so that its graph is compiled once
    source = saved(model, tmp_path / "model")

    for format in formats.split():
        export(source, format=format, out=tmp_path / format)

        assert_same_outputs(model, tmp_path / format, format)


def assert_same_outputs(model, folder, format):
    exported, task = open_model(ModelFolder(folder), Profile(device="cpu")), model.objective.name
    if format == "onnx":
        import onnx  # after MindSpore, which must be the first to load protobuf

        onnx.checker.check_model(folder / "model.onnx", full_check=True)
    pages, question = [document.pages[0] for document in documents(2)], "Name?" if task == "qa" else None
    for page in pages + [replace(pages[0], words=())] * model.decoder.page_level:
        (wanted,), (found,) = (it.run(page, model.builder.image(page), question).rows for it in (model, exported))
        assert found.keys() == wanted.keys()
        for name, values in found.items():
            shared = min(len(values), len(wanted[name]))  # either may have more padding
            np.testing.assert_allclose(values[:shared], wanted[name][:shared], rtol=1e-3, atol=2e-4, err_msg=name)
