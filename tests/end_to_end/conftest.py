import numpy as np
import pytest

from wukong_reader.networks.engine.model import Model


@pytest.fixture(scope="module", autouse=True)
def compiled_once():
    """Every load really runs. If a model of this file had the same weights, the new one then borrows its graphs."""
    build, load, models = Model.__init__, Model.load, []

    def graph_of(model):
        task, recipe = model.objective, model.recipe
        return task.name, task.labels, recipe.model, task.graph_settings(recipe), model.runtime.profile.precision

    def build_and_remember(model, *arguments):
        build(model, *arguments)
        models.append(model)

    def load_and_borrow(folder, runtime, recipe=None):
        model = load(folder, runtime, recipe)
        weights = model.weights()
        for earlier in (it for it in models if graph_of(it) == graph_of(model)):
            theirs = earlier.weights()
            if theirs.keys() == weights.keys() and all(np.array_equal(theirs[name], weights[name]) for name in weights):
                model.network, model.forward, model._any_length = earlier.network, earlier.forward, earlier._any_length
                break
        return model

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Model, "__init__", build_and_remember)
        patch.setattr(Model, "load", load_and_borrow)
        yield
