"""Parallel coordinates: a few rows of every class, as points along their lines."""

from collections.abc import Sequence

import numpy as np

from subtui.geometry.prepare import Prepared
from subtui.model.arrays import Array
from subtui.views.ink import PLAIN, SELECTED, Ink


def lines_to_draw(rows: Array, ink: Ink, room: int) -> Array:
    """About `room` of the rows, shared out among the classes; most go to the selection."""
    rows = np.concatenate([rows, ink.rare_rows])
    codes = ink.codes(rows)
    present = np.flatnonzero(np.bincount(codes))
    claims = np.where(present == SELECTED, 2 * len(present), np.where(present == PLAIN, 0.7, 1))
    quotas = np.ceil(room * claims / claims.sum()).astype(int)
    return np.concatenate([rows[codes == c][:n] for c, n in zip(present, quotas, strict=True)])


def along_lines(values: Array, places: Array, steps: int) -> Array:
    """Points on the lines through `values` (a line for each axis), whose axes are at `places`.

    The points come in runs of one for each row. A line breaks at an empty cell.
    """
    if len(places) == 1:
        values, places = np.repeat(values, 2, 0), places + np.array([-0.03, 0.03])
    along = np.linspace(0, len(places) - 1, steps * (len(places) - 1) + 1)
    left, right = np.floor(along).astype(int), np.ceil(along).astype(int)
    y = values[left] + (values[right] - values[left]) * (along - left)[:, None]
    x = np.interp(along, range(len(places)), places)
    return np.array([np.repeat(x, values.shape[1]), y.ravel()], np.float32)


def densities(prepared: Prepared, columns: Sequence[int], bins: int) -> Array:
    """For each column, the share of its fullest bin in every bin, from low values to high."""
    counts = np.zeros((len(columns), bins))
    for line, values in zip(counts, prepared.matrix(columns), strict=True):
        filled = values[~np.isnan(values)]
        line += np.bincount(np.clip((filled * bins).astype(int), 0, bins - 1), minlength=bins)
    return counts / np.maximum(counts.max(1, keepdims=True), 1)
