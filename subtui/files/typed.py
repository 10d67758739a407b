"""Files that say their columns' types: Parquet, Feather and numpy's."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tokenize import TokenError
from typing import Any
from urllib.parse import unquote

import numpy as np
import pyarrow as pa

from subtui.files.arrow import from_numpy, from_texts
from subtui.files.fields import Cells, Field
from subtui.files.frames import array_fields, arrow_fields, column_fields
from subtui.files.large.shelved import is_large
from subtui.files.options import ReadOptions, check_size
from subtui.files.source import Source
from subtui.model.column import Role
from subtui.model.errors import InputError
from subtui.model.text import count
from subtui.parallel import Pool

PARQUET_SUFFIXES = ".parquet", ".pq", ".parq"


@contextmanager
def _sound(kind: str) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, UnicodeError) as error:
        raise InputError(f"it is not a sound {kind}: {str(error).splitlines()[0]}") from None


def read_parquet(source: Source, options: ReadOptions, pool: Pool) -> Cells:
    from pyarrow import parquet

    with _sound("Parquet file"), source.seekable() as stream:
        file = parquet.ParquetFile(stream)
        path = source.plain_file
        fields = _shelved({path: file.metadata}, options, pool) if path else None
        if not fields:
            check_size(file.metadata.num_rows, file.metadata.num_columns)
        return Cells(fields or arrow_fields(file.read()), ["Parquet"])


def _shelved(files: dict[Path, Any], options: ReadOptions, pool: Pool) -> list[Field] | None:
    """The fields of a large table, from its files and their metadata. None for a small one."""
    from subtui.files.large.parquet import shelved_fields

    rows = sum(metadata.num_rows for metadata in files.values())
    schema = next(iter(files.values())).schema.to_arrow_schema()
    width = len(column_fields(schema.empty_table()))
    # Arrow finds a column by its name.
    if not is_large(rows, width, options) or len(set(schema.names)) < len(schema):
        return None
    check_size(rows, width, cells=0)
    return shelved_fields(files, pool)


def _natural_order(path: Path) -> list[tuple[int, str]]:
    """So that part-10 comes after part-9."""
    return [(len(part) if part.isdecimal() else 0, part) for part in re.split(r"(\d+)", str(path))]


def parquet_files(folder: Path) -> list[Path]:
    """Without those that their writers hide, such as _SUCCESS and .crc files."""

    def is_part(path: Path) -> bool:
        is_hidden = any(part.startswith((".", "_")) for part in path.relative_to(folder).parts)
        return not is_hidden and path.suffix.lower() in PARQUET_SUFFIXES and path.is_file()

    if not (paths := sorted(filter(is_part, folder.rglob("*")), key=_natural_order)):
        raise InputError("it is a folder with no Parquet files in it")
    return paths


def _partitions(path: Path, folder: Path) -> dict[str, str | None]:
    """What its folders, such as year=2026, say of its rows."""
    pairs = (part.partition("=") for part in path.relative_to(folder).parts[:-1])
    return {
        unquote(key): None if value == "__HIVE_DEFAULT_PARTITION__" else unquote(value)
        for key, sign, value in pairs
        if sign
    }


def read_parquet_folder(source: Source, options: ReadOptions, pool: Pool) -> Cells:
    from pyarrow import parquet

    paths = parquet_files(source.path)
    with _sound("folder of Parquet files"):
        sizes = [parquet.read_metadata(path) for path in paths]
        if not (fields := _shelved(dict(zip(paths, sizes, strict=True)), options, pool)):
            width = max(each.num_columns for each in sizes)
            check_size(sum(each.num_rows for each in sizes), width)
            tables = [parquet.ParquetFile(path).read() for path in paths]
            fields = arrow_fields(pa.concat_tables(tables, promote_options="permissive"))
    partitions = [_partitions(path, source.path) for path in paths]
    for key in dict.fromkeys(key for each in partitions for key in each):
        if all(field.name != key for field in fields):
            values = from_texts([each.get(key) or "" for each in partitions])
            files = np.repeat(np.arange(len(paths)), [each.num_rows for each in sizes])
            array = values.dictionary_encode().take(from_numpy(files))
            fields.append(Field(key, array, role=(Role.LABEL, "partitions the files")))
    return Cells(fields, [f"Parquet, {count(len(paths), 'file')}"])


def read_feather(source: Source, options: ReadOptions) -> Cells:
    """Arrow's own format, as a file or as a stream."""
    with _sound("Feather file"), source.seekable() as stream:
        is_file = stream.read(6) == b"ARROW1"
        stream.seek(0)
        reader = pa.ipc.open_file(stream) if is_file else pa.ipc.open_stream(stream)
        parts = map(reader.get_batch, range(reader.num_record_batches)) if is_file else reader
        batches, rows = [], 0
        for batch in parts:
            check_size(rows := rows + batch.num_rows, batch.num_columns)
            batch.validate(full=True)
            batches.append(batch)
        return Cells(arrow_fields(pa.Table.from_batches(batches, reader.schema)), ["Feather"])


def read_npy(source: Source, options: ReadOptions) -> Cells:
    try:
        with source.seekable() as stream:
            form = np.lib.format
            first = form.read_magic(stream) == (1, 0)
            shape = (form.read_array_header_1_0 if first else form.read_array_header_2_0)(stream)[0]
            check_size(*(*shape, 1, 1)[:2])
            if len(shape) > 2:
                raise ValueError(f"it has {len(shape)} dimensions")
            stream.seek(0)
            values = np.load(stream, allow_pickle=False)
    except (ValueError, SyntaxError, TokenError) as error:
        raise InputError(f"it is not a plain 2-D array: {error}") from None
    return Cells(array_fields(values), ["array"])
