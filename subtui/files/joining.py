"""A sheet of annotations, joined to a table by the identifiers that they share."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from subtui.files.arrow import from_numpy
from subtui.files.originals import Kept, as_written, original_cells
from subtui.model.arrays import Array
from subtui.model.column import Column, Reason, Role
from subtui.model.errors import InputError
from subtui.model.table import Table
from subtui.model.text import count, unused_name

_MOST_KEYS = 50  # columns of the sheet that are tried
_WHOLE = re.compile(r"0*([0-9]+?)(?:\.0*)?")


class _Match(NamedTuple):
    """For each row of the table a line of the sheet, or -1."""

    own: Column
    theirs: Column
    lines: Array


def joined(table: Table, sheet: Sequence[Column], sheet_name: str) -> Table:
    """With the sheet's other columns as labels, and notes on what did not match."""
    names = {column.name.casefold() for column in sheet}
    keys = [c for c in table.underived().columns if c.role is Role.ID or c.name.casefold() in names]
    keys = [key for key in keys if key.role is not Role.FEATURE or not (key.values % 1 > 0).any()]
    if not keys:
        raise InputError(f"{table.name} has no identifiers to join it by; name them with --id")
    matches = [
        _match(own, theirs)
        for own in map(as_written, keys[:_MOST_KEYS])
        for theirs in sheet[:_MOST_KEYS]
        if _may_match(own, theirs)
    ]
    believed = (match for match in matches if not _is_belied(match, matches))
    best = max(believed, key=_merit, default=None)
    if best is None or (best.lines < 0).all():
        raise InputError(
            f"none of its columns has the {keys[0].name} of {table.name}, such as "
            f"{as_written(keys[0]).cell(table.filled_rows[0])!r}"
        )
    others = [column for column in sheet if column.name != best.theirs.name]
    _require_header(best)
    _require_one_line_each(best, others)
    taken, added = {column.name for column in table.columns}, []
    for column, cells in zip(others, original_cells(others), strict=True):
        taken.add(name := unused_name(column.name, taken, "{}_{}"))
        store = np.append(column.values, np.nan if column.numeric else np.int32(-1))[best.lines]
        original = Kept(cells.take(from_numpy(best.lines, best.lines < 0)))
        added.append(
            _without_unused(replace(column, name=name, store=store, original=original, codes=()))
        )
    added = [replace(c, role=Role.LABEL, reason=Reason.WITH_OPTION, is_joined=True) for c in added]
    notes = (*table.notes, *_report(best, table, sheet_name, len(added)))
    return replace(table, columns=(*table.columns, *added), notes=notes)


def _may_match(own: Column, theirs: Column) -> bool:
    """Small numbers meet by chance, so numbers only match by name or as the sheet's identifiers."""
    is_namesake = own.name.casefold() == theirs.name.casefold()
    return is_namesake or (own.role is Role.ID and (not theirs.numeric or theirs.role is Role.ID))


def _keys(column: Column) -> tuple[Array, list[str]]:
    codes, names = column.categories
    return codes, [name.strip() for name in names]


def _folded(name: str) -> str:
    """A spreadsheet makes 7 of 007, and pandas makes 7.0 of it."""
    whole = _WHOLE.fullmatch(name)
    return whole[1] if whole else name.casefold()


def _match(own: Column, theirs: Column) -> _Match:
    """Also in another spelling, where that leaves no doubt."""
    (codes, names), (their_codes, their_names) = _keys(own), _keys(theirs := as_written(theirs))
    first_lines = {
        their_names[code]: line for line, code in reversed([*enumerate(their_codes)]) if code >= 0
    }
    folded = {_folded(name): line for name, line in first_lines.items()}
    has_own_spellings = len(set(map(_folded, names))) < len(names)
    if len(folded) < len(first_lines) or has_own_spellings:
        folded = {}
    lines = [first_lines.get(name, folded.get(_folded(name), -1)) for name in names]
    return _Match(own, theirs, np.array([*lines, -1])[codes])


def _counts_lines(column: Column) -> bool:
    codes, names = _keys(column)
    if (codes < 0).any() or not all(name.isdecimal() for name in names):
        return False
    return bool((np.diff(np.array(names, float)[codes]) == 1).all())


def _is_belied(match: _Match, matches: Sequence[_Match]) -> bool:
    """Whether it pairs mere line numbers, as R and pandas write them, against an identifier."""
    if not (_counts_lines(match.own) and _counts_lines(match.theirs)):
        return False
    for other in matches:
        is_namesake = other.own.name.casefold() == other.theirs.name.casefold()
        is_text = not all(name.isdecimal() for name in _keys(other.own)[1])
        if other.own.role is Role.ID and (is_namesake or is_text):
            codes = other.theirs.categories[0]
            in_both = (match.lines >= 0) & (other.lines >= 0)
            if (codes[match.lines] != codes[other.lines])[in_both].any():
                return True
    return False


def _merit(match: _Match) -> tuple[int, bool]:
    """The lines that it uses; then whether the columns have one name."""
    used = len(np.unique(match.lines[match.lines >= 0]))
    return used, match.own.name.casefold() == match.theirs.name.casefold()


def _require_header(match: _Match) -> None:
    codes, names = _keys(match.own)
    unmatched = {names[code] for code in codes[(match.lines < 0) & (codes >= 0)]}
    if match.theirs.name in unmatched:
        raise InputError(
            f"its first line has the {match.own.name} {match.theirs.name!r}; "
            "give it a line of column names"
        )


def _require_one_line_each(match: _Match, others: Sequence[Column]) -> None:
    codes = match.theirs.categories[0]
    _, firsts, inverse = np.unique(codes, return_index=True, return_inverse=True)
    first = firsts[inverse]
    is_used = np.isin(first, match.lines)
    for column in others:
        if len(lines := np.flatnonzero(is_used & (column.comparable != column.comparable[first]))):
            raise InputError(
                f"it has the {match.theirs.name} {match.theirs.cell(lines[0])!r} on several lines, "
                f"which differ in {column.name!r}"
            )


def _without_unused(column: Column) -> Column:
    """A value that only unmatched lines have is no class of the table."""
    if column.levels is None:
        return column
    used, codes = np.unique(np.append(column.values, -1), return_inverse=True)
    levels = [column.levels[code] for code in used[1:]]
    return replace(column, store=(codes[:-1] - 1).astype(np.int32), levels=levels)


def _report(match: _Match, table: Table, sheet_name: str, added: int) -> list[str]:
    notes = [f"joined {count(added, 'column')} of {sheet_name} by {match.own.name}"]
    lacking = table.filled_rows[match.lines[table.filled_rows] < 0]
    codes = match.theirs.categories[0]
    spare = np.flatnonzero(~np.isin(codes, codes[match.lines[match.lines >= 0]]) & (codes >= 0))
    for rows, column, what in (
        (lacking, match.own, f"not in {sheet_name}"),
        (spare, match.theirs, f"of {sheet_name} not in {table.name}"),
    ):
        if len(rows):
            some = ", ".join(column.cell(row) or "(empty)" for row in rows[:3])
            notes.append(
                f"{count(len(rows), 'row')} {what}: {some}{', …' if len(rows) > 3 else ''}"
            )
    return notes
