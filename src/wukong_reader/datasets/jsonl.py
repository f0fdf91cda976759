"""Reading our own format: a JSON object a line, as `wukong read` prints them. What can be derived may be left out."""

import json
import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, ValidationError, field_validator, model_validator

from wukong_reader.datasets.checked import MARK_LINES, is_checked, mark_of_line, report_marks
from wukong_reader.datasets.corpus.manifest import FAILURES, INDEX, JOB
from wukong_reader.datasets.folders import SPLIT_NAMES, files_in, line_at, lines_in, split_files, warn_of_absent_images
from wukong_reader.datasets.json_fields import read_fields
from wukong_reader.documents.file_kinds import kind_of
from wukong_reader.documents.listed import Contents, Listed
from wukong_reader.documents.load import load_document, wordless_pages
from wukong_reader.documents.ocr.formats import OCR_SUFFIXES
from wukong_reader.documents.words.assemble import assemble_page
from wukong_reader.documents.words.reordering import in_reading_order
from wukong_reader.errors import InputError
from wukong_reader.page import Document, Entity, GoldAnswer, Label, Link, Page, PageWarning, Region, Word
from wukong_reader.page.geometry import Box
from wukong_reader.results import SCHEMA
from wukong_reader.system.outputs.ownership import PAGES, RESULTS, STEP_LOG, is_ours

log = logging.getLogger(__name__)


Name = Annotated[str, Field(min_length=1)]
FiniteBox = tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat]


