"""Tables in memory: frames, arrays and mappings of columns. Their types are believed."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from subtui.files import sparse
from subtui.files.arrow import chunks_of, from_numpy
from subtui.files.fields import Cells, Field, field_of_values
from subtui.files.options import check_size
from subtui.model.arrays import Array
from subtui.model.column import Reason, Role
from subtui.model.errors import InputError

INDEX = Role.ID, Reason.INDEX
DECLARED = Role.LABEL, "declared as categories"


def cells_of(data: Any) -> Cells:
    if hasattr(data, "collect_schema"):
        data = _from_polars(data)
    if hasattr(data, "iloc"):
        return Cells(_pandas_fields(data.to_frame() if data.ndim == 1 else data), ["frame"])
    if isinstance(data, Mapping):
        return Cells(_mapping_fields(data), ["frame"])
    if hasattr(data, "__arrow_c_stream__"):
        try:
            return Cells(arrow_fields(pa.table(data)), ["frame"])
        except (pa.ArrowException, ValueError) as error:
            raise InputError(f"Arrow cannot take this {type(data).__name__}: {error}") from None
    if hasattr(data, "tocsc"):
        check_size(data.shape[0], data.shape[-1], cells=data.nnz)
        columns = enumerate(sparse.from_matrix(data), 1)
        return Cells([Field(f"column{j}", column) for j, column in columns], ["sparse matrix"])
    return Cells(array_fields(_as_array(data)), ["array"])


def _as_array(data: Any) -> Array:
    try:
        values = data if isinstance(data, np.ma.MaskedArray) else np.asarray(data)
    except ValueError:
        raise InputError("the rows do not all have the same number of cells") from None
    is_stringified = values.dtype.kind == "U" and not isinstance(data, np.ndarray)
    return np.array(data, object) if is_stringified else values


def _from_polars(frame: Any) -> Any:
    """Arrow has no type for Polars' integers of 128 bits, nor for its Python objects."""
    frame = frame.lazy().collect()
    for name, kind in frame.schema.items():
        if str(kind) in ("Int128", "UInt128"):
            narrow = frame[name].cast(int, strict=False)
            fits = narrow.null_count() == frame[name].null_count()
            frame = frame.with_columns(narrow if fits else frame[name].cast(str))
        elif str(kind) == "Object":
            raise InputError(f"column {name!r} holds Python objects; drop it, or give it a type")
    return frame


def _pandas_fields(frame: Any) -> list[Field]:
    index = frame.index
    levels = [
        i for i, name in enumerate(index.names) if name is not None or index.dtype.kind == "O"
    ]
    named = (field_of(_name(index.names[i]), index.get_level_values(i)) for i in levels)
    fields = [replace(field, role=INDEX) for field in named]
    return fields + [
        part for name, line in frame.items() for part in _flat(field_of(_name(name), line))
    ]


def _name(name: object) -> str:
    return "" if name is None else str(name)


def _mapping_fields(columns: Mapping[Any, Any]) -> list[Field]:
    sizes = {}
    for name, line in columns.items():
        if isinstance(line, str | Mapping) or not hasattr(line, "__len__"):
            raise InputError(f"column {name!r} is a {type(line).__name__}, not a list of cells")
        sizes[len(line)] = name
    if len(sizes) > 1:
        told = ", ".join(f"{name!r} has {size:,}" for size, name in list(sizes.items())[:2])
        raise InputError(f"the columns differ in their number of cells: {told}")
    indexes = [line.index for line in columns.values() if hasattr(line, "iloc")]
    if not all(index.equals(indexes[0]) for index in indexes):
        raise InputError("the columns' indexes differ; pandas.DataFrame lines them up")
    return [field for name, line in columns.items() for field in _parts(str(name), line)]


