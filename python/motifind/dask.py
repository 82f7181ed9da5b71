"""A collection in shards, indexed and searched by a Dask cluster. Needs `motifind[dask]`.

with ShardedCollection("/shared/photos.shards", "tcp://scheduler:8786") as collection:
    collection.index("/shared/photos")
    matches = collection.search("holiday.jpg")
"""

import operator
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import fields
from functools import partial
from itertools import chain, pairwise
from pathlib import Path
from typing import Any, Self

from distributed import Client, KilledWorker, as_completed, get_client

from . import _core, _shard_tasks
from ._collection import Collection, paths_to_index
from ._descriptor import Descriptor, choice_of
from ._errors import ArgumentError, BadIndexError, Error, NotFoundError
from ._pictures import ProgressFunction, StrPath, listed
from ._results import IndexSummary, Match, summary_of
from ._searching import Searchable
from ._shard_plan import Plan, sole_writer

_FEWEST_SHARDS = 8
_MOST_SHARDS = 4096
# Dask gives up on a task after a few dead workers, but each run of a shard gets further.
_MOST_RESTARTS = 20
# One query's shortlist from one shard takes up to about 200 kB.
_SHORTLISTS_AT_ONCE = 512


class ShardedCollection(Searchable):
    """Shards in `folder`, which give exactly the results of one index.

    The workers and this process must see `folder` and the pictures under the same paths. `cluster`
    is a scheduler's address, a cluster or a client; by default the current client. `shards` is
    fixed by the first `index`, and defaults to twice the workers at that time, or at least 8.
    """

    def __init__(self, folder: StrPath, cluster: Any = None, *, shards: int | None = None) -> None:
        if shards is not None and not 1 <= (shards := operator.index(shards)) <= _MOST_SHARDS:
            raise ArgumentError(f"shards must be from 1 to {_MOST_SHARDS}, not {shards}")
        self.folder = Collection(os.fspath(folder)).folder
        self._shards = shards
        self._owns_client = not (cluster is None or isinstance(cluster, Client))
        self._client: Any = (
            Client(cluster, set_as_default=False) if self._owns_client else cluster or get_client()
        )

    def close(self) -> None:
        """Disconnects, unless the client was given. The cluster runs on."""
        if self._owns_client:
            self._client.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def shards(self) -> list[Path]:
        """Each is an ordinary index. Raises an error unless all are there, and complete."""
        plan = Plan.load(self.folder)
        if not plan.finished:
            raise BadIndexError(
                f"the indexing of {self.folder} is under way or was stopped; index() finishes it"
            )
        present = set(os.listdir(self.folder))
        folders = [Path(folder) for folder in plan.folders(self.folder)]
        for folder in folders:
            if folder.name not in present:
                raise _shard_tasks.missing_shard(str(folder))
        return folders

    @property
    def descriptor(self) -> Descriptor:
        """What describes the pictures."""
        return Collection(self.shards[0]).descriptor

    def index(
        self,
        *paths: StrPath | Iterable[StrPath],
        descriptor: str | Descriptor | None = None,
        size: int | None = None,
        regions: bool | None = None,
        exclude: str | Iterable[str] | None = None,
        rebuild: bool = False,
        progress: ProgressFunction | None = None,
    ) -> IndexSummary:
        """Adds these folders and files, and brings them and all earlier ones up to date.

        The options are those of `Collection.index`, but `exclude` holds for all folders, and
        `progress` counts shards. With no arguments it resumes a run that was stopped, and builds
        any shard that is missing. What a killed worker had saved counts as `unchanged`.
        """
        named = [os.path.realpath(path) for path in paths_to_index(paths)]
        choice = choice_of(descriptor, size, regions)
        if not named:
            Plan.load(self.folder)
        with sole_writer(self.folder):
            plan = self._plan()
            for path in set(named).difference(plan.paths):
                if not os.path.exists(path):
                    raise NotFoundError(f"cannot index {path}: it does not exist")
            if rebuild and plan.finished:
                self._require_online(plan)
            plan.rebuild |= bool(rebuild)
            plan.choose(choice)
            plan.paths = sorted({*plan.paths, *named})
            if exclude is not None:
                plan.exclude = [os.fsdecode(glob) for glob in listed(exclude)]
            plan.finished = False
            plan.save(self.folder)
            summaries = self._index_shards(plan, progress)
            plan.finished, plan.rebuild = True, False
            plan.save(self.folder)
        return _total(summaries)

    def remove(self, path: StrPath) -> int:
        """Takes out a path that was given to `index`, and returns the number of its pictures."""
        root = Path(os.path.realpath(path))
        Plan.load(self.folder)
        with sole_writer(self.folder):
            plan = Plan.load(self.folder)
            if str(root) not in plan.paths:
                raise NotFoundError(f"{root} was not given to index(); use exclude for a part")
            if outer := set(plan.paths).intersection(map(str, root.parents)):
                raise ArgumentError(f"{root} lies in {min(outer)}; use exclude for a part")
            was_finished, plan.finished = plan.finished, False
            plan.save(self.folder)
            pictures = 0
            for shard in plan.folders(self.folder):
                with suppress(NotFoundError):  # A run may have stopped before this shard.
                    pictures += Collection(shard).remove(root)
            plan.paths = [kept for kept in plan.paths if not Path(kept).is_relative_to(root)]
            plan.finished = was_finished
            plan.save(self.folder)
        return pictures

    def merge_into(self, folder: StrPath) -> Collection:
        """Copies all the shards into one ordinary index, which needs no cluster."""
        merged = Collection(folder)
        merged.merge(self.shards)
        return merged

    def __len__(self) -> int:
        return sum(_core.Collection(shard).size() for shard in self.shards)

    def __bool__(self) -> bool:
        return True

    def _plan(self) -> Plan:
        try:
            plan = Plan.load(self.folder)
        except NotFoundError:
            return Plan(self._shards or max(_FEWEST_SHARDS, 2 * len(self._client.nthreads())))
        if self._shards not in (None, plan.shards):
            raise ArgumentError(f"{self.folder} has {plan.shards} shards, not {self._shards}")
        return plan

    def _require_online(self, plan: Plan) -> None:
        """A rebuild that the shards refuse would leave them unfinished."""
        for shard in filter(os.path.exists, plan.folders(self.folder)):
            for root in Collection(shard).info().roots:
                if root.offline:
                    raise BadIndexError(
                        f"cannot rebuild: {root.path} is offline; bring it back, or remove() it"
                    )

    def _index_shards(self, plan: Plan, progress: ProgressFunction | None) -> list[IndexSummary]:
        folders = plan.folders(self.folder)
        running: dict[Any, int] = {}
        finishing: Any = as_completed(loop=self._client.loop)

        def start(number: int) -> None:
            task = _shard_tasks.index_shard
            future = self._client.submit(task, folders[number], number, plan, pure=False)
            running[future] = number
            finishing.add(future)

        summaries: list[IndexSummary] = []
        restarts = [0] * plan.shards
        try:
            for number in range(plan.shards):
                start(number)
            for future in finishing:
                number = running.pop(future)
                try:
                    summaries.append(summary_of(future.result()))
                except KilledWorker:
                    restarts[number] += 1
                    if restarts[number] > _MOST_RESTARTS:
                        raise
                    start(number)
                future.release()  # Or Dask would index the shard again if its worker died.
                if progress is not None:
                    progress("indexing", len(summaries), plan.shards)
        finally:
            self._client.cancel(list(running))
        return summaries

    def _most_queries_at_once(self) -> int:
        return max(1, _SHORTLISTS_AT_ONCE // len(self.shards))

    def _search(self, queries: list[Any], options: dict[str, Any]) -> list[list[Match] | Error]:
        folders = [str(shard) for shard in self.shards]
        descriptor = _core.Collection(folders[0]).descriptor()
        ask = partial(self._shortlists, folders, options["threads"])
        return _core.search_shards(descriptor, folders, ask, queries, options)

    def _shortlists(self, folders: list[str], threads: int | None, request: bytes) -> list[bytes]:
        # A task costs more than a small shard's scan, so each worker gets one. It has the same
        # shards each time, which then stay in its memory.
        workers = sorted(self._client.nthreads())[: len(folders)] or [None]
        bounds = [len(folders) * number // len(workers) for number in range(len(workers) + 1)]
        futures = [
            self._client.submit(
                _shard_tasks.shortlists,
                folders[begin:end],
                request,
                threads,
                pure=False,
                workers=worker,
                allow_other_workers=worker is not None,
            )
            for worker, (begin, end) in zip(workers, pairwise(bounds), strict=True)
        ]
        return list(chain.from_iterable(self._client.gather(futures)))


def _total(summaries: list[IndexSummary]) -> IndexSummary:
    total: dict[str, Any] = {}
    for field in fields(IndexSummary):
        parts = [getattr(summary, field.name) for summary in summaries]
        if isinstance(parts[0], int):
            total[field.name] = sum(parts)
        elif isinstance(parts[0], dict):
            total[field.name] = dict(sorted(item for part in parts for item in part.items()))
        else:
            total[field.name] = sorted({item for part in parts for item in part})
    return IndexSummary(**total)
