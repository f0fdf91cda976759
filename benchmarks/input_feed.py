"""How fast one host core builds pre-training's rows, and how long a run waited for them.

python benchmarks/input_feed.py --data corpus [--config pretrain-base] [--log model/log.jsonl]
"""

import argparse
import json
import os
import time
from pathlib import Path

import numpy as np

from wukong_reader.datasets.corpus.reading import Corpus
from wukong_reader.networks.batching.builder import BatchBuilder
from wukong_reader.networks.batching.feed import Feed
from wukong_reader.networks.encoders.starting_weights import resolve_model
from wukong_reader.networks.engine.recipe import resolve_recipe
from wukong_reader.networks.tasks.pretrain.masking import Masker
from wukong_reader.networks.tasks.pretrain.task import MaskedPageExamples
from wukong_reader.workflows.train.unlabelled import corpus_split

PAPER_RATE = 11e6 * 10 / (3 * 24 * 3600)  # pages a second: 10 epochs in 3 days
STEPS = 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True, help="a packed corpus")
    parser.add_argument("--config", default="pretrain-base")
    parser.add_argument("--log", type=Path, help="the log.jsonl of a pre-training run")
    options = parser.parse_args()
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

    recipe = resolve_recipe(None, options.config, {}, "pretrain")
    builder = BatchBuilder(resolve_model(recipe.model, ())[1], recipe.model, recipe.data)
    pages = MaskedPageExamples([corpus_split(Corpus(options.data), "all", recipe)], Masker(builder, recipe.pretrain))
    feed = Feed(pages, seed=0, batch_size=recipe.train.batch_size)
    feed.batches(0)
    began = time.perf_counter()
    for step in range(1, 1 + STEPS):
        feed.batches(step)
    rate = STEPS * feed.examples_per_step / (time.perf_counter() - began)
    print(f"one core: {rate:.0f} pages a second; cores for {PAPER_RATE:.0f} a second: {PAPER_RATE / rate:.1f}")

    if options.log:
        lines = [json.loads(line) for line in options.log.read_text(encoding="utf-8").splitlines()][1:]  # one compiles
        run = json.loads(options.log.with_name("model.json").read_bytes())
        size = (
            run["recipe"]["train"]["batch_size"] * run["training"]["ranks"] * run["training"]["profile"]["accumulate"]
        )
        waited, took = np.sum([(line["input_wait"], size / line["pages_per_second"]) for line in lines], axis=0)
        print(f"waiting for input: {waited / took:.2%} of {len(lines)} steps")


if __name__ == "__main__":
    main()
