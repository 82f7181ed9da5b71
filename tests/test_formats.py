"""The same picture gives the same pixels however it was saved, and no file is misread."""

import subprocess

import numpy as np
import pytest
from picture_files import array_tiff, by_pillow, decode_all, dng_bytes, mean_error, tiff_bytes
from PIL import Image, ImageOps

# File name -> (options of the vips saver, mean error allowed in levels).
VIPS_SAVES = {
    "baseline.jpg": ("Q=92", 2),
    "progressive.jpg": ("Q=92,interlace", 2),
    "interlaced.png": ("interlace", 0),
    "palette.png": ("palette", 8),
    "pyramid.tif": ("tile,tile-width=64,tile-height=64,pyramid,compression=jpeg,Q=92", 2),
    "big.tif": ("bigtiff,compression=zstd", 0),
    "lossy.webp": ("Q=92", 3),
    "lossless.webp": ("lossless", 0),
    "photo.avif": ("Q=80,bitdepth=8,effort=0", 3),
    "photo.heic": ("Q=80,bitdepth=8", 3),
    "10bit.heic": ("Q=80,bitdepth=10", 3),
    "photo.jxl": ("Q=92", 3),
    "lossless.jxl": ("lossless,effort=3", 0),
    "photo.jp2": ("Q=48", 2),
}

# File name -> (options of ImageMagick, mean error allowed).
FLOATS = "-define quantum:format=floating-point -compress zip"
MAGICK_SAVES = {
    "16bit.png": ("-depth 16 -define png:bit-depth=16", 0),
    "16bit.tif": ("-depth 16 -define tiff:endian=msb", 0),
    "16bit.ppm": ("-depth 16", 0),
    "12bit.ppm": ("-depth 12", 0),
    "12bit_packed.tif": ("-depth 12", 0),
    "12bit_in_16.tif": ("-depth 16 -evaluate divide 16.0037", 0),
    "float32.tif": (f"-depth 32 {FLOATS}", 0),
    "float64.tif": (f"-depth 64 {FLOATS}", 0),
    "planar.tif": ("-interlace plane", 0),
    "planar_plain.tif": ("-interlace plane -compress none -define tiff:rows-per-strip=7", 0),
    "planar_msb.tif": ("-interlace plane -compress none -depth 16 -define tiff:endian=msb", 0),
    "plain_msb.tif": ("-compress none -depth 32 -define tiff:endian=msb", 0),
    "planar_tiled.tif": ("-interlace plane -depth 16 -define tiff:tile-geometry=64x48", 0),
    "cmyk.tif": ("-colorspace CMYK", 1),
    "cmyk.jpg": ("-colorspace CMYK -quality 92", 2),
    "palette.tif": ("-colors 256 -type Palette", 8),
    "photo.gif": ("", 8),
    "interlaced.gif": ("-interlace GIF", 8),
    "photo.bmp": ("", 0),
    "runs.bmp": ("-colors 256 -type Palette -compress RLE", 8),
    "text.ppm": ("-compress none", 0),
    "photo.pfm": ("", 0),
    "photo.ras": ("", 0),
}

# Arrays as scientific programs save them, from 8-bit levels.
ARRAYS = {
    "12 bits in 16": lambda a: (a * 16).astype("u2"),
    "8 bits in 16": lambda a: a.astype("u2"),
    "signed": lambda a: (a * 10 - 1000).astype("i2"),
    "32 bits": lambda a: (a * 0x01010101).astype("u4"),
    "64 bits": lambda a: a.astype("i8"),
    "half floats": lambda a: (a / 255).astype("f2"),
    "floats to 255": lambda a: a.astype("f4"),
    "floats to 65535": lambda a: (a * 257).astype("f4"),
    "nanometres": lambda a: ((a - 99) * 1e-9).astype("f8"),
}


