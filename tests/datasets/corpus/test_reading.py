import gzip
import io
import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from tests.datasets.corpus.folders import first_words, write_report, write_scan
from tests.documents.samples import write_pdf, write_tsv
from wukong_reader.datasets.corpus.manifest import MANIFEST, Summary
from wukong_reader.datasets.corpus.offsets import read_record
from wukong_reader.datasets.corpus.packing import pack
from wukong_reader.datasets.corpus.reading import Corpus, is_corpus
from wukong_reader.datasets.corpus.records import Record
from wukong_reader.datasets.corpus.shards import write_shard
from wukong_reader.documents.load import load_document
from wukong_reader.errors import ModelError
from wukong_reader.networks.batching.builder import BatchBuilder

WORDS = ["grey", "colour", "one", "three", "sideways", "alone"]


def sideways(canvas):
    canvas.rotate(90)
    canvas.drawString(50, -100, "sideways text runs up this page")


def image(page, side):
    return BatchBuilder(None, SimpleNamespace(sees_image=True, image=SimpleNamespace(size=side)), None).image(page)


def assert_equal_to_their_files(corpus, parent):
    for index, page in enumerate(corpus):
        file, number = corpus.name(index).split("#")
        original = load_document(parent / file, "never").pages[int(number) - 1].upright()
        assert page == original
        np.testing.assert_array_equal(image(page, corpus.image_size), image(original, corpus.image_size))


@pytest.fixture(scope="module")
def packed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packed") / "in"
    write_scan(folder / "a.png", "grey")
    write_scan(folder / "b 扫描.png", "colour", colour=True)
    write_report(folder / "c.pdf", "one", "", "three")
    write_pdf(folder / "d.pdf", sideways)
    write_tsv(folder / "e.tsv", [("alone", (1, 2, 30, 14))])
    out = folder.parent / "语料 #1?"
    summary = pack([folder], out, ocr="never", workers=1, image_size=64, shard_size=2)
    assert summary == Summary(pages=6, files=5, failed=0, excluded=0, empty=1, shards=3)
    return out


@pytest.fixture
def copy(packed, tmp_path):
    return shutil.copytree(packed, tmp_path / "copy")


def test_pages_come_back_upright_with_the_pixels_that_the_model_would_get(packed):
    corpus = Corpus(packed)
    assert first_words(packed) == WORDS
    assert [corpus.name(index) for index in (1, 3, -1)] == ["in/b 扫描.png#1", "in/c.pdf#3", "in/e.tsv#1"]
    assert corpus.text_sources == sorted({page.text_source for page in corpus})
    assert (corpus[4].width, corpus[4].height, corpus[4].unit, corpus[4].rotation) == (300, 400, "pt", 0)
    assert (corpus[0].load_image().mode, corpus[0].load_image().size) == ("RGB", (64, 64))
    assert corpus[np.int64(5)].load_image is None
    assert_equal_to_their_files(corpus, packed.parent)
    with pytest.raises(IndexError):
        corpus[6]


def test_real_scans_come_back_unchanged(real_data, tmp_path):
    files = sorted((real_data / "rvl-mini/val/email").glob("*.jpg"))[:8]
    summary = pack(files, tmp_path, ocr="never", workers=1)
    assert summary.pages == 8
    assert_equal_to_their_files(Corpus(tmp_path), files[0].parent)


def test_threads_read_at_once(packed):
    corpus = Corpus(packed)
    order = Random(0).choices(range(6), k=600)
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(lambda index: corpus[index].words[0].text, order)) == [WORDS[index] for index in order]


