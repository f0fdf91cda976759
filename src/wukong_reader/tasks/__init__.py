"""One file a job: its targets, head, loss, decoding and scores."""

from wukong_reader.tasks.entities import Entities
from wukong_reader.tasks.pretrain import Pretrain
from wukong_reader.tasks.task import Objective, Task

TASKS: dict[str, type[Task]] = {"entities": Entities}
OBJECTIVES: dict[str, type[Objective]] = {"pretrain": Pretrain, **TASKS}
