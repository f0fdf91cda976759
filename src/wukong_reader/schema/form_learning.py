"""Learning the normal form of a text column, by setting each label beside the words that its document prints."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from wukong_reader.schema.conventions import PrintedValues
from wukong_reader.schema.label_columns import LabelColumn
from wukong_reader.schema.normal_forms import in_form, with_digits
from wukong_reader.schema.parsing import comparable_text
from wukong_reader.settings import NormalForm

MAX_LABELS = 400
MAX_WORDS = 12  # A longer label is copied, and not keyed.
MIN_MENDED = 3  # A habit must give this many more labels their spelling, and twice as many as it spoils.
MIN_SPELLINGS = 2  # different labels, that show how a word is keyed
MIN_MEANING = 0.2  # A word stands for an unlike one only if this share of its uses does.
MIN_SAME_SPELLING = 0.8
_MARKS = ",.-/ "


class _Label(NamedTuple):
    """A label's words, and those of its document with their keys."""

    words: list[str]
    printed: PrintedValues

    @property
    def keys(self) -> list[str]:
        return list(map(comparable_text, self.words))


class _Pair(NamedTuple):
    """A label, and the different texts in its document that it may have been keyed from."""

    label: str
    texts: frozenset[str]


def learn_form(column: LabelColumn) -> NormalForm | None:
    """Return the habits that the labels show, or None if they are keyed as they are printed."""
    labels = [_Label((label.value or label.text or "").split(), printed) for label, printed in column.labels]
    labels = [label for label in labels if len(label.words) <= MAX_WORDS and not label.printed.is_verbatim]
    labels.sort(key=lambda label: (label.words, len(label.printed.text)))
    labels = labels[:: len(labels) // MAX_LABELS + 1]
    digits = _spells_numbers(labels)
    meanings = _meanings(labels, digits)
    form = NormalForm(digits=digits, words=tuple(sorted(meanings.items())))
    pairs = [_Pair(" ".join(label.words), frozenset(_texts(label, form))) for label in labels]
    pairs = [pair for pair in pairs if pair.texts]
    form = _with_case_and_marks(form, pairs)
    return None if form == NormalForm() else form


def _document_words(label: _Label, digits: bool) -> tuple[Sequence[str], Sequence[str]]:
    """Return the words of a label's document, and their keys."""
    if digits not in label.printed.keyed_words:
        words = label.printed.text.split()
        words = with_digits(words) if digits else words
        label.printed.keyed_words[digits] = (words, list(map(comparable_text, words)))
    return label.printed.keyed_words[digits]


def _spells_numbers(labels: Sequence[_Label]) -> bool:
    with_number = [label for label in labels if len(label.words) > 1 and any(map(str.isdigit, label.words))]
    unprinted = [label for label in with_number if " ".join(label.words) not in label.printed.text]
    if len(unprinted) < MIN_MENDED:
        return False
    mended = sum(any(_runs(label.keys, _document_words(label, True)[1])) for label in unprinted)
    return mended >= max(MIN_MENDED, len(with_number) / 10)


def _runs(wanted: Sequence[str], keys: Sequence[str]) -> Iterator[slice]:
    """Yield the runs of keys that spell the wanted ones, however the words are parted."""
    letters = "".join(wanted)
    for start in [index for index, key in enumerate(keys) if letters.startswith(key)]:
        spelled = ""
        for end in range(start, min(start + 2 * len(wanted) + 4, len(keys))):
            spelled += keys[end]
            if spelled == letters:
                yield slice(start, end + 1)
            if len(spelled) >= len(letters):
                break


def _meanings(labels: Sequence[_Label], digits: bool) -> dict[str, str]:
    """Return the printed words that are keyed as others, from the labels that differ from their page in one word."""
    shown: dict[tuple[str, str], list[_Label]] = defaultdict(list)
    shares: dict[tuple[str, str], float] = defaultdict(float)  # of the printed word's uses, added over the documents
    as_keyed = Counter(key for label in labels for key in set(label.keys))
    spellings = Counter(word for label in labels for word in label.words)
    for label in labels:
        keys = _document_words(label, digits)[1]
        if len(label.words) > 1 and not any(_runs(label.keys, keys)):
            differences = Counter(_differences(label.keys, keys))
            for pair in sorted(differences):
                shown[pair].append(label)
                shares[pair] += differences[pair] / keys.count(pair[0])
    meanings: dict[str, str] = {}
    for (printed, keyed), showing in sorted(shown.items(), key=lambda entry: -len(entry[1])):
        different = len({tuple(label.keys) for label in showing})
        if different < MIN_SPELLINGS or as_keyed[printed] >= len(showing) or any(map(str.isdigit, printed + keyed)):
            continue
        is_meant = len(showing) >= MIN_MENDED and shares[printed, keyed] >= MIN_MEANING * len(showing)
        if is_meant or _abbreviates(printed, keyed) or _abbreviates(keyed, printed):
            written = [word for word in spellings if comparable_text(word) == keyed]
            meanings.setdefault(printed, max(written, key=spellings.__getitem__))
    return meanings


def _differences(wanted: Sequence[str], keys: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Yield the printed and the wanted key wherever a run has all of the wanted keys but one."""
    starts = {index - shift for index, key in enumerate(keys) for shift in (0, 1) if key == wanted[shift]}
    for start in starts:
        run = keys[max(start, 0) : start + len(wanted)]
        unlike = [pair for pair in zip(run, wanted, strict=False) if pair[0] != pair[1]]
        if len(run) == len(wanted) and len(unlike) == 1:
            yield unlike[0]


def _abbreviates(short: str, long: str) -> bool:
    letters = iter(long)
    return 1 < len(short) < len(long) and short[0] == long[0] and all(letter in letters for letter in short)


def _texts(label: _Label, form: NormalForm) -> Iterator[str]:
    """Yield the texts that spell a label, without the marks of the sentence around them."""
    words, keys = _document_words(label, form.digits)
    if form.words:
        meanings = {printed: comparable_text(keyed) for printed, keyed in form.words}
        keys = [meanings.get(key, key) for key in keys]
    last = label.words[-1]
    for run in _runs(label.keys, keys):
        text = " ".join(words[run]).lstrip("(“\"'*").rstrip(',;:)”"*')
        yield text if last.endswith(".") else text.rstrip(".")


def _with_case_and_marks(form: NormalForm, pairs: Sequence[_Pair]) -> NormalForm:
    """Try each habit in turn, and keep those that help. A case is tried together with the words that defy it."""
    marks = {mark for pair in pairs for text in pair.texts for mark in text if mark in _MARKS}
    never_keyed = [mark for mark in _MARKS if mark in marks and not any(mark in pair.label for pair in pairs)]
    trials = [form.model_copy(update={"without": mark}) for mark in never_keyed]
    without = "".join(trial.without for trial in trials if _is_better(trial, form, pairs, str.casefold))
    form = form.model_copy(update={"without": without})
    cased = [_with_spellings(form.model_copy(update={"case": case}), pairs) for case in ("title", "upper", "lower")]
    best = max([_with_spellings(form, pairs), *cased], key=lambda trial: sum(_shares_right(trial, pairs, str)))
    return best if _is_better(best, form, pairs, str) else form


def _with_spellings(form: NormalForm, pairs: Sequence[_Pair]) -> NormalForm:
    """Add the words that the labels always spell in one way, which the form would not give them, such as LLC."""
    labels = {pair.label: pair for pair in pairs}.values()
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    missed: Counter[str] = Counter()
    for pair in labels:
        given = [in_form(text, form).split() for text in pair.texts]
        for word in set(pair.label.split()):
            spellings[comparable_text(word)][word] += 1
            missed[word] += word.endswith(".") or any(word not in words for words in given)
    words = dict(form.words)
    for key, counts in spellings.items():
        [(word, count)] = counts.most_common(1)
        # A word of a few names is no habit, and their list will spell it.
        is_common = count >= max(MIN_MENDED, MIN_SAME_SPELLING * counts.total())
        if key.isalpha() and len(key) > 1 and missed[word] >= MIN_SPELLINGS and is_common:
            words.setdefault(key, word)
    return form.model_copy(update={"words": tuple(sorted(words.items()))})


def _is_better(trial: NormalForm, form: NormalForm, pairs: Sequence[_Pair], fold: Callable[[str], str]) -> bool:
    """Each different label counts once, so that one frequent sender sets no habit."""
    before = _shares_right(form, pairs, fold)
    after = _shares_right(trial, pairs, fold)
    gains = {pair.label: new - old for pair, old, new in zip(pairs, before, after, strict=True)}.values()
    mended = sum(gain > 0 for gain in gains)
    return mended >= max(MIN_MENDED, 2 * sum(gain < 0 for gain in gains), len(gains) / 20)


def _shares_right(form: NormalForm, pairs: Sequence[_Pair], fold: Callable[[str], str]) -> list[float]:
    return [
        sum(fold(in_form(text, form)) == fold(pair.label) for text in pair.texts) / len(pair.texts) for pair in pairs
    ]
