"""Entity F1 from the first 20 training forms of a set, from each of several starting points.

python benchmarks/few_labels.py ec-funsd wukong-tiny tokenizer:PRETRAINED PRETRAINED --out runs.jsonl

A start is a size, a pre-trained folder, or `tokenizer:` and a folder for its tokenizer with random weights. All must
have the same shapes. Each start's rate and steps are chosen on the next 50 training forms. It is then fine-tuned with
each seed, scored on the test split, and compared with the starts before it. No run that `--out` holds is repeated.
"""

import argparse
import json
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from mindspore import Tensor, ops

from wukong_reader.datasets.catalogue import Dataset
from wukong_reader.datasets.skipped import Skipped
from wukong_reader.networks.batching.examples import WindowExamples, labelled_examples
from wukong_reader.networks.batching.feed import Feed
from wukong_reader.networks.encoders.weights import stored_parameters
from wukong_reader.networks.engine import runtime
from wukong_reader.networks.engine.folder import ModelFolder
from wukong_reader.networks.engine.image_features import ImageFeatures
from wukong_reader.networks.engine.model import Model
from wukong_reader.networks.engine.recipe import names_a_size, parse_assignment, resolve_profile, resolve_recipe
from wukong_reader.networks.engine.step import Trainer
from wukong_reader.networks.tasks.entities.task import Entities
from wukong_reader.page import Document
from wukong_reader.pipeline.stages import Pipeline
from wukong_reader.settings import DataSettings
from wukong_reader.workflows.starting import starting_model

FORMS, CHOOSING_FORMS, RESAMPLES = 20, 50, 5000
TOKENIZER = "tokenizer:"


class FineTuner:
    """Takes the steps of `wukong train entities` in one network for all runs, so that it is compiled once."""

    def __init__(self, forms: Sequence[Document], settings: dict[str, Any]) -> None:
        self.forms, self.settings = forms, settings
        self.runtime = runtime.start(resolve_profile(None, settings))
        self.model: Model | None = None
        self.trainers: dict[tuple[float, int], Trainer] = {}

    def tuned(self, start: str, rate: float, steps: int, seed: int) -> Model:
        fresh = self._starting_model(start, {"train.learning_rate": rate, "train.seed": seed})
        model = self.model = self.model or fresh
        model.builder, model.recipe, weights = fresh.builder, fresh.recipe, fresh.weights()
        for name, parameter in stored_parameters(model.network).items():
            ops.assign(parameter, Tensor(weights[name].copy()))
        if "image" in model.recipe.train.freeze:  # Kept features are the last backbone's.
            model.image_features = ImageFeatures(model.network.encoder.image)
        if (rate, steps) not in self.trainers:
            made = self.trainers[rate, steps] = Trainer(model, steps, any_length=True)
            made.gradients = next(iter(self.trainers.values())).gradients
        trainer = self.trainers[rate, steps]
        trainer.restart({})
        examples = labelled_examples(self.forms, model.builder, model.task)
        assert isinstance(examples, WindowExamples)
        feed = Feed(examples.fitted(), seed=seed, batch_size=model.recipe.train.batch_size)
        for step in range(steps):
            trainer.step(feed.batches(step))
        return model

    def _starting_model(self, start: str, settings: dict[str, Any]) -> Model:
        source = start.removeprefix(TOKENIZER)
        folder = None if names_a_size(source) else ModelFolder(source)
        shapes = folder.description.recipe.model if folder else source
        recipe = resolve_recipe(shapes, None, self.settings | settings, "entities")
        labels = Entities.labels_in(self.forms)
        recipe = Entities.resolve_recipe(recipe, self.forms)
        words = (word.text for form in self.forms for page in form.pages for word in page.words)
        model, _ = starting_model("entities", recipe, labels, words, folder if source == start else None, self.runtime)
        if folder:
            model.builder.vocabulary = folder.vocabulary()
        return model


def scored(model: Model, forms: Sequence[Document]) -> dict[str, Any]:
    """Return the F1, and for each form twice its right entities and the sum of its gold and predicted ones."""
    pairs = Pipeline(model).read_labelled(forms, Skipped())
    entities = [[{(it.label, it.page, tuple(it.words)) for it in side.entities} for side in pair] for pair in pairs]
    counts = [(2 * len(gold & found), len(gold) + len(found)) for gold, found in entities]
    return {"f1": model.task.score(pairs)["f1"], "counts": counts}


def resampled_f1(counts: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Return the seeds' mean F1 in each bootstrap sample of counts [seeds, forms, 2].

    Every start gets the same samples of forms, so that differences are paired. Its seeds are sampled on their own.
    """
    seeds, forms, _ = counts.shape
    totals = counts[:, np.random.default_rng(0).integers(forms, size=(RESAMPLES, forms))].sum(axis=2)
    f1 = totals[..., 0] / totals[..., 1]  # [seeds, samples]
    return np.take_along_axis(f1, random.integers(seeds, size=f1.shape), 0).mean(axis=0)


def interval(samples: np.ndarray) -> str:
    return "({:.3f} to {:.3f})".format(*np.percentile(samples, [2.5, 97.5]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("starts", nargs="+")
    parser.add_argument("--rates", type=float, nargs="+", default=[1e-3, 3e-3])
    parser.add_argument("--steps", type=int, nargs="+", default=[160, 320])
    parser.add_argument("--seeds", type=int, default=3, help="with 0, the test split is not read")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--out", type=Path, required=True, help="keeps each run's scores")
    options = parser.parse_args()
    settings = {"links.weight": 0, "train.batch_size": 2} | dict(map(parse_assignment, options.set))
    dataset = Dataset(options.data, DataSettings(), whole=True)
    training = list(dataset.split("train"))
    forms = {"choosing": training[FORMS:][:CHOOSING_FORMS], "test": dataset.split("test") if options.seeds else []}
    tuner = FineTuner(training[:FORMS], settings)
    options.out.touch()
    runs = [json.loads(line) for line in options.out.read_text(encoding="utf-8").splitlines()]

    def run(start: str, rate: float, steps: int, seed: int, split: str) -> dict[str, Any]:
        key = [start, rate, steps, seed, split, settings]
        if not (known := next((it for it in runs if it["run"] == key), None)):
            known = {"run": key} | scored(tuner.tuned(start, rate, steps, seed), forms[split])
            with options.out.open("a", encoding="utf-8") as stream:
                print(json.dumps(known), file=stream)
        print(f"  {start}, rate {rate:g}, {steps} steps, seed {seed}: {split} F1 {known['f1']:.3f}", flush=True)
        return known

    choices, random = list(product(options.rates, options.steps)), np.random.default_rng(1)
    earlier: dict[str, tuple[float, np.ndarray]] = {}
    for start in options.starts:
        chosen = choices[np.argmax([run(start, *it, 0, "choosing")["f1"] for it in choices]) if choices[1:] else 0]
        if tests := [run(start, *chosen, seed, "test") for seed in range(options.seeds)]:
            mean = float(np.mean([it["f1"] for it in tests]))
            samples = resampled_f1(np.array([it["counts"] for it in tests]), random)
            print(f"{start}: {mean:.3f} {interval(samples)}")
            for name, (other, others) in earlier.items():
                print(f"  against {name}: {mean - other:+.3f} {interval(samples - others)}")
            earlier[start] = mean, samples


if __name__ == "__main__":
    main()
