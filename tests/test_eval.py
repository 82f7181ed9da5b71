"""`motifind eval`: its class rules, its protocol and what it refuses."""

import numpy as np
import pytest
from harness import make_picture
from PIL import Image
from scipy import stats

LBP = ("--descriptor", "lbp_8_1")
SCORES = ("images", "classes", "precision", "recall", "arr", "map", "accuracy")
CLASSES = ("bark", "café wall", "sand, wet")


def scores(line):
    return {key: line[key] for key in SCORES}


@pytest.fixture
def textures(tmp_path):
    """Three classes of four, laid out so that every rule finds the same classes."""
    for number in range(12):
        name = CLASSES[number // 4]
        make_picture(tmp_path / "set" / name / f"{name}_{number}.png", number)
    return tmp_path / "set"


def label_rows(folder):
    return [(str(p.relative_to(folder)), p.parent.name) for p in sorted(folder.glob("*/*.png"))]


def as_csv(rows, delimiter=",", end="\n"):
    return "".join(delimiter.join(f'"{cell}"' for cell in row) + end for row in rows)


def with_labels(folder, text, encoding="utf-8"):
    table = folder.parent / "labels.csv"
    table.write_bytes(text.encode(encoding))
    return (folder, "--classes", table, *LBP)


def test_rules_agree_and_other_files_do_not_count(motifind, textures):
    expected = scores(motifind.json("eval", textures, "--classes", "folder", *LBP))
    assert (expected["images"], expected["classes"]) == (12, 3)
    assert list(expected["precision"]) == ["4", "10"]
    (textures / "README.txt").write_text("textures")
    (textures / "bark/._bark_0.png").write_bytes(b"\0\5\26\7")
    (textures / "bark/loop").symlink_to(textures)
    make_picture(textures / ".thumbnails/0.png", 0)
    (textures / "bark/bark_1.png").rename(textures / "bark/bark_1")
    for rule in ("folder", "prefix", "block:4"):
        assert scores(motifind.json("eval", textures, "--classes", rule, *LBP)) == expected


def test_tiles_equal_the_same_tiles_as_files(motifind, tmp_path):
    (tmp_path / "cut").mkdir()
    for number in range(3):
        whole = Image.open(make_picture(tmp_path / f"whole/{number}.png", number, (100, 70)))
        for tile in range(6):
            x, y = tile % 3 * 32, tile // 3 * 32
            whole.crop((x, y, x + 32, y + 32)).save(tmp_path / f"cut/{number}_{tile}.png")
    for choice in (LBP, (*LBP, "--size", 48), ()):
        tiled = motifind.json("eval", tmp_path / "whole", "--classes", "tiles:32", *choice)
        cut = motifind.json("eval", tmp_path / "cut", "--classes", "prefix", *choice)
        assert scores(tiled) == scores(cut)
    assert "0.png: 100x70" in motifind.error("eval", tmp_path / "whole", "--classes", "tiles:80")


@pytest.mark.parametrize("choice", [(), LBP])
@pytest.mark.parametrize("ranking", [(), ("--no-rerank",), ("--distance", "l1")])
@pytest.mark.parametrize("exclude_query", [False, True])
def test_ranks_as_search_does(motifind, textures, choice, ranking, exclude_query):
    motifind.index(textures, *choice)
    hits = []
    for query in textures.glob("*/*.png"):
        if exclude_query:
            motifind.run("remove", query)
        hits.append([path.parent == query.parent for path in motifind.found(query, *ranking)])
        if exclude_query:
            motifind.index(query)
    hits = np.array(hits)
    precisions = hits.cumsum(1) / np.arange(1, hits.shape[1] + 1)
    options = (*choice, *ranking, *["--exclude-query"] * exclude_query, "--at", "3,7")
    line = motifind.json("eval", textures, "--classes", "folder", *options)
    assert line["precision"]["3"] == pytest.approx(100 * hits[:, :3].mean())
    assert line["recall"]["7"] == pytest.approx(100 * hits[:, :7].sum() / hits.sum())
    assert line["map"] == pytest.approx(100 * precisions[hits].mean())
    assert line["accuracy"] == pytest.approx(100 * hits[:, 0 if exclude_query else 1].mean())


def test_a_score_does_not_depend_on_its_company(motifind, textures):
    common = (textures, "--classes", "folder")
    default = motifind.json("eval", *common)
    names = f"lemp, {default['descriptor']}"
    grid = motifind.lines("eval", *common, "--descriptor", names, *LBP)
    assert [line["descriptor"] for line in grid] == ["lemp", default["descriptor"], "lbp_8_1"]
    assert scores(grid[1]) == scores(default)
    assert scores(grid[2]) == scores(motifind.json("eval", *common, *LBP, "--threads", 1))


def test_intervals_and_tests_are_students_on_class_means(motifind, textures):
    pair = motifind.lines("eval", textures, "--classes", "block:2", "--descriptor", "lbp_8_1,lemp")
    first, second = ([one["map"] for one in line["per_class"].values()] for line in pair)
    alone = stats.ttest_1samp(first, 0).confidence_interval()
    assert pair[0]["intervals"]["map"] == pytest.approx(np.clip(alone, 0, 100), abs=1e-4)
    paired = stats.ttest_rel(second, first)
    assert pair[1]["comparison"]["map"]["p"] == pytest.approx(paired.pvalue, abs=1e-5)
    interval = pair[1]["comparison"]["map"]["interval"]
    assert interval == pytest.approx(paired.confidence_interval(), abs=1e-4)


SAVED_AS = {
    "header": lambda rows, _: as_csv([("path", "class"), *rows]),
    "semicolons, BOM and CRLF": lambda rows, _: "\ufeff" + as_csv(rows, ";", "\r\n"),
    "title and empty rows": lambda rows, _: "My labels;\n;\n\n" + as_csv(rows, ";", "\n;\n"),
    "typed": lambda rows, _: "".join(f" ./{path} ; {name} \r" for path, name in rows),
    "absolute": lambda rows, folder: as_csv((folder / path, name) for path, name in rows),
    "from the table": lambda rows, _: as_csv((f"set/{path}", name) for path, name in rows),
    "backslashes": lambda rows, _: as_csv(rows).replace("/", "\\"),
    "another machine": lambda rows, _: as_csv((f"C:/me/set/{path}", name) for path, name in rows),
    "names only": lambda rows, _: as_csv((path.split("/")[1], name) for path, name in rows),
    "class first": lambda rows, _: as_csv(row[::-1] for row in rows[::-1] + rows[:1]),
    "pandas": lambda rows, _: ",file,Label\n" + as_csv((i, *row) for i, row in enumerate(rows)),
    "accents apart": lambda rows, _: as_csv(rows).replace("é", "e\u0301", 4),
    "utf-16": lambda rows, _: as_csv(rows, "\t", "\r\n"),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_label_table_as_people_save_it(motifind, textures, form):
    text = SAVED_AS[form](label_rows(textures), textures)
    line = motifind.json(
        "eval", *with_labels(textures, text, "utf-16" if "16" in form else "utf-8")
    )
    expected = motifind.json("eval", textures, "--classes", "folder", *LBP)
    assert (scores(line), line["per_class"]) == (scores(expected), expected["per_class"])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: [("bark/gone.png", "bark"), *rows], "gone.png: labelled in labels.csv"),
        (lambda rows: rows[1:], "bark_0.png: no class in labels.csv"),
        (lambda rows: [(rows[0][0], ""), *rows[1:]], "bark_0.png: no class"),
        (lambda rows: [*rows, (rows[0][0], "moss")], "bark_0.png has two classes"),
        (lambda rows: [(*row, "train") for row in rows], "more than one cell could be the class"),
        (
            lambda rows: [("label", "path"), *((str(n), *row[::-1]) for n, row in enumerate(rows))],
            "more than one cell could be the class",
        ),
        (lambda rows: [("path", "class"), (*rows[0], "old"), *rows[1:]], "bark | old"),
        (lambda rows: [*rows, ("bark/typo", "bark")], "typo: labelled in labels.csv"),
        (lambda rows: [("file", "class", "by"), *((p, "", c) for p, c in rows)], "no class in"),
        (lambda rows: [(f"/other/{path}", name) for path, name in rows], "no row names a picture"),
        (lambda rows: [], "no row names a picture"),
    ],
)
def test_label_table_that_could_mislead(motifind, textures, change, message):
    text = as_csv(change(label_rows(textures)))
    assert message in motifind.error("eval", *with_labels(textures, text))


