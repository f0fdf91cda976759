"""What the store keeps of a model that reads its documents."""

from wukong_reader.networks.engine.folder import ModelFolder
from wukong_reader.networks.tasks import task_class
from wukong_reader.page import LabelKind
from wukong_reader.pipeline.acceptance_file import load_acceptance
from wukong_reader.schema.conventions import COMMON_LOCALES
from wukong_reader.store.records import ModelRecord


def model_record(folder: ModelFolder, digest: str) -> ModelRecord:
    described = folder.description
    acceptance = load_acceptance(folder)
    kind = task_class(described.task).learns_from
    schema = described.recipe.fields
    certificates = acceptance.certificates.items() if acceptance else ()
    return ModelRecord(
        digest=digest,
        task=described.task,
        locale=schema.locale or COMMON_LOCALES[0],
        fields=list(schema.fields) if kind is LabelKind.VALUES else [],
        tables=list(schema.tables) if kind is LabelKind.VALUES else [],
        classes=described.labels if kind is LabelKind.CLASSES else [],
        precision={part: tested.precision for part, tested in certificates if tested.threshold is not None},
        csv_style=schema.csv_style,
        rules=list(schema.rules) if kind is LabelKind.VALUES else [],
    )
