"""How alike two subspaces are, from 0 to 1."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from subtui import kernels
from subtui.geometry.prepare import Prepared
from subtui.model.arrays import Array
from subtui.model.progress import Progress, Work
from subtui.model.spec import Unit, parameter
from subtui.model.table import Subspace
from subtui.parallel import Pool

_POOL_ROWS = 2000
_QUERIES = 100, 300  # at least, at most
_LISTED, _COMPARED = 16, 200_000  # subspaces, and pairs of them, that are worth a task


def membership(subspaces: Sequence[Subspace]) -> tuple[Array, Array]:
    """The columns in use, and a line of 0s and 1s over them for each subspace."""
    flat = np.fromiter((j for subspace in subspaces for j in subspace), np.intp)
    used, place = np.unique(flat, return_inverse=True)
    held = np.zeros((len(subspaces), len(used)), np.float32)
    held[np.repeat(np.arange(len(subspaces)), list(map(len, subspaces))), place] = 1
    return used, held


def tanimoto(some: Array, others: Array) -> Array:
    """Shared columns over all columns, between lines of `membership`."""
    shared = some @ others.T
    return shared / np.maximum(some.sum(1)[:, None] + others.sum(1) - shared, 1)


@dataclass(frozen=True)
class Similarity(Unit):
    def matrix(self, prepared: Prepared, subspaces: Sequence[Subspace], pool: Pool) -> Work[Array]:
        raise NotImplementedError


@dataclass(frozen=True)
class Tanimoto(Similarity):
    """The share of columns that two subspaces have in common."""

    name = "tanimoto"

    def matrix(self, prepared: Prepared, subspaces: Sequence[Subspace], pool: Pool) -> Work[Array]:
        yield Progress("grouping")
        held = membership(subspaces)[1]
        return tanimoto(held, held)


@dataclass(frozen=True)
class Topology(Similarity):
    """How far rows have the same nearest neighbours in both, beyond chance."""

    name = "topology"
    k: int = parameter(20, "neighbours compared for each row", low=1, high=200)
    share: float | None = parameter(
        None, "share of the rows queried; auto is 5%, kept to 100–300 rows", above=0, high=1
    )

    def matrix(self, prepared: Prepared, subspaces: Sequence[Subspace], pool: Pool) -> Work[Array]:
        rows, total = prepared.independent[:_POOL_ROWS], len(prepared.independent)
        wanted = np.clip(0.05 * total, *_QUERIES) if self.share is None else self.share * total
        queries = min(len(rows), int(np.ceil(wanted)))
        k = max(1, min(self.k, len(rows) // 3))
        used, held = membership(subspaces)
        values = prepared.matrix(used, rows)

        lists = np.empty((queries, len(subspaces), k), np.uint16)
        step = max(_LISTED, min(-(-len(subspaces) // pool.width), 4 * _LISTED))
        starts = range(0, len(subspaces), step)
        tasks = (held[start : start + step] for start in starts)
        for start, part in zip(starts, pool.map(_lists, (values, queries, k), tasks), strict=True):
            lists[:, start : start + step] = part
            yield Progress("grouping", start, len(subspaces))
        # A subspace is compared with the earlier ones, so equal work ends at the roots.
        bands = min(pool.width, 1 + len(subspaces) ** 2 // _COMPARED)
        ends = (len(subspaces) * np.sqrt(np.arange(bands + 1) / bands)).astype(int)
        shared = np.vstack(list(pool.map(_count_shared, (lists, len(rows)), pairwise(ends))))
        complete = (held @ np.isnan(values).astype(np.float32) == 0).astype(np.float32)
        return _agreement((shared + shared.T).astype(np.float32), complete, queries, k)


def _lists(shared: tuple[Array, int, int], held: Array) -> Array:
    values, queries, k = shared
    found = [
        kernels.agreement.neighbour_lists(values, np.flatnonzero(line), queries, k) for line in held
    ]
    return np.stack(found, axis=1)


def _count_shared(given: tuple[Array, int], band: tuple[int, int]) -> Array:
    """A line for each subspace from the first of the band up to the second."""
    (lists, rows), (first, last) = given, band
    shared = np.zeros((last - first, lists.shape[1]), np.int32)
    holders, held = np.empty((rows, last), np.uint16), np.empty(rows, np.int32)
    kernels.agreement.count_shared(lists, first, holders, held, shared)
    return shared


def _agreement(shared: Array, complete: Array, queries: int, k: int) -> Array:
    """Shared neighbours, scaled between what chance gives and the most there could be.

    Two subspaces are compared on the rows complete in both. Of a list drawn from `own` rows,
    about k · common / own are among those.
    """
    patterns, which = _distinct_lines(complete)
    own = np.maximum(patterns.sum(1) - 1, 1)
    common = np.maximum(patterns @ patterns.T - 1, 0)
    asked = patterns[:, :queries] @ patterns[:, :queries].T
    most = asked * k * common / np.maximum.outer(own, own)
    chance = asked * k * k * common / np.multiply.outer(own, own)
    shared -= chance[np.ix_(which, which)]
    shared /= np.maximum(most - chance, 1e-6)[np.ix_(which, which)]
    np.fill_diagonal(shared, 1)
    return np.clip(shared, -1, 1, out=shared)


def _distinct_lines(lines: Array) -> tuple[Array, Array]:
    seen: dict[bytes, int] = {}
    which = np.array(
        [seen.setdefault(key.tobytes(), len(seen)) for key in np.packbits(lines > 0, 1)]
    )
    return lines[np.unique(which, return_index=True)[1]], which
