"""The table of tasks. A task's folder holds all that it knows, and `base` says what it must declare to others.

Each task has a function that imports it, so `wukong --help` is quick and reading loads only the model's own.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

from wukong_reader.errors import ModelError, SettingsError

if TYPE_CHECKING:
    from wukong_reader.networks.tasks.base import Decoder, Objective


def _fields() -> type["Objective"]:
    from wukong_reader.networks.tasks.fields.task import Fields

    return Fields


def _entities() -> type["Objective"]:
    from wukong_reader.networks.tasks.entities.task import Entities

    return Entities


def _classify() -> type["Objective"]:
    from wukong_reader.networks.tasks.classify.task import Classify

    return Classify


def _qa() -> type["Objective"]:
    from wukong_reader.networks.tasks.qa.task import Questions

    return Questions


def _layout() -> type["Objective"]:
    from wukong_reader.networks.tasks.layout.task import Layout

    return Layout


def _regions() -> type["Objective"]:
    from wukong_reader.networks.tasks.regions.task import Regions

    return Regions


def _detect() -> type["Objective"]:
    from wukong_reader.networks.tasks.detect.task import Detect

    return Detect


def _pretrain() -> type["Objective"]:
    from wukong_reader.networks.tasks.pretrain.task import Pretrain

    return Pretrain


def _zero_shot() -> type["Objective"]:
    from wukong_reader.networks.tasks.zero_shot.task import ZeroShot

    return ZeroShot


def _asked_fields() -> type["Objective"]:
    from wukong_reader.networks.tasks.qa.asked_fields import AskedFields

    return AskedFields


def _roles() -> type["Objective"]:
    from wukong_reader.networks.tasks.fields.roles import Roles

    return Roles


TASKS = {
    "fields": _fields,
    "entities": _entities,
    "classify": _classify,
    "qa": _qa,
    "layout": _layout,
    "regions": _regions,
    "detect": _detect,
    "pretrain": _pretrain,
}
# A model folder may hold these too, but no user's data trains them.
_UNTRAINED = {
    "roles": _roles,
    "zero-shot": _zero_shot,
    "asked-fields": _asked_fields,
}


def task_to_train(name: str) -> type["Objective"]:
    """Return the task that a user has named."""
    if name not in TASKS:
        raise SettingsError(f"{name}: is not one of the tasks {', '.join(TASKS)}")
    return task_class(name)


def task_class(name: str) -> type["Objective"]:
    """Return the task that a model folder names."""
    known = TASKS | _UNTRAINED
    if name not in known:
        raise ModelError(f"the model's task, {name}, is unknown to this release")
    return known[name]()


def reading_task(name: str | None) -> type["Decoder"]:
    """Return the task that a model reads with. One that is only pre-trained, or not trained, gives features alone."""
    from wukong_reader.networks.tasks.base import Decoder
    from wukong_reader.networks.tasks.zero_shot.task import ZeroShot

    task = task_class(name) if name else ZeroShot
    return task if issubclass(task, Decoder) else ZeroShot


def task_names(wanted: Callable[[type["Objective"]], bool]) -> list[str]:
    """Return the names of the tasks that declare something, for a message that lists them."""
    return [name for name in TASKS if wanted(task_class(name))]
