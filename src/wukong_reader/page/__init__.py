"""The vocabulary: pages, their words, and what is said about them. Labels and predictions share these types."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import partial
from typing import TYPE_CHECKING, Literal, Self

from wukong_reader.page.e_invoice import XML_SOURCE, EInvoice
from wukong_reader.page.geometry import Box, turn, union
from wukong_reader.page.spacing import join_words

if TYPE_CHECKING:
    from PIL.Image import Image

ITEMS = "items"  # This is the name of the table of line items.
SEVERAL_MARK = "; "  # It parts the values of a field of several.


class LabelKind(StrEnum):
    """The kinds of label that a data set can hold, and that a task can learn from."""

    ENTITIES = "entities"
    CLASSES = "classes"
    REGIONS = "regions"
    ANSWERS = "answers"
    VALUES = "values"


@dataclass(frozen=True, slots=True)
class Word:
    """`line` numbers the word's textline on its page."""

    text: str
    box: Box
    line: int


@dataclass(frozen=True)
class PageWarning:
    """Something visible on a page may be missing from its words, or wrong. `box` says where, if that is known."""

    code: str
    message: str
    box: Box | None = None


@dataclass(frozen=True)
class Page:
    """One page as a viewer shows it. Words are in reading order, and their boxes lie within `width` x `height`.

    `load_image` gives the page in RGB at any resolution. It decodes on every call, so that pages cost little memory.
    `rotation` is the clockwise turn, in degrees, that makes the text upright.
    `empty_reason` says why a page has no words. Any of its `warnings` sends the file to review.
    The first page of an e-invoice has what the XML states, which so goes wherever the pages go.
    """

    number: int
    width: float
    height: float
    unit: Literal["px", "pt"]
    text_source: str
    words: tuple[Word, ...]
    rotation: int = 0
    empty_reason: str | None = None
    load_image: Callable[[], Image] | None = field(default=None, compare=False, repr=False)
    warnings: tuple[PageWarning, ...] = ()
    e_invoice: EInvoice | None = field(default=None, repr=False, hash=False)

    def upright(self) -> Page:
        """Return the page as the model sees it. Word indices are unchanged, so results map back through them."""
        if not self.rotation:
            return self
        width, height = (self.height, self.width) if self.rotation % 180 else (self.width, self.height)
        turned = partial(turn, degrees=self.rotation, width=self.width, height=self.height)
        words = tuple(replace(word, box=turned(word.box)) for word in self.words)
        warnings = tuple(replace(warning, box=warning.box and turned(warning.box)) for warning in self.warnings)
        image = partial(_turned_image, self.load_image, self.rotation) if self.load_image else None
        return replace(self, width=width, height=height, words=words, rotation=0, load_image=image, warnings=warnings)


def _turned_image(load_image: Callable[[], Image], degrees: int) -> Image:
    return load_image().rotate(-degrees, expand=True)


@dataclass(frozen=True)
class Neighbour:
    """A training page, and the cosine between its features and those of the page that was read."""

    file: str
    page: int
    label: str | None
    similarity: float


@dataclass(frozen=True)
class Familiarity:
    """A page, entity or region is unfamiliar if `score` is below `threshold`.

    `p_value` is the probability that a familiar one scores as low. Only pages have their `nearest` training pages.
    """

    scorer: str
    score: float
    threshold: float
    p_value: float
    nearest: Sequence[Neighbour] = ()


@dataclass(frozen=True, kw_only=True)
class Entity:
    """A labelled run of words. `words` indexes the words of page number `page`. Gold labels have no confidence."""

    id: int
    label: str
    text: str
    page: int
    box: Box
    words: tuple[int, ...]
    confidence: float | None = None
    familiarity: Familiarity | None = None

    @classmethod
    def from_words(
        cls, id: int, label: str, page: Page, words: Iterable[int], confidence: float | None = None
    ) -> Entity:
        indices = tuple(words)
        members = [page.words[index] for index in indices]
        text, box = join_words(word.text for word in members), union(word.box for word in members)
        return cls(id=id, label=label, text=text, page=page.number, box=box, words=indices, confidence=confidence)


@dataclass(frozen=True)
class Link:
    """A link runs from one entity's id (a key) to another's (its value)."""

    source: int
    target: int
    confidence: float | None = None


@dataclass(frozen=True)
class Region:
    label: str
    page: int
    box: Box
    confidence: float | None = None
    familiarity: Familiarity | None = None


@dataclass(frozen=True)
class Answer:
    """`text`, `page` and `box` are None when the document does not answer the question."""

    question: str
    text: str | None
    page: int | None
    box: Box | None
    confidence: float | None = None


@dataclass(frozen=True)
class GoldAnswer(Answer):
    """An answer from a data set, with its question's `id` and `kinds`, and every wording that is `accepted`.

    One with `text` and no `box` has an answer that is not among the page's words. `known` is False in a test split
    whose answers are secret.
    """

    id: int | str | None = None
    accepted: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()
    known: bool = True