def array_fields(values: Array) -> list[Field]:
    if values.dtype.names and values.ndim == 1:
        return [field for name in values.dtype.names for field in _parts(name, values[name])]
    if values.ndim not in (1, 2):
        raise InputError(f"a table has 2 dimensions, and this one has {values.ndim}")
    check_size(len(values), values.shape[1] if values.ndim == 2 else 1)
    lines = values.T if values.ndim == 2 else values[None]
    return [field for j, line in enumerate(lines, 1) for field in _parts(f"column{j}", line)]


def _parts(name: str, line: Any) -> Iterator[Field]:
    """A column for each member of a structure, and for each cell of a sub-array."""
    if isinstance(line, np.ndarray) and line.dtype.names:
        for member in line.dtype.names:
            yield from _parts(f"{name}.{member}", line[member])
    elif isinstance(line, np.ndarray) and line.ndim > 1:
        check_size(len(line), int(np.prod(line.shape[1:])))
        for j in range(line.shape[1]):
            yield from _parts(f"{name}_{j + 1}", line[:, j])
    else:
        yield from _flat(field_of(name, line))


def field_of(name: str, line: Any) -> Field:
    """From one column of any kind."""
    mask = np.ma.getmaskarray(line) if isinstance(line, np.ma.MaskedArray) else None
    if isinstance(line, np.ndarray):
        line = np.asarray(line)
        if line.dtype.kind in "fiub":
            return Field(name, from_numpy(line.astype(float) if line.itemsize > 8 else line, mask))
        line = line.astype(line.dtype.newbyteorder("="), copy=False)
    try:
        array = pa.array(line, mask=mask, from_pandas=True)
    except pa.ArrowException, OverflowError, UnicodeError, TypeError:
        is_empty = np.asarray(line.isna()) if hasattr(line, "isna") else mask
        values = list(line)
        for row in () if is_empty is None else np.flatnonzero(is_empty):
            values[row] = None
        return field_of_values(name, values)
    return Field(name, array, role=DECLARED if pa.types.is_dictionary(array.type) else None)


def arrow_fields(table: pa.Table) -> list[Field]:
    """What pandas stored as its index names the rows."""
    return range_fields(table.schema, table.num_rows) + column_fields(table)


def range_fields(schema: pa.Schema, size: int) -> list[Field]:
    """An index of pandas that is a range is stored in no column."""
    fields = []
    for each in _pandas_index(schema):
        if isinstance(each, dict) and each["name"] is not None:
            numbers = np.arange(size) * each["step"] + each["start"]
            if len(range(each["start"], each["stop"], each["step"])) == size:
                fields.append(Field(str(each["name"]), from_numpy(numbers), role=INDEX))
    return fields


def column_fields(table: pa.Table) -> list[Field]:
    index, fields = _pandas_index(table.schema), []
    for name, array in zip(table.column_names, table.columns, strict=True):
        if (is_unnamed := name.startswith("__index_level_") or not name) or name in index:
            fields.append(Field("" if is_unnamed else name, array, role=INDEX))
        else:
            role = DECLARED if pa.types.is_dictionary(array.type) else None
            fields += _flat(Field(name, array, role=role))
    return fields


def _pandas_index(schema: pa.Schema) -> list[Any]:
    try:
        return list((schema.pandas_metadata or {}).get("index_columns", ()))
    except ValueError, AttributeError:
        return []


def _flat(field: Field) -> Iterator[Field]:
    """As `_parts`, for Arrow's structures and its lists of a fixed size."""
    array, kind = field.array, field.array.type
    if pa.types.is_struct(kind):
        for member, part in zip(kind, array.flatten(), strict=True):
            yield from _flat(Field(f"{field.name}.{member.name}", part))
    elif pa.types.is_fixed_size_list(kind):
        check_size(len(array), kind.list_size)
        for j in range(kind.list_size):
            parts = [pc.list_element(chunk, j) for chunk in chunks_of(array)]
            yield from _flat(
                Field(f"{field.name}_{j + 1}", pa.chunked_array(parts, kind.value_type))
            )
    else:
        yield field
