"""Parquet files, read by row group and column."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from pyarrow import parquet

from subtui.disk import survey
from subtui.files.arrow import Arrow, shared_floats, whole
from subtui.files.fields import Field
from subtui.files.frames import column_fields, range_fields
from subtui.files.large.shelved import Shelved
from subtui.files.source import CHANGED, state_of
from subtui.model.arrays import Array
from subtui.model.errors import InputError
from subtui.parallel import Pool

_PART_ROWS = 250_000  # small row groups are joined up to this, so that a task outweighs its cost
_BATCH_ROWS, _BATCH_CELLS = (1024, 131_072), 2_000_000  # 16 MB for each thread
_BUFFER_BYTES = 1 << 16  # without a buffer, Arrow reads a row group's whole column at once


class _Part(NamedTuple):
    """Some row `groups` of a file. `state` is the file's size and time when it was opened."""

    path: Path
    state: tuple[int, int] | None
    metadata: Any
    groups: list[int]

    @property
    def size(self) -> int:
        return sum(self.metadata.row_group(group).num_rows for group in self.groups)


def _parts_of(path: Path, metadata: Any) -> list[_Part]:
    runs: list[list[int]] = []
    rows = _PART_ROWS
    for group in range(metadata.num_row_groups):
        if size := metadata.row_group(group).num_rows:
            if rows >= _PART_ROWS:
                runs.append([])
                rows = 0
            runs[-1].append(group)
            rows += size
    return [_Part(path.absolute(), state_of(path), metadata, groups) for groups in runs]


@dataclass(frozen=True, eq=False)
class ParquetShelf:
    """A key is a place in `members`: a column of the `schema`, and which of its fields."""

    parts: Sequence[_Part]
    starts: Array
    schema: pa.Schema
    members: Sequence[tuple[str, int]]
    is_shared = True

    def arrays(self, part: int, keys: Sequence[int]) -> Iterator[list[Arrow]]:
        members = [self.members[key] for key in keys]
        names = list(dict.fromkeys(name for name, _ in members))
        kinds = [self.schema.field(name).type for name in names]
        for batch in self._batches(self.parts[part], names):
            present, fields = set(batch.schema.names), {}
            for name, kind in zip(names, kinds, strict=True):
                cells = batch[name] if name in present else pa.nulls(len(batch), kind)
                fields[name] = _members(cells if cells.type == kind else cells.cast(kind))
            yield [fields[name][member] for name, member in members]

    def _batches(self, part: _Part, names: list[str]) -> Iterator[pa.RecordBatch]:
        if (state := state_of(part.path)) is None:
            raise InputError(f"{part.path} cannot be found by the process that is to read it")
        if state != part.state:
            raise InputError(f"{part.path} {CHANGED}")
        rows = int(np.clip(_BATCH_CELLS // len(names), *_BATCH_ROWS))
        try:
            with parquet.ParquetFile(
                part.path, metadata=part.metadata, buffer_size=_BUFFER_BYTES, pre_buffer=False
            ) as file:
                yield from file.iter_batches(rows, part.groups, names, use_threads=False)
        except (pa.ArrowException, OSError) as error:
            cause = str(error).splitlines()[0]
            raise InputError(f"{part.path.name} is not a sound Parquet file: {cause}") from None

    def numbers(self, part: int, keys: Sequence[int]) -> Iterator[list[Array]]:
        return (list(map(shared_floats, batch)) for batch in self.arrays(part, keys))

    def keep(self, values: Array) -> Array:
        return values


def _members(cells: Arrow) -> list[Arrow]:
    if not pa.types.is_nested(cells.type):
        return [cells]
    return [whole(field.array) for field in column_fields(pa.table({"cells": cells}))]


def _is_number(kind: pa.DataType) -> bool:
    tests = pa.types.is_floating, pa.types.is_integer, pa.types.is_boolean, pa.types.is_null
    return any(test(kind) for test in tests)


def shelved_fields(files: dict[Path, Any], pool: Pool) -> list[Field]:
    """From each file's metadata, and one pass over the numbers."""
    schemas = [metadata.schema.to_arrow_schema() for metadata in files.values()]
    schema = pa.unify_schemas(schemas, promote_options="permissive")
    parts = [part for path, metadata in files.items() for part in _parts_of(path, metadata)]
    starts = np.cumsum([0, *(part.size for part in parts)])
    empty, size = schema.empty_table(), int(starts[-1])
    fields = {
        (name, member): field
        for name in schema.names
        for member, field in enumerate(column_fields(empty.select([name])))
    }
    shelf = ParquetShelf(parts, starts, schema, list(fields))
    keys = [key for key, field in enumerate(fields.values()) if _is_number(field.array.type)]
    surveys = dict(zip(keys, survey(shelf, keys, pool) if keys else (), strict=True))
    return range_fields(schema, size) + [
        replace(field, array=Shelved(shelf, key, field.array.type, size, surveys.get(key)))
        for key, field in enumerate(fields.values())
    ]
