"""Strict loading and listing of a network's parameters: a missing, unknown or misshapen tensor is an error."""

from collections.abc import Collection, Mapping

import numpy as np
from mindspore import Parameter, Tensor, nn

from wukong_reader.errors import ModelError


def stored_parameters(network: nn.Cell) -> dict[str, Parameter]:
    """Return the parameters to save, by path. Dropout's mask table is left out, as it is rebuilt on each start."""
    return {name: value for name, value in network.parameters_and_names() if not name.endswith("dropout.masks")}


def fill(
    network: nn.Cell, tensors: Mapping[str, np.ndarray], source: object, prefixes: tuple[str, ...] = ("",)
) -> None:
    """Set the parameters whose names start with one of `prefixes`. `tensors` must hold exactly those."""
    wanted = {name: value for name, value in stored_parameters(network).items() if name.startswith(prefixes)}
    if missing := wanted.keys() - tensors.keys():
        raise ModelError(f"{source}: lacks {_listed(missing)}")
    if unknown := tensors.keys() - wanted.keys():
        raise ModelError(f"{source}: the model has no place for {_listed(unknown)}")
    for name, parameter in wanted.items():
        if tensors[name].shape != tuple(parameter.shape):
            raise ModelError(f"{source}: {name} has the shape {tensors[name].shape}, not {tuple(parameter.shape)}")
        parameter.set_data(Tensor(tensors[name]))


def _listed(names: Collection[str]) -> str:
    return ", ".join(sorted(names)[:3]) + (f" and {len(names) - 3} more tensors" if len(names) > 3 else "")
