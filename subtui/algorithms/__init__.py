"""Subspace clustering algorithms."""

from collections.abc import Iterable

from subtui.algorithms.base import Algorithm
from subtui.algorithms.baselines import Gmm, Hdbscan, KMeans
from subtui.algorithms.clique import Clique
from subtui.algorithms.doc import Doc
from subtui.algorithms.inscy import Inscy
from subtui.algorithms.mineclus import MineClus
from subtui.algorithms.p3c import P3c
from subtui.algorithms.proclus import Proclus
from subtui.algorithms.subclu import Subclu
from subtui.model.spec import parse_sweep, registry

BASELINES: dict[str, type[Algorithm]] = registry(Hdbscan, KMeans, Gmm)
ALGORITHMS: dict[str, type[Algorithm]] = registry(
    Clique, Subclu, Inscy, Proclus, Doc, MineClus, P3c, *BASELINES.values()
)


def algorithms_of(specs: Iterable[str | Algorithm]) -> list[Algorithm]:
    """With each SPEC that is a sweep spelled out."""
    found: list[Algorithm] = []
    for spec in specs:
        found += parse_sweep(spec, ALGORITHMS, "algorithm") if isinstance(spec, str) else [spec]
    return found
