"""The routes of `/v1/models`: what the server has learned, and the way back."""

from typing import Annotated

from fastapi import APIRouter, Path, Response
from pydantic import BaseModel

from wukong_reader.serve.desk import Desk
from wukong_reader.serve.errors import RefusalError, documented
from wukong_reader.serve.responses import JsonResponse
from wukong_reader.store.learning import Stretch
from wukong_reader.store.versions import Version

MAX_STRETCHES = 24
MIN_STRETCH = 10  # documents
MAX_VERSIONS = 50


class ListedVersion(Version):
    """`precision` is what it promises for each part that it accepts values of."""

    precision: dict[str, float]
    can_restore: bool


class Progress(BaseModel):
    """The `versions` are from the latest, which is served. The next round begins after `documents_wanted` more checks.

    `no_training` says why there are no rounds, if there are none.
    """

    versions: list[ListedVersion]
    stretches: list[Stretch]
    is_training: bool
    documents_wanted: int | None
    no_training: str | None


def model_routes(desk: Desk) -> APIRouter:
    router = APIRouter(prefix="/v1/models", tags=["store"])

    @router.get("", response_model=Progress, responses=documented())
    def progress() -> Response:
        """List the models that have been served, and the share of values that needed no check over time."""
        return JsonResponse(
            Progress(
                versions=_listed(desk),
                stretches=desk.store.learning.stretches(MAX_STRETCHES, MIN_STRETCH),
                is_training=bool(desk.learner and desk.learner.is_training),
                documents_wanted=desk.learner.documents_wanted() if desk.learner else None,
                no_training=desk.no_training,
            )
        )

    @router.post("/{id}/restore", status_code=204, responses=documented(404, 422, 507))
    async def restore(id: Annotated[int, Path(ge=1, le=2**53)]) -> Response:
        """Read with an earlier version again."""
        if desk.versions is None:
            raise RefusalError(404, f"there is no version {id}")
        await desk.versions.restore(id)
        return Response(status_code=204)

    return router


def _listed(desk: Desk) -> list[ListedVersion]:
    versions = desk.versions
    if versions is None:
        return []
    every = versions.all()[::-1]
    shown = every if len(every) <= MAX_VERSIONS else [*every[: MAX_VERSIONS - 1], every[-1]]
    return [
        ListedVersion(
            **dict(version),
            precision=desk.store.models.record(version.model_id).precision,
            can_restore=version.digest != every[0].digest and versions.exists(version),
        )
        for version in shown
    ]
