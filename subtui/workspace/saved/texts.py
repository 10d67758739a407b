"""The cells of a stored table as they were read: their UTF-8 bytes, and where each one ends."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa

from subtui.files.arrow import as_text, from_numpy, whole
from subtui.files.originals import Kept, has_other_text, original_cells
from subtui.model.column import Original
from subtui.model.table import Table
from subtui.workspace.saved.records import Record, require


def text_records(table: Table, positions: Iterable[int]) -> dict[int, Record]:
    """For those columns whose values may not give their cells; only of the rows under analysis."""
    written = [j for j in positions if has_other_text(table.columns[j])]
    rows = from_numpy(np.arange(table.size), ~table.mask(table.rows))
    records = {}
    for j, cells in zip(written, original_cells([table.columns[j] for j in written]), strict=True):
        _, ends, data = whole(as_text(cells)).take(rows).buffers()
        ends = np.frombuffer(ends, np.int64, table.size + 1)
        records[j] = {"text": np.frombuffer(data or b"", np.uint8, ends[-1]), "text_ends": ends}
    return records


def text_from(record: Record, size: int) -> Original:
    text, ends = record["text"], record["text_ends"]
    require(text.dtype == np.uint8 and ends.dtype == np.int64 and ends.shape == (size + 1,))
    buffers = [None, pa.py_buffer(ends), pa.py_buffer(text)]
    texts = pa.Array.from_buffers(pa.large_string(), size, buffers)
    texts.validate(full=True)
    return Kept(texts)
