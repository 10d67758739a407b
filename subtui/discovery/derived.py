"""Test: columns that only restate others, and so are no evidence of their own."""

import numpy as np

from subtui.discovery import parameters
from subtui.discovery.ties import distinct_counts, heaps
from subtui.geometry.categories import MOST_VALUES
from subtui.model.arrays import Array

_ROWS = 200  # more than enough to see an exact relation
_ROUNDING = parameters.NEGLIGIBLE**2  # the share of a variance that rounding may leave


def is_two_valued(values: Array) -> Array:
    """For each column of rows × codes."""
    return ((values == values.min(axis=0)) | (values == values.max(axis=0))).all(axis=0)


def variables_of(values: Array, columns: Array) -> list[Array]:
    """The codes of each variable: of a column, or of 0/1 columns that exclude each other."""
    owners = columns.copy()
    alone = np.bincount(columns)[columns] == 1
    flags = np.flatnonzero(is_two_valued(values) & alone)
    true = values[:, flags] > values[:, flags].min(axis=0)
    sizes = true.sum(axis=0)
    overlaps = true.T.astype(np.float32) @ true.astype(np.float32)
    free = np.ones(len(flags), bool)
    for first in np.argsort(-sizes, kind="stable"):
        if not free[first]:
            continue
        free[first], covered, apart = False, sizes[first], overlaps[first] == 0
        while (apart & free).any():
            other = np.where(apart & free, sizes, -1).argmax()
            if covered * sizes[other] / len(values) < parameters.SURE:  # apart by chance
                break
            owners[flags[other]] = owners[flags[first]]
            free[other], covered = False, covered + sizes[other]
            apart &= overlaps[other] == 0
    return [np.flatnonzero(owners == owner) for owner in dict.fromkeys(owners.tolist())]


def calculated(cells: Array) -> Array:
    """For each column of rows × columns in the file's units, whether it is a quotient or a product
    of two others, up to rounding. Of the three, that is the one with the most distinct values."""
    with np.errstate(divide="ignore", invalid="ignore"):
        logs = np.log(np.abs(cells[:_ROWS]))
    logs[np.isinf(logs)] = np.nan
    distinct = distinct_counts(cells)
    result = np.zeros(cells.shape[1], bool)
    varied = np.flatnonzero(distinct > 2)
    for column in varied[np.argsort(-distinct[varied], kind="stable")]:
        others = varied[~result[varied] & (varied != column)]
        result[column] = _is_sum_of_two(logs[:, column], logs[:, others])
    return result


def _is_sum_of_two(target: Array, others: Array) -> bool:
    """Whether target = ±a ± b + a constant for two columns of `others`, where all are filled."""
    rows = np.flatnonzero(~np.isnan(target))
    if len(rows) < 2 * parameters.LEAST_ROWS or others.shape[1] < 2:
        return False
    target, others = target[rows], np.hstack([others[rows], -others[rows]])
    filled, half = (~np.isnan(others)).astype(float), np.nan_to_num(others - target[:, None] / 2)
    sizes, sums, squares = filled.T @ filled, half.T @ filled, (half**2).T @ filled
    left = squares + squares.T + 2 * half.T @ half - (sums + sums.T) ** 2 / np.maximum(sizes, 1)
    np.fill_diagonal(sizes, 0)
    return bool(((left < _ROUNDING * target.var() * sizes) & (2 * sizes > len(rows))).any())


def are_fractions(cells: Array) -> Array:
    """For each column, whether it looks like quotients of small counts.

    Those heap up at ½ and ⅓, with wide empty stretches on both sides. Rounded numbers heap up too,
    but are evenly spaced.
    """
    return np.array([_is_fraction(column[~np.isnan(column)]) for column in cells.T])


def _is_fraction(values: Array) -> bool:
    distinct, counts = np.unique(values, return_counts=True)
    if len(distinct) < parameters.LEAST_ROWS or np.mean(counts > 1) < parameters.MOSTLY:
        return False
    steps = np.diff(distinct)
    is_lonely = np.minimum(steps[:-1], steps[1:]) > 1.5 * np.median(steps)  # nearer to two steps
    lonely_heaps = counts[1:-1][heaps(counts)[1:-1] & is_lonely]
    return bool(lonely_heaps.sum() > parameters.NEGLIGIBLE * len(values))


def shares_of_a_total(cells: Array) -> Array:
    """For each column its weight in a sum that is the same in all rows; zeros if there is none."""
    cells = cells[~np.isnan(cells).any(axis=1)]
    none = np.zeros(cells.shape[1])
    if len(cells) < 2 * cells.shape[1]:
        return none
    scaled = cells / (reach := np.maximum(np.abs(cells).max(axis=0), np.finfo(float).tiny))
    weights = np.linalg.lstsq(scaled, np.ones(len(cells)))[0]
    spreads = np.abs(weights) * scaled.std(axis=0)
    parts = spreads > _ROUNDING * spreads.max()
    is_exact = (scaled @ weights).std() < parameters.NEGLIGIBLE * np.linalg.norm(spreads)
    is_sum = parts.sum() > 2 and (weights[parts] > 0).all() and cells[:, parts].min() >= 0
    return np.where(parts, weights / reach, 0) if is_exact and is_sum else none


def independent(values: Array, variables: list[Array]) -> list[Array]:
    """The variables without those that one other determines.

    That is a category that follows from another or from a number, and a number that follows a
    curve in another. Numbers on a straight line stay: the twins have that too.
    """
    values = values - values.mean(axis=0)
    members = np.zeros((values.shape[1], len(variables)), np.float32)
    for number, codes in enumerate(variables):
        members[codes, number] = 1
    variances = np.maximum(values.var(axis=0) @ members, np.finfo(np.float32).eps)
    shuffled = np.ascontiguousarray(np.random.default_rng(0).permutation(values))
    left = np.empty((len(variables), len(variables)))  # of one's variance, given the other
    for given, codes in enumerate(variables):
        steps = np.diff(shuffled[np.lexsort(shuffled[:, codes].T)], axis=0)
        left[:, given] = np.einsum("rc,rc->c", steps, steps) @ members / 2 / len(steps) / variances
    firsts = [codes[0] for codes in variables]
    most_values = min(MOST_VALUES, len(values) / parameters.LEAST_ROWS)
    is_number = distinct_counts(values[:, firsts]) > max(most_values, 2)
    scaled = values[:, firsts] / np.sqrt(variances * len(values))
    off_the_line = 1 - np.square(scaled.T @ scaled)
    bar = np.where(
        np.outer(is_number, is_number), parameters.UNEXPLAINED * off_the_line, parameters.NEGLIGIBLE
    )
    bar[np.ix_(is_number, ~is_number)] = -1  # numbers that are tight in each class are clusters
    np.fill_diagonal(bar, -1)
    kept = np.ones(len(variables), bool)
    for determined, given in sorted(np.argwhere(left < bar).tolist(), key=lambda ab: left[*ab]):
        if kept[given]:
            kept[determined] = False
    return [codes for codes, keep in zip(variables, kept, strict=True) if keep]
