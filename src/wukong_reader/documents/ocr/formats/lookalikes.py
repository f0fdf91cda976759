"""Telling a file that was meant as OCR, but is in no known format, from labels and other unrelated files."""

import json
import re
from pathlib import Path
from xml.etree.ElementTree import ParseError

from defusedxml import DefusedXmlException, ElementTree

# A larger file is not parsed only to find out whether it is damaged.
_MAX_PARSED_BYTES = 2**21
# Labels have text and boxes too, but an engine also says how sure it is.
_ENGINE_KEYS = [
    re.compile(rb"""\b(?:%s)["']?\s*[:=>\t]""" % names, re.IGNORECASE)
    for names in (
        rb"text|words?|tokens|content",
        rb"\w*box|\w*poly(?:gon)?|geometry|vertices|left|l",
        rb"conf|\w*confidence",
    )
]
_TESSERACT_ROW = re.compile(rb"^[1-5](?:\t-?\d+){9}\t", re.MULTILINE)


def resembles_ocr(path: Path) -> bool:
    """Return whether the file holds an unknown engine's output, or is too damaged to show what it holds."""
    suffix = path.suffix.lower()
    with path.open("rb") as stream:
        head = stream.read(_MAX_PARSED_BYTES)
    if suffix in (".hocr", ".alto") or _TESSERACT_ROW.search(head) or all(key.search(head) for key in _ENGINE_KEYS):
        return True
    return len(head) < _MAX_PARSED_BYTES and _is_damaged(head, suffix)


def _is_damaged(content: bytes, suffix: str) -> bool:
    try:
        if suffix == ".json":
            json.loads(content)
        elif suffix == ".xml":
            ElementTree.fromstring(content)
    except json.JSONDecodeError as error:
        return error.msg != "Extra data"  # Labels are often JSON Lines under this suffix.
    except (UnicodeDecodeError, ParseError):
        return True
    except (DefusedXmlException, LookupError, RecursionError, ValueError):  # It is odd, but it may be whole.
        return False
    return suffix == ".tsv" and b"\t" not in content
