"""What the inbox shows beside its list: the counts, each model's audit, and what is undelivered."""

from pydantic import BaseModel

from wukong_reader.serve.audit import Audit, audits
from wukong_reader.serve.desk import Desk
from wukong_reader.store.outbox import Undelivered
from wukong_reader.store.records import NO_TYPE, ModelRecord


class AuditedModel(BaseModel):
    id: int
    model: ModelRecord
    audit: dict[str, Audit]
    is_served: bool


class Overview(BaseModel):
    """`model` and `audit` are those of the model that is served. `models` has it first, and then the earlier ones.

    A folder of models has `types`. `models` then starts with the model of each, and `model` is the first of those.
    `outbox` is null with no webhook. `person` is whose token the request has. `fault` says what does not work.
    """

    counts: dict[str, int]
    model: ModelRecord
    audit: dict[str, Audit]
    models: list[AuditedModel]
    types: list[str]
    outbox: Undelivered | None
    takes_questions: bool
    person: str | None
    max_bytes: int
    fault: str | None


def overview_of(desk: Desk, max_bytes: int, person: str | None) -> Overview:
    store = desk.store
    inbox = desk.inbox
    served = {model.id: model.record for model in inbox.served.values()}
    models = [
        AuditedModel(id=id, model=record, audit=audits(record, store.models.tallies(id)), is_served=id in served)
        for id, record in (served | store.models.in_use()).items()
        if record != NO_TYPE
    ]
    return Overview(
        counts=store.counts(),
        model=inbox.model,
        audit=models[0].audit,
        models=models,
        types=inbox.types,
        outbox=store.outbox.undelivered() if desk.webhook else None,
        takes_questions=inbox.takes_questions,
        person=person,
        max_bytes=max_bytes,
        fault=desk.fault,
    )
