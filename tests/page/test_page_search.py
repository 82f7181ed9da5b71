"""Searching in the page, in Chromium and as a person would."""

import base64
import re

import numpy as np
import pytest
from harness import make_picture
from looking import (
    FOLDER,
    button,
    expect_loaded,
    expect_results,
    link,
    names_in,
    shown,
)
from PIL import Image
from playwright.sync_api import expect
from serving import AWKWARD_NAMES

SEND_FILE = """([type, data]) => {
  const transfer = new DataTransfer();
  transfer.items.add(new File([Uint8Array.from(atob(data), (c) => c.charCodeAt(0))], "<i>.png"));
  const init = { bubbles: true, cancelable: true, clipboardData: transfer, dataTransfer: transfer };
  document.body.dispatchEvent(new (type === "paste" ? ClipboardEvent : DragEvent)(type, init));
}"""


def test_browsing_and_searching_with_awkward_names(page, server, motifind, photos):
    expect(names_in(page, "Pictures")).to_have_count(14)
    expect_loaded(page.locator(".tile img"))
    assert "token" not in page.url
    page.get_by_role("link", name=shown(FOLDER)).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(shown(FOLDER))
    expect(names_in(page, "Pictures")).to_have_text([shown(n) for n in sorted(AWKWARD_NAMES)])
    for name in AWKWARD_NAMES:
        link(page, shown(name)).click()
        expect_results(page, motifind, photos / FOLDER / name)
        expect(page).to_have_title(f"Like {shown(name)} · motifind")
        page.go_back()


def test_options_change_the_ranking_and_live_in_the_address(page, server, motifind, photos):
    query, options = photos / "1.jpg", []
    link(page, "1.jpg").click()
    expect_results(page, motifind, query)
    for label in ["Ignore colour", "Any orientation"]:
        page.get_by_role("switch", name=label).check()
        options.append("--" + label.lower().replace(" ", "-"))
        expect_results(page, motifind, query, *options)
    page.get_by_text("Folder", exact=True).click()
    page.get_by_role("link", name=shown(FOLDER)).click()
    expect_results(page, motifind, query, *options, "--under", photos / FOLDER)

    other_tab = page.context.new_page()
    other_tab.goto(page.url)
    expect_results(other_tab, motifind, query, *options, "--under", photos / FOLDER)
    page.go_back()
    page.go_back()
    expect(page.get_by_role("switch", name="Any orientation")).not_to_be_checked()
    expect_results(page, motifind, query, "--ignore-colour")


def test_marks_change_the_ranking(page, server, motifind, photos):
    query = photos / "1.jpg"
    link(page, "1.jpg").click()
    liked = expect_results(page, motifind, query)[-1]
    button(page, "More like this").last.click()
    unliked = expect_results(page, motifind, query, "--like", liked)[2]
    button(page, "Less like this").nth(2).click()
    expect_results(page, motifind, query, "--like", liked, "--unlike", unliked, hidden=[unliked])
    page.get_by_role("group", name="Less like these").get_by_role("link").click()
    expect_results(page, motifind, query, "--like", liked)


@pytest.mark.parametrize("way", ["choose", "drop", "paste"])
def test_searching_with_a_picture_from_outside(page, server, motifind, tmp_path, way):
    query = make_picture(tmp_path / "<i>.tif", 99)  # The browser cannot show it by itself.
    expect(link(page, "1.jpg")).to_be_visible()
    if way == "choose":
        with page.expect_file_chooser() as chooser:
            button(page, "Search with a picture").click()
        chooser.value.set_files(query)
    else:
        page.evaluate(SEND_FILE, [way, base64.b64encode(query.read_bytes()).decode()])
    expect_results(page, motifind, query)
    page.reload()
    expect(page.get_by_role("heading", name="<i>")).to_be_visible()
    expect_loaded(page.locator(".query img"))
    assert server.get("status")["images"] == 14


def test_a_dragged_box_searches_by_region_and_shows_where(page, visit, motifind, photos):
    mosaic = Image.open(make_picture(photos / "mosaic.png", 30, size=(600, 400)))
    query = make_picture(photos / "query.png", 31, size=(600, 400))
    mosaic.paste(Image.open(query).crop((60, 40, 300, 240)), (360, 200))
    mosaic.save(photos / "mosaic.png")
    visit(photos, "--regions")
    link(page, "query.png").click()
    page.locator(".query").hover()
    area = page.locator(".query").bounding_box()
    page.mouse.move(area["x"] + 0.5 * area["width"], area["y"] + 0.6 * area["height"])
    page.mouse.down()
    page.mouse.move(area["x"] + 0.1 * area["width"], area["y"] + 0.1 * area["height"], steps=3)
    page.mouse.up()

    expect(page).to_have_url(re.compile("region="))
    region = page.url.split("region=")[1]
    assert np.allclose([int(part) for part in region.split(",")], [60, 40, 240, 200], atol=3)
    assert expect_results(page, motifind, query, "--region", region)[0].name == "mosaic.png"
    box = motifind.json("search", query, "--region", region)["results"]
    box = next(each["box"] for each in box if each["path"].endswith("mosaic.png"))
    for name, value in zip(["x", "y", "width", "height"], box, strict=True):
        expect(link(page, "mosaic.png").locator("rect")).to_have_attribute(name, str(value))
    button(page, "Use all of it").click()
    expect_results(page, motifind, query)


def test_the_detail_view_compares_and_steps_through_results(page, server, motifind, photos):
    link(page, "1.jpg").click()
    first, second, *_ = expect_results(page, motifind, photos / "1.jpg")
    link(page, shown(first.name)).click()
    result = page.get_by_role("dialog").get_by_role("region", name="Result")
    expect(page.get_by_role("dialog")).to_contain_text(str(photos / "1.jpg"))
    expect(result).to_contain_text(shown(str(first)))
    expect(result).to_contain_text("96 × 64")
    expect(result.get_by_role("img", name="Map of the pattern").first).to_be_visible()
    expect_loaded(result.locator("img"))

    button(page, "Next result").click()
    page.reload()
    expect(result).to_contain_text(shown(str(second)))
    link(page, "Search with this").click()
    expect_results(page, motifind, second)
    page.go_back()
    expect(result).to_contain_text(shown(str(second)))
    page.go_back()
    expect(page.get_by_role("dialog")).to_be_hidden()


def test_the_keyboard_is_enough(page, server, motifind, photos):
    def tab_to(target):
        expect(target).to_be_visible()
        for _ in range(25):
            if target.evaluate("element => element === document.activeElement"):
                return
            page.keyboard.press("Tab")
        pytest.fail("Tab does not reach it")

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    query = photos / "1.jpg"
    page.on("filechooser", lambda chooser: chooser.set_files(photos / "2.jpg"))
    tab_to(link(page, "0.jpg"))
    press("ArrowRight", "Enter")
    found = expect_results(page, motifind, query)
    tab_to(link(page, shown(found[0].name)))
    press("Enter", "ArrowRight", "ArrowRight", "Escape")
    expect(link(page, shown(found[2].name))).to_be_focused()
    press("+")
    expect_results(page, motifind, query, "--like", found[2])
    expect(page.locator(".tile:focus")).to_have_count(1)
    page.go_back()
    tab_to(button(page, "Search by a part"))
    press("Enter", "ArrowLeft", "Shift+ArrowDown")
    expect_results(page, motifind, query, "--region", "19,16,48,36")
    press("/")
    expect(page.get_by_role("heading", name="2.jpg")).to_be_visible()
