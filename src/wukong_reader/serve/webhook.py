"""Posting each accepted or finished document from the store's outbox, signed as Standard Webhooks describes."""

import asyncio
import base64
import hashlib
import hmac
import random
import secrets
import time
from dataclasses import replace
from importlib.metadata import version
from urllib.parse import urlsplit

import httpx

from wukong_reader.errors import InputError
from wukong_reader.serve.background import Background
from wukong_reader.serve.options import is_loopback
from wukong_reader.serve.responses import json_bytes
from wukong_reader.store.documents import Store
from wukong_reader.store.files import kept_secret
from wukong_reader.store.outbox import Delivery
from wukong_reader.store.records import Replaced, Summary
from wukong_reader.store.review import Review
from wukong_reader.store.rows import NoSuchDocumentError, ReplacedError

SECRET_FILE = "webhook-secret"
_SECRET_PREFIX = "whsec_"
_MIN_KEY_BYTES = 24
_AT_ONCE = 4
_SECONDS_TO_ANSWER = 20
_SECONDS_IDLE = 0.5
_FIRST_WAIT = 0.5
_LONGEST_WAIT = 3600
_MOST_DOUBLINGS = 20


class Webhook(Background):
    """A document leaves the outbox only once the receiver has answered with 2xx, so it may arrive more than once.

    The URL may hold a password, so no message quotes it.
    """

    when_failing = "nothing is being delivered"

    def __init__(self, store: Store, url: str) -> None:
        super().__init__()
        self._store = store
        self._url = url
        self._key = _signing_key(store)
        # A proxy from the environment would take a receiver on this machine for one on its own.
        is_local = is_loopback(urlsplit(url).hostname or "")
        headers = {"User-Agent": f"wukong-reader/{version('wukong-reader')}", "Content-Type": "application/json"}
        self._client = httpx.AsyncClient(headers=headers, timeout=None, trust_env=not is_local)
        store.outbox.open()

    async def step(self) -> float:
        due = await asyncio.to_thread(self._store.outbox.due, _AT_ONCE)
        outcomes = await asyncio.gather(*map(self._deliver, due), return_exceptions=True)
        for outcome in outcomes:
            if isinstance(outcome, BaseException):
                raise outcome
        # A receiver that is down gets a pause, however many documents are due.
        return 0 if any(outcomes) else _SECONDS_IDLE

    async def finish(self) -> None:
        await self._client.aclose()

    async def _deliver(self, delivery: Delivery) -> bool:
        latest = await asyncio.to_thread(self._latest_message, delivery.document)
        if latest is None:
            return True
        subject, body = latest
        if subject.revision != delivery.revision:
            return True  # The change has replaced this delivery, or has withdrawn it.
        cause = await self._post(_message_id(subject), body)
        if cause is None:
            await asyncio.to_thread(self._store.outbox.record_success, delivery)
        else:
            seconds = min(_FIRST_WAIT * 2 ** min(delivery.attempts, _MOST_DOUBLINGS), _LONGEST_WAIT)
            seconds *= random.uniform(0.8, 1)
            await asyncio.to_thread(self._store.outbox.record_failure, delivery, cause, seconds)
        return cause is None

    def _latest_message(self, id: int) -> tuple[Summary | Replaced, bytes] | None:
        try:
            summary, review, _ = self._store.fetch(id)
        except ReplacedError as error:
            return error.replaced, _replacement_message(error.replaced)
        except NoSuchDocumentError:
            return None
        return (summary, message(summary, review)) if review else None

    async def _post(self, id: str, body: bytes) -> str | None:
        """Return why it failed, if it did. A redirect is a failure, since only the command line may name the URL."""
        now = str(int(time.time()))
        digest = hmac.digest(self._key, f"{id}.{now}.".encode() + body, "sha256")
        signature = f"v1,{base64.b64encode(digest).decode()}"
        headers = {"webhook-id": id, "webhook-timestamp": now, "webhook-signature": signature}
        try:
            async with (
                asyncio.timeout(_SECONDS_TO_ANSWER),
                self._client.stream("POST", self._url, content=body, headers=headers) as answer,
            ):
                return None if answer.is_success else f"the receiver answered {answer.status_code}"
        except TimeoutError:
            return f"the receiver did not answer within {_SECONDS_TO_ANSWER} s"
        except httpx.ConnectError as error:
            return f"the receiver cannot be reached: {error}"
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            return f"the exchange with the receiver broke off ({type(error).__name__})"


def message(summary: Summary, review: Review) -> bytes:
    """The `result` is what `wukong read` prints, with the corrections and without the pages."""
    result = replace(review.outcome, file=summary.name, pages=()).without_neighbours().to_json()
    described = summary.model_dump(include={"id", "name", "added", "state", "revision", "audit", "duplicate_of"})
    data = described | {"type": summary.type, "pages": summary.page_numbers, "result": result}
    return json_bytes({"type": f"document.{summary.state}", "timestamp": summary.changed, "data": data})


def _replacement_message(replaced: Replaced) -> bytes:
    data = replaced.model_dump(exclude={"changed"}) | {"state": "replaced"}
    return json_bytes({"type": "document.replaced", "timestamp": replaced.changed, "data": data})


def _message_id(subject: Summary | Replaced) -> str:
    """It is the same in each attempt, and differs between revisions and between stores."""
    return "msg_" + hashlib.sha256(f"{subject.id} {subject.revision} {subject.changed}".encode()).hexdigest()[:32]


def _signing_key(store: Store) -> bytes:
    path = store.folder / SECRET_FILE
    secret = kept_secret(path, lambda: _SECRET_PREFIX + base64.b64encode(secrets.token_bytes(32)).decode())
    try:
        key = base64.b64decode(secret.removeprefix(_SECRET_PREFIX), validate=True)
    except ValueError:
        key = b""
    if len(key) < _MIN_KEY_BYTES:
        raise InputError(path, f"must be {_SECRET_PREFIX} and {_MIN_KEY_BYTES} bytes or more in Base64, or be deleted")
    return key
