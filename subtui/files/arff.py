"""Weka's ARFF, dense or sparse: a header of declarations, then comma-separated rows."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from subtui.files.cells import Cells
from subtui.files.delimited import HEAD_LINES, parse_records
from subtui.files.layout import Layout, Record
from subtui.files.options import ReadOptions, check_size
from subtui.files.source import Source
from subtui.model.errors import InputError

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)", re.IGNORECASE)
_VALUE = re.compile(rf"(?:^|,)\s*((?:\d+\s+)?(?:{_QUOTED})|[^,]*)\s*")


def is_arff(lines: list[str]) -> bool:
    return any(line.lstrip().lower().startswith(("@relation", "@attribute")) for line in lines)


def _unquote(text: str) -> str:
    text = text.strip()
    return re.sub(r"\\(.)", r"\1", text[1:-1]) if re.fullmatch(_QUOTED, text) else text


def _values(line: str) -> list[str]:
    if "'" in line or '"' in line:
        return [_unquote(value) for value in _VALUE.findall(line)]
    return line.split("," if "," in line else None)


def read_arff(source: Source, options: ReadOptions) -> Cells:
    with source.text(options.encoding) as text:
        stripped = ((number, line.strip()) for number, line in enumerate(text, 1))
        lines = ((number, line) for number, line in stripped if line and line[0] != "%")
        names, kinds = _declarations(lines)
        check_size(0, len(names))
        omitted = [_values(kind.strip("{}"))[0] if kind[0] == "{" else "0" for kind in kinds]
        body = (_record(number, line, omitted) for number, line in lines)
        first = list(islice(body, HEAD_LINES))
        layout, notes = Layout(names, 0, [cells for _, cells in first], []), ["ARFF"]
        table = parse_records(chain(first, body), layout, ".", options, notes)
    nominal = {
        j: [v.strip() for v in _values(kind.strip("{}"))]
        for j, kind in enumerate(kinds)
        if kind[0] == "{"
    }
    return Cells(names, table.columns, notes, nominal=nominal)


def _declarations(lines: Iterator[tuple[int, str]]) -> tuple[list[str], list[str]]:
    names: list[str] = []
    kinds: list[str] = []
    for number, line in lines:
        if line.lower().startswith("@data") and names:
            return names, kinds
        if line.lower().startswith("@attribute"):
            found = _ATTRIBUTE.fullmatch(line)
            if not found or re.match(r"relational|\{\s*\}", found[2], re.IGNORECASE):
                raise InputError(f"line {number} is not a numeric, nominal, string or date column")
            names.append(_unquote(found[1]))
            kinds.append(found[2])
    raise InputError("the ARFF file lacks @attribute lines or @data")


def _record(number: int, line: str, omitted: list[str]) -> Record:
    if line[0] != "{":
        return number, _values(line)
    cells = list(omitted)
    for pair in filter(None, _VALUE.findall(line.strip("{} "))):
        index, _, value = pair.strip().partition(" ")
        if not index.isdecimal() or int(index) >= len(cells):
            raise InputError(f"line {number} names a column {index!r} that is not declared")
        cells[int(index)] = _unquote(value)
    return number, cells
