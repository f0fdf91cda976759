"""An unfinished run in one file: the weights, the optimiser, the loss scale and the step.

The schedule, the data position and all randomness follow from the step.
"""

import json
import logging
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mindspore import Tensor
from safetensors import SafetensorError, safe_open

from wukong_reader.errors import ModelError, SettingsError
from wukong_reader.networks.encoders.weights import fill
from wukong_reader.networks.engine.folder import save_tensors
from wukong_reader.settings import FieldSpec, TableSpec
from wukong_reader.settings.fields import with_columns_as_table
from wukong_reader.system.atomic import replacing
from wukong_reader.system.versions import check_version

if TYPE_CHECKING:  # It imports MindFormers, which takes seconds.
    from wukong_reader.networks.engine.step import Trainer

log = logging.getLogger(__name__)

FORMAT_VERSION = 1
STREAMED = "streamed"  # This key of a run's identity is absent where the data was always loaded whole.
FITTED = "fitted rows"  # This one is absent where rows were always padded to `data.lengths`.
DATA_DIGEST = "the data's digest"
_DAMAGE = (SafetensorError, KeyError, TypeError, ValueError)
_HOOK = "coach"  # The stored format keeps a training hook's memory under this prefix.


def stored_identity(path: Path) -> dict[str, Any]:
    """Return the settings and facts of a checkpoint's run, or nothing if it cannot be read."""
    try:
        with safe_open(path, "numpy") as stored:
            return _identity(json.loads(stored.metadata()["run"]))
    except (OSError, *_DAMAGE):
        return {}  # There is no checkpoint, or restoring it will say what is wrong.


def _identity(facts: Mapping[str, Any]) -> dict[str, Any]:
    """A field of an earlier release lacks the later settings, and gets their defaults as today's run has them."""
    identity = with_columns_as_table(dict(facts["identity"]), "fields.")
    for key, spec in (("fields.fields", FieldSpec), ("fields.tables", TableSpec)):
        if key in identity:
            identity[key] = [spec.model_validate(stored).model_dump(mode="json") for stored in identity[key]]
    return identity


def ran_without(path: Path, key: str) -> bool:
    """Return whether the checkpoint's run was not `STREAMED`, or not `FITTED`. Its steps depend on both."""
    identity = stored_identity(path)
    return bool(identity) and not identity.get(key)


class Checkpoint:
    """`identity` holds what a resumed run must share with the first: its settings and its data.

    The arrays in `memory` are saved too, and restored in place.
    """

    def __init__(
        self, path: Path, trainer: "Trainer", identity: Mapping[str, Any], memory: Mapping[str, Any] | None = None
    ) -> None:
        self.path, self.trainer = path, trainer
        self.identity = json.loads(json.dumps(identity))
        self.memory = {**(trainer.hook.memory if trainer.hook else {}), **(memory or {})}

    def save(self, step: int) -> None:
        tensors = {f"weights.{name}": value for name, value in self.trainer.model.weights().items()}
        tensors |= {f"state.{name}": value.asnumpy() for name, value in self.trainer.state().items()}
        tensors |= {f"{_HOOK}.{name}": values for name, values in self.memory.items()}
        facts = {"format_version": FORMAT_VERSION, "step": step, "identity": self.identity}
        with replacing(self.path) as temporary:
            save_tensors(temporary, tensors, {"run": json.dumps(facts)})

    def restore(self, same_tokenizer: bool = False) -> int:
        """Load the run's state into the trainer, and return the number of steps done.

        The first release read other words from some files. Its checkpoints go on with today's, if the tokenizer does
        not depend on them.
        """
        try:
            with safe_open(self.path, "numpy") as stored:
                facts = json.loads(stored.metadata()["run"])
                check_version(self.path, facts.get("format_version"), FORMAT_VERSION)
                identity = _identity(facts)
                of_first_release = same_tokenizer and STREAMED not in identity
                if of_first_release and identity.pop(DATA_DIGEST, None) != self.identity.get(DATA_DIGEST):
                    log.warning("%s: the data's words have changed, so the losses will differ a little", self.path)
                self._check_same_run(identity)
                names = [name for name in stored.keys() if name.startswith("weights.")]  # noqa: SIM118
                weights = {name.removeprefix("weights."): stored.get_tensor(name) for name in names}
                fill(self.trainer.model.network, weights, self.path)
                for name, parameter in self.trainer.state().items():
                    parameter.set_data(Tensor(stored.get_tensor(f"state.{name}")))
                for name, values in self.memory.items():
                    values[...] = stored.get_tensor(f"{_HOOK}.{name}")
                return int(facts["step"])
        except _DAMAGE as error:
            raise ModelError(f"{self.path}: is damaged: {error}") from error

    def _check_same_run(self, stored: Mapping[str, Any]) -> None:
        # Only stored keys are compared: a setting that a later release adds must not lock out an older checkpoint.
        for key, value in stored.items():
            if self.identity.get(key) != value:
                now = self.identity.get(key)
                raise SettingsError(f"{self.path}: was made with {key} = {value}, and cannot resume with {now}")
