"""Compiles graphs for Ascend on any machine, and says what in them an NPU should not be given."""

import json
import os
import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import mindspore as ms
from mindspore.graph.api import _cell_graph_executor
from mindspore.train import mind_ir_pb2

MINDSPORE = Path(ms.__file__).parent
# These only arrange the graph, and launch no kernel.
STRUCTURE = {"MakeTuple", "make_list", "TupleGetItem", "Load", "Depend", "UpdateState", "Partial", "Switch"}
# Python itself, and operators on Python's numbers and containers.
ON_HOST = re.compile(r"(Py|Scalar|Sequence|List|Dict|TensorTo)[A-Z]\w*|\w+ToTensor|Shape")
ARM_REASONS = {
    "LinearSumAssignment": "Hungarian matching is sequential, and its input is only one page's queries by its queries.",
}


class Kernel(NamedTuple):
    """An operator as a graph uses it. `half` is whether it takes or gives FP16."""

    operator: str
    half: bool = False
    on_host: bool = False
    dynamic: bool = False


class _Compiled(BaseException):
    """Ends a call at its first graph."""


def kernels_of(function, *arguments):
    """Return the kernels of the first graph that the call would run, branches included. The graph is not run.

    Compiling stops before a device's kernels are chosen, so operators that only an NPU has are listed too.
    """
    found = []

    def compile_only(cell, *inputs):
        cell.compile(*inputs)
        found.extend(_kernels_in(cell))
        raise _Compiled

    front_end_only = patch.dict(os.environ, MS_DEV_PRECOMPILE_ONLY="1")
    with front_end_only, patch.object(ms.nn.Cell, "compile_and_run", compile_only), suppress(_Compiled):
        function(*arguments)
    return found


def _kernels_in(cell):
    try:
        stored = _cell_graph_executor._get_func_graph_proto(cell, cell.compile_phase, "mind_ir", incremental=True)
    except RuntimeError as error:  # MindIR cannot hold Python, so the rest of such a graph goes unseen.
        if not (python := re.search(r"Cannot export a (Py\w+)", str(error))):
            raise
        yield Kernel(python[1], on_host=True)
        return
    model = mind_ir_pb2.ModelProto.FromString(stored)
    primitives = {f"REF::{primitive.name}": primitive for primitive in model.primitives}
    for graph in (model.graph, *model.functions):
        tensors = {given.name: list(given.tensor) for given in graph.input}
        for node in graph.node:
            made = tensors[node.output[0]] = _tensors_in(it for it in node.attribute if it.name == "shape")
            if (primitive := primitives.get(node.op_type)) and primitive.op_type not in STRUCTURE:
                used = made + [tensor for name in node.input for tensor in tensors.get(name, [])]
                on_cpu = any((it.name, it.s) == ("primitive_target", b"CPU") for it in primitive.attribute)
                yield Kernel(
                    primitive.op_type,
                    half=any(tensor.data_type == mind_ir_pb2.TensorProto.FLOAT16 for tensor in used),
                    on_host=on_cpu or bool(ON_HOST.fullmatch(primitive.op_type)),
                    dynamic=any(side < 0 for tensor in used for side in tensor.dims),
                )


def _tensors_in(attributes):
    return [tensor for it in attributes for tensor in (*it.tensors, *_tensors_in(it.values))]


@cache
def arm_operators():
    """Return, in lower case, the operators that MindSpore binds to its own kernels for the NPU's ARM cores.

    Its table of those kernels also has `Mul`, `Concat` and others that it leaves to CANN. Its headers tell them apart.
    """
    table = json.loads(next(MINDSPORE.glob("lib/plugin/ascend/**/cust_aicpu_kernel.json")).read_text())
    headers = "".join(path.read_text() for path in MINDSPORE.glob("include/**/op_declare/*.h"))
    return {name.lower() for name in re.findall(r"DECLARE_CUST_OP_ADAPTER\((\w+)\)", headers) if f"Cust{name}" in table}


def faults(kernels, tried):
    """Return what is wrong with a graph's kernels, given those that `doctor` has `tried`."""
    found = set()
    for kernel in set(kernels):
        name = kernel.operator
        if kernel.on_host:
            found.add(f"{name} runs on the host")
        elif Kernel(name, kernel.half) not in tried:
            found.add(f"{name}{' in FP16' * kernel.half} is not tried by doctor")
        if kernel.dynamic:
            found.add(f"{name} has a dynamic shape")
        if name.lower() in arm_operators() and name not in ARM_REASONS:
            found.add(f"{name} runs on the ARM cores")
    return sorted(found)
