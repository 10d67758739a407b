"""How a table was read."""

from typing import Any

from subtui.export.summaries import Grid
from subtui.geometry.prepare import Prepared
from subtui.model.column import Role
from subtui.model.text import count, digits_for, number


def description(prepared: Prepared) -> dict[str, Any]:
    table = prepared.table
    return {
        "name": table.name,
        "rows": len(table.rows),
        "notes": list(table.notes),
        "columns": [_column(prepared, j) for j in range(len(table.columns))],
    }


def _column(prepared: Prepared, position: int) -> dict[str, Any]:
    table, column = prepared.table, prepared.table.columns[position]
    cells = column.take(slice(None) if table.is_whole else table.rows)
    values = cells.values[~cells.empty] if column.missing else cells.values
    numbers = column.numeric and len(values) > 0 and not column.is_excluded
    size = float(max(-values.min(), values.max())) if numbers else 0
    scale = size if size > 1e290 else 1.0  # or the sum would overflow
    searched = column.role is Role.FEATURE
    return {
        "name": column.name,
        "role": str(column.role),
        "missing": len(cells.values) - len(values),
        "min": float(values.min()) if numbers else None,
        "max": float(values.max()) if numbers else None,
        "mean": float((values / scale).mean() * scale) if numbers else None,
        "reason": column.reason,
        "preparation": prepared.transform(position).description if searched else None,
        "notes": [] if column.is_excluded else list(column.notes),
    }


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
