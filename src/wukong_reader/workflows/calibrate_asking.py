"""The first step of `calibrate --schema`: a model folder of its own for a model and a schema."""

import logging
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from wukong_reader.datasets.catalogue import Dataset
from wukong_reader.datasets.label_checks import label_counts
from wukong_reader.errors import SettingsError
from wukong_reader.networks.engine.asking import with_schema
from wukong_reader.networks.engine.folder import ACCEPTANCE, DESCRIPTION, GATE, STACK, ModelFolder, describe_files
from wukong_reader.networks.engine.recipe import with_overrides
from wukong_reader.page import Document, LabelKind
from wukong_reader.pipeline.acceptance_file import save_acceptance
from wukong_reader.pipeline.gate_file import load_gate, save_gate
from wukong_reader.schema.picking import shared_schema
from wukong_reader.schema.schema import infer_schema, schema_yaml
from wukong_reader.schema.typed_labels import typed_labels
from wukong_reader.settings import FieldSettings, Schema
from wukong_reader.workflows.calibrate_values import untested
from wukong_reader.workflows.ood_model import ZERO_SHOT_HELD_OUT

log = logging.getLogger(__name__)


def labelled_schema(source: ModelFolder, given: Schema, roots: Sequence[str | Path], split: str | None) -> Schema:
    """Return `given`, with what it leaves out inferred from the labels, as training would."""
    settings = source.description.recipe.data.model_copy(update={"format": None})
    documents = []
    for dataset in (Dataset(root, settings) for root in roots):
        dataset.check_gives(LabelKind.VALUES)
        documents += [it for part in ([dataset.split(split)] if split else dataset.for_training()) for it in part]
    if STACK in source.description.sha256:
        return given if given.slots else _labelled_part(source.description.recipe.fields, given, documents)
    # Tables are not read, so they need no labels.
    fields = tuple(spec.model_copy(update={"sum_of": None}) for spec in given.fields)
    documents = [replace(document, tables={}) for document in documents]
    schema = infer_schema(
        documents, Schema(locale=given.locale, fields=fields, rules=given.rules), ", ".join(map(str, roots))
    )
    schema = schema.model_copy(update={"tables": given.tables})
    log.info("the schema, which --schema FILE overrides:")
    for line in schema_yaml(schema).splitlines():
        log.info("  %s", line)
    return FieldSettings(**dict(schema)).with_style_of(documents)


def _labelled_part(own: Schema, given: Schema, documents: Sequence[Document]) -> Schema:
    """Return the model's fields and columns that the documents have labels for, since no others can be tested."""
    labelled = label_counts(typed_labels(documents, own), LabelKind.VALUES)
    part = shared_schema(own, labelled)
    if not part.slots:
        raise SettingsError(f"--data: has no column with the name of one of the model's: {', '.join(own.slot_names)}")
    if untested := [name for name in own.slot_names if name not in labelled]:
        log.info("the new model leaves out %s, which the table has no labels for", ", ".join(untested))
    return part.model_copy(update={"locale": given.locale, "rules": given.rules})


def save_with_schema(source: ModelFolder, schema: Schema, folder: Path) -> None:
    """Copy the model into `folder`, where it accepts no value yet."""
    described = with_schema(source, schema).description
    for name in (DESCRIPTION, GATE, ACCEPTANCE):  # A run that was stopped may have left these.
        (folder / name).unlink(missing_ok=True)
    for name in described.sha256:
        (folder / name).parent.mkdir(exist_ok=True)
        shutil.copyfile(source.verified(name), folder / name)
    recipe = with_overrides(described.recipe, {"data.validation": ZERO_SHOT_HELD_OUT})
    describe_files(folder, described.model_copy(update={"recipe": recipe}), described.sha256)
    gate = load_gate(source)
    if gate and described.gate_features == "amounts":
        save_gate(ModelFolder(folder), gate)
    save_acceptance(ModelFolder(folder), untested(source, recipe.fields))
