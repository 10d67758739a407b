"""Weka's ARFF, dense or sparse: a header of declarations, then rows."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import pyarrow as pa

from subtui.files.cells import NO_ROWS_IN_FILE
from subtui.files.fields import Cells, Field
from subtui.files.frames import DECLARED
from subtui.files.options import MAX_LINE, ReadOptions, check_size
from subtui.files.originals import Unparsed
from subtui.files.parser import Parser
from subtui.files.source import Source
from subtui.model.errors import InputError
from subtui.model.text import count

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)", re.IGNORECASE)
_QUOTE_OR_COMMENT = re.compile(rf"(?<![^\s,{{])(?:{_QUOTED})|(%)")
_WEIGHT = re.compile(r"(?<=[\s,}])\{\s*[-+.\deE]+\s*\}$")
_WORD = re.compile(rf"{_QUOTED}|[^\s,]+")  # as Weka parts a line
_CELL = re.compile(rf"(?:^|,)\s*({_QUOTED}|[^,]*)\s*")  # as people do, who leave out quotes
_NEEDS_CARE = re.compile(r"""[\s'"%{?]""")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_CHECKED_ROWS = 1024  # between looks at the limits

type Lines = Iterator[tuple[int, str]]


class _Attribute(NamedTuple):
    name: str
    is_numeric: bool
    classes: list[str]


def is_arff(lines: list[str]) -> bool:
    return any(line.lstrip().lower().startswith(("@relation", "@attribute")) for line in lines)


def read_arff(source: Source, options: ReadOptions) -> Cells:
    notes = ["ARFF"]
    with source.text(options.encoding) as text:
        stripped = ((number, _uncommented(line)) for number, line in enumerate(text, 1))
        lines = ((number, line) for number, line in stripped if line)
        attributes = _declarations(lines)
        plain = _as_csv(lines, attributes, notes)
    held = replace(source, data=plain, packing=None)
    parser = Parser(held, len(attributes), longest_line=MAX_LINE)
    texts = [j for j, attribute in enumerate(attributes) if not attribute.is_numeric]
    try:
        arrays = parser.columns(texts, True, ".", ["", *options.na])
    except pa.ArrowInvalid as error:
        raise _no_number(error, attributes) from None
    fields = [
        Field(name, array, original=Unparsed(parser, j))
        if is_numeric
        else Field(name, array, role=DECLARED if classes else None, declared=classes)
        for j, ((name, is_numeric, classes), array) in enumerate(
            zip(attributes, arrays, strict=True)
        )
    ]
    return Cells(fields, notes)


def _no_number(error: Exception, attributes: list[_Attribute]) -> InputError:
    if found := re.search(r"column #(\d+).*invalid value ('.*')", str(error), re.DOTALL):
        name = attributes[int(found[1])].name
        return InputError(f"the numeric column {name!r} holds {found[2][:40]}; --na makes it empty")
    return InputError(f"it is not sound ARFF: {error}")


def _uncommented(line: str) -> str:
    if "%" in line:
        comments = (each for each in _QUOTE_OR_COMMENT.finditer(line) if each[1])
        line = line[: next((each.start() for each in comments), None)]
    return line.strip()


def _unquoted(word: str) -> str:
    if word[:1] not in ("'", '"') or not re.fullmatch(_QUOTED, word):
        return word
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), word[1:-1])


def _declarations(lines: Lines) -> list[_Attribute]:
    attributes: list[_Attribute] = []
    for number, line in lines:
        if line.lower().startswith("@data") and attributes:
            return attributes
        if not line.lower().startswith("@attribute"):
            continue
        found = _ATTRIBUTE.fullmatch(line)
        kind = found[2] if found else ""
        listing = kind.strip("{} \t") if kind.startswith("{") else ""
        classes = _cells(listing) if "," in listing else _WORD.findall(listing)
        is_numeric = kind.lower().startswith(("numeric", "real", "integer"))
        if not found or not (classes or is_numeric or kind.lower().startswith(("string", "date"))):
            raise InputError(f"line {number} is not a numeric, nominal, string or date column")
        attributes.append(_Attribute(_unquoted(found[1]), is_numeric, [*map(_unquoted, classes)]))
        check_size(0, len(attributes))
    raise InputError("the ARFF file lacks @attribute lines or @data")


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in _CELL.findall(line)]


def _for_csv(word: str) -> str:
    """Only a bare question mark is an empty cell."""
    return '""' if word == "?" else '"' + _unquoted(word).replace('"', '""') + '"'


def _omitted(attribute: _Attribute) -> str:
    """What a sparse row means by leaving it out. Text and dates have no zero."""
    if attribute.classes:
        return '"' + attribute.classes[0].replace('"', '""') + '"'
    return "0" if attribute.is_numeric else '""'


def _as_csv(lines: Lines, attributes: list[_Attribute], notes: list[str]) -> bytes:
    width, plain = len(attributes), io.StringIO()
    omitted = list(map(_omitted, attributes))
    rows = weighted = 0
    for rows, (number, line) in enumerate(lines, 1):
        if _NEEDS_CARE.search(line) or line.count(",") != width - 1:
            line, weights = _WEIGHT.subn("", line)
            weighted += weights
            if line.startswith("{"):
                line = ",".join(_sparse_row(number, line, omitted))
            else:
                line = ",".join(map(_for_csv, _dense_row(number, line, width)))
        plain.write(line + "\n")
        if rows % _CHECKED_ROWS == 0:
            check_size(rows, width)
    if not rows:
        raise InputError(NO_ROWS_IN_FILE)
    if weighted:
        notes.append(f"the weights of {count(weighted, 'row')} are not used")
    return plain.getvalue().encode(errors="replace")


def _dense_row(number: int, line: str, width: int) -> list[str]:
    if len(words := _WORD.findall(line)) == width:
        return words
    if len(cells := _cells(line)) >= width and not any(cells[width:]):
        return cells[:width]
    raise InputError(f"line {number} has {count(len(words), 'value')} for {width} attributes")


def _sparse_row(number: int, line: str, omitted: list[str]) -> list[str]:
    words, cells = _WORD.findall(line.rstrip(", \t").strip("{}")), list(omitted)
    if len(words) % 2:
        raise InputError(f"line {number} is not pairs of a column's number and a value")
    for index, word in zip(words[::2], words[1::2], strict=True):
        if not (index.isdecimal() and len(index) < 10 and int(index) < len(cells)):
            raise InputError(f"line {number} names a column {index[:20]!r} that is not declared")
        cells[int(index)] = _for_csv(word)
    return cells
