"""What the splitter keeps of a page: its paper, its number, its heading, and how its text begins and ends."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from wukong_reader.page import Page
from wukong_reader.pipeline.splitting.page_numbers import PageNumber, printed_number
from wukong_reader.pipeline.text_rows import WORD, Line, is_mostly_prose, is_prose, rows_of
from wukong_reader.pipeline.titles import ANY_KIND, is_short

HEAD = 0.4  # A document names itself and its number within this share of the page.
MARGIN_ROWS = 3  # Running heads and feet lie within these.
FEW_WORDS = 20
MAX_COVER_WORDS = 40
FOOT_ROWS = 2
SIGNATURE_ROWS = 10
MAX_PROSE_ABOVE_TITLE = 2  # rows

_DIGITS = re.compile(r"\d+")
_CODE = re.compile(r"(?<![\w.,/-])(?=(?:[A-Z/_-]*\d){3})[A-Z\d][A-Z\d/_-]*(?![\w/-]|[.,:]\d)")
_DATE = re.compile(r"\d{1,4}[/-]\d{1,2}[/-]\d{1,4}|(?:19|20)\d\d")
_NUMBER_SIGN = r"(?:number|n[ou]mm?[eé]ro?|num|n[or]|n ?[°º]|id|#|号 ?码?|番 ?号)"
_NUMBER_KEY = re.compile(
    rf"(?:{_NUMBER_SIGN}\W+(?:de |di )?)?(?:{ANY_KIND.pattern}|rechnungs?|factuur|faktura|beleg)\W*{_NUMBER_SIGN}?\W*$",
    re.IGNORECASE,
)
_CLAUSE = re.compile(
    r"(?:(?:section|article|§) ?)?(?:\(?[a-z]\)|\([ivx]+\)|(?:[2-9]|\d\d)(?:\.\d+)*[.)]?) ", re.IGNORECASE
)
_PRINTED_DATE = re.compile(r"\d{1,4}[./-]\d{1,2}[./-]\d{2}|\b(?:19|20)\d\d(?!\d)")
_GREETING = re.compile(
    r"(?m)^(?:Dear |(?:Ladies and )?Gentlemen|Sehr geehrte|Madame,|Monsieur,|Estimad|Geachte|尊敬的)"
)
_CONTINUED = re.compile(
    r"\((?:continued|cont.d|suite)\)|continued (?:on|from) (?:next|previous|page)|(?:carried|brought) forward|"
    r"übertrag\b|fortsetzung|à reporter|suma y sigue|riporto|续页",
    re.IGNORECASE,
)
_CONTENTS = re.compile(r"(?i)(?:table of )?contents\b|inhaltsverzeichnis|sommaire|table des matières|índice|目 ?录")
_ANNEX_WORD = re.compile(r"(?i:exhibit|schedule|ann?ex[eo]?|appendix|attachment|anlage|anhang|allegato|bijlage|附件)")
_ANNEX = re.compile(rf"{_ANNEX_WORD.pattern} ?(?:[A-Z]|[IVX]+|\d)(?!\w|\.\w)")
_AMOUNT = re.compile(r"\d[.,]\d\d(?!\d)|[$€£¥] ?\d")
_SIGNATURE = re.compile(
    r"/s/|_{8}|\b(?:signature:|signed:|by:|title:|sincerely|yours (?:truly|faithfully)|truly yours|regards,|"
    r"unterschrift|freundlichen grü|cordialement|atentamente|cordiali saluti|vriendelijke groet)|签字|盖章",
    re.IGNORECASE,
)
_SENTENCE_END = tuple('.!?:”")。')


@dataclass(frozen=True)
class Traits:
    """`paper` is the upright page's width and height, and `text_height` a share of that height.

    `numbers` has the document's own numbers, such as an invoice's, by their keys. `codes` has all that look like one.
    `margins` has the first and the last lines without their digits. `names` are the words that always have a capital.
    Front matter is a cover or a table of contents. `text_end` is how far down the page its text goes, without the foot.
    """

    paper: tuple[float, float]
    text_height: float
    is_sparse: bool
    words: frozenset[str]
    names: frozenset[str]
    margins: frozenset[str]
    codes: frozenset[str]
    numbers: dict[str, str]
    page_number: PageNumber | None
    title: str | None
    is_front_matter: bool
    is_annex: bool
    is_dated: bool
    greets: bool
    is_continued: bool
    will_continue: bool
    begins_within_text: bool
    ends_within_sentence: bool
    is_signed: bool
    text_end: float
    is_prose: bool


def traits_of(page: Page) -> Traits:
    """The page must have words."""
    page = page.upright()
    rows = rows_of(page)
    texts = [" ".join(line.text for line in row) for row in rows]
    head = [row for row in rows if row[0].box[1] < HEAD * page.height]
    whole_text = "\n".join(texts)
    head_text = "\n".join(texts[: len(head)])
    words = set(WORD.findall(whole_text))
    margins = (line.text for row in (*rows[:MARGIN_ROWS], *rows[-MARGIN_ROWS:]) for line in row)
    title = _title(head)
    is_signed = any(_SIGNATURE.search(text) for text in texts[-SIGNATURE_ROWS:])
    is_annex = any(map(_ANNEX.match, texts[:2]))
    is_cover = title is not None and not is_signed and not is_annex and _is_bare(texts)
    return Traits(
        paper=(page.width, page.height),
        text_height=median(word.box[3] - word.box[1] for word in page.words) / page.height,
        is_sparse=len(page.words) < FEW_WORDS,
        words=frozenset(map(str.casefold, words)),
        names=frozenset(word.casefold() for word in words if word[0].isupper() and word.casefold() not in words),
        margins=frozenset(_DIGITS.sub("", text) for text in margins if WORD.search(text)),
        codes=frozenset(code for code in _codes(whole_text) if len(code) > 4),
        numbers=_own_numbers(head),
        page_number=printed_number([[line.text for line in row] for row in rows]),
        title=title,
        is_front_matter=is_cover or bool(_CONTENTS.match(texts[0])),
        is_annex=is_annex,
        is_dated=bool(_PRINTED_DATE.search(head_text)),
        greets=bool(_GREETING.search(head_text)),
        is_continued=bool(_CONTINUED.search(head_text)),
        will_continue=bool(_CONTINUED.search("\n".join(texts[len(head) :]))),
        begins_within_text=_begins_within_text(texts[0]),
        ends_within_sentence=_ends_within_sentence(texts),
        is_signed=is_signed,
        text_end=rows[max(len(rows) - 1 - FOOT_ROWS, 0)][0].box[3] / page.height,
        is_prose=is_mostly_prose(rows),
    )


def _is_bare(texts: Sequence[str]) -> bool:
    """Return whether a page has little text, and no amount. A heading's number, such as 10.25, is none."""
    if sum(len(text.split()) for text in texts) > MAX_COVER_WORDS:
        return False
    return not any(_AMOUNT.search(text) and not (ANY_KIND.search(text) or _ANNEX_WORD.match(text)) for text in texts)


