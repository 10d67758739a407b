"""A view's rows as points on its principal axes."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from subtui.discovery import parameters
from subtui.discovery.axes import LEAST_AXES, leading_axes
from subtui.discovery.frame import Frame
from subtui.discovery.graph import neighbours
from subtui.discovery.labels import centres_of, renumbered
from subtui.discovery.plans import Plan, result_of, task
from subtui.discovery.ties import median_above_zero, row_keys, unrepeated, untie
from subtui.geometry.filling import filled_in
from subtui.model.agreement import cross_table
from subtui.model.arrays import Array

_STEP_CELLS = 200_000  # enough to tell the steps between a view's values


@dataclass(frozen=True, eq=False)
class Space:
    """Some `codes` of a frame, in those of its `rows` that have enough cells there.

    `values` is float32, rows × codes, with no cell empty, and `axes` is codes × axes. `dummies`
    marks the codes of categories that have several.
    """

    codes: Array
    rows: Array
    values: Array
    axes: Array
    dummies: Array

    @property
    def is_wide(self) -> bool:
        return len(self.codes) > parameters.WIDE

    def within(self, places: Array) -> Space:
        """Some of its rows, on the same axes."""
        return replace(self, rows=self.rows[places], values=self.values[places])

    @cached_property
    def points(self) -> Array:
        """Rows × axes, centred."""
        return (self.values - self.values.mean(axis=0)) @ self.axes

    @cached_property
    def _moves(self) -> Array:
        """Rows × axes: what spreads the ties. Two values of a category differ in two codes, which
        takes twice the spread to bridge."""
        if self.is_wide:
            return np.zeros_like(self.points)
        moves = untie(self.values, np.random.default_rng(0)).values - self.values
        return np.where(self.dummies, 2 * moves, moves) @ self.axes

    @cached_property
    def spread_points(self) -> Array:
        """For judging gaps: the steps between a column's values are none here."""
        return self.points + self._moves

    @cached_property
    def eased_points(self) -> Array:
        """For proposing: spread half as far, so that no rows tie and little is blurred."""
        return self.points + self._moves / 2

    @cached_property
    def grain(self) -> Array:
        """Axes × axes: a covariance that no cluster is thinner than, of half a step and some blur.

        Without it, mixtures fit the lattice of 0/1 columns, or the curve of nearly equal ones.
        """
        some = self.values[:: 1 + self.values.size // _STEP_CELLS]
        steps = median_above_zero(np.diff(np.sort(some, axis=0), axis=0))
        return (self.axes.T * ((steps / 2) ** 2 + parameters.BLUR**2 / 2)) @ self.axes

    @property
    def is_coarse(self) -> bool:
        """Whether its codes have so few values that the rows sit on a visible lattice."""
        spread = self.points.var(axis=0).sum()
        return not self.is_wide and bool(np.trace(self.grain) > parameters.SMALL * spread)

    @cached_property
    def _firsts(self) -> Array:
        """For each row, the first one that equals it."""
        _, firsts, same = np.unique(row_keys(self.values), return_index=True, return_inverse=True)
        return firsts[same]

    @property
    def distinct(self) -> int:
        """The number of different rows."""
        return len(np.unique(self._firsts))

    def settled(self, labels: Array) -> Array:
        """Equal rows, which spreading may have parted, get the label that most of them have."""
        if (self._firsts == np.arange(len(labels))).all():
            return labels
        votes = cross_table(self._firsts, labels + 1)
        return renumbered(votes.argmax(axis=1)[self._firsts] - 1)

    @cached_property
    def close(self) -> Array:
        """Rows × k: the nearest others of each of the spread points."""
        return neighbours(self.spread_points, parameters.CLOSE_NEIGHBOURS)

    def surveyed(self) -> Space:
        """Itself, with what proposals share worked out, so that their tasks do not repeat it."""
        for name in "eased_points", "grain", "_firsts", "close":
            getattr(self, name)
        return self


def _filled_rows(values: Array) -> tuple[Array, Array] | None:
    """Of rows × codes, the rows that a view keeps, and their values with no cell empty."""
    filled = np.count_nonzero(~np.isnan(values), axis=1)
    rows = np.flatnonzero(filled > min(values.shape[1] / 2, max(np.median(filled) - 1, 0)))
    if len(rows) < 2:
        return None
    rows = rows[unrepeated(values[rows])]
    values = filled_in(values[rows])
    return (rows, values) if np.ptp(values, axis=0).any() else None


def space_of(frame: Frame, codes: Array) -> Plan[Space | None]:
    """None if too few rows have cells in these codes, or nothing varies among them."""
    if not (kept := (yield from result_of(task(_filled_rows, frame.values[:, codes])))):
        return None
    rows, values = kept
    fitted, more = values, frame.prepared.independent[: parameters.AXES_CELLS // len(codes)]
    if len(codes) > parameters.WIDE and frame.is_a_sample and len(more) > 2 * frame.size:
        fitted = frame.coding.take(codes).encode(frame.prepared.table, np.sort(more))
        np.copyto(fitted, 0, where=np.isnan(fitted))
    columns = frame.columns[codes]
    # From the centre outwards: an order that neither the file's nor the seed's changes.
    order = np.argsort(np.square(values).sum(axis=1), kind="stable")
    return Space(
        codes, rows[order], values[order], leading_axes(fitted), np.bincount(columns)[columns] > 1
    )


def across(space: Space, labels: Array) -> Space | None:
    """The same view, on axes that do not tell these clusters apart; None if there are none."""
    centres = centres_of(space.values, labels)
    parting = np.linalg.qr((centres[1:] - centres[0]).T)[0]
    if parting.shape[1] + LEAST_AXES > min(space.values.shape) // 2:
        return None
    axes = leading_axes(space.values - space.values @ parting @ parting.T)
    return replace(space, axes=axes) if axes.size else None
