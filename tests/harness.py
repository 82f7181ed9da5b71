"""Running the program, and making pictures for it."""

import base64
import json
import os
import subprocess
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from PIL import Image

PROJECT = Path(__file__).resolve().parent.parent


@dataclass
class Motifind:
    program: Path
    db: Path

    def at(self, db):
        return replace(self, db=db)

    def start(self, *arguments, env=(), through=(), **options):
        environment = os.environ | {"MOTIFIND_DB": str(self.db)} | dict(env)
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        command = [*through, self.program, *map(str, arguments)]
        return subprocess.Popen(command, env=environment, **streams | options)

    def run(self, *arguments, status=0, stdin=b"", **options):
        """Checks the exit status unless it is None, and that both outputs are UTF-8."""
        with self.start(*arguments, **options) as process:
            try:
                out, err = process.communicate(stdin, timeout=300)
            finally:
                process.kill()
        assert status in (None, process.returncode), err.decode()
        return subprocess.CompletedProcess(
            arguments, process.returncode, out.decode(), err.decode()
        )

    def lines(self, command, *arguments, **options):
        out = self.run(command, "--json", *arguments, **options).stdout
        return [json.loads(line) for line in out.split("\n") if line]

    def json(self, command, *arguments, **options):
        (line,) = self.lines(command, *arguments, **options)
        return line

    def index(self, *arguments, **options):
        """The counts that are not 0."""
        summary = self.json("index", *arguments, **options)
        names = "added updated moved unchanged removed offline ignored decoded".split()
        counts = {name: summary[name] for name in names} | {"failed": len(summary["failed"])}
        return {name: count for name, count in counts.items() if count}

    def ranking(self, query, *arguments):
        """(path or id, distance) of every picture, best first, unless -n says otherwise."""
        count = () if "-n" in arguments else ("-n", 1_000_000)
        results = self.json("search", *count, *arguments, "--", query)["results"]
        return [(exact_name(result), result["distance"]) for result in results]

    def found(self, query, *arguments):
        return [name for name, _ in self.ranking(query, *arguments)]

    def error(self, *arguments, status=1, **options):
        """The one line that a failing command prints."""
        (line,) = self.run(*arguments, status=status, **options).stderr.splitlines()
        assert line.startswith("motifind: ")
        return line


def exact_name(entry):
    if entry["path"] is None:
        return entry["id"]
    if "path_base64" in entry:
        return Path(os.fsdecode(base64.b64decode(entry["path_base64"])))
    return Path(entry["path"])


def make_picture(path, seed, size=(96, 64)):
    """Saves coloured blotches under a grain, different for each seed, as the suffix says."""
    random = np.random.default_rng(seed)
    cells = random.integers(2, 14, 2)
    blotches = Image.fromarray(random.integers(0, 256, (*cells, 3), dtype=np.uint8))
    smooth = np.asarray(blotches.resize(size, Image.Resampling.BICUBIC))
    grain = random.normal(0, random.uniform(1, 25), (size[1], size[0], 1))
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(np.clip(smooth + grain, 0, 255).astype(np.uint8)).save(path)
    return path
