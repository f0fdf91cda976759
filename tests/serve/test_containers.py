"""Mails, archives and portfolios, by upload and from a watched folder."""

import pytest

from tests.documents.containers import archive, mail, portfolio
from tests.serve.desks import LocalDesk
from tests.serve.mixed_inbox import all_read
from tests.serve.servers import holders_of, invoice, wait_until
from wukong_reader.errors import InputError
from wukong_reader.serve import jobs, watching

TEXT = "Please find them attached"


def letter():
    papers = archive(("../../b.pdf", invoice(2)), ("large.pdf", invoice(200_000)))
    return bytes(mail(("a.pdf", invoice(1)), ("papers.zip", papers), ("cut.zip", papers[:50])))


def test_each_member_is_a_document_or_a_failure_once_and_the_mails_text_is_never_written(tmp_path):
    content = letter()
    with LocalDesk(tmp_path, reads=True, max_upload=0.15) as desk:
        first = desk.upload(content, "mail.eml")
        documents = all_read(desk)
        again = desk.upload(content, "copy.eml")

        assert (first.status_code, again.status_code) == (202, 200)
        assert [member["id"] for member in again.json()["members"]] == [1, 2, 3, 4]
        assert [(document["name"], document["state"]) for document in all_read(desk)] == [
            ("mail.eml/a.pdf", "review"),
            ("mail.eml/papers.zip/b.pdf", "review"),
            ("mail.eml/papers.zip/large.pdf", "failed"),
            ("mail.eml/cut.zip", "failed"),
        ]
        assert documents[2]["error"] == "is over the limit of 0.15 MB"
        assert [row["verdict"] for row in desk.table()] == ["review", "review", "error", "error"]
        assert holders_of(TEXT, tmp_path) == set()
        assert "members" not in desk.upload(invoice(3)).json()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (bytes(mail()), "no attached document"),
        (archive(*((f"{number}.pdf", bytes(90_000)) for number in range(6))), "unpacks to over 0.5 MB"),
    ],
    ids=["bare mail", "bomb"],
)
def test_a_container_that_is_refused_is_one_failure_with_no_file(tmp_path, content, cause):
    with LocalDesk(tmp_path, max_upload=0.1) as desk:
        assert [desk.upload(content, "sent").status_code for _ in range(2)] == [202, 200]

        (failed,) = all_read(desk)
        assert failed["state"] == "failed" and cause in failed["error"]
        assert list((tmp_path / "store/files").iterdir()) == []


def test_a_watched_mail_and_portfolio_are_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(watching, "SECONDS_IF_ENDED", 0)
    monkeypatch.setattr(watching, "SECONDS_IF_UNKNOWN", 0)
    (tmp_path / "scans").mkdir()
    (tmp_path / "scans/mail.eml").write_bytes(bytes(mail(("a.pdf", invoice(1)))))
    (tmp_path / "scans/set.pdf").write_bytes(portfolio(("b.pdf", invoice(2))))

    with LocalDesk(tmp_path, reads=True, watch=tmp_path / "scans") as desk:
        wait_until(lambda: desk.overview()["counts"]["review"] == 2)

        assert [document["name"] for document in all_read(desk)] == ["mail.eml/a.pdf", "set.pdf/b.pdf"]
        assert holders_of(TEXT, tmp_path / "store") == set()


def test_xml_that_is_no_known_e_invoice_is_not_called_text():
    xml = b'<?xml version="1.0"?><p:FatturaElettronica xmlns:p="urn:fattura"><Numero>1</Numero></p:FatturaElettronica>'

    with pytest.raises(InputError, match="IT01.XML: is no e-invoice in UBL or CII"):
        jobs.load(xml, "IT01.XML", "auto", 1)
