"""How one column is brought to the range 0 to 1."""

from dataclasses import dataclass, replace

import numpy as np

from subtui.geometry.bends import fit_bends, quantiles_of, skew
from subtui.model.arrays import Array
from subtui.model.text import number

MODES = {
    "auto": "tame skew, ties and wild values",
    "minmax": "scale to the same range, as the papers do",
    "rank": "replace each value by its rank",
    "none": "keep the file's proportions",
}

_CLIPPED = 0.002  # at each end
_HEAVY_TAILS = 25.0  # the range, in interquartile ranges
_CROWDED = 0.2  # the share of rows at the minimum that earns them a band
_BAND = 0.12


@dataclass(frozen=True)
class Linear:
    low: float
    span: float
    description: str = "scaled"

    def apply(self, values: Array, jitter: Array | float = 0.5) -> Array:
        """`jitter`, uniform in 0 to 1, spreads equal values; 0.5 leaves them equal."""
        return (values - self.low) / self.span

    unclipped = apply

    def invert(self, scaled: Array) -> Array:
        return self.low + scaled * self.span


@dataclass(frozen=True)
class Logarithmic:
    """For an axis only: it has no range, and no place for what is not above 0."""

    description: str = "log"

    def apply(self, values: Array, jitter: Array | float = 0.5) -> Array:
        return np.log10(np.where(values > 0, values, np.nan))

    unclipped = apply

    def invert(self, scaled: Array) -> Array:
        return 10.0**scaled


@dataclass(frozen=True, eq=False)
class Ranked:
    ordered: Array
    description: str = "ranked"

    def apply(self, values: Array, jitter: Array | float = 0.5) -> Array:
        first = np.searchsorted(self.ordered, values, "left")
        last = np.searchsorted(self.ordered, values, "right")
        ranks = (first + jitter * (last - first)) / len(self.ordered)
        return np.where(np.isnan(values), np.nan, ranks)

    unclipped = apply

    def invert(self, scaled: Array) -> Array:
        size = len(self.ordered)
        return self.ordered[np.clip((scaled * size).astype(int), 0, size - 1)]


@dataclass(frozen=True)
class Tamed:
    """Clip, spread ties over `step`, bend by asinh around `centre`, and scale.

    Rows at a crowded minimum, such as the zeros of a count, get the lowest `band` to themselves.
    """

    low: float
    high: float
    step: float = 0.0
    centre: float = 0.0
    scale: float = 0.0  # 0 leaves the column straight
    band: float = 0.0
    description: str = "scaled"

    def _bend(self, values: Array) -> Array:
        return np.arcsinh((values - self.centre) / self.scale) if self.scale else values

    @property
    def _ends(self) -> Array:
        return self._bend(np.array([self.low - self.step / 2, self.high + self.step / 2]))

    def apply(self, values: Array, jitter: Array | float = 0.5) -> Array:
        return np.clip(self.unclipped(np.clip(values, self.low, self.high), jitter), 0, 1)

    def unclipped(self, values: Array, jitter: Array | float = 0.5) -> Array:
        """As `apply`, but a value outside the range goes as far outside 0 to 1."""
        start, stop = self._ends
        scaled = (self._bend(values + (jitter - 0.5) * self.step) - start) / (stop - start)
        if not self.band:
            return scaled
        beside = np.where(values < self.low, 0, self.band) + scaled * (1 - self.band)
        return np.where(values == self.low, jitter * self.band, beside)

    def invert(self, scaled: Array) -> Array:
        start, stop = self._ends
        without_band = np.maximum(scaled - self.band, 0) + np.minimum(scaled, 0)
        bent = start + without_band / (1 - self.band) * (stop - start)
        with np.errstate(over="ignore"):
            values = self.centre + self.scale * np.sinh(bent) if self.scale else bent
        return np.where(np.abs(scaled - 0.5) <= 0.5, np.clip(values, self.low, self.high), values)


type Transform = Linear | Logarithmic | Ranked | Tamed


def tame_range(ordered: Array, clipped: float = _CLIPPED) -> tuple[float, float]:
    """The range without its outermost values, nor up to 1% more that lie far from the rest."""
    size = len(ordered)
    cut, few = int(clipped * size), -(-size // 100) if size >= 20 else 0
    inner_low, inner_high = ordered[few], ordered[-1 - few]
    reach = 2 * (inner_high - inner_low)
    if reach == 0:
        return float(ordered[0]), float(ordered[-1])
    first = max(cut, int(np.searchsorted(ordered, inner_low - reach)))
    last = min(size - cut, int(np.searchsorted(ordered, inner_high + reach, "right")))
    return float(ordered[first]), float(ordered[last - 1])


def rounding_step(ordered: Array) -> float:
    """The usual gap between neighbouring values, if many of them are tied.

    If most values were rounded and some were not, it is the gap between the rounded ones.
    """
    gaps = np.diff(ordered)
    starts = np.flatnonzero(np.append(True, gaps > 0))
    sizes = np.diff(starts, append=len(ordered))
    heaps = sizes >= max(5, 0.04 * len(ordered))
    if heaps.sum() >= 4 and 2 * sizes[heaps].sum() > len(ordered):
        spacing = np.diff(ordered[starts[heaps]])
        if spacing.max() < 1.1 * spacing.min():
            return float(spacing.min())
    steps = np.sort(gaps[gaps > 0])
    return float(steps[(len(steps) - 1) // 2]) if 0 < len(steps) < 0.9 * len(gaps) else 0.0


def tame(ordered: Array) -> Transform:
    """Fit `Tamed` to a column's sorted values."""
    low, high = tame_range(ordered)
    if low == high:
        return Linear(low - 0.5, 1.0, "constant here")
    inside = np.clip(ordered, low, high)
    fitted, did = Tamed(low, high, rounding_step(inside)), []
    if fitted.step:
        did.append(f"ties spread over {number(fitted.step, 2)}")
    above = inside[np.searchsorted(inside, low, "right") :]
    if len(above) < (1 - _CROWDED) * len(inside) and high - low > 12 * fitted.step:
        fitted = replace(fitted, band=_BAND)
        did.insert(0, f"a band for the {1 - len(above) / len(inside):.0%} at {number(low)}")
    quantiles = quantiles_of(inside[:, None])
    (origin,), (bend,) = fit_bends(quantiles, inside[:1])
    if bend and high - low > 12 * fitted.step:
        fitted = replace(fitted, centre=origin, scale=max(bend, fitted.step))
        did.insert(0, f"asinh for skew {skew(quantiles[:, 0]):.1f}")
    elif spread := _core_of_heavy_tails(inside):
        fitted = replace(fitted, centre=inside[len(inside) // 2], scale=spread)
        did.insert(0, "asinh for heavy tails")
    if clipped := np.count_nonzero(inside != ordered):
        did.append(f"{100 * clipped / len(ordered):.2g}% clipped")
    return replace(fitted, description=", ".join(did) or "scaled")


def _core_of_heavy_tails(inside: Array) -> float:
    """The interquartile range, if both tails would leave it no room in a picture; else 0."""
    lower, median, upper = inside[[len(inside) // 4, len(inside) // 2, 3 * len(inside) // 4]]
    core, shorter_tail = upper - lower, min(median - inside[0], inside[-1] - median)
    is_heavy = inside[-1] - inside[0] > _HEAVY_TAILS * core and shorter_tail > 4 * core
    return float(core) if is_heavy else 0.0
