"""More families of planted tables. Those whose names start with `no_` hold no clustering."""

import numpy as np

from benchmarks.planted import ROWS, SPREAD, around, blobs, centres, decoys, noise


def faint(rng):
    """Forty columns, in none of which the two clusters part."""
    labels = rng.integers(2, size=ROWS)
    values = rng.normal(size=(ROWS, 40)) + np.outer(labels, rng.choice([-1.4, 1.4], 40))
    return [(values, labels), blobs(rng, 3, 3)], noise(rng, 30)


def many(rng):
    return [blobs(rng, 4, 10, 1500), blobs(rng, 2, 4, 1500)], noise(rng, 10, 1500)


def six(rng):
    return [blobs(rng, int(rng.integers(2, 5)), int(rng.integers(2, 5))) for _ in range(6)], noise(
        rng, 6
    )


def small(rng):
    return [blobs(rng, 3, 3, 150), blobs(rng, 2, 2, 150)], noise(rng, 8, 150)


def cigars(rng):
    """Parallel, oblique and long."""
    labels = rng.integers(3, size=ROWS)
    along, aside = rng.normal(size=ROWS), 0.55 * labels + rng.normal(0, 0.07, ROWS)
    return [(np.c_[along + aside, along - aside], labels), blobs(rng, 3, 3)], noise(rng, 9)


def unequal(rng):
    """Clusters whose spreads differ fivefold, with heavy tails."""
    labels = rng.integers(3, size=ROWS)
    spreads = np.array([0.015, 0.04, 0.075])[labels, None]
    values = 1.4 * centres(rng, 3, 3)[labels] + spreads * rng.standard_t(4, (ROWS, 3))
    return [(values, labels), blobs(rng, 3, 4)], noise(rng, 9)


def rounded(rng):
    (first, a), (second, b) = blobs(rng, 3, 4), blobs(rng, 4, 3)
    return [(np.round(first * 20), a), (np.round(second * 10), b)], decoys(rng)


def close(rng):
    """Centres five spreads apart."""
    labels = rng.integers(3, size=ROWS)
    return [
        (rng.normal(size=(ROWS, 3)) + 3.6 * np.eye(3)[labels], labels),
        blobs(rng, 2, 3),
    ], noise(rng, 9)


def tied(rng):
    """Two clusterings that agree on most rows."""
    first, other = rng.integers(3, size=(2, ROWS))
    second = np.where(rng.random(ROWS) < 0.55, first, other)
    return [around(rng, first, 3), around(rng, second, 3)], noise(rng, 10)


def shared(rng):
    """One more column, the sum of one of each; it belongs to both."""
    (first, a), (second, b) = blobs(rng, 3, 3), blobs(rng, 3, 3)
    both = rng.normal(0.4 * a + 0.5 * b, SPREAD)
    return [(np.c_[first, both], a), (second, b)], noise(rng, 8)


def spirals(rng):
    labels, turn = rng.integers(2, size=ROWS), np.sqrt(rng.uniform(2, 70, ROWS))
    arms = np.c_[np.cos(turn), np.sin(turn)] * (turn * (1 - 2 * labels))[:, None]
    return [(arms + rng.normal(0, 0.2, (ROWS, 2)), labels), blobs(rng, 3, 3)], noise(rng, 8)


def swamped(rng):
    """Half the rows belong nowhere."""
    values, labels = blobs(rng, 3, 3, 2000)
    stray = rng.random(2000) < 0.5
    values[stray], labels[stray] = rng.uniform(-0.1, 1.1, (stray.sum(), 3)), -1
    return [(values, labels)], noise(rng, 9, 2000)


def sparse(rng):
    """A fifth of the cells are empty, and 1% are wild."""
    views, others = [blobs(rng, 3, 3, 2000), blobs(rng, 8, 4, 2000)], noise(rng, 9, 2000)
    for values in [view[0] for view in views] + others:
        wild = rng.random(values.shape) < 0.01
        values[wild] = rng.choice([-1, 1], wild.sum()) * 10 ** rng.uniform(1.5, 4, wild.sum())
        values[rng.random(values.shape) < 0.2] = np.nan
    return views, others


def onehot(rng):
    """Each column sets one cluster apart."""
    labels = rng.integers(6, size=ROWS)
    return [(rng.normal(0.5 * np.eye(6)[labels], SPREAD), labels), blobs(rng, 2, 3)], noise(rng, 8)


def hundreds(rng):
    labels = rng.integers(4, size=400)
    levels = rng.permuted(np.tile([0.0, 0.2, 0.4, 0.6], (200, 1)), axis=1).T
    return [(rng.normal(levels[labels], 2 * SPREAD), labels), blobs(rng, 3, 3, 400)], noise(
        rng, 200, 400
    )


def no_curves(rng):
    t = rng.uniform(-1, 1, (7, ROWS))
    pairs = [
        (t[0], t[0] ** 2),
        (t[1], np.sin(rng.uniform(3, 9) * t[1])),
        (np.cos(np.pi * t[2]), np.sin(np.pi * t[2])),
        (t[3], np.exp(3 * t[3]) / 10),
        (t[4], np.abs(t[4])),
        (t[5], np.tanh(3 * t[5])),
        (np.sin(4.7 * t[6]), np.sign(t[6]) * (np.cos(4.7 * t[6]) - 1)),
    ]
    blur = rng.choice([0.01, 0.04, 0.1])
    return [], [np.column_stack(pair) + rng.normal(0, blur, (ROWS, 2)) for pair in pairs]


def no_fans(rng):
    x, size = rng.random((ROWS, 1)), rng.lognormal(size=(ROWS, 1))
    shares = [rng.dirichlet([alpha] * 4, ROWS) for alpha in (0.5, 1, 4)]
    fans = [x, x * rng.normal(size=(ROWS, 2)), size * rng.random((ROWS, 3))]
    return [], [*shares, *fans, rng.standard_t(2, (ROWS, 3))]


def no_repeats(rng):
    return [], [np.hstack(noise(rng, 8, 80))[rng.integers(80, size=ROWS)]]


def no_zeros(rng):
    latent = rng.normal(size=(ROWS, 1)) + rng.normal(size=(ROWS, 6))
    inflated = rng.lognormal(1, 0.7, (ROWS, 4)) * (rng.random((ROWS, 4)) < 0.6)
    answers = np.clip(np.round(3 + latent[:, 3:]), 1, 5)
    flags = (rng.random((ROWS, 3)) < [0.5, 0.2, 0.04]).astype(float)
    twice = rng.normal(size=(ROWS, 1)) * [1, 2.54]
    return [], [inflated, np.maximum(latent[:, :3], 0), answers, flags, np.round(twice, 1)]


def no_rows(rng):
    return [], noise(rng, 150, 60)


HARDER = {
    family.__name__: family
    for family in (
        *(faint, many, six, small, cigars, unequal, rounded, close, tied, shared, spirals, swamped),
        *(sparse, onehot, hundreds, no_curves, no_fans, no_repeats, no_zeros, no_rows),
    )
}
