"""Made-up values and sentences. No person is named: the parties are organisations, departments and roles."""

import datetime
import re
from random import Random

_MONTHS = "January February March April May June July August September October November December"

# A {name} in a phrase stands for any phrase of that name, and a # for any digit.
_PHRASES = {
    "place": "Granite|Harbour|Meadow|Copper|Lantern|Orchard|Summit|Juniper|Estuary|Quarry|Beacon|Thistle|Pebble|Canal",
    "feature": "Ridge|Field|Gate|Bridge|Valley|Point|Mill|Bay",
    "trade": "Freight|Textiles|Instruments|Printing|Foods|Optics|Timber|Ceramics|Packaging|Tooling|Paper|Marine",
    "organisation": "{place} {trade} Ltd|{place} {feature} {trade}|{place} {trade} Group|{place} {trade} Co.",
    "shop": "{place} Market|{place} Cafe|{place} Corner Shop|{place} {feature} Stores|{place} Pantry",
    "street": "1# {place} Road|2## {place} Street|4# {place} Lane|Unit 1#, {place} Park|7 {place} Avenue",
    "town": "{place} {feature} #####|North {feature} #####|Port {place} #####",
    "address": "{street}\n{town}|{street}, {town}|{organisation}\n{street}\n{town}",
    "department": "Accounts|Purchasing|Quality Control|Facilities|Research|Logistics|Customer Care|Legal|Maintenance",
    "role": "{department} Manager|Head of {department}|{department} Lead|Site Supervisor|Duty Officer|Senior Buyer",
    "audience": "All staff|{department} team|{role}|Team leaders|Night shift",
    "phone": "(2##) 555-01##|3##-555-01##|+1 4## 555 01##",
    "email": "orders@example.com|billing@example.com|office#@example.com|desk##@example.com|help@example.com",
    "code": "A#-####|######|KT-####|##/####|R#####|MX##-###",
    "time": "09:1#|10:4#|12:0#|14:3#|16:5#|18:2#",
    "terms": "Net 30|Net 60|14 days|On delivery|End of month",
    "payment": "Cash|Card|Bank transfer|Voucher|Direct debit",
    "priority": "Low|Normal|High|Urgent",
    "status": "Draft|Approved|Under review|Final|On hold",
    "room": "Room 1##|{place} Hall|Building 2#|Main office|{place} depot",
    "carrier": "{place} Freight|{place} Couriers|Own van|Rail freight",
    "weight": "1#.# kg|2## kg|4#.# lb|7.# kg",
    "count": "2|3|4|6|8|1#|2#",
    "grade": "Steel|Brass|Nylon|Oak|Rubber|Glass|Canvas|Coated",
    "part": "brackets|hinges|panels|washers|trays|clamps|rollers|filters|spacers|crates",
    "goods": "{grade} {part}",
    "detail": "1# mm, boxed in tens|cut to length and sealed at both ends|for {site}, as agreed with {department}"
    "|heavy duty, with fixings and a 1# month guarantee|replacing those damaged in transit on {day}",
    "service": "Fitting of {part}|Delivery to {site}|Inspection of {part}|Survey of {topic}|Disposal of old {part}",
    "grocery": "Rye bread|Oat milk|Green tea|Apples|Rice|Soup|Coffee|Lentils|Soap|Honey|Pasta|Butter|Lemons|Candles",
    "topic": "energy use|stock levels|delivery times|water quality|machine wear|storage costs|staff training|repairs",
    "period": "this quarter|last month|over the winter|since the audit|in the first half|during the trial",
    "moved": "rose slightly|fell sharply|held steady|improved|varied widely|recovered",
    "site": "the {place} depot|the main plant|both warehouses|the new workshop|every branch",
    "day": "Monday|Tuesday|Wednesday|Thursday|Friday",
    "subject": "Review of {topic}|Changes to {topic}|Update on {topic}|Plans for {topic} at {site}",
    "remark": "Leave the {part} at the side entrance and call {department} on arrival"
    "|Two of the {part} were damaged in transit and need to be replaced before {day}"
    "|Needed for work on {topic} at {site}|The present {part} are worn and no longer safe to use at {site}",
    "action": "Check the {part} at {site}|Send the figures on {topic} to {department}|Agree a budget for {topic}"
    "|Order more {part} by {day}|Brief the {department} team|Compare {topic} across sites",
    "finding": "Figures for {topic} {moved} {period}.|We measured {topic} at {site} on 1# separate days."
    "|The gap between sites narrowed by 1# percent {period}.|Older {part} account for most of the difference."
    "|Records of {topic} were incomplete, so the estimate is rough.|A longer study would show whether the trend lasts."
    "|Results from {site} point the same way.|No link with {topic} could be found.",
    "courtesy": "Thank you for your enquiry about {topic}.|We are pleased to confirm your order of {part}."
    "|Our {department} team will visit {site} on {day}.|We regret the delay and have taken steps to prevent another."
    "|Please let us know if these arrangements do not suit you.|The revised agreement is enclosed for your records."
    "|We have looked into the matter that you raised {period}.|Your account will be adjusted accordingly.",
    "notice": "From {day}, all requests about {topic} go through {department}.|Please share this with your team."
    "|Access to {site} will be limited while the {part} are replaced.|The earlier guidance no longer applies."
    "|Spending on {topic} {moved} {period}.|Questions can be raised at the briefing on {day}.",
    "minute": "The group discussed {topic} at {site}.|{department} reported that {topic} {moved} {period}."
    "|It was agreed to return to {topic} on {day}.|The previous minutes were accepted without change.",
    "payment note": "Please quote the reference above with your payment.|Goods remain ours until paid for in full."
    "|Late payments carry interest at 1.# percent a month.|Send any queries to {department} within 1# days.",
    "delivery note": "Check the goods before signing.|Report any shortage to {department} within 1# days."
    "|Empty crates are collected on the next visit.|Keep this copy with the shipment.",
    "instruction": "Complete every section and return this sheet to {department}.|Write clearly in dark ink."
    "|Incomplete requests will be sent back.|Allow 1# working days for a decision.|Keep a copy for your own files.",
    "farewell": "Thank you for shopping with us.|Keep this slip for returns.|Open every day from 8 until late."
    "|Unopened goods can be returned within 1# days.|Bring your own bag and save.|We hope to see you again soon.",
    "greeting": "Dear customer,|Dear colleagues,|Dear supplier,|To whom it may concern,",
    "closing": "Yours faithfully,|Kind regards,|Sincerely,|With thanks,",
    "footer": "www.example.com|Printed on recycled paper|For business use only|Revision #.#",
    "series": "North|South|East|West|Depot|Plant|Office|Yard",
}


