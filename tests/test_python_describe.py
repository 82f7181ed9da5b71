"""describe, pattern_maps and distances, from Python."""

import io
import os
import pickle
import threading
import tracemalloc

import numpy as np
import pytest
import tifffile
from harness import make_picture
from PIL import Image, ImageCms
from scipy.spatial.distance import cdist

mf = pytest.importorskip("motifind", reason="scripts/test builds the Python package")
same = np.testing.assert_array_equal


@pytest.fixture
def picture(tmp_path):
    return make_picture(tmp_path / "picture.png", 1, (900, 610))


@pytest.mark.parametrize(
    ("name", "size"), [(info.name, None) for info in mf.descriptors()] + [("lemp", 64)]
)
def test_every_form_of_a_picture_gives_the_command_lines_values(motifind, picture, name, size):
    expected = motifind.json("describe", picture, "--descriptor", name, "--size", size or 0)
    with Image.open(picture) as image, picture.open("rb") as file:
        content = picture.read_bytes()
        forms = [picture, str(picture), content, memoryview(content), file, image, np.array(image)]
        for form in forms:
            np.testing.assert_allclose(mf.describe(form, name, size=size), expected["values"], 1e-7)


@pytest.mark.parametrize("name", ["lbp_16_2", "fusion"])
def test_a_view_equals_its_copy(picture, name):
    rgb = mf.read_picture(picture)
    grey = np.ascontiguousarray(rgb[..., 1])
    views = [grey[5:300, 7:211], grey[::-1], grey[:, ::-1], grey[::2, ::3], grey.T, grey[..., None]]
    views += [rgb[::-1], rgb[..., ::-1], rgb[..., 0], rgb.swapaxes(0, 1), np.asfortranarray(rgb)]
    views += [np.broadcast_to(grey[0], (40, 900)), grey.T[::-1], grey.astype("f8").T]
    for view in views:
        same(mf.describe(view, name), mf.describe(view.copy(order="C"), name))


def test_an_array_is_not_copied():
    grey = np.zeros((2000, 2000), np.uint8)
    tracemalloc.start()
    mf.describe([grey, grey[3:, 5:], grey.T], "lbp_8_1")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < grey.nbytes / 20


@pytest.mark.parametrize(
    ("dtype", "scale"),
    [("u2", 257), (">u2", 257), ("u2", 16), ("i2", 1), ("i4", 257), ("i8", 1), ("u4", 1)]
    + [(kind, scale) for kind in ("f2", "f4", "f8") for scale in (1, 1 / 255)],
)
def test_deep_samples_give_what_a_tiff_of_them_gives(picture, tmp_path, dtype, scale):
    rgb = mf.read_picture(picture, 200)
    deep = (rgb.astype(float) * scale).astype(dtype)
    tifffile.imwrite(tmp_path / "deep.tif", deep, photometric="rgb")
    same(mf.read_picture(deep), mf.read_picture(tmp_path / "deep.tif"))
    assert np.abs(mf.read_picture(deep).astype(int) - rgb).max() <= 1


def test_a_mask_is_black_and_white():
    mask = np.eye(9, dtype=bool)
    same(mf.read_picture(mask), 255 * mask)


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "RGBA", "CMYK", "I;16"])
def test_a_pillow_image_gives_what_its_file_gives(picture, tmp_path, mode):
    image = Image.open(picture).convert("L" if mode == "I;16" else "RGB").convert(mode)
    if mode.endswith("A"):
        image.putalpha(Image.linear_gradient("L").resize(image.size))
    path = tmp_path / ("a.tif" if mode == "CMYK" else "a.png")
    image.save(path, **{"transparency": 3} if mode == "P" else {})
    same(mf.describe(Image.open(path)), mf.describe(path))


@pytest.mark.parametrize("suffix", ["png", "tif"])
def test_a_pillow_image_is_turned_upright(picture, tmp_path, suffix):
    exif = Image.Exif()
    exif[0x112] = 6
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    path = tmp_path / f"turned.{suffix}"
    Image.open(picture).save(path, exif=exif, icc_profile=profile)
    same(mf.read_picture(Image.open(path)), np.rot90(mf.read_picture(picture), -1))


def test_a_pillow_image_agrees_with_its_file_on_cielab_and_xmp(picture, tmp_path):
    image = Image.open(picture).convert("RGB")
    image.convert("LAB").save(tmp_path / "lab.tif")
    image.save(tmp_path / "xmp.jpg", xmp=b'<x tiff:Orientation="6"/>')
    for path in (tmp_path / "lab.tif", tmp_path / "xmp.jpg"):
        difference = mf.read_picture(Image.open(path)).astype(int) - mf.read_picture(path)
        assert np.abs(difference).mean() < 2


def test_a_batch_has_a_row_for_each_picture(photos):
    paths = sorted(photos.iterdir())
    rows = [mf.describe(path, "lbp_8_1") for path in paths]
    stack = np.array([mf.read_picture(path) for path in paths])

    def frames():
        frame = np.empty_like(stack[0])
        for frame[:] in stack:
            yield frame

    for batch in (paths, iter(paths), np.array(paths), stack, list(stack), frames()):
        same(mf.describe(batch, "lbp_8_1"), rows)
    assert mf.describe([], "lbp_8_1").shape == (0, 59)


