"""The papers' descriptors give the known scores on the public sets."""

import subprocess
import sys

import pytest
from harness import PROJECT

# Corel-1000 P@10 and R@100, Corel-5000 P@10 and R@100, vistex864 ARR at 16; all under d1sq.
SCORES = {
    "lbp_8_1": (69.13, 44.80, 46.90, 20.95, 75.25),
    "lbp_16_2": (70.58, 45.08, 46.15, 20.03, 73.90),
    "ldp_8_1": (69.75, 44.58, 46.79, 20.70, 73.78),
    "ldp_16_2": (70.71, 42.62, 42.41, 18.69, 73.39),
    "ldpm_8_1": (71.20, 45.10, 50.48, 22.29, 77.42),
    "ldpm_16_2": (72.77, 44.36, 49.56, 21.93, 77.41),
    "lebp": (69.81, 43.72, 46.55, 22.02, 66.04),
    "lemp": (71.26, 43.59, 51.12, 22.22, 76.74),
}
ALL = ("--descriptor", ",".join(SCORES))


def close_to(expected):
    return pytest.approx(expected, abs=0.05)


@pytest.mark.parametrize(("name", "column"), [("corel1k", 0), ("corel5k", 2)])
def test_corel(motifind, data, name, column):
    lines = motifind.lines("eval", data / name, "--classes", "block:100", *ALL)
    found = {line["descriptor"]: (line["precision"]["10"], line["recall"]["100"]) for line in lines}
    assert found == {name: close_to(row[column : column + 2]) for name, row in SCORES.items()}


def test_vistex(motifind, data):
    lines = motifind.lines("eval", data / "vistex864", "--classes", "prefix", *ALL)
    expected = close_to({name: row[4] for name, row in SCORES.items()})
    assert {line["descriptor"]: line["recall"]["16"] for line in lines} == expected
    assert {line["descriptor"]: line["arr"] for line in lines} == expected


def test_distances_on_vistex(motifind, data):
    expected = {"l1": 75.12, "l2": 67.59, "canberra": 77.79, "d1": 77.86, "chi2": 76.71}
    choice = ("--descriptor", "ldpm_8_1", "--distance", ",".join(expected))
    lines = motifind.lines("eval", data / "vistex864", "--classes", "prefix", *choice)
    assert {line["distance"]: line["arr"] for line in lines} == close_to(expected)


def test_lbp_under_d1_agrees_with_public_matlab_code(motifind, data):
    choice = ("--descriptor", "lbp_8_1", "--distance", "d1")
    line = motifind.json("eval", data / "corel1k", "--classes", "block:100", *choice)
    assert line["precision"]["10"] == close_to(69.12)


def test_reproduction_prints_measured_beside_printed(program, data, tmp_path):
    for name in ("corel1k", "vistex864"):
        (tmp_path / name).symlink_to(data / name)
    tool = [sys.executable, PROJECT / "tools/reproduce_papers.py", tmp_path, "--program", program]
    done = subprocess.run(tool, capture_output=True, text=True, check=True)
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in done.stdout.splitlines()]
    assert any(row[:1] == ["Food"] and "67.70 (83.0)" in row for row in rows)
    on_480 = {row[0]: float(row[1]) for row in rows if len(row) == 4 and row[0][1:-1] in SCORES}
    assert [on_480[f"`{name}`"] for name in ("lbp_8_1", "ldp_8_1", "ldpm_8_1")] == close_to(
        [81.43, 81.17, 83.66]
    )
    for name in ("ggd", "dtcwt", "dtrcwt", "dtcwt_dtrcwt"):
        (row,) = (row for row in rows if row[:1] == [f"`{name}`"])
        assert float(row[1]) == pytest.approx(float(row[3]), abs=6)
    for row in [row for row in rows if row[:1] == ["Total"]][:2]:
        for cell in row[1:3]:  # wc and gwc
            measured, printed = (float(figure.strip("()")) for figure in cell.split())
            assert measured == pytest.approx(printed, abs=4)
    assert "corel5k" in done.stderr
