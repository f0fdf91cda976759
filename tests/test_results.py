"""The one form of a result, in both directions."""

import json
import random
from dataclasses import fields, replace

import numpy as np
import pytest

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
from wukong_reader.results import Reason, Result, to_json
from wukong_reader.results.record import Record
from wukong_reader.results.renumbering import renumbered
from wukong_reader.results.restoring import from_json

# A field or a table may have any name, including those of the form's own keys.
NAMES = ["items", "taxes", "box", "value", "error", "pages", "candidates", "class", "金额", "a.b"]
TEXTS = ["Total", "1,200.50", "发票", '"\\\n\0', "\ud83d", "\u2028"]
ONLY_OF_DATA_SETS = {"verbatim", "coco_ids", "selected", "csv_style"}


class RandomParts(random.Random):
    def some(self, make):
        return tuple(make() for _ in range(self.randrange(4)))

    def maybe(self, part):
        return self.choice([None, part, part])

    def named(self, make, names=NAMES):
        return {name: make() for name in self.sample(names, self.randrange(4))}

    def text(self):
        return self.choice(TEXTS)

    def box(self):
        return tuple(self.choice([0, 7, self.uniform(0, 999)]) for _ in range(4))

    def confidence(self):
        return self.choice([None, 0.0, self.random()])

    def value(self):
        single = replace(self.single_value(), lookup=self.maybe({"number": self.text()}))
        parts = self.some(lambda: replace(single, value=self.text(), confidence=None, accepted=False))
        several = replace(FieldValue.of_parts(parts), confidence=single.confidence, accepted=single.accepted)
        return self.choice([single, single, several])

    def single_value(self):
        place = [self.maybe(part) for part in (self.text(), self.text(), 2, self.box())]
        return FieldValue(*place, self.confidence(), self.random() < 0.5)

    def familiarity(self):
        nearest = self.some(lambda: Neighbour(self.text(), 1, self.maybe("memo"), self.random()))
        return Familiarity("knn", self.random(), self.random(), self.random(), nearest)

    def page(self, number):
        return Page(
            number,
            self.uniform(1, 999),
            self.uniform(1, 999),
            self.choice(["px", "pt"]),
            self.text(),
            words=self.some(lambda: Word(self.text(), self.box(), self.randrange(9))),
            rotation=self.choice([0, 90]),
            empty_reason=self.maybe("blank"),
            warnings=self.some(lambda: PageWarning("unread", self.text(), self.maybe(self.box()))),
        )

    def entity(self):
        place = {"page": 1, "box": self.box(), "words": self.some(lambda: self.randrange(99))}
        scores = {"confidence": self.confidence(), "familiarity": self.maybe(self.familiarity())}
        return Entity(id=self.randrange(9), label="key", text=self.text(), **place, **scores)

    def candidates(self):
        return self.named(lambda: self.some(self.value))

    def result(self):
        pages = tuple(self.page(number) for number in range(1, self.randint(1, 4)))
        tables = self.named(lambda: self.some(lambda: self.named(self.value)))
        is_routed = self.random() < 0.5
        return Result(
            file=self.text(),
            is_routed=is_routed,
            type=self.maybe("orders") if is_routed else None,
            pages=pages,
            label=self.maybe(Label(self.text(), self.confidence())),
            entities=self.some(self.entity),
            links=self.some(lambda: Link(self.randrange(9), self.randrange(9), self.confidence())),
            regions=self.some(lambda: Region("text", 1, self.box(), self.confidence(), self.maybe(self.familiarity()))),
            answers=self.some(lambda: Answer("Who?", self.text(), 1, self.maybe(self.box()), self.confidence())),
            fields=self.named(self.value, [name for name in NAMES if name not in tables]),
            tables=tables,
            verdict=self.choice(["accept", "review", "uncalibrated"]),
            reasons=self.some(lambda: Reason("unfamiliar", 1, self.text(), self.maybe("total"))),
            familiarity={page.number: self.familiarity() for page in pages if self.random() < 0.5},
            more_rows={table: self.value() for table in tables},
            candidates=self.candidates(),
            row_candidates={table: tuple(self.candidates() for _ in rows) for table, rows in tables.items()},
        )


RESULTS = [RandomParts(seed).result() for seed in range(200)]


def test_the_random_results_use_every_attribute():
    """An attribute that is added to a result or its values must be added to the form, and to these tests."""

    def unused(parts, empty):
        return {
            attribute.name
            for attribute in fields(empty)
            if all(getattr(part, attribute.name) == getattr(empty, attribute.name) for part in parts)
        }

    assert unused(RESULTS, Result(file="", pages=())) == ONLY_OF_DATA_SETS | {"error"}
    assert unused([value for result in RESULTS for value in result.fields.values()], FieldValue()) == set()


@pytest.mark.parametrize(
    "there_and_back",
    [
        lambda document: from_json(json.loads(json.dumps(to_json(document, exact=True)))),
        lambda document: Record.of(document).restore(),
    ],
    ids=["json", "record"],
)
def test_the_exact_form_gives_back_the_same_result(there_and_back):
    failed = Result(file="a.pdf", pages=(), verdict="review", error="a.pdf: is cut off")
    for document in [*RESULTS, failed, Document(file="a.pdf", pages=RESULTS[0].pages)]:
        restored = there_and_back(document)

        # `==` would leave the candidates out.
        assert type(restored) is type(document) and vars(restored) == vars(document)


def test_renumbering_moves_every_page_that_a_result_names():
    def page_numbers(described):
        if isinstance(described, dict):
            own = [described["page"]] if described.get("page") and "similarity" not in described else []
            return own + page_numbers(list(described.values()))
        return [number for part in described for number in page_numbers(part)] if isinstance(described, list) else []

    for result in RESULTS:
        moved = renumbered(result, {1: 11, 2: 12, 3: 13})

        expected = [number + 10 for number in page_numbers(to_json(result, exact=True))]
        assert page_numbers(to_json(moved, exact=True)) == expected
        assert list(moved.familiarity) == [number + 10 for number in result.familiarity]


def test_a_printed_result_is_printed_the_same_again():
    for result in RESULTS:
        printed = json.dumps(result.to_json())

        assert json.dumps(from_json(json.loads(printed)).to_json()) == printed


def test_the_printed_form_is_the_exact_one_rounded_and_without_what_a_review_needs():
    rate = FieldValue("19", "19%", 1, (np.float32(0.5), 2.004, 3.456, 4), 0.123456, np.True_)
    result = Result(file="a", pages=(), tables={"taxes": [{"rate": rate}]}, more_rows={"taxes": FieldValue()})
    expected = {"value": "19", "text": "19%", "page": 1, "box": [0.5, 2, 3.46, 4], "confidence": 0.1235}

    printed = result.to_json()
    exact = to_json(Record.of(result).restore(), exact=True)

    assert printed["fields"] == {"taxes": [{"rate": expected | {"accepted": True}}]}
    assert exact["fields"]["taxes"][0]["rate"]["box"] == [0.5, 2.004, 3.456, 4]
    assert list(exact) == [*printed, "candidates", "row_candidates", "more_rows"]


def test_only_a_page_that_had_an_image_is_drawn():
    page = RandomParts(0).page(1)
    document = Document(file="a.pdf", pages=(page, replace(page, number=2, load_image=print)))

    without, with_image = Record.of(document).restore(draw=lambda *place: place).pages

    assert without.load_image is None and with_image.load_image() == ("a.pdf", 2)
