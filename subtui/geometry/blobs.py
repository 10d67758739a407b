"""The dense patches of a picture."""

from dataclasses import dataclass

import numpy as np

from subtui.model.arrays import Array

_GRID = 56
_MERGED_ABOVE = 0.7  # the pass between two peaks, as a share of the lower one
_FRINGE = 0.04  # of a blob's peak
_MOST = 20


@dataclass(frozen=True, eq=False)
class Blobs:
    grid: Array
    """Each grid square's blob, or -1."""
    peaks: Array
    """A line of x and a line of y; the blob with most rows is first."""

    def at(self, points: Array) -> Array:
        x, y = _squares(points)
        return self.grid[x, y]

    def near(self, x: float, y: float) -> int:
        """The blob at the point, or else the one with the nearest peak."""
        point = np.array([[x], [y]])
        under = int(self.at(point)[0])
        return under if under >= 0 else int(np.square(self.peaks - point).sum(0).argmin())


def _squares(points: Array) -> Array:
    return np.clip(points * _GRID, 0, _GRID - 1).astype(np.intp)


def find_blobs(points: Array, flat: bool = False) -> Blobs:
    """The basins of the smoothed density. With `flat`, only x counts."""
    x, y = _squares(points)
    counts = np.bincount(x * _GRID + y, minlength=_GRID**2).reshape(_GRID, _GRID).astype(float)
    width = 0.11 * _GRID * max(len(x), 1) ** -0.19
    blur = np.exp(-0.5 * (np.subtract.outer(*[np.arange(_GRID)] * 2) / width) ** 2)
    density = blur @ counts @ (np.ones_like(blur) if flat else blur)  # about the rows in reach
    peak_of = _basins(density)
    peak_of[density < _FRINGE * density.ravel()[peak_of]] = -1
    sizes = np.bincount(peak_of[peak_of >= 0], counts[peak_of >= 0], _GRID**2)
    peaks = np.argsort(-sizes, kind="stable")[:_MOST]
    peaks = peaks[: max(1, np.count_nonzero(sizes[peaks] >= max(3, 0.003 * len(x))))]
    number = np.full(_GRID**2 + 1, -1)
    number[peaks] = np.arange(len(peaks))
    return Blobs(number[peak_of], (np.array(np.divmod(peaks, _GRID)) + 0.5) / _GRID)


def _basins(density: Array) -> Array:
    """Each square's peak. Flooding from the top, a peak that barely stands out joins a higher."""
    heights, parent = density.ravel().tolist(), [-1] * density.size

    def peak(square: int) -> int:
        while parent[square] != square:
            parent[square] = parent[parent[square]]
            square = parent[square]
        return square

    for square in np.argsort(-density.ravel(), kind="stable").tolist():
        x, y = divmod(square, _GRID)
        around = []
        if x > 0:
            around.append(square - _GRID)
        if x < _GRID - 1:
            around.append(square + _GRID)
        if y > 0:
            around.append(square - 1)
        if y < _GRID - 1:
            around.append(square + 1)
        above = sorted((other for other in around if parent[other] >= 0), key=heights.__getitem__)
        parent[square] = peak(above[-1]) if above else square
        for other in above[:-1]:
            low, high = sorted((peak(other), peak(square)), key=heights.__getitem__)
            drop = heights[low] - heights[square]
            if heights[square] > _MERGED_ABOVE * heights[low] or drop < 1.5 * heights[low] ** 0.5:
                parent[low] = high
    return np.array([peak(square) for square in range(density.size)]).reshape(density.shape)