@dataclass(frozen=True)
class FieldValue:
    """The value of a field, or of a table's cell. `value` and `text` are both None if the document has none.

    `value` is an ISO date, a plain decimal or text. `text` is what is printed, or for a label, what was keyed in.
    A label's `value` is None until it is parsed with a schema. Text that is not of the field's type is its own `value`.
    A field of several values has each among its `parts`, and its `value` joins them as a table's cell does.
    `lookup` has the further cells of the lookup file's row that a name was found in.
    """

    value: str | None = None
    text: str | None = None
    page: int | None = None
    box: Box | None = None
    confidence: float | None = None
    accepted: bool = False
    parts: tuple[FieldValue, ...] | None = field(default=None, repr=False)
    lookup: Mapping[str, str] | None = field(default=None, repr=False, hash=False)

    @classmethod
    def of_parts(cls, parts: Iterable[FieldValue]) -> FieldValue:
        """Return the value of a field of several. It has the place of its first part."""
        parts = tuple(parts)
        if not parts:
            return cls(parts=())
        value = SEVERAL_MARK.join(part.value or "" for part in parts)
        text = SEVERAL_MARK.join(part.text or part.value or "" for part in parts)
        return cls(value, text, parts[0].page, parts[0].box, parts=parts)


Row = Mapping[str, FieldValue]  # A table's row has its cells under the columns' names.


@dataclass(frozen=True)
class Label:
    name: str
    confidence: float | None = None


@dataclass(frozen=True)
class CocoIds:
    image: int | str
    categories: Mapping[str, int]


@dataclass(frozen=True)
class CsvStyle:
    """What a CSV file has between its cells, and before the decimals of its numbers."""

    separator: str = ","
    decimal_mark: str = "."


@dataclass(frozen=True, kw_only=True)
class Document:
    """The pages of one file, numbered from 1, with whatever is known about them.

    `fields` has one value for the whole document under each name. A name that a data set leaves out is not labelled.
    `tables` has the rows of each table, such as the line items. A table that is left out is not labelled either.
    `verbatim` says that the gold `fields` are the printed text, character for character, and are scored as such.
    `coco_ids` holds a COCO set's own numbers, which its prediction files must repeat.
    `csv_style` is that of the CSV file in which its values were keyed.
    `selected` says that a model's doubts selected which of its labels a person saw, if any. It trains, but it is no
    random sample and may hold that model's mistakes, so it counts in no score and tests no precision.
    """

    file: str
    pages: Sequence[Page]
    label: Label | None = None
    entities: Sequence[Entity] = ()
    links: Sequence[Link] = ()
    regions: Sequence[Region] = ()
    answers: Sequence[Answer] = ()
    fields: Mapping[str, FieldValue] = field(default_factory=dict)
    tables: Mapping[str, Sequence[Row]] = field(default_factory=dict)
    verbatim: bool = False
    coco_ids: CocoIds | None = None
    selected: bool = False
    csv_style: CsvStyle | None = field(default=None, compare=False)

    @property
    def items(self) -> Sequence[Row] | None:
        """The line items, or None where nothing is said about them."""
        return self.tables.get(ITEMS)

    @property
    def e_invoice(self) -> EInvoice | None:
        """What the document's XML states, if it is an e-invoice."""
        return self.pages[0].e_invoice if self.pages else None

    @property
    def is_only_xml(self) -> bool:
        """Whether it is an e-invoice with no pages of its own, but those that were drawn for it."""
        return self.e_invoice is not None and self.pages[0].text_source == XML_SOURCE

    @property
    def has_values(self) -> bool:
        """Whether it has a field or a row of a table."""
        return bool(self.fields) or any(self.tables.values())

    def only(self, page: Page) -> Self:
        """Return the document with only this page and its labels. An answer on another page becomes no answer."""
        answers = [
            answer if answer.page in (None, page.number) else Answer(answer.question, None, None, None)
            for answer in self.answers
        ]
        regions = [region for region in self.regions if region.page == page.number]
        alone = replace(self, pages=[page], regions=regions, answers=answers)
        return alone.with_entities([entity for entity in self.entities if entity.page == page.number])

    def upright(self) -> Self:
        """Return the document with its pages, regions and answers turned upright. Entities follow their words."""
        pages = {page.number: page for page in self.pages}

        def turned(box: Box, number: int) -> Box:
            return turn(box, pages[number].rotation, pages[number].width, pages[number].height)

        return replace(
            self,
            pages=[page.upright() for page in self.pages],
            regions=[replace(region, box=turned(region.box, region.page)) for region in self.regions],
            answers=[replace(it, box=turned(it.box, it.page)) if it.box and it.page else it for it in self.answers],
        )

    def with_entities(self, entities: Sequence[Entity]) -> Self:
        """Return the document with these entities, and only the links between them."""
        kept = {entity.id for entity in entities}
        links = [link for link in self.links if link.source in kept and link.target in kept]
        return replace(self, entities=entities, links=links)
