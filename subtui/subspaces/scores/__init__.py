"""The scores that a search can follow."""

from subtui.model.spec import registry
from subtui.subspaces.scores.base import Score
from subtui.subspaces.scores.enclus import Enclus
from subtui.subspaces.scores.hics import Hics
from subtui.subspaces.scores.label import Label
from subtui.subspaces.scores.structure import Structure
from subtui.subspaces.scores.surfing import Surfing

SCORES: dict[str, type[Score]] = registry(Structure, Surfing, Hics, Enclus, Label)
