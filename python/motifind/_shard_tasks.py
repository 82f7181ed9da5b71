"""What runs on a Dask worker. A task may be run again at any time, and keeps nothing open."""

import threading
import time
from concurrent.futures import CancelledError
from typing import Any

from distributed import get_worker

from . import _core
from ._errors import BusyError, NotFoundError
from ._shard_plan import Plan

# A cancelled task lets go of its shard within moments, but NFS keeps a dead host's lock for 90 s.
_BUSY_SECONDS = 120

# A worker indexes one shard at a time, on all its threads.
_turns: dict[str, threading.Lock] = {}


def index_shard(folder: str, number: int, plan: Plan) -> dict[str, Any]:
    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]

    def stop_if_cancelled(*_: object) -> None:
        if task.state == "cancelled":
            raise CancelledError

    options = {
        "descriptor": plan.descriptor,
        "exclude": plan.exclude,
        "rebuild": plan.rebuild,
        "shard": number,
        "shards": plan.shards,
        "threads": worker.state.nthreads,
        "progress": stop_if_cancelled,
    }
    with _turns.setdefault(worker.address, threading.Lock()):
        deadline = time.monotonic() + _BUSY_SECONDS
        while True:
            stop_if_cancelled()
            try:
                return _core.Collection(folder).index(plan.paths, options)
            except BusyError:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.2)


def shortlists(folders: list[str], request: bytes, threads: int | None) -> list[bytes]:
    threads = threads or get_worker().state.nthreads
    found = []
    for folder in folders:
        try:
            found.append(_core.shortlist(_core.Collection(folder), request, threads))
        except NotFoundError:
            raise missing_shard(folder) from None
    return found


def missing_shard(folder: str) -> NotFoundError:
    return NotFoundError(
        f"the shard {folder} is missing, or not on shared storage; index() builds it again"
    )
