"""Giving a question model a schema, so that it reads fields with the network that it has."""

import logging
from copy import copy

from wukong_reader.errors import SettingsError
from wukong_reader.networks.engine.folder import ModelFolder
from wukong_reader.networks.tasks import task_class
from wukong_reader.schema.conventions import COMMON_LOCALES
from wukong_reader.schema.kinds import kind_named
from wukong_reader.schema.schema_file import check_types
from wukong_reader.settings import FieldSettings, Schema

log = logging.getLogger(__name__)


def with_schema(folder: ModelFolder, schema: Schema | None) -> ModelFolder:
    """Return the folder as it would be if it had been saved for this schema. Nothing on disk changes."""
    if schema is None:
        return folder
    described = folder.description
    task = task_class(described.task).with_schema
    if task is None:
        own = "has its own" if described.recipe.fields.fields else f"has the task {described.task}"
        raise SettingsError(f"--schema: is for wukong-ask and other qa models, and {folder.path} {own}")
    if not schema.fields:
        raise SettingsError("--schema: lists no field to ask for, and line items need a trained model")
    check_types(schema)
    recipe = described.recipe.model_copy(update={"fields": FieldSettings(**dict(schema))})
    asked = copy(folder)
    asked.description = described.model_copy(update={"task": task, "labels": schema.slot_names, "recipe": recipe})
    return asked


def warn_of_schema(folder: ModelFolder) -> None:
    """Say what a question model cannot read, and what training would have inferred."""
    schema, unread_items = folder.description.recipe.fields, task_class(folder.description.task).unread_items
    if unread_items and schema.tables:
        log.warning("%s", unread_items)
    if unread_items and not schema.locale and any(kind_named(spec.type).notation for spec in schema.fields):
        log.warning("the schema has no `locale`, so documents that give no sign are read as in %s", COMMON_LOCALES[0])
