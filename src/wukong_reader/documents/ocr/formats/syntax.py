"""Parsing the text, JSON and XML that OCR files are written in, and reporting their faults as one-line errors."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from wukong_reader.errors import InputError
from wukong_reader.system.memory_file import File

NO_ENTITIES = "declares XML entities, which are never resolved; save it without them"


def load_lines(file: File) -> list[str]:
    # splitlines() would also break at characters that a word may hold.
    return file.read_text(encoding="utf-8-sig").split("\n")


def load_json(file: File) -> Any:
    """Parse JSON, making keys lower case without underscores: SDKs save `pageNumber`, `page_number` and so on."""
    return json.loads(
        file.read_bytes(), object_pairs_hook=lambda items: {key.replace("_", "").lower(): value for key, value in items}
    )


def load_xml(file: File) -> Element:
    """Parse XML, and strip each tag of its namespace, which changes with each version of a format."""
    root: Element = ElementTree.fromstring(file.read_bytes())
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


@contextmanager
def as_input_errors(file: File, format_name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(file, error.strerror or str(error)) from error
    except UnicodeDecodeError as error:
        raise InputError(file, f"is not UTF-8 text (byte {error.start}); save it as UTF-8") from error
    except DefusedXmlException as error:
        raise InputError(file, NO_ENTITIES) from error
    except (json.JSONDecodeError, ParseError) as error:
        raise InputError(file, f"is damaged or cut off: {error}") from error
    except KeyError as error:
        raise InputError(file, f"is not a valid {format_name} file: {error} is missing") from error
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
        raise InputError(file, f"is not a valid {format_name} file: {error}") from error
