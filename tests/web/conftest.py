import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest
from fastapi.testclient import TestClient

from backpost.library import Library
from backpost.web.server.app import create_app
from tests.web.making import fill


@contextmanager
def client_of(library, access=None, *, signed_in=True):
    """Requests made in this process, as if from this machine. Nothing listens.

    With no `access`, it is signed in as the browser that `serve` opens is.
    """
    app = create_app(library, access)
    with TestClient(app, "http://127.0.0.1", client=("127.0.0.1", 1)) as client:
        if signed_in and not access:
            client.post("/login", data={"token": app.access.key}, follow_redirects=False)
        yield client


@contextmanager
def serving(library_path, *more, stderr=None, opens_browser=False):
    """The real command, on a free port of 127.0.0.1. Gives its address."""
    options = ["--host", "127.0.0.1", "--port", "0", "--library", library_path]
    options += [] if opens_browser else ["--no-browser"]
    command = [sys.executable, "-m", "backpost", "serve", *map(str, options), *more]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=stderr, text=True) as server:
        try:
            yield re.search(r"(http://127\.0\.0\.1:\d+)/", server.stdout.readline())[1]
        finally:
            server.terminate()


@pytest.fixture(scope="session")
def season(tmp_path_factory):
    """A library that tests only read."""
    with Library(tmp_path_factory.mktemp("season")) as library:
        fill(library)
        yield library


@pytest.fixture(scope="session")
def client(season):
    with client_of(season, signed_in=False) as client:
        yield client


@pytest.fixture
def library(tmp_path):
    with Library(tmp_path / "library.sqlite") as library:
        yield library


@pytest.fixture(scope="module")
def browser():
    stop = pytest.fail if os.environ.get("CI") else pytest.skip
    chromium = shutil.which("chromium") or stop("needs Chromium: apt install chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """Fails its test on any console error, dialog, or request to another host."""
    page, faults = browser.new_page(viewport={"width": 1200, "height": 900}), []
    page.on("console", lambda line: line.type == "error" and faults.append(line.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    local = ("http://127.0.0.1:", "file:", "data:")
    page.on("request", lambda request: request.url.startswith(local) or faults.append(request.url))
    yield page
    page.close()
    assert faults == []
