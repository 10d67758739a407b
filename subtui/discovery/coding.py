"""Columns in the coordinates that discovery works in.

Unlike the preparation for pictures, these must not make a gap where the data has none: wild cells
become empty instead of a heap at the edge, and a heap of zeros adjoins the other values.
"""

from dataclasses import dataclass, replace

import numpy as np

from subtui.geometry.transforms import rounding_step, skew
from subtui.model.arrays import Array

_SKEWED = 1.0
_HEAP = 0.03
_FEW_VALUES = 12


@dataclass(frozen=True)
class Coding:
    """`sign · value` from `low` to `high` is kept, spread over `step`, bent by asinh if there
    is an `offset`, and standardised. Values at `heap` are spread over `band` below the rest."""

    low: float
    high: float
    sign: float = 1.0
    step: float = 0.0
    origin: float = 0.0
    offset: float = 0.0
    heap: float = -np.inf
    band: float = 0.0
    centre: float = 0.0
    scale: float = 1.0

    def encode(self, values: Array, jitter: Array | float = 0.5) -> Array:
        values = self.sign * values
        tent = np.sign(jitter - 0.5) * (1 - np.sqrt(1 - np.abs(2 * jitter - 1)))
        spread = values + tent * self.step
        if self.band:
            spread = np.maximum(spread, 2 * self.heap + self.step - spread)
        coded = self._bend(spread)
        if self.band:
            start = self._bend(np.array(self.heap + self.step / 2))
            coded = np.where(values <= self.heap, start - jitter * self.band, coded)
        tame = (values >= self.low) & (values <= self.high)
        return np.where(tame, (coded - self.centre) / self.scale, np.nan)

    def _bend(self, values: Array) -> Array:
        if not self.offset:
            return values
        return np.arcsinh(2 * (values - self.origin) / self.offset)


def fit_coding(values: Array, bend: bool = True) -> Coding:
    ordered = np.sort(values[~np.isnan(values)])
    if len(ordered) < 2 or ordered[0] == ordered[-1]:
        return Coding(np.inf, -np.inf)
    top_heap = np.mean(ordered == ordered[-1]) > max(_HEAP, np.mean(ordered == ordered[0]))
    sign = -1.0 if top_heap and len(np.unique(ordered)) > _FEW_VALUES else 1.0
    ordered, limits = _without_codes(np.sort(sign * ordered))
    coding = Coding(-np.inf, np.inf, sign, rounding_step(ordered))
    varied = len(np.unique(ordered)) > _FEW_VALUES
    body = ordered[np.searchsorted(ordered, ordered[0], "right") :]
    tied_next = np.count_nonzero(body == body[0])
    heaped = varied and len(ordered) - len(body) > max(
        _HEAP * len(ordered), 3.0 * int(tied_next), 4
    )
    body = body if heaped else ordered
    inner = body[len(body) // 33 : len(body) - len(body) // 33]
    if bend and varied and skew(inner) > 0.7 * _SKEWED and skew(body) > _SKEWED:
        start = ordered[0] if heaped else inner[0] - 1.5 * (body[len(body) // 7] - inner[0])
        reach = np.median(body) - start if heaped else body[len(body) // 7] - start
        coding = replace(
            coding, origin=start, offset=max(reach, 2 * coding.step, 1e-9 * np.ptp(inner))
        )
    low, high = _fence(body, coding.encode(sign * body))
    coded = coding.encode(sign * body[(body >= low) & (body <= high)])
    if heaped:
        band = 2 * coded.std() * min(1.5, (len(ordered) - len(body)) / len(body))
        coding, low = replace(coding, heap=ordered[0], band=band), ordered[0]
    coding = replace(coding, low=max(low, limits[0]), high=min(high, limits[1]))
    coded = coding.encode(sign * ordered)
    size = np.nanmax(np.abs(coded)) or 1.0
    spread = np.nanstd(coded / size) * size
    return replace(coding, centre=float(np.nanmean(coded)), scale=float(spread) or 1.0)


def _without_codes(ordered: Array) -> tuple[Array, list[float]]:
    """Drop a value at either end that is far from all others, as -999 is; and limits to match."""
    limits = [-np.inf, np.inf]
    for end in 0, -1:
        rest = ordered[ordered != ordered[end]]
        if len(np.unique(rest)) > _FEW_VALUES and abs(rest[end] - ordered[end]) > 3 * np.ptp(rest):
            ordered, limits[end] = rest, (rest[end] + ordered[end]) / 2
    return ordered, limits


def _fence(ordered: Array, coded: Array) -> tuple[float, float]:
    """The range of values that are not wild. Far values that keep together are a cluster."""
    few = -(-len(coded) // 33)
    span = coded[-1 - few] - coded[few] if len(coded) > 2 * few + 1 else 0
    if span <= 0:
        return -np.inf, np.inf
    ends = []
    for side, edge in (-1, coded[few]), (1, coded[-1 - few]):
        beyond = side * (coded - edge)
        far, reach = beyond[beyond > 1.5 * span], 1.5 * span
        if len(far) >= 8 and 0 < np.subtract(*np.quantile(far, [0.75, 0.25])) < span:
            reach = np.median(far) + 1.5 * span
        wild = ordered[beyond > reach]
        tame = ordered[beyond <= reach]
        nearest = (wild.min() + tame.max()) / 2 if side > 0 and len(wild) else side * np.inf
        ends.append((wild.max() + tame.min()) / 2 if side < 0 and len(wild) else nearest)
    return ends[0], ends[1]
