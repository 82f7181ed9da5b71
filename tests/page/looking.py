"""Finding things on the page."""

import re

from playwright.sync_api import expect

PHONE = {"width": 360, "height": 740}
FOLDER = "caf\udce9 & <b> 100%"


def shown(name):
    return re.sub("[\n\u202e\udc80-\udcff]", "\ufffd", name)


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def names_in(page, label):
    return page.get_by_role("list", name=label).locator(".name")


def expect_results(page, motifind, query, *arguments, hidden=()):
    """The page shows the command line's ranking, without the query itself."""
    found = [path for path in motifind.found(query, *arguments) if path not in (query, *hidden)]
    expect(names_in(page, "Results")).to_have_text([shown(path.name) for path in found])
    return found


def expect_loaded(images):
    for image in images.all():
        expect(image).not_to_have_js_property("naturalWidth", 0)


def expect_no_sideways_scroll(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
