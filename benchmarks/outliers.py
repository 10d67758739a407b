"""Outliers beside scikit-learn's IsolationForest and LOF."""

import time

import numpy as np
import pandas as pd
from sklearn.ensemble import IsolationForest
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import LocalOutlierFactor

import subtui
from benchmarks.measuring import heading, row, spell
from benchmarks.real import labelled, labelled_names

ROWS, COLUMNS = 1000, 30


def line(rng, rows):
    x = rng.normal(size=rows)
    return np.c_[x, 0.95 * x + 0.31 * rng.normal(size=rows)], [1.2, -1.2]


def skewed_line(rng, rows):
    values, odd = line(rng, rows)
    return np.exp(values), np.exp(odd)


def curve(rng, rows):
    x = rng.uniform(-1, 1, rows)
    return np.c_[x, x**2 + rng.normal(0, 0.04, rows)], [0, 0.7]


def ring(rng, rows):
    angle = rng.uniform(0, 2 * np.pi, rows)
    return np.c_[np.cos(angle), np.sin(angle)] + rng.normal(0, 0.06, (rows, 2)), [0, 0]


def empty_corner(rng, rows):
    centres = np.array([[0, 0], [0, 8], [8, 0]])
    return centres[rng.integers(3, size=rows)] + rng.normal(size=(rows, 2)), [8, 8]


def total(rng, rows):
    parts = rng.normal(size=(rows, 2))
    return np.c_[parts, parts.sum(axis=1) + rng.normal(0, 0.1, rows)], [0.5, 0.5, 0]


def far(rng, rows):
    return rng.normal(size=(rows, 1)), [7]


def line_beside_heavy_tails(rng, rows):
    """Six columns of Student's t, whose own extremes are rivals."""
    values, odd = line(rng, rows)
    return np.c_[values, rng.standard_t(6, (rows, 6))], odd


KINDS = line, skewed_line, curve, ring, empty_corner, total, far, line_beside_heavy_tails
NOISES = (
    lambda rng, rows: rng.normal(size=rows),
    lambda rng, rows: rng.lognormal(size=rows),
    lambda rng, rows: rng.random(rows),
    lambda rng, rows: rng.poisson(2, rows),
)


def planted(kind, seed, rows=ROWS):
    """A table, its one odd row, and the columns in which that is odd."""
    rng = np.random.default_rng(seed)
    values, odd = kind(rng, rows)
    values[at := int(rng.integers(rows)), : len(odd)] = odd
    noise = [NOISES[j % len(NOISES)](rng, rows) for j in range(COLUMNS - values.shape[1])]
    frame = pd.DataFrame(np.c_[values, np.transpose(noise)]).add_prefix("c")
    return frame.iloc[:, rng.permutation(COLUMNS)], at, {f"c{j}" for j in range(len(odd))}


def standardised(frame):
    frame = frame.select_dtypes("number")
    frame = frame.fillna(frame.median()).loc[:, frame.std() > 0]
    return ((frame - frame.mean()) / frame.std()).to_numpy()


METHODS = {
    "subtui": lambda frame: np.nan_to_num(subtui.outliers(frame, threads=1).scores),
    "IsolationForest": lambda frame: (
        -IsolationForest(random_state=0).fit(points := standardised(frame)).score_samples(points)
    ),
    "LOF": lambda frame: -LocalOutlierFactor().fit(standardised(frame)).negative_outlier_factor_,
}


def planted_rows(seeds=range(10)):
    heading(f"One odd row in {ROWS:,} × {COLUMNS}: ranked first", "kind", *METHODS, "right columns")
    for kind in KINDS:
        firsts, named = dict.fromkeys(METHODS, 0), 0
        for frame, at, columns in (planted(kind, seed) for seed in seeds):
            for name, method in METHODS.items():
                firsts[name] += method(frame).argmax() == at
            first = subtui.outliers(frame).to_dict()["outliers"][0]
            named += (first["row"], set(first["columns"])) == (at, columns)
        row(
            kind.__name__.replace("_", " "),
            *(f"{n} of {len(seeds)}" for n in (*firsts.values(), named)),
        )


def with_a_rare_class(name, seed):
    """The smallest class thinned to 2% of the rows, but to no fewer than 3."""
    frame, (classes, *_) = labelled(name)
    is_rare = classes == np.bincount(classes).argmin()
    rare = np.random.default_rng(seed).permutation(np.flatnonzero(is_rare))
    rows = np.sort([*np.flatnonzero(~is_rare), *rare[: max(3, np.sum(~is_rare) // 50)]])
    return frame.iloc[rows], is_rare[rows]


def rare_classes(seeds=range(2)):
    heading("A rare class in each labelled table of numbers", "method", "mean AUC", "all tables")
    tables = [with_a_rare_class(name, seed) for name in labelled_names() for seed in seeds]
    tables = [each for each in tables if each[0].select_dtypes("number").shape[1] >= 2]
    for name, method in METHODS.items():
        began = time.perf_counter()
        areas = [roc_auc_score(is_rare, method(frame)) for frame, is_rare in tables]
        row(name, f"{np.mean(areas):.3f}", spell((time.perf_counter() - began) / len(seeds)))


def large():
    heading("200,000 × 30, one core", "method", "rank of the odd row", "time")
    frame, at, _ = planted(total, 0, 200_000)
    for name in "subtui", "IsolationForest":
        began, scores = time.perf_counter(), METHODS[name](frame)
        row(name, f"{np.sum(scores >= scores[at]):,}", spell(time.perf_counter() - began))


def main():
    planted_rows()
    rare_classes()
    large()
