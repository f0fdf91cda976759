"""What the report draws for each page. Coordinates stay in the page's own units."""

import base64
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from io import BytesIO
from itertools import groupby

from markupsafe import Markup

from wukong_reader.errors import InputError
from wukong_reader.page import Answer, Document, Entity, Link, Page, Region
from wukong_reader.page.geometry import Box, union
from wukong_reader.page.spacing import join_words

LONGEST_SIDE = 1300
_JPEG_QUALITY = 65
Line = tuple[float, float, float, float]  # from (x0, y0) to (x1, y1)


@dataclass(frozen=True)
class FieldView:
    entity: Entity
    boxes: Sequence[Box]


@dataclass(frozen=True)
class LinkView:
    """A link, which is shown on its value's page. It has no `line` if its key is on another page."""

    key: Entity
    value: Entity
    confidence: float | None
    line: Line | None


@dataclass(frozen=True)
class PageView:
    page: Page
    image_url: Markup | None
    image_error: str | None
    text: str
    fields: Sequence[FieldView]
    links: Sequence[LinkView]
    regions: Sequence[Region]
    answers: Sequence[tuple[int, Answer]]


def page_views(document: Document) -> Iterator[PageView]:
    """Yield a view of each page in turn, so that only one image is in memory."""
    entities = {entity.id: entity for entity in document.entities}
    keys: defaultdict[int, list[tuple[Entity, Link]]] = defaultdict(list)
    for link in document.links:
        if link.source in entities:
            keys[link.target].append((entities[link.source], link))
    by_page: defaultdict[int, list[Entity]] = defaultdict(list)
    for entity in document.entities:
        by_page[entity.page].append(entity)
    for page in document.pages:
        lines = groupby(page.words, key=lambda word: word.line)
        yield PageView(
            page,
            *_image_url(page),
            "\n".join(join_words(word.text for word in words) for _, words in lines),
            [FieldView(entity, line_boxes(entity, page)) for entity in by_page[page.number]],
            [
                LinkView(key, value, link.confidence, link_line(key, value, page))
                for value in by_page[page.number]
                for key, link in keys[value.id]
            ],
            [region for region in document.regions if region.page == page.number],
            [(index, answer) for index, answer in enumerate(document.answers) if answer.page == page.number],
        )


def line_boxes(entity: Entity, page: Page) -> list[Box]:
    """Return a box for each of the entity's textlines, since one around them all would cover other words."""
    lines = groupby((page.words[index] for index in entity.words), key=lambda word: word.line)
    return [union(word.box for word in words) for _, words in lines] or [entity.box]


def link_line(key: Entity, value: Entity, page: Page) -> Line | None:
    """Return the shortest line between two entities, so as to miss their text, or None unless both are on `page`."""
    if not key.page == value.page == page.number:
        return None
    source, target = line_boxes(key, page)[-1], line_boxes(value, page)[0]
    x0, x1 = _nearest(source[0], source[2], target[0], target[2])
    y0, y1 = _nearest(source[1], source[3], target[1], target[3])
    return x0, y0, x1, y1


def _nearest(start: float, end: float, other_start: float, other_end: float) -> tuple[float, float]:
    if end <= other_start:
        return end, other_start
    if other_end <= start:
        return start, other_end
    middle = (max(start, other_start) + min(end, other_end)) / 2
    return middle, middle


def _image_url(page: Page) -> tuple[Markup | None, str | None]:
    """Return (the page's image as a data URL, None), or (None, why it failed to load). With no image, both are None."""
    if page.load_image is None:
        return None, None
    try:
        # `convert` copies, so that shrinking leaves the caller's image alone.
        image, encoded = page.load_image().convert("RGB"), BytesIO()
        image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
        image.save(encoded, "JPEG", quality=_JPEG_QUALITY, optimize=True)
    except Exception as error:  # Decoders raise many kinds, and none should cost the rest of the report.
        return None, error.cause if isinstance(error, InputError) else str(error) or type(error).__name__
    return Markup("data:image/jpeg;base64," + base64.b64encode(encoded.getvalue()).decode()), None
