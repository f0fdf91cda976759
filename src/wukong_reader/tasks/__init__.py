"""One file a job: its targets, decoding and scores."""

from wukong_reader.tasks.base import Objective, Task
from wukong_reader.tasks.classify.task import Classify
from wukong_reader.tasks.detect.task import Detect
from wukong_reader.tasks.entities.task import Entities
from wukong_reader.tasks.layout.task import Layout
from wukong_reader.tasks.pretrain.task import Pretrain
from wukong_reader.tasks.qa.task import Questions
from wukong_reader.tasks.regions.task import Regions
from wukong_reader.tasks.zero_shot.task import ZeroShot

TASKS: dict[str, type[Task]] = {task.name: task for task in (Entities, Classify, Questions, Layout, Regions, Detect)}
OBJECTIVES: dict[str, type[Objective]] = {"pretrain": Pretrain, **TASKS}  # what `train` takes
HEADS: dict[str, type[Objective]] = {**OBJECTIVES, "zero-shot": ZeroShot}  # what a model folder may hold
