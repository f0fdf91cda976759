"""Wording one document's values in its sender's language and notation, as text that knows its roles."""

import re
from decimal import Decimal
from random import Random
from typing import NamedTuple

from wukong_reader.synth.business.content.bill import Bill
from wukong_reader.synth.business.content.inventor import SLOT, Inventor
from wukong_reader.synth.business.content.notation import places_of
from wukong_reader.synth.business.content.sender import Sender
from wukong_reader.synth.business.layouts.slots import Slots
from wukong_reader.synth.business.layouts.style import make_style
from wukong_reader.synth.business.paper.text import Span, Text, in_capitals, plain, with_role
from wukong_reader.synth.business.roles import RANKS, VALUE_ROLES, key_role

# In a sentence, the last words before one of these values count as its key.
_KEYED_IN_SENTENCES = frozenset(VALUE_ROLES) - {"supplier", "customer", "currency"}
_LAST_WORDS = re.compile(r"(?:\S+\s+)?\S+\s*$")


class Pair(NamedTuple):
    key: Text
    value: Text
    is_strong: bool = False


class Writer:
    """Choices through `habits` are the same in all of a sender's documents, and those through `random` are not."""

    def __init__(self, sender: Sender, bill: Bill, random: Random) -> None:
        self.sender = sender
        self.bill = bill
        self.random = random
        self.habits = sender.habits
        self.lists = sender.lists
        self.style = make_style(sender)
        self.inventor = Inventor(sender.country, sender.lists, random)
        self.slots = Slots(sender, bill, self.inventor)
        self.amount = self.slots.amount
        capital_share = 0.45 if sender.layout in ("receipt", "typewritten") else 0.16
        self._has_capital_keys = self.habits.chance("capital keys", capital_share)

    def usable(self, name: str) -> list[str]:
        """Return a list's templates, without those that need a value which this document lacks."""
        return [template for template in self.lists[name] if self.slots.absent.isdisjoint(SLOT.findall(template))]

    def word(self, name: str, variant: str = "") -> str:
        """Return the sender's own entry of a list. Another `variant` is another choice from the same list."""
        return self.habits.favourite(f"word {name} {variant}", self.lists[name])

    def fill(self, template: str, given: dict[str, Text] | None = None) -> Text:
        text: Text = []
        for index, part in enumerate(SLOT.split(template)):
            if index % 2:
                text += given[part] if given and part in given else self.slots.text(part, template)
            elif part:
                text.append(Span(part))
        return text

    def sentence(self, name: str, given: dict[str, Text] | None = None) -> Text:
        """Return the sender's own sentence from a list, or nothing if none suits this document."""
        templates = self.usable(name)
        return self.prose(self.habits.pick(f"sentence {name}", templates), given) if templates else []

    def sentences(self, name: str, fewest: int, most: int) -> list[Text]:
        return [self.prose(template) for template in self.habits.some(name, self.usable(name), fewest, most)]

    def prose(self, template: str, given: dict[str, Text] | None = None) -> Text:
        text: Text = []
        for span in self.fill(template, given):
            follows_words = span.role in _KEYED_IN_SENTENCES and text and not text[-1].role
            if follows_words and (last := _LAST_WORDS.search(text[-1].text)):
                words = text.pop().text
                text += [Span(words[: last.start()]), Span(last[0], key_role(span.role))]
            text.append(span)
        return text

    def key(self, name: str, role: str = "", variant: str = "", given: dict[str, Text] | None = None) -> Text:
        """Return the key of a value with this role, without a colon."""
        text = self.fill(self.word(name, variant), given)
        second_lists = self.sender.second_lists
        if second_lists and "{" not in (second := second_lists[name][0]) and second != self.word(name, variant):
            text += plain(self.habits.pick("bilingual mark", (" / {}", "/{}", " ({})")).format(second))
        return self.cased(with_role(text, key_role(role)))

    def cased(self, text: Text) -> Text:
        return in_capitals(text) if self._has_capital_keys else text

    def pair(self, name: str, value: Text, variant: str = "", is_strong: bool = False) -> Pair:
        return Pair(self.key(name, role_of(value), variant), value, is_strong)

    def slot_pair(self, name: str, slot: str, variant: str = "") -> Pair:
        return self.pair(name, self.slots.text(slot), variant)

    def fact(self, template: str) -> Pair:
        """Make a pair from a template such as "Room = {=%##}"."""
        key, _, value_template = template.partition(" = ")
        value = self.fill(value_template)
        return Pair(self.cased(with_role(self.fill(key), key_role(role_of(value)))), value)

    def facts(self, name: str, fewest: int, most: int) -> list[Pair]:
        return [self.fact(template) for template in self.habits.some(name, self.usable(name), fewest, most)]

    def quantity(self, value: Decimal, least_places: int = 0) -> Text:
        digits = self.sender.notation.number(value, max(places_of(value), least_places))
        return [Span("-" * (value < 0) + digits, "items.quantity", f"{value.normalize():f}")]


def role_of(value: Text) -> str:
    return max((span.role for span in value), key=RANKS.__getitem__, default="")
