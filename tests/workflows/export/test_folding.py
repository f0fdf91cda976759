import numpy as np
import onnxruntime
import pytest


def convolved(fold, read_twice):
    """A convolution and a batch norm with seeded weights, run as they are written: the operators and the output."""
    # Imported after MindSpore, which must be the first to load protobuf.
    from wukong_reader.workflows.export.folding import fold_norms
    from wukong_reader.workflows.export.onnx_graph import Graph, Value

    random = np.random.default_rng(0)
    maps, weight = (random.normal(size=shape).astype("f") for shape in [(1, 3, 5, 5), (4, 3, 3, 3)])
    graph, taken = Graph(), Value("maps", maps.dtype, maps.shape)
    plain = graph.add("Conv", taken, weight)
    name = graph.add("BatchNormalization", plain, *random.uniform(0.1, 2, (4, 4)).astype("f"), epsilon=0.25)
    made = Value(graph.add("Add", name, plain if read_twice else name), maps.dtype, (1, 4, 3, 3))
    if fold:
        fold_norms(graph)
    model = graph.to_model([taken], [made])
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    (output,) = onnxruntime.InferenceSession(model.SerializeToString(), options).run(None, {"maps": maps})
    return [node.op_type for node in graph.nodes], output


@pytest.mark.parametrize("read_twice", [False, True])
def test_a_norm_is_folded_unless_its_input_has_another_reader(runtime, read_twice):
    operators, output = convolved(True, read_twice)

    assert ("BatchNormalization" in operators) == read_twice
    np.testing.assert_allclose(output, convolved(False, read_twice)[1], rtol=1e-4, atol=1e-4)