def test_a_moved_read_only_folder_opens_here_and_in_mindspore(packed, copy):
    from mindspore.dataset import MindDataset

    moved = copy.rename(copy.with_name("搬 走了"))
    for path in [*moved.iterdir(), moved]:
        path.chmod(0o555)
    corpus = Corpus(moved)
    assert (corpus.digest, first_words(moved)) == (Corpus(packed).digest, WORDS)
    dataset = MindDataset(sorted(map(str, moved.glob("*.mindrecord"))), shuffle=False, num_parallel_workers=1)
    rows = list(dataset.create_dict_iterator(num_epochs=1, output_numpy=True))
    moved.chmod(0o755)
    assert [str(row["name"]) for row in rows] == [corpus.name(index) for index in range(6)]
    assert [json.loads(gzip.decompress(row["page"].tobytes()))["words"][0] for row in rows] == WORDS
    assert Image.open(io.BytesIO(rows[1]["image"].tobytes())).tobytes() == corpus[1].load_image().tobytes()


def test_shards_are_as_readable_as_any_new_file(packed):
    assert {path.stat().st_mode for path in packed.iterdir()} == {(packed / MANIFEST).stat().st_mode}


def test_reading_does_without_mindspore(packed):
    script = "import sys, wukong_reader.datasets.corpus.reading as r; r.Corpus(sys.argv[1])[0]"
    script += "; exit('mindspore' in sys.modules)"
    subprocess.run([sys.executable, "-c", script, packed], check=True)


@pytest.mark.parametrize("sizes", [[1] * 6000, [40_000] * 300, [5, 3_000_000, 70_000, 5] * 2], ids=len)
def test_a_shard_holds_records_of_any_size(tmp_path, sizes):
    random = Random(0)
    records = [Record(f"页{row}", random.randbytes(n), random.randbytes(n // 2)) for row, n in enumerate(sizes)]
    assert write_shard(tmp_path, "shard-0", records, 1024).pages == len(sizes)
    for row in (0, 1, len(sizes) - 1):
        assert read_record(tmp_path, "shard-0", row) == (records[row].page, records[row].image)


@pytest.mark.parametrize("suffix", [".mindrecord", ".mindrecord.db", ".offsets"])
def test_a_missing_or_cut_shard_is_named_on_opening(copy, suffix):
    path = copy / f"shard-000001{suffix}"
    path.write_bytes(path.read_bytes()[:10])
    with pytest.raises(ModelError, match=f"^{path}: is damaged: it has 10 bytes instead of .*$"):
        Corpus(copy)
    path.unlink()
    with pytest.raises(ModelError, match=f"^{path}: is missing.*$"):
        Corpus(copy)


def test_a_flipped_bit_is_found_when_its_page_is_read(copy):
    path = copy / "shard-000000.mindrecord"
    content = bytearray(path.read_bytes())
    content[content.index(b"\x89PNG") + 500] ^= 1
    path.write_bytes(content)
    corpus = Corpus(copy)
    assert corpus[1].words[0].text == "colour"
    with pytest.raises(ModelError, match=f"^{path}: is damaged: record 0 does not match its checksum.*$"):
        corpus[0]


@pytest.mark.parametrize("filler", [b"\0", b"\xff"])
def test_damaged_offsets_never_give_a_page(copy, filler):
    path = copy / "shard-000000.offsets"
    path.write_bytes(filler * path.stat().st_size)
    with pytest.raises(ModelError, match="shard-000000.* is damaged"):
        Corpus(copy)[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"format_version": 4}', "has format version 4"),
        ('{"format_version": 1}', "is damaged"),
        ("[]", "has no format version"),
        ('{"format', "is damaged"),
    ],
)
def test_a_bad_manifest_is_refused(copy, content, cause):
    (copy / MANIFEST).write_text(content)
    with pytest.raises(ModelError, match=f"^{copy / MANIFEST}: .*{cause}.*$"):
        Corpus(copy)


def test_other_folders_are_no_corpus(packed):
    assert is_corpus(packed)
    assert not any(map(is_corpus, [packed.parent, packed / MANIFEST, Path("absent")]))
    with pytest.raises(ModelError, match="is not a packed corpus"):
        Corpus(packed.parent)
