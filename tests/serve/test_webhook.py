"""Delivering results."""

import base64
import hashlib
import hmac
import itertools

import pytest

from tests.serve.desks import LocalDesk, invoice_result
from tests.serve.receivers import Receiver
from tests.serve.servers import wait_until


def delivered(desk):
    return wait_until(lambda: not desk.overview()["outbox"]["waiting"])


def test_each_accepted_or_finished_document_is_posted_signed_and_again_once_it_changes(tmp_path):
    with Receiver() as receiver, LocalDesk(tmp_path, webhook=receiver.url) as desk:
        desk.put(invoice_result(accepted=True), "发票.pdf")
        checked = desk.correct(desk.put(), fields={"total": "1,200.5"}).json()
        delivered(desk)
        checked = desk.correct(checked, fields={"total": "1,200.5"}, done=True).json()
        delivered(desk)
        desk.correct(checked, fields={"total": "1,200.5"}, done=True).raise_for_status()  # This changes nothing.
        delivered(desk)
        desk.correct(checked, fields={"total": "7"}, done=True).raise_for_status()
        delivered(desk)
        assert desk.history(1)[-1]["action"] == "delivered"

    documents = [(event["type"], event["data"]) for event in receiver.events()]
    assert [(kind, data["name"], data["result"]["fields"]["total"]["value"]) for kind, data in documents] == [
        ("document.accepted", "发票.pdf", "100.00"),
        ("document.done", "invoice.pdf", "1200.50"),
        ("document.done", "invoice.pdf", "7.00"),
    ]
    assert len({headers["webhook-id"] for headers, _ in receiver.taken}) == 3
    key = base64.b64decode((tmp_path / "store/webhook-secret").read_text().removeprefix("whsec_"))
    for headers, body in receiver.taken:
        signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.".encode() + body
        expected = base64.b64encode(hmac.new(key, signed, hashlib.sha256).digest()).decode()
        assert headers["webhook-signature"] == f"v1,{expected}"


@pytest.mark.parametrize("status", [500, 307])
def test_what_is_undelivered_is_shown_without_the_url_and_is_withdrawn_if_it_is_opened_again(tmp_path, status):
    with Receiver(itertools.repeat(True), status) as receiver, LocalDesk(tmp_path, webhook=receiver.url) as desk:
        reopened = desk.correct(desk.put(), done=True).json()
        desk.correct(desk.put(name="kept.pdf"), done=True).raise_for_status()
        wait_until(lambda: desk.overview()["outbox"]["failed"] == 2)
        desk.correct(reopened, done=False).raise_for_status()

        overview = desk.overview()
        (failure,) = overview["outbox"]["failures"]
        assert (failure["name"], failure["error"]) == ("kept.pdf", f"the receiver answered {status}")
        assert "not-for-clerks" not in str(overview)

        receiver.fails = itertools.repeat(False)
        desk.client.post("/v1/documents/deliver").raise_for_status()
        delivered(desk)

    assert list(receiver.totals()) == [2] and set(receiver.paths) == {"/hook?key=not-for-clerks"}


def test_the_past_is_not_sent_to_a_first_webhook_but_nothing_after_that_is_missed(tmp_path):
    with Receiver() as receiver:
        for webhook in (None, receiver.url, None):
            with LocalDesk(tmp_path, webhook=webhook) as desk:
                desk.put(invoice_result(accepted=True))

        with LocalDesk(tmp_path, webhook=receiver.url) as desk:
            delivered(desk)

    assert sorted(receiver.totals()) == [2, 3]
