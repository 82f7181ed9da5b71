"""Searching, as one index and the shards of a cluster both offer it."""

import time
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from itertools import islice
from numbers import Real
from typing import Any, TypeAlias, TypedDict, Unpack

import numpy as np
from numpy.typing import NDArray

from ._descriptor import Descriptor
from ._errors import ArgumentError, Error
from ._pictures import Picture, StrPath, is_batch, source_of
from ._results import Entry, Match, Matches

Query: TypeAlias = "Picture | Entry | Sequence[float]"

_FEWEST_PIXEL_ROWS = 8
# A run of queries shares one scan, but Ctrl-C waits for it, and its pictures are held in memory.
# So runs grow only for vectors and entries, and only while they are quick.
_FIRST_RUN = 64
_QUICK_SECONDS = 0.4


class SearchOptions(TypedDict, total=False):
    """The keywords of `search` and `search_many`."""

    distance: str | None
    rerank: bool
    like: "Query | Iterable[Query]"
    unlike: "Query | Iterable[Query]"
    region: tuple[int, int, int, int] | None
    any_orientation: bool
    ignore_colour: bool
    under: StrPath | None
    threads: int | None


_DEFAULTS: SearchOptions = {
    "distance": None,
    "rerank": True,
    "like": (),
    "unlike": (),
    "region": None,
    "any_orientation": False,
    "ignore_colour": False,
    "under": None,
    "threads": None,
}


class Searchable(ABC):
    @property
    @abstractmethod
    def descriptor(self) -> Descriptor: ...

    def search(self, query: Query, n: int = 10, **options: Unpack[SearchOptions]) -> Matches:
        """The `n` entries that look most like `query`, best first.

        A query is a picture, an `Entry` of this collection, or a vector of its descriptor.

        - `like`, `unlike`: further queries that the results should resemble, or should not.
        - `region`: the part of the query to use, as (x, y, width, height).
        - `any_orientation`: also match turned and mirrored pictures.
        - `ignore_colour`: compare pattern and shading only.
        - `under`: only files below this folder.
        - `distance`: another than the descriptor's own.
        - `rerank=False`: order by plain distance.
        - `threads`: how many CPUs to use; all by default.
        """
        (outcome,) = self._search([self._query_of(query)], self._options_of(n, options))
        if isinstance(outcome, Error):
            raise outcome
        return Matches(outcome)

    def search_many(
        self, queries: Iterable[Query], n: int = 10, **options: Unpack[SearchOptions]
    ) -> list[Matches]:
        """`search` for each query, or for each row of a matrix of vectors, in parallel."""
        if not (is_batch(queries) or (isinstance(queries, np.ndarray) and queries.ndim == 2)):
            raise TypeError("search_many takes a list of queries; search takes one")
        settled = self._options_of(n, options)
        waiting = map(self._kept_query_of, queries)
        results: list[Matches] = []
        most = self._most_queries_at_once()
        run, began = min(_FIRST_RUN, most), time.monotonic()
        while part := list(islice(waiting, run)):
            for outcome in self._search(part, settled):
                if isinstance(outcome, Error):
                    raise type(outcome)(f"query {len(results)}: {outcome}")
                results.append(Matches(outcome))
            is_light = all(isinstance(query, list | int) for query in part)
            if is_light and time.monotonic() - began < _QUICK_SECONDS:
                run = min(4 * run, most)
            began = time.monotonic()
        return results

    @abstractmethod
    def _search(self, queries: list[Any], options: dict[str, Any]) -> list[list[Match] | Error]: ...

    def _most_queries_at_once(self) -> int:
        return 1024

    def _entry_query(self, entry: Entry) -> int | str:
        return entry._key_or_path(None)

    def _query_of(self, query: Any) -> Any:
        if isinstance(query, Entry):
            return self._entry_query(query)
        if _is_vector(query):
            return np.asarray(query, dtype=np.float64).tolist()
        if isinstance(query, np.ndarray) and query.ndim == 2 and self._holds_vectors(query):
            raise ArgumentError(
                "this matrix looks like vectors: pass one row, or a list of rows, or use "
                "search_many; if it is a picture, give it a channel axis with [..., None]"
            )
        return source_of(query)

    def _holds_vectors(self, matrix: NDArray[Any]) -> bool:
        """Whether it is as wide as a vector, and could be several."""
        if matrix.dtype.kind not in "fi" or matrix.size == 0:
            return False
        info = self.descriptor.info
        if matrix.shape[1] != info.length:
            return False
        if info.name != "fusion" or len(matrix) < _FEWEST_PIXEL_ROWS:
            return True
        # Many pictures are 256 wide, but fusion's values have both signs.
        return bool(matrix.min() < 0 and (matrix.dtype.kind == "f" or matrix.max() < 128))

    def _kept_query_of(self, query: Any) -> Any:
        """A generator may fill one array again for each query."""
        source = self._query_of(query)
        return source.copy() if isinstance(source, np.ndarray) else source

    def _options_of(self, n: int, options: SearchOptions) -> dict[str, Any]:
        if unknown := options.keys() - _DEFAULTS.keys():
            raise TypeError(f"unknown option {min(unknown)!r}; choose from {', '.join(_DEFAULTS)}")
        settled: dict[str, Any] = {"n": n, **_DEFAULTS, **options}
        for side in ("like", "unlike"):
            given = settled[side]
            several = is_batch(given) and not _is_vector(given)
            settled[side] = [self._kept_query_of(one) for one in (given if several else [given])]
        return settled


def _is_vector(query: Any) -> bool:
    if isinstance(query, list | tuple):
        return bool(query) and isinstance(query[0], Real)
    return isinstance(query, np.ndarray) and query.ndim == 1 and query.dtype.kind in "uif"
