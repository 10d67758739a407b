"""How a table was read."""

from typing import Any

from subtui.api.request import Request
from subtui.export.description import description


def describe(data: Any, **options: Any) -> dict[str, Any]:
    """The number of rows, and each column's role, range and preparation."""
    return description(Request.of(options).start(data, needs_numbers=False).stage.prepared)
