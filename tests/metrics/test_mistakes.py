from hypothesis import given
from hypothesis import strategies as st

from wukong_reader.metrics.entities import same_place, same_words, tally_entities
from wukong_reader.metrics.mistakes import entity_mistakes, field_mistakes
from wukong_reader.page import Document, Entity, FieldValue, Page, Word

PAGE = Page(1, 200, 10, "px", "test", tuple(Word(str(n), (10 * n, 0, 10 * n + 10, 10), 0) for n in range(20)))
spans = st.lists(st.tuples(st.sampled_from("ab"), st.integers(0, 4), st.integers(1, 3)), max_size=5)


def document(*spans, **fields):
    entities = [Entity.from_words(id, label, PAGE, range(at, at + size)) for id, (label, at, size) in enumerate(spans)]
    labels = {name: FieldValue(text=text) for name, text in fields.items()}
    return Document(file="a", pages=[PAGE], entities=entities, fields=labels)


@given(spans, spans, st.booleans())
def test_each_entity_that_is_scored_as_wrong_is_in_one_mistake(wanted, found, same_ocr):
    gold, predicted = document(*wanted), document(*found)
    right = tally_entities([(gold, predicted)], same_words if same_ocr else same_place).right.total()
    mistakes = entity_mistakes(gold, predicted, same_ocr)
    for side, total in (("gold", len(wanted)), ("predicted", len(found))):
        ids = [entity.id for mistake in mistakes for entity in getattr(mistake, side)]
        assert len(ids) == len(set(ids)) == total - right


def test_mistakes_are_told_apart():
    gold = document(("a", 0, 2), ("a", 2, 1), ("b", 4, 4), ("a", 10, 1))
    predicted = document(("a", 0, 2), ("b", 2, 1), ("b", 4, 1), ("b", 5, 3))
    assert [
        (mistake.kind, [it.text for it in mistake.gold], [it.text for it in mistake.predicted])
        for mistake in entity_mistakes(gold, predicted)
    ] == [
        ("wrong label", ["2"], ["2"]),
        ("wrong bounds", ["4 5 6 7"], ["5 6 7"]),
        ("missed", ["10"], []),
        ("spurious", [], ["4"]),
    ]


def test_a_field_can_be_wrong_absent_or_unwanted():
    predicted = document(("right", 0, 1), ("total", 1, 1), ("extra", 2, 1))
    mistakes = field_mistakes(document(right="0", total="9", date="1/2"), predicted)
    assert [(it.about, it.accepted, [entity.text for entity in it.predicted]) for it in mistakes] == [
        ("date", ("1/2",), []),
        ("extra", (), ["2"]),
        ("total", ("9",), ["1"]),
    ]
    assert field_mistakes(document(), predicted) == []
