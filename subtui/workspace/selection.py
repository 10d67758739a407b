"""The selected rows and the marked classes, with undo."""

from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import count

import numpy as np

from subtui.model.arrays import Array
from subtui.model.clustering import Cluster, Clustering
from subtui.model.errors import InputError
from subtui.model.table import Subspace

MAX_MARKS = 26
_UNDO_STEPS = 100


class Mode(StrEnum):
    REPLACE = "replace"
    ADD = "add"
    SUBTRACT = "subtract"


@dataclass(frozen=True, eq=False)
class State:
    """`packed` has a bit for each row, which keeps a long history of a large table small."""

    packed: Array
    marks: Clustering


class Selection:
    def __init__(self, size: int, marks: Clustering, selected: Array | None = None) -> None:
        self.mode = Mode.REPLACE
        self._size = size
        self._undone: list[State] = []
        mask = np.zeros(size, bool)
        mask[slice(0) if selected is None else selected] = True
        self._history = [State(np.packbits(mask), marks)]
        self._unpack()

    @property
    def state(self) -> State:
        return self._history[-1]

    @property
    def marks(self) -> Clustering:
        return self.state.marks

    def _unpack(self) -> None:
        self.mask: Array = np.unpackbits(self.state.packed, count=self._size).view(bool)
        self.count = int(np.count_nonzero(self.mask))

    def _push(self, mask: Array, marks: Clustering) -> None:
        if marks is not self.marks or not np.array_equal(mask, self.mask):
            self._history = [*self._history[-_UNDO_STEPS:], State(np.packbits(mask), marks)]
            self._undone.clear()
            self._unpack()

    def select(self, rows: Array, mode: Mode | None = None) -> None:
        mode = mode or self.mode
        mask = np.zeros(self._size, bool) if mode is Mode.REPLACE else self.mask.copy()
        mask[rows] = mode is not Mode.SUBTRACT
        self._push(mask, self.marks)

    def toggle(self, rows: Array) -> None:
        self.select(rows, Mode.SUBTRACT if self.mask[rows].all() else Mode.ADD)

    def invert(self, among: Array) -> None:
        self.select(among[~self.mask[among]], Mode.REPLACE)

    def clear(self) -> None:
        self._push(np.zeros(self._size, bool), self.marks)

    def mark(self, name: str, subspace: Subspace) -> None:
        """Move the selected rows into the class of that name, and out of any other."""
        classes, rows = self._without(self.mask), np.flatnonzero(self.mask)
        at = next((i for i, (cluster, _) in enumerate(classes) if cluster.name == name), None)
        if at is not None:
            cluster, colour = classes[at]
            classes[at] = replace(cluster, rows=np.union1d(cluster.rows, rows)), colour
        elif len(classes) < MAX_MARKS:
            free = next(i for i in count() if i not in [colour for _, colour in classes])
            classes.append((Cluster(rows, subspace, name), free))
        else:
            raise InputError(f"there can be at most {MAX_MARKS} marked classes")
        self._set_marks(classes)

    def unmark(self, rows: Array) -> None:
        mask = np.zeros(self._size, bool)
        mask[rows] = True
        self._set_marks(self._without(mask))

    def adopt(self, clustering: Clustering) -> None:
        """Replace the marks by a clustering's clusters."""
        if len(clustering) > MAX_MARKS:
            raise InputError(f"{len(clustering):,} clusters are too many to mark ({MAX_MARKS})")
        named = zip(clustering.clusters, clustering.names, strict=True)
        colours = clustering.origin.get("colours") or count()
        self._set_marks(list(zip((replace(c, name=n) for c, n in named), colours, strict=False)))

    def _without(self, mask: Array) -> list[tuple[Cluster, int]]:
        classes = zip(self.marks.clusters, self.marks.origin.get("colours", ()), strict=True)
        return [(replace(c, rows=c.rows[~mask[c.rows]]), colour) for c, colour in classes]

    def _set_marks(self, classes: list[tuple[Cluster, int]]) -> None:
        kept = [(cluster, colour) for cluster, colour in classes if len(cluster.rows)]
        marks = Clustering("marks", tuple(c for c, _ in kept), {"colours": [c for _, c in kept]})
        self._push(np.zeros(self._size, bool), marks)

    def undo(self) -> None:
        if len(self._history) == 1:
            raise InputError("nothing to undo")
        self._undone.append(self._history.pop())
        self._unpack()

    def redo(self) -> None:
        if not self._undone:
            raise InputError("nothing to redo")
        self._history.append(self._undone.pop())
        self._unpack()
