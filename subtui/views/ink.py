"""Which class each row is drawn in."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np

from subtui.model.arrays import Array
from subtui.model.clustering import MIXED, NO_CLUSTER, Clustering, from_column
from subtui.model.column import Role
from subtui.model.provenance import Marked
from subtui.model.table import Table
from subtui.model.text import span
from subtui.views.palette import RAMP, RAMP_ON_DARK

PLAIN, SELECTED, SEVERAL, FIRST_CLASS = range(4)
MAX_CLASSES = 26
_DISTINCT = 12


@dataclass(frozen=True, eq=False)
class Colouring:
    """A label for each row of the file, and a name and a palette entry for each label.

    On a ramp, `edges` are the least value of each label, and the largest of all.
    """

    title: str
    labels: Array
    names: Sequence[str] = ()
    colours: Sequence[int] = field(default=range(MAX_CLASSES))
    edges: Sequence[float] = ()

    @cached_property
    def rare_rows(self) -> Array:
        classes = (np.flatnonzero(self.labels == i) for i in range(len(self.names)))
        return np.concatenate([np.zeros(0, np.intp), *(_if_rare(rows, self) for rows in classes)])

    @classmethod
    def none(cls, size: int) -> Colouring:
        return cls("", np.broadcast_to(np.int32(NO_CLUSTER), size))

    @classmethod
    def of_labels(cls, title: str, labels: Array, names: Sequence[str]) -> Colouring:
        """Past a dozen, the smallest classes share a colour."""
        if len(names) <= _DISTINCT:
            return cls(title, labels, names)
        sizes = np.bincount(labels[labels >= 0], minlength=len(names))
        largest = np.argsort(-sizes, kind="stable")[: _DISTINCT - 1]
        recode = np.array([_DISTINCT - 1] * len(names) + [MIXED, NO_CLUSTER])
        recode[largest] = np.arange(len(largest))
        others = f"{len(names) - len(largest):,} others"
        return cls(title, recode[labels], [*(names[i] for i in largest), others])

    @classmethod
    def of_column(cls, table: Table, position: int) -> Colouring:
        """Its classes; or, for a measurement, ranges on an ordered ramp."""
        column = table.columns[position]
        is_measured = (
            column.role is Role.FEATURE or len(np.unique(column.store[:5000])) > MAX_CLASSES
        )
        if not column.numeric or not is_measured or column.empty[table.rows].all():
            return cls.of(from_column(table, position))
        ordered = np.sort(table.cells(position))
        ordered = ordered[~np.isnan(ordered)]
        starts = _range_starts(ordered, len(RAMP_ON_DARK))
        labels = np.where(
            column.empty, NO_CLUSTER, np.searchsorted(ordered[starts[1:]], column.values, "right")
        )
        names = [
            span(ordered[start], ordered[stop - 1])
            for start, stop in pairwise([*starts, len(ordered)])
        ]
        steps = np.linspace(0, len(RAMP_ON_DARK) - 1, len(starts)).round().astype(int)
        edges = ordered[[*starts, -1]].tolist()
        return cls(column.name, labels, names, (RAMP + steps).tolist(), edges)

    @classmethod
    def of(cls, clustering: Clustering) -> Colouring:
        labels = np.where(clustering.statuses == MIXED, MIXED, clustering.statuses.clip(NO_CLUSTER))
        if isinstance(clustering.provenance, Marked) and len(clustering) <= MAX_CLASSES:
            return cls(clustering.name, labels, clustering.names, clustering.provenance.colours)
        return cls.of_labels(clustering.name, labels, clustering.titles)


@dataclass(frozen=True, eq=False)
class Ink:
    """A colouring with the selection on top of it."""

    colouring: Colouring
    selected: Array | None = None

    def codes(self, rows: Array) -> Array:
        """PLAIN, SELECTED, SEVERAL, or FIRST_CLASS plus the label."""
        table = np.array([*range(FIRST_CLASS, self.size), SEVERAL, PLAIN], np.uint8)
        codes = table[self.colouring.labels[rows]]
        if self.selected is not None:
            codes[self.selected[rows]] = SELECTED
        return codes

    @property
    def size(self) -> int:
        return FIRST_CLASS + len(self.colouring.names)

    @cached_property
    def selected_rows(self) -> Array:
        return np.zeros(0, np.intp) if self.selected is None else np.flatnonzero(self.selected)

    @cached_property
    def rare_rows(self) -> Array:
        """Some rows of the selection and of each class that a sample of the rows could miss."""
        return np.concatenate(
            [_if_rare(self.selected_rows, self.colouring), self.colouring.rare_rows]
        )


def _range_starts(ordered: Array, most: int) -> list[int]:
    """Ranges of about equally many values. One that is tied more often than that stands alone."""
    starts = [0]
    for left in range(most, 1, -1):
        value = ordered[starts[-1] + (len(ordered) - starts[-1]) // left]
        first, after = (int(np.searchsorted(ordered, value, side)) for side in ("left", "right"))
        if (start := first if first > starts[-1] else after) == len(ordered):
            break
        starts.append(start)
    return starts


def _if_rare(rows: Array, colouring: Colouring) -> Array:
    return rows[:: 1 + len(rows) // 50] if len(rows) < len(colouring.labels) / 500 else rows[:0]
