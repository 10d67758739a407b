"""A labeller for a clustering that came without one: Gaussian classes, chosen by cross-validation.

It holds means and covariances, and so none of the rows.
"""

from dataclasses import replace
from enum import Enum, auto
from itertools import product
from typing import NamedTuple

import numpy as np

from subtui.discovery import parameters
from subtui.discovery.coding import Coding, Scales, read_cells
from subtui.discovery.columns import sources_of, taking_part
from subtui.discovery.gaussians import kmeans, own_covariances, whiteners_of
from subtui.discovery.labeller import MixtureLabeller, labeller_of
from subtui.discovery.labels import centres_of, one_hot, variance_explained
from subtui.discovery.mixture import Mixture, sparse_background
from subtui.discovery.scaling import fit_coding
from subtui.geometry.filling import filled_in
from subtui.geometry.prepare import Prepared
from subtui.geometry.principal import principal
from subtui.model.arrays import Array
from subtui.model.errors import InputError

_ROWS = 3000  # that it is fitted to, at random
_ROWS_OF_A_CLASS = 40  # that are added for each, so that a rare one is learnt too
_WIDTHS = 2, 6, 20, 100  # the numbers of most telling codes that are tried, beside all of them
_AXES = 16  # with more codes, only so many principal axes are kept beside those of the centres
_ROWS_OF_A_PIECE, _MOST_PIECES = 60, 6  # of a class that is cut up to follow a curve or a corner
_CHOOSING_FOLDS, _FOLDS = 3, 5
_RIDGE = 0.01  # of a code's variance: keeps a class of tied rows from having no width


class Shape(Enum):
    """Of the classes, from the plainest on."""

    ROUND = auto()
    ALIKE = auto()
    OWN = auto()
    PIECES = auto()


class Recipe(NamedTuple):
    """`width` is the number of most telling codes to use."""

    width: int
    shape: Shape


class Classifier(NamedTuple):
    """`accuracy` is the share of held-out rows that got their own label."""

    labeller: MixtureLabeller
    accuracy: float | None


class _Examples(NamedTuple):
    """`values` is rows × codes with no cell empty. `classes` count from 0, and may skip some."""

    coding: Coding
    values: Array
    classes: Array
    principal_axes: Array


class _Fit(NamedTuple):
    codes: Array
    axes: Array
    mixture: Mixture


def fit_classifier(prepared: Prepared, labels: Array, rows: Array, unused: set[int]) -> Classifier:
    """One that gives `rows`, which are in random order, their labels; -1 is a class of its own.

    `labels` has an entry for each row of the file. The `unused` columns take no part.
    """
    table, sample = prepared.table, _sample(labels, rows)
    columns = [j for j in taking_part(table, sample) if j not in unused]
    sources = [source for j in columns for source in sources_of(table.columns[j], sample)]
    coding = fit_coding(prepared, sources, sample) if sources else None
    if not coding or not coding.sources:
        raise InputError("no column varies among its rows")
    # Algorithms cluster plain ranges, and a bend would curve the straight borders that they draw.
    codings = coding, _by_range(coding, read_cells(table, coding.sources, sample))
    bent, plain = (_examples(each, each.encode(table, sample), labels[sample]) for each in codings)
    widths = [*(width for width in _WIDTHS if width < len(coding.sources)), len(coding.sources)]
    trials = [(bent, Recipe(*each)) for each in product(widths, list(Shape)[1:])]
    trials.insert(0, (plain, Recipe(widths[-1], Shape.ROUND)))
    is_random = np.arange(len(sample)) < _ROWS
    units = np.unique(table.units[sample], return_inverse=True)[1]
    rng = np.random.default_rng(prepared.seed)
    folds = rng.permutation(units.max() + 1)[units] % _CHOOSING_FOLDS
    examples, recipe = max(trials, key=lambda each: _held_out(each[0], each[1], folds)[0].mean())
    folds = rng.permutation(units.max() + 1)[units] % _FOLDS
    is_right, lowest = _held_out(examples, recipe, folds)
    accuracy = float(is_right[is_random].mean()) if units.any() else None
    return Classifier(_labeller(examples, recipe, lowest), accuracy)


def _sample(labels: Array, rows: Array) -> Array:
    rest = rows[_ROWS:]
    lacking = np.flatnonzero(
        np.bincount(labels[rows[:_ROWS]] + 1, minlength=labels.max() + 2) < _ROWS_OF_A_CLASS
    )
    more = (rest[labels[rest] == label][:_ROWS_OF_A_CLASS] for label in lacking - 1)
    return np.concatenate([rows[:_ROWS], *more])


