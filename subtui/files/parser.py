"""Arrow's parser on text in which every line has the same number of cells."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import pyarrow as pa
from pyarrow import csv

from subtui.files.arrow import Arrow
from subtui.files.source import Source
from subtui.model.errors import InputError

_BLOCK_BYTES, _BLOCK_BYTES_A_COLUMN = 1 << 21, 1 << 12  # a block has to hold whole lines


@dataclass(frozen=True, eq=False)
class Parser:
    """The rows begin after `skip` lines."""

    source: Source
    width: int
    sep: str = ","
    skip: int = 0
    encoding: str = "utf-8"
    longest_line: int = 0

    def columns(
        self, texts: Collection[int], numbers_hold: bool, decimal: str, empty: Sequence[str]
    ) -> list[Arrow]:
        """The `texts` stay text. The others are floats; or, unless `numbers_hold`, what fits."""
        others = dict.fromkeys(map(str, range(self.width)), pa.float64()) if numbers_hold else {}
        options = csv.ConvertOptions(
            column_types=others | dict.fromkeys(map(str, texts), pa.string()),
            null_values=empty,
            true_values=[],
            false_values=[],
            decimal_point=decimal,
        )
        table = self._read(options, has_line_breaks=bool(texts) or not numbers_hold)
        if any(pa.types.is_binary(field.type) for field in table.schema):
            raise pa.ArrowInvalid("not text")
        return table.columns

    def texts(self, positions: Sequence[int]) -> list[Arrow]:
        if not positions:
            return []
        if self.source.has_changed:
            raise InputError(
                f"{self.source.path} has changed since it was read; save, and open it again"
            )
        names = list(map(str, positions))
        options = csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()), include_columns=names
        )
        return self._read(options, has_line_breaks=True).columns

    def _read(self, options: csv.ConvertOptions, has_line_breaks: bool) -> pa.Table:
        block = max(_BLOCK_BYTES, self.width * _BLOCK_BYTES_A_COLUMN, self.longest_line)
        reading = csv.ReadOptions(
            column_names=list(map(str, range(self.width))),
            skip_rows=self.skip,
            encoding=self.encoding,
            block_size=block,
        )
        parsing = csv.ParseOptions(delimiter=self.sep, newlines_in_values=has_line_breaks)
        with self.source.for_arrow() as stream:
            return csv.read_csv(stream, reading, parsing, options)
