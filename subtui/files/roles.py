"""Which columns are measurements, and which only name or classify the rows."""

import re
from dataclasses import replace

import numpy as np

from subtui.files.options import ReadOptions
from subtui.model.arrays import Array
from subtui.model.column import Column, Reason, Role
from subtui.model.errors import InputError
from subtui.model.table import Table

_ID_ENDINGS = {"id", "uid", "uuid", "key", "no", "nr", "number", "code", "zip", "zipcode", "serial"}
_ID_NAMES = {"index", "idx", "row", "rowid", "rownames", "#", "unnamed 0", "postcode", "phone"}
_CLASS_WORDS = {"class", "label", "target", "type", "category", "group", "cluster", "species"}
_CLASS_WORDS |= {"classes", "labels", "kind", "variety", "cultivar", "outcome", "diagnosis"}
_DAYS = [(1e4, 8e4), (1.8e7, 2.2e7)]  # a spreadsheet's, and YYYYMMDD
_UNIX_TIMES = [(1e8, 5e9), (1e11, 5e12)]  # in seconds and in milliseconds
_DATE_RANGES = dict.fromkeys(("date", "datum", "datetime", "timestamp"), _DAYS + _UNIX_TIMES)
_DATE_RANGES |= dict.fromkeys(("created", "dt"), _UNIX_TIMES)  # which also name measurements
_MAX_CLASSES = 100
_LOOKED_AT = 5000  # rows


def infer_roles(table: Table) -> Table:
    """Give a role to each column that has none yet. Blank rows count for nothing."""
    start = table.filled_rows[:_LOOKED_AT]
    sizes = [np.fmax.reduce(np.abs(c.store[start])) for c in table.columns[:200] if c.numeric]
    usual = float(np.median([size for size in sizes if size > 0] or [0]))
    columns = (
        column if column.reason else column.given(*_infer(column, len(table.blank), j == 0, usual))
        for j, column in enumerate(table.columns)
    )
    return replace(table, columns=tuple(columns))


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+|#", re.sub(r"([a-z])([A-Z])", r"\1 \2", name).lower()) or [""]


def is_named_like_identifier(name: str) -> bool:
    words = _words(name)
    return words[-1] in _ID_ENDINGS or words[0] == "id" or " ".join(words) in _ID_NAMES


def _infer(column: Column, blank: int, first: bool, usual: float) -> tuple[Role, str]:
    """`blank` is the number of blank rows, and `usual` the size of the table's numbers."""
    present = column.size - column.missing
    if not present:
        return Role.IGNORED, "empty"
    words, named_id = _words(column.name), is_named_like_identifier(column.name)
    if column.levels is not None:
        distinct = len(column.levels)
        if distinct == 1 and column.missing == blank:
            return Role.IGNORED, "constant"
        if distinct >= 0.9 * (column.size - blank) or (named_id and distinct > 0.2 * present):
            return Role.ID, "text that names the rows"
        return Role.LABEL, Reason.TEXT
    low, high = column.extent
    if low == high:
        return Role.IGNORED, "constant"
    if -1e-14 < low < 0 < high < 1e-14 and usual > 1e-4:
        return Role.IGNORED, "rounding noise around zero"
    if any(a < low and high < b for word in words for a, b in _DATE_RANGES.get(word, ())):
        return Role.LABEL, "dates written as numbers"
    start = _first_filled(column)
    if (start != np.round(start)).any():
        return (Role.ID, "named like an identifier") if words == ["id"] else (Role.FEATURE, "")
    return _infer_whole(column, start, first)


def _first_filled(column: Column) -> Array:
    for rows in _LOOKED_AT, 4 * _LOOKED_AT, _LOOKED_AT + column.missing:  # it may be on disk
        start = column.store[:rows]
        if len(start := start[~np.isnan(start)]) >= min(_LOOKED_AT, column.size - column.missing):
            break
    return start[:_LOOKED_AT]


