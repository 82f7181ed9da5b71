"""Making pictures and their copies, and reading the groups of `motifind duplicates`."""

import os
from pathlib import Path

import numpy as np
from harness import exact_name
from PIL import Image, ImageDraw, ImageEnhance, ImageFont

SIZE = 360, 240
LANCZOS = Image.Resampling.LANCZOS


def scene(seed, size=SIZE):
    """Colour with detail at every scale, as a photo has."""
    random = np.random.default_rng(seed)
    total = np.full((size[1], size[0], 3), 115.0)
    for cells, channels in ((4, 3), (9, 3), (20, 1), (50, 1), (120, 1), (size[0], 1)):
        for layer in np.array_split(np.arange(3), channels):
            noise = random.normal(0, 36 / cells**0.35, (cells * 2 // 3, cells)).astype(np.float32)
            smooth = Image.fromarray(noise).resize(size, Image.Resampling.BICUBIC)
            total[..., layer] += np.asarray(smooth)[..., None]
    return Image.fromarray(total.clip(0, 255).astype(np.uint8))


def grainy(image, seed, strength):
    grain = np.random.default_rng(seed).normal(0, strength, (image.height, image.width, 1))
    return Image.fromarray((np.asarray(image) + grain).clip(0, 255).astype(np.uint8))


def watermarked(image):
    layer = Image.new("RGBA", image.size, (255, 255, 255, 0))
    font = ImageFont.load_default(image.height // 9)
    ImageDraw.Draw(layer).text((20, image.height - 50), "© example", (255, 255, 255, 140), font)
    return Image.alpha_composite(image.convert("RGBA"), layer).convert("RGB")


def screenshot(last_words="total 1385", lamp="green", photo=False):
    image = Image.new("RGB", (1000, 640), "white")
    draw = ImageDraw.Draw(image)
    draw.rectangle((0, 0, 1000, 40), "navy")
    draw.ellipse((16, 60, 40, 84), lamp)
    if photo:
        image.paste(scene(5, (480, 480)), (500, 100))
    for line in range(22):
        words = f"order {line * 7919} was shipped to customer {line**3}, "
        words += last_words if line == 11 else "as agreed"
        draw.text((60, 70 + 24 * line), words, "black", ImageFont.load_default(14))
    return image


def shot_at(time, fraction="00"):
    exif = Image.Exif()
    exif.get_ifd(0x8769).update({0x9003: f"2024:05:01 {time}", 0x9291: fraction})
    return exif


def groups(motifind, *arguments):
    """The names in each group: the keeper's, then the others in order."""
    found = motifind.lines("duplicates", *arguments)
    names = [[Path(exact_name(file)).name for file in group["files"]] for group in found]
    return [[keeper, *sorted(others)] for keeper, *others in names]


def indexed_groups(motifind, folder, *options):
    motifind.index(folder, *options)
    return groups(motifind)


def keeper_and_reason(motifind, folder):
    """Of the one group, in which the dates favour the first name."""
    for age, path in enumerate(sorted(folder.iterdir())):
        os.utime(path, (1e9 + age, 1e9 + age))
    [[keeper, *_]] = indexed_groups(motifind, folder)
    return keeper, motifind.json("duplicates")["reason"]


EDITS = {
    "shrunk": lambda image: image.resize((180, 120), LANCZOS),
    "enlarged": lambda image: image.resize((720, 480), LANCZOS),
    "cropped": lambda image: image.crop((97, 13, 349, 181)),
    "turned": lambda image: image.transpose(Image.Transpose.ROTATE_90),
    "mirrored": lambda image: image.transpose(Image.Transpose.FLIP_LEFT_RIGHT),
    "grey": lambda image: image.convert("L"),
    "brightened": lambda image: ImageEnhance.Brightness(image).enhance(1.25),
    "watermarked": watermarked,
}


def lettered(image, words, place, ink, size=16):
    image = image.copy()
    font = ImageFont.load_default(size)
    ImageDraw.Draw(image).text(place, words, ink, font, stroke_width=size / 32)
    return image


def logo(words="Acme Ltd"):
    """Its lettering is white, on transparency."""
    picture = Image.new("RGBA", (360, 300))
    picture.paste(scene(1))
    return lettered(picture, words, (20, 250), "white", 34)


def on_white(image):
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
