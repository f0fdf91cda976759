"""Decoding for wukong-ask, with logits that are set by hand."""

import math
from dataclasses import replace

import numpy as np
import pytest
from tokenizers import Tokenizer, models, pre_tokenizers

from tests.documents.words.test_key_order import page_of
from wukong_reader.networks.batching.vocabulary import SPECIAL_TOKENS, Vocabulary
from wukong_reader.networks.engine.reading import ReadingModel
from wukong_reader.networks.engine.recipe import resolve_recipe
from wukong_reader.networks.tasks.qa.answer_types import expected_kind, question_for
from wukong_reader.networks.tasks.qa.skimming import MAX_WINDOWS
from wukong_reader.page import Answer, Document
from wukong_reader.pipeline.stages import Pipeline
from wukong_reader.settings import FieldSpec


def by_bytes():
    """A token for each byte, so that any stretch of a word can be pointed at."""
    tokens = [*SPECIAL_TOKENS[1], *sorted(pre_tokenizers.ByteLevel.alphabet())]
    tokenizer = Tokenizer(models.BPE({token: index for index, token in enumerate(tokens)}, []))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    return Vocabulary(tokenizer)


class Pointing(ReadingModel):
    """Gives each of some texts its margin wherever a row holds it, whatever is asked."""

    def __init__(self, task, margins, **settings):
        super().__init__(task, resolve_recipe("wukong-ask", None, settings, "qa"), [], by_bytes())
        self.margins, self.rows = margins, []

    def read_row(self, row):
        ids = row["token_ids"].tolist()
        self.rows.append(ids)
        logits = np.full((len(ids), 2), -30.0)
        logits[0] = 3
        space = self.builder.vocabulary.tokenizer.token_to_id("Ġ")
        for text, margin in self.margins.items():
            wanted = self.builder.vocabulary.encode_text(text)
            for at in (at for at in range(len(ids)) if ids[at : at + len(wanted)] == wanted):
                start = at - (ids[at - 1] == space)  # A word's first token is the one that has its space.
                logits[start, 0] = logits[at + len(wanted) - 1, 1] = 3 + margin / 2
        return {"end_logits": logits, "features": np.ones(4)}


def document_of(*pages):
    drawn = [page_of(*((line, 0, 4 * row) for row, line in enumerate(lines))) for lines in pages]
    return Document(file="a", pages=[replace(page, number=at + 1) for at, page in enumerate(drawn)])


def filled(lines, margins, columns=(), zero_shot=False, **types):
    fields = [{"name": name, "type": type} for name, type in types.items()]
    tables = [{"name": "items", "columns": columns}] if columns else []
    settings = {"fields.fields": fields, "fields.tables": tables, "qa.zero_shot": zero_shot}
    return Pipeline(Pointing("asked-fields", margins, **settings)).read(document_of(lines))


def test_a_row_is_as_roberta_knows_a_pair():
    model = Pointing("qa", {})
    Pipeline(model).ask(document_of(["ab"]), ["Q?"])

    tokens = [model.builder.vocabulary.tokenizer.id_to_token(it) for it in model.rows[0]]
    assert tokens[:10] == ["<s>", "Q", "?", "</s>", "</s>", "Ġ", "a", "b", "</s>", "<pad>"] and len(model.rows) == 1


def test_a_typed_field_takes_only_a_span_that_parses():
    found = filled(["soon", "Due 3 May 2021"], {"soon": 9, "3 May 2021": 1}, due="date").fields["due"]

    assert (found.value, found.text, found.accepted) == ("2021-05-03", "3 May 2021", False)
    assert found.confidence == pytest.approx(math.e / (1 + math.e), abs=1e-3)


@pytest.mark.parametrize("word", ["No:A5821", "№:A5821,", "编号:A5821"])
def test_a_value_is_cut_out_of_its_word(word):
    assert filled([word], {"A5821": 4}, number="text").fields["number"].text == "A5821"


def test_a_value_that_is_printed_twice_adds_up_and_the_rival_is_a_candidate():
    result = filled(["7.25 net", "$9.00 due", "pay 9.00"], {"7.25": 2.5, "9.00": 2}, total="amount")

    total = 1 + math.exp(2.5) + 2 * math.exp(2)
    assert (result.fields["total"].value, result.candidates["total"][0].value) == ("9.00", "7.25")
    assert result.fields["total"].confidence == pytest.approx(2 * math.exp(2) / total, abs=1e-3)


