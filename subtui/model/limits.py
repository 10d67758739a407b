"""Limits that several layers have to know, and the screen before anything heavy is imported."""

from subtui.model.errors import InputError

MAX_CELLS = 1_000_000_000  # in memory at once: 8 GB
MAX_EXPRESSION = 100_000  # characters: room for a list of some thousand identifiers


def require_room(rows: int, columns: int) -> None:
    """For work that holds all its cells at once, even those of a table on disk."""
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"this takes {rows:,} × {columns:,} cells in memory, and the limit is {MAX_CELLS:,}; "
            "narrow it with --where or --columns"
        )
