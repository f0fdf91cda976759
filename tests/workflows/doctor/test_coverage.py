"""Keeps doctor's list honest. It sees `ops.name` and `nn.name`, but not Tensor methods or Python's operators.

tests/audit holds it to the compiled graphs, for Ascend's forms alone.
"""

import ast
from pathlib import Path

import wukong_reader

PACKAGE = Path(wukong_reader.__file__).parent
NO_KERNEL = {
    *("Cell", "CellList", "GraphCell", "SequentialCell", "Identity", "Optimizer"),
    *("HyperMap", "partial", "constexpr", "depend", "stop_gradient"),
}
TRIED_THROUGH = {
    "Reshape": "the Tensor method",
    "Square": "the gradient norm",
    "Adam": "the optimiser's step",
    "Range": "`ops.arange`",
    "Transpose": "the Tensor method",
}


def plain(name):
    """`ops.bias_add` and `ops.BiasAdd` are one operator."""
    return name.replace("_", "").lower()


def operators_in(paths):
    return {
        plain(node.attr): f"{node.value.id}.{node.attr} in {path.relative_to(PACKAGE)}"
        for path in paths
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) in ("ops", "nn", "mint")
    }


def test_doctor_tries_every_operator_that_the_source_names():
    own = set(PACKAGE.glob("workflows/doctor/*.py"))
    used, tried = operators_in(set(PACKAGE.rglob("*.py")) - own), operators_in(own)
    assert {"conv2d", "gather", "softmax"} <= set(used)
    missing = set(used) - set(tried) - set(map(plain, [*NO_KERNEL, *TRIED_THROUGH]))
    assert sorted(used[name] for name in missing) == [], "add these to doctor/operators.py"
