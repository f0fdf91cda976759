"""The files that are attached to a mail. Its text is not read, and the pictures of its signature are no documents."""

import base64
import binascii
import codecs
import email
import email.errors
import email.policy
import mimetypes
import re
from collections.abc import Iterator
from email.message import Message
from functools import partial
from urllib.parse import unquote

from wukong_reader.documents.containers.entries import Entry
from wukong_reader.documents.images import image_size
from wukong_reader.errors import InputError
from wukong_reader.system import limits
from wukong_reader.system.memory_file import File, MemoryFile

# A picture in the text is taken for a page if it is at least this large, in pixels, and is no banner.
MIN_PAGE_WIDTH = 250
MIN_PAGE_HEIGHT = 400
MAX_PAGE_ASPECT = 2.5
# Forwarding turns a signature's pictures into attachments. No page can be read at this size.
MAX_ICON_SIDE = 300

_POLICY = email.policy.default.clone(refold_source="none")
_ENCODING = "Content-Transfer-Encoding"
_HEAD_BYTES = 2**16
_HEADER = re.compile(rb"[A-Za-z][\w-]*:")
_MIME_HEADER = re.compile(rb"^(?:MIME-Version|Content-Type):", re.IGNORECASE | re.MULTILINE)
_END_OF_HEADERS = re.compile(rb"\n\r?\n")
_CONTENT_ID = re.compile(rb"cid:([^\s\"'<>)]+)", re.IGNORECASE)
_MAILS = ("message/rfc822", "message/global")
_TEXTS = ("text/plain", "text/html", "text/enriched", "text/x-amp-html", "text/watch-html", "text/calendar")
_ABOUT_THE_MAIL = re.compile(
    r"application/((x-)?pkcs7-signature|pgp-signature|pgp-keys|applefile)"
    r"|text/((x-)?vcard|rfc822-headers)|message/(delivery-status|disposition-notification)"
)
_LOST_PARTS = (email.errors.StartBoundaryNotFoundDefect, email.errors.CloseBoundaryNotFoundDefect)


def is_mail(file: File) -> bool:
    """Go by the content, since bytes have no name and files are often misnamed."""
    with file.open("rb") as stream:
        head = stream.read(_HEAD_BYTES).removeprefix(codecs.BOM_UTF8).lstrip()
    if file.suffix.lower() == ".eml":
        return bool(_HEADER.match(head)) or head.startswith(b"From ")
    return bool(_HEADER.match(head) and _MIME_HEADER.search(_END_OF_HEADERS.split(head, 1)[0]))


def mail_entries(file: File) -> list[Entry]:
    limits.check_file_size(file)
    try:
        mail = email.message_from_bytes(file.read_bytes().removeprefix(codecs.BOM_UTF8).lstrip(), policy=_POLICY)
        entries = list(_attachments(list(_leaves(mail))))
        is_cut_off = any(isinstance(defect, _LOST_PARTS) for defect in mail.defects)
    except (RecursionError, ValueError, LookupError, AttributeError, TypeError, email.errors.MessageError) as error:
        raise InputError(file, f"the mail is damaged ({type(error).__name__}: {error})") from error
    if is_cut_off:
        entries.append(Entry("rest", 0, _refuse_rest))
    if not entries:
        raise InputError(file, "the mail has no attached document, and its text is not read; print it to a PDF")
    return entries


def _leaves(part: Message) -> Iterator[Message]:
    """An attached mail is one leaf, since it is a container of its own."""
    if part.get_content_maintype() == "multipart" and part.is_multipart():
        for inner in part.get_payload():
            assert isinstance(inner, Message)
            yield from _leaves(inner)
    else:
        yield part


def _attachments(parts: list[Message]) -> Iterator[Entry]:
    pages_of_text = (_content(part) for part in parts if part.get_content_type() == "text/html")
    shown = {unquote(found) for page in pages_of_text for found in _CONTENT_ID.findall(page)}
    for number, part in enumerate(parts, 1):
        kind = part.get_content_type()
        is_attached = part.get_content_disposition() == "attachment"
        is_text = kind in _TEXTS and not is_attached and not part.get_filename()
        if is_text or _ABOUT_THE_MAIL.fullmatch(kind):
            continue
        suffix = ".eml" if kind in _MAILS else mimetypes.guess_extension(kind) or ""
        name = part.get_filename() or f"part-{number}{suffix}"
        content = _content(part)
        is_in_text = not is_attached or str(part.get("Content-ID", "")).strip("<> ") in shown
        if not _is_decoration(MemoryFile(content, name), is_in_text):
            yield Entry(name, len(content), partial(bytes, content))


def _content(part: Message) -> bytes:
    encoding = str(part.get(_ENCODING, "")).strip().lower()
    if not part.is_multipart():
        if encoding:  # `email` would not decode a part whose encoding is followed by a space.
            part.replace_header(_ENCODING, encoding)
        content = part.get_payload(decode=True)
        return content if isinstance(content, bytes) else b""
    inner = part.get_payload(0)
    assert isinstance(inner, Message)
    content = inner.as_bytes(policy=_POLICY)
    if encoding != "base64":
        return content
    try:  # RFC 2046 forbids this encoding for an attached mail, but some programs use it.
        return base64.b64decode(content)
    except binascii.Error:
        return content


def _is_decoration(file: MemoryFile, is_in_text: bool) -> bool:
    try:
        width, height = image_size(file)
    except InputError:
        return False
    if not is_in_text:
        return max(width, height) <= MAX_ICON_SIDE
    return width < MIN_PAGE_WIDTH or height < MIN_PAGE_HEIGHT or width > MAX_PAGE_ASPECT * height


def _refuse_rest() -> bytes:
    raise InputError("rest", "the mail is cut off, so attachments may be missing")
