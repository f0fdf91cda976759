"""All of a document's short lists, each made once."""

from functools import cache

from wukong_reader.networks.tasks.fields.arithmetic import Numbers
from wukong_reader.networks.tasks.fields.field_lists import field_list
from wukong_reader.networks.tasks.fields.row_lists import anchor_lists, cell_lists
from wukong_reader.networks.tasks.fields.scored import Scored
from wukong_reader.networks.tasks.fields.shortlist import Shortlist


class Shortlists:
    """`cells(slot, anchors)` gives a column's list for each row, since those depend on which anchors are chosen."""

    def __init__(self, scored: Scored) -> None:
        self.scored, self.candidates, self.slots = scored, scored.candidates, scored.slots
        self.fields = [field_list(scored, slot, Numbers(scored, slot)) for slot in self.slots.fields]
        self.anchors: list[Shortlist] = []
        if self.slots.anchor is not None:
            numbers = Numbers(scored, self.slots.anchor)
            self.anchors = anchor_lists(scored, self.slots.anchor, numbers)
            self.cells = cache(lambda slot, anchors: cell_lists(scored, slot, list(anchors), numbers))
