"""Crashes, full disks and damage: a clear message or the right answer, and nothing lost."""

import os
import random
import re
import resource
import shutil
import signal
import sqlite3
import time
from contextlib import closing

import numpy as np
import pytest
from harness import make_picture
from motifind import Collection, Error


def append(path, ending):
    path.write_bytes(path.read_bytes() + ending)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture
def slow_photos(tmp_path):
    """Ten seconds of work for one thread under `faulty_decoder`."""
    for seed in range(100):
        append(make_picture(tmp_path / "slow" / f"{seed}.jpg", seed), b"SLOW")
    return tmp_path / "slow"


def test_kill_at_200_random_points(motifind, tmp_path):
    photos = tmp_path / "photos"
    for seed in range(40):
        make_picture(photos / f"{seed}.jpg", seed)
    base = motifind.at(tmp_path / "base")
    base.index(photos)
    for seed in range(0, 12, 3):
        (photos / f"{seed}.jpg").unlink()
        (photos / f"{seed + 1}.jpg").rename(photos / f"moved {seed}.jpg")
        make_picture(photos / f"{seed + 2}.jpg", 100 + seed)
    refreshed = motifind.at(shutil.copytree(base.db, tmp_path / "refreshed"))
    refreshed.index()
    query = photos / "20.jpg"

    def reset(start):
        shutil.rmtree(motifind.db, ignore_errors=True)
        if start:
            shutil.copytree(start.db, motifind.db)

    jobs = [
        (None, ("index", photos)),
        (base, ("index",)),
        (base, ("index", "--rebuild", "--descriptor", "lemp")),
        (refreshed, ("compact",)),
        (base, ("merge", refreshed.db)),
    ]
    chance = random.Random(1)
    for start, command in jobs:
        reset(start)
        began = time.monotonic()
        motifind.run(*command)
        duration = time.monotonic() - began
        clean = motifind.ranking(query)
        kills = 0
        while kills < 200 // len(jobs):
            reset(start)
            with motifind.start(*command) as process:
                time.sleep(chance.uniform(0, duration))
                process.kill()
            if process.returncode == 0:
                duration *= 0.95
                continue
            kills += 1
            if motifind.db.exists() and any(motifind.db.iterdir()):
                assert motifind.json("verify")["ok"]
            motifind.run(*command)
            assert motifind.ranking(query) == clean


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_keeps_its_work(motifind, slow_photos, faulty_decoder, stop):
    with motifind.start("index", slow_photos, "--threads", 1, env=faulty_decoder) as process:
        wait_until(lambda: motifind.db.exists() and any(motifind.db.iterdir()))
        wait_until(lambda: motifind.json("info")["images"] > 0)
        committed = motifind.json("info")["images"]
        assert motifind.found(slow_photos / "0.jpg")[0] == slow_photos / "0.jpg"
        assert "another motifind" in motifind.error("index", slow_photos)
        process.send_signal(stop)
        if stop == signal.SIGINT:
            assert (b"work done is kept" in process.communicate()[1], process.returncode) == (
                1,
                130,
            )
    counts = motifind.index(slow_photos)
    assert committed <= counts["unchanged"] == 100 - counts["added"]


def test_a_stopped_rebuild_leaves_the_old_vectors_and_resumes(
    motifind, slow_photos, faulty_decoder
):
    motifind.index(slow_photos, "--descriptor", "lbp_8_1")
    before = motifind.ranking(slow_photos / "0.jpg")
    command = ("index", "--rebuild", "--descriptor", "lemp", "--threads", 1)
    with motifind.start(*command, env=faulty_decoder) as process:
        staged = lambda: [f for f in motifind.db.glob("vectors-*.rows") if f.stat().st_size]  # noqa: E731
        wait_until(lambda: len(staged()) == 2)
        process.terminate()
    assert motifind.ranking(slow_photos / "0.jpg") == before
    trace = ("strace", "-f", "-e", "trace=openat", "-o", motifind.db.parent / "trace")
    motifind.run(*command, through=trace)
    assert 0 < trace[-1].read_text().count(f"{slow_photos}/") < 100
    assert motifind.json("info")["descriptor"] == "lemp"


