"""The sample that discovery looks at."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from subtui import kernels
from subtui.discovery.coding import Coding, fit_coding
from subtui.discovery.cuts import sparse_graph
from subtui.geometry.prepare import Prepared, jitter, scramble
from subtui.model.arrays import Array
from subtui.model.errors import InputError
from subtui.model.table import Subspace, Table
from subtui.model.text import count
from subtui.subspaces.copula import Ranks, distinct_rows, originals, row_keys

SAMPLE_ROWS = 3000
MAX_COMBINED = 2000
BINS = 16
_LINKS = 3


@dataclass(frozen=True, eq=False)
class Known:
    """A grouping to look past: the mean of each of its classes is taken out of each column."""

    column: str
    classes: Sequence[str]

    @classmethod
    def of(cls, table: Table, name: str) -> "Known":
        column = table.columns[table.find(name)]
        if not 2 <= len(classes := column.categories[1]) <= max(2, min(200, len(table.rows) // 4)):
            raise InputError(
                f"column {column.name!r} is no grouping: it has {count(len(classes), 'value')}"
            )
        return cls(column.name, list(classes))

    def codes(self, table: Table, rows: Array | slice) -> Array:
        codes, names = table.columns[table.find(self.column)].categories
        place = {name: i for i, name in enumerate(self.classes)}
        return np.array([*(place.get(name, -1) for name in names), -1])[codes[rows]]


@dataclass(frozen=True, eq=False)
class Frame:
    """`values` has a line for each of `columns`, standardised, with NaN for empty or wild cells.

    Rows and columns are in an order that follows from their ranks alone, so shuffling the table or
    changing a unit changes nothing. Repeated rows are here once.
    """

    rows: Array
    columns: Array
    codings: list[Coding]
    values: Array
    ties: Array
    """The share of its column's cells that equal each cell."""
    original: Array
    """False for a column that only repeats another."""
    shifts: Array
    """For each column and known class, what was subtracted; the last class is the unknown."""

    @classmethod
    def of(
        cls,
        prepared: Prepared,
        known: Known | None = None,
        subspace: Subspace = (),
        size: int = SAMPLE_ROWS,
    ) -> "Frame":
        """Of a subspace's columns; by default, of all features."""
        table, rows = prepared.table, prepared.order[:size]
        features = subspace or tuple(
            j for j in table.features if not known or table.columns[j].name != known.column
        )
        if not features:
            raise InputError("no column is left to search")
        raw = np.array([table.columns[j].values[rows] for j in features])
        ranks = Ranks.of(raw)
        keys = row_keys(ranks) + scramble(np.array([prepared.seed]))
        distinct = distinct_rows(ranks)
        kept = distinct[np.argsort(scramble(keys[distinct]), kind="stable")]
        cells = np.nan_to_num(ranks.low, nan=2).view(np.uint32) + keys
        order = np.argsort(scramble(cells).sum(1), kind="stable")
        raw = raw[order][:, kept]
        codings = [fit_coding(line, prepared.mode in ("auto", "rank")) for line in raw]
        places = np.arange(len(kept))
        values = np.array(
            [
                coding.encode(
                    line, jitter(places, j + prepared.seed) if coding.step or coding.band else 0.5
                )
                for j, (coding, line) in enumerate(zip(codings, raw, strict=True))
            ]
        )
        shifts = np.zeros((len(values), 1))
        if known:
            codes = known.codes(table, rows[kept])
            shifts = _class_means(values, codes, len(known.classes))
            values -= shifts[:, codes]
        columns = np.array(features)[order]
        ranks = Ranks(ranks.low[order][:, kept], ranks.width[order][:, kept])
        original = np.ones(len(raw), bool)
        if len(raw) <= MAX_COMBINED:
            original = originals(raw, ranks) == np.arange(len(raw))
        return cls(rows[kept], columns, codings, values, ranks.width, original, shifts)

    @property
    def size(self) -> int:
        return len(self.rows)

    @cached_property
    def bins(self) -> Array:
        """Each cell's quantile bin; BINS where it is empty."""
        return np.fmin(Ranks.of(self.values).middle * BINS, BINS).astype(np.uint8)

    @cached_property
    def repeats(self) -> float:
        """How many rows are one observation: above 1 if the table is dozens of small clumps, as
        repeated measurements are. Gaps between such clumps come about by chance."""
        from scipy.sparse.csgraph import connected_components

        if len(self.values) < 4 or self.size < 100:
            return 1.0
        values = np.nan_to_num(self.values[:100])
        lists = kernels.agreement.neighbour_lists(values, np.arange(len(values)), self.size, _LINKS)
        graph = sparse_graph(lists, np.ones(lists.shape))
        sizes = np.bincount(connected_components(graph, directed=False)[1])
        clumps = sizes[sizes <= max(30, self.size / 40)]
        return (
            float(np.median(clumps)) if len(clumps) >= 30 and 3 * clumps.sum() > self.size else 1.0
        )

    def histograms(self, labels: Array, lines: Array | slice = slice(None)) -> Array:
        """Counts by column, cluster and bin."""
        bins = self.bins[lines]
        counts = np.zeros((len(bins), max(labels.max() + 1, 1), BINS + 1), np.float32)
        kernels.grouping.count_by_label(bins, labels.astype(np.intp), counts)
        return counts[:, :, :BINS]


def _class_means(values: Array, codes: Array, classes: int) -> Array:
    members = (codes[:, None] == np.arange(classes)).astype(float)
    means = np.nan_to_num(values) @ members / np.maximum(~np.isnan(values) @ members, 1)
    return np.pad(means, ((0, 0), (0, 1)), constant_values=np.nan)
