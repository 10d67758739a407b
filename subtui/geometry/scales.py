"""A column along one side of a plot: where its values go, and round ticks."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from subtui.geometry.prepare import Prepared
from subtui.geometry.transforms import Linear, Logarithmic, Transform
from subtui.model.arrays import Array
from subtui.model.text import digits_for, number

_REACH = 0.5  # of the prepared range: values further outside would squash all the others
_STRAIGHT = 0.08  # of an axis: one that bends by less gets evenly spaced ticks


class Scale(StrEnum):
    """`AUTO` is the column's preparation, which spreads ties and leaves out wild values."""

    AUTO = "auto"
    LINEAR = "linear"
    LOG = "log"


class Tick(NamedTuple):
    place: float
    text: str


@dataclass(frozen=True, eq=False)
class Axis:
    """Places run from 0 to 1, which the `transform` gives as `low` and `low + span`."""

    prepared: Prepared
    position: int
    scale: Scale
    transform: Transform
    low: float
    span: float

    @classmethod
    def of(cls, prepared: Prepared, position: int, scale: Scale = Scale.AUTO) -> Axis:
        key = Axis, position, scale
        if key not in prepared.made:
            prepared.made[key] = _fitted(prepared, position, scale)
        return prepared.made[key]

    @property
    def name(self) -> str:
        return self.prepared.table.columns[self.position].name

    def places(self, rows: Array) -> Array:
        """Float32; NaN for a row that is empty, or has no place on it."""
        values = self.prepared.table.columns[self.position].store[rows]
        places = self._places(values, self.prepared.spread(self.position, rows))
        return np.where(np.abs(places - 0.5) <= 0.5001, places.clip(0, 1), np.nan).astype(
            np.float32
        )

    def places_of(self, values: Array) -> Array:
        return self._places(values, 0.5)

    def _places(self, values: Array, jitter: Array | float) -> Array:
        with np.errstate(over="ignore", invalid="ignore"):
            return (self.transform.unclipped(values, jitter) - self.low) / self.span

    def values_at(self, places: Array) -> Array:
        return self.transform.invert(self.low + places * self.span)

    def ticks(self, most: int, start: float = 0.0, stop: float = 1.0) -> list[Tick]:
        """Up to about `most` round values between two places, which become 0 and 1."""
        low, middle, high = self.values_at(np.array([start, (start + stop) / 2, stop])).tolist()
        if not 0 < high - low < math.inf:
            return [Tick(0.5, number(low))]
        rounds = [(even_ticks(low, high, most), 0.5)]  # values, and the room that each needs
        if abs((middle - low) / (high - low) - 0.5) >= _STRAIGHT:
            rounds = [(list(_by_roundness(low, high)), 0.6), (even_ticks(low, high, 2 * most), 1.2)]
        kept: dict[float, float] = {}
        for values, room in rounds:
            places = (self.places_of(np.array(values)) - start) / (stop - start)
            for place, value in zip(places.tolist(), values, strict=True):
                has_room = all(abs(place - other) > room / most for other in kept)
                if -1e-6 <= place <= 1 + 1e-6 and has_room:
                    kept[min(max(place, 0), 1)] = value
        digits = digits_for(low, high) + 1
        return [Tick(place, number(kept[place], digits)) for place in sorted(kept)]


def _fitted(prepared: Prepared, position: int, scale: Scale) -> Axis:
    # A scale that was asked for has room for every row, such as an outlier.
    store = prepared.table.columns[position].store
    is_sampled = scale is Scale.AUTO and prepared.at_hand is not prepared.table.rows
    values = store[prepared.at_hand] if is_sampled else prepared.table.cells(position)
    transform = prepared.transform(position)
    if scale is Scale.LOG:
        transform, values = Logarithmic(), values[values > 0]
    elif scale is Scale.LINEAR:
        transform = Linear(0.0, 1.0)
    else:
        first, last = transform.invert(np.array([-_REACH, 1 + _REACH]))
        values = values[(first <= values) & (values <= last)]
    if np.isnan(values).all():
        return Axis(prepared, position, scale, transform, 0.0, 1.0)
    ends = np.array([np.fmin.reduce(values), np.fmax.reduce(values)])
    low, high = transform.unclipped(ends, np.array([0.0, 1.0])).tolist()
    if not high > low:
        low, high = low - 0.5, low + 0.5
    return Axis(prepared, position, scale, transform, low, high - low or 1.0)


def even_ticks(low: float, high: float, most: int) -> list[float]:
    """Multiples of 1, 2 or 5 times a power of ten: as many as `most` allows, but two at least."""
    power, found = math.floor(math.log10(high - low)), list[float]()
    for exponent in range(power, power - 3, -1):
        for factor in 5, 2, 1:
            step = factor * 10.0**exponent
            first, last = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
            if last - first >= most and len(found) >= 2:
                return found
            found = [float(f"{factor * i}e{exponent}") for i in range(first, last + 1)]
    return found


def _by_roundness(low: float, high: float) -> Iterator[float]:
    """Zero, the powers of ten from the largest down, and then a few of their multiples."""
    largest = math.floor(math.log10(max(abs(low), abs(high))))
    yield 0.0
    for factor in 1, 5, 2, 3:
        for exponent in range(largest, largest - 12, -1):
            yield from (float(f"{sign * factor}e{exponent}") for sign in (1, -1))
