"""What a reader of any format hands on: named columns, and how far their types can be believed."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

import numpy as np

from subtui.files.arrow import Arrow, from_numpy, from_texts
from subtui.model.arrays import Array
from subtui.model.column import Original, Role

EXACT_WHOLE = 2**53  # from here on, a float skips whole numbers


class Text(Enum):
    """What to make of a column's text."""

    TYPED = auto()
    """It is text, letter for letter."""
    MIXED = auto()
    """It may spell numbers, as in a workbook. If it does not, it is as `TYPED`."""
    UNTYPED = auto()
    """It may spell numbers, empty cells, and one word in several ways, as in a CSV file."""


@dataclass(frozen=True)
class Field:
    """One column. `array` is Arrow's, or a `Sparse` or a `Shelved` one."""

    name: str
    array: Arrow
    text: Text = Text.TYPED
    original: Original | None = None
    """The text that `array` was parsed from, if it was."""
    typed_numbers: Array | None = None
    """In mixed text, whether each cell was a number. Those have a decimal point."""
    role: tuple[Role, str] | None = None
    declared: Sequence[str] = ()


@dataclass
class Cells:
    """The fields of a table, and notes on how they were read."""

    fields: list[Field]
    notes: list[str]
    is_sheet: bool = False
    """Whether it is laid out for people, so that totals and footnotes may follow its rows."""
    decimal: str | None = None
    """The mark, if its first lines show one."""
    is_point_usual: bool = True
    under_header: Sequence[Sequence[str]] = ()
    """The lines of text between the names and the rows."""
    is_turned: bool = False
    """Whether its reader has transposed it already."""
    footer: dict[str, Array] = field(default_factory=dict)
    """By column, the numbers of the totals and footnotes."""


def spelled(cell: Any) -> str:
    if cell is None or (isinstance(cell, float) and np.isnan(cell)):
        return ""
    is_whole = isinstance(cell, float) and cell.is_integer() and abs(cell) < EXACT_WHOLE
    return str(int(cell) if is_whole else cell)


def field_of_values(name: str, values: Sequence[Any]) -> Field:
    """From Python's own values, of any types. None is empty."""
    kinds = set(map(type, values)) - {type(None)}
    if kinds <= {float, bool} and len(kinds) <= 1:
        numbers = np.array(values, float)
        return Field(
            name, from_numpy(numbers == 1 if bool in kinds else numbers, np.isnan(numbers))
        )
    numeric = {kind for kind in kinds if issubclass(kind, int | float | np.number)}
    typed = np.array([type(cell) in numeric for cell in values])
    texts = from_texts(list(map(spelled, values)))
    return Field(name, texts, Text.MIXED, typed_numbers=typed)
