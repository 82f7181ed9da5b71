"""Collection, from Python."""

import base64
import io
import os
import pickle
import re
import shutil
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from html import unescape

import numpy as np
import pytest
from harness import exact_name, make_picture
from PIL import Image

mf = pytest.importorskip("motifind", reason="scripts/test builds the Python package")


@pytest.fixture
def collection(motifind):
    """The same index that the program has."""
    return mf.Collection(motifind.db)


@pytest.mark.parametrize("regions", [False, True])
def test_searches_equal_the_command_lines(motifind, collection, tmp_path, regions):
    paths = [make_picture(tmp_path / f"p/{i % 2}/{i}.jpg", i, (240, 160)) for i in range(40)]
    assert collection.index(tmp_path / "p", regions=regions).added == len(collection) == 40
    cases = [
        ({}, []),
        ({"rerank": False, "distance": "l1"}, ["--no-rerank", "--distance", "l1"]),
        ({"like": paths[1], "unlike": [paths[2]]}, ["--like", paths[1], "--unlike", paths[2]]),
        ({"region": (0, 0, 120, 80)}, ["--region", "0,0,120,80"]),
        (
            {"any_orientation": True, "ignore_colour": True},
            ["--any-orientation", "--ignore-colour"],
        ),
        ({"under": tmp_path / "p/1"}, ["--under", tmp_path / "p/1"]),
    ]
    for options, flags in cases:
        expected = motifind.json("search", paths[0], "-n", 30, *flags)["results"]
        assert [
            (match.path, match.distance, match.box and list(match.box))
            for match in collection.search(paths[0], 30, **options)
        ] == [(exact_name(r), np.float32(r["distance"]), r.get("box")) for r in expected]


def test_every_kind_of_query_finds_the_same(collection, photos):
    collection.index(photos, descriptor="lemp")
    path = photos / "3.jpg"
    expected = collection.search(path)
    values = mf.describe(path, collection.descriptor)
    queries = [path.read_bytes(), mf.read_picture(path), expected[0], values, list(values)]
    assert collection.search_many(queries * 20) == [expected] * 100
    assert collection.search_many(np.tile(values, (400, 1))) == [expected] * 400
    with pytest.raises(ValueError, match="search_many"):
        collection.search(collection.vectors().values)


def test_an_entry_of_another_index_is_not_taken_for_its_namesake(collection, photos, tmp_path):
    collection.index(photos)
    other = mf.Collection(tmp_path / "other")
    other.index(photos / "4.jpg")
    assert collection.search(other.search(photos / "4.jpg")[0])[0].path == photos / "4.jpg"
    with pytest.raises(ValueError, match="another index"):
        collection.search(other.add("mine", photos / "1.jpg"))


def test_an_entry_is_not_taken_for_another_that_has_its_key(collection, photos):
    collection.index(photos / "0.jpg")
    (old,) = collection.search(photos / "0.jpg")
    shutil.rmtree(collection.folder)
    collection.index(photos / "1.jpg")
    collection.index(photos)
    assert collection.search(old)[0].path == photos / "0.jpg"
    np.testing.assert_array_equal(old.thumbnail(), mf.read_picture(photos / "0.jpg"))


def test_removing_an_entry_takes_out_nothing_else(collection, photos, monkeypatch):
    monkeypatch.chdir(photos.parent)
    collection.index(photos)
    file = collection.search(photos / "0.jpg")[0]
    namesake, folders = (collection.add(id, photos / "1.jpg") for id in (file.name, photos.name))
    assert collection.remove(file) == collection.remove(folders) == 1
    with pytest.raises(mf.NotFoundError):
        collection.remove(namesake, folders)
    with pytest.raises(mf.NotFoundError, match=r"typo\.jpg"):
        collection.add("id", "typo.jpg")
    assert collection.get(file.name) == namesake
    assert len(collection) == 6


@pytest.mark.parametrize(("name", "kind"), [("fusion", "i1"), ("fusion", "f4"), ("wc", "f8")])
def test_vectors_are_not_taken_for_a_picture(collection, photos, name, kind):
    collection.index(photos, descriptor=name)
    vectors = np.tile(collection.vectors().values, (2, 1)).astype(kind)
    with pytest.raises(mf.ArgumentError, match="looks like vectors"):
        collection.search(vectors[0], like=vectors)
    with pytest.raises(TypeError, match="search takes one"):
        collection.search_many(mf.read_picture(photos / "0.jpg"))


def test_entries_come_and_go_under_ones_own_ids(motifind, collection, photos):
    assert len(collection) == 0
    pixels = mf.read_picture(photos / "1.jpg")
    collection.add("file", photos / "0.jpg")
    entry = collection.add("array", pixels)
    assert (entry.id, entry.path, entry.width) == ("array", None, 96)
    assert collection.get("array") == entry
    np.testing.assert_array_equal(entry.thumbnail(), pixels)
    assert motifind.found(photos / "1.jpg") == ["array", "file"]
    with pytest.raises(FileNotFoundError, match="nothing was removed"):
        collection.remove("file", "unknown")
    assert collection.remove([entry]) == 1
    assert (collection.get("array"), len(collection), collection.compact()) == (None, 1, 1)
    assert collection.verify() == []


