"""How people spell numbers and empty cells."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from subtui.model.errors import InputError

_SPREADSHEET_ERRORS = "#n/a", "#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!"
_NO_VALUE = "na", "n/a", "n.a.", "<na>", "nan", "null", "\\n"
_PLACEHOLDERS = "?", "-", "--", "---", "–", "—", ".", "..", "...", "…", ":"
EMPTY = ("", *_PLACEHOLDERS, *_NO_VALUE, *_SPREADSHEET_ERRORS)

# Removed before a cell is parsed: quotes that keep a spreadsheet from converting it, and units.
DECORATION = r"^'|^=\"|\"$|[$€£¥%]"
LIMIT = r"^(?:[<>]=?|[≤≥]) ?"  # before a number, as in <0.05
PADDED = "(0[0-9]+|[0-9]{16,})"  # digits that would not survive as a number
LIST = r"[0-9]{1,2}(?:, ?[0-9]{1,2})+"  # several answers to one question
GROUPING = " '’\u00a0\u202f"
HALF_WIDTH = {ord(each) + 0xFEE0: each for each in "0123456789.,+-%<>"}
_SPACE = " \u00a0\u202f"
_CLEAR_MAJORITY = 2  # times as many columns with one decimal mark as with the other


def pattern(decimal: str) -> str:
    """Matches a number with that decimal mark, with or without thousands separators.

    Fortran's exponent D needs a sign or a fraction, since 1D5 is as likely the name of a well.
    """
    groups = f"[{GROUPING}{'.' if decimal == ',' else ','}]"
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:{groups}[0-9]{{2,3}})*{groups}[0-9]{{3}})"
    fraction = rf"[{decimal}][0-9]*(?:[eEdD][-+]?[0-9]+)?"
    exponent = "(?:[eE][-+]?|[dD][-+])[0-9]+"
    digits = rf"(?:{whole}(?:{fraction}|{exponent})?|[{decimal}][0-9]+(?:[eEdD][-+]?[0-9]+)?)"
    return rf"^(?:[-+−]?[{_SPACE}]?(?:{digits}|(?i:inf|infinity))|\({digits}\)|{digits}-)$"


_DECORATION, _LIMIT, _LIST = re.compile(DECORATION), re.compile(LIMIT), re.compile(LIST)
_POINT, _COMMA = re.compile(pattern(".")), re.compile(pattern(","))
# Nearly all cells, for speed. Three digits after a point might be thousands, and are not plain.
_PLAIN = re.compile(r"-?[0-9]{1,20}(\.(?:[0-9]{1,2}|[0-9]{4,20}))?")
_LONGEST = 400  # characters; a float written out in full has fewer


def marks(cell: str) -> str:
    """The decimal marks under which the cell is a number."""
    if plain := _PLAIN.fullmatch(cell):
        return "." if plain[1] else ".,"
    if len(cell := cell.strip()) > _LONGEST:
        return ""
    cell = _DECORATION.sub("", cell if cell.isascii() else cell.translate(HALF_WIDTH))
    cell = _LIMIT.sub("", cell.strip())
    return ("." if _POINT.match(cell) else "") + ("," if _COMMA.match(cell) else "")


def is_empty(cell: str) -> bool:
    return cell.strip().lower() in EMPTY


def is_word(cell: str) -> bool:
    return not is_empty(cell) and not marks(cell)


def decimal_mark(columns: Iterable[Sequence[str]], is_point_usual: bool) -> str | None:
    """The one mark of a file, from some cells of each column. None if no cell shows one.

    Where it could be either, it is a point if that `is_point_usual` here, and else an error.
    """
    voters: dict[str, list[list[str]]] = {".": [], ",": [], ".,": []}
    for column in columns:
        cells = [cell.strip() for cell in column if "." in cell or "," in cell]
        found = Counter(map(marks, cells))
        mark = "." if found["."] >= found[","] else ","
        if found[mark] + found[".,"] > found[""] and not _has_long_lists(cells):
            voters[mark if found[mark] else ".,"].append(cells)
    points, commas = voters["."], voters[","]
    if points:
        commas = [cells for cells in commas if not all(map(_is_rising_list, cells))]
    if points and len(points) >= _CLEAR_MAJORITY * len(commas):
        return "."
    if commas and len(commas) >= _CLEAR_MAJORITY * len(points):
        return ","
    unclear = [cell for cells in commas or voters[".,"] for cell in cells if "," in cell]
    if not unclear:
        return None
    if is_point_usual:
        return "."
    cause = f"but {points[0][0]!r} has a point" if points else "or thousands"
    raise InputError(
        f"the comma in {unclear[0]!r} may mark decimals {cause}; say --decimal , or --decimal ."
    )


def _has_long_lists(cells: Sequence[str]) -> bool:
    return any(cell.count(",") > 1 and _LIST.fullmatch(cell) for cell in cells)


def _is_rising_list(cell: str) -> bool:
    if not _LIST.fullmatch(cell):
        return False
    first, second, *_ = map(int, cell.split(","))
    return first < second
