"""The warning for a run of the paper's sizes whose image backbone has no source."""

import logging
from types import SimpleNamespace

import pytest

from wukong_reader.networks.encoders import starting_weights
from wukong_reader.networks.engine.recipe import model_sizes, resolve_recipe


@pytest.fixture
def warnings_of(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("wukong_reader"), "propagate", True)

    def start(size, image_source=None):
        caplog.clear()
        sources = {"model.text.source": None, "model.image.source": image_source}
        starting_weights.import_weights(SimpleNamespace(image=None), resolve_recipe(size, overrides=sources).model)
        return [record.getMessage() for record in caplog.records if record.levelno == logging.WARNING]

    return start


def test_only_the_sizes_with_the_papers_backbone_warn(warnings_of):
    papers = {size for size in model_sizes() if resolve_recipe(size).model.image.backbone == "resnext101_32x8d"}
    assert {size for size in model_sizes() if warnings_of(size)} == papers
    (warning,) = warnings_of("wukong-base")
    assert "random" in warning and "PubLayNet" in warning and "--set model.image.source=" in warning


def test_a_source_ends_the_warning(warnings_of, tmp_path, monkeypatch):
    monkeypatch.setattr(starting_weights, "_import_image", lambda *_: None)
    assert warnings_of("wukong-base", str(tmp_path)) == []
