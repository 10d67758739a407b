"""How people spell numbers and empty cells."""

import re
from collections.abc import Iterable

from subtui.model.errors import InputError

EMPTY: tuple[str, ...] = (
    "",
    "na",
    "n/a",
    "n.a.",
    "#n/a",
    "nan",
    "null",
    "?",
    "-",
    "--",
    "–",
    "—",
    ".",
    "\\n",
)
EMPTY += ("#div/0!", "#value!", "#num!", "#ref!", "<na>")

# Removed before a cell is parsed: quotes that keep a spreadsheet from converting it, and units.
DECORATION = r"^'|^=\"|\"$|[$€£¥%]"
CODE = "(0[0-9]+|[0-9]{16,})"  # digits that would not survive as a number
GROUPING = " '’\u00a0\u202f"
HALF_WIDTH = {ord(each) + 0xFEE0: each for each in "0123456789.,+-%"}
_SPACE = " \u00a0\u202f"


def pattern(decimal: str) -> str:
    """Matches a number with that decimal mark, with or without thousands separators."""
    groups = f"[{GROUPING}{'.' if decimal == ',' else ','}]"
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:{groups}[0-9]{{2,3}})*{groups}[0-9]{{3}})"
    digits = rf"(?:{whole}(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][-+]?[0-9]+)?"
    return rf"^(?:[-+−]?[{_SPACE}]?(?:{digits}|(?i:inf|infinity))|\({digits}\)|{digits}-)$"


_DECORATION = re.compile(DECORATION)
_POINT, _COMMA = re.compile(pattern(".")), re.compile(pattern(","))


def marks(cell: str) -> str:
    """The decimal marks under which the cell is a number."""
    cell = _DECORATION.sub("", cell if cell.isascii() else cell.translate(HALF_WIDTH)).strip()
    return ("." if _POINT.match(cell) else "") + ("," if _COMMA.match(cell) else "")


def is_empty(cell: str) -> bool:
    return cell.strip().lower() in EMPTY


def decimal_mark(cells: Iterable[str], otherwise: str | None) -> str:
    """The mark that the cells show. If they could have either, `otherwise`, or else an error."""
    votes, unclear = {".": 0, ",": 0}, ""
    for cell in cells:
        if "." in cell or "," in cell:
            found = marks(cell)
            if len(found) == 1:
                votes[found] += 1
            elif found and "," in cell:
                unclear = cell
    if any(votes.values()):
        return max(votes, key=votes.__getitem__)
    if unclear and otherwise is None:
        raise InputError(
            f"the comma in {unclear.strip()!r} may mark decimals or thousands; "
            "say --decimal , or --decimal ."
        )
    return otherwise or "."
