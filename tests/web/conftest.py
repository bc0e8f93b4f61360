import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.browsing import NO_TLS, Site

# The first draws no window around each page, and so is quicker.
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")

expect.set_options(timeout=15_000)


@pytest.fixture(scope="module")
def chromium():
    """For one module at a time: while Playwright runs, no other test could start an event loop."""
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if not program:
        pytest.skip("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=program, args=[f"--host-resolver-rules=MAP {NO_TLS} 127.0.0.1"]
        )
        yield browser
        browser.close()


@pytest.fixture
def site(kestrel, chromium):
    """Kestrel on a real port. A script's error, a lost focus or a breach of the security policy fails the test."""
    site = Site(kestrel, chromium)
    yield site
    site.close()
    assert site.faults == []