class _Object(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_misspelt_keys(cls, given: Any) -> Any:
        """Refuse a key that resembles a known one, so that "entites" does not mean "no entities".

        Other unknown keys pass, since `read` prints more than labels.
        """
        if not isinstance(given, dict):
            raise ValueError("should be a JSON object")
        known = {field.alias or name for name, field in cls.model_fields.items()}
        for key in given.keys() - known:
            if meant := get_close_matches(key.lower(), known - given.keys(), n=1, cutoff=0.8):
                raise ValueError(f"unknown key {key!r}; did you mean {meant[0]!r}?")
        return given


class _Word(_Object):
    text: str
    box: Box
    line: int | None = None


class _Page(_Object):
    number: int | None = None
    width: float | None = None
    height: float | None = None
    unit: Literal["px", "pt"] | None = None
    text_source: str = "jsonl"
    rotation: Literal[0, 90, 180, 270] = 0
    empty_reason: str | None = None
    words: list[_Word] = []
    warnings: list[PageWarning] = []


class _Entity(_Object):
    id: int | None = None
    label: Name
    text: str | None = None
    page: int | None = None
    words: list[int] = Field(min_length=1)


class _Link(_Object):
    source: int = Field(alias="from")
    target: int = Field(alias="to")


class _Region(_Object):
    label: Name
    page: int | None = None
    box: FiniteBox


class _Answer(_Object):
    question: Name
    text: Name | None
    page: int | None = None
    box: FiniteBox | None = None
    id: int | str | None = None
    accepted: list[Name] | None = None
    kinds: list[Name] | None = None


class _Record(_Object):
    file: Name | None = None
    pages: list[_Page] = []
    label: Name | None = None
    entities: list[_Entity] = []
    links: list[_Link] = []
    regions: list[_Region] = []
    answers: list[_Answer] = []
    fields: dict[str, Any] = {}
    checked: str | None = None

    @field_validator("label", mode="before")
    @classmethod
    def _name_of_label(cls, given: Any) -> Any:
        return given.get("name", given) if isinstance(given, dict) else given


def recognise(root: Path) -> bool:
    return any(split != "all" or path == root or not _is_printed(path) for split, path in label_files(root).items())


def splits(root: Path) -> list[str]:
    return list(label_files(root))


def listing(root: Path, split: str) -> list[Listed]:
    path = label_files(root).get(split)
    if path is None:
        raise InputError(root, "holds no single .jsonl file" if split == "all" else f"has no {split}.jsonl")
    for other in _candidates(root) if split == "train" else ():
        if other.stem.lower() not in SPLIT_NAMES and not _is_printed(other):
            log.warning("%s: is left out, since it is not named train, val or test", other)
    listed, absent = [], []
    marks = []
    for number, (start, line) in enumerate(lines_in(path), 1):
        where = f"{path}, line {number}"
        if line.strip().lstrip("\ufeff") and (record := _record(where, line, with_pages=False)):
            source = _source(where, path.parent, record.file)
            file = str(source or record.file or where)
            arguments = where, path, start, source
            listed.append(Listed(file, _read_line, arguments, _contents(record), path, finds_words=not record.pages))
            marks.append(record.checked)
            absent += [file] if source is None or source.suffix.lower() in OCR_SUFFIXES else []
    warn_of_absent_images(path, absent, len(listed), "documents")
    report_marks(path, marks, MARK_LINES)
    return listed


def _contents(record: _Record) -> Contents:
    regions, entities = (tuple(it.label for it in labelled) for labelled in (record.regions, record.entities))
    return Contents(
        record.label, regions, entities, len(record.answers), bool(record.fields), len(record.pages) or None
    )


def _read_line(where: str, path: Path, start: int, source: Path | None) -> Document:
    if record := _record(where, line_at(path, start)):
        return _document(where, source, record)
    raise InputError(where, "has changed since the file was listed")


def document_of(where: str, source: Path | None, given: dict[str, Any]) -> Document:
    """Return the document that a line with these keys stands for. `source` has its images."""
    return _document(where, source, _Record.model_validate(given))


def label_files(root: Path) -> dict[str, Path]:
    if root.is_file():
        return {"all": root} if root.suffix.lower() == ".jsonl" else {}
    paths = _candidates(root)
    labels = [path for path in paths if not _is_printed(path)] or paths
    return split_files(paths) or ({"all": labels[0]} if len(labels) == 1 else {})


def _is_printed(path: Path) -> bool:
    """Return whether the file starts as the output of `read` does, or with a line of `pages` that has no label."""
    if not is_ours(path, PAGES):
        return is_ours(path, RESULTS)
    with suppress(ValueError, RecursionError):
        return bool(json.loads(line_at(path, 0)).keys() == {"schema", "file", "pages"})
    return False


def _candidates(root: Path) -> list[Path]:
    """Leave out a model's log and a corpus's lists."""
    ours = {FAILURES, INDEX} if (root / JOB).exists() else set()
    paths = files_in(root, ".jsonl")
    return [it for it in paths if it.name not in ours and not (it.name == "log.jsonl" and is_ours(it, STEP_LOG))]


def _record(where: str, line: str, with_pages: bool = True) -> _Record | None:
    """Checking the words takes most of the time, so a listing only counts the pages."""
    try:
        given = json.loads(line.lstrip("\ufeff").rstrip())  # Files joined with `cat` keep their byte-order marks.
    except (ValueError, RecursionError) as error:
        cause = f"{error.msg} at column {error.colno}" if isinstance(error, json.JSONDecodeError) else error
        raise InputError(where, f"is not valid JSON ({cause}); each line must hold one whole object") from error
    if not isinstance(given, dict):
        raise InputError(where, "is not a JSON object")
    if given.get("schema") not in (None, SCHEMA, str(SCHEMA)):
        raise InputError(where, f"has schema {given['schema']!r}, and this version reads schema {SCHEMA}")
    if given.get("error"):
        log.warning("%s: skipped, since %s could not be read: %s", where, given.get("file"), given["error"])
        return None
    if not with_pages and isinstance(given.get("pages"), list):
        given["pages"] = [{}] * len(given["pages"])
    given["checked"] = mark_of_line(given)
    try:
        return _Record.model_validate({key: value for key, value in given.items() if value is not None})
    except ValidationError as error:
        first = error.errors()[0]
        place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in first["loc"]).lstrip(".")
        cause = first["msg"].removeprefix("Value error, ")
        raise InputError(where, f"{place}: {cause}" if place else cause) from error


def _document(where: str, source: Path | None, record: _Record) -> Document:
    fields, tables = read_fields(where, record.fields)
    if record.pages:
        frames = _frames(where, source, len(record.pages))
        pages = [_page(where, number, given, frames.get(number)) for number, given in enumerate(record.pages, 1)]
    elif source:
        pages = list(load_document(source).pages)
    else:
        raise InputError(where, f"{record.file} does not exist" if record.file else "needs `pages` or `file`")
    entities = _entities(where, pages, record.entities)
    for index, given in enumerate(record.pages):
        if given.words and given.words[0].line is None:
            pages[index], entities = in_reading_order(pages[index], entities)
    return Document(
        file=str(source or record.file or where),
        pages=pages,
        label=Label(record.label) if record.label else None,
        entities=entities,
        links=_links(where, entities, record.links),
        regions=[_region(where, pages, given) for given in record.regions],
        answers=[_answer(where, pages, given) for given in record.answers],
        fields=fields,
        tables=tables,
        selected=not is_checked(record.checked),
    )


def _source(where: str, folder: Path, file: str | None) -> Path | None:
    names = (file, file.replace("\\", "/")) if file else ()
    try:
        return next((path for name in names for path in (folder / name, Path(name)) if path.is_file()), None)
    except OSError as error:
        raise InputError(where, f"{file}: {error.strerror}") from error


