"""`motifind index` and `describe` over folders of every shape, beside a peer or a floor."""

import multiprocessing
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

import imagehash
from measure import THREADS, Bench, Cost, Floors, Peers, Table, best_of, call, peak_bytes, process
from picture_sets import (
    FUSION_LONG_SIDE,
    HASHING,
    bare_decode,
    camera_photos,
    fresh_index,
    index_command,
    index_of,
    photos,
)
from PIL import Image

MANY = 100_000
SOME = 20_000
PHASH_SIDE = 32
# Where folders and the catalogue are what is timed, the descriptor should not hide them.
CHEAP = ("--descriptor", "lbp_8_1")


def phash(path: Path) -> object:
    return imagehash.phash(Image.open(path))


def phash_of_draft(path: Path) -> object:
    picture = Image.open(path)
    picture.draft("L", (PHASH_SIDE, PHASH_SIDE))
    return imagehash.phash(picture)


def against_phash(bench: Bench) -> None:
    """The peer's processes are started beforehand; motifind's whole process is timed."""
    folder = camera_photos(bench)
    files = sorted(folder.iterdir())
    table = Peers(f"Indexing {len(files)} camera photos")
    for threads in sorted({1, THREADS}):
        with multiprocessing.Pool(threads) as pool:
            ours, plain, draft = best_of(
                partial(fresh_index, bench, folder, "--threads", threads),
                partial(call, pool.map, phash, files, 1),
                partial(call, pool.map, phash_of_draft, files, 1),
                runs=2,
            )
        work = f"`index --threads {threads}`"
        table.add(work, ours.wall, "Pillow and ImageHash's pHash", plain.wall)
        table.add(work, ours.wall, "the same after `draft`", draft.wall)


def icons(bench: Bench) -> Path:
    def make(folder: Path) -> None:
        sheet = Image.open(photos(bench)[0]).reduce(4).convert("RGBA")
        for number in range(SOME):
            x, y = number % 150 * 3, number // 150 * 3
            icon = sheet.crop((x, y, x + 48, y + 48))
            icon.putalpha(icon.getchannel("G").point(lambda level: min(255, 3 * level)))
            icon.save(folder / f"{number}.png")

    return bench.kept("icons", make)


def spread(bench: Bench, name: str, count: int, place: Callable[[int], str]) -> Path:
    """Small JPEGs that differ after their end, each under the name that `place` gives it."""

    def make(folder: Path) -> None:
        picture = bench.empty("scratch") / "small.jpg"
        process("vips", "thumbnail", photos(bench)[0], f"{picture}[strip]", 32)
        content = picture.read_bytes()
        for number in range(count):
            file = folder / place(number)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content + b"%d" % number)

    return bench.kept(name, make)


def other_files(bench: Bench) -> Path:
    def make(folder: Path) -> None:
        for number in range(SOME):
            (folder / f"{number}.txt").write_text(f"{number} " * 200)
        for number in range(100):
            with (folder / f"{number}.mp4").open("wb") as video:
                video.write(b"\0\0\0\x10ftypisom\0\0\0\0")
                video.truncate(1 << 30)
        shutil.copy(bench.data / "corel1k/0.jpg", folder)

    return bench.kept("other", make)


def first_runs(bench: Bench, trees: dict[str, Path]) -> None:
    camera, corel = camera_photos(bench), bench.data / "corel1k"
    table = Floors("Reading new files, one thread")

    def add(
        work: str, job: Callable[[], Cost], folder: Path, long_side: int = FUSION_LONG_SIDE
    ) -> None:
        ours, least = best_of(job, partial(bare_decode, bench, folder, long_side), runs=2)
        table.add(work, ours.cpu, "reading and decoding", least.cpu)

    def index(folder: Path, *options: object) -> Callable[[], Cost]:
        return partial(fresh_index, bench, folder, "--threads", 1, *options)

    add("camera photos", index(camera), camera)
    add("camera photos, `ldpm_8_1`", index(camera, "--descriptor", "ldpm_8_1"), camera, 0)
    add("Corel-1000, `ldpm_8_1`", index(corel, "--descriptor", "ldpm_8_1"), corel, 0)
    add("Corel-1000", index(corel), corel)
    rebuild = index_command(bench, corel, "--threads", 1, "--rebuild")
    add("Corel-1000, `--rebuild`", partial(process, *rebuild), corel)
    describe = (bench.program, "describe", *corel.glob("*.jpg"), "--threads", 1)
    add("Corel-1000, `describe --json`", partial(process, *describe, "--json"), corel)
    add("Corel-1000, `describe` as text", partial(process, *describe), corel)
    tiny = icons(bench)
    add(f"{SOME:,} icons of 48 x 48", index(tiny), tiny)
    for work, folder in {"the icons": tiny, **trees}.items():
        add(f"{work}, `lbp_8_1`", index(folder, *CHEAP), folder)


def later_runs(bench: Bench, trees: dict[str, Path]) -> None:
    table = Floors("Indexing again")
    for work, folder in trees.items():
        fresh_index(bench, folder, *CHEAP)
        ours, find = best_of(
            partial(process, *index_command(bench, folder)),
            partial(process, "find", folder, "-printf", "%s %T@"),
            runs=3,
        )
        table.add(f"{work}, unchanged", ours.wall, "`find` with sizes and times", find.wall)
    for work, folder in {"camera photos": camera_photos(bench), "icons": icons(bench)}.items():
        root = bench.empty("moved")
        process("cp", "-Rl", folder, root / "0")
        fresh_index(bench, root, *CHEAP)
        ours, least = best_of(
            partial(index_renamed, bench, root), partial(bare_decode, bench, root, "hash"), runs=3
        )
        table.add(f"a moved folder of {work}, one thread", ours.cpu, HASHING, least.cpu)


def index_renamed(bench: Bench, root: Path) -> Cost:
    (old,) = root.iterdir()
    old.rename(root / f"{old.name}0")
    return process(*index_command(bench, root, "--threads", 1))


def memory(bench: Bench, tree: Path) -> None:
    def peak(folder: Path, threads: int, *options: object) -> str:
        bench.empty(index_of(bench).name)
        command = index_command(bench, folder, "--threads", threads, *options)
        return f"{peak_bytes(*command) / 1e6:.0f} MB"

    table = Table("Peak memory while indexing", "pictures", "2 threads", "64 threads")
    camera = camera_photos(bench)
    for descriptor in ("fusion", "ldpm_8_1"):
        peaks = [peak(camera, threads, "--descriptor", descriptor) for threads in (2, 64)]
        table.row(f"camera photos, `{descriptor}`", *peaks)
    table.row(f"{MANY:,} small pictures, `fusion`", peak(tree, 2), "")


def run(bench: Bench) -> None:
    tree = spread(bench, "tree", MANY, lambda n: f"{n // 10_000}/{n // 200}/IMG_{n:06}.jpg")
    shapes = {
        f"{MANY:,} small pictures in one folder": spread(bench, "wide", MANY, "IMG_{}.jpg".format),
        f"{SOME:,} small pictures, 200 folders deep": spread(
            bench, "deep", SOME, lambda n: f"{n // 400}/{'level/' * (n % 200)}{n}.jpg"
        ),
        f"{SOME:,} texts and 100 videos": other_files(bench),
    }
    against_phash(bench)
    first_runs(bench, shapes)
    later_runs(bench, {f"{MANY:,} small pictures in 500 folders": tree, **shapes})
    memory(bench, tree)
