"""The models in version 1 workspaces. They label rows as they did, but are no longer fitted."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from subtui.discovery.coding import Source, class_numbers, read_cells
from subtui.discovery.labeller import likeliest
from subtui.discovery.mixture import Mixture
from subtui.model.arrays import Array
from subtui.model.clustering import NOT_ASSESSED
from subtui.model.table import Table


class _Coding(NamedTuple):
    """`sign · value` from `low` to `high` is kept, bent by asinh if there is an `offset`, and
    standardised. Values at `heap` go to the middle of a `band` below the rest."""

    low: float
    high: float
    sign: float
    step: float
    origin: float
    offset: float
    heap: float
    band: float
    centre: float
    scale: float

    def encode(self, cells: Array) -> Array:
        values = self.sign * cells
        coded = self._bend(values)
        if self.band:
            mirrored = np.maximum(values, 2 * self.heap + self.step - values)
            start = self._bend(np.array(self.heap + self.step / 2))
            coded = np.where(values <= self.heap, start - self.band / 2, self._bend(mirrored))
        tame = (values >= self.low) & (values <= self.high)
        return np.where(tame, (coded - self.centre) / self.scale, np.nan)

    def _bend(self, values: Array) -> Array:
        return np.arcsinh(2 * (values - self.origin) / self.offset) if self.offset else values


@dataclass(frozen=True, eq=False)
class Version1Labeller:
    """`record` is the model as it was saved."""

    record: dict[str, Any]

    @property
    def names(self) -> Sequence[str]:
        return self.record["names"]

    @property
    def needed(self) -> Sequence[str]:
        known = self.record["known"]
        return list(dict.fromkeys([*self.names, *([known["column"]] if known else [])]))

    @property
    def numbers(self) -> Sequence[str]:
        return self.names

    @property
    def count(self) -> int:
        return int(self.record["mixture"]["owners"].max()) + 1

    def label(self, table: Table, rows: Array) -> Array:
        cells = read_cells(table, [Source(name) for name in self.names], rows)
        codings = zip(self.record["codings"], cells.T, strict=True)
        values = np.array([_Coding(**coding).encode(column) for coding, column in codings]).T
        if known := self.record["known"]:
            classes = class_numbers(table, known["column"], known["classes"], rows)
            values -= self.record["shifts"].T[classes]
        return self._label_coded(values)

    def _label_coded(self, values: Array) -> Array:
        """From rows × columns, with NaN for an empty or a wild cell."""
        saved, empty = self.record["mixture"], np.isnan(values)
        weights, owners, middles = saved["weights"], saved["owners"], saved["middles"]
        components, chance = likeliest(values, middles, saved["spreads"], weights, owners)
        points = np.where(empty, middles[components], values) @ saved["axes"].T
        background = saved["background"] - 1  # it had to be e times as likely as any cluster
        labels = Mixture(saved["means"], saved["whiteners"], weights, owners, background).label(
            points
        )
        is_unsure = (chance < 0.95) | (4 * np.count_nonzero(~empty, axis=1) < values.shape[1])
        return np.where(empty.any(axis=1) & is_unsure, NOT_ASSESSED, labels)