def _codes(text: str) -> list[str]:
    return [code for code in _CODE.findall(text) if not _DATE.fullmatch(code)]


def _own_numbers(rows: Sequence[Sequence[Line]]) -> dict[str, str]:
    """A number follows its key in the same row, or stands under it."""
    numbers: dict[str, str] = {}
    for above, row in zip([(), *rows], rows, strict=False):
        before = ""
        for line in row:
            for code in _codes(line.text)[:2]:
                keys = [f"{before} {line.text.partition(code)[0]}"]
                if line.text == code:
                    keys += [over.text for over in above if over.box[0] < line.box[2] and line.box[0] < over.box[2]]
                key = next(filter(None, (_NUMBER_KEY.search(text[-40:]) for text in keys)), None)
                if key:
                    numbers.setdefault(" ".join(WORD.findall(key[0].casefold())), code)
            before = line.text
    return numbers


def _title(rows: Sequence[Sequence[Line]]) -> str | None:
    """Return the kind of document that a short line names, unless the line is a part of a sentence."""
    prose_rows = 0
    for row in rows:
        prose_rows += any(is_prose(line.text) and not line.text.isupper() for line in row)
        if prose_rows > MAX_PROSE_ABOVE_TITLE:
            break
        for line in row:
            named = ANY_KIND.search(line.text)
            is_sentence = line.text[0].islower() or line.text.endswith((".", ",", ";")) or _CLAUSE.match(line.text)
            if named and is_short(line) and not is_sentence and not named[0].islower():
                return named[0].casefold()
    return None


def _begins_within_text(first_row: str) -> bool:
    first_word = first_row.split()[0]
    if first_word.isalpha() and first_word.islower():
        return is_prose(first_row) or first_row.endswith(".")
    return bool(_CLAUSE.match(first_row)) and (is_prose(first_row) or first_row.endswith("."))


def _ends_within_sentence(texts: Sequence[str]) -> bool:
    """The last row may be the page's number."""
    last = next((text for text in texts[:-3:-1] if WORD.search(text)), "")
    return is_prose(last) and not last.endswith(_SENTENCE_END) and not _DIGITS.search(last[-20:])
