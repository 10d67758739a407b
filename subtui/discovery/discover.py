"""From a table to its alternative clusterings."""

import time
from dataclasses import replace

import numpy as np

from subtui.discovery.alternative import Alternative, Discovery, Labeller
from subtui.discovery.candidates import explore, shown_lines
from subtui.discovery.frame import MAX_COMBINED, Frame, Known
from subtui.discovery.labels import renumbered
from subtui.discovery.partition import Partition
from subtui.discovery.seeds import find_seeds
from subtui.discovery.stability import stability
from subtui.geometry.prepare import Prepared
from subtui.geometry.valleys import find_valleys
from subtui.model.arrays import Array
from subtui.model.clustering import NO_CLUSTER
from subtui.model.progress import Progress, Work
from subtui.model.table import Table
from subtui.parallel import Pool

MIN_ROWS = 16
_LEAST_STABILITY = 0.1
_CHUNK = 16_384


def discover(prepared: Prepared, pool: Pool, unlike: str | None = None) -> Work[Discovery]:
    """Yields a `Discovery` as the partial result after each alternative is labelled."""
    table, began = prepared.table, time.perf_counter()
    if len(table.rows) < MIN_ROWS:
        return Discovery((), notes=(f"it takes {MIN_ROWS} rows to tell clusters from chance",))
    yield Progress("preparing")
    known = Known.of(table, unlike) if unlike else None
    frame = Frame.of(prepared, known)
    seeds = yield from find_seeds(frame, pool)
    found = yield from explore(frame, seeds, pool)
    result = Discovery((), len(seeds), False, notes=_notes(frame, table))
    stabilities = dict(zip(found, pool.map(stability, frame, found), strict=True))
    found = [each for each in found if each is found[0] or stabilities[each] >= _LEAST_STABILITY]
    for done, each in enumerate(found):
        labeller = labeller_of(frame, table, each, known)
        lines = shown_lines(frame, each, [other for other in found if other is not each])
        columns = tuple(frame.columns[lines].tolist())
        labels = label_rows(labeller, table, pool)
        new = Alternative(
            f"alternative_{done + 1}", columns, labels, each.strength, stabilities[each], labeller
        )
        result = replace(result, alternatives=(*result.alternatives, new))
        yield Progress("labelling rows", done + 1, len(found), result)
    return replace(result, complete=True, seconds=time.perf_counter() - began)


def load_libraries() -> None:
    """What a first discovery would wait for; it can load while a large file is read."""
    import scipy.cluster.hierarchy
    import scipy.sparse.csgraph  # noqa: F401

    find_valleys(np.zeros((1, 2)))


def labeller_of(frame: Frame, table: Table, found: Partition, known: Known | None) -> Labeller:
    """The partition's model, with its clusters numbered from the largest."""
    number = np.zeros(found.model.owners.max() + 1, int)
    inside = found.labels >= 0
    number[found.labels[inside]] = renumbered(found.labels)[inside]
    return Labeller(
        table.names(frame.columns[found.lines]),
        [frame.codings[j] for j in found.lines],
        replace(found.model, owners=number[found.model.owners]),
        known,
        frame.shifts[found.lines] if known else None,
    )


def label_rows(labeller: Labeller, table: Table, pool: Pool) -> Array:
    """A label for each row of the file; a row that a filter left out is in no cluster."""
    parts = [slice(at, at + _CHUNK) for at in range(0, table.size, _CHUNK)]
    labels = np.concatenate(list(pool.local(_label, (labeller, table), parts))).astype(np.int16)
    return labels if table.kept is None else np.where(table.mask(table.rows), labels, NO_CLUSTER)


def _label(shared: tuple[Labeller, Table], rows: slice) -> Array:
    return shared[0].label(shared[1], rows)


def _notes(frame: Frame, table: Table) -> tuple[str, ...]:
    notes = []
    if frame.size < len(table.rows):
        notes.append(f"clusters were sought in {frame.size:,} distinct rows, and all rows labelled")
    if (left := len(frame.values) - MAX_COMBINED) > 0:
        notes.append(f"the {left:,} columns with the least structure were tried alone, not in sets")
    return tuple(notes)
