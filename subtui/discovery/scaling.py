"""Code: fitting each column's scale, so that it makes no gap where the data has none."""

from collections.abc import Sequence

import numpy as np

from subtui.discovery import parameters
from subtui.discovery.chance import z_beyond_chance
from subtui.discovery.coding import (
    Coding,
    Known,
    Scales,
    Source,
    class_numbers,
    read_cells,
)
from subtui.discovery.ties import median_above_zero
from subtui.geometry.bends import QUANTILES, fit_bends, quantiles_of
from subtui.geometry.prepare import Prepared
from subtui.model.arrays import Array
from subtui.parallel import Pool
from subtui.subspaces.blocks import by_blocks

_TINY = np.finfo(float).tiny


def fit_coding(
    prepared: Prepared,
    sources: Sequence[Source],
    rows: Array,
    known: Known | None = None,
    pool: Pool | None = None,
) -> Coding:
    """A coding of these sources, fitted to these rows, without the codes that are constant."""
    table = prepared.table
    modes = [prepared.mode_of(table.find(source.column)) for source in sources]
    may_bend = np.isin(modes, ["auto", "rank"])
    cells = read_cells(table, sources, rows)
    if known:
        members = class_numbers(table, known.column, known.classes, rows)
        cells = cells * known.gains[members] + known.shifts[members]
    by_code, *limits = by_blocks(pool or Pool(1), _sorted_and_fenced, cells.T)
    ordered = by_code.T
    scales = _fit_scales(ordered, may_bend)
    _exclude_wild_cells(cells, ordered, limits, scales, may_bend)
    _share_scales(sources, cells, scales)
    varied = np.fmax.reduce(ordered, axis=0) > ordered[0]
    return Coding(sources, scales, known).take(np.flatnonzero(varied))


def spread_of(quantiles: Array) -> Array:
    """The standard deviation, without overflow."""
    reach = np.maximum(np.ptp(quantiles, axis=0), _TINY)
    return ((quantiles - quantiles[0]) / reach).std(axis=0) * reach