def phrase(name: str, random: Random) -> str:
    if name == "date":
        return random.choice(date_spellings(random_day(random)))
    if name == "money":
        return money(random.randrange(500, 400_000))
    text = random.choice(_PHRASES[name].split("|"))
    return _fill(text, random)


def distinct(name: str, count: int, random: Random) -> list[str]:
    """Return up to `count` different phrases. Where there are enough patterns, no pattern is repeated either."""
    patterns = _PHRASES[name].split("|")
    chosen = random.sample(patterns, count) if count <= len(patterns) else random.choices(patterns, k=count)
    return list(dict.fromkeys(_fill(pattern, random) for pattern in chosen))


def prose(name: str, sentences: int, random: Random) -> str:
    return " ".join(distinct(name, sentences, random))


def money(cents: int, symbol: str = "") -> str:
    return f"{symbol}{cents // 100:,}.{cents % 100:02}"


def _fill(pattern: str, random: Random) -> str:
    text = re.sub("#", lambda _: str(random.randrange(10)), pattern)
    return re.sub(r"\{(.+?)\}", lambda match: phrase(match[1], random), text)


def random_day(random: Random) -> datetime.date:
    return datetime.date(2018, 1, 1) + datetime.timedelta(random.randrange(2900))


def date_spellings(day: datetime.date) -> tuple[str, ...]:
    # strftime's %B would follow the locale.
    month = _MONTHS.split()[day.month - 1]
    return day.isoformat(), f"{day:%d/%m/%Y}", f"{day.day} {month} {day.year}", f"{month[:3]} {day.day}, {day.year}"
