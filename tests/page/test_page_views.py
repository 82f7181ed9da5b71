"""The page's other views, its failures, its sign-in and its layout."""

import csv
import shutil
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import numpy as np
from harness import make_picture
from looking import PHONE, button, expect_loaded, expect_no_sideways_scroll, link, names_in
from PIL import Image
from playwright.sync_api import expect
from serving import AWKWARD_NAMES, serving


def test_duplicates_are_compared_denied_and_exported(page, visit, motifind, photos):
    original = make_picture(photos / "=original.png", 20, size=(400, 300))
    Image.open(original).resize((200, 150)).save(photos / AWKWARD_NAMES[0], quality=90)
    shutil.copy(photos / "1.jpg", photos / AWKWARD_NAMES[1])
    visit(photos)
    link(page, "Duplicates").click()
    expect(page.get_by_text("2 groups")).to_be_visible()
    link(page, f"Compare {AWKWARD_NAMES[0]}").click()
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_role("heading", level=3)).to_have_text([original.name, AWKWARD_NAMES[0]])
    expect_loaded(dialog.locator("img"))

    button(dialog, "Not a copy").click()
    expect(page.get_by_text("1 group ")).to_be_visible()
    assert len(motifind.lines("duplicates")) == 1
    button(page, "Undo").click()
    expect(page.get_by_text("2 groups")).to_be_visible()
    with page.expect_download() as download:
        button(page, "Export CSV").click()
    rows = csv.DictReader(Path(download.value.path()).read_text().splitlines())
    names = {original.name, "1.jpg", *AWKWARD_NAMES[:2]}
    assert {Path(row["path"]).name for row in rows} == names


def test_the_index_view_shows_trouble_and_refreshes(page, visit, photos, tmp_path):
    make_picture(tmp_path / "drive/far.jpg", 9)
    (photos / AWKWARD_NAMES[0]).write_bytes((photos / "0.jpg").read_bytes()[:300])
    visit(photos, tmp_path / "drive")
    link(page, "Index").click()
    failed = page.get_by_role("region", name="1 file could not be read")
    expect(failed).to_contain_text(AWKWARD_NAMES[0])

    (tmp_path / "drive").rename(tmp_path / "unplugged")
    make_picture(photos / "new.jpg", 8)
    button(page, "Refresh").click()
    expect(page.get_by_role("region", name="Last refresh")).to_contain_text("1 added")
    expect(page.get_by_role("listitem").filter(has_text="Offline")).to_contain_text("drive")
    page.reload()
    link(page, "Browse").click()
    expect(link(page, "far.jpg")).to_contain_text("Offline or moved")


def test_progress_is_shown_while_indexing(page, server):
    status = server.get("status")
    status["indexing"] = {"running": True, "stage": "reading", "done": 500, "total": 2000}
    page.route("**/status", lambda route: route.fulfill(json=status))
    link(page, "Index").click()
    expect(page.get_by_role("progressbar")).to_have_attribute("value", "0.25")
    expect(page.get_by_role("main")).to_contain_text("500 of 2,000")
    expect(button(page, "Refresh")).to_be_disabled()


def test_an_empty_index_says_what_to_do_and_fills_by_itself(page, visit, motifind, photos):
    motifind = motifind.at(photos.parent / "my index")
    visit("--db", motifind.db)
    expect(page.get_by_role("main")).to_contain_text(f"motifind index --db '{motifind.db}'")
    motifind.index(photos)
    expect(names_in(page, "Pictures")).to_have_count(6)
    motifind.run("remove", photos / "0.jpg")
    expect(names_in(page, "Pictures")).to_have_count(5)


