"""Every route of `motifind serve` on loopback, beside an empty round trip plus the same work done
directly: through the Python package or, for lists, by reading as many rows with SQLite."""

import io
import json
import re
import shutil
import socket
import sqlite3
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import partial
from itertools import count
from pathlib import Path
from random import Random
from typing import Any
from urllib.parse import quote, urlsplit

import motifind
from blends import blends, kept_index
from measure import Bench, Cost, Floors, Table, best_of, call, duration
from PIL import Image

Job = Callable[[], object]
API = "/api/v1/"
CLIENTS = 32


class Client:
    """One connection. It parses little, so that its own time hardly counts."""

    def __init__(self, link: str) -> None:
        self.link = link
        token = urlsplit(link).query.removeprefix("token=")
        self.headers = f"Host: localhost\r\nAuthorization: Bearer {token}\r\n"
        self.asked: set[str] = set()
        self.connect()

    def connect(self) -> None:
        address = urlsplit(self.link)
        self.socket = socket.create_connection((address.hostname, address.port))
        self.stream = self.socket.makefile("rb")

    def send(self, method: str, path: str, body: bytes = b"") -> tuple[int, bytes]:
        line = f"{method} {path if path.startswith('/') else API + path}"
        self.asked.add(line)
        head = f"{line} HTTP/1.1\r\n{self.headers}Content-Length: {len(body)}\r\n\r\n"
        self.socket.sendall(head.encode() + body)
        answer = b"".join(iter(lambda: self.stream.readline() or b"\r\n", b"\r\n"))
        length = re.search(rb"Content-Length: (\d+)", answer)
        return int(answer[9:12]), self.stream.read(int(length[1])) if length else b""

    def ask(self, method: str, path: str, body: bytes = b"") -> bytes:
        status, answer = self.send(method, path, body)
        if status >= 300:
            sys.exit(f"{method} {path}: {answer.decode()}")
        return answer

    def json(self, path: str) -> Any:
        return json.loads(self.ask("GET", path))


