"""JSON Lines: an object for each row."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from subtui.files.arrow import floats
from subtui.files.fields import EXACT_WHOLE, Cells, Field, Text, field_of_values
from subtui.files.frames import arrow_fields
from subtui.files.options import ReadOptions, check_size
from subtui.files.source import Source
from subtui.model.errors import InputError


def is_json(lines: list[str]) -> bool:
    """Whether the text begins with an object, or with a list of them."""
    start = "".join("".join(lines[:3]).split())
    return start.removeprefix("[").startswith('{"')


def read_json_lines(source: Source, options: ReadOptions) -> Cells:
    with source.text(options.encoding) as text:
        first = next(_objects(text), {})
        width = len(first)
        for rows, _ in enumerate(text, 2):
            if rows % 1024 == 0:
                check_size(rows, width)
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
        fields = arrow_fields(table.select(list(dict.fromkeys([*first, *table.column_names]))))
        if not any(map(_may_be_changed, fields)):
            return fields
    return None


def _may_be_changed(field: Field) -> bool:
    if pa.types.is_floating(field.array.type):
        return bool((np.abs(floats(field.array)) >= EXACT_WHOLE).any())
    return pa.types.is_timestamp(field.array.type)


def _objects(lines: Any) -> Iterator[dict[str, Any]]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
        except ValueError, RecursionError:
            row = None
        if not isinstance(row, dict):
            raise InputError(f"line {number} is not a JSON object; JSON Lines has one on each line")
        yield row


def _cells(row: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in row.items():
        if isinstance(value, dict):
            yield from _cells(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _by_python(source: Source, encoding: str) -> list[Field]:
    rows: list[dict[str, Any]] = []
    names: dict[str, None] = {}
    with source.text(encoding) as text:
        for row in _objects(text):
            rows.append(dict(_cells(row)))
            names |= dict.fromkeys(rows[-1])
            check_size(len(rows), len(names))
    fields = (field_of_values(name, [row.get(name) for row in rows]) for name in names)
    return [
        field
        if field.typed_numbers is None or field.typed_numbers.any()
        else replace(field, text=Text.TYPED)
        for field in fields
    ]
