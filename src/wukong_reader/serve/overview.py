"""What the inbox shows beside its list: the counts, each model's audit, and what is undelivered."""

from pydantic import BaseModel

from wukong_reader.serve.audit import Audit, audits
from wukong_reader.serve.desk import Desk
from wukong_reader.store.outbox import Undelivered
from wukong_reader.store.records import ModelRecord


class AuditedModel(BaseModel):
    id: int
    model: ModelRecord
    audit: dict[str, Audit]


class Overview(BaseModel):
    """`model` and `audit` are those of the model that is served. `models` has it first, and then the earlier ones.

    `outbox` is null with no webhook. `person` is whose token the request has. `fault` says what does not work.
    """

    counts: dict[str, int]
    model: ModelRecord
    audit: dict[str, Audit]
    models: list[AuditedModel]
    outbox: Undelivered | None
    takes_questions: bool
    person: str | None
    max_bytes: int
    fault: str | None


def overview_of(desk: Desk, max_bytes: int, person: str | None) -> Overview:
    store = desk.store
    inbox = desk.inbox
    records = {inbox.model_id: inbox.model} | store.models.in_use()
    models = [
        AuditedModel(id=id, model=record, audit=audits(record, store.models.tallies(id)))
        for id, record in records.items()
    ]
    return Overview(
        counts=store.counts(),
        model=inbox.model,
        audit=models[0].audit,
        models=models,
        outbox=store.outbox.undelivered() if desk.webhook else None,
        takes_questions=inbox.takes_questions,
        person=person,
        max_bytes=max_bytes,
        fault=desk.fault,
    )
