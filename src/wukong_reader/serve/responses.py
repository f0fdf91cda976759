"""JSON responses that can hold any of users' text."""

import json
from typing import Any

from fastapi.responses import JSONResponse
from pydantic import BaseModel


class JsonResponse(JSONResponse):
    """A lone surrogate, which an OCR file or a request may hold, becomes a JSON escape."""

    def render(self, content: Any) -> bytes:
        text = json.dumps(content, ensure_ascii=False, default=BaseModel.model_dump)
        return text.encode(errors="backslashreplace")
