"""Shards on a real cluster of worker processes, on loopback."""

import os
import shutil
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from distributed import Client, LocalCluster
from harness import make_picture

mf = pytest.importorskip("motifind", reason="scripts/test builds the Python package")
ShardedCollection = pytest.importorskip("motifind.dask").ShardedCollection


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        yield cluster


@pytest.fixture
def client(cluster):
    with Client(cluster) as client:
        client.wait_for_workers(2)
        yield client


@pytest.fixture
def sharded(cluster, client, tmp_path):
    with ShardedCollection(tmp_path / "shards", cluster.scheduler_address, shards=3) as sharded:
        yield sharded


@pytest.fixture
def single(tmp_path):
    return mf.Collection(tmp_path / "single")


@pytest.fixture(scope="module")
def pictures(tmp_path_factory):
    """More than are re-ranked, with copies, ties and files that are not pictures."""
    folder = tmp_path_factory.mktemp("pictures")
    for part in "012":
        (folder / part).mkdir()
    for number in range(480):
        path = make_picture(folder / f"{number % 4}/{number}.jpg", number)
        for copy in range(3 if number < 20 else 0):
            shutil.copy(path, folder / f"{copy}/copy {number}.jpg")
            (folder / f"{copy}/tie {number}.jpg").write_bytes(path.read_bytes() + bytes(copy + 1))
    (folder / "notes.txt").write_text("not a picture")
    (folder / "broken.jpg").write_bytes(path.read_bytes()[:700])
    (folder / "nowhere").symlink_to("missing")
    os.mkfifo(folder / "pipe")
    return folder


@pytest.mark.parametrize(
    "descriptor", [{}, {"regions": True}, {"descriptor": mf.Descriptor("lbp_8_1", grid=(1, 2))}]
)
def test_shards_give_exactly_one_machines_ranking(sharded, single, pictures, tmp_path, descriptor):
    ours, theirs = (one.index(pictures, **descriptor) for one in (sharded, single))
    assert (ours.added, ours.ignored, ours.failed) == (600, theirs.ignored, theirs.failed)
    assert all(150 < len(mf.Collection(shard)) < 250 for shard in sharded.shards)
    merged = sharded.merge_into(tmp_path / "merged")
    queries = [pictures / "0/0.jpg", pictures / "1/301.jpg", single.search(pictures / "2/2.jpg")[3]]
    for options in [
        {"n": 3},
        {"n": 1000},
        {"rerank": False, "distance": "l1"},
        {"n": 50, "like": pictures / "3/7.jpg", "unlike": [pictures / "1/5.jpg"]},
        {"n": 5, "like": pictures / "3/7.jpg", "rerank": False},
        {"n": 50, "region": (0, 0, 48, 32), "any_orientation": True},
        {"n": 50, "ignore_colour": True, "under": pictures / "1"},
        {"under": pictures / "3/3.jpg"},
    ]:
        expected = single.search_many(queries, **options)
        assert sharded.search_many(queries, **options) == expected
        assert merged.search_many(queries, **options) == expected
    assert sharded.search(queries[0])._repr_html_().count("<img") == 10


def test_a_refresh_follows_the_folders(sharded, photos, tmp_path):
    lone = make_picture(tmp_path / "drive/lone.jpg", 9)
    assert sharded.index(photos, lone.parent, exclude="5.*").added == 6
    (photos / "0.jpg").unlink()
    make_picture(photos / "1.jpg", 11)
    shutil.rmtree(lone.parent)
    summary = sharded.index(make_picture(tmp_path / "single.jpg", 12))
    assert (summary.added, summary.updated, summary.removed, summary.offline) == (1, 1, 1, 1)
    assert len(sharded) == 6
    with pytest.raises(mf.BadIndexError, match="rebuild=True"):
        sharded.index(descriptor="lemp")
    make_picture(lone, 9)
    sharded.index(descriptor="lemp", rebuild=True)
    assert sharded.descriptor == mf.Descriptor("lemp")
    assert sharded.search(lone)[0].path == lone


