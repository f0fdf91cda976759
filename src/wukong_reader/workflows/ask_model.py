"""Making the model folders of `wukong-ask` from its published weights."""

from pathlib import Path
from tempfile import TemporaryDirectory

from wukong_reader.datasets.skipped import Skipped
from wukong_reader.datasets.splits import Splits
from wukong_reader.networks.engine import runtime
from wukong_reader.networks.engine.folder import Description, ModelFolder, save_model
from wukong_reader.networks.engine.recipe import resolve_recipe
from wukong_reader.networks.tasks.qa.task import Questions
from wukong_reader.settings import Profile
from wukong_reader.workflows.export.run import run_export
from wukong_reader.workflows.train.start import starting_model

ON_CPU = Profile(device="cpu")


def write_model(name: str, folder: Path, int8: bool) -> None:
    """Fill an empty folder with the size `name` as it starts, either as weights or as an int8 ONNX export."""
    if not int8:
        _write_weights(name, folder)
        return
    with TemporaryDirectory(dir=folder.parent) as scratch:
        _write_weights(name, Path(scratch))
        source = ModelFolder(scratch)
        no_data = Splits([], source.description.recipe.data, Skipped())
        run_export(source, None, folder, "onnx", True, no_data, ON_CPU)


def _write_weights(name: str, folder: Path) -> None:
    task, labels = Questions.name, ["answer"]
    recipe = resolve_recipe(name, None, {"qa.zero_shot": True}, task)
    model, sources = starting_model(task, recipe, labels, (), None, runtime.start(ON_CPU))
    recipe = model.recipe
    description = Description(
        task=task, labels=labels, ocr=[], boxes=recipe.data.boxes, recipe=recipe, starting_weights=sources
    )
    save_model(folder, description, model.weights(), model.builder.vocabulary)
