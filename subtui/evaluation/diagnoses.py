"""The patterns that SubEval's authors look for by eye, each as a sentence."""

from dataclasses import dataclass

import numpy as np

from subtui.evaluation.criteria import Quality
from subtui.model.arrays import Array
from subtui.model.text import count

REDUNDANT, SAME_ROWS, TOUCHING = 0.6, 0.8, 0.55
LOOSE, COMPACT = 0.25, 0.6
BIG, SPLINTER = 0.25, 0.03  # of the rows
_JUDGED_SIZE = 10  # in fewer rows a column is compact by chance

_TITLES = {
    "redundant": "redundant",
    "big_loose": "big and loose",
    "few_dimensions": "too few dimensions",
    "splinters": "splinters",
    "split_subspaces": "split up in subspaces",
    "split_objects": "split up in rows",
    "loose_column": "loose in a column they have",
    "missing_column": "compact in a column they lack",
}


@dataclass(frozen=True, eq=False)
class Diagnosis:
    kind: str
    sentence: str
    clusters: Array

    @property
    def title(self) -> str:
        return _TITLES[self.kind]


def odd_columns(quality: Quality, clusters: int | slice = slice(None)) -> tuple[Array, Array]:
    """By cluster and column: in its subspace but not compact; and compact but left out."""
    tight, held = quality.tightness[clusters], quality.held[clusters]
    sized = quality.by_cluster["size"][clusters, None]
    return held & (tight < LOOSE), ~held & (tight >= COMPACT) & (sized >= _JUDGED_SIZE)


def _commonest(quality: Quality, marked: Array) -> str:
    uses = marked.sum(0)
    return ", ".join(
        quality.table.names(j for j in np.argsort(-uses, kind="stable")[:3] if uses[j])
    )


def diagnose(quality: Quality) -> list[Diagnosis]:
    figures, (loose, left_out) = quality.by_cluster, odd_columns(quality)
    shares, rows = figures["object_coverage"], len(quality.table.rows)
    small = max(5, round(SPLINTER * rows))
    tests = {
        "redundant": (
            figures["redundancy"] >= REDUNDANT,
            "redundant: another has nearly the same rows and columns",
        ),
        "big_loose": (
            (shares >= BIG) & (figures["compactness"] < 0.4),
            f"big and loose, with over {BIG:.0%} of the rows",
        ),
        "few_dimensions": (
            (figures["dimensionality"] == 1) & (len(quality.table.features) > 2),
            "in one column only, which says nothing on how columns relate",
        ),
        "splinters": (figures["size"] < small, f"splintered off, with under {small:,} rows"),
        "split_subspaces": (
            figures["split_up"] >= SAME_ROWS,
            "split up in subspaces: another has nearly the same rows in other columns",
        ),
        "split_objects": (
            (figures["separability"] < TOUCHING) & (figures["redundancy"] < REDUNDANT),
            "split up in rows: each runs on into another cluster of similar columns",
        ),
        "loose_column": (
            loose.any(1),
            f"not compact in a column of the subspace ({_commonest(quality, loose)})",
        ),
        "missing_column": (
            left_out.any(1),
            f"compact in a column left out of the subspace ({_commonest(quality, left_out)})",
        ),
    }
    return [
        Diagnosis(
            kind,
            f"{count(int(found.sum()), 'cluster')} {'is' if found.sum() == 1 else 'are'} {text}.",
            np.flatnonzero(found),
        )
        for kind, (found, text) in tests.items()
        if found.any()
    ]
