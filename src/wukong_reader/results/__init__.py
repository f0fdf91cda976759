"""What reading a file gives, and its one JSON form. `restoring.py` turns that form back into a result.

The form is printed with rounded numbers, and without what only a review needs. With `exact`, it has the same keys in
the same places, but rounds nothing and leaves nothing out. That is how the journal and the store keep it, so a key must
not be renamed, and a new one needs a default.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal, Self

from wukong_reader.page import ITEMS, Answer, Document, Entity, Familiarity, FieldValue, Label, Link, Page, Region
from wukong_reader.page.geometry import Box

SCHEMA = 1
MAX_CANDIDATES = 4
TAUGHT = "taught"  # This reason marks a value that was read as it had been checked in another document.
Judged = Literal["pages", "entities", "regions"]  # A gate scores the members of this part of a result.
Json = dict[str, Any]
Candidates = Mapping[str, Sequence[FieldValue]]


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
    A result from a folder of models `is_routed`. Its `type` is the name of its model, or None if it is like none.
    """

    verdict: Literal["accept", "review", "uncalibrated"] = "uncalibrated"
    reasons: Sequence[Reason] = ()
    familiarity: Mapping[int, Familiarity] = field(default_factory=dict)
    more_rows: Mapping[str, FieldValue] = field(default_factory=dict)
    error: str | None = None
    type: str | None = None
    is_routed: bool = False
    candidates: Candidates = field(default_factory=dict, compare=False)
    row_candidates: Mapping[str, Sequence[Candidates]] = field(default_factory=dict, compare=False)

    @property
    def more_items(self) -> FieldValue | None:
        """The entry of `more_rows` for the line items."""
        return self.more_rows.get(ITEMS)

    @property
    def item_candidates(self) -> Sequence[Candidates]:
        """The entry of `row_candidates` for the line items."""
        return self.row_candidates.get(ITEMS, ())

    def confident(self, least: float) -> Self:
        """Return the result without the regions of low confidence, which only mAP has a use for."""
        return replace(self, regions=[region for region in self.regions if (region.confidence or 0) >= least])

    def without_neighbours(self) -> Self:
        """Return the result with no `nearest` pages, whose paths tell about the training data."""
        familiarity = {number: replace(found, nearest=()) for number, found in self.familiarity.items()}
        return replace(self, familiarity=familiarity)

    def to_json(self) -> Json:
        """Return the object that `wukong read` prints."""
        return to_json(self)


def to_json(document: Document, exact: bool = False) -> Json:
    """Return the form of a result. That of any other document has only its pages."""
    if not isinstance(document, Result):
        return pages_json(document, exact)
    head = {"schema": SCHEMA, "file": document.file}
    if document.error is not None:
        return head | {"error": document.error}
    decision: Json = {"verdict": document.verdict, "reasons": [_reason_json(reason) for reason in document.reasons]}
    if document.is_routed:
        decision["type"] = document.type
    return head | decision | document_json(document, exact) | (review_json(document, exact) if exact else {})


def pages_json(document: Document, exact: bool = False) -> Json:
    """Return the object that `wukong pages` prints."""
    return {"schema": SCHEMA, "file": document.file, "pages": list(each_page_json(document, exact))}


def document_json(document: Document, exact: bool = False) -> Json:
    """Return the pages with their labels or predictions, as one line of a JSON Lines data set holds them."""
    tables = {name: [_values_json(row, exact) for row in rows] for name, rows in document.tables.items()}
    return pages_json(document, exact) | {
        "label": _annotation_json(document.label, exact) if document.label else None,
        "entities": [_annotation_json(entity, exact) for entity in document.entities],
        "links": [_link_json(link, exact) for link in document.links],
        "regions": [_annotation_json(region, exact) for region in document.regions],
        "answers": [_annotation_json(answer, exact) for answer in document.answers],
        "fields": _values_json(document.fields, exact) | tables,
    }


def review_json(result: Result, exact: bool = False) -> Json:
    """Return the keys that are not printed, since only a review needs them."""
    return {
        "candidates": _candidates_json(result.candidates, exact),
        "row_candidates": {
            table: [_candidates_json(row, exact) for row in rows] for table, rows in result.row_candidates.items()
        },
        "more_rows": _values_json(result.more_rows, exact),
    }