def test_a_link_adds_no_class(motifind, textures):
    arguments = ("eval", textures, "--classes", "folder", *LBP)
    expected = motifind.json(*arguments)
    (textures / "a latest").symlink_to("bark")
    assert "through a link" in motifind.error(*arguments)
    assert motifind.json(*arguments, "--keep-going")["per_class"] == expected["per_class"]


def test_classes_that_look_alike_are_kept_apart_only_on_request(motifind, textures):
    arguments = with_labels(textures, as_csv(label_rows(textures)).replace('"bark"', '"Bark."', 2))
    assert "'Bark.' and 'bark'" in motifind.error("eval", *arguments)
    assert motifind.json("eval", *arguments, "--keep-going")["classes"] == 4


@pytest.mark.parametrize("kept_bytes", [0, 200, None])
def test_unreadable_picture_is_named_and_shifts_no_block(motifind, textures, kept_bytes):
    victim = textures / "bark/bark_1.png"
    content = victim.read_bytes()
    victim.unlink()
    expected = scores(motifind.json("eval", textures, "--classes", "folder", *LBP))
    arguments = (textures, "--classes", "block:4", *LBP)
    assert "do not divide its 11 pictures" in motifind.error("eval", *arguments)
    if kept_bytes is None:
        victim.symlink_to("nowhere")
    else:
        victim.write_bytes(content[:kept_bytes])
    assert str(victim) in motifind.error("eval", *arguments)
    line = motifind.json("eval", *arguments, "--keep-going")
    assert scores(line) == expected
    assert [problem["path"] for problem in line["problems"]] == [str(victim)]
    done = motifind.run("eval", *arguments, "--keep-going")
    assert str(victim) in done.stderr
    assert "despite 1 problem" in " ".join(done.stdout.split())


