"""The seconds that each stage of reading takes, in one process. The last line gives them as JSON.

python benchmarks/stage_times.py MODEL FOLDER
"""

import json
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

from wukong_reader import Reader
from wukong_reader.documents.ocr import rapid
from wukong_reader.networks.engine.reading import ReadingModel
from wukong_reader.pipeline import stages

SECONDS: dict[str, float] = defaultdict(float)


def timed(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    def call(*arguments: Any, **options: Any) -> Any:
        began = time.perf_counter()
        try:
            return function(*arguments, **options)
        finally:
            SECONDS[name] += time.perf_counter() - began

    return call


def main() -> None:
    for name, owner, function in (
        ("load", stages, "load_document"),
        ("OCR", rapid, "recognise"),
        ("prepare", stages, "prepare_words"),
        ("predict", ReadingModel, "predict"),
        ("decide", stages, "decide"),
    ):
        setattr(owner, function, timed(name, getattr(owner, function)))
    reader = Reader.load(sys.argv[1])
    for file in sorted(Path(sys.argv[2]).iterdir()):
        reader.read(file)
    SECONDS["load"] -= SECONDS["OCR"]  # Loading calls the OCR.
    print(json.dumps(SECONDS))


if __name__ == "__main__":
    main()
