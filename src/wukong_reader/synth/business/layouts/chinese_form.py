"""China's standard VAT invoice: the older form with its cipher box, and the fully digital one."""

from dataclasses import replace

from wukong_reader.synth.business.content.spelling import chinese_capitals
from wukong_reader.synth.business.content.sums import Charge, TaxMode, tax_of
from wukong_reader.synth.business.layouts.item_table import description_block
from wukong_reader.synth.business.layouts.writer import Writer
from wukong_reader.synth.business.paper.blocks import (
    CENTRE,
    LEFT,
    RIGHT,
    Block,
    blank,
    cells,
    framed,
    paragraph,
    paragraphs,
    spread,
    stack,
)
from wukong_reader.synth.business.paper.fonts import Pen
from wukong_reader.synth.business.paper.sheets import Sheet, sheet_around
from wukong_reader.synth.business.paper.text import Span, Text, plain, with_role
from wukong_reader.synth.business.roles import key_role

_WIDTHS = (146, 60, 34, 50, 80, 80, 40, 70)
_ALIGNS = (LEFT, LEFT, CENTRE, RIGHT, RIGHT, RIGHT, RIGHT, RIGHT)
_ROLES = ("items.description", "", "", "items.quantity", "items.unit_price", "items.amount", "", "")


def chinese_form(writer: Writer) -> list[Sheet]:
    return [_Form(writer).sheet()]


class _Form:
    """The lists of an edition end in its name."""

    def __init__(self, writer: Writer) -> None:
        habits = writer.habits
        self._writer = writer
        self._edition = habits.weighted("edition", {"old": 58, "digital": 42})
        self._pen = Pen(
            habits.pick("form family", ("sans", "serif", "mono")), habits.between("form size", 8, 9.5), leading=1.45
        )

    def sheet(self) -> Sheet:
        writer = self._writer
        buyer_key, seller_key, cipher_key, remarks_key = self._list("captions")
        buyer = [self._upright(buyer_key, "customer"), self._lines("buyer")]
        seller = [self._upright(seller_key, "supplier"), self._lines("seller")]
        remarks = [self._upright(remarks_key, ""), paragraph(writer.sentence("order_sentences"), self._pen, 190)]
        if self._edition == "digital":
            first = _row(buyer + seller, (20, 260, 20, 260))
            last = _row(remarks, (20, 540))
        else:
            cipher = [plain("".join(writer.random.choices("0123456789+-*/<>", k=27))) for _ in range(4)]
            first = _row(
                [*buyer, self._upright(cipher_key, ""), paragraphs(cipher, self._pen, 200)], (24, 310, 20, 206)
            )
            last = _row(seller + remarks, (24, 310, 20, 206))
        foot = spread([paragraph(writer.fill(line), self._pen) for line in self._list("signers")], 500, 10)
        body = stack([self._head(), blank(6), first, self._items(), self._total(), last, blank(5), foot])
        margin = writer.habits.between("form margin", 16, 50)
        return sheet_around(body, margin, margin * 0.7, margin * 0.7)

    def _list(self, name: str) -> tuple[str, ...]:
        return self._writer.lists[f"form_{name}_{self._edition}"]

    def _lines(self, name: str, given: dict[str, Text] | None = None) -> Block:
        return stack([paragraph(self._writer.prose(line, given), self._pen) for line in self._list(name)])

    def _head(self) -> Block:
        writer = self._writer
        digits = writer.inventor.slot(
            "=########" if self._edition == "old" else f"={writer.bill.day:%y}%#2000000#########"
        )
        given = {
            "number": [Span(digits, "invoice_number", digits)],
            "date": writer.slots.day(writer.bill.day, "date", "yyyy年MM月dd日"),
        }
        title = with_role(writer.fill(writer.word(f"form_titles_{self._edition}")), "title")
        is_paper = self._edition == "old" and writer.habits.chance("paper form", 0.55)
        lines = writer.lists["form_head_paper"] if is_paper else self._list("head")
        left, *right = [paragraph(writer.prose(line, given), self._pen) for line in lines]
        blocks = (left, paragraph(title, replace(self._pen, size=17)), stack(right))
        return cells(blocks, (140, 250, 170), (LEFT, CENTRE, LEFT), (2, 6), level=0.5)

    def _items(self) -> Block:
        writer = self._writer
        sums = writer.bill.sums
        headings = [plain(name, key_role(role)) for name, role in zip(self._list("columns"), _ROLES, strict=True)]
        rows = [cells(self._set(headings), _WIDTHS, [CENTRE] * len(_WIDTHS), (3, 1))]
        tax_class = f"*{writer.word('form_classes')}*" * writer.habits.chance("tax classes", 0.75)
        for index, item in enumerate(writer.bill.items):
            texts = [
                plain(item.code, "item_other") * writer.habits.chance("models", 0.4),
                plain(item.unit, "item_other"),
                writer.quantity(item.quantity),
                writer.amount(item.unit_price, "items.unit_price"),
                writer.amount(item.amount, "items.amount"),
                plain(f"{item.rate}%", "item_other"),
                writer.amount(tax_of(Charge(item.amount, item.rate), TaxMode.ADDED), "item_other"),
            ]
            description = description_block(tax_class + item.description, self._pen, _WIDTHS[0] - 6)
            rows.append(replace(cells([description, *self._set(texts)], _WIDTHS, _ALIGNS, (3, 0)), row=index))
        rows.append(blank(max(95 - sum(row.height for row in rows), 4)))
        texts = [
            plain(writer.lists["form_sums"][0], "net.key"),
            *(plain("¥") + writer.amount(amount, role) for amount, role in ((sums.net, "net"), (sums.tax, "tax"))),
        ]
        rows.append(cells(self._set(texts), (146, 304, 110), (CENTRE, RIGHT, RIGHT), (3, 1)))
        return framed(stack(rows))

    def _total(self) -> Block:
        total = self._writer.bill.sums.total
        _, key, figures_key = self._writer.lists["form_sums"]
        figures = [Span(figures_key, "total.key"), Span(" ¥"), *self._writer.amount(total, "total")]
        return _row(self._set([plain(key, "total.key"), plain(chinese_capitals(total)), figures]), (146, 244, 170))

    def _set(self, texts: list[Text]) -> list[Block]:
        return [paragraph(text, self._pen) for text in texts]

    def _upright(self, caption: str, role: str) -> Block:
        return paragraphs(
            [plain(character, key_role(role)) for character in caption], replace(self._pen, leading=1.2), 20
        )


def _row(blocks: list[Block], widths: tuple[float, ...]) -> Block:
    return cells(blocks, widths, [LEFT] * len(blocks), (4, 3), is_ruled=True, level=0.5)
