"""Principal axes."""

import numpy as np

from subtui.model.arrays import Array

_EXACT = 256  # rows or columns up to which a full eigendecomposition is the faster way
_PASSES = 4  # of subspace iteration: enough for the axes that stand out of the noise


def principal(values: Array, most: int) -> tuple[Array, Array]:
    """Of rows × columns: the largest variances, and their axes as columns × axes."""
    (rows, width), mean = values.shape, values.mean(axis=0)
    if width <= min(rows, _EXACT):
        centred = values - mean
        variances, axes = np.linalg.eigh(centred.T @ centred / rows)
        return variances[::-1][:most], axes[:, ::-1][:, :most]
    if rows <= _EXACT:
        basis: Array = np.linalg.qr((values - mean).T)[0]
    else:
        basis = np.random.default_rng(0).standard_normal((width, most + most // 3), np.float32)
        for _ in range(_PASSES):
            basis = np.linalg.qr(values.T @ (values @ basis - mean @ basis))[0]
    variances, axes = principal(values @ basis, most)
    return variances, basis @ axes
