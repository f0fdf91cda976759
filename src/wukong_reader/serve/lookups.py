"""The lookup files of a store's models, some of which may have moved since they were served."""

from collections.abc import Iterable
from contextlib import suppress

from wukong_reader.datasets.lookup_files import load_lookups
from wukong_reader.errors import InputError
from wukong_reader.schema.name_list import NameList
from wukong_reader.settings import Schema
from wukong_reader.store.records import ModelRecord


def readable_lookups(models: Iterable[ModelRecord]) -> dict[str, NameList]:
    """Return for each field the list of the first model whose file can be read.

    A lost file stops nothing, since each stored name has kept the cells of its own row.
    """
    lookups: dict[str, NameList] = {}
    for model in models:
        for spec in model.fields:
            if spec.lookup and spec.name not in lookups:
                with suppress(InputError, OSError):
                    lookups |= load_lookups(Schema(fields=(spec,)))
    return lookups