def _infer_whole(column: Column, start: Array, first: bool) -> tuple[Role, str]:
    words, named_id = _words(column.name), is_named_like_identifier(column.name)
    present, span = column.size - column.missing, column.extent[1] - column.extent[0]
    distinct, steps = len(np.unique(start)), np.diff(start)
    few = distinct <= _MAX_CLASSES and 2 * distinct <= len(start)
    unique = distinct == len(start) >= 8
    if named_id or (unique and len(words[-1]) > 5 and words[-1].endswith("id") and first):
        return (Role.LABEL, "named like a code") if few else (Role.ID, "named like an identifier")
    classed = words[-1] in _CLASS_WORDS or words[0] in ("label", "class", "target")
    if classed and distinct <= _MAX_CLASSES and distinct < len(start) and span <= 1e4:
        return Role.LABEL, "named like a class"
    if len(steps) >= 7 and np.mean(steps == 1) >= 0.8:
        return (Role.LABEL if few else Role.ID), "counts the rows"
    if unique and present >= 30 and span < 1.2 * present:
        return Role.ID, "numbers the rows"
    if unique and first and len(start) >= 20 and (steps > 0).all():
        return Role.ID, "rises with every row"
    if (
        unique
        and first
        and len(start) >= 20
        and start.min() >= 1e6
        and np.ptp(np.floor(np.log10(start))) == 0
    ):
        return Role.ID, "long, unique numbers"
    return Role.FEATURE, ""


def apply_options(table: Table, options: ReadOptions) -> Table:
    """Override the inferred roles."""
    if options.columns:
        chosen = table.match(options.columns)
        globbed = any(set(text) & set("*?") for text in options.columns)
        if globbed:  # a glob picks among what is searched; only a name overrides a role
            parts = [part for text in options.columns for part in text.split(",")]
            named = table.match(part for part in parts if not set(part) & set("*?"))
            usual = {*named, *table.features, *table.texts}
            chosen = [j for j in chosen if j in usual]
        for role, searched in (Role.IGNORED, table.features), (Role.LABEL, table.texts):
            table = table.with_roles(set(searched) - set(chosen), role, Reason.NOT_IN_COLUMNS)
        table = _with_numbers(table, chosen)
        numbers = [j for j in chosen if table.columns[j].numeric]
        table = table.with_roles(chosen, Role.LABEL, Reason.COLUMNS_OPTION)
        table = table.with_roles(numbers, Role.FEATURE, Reason.COLUMNS_OPTION)
    for patterns, role, reason in (
        (options.exclude, Role.IGNORED, Reason.EXCLUDE_OPTION),
        (options.id, Role.ID, Reason.ID_OPTION),
        (options.label, Role.LABEL, Reason.LABEL_OPTION),
    ):
        table = table.with_roles(table.match(patterns), role, reason)
    return _with_replicates(table, options.replicates) if options.replicates else table


def _with_replicates(table: Table, name: str) -> Table:
    position = table.find(name)
    role = Role.ID if table.columns[position].role is Role.ID else Role.LABEL
    table = table.with_roles([position], role, Reason.REPLICATES_OPTION)
    units, rows = len(np.unique(table.units[table.rows])), len(table.rows)
    if units in (1, rows):
        cause = "is the same in all rows" if units == 1 else "differs in every row"
        raise InputError(f"--replicates needs a column that names units, and {name!r} {cause}")
    note = f"{rows:,} rows are replicates of {units:,} units, by {table.columns[position].name}"
    return replace(table, notes=(*table.notes, note))


def _with_numbers(table: Table, positions: list[int]) -> Table:
    """Padded digits, and numbers stored as text, are text until they are named as measurements."""
    columns = list(table.columns)
    for j in positions:
        if columns[j].levels:
            from subtui.files.converting import spelled_numbers

            columns[j] = spelled_numbers(columns[j])
    return replace(table, columns=tuple(columns))


def require_columns(table: Table) -> None:
    """Numbers, or text that discovery may take as categories."""
    if table.texts or table.features:
        return
    if len(table.filled_rows) == 1:
        raise InputError("it has only one row, and it takes several to make groups")
    require_features(table)


def require_features(table: Table) -> None:
    if table.features:
        return
    numeric = [column for column in table.columns if column.numeric]
    if not numeric:
        raise InputError("there is no numeric column")
    why = ", ".join(f"{column.name!r}: {column.reason}" for column in numeric[:3])
    raise InputError(f"no numeric column is left to search ({why}); name some with --columns")
