"""Single columns whose values fall into two humps."""

from typing import NamedTuple

import numpy as np

from subtui.discovery import parameters
from subtui.discovery.chance import z_beyond_chance
from subtui.discovery.ties import untie_column
from subtui.geometry.valleys import PLACES, find_valleys
from subtui.model.arrays import Array


class Dip(NamedTuple):
    """`sides` is 0 for a row below the dip, 1 for one above it, and -1 for an empty cell."""

    code: int
    z: float
    depth: float
    sides: Array


def rough_dips(values: Array) -> Array:
    """The z of each column's surest dip, without its lowest and highest value. It is quick."""
    at_an_end = (values == np.fmin.reduce(values, 0)) | (values == np.fmax.reduce(values, 0))
    return find_valleys(np.where(at_an_end, np.nan, values).T).z


def find_dips(values: Array) -> list[Dip]:
    """The dips that beat chance in the columns of rows × codes, the surest first.

    A dip has to be there with the column's heaps and without them, once rounding is undone.
    """
    bar = z_beyond_chance(PLACES * values.shape[1])
    rough = rough_dips(values)
    shortlist = np.argsort(-rough, kind="stable")[: parameters.WIDE]
    dips = (_dip(int(code), values[:, code]) for code in shortlist[rough[shortlist] > bar])
    return sorted((dip for dip in dips if dip and dip.z > bar), key=lambda dip: -dip.z)


def find_gaps(values: Array) -> list[Dip]:
    """The dips that are as deep as a gap."""
    return [dip for dip in find_dips(values) if dip.depth >= parameters.GAP]


def _dip(code: int, column: Array) -> Dip | None:
    filled, rng = column[~np.isnan(column)], np.random.default_rng(0)
    spread, heaped = untie_column(filled, rng)
    if len(np.unique(filled[~heaped])) < 2 * parameters.LEAST_ROWS:
        return None
    if np.mean(heaped & (filled > filled.min()) & (filled < filled.max())) > parameters.SMALL:
        return None  # round numbers or simple fractions, with empty stretches between them
    without = np.full(len(filled), np.nan, np.float32)
    without[~heaped] = untie_column(filled[~heaped], rng).values
    valleys = find_valleys(np.array([without, spread]))
    sides = np.where(np.isnan(column), -1, column > valleys.cut[0])
    return Dip(code, float(valleys.z.min()), float(valleys.depth.min()), sides)
