"""What reading a file gives, and its JSON form."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal, Self

from wukong_reader.page import ITEMS, Answer, Document, Entity, Familiarity, FieldValue, Label, Page, Region
from wukong_reader.page.geometry import Box

SCHEMA = 1
MAX_CANDIDATES = 4
Judged = Literal["pages", "entities", "regions"]  # A gate scores the members of this part of a result.


@dataclass(frozen=True)
class Reason:
    """Something about a page that a person should know before trusting the result. It may be about one `field`."""

    code: str
    page: int
    message: str
    field: str | None = None


@dataclass(frozen=True, kw_only=True)
class Result(Document):
    """A document with the model's predictions. `familiarity` is by page number, for the pages that a gate scored.

    `more_rows` says of each table that it has no rows besides those given, with the confidence of that prediction.
    `candidates` has the next likeliest values of each field, and `row_candidates` those of each table's cells, by row.
    In a batch, a file that cannot be read gives a result with no pages, whose `error` says why.
    """

    verdict: Literal["accept", "review", "uncalibrated"] = "uncalibrated"
    reasons: Sequence[Reason] = ()
    familiarity: Mapping[int, Familiarity] = field(default_factory=dict)
    more_rows: Mapping[str, FieldValue] = field(default_factory=dict)
    error: str | None = None
    candidates: Mapping[str, Sequence[FieldValue]] = field(default_factory=dict, compare=False)
    row_candidates: Mapping[str, Sequence[Mapping[str, Sequence[FieldValue]]]] = field(
        default_factory=dict, compare=False
    )

    @property
    def more_items(self) -> FieldValue | None:
        """The entry of `more_rows` for the line items."""
        return self.more_rows.get(ITEMS)

    @property
    def item_candidates(self) -> Sequence[Mapping[str, Sequence[FieldValue]]]:
        """The entry of `row_candidates` for the line items."""
        return self.row_candidates.get(ITEMS, ())

    def confident(self, least: float) -> Self:
        """Return the result without the regions of low confidence, which only mAP has a use for."""
        return replace(self, regions=[region for region in self.regions if (region.confidence or 0) >= least])

    def to_json(self) -> dict[str, Any]:
        """Return the object that `wukong read` prints."""
        if self.error is not None:
            return {"schema": SCHEMA, "file": self.file, "error": self.error}
        head = {"schema": SCHEMA, "file": self.file, "verdict": self.verdict}
        return head | {"reasons": [_reason_json(reason) for reason in self.reasons]} | document_json(self)


def pages_json(document: Document) -> dict[str, Any]:
    """Return the object that `wukong pages` prints."""
    return {"schema": SCHEMA, "file": document.file, "pages": list(_page_objects(document))}


def document_json(document: Document) -> dict[str, Any]:
    """Return the pages with their labels or predictions, as one line of a JSON Lines data set holds them."""
    return pages_json(document) | {
        "label": _annotation_json(document.label) if document.label else None,
        "entities": [_annotation_json(entity) for entity in document.entities],
        "links": [
            {"from": link.source, "to": link.target} | _confidence_json(link.confidence) for link in document.links
        ],
        "regions": [_annotation_json(region) for region in document.regions],
        "answers": [_annotation_json(answer) for answer in document.answers],
        "fields": _fields_json(document),
    }


def json_parts(document: Document) -> Iterator[str]:
    """Yield the text of `to_json` for a result, or else of `pages_json`, holding one page's objects at a time."""
    pageless = replace(document, pages=())
    described = pageless.to_json() if isinstance(pageless, Result) else pages_json(pageless)
    encode = json.JSONEncoder(ensure_ascii=False).encode
    for place, (key, value) in enumerate(described.items()):
        yield f"{', ' if place else '{'}{encode(key)}: "
        if key == "pages":
            yield "["
            yield from (", " * bool(index) + encode(page) for index, page in enumerate(_page_objects(document)))
            yield "]"
        else:
            yield encode(value)
    yield "}"


def _page_objects(document: Document) -> Iterator[dict[str, Any]]:
    scored = document.familiarity if isinstance(document, Result) else {}
    for page in document.pages:
        yield _page_json(page) | ({"familiarity": asdict(scored[page.number])} if page.number in scored else {})


def _page_json(page: Page) -> dict[str, Any]:
    described = {
        "number": page.number,
        "width": _coordinate(page.width),
        "height": _coordinate(page.height),
        "unit": page.unit,
        "text_source": page.text_source,
        "rotation": page.rotation,
        "words": [{"text": word.text, "box": _box_json(word.box), "line": word.line} for word in page.words],
        "warnings": [asdict(warning) | {"box": _box_json(warning.box)} for warning in page.warnings],
    }
    return described | ({"empty_reason": page.empty_reason} if page.empty_reason else {})


def _reason_json(reason: Reason) -> dict[str, Any]:
    return {key: value for key, value in asdict(reason).items() if value is not None}


def _fields_json(document: Document) -> dict[str, Any]:
    fields: dict[str, Any] = {name: value_json(value) for name, value in document.fields.items()}
    for table, rows in document.tables.items():
        fields[table] = [{name: value_json(cell) for name, cell in row.items()} for row in rows]
    return fields


def value_json(found: FieldValue) -> Any:
    """A label has no confidence, and is written as it was keyed in."""
    if found.confidence is None:
        return found.text
    place = {"value": found.value, "text": found.text, "page": found.page, "box": _box_json(found.box)}
    return place | _confidence_json(found.confidence) | {"accepted": found.accepted}


def _annotation_json(annotation: Label | Entity | Region | Answer) -> dict[str, Any]:
    described = asdict(annotation)
    del described["confidence"]
    if familiarity := described.pop("familiarity", None):
        del familiarity["nearest"]
    if described.get("box"):
        described["box"] = _box_json(described["box"])
    if "words" in described:
        described["words"] = list(described["words"])
    return described | _confidence_json(annotation.confidence) | ({"familiarity": familiarity} if familiarity else {})


def _confidence_json(confidence: float | None) -> dict[str, float]:
    return {} if confidence is None else {"confidence": round(float(confidence), 4)}


def _box_json(box: Box | None) -> list[float] | None:
    return [_coordinate(value) for value in box] if box else None


def _coordinate(value: float) -> float:
    rounded = round(float(value), 2)
    return int(rounded) if rounded.is_integer() else rounded
