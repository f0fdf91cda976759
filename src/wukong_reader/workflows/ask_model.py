"""Making the model folder of `wukong-ask` from its published weights."""

from pathlib import Path

from wukong_reader.networks.engine import runtime
from wukong_reader.networks.engine.folder import Description, save_model
from wukong_reader.networks.engine.recipe import resolve_recipe
from wukong_reader.networks.tasks.qa.task import Questions
from wukong_reader.settings import Profile
from wukong_reader.workflows.starting import starting_model

ON_CPU = Profile(device="cpu")


def write_weights(name: str, folder: Path) -> None:
    """Fill an empty folder with the size `name` as it starts."""
    task = Questions.name
    labels = ["answer"]
    recipe = resolve_recipe(name, None, {"qa.zero_shot": True}, task)
    model, sources = starting_model(task, recipe, labels, (), None, runtime.start(ON_CPU))
    recipe = model.recipe
    description = Description(
        task=task, labels=labels, ocr=[], boxes=recipe.data.boxes, recipe=recipe, starting_weights=sources
    )
    save_model(folder, description, model.weights(), model.builder.vocabulary)
