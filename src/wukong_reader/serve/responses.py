"""JSON responses that can hold any of users' text."""

import json
from typing import Any

from fastapi.responses import JSONResponse
from pydantic import BaseModel


class JsonResponse(JSONResponse):
    def render(self, content: Any) -> bytes:
        return json_bytes(content)


def json_bytes(content: Any) -> bytes:
    """A lone surrogate, which an OCR file or a request may hold, becomes a JSON escape."""
    text = json.dumps(content, ensure_ascii=False, default=BaseModel.model_dump)
    return text.encode(errors="backslashreplace")