@pytest.fixture(scope="module")
def saved(photo, tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    reference = folder / "reference.png"
    photo.save(reference)
    photo.save(folder / "plain.tga")
    photo.save(folder / "runs.tga", compression="tga_rle")
    for name, (options, _) in VIPS_SAVES.items():
        subprocess.run(["vips", "copy", reference, f"{folder / name}[{options}]"], check=True)
    for name, (options, _) in MAGICK_SAVES.items():
        subprocess.run(["convert", reference, *options.split(), folder / name], check=True)
    return folder


@pytest.mark.parametrize("name", [*VIPS_SAVES, *MAGICK_SAVES, "plain.tga", "runs.tga"])
def test_every_way_of_saving_gives_the_picture(decode, photo, saved, name):
    _, allowed = (VIPS_SAVES | MAGICK_SAVES).get(name, ("", 0))
    full, small = decode(saved / name), decode(saved / name, 20)
    assert mean_error(full, photo) <= allowed
    assert full.pages == small.pages == 1
    assert full.size == small.size == photo.size
    height, width, _ = small.pixels.shape
    assert width >= 20
    assert mean_error(small, photo.resize((width, height))) <= allowed + 5


def test_a_file_cut_short_is_refused(dump_pictures, saved, tmp_path):
    cut = []
    for path in saved.iterdir():
        for tenths in (1, 5, 9):
            cut.append(tmp_path / f"{tenths}{path.stem}{path.suffix.replace('pfm', 'pnm')}")
            cut[-1].write_bytes(path.read_bytes()[: path.stat().st_size * tenths // 10])
    # A pyramid's first picture may be whole before the cut.
    cut = [path for path in cut if "pyramid" not in path.name]
    for side in (0, 20):
        read = [
            p.name
            for p, d in zip(cut, decode_all(dump_pictures, cut, side), strict=True)
            if not d.error
        ]
        assert read == []


def test_damage_never_crashes_or_prints(dump_pictures, saved, tmp_path):
    random = np.random.default_rng(0)
    # Debian's libjxl is built to print its errors, and has no switch for that.
    for path in sorted(path for path in saved.iterdir() if path.suffix != ".jxl"):
        for copy in range(4):
            content = np.fromfile(path, np.uint8)
            content[random.integers(16, len(content), 4)] ^= 0x55
            content.tofile(tmp_path / f"{copy}{path.name}")
    assert any(
        decoded.error for decoded in list(decode_all(dump_pictures, list(tmp_path.iterdir()), 20))
    )


@pytest.mark.parametrize("subsampling", [0, 1, 2])
def test_jpeg_is_exactly_pillows(decode, tmp_path, subsampling):
    noise = Image.fromarray(np.random.default_rng(0).integers(0, 256, (203, 333, 3), np.uint8))
    plain, progressive = tmp_path / "plain.jpg", tmp_path / "progressive.jpg"
    noise.save(plain, subsampling=subsampling)
    noise.save(progressive, subsampling=subsampling, progressive=True, restart_marker_rows=2)
    assert mean_error(decode(plain), by_pillow(plain)) == 0
    # At an eighth of the size most scans are skipped.
    for side in (0, 30):
        assert mean_error(decode(progressive, side), decode(plain, side).pixels) == 0


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "webp", "avif"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_pictures_are_turned_upright(decode, photo, tmp_path, suffix, orientation):
    turned = photo.copy()
    turned.getexif()[274] = orientation
    turned.save(tmp_path / f"a.{suffix}", exif=turned.getexif().tobytes())
    decoded, upright = decode(tmp_path / f"a.{suffix}"), ImageOps.exif_transpose(turned)
    assert mean_error(decoded, upright) < 3
    assert decoded.size == upright.size


@pytest.mark.parametrize("suffix", ["jpg", "tif", "png", "webp", "heic", "jxl"])
def test_a_wide_profile_is_applied(decode, photo, saved, tmp_path, suffix):
    path = tmp_path / f"p3.{suffix}"
    command = ["vips", "icc_transform", saved / "reference.png", f"{path}[Q=100]", "p3"]
    subprocess.run([*command, "--input-profile=srgb"], check=True)
    assert mean_error(decode(path), photo) < 1.5


def test_press_cmyk_is_the_same_without_its_profile(decode, photo, saved, tmp_path):
    for name in ("tagged.jpg[Q=92]", "untagged.jpg[Q=92,strip]"):
        command = ["vips", "icc_transform", saved / "reference.png", tmp_path / name, "cmyk"]
        subprocess.run([*command, "--input-profile=srgb"], check=True)
    tagged = decode(tmp_path / "tagged.jpg")
    assert mean_error(tagged, photo) < 10
    assert mean_error(decode(tmp_path / "untagged.jpg"), tagged.pixels) == 0


@pytest.mark.parametrize(
    ("name", "size"), [("a.jpg", (1600, 100)), ("a.jpg", (9, 1700)), ("a.jp2", (1601, 69))]
)
def test_a_thin_picture_shrinks_as_its_pixels_do(decode, photo, tmp_path, name, size):
    photo.resize(size).save(tmp_path / name)
    Image.open(tmp_path / name).save(tmp_path / "thin.png")
    expected = decode(tmp_path / "thin.png", 192).pixels
    assert mean_error(decode(tmp_path / name, 192), expected) == 0


@pytest.mark.parametrize("suffix", ["png", "tif", "webp", "tga", "jp2"])
def test_colour_under_transparency_is_hidden(decode, tmp_path, suffix):
    pixels = np.random.default_rng(0).integers(0, 256, (40, 70, 4), np.uint8)
    pixels[:20, :, 3] = 0
    Image.fromarray(pixels).save(tmp_path / f"a.{suffix}", lossless=True, exact=True)
    expected = 255 - (255 - pixels[..., :3]) * (pixels[..., 3:] / 255)
    assert mean_error(decode(tmp_path / f"a.{suffix}"), expected.round()) == 0


def test_alpha_in_a_plane_or_without_a_tag_is_used(decode):
    grey, alpha = [[10, 20, 30]], [[255, 128, 0]]
    planes = np.array([grey, alpha], np.uint8)
    planar = {256: [3], 257: [1], 258: [8, 8], 262: [1], 277: [2], 284: [2], 338: [2]}
    planar |= {273: [8, 11], 279: [3, 3]}
    untagged = array_tiff(np.dstack([grey, grey, grey, alpha]).astype(np.uint8))
    for content in (tiff_bytes(planes.tobytes(), planar), untagged):
        assert mean_error(decode(content), [[10, 137, 255]]) == 0


@pytest.mark.parametrize("kind", ARRAYS)
@pytest.mark.parametrize("mode", ["L", "RGB"])
def test_arrays_keep_their_levels(decode, photo, kind, mode):
    levels = np.asarray(ImageOps.autocontrast(photo.convert(mode)), np.int64)
    assert mean_error(decode(array_tiff(ARRAYS[kind](levels))), levels) < 0.6


def test_a_dark_picture_matches_its_8_bit_copy(decode, photo):
    levels = np.asarray(photo, np.int64)
    for deep in (levels * 257 // 10, levels * 257 // 4, levels // 20 * 257):
        assert mean_error(decode(array_tiff(deep.astype("u2"))), np.round(deep / 257)) == 0
    assert mean_error(decode(array_tiff((levels / 5100).astype("f4"))), levels / 20) < 0.5


@pytest.mark.parametrize("tags", [{281: [16383]}, {270: b'<Pixels SignificantBits="14"/>\0'}])
def test_a_declared_depth_is_used(decode, photo, tags):
    levels = np.asarray(photo.convert("L"), np.int64) // 5
    assert mean_error(decode(array_tiff((levels * 64).astype("u2"), tags)), levels) == 0


@pytest.mark.parametrize("suffix", ["tif", "gif", "png", "webp", "avif"])
def test_the_first_of_several_pictures_is_read(decode, photo, tmp_path, suffix):
    others = [ImageOps.invert(photo), ImageOps.flip(photo)]
    photo.save(tmp_path / f"a.{suffix}", save_all=True, append_images=others)
    decoded = decode(tmp_path / f"a.{suffix}")
    assert mean_error(decoded, photo) < 5
    assert decoded.pages == 3


def test_a_first_frame_that_covers_a_part_lies_on_white(decode, photo, tmp_path):
    frame = Image.new("RGBA", (260, 200))
    frame.paste(photo, (20, 30))
    others = [Image.new("RGBA", frame.size, "red")]
    frame.save(tmp_path / "a.webp", save_all=True, append_images=others, lossless=True)
    expected = Image.alpha_composite(Image.new("RGBA", frame.size, "white"), frame)
    assert mean_error(decode(tmp_path / "a.webp"), expected.convert("RGB")) == 0


@pytest.mark.parametrize("starts", [[8, 12], [12, 8], [8, 14], [9, 13]])
def test_strips_may_lie_anywhere(decode, starts):
    rows = np.array([[10, 20], [30, 40]])
    data = bytearray(10)
    for row, start in zip(rows, starts, strict=True):
        data[start - 8 : start - 4] = (row * 257).astype("<u2").tobytes()
    tags = {256: [2], 257: [2], 258: [16], 262: [1], 273: starts, 278: [1], 279: [4, 4]}
    assert mean_error(decode(tiff_bytes(bytes(data), tags)), rows) == 0


def test_bits_marked_as_signed_are_still_black_and_white(decode):
    tags = {256: [16], 257: [1], 258: [1], 262: [1], 339: [2]}
    assert mean_error(decode(tiff_bytes(b"\xf0\x0f", tags)), [[255] * 4 + [0] * 8 + [255] * 4]) == 0


def test_raw_is_read_by_its_preview(decode, photo):
    preview = photo.resize((640, 480))
    decoded = decode(dng_bytes(ImageOps.invert(preview), 6, preview))
    assert decoded.format == "raw"
    assert mean_error(decoded, preview.transpose(Image.Transpose.ROTATE_270)) < 2


def test_raw_with_only_a_thumbnail_is_developed(decode, photo):
    decoded = decode(dng_bytes(photo.resize((640, 480)), 1, ImageOps.invert(photo)))
    assert (decoded.format, decoded.size) == ("raw", (320, 240))
    assert np.corrcoef(decoded.pixels.ravel(), np.ravel(photo.resize((320, 240))))[0, 1] > 0.9


def test_raw_with_more_records_than_bytes_is_cut_short(decode):
    header = bytes(8) + b"IIIICwaR" + (8).to_bytes(4, "little") + bytes(4)
    assert "cut short" in decode(header + b"\xff" * 80).error


def test_a_tiff_that_names_a_camera_is_not_raw(decode, photo):
    decoded = decode(array_tiff(np.asarray(photo), {271: b"NIKON CORPORATION\0"}))
    assert (decoded.format, mean_error(decoded, photo)) == ("tiff", 0)
