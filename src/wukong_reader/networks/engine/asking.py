"""Giving a model a schema: a question model reads its fields, and a fields model gives only those that it picks."""

import logging
from copy import copy

from wukong_reader.errors import SettingsError
from wukong_reader.networks.engine.folder import ACCEPTANCE, STACK, ModelFolder
from wukong_reader.networks.tasks import task_class
from wukong_reader.schema.conventions import COMMON_LOCALES
from wukong_reader.schema.kinds import kind_of
from wukong_reader.schema.picking import picked_schema
from wukong_reader.schema.rules import rules_of
from wukong_reader.schema.schema_file import check_types
from wukong_reader.settings import FieldSettings, Schema

log = logging.getLogger(__name__)


def with_schema(folder: ModelFolder, schema: Schema | None) -> ModelFolder:
    """Return the folder as it would be if it had been saved for this schema. Nothing on disk changes."""
    if schema is None:
        return folder
    described = folder.description
    if STACK in described.sha256:
        return _with_picked_schema(folder, schema)
    task = task_class(described.task).with_schema
    if task is None:
        own = "has its own" if described.recipe.fields.fields else f"has the task {described.task}"
        raise SettingsError(f"--schema: is for fields models, wukong-ask and other qa models, and {folder.path} {own}")
    if not schema.fields:
        raise SettingsError("--schema: lists no field to ask for, and line items need a trained model")
    if listed := [field.name for field in schema.fields if field.lookup]:
        raise SettingsError(f"--schema: {listed[0]} has a lookup, which needs a fields model")
    check_types(schema)
    rules_of(schema)
    recipe = described.recipe.model_copy(update={"fields": FieldSettings(**dict(schema))})
    asked = copy(folder)
    asked.description = described.model_copy(update={"task": task, "labels": schema.slot_names, "recipe": recipe})
    return asked


def _with_picked_schema(folder: ModelFolder, schema: Schema) -> ModelFolder:
    described = folder.description
    own = described.recipe.fields
    picked = picked_schema(own, schema)
    whole = described.stack_schema or Schema(**{name: getattr(own, name) for name in Schema.model_fields})
    recipe = described.recipe.model_copy(update={"fields": picked})
    narrowed = copy(folder)
    narrowed.description = described.model_copy(update={"recipe": recipe, "stack_schema": whole})
    if not described.has_network:  # A network's head has an output for each of its labels.
        narrowed.description = narrowed.description.model_copy(update={"labels": picked.slot_names})
    elif picked.slot_names != own.slot_names:
        raise SettingsError(f"--schema: {folder.path} has a network, so it must list all its fields in order, or none")
    narrowed.is_narrowed = set(picked.slot_names) != set(own.slot_names)
    return narrowed


def warn_of_schema(folder: ModelFolder) -> None:
    """Say what a question model cannot read, and what training would have inferred."""
    schema, unread_items = folder.description.recipe.fields, task_class(folder.description.task).unread_items
    if folder.is_narrowed and (folder.path / ACCEPTANCE).exists():
        log.warning(
            "--schema: no value is accepted, since other fields were tested; `wukong calibrate --schema` tests these"
        )
    if unread_items and schema.tables:
        log.warning("%s", unread_items)
    if unread_items and not schema.locale and any(kind_of(spec).notation for spec in schema.fields):
        log.warning("the schema has no `locale`, so documents that give no sign are read as in %s", COMMON_LOCALES[0])
