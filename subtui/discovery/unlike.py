"""Code: taking a known grouping out of the numbers."""

from collections.abc import Sequence

import numpy as np

from subtui.discovery import parameters
from subtui.discovery.axes import leading_axes
from subtui.discovery.coding import Known, Source, class_numbers, read_cells
from subtui.discovery.gaps import parts_of
from subtui.discovery.graph import neighbours
from subtui.discovery.labels import cluster_count, renumbered
from subtui.discovery.scaling import fit_coding, spread_of
from subtui.geometry.bends import quantiles_of
from subtui.geometry.filling import filled_in
from subtui.geometry.prepare import Prepared
from subtui.model.arrays import Array
from subtui.model.errors import InputError
from subtui.model.table import Table
from subtui.model.text import count


def known_classes(table: Table, name: str) -> tuple[str, list[str]]:
    """The name and the classes of the column that --unlike gives."""
    column = table.columns[table.find(name)]
    codes, names = column.categories
    classes = [
        names[code] for code in np.flatnonzero(np.bincount(codes[table.rows] + 1)[1:]).tolist()
    ]
    if not 2 <= len(classes) <= max(2, min(200, len(table.rows) // 4)):
        raise InputError(
            f"column {column.name!r} is no grouping: it has {count(len(classes), 'value')}"
        )
    return column.name, classes


def fit_known(prepared: Prepared, name: str, sources: Sequence[Source], rows: Array) -> Known:
    """Gains and shifts that give every class the same mean and spread in each number."""
    table = prepared.table
    name, classes = known_classes(table, name)
    members = class_numbers(table, name, classes, rows)
    by_class = [rows[members == number] for number in range(len(classes))]
    sizes = np.array([len(own) for own in by_class])
    numeric = np.array([source.level is None for source in sources])
    if numeric.any():
        numbers = [source for source in sources if source.level is None]
        by_class = _balanced(prepared, numbers, by_class)
    means, spreads = np.zeros((2, len(classes), len(sources)))
    for number in np.flatnonzero(sizes):
        quantiles = quantiles_of(np.sort(read_cells(table, sources, by_class[number]), axis=0))
        means[number], spreads[number] = quantiles.mean(axis=0), spread_of(quantiles)
    shares = sizes / max(sizes.sum(), 1)
    mean, spread = shares @ means, shares @ spreads
    trust = (sizes / (sizes + parameters.LEAST_ROWS))[:, None]  # few rows tell little of a spread
    own = trust * spreads + (1 - trust) * spread
    gains = np.divide(spread, own, out=np.ones_like(own), where=numeric & (spreads > 0))
    shifts = np.where(numeric & (sizes > 0)[:, None], mean - gains * means, 0)
    unknown = np.where(numeric, np.nan, 0)
    return Known(
        name, classes, np.vstack([gains, np.ones(len(mean))]), np.vstack([shifts, unknown])
    )


def _balanced(prepared: Prepared, sources: list[Source], by_class: list[Array]) -> list[Array]:
    """Each class's rows, with equally many from each of its parts if all have as many parts.

    A batch with more of one cell type has another mean, which is no effect of the batch.
    """
    balanced, counts = list(by_class), set()
    for number, rows in enumerate(by_class):
        rows = rows[: parameters.SAMPLE_ROWS]
        if not len(rows):
            continue
        parts = _parts(prepared, sources, rows)
        counts.add(cluster_count(parts))
        if len(counts) > 1 or cluster_count(parts) < 2:
            return by_class
        repeated = (
            np.resize(rows[parts == part], len(rows)) for part in range(cluster_count(parts))
        )
        balanced[number] = np.concatenate(list(repeated))
    return balanced


def _parts(prepared: Prepared, sources: list[Source], rows: Array) -> Array:
    values = fit_coding(prepared, sources, rows).encode(prepared.table, rows)
    if len(rows) < parameters.NEIGHBOURS or not values.size:
        return np.zeros(len(rows), np.intp)
    values = filled_in(values)
    points = values @ leading_axes(values)
    parts = parts_of(points, neighbours(points, parameters.CLOSE_NEIGHBOURS))
    return renumbered(parts.labels, parameters.LEAST_ROWS)
