"""The cells as they were read. Cleaning serves the analysis; exports give these."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from subtui.files.arrow import (
    Arrow,
    as_text,
    coded,
    decoded,
    flags,
    from_numpy,
    from_texts,
    listed_texts,
)
from subtui.model.arrays import Array
from subtui.model.column import Column, Role
from subtui.model.table import Table

_ALL = slice(None)


@dataclass(frozen=True, eq=False)
class Kept:
    array: Arrow

    def cells(self, span: slice = _ALL) -> Arrow:
        return self.array[span]


@dataclass(frozen=True, eq=False)
class Cleaned:
    """The values of a column as it was before more was done to it."""

    column: Column

    def cells(self, span: slice = _ALL) -> Arrow:
        return cleaned_cells(self.column.take(span))


@dataclass(frozen=True, eq=False)
class KeptText:
    codes: Array
    levels: Arrow

    def cells(self, span: slice = _ALL) -> Arrow:
        return decoded(self.codes[span], self.levels)


@dataclass(frozen=True, eq=False)
class Retyped:
    """Numbers that a float64 holds exactly, and the type that they had."""

    values: Array
    kind: pa.DataType

    def cells(self, span: slice = _ALL) -> Arrow:
        return from_numpy(self.values[span], np.isnan(self.values[span])).cast(self.kind)


class Parser(Protocol):
    def texts(self, positions: Sequence[int]) -> list[Arrow]: ...

    def text_batches(self, positions: Sequence[int], step: int) -> Iterator[list[Arrow]]:
        """As `texts`, `step` rows at a time."""


@dataclass(frozen=True, eq=False)
class Unparsed:
    """Text that is read again when it is needed: keeping it would take twice the memory."""

    parser: Parser
    position: int

    def cells(self, span: slice = _ALL) -> Arrow:
        return self.parser.texts([self.position])[0][span]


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
    return next(original_batches(columns, columns[0].size)) if columns else []


def original_batches(columns: Sequence[Column], step: int) -> Iterator[list[Arrow]]:
    """As `original_cells`, `step` rows at a time."""
    size, wanted = columns[0].size, defaultdict(list)
    for column in columns:
        if isinstance(column.original, Unparsed):
            wanted[column.original.parser].append(column.original.position)
    streams = {
        parser: iter([parser.texts(own)]) if step >= size else parser.text_batches(own, step)
        for parser, own in wanted.items()
    }
    for start in range(0, size, step):
        span, batch = slice(start, min(start + step, size)), []
        texts = {parser: iter(next(stream)) for parser, stream in streams.items()}
        for column in columns:
            if isinstance(original := column.original or Cleaned(column), Unparsed):
                batch.append(next(texts[original.parser])[: span.stop - start])
            else:
                batch.append(original.cells(span))
        yield batch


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
    names = listed_texts(levels.take(from_numpy(used[1:])))
    store = (codes[:-1] - 1).astype(np.int32)
    return replace(
        column, store=store, levels=names, notes=(), codes=(), cleaned=column.cleaned or column
    )


def with_written_identifiers(table: Table) -> Table:
    """`10E1` names another row than `100` does, and `NA` may be a name."""
    columns = (as_written(each) if each.role is Role.ID else each for each in table.columns)
    return replace(table, columns=tuple(columns))
