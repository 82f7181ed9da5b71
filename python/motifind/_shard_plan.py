"""shards.json: what the shards of a collection are to hold, and whether they all do."""

import base64
import fcntl
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

from . import _core
from ._errors import BadIndexError, BusyError, NotFoundError

_FILE = "shards.json"
_DRAFT = "shards.draft"
_LOCK = "shards.lock"


@dataclass
class Plan:
    """It is enough to build any shard anew, so a run can be resumed with no arguments."""

    shards: int
    paths: list[str] = field(default_factory=list)
    exclude: list[str] = field(default_factory=list)
    descriptor: dict[str, Any] = field(default_factory=dict)
    rebuild: bool = False
    finished: bool = False

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            plan = cls(**json.loads((folder / _FILE).read_bytes()))
            if "fit" in plan.descriptor:
                plan.descriptor["fit"] = base64.b64decode(plan.descriptor["fit"])
        except FileNotFoundError:
            raise NotFoundError(
                f"there are no shards at {folder}; make them with index()"
            ) from None
        except (ValueError, TypeError) as error:
            raise BadIndexError(f"{folder / _FILE} is damaged ({error})") from None
        return plan

    def save(self, folder: Path) -> None:
        with (folder / _DRAFT).open("w") as draft:
            json.dump(asdict(self), draft, default=lambda fit: base64.b64encode(fit).decode())
            draft.flush()
            os.fsync(draft.fileno())
        (folder / _DRAFT).replace(folder / _FILE)

    def folders(self, folder: Path) -> list[str]:
        return [str(folder / f"shard-{number}") for number in range(self.shards)]

    def choose(self, choice: dict[str, Any]) -> None:
        """Takes on the caller's descriptor. Once there are shards, a change needs a rebuild."""
        before = _core.Descriptor(self.descriptor).spec()
        kept = self.descriptor if choice.get("name", before["name"]) == before["name"] else {}
        after = _core.Descriptor(kept | choice).spec()
        before["regions"] |= after["regions"]  # They can be added at any time.
        if (self.paths or self.finished) and after != before and not self.rebuild:
            part = next(part for part in after if after[part] != before[part])
            raise BadIndexError(
                f"the shards' descriptor has another {part}; rebuild=True can change that"
            )
        self.descriptor = kept | choice


@contextmanager
def sole_writer(folder: Path) -> Iterator[None]:
    """Makes the folder if need be, and keeps other writers out of it."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    names = set(os.listdir(folder)) - {_DRAFT, _LOCK, "lost+found", ".DS_Store"}
    if names and _FILE not in names:
        raise BadIndexError(
            f"{folder} holds other things ({min(names)}) and no {_FILE}; name a new or empty folder"
        )
    with (folder / _LOCK).open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise BusyError(f"another motifind is writing to {folder}") from None
        yield
