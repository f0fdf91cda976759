"""A task for msrun: three FP16 steps, of which the second overflows on rank 1 alone. Writes what each step did."""

import json
import sys
from pathlib import Path

sys.path[0] = str(Path(__file__).parents[3])

from wukong_reader.networks.engine.runtime import start  # noqa: E402
from wukong_reader.settings import Profile  # noqa: E402

runtime = start(Profile(device="cpu", threads=1))

from tests.models import feed_for, model_for  # noqa: E402
from wukong_reader.networks.engine.step import Trainer  # noqa: E402

model = model_for("entities", runtime, "bert-tiny", profile={"precision": "fp16", "loss_scale": 64})
trainer, feed = Trainer(model, 3), feed_for(model, rank=runtime.rank, ranks=runtime.ranks)
gradients, steps = trainer.gradients, []
for step in range(3):
    boost = 2.0**30 if (step, runtime.rank) == (1, 1) else 1.0
    trainer.gradients = lambda batch, factors, boost=boost: gradients(batch, factors * boost)
    report = trainer.step(feed.batches(step))
    weights = model.weights()["head.tagger.weight"].tolist()
    steps.append({"skipped": report.skipped, "scale": report.loss_scale, "weights": weights})
Path(f"rank-{runtime.rank}.json").write_text(json.dumps(steps))
runtime.wait_for_all()
