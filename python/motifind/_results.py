"""What a collection's methods return. All are plain data, and can be pickled.

python/bindings/results.cpp fills the fields of `Entry` and of its subclasses.
"""

import base64
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._errors import ArgumentError, Error, NotFoundError

_THUMBNAIL_SIDE = 160
_MOST_CARDS = 100
_MOST_GROUPS = 20


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    """A picture in an index. It may be used as a query. A vector alone has a width of 0."""

    name: str
    """The file's absolute path, or the id under which it was added."""
    width: int
    height: int
    bytes: int = field(repr=False)
    is_file: bool = field(repr=False)
    key: int = field(repr=False, compare=False)
    """Its number in `index`, which survives a move. 0 for a picture that is not indexed."""
    index: str = field(repr=False, compare=False)
    """The folder of the index that holds it."""

    @property
    def path(self) -> Path | None:
        """None for an entry that has an id."""
        return Path(self.name) if self.is_file else None

    @property
    def id(self) -> str | None:
        """None for a file."""
        return None if self.is_file else self.name

    def thumbnail(self, size: int = 256) -> NDArray[np.uint8]:
        """The upright picture, shrunk to at most this long side."""
        index = _core.Collection(self.index)
        found = self._key_or_path(index)
        return (
            index.thumbnail(found, size)
            if isinstance(found, int)
            else _core.read_picture(found, size)
        )

    def _key_or_path(self, index: _core.Collection | None) -> int | str:
        """The key only if it still means this entry: an index made anew uses its keys again."""
        is_own = index is not None and self.key != 0 and self.index == index.folder()
        now = index.entry_with_key(self.key) if index and is_own else None
        if now and now.is_file == self.is_file:
            has_moved = self.is_file and now.bytes == self.bytes and not os.path.exists(self.name)
            if now.name == self.name or has_moved:
                return self.key
        if self.is_file:
            return self.name
        if is_own:
            raise NotFoundError(f"{self.name!r} has been removed or replaced")
        raise ArgumentError(f"{self.name!r} is an entry of another index, {self.index}")

    def _note(self) -> str:
        return f"{self.width}×{self.height}"

    def _repr_html_(self) -> str:
        try:
            jpeg = base64.b64encode(_core.encode(self.thumbnail(_THUMBNAIL_SIDE), False)).decode()
            picture = f'<img alt="" src="data:image/jpeg;base64,{jpeg}">'
        except Error as error:
            picture = f"<small>{_core.html_text(str(error))}</small>"
        caption = self.path.name if self.path else self.name
        return (
            f'<figure title="{_core.html_text(self.name)}" style="margin: 0; '
            f'width: {_THUMBNAIL_SIDE}px; overflow-wrap: anywhere">{picture}<figcaption>'
            f"{_core.html_text(caption)}<br><small>{self._note()}</small></figcaption></figure>"
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class Match(Entry):
    """One result of a search."""

    distance: float
    """The plain distance, also where re-ranking or feedback has decided the order."""
    box: tuple[int, int, int, int] | None = None
    """x, y, width and height, where a region matched better than the whole picture."""

    def _note(self) -> str:
        return f"distance {self.distance:.4g}" + (f" at {self.box}" if self.box else "")


@dataclass(frozen=True, slots=True, kw_only=True)
class Copy(Entry):
    """A file in a group of duplicates, and how it relates to the group's keeper."""

    kind: str
    """identical, same_pixels or edited."""
    edits: tuple[str, ...]
    relation: str = field(repr=False)
    """`kind` and `edits` in words."""
    links: list[str] = field(repr=False)
    """Other names of this very file. They are not copies."""
    is_new: bool
    """Whether it comes from `against`, and not from the index."""

    def _note(self) -> str:
        return f"{self.width}×{self.height}, {self.relation}"


def _and_more(count: int, shown: int) -> str:
    return f"<p>and {count - shown:,} more</p>" if count > shown else ""


def _cards(entries: list[Any]) -> str:
    cards = "".join(entry._repr_html_() for entry in entries[:_MOST_CARDS])
    sheet = f'<div style="display: flex; flex-wrap: wrap; gap: 1em">{cards}</div>'
    return sheet + _and_more(len(entries), _MOST_CARDS)


class Matches(list[Match]):
    """A list, best first, that shows as thumbnails in Jupyter."""

    def _repr_html_(self) -> str:
        return _cards(self)


@dataclass(frozen=True, slots=True)
class DuplicateGroup:
    """Copies of one picture. The suggested keeper is first, and `reason` says why."""

    files: list[Copy]
    kind: str
    reason: str

    def _repr_html_(self) -> str:
        return f"<p>Keep the first: {_core.html_text(self.reason)}</p>{_cards(self.files)}"


class Failure(NamedTuple):
    """A file or folder that could not be read."""

    path: Path
    reason: str


class Duplicates(list[DuplicateGroup]):
    """A list of groups that shows as thumbnails in Jupyter."""

    unchecked: list[Failure]
    """Possible copies that are offline, gone or changed, and new files that cannot be read."""

    def _repr_html_(self) -> str:
        groups = "".join(group._repr_html_() for group in self[:_MOST_GROUPS])
        return groups + _and_more(len(self), _MOST_GROUPS) or "<p>No duplicates.</p>"


@dataclass(frozen=True, slots=True, kw_only=True)
class IndexSummary:
    """What `index` did. Each file counts once, in one of the first seven or in `failed`."""

    added: int
    updated: int
    moved: int
    unchanged: int
    removed: int
    offline: int
    ignored: int
    decoded: int
    failed: list[Failure]
    offline_folders: list[Failure]
    multi_page: dict[Path, int]
    """The number of pages of each file that has several. The first stands for it."""


@dataclass(frozen=True, slots=True)
class Intake:
    """How many entries a merge or a matrix brought in."""

    added: int
    updated: int
    unchanged: int


@dataclass(frozen=True, slots=True)
class Root:
    """A folder or file that was named to be indexed. `offline` says why it cannot be reached."""

    path: Path
    exclude: list[str]
    offline: str | None


@dataclass(frozen=True, slots=True, kw_only=True)
class CollectionInfo:
    """What an index holds, and its `bytes` on disk."""

    images: int
    descriptor: str
    format_version: int
    bytes: int
    unused_vectors: int
    roots: list[Root]
    failed: list[Failure]


class Vectors(NamedTuple):
    """Paths and ids in natural name order, and a row of values for each."""

    names: list[str]
    values: NDArray[np.float32]


def failures_of(pairs: Iterable[tuple[str, str]]) -> list[Failure]:
    return [Failure(Path(path), reason) for path, reason in pairs]


def summary_of(fields: dict[str, Any]) -> IndexSummary:
    fields["failed"] = failures_of(fields["failed"])
    fields["offline_folders"] = failures_of(fields["offline_folders"])
    fields["multi_page"] = {Path(path): pages for path, pages in fields["multi_page"]}
    return IndexSummary(**fields)
