"""What a user can say about a file, and the limits on any file."""

from dataclasses import dataclass, replace

from subtui.model.errors import InputError
from subtui.model.limits import MAX_CELLS

MAX_ROWS = 200_000_000  # each takes about 80 bytes of memory, even if its cells are on disk
MAX_COLUMNS = 100_000
MAX_UNPACKED = 16 << 30
MAX_WORKBOOK = 2 << 30  # unpacked; its cells become Python objects
MAX_LINE = 16 << 20


@dataclass(frozen=True)
class ReadOptions:
    """None leaves a matter to be found from the file. `header` is a line number, or 0 for none."""

    sep: str | None = None
    decimal: str | None = None
    header: int | None = None
    na: tuple[str, ...] = ()
    encoding: str = "utf-8"
    sheet: str | None = None
    keep_codes: bool = False
    transpose: bool = False
    file_columns: tuple[str, ...] = ()
    """With `file_exclude`, what --columns and --exclude named in a file that is transposed."""
    file_exclude: tuple[str, ...] = ()
    with_: tuple[str, ...] = ()
    """The full paths of sheets of annotations."""
    label: tuple[str, ...] = ()
    id: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    where: str | None = None
    derive: tuple[str, ...] = ()
    replicates: str | None = None

    def narrowed_by(self, more: ReadOptions) -> ReadOptions:
        """These options, and then a further choice of columns and rows."""
        filters = [each for each in (self.where, more.where) if each]
        return replace(
            self,
            with_=self.with_ + more.with_,
            label=self.label + more.label,
            id=self.id + more.id,
            columns=more.columns or self.columns,
            exclude=self.exclude + more.exclude,
            derive=self.derive + more.derive,
            replicates=more.replicates or self.replicates,
            where=f"({filters[0]}) and ({filters[1]})"
            if len(filters) > 1
            else self.where or more.where,
        )

    def choosing_like(self, other: ReadOptions) -> ReadOptions:
        """The same reading of the cells, with the other's choice of columns and rows."""
        return replace(
            self,
            label=other.label,
            id=other.id,
            columns=other.columns,
            exclude=other.exclude,
            where=other.where,
            derive=other.derive,
            replicates=other.replicates,
        )


def check_size(rows: int, columns: int, cells: int | None = None) -> None:
    """`cells` are those that take memory, if not all do."""
    for amount, limit, what in (
        (columns, MAX_COLUMNS, "columns"),
        (rows, MAX_ROWS, "rows"),
        (rows * columns if cells is None else cells, MAX_CELLS, "cells"),
    ):
        if amount > limit:
            raise InputError(f"the table has more than {limit:,} {what}, which is the limit")
