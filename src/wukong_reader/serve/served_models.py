"""The models that a server reads with now, each under the type of its documents."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from wukong_reader.store.models import Models
from wukong_reader.store.records import NO_TYPE, ModelRecord


class Served(NamedTuple):
    """`kin` has the ids of the model's versions. What any of them has read may be read again by this one."""

    record: ModelRecord
    id: int
    kin: Collection[int]


# A model that is given alone is under None. In a folder of models, what stands for no type is.
ServedModels = Mapping[str | None, Served]


def registered(models: Models, records: Sequence[ModelRecord]) -> ServedModels:
    served = {}
    for record in [*records, NO_TYPE] if records[0].type else records:
        id = models.register(record)
        served[record.type] = Served(record, id, {id})
    return served