def test_there_is_none_below_a_margin_of_zero_unless_an_untrained_model_has_found_the_right_type():
    lines, margins = ["Sent 3 May 2021"], {"3 May 2021": -4}

    assert filled(lines, margins, sent="date").fields["sent"].value is None
    assert filled(lines, margins, zero_shot=True, sent="date").fields["sent"].value == "2021-05-03"
    assert filled(lines, margins, zero_shot=True, sender="text").fields["sender"].value is None


def test_no_text_is_in_two_fields_and_a_key_is_not_its_own_value():
    found = filled(
        ["Code", "3 May 2021", "X77"], {"Code": 7, "3 May 2021": 5, "X77": 3}, zero_shot=True, code="text", day="date"
    )

    assert (found.fields["code"].value, found.fields["day"].value) == ("X77", "2021-05-03")


@pytest.mark.parametrize(
    ("question", "beside", "answer", "odds"),
    [
        # The gap is 1.4 of the key's heights, and "Ada" has a margin of -4.
        ("What is the owner?", "Ada", "Ada", math.exp(-4 / 2 + 4.3) / 2.4**0.75),
        ("What is the owner?", "Ada town:", None, None),
        ("What is the owner of the boat?", "Ada", None, None),
    ],
)
def test_a_tuned_model_favours_the_line_beside_the_key_that_is_asked_for(question, beside, answer, odds):
    page = page_of(("Owner:", 0, 0), ("Port:", 0, 2), ("Colour:", 0, 4), (beside, 32, 0))

    [found] = Pipeline(Pointing("qa", {"Ada": -4})).ask(Document(file="a", pages=[page]), [question]).answers

    assert found.text == answer
    assert found.confidence == pytest.approx(odds / (1 + odds) if odds else 0.99, abs=0.01)


def test_line_items_are_empty_and_say_why():
    result = filled(["9.00"], {"9.00": 5}, columns=[{"name": "amount"}], total="amount")

    assert result.to_json()["fields"]["items"] == [] and result.verdict == "review"
    assert "items_need_training" in [reason.code for reason in result.reasons]


def test_a_long_document_is_read_only_where_the_question_leads():
    pages = [["What is the use of the terms"] for _ in range(60)]
    pages[41] = ["Policy holder", "Ada"]
    model = Pointing("qa", {"Ada": 5})

    [answer] = Pipeline(model).ask(document_of(*pages), ["What is the policy holder?"]).answers

    assert (answer.text, answer.page, len(model.rows)) == ("Ada", 42, MAX_WINDOWS)


def test_an_output_that_is_not_finite_sends_the_file_to_review():
    result = Pipeline(Pointing("qa", {"Ada": math.nan})).ask(document_of(["Ada"]), ["Who?"])

    assert (result.verdict, result.reasons[0].code, result.answers[0].text) == ("review", "not_finite", None)


def test_an_answer_is_taught_to_end_at_its_last_token():
    from wukong_reader.networks.batching.examples import labelled_examples

    model, document = Pointing("qa", {}), document_of(["to Ada Byron"])
    document = replace(document, answers=[Answer("Q?", "Ada Byron", 1, (20, 0, 58, 10))])

    [row] = labelled_examples([document], model.builder, model.task).rows(0, 32, np.random.default_rng(0))

    start, end = row["ends"]
    assert row["token_ids"][start : end + 1].tolist() == model.builder.vocabulary.encode_text(" Ada Byron")


@pytest.mark.parametrize(
    ("question", "type"),
    [
        ("What is the date of the order?", "date"),
        ("When was it sent?", "date"),
        ("What is the total amount due?", "amount"),
        ("How many boxes?", "number"),
        ("What is the total weight?", "text"),
        ("Who is the candidate?", "text"),
    ],
)
def test_a_question_tells_its_type(question, type):
    assert expected_kind(question).name == type


def test_a_field_is_asked_for_by_its_name_or_its_question():
    specs = [FieldSpec(name="VAT_number"), FieldSpec(name="dueDate"), FieldSpec(name="a", question="Who?")]

    assert list(map(question_for, specs)) == ["What is the VAT number?", "What is the due date?", "Who?"]
