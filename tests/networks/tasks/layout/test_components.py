import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csgraph

from wukong_reader.networks.tasks.layout.components import connected_components


@given(st.integers(1, 200), st.sampled_from([0, 0.5, 1, 2, 50]), st.integers(0, 99))
def test_components_are_numbered_as_in_scipy_with_which_models_were_trained(nodes, links_a_node, seed):
    linked = np.random.default_rng(seed).random((nodes, nodes)) < links_a_node / nodes

    count, component = connected_components(linked)

    wanted_count, wanted = csgraph.connected_components(linked, directed=False)
    assert (count, component.tolist()) == (wanted_count, wanted.tolist())
