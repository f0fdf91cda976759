"""Synthetic invoices, credit notes, bills and till receipts, as words and boxes with a role for every word."""

from collections.abc import Sequence
from random import Random

from wukong_reader.errors import SettingsError
from wukong_reader.synth.business.content.bill import make_bill
from wukong_reader.synth.business.content.habits import Habits
from wukong_reader.synth.business.content.languages import LANGUAGES
from wukong_reader.synth.business.content.sender import KINDS, make_sender
from wukong_reader.synth.business.generated import Generated, labelled_document
from wukong_reader.synth.business.layouts.boxed_form import boxed_form
from wukong_reader.synth.business.layouts.chinese_form import chinese_form
from wukong_reader.synth.business.layouts.invoice import invoice
from wukong_reader.synth.business.layouts.receipt import receipt
from wukong_reader.synth.business.layouts.writer import Writer
from wukong_reader.synth.business.roles import COLUMNS, FIELDS, ROLES

__all__ = ["COLUMNS", "FIELDS", "KINDS", "LANGUAGES", "ROLES", "Generated", "make_document"]

_OWN_LAYOUTS = {"receipt": receipt, "boxed_form": boxed_form, "chinese_form": chinese_form}


def make_document(
    seed: int,
    sender: int | None = None,
    languages: Sequence[str] | None = None,
    kinds: Sequence[str] | None = None,
) -> Generated:
    """Make one labelled document. The same arguments give the same document.

    `sender` fixes the country, language, trade, name, ids, layout, keys, conventions and fonts, and `seed` fixes the
    contents. Without a `sender`, each seed has one of its own. `languages` and `kinds` restrict the senders that are
    drawn, so a sender's number means the same sender only under the same restrictions.
    """
    languages = _checked("languages", languages, LANGUAGES)
    kinds = _checked("kinds", kinds, tuple(KINDS))
    owner = f"own-{seed}" if sender is None else f"sender-{sender}"
    issuer = make_sender(Habits(owner), languages, kinds)
    random = Random(f"{owner} {seed}")
    bill = make_bill(issuer, kinds, random)
    lay_out = _OWN_LAYOUTS.get(issuer.layout, invoice)
    sheets = lay_out(Writer(issuer, bill, random))
    file = f"{seed}.pdf" if sender is None else f"{sender}-{seed}.pdf"
    return labelled_document(file, issuer, bill, sheets, random)


def _checked(name: str, chosen: Sequence[str] | None, known: Sequence[str]) -> Sequence[str]:
    if chosen is None:
        return known
    if not chosen or not set(chosen) <= set(known):
        raise SettingsError(f"{name} must be a list of some of {', '.join(known)}, not {chosen!r}")
    return chosen
