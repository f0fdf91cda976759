"""Tokens, who changed what, and running as a service."""

import io
import os
import sys

import pytest

from tests.serve.desks import LocalDesk
from tests.serve.servers import invoice
from wukong_reader import InputError
from wukong_reader.serve.access import read_tokens, stores_own_token
from wukong_reader.serve.hub_cache import choose_hub_cache
from wukong_reader.serve.running import show_link

FIRST = "1111111111111111"
SECOND = "2222222222222222"
TOKENS = f"\ufeff# Accounts\r\nDay shift: {FIRST}\r\n\r\n夜班\t{SECOND}\r\n"


@pytest.fixture
def desk(tmp_path):
    (tmp_path / "tokens").write_text(TOKENS)
    with LocalDesk(tmp_path, tokens=tmp_path / "tokens") as desk:
        yield desk


def test_the_history_says_who_changed_what(desk):
    document = desk.put()
    desk.connect(desk.url, FIRST)
    document = desk.correct(document, fields={"total": "7"}, items=[{"row": 1}, {"row": 2}]).json()
    desk.connect(desk.url, SECOND)
    items = [{"row": 1}, {"row": 2, "cells": {"amount": "21"}}, {"cells": {"description": "Freight"}}]
    desk.correct(document, fields={"total": "7"}, items=items, done=True).raise_for_status()

    events = desk.history(1)

    assert [(event["action"], event["person"]) for event in events] == [
        ("added", None),
        ("read", None),
        ("corrected", "Day shift"),
        ("corrected", "夜班"),
        ("finished", "夜班"),
    ]
    assert [list(change.values()) for event in events for change in event["changes"]] == [
        ["total", "100.00", "7.00", None, None],
        [None, "Bolts · 50.00", None, "items", 1],
        ["amount", "20.00", "21.00", "items", 2],
        [None, None, "Freight", "items", 3],
    ]
    assert desk.history(desk.upload(invoice()).json()["id"])[0]["person"] == desk.overview()["person"] == "夜班"


def test_a_change_that_is_sent_again_with_its_key_is_no_conflict(desk):
    def send(key):
        change = {"revision": 1, "fields": {"total": "7"}}
        return desk.client.put("/v1/documents/1/correction", json=change, headers={"Idempotency-Key": key})

    desk.put()

    assert send("a").json() == send("a").json() and desk.fetch(1)["revision"] == 2
    assert send("b").status_code == 409


def test_a_token_is_withdrawn_with_no_restart_and_a_broken_file_lets_nobody_in(desk, tmp_path):
    def statuses():
        headers = ({"Authorization": f"Bearer {token}"} for token in (FIRST, SECOND))
        return [desk.client.get("/v1/documents", headers=own).status_code for own in headers]

    assert statuses() == [200, 200]
    (tmp_path / "tokens").write_text(f"Day shift {FIRST}")
    assert statuses() == [200, 401]
    (tmp_path / "tokens").write_text(FIRST)
    assert statuses() == [401, 401]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (FIRST, "line 1: should be a name"),
        (f"\n{FIRST} Day", "line 2: the token, which comes last, must be at least 16"),
        (f"Day {FIRST}\nNight {FIRST}", "line 2: has the same token"),
        ("# Nobody", "has no line"),
    ],
)
def test_a_wrong_file_of_tokens_is_refused_without_quoting_one(tmp_path, text, said):
    (tmp_path / "tokens").write_text(text)

    with pytest.raises(InputError, match=said) as raised:
        read_tokens(tmp_path / "tokens")

    assert FIRST not in str(raised.value)


def test_a_store_keeps_its_token_and_only_a_terminal_gets_the_link(tmp_path, monkeypatch):
    token = stores_own_token(tmp_path)
    screen = io.StringIO()
    monkeypatch.setattr(sys, "stderr", screen)

    show_link("127.0.0.1", 8000, token)
    assert screen.getvalue() == ""

    monkeypatch.setattr(screen, "isatty", lambda: True)
    show_link("0.0.0.0", 8000, stores_own_token(tmp_path))
    assert screen.getvalue().endswith(f" http://localhost:8000/#token={token}\n")


def test_a_service_with_no_home_keeps_the_hubs_downloads_in_its_own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "environ", {"HOME": str(tmp_path), "WUKONG_CACHE": str(tmp_path / "cache")})
    choose_hub_cache()
    assert "HF_HOME" not in os.environ

    os.environ["HOME"] = os.devnull
    choose_hub_cache()
    assert os.environ["HF_HOME"] == str(tmp_path / "cache/hub")
