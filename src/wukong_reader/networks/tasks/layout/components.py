"""The connected components of a graph, in NumPy, because the installation for reading has no SciPy."""

import numpy as np


def connected_components(linked: np.ndarray) -> tuple[int, np.ndarray]:
    """Return the number of components and each node's component [N], given links [N, N] that count both ways.

    Components are numbered in the order of their first nodes. This is union-find, with all links taken at once.
    """
    root = np.arange(len(linked))
    first, second = np.divmod(np.flatnonzero(linked), len(linked))
    while (apart := first != second).any():
        first, second = first[apart], second[apart]
        np.minimum.at(root, np.maximum(first, second), np.minimum(first, second))
        while (root != root[root]).any():
            root = root[root]
        first, second = root[first], root[second]
    roots, component = np.unique(root, return_inverse=True)
    return len(roots), component