def test_files_that_crash_the_decoder_are_listed(motifind, photos, faulty_decoder):
    crashers = [photos / "1.jpg", photos / "4.jpg"]
    for file in crashers:
        append(file, b"CRASH")
    for _ in range(2):
        failed = motifind.json("index", photos, env=faulty_decoder)["failed"]
        assert failed == [{"path": str(f), "reason": "it crashes the decoder"} for f in crashers]
        assert motifind.json("info")["images"] == 4
    crashers[0].touch()
    assert motifind.index()["added"] == 1


def test_a_file_that_gets_the_process_killed_holds_up_no_other(motifind, photos, faulty_decoder):
    append(photos / "1.jpg", b"KILL")
    for _ in range(2):
        motifind.run("index", photos, "--threads", 1, env=faulty_decoder, status=-signal.SIGKILL)
    assert motifind.json("info")["images"] == 5
    assert motifind.index()["added"] == 1


def test_vectors_are_synced_before_the_catalogue_counts_them(motifind, photos, tmp_path):
    trace = tmp_path / "trace"
    calls = "trace=pwrite64,fsync,fdatasync"
    motifind.index(photos, through=("strace", "-f", "-y", "-e", calls, "-o", trace))
    events = re.findall(r"(\w+)\(\d+<[^>]*/([^/>]+)>", trace.read_text())
    unsynced, commits = set(), 0
    for call, file in events:
        if file.endswith((".rows", ".sums")):
            unsynced.add(file) if call == "pwrite64" else unsynced.discard(file)
        elif file.endswith("-wal") and call == "pwrite64":
            assert not unsynced
        elif file.endswith("-wal"):
            commits += 1
    assert commits > 0 and ("pwrite64", "vectors-1.rows") in events


def test_a_full_disk(motifind, photos, tmp_path, mount):
    mount(tmp_path / "disk", "-t", "tmpfs", "-o", "size=4m", "none")
    small = motifind.at(tmp_path / "disk/index")
    small.index(photos)
    before = small.ranking(photos / "0.jpg")
    for seed in range(10, 60):
        make_picture(photos / f"{seed}.jpg", seed)
    with pytest.raises(OSError, match="No space"):
        (tmp_path / "disk/filler").write_bytes(bytes(5_000_000))
    assert re.search("No space|disk is full", small.error("index"))
    assert small.ranking(photos / "0.jpg") == before
    (tmp_path / "disk/filler").unlink()
    assert small.index() == {"added": 50, "unchanged": 6, "decoded": 50}


@pytest.mark.parametrize("limit", [40_000, 150_000])
def test_a_write_that_fails_half_way(motifind, photos, limit):
    motifind.index(photos, "--descriptor", "ldpm_16_2")
    for seed in range(10, 30):
        make_picture(photos / f"{seed}.jpg", seed)
    cap = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))  # noqa: E731
    assert str(motifind.db) in motifind.error("index", preexec_fn=cap)
    assert motifind.json("verify")["images"] == 6
    assert motifind.index()["added"] == 20


def test_a_read_only_index_can_be_searched(motifind, photos, tmp_path, mount):
    motifind.index(photos)
    mount(tmp_path / "read-only", "--bind", "-o", "ro", motifind.db)
    frozen = motifind.at(tmp_path / "read-only")
    assert frozen.ranking(photos / "0.jpg") == motifind.ranking(photos / "0.jpg")
    assert "Read-only" in frozen.error("index")


def test_damage_gives_a_message_or_the_right_answer(motifind, photos, tmp_path):
    sound = motifind.at(tmp_path / "sound")
    sound.index(photos, "--descriptor", "lbp_8_1")
    command = ("search", photos / "0.jpg", "--json")
    right = sound.run(*command).stdout
    files = [file.name for file in sound.db.iterdir() if any(file.read_bytes())]
    chance = random.Random(2)
    refusals = 0
    for name in sorted(files) * 12 + ["catalogue.sqlite"] * 200:
        shutil.rmtree(motifind.db, ignore_errors=True)
        shutil.copytree(sound.db, motifind.db)
        content = bytearray((motifind.db / name).read_bytes())
        at = chance.choice([i for i, byte in enumerate(content) if byte])
        if chance.random() < 0.15:
            del content[at:]
        else:
            content[at] ^= 1 << chance.randrange(8)
        (motifind.db / name).write_bytes(content)
        result = motifind.run(*command, status=None)
        if result.returncode == 0:
            assert result.stdout == right, (name, at)
        else:
            refusals += 1
            assert result.returncode == 1 and str(motifind.db) in result.stderr, (name, at)
            motifind.run("verify", status=1)
    assert refusals > 20


