import pytest

from wukong_reader.datasets.label_checks import label_counts, label_warnings, predicts_nothing
from wukong_reader.page import Answer, Document, Entity, FieldValue, Label, LabelKind, Region

BOX = (0, 0, 1, 1)


def document(**labels):
    return Document(file="a.pdf", pages=(), **labels)


LABELLED = document(
    label=Label("memo"),
    entities=[Entity(id=id, label=name, text="", page=1, box=BOX, words=()) for id, name in enumerate("aab")],
    regions=[Region("table", 1, BOX)],
    answers=[Answer("Who?", "Accounts", 1, BOX), Answer("When?", None, None, None)],
    fields={"total": FieldValue(text="0"), "order": FieldValue()},
    tables={"items": [{"amount": FieldValue(text="1"), "unit": FieldValue()}, {"amount": FieldValue(text="2")}]},
)
NOTHING = document(
    answers=[Answer("Who?", None, None, None)], fields={"total": FieldValue(confidence=0.9)}, tables={"items": []}
)


@pytest.mark.parametrize(
    ("kind", "counts"),
    [
        (LabelKind.ENTITIES, {"a": 4, "b": 2}),
        (LabelKind.CLASSES, {"memo": 2}),
        (LabelKind.REGIONS, {"table": 2}),
        (LabelKind.ANSWERS, {}),
        (LabelKind.VALUES, {"total": 2, "order": 0, "items.amount": 4, "items.unit": 0}),
    ],
)
def test_each_kind_of_label_is_counted(kind, counts):
    assert dict(label_counts([LABELLED, document(), LABELLED], kind)) == counts


def test_sound_labels_get_no_warning():
    assert label_warnings({"total": 5, "subtotal": 900}) == label_warnings({}) == []


def test_labels_that_differ_in_case_or_spaces_are_named_with_the_usual_spelling():
    (warning,) = label_warnings({"Due Date": 9, "due date": 80, "duedate ": 7, "date": 90})
    assert "'due date' (80), 'Due Date' (9) and 'duedate ' (7) differ only in case or spaces" in warning
    assert warning.endswith("spell them all 'due date'")


def test_rare_labels_share_one_warning_of_bounded_length():
    (one,) = label_warnings({"total": 200, "totl": 1})
    assert one.startswith("the label 'totl' (1) has fewer than 5 examples") and "Add documents" in one
    (many,) = label_warnings({f"code {number}": 2 for number in range(300)} | {"empty": 0})
    assert many.startswith("the labels 'empty' (0), ") and "and 291 more have" in many and len(many) < 400


@pytest.mark.parametrize("kind", LabelKind)
def test_a_model_that_finds_nothing_is_reported_only_where_there_was_something_to_find(kind):
    warning = predicts_nothing([(LABELLED, NOTHING)] * 3, kind)
    assert f"no {kind} at all in its 3 validation documents" in warning and "train.epochs" in warning
    assert predicts_nothing([(LABELLED, NOTHING), (LABELLED, LABELLED)], kind) is None
    assert predicts_nothing([(NOTHING, NOTHING)], kind) is predicts_nothing([], kind) is None


def test_a_classifier_that_always_gives_one_class_is_reported():
    memo, form = document(label=Label("memo")), document(label=Label("form"))
    assert "'memo', though they have 2 classes" in predicts_nothing([(memo, memo), (form, memo)], LabelKind.CLASSES)
    assert predicts_nothing([(memo, memo), (memo, memo)], LabelKind.CLASSES) is None
    assert predicts_nothing([(memo, form), (form, memo)], LabelKind.CLASSES) is None
