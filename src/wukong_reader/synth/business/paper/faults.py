"""What scanning and OCR do to a sheet's words. Each word keeps its role and its row."""

import math
import unicodedata
from collections.abc import Iterator
from random import Random

from wukong_reader.page.geometry import Box, overlap, union
from wukong_reader.page.spacing import is_unspaced
from wukong_reader.synth.business.paper.sheets import PrintedWord, Sheet
from wukong_reader.synth.business.roles import RANKS, VALUE_ROLES

# The characters of each group are taken for each other.
_LOOKALIKES = (
    *("0OoQD", "1lI|i!", "5Ss", "8B3", "6Gb", "2Z", "ecoa", "nhum", "tfl", "rt", "MNHW", "EF", "gq9", "vyw", "T7I"),
    *("A4R", "PF", "CG(", "UV", "KX", ".,", ":;.", "-~_", "/7l", "€Ee6", "$S5", "£Ef", "%X", "#H", "ßB", "*x"),
    *("票栗", "额颜", "税悦", "价份", "计汁", "称你", "日曰目", "号亏", "合台", "金全", "码玛", "销锁", "单革"),
)
_CONFUSIONS = {character: group.replace(character, "") for group in reversed(_LOOKALIKES) for character in group}
_JUNK = (*"|.,'-_~:;*•°■=/\\^ilI1jrae»«0y", "ii", "..", "--", "Il", "11")
# An engine that knows many scripts reads a smudge as letters of any of them.
_OTHER_SCRIPTS = ("一二三十口日中上人川工士田", "бгджзилпфцчшщыэюя", "βγδζθλξπφψωΔΣΩ", "بتجحدرسعفقكلمن")
_OTHER_SCRIPT_SHARE = 0.25  # This share of the worn scans have such letters.
_LABELLED = frozenset(VALUE_ROLES)
_ASCENDERS = frozenset("bdfhijklt/()[]|$£€%#&@!?'")
_DESCENDERS = frozenset("gjpqy,;()[]|@")


