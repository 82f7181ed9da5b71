"""What stays in an index and what stays out, whatever the order in which places were named."""

import os
import shutil
import threading

import numpy as np
import pytest
from harness import make_picture


@pytest.fixture
def tree(tmp_path):
    for seed, name in enumerate(("a.jpg", "sub/b.jpg", "sub/secret/c.jpg", "private/d.jpg")):
        make_picture(tmp_path / "tree" / name, seed)
    return tmp_path / "tree"


def names(motifind):
    query = make_picture(motifind.db.parent / "query.jpg", 99)
    return "".join(sorted(path.stem for path in motifind.found(query)))


def test_a_drive_named_below_a_root_is_offline_despite_a_marker(motifind, tree, mount, tmp_path):
    motifind.index(tree)
    make_picture(tmp_path / "drive/trip/e.jpg", 10)
    (tree / "usb").mkdir()
    (tree / "usb/NOT_MOUNTED").touch()
    unplug = mount(tree / "usb", "--bind", tmp_path / "drive")
    motifind.index(tree / "usb/trip")
    unplug()
    assert motifind.index() == {"unchanged": 4, "offline": 1, "ignored": 1}

    shutil.copytree(tmp_path / "drive/trip", tree / "usb/trip")
    motifind.index()
    (tree / "usb/trip/e.jpg").unlink()
    assert motifind.index()["removed"] == 1


def test_a_root_with_only_clutter_is_offline(motifind, tree, tmp_path):
    motifind.index(tree)
    tree.rename(tmp_path / "away")
    (tree / "lost+found").mkdir(parents=True)
    (tree / ".DS_Store").touch()
    assert motifind.index()["offline"] == 4


def test_links_to_the_files_of_a_missing_folder_are_offline(motifind, tree, photos, tmp_path):
    for number in (1, 2):
        (tree / f"{number}.jpg").symlink_to(f"../photos/{number}.jpg")
    motifind.index(tree)
    (photos / "2.jpg").unlink()
    assert motifind.index()["removed"] == 1
    photos.rename(tmp_path / "away")
    assert motifind.index()["offline"] == 1
    assert "offline" in motifind.error("index", "--rebuild")
    assert names(motifind) == "1abcd"


def test_a_deleted_root_inside_another_leaves_the_results(motifind, tree):
    motifind.index(tree / "sub", tree / "private/d.jpg")
    motifind.index(tree)
    shutil.rmtree(tree / "sub")
    (tree / "private/d.jpg").unlink()
    assert motifind.index() == {"unchanged": 1, "removed": 3}


def test_what_was_left_out_stays_out_when_folders_move(motifind, tree, tmp_path):
    motifind.index(tree, "--exclude", "private")
    motifind.run("remove", tree / "sub/secret")
    (tree / "sub").rename(tree / "renamed")
    motifind.index()
    assert names(motifind) == "ab"
    assert "added" not in motifind.index(tree.rename(tmp_path / "moved"))
    assert motifind.index("--exclude", "*.tif") == {"unchanged": 2}
    assert names(motifind) == "ab"


def test_what_was_left_out_stays_out_when_a_folder_is_emptied_into_a_new_one(
    motifind, tree, tmp_path
):
    motifind.index(tree, "--exclude", "private")
    motifind.run("remove", tree / "sub/secret")
    moved = tree.rename(tmp_path / "moved")
    tree.mkdir()
    assert motifind.index(moved).keys() == {"moved", "decoded"}
    assert names(motifind) == "ab"


@pytest.mark.parametrize(("is_known", "on_drive"), [(True, "e"), (False, "efg")])
def test_a_file_from_an_unplugged_drive_brings_no_globs(
    motifind, tree, tmp_path, is_known, on_drive
):
    for seed, name in enumerate(on_drive, 10):
        make_picture(tmp_path / f"drive/{name}.jpg", seed)
    motifind.index(tmp_path / "drive", "--exclude", "private")
    if is_known:
        motifind.index(tree)
    shutil.copy2(tmp_path / "drive/e.jpg", tree)
    (tmp_path / "drive").rename(tmp_path / "away")
    assert motifind.index(tree)["moved"] == 1
    assert names(motifind) == "abcd" + on_drive


def test_a_removal_does_not_follow_a_file_to_a_known_namesake(motifind, tree):
    make_picture(tree / "sub/d.jpg", 10)
    motifind.index(tree)
    motifind.run("remove", tree / "sub/d.jpg", tree / "sub/secret")
    (tree / "sub/b.jpg").rename(tree / "private/b.jpg")
    shutil.rmtree(tree / "sub")
    assert motifind.index() == {"moved": 1, "unchanged": 2}
    assert names(motifind) == "abd"


