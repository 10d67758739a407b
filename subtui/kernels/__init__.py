"""Compiled loops: arrays in, arrays out, and the interpreter lock released.

A module loads when it is first used (`kernels.neighbours.kth_distances`), which keeps numba off
the path to `--help` and the first frame.

Docstrings give an array as its dtype and then its shape: "float32, axes × rows" has two
dimensions, and "int32, rows" has one.
"""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from subtui.kernels import (
        agreement,
        bitsets,
        borders,
        boxes,
        cells,
        communities,
        crowding,
        deciding,
        density,
        embedding,
        entropies,
        hashes,
        lattice,
        markers,
        mds,
        medoids,
        mixtures,
        nearby,
        neighbours,
        oddness,
        pairs,
        slices,
        spread,
        tallies,
        valleys,
        ward,
    )

__all__ = [
    "agreement",
    "bitsets",
    "borders",
    "boxes",
    "cells",
    "communities",
    "crowding",
    "deciding",
    "density",
    "embedding",
    "entropies",
    "hashes",
    "lattice",
    "markers",
    "mds",
    "medoids",
    "mixtures",
    "nearby",
    "neighbours",
    "oddness",
    "pairs",
    "slices",
    "spread",
    "tallies",
    "valleys",
    "ward",
]


def __getattr__(name: str) -> ModuleType:
    if name not in __all__:
        raise AttributeError(name)
    return import_module(f"{__name__}.{name}")
