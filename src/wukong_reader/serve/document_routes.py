"""The routes of `/v1/documents`, which a server has if it has a store."""

import asyncio
from typing import Annotated, Any, Literal
from urllib.parse import quote

from fastapi import APIRouter, Path, Query, Request, Response
from pydantic import BaseModel, Field

from wukong_reader.page import ITEMS
from wukong_reader.schema.table_names import VALUES, sheet_name
from wukong_reader.serve import download
from wukong_reader.serve.document_view import Stored, document_view
from wukong_reader.serve.errors import RefusalError, documented
from wukong_reader.serve.inbox import Inbox
from wukong_reader.serve.options import ServerOptions
from wukong_reader.serve.responses import JsonResponse
from wukong_reader.serve.uploads import Uploads, described_form
from wukong_reader.serve.workers import Workers
from wukong_reader.store.records import Audit, Correction, ModelRecord, State, Summary

MAX_LISTED = 500
_MAX_ID = 2**53
Id = Annotated[int, Path(ge=1, le=_MAX_ID)]
After = Annotated[int | None, Query(ge=0, le=_MAX_ID)]
_MEDIA = {"csv": "text/csv", "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"}


class Listing(BaseModel):
    """Give `next` as `after` to get the following documents. It is null at the end."""

    documents: list[Summary]
    next: int | None


class Overview(BaseModel):
    """`audit` is for the model that is being served. `fault` says why the queue is not being read, if it is not."""

    counts: dict[str, int]
    model: ModelRecord
    audit: dict[str, Audit]
    max_bytes: int
    fault: str | None


class Next(BaseModel):
    document: Summary | None


class Change(Correction):
    """`revision` is the document's, as it was fetched."""

    revision: Annotated[int, Field(ge=0, le=_MAX_ID)]


def document_routes(inbox: Inbox, uploads: Uploads, workers: Workers, options: ServerOptions) -> APIRouter:
    router, store = APIRouter(prefix="/v1/documents", tags=["store"]), inbox.store
    known: dict[int | str, Any] = {200: {"model": Summary, "description": "The store has this file already"}}

    @router.post(
        "",
        status_code=202,
        response_model=Summary,
        responses={**known, **documented(400, 408, 413, 422, 429, 503, 507)},
        openapi_extra=described_form(with_questions=False),
    )
    async def add(request: Request) -> Response:
        """Store a file, and read it in the background. The answer comes once the file is on disk."""
        if (await asyncio.to_thread(store.counts))["queued"] >= options.max_queue:
            raise RefusalError(429, f"{options.max_queue:,} documents are waiting to be read already")
        async with uploads.taken(request, with_questions=False) as upload:
            summary, is_new = await inbox.add(upload.name, upload.content, upload.ocr)
        return JsonResponse(summary, 202 if is_new else 200, {"Location": f"/v1/documents/{summary.id}"})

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
    def overview() -> Response:
        """Count the documents in each state, and give the audit's figures."""
        figures = {"counts": store.counts(), "audit": store.audits(inbox.model_id), "max_bytes": options.max_bytes}
        return JsonResponse(figures | {"model": inbox.model, "fault": inbox.fault})

    @router.get(
        "/export",
        response_class=Response,
        responses={200: {"content": {it: {} for it in _MEDIA.values()}}, **documented(422, 507)},
    )
    def export(
        format: Literal["csv", "xlsx"] = "csv",
        sheet: Literal["values", "items"] = "values",
        table: Annotated[str | None, Query(description="For CSV: the table whose rows are wanted.")] = None,
        state: State | None = None,
    ) -> Response:
        """Download the table of `wukong read --table`, with the corrections. A workbook has every sheet."""
        if table is None and sheet == ITEMS:
            table = ITEMS
        if format == "xlsx":
            table = None
        content = download.table(store, inbox.model, state, format, table)
        stem = VALUES if table is None else quote(sheet_name(table), errors="replace")
        headers = {"Content-Disposition": f'attachment; filename="{stem}.{format}"'}
        return Response(content, 200, headers, _MEDIA[format])

    @router.post("/next", response_model=Next, responses=documented(422))
    async def next_to_review(after: After = None) -> Response:
        """Take the next document to review. People who ask at the same time get different ones, if there are enough."""
        return JsonResponse(Next(document=await inbox.hand_out(after)))

    @router.get("/{id}", response_model=Stored, responses=documented(404, 422))
    def fetch(id: Id) -> Response:
        """Give the model's `reading`, the `correction`, and the `values` that the two make."""
        return JsonResponse(document_view(store.fetch(id, with_pages=True)))

    @router.put("/{id}/correction", response_model=Stored, responses=documented(400, 404, 409, 413, 422, 507))
    def correct(id: Id, change: Change) -> Response:
        """Replace the correction. The answer is the document without its pages."""
        correction = Correction(**{name: getattr(change, name) for name in Correction.model_fields})
        return JsonResponse(document_view(inbox.correct(id, change.revision, correction)))

    @router.delete("/{id}", status_code=204, responses=documented(404, 422, 507))
    def delete(id: Id) -> Response:
        """Remove the document, its file and its text."""
        store.delete(id)
        return Response(status_code=204)

    @router.get(
        "/{id}/pages/{number}/image",
        response_class=Response,
        responses={200: {"content": {"image/jpeg": {}}}, **documented(404, 422, 503)},
    )
    async def page_image(id: Id, number: Id) -> Response:
        """Draw a page as a viewer shows it. An OCR file has no image."""
        summary = (await asyncio.to_thread(store.fetch, id)).summary
        path = await asyncio.to_thread(store.file, id)
        if number > summary.pages or (image := await workers.page_image(path, summary.name, number)) is None:
            raise RefusalError(404, f"document {id} has no image of a page {number}")
        return Response(image, media_type="image/jpeg")

    return router
