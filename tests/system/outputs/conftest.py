import logging

import pytest

from tests.documents.samples import write_pdf


@pytest.fixture
def scans(tmp_path):
    """Four pages that the stored models find unfamiliar."""
    (folder := tmp_path / "scans").mkdir()
    for number in range(4):
        write_pdf(folder / f"{number}.pdf", lambda canvas, n=number: canvas.drawString(9, 9, f"{n} 12 34 " * 9))
    return folder


@pytest.fixture(autouse=True)
def messages_reach_caplog(monkeypatch):
    monkeypatch.setattr(logging.getLogger("wukong_reader"), "propagate", True)
