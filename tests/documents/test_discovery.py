import pytest

from tests.documents.samples import write_tsv
from wukong_reader.documents.discovery import find_files
from wukong_reader.documents.load import load_document
from wukong_reader.errors import InputError


def test_a_folder_gives_each_document_once_in_order(tmp_path):
    litter = [".DS_Store", "._a.png", ".git/x.png", "__MACOSX/a.png", "Thumbs.db", "notes.txt", "meta.json"]
    for name in ["z.pdf", "sub/发票 1.JPG", "a.png", *litter]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("{}")
    for name in ("a.tsv", "a.ocr.tsv", "alone.tsv"):
        write_tsv(tmp_path / name, [("word", (1, 1, 9, 9))])
    (tmp_path / "sub" / "loop").symlink_to(tmp_path)
    found = [path.relative_to(tmp_path).as_posix() for path in find_files([tmp_path])]
    assert found == ["a.png", "alone.tsv", "sub/发票 1.JPG", "z.pdf"]


def test_linked_folders_are_walked_once_wherever_they_lead(tmp_path):
    for name in ("in/b/1.png", "in/.store/2.png", "out/deep/3.png"):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).touch()
    for link, target in {"a": "in/b", "c": "in/.store", "d": "out/deep", "e": "out", "f": "out/deep", "g": "."}.items():
        (tmp_path / "in" / link).symlink_to(tmp_path / target)
    found = [path.relative_to(tmp_path / "in").as_posix() for path in find_files([tmp_path / "in"])]
    assert found == ["b/1.png", "c/2.png", "d/3.png"]


def test_named_paths_are_kept_so_that_each_gets_its_error(tmp_path):
    paths = [tmp_path / "missing.png", tmp_path, tmp_path / ".hidden.docx"]
    assert list(find_files(paths)) == paths
    with pytest.raises(InputError, match="a folder with no image, PDF or OCR file"):
        load_document(tmp_path)
