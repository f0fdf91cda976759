"""The child process: `python -m wukong_reader.workflows.doctor.probe operators|collectives FIRST`.

It prints a JSON line that names the device and lists the cases, then one for each case from number FIRST on.
"""

import json
import math
import os
import sys
from collections.abc import Callable
from typing import Any

import mindspore as ms
from mindspore import ops

from wukong_reader.networks.engine.runtime import Runtime, start
from wukong_reader.settings import Profile
from wukong_reader.workflows.doctor.operators import collectives, operators
from wukong_reader.workflows.doctor.trial import Operator, measure, sample, tolerance

TABLES = {"operators": operators, "collectives": collectives}
SIMPLEST = Operator("Neg", ops.Neg(), lambda x: -x, (sample(2),))


def serve(table: Callable[[Runtime], list[Operator]], first: int) -> None:
    reports = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # native libraries print there too
    runtime = start(Profile(threads=1))
    npus = ms.device_context.ascend.device_count() if runtime.device == "Ascend" else 0
    measure(SIMPLEST, "fp32", "forward")  # so a device that cannot start is reported once, not per operator
    cases = [(operator, *case) for operator in table(runtime) for case in operator.cases()]
    names = [(operator.name, precision, direction) for operator, precision, direction in cases]
    print(json.dumps({"device": runtime.device, "npus": npus, "cases": names}), file=reports)
    for operator, precision, direction in cases[first:]:
        outcome = _try(operator, precision, direction, tolerance(runtime.device, precision))
        print(json.dumps(outcome), file=reports)
        if "fault" in outcome and runtime.ranks == 1 and "fault" in _try(SIMPLEST, "fp32", "forward", 0):
            sys.exit(0)  # the fault has left the device unusable, and a fresh process takes over


def _try(operator: Operator, precision: str, direction: str, allowed: float) -> dict[str, Any]:
    try:
        difference = measure(operator, precision, direction)
    except Exception as error:  # whatever an operator raises is the finding
        lines = [line.strip() for line in str(error).splitlines() if line.strip("- ")]
        return {"fault": f"{type(error).__name__}: {' '.join(lines[:2])[:300]}"}
    if not math.isfinite(difference):
        return {"fault": "gave values that are not finite"}
    if difference > allowed:
        return {"difference": difference, "fault": f"is off by {difference:.1e}, and {allowed:.0e} is allowed"}
    return {"difference": difference}


if __name__ == "__main__":
    serve(TABLES[sys.argv[1]], int(sys.argv[2]))
