import os
import shutil

import pytest

QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        assert not os.environ.get("WUKONG_NEEDS_BROWSER"), "Chromium is not on the PATH"
        pytest.skip("Chromium is not on the PATH")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=[*QUIET, "--disable-gpu"])


@pytest.fixture(scope="session")
def models(tmp_path_factory):
    """A folder of two tiny models, of orders and of leases."""
    from tests.serve.mixed_inbox import train_models

    return train_models(tmp_path_factory.mktemp("types"))


@pytest.fixture
def page(browser):
    """No test may cause an error in the page's scripts, or a request to another machine."""
    faults = []

    def note_request(request):
        if not request.url.startswith(("http://127.0.0.1:", "blob:")):
            faults.append(request.url)

    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("request", note_request)
        yield page
        assert faults == []
