"""The web application: `/v1/read`, the routes for operators, the page, and the store's routes if there is one."""

import json
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, nullcontext
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

from fastapi import Depends, FastAPI, Query, Request, Response
from fastapi.responses import FileResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from prometheus_client import CONTENT_TYPE_LATEST

from wukong_reader.networks.tasks import task_class
from wukong_reader.pipeline.checks import check_questions
from wukong_reader.schema.kinds import KINDS
from wukong_reader.serve import jobs
from wukong_reader.serve.access import Access
from wukong_reader.serve.desk import Desk
from wukong_reader.serve.document_routes import document_routes
from wukong_reader.serve.errors import RefusalError, answer_errors_as_json, documented
from wukong_reader.serve.guard import Guard
from wukong_reader.serve.metrics import Metrics
from wukong_reader.serve.model_routes import model_routes
from wukong_reader.serve.options import ServerOptions
from wukong_reader.serve.responses import JsonResponse
from wukong_reader.serve.uploads import Uploads, described_form
from wukong_reader.serve.workers import Workers
from wukong_reader.system.limits import MAX_PAGES

PAGE = Path(__file__).with_name("page")
_RESULT = {
    "type": "object",
    "description": "The object that `wukong read` prints, with an empty `nearest`.",
    "required": ["schema", "file", "verdict", "reasons", "pages"],
    "properties": {
        "schema": {"type": "integer"},
        "file": {"type": "string"},
        "verdict": {"enum": ["accept", "review", "uncalibrated"]},
        "label": {"type": ["object", "null"]},
        "fields": {"type": "object"},
        **{
            name: {"type": "array", "items": {"type": "object"}}
            for name in ("reasons", "pages", "entities", "links", "regions", "answers")
        },
    },
}


def make_app(
    task: str,
    questions: Sequence[str],
    workers: Workers,
    desk: Desk | None,
    options: ServerOptions,
    access: Access,
    metrics: Metrics,
) -> FastAPI:
    """`questions` are asked where a request brings none."""

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with desk.running() if desk else nullcontext():
            yield

    # FastAPI's own pages for the description load their scripts from the internet.
    app = FastAPI(
        title="Wukong-Reader", version=version("wukong-reader"), lifespan=lifespan, docs_url=None, redoc_url=None
    )
    app.add_middleware(Guard, options=options, access=access, metrics=metrics)
    answer_errors_as_json(app)
    uploads = Uploads(options, workers)
    # The guard checks the token. This only describes it.
    secured: dict[str, Any] = {"dependencies": [Depends(HTTPBearer(auto_error=False))] if access.needs_token else []}

    @app.post(
        "/v1/read",
        responses={
            200: {"content": {"application/json": {"schema": _RESULT}}},
            **documented(400, 408, 413, 422, 429, 503),
        },
        openapi_extra=described_form(with_questions=True),
        **secured,
    )
    async def read(request: Request) -> Response:
        """Read a file, and keep nothing of it."""
        async with uploads.taken(request, with_questions=True) as upload:
            asked = check_questions(task, upload.questions or questions)
            printed = await workers.read(upload.content, upload.name, upload.ocr, asked, jobs.printed)
        return Response(printed.line, media_type="application/json")

    @app.post(
        "/v1/draw",
        response_class=Response,
        responses={200: {"content": {"image/jpeg": {}}}, **documented(400, 404, 408, 413, 422, 429, 503)},
        openapi_extra=described_form(with_questions=False),
        **secured,
    )
    async def draw(request: Request, page: Annotated[int, Query(ge=1, le=MAX_PAGES)] = 1) -> Response:
        """Draw a page of a file as a viewer shows it, and keep nothing of it."""
        async with uploads.taken(request, with_questions=False) as upload:
            image = await workers.page_image(upload.content, upload.name, page)
        if image is None:
            raise RefusalError(404, f"{upload.name}: has no image of a page {page}")
        return Response(image, media_type="image/jpeg")

    @app.get("/healthz", responses=documented(503))
    async def health() -> Response:
        """Say whether the model is ready. It answers while the workers are busy, and needs no token."""
        if fault := workers.fault or (desk and desk.fault):
            raise RefusalError(
                503,
                "the model or the store cannot be used; the page or the log says why" if access.needs_token else fault,
            )
        return JsonResponse({"status": "ok", "task": task, "store": desk is not None})

    @app.get(
        "/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}, **documented()}, **secured
    )
    def prometheus() -> Response:
        """Give the counters in Prometheus's format."""
        return Response(
            metrics.text(uploads.waiting, desk.store.counts() if desk else {}), media_type=CONTENT_TYPE_LATEST
        )

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        if desk:
            return FileResponse(PAGE / "index.html")
        return FileResponse(PAGE / ("ask.html" if task_class(task).takes_questions else "no-store.html"))

    @app.get("/page/kinds.js", include_in_schema=False)
    async def kinds() -> Response:
        """Tell the page how to show each kind of value, so that a new kind needs no change to its scripts."""
        traits = {
            name: {"isFreeText": kind.is_free_text, "isFigure": bool(kind.notation), "isChosen": kind.is_chosen}
            for name, kind in KINDS.items()
        }
        return Response(f"export const KINDS = {json.dumps(traits)};\n", media_type="text/javascript")

    app.mount("/page", StaticFiles(directory=PAGE))
    if desk:
        app.include_router(document_routes(desk, uploads, workers, options), **secured)
        app.include_router(model_routes(desk), **secured)
    return app