@contextmanager
def serving(bench: Bench, kept: Path) -> Iterator[tuple[Client, Path, int]]:
    """Serves a copy of the index, and gives a client, the copy and the server's process."""
    db = shutil.copytree(kept, bench.empty("served.index"), dirs_exist_ok=True)
    command = [bench.program, "serve", "--json", "--no-browser", "--port", "0", "--db", db]
    with subprocess.Popen([*map(str, command)], stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            yield Client(json.loads(server.stdout.readline())["url"]), db, server.pid
        finally:
            server.terminate()


def mean_cost(job: Job, times: int) -> Cost:
    cost = call(lambda: [job() for _ in range(times)])
    return Cost(cost.wall / times, cost.cpu / times)


class Routes:
    """One table, of an index of the camera photos and of one folder of small pictures."""

    def __init__(self, title: str, client: Client, db: Path, bench: Bench, folder: Path) -> None:
        self.client, self.folder, self.photos = client, folder, bench.data / "photos"
        self.direct = motifind.Collection(db)
        self.catalogue = sqlite3.connect(
            f"file:{quote(str(db))}/catalogue.sqlite?mode=ro", uri=True
        )
        self.small = self.direct.search(folder / min(folder.iterdir()), 4)
        self.cameras = self.direct.search(self.small[0], 7, under=self.photos)
        self.photo = self.photos / "car.jpg"
        self.table = Floors(title)

    def get(self, path: str) -> Job:
        return partial(self.client.ask, "GET", path)

    def rows(self, query: str) -> Job:
        return lambda: self.catalogue.execute(query).fetchall()

    def add(
        self, work: str, ours: Job, floor: str, job: Job, times: int = 20, runs: int = 5
    ) -> None:
        trip = partial(mean_cost, self.get("/health"), 20)
        jobs = (partial(mean_cost, each, times) for each in (ours, job))
        cost, least, empty = best_of(*jobs, trip, runs=runs)
        self.table.add(work, cost.wall, floor, least.wall + empty.wall)

    def time_searches(self) -> None:
        query, *others = self.small
        camera, area = self.cameras[0], (800, 400, 900, 900)
        region = "region=" + ",".join(map(str, area))
        feedback = f"like={others[0].key}&like={others[1].key}&unlike={others[2].key}"
        searches: list[tuple[str, motifind.Entry, str, dict[str, Any]]] = [
            ("by key", query, "", {}),
            ("300 results", query, "count=300", {"n": 300}),
            ("ignoring colour", query, "ignore_colour", {"ignore_colour": True}),
            ("any orientation", query, "any_orientation", {"any_orientation": True}),
            ("under the folder", query, f"under={quote(str(self.folder))}", {"under": self.folder}),
            ("with 3 marks", query, feedback, {"like": others[:2], "unlike": others[2:]}),
            ("by a region of a photo", camera, region, {"region": area}),
        ]
        for name, entry, parameters, options in searches:
            ours = self.get(f"search?key={entry.key}&{parameters}")
            direct = partial(self.direct.search, entry, **options)
            self.add(f"`GET search`, {name}", ours, "`search`", direct, times=3)
        for name, path in (("a small picture", Path(query.name)), ("a photo", self.photo)):
            body = path.read_bytes()
            ours = partial(self.client.ask, "POST", "search", body)
            direct = partial(self.direct.search, body)
            self.add(f"`POST search`, {name}", ours, "`search`", direct, times=3)

    def time_lists(self) -> None:
        def add(work: str, path: str, rows: int) -> None:
            reading = self.rows(f"SELECT * FROM entries JOIN contents USING (row) LIMIT {rows}")
            self.add(work, self.get(path), f"reading {rows} row{'s' * (rows > 1)}", reading)

        key, under = self.small[0].key, f"pictures?under={quote(str(self.folder))}&count=200"
        sorting = self.rows("SELECT leaf, key FROM entries ORDER BY folder, leaf")
        self.add(
            "`GET pictures`, the first time", self.get(under), "reading the names", sorting, 1, 1
        )
        add("`GET pictures`, the last 200", f"{under}&offset={len(self.direct) - 207}", 200)
        page = self.client.json(f"search?key={key}&count=300&page_size=100")["next"]
        add("`GET search/pages`, 100 results", f"search/pages/{page}", 100)
        add("`GET pictures/KEY`", f"pictures/{key}", 1)
        add("`GET folders`", "folders", 2)
        add("`GET health`", "health", 1)
        self.add("`GET status`", self.get("status"), "`info`", self.direct.info)

    def time_pictures(self) -> None:
        def thumbnail(path: str) -> None:
            Image.fromarray(motifind.read_picture(path, 256)).save(io.BytesIO(), "JPEG", quality=85)

        def encode_maps(path: str) -> None:
            for pattern in motifind.pattern_maps(path):
                Image.fromarray(pattern.codes.astype("uint8")).save(
                    io.BytesIO(), "PNG", compress_level=1
                )

        sides = count(256)  # Each size is cached apart.
        for name, entry in (("a small picture", self.small[0]), ("a photo", self.cameras[0])):
            address = f"pictures/{entry.key}/thumbnail?size="

            def cold(address: str = address) -> None:
                self.client.ask("GET", f"{address}{next(sides)}")

            direct = partial(thumbnail, entry.name)
            self.add(f"`GET thumbnail` of {name}", cold, "decoding and encoding", direct, times=1)
        address = f"pictures/{self.cameras[0].key}/thumbnail"
        self.add("`GET thumbnail`, cached", self.get(address), "`stat`", self.photo.stat)

        keys, paths = (e.key for e in self.cameras), (e.name for e in self.cameras)
        self.add(
            "`GET patterns` of a photo",
            lambda: self.client.ask("GET", f"pictures/{next(keys)}/patterns"),
            "`pattern_maps` and a PNG of each",
            lambda: encode_maps(next(paths)),
            times=len(self.cameras),
            runs=1,
        )
        body = self.photo.read_bytes()
        upload = partial(self.client.ask, "POST", "uploads", body)
        decode = partial(motifind.read_picture, body, 16)
        self.add("`POST uploads` of a photo", upload, "decoding", decode, times=1)

    def time_duplicates(self) -> None:
        routes = ("duplicates", "duplicates.csv")
        least = call(self.direct.duplicates).wall
        self.client.connect()  # The server closes a connection that is silent for long.
        for route in routes if len(self.direct) < 10_000 else routes[:1]:
            self.table.add(f"`GET {route}`", call(self.get(route)).wall, "`duplicates`", least)

    def time_changes(self) -> None:
        ask, direct, (one, other, *_) = self.client.ask, self.direct, self.small
        body, serial = Path(one.name).read_bytes(), count()

        def fresh() -> bytes:
            return body + str(next(serial)).encode()  # Known bytes would not be decoded.

        self.add(
            "`PUT` and `DELETE ids`",
            lambda: (ask("PUT", "ids/a", fresh()), ask("DELETE", "ids/a")),
            "`add`, `remove`",
            lambda: (direct.add("a", fresh()), direct.remove("a")),
            times=3,
        )
        direct.add("a", body)
        self.add("`GET ids`", self.get("ids/a"), "`get`", partial(direct.get, "a"))

        def mark_and_unmark() -> None:
            for marked in (True, False):
                direct.mark_not_copies(one, other, marked)

        pair = f"not-copies/{one.key}/{other.key}"
        self.add(
            "`PUT` and `DELETE not-copies`",
            lambda: (ask("PUT", pair), ask("DELETE", pair)),
            "`mark_not_copies` twice",
            mark_and_unmark,
            times=3,
        )

        def refresh() -> None:
            ask("POST", "refresh")
            while self.client.json("status")["indexing"]["running"]:
                time.sleep(0.001)

        self.add("`POST refresh`, to its end", refresh, "`index`", direct.index, times=1, runs=3)


def require_every_route(asked: set[str]) -> None:
    spec = (Path(__file__).parent.parent / "apps/server/openapi.yaml").read_text()
    for path, item in re.findall(r"^  (/\S*):\n((?:    .*\n)+)", spec, re.MULTILINE):
        for method in re.findall(r"^    (get|put|post|delete):", item, re.MULTILINE):
            pattern = rf"{method.upper()} {re.sub('{.*?}', '[^/]+', path)}(\?.*)?"
            if not any(re.fullmatch(pattern, line) for line in asked):
                sys.exit(f"{method.upper()} {path} was not timed")


def load(conductor: Client, pid: int, upload: bytes) -> None:
    """All clients ask without pause, while one refresh follows another."""
    keys = [picture["key"] for picture in conductor.json("pictures?count=300")["pictures"][1:]]

    def visit(number: int) -> Counter[int]:
        client, chance = Client(conductor.link), Random(number)
        requests = [("PUT", f"ids/{number}", upload), ("DELETE", f"ids/{number}", b"")]
        for key in chance.sample(keys, 12):
            requests += [
                ("GET", f"search?key={key}&count=20", b""),
                ("POST", "search?count=20", upload),
                ("GET", f"pictures/{key}/thumbnail", b""),
                ("GET", f"pictures?offset={key}", b""),
            ]
        return Counter(client.send(*request)[0] for request in requests)

    def round_of_visits(statuses: Counter[int]) -> None:
        with ThreadPoolExecutor(CLIENTS) as pool:
            visits = [pool.submit(visit, number) for number in range(CLIENTS)]
            while wait(visits, timeout=0.2).not_done:
                conductor.ask("POST", "refresh")
        for each in visits:
            statuses.update(each.result())

    title = f"{CLIENTS} clients at once, during a refresh"
    table = Table(title, "round", "requests", "failed", "time", "memory, without mapped files")
    for number in range(1, 5):
        statuses: Counter[int] = Counter()
        cost = call(round_of_visits, statuses)
        failed = sum(times for status, times in statuses.items() if status >= 300)
        memory = int(Path(f"/proc/{pid}/status").read_text().split("RssAnon:")[1].split()[0])
        table.row(number, statuses.total(), failed, duration(cost.wall), f"{memory >> 10} MiB")


def run(bench: Bench) -> None:
    few, many = blends(bench, range(200, 201)), blends(bench, range(100))
    for size, folder in ((1000, few), (100_000, many)):
        kept = kept_index(bench, f"routes-{size}.index", folder, bench.data / "photos")
        with serving(bench, kept) as (client, db, pid):
            routes = Routes(f"{size:,} pictures in one folder", client, db, bench, folder)
            routes.time_searches()
            routes.time_lists()
            routes.time_pictures()
            routes.time_duplicates()
            routes.time_changes()
            if folder == few:
                require_every_route(client.asked)
            else:
                load(client, pid, Path(routes.small[0].name).read_bytes())
    kept = kept_index(bench, "routes-regions.index", few, bench.data / "photos", "--regions")
    with serving(bench, kept) as (client, db, _):
        Routes("1,000 pictures with `--regions`", client, db, bench, few).time_searches()
