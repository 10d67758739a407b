"""Arrow's parser on text in which every line has the same number of cells."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
from pyarrow import csv

from subtui.files.arrow import Arrow
from subtui.files.source import CHANGED, Source
from subtui.model.errors import InputError

_BLOCK_BYTES, _BLOCK_BYTES_A_COLUMN = 1 << 21, 1 << 12  # a block has to hold whole lines
STREAMED_BYTES = 1 << 23  # Arrow reads up to 32 blocks ahead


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
        options = self._converting(texts, numbers_hold, decimal, empty)
        table = self._read(options, has_line_breaks=bool(texts) or not numbers_hold)
        if any(pa.types.is_binary(field.type) for field in table.schema):
            raise pa.ArrowInvalid("not text")
        return table.columns

    def batches(
        self, texts: Collection[int], decimal: str, empty: Sequence[str]
    ) -> Iterator[list[Arrow]]:
        """As `columns` where the numbers hold, some rows at a time."""
        options = self._converting(texts, True, decimal, empty)
        return (batch.columns for batch in self._stream(options, has_line_breaks=bool(texts)))

    def texts(self, positions: Sequence[int]) -> list[Arrow]:
        if not positions:
            return []
        return self._read(self._as_texts(positions), has_line_breaks=True).columns

    def text_batches(self, positions: Sequence[int], step: int) -> Iterator[list[Arrow]]:
        waiting: list[pa.RecordBatch] = []
        for batch in self._stream(self._as_texts(positions), has_line_breaks=True):
            waiting.append(batch)
            while sum(map(len, waiting)) > step:
                table = pa.Table.from_batches(waiting)
                yield table[:step].columns
                waiting = table[step:].to_batches()
        yield pa.Table.from_batches(waiting).columns

    def _converting(
        self, texts: Collection[int], numbers_hold: bool, decimal: str, empty: Sequence[str]
    ) -> csv.ConvertOptions:
        others = dict.fromkeys(map(str, range(self.width)), pa.float64()) if numbers_hold else {}
        return csv.ConvertOptions(
            column_types=others | dict.fromkeys(map(str, texts), pa.string()),
            null_values=empty,
            true_values=[],
            false_values=[],
            decimal_point=decimal,
        )

    def _as_texts(self, positions: Sequence[int]) -> csv.ConvertOptions:
        if self.source.has_changed:
            raise InputError(f"{self.source.path} {CHANGED}")
        names = list(map(str, positions))
        return csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()), include_columns=names
        )

    def _read(self, options: csv.ConvertOptions, has_line_breaks: bool) -> pa.Table:
        with self.source.for_arrow() as stream:
            return csv.read_csv(stream, *self._options(has_line_breaks, _BLOCK_BYTES), options)

    def _stream(
        self, options: csv.ConvertOptions, has_line_breaks: bool
    ) -> Iterator[pa.RecordBatch]:
        with self.source.for_arrow() as stream:
            reading, parsing = self._options(has_line_breaks, STREAMED_BYTES)
            with csv.open_csv(stream, reading, parsing, options) as reader:
                yield from reader

    def _options(self, has_line_breaks: bool, block: int) -> tuple[Any, Any]:
        reading = csv.ReadOptions(
            column_names=list(map(str, range(self.width))),
            skip_rows=self.skip,
            encoding=self.encoding,
            block_size=max(block, self.width * _BLOCK_BYTES_A_COLUMN, self.longest_line),
        )
        return reading, csv.ParseOptions(delimiter=self.sep, newlines_in_values=has_line_breaks)
