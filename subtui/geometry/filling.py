"""Empty cells filled from the nearest row that has them. A mean would lie between clusters."""

import numpy as np

from subtui.model.arrays import Array

_DONORS = 256  # rows that empty cells are filled from
_TRIED = 10  # of the nearest; a cell that they all lack stays at 0


def donors_among(values: Array) -> Array:
    """The fullest of these rows × columns."""
    return values[np.argsort(np.isnan(values).sum(axis=1), kind="stable")[:_DONORS]]


def filled_in(values: Array, donors: Array | None = None) -> Array:
    """Both are rows × columns, centred on about 0. By default the donors are among the `values`."""
    empty = np.isnan(values)
    partial = np.flatnonzero(empty.any(axis=1))
    if not len(partial):
        return values
    donors = donors_among(values) if donors is None else donors
    lacking, given = empty[partial], ~np.isnan(donors)
    values, theirs = np.nan_to_num(values), np.nan_to_num(donors)
    own, own_cells = values[partial], (~lacking).astype(np.float32)
    their_cells = given.astype(np.float32).T
    squares = own**2 @ their_cells + own_cells @ theirs.T**2 - 2 * own @ theirs.T
    shared = own_cells @ their_cells
    distances = np.where(shared > 0, squares / np.maximum(shared, 1), np.inf)
    for donor in np.argsort(distances, axis=1, kind="stable")[:, :_TRIED].T[::-1]:
        own = np.where(lacking & given[donor], theirs[donor], own)
    values[partial] = own
    return values
