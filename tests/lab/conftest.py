"""The browsers that the pages are tested in."""

import pytest

from tests.lab.browser import Browser, find_chromium
from tests.lab.firefox import Firefox, find_firefox

BROWSERS = {"Chromium": (find_chromium, Browser), "Firefox": (find_firefox, Firefox)}


@pytest.fixture(scope="session", params=BROWSERS)
def running_browser(request):
    find, start = BROWSERS[request.param]
    if not (program := find()):
        pytest.skip(
            f"{request.param} is not installed; put it on PATH, or name it in {request.param.upper()}"
        )
    browser = start(program)
    yield browser
    browser.close()


@pytest.fixture
def browser(running_browser):
    """No page may raise an error, ask for another file, run a user's text, or be wider than its window."""
    yield running_browser
    assert running_browser.problems == []
    injected = "[window.hacked, document.querySelectorAll('b, :not(.image) > img').length]"
    assert running_browser.run(injected) == [None, 0]
    assert running_browser.run("document.documentElement.scrollWidth <= innerWidth")


@pytest.fixture
def page(tmp_path):
    return tmp_path / "page.html"
