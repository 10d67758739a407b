"""The choices that results depend on."""

from dataclasses import dataclass
from typing import Any

from subtui.discovery.own import SIMILARITIES
from subtui.geometry.methods import METHODS, Mds, Method
from subtui.geometry.prepare import Prepared
from subtui.subspaces.scores import SCORES
from subtui.subspaces.scores.base import Score
from subtui.subspaces.scores.structure import Structure
from subtui.subspaces.search import DEFAULT_SAMPLE, default_budget
from subtui.subspaces.similarity import Similarity, Topology

UNITS: dict[str, Any] = {"score": SCORES, "similarity": SIMILARITIES, "projection": METHODS}


@dataclass(frozen=True)
class Settings:
    """A `sample` of 0 means all rows; None leaves a number to be chosen from the table."""

    prepare: str = "auto"
    seed: int = 0
    score: Score = Structure()
    budget: int | None = None
    sample: int = DEFAULT_SAMPLE
    groups: int | None = None
    similarity: Similarity = Topology()
    projection: Method = Mds()
    unlike: str | None = None
    clusters: int | None = None

    def spelled(self) -> dict[str, Any]:
        """As the options that give these settings."""
        return {
            "prepare": self.prepare,
            "seed": self.seed,
            "score": self.score.spec,
            "budget": self.budget,
            "sample": self.sample or "all",
            "groups": self.groups,
            "similarity": self.similarity.spec,
            "projection": self.projection.spec,
            "unlike": self.unlike,
            "clusters": self.clusters,
        }

    def budget_for(self, prepared: Prepared) -> int:
        return self.budget or default_budget(len(prepared.table.features))
