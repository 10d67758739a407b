"""The cells as they were read. Cleaning serves the analysis; exports give these."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from subtui.files.arrow import Arrow, as_text, coded, decoded, flags, from_numpy, from_texts
from subtui.model.arrays import Array
from subtui.model.column import Column, Role
from subtui.model.table import Table


@dataclass(frozen=True, eq=False)
class Kept:
    array: Arrow

    def cells(self) -> Arrow:
        return self.array


@dataclass(frozen=True, eq=False)
class KeptText:
    codes: Array
    levels: Arrow

    def cells(self) -> Arrow:
        return decoded(self.codes, self.levels)


@dataclass(frozen=True, eq=False)
class Retyped:
    """Numbers that a float64 holds exactly, and the type that they had."""

    values: Array
    kind: pa.DataType

    def cells(self) -> Arrow:
        return from_numpy(self.values, np.isnan(self.values)).cast(self.kind)


class Parser(Protocol):
    def texts(self, positions: Sequence[int]) -> list[Arrow]: ...


@dataclass(frozen=True, eq=False)
class Unparsed:
    """Text that is read again when it is needed: keeping it would take twice the memory."""

    parser: Parser
    position: int

    def cells(self) -> Arrow:
        return self.parser.texts([self.position])[0]


def has_other_text(column: Column) -> bool:
    """Whether its cells may be spelled otherwise than its values are."""
    original = column.original
    if isinstance(original, Retyped):
        return original.values is not column.store or original.kind == pa.float32()
    return original is not None


def cleaned_cells(column: Column) -> Arrow:
    """Its values in Arrow's form; whole numbers as integers."""
    values = column.values
    if column.levels is not None:
        return decoded(values, from_texts(column.levels))
    empty = np.isnan(values)
    with np.errstate(invalid="ignore"):
        integers = values.astype(np.int64)
    return from_numpy(integers if ((integers == values) | empty).all() else values, empty)


def original_cells(columns: Sequence[Column]) -> list[Arrow]:
    """An array for each. A file is read at most once."""
    wanted = defaultdict(list)
    for column in columns:
        if isinstance(column.original, Unparsed):
            wanted[column.original.parser].append(column.original.position)
    texts = {
        (parser, position): text
        for parser, positions in wanted.items()
        for position, text in zip(positions, parser.texts(positions), strict=True)
    }

    def cells(column: Column) -> Arrow:
        if isinstance(original := column.original, Unparsed):
            return texts[original.parser, original.position]
        return original.cells() if original else cleaned_cells(column)

    return [cells(column)[: column.size] for column in columns]


def as_written(column: Column) -> Column:
    """As text, letter for letter but for spaces around it, if cleaning has changed a cell."""
    if column.original is None or (column.cleaned and not column.numeric):
        return column
    texts = pc.utf8_trim_whitespace(as_text(original_cells([column])[0]))
    is_filled = flags(pc.utf8_length(texts).cast(pa.bool_()))
    if np.array_equal(flags(pc.equal(texts, as_text(cleaned_cells(column)))), is_filled):
        return column
    codes, levels = coded(texts)
    codes[~is_filled] = -1
    used, codes = np.unique(np.append(codes, -1), return_inverse=True)
    names = levels.take(from_numpy(used[1:])).to_pylist()
    store = (codes[:-1] - 1).astype(np.int32)
    return replace(
        column, store=store, levels=names, notes=(), codes=(), cleaned=column.cleaned or column
    )


def with_written_identifiers(table: Table) -> Table:
    """`10E1` names another row than `100` does, and `NA` may be a name."""
    columns = (as_written(each) if each.role is Role.ID else each for each in table.columns)
    return replace(table, columns=tuple(columns))
