"""Which subspaces the ranking lists, and in what order."""

from dataclasses import dataclass

import numpy as np

from subtui.geometry.prepare import Prepared
from subtui.model.arrays import Array
from subtui.model.clustering import Clustering
from subtui.model.table import Table
from subtui.subspaces.scores.base import Sample
from subtui.subspaces.scores.label import Label
from subtui.subspaces.search import DEFAULT_SAMPLE, Found


@dataclass(frozen=True)
class ColumnFilter:
    """A subspace passes if it holds one column of each set in `held`, and none of `lacking`."""

    text: str = ""
    held: tuple[frozenset[int], ...] = ()
    lacking: frozenset[int] = frozenset()

    @classmethod
    def parse(cls, table: Table, text: str) -> ColumnFilter:
        """Names or globs, separated by commas or else by spaces; `-name` must be lacking."""
        names = {column.name.casefold() for column in table.columns}
        whole = "," in text or text.lstrip("+-").casefold() in names
        words = [word.strip() for word in text.split("," if whole else None) if word.strip()]
        held = (frozenset(table.match([word.lstrip("+")])) for word in words if word[0] != "-")
        return cls(text, tuple(held), frozenset(table.match(w[1:] for w in words if w[0] == "-")))

    def passes(self, found: Found) -> Array:
        return np.array(
            [
                self.lacking.isdisjoint(each)
                and not any(any_.isdisjoint(each) for any_ in self.held)
                for each in found.subspaces
            ]
        )


def keeps_together(prepared: Prepared, found: Found, marks: Clustering) -> Array:
    """For each subspace, how well it keeps the marked classes together."""
    sample = Sample.draw(prepared, DEFAULT_SAMPLE, marks.labels)
    scorer = Label().bind(sample)
    return np.array([scorer.of(subspace) for subspace in found.subspaces])
