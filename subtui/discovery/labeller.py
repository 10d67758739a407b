"""Label: a saved model that labels the rows of any table with its columns."""

from dataclasses import dataclass, replace

import numpy as np

from subtui.discovery import parameters
from subtui.discovery.coding import Coding
from subtui.discovery.frame import Frame
from subtui.discovery.labels import cluster_count, one_hot, renumbered
from subtui.discovery.mixture import SURE_ODDS, Mixture, fit_mixture
from subtui.discovery.plans import Plan
from subtui.discovery.space import Space
from subtui.disk import Batch, Pass
from subtui.model.arrays import Array
from subtui.model.clustering import NO_CLUSTER, NOT_ASSESSED, OUTSIDE
from subtui.model.labeller import Labeller
from subtui.model.progress import counted
from subtui.model.table import Table
from subtui.parallel import Pool

_CHUNK_ROWS, _CHUNK_CELLS = 16_384, 8_000_000  # for one task: little memory, and little overhead


@dataclass(frozen=True, eq=False)
class MixtureLabeller:
    """A coded row becomes the point (row − `mean`) @ `axes`, which the mixture labels.

    `middles` and `spreads` are components × codes, for rows with empty cells. If it is `total`,
    it labels every row that has a cell to judge by, however unsure.
    """

    coding: Coding
    mean: Array
    axes: Array
    mixture: Mixture
    middles: Array
    spreads: Array
    total: bool = False

    @property
    def names(self) -> list[str]:
        return self.coding.names

    @property
    def needed(self) -> list[str]:
        known = self.coding.known
        return list(dict.fromkeys([*self.names, *([known.column] if known else [])]))

    @property
    def numbers(self) -> list[str]:
        return [source.column for source in self.coding.sources if source.level is None]

    @property
    def count(self) -> int:
        return cluster_count(self.mixture.owners)

    @property
    def telling(self) -> Array:
        """For each code, how far apart the components lie in it."""
        return np.var(self.middles / self.spreads.mean(axis=0), axis=0)

    def label(self, table: Table, rows: Array) -> Array:
        values = self.coding.encode(table, rows)
        partial = np.flatnonzero(np.isnan(values).any(axis=1))
        silent = np.isnan(values[partial])
        values[partial], is_sure = self._completed(values[partial])
        labels = self.mixture.label(self._projected(values))
        has_enough = ~silent @ self.telling > parameters.MOSTLY * self.telling.sum()
        doubtful = partial[silent.all(axis=1) | ~(is_sure | has_enough | self.total)]
        empty = self.coding.empty(table, rows[doubtful])
        if self.total:
            labels[doubtful[empty.all(axis=1)]] = NOT_ASSESSED
        else:  # a wild cell says nothing, but it is not an empty one
            labels[doubtful] = np.where(empty.any(axis=1), NOT_ASSESSED, NO_CLUSTER)
        return labels

    def numbered(self, numbers: Array) -> MixtureLabeller:
        """With cluster i as numbers[i], and without the clusters for which that is negative."""
        old, owners = self.mixture, numbers[self.mixture.owners]
        kept = owners >= 0
        mixture = Mixture(
            old.means[kept], old.whiteners[kept], old.weights[kept], owners[kept], old.background
        )
        return replace(
            self, mixture=mixture, middles=self.middles[kept], spreads=self.spreads[kept]
        )

    def totalled(self) -> MixtureLabeller:
        """One that labels every row that has a cell to judge by."""
        mixture = replace(self.mixture, background=-np.inf)
        return replace(self, coding=self.coding.lenient(), mixture=mixture, total=True)

    def points(self, table: Table, rows: Array) -> Array:
        """Rows × axes."""
        return self._projected(self._completed(self.coding.encode(table, rows))[0])

    def _projected(self, values: Array) -> Array:
        return values @ self.axes - self.mean @ self.axes

    def _completed(self, values: Array) -> tuple[Array, Array]:
        """The rows filled from their likeliest components, and whether their clusters are sure."""
        weights, owners = self.mixture.weights, self.mixture.owners
        best, chance = likeliest(values, self.middles, self.spreads, weights, owners)
        completed = np.where(np.isnan(values), self.middles[best], values)
        return completed, chance >= SURE_ODDS * (1 - chance)


def likeliest(
    values: Array, middles: Array, spreads: Array, weights: Array, owners: Array
) -> tuple[Array, Array]:
    """Each row's likeliest component by its filled cells, and the chance of that one's cluster."""
    filled, values = ~np.isnan(values).T, np.nan_to_num(values).T
    precision = 1 / spreads**2
    logs = precision @ values**2 - 2 * (middles * precision) @ values
    logs += (middles**2 * precision + 2 * np.log(spreads)) @ filled
    logs = np.log(weights)[:, None] - logs / 2
    odds, best = np.exp(logs - logs.max(axis=0)), logs.argmax(axis=0)
    return best, (odds * (owners[:, None] == owners[best])).sum(axis=0) / odds.sum(axis=0)


def fit_labeller(
    frame: Frame, space: Space, labels: Array, total: bool = False, pieces: Array | None = None
) -> Plan[MixtureLabeller]:
    """The model of these labels of the space's rows."""
    mixture = yield from fit_mixture(space.points, renumbered(labels), pieces)
    coding = frame.coding.take(space.codes)
    if total:
        coding, mixture = coding.lenient(), replace(mixture, background=-np.inf)
    return labeller_of(coding, space.values, space.values.mean(axis=0), space.axes, mixture, total)


def labeller_of(
    coding: Coding, values: Array, mean: Array, axes: Array, mixture: Mixture, total: bool
) -> MixtureLabeller:
    """Adds what it takes to label rows with empty cells. `values` is rows × codes, with none."""
    nearest = mixture.log_densities((values - mean) @ axes)[0].argmax(axis=0)
    members = one_hot(nearest, len(mixture.owners))
    sizes = np.maximum(members.sum(axis=1, keepdims=True), 1)
    middles = members @ values / sizes
    squares = np.maximum(members @ np.square(values) - sizes * middles**2, 0)
    pooled = squares.sum(axis=0) / len(values) + parameters.NEGLIGIBLE**2
    spreads = np.sqrt((squares + parameters.LEAST_ROWS * pooled) / (sizes + parameters.LEAST_ROWS))
    return MixtureLabeller(coding, mean, axes, mixture, middles, spreads, total)


def label_rows(labeller: Labeller, table: Table, pool: Pool) -> Array:
    """Int16, a status for each row of the file."""
    step = max(1, min(_CHUNK_ROWS, _CHUNK_CELLS // len(labeller.names)))
    labelling = Pass(_label, labeller, step).over(table, table.positions(labeller.needed), pool)
    labels = np.full(table.size, OUTSIDE, np.int16)
    for rows, own in counted(
        "labelling rows", labelling, len(table.rows), lambda each: len(each[0])
    ):
        labels[rows] = own
    return labels


def _label(labeller: Labeller, batch: Batch) -> Array:
    return labeller.label(batch.table, batch.table.rows).astype(np.int16)
