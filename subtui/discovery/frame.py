"""Sample: the coded rows that discovery looks at."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from subtui.discovery import parameters
from subtui.discovery.coding import Coding, class_numbers
from subtui.discovery.columns import sources_of, taking_part
from subtui.discovery.dips import find_gaps
from subtui.discovery.labels import explained
from subtui.discovery.scaling import fit_coding
from subtui.discovery.ties import distinct_counts, unrepeated
from subtui.discovery.unlike import fit_known
from subtui.geometry.prepare import Prepared
from subtui.model.arrays import Array
from subtui.model.errors import InputError
from subtui.parallel import Pool


@dataclass(frozen=True, eq=False)
class Frame:
    """`values` is float32, rows × codes, with NaN where a cell says nothing.

    `rows` are their places in the file, and `columns` each code's place in the table. A frame that
    `is_a_sample` stands for all the rows, and one from `within` only for its own.
    """

    prepared: Prepared
    coding: Coding
    rows: Array
    columns: Array
    values: Array
    is_a_sample: bool = True

    @property
    def size(self) -> int:
        return len(self.rows)

    @cached_property
    def numeric(self) -> Array:
        """For each code, whether it is of a column of numbers."""
        return np.array([source.level is None for source in self.coding.sources], bool)

    @property
    def bent(self) -> Array:
        """For each code, whether its scale turns from linear to logarithmic among its values."""
        scales = self.coding.scales
        lowest = np.fmin.reduce(self.values, axis=0) * scales.scale + scales.centre
        return (scales.bend > 0) & (lowest < np.arcsinh(1))

    def is_known(self, labels: Array, rows: Array | slice = slice(None)) -> bool:
        """Whether these labels of some of its rows are a grain of the grouping to look past."""
        if self._known is None:
            return False
        known = self._known[rows]
        return max(explained(labels, known), explained(known, labels)) >= parameters.MOSTLY

    @cached_property
    def _known(self) -> Array | None:
        """Each row's class in the grouping that is to be looked past."""
        if not (known := self.coding.known):
            return None
        return class_numbers(self.prepared.table, known.column, known.classes, self.rows)

    def within(self, rows: Array) -> Frame:
        """Some of its rows, in the order given, with all but 0/1 codes standardised among them."""
        values = self.values[rows]
        filled = np.maximum(np.count_nonzero(~np.isnan(values), axis=0), 1)
        values = values - np.nansum(values, axis=0) / filled
        spreads = np.sqrt(np.nansum(np.square(values), axis=0) / filled)
        values /= np.where(distinct_counts(values) > 2, spreads, 1)
        values = np.clip(values, -2 * parameters.TAIL, 2 * parameters.TAIL).astype(np.float32)
        return replace(self, rows=self.rows[rows], values=values, is_a_sample=False)

    def names(self, codes: Array) -> list[str]:
        return self.prepared.table.names(dict.fromkeys(self.columns[codes].tolist()))


def draw_frame(
    prepared: Prepared,
    unlike: str | None = None,
    columns: Sequence[int] = (),
    most: int = 0,
    pool: Pool | None = None,
) -> Frame:
    """A frame of `columns`, from the first `most` shuffled rows; by default, of all of both."""
    table, pool = prepared.table, pool or Pool(1)
    known = table.find(unlike) if unlike else None
    columns = columns or taking_part(table, prepared.order[: parameters.SAMPLE_ROWS])
    columns = [j for j in columns if j != known]
    if not columns:
        raise InputError(
            "no column is left to search: none holds numbers or a few recurring values"
        )
    affordable = min(parameters.SURVEY_ROWS, parameters.SURVEY_CELLS // len(columns))
    rows = prepared.independent[: most or max(parameters.SAMPLE_ROWS, affordable)]
    sources = [source for j in columns for source in sources_of(table.columns[j], rows)]
    known_grouping = fit_known(prepared, unlike, sources, rows) if unlike else None
    coding = fit_coding(prepared, sources, rows, known_grouping, pool)
    values = coding.encode(table, rows)
    kept = unrepeated(values)
    kept = kept[_with_rare_groups(values[kept], pool)]
    places = np.array([table.find(source.column) for source in coding.sources], np.intp)
    return Frame(prepared, coding, rows[kept], places, np.asfortranarray(values[kept]))


def _with_rare_groups(values: Array, pool: Pool) -> Array:
    """The first rows, and enough more of each small group beyond a gap to see it as a cluster."""
    sample = np.arange(min(len(values), parameters.SAMPLE_ROWS))
    if len(sample) == len(values):
        return sample
    reach = np.sqrt(np.nansum(np.square(values), axis=1))
    enough = parameters.NEIGHBOURS + parameters.CLOSE_NEIGHBOURS
    for gap in find_gaps(np.column_stack([values, reach]), pool)[: parameters.MOST_VIEWS]:
        rare = np.flatnonzero(gap.sides == np.bincount(gap.sides + 1)[1:].argmin())
        sample = np.union1d(sample, rare[:enough])
    return sample
