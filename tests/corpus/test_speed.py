"""The measurements in docs/packing.md. They are printed, not asserted."""

import os
import time
from random import Random

import pytest

from wukong_reader.corpus.packing import pack
from wukong_reader.corpus.reading import Corpus
from wukong_reader.corpus.records import Record
from wukong_reader.corpus.shards import read_record, write_shard

SHARD_PAGES = 4000


def timed(title, read, indices):
    start = time.process_time()
    results = [read(index) for index in indices]
    print(f"{title}: {1000 * (time.process_time() - start) / len(indices):.3f} ms")
    return results


@pytest.mark.skipif(not os.environ.get("WUKONG_MEASURE"), reason="WUKONG_MEASURE is not set")
def test_speed_on_real_scans(real_data, tmp_path):
    from mindspore.dataset import MindDataset

    start = sum(os.times()[:4])
    summary = pack([real_data / "rvl-mini"], tmp_path, ocr="never", workers=2)
    print(f"\n{summary}\npack a file: {1000 * (sum(os.times()[:4]) - start) / summary.files:.1f} ms")
    print(f"bytes a page: {sum(path.stat().st_size for path in tmp_path.iterdir()) // summary.pages}")
    corpus = Corpus(tmp_path)
    order = Random(0).sample(range(len(corpus)), len(corpus))
    timed("corpus[i]", lambda index: len(corpus[index].words), order)
    timed("with its picture", lambda index: corpus[index].load_image().size, order)

    records = (
        Record(str(row), *read_record(tmp_path, "shard-000000", row % len(corpus))) for row in range(SHARD_PAGES)
    )
    write_shard(tmp_path, "shard-1", records, corpus.image_size)
    rows = Random(0).sample(range(SHARD_PAGES), 100)

    def opened():
        return MindDataset([str(tmp_path / "shard-1.mindrecord")], ["page", "image"], 1, shuffle=False)

    dataset = opened()
    dataset[0]
    ours = timed("offsets", lambda row: read_record(tmp_path, "shard-1", row)[0], rows)
    assert timed("MindDataset, open", lambda row: dataset[row][0].tobytes(), rows) == ours
    assert timed("MindDataset, opened each time", lambda row: opened()[row][0].tobytes(), rows) == ours