def _by_range(coding: Coding, cells: Array) -> Coding:
    low, high = np.fmin.reduce(cells, axis=0), np.fmax.reduce(cells, axis=0)
    endless, zeros = np.full(len(low), np.inf), np.zeros(len(low))
    return replace(coding, scales=Scales(-endless, endless, low, zeros, zeros, high - low))


def _examples(coding: Coding, values: Array, labels: Array) -> _Examples:
    values = filled_in(values)
    return _Examples(coding, values, labels.astype(np.intp) + 1, principal(values, _AXES)[1])


def _held_out(examples: _Examples, recipe: Recipe, folds: Array) -> tuple[Array, float]:
    """Whether a fit to the other folds gives each row its class; and their lowest log density."""
    is_right, lowest = np.zeros(len(folds), bool), np.inf
    for fold in np.unique(folds):
        if (others := folds != fold).any():
            codes, axes, mixture = _fitted(examples, recipe, others)
            logs = mixture.log_densities(examples.values[~others][:, codes] @ axes)[0]
            is_right[~others] = mixture.owners[logs.argmax(axis=0)] == examples.classes[~others]
            lowest = min(lowest, float(logs.max(axis=0).min()))
    return is_right, lowest


def _fitted(examples: _Examples, recipe: Recipe, rows: Array | slice) -> _Fit:
    values = examples.values[rows]
    present, classes = np.unique(examples.classes[rows], return_inverse=True)
    codes = np.arange(values.shape[1])
    if recipe.width < len(codes):
        codes = np.sort(np.argsort(-variance_explained(values, classes))[: recipe.width])
        values = values[:, codes]
    axes = np.eye(len(codes), dtype=np.float32)
    if len(codes) > _AXES + len(present):
        directions = np.vstack([centres_of(values, classes), examples.principal_axes[codes].T])
        axes = np.linalg.qr(directions.T)[0].astype(np.float32)
    points = values @ axes
    pieces = _pieces(points, classes) if recipe.shape is Shape.PIECES else classes
    mixture = _mixture(points, pieces, recipe.shape)
    owners = present[classes[np.unique(pieces, return_index=True)[1]]]
    return _Fit(codes, axes, replace(mixture, owners=owners))


def _pieces(points: Array, classes: Array) -> Array:
    pieces, made = np.empty(len(classes), np.intp), 0
    for own in one_hot(classes) > 0:
        count = np.clip(np.count_nonzero(own) // _ROWS_OF_A_PIECE, 1, _MOST_PIECES)
        start = np.full(np.count_nonzero(own), -1)
        start[:count] = np.arange(count)
        pieces[own] = made + kmeans(points[own], start)
        made = pieces[own].max() + 1
    return pieces


def _mixture(points: Array, pieces: Array, shape: Shape) -> Mixture:
    """A component for each piece, and no background."""
    (rows, width), sizes = points.shape, np.bincount(pieces)
    means, weights = centres_of(points, pieces).astype(float), sizes / rows
    gaps = points - means[pieces]
    spread = np.square(gaps).mean() + _RIDGE * points.var(axis=0).mean() + np.finfo(np.float32).eps
    round_one = spread * np.eye(width)
    if shape is Shape.ROUND:
        covariances, weights = (
            np.tile(round_one, (len(sizes), 1, 1)),
            np.full(len(sizes), 1 / len(sizes)),
        )
    else:
        # Each is drawn towards their mean as if by so many more rows, and that towards a round one.
        prior = rows**2 if shape is Shape.ALIKE else 2 * width
        across = np.ascontiguousarray(points.T)
        covariances = own_covariances(across, one_hot(pieces), means, prior)
        doubt = _RIDGE + width / (width + rows)
        covariances = (covariances + doubt * round_one) / (1 + doubt)
    return Mixture(means, whiteners_of(covariances), weights, np.arange(len(sizes)), -np.inf)


def _labeller(examples: _Examples, recipe: Recipe, lowest: float) -> MixtureLabeller:
    """`lowest` is the least log density that a row had while it was held out."""
    codes, axes, mixture = _fitted(examples, recipe, slice(None))
    values = examples.values[:, codes]
    points = values @ axes
    lowest = min(lowest, float(mixture.log_densities(points)[0].max(axis=0).min()))
    background = min(sparse_background(points), lowest - parameters.SURE)
    mixture = replace(mixture, owners=mixture.owners - 1, background=background)
    origin = np.zeros(len(codes), np.float32)
    return labeller_of(examples.coding.take(codes), values, origin, axes, mixture, total=True)