def test_a_failure_in_a_long_batch_names_its_picture():
    batch = [np.zeros((8, 8), np.uint8)] * 5000 + [b"text"]
    with pytest.raises(mf.NotAPictureError, match="picture 5000 of the batch"):
        mf.describe(batch, "lbp_8_1")
    missing = np.isnan(mf.describe(batch, "lbp_8_1", errors="nan")).any(axis=1)
    same(np.flatnonzero(missing), [5000])


GREY = np.zeros((20, 20), np.uint8)


@pytest.mark.parametrize(
    ("image", "options", "error", "words"),
    [
        (np.zeros(9), {}, ValueError, r"not \(9,\)"),
        (np.zeros((3, 20, 20)), {}, ValueError, "moveaxis"),
        (np.zeros((0, 20), np.uint8), {}, ValueError, "no pixels"),
        (np.zeros((2, 2), np.uint8), {"descriptor": "lbp_8_1"}, ValueError, "too small"),
        (np.broadcast_to(np.uint8(0), (2**33, 9)), {}, mf.TooLargeError, "beyond the limit"),
        (GREY.astype(complex), {}, TypeError, "complex128"),
        (None, {}, TypeError, "not NoneType"),
        ([[1, 2], [3, 4]], {}, TypeError, "not list"),
        (io.StringIO("a"), {}, TypeError, "binary mode"),
        ("no such.jpg", {}, FileNotFoundError, "no such.jpg"),
        ("a\0b", {}, ValueError, "null"),
        (b"", {}, mf.NotAPictureError, "not a picture"),
        (GREY, {"descriptor": "sift"}, ValueError, "choose from"),
        (GREY, {"descriptor": 3}, TypeError, "descriptor must be a string"),
        (GREY, {"size": 2.5}, TypeError, "size must be a whole number"),
        (GREY, {"size": -1}, ValueError, "size must be from"),
        ([GREY], {"threads": -1}, ValueError, "threads must be from"),
        ([GREY], {"errors": "skip"}, ValueError, "'raise' or 'nan'"),
    ],
)
def test_wrong_input_gets_a_clear_error(image, options, error, words):
    with pytest.raises(error, match=words):
        mf.describe(image, **options)


def test_pattern_maps_hold_the_codes_that_are_counted():
    grey = np.random.default_rng(1).integers(0, 9, (30, 41), dtype=np.uint8)
    (lbp,) = mf.pattern_maps(grey, "lbp_8_1")
    steps = [(0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1)]
    bits = [np.roll(grey, (-y, -x), (0, 1)) >= grey for y, x in steps]
    same(lbp.codes, sum(bit << p for p, bit in enumerate(bits))[1:-1, 1:-1])
    histograms = [one.histogram for one in mf.pattern_maps(grey, "ldpm_8_1")]
    same(np.concatenate(histograms), mf.describe(grey, "ldpm_8_1"))


def test_distances_follow_their_formulas():
    random = np.random.default_rng(2)
    a, b = random.integers(1, 900, (300, 59)), random.integers(1, 900, (700, 59))
    for ours, theirs in {"l1": "cityblock", "l2": "euclidean", "canberra": "canberra"}.items():
        np.testing.assert_allclose(mf.distances(a, b, ours), cdist(a, b, theirs), 1e-5)
    for x in (a, a % 255 - 127):
        np.testing.assert_allclose(mf.distances(x), cdist(x, x, "cosine"), atol=1e-5)
    d1sq = (((a[0] - b) / (1 + a[0] + b)) ** 2).sum(axis=1)
    np.testing.assert_allclose(mf.distances(a[0], b, "d1sq"), d1sq, 1e-5)
    assert mf.distances(a[0], a[1], "l1") == np.abs(a[0] - a[1]).sum()


@pytest.mark.parametrize(
    ("a", "b", "distance", "words"),
    [
        ([[1, 2]], [[1, 2, 3]], "l1", "2 values cannot be compared with rows of 3"),
        ([[1, np.nan]], None, "l1", "row 0, column 1 is nan"),
        ([[1, -2]], None, "chi2", "chi2 needs numbers from 0"),
        ([[[1]]], None, "l1", "one row a picture"),
        ([[1]], None, "far", "cosine"),
    ],
)
def test_distances_refuse_what_they_cannot_compare(a, b, distance, words):
    with pytest.raises(ValueError, match=words):
        mf.distances(a, b, distance)


def test_a_descriptor_survives_pickling():
    descriptor = mf.Descriptor("lemp", size=32)
    copy = pickle.loads(pickle.dumps(descriptor))
    assert copy == descriptor != mf.Descriptor("lemp")
    assert repr(copy) == "Descriptor('lemp', size=32)"
    same(mf.describe(GREY, copy), mf.describe(GREY, "lemp", size=32))


def test_a_descriptor_keeps_its_grid(motifind, picture):
    descriptor = pickle.loads(pickle.dumps(mf.Descriptor("lbp_8_1", grid=(2, 3))))
    assert repr(descriptor) == "Descriptor('lbp_8_1', grid='2x3')"
    assert descriptor.info.length == 6 * 59
    expected = motifind.json("describe", picture, "--descriptor", "lbp_8_1", "--grid", "2x3")
    same(mf.describe([picture], descriptor)[0], expected["values"])


def test_other_threads_run_while_a_picture_is_read(picture, tmp_path):
    """The reader waits for a pipe that only another Python thread fills."""
    os.mkfifo(pipe := tmp_path / "pipe")
    writer = threading.Thread(target=lambda: pipe.write_bytes(picture.read_bytes()))
    writer.start()
    same(mf.describe(pipe), mf.describe(picture))
    writer.join()
