"""Train each model, measure it with `wukong ood`, and write one table and a plot of accuracy against AUROC."""

import argparse
import hashlib
import json
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any

from wukong_reader.errors import SettingsError, WukongError
from wukong_reader.networks.engine.folder import ModelFolder
from wukong_reader.networks.engine.recipe import names_a_size
from wukong_reader.networks.tasks import reading_task, task_names
from wukong_reader.report.comparison import write_comparison
from wukong_reader.system.atomic import write_text


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="run_study.sh", description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("models", nargs="+", metavar="MODEL", help="a size or a folder, quoted with any options of its own for `train`")
    add("--data", required=True, help="the familiar data set")
    add("--out", required=True, type=Path, help="for the models, their reports, the tables and the plot")
    add("--unfamiliar", action="append", default=[], metavar="DIR", help="unfamiliar pages; repeatable")
    add("--with-label", metavar="LABEL", help="of --unfamiliar, only the files that have this label")
    add("--hold-out", action="append", default=[], metavar="LABEL", help="a label to keep unfamiliar; repeatable")
    add("--task", default="classify", choices=task_names(lambda task: reading_task(task.name).has_logits))
    add("--split", default="test")
    add("--scorer", default="knn10", help="the one in table.md and the plot; table.csv has them all")
    add("--zero-shot", action="store_true", help="study the models as they are, with no fine-tuning")
    add("--config", help="a recipe for every model")
    add("--profile", help="a profile for one device")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="a setting for every model; repeatable")
    return parser.parse_args()


def wukong(*arguments: object) -> str:
    command = [sys.executable, "-P", "-m", "wukong_reader", *map(str, arguments)]
    return subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout


def flags(options: argparse.Namespace, *names: str) -> list[str]:
    values = {name: getattr(options, name.replace("-", "_")) for name in names}
    lists = {name: value if isinstance(value, list) else [value] for name, value in values.items() if value}
    return [f"--{name}={value}" for name, listed in lists.items() for value in listed]


def studied(entry: str, options: argparse.Namespace) -> dict[str, Any]:
    """A model's folder is named after how it was trained, and its result after the question, so neither is stale."""
    start, *own = [entry] if Path(entry).exists() else shlex.split(entry) or [""]
    trained = options.zero_shot or (not names_a_size(start) and ModelFolder(start).description.task == options.task)
    training = [options.task, f"--model={start}", *flags(options, "data", "hold-out", "config", "set"), *own]
    folder = options.out / f"{Path(start).name}-{_digest([trained, training])}"
    model = start if trained else folder / "model"
    if not trained:
        wukong("train", *training, *flags(options, "profile"), "--out", model, "--resume")
    question = flags(options, "data", "unfamiliar", "with-label", "hold-out", "split")
    question += (flags(options, "set") + own) * trained
    weights = None if names_a_size(model) else ModelFolder(model).description.sha256
    result = folder / f"ood-{_digest([question, weights])}.json"
    if not result.exists():
        write_text(result, wukong("ood", model, *question, *flags(options, "profile"), "--json", "--report", folder))
    return dict(json.loads(result.read_text(encoding="utf-8")))


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:8]


def run(options: argparse.Namespace) -> int:
    """A model that fails does not stop the others."""
    if not options.unfamiliar and not options.hold_out:
        raise SettingsError("name unfamiliar pages, with --unfamiliar or --hold-out")
    if absent := [path for path in (options.data, *options.unfamiliar) if not Path(path).exists()]:
        raise WukongError(f"{absent[0]}: no such data set")
    studies = {}
    for entry in options.models:
        print(f"== {entry}", file=sys.stderr, flush=True)
        try:
            studies[entry] = studied(entry, options)
        except subprocess.CalledProcessError:
            print(f"error: {entry}: is left out of the table", file=sys.stderr)
        except (WukongError, ValueError) as error:
            print(f"error: {entry}: {error}", file=sys.stderr)
    if studies:
        print(write_comparison(options.out, studies, options.scorer), end="")
    return int(len(studies) < len(set(options.models)))


if __name__ == "__main__":
    try:
        sys.exit(run(parse_options()))
    except (WukongError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, SettingsError) else 1)
    except KeyboardInterrupt:
        sys.exit("stopped; run the same command to go on")
