"""Tables with no groups but the artefacts of real measurements, and groups that are easy to miss.

Any alternative in a family of NULLS is a false finding. A family of GROUPED is found if one of the
first three alternatives matches its classes with a mean F1 of 0.9.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import NDArray

ROWS = 2000
Values = NDArray | pd.DataFrame
Null = Callable[[Generator], Values]
Grouped = Callable[[Generator], tuple[Values, NDArray]]
TRIANGLE = np.array([[0, 0], [1, 0], [0.5, 0.866]])


def correlated(rng: Generator, width: int, r: float, rows: int = ROWS) -> NDArray:
    return r**0.5 * rng.normal(size=(rows, 1)) + (1 - r) ** 0.5 * rng.normal(size=(rows, width))


def beside_noise(rng: Generator, values: NDArray) -> NDArray:
    return np.c_[values, rng.normal(size=(len(values), 5))]


def counts(rng: Generator, width: int = 40) -> NDArray:
    """Overdispersed counts, in rows of unequal depth."""
    mean = rng.lognormal(0, 0.7, (ROWS, 1)) * rng.lognormal(1, 1.5, width)
    return rng.negative_binomial(2, 2 / (2 + mean))


def logged_shares(values: NDArray) -> NDArray:
    """The usual form of single-cell counts."""
    return np.log1p(1e4 * values / np.maximum(values.sum(1, keepdims=True), 1))


def heaped(rng: Generator) -> NDArray:
    """Self-reported values: most are rounded to a multiple of 5 or 10."""
    exact, step = rng.normal([45, 78, 172, 128], [13, 12, 8, 14], (ROWS, 4)), [5, 5, 5, 10]
    return np.where(rng.random(exact.shape) < 0.6, np.round(exact / step) * step, exact.round())


def half_limit(rng: Generator) -> NDArray:
    """Concentrations under the detection limit are written as half of it."""
    exact = np.exp(correlated(rng, 8, 0.3))
    return np.where(exact < 0.5, 0.25, exact)


def ratios(rng: Generator) -> NDArray:
    (a, b, c), (p, q) = rng.lognormal(0, 0.5, (3, ROWS)), rng.normal(size=(2, ROWS))
    return np.c_[a, b, c, a / b, b / c, a * c, a + b, p, q, p / q]


def rates(rng: Generator) -> NDArray:
    """Small counts and their quotients, such as clicks for each visit."""
    visits = rng.poisson(4, ROWS) + 1
    clicks, orders = rng.binomial(visits, 0.4), rng.binomial(visits, 0.15)
    return np.c_[visits, clicks, orders, clicks / visits, orders / visits]


def categories(rng: Generator) -> pd.DataFrame:
    """Independent text columns beside noise."""
    texts = {f"t{k}": rng.choice(list("abcdefg"[:k]), ROWS) for k in range(2, 8)}
    return pd.DataFrame(rng.normal(size=(ROWS, 3))).add_prefix("x").assign(**texts)


def dummies(rng: Generator) -> NDArray:
    return beside_noise(rng, np.hstack([np.eye(k)[rng.integers(k, size=ROWS)] for k in (2, 3, 5)]))


NULLS: dict[str, Null] = {
    "likert": lambda rng: np.digitize(correlated(rng, 20, 0.5), [-1.3, -0.5, 0.3, 1.1]) + 1,
    "counts": counts,
    "log_cpm": lambda rng: logged_shares(counts(rng)),
    "zero_inflated": lambda rng: rng.lognormal(3, 1, (ROWS, 12)) * (rng.random((ROWS, 12)) > 0.4),
    "zero_for_empty": lambda rng: (25 + correlated(rng, 8, 0.3)) * (rng.random((ROWS, 8)) > 0.2),
    "shares": lambda rng: rng.dirichlet(np.full(8, 1.5), ROWS),
    "sparse_shares": lambda rng: rng.dirichlet(np.full(12, 0.3), ROWS).round(4),
    "heavy_tails": lambda rng: np.c_[rng.standard_cauchy((ROWS, 4)), rng.pareto(1, (ROWS, 4))],
    "student": lambda rng: correlated(rng, 10, 0.4) / np.sqrt(rng.chisquare(2, (ROWS, 1)) / 2),
    "heaped": heaped,
    "censored": lambda rng: np.clip(correlated(rng, 8, 0.3), -0.67, 1.28),
    "half_limit": half_limit,
    "binary": lambda rng: (rng.random((ROWS, 20)) < rng.uniform(0.05, 0.5, 20)).astype(int),
    "dummies": dummies,
    "categories": categories,
    "ratios": ratios,
    "rates": rates,
    "repeated": lambda rng: correlated(rng, 6, 0.2, 150)[rng.integers(150, size=1000)],
    "wide_20": lambda rng: rng.normal(size=(20, 500)),
    "wide_60": lambda rng: correlated(rng, 500, 0.3, 60),
}


def blobs(
    rng: Generator, centres: NDArray, rows: int = 3000, shares: list[float] | None = None
) -> tuple[NDArray, NDArray]:
    """Unit Gaussians around the centres, beside five noise columns."""
    labels = rng.choice(len(centres), rows, p=shares)
    return beside_noise(rng, centres[labels] + rng.normal(size=(rows, centres.shape[1]))), labels


def rotated(rng: Generator, gap: float, width: int, rows: int) -> tuple[NDArray, NDArray]:
    """Three Gaussians in a random plane of all the columns."""
    labels, values = rng.integers(3, size=rows), rng.normal(size=(rows, width))
    values[:, :2] += gap * TRIANGLE[labels]
    return values @ np.linalg.qr(rng.normal(size=(width, width)))[0], labels


def cigars(rng: Generator) -> tuple[NDArray, NDArray]:
    """Two long clusters, side by side on the diagonal."""
    labels = rng.integers(2, size=ROWS)
    along, across = rng.normal(0, 10, ROWS), rng.normal(size=ROWS) + 8 * labels
    return beside_noise(rng, np.c_[along + across, along - across]), labels


def far_and_wide(rng: Generator) -> tuple[NDArray, NDArray]:
    far = rng.random(3000) < 0.02
    values = np.where(far[:, None], rng.normal(100, 10, (3000, 3)), rng.normal(size=(3000, 3)))
    return beside_noise(rng, values), far.astype(int)


def cell_types(rng: Generator) -> tuple[NDArray, NDArray]:
    """Six types, each with 20 of 500 genes raised eightfold, in mostly empty counts."""
    labels, base = rng.integers(6, size=ROWS), rng.lognormal(-1.5, 1, 500)
    raised = np.where(np.arange(500) // 20 == labels[:, None], 8, 1)
    return logged_shares(rng.poisson(rng.lognormal(0, 0.5, (ROWS, 1)) * base * raised)), labels


def atlas(rng: Generator) -> tuple[NDArray, NDArray]:
    """For timing: 20,000 cells × 2,000 genes, in twelve types of unequal size."""
    shares = 0.75 ** np.arange(12)
    labels, base = rng.choice(12, 20_000, p=shares / shares.sum()), rng.lognormal(-2, 1.2, 2000)
    raised = np.where(np.arange(2000) // 40 == np.arange(12)[:, None], 5, 1)
    drawn = rng.poisson(rng.lognormal(0, 0.5, (20_000, 1)) * base * raised[labels])
    return logged_shares(drawn).astype(np.float32), labels


def answers(rng: Generator) -> tuple[pd.DataFrame, NDArray]:
    """Three camps in ten text columns, beside five that say nothing."""
    labels = rng.integers(3, size=ROWS)
    usual = np.array([rng.permutation(4)[:3] for _ in range(10)]).T[labels]
    given = np.where(rng.random(usual.shape) < 0.3, rng.integers(4, size=usual.shape), usual)
    codes = np.c_[given, rng.integers(4, size=(ROWS, 5))]
    return pd.DataFrame(np.array(["red", "green", "blue", "grey"])[codes]).add_prefix("q"), labels


def both_kinds(rng: Generator) -> tuple[pd.DataFrame, NDArray]:
    """Two groups that overlap in the numbers, and that the text columns help to tell apart."""
    values, labels = blobs(rng, np.array([[0, 0, 0], [1.2, 1.2, 1.2]]), 1500)
    says_yes = rng.random((1500, 5)) < np.where(labels, 0.8, 0.25)[:, None]
    return frame(values).join(pd.DataFrame(np.where(says_yes, "yes", "no")).add_prefix("q")), labels


GROUPED: dict[str, Grouped] = {
    **{f"close_{n}": partial(rotated, gap=4.1, width=10, rows=n) for n in (300, 700, 2000)},
    "rotated": partial(rotated, gap=8, width=50, rows=ROWS),
    "cigars": cigars,
    "three_sigma": partial(blobs, centres=np.array([[0, 0], [2.12, 2.12]])),
    "many_30": lambda rng: blobs(rng, rng.uniform(0, 60, (30, 5)), 6000),
    "many_60": lambda rng: blobs(rng, rng.uniform(0, 60, (60, 5)), 6000),
    "far_and_wide": far_and_wide,
    "rare": partial(
        blobs,
        centres=np.array([[0, 0, 0], [8, 8, 0], [20, -12, 20]]),
        rows=100_000,
        shares=[0.5, 0.499, 0.001],
    ),
    "cell_types": cell_types,
    "answers": answers,
    "both_kinds": both_kinds,
}


def frame(values: Values) -> pd.DataFrame:
    if isinstance(values, pd.DataFrame):
        return values
    return pd.DataFrame(values).add_prefix("v").round(5)


def generator(name: str, seed: int) -> Generator:
    return np.random.default_rng([seed, *name.encode()])


def mean_f1(truth: NDArray, labels: list[int]) -> float:
    both = pd.crosstab(truth, np.array(labels))
    f1 = 2 * both / np.add.outer(both.sum(axis=1).to_numpy(), both.sum().to_numpy())
    return float(f1.drop(columns=-1, errors="ignore").max(axis=1).mean())
