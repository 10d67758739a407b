"""How a table was read."""

from typing import Any

import numpy as np

from subtui.api.request import Request
from subtui.geometry.prepare import Prepared
from subtui.model.table import Role


def describe(data: Any, **options: Any) -> dict[str, Any]:
    """The number of rows, and each column's role, range and preparation."""
    prepared = Request.of(options).prepared(data)
    table = prepared.table
    return {
        "name": table.name,
        "rows": len(table.rows),
        "notes": list(table.notes),
        "columns": [_column(prepared, j) for j in range(len(table.columns))],
    }


def _column(prepared: Prepared, position: int) -> dict[str, Any]:
    table, column = prepared.table, prepared.table.columns[position]
    rows = slice(None) if table.kept is None else table.kept
    empty = column.empty[rows]
    values = column.values[rows][~empty] if column.missing else column.values[rows]
    numbers = column.numeric and len(values) > 0
    size = float(max(-values.min(), values.max())) if numbers else 0
    scale = size if size > 1e290 else 1.0  # or the sum would overflow
    searched = column.role is Role.FEATURE
    return {
        "name": column.name,
        "role": str(column.role),
        "missing": int(np.count_nonzero(empty)),
        "min": float(values.min()) if numbers else None,
        "max": float(values.max()) if numbers else None,
        "mean": float((values / scale).mean() * scale) if numbers else None,
        "reason": column.reason,
        "preparation": prepared.transform(position).description if searched else None,
        "notes": list(column.notes),
    }
