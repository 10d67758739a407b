"""What a discovery gives."""

from dataclasses import dataclass, replace

from subtui.model.clustering import Clustering
from subtui.model.provenance import Discovered

NOTHING = "Nothing beats chance: no set of columns was found in which the rows form clusters."
SEGMENTS = "The segments below are a cut of one cloud, not groups that the rows form."
DRIFT = "it follows the row order: neighbouring rows are alike, as under drift"

Alternative = Clustering[Discovered]


@dataclass(frozen=True, eq=False)
class Discovery:
    """The alternatives, best first; or, if nothing beats chance, the best `segments`.

    It is not `complete` while under way, or if it was stopped. `reasons` says what became of each
    view that was `tried`, and `categories` names the text columns that took part.
    """

    alternatives: tuple[Alternative, ...]
    segments: Alternative | None = None
    tried: int = 0
    complete: bool = True
    seconds: float = 0.0
    notes: tuple[str, ...] = ()
    reasons: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()

    @property
    def answers(self) -> tuple[Alternative, ...]:
        """The alternatives, or else the segments."""
        return self.alternatives if self.segments is None else (self.segments,)

    def replacing(self, old: Alternative, new: Alternative) -> Discovery:
        if old is self.segments:
            return replace(self, segments=new)
        return replace(self, alternatives=tuple(new if a is old else a for a in self.alternatives))
