"""Reading RVL-CDIP: each line of `labels/train.txt` and so on holds a path under `images/` and a class's number."""

from pathlib import Path

from wukong_reader.datasets.folders import by_split, files_in, read_text
from wukong_reader.documents.listed import Contents, Listed, listed_file
from wukong_reader.errors import InputError

GIVES = {"classes"}
CLASSES = (
    *("letter", "form", "email", "handwritten", "advertisement", "scientific_report", "scientific_publication"),
    *("specification", "file_folder", "news_article", "budget", "invoice", "presentation", "questionnaire"),
    *("resume", "memo"),
)


def recognise(root: Path) -> bool:
    return (root / "images").is_dir() and bool(splits(root))


def splits(root: Path) -> list[str]:
    return list(_split_lists(root))


def listing(root: Path, split: str) -> list[Listed]:
    path, images, listed = _split_lists(root)[split], root / "images", []
    classes = {str(number): Contents(name) for number, name in enumerate(CLASSES)}
    for number, line in enumerate(read_text(path).splitlines(), 1):
        if parts := line.strip().rsplit(maxsplit=1):
            if len(parts) != 2 or parts[1] not in classes:
                raise InputError(path, f"line {number} is not a path and a class from 0 to {len(CLASSES) - 1}")
            listed.append(listed_file(str(images / parts[0]), classes[parts[1]]))
    return listed


def _split_lists(root: Path) -> dict[str, Path]:
    return by_split(files_in(root / "labels", ".txt"))
