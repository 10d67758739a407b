"""From the data and the options that every function takes to a workspace and a pool."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from subtui.files.options import ReadOptions
from subtui.files.source import Source
from subtui.files.tables import configure, frame_table, read_table, reading
from subtui.model.errors import InputError
from subtui.model.table import Table
from subtui.parallel import Pool, permitted_cores, plain_libraries
from subtui.workspace import edits, saved
from subtui.workspace.options import checked, read_options_from, settings_from
from subtui.workspace.settings import Settings
from subtui.workspace.state import SUFFIX, Origin, Workspace


@dataclass(frozen=True)
class Request:
    read: ReadOptions
    settings: Settings
    threads: int | None = None
    scheduler: str | None = None

    @classmethod
    def of(cls, arguments: Mapping[str, Any]) -> "Request":
        """From those of a function's arguments that are options. None leaves the default."""
        threads = arguments.get("threads")
        return cls(
            read=read_options_from(arguments),
            settings=settings_from(arguments),
            threads=None if threads is None else checked("threads", threads),
            scheduler=arguments.get("scheduler"),
        )

    def pool(self, gentle: bool = False) -> Pool:
        if self.scheduler is None:
            return Pool(self.threads, gentle)
        from subtui.remote import RemotePool

        return RemotePool(self.scheduler, self.threads)

    @contextmanager
    def working(self) -> Iterator[Pool]:
        pool = self.pool()
        try:
            with plain_libraries():
                yield pool
        finally:
            pool.close()

    def table(self, data: Any) -> Table:
        if isinstance(data, Table):
            return configure(data, self.read)
        import pyarrow as pa

        pa.set_cpu_count(self.threads or permitted_cores())
        if isinstance(data, str | os.PathLike):
            data = source_of(data)
        if isinstance(data, Source):
            return read_table(data, self.read)
        return frame_table(data, self.read)

    def start(self, data: Any) -> Workspace:
        """A table with no results yet. Of a saved workspace, only the table is taken."""
        if is_saved(data):
            before = saved.load(Path(data))
            origin = Origin(before.origin.path, before.origin.read.narrowed_by(self.read))
            return Workspace.of(self.table(before.whole.table), self.settings, origin)
        path = Path(data) if isinstance(data, str | os.PathLike) and data != "-" else None
        origin = Origin(path.absolute() if path and path.is_file() else None, self.read)
        return Workspace.of(self.table(data), self.settings, origin)

    def open(self, data: Any) -> Workspace:
        """A saved workspace with all its results, or else a table."""
        if not is_saved(data):
            return self.start(data)
        if self.read != ReadOptions() or replace(self.settings, groups=None) != Settings():
            raise InputError("a saved workspace keeps its own options for reading and searching")
        workspace = saved.load(Path(data))
        if self.settings.groups:
            return edits.set_groups(workspace, workspace.prepared, self.settings.groups)
        return workspace


def is_saved(data: Any) -> bool:
    return isinstance(data, str | os.PathLike) and Path(data).suffix.lower() == SUFFIX


def source_of(path: "str | os.PathLike[str]") -> Source:
    with reading(path):
        return Source.piped(sys.stdin.buffer) if path == "-" else Source.at(Path(path))
