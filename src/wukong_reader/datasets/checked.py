"""Which labels a person has checked. The rest are a model's own output, which it always agrees with.

Those still train, but their documents are `selected`, and so they test nothing.
"""

import logging
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from wukong_reader.errors import InputError
from wukong_reader.page import Document
from wukong_reader.schema.table_names import CHECKED

log = logging.getLogger(__name__)

Prediction = TypeVar("Prediction")

MARK_ROWS = f"put an x in the column `{CHECKED}`"
MARK_LINES = f'add "{CHECKED}": true'
_WHICH = "Check a whole batch or a random part of it, and not only the doubtful rows"
_MAX_NAMED = 3

# Excel saves TRUE and FALSE in its own language.
_TICKS = re.compile(
    "[x×✓✔☑☒✅√👍+1y是对済○〇]|1[.]0|yes|ja|oui|s[iíì]|sim|tak|ano|igen|evet|да|はい|"
    "true|wahr|vrai|verdadero|verdadeiro|vero|waar|prawda|pravda|sant|sand|истина"
)
_DONE = re.compile("ok|okay|done|checked|verified|reviewed|corrected|fixed|geprüft|erledigt|vérifié|revisado")
_NOT_DONE = re.compile(
    "[-–—?☐✗✘❌0nf否未]|0[.]0|no|not|nein|non|ne[eijm]?|nie|n[aã]o|ei|hayır|нет|いいえ|"
    "false|falsch|faux|falso|onwaar|fałsz|nepravda|falskt?|ложь|"
    "n[/.]?a|nan|nil|none|null|nok|ko|bad|off|tb[cd]|wip|todo|open|offen|pending|later|skip|unchecked"
)
_INITIALS = re.compile(r"(?:[a-zà-žа-я]\.? ?){1,3}")
_DATE = re.compile(r"\d{1,4}[-./]\d{1,2}[-./]\d{1,4}(?:[ t]\d\d?:\d\d(?::\d\d)?)?")


def is_tick(text: str) -> bool:
    return bool(_TICKS.fullmatch(_plain(text)))


def says_checked(text: str | None) -> bool | None:
    """Return what a mark says, or None if that is not clear. Initials and a date say that the row was checked."""
    plain = _plain(text or "")
    undated = _DATE.sub("", plain).strip(" ,()")
    if not undated:
        return bool(_DATE.search(plain))
    if _NOT_DONE.fullmatch(undated):
        return False
    if _TICKS.fullmatch(undated) or _DONE.fullmatch(undated) or _INITIALS.fullmatch(undated):
        return True
    return None


def _plain(text: str) -> str:
    """An emoji may come with a variation selector."""
    return text.replace("\ufe0f", "").strip().rstrip(".!").casefold()


def mark_of_line(line: Mapping[str, Any]) -> str | None:
    """Return the mark of a line of JSON Lines, or None if a person keyed the line, so that it needs none."""
    if line.get(CHECKED) is not None:
        return str(line[CHECKED])
    fields = line.get("fields")
    values = fields.values() if isinstance(fields, dict) else ()
    is_predicted = "verdict" in line or any(isinstance(value, dict) and "confidence" in value for value in values)
    return "" if is_predicted else None


def is_checked(mark: str | None) -> bool:
    """Labels with no place for a mark were keyed by a person."""
    return mark is None or bool(says_checked(mark))


def report_marks(source: str | Path, marks: Sequence[str | None], how: str) -> None:
    """Say how many rows are checked, unless a person keyed them all. `how` says how to mark one."""
    if all(mark is None for mark in marks):
        return
    if unclear := sorted({mark for mark in marks if mark and says_checked(mark) is None}):
        named = ", ".join(map(repr, unclear[:_MAX_NAMED]))
        log.warning("%s: a mark such as %s does not count as checked; %s", source, named, how)
    checked = sum(map(is_checked, marks))
    counted = f"{source}: {checked} of {len(marks)} rows are checked"
    if checked == len(marks):
        log.info("%s. For a fair test they must be a whole or random batch, and not only the doubtful rows", counted)
    else:
        log.warning("%s. The others train, but test nothing. %s; %s once every value is right", counted, _WHICH, how)


def none_checked(source: str | Path, outcome: str) -> InputError:
    return InputError(
        source,
        f"{outcome}, since no document is from a random sample that a person has checked, and a model always agrees "
        f"with its own output. {_WHICH}; then {MARK_ROWS}, or in JSON Lines {MARK_LINES}. "
        "Of a store, only the audited documents count",
    )


def checked_pairs(
    pairs: Sequence[tuple[Document, Prediction]], source: str | Path
) -> list[tuple[Document, Prediction]]:
    """Return the pairs that can be scored, and say how many cannot."""
    checked = [(gold, predicted) for gold, predicted in pairs if not gold.selected]
    if pairs and not checked:
        raise none_checked(source, "cannot be scored")
    if left_out := len(pairs) - len(checked):
        log.warning("%s: left out %d of %d documents, which are not checked in full", source, left_out, len(pairs))
    return checked
