"""From the data and keyword options that every function takes to a table, settings and a pool."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from subtui.files.options import ReadOptions
from subtui.files.roles import require_features
from subtui.files.source import Source
from subtui.files.tables import configure, frame_table, read_table, reading
from subtui.geometry.prepare import Prepared
from subtui.model.errors import InputError
from subtui.model.table import Table
from subtui.parallel import Pool, permitted_cores, plain_libraries
from subtui.workspace.options import parse_options
from subtui.workspace.settings import Settings
from subtui.workspace.snapshot import SUFFIX, Origin, Snapshot, Stage


@dataclass(frozen=True)
class Request:
    read: ReadOptions
    settings: Settings
    threads: int | None = None
    scheduler: str | None = None

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> "Request":
        read, settings, rest = parse_options(options, "threads", "scheduler")
        return cls(read, settings, **rest)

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
        return (
            read_table(data, self.read)
            if isinstance(data, Source)
            else frame_table(data, self.read)
        )

    def prepared(self, data: Any) -> Prepared:
        return Prepared(self.table(data), self.settings.prepare, self.settings.seed)

    def start(self, data: Any, needs_numbers: bool = True) -> Snapshot:
        """A table with no results yet. Of a saved workspace, only the table is taken."""
        if is_saved(data):
            from subtui.workspace.saved import load

            saved = load(Path(data))
            origin, data = saved.origin, saved.stages[0].prepared.table
        else:
            path = Path(data) if isinstance(data, str | os.PathLike) and data != "-" else None
            origin = Origin(path.absolute() if path and path.is_file() else None, self.read)
        prepared = self.prepared(data)
        if needs_numbers:
            with reading(prepared.table.name):
                require_features(prepared.table)
        return Snapshot(origin, (Stage(prepared, self.settings),))

    def open(self, data: Any) -> Snapshot:
        """A saved workspace with all its results, or else a table."""
        if not is_saved(data):
            return self.start(data, needs_numbers=False)
        if self.read != ReadOptions() or replace(self.settings, groups=None) != Settings():
            raise InputError("a saved workspace keeps its own options for reading and searching")
        from subtui.workspace.saved import load

        saved = load(Path(data))
        if self.settings.groups:
            return saved.with_stage(
                settings=replace(saved.stage.settings, groups=self.settings.groups)
            )
        return saved


def is_saved(data: Any) -> bool:
    return isinstance(data, str | os.PathLike) and Path(data).suffix.lower() == SUFFIX


def source_of(path: "str | os.PathLike[str]") -> Source:
    with reading(path):
        return Source.piped(sys.stdin.buffer) if path == "-" else Source.at(Path(path))
