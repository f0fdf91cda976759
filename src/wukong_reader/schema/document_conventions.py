"""A document's own language, date order and decimal mark, and how sure they are.

Three things count, as logs of odds. The document's other values weigh most, and its sender's earlier labels nearly as
much. Its signs of origin and the model's locale together weigh less than either.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

from wukong_reader.page import Page
from wukong_reader.schema.conventions import Notation, Weigher
from wukong_reader.schema.habits import EVERYONE, Habits, sender_group
from wukong_reader.schema.kinds import ValueKind
from wukong_reader.schema.origins import FAIR, WEAK, Sign, signs_of_origin

SURE = 2.9  # A reading that leads by less is in doubt. These are odds of about 20 to 1.
LOCALE_COUNTS_AS = 10  # documents, which is just enough to be sure if nothing speaks against it
MAX_PRIOR = 3.5
MAX_ORIGIN = 6.0
MAX_MIXED = 2.0  # in a country where people follow several conventions
SENDER = (0.0, 7.5, 10.0)  # by the number of the sender's labels
MIN_TO_EXPLAIN = 8  # This many labels overrule a sign, as an Australian inbox does the dollar's.


class Conventions:
    """`model_locale` and the `habits` of the model's labels decide only what the document does not.

    A reading is in doubt if it leads by less than `sure`.
    """

    def __init__(
        self, pages: Sequence[Page], model_locale: str, habits: Habits | None = None, sure: float = SURE
    ) -> None:
        self._sure = sure
        self._words = [word.text for page in pages for word in page.words]
        self.text = " ".join(self._words)
        self._model_locale = model_locale
        self.habits = habits or Habits()
        self.signs = signs_of_origin(self.text)
        self.locale = _likeliest_locale(self.signs, model_locale)
        self._priors: dict[Notation, Mapping[str, float]] = {}
        self._readings: dict[tuple[str, str], list[str]] = {}
        self._weighers: dict[Notation, Weigher] = {}

    @cached_property
    def sender(self) -> str:
        clearest = max(self.signs, key=lambda sign: sign.weight, default=None)
        return sender_group(self._words, clearest.locale if clearest and clearest.weight >= WEAK else "")

    def readings(self, kind: ValueKind, text: str) -> list[str]:
        """Return the likeliest value of a text, if it has any, and then another if there is real doubt."""
        if (kind.name, text) not in self._readings:
            self._readings[kind.name, text] = self._read(kind, text)
        return self._readings[kind.name, text]

    def _read(self, kind: ValueKind, text: str) -> list[str]:
        notation = kind.notation
        contested = notation.contested(text, self.locale) if notation else ()
        if not (notation and contested):
            value = kind.parse(text, self.locale)
            other = notation.other_meaning(text, self.locale) if notation and value else None
            return [reading for reading in (value, other) if reading]
        weights = self._weights(notation, contested, text, kind.is_money)
        ranked = sorted(contested, key=lambda convention: -weights[convention])
        likely = [convention for convention in ranked if weights[ranked[0]] - weights[convention] < self._sure]
        values = [kind.parse(text, self.locale_following(notation, convention)) for convention in likely]
        if not any(values):
            # Only the document's own locale may know its currency's symbol.
            values = [kind.parse(text, self.locale)]
        return list(dict.fromkeys(filter(None, values)))[:2]

    def locale_following(self, notation: Notation, convention: str) -> str:
        """Return the document's locale if it has this convention, or else another that has."""
        return self.locale if notation.convention_of(self.locale) == convention else notation.conventions[convention]

    def _weights(self, notation: Notation, contested: Sequence[str], text: str, is_money: bool) -> dict[str, float]:
        if notation not in self._priors:
            self._priors[notation] = self._origin(notation)
            self._weighers[notation] = notation.shown_by(self.text, self.locale)
        origin = self._priors[notation]
        best = max(origin[convention] for convention in contested)
        limit = MAX_MIXED if self._is_mixed(notation) else MAX_ORIGIN
        shown = self._weighers[notation](text, is_money)
        weights = {}
        for convention in contested:
            lead = max(origin[convention] - best, -(MAX_ORIGIN if convention in notation.rare else limit))
            labels = min(self.habits.count(self.sender, convention), len(SENDER) - 1)
            weights[convention] = lead + SENDER[labels] + shown.get(convention, 0.0)
        return weights

    def _origin(self, notation: Notation) -> dict[str, float]:
        """Weigh the conventions by the model's locale and labels, and by the document's signs of origin."""
        of_model = notation.convention_of(self._model_locale)
        counts = {convention: self.habits.count(EVERYONE, convention) + 0.5 for convention in notation.conventions}
        counts[of_model] += LOCALE_COUNTS_AS
        logs = {convention: math.log(count) for convention, count in counts.items()}
        weights = {convention: max(log - max(logs.values()), -MAX_PRIOR) for convention, log in logs.items()}
        expected = {of_model}
        for sign in self.signs:
            convention = notation.convention_of(sign.locale)
            expected.add(convention)
            if self._taught(sign.name, notation) in (None, convention):
                weights[convention] += sign.weight
        for convention, against in notation.rare.items():
            if convention not in expected:
                weights[convention] -= against
        return weights

    def _is_mixed(self, notation: Notation) -> bool:
        groups = [sign.name for sign in self.signs if notation.is_mixed_in(sign.locale)]
        if notation.is_mixed_in(self._model_locale) and self.locale == self._model_locale:
            groups.append(EVERYONE)
        return bool(groups) and not any(self._taught(group, notation) for group in groups)

    def _taught(self, group: str, notation: Notation) -> str | None:
        return self.habits.usual(group, notation.conventions, MIN_TO_EXPLAIN)


def _likeliest_locale(signs: Sequence[Sign], default: str) -> str:
    """A language says more than a currency, so it comes first among the signs, and wins."""
    if signs and signs[0].is_language:
        language = signs[0].locale.partition("_")[0]
        # Another sign may say where the language is spoken, as francs do of German.
        others = [*(sign.locale for sign in signs[1:]), default]
        spoken = [locale for locale in others if locale.startswith(f"{language}_")]
        return next((locale for locale in spoken if locale != signs[0].locale), signs[0].locale)
    weights: dict[str, float] = defaultdict(float, {default: FAIR})
    for sign in signs:
        if sign.weight >= WEAK:
            weights[sign.locale] += sign.weight
    return max(weights, key=weights.__getitem__)
