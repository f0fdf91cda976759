"""The routes of `/v1/documents`, which a server has if it has a store."""

import asyncio
from datetime import datetime
from typing import Annotated, Any, Literal
from urllib.parse import quote

from fastapi import APIRouter, Header, Path, Query, Request, Response
from pydantic import BaseModel, Field

from wukong_reader.page import ITEMS
from wukong_reader.pipeline.checks import check_questions
from wukong_reader.schema.table_names import VALUES, sheet_name
from wukong_reader.serve import download
from wukong_reader.serve.desk import Desk
from wukong_reader.serve.document_view import Stored, document_view
from wukong_reader.serve.errors import RefusalError, documented
from wukong_reader.serve.options import ServerOptions
from wukong_reader.serve.overview import Overview, overview_of
from wukong_reader.serve.responses import JsonResponse
from wukong_reader.serve.uploads import MAX_QUESTION_LENGTH, MAX_QUESTIONS, Uploads, described_form, plain_name
from wukong_reader.serve.workers import Workers
from wukong_reader.store.history import Event
from wukong_reader.store.records import Correction, State, Summary

MAX_LISTED = 500
_MAX_ID = 2**53
Id = Annotated[int, Path(ge=1, le=_MAX_ID)]
After = Annotated[int | None, Query(ge=0, le=_MAX_ID)]
ChangeKey = Annotated[str | None, Header(max_length=100, description="Lets a change be sent again safely.")]
Hold = Annotated[bool, Query(description="A person has it open, so for five minutes it is not read again.")]
NEXT_SINCE = "Wukong-Next-Since"
_MEDIA = {"csv": "text/csv", "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"}


class Listing(BaseModel):
    """Give `next` as `after` to get the following documents. It is null at the end."""

    documents: list[Summary]
    next: int | None


class Next(BaseModel):
    document: Summary | None


class Change(Correction):
    """`revision` is the document's, as it was fetched."""

    revision: Annotated[int, Field(ge=0, le=_MAX_ID)]


class Refused(BaseModel):
    name: Annotated[str, Field(max_length=1000)]
    size: Annotated[int, Field(ge=0, le=_MAX_ID)]
    cause: Annotated[str, Field(min_length=1, max_length=1000)]


class Questions(BaseModel):
    questions: Annotated[
        list[Annotated[str, Field(min_length=1, max_length=MAX_QUESTION_LENGTH)]],
        Field(min_length=1, max_length=MAX_QUESTIONS),
    ]


class History(BaseModel):
    events: list[Event]