def _fit_scales(ordered: Array, may_bend: Array) -> Scales:
    quantiles = quantiles_of(ordered)
    origin, bends = fit_bends(quantiles, ordered[0])
    origin, bends = np.where(may_bend, origin, quantiles[0]), np.where(may_bend, bends, 0)
    above = quantiles - origin
    bent = np.where(bends > 0, np.arcsinh(above / np.where(bends > 0, bends, 1)), above)
    # Where one value is nearly all, the others must not end up beyond the tail.
    usual = median_above_zero(np.abs(bent - bent[QUANTILES // 2]))
    usual = np.where(usual > 0, usual, np.fmax.reduce(ordered, axis=0) - ordered[0])
    scale = np.fmax(spread_of(bent), usual / parameters.TAIL)
    endless = np.full(len(origin), np.inf)
    return Scales(-endless, endless, origin, bends, bent.mean(0), np.where(scale > 0, scale, 1))


def _share_scales(sources: Sequence[Source], cells: Array, scales: Scales) -> None:
    """Give the codes of a category one scale, at which they weigh as much as one number."""
    codes_of: dict[str, list[int]] = {}
    for code, source in enumerate(sources):
        if source.level is not None:
            codes_of.setdefault(source.column, []).append(code)
    for codes in codes_of.values():
        flip = np.sqrt(min(len(codes), 2))  # the distance between two of its values
        shares = np.nanmean(cells[:, codes], axis=0)
        scales.origin[codes] = scales.bend[codes] = 0
        scales.centre[codes] = shares
        scales.scale[codes] = max(np.sqrt(shares @ (1 - shares)), flip / parameters.SURE)


def _sorted_and_fenced(by_code: Array) -> list[Array]:
    """Codes × rows, each code ascending; its fence above, and that of its negative, or NaN."""
    ordered, limits = np.sort(by_code, axis=1), np.full((2, len(by_code)), np.nan)
    for own, values in zip(limits, (ordered, np.sort(-ordered, axis=1)), strict=True):
        for code, limit in _fences(values.T):
            own[code] = limit
    return [ordered, *limits]


def _exclude_wild_cells(
    cells: Array, ordered: Array, limits: list[Array], scales: Scales, may_bend: Array
) -> None:
    """Set `low` and `high` where far values have nothing to do with the rest of their rows.

    Such are a zero for "not measured", a code like 999, and slips of the decimal point.
    """
    fences = [
        (side, int(code), own[code])
        for side, own in zip((1, -1), limits, strict=True)
        for code in np.flatnonzero(~np.isnan(own))
    ]
    if not fences:
        return
    beyond = np.array([side * cells[:, code] > limit for side, code, limit in fences])
    values = scales.apply(cells).clip(-parameters.SURE, parameters.SURE)
    for (_, code, _), rows in zip(fences, beyond, strict=True):
        if np.ptp(cells[rows, code]) == 0:  # cells that were not measured together show nothing
            values[rows, code] = np.nan
    values, sizes = standardised(values), beyond.sum(axis=1, keepdims=True)
    deviations = np.abs(beyond.astype(np.float32) @ values) / np.sqrt(
        sizes * (1 - sizes / len(cells))
    )
    bar = z_beyond_chance(2 * deviations.size)
    for (side, code, limit), related in zip(fences, deviations > bar, strict=True):
        related[code] = False
        if not related.any():
            (scales.high if side > 0 else scales.low)[code] = side * limit
    fenced = np.flatnonzero(np.isfinite(scales.low) | np.isfinite(scales.high))
    tame = ordered[:, fenced]
    tame = np.where((tame < scales.low[fenced]) | (tame > scales.high[fenced]), np.nan, tame)
    refitted = _fit_scales(np.sort(tame, axis=0), may_bend[fenced])
    scales.origin[fenced], scales.bend[fenced] = refitted.origin, refitted.bend
    scales.centre[fenced], scales.scale[fenced] = refitted.centre, refitted.scale


def standardised(values: Array) -> Array:
    """Float32, centred, with 0 for empty cells and a variance of at most 1.

    A nearly constant column keeps a small one, or one coincidence would relate it to others.
    """
    filled = ~np.isnan(values)
    values = np.where(filled, values, 0)
    values = np.where(filled, values - values.sum(0) / np.maximum(filled.sum(0), 1), 0)
    floor = 2 / parameters.TAIL  # the standard deviation of a flag that 1.6% of the rows have
    return (values / np.maximum(values.std(axis=0), floor)).astype(np.float32)


def _fences(ordered: Array) -> list[tuple[int, float]]:
    """Codes whose top values lie beyond a wide gap and form no cluster, and the gap's middle."""
    filled = np.count_nonzero(~np.isnan(ordered), axis=0)
    quartile = np.take_along_axis(ordered, filled[None] // 4, axis=0)
    gaps, reaches = np.diff(ordered, axis=0), ordered[:-1] - quartile
    is_top = ordered[1:] == np.fmax.reduce(ordered, axis=0)
    is_heap = is_top & (is_top.sum(axis=0) >= parameters.LEAST_ROWS)  # which needs less of a gap
    wide = (gaps > reaches) | (is_heap & (parameters.SURE * gaps > reaches))
    wide &= (np.arange(len(wide))[:, None] >= filled // 2) & (ordered[:-1] > quartile)
    fences = []
    for code in np.flatnonzero(wide.any(axis=0)):
        values = ordered[: filled[code], code]
        for last in np.flatnonzero(wide[:, code]):
            body, far = values[: last + 1], values[last + 1 :]
            is_scattered = far[-1] - far[0] > far[0] - body[-1]
            is_rare = len(far) < parameters.NEGLIGIBLE * len(values)
            if _is_varied(body) and (not _is_varied(far) or (is_scattered and is_rare)):
                fences.append((int(code), body[-1] / 2 + far[0] / 2))
                break
    return fences


def _is_varied(ordered: Array) -> bool:
    return int(np.count_nonzero(ordered[1:] > ordered[:-1])) + 1 >= parameters.LEAST_ROWS
