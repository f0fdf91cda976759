"""Finding an earlier document with the same sender and number.

A schema does not say which field is the document's number, and an order's or a customer's number recurs by right. So
two documents that share an identifier are the same in only two cases:

- They are *copies*: their dates and amounts agree as well.
- One is *reissued*: the field is known to be the number, by its name or because its values hardly ever recur.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property

from rapidfuzz import fuzz

from wukong_reader.extraction.senders import Signatures
from wukong_reader.page import Document
from wukong_reader.schema.kinds import ValueKind, kind_of
from wukong_reader.schema.names import looks_like_a_name, parse_name, printed_clues
from wukong_reader.store import identifiers
from wukong_reader.store.documents import Store
from wukong_reader.store.identifiers import identifiers_of
from wukong_reader.store.review import Review
from wukong_reader.store.rows import NoSuchDocumentError

MIN_SEEN = 20  # documents, before a field's variety shows anything
MIN_VARIETY = 0.97
MIN_NAME_LIKENESS = 85

_DOCUMENT = "invoice|inv|receipt|bill|document|doc|credit.?note|rechnung|beleg|facture|factura|fattura|factuur|faktura"
_NUMBER = "number|num|no|nr|id|nummer|numero|número|numéro|n°|#"
_OWN_NUMBER = re.compile(
    rf"(?:{_DOCUMENT})s?[\W_]*(?:{_NUMBER})?\.?|(?:{_NUMBER})[\W_]*(?:de[\W_]*)?(?:{_DOCUMENT})|{_NUMBER}|发票号码?"
)


class Duplicates:
    def __init__(self, store: Store) -> None:
        self._store = store

    def original_of(self, id: int, review: Review, with_pages: Callable[[], Document]) -> int | None:
        """Return the earliest document that this one repeats. The pages are fetched only if an identifier matches."""
        with_pages = cache(with_pages)
        originals = []
        for field, value in identifiers_of(review).items():
            pairs = list(self._pairs(id, review, with_pages, field, value))
            # An identifier that two different documents of the sender have already is not its documents' number.
            recurs = sum(not pair.facts_agree and pair.is_of_one_sender for pair in pairs[:3]) > 1
            for pair in reversed(pairs):
                if pair.is_copy(field) or (not recurs and pair.is_reissue(field) and self._is_number(field)):
                    originals.append(pair.earlier_id)
                    break
        return min(originals, default=None)

    def _pairs(
        self, id: int, review: Review, with_pages: Callable[[], Document], field: str, value: str
    ) -> Iterator["_Pair"]:
        with self._store.database.reading() as db:
            holders = identifiers.holders(db, field, value)
        for other in holders:
            with suppress(NoSuchDocumentError):
                summary, earlier, _ = self._store.fetch(other)
                if earlier and id not in (other, summary.duplicate_of) and _may_be_alike(earlier, review):
                    yield _Pair(review, with_pages, other, earlier, self._store)

    def _is_number(self, field: str) -> bool:
        if _is_named_as_number(field):
            return True
        with self._store.database.reading() as db:
            seen, different = identifiers.variety(db, field)
        return seen >= MIN_SEEN and different >= MIN_VARIETY * seen


class _Pair:
    """A document, and an earlier one that has one of its identifiers."""

    def __init__(
        self, review: Review, with_pages: Callable[[], Document], earlier_id: int, earlier: Review, store: Store
    ) -> None:
        self.earlier_id = earlier_id
        self._review = review
        self._with_pages = with_pages
        self._earlier = earlier
        self._store = store

    def is_copy(self, field: str) -> bool:
        """A rescan may have a name misread, so either the layout or a name is enough for the sender."""
        if not self.facts_agree or self._is_told_apart(field):
            return False
        return self._looks_alike or (bool(self._names_agree) and all(self._names_agree))

    def is_reissue(self, field: str) -> bool:
        return not self._is_told_apart(field) and self.is_of_one_sender

    @cached_property
    def facts_agree(self) -> bool:
        """Amounts alone are not enough, since a subscription has the same ones each month."""
        dates = [ours == theirs for ours, theirs in self._values(lambda kind: kind.is_ordered and not kind.adds_up)]
        amounts = self._values(lambda kind: kind.is_money)
        same_amounts = [ours == theirs for ours, theirs in amounts if (ours + theirs).strip("0.")]
        return bool(dates) and _mostly(dates) and _mostly(same_amounts)

    @cached_property
    def is_of_one_sender(self) -> bool:
        """Many senders share a layout, and each has an invoice 1001. So no name or printed id may speak against it."""
        if not all(self._names_agree) or not self._looks_alike:
            return False
        ours = _clues(self._with_pages())
        theirs = _clues(self._earlier_document)
        return ours <= theirs or theirs <= ours

    def _is_told_apart(self, shared: str) -> bool:
        """Another identifier that differs is taken for the number, unless only the shared one is named as such."""
        theirs = identifiers_of(self._earlier)
        differing = [
            field for field, value in identifiers_of(self._review).items() if theirs.get(field, value) != value
        ]
        return bool(differing) and (not _is_named_as_number(shared) or any(map(_is_named_as_number, differing)))

    @cached_property
    def _names_agree(self) -> list[bool]:
        texts = self._values(lambda kind: kind.is_free_text)
        names = [(ours, theirs) for ours, theirs in texts if looks_like_a_name(ours) and looks_like_a_name(theirs)]
        return [_is_one_name(ours, theirs) for ours, theirs in names]

    @cached_property
    def _looks_alike(self) -> bool:
        return Signatures.of([self._earlier_document]).knows(self._with_pages())

    @cached_property
    def _earlier_document(self) -> Document:
        with suppress(NoSuchDocumentError):
            if review := self._store.fetch(self.earlier_id, with_pages=True).review:
                return review.result
        return self._earlier.result

    def _values(self, is_wanted: Callable[[ValueKind], bool]) -> list[tuple[str, str]]:
        """Return the two values of each field of some kinds that both documents have."""
        pairs = []
        for spec in self._review.model.fields:
            ours = self._review.current.fields[spec.name]
            theirs = self._earlier.current.fields.get(spec.name)
            if is_wanted(kind_of(spec)) and ours.value and theirs and theirs.value:
                pairs.append((ours.value, theirs.value))
        return pairs


def _may_be_alike(earlier: Review, review: Review) -> bool:
    """An invoice repeats its order's number and amounts. A model that was served alone may have read either type."""
    return earlier.model.type == review.model.type or None in (earlier.model.type, review.model.type)


def _is_named_as_number(field: str) -> bool:
    return bool(_OWN_NUMBER.fullmatch(field.casefold()))


def _is_one_name(ours: str, theirs: str) -> bool:
    first = parse_name(ours)
    second = parse_name(theirs)
    return not first.contradicts(second) and fuzz.ratio(first.key, second.key) >= MIN_NAME_LIKENESS


def _mostly(agreements: Sequence[bool]) -> bool:
    return 2 * sum(agreements) >= len(agreements)


def _clues(document: Document) -> set[str]:
    return printed_clues(" ".join(word.text for page in document.pages for word in page.words))
