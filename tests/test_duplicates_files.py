"""`motifind duplicates`: links, missing files, marks, new files and the forms of its output."""

import csv
import io
import os
import shutil

import pytest
from copying import (
    EDITS,
    groups,
    indexed_groups,
    scene,
)


def test_links_are_names_and_not_copies(motifind, folder):
    scene(1).save(folder / "real.jpg")
    os.link(folder / "real.jpg", folder / "second.jpg")
    (folder / "a.jpg").symlink_to("real.jpg")
    assert indexed_groups(motifind, folder) == []

    shutil.copy(folder / "real.jpg", folder / "the copy.jpg")
    assert indexed_groups(motifind, folder) == [["real.jpg", "the copy.jpg"]]
    group = motifind.json("duplicates")
    assert group["kind"] == "identical"
    assert {"path": str(folder / "second.jpg")} in group["files"][0]["links"]


@pytest.fixture
def pair(motifind, folder):
    scene(1).save(folder / "large.png")
    EDITS["shrunk"](scene(1)).save(folder / "small.png")
    assert indexed_groups(motifind, folder) == [["large.png", "small.png"]]
    return folder / "large.png", folder / "small.png"


@pytest.mark.parametrize("identical", [False, True])
@pytest.mark.parametrize("fate", ["offline or gone", "changed since"])
def test_no_file_is_called_a_copy_of_one_that_is_not_there(motifind, pair, identical, fate):
    keeper, copy = pair
    if identical:
        shutil.copy(keeper, copy)
        motifind.index()
    keeper.unlink()
    if fate == "changed since":
        scene(2).save(keeper)
    result = motifind.run("duplicates", "--json")
    assert result.stdout == ""
    assert str(keeper) in result.stderr
    assert fate in result.stderr


def test_a_mark_outlasts_moves_compaction_rebuilds_and_merges(motifind, pair, tmp_path):
    large, small = pair
    motifind.run("duplicates", "--not-copies", small, large)
    assert groups(motifind) == []
    small = small.rename(small.with_name("moved.png"))
    motifind.index()
    motifind.run("compact")
    motifind.index("--rebuild", "--descriptor", "lbp_8_1")
    merged = motifind.at(tmp_path / "merged")
    merged.run("merge", motifind.db)
    assert groups(motifind) == groups(merged) == []

    merged.run("duplicates", "--unmark", large, small)
    assert groups(merged) == [["large.png", "moved.png"]]


def test_a_marked_pair_does_not_meet_through_a_keeper(motifind, folder, pair):
    EDITS["grey"](scene(1)).save(folder / "grey.png")
    motifind.index()
    motifind.run("duplicates", "--not-copies", pair[1], folder / "grey.png")
    assert groups(motifind) in ([["large.png", "small.png"]], [["large.png", "grey.png"]])
    assert "none.png" in motifind.error("duplicates", "--not-copies", pair[0], folder / "none.png")


def test_new_files_are_checked_and_not_added(motifind, folder, pair, tmp_path):
    for number in (2, 3, 4):
        scene(number).save(folder / f"{number}.png")
    EDITS["cropped"](scene(5)).save(folder / "5.png")
    motifind.index()
    card = tmp_path / "card"
    (card / "deep").mkdir(parents=True)
    shutil.copy(folder / "2.png", card / "same.png")
    EDITS["cropped"](scene(3)).save(card / "deep/crop.jpg")
    os.link(folder / "4.png", card / "link.png")
    scene(5).save(card / "whole.png")
    scene(6).save(card / "fresh.png")
    scene(6).save(card / "fresh.jpg")
    (card / "notes.txt").write_text("no picture")
    (card / "cut.png").write_bytes(pair[0].read_bytes()[:500])

    assert groups(motifind, "--against", card) == [
        ["whole.png", "5.png"],
        ["2.png", "same.png"],
        ["3.png", "crop.jpg"],
    ]
    result = motifind.run("duplicates", "--against", card)
    assert "a copy of 3 of 6 new pictures" in result.stdout
    assert "cut.png" in result.stderr
    assert motifind.json("info")["images"] == 6
    assert groups(motifind, "--against", pair[1]) == [["large.png", "small.png"]]
    assert "nowhere" in motifind.error("duplicates", "--against", tmp_path / "nowhere")


def test_names_stay_text_in_every_format(motifind, folder, tmp_path):
    name = '<b>=a,"\x1b.png'
    scene(1).save(folder / "a.png")
    shutil.copy(folder / "a.png", folder / name)
    assert indexed_groups(motifind, folder) == [["a.png", name]]
    assert "\x1b" not in motifind.run("duplicates").stdout
    rows = list(csv.DictReader(io.StringIO(motifind.run("duplicates", "--csv").stdout)))
    assert [(row["keep"], row["relation"]) for row in rows] == [
        ("true", ""),
        ("false", "identical"),
    ]
    motifind.run("duplicates", "--html", tmp_path / "sheet.html")
    sheet = (tmp_path / "sheet.html").read_text()
    assert sheet.count("<img") == 2
    assert "<b>=a" not in sheet