class Scanner:
    """One scan of one document. A worn one, such as a till receipt, tends to have more faults."""

    def __init__(self, random: Random, is_worn: bool) -> None:
        self._random = random
        self._rate = random.choice((0.01, 0.03, 0.06, 0.1, 0.18, 0.3) if is_worn else (0.005, 0.01, 0.02, 0.05, 0.12))
        self._merge_rate = self._rate / 2 if random.random() < 0.85 else random.uniform(0.2, 0.6)
        self._drops_accents = random.random() < 0.3
        self._loses_logo = random.random() < 0.35
        self._has_tight_boxes = random.random() < 0.35
        self._growth = random.uniform(-0.06, 0.12)
        self._jitter = random.uniform(0.01, 0.06)
        self._pixels_a_point = random.choice((100, 150, 200, 200, 300, 300)) / 72
        has_other_script = is_worn and random.random() < _OTHER_SCRIPT_SHARE
        self._other_script = random.choice(_OTHER_SCRIPTS) if has_other_script else ""

    def read(self, sheet: Sheet) -> Sheet:
        words = [part for word in self._merged(sheet.words) for part in self._misread(word)]
        words += self._junk(sheet)
        return self._placed(words, sheet)

    def _merged(self, words: list[PrintedWord]) -> list[PrintedWord]:
        merged: list[PrintedWord] = []
        for word in words:
            if merged and self._random.random() < self._merge_rate and self._may_merge(merged[-1], word):
                first = merged.pop()
                leader = max(first, word, key=lambda part: RANKS[part.role])
                word = leader._replace(text=first.text + word.text, box=union((first.box, word.box)))
            merged.append(word)
        return merged

    def _may_merge(self, first: PrintedWord, second: PrintedWord) -> bool:
        gap = second.box[0] - first.box[2]
        is_next = first.box[1] == second.box[1] and 0 <= gap < 0.7 * (first.box[3] - first.box[1])
        if not is_next or first.row != second.row or is_unspaced(first.text + second.text):
            return False
        labelled = {first.role, second.role} & (_LABELLED - {"currency"})
        if len(labelled) > 1 or (first.text[-1].isdigit() and second.text[0].isdigit() and first.role != second.role):
            return False
        return not labelled or self._random.random() < 0.3

    def _misread(self, word: PrintedWord) -> Iterator[PrintedWord]:
        random = self._random
        is_labelled = word.role in _LABELLED
        if self._loses_logo and word.role == "supplier_alias" and word.pen.size > 14:
            return
        if self._drops_accents and not word.text.isascii() and random.random() < (0.2 if is_labelled else 0.9):
            word = word._replace(text=_without_accents(word.text))
        if random.random() >= self._rate * _exposure(word.role):
            yield word
            return
        fault = random.random()
        if fault < 0.12 and not is_labelled:
            return
        if fault < (0.5 if is_labelled else 0.27) and len(word.text) > 3:
            yield from self._split(word)
            return
        text = self._confused(word.text)
        if not is_labelled and random.random() < self._rate * 2:
            text = self._confused(self._confused(text))
        yield word._replace(text=text)

    def _confused(self, text: str) -> str:
        random = self._random
        index = random.randrange(len(text))
        if text[index] in _CONFUSIONS:
            return text[:index] + random.choice(_CONFUSIONS[text[index]]) + text[index + 1 :]
        return text[:index] + text[index + 1 :] if len(text) > 3 else text

    def _split(self, word: PrintedWord) -> Iterator[PrintedWord]:
        """An amount tends to break at its decimal mark, which may be lost."""
        text = word.text
        mark = max(text.rfind("."), text.rfind(","))
        if 0 < mark < len(text) - 1:
            end, start = self._random.choice(((mark, mark), (mark + 1, mark + 1), (mark, mark + 1)))
        else:
            end = start = self._random.randrange(1, len(text))
        left, top, right, bottom = word.box
        step = (right - left) / len(text)
        yield word._replace(text=text[:end], box=(left, top, left + step * (end - 0.15), bottom))
        yield word._replace(text=text[start:], box=(left + step * (start + 0.15), top, right, bottom))

    def _junk(self, sheet: Sheet) -> list[PrintedWord]:
        """Specks, rules and handwriting are read as words."""
        random = self._random
        junk: list[PrintedWord] = []
        for _ in range(int(random.random() * self._rate * 60 + random.random())):
            model = random.choice(sheet.words)
            text = random.choice(_JUNK)
            if random.random() < 0.3:
                text = "".join(random.choices(_JUNK + tuple("AMWnmuvzk47"), k=random.randint(2, 5)))
            if self._other_script and random.random() < 0.4:
                length = 1 if is_unspaced(self._other_script) else random.randint(1, 4)
                text = "".join(random.choices(self._other_script, k=length))
            height = min(model.box[3] - model.box[1], 14) * random.uniform(0.6, 1.5)
            width = 0.4 * height * len(text)
            left = random.uniform(0, sheet.width - width)
            top = random.uniform(0, sheet.height - height)
            box = (left, top, left + width, top + height)
            level = (word for word in (*sheet.words, *junk) if word.box[3] > top and word.box[1] < top + height)
            if not any(overlap(box, word.box) for word in level):
                junk.append(PrintedWord(text, box, "", "", -1, model.pen))
        return junk

    def _placed(self, words: list[PrintedWord], sheet: Sheet) -> Sheet:
        """Tilt the page, leave a border as a scanner's bed does, and give the boxes in whole pixels."""
        random = self._random
        tilt = math.radians(random.gauss(0, random.choice((0.1, 0.3, 0.8))))
        has_border = random.random() < 0.2
        border = 6 + abs(tilt) * max(sheet.width, sheet.height) / 2
        extra_width = random.uniform(0, 160) * has_border + 2 * border
        extra_height = random.uniform(0, 120) * has_border + 2 * border
        centre_x = sheet.width / 2 + random.uniform(border, extra_width - border)
        centre_y = sheet.height / 2 + random.uniform(border, extra_height - border)
        scale = self._pixels_a_point
        scan = Sheet(math.ceil((sheet.width + extra_width) * scale), math.ceil((sheet.height + extra_height) * scale))
        for word in words:
            left, top, right, bottom = self._inked(word)
            across = (left + right - sheet.width) / 2
            down = (top + bottom - sheet.height) / 2
            shake = (bottom - top) * self._jitter
            x = centre_x + across - tilt * down + shake * (random.random() - 0.5)
            y = centre_y + down + tilt * across + 2 * shake * (random.random() - 0.5)
            half_width = (right - left) / 2
            half_height = (bottom - top + abs(tilt) * (right - left) + shake * random.random()) / 2
            box = (
                max(math.floor((x - half_width) * scale), 0),
                max(math.floor((y - half_height) * scale), 0),
                min(math.ceil((x + half_width) * scale), scan.width),
                min(math.ceil((y + half_height) * scale), scan.height),
            )
            scan.words.append(PrintedWord(word.text, box, word.role, word.value, word.row, word.pen))
        return scan

    def _inked(self, word: PrintedWord) -> Box:
        """Some engines give a word the height of its line, and others only that of its ink."""
        left, top, right, bottom = word.box
        height = bottom - top
        if not self._has_tight_boxes or is_unspaced(word.text):
            return left, top - height * self._growth, right, bottom + height * self._growth
        is_tall = any(letter in _ASCENDERS or letter.isupper() or letter.isdigit() for letter in word.text)
        is_deep = not _DESCENDERS.isdisjoint(word.text)
        return left, top + height * (0.14 if is_tall else 0.32), right, bottom - height * (0.02 if is_deep else 0.2)


def _exposure(role: str) -> float:
    """A label stays the true value, so its words get few faults. A misread description is still plain to see."""
    if role in ("items.description", "currency"):
        return 0.3
    return 0.08 if role in _LABELLED else 1.6


def _without_accents(text: str) -> str:
    letters = unicodedata.normalize("NFD", text.replace("ł", "l").replace("Ł", "L"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
