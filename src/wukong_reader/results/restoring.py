"""Turning a result's JSON form back into the result. The printed form gives it as far as it was printed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from wukong_reader.page import (
    Answer,
    Document,
    Entity,
    Familiarity,
    FieldValue,
    Label,
    Link,
    Neighbour,
    Page,
    PageWarning,
    Region,
    Word,
)
from wukong_reader.page.e_invoice import EInvoice
from wukong_reader.results import Candidates, Json, Reason, Result

if TYPE_CHECKING:
    from PIL.Image import Image

Draw = Callable[[str, int], "Image"]  # It gives the image of a file's page by its number.
KeepPages = Callable[[Iterable[Page]], Sequence[Page]]
Part = TypeVar("Part")


def from_json(described: Json, draw: Draw | None = None, keep_pages: KeepPages = tuple) -> Document:
    """Undo `to_json`. The pages are gone through once and handed to `keep_pages`, so a long file's may be a stream."""
    file = described["file"]
    if "error" in described:
        return Result(file=file, pages=(), verdict="review", error=described["error"])
    familiarity = {}

    def each_page() -> Iterator[Page]:
        for page in described["pages"]:
            if "familiarity" in page:
                familiarity[page["number"]] = _familiarity(page["familiarity"])
            yield _page(page, partial(draw, file, page["number"]) if draw and page.get("has_image") else None)

    pages = keep_pages(each_page())
    if "verdict" not in described:
        return Document(file=file, pages=pages)
    tables = {name: rows for name, rows in described["fields"].items() if isinstance(rows, list)}
    fields = {name: value for name, value in described["fields"].items() if name not in tables}
    row_candidates = described.get("row_candidates", {})
    return Result(
        file=file,
        pages=pages,
        familiarity=familiarity,
        verdict=described["verdict"],
        reasons=_parts(Reason, described["reasons"]),
        type=described.get("type"),
        is_routed="type" in described,
        label=described["label"] and Label(**described["label"]),
        entities=_parts(Entity, described["entities"]),
        links=tuple(Link(link["from"], link["to"], link.get("confidence")) for link in described["links"]),
        regions=_parts(Region, described["regions"]),
        answers=_parts(Answer, described["answers"]),
        fields=_values(fields),
        tables={table: tuple(map(_values, rows)) for table, rows in tables.items()},
        more_rows=_values(described.get("more_rows", {})),
        candidates=_candidates(described.get("candidates", {})),
        row_candidates={table: tuple(map(_candidates, rows)) for table, rows in row_candidates.items()},
    )


def value_from_json(described: Json | str | None) -> FieldValue:
    if not isinstance(described, dict):
        return FieldValue(text=described)
    if described.get("parts") is not None:
        whole = FieldValue.of_parts(map(value_from_json, described["parts"]))
        described = described | {"value": whole.value, "parts": whole.parts}
    return _part(FieldValue, described)


def _values(described: Json) -> dict[str, FieldValue]:
    return {name: value_from_json(value) for name, value in described.items()}


def _candidates(described: Json) -> Candidates:
    return {name: tuple(map(value_from_json, values)) for name, values in described.items()}


def _page(described: Json, load_image: "Callable[[], Image] | None") -> Page:
    members = {key: value for key, value in described.items() if key not in ("familiarity", "has_image")}
    members["words"] = tuple(Word(word["text"], tuple(word["box"]), word["line"]) for word in described["words"])
    members["warnings"] = _parts(PageWarning, described["warnings"])
    if "e_invoice" in described:
        members["e_invoice"] = EInvoice(**described["e_invoice"])
    return Page(**members, load_image=load_image)


def _familiarity(described: Json) -> Familiarity:
    members: Json = described | {"nearest": _parts(Neighbour, described.get("nearest", ()))}
    return Familiarity(**members)


def _parts(kind: Callable[..., Part], listed: Iterable[Json]) -> tuple[Part, ...]:
    return tuple(_part(kind, described) for described in listed)


def _part(kind: Callable[..., Part], described: Json) -> Part:
    """Build a part of a result whose keys are the names of its attributes."""
    members = {key: tuple(value) if isinstance(value, list) else value for key, value in described.items()}
    if "familiarity" in described:
        members["familiarity"] = _familiarity(described["familiarity"])
    return kind(**members)
