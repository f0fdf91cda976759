"""The routes of `/v1/documents`, which a server has if it has a store."""

import asyncio
from datetime import datetime
from typing import Annotated, Any, Literal
from urllib.parse import quote

from fastapi import APIRouter, Header, Path, Query, Request, Response
from pydantic import BaseModel, Field

from wukong_reader.page import ITEMS
from wukong_reader.pipeline.checks import check_questions
from wukong_reader.report.typed_tables import DOCUMENTS
from wukong_reader.schema.table_names import VALUES, sheet_name
from wukong_reader.serve import download, typed_download
from wukong_reader.serve.cutting import Cut, apply_cut
from wukong_reader.serve.desk import Desk
from wukong_reader.serve.document_view import Stored, document_view
from wukong_reader.serve.errors import RefusalError, documented
from wukong_reader.serve.jobs import LONGEST_SIDE
from wukong_reader.serve.options import ServerOptions
from wukong_reader.serve.overview import Overview, overview_of
from wukong_reader.serve.responses import JsonResponse
from wukong_reader.serve.uploads import MAX_QUESTION_LENGTH, MAX_QUESTIONS, Uploads, described_form, plain_name
from wukong_reader.serve.workers import Workers
from wukong_reader.store.history import Event
from wukong_reader.store.parts import FileDocument
from wukong_reader.store.records import Correction, State, Summary

MAX_LISTED = 500
_MAX_ID = 2**53
Id = Annotated[int, Path(ge=1, le=_MAX_ID)]
After = Annotated[int | None, Query(ge=0, le=_MAX_ID)]
ChangeKey = Annotated[str | None, Header(max_length=100, description="Lets a change be sent again safely.")]
Hold = Annotated[bool, Query(description="A person has it open, so for five minutes it is not read again.")]
Size = Annotated[int, Query(ge=16, le=LONGEST_SIDE, description="The most pixels along a side.")]
NEXT_SINCE = "Wukong-Next-Since"
_MEDIA = {"csv": "text/csv", "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"}


class Listing(BaseModel):
    """Give `next` as `after` to get the following documents. It is null at the end."""

    documents: list[Summary]
    next: int | None


class Added(Summary):
    """Only a mail, an archive or a portfolio has `members`. The other keys are then those of the first."""

    members: list[Summary] | None = None


class File(BaseModel):
    """The `documents` of one file, in the order of their pages, and the `types` that they can be given."""

    documents: list[FileDocument]
    types: list[str]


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
    known: dict[int | str, Any] = {200: {"model": Added, "description": "The store has this file already"}}

    @router.post(
        "",
        status_code=202,
        response_model=Added,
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
            try:
                taken = await desk.intake.take(upload, person)
            finally:  # A full disk may have stopped it after some members.
                desk.queue.wake()
        entries = [await with_answers(entry, asked, person) for entry in taken.entries]
        added = Added(**dict(entries[0]), members=entries) if taken.is_container else entries[0]
        location = f"{request.scope.get('root_path', '')}/v1/documents/{added.id}"
        return JsonResponse(added, 202 if taken.is_new else 200, {"Location": location})

    async def with_answers(entry: Summary, asked: list[str], person: str | None) -> Summary:
        """A file that was read before this upload has not been asked its questions."""
        if not (asked and entry.pages):
            return entry
        for document in await asyncio.to_thread(store.parts.beside, entry.id):
            await inbox.ask(document.id, asked, person)
        return await asyncio.to_thread(store.summary, entry.id)

    @router.post("/refused", response_model=Summary, responses=documented(400, 413, 422, 507))
    def note_refusal(refused: Refused, request: Request) -> Response:
        """List a file as failed that could not be uploaded, so that it is not forgotten."""
        summary, _ = store.refuse(plain_name(refused.name), refused.size, refused.cause, request.state.person)
        return JsonResponse(summary)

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
        type: Annotated[str | None, Query(description="For CSV: the type whose documents are wanted.")] = None,
        state: State | None = None,
        since: Annotated[datetime | None, Query(description="Only what has changed since. With no zone, UTC.")] = None,
    ) -> Response:
        """Download the table of `wukong read --table`, with the corrections. A workbook has every sheet.

        With a folder of models, the CSV file is the list of all documents, unless a `type` is named.
        To miss no change, give the answer's header Wukong-Next-Since as `since` the next time.
        """
        if since and not datetime.min.year < since.year < datetime.max.year:
            raise RefusalError(422, f"since: the year {since.year} is out of range")
        if table is None and sheet == ITEMS:
            table = ITEMS
        if format == "xlsx":
            table = None
            type = None
        began = store.now()
        if inbox.types or typed_download.has_types(store):
            models = [model.record for model in inbox.served.values()]
            content = typed_download.table(store, models, state, format, type, table, since)
            name = "-".join(filter(None, [type, table])) or DOCUMENTS
        elif type is None:
            content = download.table(store, inbox.model, state, format, table, since, desk.splits)
            name = table or VALUES
        else:
            raise RefusalError(422, "type: only a folder of models has types")
        stem = quote(sheet_name(name), errors="replace")
        headers = {"Content-Disposition": f'attachment; filename="{stem}.{format}"', NEXT_SINCE: began}
        return Response(content, 200, headers, _MEDIA[format])

    @router.post("/next", response_model=Next, responses=documented(422))
    async def next_to_review(after: After = None) -> Response:
        """Take the next document to review. People who ask at the same time get different ones, if there are enough."""
        return JsonResponse(Next(document=await inbox.handout.hand_out(after)))

    @router.get("/{id}", response_model=Stored, responses=documented(404, 422))
    async def fetch(id: Id, hold: Hold = False) -> Response:
        """Give the model's `reading`, the `correction`, and the `values` that the two make."""
        if hold:
            await inbox.handout.hold(id)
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

    @router.get("/{id}/file", response_model=File, responses=documented(404, 422))
    def file(id: Id) -> Response:
        """List the documents that are in the same file as this one, with their pages and their types."""
        return JsonResponse(File(documents=store.parts.beside(id), types=inbox.types))

    @router.put("/{id}/file", response_model=File, responses=documented(400, 404, 409, 413, 422, 503, 507))
    async def cut_again(id: Id, cut: Cut, request: Request) -> Response:
        """Split or join the file's documents, or change their types. The answer comes once they are read again."""
        return JsonResponse(File(documents=await apply_cut(inbox, id, cut, request.state.person), types=inbox.types))

    @router.get("/{id}/history", response_model=History, responses=documented(404, 422))
    def history(id: Id) -> Response:
        """Say what has happened to the document, from the start, and who did it."""
        return JsonResponse(History(events=store.history(id)))

    @router.delete("/{id}", status_code=204, responses=documented(404, 422, 507))
    def delete(id: Id) -> Response:
        """Remove the document, its history and its text. The file goes with its last document."""
        inbox.delete(id)
        return Response(status_code=204)

    @router.get(
        "/{id}/pages/{number}/image",
        response_class=Response,
        responses={200: {"content": {"image/jpeg": {}}}, **documented(404, 422, 503)},
    )
    async def page_image(id: Id, number: Id, size: Size = LONGEST_SIDE) -> Response:
        """Draw a page, by its number in the file, as a viewer shows it. An OCR file has no image."""
        summary = await asyncio.to_thread(store.summary, id)
        path = await asyncio.to_thread(store.file, id)
        image = await workers.page_image(path, summary.name, number, size) if number in summary.page_numbers else None
        if image is None:
            raise RefusalError(404, f"document {id} has no image of a page {number}")
        return Response(image, media_type="image/jpeg")

    return router