def _frames(where: str, source: Path | None, count: int) -> dict[int, Page]:
    """Return the file's pages by number, without words. An OCR file, which `read` also takes, has no such pages."""
    if source is None or kind_of(source) == "ocr":
        return {}
    frames = wordless_pages(source)
    if len(frames) < count:
        raise InputError(where, f"lists {count} pages, but {source} has {len(frames)}")
    return {frame.number: frame for frame in frames}


def _page(where: str, number: int, given: _Page, frame: Page | None) -> Page:
    if given.number not in (None, number):
        raise InputError(where, f"page {number} is numbered {given.number}; list every page in order, from 1")
    if len({word.line is None for word in given.words}) > 1:
        raise InputError(where, f"page {number}: give `line` for every word or for none")
    if given.width is not None and given.height is not None:
        width, height = given.width, given.height
    elif frame:
        width, height = frame.width, frame.height
    else:
        raise InputError(where, f"page {number} needs `width` and `height`, since it has no image to measure")
    page = assemble_page(
        where,
        [Word(word.text, word.box, word.line or 0) for word in given.words],
        number=number,
        width=width,
        height=height,
        unit=given.unit or (frame.unit if frame else "px"),
        text_source=given.text_source,
        load_image=frame.load_image if frame else None,
    )
    return replace(page, rotation=given.rotation, empty_reason=given.empty_reason, warnings=tuple(given.warnings))


def _page_of(where: str, pages: Sequence[Page], number: int | None, what: str) -> Page:
    if number is None and len(pages) > 1:
        raise InputError(where, f"{what} needs `page`, since the document has {len(pages)} pages")
    if number is not None and not 1 <= number <= len(pages):
        raise InputError(where, f"{what} is on page {number}, but the pages are numbered 1 to {len(pages)}")
    return pages[(number or 1) - 1]


def _entities(where: str, pages: Sequence[Page], listed: Sequence[_Entity]) -> list[Entity]:
    entities: dict[int, Entity] = {}
    owners: dict[tuple[int, int], int] = {}
    for position, given in enumerate(listed):
        id = position if given.id is None else given.id
        if id in entities:
            raise InputError(where, f"two entities have the id {id} (one without `id` takes its place in the list)")
        page = _page_of(where, pages, given.page, f"entity {id}")
        for index in given.words:
            if not 0 <= index < len(page.words):
                count = f"page {page.number} has {len(page.words)} words, counted from 0"
                raise InputError(where, f"entity {id} lists word {index}, but {count}")
            if (owner := owners.get((page.number, index))) is not None:
                fault = f"entity {id} repeats" if owner == id else f"entities {owner} and {id} overlap at"
                raise InputError(where, f"{fault} word {index} of page {page.number}")
            owners[page.number, index] = id
        entities[id] = entity = Entity.from_words(id, given.label, page, given.words)
        if given.text is not None and "".join(given.text.split()) != "".join(entity.text.split()):
            log.warning("%s: entity %d says %r, but its words, which count, say %r", where, id, given.text, entity.text)
    return list(entities.values())


def _links(where: str, entities: Sequence[Entity], listed: Sequence[_Link]) -> list[Link]:
    ids = {entity.id for entity in entities}
    for link in listed:
        if unknown := {link.source, link.target} - ids:
            raise InputError(where, f"link from {link.source} to {link.target}: no entity has the id {min(unknown)}")
    return list(dict.fromkeys(Link(link.source, link.target) for link in listed))


def _region(where: str, pages: Sequence[Page], given: _Region) -> Region:
    page = _page_of(where, pages, given.page, f"the region {given.label!r}")
    return Region(given.label, page.number, _ordered(given.box))


def _answer(where: str, pages: Sequence[Page], given: _Answer) -> GoldAnswer:
    what = f"the answer to {given.question!r}"
    if given.text is None and given.accepted:
        raise InputError(where, f"{what} has `accepted` wordings, but its null `text` says that there is none")
    accepted = tuple(dict.fromkeys([given.text, *(given.accepted or ())])) if given.text else ()
    kinds = tuple(given.kinds or ())
    answer = GoldAnswer(given.question, given.text, None, None, id=given.id, accepted=accepted, kinds=kinds)
    if given.text is None or (given.page is None and given.box is None):
        return answer
    page = _page_of(where, pages, given.page, what)
    return replace(answer, page=page.number, box=_ordered(given.box) if given.box else None)


def _ordered(box: Box) -> Box:
    return min(box[::2]), min(box[1::2]), max(box[::2]), max(box[1::2])
