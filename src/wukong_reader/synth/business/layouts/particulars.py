"""What a sender says about itself, in groups that a letterhead, a footer or a note on payment can print."""

from wukong_reader.synth.business.content.parties import printed_iban
from wukong_reader.synth.business.layouts.writer import Pair, Writer
from wukong_reader.synth.business.paper.text import Text, plain

_PLACES = {
    "contacts": {"head": 55, "footer": 70, "nowhere": 5},
    "ids": {"head": 42, "footer": 90, "facts": 8, "nowhere": 3},
    "bank": {"closing": 40, "footer": 64, "totals": 10, "head": 4, "nowhere": 16},
}


def is_printed_at(writer: Writer, group: str, place: str) -> bool:
    """Say whether the sender prints its "contacts", its "ids" or its "bank" in this part of the page."""
    weights: dict[str, float] = dict(_PLACES[group])
    weights["footer"] *= writer.sender.country.chances["footer"]
    if group == "bank" and not writer.sender.party.iban:
        weights["nowhere"] *= 4
    return writer.habits.weighted(f"place of {group}", weights) == place


def address_lines(writer: Writer) -> list[Text]:
    party = writer.sender.party
    lines = [*party.address, party.country_name] if writer.habits.chance("own country", 0.25) else party.address
    is_capital = writer.habits.chance("capital address", 0.45 if party.name.full.isupper() else 0.04)
    return [plain(line.upper() if is_capital else line, "supplier_address") for line in lines]


def contact_pairs(writer: Writer) -> list[Pair]:
    habits = writer.habits
    pairs = [writer.slot_pair("phone", "phone")] * habits.chance("phone", 0.85)
    pairs += [writer.slot_pair("fax", "~phones")] * habits.chance("fax", 0.3)
    web_share = {"typewritten": 0, "receipt": 0.25}.get(writer.sender.layout, 0.68)
    for name in ("mail", "web"):
        if habits.chance(name, web_share):
            pair = writer.slot_pair(name, name)
            pairs.append(pair if habits.chance("keyed web", 0.5) else Pair([], pair.value))
    return pairs


def id_pairs(writer: Writer) -> list[Pair]:
    if not writer.sender.party.vat_id:
        return writer.facts("registry", 1, 1) * writer.habits.chance("registry", 0.3)
    vat_id = [writer.slot_pair("vat_id", "vat_id")] * writer.sender.has_habit("vat_id")
    return writer.habits.shuffled("id order", vat_id + writer.facts("registry", 0, 2))


def bank_pairs(writer: Writer) -> list[Pair]:
    habits = writer.habits
    bank = writer.slot_pair("bank", "bank")
    pairs = [bank if habits.chance("keyed bank", 0.55) else Pair([], bank.value)] * habits.chance("bank name", 0.75)
    if habits.chance("holder", 0.28):
        pairs.insert(habits.pick("holder place", (0, 1)), writer.slot_pair("account_holder", "supplier"))
    has_iban = bool(writer.sender.party.iban) and writer.sender.has_habit("iban")
    if not has_iban or habits.chance("domestic account", 0.2):
        pairs += [writer.fact(template) for template in writer.word("accounts").split(" ; ")]
    pairs += [writer.slot_pair("iban", "iban")] * has_iban
    if habits.chance("bic", 0.8 if has_iban else 0.25):
        pairs.insert(len(pairs) - habits.chance("bic first", 0.2), writer.slot_pair("bic", "bic"))
    if has_iban and habits.chance("second bank", 0.08):
        # The label is the first account, which is the one that a bookkeeper keys.
        pairs.append(Pair([], writer.slots.text("~banks")))
        pairs.append(writer.pair("iban", plain(printed_iban(writer.sender.inventor("second bank")), "other_id")))
    return pairs
