"""P-values of markers, where there can be honest ones."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from subtui.explain.comparison import Variable, ratio
from subtui.model.arrays import Array
from subtui.model.clustering import Clustering
from subtui.model.column import Column
from subtui.model.provenance import FromColumn, Marked
from subtui.model.table import Table

_CIRCULAR = "so they would differ even in a table with no groups"
_MADE_BY_CLUSTERING = re.compile(r"cluster|alternative_\d|segments|k.?means|leiden|louvain", re.I)


def why_no_p_values(table: Table, clustering: Clustering) -> str:
    """Empty if the grouping is known not to come from the columns."""
    provenance = clustering.provenance
    if clustering.is_numbered:
        return f"the clusters were made from these columns, {_CIRCULAR}"
    if isinstance(provenance, Marked) or clustering.is_corrected:
        return f"the rows were chosen by looking at these columns, {_CIRCULAR}"
    if not isinstance(provenance, FromColumn):
        return "imported clusters may have been made from these columns"
    if table.columns[table.find(provenance.column)].formula:
        return f"{provenance.column} is derived from these columns, {_CIRCULAR}"
    if _MADE_BY_CLUSTERING.search(provenance.column):
        return f"by its name, {provenance.column} was made from these columns, {_CIRCULAR}"
    return ""


def p_values_of(z: Array) -> Array:
    """Two-sided, and corrected along the last axis by Holm's method."""
    from scipy.special import ndtr

    plain = 2 * ndtr(-np.abs(z))
    order = np.argsort(plain, axis=-1)
    scaled = np.take_along_axis(plain, order, axis=-1) * np.arange(z.shape[-1], 0, -1)
    corrected = np.empty_like(plain)
    np.put_along_axis(corrected, order, np.maximum.accumulate(scaled, axis=-1), axis=-1)
    return corrected.clip(max=1)


def by_unit(
    table: Table, variables: Sequence[Variable], rows: Array, keys: Sequence[Array]
) -> tuple[Table, Array]:
    """The variables' means over each unit's replicates, in the first row of those; and those rows.

    Replicates that differ in any of the `keys`, which are for each row of the file, stay apart.
    """
    parts = np.array([each[rows] for each in (table.units, *keys)])
    _, firsts, places = np.unique(parts, axis=1, return_index=True, return_inverse=True)
    columns = []
    for variable in variables:
        cells, means = variable.values(table)[rows], np.full(table.size, np.nan)
        totals = np.bincount(places.ravel(), np.nan_to_num(cells))
        means[rows[firsts]] = ratio(totals, np.bincount(places.ravel(), ~np.isnan(cells)))
        columns.append(Column("", means))
    return replace(table, columns=tuple(columns)), np.sort(rows[firsts])
