"""How a clustering came about. Columns go by name, so it holds for any reading of the table."""

from dataclasses import dataclass
from enum import StrEnum

from subtui.model.labeller import Labeller


class Evidence(StrEnum):
    SEPARATE = "separate"
    OVERLAPPING = "overlapping"
    NONE = "none"

    @property
    def meaning(self) -> str:
        return _MEANINGS[self]


_MEANINGS = {
    Evidence.SEPARATE: "there is a gap between the clusters",
    Evidence.OVERLAPPING: "the clusters touch, but beat chance",
    Evidence.NONE: "this is a cut of one cloud",
}


@dataclass(frozen=True, eq=False)
class Discovered:
    """`telling` has its columns, the most telling first.

    `levels` label the same structure at several grains, the coarsest first. One of them is the
    grain that it was found at.
    """

    telling: tuple[str, ...]
    evidence: Evidence
    strength: float
    stability: float
    levels: tuple[Labeller, ...]
    follows_row_order: bool = False


@dataclass(frozen=True)
class Run:
    """An algorithm's output. `columns` were all the features, unless it ran `in_view`.

    `categories` are the text columns that it used too. `remark` says why it fell short, if it did.
    """

    spec: str
    seed: int = 0
    prepare: str = "auto"
    seconds: float = 0.0
    columns: tuple[str, ...] = ()
    in_view: bool = False
    categories: tuple[str, ...] = ()
    remark: str = ""


@dataclass(frozen=True)
class FromColumn:
    column: str


@dataclass(frozen=True)
class Marked:
    """The user's own classes. Each keeps its palette entry while others come and go."""

    colours: tuple[int, ...] = ()


@dataclass(frozen=True)
class Imported:
    """From a file, or from a caller if there is no `path`. The file may say how it was run.

    It is `numbered` if it is known to be discovery's or an algorithm's. It had `empty` more
    clusters, with none of the rows under analysis. It `is_reread` if the table was read less
    exactly when it was made.
    """

    path: str | None = None
    run: Run | None = None
    numbered: bool = False
    empty: int = 0
    is_reread: bool = False


@dataclass(frozen=True)
class Pruned:
    """The clusters `kept` of another clustering, and for each those that it `stands_for`."""

    whole: Provenance
    kept: tuple[int, ...]
    stands_for: tuple[tuple[int, ...], ...]


type Provenance = Discovered | Run | FromColumn | Marked | Imported | Pruned


def run_of(provenance: Provenance) -> Run | None:
    """The run behind it, if that is known."""
    match provenance:
        case Run():
            return provenance
        case Imported(run=run):
            return run
        case Pruned(whole=whole):
            return run_of(whole)
    return None


def path_of(provenance: Provenance) -> str | None:
    """The file behind it, if there is one."""
    if isinstance(provenance, Pruned):
        return path_of(provenance.whole)
    return provenance.path if isinstance(provenance, Imported) else None


def is_computed(provenance: Provenance) -> bool:
    """Whether discovery or an algorithm made it."""
    if isinstance(provenance, Pruned):
        return is_computed(provenance.whole)
    if isinstance(provenance, Imported):
        return provenance.numbered
    return isinstance(provenance, Discovered | Run)