def json_parts(document: Document) -> Iterator[str]:
    """Yield the text of `to_json`, holding one page's objects at a time."""
    encode = json.JSONEncoder(ensure_ascii=False).encode
    for place, (key, value) in enumerate(to_json(replace(document, pages=())).items()):
        yield f"{', ' if place else '{'}{encode(key)}: "
        if key == "pages":
            yield "["
            yield from (", " * bool(index) + encode(page) for index, page in enumerate(each_page_json(document)))
            yield "]"
        else:
            yield encode(value)
    yield "}"


def each_page_json(document: Document, exact: bool = False) -> Iterator[Json]:
    familiarity = document.familiarity if isinstance(document, Result) else {}
    for page in document.pages:
        yield _page_json(page, familiarity.get(page.number), exact)


def _page_json(page: Page, familiarity: Familiarity | None, exact: bool) -> Json:
    described: Json = {
        "number": page.number,
        "width": page.width if exact else _rounded(page.width),
        "height": page.height if exact else _rounded(page.height),
        "unit": page.unit,
        "text_source": page.text_source,
        "rotation": page.rotation,
        "words": [{"text": word.text, "box": _box_json(word.box, exact), "line": word.line} for word in page.words],
        "warnings": [asdict(warning) | {"box": _box_json(warning.box, exact)} for warning in page.warnings],
    }
    if page.empty_reason:
        described["empty_reason"] = page.empty_reason
    if familiarity:
        described["familiarity"] = asdict(familiarity)
    if exact:
        described["has_image"] = page.load_image is not None
    if exact and page.e_invoice:
        described["e_invoice"] = asdict(page.e_invoice)
    return described


def _reason_json(reason: Reason) -> Json:
    return {key: value for key, value in asdict(reason).items() if value is not None}


def _link_json(link: Link, exact: bool) -> Json:
    return {"from": link.source, "to": link.target} | _confidence_json(link.confidence, exact)


def _candidates_json(candidates: Candidates, exact: bool) -> Json:
    return {name: [_value_json(value, exact) for value in values] for name, values in candidates.items()}


def _values_json(values: Mapping[str, FieldValue], exact: bool) -> Json:
    return {name: _value_json(value, exact) for name, value in values.items()}


def _value_json(found: FieldValue, exact: bool) -> Json | str | None:
    """A label has no confidence, and is printed as it was keyed in."""
    if found.confidence is None and not exact:
        return found.text
    return _place_json(found, exact) | _confidence_json(found.confidence, exact) | {"accepted": found.accepted}


def _place_json(found: FieldValue, exact: bool) -> Json:
    described: Json = {"value": found.value, "text": found.text, "page": found.page, "box": _box_json(found.box, exact)}
    if found.parts is not None:
        described["value"] = [part.value for part in found.parts]
        described["parts"] = [_place_json(part, exact) for part in found.parts]
    if found.lookup is not None:
        described["lookup"] = dict(found.lookup)
    return described


def _annotation_json(annotation: Label | Entity | Region | Answer, exact: bool) -> Json:
    described = asdict(annotation)
    described |= _confidence_json(described.pop("confidence"), exact)
    if "box" in described:
        described["box"] = _box_json(described["box"], exact)
    if "words" in described:
        described["words"] = list(described["words"])
    if familiarity := described.pop("familiarity", None):
        described["familiarity"] = {key: value for key, value in familiarity.items() if exact or key != "nearest"}
    return described


def _confidence_json(confidence: float | None, exact: bool) -> Json:
    if confidence is None:
        return {}
    return {"confidence": confidence if exact else round(float(confidence), 4)}


def _box_json(box: Box | None, exact: bool) -> list[float] | None:
    if not box:
        return None
    return list(box) if exact else [_rounded(value) for value in box]


def _rounded(coordinate: float) -> float:
    rounded = round(float(coordinate), 2)
    return int(rounded) if rounded.is_integer() else rounded