def test_a_root_that_has_moved_leaves_offline_only_what_is_missing(sharded, pictures, tmp_path):
    photos = shutil.copytree(pictures / "3", tmp_path / "photos")
    sharded.index(photos, photos / "3.jpg")
    with pytest.raises(mf.ArgumentError, match="lies in"):
        sharded.remove(photos / "3.jpg")
    moved = photos.rename(tmp_path / "moved")
    (moved / "7.jpg").unlink()
    assert sharded.index(moved).offline == 1
    with pytest.raises(mf.BadIndexError, match="offline"):
        sharded.index(rebuild=True)
    assert len(sharded) == 120
    assert sharded.remove(photos) == 1
    assert sharded.index(rebuild=True).updated == 119
    assert {match.path.parent for match in sharded.search(moved / "3.jpg")} == {moved}
    with pytest.raises(mf.NotFoundError, match="not given"):
        sharded.remove(photos)


def test_a_missing_shard_is_an_error_until_it_is_built_again(sharded, photos, tmp_path):
    sharded.index(photos, descriptor="lbp_8_1")
    expected = sharded.search(photos / "0.jpg")
    lost = sharded.shards[1]
    shutil.rmtree(lost)
    for _ in ("gone", "empty"):
        with pytest.raises(FileNotFoundError, match="shard-1 is missing"):
            sharded.search(photos / "0.jpg")
        with pytest.raises(FileNotFoundError, match="shard-1"):
            sharded.merge_into(tmp_path / "merged")
        lost.mkdir(exist_ok=True)
    sharded.index()
    assert sharded.search(photos / "0.jpg") == expected


def test_wrong_requests_leave_the_shards_usable(sharded, client, photos):
    with pytest.raises(FileNotFoundError, match="no shards"):
        sharded.search(photos / "0.jpg")
    with pytest.raises(mf.BadIndexError, match="holds other things"):
        ShardedCollection(photos, client).index(photos)
    sharded.index(photos)
    with pytest.raises(FileNotFoundError, match="typo"):
        sharded.index("typo")
    with pytest.raises(ValueError, match="has 3 shards, not 5"):
        ShardedCollection(sharded.folder, shards=5).index()
    with pytest.raises(FileNotFoundError, match="no picture under"):
        sharded.search(photos / "0.jpg", under=sharded.folder)
    with pytest.raises(mf.ArgumentError, match="empty"):
        sharded.search(photos / "0.jpg", under="")
    with pytest.raises(mf.NotAPictureError, match="query 1"):
        sharded.search_many([photos / "0.jpg", b"text"])
    assert len(sharded.search(photos / "0.jpg")) == 6


def test_a_stopped_run_gives_no_answers_and_is_resumed(sharded, single, pictures):
    def stop(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        sharded.index(pictures, descriptor="ldpm_8_1", progress=stop)
    with pytest.raises(mf.BadIndexError, match="finishes it"):
        sharded.search(pictures / "0/0.jpg")
    summary = sharded.index()
    assert summary.unchanged > 150
    single.index(pictures, descriptor="ldpm_8_1")
    assert sharded.search(pictures / "0/0.jpg", 999) == single.search(pictures / "0/0.jpg", 999)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


def test_a_worker_killed_while_indexing_loses_nothing(sharded, single, client, tmp_path):
    content = make_picture(tmp_path / "slow/0.png", 1, (900, 900)).read_bytes()
    for number in range(1, 120):
        (tmp_path / f"slow/{number}.png").write_bytes(content + bytes(number))
    processes = client.run(os.getpid)
    with ThreadPoolExecutor() as pool:
        indexing = pool.submit(sharded.index, tmp_path / "slow")
        wait_until(lambda: len(list(sharded.folder.glob("*/catalogue.sqlite"))) >= 2)
        os.kill(min(processes.values()), signal.SIGKILL)
        assert not indexing.done()
        summary = indexing.result()
    assert (summary.added + summary.unchanged, summary.failed) == (120, [])
    assert [mf.Collection(shard).verify() for shard in sharded.shards] == [[]] * 3
    single.index(tmp_path / "slow")
    assert sharded.search(content, 999) == single.search(content, 999)


def test_a_worker_killed_while_searching_loses_nothing(sharded, client, photos):
    sharded.index(photos)
    expected = sharded.search(photos / "0.jpg")
    wait_until(lambda: not any(client.processing().values()))
    address, process = client.run(os.getpid).popitem()
    os.kill(process, signal.SIGSTOP)  # It is given its tasks, and cannot finish them.
    with ThreadPoolExecutor() as pool:
        try:
            searching = pool.submit(sharded.search, photos / "0.jpg")
            wait_until(lambda: client.processing()[address])
        finally:
            os.kill(process, signal.SIGKILL)
        assert searching.result() == expected
