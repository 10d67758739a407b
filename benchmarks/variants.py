"""Further families of the kinds in `chance.py`, and judged in the same way."""

from functools import partial

import numpy as np
import pandas as pd

from benchmarks.chance import (
    ROWS,
    beside_noise,
    blobs,
    correlated,
    counts,
    frame,
    logged_shares,
    rotated,
)


def texts(codes):
    return pd.DataFrame(np.array(list("abcdefghijkl"))[codes]).add_prefix("q")


def turned(rng, values):
    return values @ np.linalg.qr(rng.normal(size=(values.shape[1],) * 2))[0]


def curve(rng, shape, blur=0.04):
    values = np.column_stack(shape(rng.uniform(-1, 1, 1000)))
    return values + rng.normal(0, blur, values.shape)


def nested(rng):
    """Towns in counties in states."""
    town = rng.integers(12, size=ROWS)
    return frame(rng.normal(size=(ROWS, 2))).join(texts(np.c_[town, town // 3, town // 6]))


def binned(rng):
    """A text column that only restates a number."""
    values = correlated(rng, 4, 0.4)
    return frame(values).join(texts(np.digitize(values[:, :1], [-0.5, 0.5])))


def with_its_dummies(rng):
    category = rng.integers(4, size=1000)
    return frame(beside_noise(rng, np.eye(4)[category])).join(texts(category[:, None]))


def quotients(rng):
    """Of small counts that are not in the table."""
    drawn = rng.poisson(2, (ROWS, 3))
    return drawn / (np.roll(drawn, 1, axis=1) + 1)


def percentages(rng):
    drawn = rng.poisson(1.5, (ROWS, 5))
    return drawn / np.maximum(drawn.sum(1, keepdims=True), 1)


def panel(rng):
    """Three columns that are 0 together where they were not measured."""
    measured = rng.random((ROWS, 1)) > 0.25
    return np.c_[(50 + correlated(rng, 3, 0.4)) * measured, correlated(rng, 3, 0.3)]


def under_limit(rng):
    exact = np.exp(correlated(rng, 6, 0.5))
    return np.where(exact < 1, 0, exact)


def replaced(rng, share, value):
    values = correlated(rng, 8, 0.5)
    return np.where(rng.random(values.shape) < share, value, values)


NULLS = {
    "parabola": partial(curve, shape=lambda t: (t, t * t)),
    "sine": partial(curve, shape=lambda t: (t, np.sin(8 * t))),
    "circle": partial(curve, shape=lambda t: (np.cos(np.pi * t), np.sin(np.pi * t))),
    "helix": partial(curve, shape=lambda t: (t, np.sin(4 * t), np.cos(4 * t)), blur=0.1),
    "sheared_cube": lambda rng: rng.random((ROWS, 3)) @ rng.normal(size=(3, 3)),
    "censored_pair": lambda rng: np.clip(correlated(rng, 2, 0.6), -0.5, 1),
    "under_limit": under_limit,
    "yes_or_no": lambda rng: (correlated(rng, 15, 0.5) > 0).astype(int),
    "text_likert": lambda rng: texts(np.digitize(correlated(rng, 8, 0.4), [-0.8, 0, 0.8])),
    "few_shares": lambda rng: rng.dirichlet([0.5] * 4, 1000),
    "log_counts": lambda rng: logged_shares(counts(rng, 100)),
    "holes": partial(replaced, share=0.2, value=np.nan),
    "coded": partial(replaced, share=0.1, value=-999),
    **{each.__name__: each for each in (nested, binned, with_its_dummies)},
    **{each.__name__: each for each in (quotients, percentages, panel)},
}


def faint(rng, rows, width, shift):
    labels = rng.integers(2, size=rows)
    return rng.normal(size=(rows, width)) + shift * rng.choice([-1, 1], (2, width))[labels], labels


def shape_behind_size(rng):
    labels, size = rng.integers(2, size=600), rng.normal(3, 0.25, (600, 1))
    shape = np.outer(labels, [0.06, -0.06, 0.04, -0.04, 0, 0])
    return np.exp(size + shape + rng.normal(0, 0.02, (600, 6))), labels


def raw_counts(rng):
    labels = rng.integers(4, size=1500)
    raised = np.where(np.arange(400) // 25 == labels[:, None], 8, 1)
    depth, base = rng.lognormal(0, 0.4, (1500, 1)), rng.lognormal(-1.5, 1, 400)
    return rng.poisson(depth * base * raised), labels


def words(rng):
    labels = rng.integers(4, size=1200)
    chance = 0.02 + 0.2 * (np.arange(600) // 40 == labels[:, None])
    return (rng.random(chance.shape) < chance).astype(int), labels


def booleans(rng):
    labels, chance = rng.integers(3, size=1200), rng.choice([0.15, 0.85], (3, 24))
    return pd.DataFrame(rng.random((1200, 24)) < chance[labels]).add_prefix("b"), labels


def three_of_both_kinds(rng):
    values, labels = blobs(rng, 2.2 * np.eye(3), 1800)
    said = np.where(rng.random((1800, 4)) < 0.4, rng.integers(3, size=(1800, 4)), labels[:, None])
    return frame(values).join(texts(said)), labels


def with_zeros(rng):
    values, labels = blobs(rng, rng.permuted(np.tile([[0.0], [5], [10]], 6), axis=0), 1500)
    return (values + 40) * (rng.random(values.shape) > 0.15), labels


def far_and_turned(rng):
    centres = np.array([[0, 0], [7, 0], [0, 20]])
    values, labels = blobs(rng, centres, 60_000, [0.6, 0.398, 0.002])
    return turned(rng, values), labels


def nested_gaps(rng):
    """Two groups 4.5 deviations apart, and a third far from both."""
    return blobs(rng, np.array([[0, 0, 0], [3.5, 3.5, 0], [90, 0, 5]]), 150)


GROUPED = {
    "faint": partial(faint, rows=600, width=300, shift=0.32),
    "faint_and_short": partial(faint, rows=100, width=1000, shift=0.32),
    "close_20000": partial(rotated, gap=4.1, width=10, rows=20_000),
    "many_80": lambda rng: blobs(rng, rng.uniform(0, 80, (80, 4)), 8000),
    "one_column": partial(blobs, centres=np.array([[0], [3.6]])),
    **{each.__name__: each for each in (shape_behind_size, raw_counts, words, booleans)},
    **{each.__name__: each for each in (three_of_both_kinds, with_zeros, far_and_turned)},
    "nested_gaps": nested_gaps,
}
