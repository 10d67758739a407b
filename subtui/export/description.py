"""How a table was read."""

from typing import Any

import numpy as np

from subtui.export.summaries import Grid
from subtui.geometry.prepare import Prepared
from subtui.model.column import Column, Role
from subtui.model.progress import counted
from subtui.model.text import count, digits_for, number

_OVERFLOWING = 1e290  # a sum of such numbers may be infinite


def description(prepared: Prepared) -> dict[str, Any]:
    table = prepared.table
    columns = (_column(prepared, j) for j in range(len(table.columns)))
    return {
        "name": table.name,
        "rows": len(table.rows),
        "notes": list(table.notes),
        "columns": list(counted("describing", columns, len(table.columns))),
    }


def _column(prepared: Prepared, position: int) -> dict[str, Any]:
    table, column = prepared.table, prepared.table.columns[position]
    cells = column if table.is_whole else column.take(table.rows)
    has_numbers = column.numeric and cells.missing < cells.size and not column.is_excluded
    searched = column.role is Role.FEATURE
    return {
        "name": column.name,
        "role": str(column.role),
        "missing": cells.missing,
        "min": cells.extent[0] if has_numbers else None,
        "max": cells.extent[1] if has_numbers else None,
        "mean": _mean(cells) if has_numbers else None,
        "reason": column.reason,
        "preparation": prepared.transform(position).description if searched else None,
        "notes": [] if column.is_excluded else list(column.notes),
    }


def _mean(column: Column) -> float:
    values, size = column.values, max(map(abs, column.extent))
    values = values[~np.isnan(values)] if column.missing else values
    return float((values / size).mean() * size if size > _OVERFLOWING else values.mean())


def headline(found: dict[str, Any]) -> str:
    searched = sum(column["role"] == "feature" for column in found["columns"])
    size = f"{count(found['rows'], 'row')}, {count(len(found['columns']), 'column')}"
    return f"{found['name']}: {size}, {searched:,} searched"


def columns_grid(found: dict[str, Any]) -> Grid:
    header = ["column", "role", ">empty", ">min", ">max", ">mean", "why, or preparation"]
    return Grid(header, list(map(_row, found["columns"])))


def _row(column: dict[str, Any]) -> list[str]:
    figures = ["", "", ""]
    if column["min"] is not None:
        digits = digits_for(column["min"], column["max"])
        figures = [number(column[key], digits) for key in ("min", "max", "mean")]
    remarks = [*column["notes"], column["preparation"] or column["reason"]]
    return [column["name"], column["role"], f"{column['missing']:,}", *figures, "; ".join(remarks)]
