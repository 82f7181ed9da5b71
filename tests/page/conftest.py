"""Chromium, and a server for it to visit."""

import shutil
from contextlib import ExitStack

import pytest
from harness import make_picture
from looking import FOLDER
from playwright.sync_api import expect, sync_playwright
from serving import AWKWARD_NAMES, serving

QUIET = "--disable-background-networking --disable-component-update --disable-sync --no-first-run"

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium") or pytest.fail("chromium is not installed"),
            args=QUIET.split(),
        )


@pytest.fixture
def page(browser):
    """Fails the test if a script throws, breaks the content policy or opens an alert."""
    faults = []
    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: faults.append(dialog.message))
        page.on("console", lambda said: "Policy" in said.text and faults.append(said.text))
        yield page
    assert faults == []


@pytest.fixture
def visit(motifind, page):
    """Starts a server with these arguments, and follows its link."""

    def start(*arguments):
        server = stack.enter_context(serving(motifind, *arguments))
        server.settled()
        page.goto(server.link)
        return server

    with ExitStack() as stack:
        yield start


@pytest.fixture
def server(visit, photos):
    for seed, name in enumerate(AWKWARD_NAMES):
        make_picture(photos / FOLDER / name, 10 + seed)
    return visit(photos)
