"""Single columns whose values fall into two humps."""

from itertools import batched, chain
from typing import NamedTuple

import numpy as np

from subtui.discovery import parameters
from subtui.discovery.chance import z_beyond_chance
from subtui.discovery.plans import Plan, carry_out, results_of, task
from subtui.discovery.ties import untie_column
from subtui.geometry.valleys import PLACES, find_valleys
from subtui.model.arrays import Array
from subtui.parallel import Pool

_ROUGH_CELLS, _TASK_CELLS = 300_000, 50_000  # for a task of each kind: some milliseconds of work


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


def find_dips(values: Array) -> Plan[list[Dip]]:
    """The dips that beat chance in the columns of rows × codes, the surest first.

    A dip has to be there with the column's heaps and without them, once rounding is undone.
    """
    bar = z_beyond_chance(PLACES * values.shape[1])
    step = 1 + _ROUGH_CELLS // len(values)
    blocks = (values[:, start : start + step] for start in range(0, values.shape[1], step))
    rough = np.concatenate((yield from results_of(task(rough_dips, block) for block in blocks)))
    shortlist = np.argsort(-rough, kind="stable")[: parameters.WIDE]
    listed = shortlist[rough[shortlist] > bar].tolist()
    batches = batched(listed, 1 + _TASK_CELLS // len(values), strict=False)
    tasks = (task(_dips, {code: values[:, code] for code in codes}) for codes in batches)
    dips = chain.from_iterable((yield from results_of(tasks)))
    return sorted((dip for dip in dips if dip and dip.z > bar), key=lambda dip: -dip.z)


def find_gaps(values: Array, pool: Pool | None = None) -> list[Dip]:
    """The dips that are as deep as a gap."""
    dips = carry_out(find_dips(values), pool or Pool(1))
    return [dip for dip in dips if dip.depth >= parameters.GAP]


def _dips(columns: dict[int, Array]) -> list[Dip | None]:
    return [_dip(code, column) for code, column in columns.items()]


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
