"""The principal axes that stand out of the noise."""

import numpy as np

from subtui.discovery import parameters
from subtui.geometry.principal import principal
from subtui.model.arrays import Array

LEAST_AXES, _SPARE_AXES = 5, 2  # an axis just under the noise may still part two clusters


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
