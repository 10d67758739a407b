"""Two clusterings crossed: a count in each cell, and a cursor."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from subtui.model.arrays import Array
from subtui.tui.canvas import Canvas, fit, width_of
from subtui.tui.theme import BOLD, REVERSE


@dataclass
class Cross:
    row: int = 0
    column: int = 0

    def move(self, across: int, down: int) -> None:
        self.row, self.column = max(0, self.row + down), max(0, self.column + across)

    def paint(
        self,
        canvas: Canvas,
        counts: Array,
        rows: Sequence[str],
        columns: Sequence[str],
        active: bool,
    ) -> None:
        """Cells that hold much of their row stand out."""
        theme = canvas.theme
        self.row, self.column = min(self.row, len(rows) - 1), min(self.column, len(columns) - 1)
        lead = min(12, max(map(width_of, rows))) + 2
        each = max(
            len(f"{counts.max():,}") + 1,
            min(max(map(width_of, columns)) + 1, 14, (canvas.width - lead) // len(columns)),
            5,
        )
        across, down = max(1, (canvas.width - lead) // each), max(1, canvas.height - 1)
        left, top = max(0, self.column - across + 1), max(0, self.row - down + 1)
        shares = counts / np.maximum(counts.sum(1, keepdims=True), 1)
        for x, j in enumerate(range(left, min(len(columns), left + across))):
            canvas.text(lead + x * each + 1, 0, fit(columns[j], each - 1, True), theme.dim)
            for y, i in enumerate(range(top, min(len(rows), top + down)), 1):
                canvas.text(1, y, fit(rows[i], lead - 2), theme.of(i))
                pen = (
                    theme.text | BOLD
                    if shares[i, j] > 0.5
                    else theme.text
                    if shares[i, j] > 0.1
                    else theme.dim
                )
                here = active and (i, j) == (self.row, self.column)
                canvas.text(
                    lead + x * each,
                    y,
                    f"{counts[i, j]:>{each},}" if counts[i, j] else "·".rjust(each),
                    theme.accent | REVERSE if here else pen,
                )