def test_what_was_removed_does_not_return_through_a_link(motifind, tree, photos):
    for name in ("first", "second"):
        (tree / name).symlink_to(photos)
    motifind.index(tree)
    assert motifind.json("remove", tree / "first") == {"removed": 6}
    motifind.index()
    assert names(motifind) == "abcd"
    assert motifind.index(photos) == {"added": 6}
    motifind.run("remove", photos)
    assert motifind.json("remove", photos) == {"removed": 0}
    motifind.index()
    assert names(motifind) == "abcd"


def test_removing_a_link_leaves_the_picture_that_it_names(motifind, tree):
    (tree / "favourite.jpg").symlink_to("a.jpg")
    motifind.index(tree)
    assert motifind.json("remove", tree / "favourite.jpg") == {"removed": 0}
    assert names(motifind) == "abcd"


@pytest.mark.parametrize("glob", ["sub", "tree/sub", "./tree/sub/", "{link}/sub", "tree/s*"])
def test_an_exclude_as_people_type_it(motifind, tree, tmp_path, glob):
    (tmp_path / "link").symlink_to(tree)
    motifind.index(tree / "sub/secret")
    motifind.index("tree", "--exclude", glob.format(link=tmp_path / "link"), cwd=tmp_path)
    assert names(motifind) == "ad"


def test_an_exclude_applies_to_paths_that_the_shell_expanded(motifind, tree):
    motifind.index(*tree.iterdir(), "--exclude", "private", "--exclude", "a.*")
    assert names(motifind) == "bc"


def test_a_link_into_an_excluded_store_is_followed(motifind, tree):
    make_picture(tree / ".git/annex/hash.jpg", 10)
    (tree / "e.jpg").symlink_to(".git/annex/hash.jpg")
    (tree / "shortcut").symlink_to("private")
    motifind.index(tree, "--exclude", ".*", "--exclude", "private")
    assert names(motifind) == "abce"


def test_a_rebuild_settles_moves_first_and_counts_each_file_once(motifind, tree, tmp_path):
    motifind.index(tree)
    (tree / "a.jpg").unlink()
    assert motifind.index("--rebuild") == {"updated": 3, "removed": 1, "decoded": 3}
    assert motifind.index(tree.rename(tmp_path / "moved"), "--rebuild") == {
        "moved": 3,
        "decoded": 3,
    }


def test_a_file_and_its_exported_vector_are_one_entry(motifind, tree, tmp_path):
    motifind.index(tree)
    motifind.run("export", tmp_path / "v.npy")
    assert motifind.json("import", tmp_path / "v.npy")["unchanged"] == 4
    other = motifind.at(tmp_path / "other")
    other.run("import", tmp_path / "v.npy")
    other.index(tree)
    assert names(other) == names(motifind) == "abcd"


def test_a_vector_of_zeros_does_not_hold_up_regions(motifind, tree, tmp_path):
    motifind.index(tree)
    np.save(tmp_path / "zeros.npy", np.zeros((1, 256)))
    motifind.run("import", tmp_path / "zeros.npy")
    assert motifind.index("--regions") == {"updated": 4}


def test_the_order_of_a_merge_does_not_decide_what_is_left_out(motifind, tree, tmp_path):
    sources = [tmp_path / "whole", tmp_path / "pruned"]
    motifind.at(sources[0]).index(tree, "--exclude", "*.png")
    motifind.at(sources[1]).index(tree, "--exclude", "private")
    motifind.at(sources[1]).run("remove", tree / "sub")
    make_picture(tree / "e.png", 10)
    for merged, order in ((motifind, sources), (motifind.at(tmp_path / "other"), sources[::-1])):
        merged.run("merge", *order)
        assert merged.index() == {"unchanged": 4}


def test_a_sheet_takes_a_piped_query_and_spares_the_index(motifind, tree, tmp_path):
    motifind.index(tree)
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    threading.Thread(target=pipe.write_bytes, args=[(tree / "a.jpg").read_bytes()]).start()
    motifind.run("search", pipe, "--html", tmp_path / "sheet.html")
    assert (tmp_path / "sheet.html").read_text().count("<img") == 5
    target = motifind.db / "catalogue.sqlite"
    assert "inside an index" in motifind.error("search", tree / "a.jpg", "--html", target, status=2)


def test_two_roots_that_link_to_one_folder_do_not_trade_its_names(motifind, photos, tmp_path):
    for root in ("one", "two"):
        (tmp_path / root).mkdir()
        (tmp_path / root / "link").symlink_to(photos)
    motifind.index(tmp_path / "one", tmp_path / "two")
    found = motifind.found(photos / "0.jpg")
    for roots in (["two"], [], ["one"], ["two"]):
        assert motifind.index(*(tmp_path / root for root in roots))["unchanged"] == 6
        assert motifind.found(photos / "0.jpg") == found
    assert motifind.index(photos) == {"moved": 6}