def document_routes(desk: Desk, uploads: Uploads, workers: Workers, options: ServerOptions) -> APIRouter:
    router = APIRouter(prefix="/v1/documents", tags=["store"])
    inbox = desk.inbox
    store = desk.store
    known: dict[int | str, Any] = {200: {"model": Summary, "description": "The store has this file already"}}

    @router.post(
        "",
        status_code=202,
        response_model=Summary,
        responses={**known, **documented(400, 408, 413, 422, 429, 503, 507)},
        openapi_extra=described_form(with_questions=True),
    )
    async def add(request: Request) -> Response:
        """Store a file, and read it in the background. The answer comes once the file is on disk."""
        if (await asyncio.to_thread(store.counts))["queued"] >= options.max_queue:
            raise RefusalError(429, f"{options.max_queue:,} documents are waiting to be read already")
        person = request.state.person
        async with uploads.taken(request, with_questions=True) as upload:
            asked = check_questions(inbox.model.task, upload.questions) if upload.questions else []
            summary, is_new = await asyncio.to_thread(store.add, upload.name, upload.content, upload.ocr, person, asked)
        desk.queue.wake()
        if asked and summary.pages:
            await inbox.ask(summary.id, asked, person)
            summary = await asyncio.to_thread(store.summary, summary.id)
        location = f"{request.scope.get('root_path', '')}/v1/documents/{summary.id}"
        return JsonResponse(summary, 202 if is_new else 200, {"Location": location})

    @router.post("/refused", response_model=Summary, responses=documented(400, 413, 422, 507))
    def note_refusal(refused: Refused, request: Request) -> Response:
        """List a file as failed that could not be uploaded, so that it is not forgotten."""
        return JsonResponse(store.refuse(plain_name(refused.name), refused.size, refused.cause, request.state.person))

    @router.get("", response_model=Listing, responses=documented(422))
    def list_documents(
        state: State | None = None,
        search: Annotated[str, Query(max_length=200, description="Words of the name, the values or the text.")] = "",
        order: Literal["oldest", "newest"] = "oldest",
        after: After = None,
        limit: Annotated[int, Query(ge=1, le=MAX_LISTED)] = 50,
    ) -> Response:
        """List the documents, a page at a time."""
        found = store.listed(state, search, after, limit + 1, newest=order == "newest")
        return JsonResponse(Listing(documents=found[:limit], next=found[limit - 1].id if found[limit:] else None))

    @router.get("/overview", response_model=Overview, responses=documented())
    def overview(request: Request) -> Response:
        """Count the documents in each state, and give each model's audit and what is undelivered."""
        return JsonResponse(overview_of(desk, options.max_bytes, request.state.person))

    @router.post("/deliver", status_code=204, responses=documented(507))
    def deliver() -> Response:
        """Try now to deliver what waits for the webhook."""
        store.outbox.retry_now()
        return Response(status_code=204)

    @router.get(
        "/export",
        response_class=Response,
        responses={200: {"content": {media: {} for media in _MEDIA.values()}}, **documented(422, 507)},
    )
    def export(
        format: Literal["csv", "xlsx"] = "csv",
        sheet: Literal["values", "items"] = "values",
        table: Annotated[str | None, Query(description="For CSV: the table whose rows are wanted.")] = None,
        state: State | None = None,
        since: Annotated[datetime | None, Query(description="Only what has changed since. With no zone, UTC.")] = None,
    ) -> Response:
        """Download the table of `wukong read --table`, with the corrections. A workbook has every sheet.

        To miss no change, give the answer's header Wukong-Next-Since as `since` the next time.
        """
        if since and not datetime.min.year < since.year < datetime.max.year:
            raise RefusalError(422, f"since: the year {since.year} is out of range")
        if table is None and sheet == ITEMS:
            table = ITEMS
        if format == "xlsx":
            table = None
        began = store.now()
        content = download.table(store, inbox.model, state, format, table, since)
        stem = VALUES if table is None else quote(sheet_name(table), errors="replace")
        headers = {"Content-Disposition": f'attachment; filename="{stem}.{format}"', NEXT_SINCE: began}
        return Response(content, 200, headers, _MEDIA[format])

    @router.post("/next", response_model=Next, responses=documented(422))
    async def next_to_review(after: After = None) -> Response:
        """Take the next document to review. People who ask at the same time get different ones, if there are enough."""
        return JsonResponse(Next(document=await inbox.hand_out(after)))

    @router.get("/{id}", response_model=Stored, responses=documented(404, 422))
    async def fetch(id: Id, hold: Hold = False) -> Response:
        """Give the model's `reading`, the `correction`, and the `values` that the two make."""
        if hold:
            await inbox.hold(id)
        return await asyncio.to_thread(lambda: JsonResponse(document_view(store.fetch(id, with_pages=True))))

    @router.put("/{id}/correction", response_model=Stored, responses=documented(400, 404, 409, 413, 422, 507))
    def correct(id: Id, change: Change, request: Request, idempotency_key: ChangeKey = None) -> Response:
        """Replace the correction. The answer is the document without its pages."""
        correction = Correction(**{name: getattr(change, name) for name in Correction.model_fields})
        corrected = inbox.correct(id, change.revision, correction, request.state.person, idempotency_key)
        return JsonResponse(document_view(corrected))

    @router.post("/{id}/questions", response_model=Stored, responses=documented(400, 404, 409, 413, 422, 503, 507))
    async def ask(id: Id, asked: Questions, request: Request) -> Response:
        """Ask a question model more about a document. The answer is the document without its pages."""
        await inbox.ask(id, check_questions(inbox.model.task, asked.questions), request.state.person)
        return JsonResponse(document_view(await asyncio.to_thread(store.fetch, id)))

    @router.get("/{id}/history", response_model=History, responses=documented(404, 422))
    def history(id: Id) -> Response:
        """Say what has happened to the document, from the start, and who did it."""
        return JsonResponse(History(events=store.history(id)))

    @router.delete("/{id}", status_code=204, responses=documented(404, 422, 507))
    def delete(id: Id) -> Response:
        """Remove the document, its file, its history and its text."""
        inbox.delete(id)
        return Response(status_code=204)

    @router.get(
        "/{id}/pages/{number}/image",
        response_class=Response,
        responses={200: {"content": {"image/jpeg": {}}}, **documented(404, 422, 503)},
    )
    async def page_image(id: Id, number: Id) -> Response:
        """Draw a page as a viewer shows it. An OCR file has no image."""
        summary = await asyncio.to_thread(store.summary, id)
        path = await asyncio.to_thread(store.file, id)
        if number > summary.pages or (image := await workers.page_image(path, summary.name, number)) is None:
            raise RefusalError(404, f"document {id} has no image of a page {number}")
        return Response(image, media_type="image/jpeg")

    return router
