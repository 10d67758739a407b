"""From the data and the options that every function takes to a workspace and a pool."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from subtui.api.options import Scheduler, Watcher
from subtui.api.result import Result
from subtui.files.options import ReadOptions
from subtui.files.source import Source
from subtui.files.tables import configure, plain_frame, read_plain, reading
from subtui.model.column import Reason, Role
from subtui.model.errors import InputError
from subtui.model.progress import watched_by
from subtui.model.table import Table
from subtui.parallel import Pool, limit_arrow, permitted_cores, plain_libraries
from subtui.workspace import edits, saved
from subtui.workspace.options import checked, read_options_from, settings_from
from subtui.workspace.settings import Settings
from subtui.workspace.state import SUFFIX, Origin, Workspace


@dataclass(frozen=True)
class Request:
    read: ReadOptions
    settings: Settings
    threads: int | None = None
    scheduler: Scheduler | None = None
    watch: Watcher | None = None
    truth: str | None = None
    """If this names a text column, no clustering is built from that."""

    @classmethod
    def of(cls, arguments: Mapping[str, Any]) -> Request:
        """From those of a function's arguments that are options. None leaves the default."""
        threads = arguments.get("threads")
        return cls(
            read=read_options_from(arguments),
            settings=settings_from(arguments),
            threads=None if threads is None else checked("threads", threads),
            scheduler=arguments.get("scheduler"),
            watch=arguments.get("progress"),
            truth=truth if isinstance(truth := arguments.get("truth"), str) else None,
        )

    def pool(self, gentle: bool = False) -> Pool:
        limit_arrow(self.threads or permitted_cores())
        if self.scheduler is None:
            return Pool(self.threads, gentle)
        from subtui.remote import RemotePool

        return RemotePool(self.scheduler, self.threads, gentle)

    @contextmanager
    def working(self) -> Iterator[Pool]:
        pool = self.pool()
        try:
            with plain_libraries(), watched_by(self.watch):
                yield pool
        finally:
            pool.close()

    def plain(self, data: Any, pool: Pool) -> tuple[Table, Origin]:
        """The table before its options choose columns and rows, and where it came from."""
        if isinstance(data, Table):
            return data, Origin(None, self.read)
        import pyarrow as pa

        pa.set_cpu_count(self.threads or permitted_cores())
        if is_saved(data) or isinstance(data, Result):
            if self.read.transpose:
                raise InputError("a saved workspace cannot be transposed")
            before = _workspace_in(data)
            read = before.origin.read.narrowed_by(self.read)
            return before.whole.table, Origin(before.origin.path, read)
        if isinstance(data, Source):
            return read_plain(data, self.read, pool), Origin(None, self.read)
        if not isinstance(data, str | os.PathLike):
            return plain_frame(data, self.read), Origin(None, self.read)
        path = Path(data).absolute() if data != "-" and _can_be_read_again(Path(data)) else None
        return read_plain(source_of(data), self.read, pool), Origin(path, self.read)

    def start(self, data: Any, pool: Pool | None = None) -> Workspace:
        """A table with no results yet. Of a saved workspace, only the table is taken.

        The `pool` makes the passes over a table that stays on disk; by default, threads do.
        """
        pool = pool or Pool(self.threads)
        table, origin = self.plain(data, pool)
        with naming(data):
            table = configure(table, self.read)
        known = [
            j
            for j in table.texts
            if table.columns[j].name.casefold() == (self.truth or "").casefold()
        ]
        if known and table.features:
            table = table.with_roles(known, Role.LABEL, Reason.TRUTH_OPTION)
        return _sampled(Workspace.of(table, self.settings, origin), pool)

    def open(self, data: Any, pool: Pool | None = None) -> Workspace:
        """A saved workspace with all its results, or else a table."""
        if not is_saved(data) and not isinstance(data, Result):
            return self.start(data, pool)
        if self.read != ReadOptions() or replace(self.settings, groups=None) != Settings():
            raise InputError("a saved workspace keeps its own options for reading and searching")
        workspace = _sampled(_workspace_in(data), pool or Pool(self.threads))
        if self.settings.groups:
            return edits.set_groups(workspace, workspace.prepared, self.settings.groups)
        return workspace


def _sampled(workspace: Workspace, pool: Pool) -> Workspace:
    workspace.prepared.hold_sample(pool)
    return workspace


def _can_be_read_again(path: Path) -> bool:
    return path.is_file() or path.is_dir()


def _workspace_in(data: Any) -> Workspace:
    return data.workspace if isinstance(data, Result) else saved.load(Path(data))


def is_saved(data: Any) -> bool:
    return isinstance(data, str | os.PathLike) and Path(data).suffix.lower() == SUFFIX


def naming(data: Any) -> AbstractContextManager[None]:
    """Puts the file's name, if the data is one, before an error."""
    if isinstance(data, Source):
        return reading(data.path)
    return reading(data) if isinstance(data, str | os.PathLike) else nullcontext()


def source_of(path: str | os.PathLike[str]) -> Source:
    with reading(path):
        return Source.piped(sys.stdin.buffer) if path == "-" else Source.at(Path(path))
