import numpy as np
import onnxruntime
from hypothesis import given
from hypothesis import strategies as st


def in_int8(rows, weight):
    # Imported after MindSpore, which must be the first to load protobuf.
    from wukong_reader.workflows.export.onnx_graph import Graph, Value
    from wukong_reader.workflows.export.quantising import quantise

    graph, taken = Graph(), Value("rows", rows.dtype, rows.shape)
    name = graph.add("MatMul", taken, Value("encoder.dense.weight.T", weight.dtype, weight.shape, weight))
    quantise(graph)
    made = Value(name, rows.dtype, (*rows.shape[:-1], weight.shape[1]))
    model = graph.to_model([taken], [made])
    return onnxruntime.InferenceSession(model.SerializeToString()).run(None, {"rows": rows})[0]


def error_of_each_row(rows, weight):
    rows, weight = rows.astype(np.float32), weight.astype(np.float32)
    exact = rows @ weight
    return np.linalg.norm(in_int8(rows, weight) - exact, axis=-1) / (np.linalg.norm(exact, axis=-1) + 1e-12)


@given(st.sampled_from([(5,), (2, 3)]), st.integers(8, 200), st.integers(0, 99))
def test_rows_of_any_size_and_width_are_rounded_alike(runtime, sides, width, seed):
    random = np.random.default_rng(seed)
    rows = random.normal(size=(*sides, width)) * 10.0 ** random.integers(-3, 4, (*sides, 1))
    rows[0] = 0
    weight = random.normal(size=(width, 40))
    weight[:, 0] = 0

    errors = error_of_each_row(rows, weight)

    assert 1e-3 < errors.max() < 0.04


@given(st.integers(0, 99))
def test_a_huge_channel_does_not_drown_the_others(runtime, seed):
    random = np.random.default_rng(seed)
    rows, weight = random.normal(size=(4, 256)), random.normal(size=(256, 40))
    rows[:, seed] = 100
    weight[seed + 1] *= 100

    assert error_of_each_row(rows, weight).max() < 0.15  # 0.27 to 0.74 without the rotation


def test_the_largest_products_do_not_overflow(runtime):
    assert error_of_each_row(np.ones((1, 63)), np.ones((63, 16))).max() < 1e-5
