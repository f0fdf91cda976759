"""Text whose parts know their roles, and its division into words."""

from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from wukong_reader.page.spacing import word_spans
from wukong_reader.synth.business.roles import RANKS


class Span(NamedTuple):
    """A run of characters. `value` is the label that it prints, in the form in which that is keyed."""

    text: str
    role: str = ""
    value: str = ""


Text = list[Span]


class Piece(NamedTuple):
    """A word, the number of spaces before it, and the span that gives it its role."""

    text: str
    spaces: int
    source: Span


def plain(text: str, role: str = "") -> Text:
    return [Span(text, role)]


def joined(texts: Iterable[Text], separator: str = " ") -> Text:
    """Join the texts that are not empty."""
    spans: Text = []
    for text in filter(None, texts):
        spans += [Span(separator), *text] if spans else text
    return spans


def with_role(text: Text, role: str) -> Text:
    """Give the role to the spans that have none."""
    return [span if span.role else Span(span.text, role) for span in text]


def in_capitals(text: Text) -> Text:
    """Labelled values keep their case, so that they stay as they are keyed."""
    return [span if span.value else Span(span.text.upper(), span.role) for span in text]


def characters_of(text: Text) -> str:
    return "".join(span.text for span in text)


def pieces(text: Text) -> Iterator[Piece]:
    """Divide the text as reading does, so that each Chinese character is a word."""
    characters = characters_of(text)
    ends = list(accumulate(len(span.text) for span in text))
    index = 0
    previous_end = 0
    for start, end in word_spans(characters):
        while ends[index] <= start:
            index += 1
        source = text[index]
        while ends[index] < end:
            index += 1
            if text[index].text and RANKS[text[index].role] > RANKS[source.role]:
                source = text[index]
        yield Piece(characters[start:end], start - previous_end, source)
        previous_end = end
