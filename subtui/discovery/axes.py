"""Principal axes, and the complete rows that they need."""

import numpy as np

from subtui.discovery import parameters
from subtui.model.arrays import Array

_EXACT = 256  # rows or columns up to which a full eigendecomposition is the faster way
_PASSES = 4  # of subspace iteration: enough for the axes that stand out of the noise
_DONORS = 256  # rows that empty cells are filled from
LEAST_AXES, _SPARE_AXES = 5, 2  # an axis just under the noise may still part two clusters


def filled_in(values: Array) -> Array:
    """Fill each empty cell from the nearest row that has it. A mean would lie between clusters."""
    empty = np.isnan(values)
    partial = np.flatnonzero(empty.any(axis=1))
    if not len(partial):
        return values
    values, present = np.nan_to_num(values), (~empty).astype(np.float32)
    donors = np.argsort(empty.sum(axis=1), kind="stable")[:_DONORS]
    own, theirs = values[partial], values[donors]
    squares = own**2 @ present[donors].T + present[partial] @ theirs.T**2 - 2 * own @ theirs.T
    shared = present[partial] @ present[donors].T
    distances = np.where(shared > 0, squares / np.maximum(shared, 1), np.inf)
    nearest = donors[np.argsort(distances, axis=1, kind="stable")[:, : parameters.LEAST_ROWS]]
    for donor in nearest.T[::-1]:
        own = np.where(empty[partial] & ~empty[donor], values[donor], own)
    values[partial] = own
    return values


def principal(values: Array, most: int) -> tuple[Array, Array]:
    """The largest variances, and their axes as codes × axes."""
    (rows, width), mean = values.shape, values.mean(axis=0)
    if width <= min(rows, _EXACT):
        centred = values - mean
        variances, axes = np.linalg.eigh(centred.T @ centred / rows)
        return variances[::-1][:most], axes[:, ::-1][:, :most]
    if rows <= _EXACT:
        basis = np.linalg.qr((values - mean).T)[0]
    else:
        basis = np.random.default_rng(0).standard_normal((width, most + most // 3), np.float32)
        for _ in range(_PASSES):
            basis = np.linalg.qr(values.T @ (values @ basis - mean @ basis))[0]
    variances, axes = principal(values @ basis, most)
    return variances, basis @ axes


def noise_edge(values: Array) -> float:
    """The largest variance that independent columns give an axis (Marchenko and Pastur)."""
    rows, width = values.shape
    variance = values[:: 1 + rows // parameters.SAMPLE_ROWS].var(axis=0).mean()
    return float(variance * (1 + np.sqrt(width / rows)) ** 2)


def leading_axes(values: Array) -> Array:
    """All axes of a few columns. Of many, those that stand out of the noise, and some more."""
    rows, width = values.shape
    variances, axes = principal(values, min(parameters.MOST_AXES, max(rows - 2, 1), width))
    kept = int(np.count_nonzero(variances > np.finfo(np.float32).resolution * variances[0]))
    if width > parameters.MANY:
        clear = int(np.count_nonzero(variances > noise_edge(values)))
        kept = min(kept, max(LEAST_AXES, clear + _SPARE_AXES))
    return np.ascontiguousarray(axes[:, :kept])


def whitened(points: Array, power: float) -> Array:
    """Each axis divided by that power of its spread."""
    return points / np.maximum(points.std(axis=0), np.finfo(np.float32).resolution) ** power