def test_loading_and_failures_are_explained(page, server, tmp_path):
    held = []
    expect(link(page, "1.jpg")).to_be_visible()
    page.route("**/search?*", lambda route: held.append(route), times=1)
    with page.expect_request("**/search?*"):
        link(page, "1.jpg").click()
    expect(page.get_by_role("status", name="Loading")).to_be_visible()
    held[0].abort()
    button(page, "Try again").click()
    expect(names_in(page, "Results")).to_have_count(13)

    (tmp_path / "notes.txt").write_text("words")
    page.locator("input[type=file]").set_input_files(tmp_path / "notes.txt")
    expect(page.locator(".toast")).to_contain_text("Cannot search with notes.txt")
    for address, words in [
        ("search?q=999", "no picture number 999"),
        ("search?q=u0", "no longer here"),
        ("search?q=1&region=90,0,50,50", "96x64"),
        ("browse?under=/nowhere", "Nothing here"),
        ("nonsense", "14 pictures"),
    ]:
        page.goto(f"{server.origin}/#/{address}")
        expect(page.get_by_role("main")).to_contain_text(words)
    server.process.terminate()
    expect(page.get_by_role("alert").first).to_contain_text("still running")


def test_without_the_token_it_shows_nothing_and_asks(page, motifind, photos):
    motifind.index(photos)
    with serving(motifind, env={"MOTIFIND_TOKEN": "it's a/b; é"}) as server:
        page.goto(f"{server.origin}/?token=stale#/search?q=1")
        page.get_by_label("Token").fill("wrong")
        button(page, "Open").click()
        expect(page.get_by_text("not this server’s token")).to_be_visible()
        page.get_by_label("Token").fill(server.link)
        button(page, "Open").click()
        expect(names_in(page, "Results")).to_have_count(5)


def test_a_server_on_another_port_gets_no_cookie(page, server):
    seen = []

    class Neighbour(BaseHTTPRequestHandler):
        def do_GET(self):
            seen.append(self.headers["Cookie"])
            self.send_response(200)
            self.end_headers()

    expect(link(page, "1.jpg")).to_be_visible()
    assert [cookie["value"] for cookie in page.context.cookies()] == [server.token]
    with HTTPServer(("127.0.0.1", 0), Neighbour) as neighbour:
        Thread(target=neighbour.serve_forever, daemon=True).start()
        page.request.get(f"http://127.0.0.1:{neighbour.server_port}/api/v1/status")
        neighbour.shutdown()
    assert seen == [None]


def test_every_view_fits_a_phone(page, server):
    page.set_viewport_size(PHONE)
    for step, arrived in [
        (link(page, "Index"), button(page, "Refresh")),
        (link(page, "Duplicates"), page.get_by_text("No duplicates")),
        (link(page, "Browse"), link(page, "1.jpg")),
        (link(page, "1.jpg"), page.get_by_text("the closest 13")),
        (page.locator(".result .name").first, button(page, "Close")),
    ]:
        step.click()
        expect(arrived).to_be_in_viewport()
        expect_no_sideways_scroll(page)


def test_the_theme_follows_the_system_until_it_is_switched(page, server):
    light, dark = "rgb(247, 247, 245)", "rgb(18, 21, 20)"
    expect(page.locator("body")).to_have_css("background-color", light)
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", dark)
    button(page, "Switch between light and dark").click()
    page.reload()
    expect(link(page, "1.jpg")).to_be_visible()
    expect(page.locator("body")).to_have_css("background-color", light)


def test_the_grid_holds_few_elements_at_200000_pictures(page, visit, motifind, tmp_path):
    vectors = np.random.default_rng(0).integers(0, 99, (200_000, 59)).astype(np.float32)
    np.save(tmp_path / "many.npy", vectors)
    motifind.run("import", tmp_path / "many.npy", "--descriptor", "lbp_8_1")
    page.set_viewport_size(PHONE)  # Two columns make the tallest page.
    visit()
    link(page, "0").focus()
    page.keyboard.press("End")
    expect(link(page, "199999")).to_be_focused()
    expect(link(page, "199999")).to_be_in_viewport(ratio=0.9)

    page.evaluate("scrollTo(0, document.documentElement.scrollHeight / 2)")
    middle = link(page, "100012").or_(link(page, "100004")).last
    expect(middle).to_be_attached()
    assert page.locator(".grid li").count() < 30
    middle.focus()
    place = page.evaluate("scrollY")
    page.keyboard.press("Enter")
    expect(page.get_by_text("the closest 300")).to_be_visible()
    page.go_back()
    expect(middle).to_be_attached()
    assert page.evaluate("scrollY") == place
