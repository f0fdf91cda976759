"""Every task can learn from a packed set that is streamed."""

import pytest

from tests.models import SMALLEST
from wukong_reader.datasets import catalogue
from wukong_reader.networks.batching.feed import Feed
from wukong_reader.networks.engine.recipe import resolve_recipe
from wukong_reader.networks.tasks import task_class
from wukong_reader.synth import write_dataset
from wukong_reader.workflows.pack_data import pack_data
from wukong_reader.workflows.starting import starting_model
from wukong_reader.workflows.train.labelled import LabelledData
from wukong_reader.workflows.train.unlabelled import UnlabelledData

SETTINGS = SMALLEST | {"data.lengths": [256], "layout.queries": 50, "detect.objects": 50}


@pytest.fixture(scope="module")
def sets(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sets")
    write_dataset(folder / "data", 9, 0)
    pack_data(folder / "data", folder / "packed", workers=1)
    return folder / "data", folder / "packed"


@pytest.mark.parametrize("task", ["entities", "classify", "qa", "layout", "detect", "regions", "pretrain"])
def test_its_labels_examples_and_batches_are_those_of_the_source(runtime, sets, monkeypatch, task):
    recipe = resolve_recipe("wukong-tiny", None, SETTINGS, task)

    def opened(root):
        is_labelled = task != "pretrain"
        return (
            LabelledData(task_class(task), [root], recipe) if is_labelled else UnlabelledData([root], recipe, runtime)
        )

    def described(examples):
        (batch,) = Feed(examples, seed=0, batch_size=3).batches(0)
        return {name: (values.shape, values.dtype) for name, values in batch.items()}

    whole = opened(sets[0])
    monkeypatch.setattr(catalogue, "MAX_LOADED", 1)
    streamed = opened(sets[1])
    model, _ = starting_model(
        task, getattr(streamed, "recipe", recipe), streamed.labels, streamed.words(), None, runtime
    )
    (wanted,), (found,) = whole.rounds(model), streamed.rounds(model)

    assert type(found) is not type(wanted) or type(streamed.parts[0]) is not list
    assert (streamed.labels, getattr(streamed, "recipe", None)) == (whole.labels, getattr(whole, "recipe", None))
    assert len(found.lengths) == len(wanted.lengths) and described(found) == described(wanted)
