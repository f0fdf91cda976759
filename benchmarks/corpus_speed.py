"""What packing a folder costs, and reading a page back by offsets against MindSpore's own reader.

python benchmarks/corpus_speed.py SCANS
"""

import os
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from wukong_reader.datasets.corpus.offsets import read_record
from wukong_reader.datasets.corpus.packing import pack
from wukong_reader.datasets.corpus.reading import Corpus
from wukong_reader.datasets.corpus.records import Record
from wukong_reader.datasets.corpus.shards import write_shard

SHARD_PAGES = 4000


def timed(title: str, read: Callable[[int], object], indices: Sequence[int]) -> list[object]:
    start = time.process_time()
    results = [read(index) for index in indices]
    print(f"{title}: {1000 * (time.process_time() - start) / len(indices):.3f} ms")
    return results


def measure(scans: Path, folder: Path) -> None:
    from mindspore.dataset import MindDataset

    start = sum(os.times()[:4])
    summary = pack([scans], folder, ocr="never", workers=2)
    print(f"{summary}\npack a file: {1000 * (sum(os.times()[:4]) - start) / summary.files:.1f} ms")
    print(f"bytes a page: {sum(path.stat().st_size for path in folder.iterdir()) // summary.pages}")
    corpus = Corpus(folder)
    order = Random(0).sample(range(len(corpus)), len(corpus))
    timed("corpus[i]", lambda index: len(corpus[index].words), order)
    timed("with its image", lambda index: load() if (load := corpus[index].load_image) else None, order)

    records = (Record(str(row), *read_record(folder, "shard-000000", row % len(corpus))) for row in range(SHARD_PAGES))
    write_shard(folder, "shard-1", records, corpus.image_size)
    rows = Random(0).sample(range(SHARD_PAGES), 100)

    def opened() -> Any:
        return MindDataset([str(folder / "shard-1.mindrecord")], ["page", "image"], 1, shuffle=False)

    dataset = opened()
    dataset[0]
    ours = timed("offsets", lambda row: read_record(folder, "shard-1", row)[0], rows)
    assert timed("MindDataset, open", lambda row: dataset[row][0].tobytes(), rows) == ours
    assert timed("MindDataset, opened each time", lambda row: opened()[row][0].tobytes(), rows) == ours


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        measure(Path(sys.argv[1]), Path(temporary))
