"""Test: what of a view is put to the test, and which twins it is compared with."""

from dataclasses import dataclass

import numpy as np

from subtui.discovery import parameters
from subtui.discovery.coding import read_cells
from subtui.discovery.derived import (
    are_fractions,
    calculated,
    independent,
    is_two_valued,
    shares_of_a_total,
    variables_of,
)
from subtui.discovery.frame import Frame
from subtui.discovery.plans import Plan, result_of, task
from subtui.discovery.space import Space
from subtui.discovery.ties import Untied, distinct_counts, untie
from subtui.discovery.twins import Category, Twins, twins_of
from subtui.geometry.filling import filled_in
from subtui.geometry.principal import principal
from subtui.model.arrays import Array


@dataclass(frozen=True, eq=False)
class Trial:
    """`values` is float32, with a row for each of a view's rows, in random order.

    They stand for the frame's `codes`, and are looked at on their leading `axes`. `blur` has the
    noise for each of their columns. `empty` marks the cells that were filled in; the twins' are
    too, since that makes rows alike.
    """

    codes: Array
    values: Array
    twins: Twins
    axes: int
    seed: int
    blur: Array | float
    empty: Array | None = None

    def points(self, draw: int, blur: Array | float) -> Array:
        """Rows × axes: of the table itself for draw 0, and else of a twin."""
        rng = np.random.default_rng([self.seed, draw])
        values = self.twins.draw(rng) if draw else self.values
        if draw and self.empty is not None:
            values = filled_in(np.where(self.empty, np.nan, values))
        values = values + blur * rng.standard_normal(values.shape, np.float32)
        return (values - values.mean(axis=0)) @ principal(values, self.axes)[1]


def trial_on_axes(codes: Array, points: Array, seed: int) -> Trial:
    """Twins that copy each principal axis, for views in which no column's ties show."""
    plain = np.zeros(points.shape, bool)
    twins = twins_of(points, Untied(points, plain), plain[0], np.random.default_rng(seed))
    blur = parameters.BLUR * np.minimum(points.std(axis=0), 1)
    return Trial(codes, points, twins, points.shape[1], seed, blur)


def trial_of(frame: Frame, space: Space) -> Plan[Trial | None]:
    """None if what is left without derived columns cannot hold a finding."""
    seed, axes = frame.prepared.seed, min(space.points.shape[1], parameters.MANY)
    order = np.argsort(space.rows)
    on_axes = task(
        trial_on_axes, space.codes, space.points[order, : min(axes, len(order) // 2)], seed
    )
    if space.is_wide:
        return (yield from result_of(on_axes))
    rows, values = space.rows[order], space.values[order]
    sources = frame.coding.take(space.codes).sources
    cells = read_cells(frame.prepared.table, sources, frame.rows[rows])
    own = task(_own_variables, values, cells, frame.columns[space.codes])
    if not (variables := (yield from result_of(own))):
        return None
    if 2 * len(space.codes) > len(rows):  # too few rows to copy every correlation
        return (yield from result_of(on_axes))
    kept = np.concatenate(variables)
    codes, values, cells = space.codes[kept], values[:, kept], cells[:, kept]
    copying = task(_untied_and_twins, values, cells, variables, frame.bent[codes], seed)
    untied, twins = yield from result_of(copying)
    empty = np.isnan(frame.values[np.ix_(rows, codes)])
    return Trial(codes, untied, twins, axes, seed, parameters.BLUR, empty)


def _untied_and_twins(
    values: Array, cells: Array, variables: list[Array], bent: Array, seed: int
) -> tuple[Array, Twins]:
    rng = np.random.default_rng(seed)
    untied, categories = untie(values, rng), _categories(values, variables)
    return untied.values, twins_of(values, untied, bent, rng, categories, _shares(values, cells))


def _own_variables(values: Array, cells: Array, columns: Array) -> list[Array]:
    """The codes of each variable that is evidence of its own; none if they cannot suffice."""
    is_derived = calculated(cells) | are_fractions(cells)
    variables = [codes for codes in variables_of(values, columns) if not is_derived[codes].all()]
    variables = independent(values, variables) if variables else []
    distinct = distinct_counts(values)
    if len(variables) < 3 and all(
        distinct[codes].max() < parameters.LEAST_ROWS for codes in variables
    ):
        return []  # any two categories can be told as groups, so that says nothing
    return variables


def _categories(values: Array, variables: list[Array]) -> list[Category]:
    """`values` has the codes of these variables, side by side."""
    sizes = np.count_nonzero(values > values.min(axis=0), axis=0)
    places = np.split(np.arange(len(sizes)), np.cumsum([len(codes) for codes in variables])[:-1])
    return [[(code, sizes[code]) for code in codes.tolist()] for codes in places if len(codes) > 1]


def _shares(values: Array, cells: Array) -> Array | None:
    weights = np.where(is_two_valued(values), 0, shares_of_a_total(cells))
    return np.sort(np.nan_to_num(cells) * weights, axis=0) if weights.any() else None
