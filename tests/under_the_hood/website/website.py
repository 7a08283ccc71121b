"""Fixtures for the tests of the built website: one build, a web server, and Chromium.

`pytest -m site` builds the site and runs those tests. Set BUILT_SITE=FOLDER to test a build that
you already have. The tests import this file and then load it as a plugin, which
needs the word PYTEST_DONT_REWRITE here.
"""

import hashlib
import html
import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Event, Thread
from urllib.parse import unquote, urlsplit

import pytest
from builder.course import LESSONS, ROOT, files, page_of, shown

PHONE = {"viewport": {"width": 390, "height": 844}, "color_scheme": "dark"}
FAULTS = {}  # maps part of a path to an HTTP status to answer with, or to an Event to wait for


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    if built := os.environ.get("BUILT_SITE"):
        return Path(built).resolve()
    place = tmp_path_factory.mktemp("site")
    command = [sys.executable, ROOT / "docs/build.py", "my site é"]
    done = subprocess.run(command, cwd=place, capture_output=True, text=True)
    said = done.stdout + done.stderr
    assert done.returncode == 0 and not re.search("WARNING|ERROR", said), said
    assert all(lesson in said for lesson in files(LESSONS))
    return place / "my site é"


class Host(SimpleHTTPRequestHandler):
    """A static web server, which fails or waits for the paths in FAULTS."""

    def do_GET(self):
        fault = next((fault for part, fault in [*FAULTS.items()] if part in self.path), None)
        if isinstance(fault, int):
            return self.send_error(fault)
        if fault:
            fault.wait()
        with suppress(ConnectionError):  # the visitor has left
            super().do_GET()

    def log_message(self, *_):
        pass


@contextmanager
def serve(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Host, directory=folder)) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@pytest.fixture
def faults():
    yield FAULTS
    for fault in FAULTS.values():
        if isinstance(fault, Event):
            fault.set()
    FAULTS.clear()


@pytest.fixture(scope="session")
def numpy_wheel(site, tmp_path_factory):
    """NumPy is the only one of Pyodide's large packages whose browser build is also on PyPI."""
    folder = tmp_path_factory.mktemp("numpy")
    info = json.loads((site / "run/python/pyodide-lock.json").read_text())["info"]
    options = ["--platform", f"pyemscripten_{info['abi_version']}_wasm32", "--no-deps"]
    options += ["--python-version", info["python"], "-d", folder]
    subprocess.run([sys.executable, "-m", "pip", "download", "-q", *options, "numpy"], check=True)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="session")
def address(site, numpy_wheel, tmp_path_factory):
    """A copy of the site, whose package list points to the test server instead of Pyodide's URL."""
    served = tmp_path_factory.mktemp("host")
    copy = shutil.copytree(site, served / "a teacher" / "course")
    shutil.copytree(numpy_wheel.parent, served / "elsewhere")
    lock = json.loads((site / "run/python/pyodide-lock.json").read_text())
    for package in lock["packages"].values():
        package["file_name"] = re.sub(r"^https://.*/", "/elsewhere/", package["file_name"])
    digest = hashlib.sha256(numpy_wheel.read_bytes()).hexdigest()
    lock["packages"]["numpy"].update(file_name=f"/elsewhere/{numpy_wheel.name}", sha256=digest)
    (copy / "run/python/pyodide-lock.json").write_text(json.dumps(lock))
    with serve(served) as host:
        yield f"{host}/a%20teacher/course/"


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=180_000)
    nowhere = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=nowhere)
        yield browser
        browser.close()


@contextmanager
def visitors(browser, address, requests):
    """Gives a function that opens a file's page as a new visitor. No other host may be asked."""
    contexts, errors, hosts = [], [], set()

    def visit(name, **settings):
        contexts.append(visitor := browser.new_context(**settings))
        visitor.set_default_timeout(180_000)
        visitor.on("request", lambda request: requests.append(request.url))
        visitor.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
        page = visitor.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(f"{address}{page_of(name)}.html")
        return page

    yield visit
    for visitor in contexts:
        visitor.close()
    assert hosts <= {"127.0.0.1", None} and not errors


@pytest.fixture
def requests():
    return []


@pytest.fixture
def visit(browser, address, requests):
    with visitors(browser, address, requests) as visit:
        yield visit


def dead_links(site):
    """Links that lead nowhere, and anything that a page would load from another host."""
    pages = {site / f"{page_of(name)}.html" for name in [*shown(), "run/licences"]}
    texts = {page: page.read_text("utf-8") for page in pages if page.exists()}
    for page, text in texts.items():
        for tag, target in re.findall(r'<(\w+) [^<>]*?\b(?:href|src)="([^"]*)"', text):
            url = urlsplit(html.unescape(target))
            if url.scheme != "data" and not (tag == "a" and url.netloc):
                file = (page.parent / unquote(url.path)).resolve() if url.path else page
                is_here = not url.netloc and file.is_file() and site in file.parents
                if not is_here or (url.fragment and f'id="{url.fragment}"' not in texts[file]):
                    yield page, target


def expect(locator):
    from playwright.sync_api import expect

    return expect(locator)
