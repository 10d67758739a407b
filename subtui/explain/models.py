"""Any clustering as a model that labels the rows of another table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from weakref import WeakKeyDictionary

import numpy as np

from subtui.discovery import parameters
from subtui.discovery.labeller import MixtureLabeller, label_rows
from subtui.discovery.version1 import Version1Labeller
from subtui.explain.classifier import Classifier, fit_classifier
from subtui.explain.familiar import Familiar, Shift, familiar_with, lost_columns
from subtui.explain.markers import witnesses
from subtui.explain.names import named
from subtui.geometry.prepare import Prepared
from subtui.model.arrays import Array
from subtui.model.clustering import NO_CLUSTER, NOT_ASSESSED, OUTSIDE, Clustering
from subtui.model.errors import InputError
from subtui.model.labeller import Labeller
from subtui.model.provenance import Discovered, Evidence, FromColumn, Marked
from subtui.model.table import Table
from subtui.parallel import Pool

_GOOD, _WORTH_IT = 0.9, 0.05  # an accuracy that needs no help; a gain well past the folds' noise
_ONE_COLUMN = 1.0  # ranges that a cell counts for: it then takes a quarter of the columns
_SEVERAL = 5  # columns, so that a quarter is more than one


class Kind(StrEnum):
    ALTERNATIVE = "alternative"
    SEGMENTS = "segments"
    OTHER = "other"


@dataclass(frozen=True, eq=False)
class Model:
    """`names` has a name for each of the labeller's clusters, which are `numbered` or go by those.

    `accuracy` is cross-validated; a clustering's own labeller defines it, and so has none. `gate`
    gives 0 to the rows that are like those of the drill that the clustering was made in.
    """

    name: str
    kind: Kind
    labeller: Labeller
    names: Sequence[str]
    numbered: bool
    accuracy: float | None = None
    familiar: Familiar | None = None
    gate: Labeller | None = None

    @property
    def columns(self) -> list[str]:
        """All that it needs."""
        return list(dict.fromkeys([*self.labeller.names, *(self.gate.names if self.gate else ())]))

    @property
    def numbers(self) -> list[str]:
        """Those of them that have to hold numbers."""
        return [*self.labeller.numbers, *(self.gate.numbers if self.gate else ())]

    def scope(self, table: Table, pool: Pool) -> Table:
        """With only the rows that it speaks of."""
        if not self.gate:
            return table
        return table.within(np.flatnonzero(label_rows(self.gate, table, pool) == 0))

    def shifts(self, table: Table) -> list[Shift]:
        if not isinstance(labeller := self.labeller, MixtureLabeller) or not len(table.rows):
            return []
        found = lost_columns(table, labeller)
        if self.familiar and labeller.numbers:
            found += self.familiar.among(labeller.numbers).shifts(table, labeller)
        return found

    def statuses(self, table: Table, pool: Pool) -> Array:
        """For each row of the file."""
        if not len(table.rows):
            return np.full(table.size, OUTSIDE)
        statuses = label_rows(self.labeller, table, pool)
        if self.familiar:
            # A column that it does not label by may be absent, and one alone may have shifted.
            present = {column.name for column in table.columns if column.numeric}
            labels, used = statuses.clip(NO_CLUSTER), set(self.labeller.numbers)
            is_strange = self.familiar.among(used).is_strange(table, labels)
            if len(others := present.intersection(self.familiar.columns) - used) >= _SEVERAL:
                is_strange |= self.familiar.among(others).is_strange(table, labels, _ONE_COLUMN)
            statuses[(statuses >= 0) & is_strange] = NO_CLUSTER
        return statuses


def kind_of(clustering: Clustering) -> Kind:
    if not isinstance(found := clustering.provenance, Discovered):
        return Kind.OTHER
    return Kind.SEGMENTS if found.evidence is Evidence.NONE else Kind.ALTERNATIVE


_fitted: WeakKeyDictionary[Clustering, Model] = WeakKeyDictionary()


def model_of(prepared: Prepared, clustering: Clustering) -> Model:
    """With its own labeller if it has one, and else with a classifier. `prepared` is undrilled."""
    if clustering not in _fitted:
        _fitted[clustering] = _model_of(prepared, clustering)
    return _fitted[clustering]


def _model_of(prepared: Prepared, clustering: Clustering) -> Model:
    if not 0 < len(clustering) <= parameters.MOST_CLUSTERS:
        raise InputError(f"a model takes 1 to {parameters.MOST_CLUSTERS} clusters")
    name, kind, provenance = clustering.name, kind_of(clustering), clustering.provenance
    names = named(prepared, clustering).names
    if isinstance(clustering.model, Version1Labeller):  # which label as they always have
        count = clustering.model.count
        names = names if len(names) == count else list(map(str, range(count)))
        return Model(name, kind, clustering.model, names, numbered=True)
    table, order = prepared.table, prepared.order
    statuses = clustering.statuses[order]
    # An unmarked row is an example of what no class holds; a row outside a drill is no example.
    is_drilled = not isinstance(provenance, Marked) and (statuses == OUTSIDE).any()
    is_example = (statuses != NOT_ASSESSED) & ~(is_drilled & (statuses == OUTSIDE))
    unused = {table.find(provenance.column)} if isinstance(provenance, FromColumn) else set()
    labeller, accuracy, gate, more = clustering.model, None, None, list[str]()
    if not labeller:
        labeller, accuracy = _classifier(prepared, clustering, order[is_example], unused)
        more = table.names(j for j in table.features if j not in unused)
    elif isinstance(labeller, MixtureLabeller) and not (statuses == NO_CLUSTER).any():
        labeller = _allowing_for_new_rows(labeller, len(clustering.scope))
    if is_drilled:
        is_outside = clustering.statuses == OUTSIDE
        gate = fit_classifier(prepared, is_outside.astype(int), order, unused).labeller
    familiar = familiar_with(prepared, labeller, clustering.labels, more)
    return Model(name, kind, labeller, names, clustering.is_numbered, accuracy, familiar, gate)


def _classifier(
    prepared: Prepared, clustering: Clustering, rows: Array, unused: set[int]
) -> Classifier:
    """New rows may lack the other label columns, so it takes those only if it has to."""
    table, labels = prepared.table, clustering.labels
    others = set(witnesses(table, clustering)).intersection(table.texts) - unused
    if not others or not set(table.features) - unused:
        return fit_classifier(prepared, labels, rows, unused)
    plain = fit_classifier(prepared, labels, rows, unused | others)
    if plain.accuracy is None or plain.accuracy >= _GOOD:
        return plain
    full = fit_classifier(prepared, labels, rows, unused)
    return full if (full.accuracy or 0) >= plain.accuracy + _WORTH_IT else plain


def _allowing_for_new_rows(labeller: MixtureLabeller, rows: int) -> MixtureLabeller:
    """New rows lie further out than those that it was fitted to, by a nat for each of a row's
    shares of the covariances' entries. None of those rows changes its label."""
    components, axes = labeller.mixture.means.shape
    background = labeller.mixture.background - components * axes**2 / rows
    return replace(labeller, mixture=replace(labeller.mixture, background=background))
