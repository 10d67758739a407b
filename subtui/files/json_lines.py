"""JSON Lines: an object for each row."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from types import NoneType
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from subtui.files.arrow import Arrow, floats
from subtui.files.fields import EXACT_WHOLE, Cells, Field, Text, field_of_values
from subtui.files.frames import arrow_fields
from subtui.files.options import ReadOptions, check_size
from subtui.files.source import Source
from subtui.model.errors import InputError

_ADVICE = 'JSON Lines has one for each row, as from to_json(orient="records", lines=True)'

type Keys = tuple[str, ...]
"""The way to a cell through nested objects."""


def is_json(lines: list[str]) -> bool:
    """Whether the text begins with an object, a list of them, or a line that is a list."""
    start = "".join("".join(lines[:3]).split())
    if start.removeprefix("[").startswith(('{"', "{}")):
        return True
    return start.startswith("[") and isinstance(_parsed(lines[0]), list) and "," in lines[0]


def _parsed(line: str) -> Any:
    try:
        return json.loads(line)
    except ValueError, RecursionError:
        return None


def read_json_lines(source: Source, options: ReadOptions) -> Cells:
    with source.text(options.encoding) as text:
        first = next(_objects(text), {})
        width, rows = len(first), 1
        for rows, _ in enumerate(filter(str.strip, text), 2):
            if rows % 1024 == 0:
                check_size(rows, width)
    if rows == 1:
        raise InputError(f"it is a single JSON object; {_ADVICE}")
    fields = _by_arrow(source, first) if options.encoding == "utf-8" else None
    return Cells(fields or _by_python(source, options.encoding), ["JSON Lines"])


def _by_arrow(source: Source, first: dict[str, Any]) -> list[Field] | None:
    """None if Arrow refuses it, or changes a cell: it takes text for dates, and rounds integers."""
    from pyarrow import json as arrow_json

    texts = [(key, pa.string()) for key, value in first.items() if isinstance(value, str)]
    with suppress(pa.ArrowException, UnicodeError), source.for_arrow() as stream:
        table = arrow_json.read_json(
            stream, parse_options=arrow_json.ParseOptions(explicit_schema=pa.schema(texts))
        )
        table.validate(full=True)
        table = pa.table(list(map(_with_fixed_size, table.columns)), table.column_names)
        fields = arrow_fields(table.select(list(dict.fromkeys([*first, *table.column_names]))))
        if not any(map(_may_be_changed, fields)):
            return fields
    return None


def _with_fixed_size(column: Arrow) -> Arrow:
    """Lists of numbers that are all as long, such as embeddings, are so many columns."""
    if not pa.types.is_list(column.type):
        return column
    kind, lengths = column.type.value_type, pc.list_value_length(column).drop_null().unique()
    has_numbers = pa.types.is_floating(kind) or pa.types.is_integer(kind)
    if not has_numbers or len(lengths) > 1:
        return column
    return column.cast(pa.list_(kind, lengths[0].as_py()))


def _may_be_changed(field: Field) -> bool:
    if pa.types.is_floating(field.array.type):
        return bool((np.abs(floats(field.array)) >= EXACT_WHOLE).any())
    return pa.types.is_timestamp(field.array.type)


def _objects(lines: Any) -> Iterator[dict[str, Any]]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        if not isinstance(row := _parsed(line), dict):
            raise InputError(f"line {number} is not a JSON object; {_ADVICE}")
        yield row


def _cells(row: dict[str, Any], above: Keys = ()) -> Iterator[tuple[Keys, Any]]:
    for key, value in row.items():
        if isinstance(value, dict):
            yield from _cells(value, (*above, key))
        else:
            yield (*above, key), value


def _fields(name: str, values: list[Any]) -> Iterator[Field]:
    """As in `_with_fixed_size`, a list of numbers may be several."""
    filled = [value for value in values if value is not None]
    lengths = {len(value) if isinstance(value, list) else 0 for value in filled}
    length = lengths.pop() if len(lengths) == 1 else 0
    if length and all(type(x) in (int, float, NoneType) for value in filled for x in value):
        check_size(len(values), length)
        for j in range(length):
            yield field_of_values(f"{name}_{j + 1}", [value and value[j] for value in values])
    else:
        yield field_of_values(name, values)


def _by_python(source: Source, encoding: str) -> list[Field]:
    rows: list[dict[Keys, Any]] = []
    found: dict[Keys, None] = {}
    with source.text(encoding) as text:
        for row in _objects(text):
            rows.append(dict(_cells(row)))
            found |= dict.fromkeys(rows[-1])
            check_size(len(rows), len(found))
    objects = {keys[:depth] for keys in found for depth in range(1, len(keys))}
    fields: list[Field] = []
    for keys in found:
        values = [row.get(keys) for row in rows]
        is_null_object = keys in objects and values.count(None) == len(values)
        if not is_null_object:
            fields += _fields(".".join(keys), values)
    return [
        field
        if field.typed_numbers is None or field.typed_numbers.any()
        else replace(field, text=Text.TYPED)
        for field in fields
    ]