@pytest.mark.parametrize("name", ["fusion", "ldpm_8_1"])
def test_vectors_go_out_and_in(motifind, collection, photos, tmp_path, name):
    collection.index(photos, descriptor=name)
    names, values = collection.vectors()
    motifind.run("export", tmp_path / "all.npy")
    np.testing.assert_array_equal(values, np.load(tmp_path / "all.npy"))
    np.testing.assert_array_equal(values, mf.describe(names, name))

    other = mf.Collection(tmp_path / "other")
    assert other.add_vectors(names, values, descriptor=collection.descriptor).added == 6
    ours, theirs = (one.search(values[2], rerank=False) for one in (collection, other))
    assert [(m.name, m.distance) for m in ours] == [(m.id, m.distance) for m in theirs]
    row = mf.distances(values[2], values, collection.descriptor.info.distance)
    assert sorted(row) == [match.distance for match in ours]
    assert other.add_vectors(names[:2], values[[0, 0]]) == mf.Intake(0, 1, 1)
    assert mf.Collection(tmp_path / "both").merge(collection, other.folder).added == 12


@pytest.mark.parametrize(
    ("ids", "values", "words"),
    [
        (["a"], np.ones((2, 256)), "1 id cannot name 2 vectors"),
        (["a", "a"], np.ones((2, 256)), "twice"),
        (["a"], np.ones((1, 9)), "256 values, not 9"),
        (["a", "b"], [[1] * 256, [np.inf] * 256], "row 1"),
        ([7], np.ones((1, 256)), "must be a string, not int"),
    ],
)
def test_wrong_vectors_add_nothing(collection, ids, values, words):
    with pytest.raises((ValueError, TypeError), match=words):
        collection.add_vectors(ids, values)
    assert len(collection) == 0


def test_a_summary_lists_what_could_not_be_read(motifind, collection, photos):
    (photos / "broken.jpg").write_bytes((photos / "0.jpg").read_bytes()[:700])
    summary = collection.index([photos], exclude="5.*")
    assert (summary.added, [failure.path.name for failure in summary.failed]) == (5, ["broken.jpg"])
    info = collection.info()
    assert (info.roots, info.failed) == ([mf.Root(photos, ["5.*"], None)], summary.failed)
    assert motifind.json("info")["images"] == info.images == collection.index().unchanged


def test_errors_are_the_ordinary_ones(collection, photos):
    with pytest.raises(FileNotFoundError, match="no index"):
        collection.search(photos / "0.jpg")
    with pytest.raises(ValueError, match="empty"):
        collection.index([])
    collection.index(photos)
    with pytest.raises(mf.BadIndexError, match="fusion, not lemp"):
        collection.index(photos, descriptor="lemp")
    with pytest.raises(ValueError, match="n must be from 1"):
        collection.search(photos / "0.jpg", n=0)
    with pytest.raises(TypeError, match="unknown option 'ignore_color'"):
        collection.search(photos / "0.jpg", ignore_color=True)
    with pytest.raises(FileNotFoundError, match=r"query 1: .*gone"):
        collection.search_many([photos / "0.jpg", "gone"])


def test_results_show_as_thumbnails_and_names_stay_text(collection, photos):
    odd = photos / os.fsdecode(b'<b onload="x">\xff.jpg')
    (photos / "0.jpg").rename(odd)
    collection.index(photos)
    (photos / "1.jpg").unlink()
    matches = pickle.loads(pickle.dumps(collection.search(odd)))
    assert matches[0].path == odd
    html = matches._repr_html_().encode().decode()
    assert "<b onload" in unescape(html)
    assert "<b " not in html
    pictures = re.findall(r'base64,([^"]*)', html)
    assert [Image.open(io.BytesIO(base64.b64decode(p))).size for p in pictures] == [(96, 64)] * 5


def test_duplicates_equal_the_command_lines(motifind, collection, photos, tmp_path):
    large = make_picture(photos / "large.png", 9, (600, 400))
    Image.open(large).resize((300, 200)).save(photos / "small.jpg")
    shutil.copy(photos / "0.jpg", photos / "0 again.jpg")
    collection.index(photos)
    groups = collection.duplicates()
    assert len(groups) == 2
    assert [[file.path for file in group.files] for group in groups] == [
        [exact_name(file) for file in line["files"]] for line in motifind.lines("duplicates")
    ]
    assert groups._repr_html_().count("<img") == 4
    collection.mark_not_copies(large, photos / "small.jpg")
    assert [group.kind for group in collection.duplicates()] == ["identical"]
    new = shutil.copy(photos / "2.jpg", tmp_path / "new.jpg")
    (group,) = collection.duplicates(against=new)
    assert [file.thumbnail(48).shape for file in group.files if file.is_new] == [(32, 48, 3)]


def test_one_object_serves_many_threads(collection, photos):
    def add_and_find(number):
        collection.add(str(number), photos / f"{number}.jpg")
        return collection.search(photos / f"{number}.jpg", 1)[0].id

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(add_and_find, range(6))) == list("012345")


@pytest.fixture
def many(tmp_path):
    """Enough files to take a second or so on one thread."""
    content = make_picture(tmp_path / "one.png", 1, (900, 900)).read_bytes()
    (tmp_path / "many").mkdir()
    for number in range(150):
        (tmp_path / f"many/{number}.png").write_bytes(content + bytes(number))
    return tmp_path / "many"


def test_an_exception_from_progress_stops_indexing_and_keeps_the_work(collection, many):
    def stop_once_begun(stage, done, total):
        if stage == "reading" and done > 0:
            raise LookupError(total)

    with pytest.raises(LookupError, match="150"):
        collection.index(many, threads=1, progress=stop_once_begun)
    kept = len(collection)
    assert 0 < kept < 150
    assert collection.index().added == 150 - kept


def test_ctrl_c_stops_indexing(collection, many):
    def interrupt_once_begun():
        while not (collection.folder / "catalogue.sqlite").exists():
            pass
        signal.raise_signal(signal.SIGINT)

    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    threading.Thread(target=interrupt_once_begun, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        collection.index(many, threads=1)
    assert len(collection) < 150
