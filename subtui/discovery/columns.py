"""Which columns take part in discovery."""

from subtui.discovery.coding import Source
from subtui.geometry.categories import common_codes, is_category
from subtui.model.arrays import Array
from subtui.model.column import Column
from subtui.model.table import Table


def taking_part(table: Table, rows: Array) -> list[int]:
    """The features, and the text columns that are categories in these rows."""
    return [*table.features, *(j for j in table.texts if is_category(table.columns[j], rows))]


def sources_of(column: Column, rows: Array) -> list[Source]:
    """What each of its codes stands for. Of two values, the second would only mirror the first."""
    if column.numeric:
        return [Source(column.name)]
    values = tuple(column.categories[1][code] for code in common_codes(column, rows))
    return [
        Source(column.name, value, values) for value in values[: 1 if len(values) == 2 else None]
    ]
