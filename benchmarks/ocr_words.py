"""The share of FUNSD's or SROIE's gold words that OCR finds, with the exact text and in the right place.

wukong pages funsd/testing_data/images > pages.jsonl
python benchmarks/ocr_words.py pages.jsonl funsd/testing_data
"""

import argparse
import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

Box = Sequence[float]


def count_found(results: Iterable[dict[str, Any]], folder: Path) -> tuple[int, int]:
    """Return how many gold words were found, and how many there are, in the files that `results` name.

    `results` are the parsed lines of `wukong pages`. `folder` is a split of FUNSD, with `annotations`, or of SROIE,
    with `box`. A word that was read stands for one gold word at most, and a file that failed finds none.
    """
    is_funsd = (folder / "annotations").is_dir()
    found = total = 0
    for result in results:
        name = Path(result["file"]).stem
        gold = _funsd_words(folder, name) if is_funsd else _sroie_words(folder, name)
        unused: dict[str, list[Box]] = {}
        for page in result.get("pages", []):
            for word in page["words"]:
                unused.setdefault(word["text"] if is_funsd else word["text"].upper(), []).append(word["box"])
        for text, box in gold:
            if match := next((other for other in unused.get(text, []) if _is_centred_in(other, box)), None):
                unused[text].remove(match)
                found += 1
        total += len(gold)
    return found, total


def _funsd_words(folder: Path, name: str) -> list[tuple[str, Box]]:
    form = json.loads((folder / "annotations" / f"{name}.json").read_text(encoding="utf-8"))["form"]
    return [(text, word["box"]) for entity in form for word in entity["words"] for text in word["text"].split()]


def _sroie_words(folder: Path, name: str) -> list[tuple[str, Box]]:
    """SROIE boxes whole lines and writes them in upper case, so each word takes its line's box."""
    words: list[tuple[str, Box]] = []
    for line in filter(None, (folder / "box" / f"{name}.txt").read_text(encoding="utf-8").splitlines()):
        *corners, text = line.split(",", 8)
        xs, ys = [float(x) for x in corners[::2]], [float(y) for y in corners[1::2]]
        words += [(word, (min(xs), min(ys), max(xs), max(ys))) for word in text.upper().split()]
    return words


def _is_centred_in(box: Box, gold: Box) -> bool:
    return gold[0] <= (box[0] + box[2]) / 2 <= gold[2] and gold[1] <= (box[1] + box[3]) / 2 <= gold[3]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=Path, help="the JSON lines that `wukong pages` printed")
    parser.add_argument("folder", type=Path, help="the split that the scans belong to")
    arguments = parser.parse_args()
    results = [json.loads(line) for line in arguments.pages.read_text(encoding="utf-8").splitlines()]
    found, total = count_found(results, arguments.folder)
    print(f"{found / total:.2%} of the gold words found: {found:,} of {total:,} in {len(results):,} files")


if __name__ == "__main__":
    main()
