import mindspore as ms
import numpy as np

from tests.networks.batching.samples import builder_for, form
from wukong_reader.documents.words.page_layout import ABOVE, LEFT
from wukong_reader.networks.batching.builder import stack_rows
from wukong_reader.networks.batching.input_spec import tokenise_for
from wukong_reader.networks.engine.recipe import resolve_recipe
from wukong_reader.networks.tasks.qa.question_match import MATCHES, PRODUCT_SCALE, QuestionMatch
from wukong_reader.networks.tasks.qa.task import Questions


def test_matches_are_those_of_a_plain_loop(runtime):
    random, builder, match = np.random.default_rng(0), builder_for(), QuestionMatch(6)
    table, product = random.normal(1, 1, (200, 6)), random.normal(size=(6, 6))
    match.product.weight.set_data(ms.Tensor(product, ms.float32))
    tokenised = tokenise_for(Questions(resolve_recipe("wukong-tiny"), []), builder, form(), "total?")
    window = tokenised.windows[0]
    row = builder.row(tokenised, window, None, 48)

    found = match({name: ms.Tensor(it) for name, it in stack_rows([row]).items()}, ms.Tensor(table, ms.float32))

    words = (table / np.linalg.norm(table, axis=1, keepdims=True))[row["token_ids"]]
    asking, page = words[[*range(window.first), window.end]], range(window.first, window.end)
    question = PRODUCT_SCALE * product @ asking.sum(0) / np.linalg.norm(asking.sum(0))
    own = {token: [max(0, *asking @ words[token]), question @ words[token]] for token in page}
    expected, lines = np.zeros((48, MATCHES)), row["lines"]
    for token in page:
        groups = [[other for other in page if other < token and lines[other] == lines[token]]]
        groups += [
            [other for other in page if lines[other] == row["neighbours"][token, side]] for side in (LEFT, ABOVE)
        ]
        expected[token] = np.ravel(
            [own[token], *(np.mean([own[it] for it in group] or [[0, 0]], 0) for group in groups)]
        )
    assert expected.any(axis=0).all()
    np.testing.assert_allclose(found.asnumpy()[0], expected, atol=1e-4)
