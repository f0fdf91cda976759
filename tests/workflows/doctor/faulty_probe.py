"""The probe over a table with one fault of each kind."""

import os
import resource
import sys

import numpy as np
from mindspore import nn, ops

from wukong_reader.workflows.doctor.probe import serve
from wukong_reader.workflows.doctor.trial import Operator, sample


class WrongSlope(nn.Cell):
    def construct(self, values):
        return values * 2

    def bprop(self, values, result, slope):
        return (slope * 3,)


def refuse(_):
    raise RuntimeError("\n------\nno kernel for this chip\n")


def crash(_):
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    os.abort()


def table(_):
    rows = (sample(2, 3),)
    return [
        Operator("wrong value", ops.abs, lambda x: 2 * np.abs(x), rows, learning=0),
        Operator("wrong slope", WrongSlope(), lambda x: 2 * x, rows),
        Operator("not finite", ops.sqrt, np.abs, rows, learning=0),
        Operator("refused", refuse, np.abs, rows, learning=0, compiled=False),
        Operator("crash", crash, np.abs, rows, learning=0, compiled=False),
        Operator("sound", ops.abs, np.abs, rows, half=True),
    ]


if __name__ == "__main__":
    serve(table, int(sys.argv[1]))
