"""What an algorithm is given, what it must provide, and the limits on what it may return."""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import ClassVar, Self

import numpy as np

from subtui.geometry.categories import common_codes
from subtui.geometry.prepare import Prepared
from subtui.model.arrays import Array
from subtui.model.clustering import MAX_CLUSTERS, MAX_MEMBERS, Cluster
from subtui.model.errors import InputError
from subtui.model.limits import require_room
from subtui.model.progress import Work, finish
from subtui.model.spec import Unit
from subtui.model.table import Subspace, Table


class TooManyError(InputError):
    """A result has exploded."""


@dataclass(frozen=True, eq=False)
class Data:
    """`values` has a line for each column, NaN where empty. `most` clusters may be found.

    Algorithms number rows and columns by their place in `values`. `categories` has a line for each
    value of each category, for those that take them.
    """

    values: Array
    seed: int = 0
    most: int = MAX_CLUSTERS
    categories: Array | None = None

    @classmethod
    def of(cls, prepared: Prepared, columns: Subspace, as_drawn: bool = False) -> Data:
        """Each column from 0 to 100, or as in the file if the preparation is none.

        Unless `as_drawn`, skew is left as it is, so that published parameters carry over.
        """
        table = prepared.table
        require_room(len(table.rows), len(columns))
        values = np.empty((len(columns), len(table.rows)))
        for line, j in zip(values, columns, strict=True):
            line[:] = table.columns[j].store[table.rows]
            mode = prepared.mode_of(j)
            if mode == "rank" or (as_drawn and mode == "auto"):
                line[:] = prepared.transform(j).apply(line)
            if mode != "none":
                line -= np.fmin.reduce(line)
                line /= np.fmax.reduce(line) or 1.0
                line *= 100
        return cls(values, prepared.seed)

    def with_categories(self, table: Table, columns: Subspace) -> Data:
        """A category of two equally common values then varies as much as a usual number."""
        lines, gap = [], np.sqrt(2) * self.spread if self.width else 1.0
        for column in (table.columns[j] for j in columns):
            codes = column.categories[0][table.rows]
            lines += [
                np.where(codes < 0, np.nan, gap * (codes == code))
                for code in common_codes(column, table.rows)
            ]
        return replace(self, categories=np.array(lines)) if lines else self

    @property
    def size(self) -> int:
        return self.values.shape[1]

    @property
    def width(self) -> int:
        return len(self.values)

    @cached_property
    def filled(self) -> Array:
        """The values with each empty cell at its column's mean. For steering a search only."""
        if not (empty := np.isnan(self.values)).any():
            return self.values
        means = np.nansum(self.values, 1) / np.maximum((~empty).sum(1), 1)
        return np.where(empty, means[:, None], self.values)

    @cached_property
    def spread(self) -> float:
        """The usual standard deviation of a column."""
        return float(np.median(self.filled.std(1))) or 1.0

    def rng(self) -> np.random.Generator:
        return np.random.default_rng(self.seed)

    def sample(self, size: int) -> Data:
        rows = self.rng().permutation(self.size)[:size]
        return replace(self, values=np.ascontiguousarray(self.values[:, rows]))

    def cluster(self, rows: Array, columns: Array) -> Cluster:
        """Without the rows that have an empty cell in these columns."""
        complete = ~np.isnan(self.values[np.ix_(columns, rows)]).any(0)
        return Cluster(rows[complete], tuple(columns.tolist()))


def rounded(value: float) -> float:
    return float(f"{value:.2g}")


@dataclass(frozen=True)
class Algorithm(Unit):
    remedy: ClassVar[str] = ""
    """What to change if the result explodes."""
    takes_categories: ClassVar[bool] = False

    def resolved(self, data: Data) -> Self:
        """With a value for every parameter."""
        raise NotImplementedError

    def run(self, data: Data) -> Work[list[Cluster]]:
        raise NotImplementedError

    def unassessed(self, data: Data) -> Array:
        """For each row, whether it has too few cells to be in any cluster."""
        return np.all(np.isnan(data.values), axis=0)

    def remark(self, data: Data, found: int) -> str:
        """Why it found this many clusters, if that is not what was asked for."""
        return ""

    def load(self) -> None:
        """Load or compile its kernels, by a run on a tiny table."""
        _load(type(self)())

    def otherwise(self, **values: float) -> Self:
        """With these values for the parameters that have none."""
        return replace(self, **{k: v for k, v in values.items() if getattr(self, k) is None})

    def check(self, data: Data, clusters: int, members: int) -> None:
        for amount, limit, what in (
            (clusters, data.most, "clusters"),
            (members, MAX_MEMBERS, "members"),
        ):
            if amount > limit:
                raise TooManyError(
                    f"{self.spec} passed the limit of {limit:,} {what}; {self.remedy}"
                )


@cache
def _load(plain: Algorithm) -> None:
    tiny = Data(np.tile(np.repeat([0.0, 100.0], 20), (2, 1)) + np.arange(40) / 100)
    finish(plain.resolved(tiny).run(tiny))
