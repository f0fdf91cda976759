"""Taking a file from a request. FastAPI's own forms would read the body before a full queue is refused."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any, NamedTuple

from fastapi import Request
from starlette.datastructures import FormData, UploadFile

from wukong_reader.documents.sources import OCR_MODES
from wukong_reader.serve.errors import RefusalError
from wukong_reader.serve.jobs import TooManyPagesError
from wukong_reader.serve.options import MAX_WAITING_READS, ServerOptions
from wukong_reader.serve.workers import Workers

MAX_QUESTIONS = 50
MAX_QUESTION_LENGTH = 1000
MAX_NAME_LENGTH = 255
_SECONDS_TO_UPLOAD = 600


class Upload(NamedTuple):
    name: str
    content: bytes
    ocr: str
    questions: list[str]


class Uploads:
    """`waiting` counts the uploads that have begun and have not been answered."""

    def __init__(self, options: ServerOptions, workers: Workers) -> None:
        self._options = options
        self._workers = workers
        self.waiting = 0

    @asynccontextmanager
    async def taken(self, request: Request, with_questions: bool) -> AsyncIterator[Upload]:
        if self.waiting >= (limit := min(MAX_WAITING_READS, self._options.max_queue)):
            raise RefusalError(429, f"{limit} uploads are waiting already")
        self.waiting += 1
        try:
            upload = await self._received(request, with_questions)
            await self._workers.check_pages(upload.content, upload.name)
            yield upload
        except TooManyPagesError as error:
            raise RefusalError(413, str(error)) from error
        finally:
            self.waiting -= 1

    async def _received(self, request: Request, with_questions: bool) -> Upload:
        try:
            async with (
                asyncio.timeout(_SECONDS_TO_UPLOAD),
                request.form(max_files=1, max_fields=MAX_QUESTIONS + 1) as form,
            ):
                file, ocr, questions = _parts(form, with_questions)
                name = plain_name(file.filename or "")
                content = await file.read()
        except TimeoutError:
            raise RefusalError(408, f"the upload took over {_SECONDS_TO_UPLOAD} s") from None
        except ValueError as error:
            raise RefusalError(400, f"the form is malformed: {error}") from error
        if len(content) > self._options.max_bytes:
            raise RefusalError(413, f"{name}: is over the limit of {self._options.max_upload:g} MB")
        return Upload(name, content, ocr, questions)


def _parts(form: FormData, with_questions: bool) -> tuple[UploadFile, str, list[str]]:
    known = ["file", "ocr", *["question"] * with_questions]
    if unknown := set(form).difference(known):
        raise RefusalError(422, f"{min(unknown)!r} is not one of the form's parts: {', '.join(known)}")
    if not isinstance(file := form.get("file"), UploadFile):
        raise RefusalError(422, "file: send one as multipart/form-data, as in `curl -F file=@invoice.pdf`")
    # Anything else would be a path on the server.
    if (ocr := form.get("ocr", "auto")) not in OCR_MODES:
        raise RefusalError(422, f"ocr: must be one of {', '.join(OCR_MODES)}")
    questions = [str(question) for question in form.getlist("question")]
    if len(questions) > MAX_QUESTIONS or any(len(question) > MAX_QUESTION_LENGTH for question in questions):
        raise RefusalError(422, f"question: give at most {MAX_QUESTIONS}, of up to {MAX_QUESTION_LENGTH} characters")
    return file, str(ocr), questions


def plain_name(given: str) -> str:
    """Return the name without folders and control characters. A long one keeps its end, which has the suffix."""
    name = given.replace("\\", "/").rpartition("/")[2]
    printable = "".join(character if character.isprintable() else " " for character in name)
    return printable.strip()[-MAX_NAME_LENGTH:] or "unnamed"


def described_form(with_questions: bool) -> dict[str, Any]:
    """Return the form's part of the OpenAPI description."""
    parts: dict[str, Any] = {
        "file": {"type": "string", "format": "binary", "description": "An image, a PDF, an OCR file, a mail or a ZIP."},
        "ocr": {"type": "string", "enum": list(OCR_MODES), "default": "auto"},
    }
    if with_questions:
        question = {"type": "string", "minLength": 1, "maxLength": MAX_QUESTION_LENGTH}
        parts["question"] = {"type": "array", "items": question, "maxItems": MAX_QUESTIONS}
    schema = {"type": "object", "properties": parts, "required": ["file"], "additionalProperties": False}
    return {"requestBody": {"required": True, "content": {"multipart/form-data": {"schema": schema}}}}
