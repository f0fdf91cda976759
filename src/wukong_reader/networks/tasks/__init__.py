"""The table of tasks. A task's folder holds all that it knows, and `base` says what it must declare to others.

A task is imported when it is first asked for, so `wukong --help` is quick and reading loads only the model's own.
"""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from wukong_reader.errors import ModelError, SettingsError

if TYPE_CHECKING:
    from wukong_reader.networks.tasks.base import Decoder, Objective

TASKS = {
    "fields": "wukong_reader.networks.tasks.fields.task:Fields",
    "entities": "wukong_reader.networks.tasks.entities.task:Entities",
    "classify": "wukong_reader.networks.tasks.classify.task:Classify",
    "qa": "wukong_reader.networks.tasks.qa.task:Questions",
    "layout": "wukong_reader.networks.tasks.layout.task:Layout",
    "regions": "wukong_reader.networks.tasks.regions.task:Regions",
    "detect": "wukong_reader.networks.tasks.detect.task:Detect",
    "pretrain": "wukong_reader.networks.tasks.pretrain.task:Pretrain",
}
# A model folder may hold these too, but nothing trains them.
_UNTRAINED = {
    "zero-shot": "wukong_reader.networks.tasks.zero_shot.task:ZeroShot",
    "asked-fields": "wukong_reader.networks.tasks.qa.asked_fields:AskedFields",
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
    return resolve_name(known[name])


def reading_task(name: str | None) -> type["Decoder"]:
    """Return the task that a model reads with. One that is only pre-trained, or not trained, gives features alone."""
    from wukong_reader.networks.tasks.base import Decoder
    from wukong_reader.networks.tasks.zero_shot.task import ZeroShot

    task = task_class(name) if name else ZeroShot
    return task if issubclass(task, Decoder) else ZeroShot


def task_names(wanted: Callable[[type["Objective"]], bool]) -> list[str]:
    """Return the names of the tasks that declare something, for a message that lists them."""
    return [name for name in TASKS if wanted(task_class(name))]
