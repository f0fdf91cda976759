"""Mails, archives and portfolios whose members are known, because the tests pack them."""

import io
import warnings
import zipfile
from email.message import EmailMessage

import pypdfium2 as pdfium
from PIL import Image


def archive(*members, method=zipfile.ZIP_DEFLATED):
    """Each member is a name and its content."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as packed, warnings.catch_warnings(action="ignore"):
        for name, data in members:
            packed.writestr(name, data)
    return content.getvalue()


def mail(*attachments, shown=()):
    """Each attachment is a name and its content, which may be another mail. `shown` are pictures in the text."""
    message = EmailMessage()
    message["From"] = "ada@example.com"
    message["Subject"] = "Papers"
    message.set_content("Please find them attached.")
    message.add_alternative("".join(f'<img src="cid:{name}">' for name, _ in shown), subtype="html")
    for name, data in shown:
        html = message.get_payload(1)
        html.add_related(data, "image", "png", cid=f"<{name}>", filename=name)
    for name, data in attachments:
        if isinstance(data, EmailMessage):
            message.add_attachment(data, filename=name)
        else:
            message.add_attachment(data, "application", "octet-stream", filename=name)
    return message


def portfolio(*members, pages=1, is_collection=True):
    document = pdfium.PdfDocument.new()
    for _ in range(pages):
        document.new_page(200, 200)
    for name, data in members:
        document.new_attachment(name).set_data(data)
    content = io.BytesIO()
    document.save(content)
    if not is_collection:
        return content.getvalue()
    # PDFium cannot add the key, but it finds the objects again when their offsets have moved.
    return content.getvalue().replace(b"/Type/Catalog", b"/Type/Catalog/Collection<</View/D>>")


def picture(width, height):
    content = io.BytesIO()
    Image.new("L", (width, height), "white").save(content, "PNG")
    return content.getvalue()
