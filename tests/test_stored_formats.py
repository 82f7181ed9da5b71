"""An index of each released format opens whole. The fixtures are never made again."""

import shutil
from pathlib import Path

import numpy as np
from pytest import approx
from scipy.linalg import hadamard

FIXTURES = Path(__file__).parent / "fixtures"


def test_format_1(motifind):
    fixture = FIXTURES / "format-1"
    shutil.copytree(fixture / "index", motifind.db)
    assert motifind.json("verify")["ok"]
    info = motifind.json("info")
    assert (info["images"], info["descriptor"], info["unused_vectors"]) == (4, "lbp_8_1", 2)
    assert info["roots"] == [{"path": "/pictures", "offline": True, "exclude": ["skip"]}]
    assert [file["path"] for file in info["failed"]] == ["/pictures/cut.png"]
    assert motifind.ranking(fixture / "a.png", "--distance", "l1") == [
        (Path("/pictures/a.png"), 0),
        (Path("/pictures/copy.png"), 0),
        (Path("/pictures/sub/b.png"), 188),
        ("vector", 1479),
    ]
    assert motifind.index(fixture / "deleted.png") == {"added": 1}
    assert motifind.index() == {"unchanged": 1, "offline": 3}


def rows_of(index, column, size):
    (file,) = index.glob(f"{column}-*.rows")
    return np.fromfile(file, np.uint8).reshape(-1, size)


def test_a_picture_still_gives_the_cells_of_format_1(motifind):
    fixture = FIXTURES / "format-1"
    motifind.index(fixture / "a.png", "--descriptor", "lbp_8_1")
    for column, size in (("vectors", 236), ("sketches", 59), ("signatures", 302)):
        (cell,) = rows_of(motifind.db, column, size).tolist()
        assert cell in rows_of(fixture / "index", column, size).tolist(), column


def test_the_sketches_of_fusion_are_as_documented(motifind, photos):
    """No fixture has them, since it would hold a whole fit."""
    motifind.index(photos)
    vectors = rows_of(motifind.db, "vectors", 256).view(np.int8).astype(float)
    sketches = rows_of(motifind.db, "sketches", 131)
    positive = np.array([3, 9, 15, 22, 29, 38, 48, 63]) * 0.0433 / 16
    levels = np.concatenate([-positive[::-1], positive])
    assert len(vectors) > 0
    for vector, sketch in zip(vectors, sketches, strict=True):
        unit = vector / np.linalg.norm(vector)
        exact = hadamard(256) @ unit / 16
        rounded = levels[np.concatenate([sketch[:128] & 15, sketch[:128] >> 4])]
        least = np.abs(exact[:, None] - levels).min(axis=1)
        np.testing.assert_allclose(np.abs(exact - rounded), least, atol=1e-6)
        error, stretch, share = sketch[128:] / [1024, 1024, 255] + [0, 7 / 8, 0]
        assert stretch == approx(1 / (rounded @ exact), abs=0.51 / 1024)
        assert error - 0.5 / 1024 == approx(
            np.linalg.norm(stretch * rounded - exact), abs=0.51 / 1024
        )
        assert share + 0.5 / 255 == approx(np.linalg.norm(unit[:128]), abs=0.51 / 255)
