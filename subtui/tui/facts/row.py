"""All the cells of one row."""

from subtui.model.column import Column
from subtui.model.table import Table
from subtui.model.text import number
from subtui.tui.dialogs import Reader

_LISTED = 2000  # columns; nobody scrolls through more


def row_reader(table: Table, row: int) -> Reader:
    cells = (f"{column.name}: {column.cell(row)}" for column in table.columns[:_LISTED])
    return Reader(table.row_name(row), "\n".join(cell.replace("\n", " ") for cell in cells))


def short_cell(column: Column, row: int) -> str:
    """As in the file, but a long number is rounded."""
    text = column.cell(row)
    return number(float(text), 5) if column.numeric and len(text) > 8 else text