@pytest.mark.parametrize("damage", ["flip", "cut", "delete"])
def test_verify_names_the_damage_and_repairs_it(motifind, photos, damage):
    motifind.index(photos, "--threads", 1)
    before = motifind.ranking(photos / "0.jpg")
    (file,) = motifind.db.glob("vectors-*.rows")
    content = file.read_bytes()
    if damage == "delete":
        file.unlink()
    else:
        file.write_bytes(content[:-1] + (bytes([content[-1] ^ 1]) if damage == "flip" else b""))
    report = motifind.json("verify", status=1)
    assert file.name in report["problems"][0] and "--repair" in report["problems"][0]
    assert report["damaged"][-1]["path"] == str(photos / "5.jpg")
    assert file.name in motifind.error("search", photos / "0.jpg", "-n", 1)
    motifind.run("verify", "--repair")
    assert motifind.index()["decoded"] == len(report["damaged"])
    assert motifind.ranking(photos / "0.jpg") == before


@pytest.mark.parametrize("loss", ["files", "record"])
def test_lost_sketches_are_made_again_from_the_vectors(motifind, tmp_path, loss):
    vectors = np.random.default_rng(1).integers(-50, 50, (500, 256))
    np.save(tmp_path / "vectors.npy", vectors)
    motifind.run("import", tmp_path / "vectors.npy")
    (file,) = motifind.db.glob("sketches-*.rows")
    before = file.read_bytes()
    if loss == "files":
        file.unlink()
    else:
        with closing(sqlite3.connect(motifind.db / "catalogue.sqlite")) as catalogue, catalogue:
            catalogue.execute("DELETE FROM columns WHERE name = ?", [b"sketches"])
    assert "--repair" in motifind.error("search", make_picture(tmp_path / "query.png", 1))
    assert "--repair" in motifind.at(tmp_path / "other").error("merge", motifind.db)
    motifind.run("verify", "--repair")
    assert motifind.json("info")["images"] == len(vectors)
    assert [file.read_bytes() for file in motifind.db.glob("sketches-*.rows")] == [before]


def test_an_open_index_notices_that_its_sketches_were_overwritten(tmp_path):
    vectors = np.random.default_rng(1).integers(-50, 50, (500, 256))
    collection = Collection(tmp_path)
    collection.add_vectors(map(str, range(len(vectors))), vectors)
    assert collection.search(vectors[300])[0].name == "300"
    (file,) = tmp_path.glob("sketches-*.rows")
    with file.open("r+b") as sketches:
        sketches.write(bytes(file.stat().st_size))
    with pytest.raises(Error, match="--repair"):
        collection.search(vectors[300])


def test_a_newer_format_is_left_alone(motifind, photos):
    motifind.index(photos)
    with closing(sqlite3.connect(motifind.db / "catalogue.sqlite")) as catalogue:
        catalogue.execute("PRAGMA user_version = 999")
    before = (motifind.db / "catalogue.sqlite").read_bytes()
    for command in (("index",), ("index", "--rebuild"), ("verify",), ("search", photos / "0.jpg")):
        assert "upgrade motifind" in motifind.error(*command)
    assert (motifind.db / "catalogue.sqlite").read_bytes() == before


def test_a_folder_of_other_things_is_not_made_an_index(motifind, photos):
    before = sorted(os.listdir(photos))
    assert "other things" in motifind.at(photos).error("index", photos)
    assert "Not a directory" in motifind.at(photos / "0.jpg").error("index", photos)
    assert sorted(os.listdir(photos)) == before
