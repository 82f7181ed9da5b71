"""An index of pictures on disk."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from . import _core
from ._descriptor import Descriptor, choice_of
from ._errors import ArgumentError, Error, NotFoundError, StorageError
from ._pictures import (
    Picture,
    ProgressFunction,
    StrPath,
    listed,
    matrix_of,
    read_picture,
    source_of,
)
from ._results import (
    CollectionInfo,
    DuplicateGroup,
    Duplicates,
    Entry,
    IndexSummary,
    Intake,
    Match,
    Root,
    Vectors,
    failures_of,
    summary_of,
)
from ._searching import Searchable


class Collection(Searchable):
    """An index in `folder`, the same that the command line uses, and by default its default one.

    Nothing is touched until pictures are added, and there is nothing to close. One object may be
    used from many threads. Any number of processes may search while one writes.

    An index remembers its descriptor. Where a method takes `descriptor` and `size`, they choose
    that of a new index, and it is an error if they differ from an existing one's.
    """

    def __init__(self, folder: StrPath | None = None) -> None:
        self._native = _core.Collection(folder)
        self._folder = self._native.folder()

    @property
    def folder(self) -> Path:
        """Where the index lies."""
        return Path(self._folder)

    @property
    def descriptor(self) -> Descriptor:
        """What describes this index's pictures."""
        return Descriptor._of(self._native.descriptor())

    def index(
        self,
        *paths: StrPath | Iterable[StrPath],
        descriptor: str | Descriptor | None = None,
        size: int | None = None,
        regions: bool | None = None,
        exclude: str | Iterable[str] | None = None,
        rebuild: bool = False,
        threads: int | None = None,
        progress: ProgressFunction | None = None,
    ) -> IndexSummary:
        """Adds folders and files or, given no argument, refreshes all that the index knows.

        A file that cannot be read is listed in the summary's `failed`. Work is saved every second,
        so after Ctrl-C or a crash the same call goes on where this one stopped.

        - `regions`: also describe windows of each picture, so that a patch finds where it appears.
        - `exclude`: globs to leave out, now and in later runs.
        - `rebuild`: describe everything again, so that the descriptor may change.
        - `progress(stage, done, total)`: called up to ten times a second; total is 0 if unknown.
        """
        options = {
            "descriptor": choice_of(descriptor, size, regions),
            "exclude": None if exclude is None else listed(exclude),
            "rebuild": rebuild,
            "threads": threads,
            "progress": progress,
        }
        return summary_of(self._native.index(paths_to_index(paths), options))

    def add(
        self,
        id: str,
        image: Picture,
        *,
        descriptor: str | Descriptor | None = None,
        size: int | None = None,
    ) -> Entry:
        """Stores a picture under your own id, in place of any entry that has that id.

        The index keeps a copy: of the file, or of an array as PNG. It is on disk on return.
        """
        source = source_of(image)
        if isinstance(source, str):
            source = _bytes_of(source)
        elif not isinstance(source, bytes):
            source = _core.encode(read_picture(image), True)
        return self._native.add(id, source, choice_of(descriptor, size))

    def add_vectors(
        self,
        ids: Iterable[str],
        values: ArrayLike,
        *,
        descriptor: str | Descriptor | None = None,
        size: int | None = None,
    ) -> Intake:
        """Stores each row of `values`, as `describe` gives them, under its id. All or nothing."""
        matrix = matrix_of(values, "values")
        return Intake(**self._native.add_vectors(listed(ids), matrix, choice_of(descriptor, size)))

    def vectors(self) -> Vectors:
        """The names of all entries and a float32 matrix of their values."""
        return Vectors(*self._native.vectors())

    def remove(self, *names: StrPath | Entry | Iterable[StrPath | Entry]) -> int:
        """Takes out ids, files, folders or entries, and returns the number of pictures.

        No file is touched. If a name is unknown, nothing is removed.
        """
        given = [name for some in names for name in listed(some)]
        known = [
            self._entry_query(one) if isinstance(one, Entry) else os.fsdecode(one) for one in given
        ]
        keys = [one for one in known if isinstance(one, int)]
        return self._native.remove([one for one in known if isinstance(one, str)], keys)

    def get(self, id: str) -> Entry | None:
        """The entry that was added under this id, if there is one."""
        return self._native.entry_with_id(id)

    def duplicates(
        self,
        *,
        against: StrPath | None = None,
        threads: int | None = None,
        progress: ProgressFunction | None = None,
    ) -> Duplicates:
        """Groups identical files and edited copies. It changes nothing.

        With `against`, a folder of new pictures, it gives the groups that have both a new and an
        indexed picture.
        """
        options = {"against": against, "threads": threads, "progress": progress}
        found = self._native.duplicates(options)
        groups = Duplicates(DuplicateGroup(**group) for group in found["groups"])
        groups.unchecked = failures_of(found["unchecked"])
        return groups

    def mark_not_copies(
        self, one: StrPath | Entry, other: StrPath | Entry, marked: bool = True
    ) -> None:
        """Keeps two pictures out of one group of duplicates or, with False, lets them in again."""
        self._native.mark_not_copies([_name_of(one), _name_of(other)], marked)

    def merge(self, *sources: "StrPath | Collection | Iterable[StrPath | Collection]") -> Intake:
        """Copies in other indexes of the same descriptor. All or nothing."""
        flat = [source for some in sources for source in listed(some)]
        folders = [one.folder if isinstance(one, Collection) else one for one in flat]
        return Intake(**self._native.merge(folders))

    def info(self) -> CollectionInfo:
        """The index's size, its folders, and the files that it could not read."""
        fields = self._native.info()
        fields["roots"] = [Root(Path(root.pop("path")), **root) for root in fields["roots"]]
        fields["failed"] = failures_of(fields["failed"])
        return CollectionInfo(**fields)

    def verify(self) -> list[str]:
        """Tests every checksum, and returns the problems: none for a sound index."""
        return self._native.verify()

    def repair(self) -> None:
        """Drops the damaged entries, so that the next `index` reads their files again."""
        self._native.repair()

    def compact(self) -> int:
        """Frees the vectors of removed pictures, and returns how many there were."""
        return self._native.compact()

    def __len__(self) -> int:
        try:
            return self._native.size()
        except FileNotFoundError:
            return 0

    def __bool__(self) -> bool:
        return True  # Or `given or Collection()` would swap an empty one for the default index.

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return Collection, (self._folder,)

    def __repr__(self) -> str:
        return f"Collection({self._folder!r})"

    def _entry_query(self, entry: Entry) -> int | str:
        return entry._key_or_path(self._native)

    def _search(self, queries: list[Any], options: dict[str, Any]) -> list[list[Match] | Error]:
        return self._native.search(queries, options)


def paths_to_index(arguments: tuple[Any, ...]) -> list[Any]:
    paths = [path for some in arguments for path in listed(some)]
    if arguments and not paths:
        raise ArgumentError("the list of paths is empty")
    return paths


def _bytes_of(path: str) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        kind = NotFoundError if isinstance(error, FileNotFoundError) else StorageError
        raise kind(f"{path}: cannot be read: {error.strerror}") from None


def _name_of(name: StrPath | Entry) -> str:
    return name.name if isinstance(name, Entry) else os.fsdecode(name)