def test_pictures_of_unlike_sizes_get_a_warning(motifind, textures):
    make_picture(textures / "bark/bark_0.png", 0, (200, 100))
    arguments = (textures, "--classes", "folder", *LBP)
    assert "--size" in motifind.run("eval", *arguments).stderr
    assert motifind.run("eval", *arguments, "--size", 64).stderr == ""


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        (("folder", "--at", "5,13"), 2, "cut-off 13"),
        (("folder", "--at", "12", "--exclude-query"), 2, "cut-off 12"),
        (("folder", "--at", "0"), 2, "'0'"),
        (("folder", "--descriptor", "lbp_8_1,sift"), 2, "'sift'"),
        (("folder", "--distance", "l1,l7"), 2, "'l7'"),
        (("folder", "--json", "--csv"), 2, "--csv"),
        (("folders",), 2, "'folders'"),
        (("block:4x",), 2, "'block:4x'"),
        (("tiles:0",), 2, "'tiles:0'"),
        (("block:12",), 1, "one class"),
        (("absent.csv",), 1, "absent.csv"),
    ],
)
def test_refusals(motifind, textures, options, status, message):
    assert message in motifind.error("eval", textures, "--classes", *options, status=status)


def test_folders_with_nothing_to_score(motifind, photos, tmp_path):
    (tmp_path / "empty").mkdir()
    assert "no pictures" in motifind.error("eval", tmp_path / "empty", "--classes", "folder")
    assert "absent" in motifind.error("eval", tmp_path / "absent", "--classes", "folder")
    assert "0.jpg" in motifind.error("eval", photos / "0.jpg", "--classes", "folder")
    assert "5.jpg: no class" in motifind.error("eval", photos, "--classes", "prefix")
    assert "no picture is left" in motifind.error(
        "eval", photos, "--classes=prefix", "--keep-going"
    )
