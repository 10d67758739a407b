"""All that there is to a piece of work, as one frozen value."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from subtui.discovery.result import Alternative
from subtui.evaluation.evaluate import Standard
from subtui.files.options import ReadOptions
from subtui.geometry.methods import Method
from subtui.geometry.prepare import Prepared
from subtui.geometry.scales import Scale
from subtui.model.clustering import Clustering, from_column
from subtui.model.provenance import FromColumn, path_of
from subtui.model.table import Subspace, Table
from subtui.model.text import count
from subtui.workspace.marks import Marks, no_marks
from subtui.workspace.selection import Mode, Selection
from subtui.workspace.settings import Settings
from subtui.workspace.stage import Stage

SUFFIX = ".subtui"


@dataclass(frozen=True)
class Origin:
    """Where the table came from. One that has no path is saved with the work."""

    path: Path | None = None
    read: ReadOptions = ReadOptions()


class Kind(StrEnum):
    RESULT = "result"
    FOUND = "found"
    TRUTH = "truth"
    MARKS = "marks"
    COLUMN = "column"


class Key(NamedTuple):
    """Names a clustering or a column, and goes on doing so while that changes."""

    kind: Kind
    name: str


MARKS = Key(Kind.MARKS, "marks")


@dataclass(frozen=True)
class View:
    """Where the user is looking. No result depends on it, and undo leaves it alone.

    `projection` is Inspect's, if that is not the one of the settings, and `scales` are those of its
    two axes. `cluster` is the one in focus among those of the `result`.
    """

    tab: str = ""
    focus: Subspace = ()
    result: Key | None = None
    colour: Key | None = MARKS
    projection: Method | None = None
    mode: Mode = Mode.REPLACE
    cluster: int = 0
    scales: tuple[Scale, Scale] = Scale.AUTO, Scale.AUTO


@dataclass(frozen=True, eq=False)
class Workspace:
    """The first stage is the whole table, and each other one a drill into the one before.

    It is `partial` if a run was stopped. `carried` says what was brought over, if its table had
    changed since it was saved; `reread`, that only the reading of the file has.
    """

    origin: Origin
    stages: tuple[Stage, ...]
    marks: Marks
    selection: Selection
    results: tuple[Clustering, ...] = ()
    truth: Clustering | None = None
    view: View = field(default_factory=View)
    partial: bool = False
    carried: str = ""
    reread: str = ""

    @classmethod
    def of(cls, table: Table, settings: Settings, origin: Origin = Origin()) -> Workspace:
        """With nothing found yet."""
        stage = Stage(Prepared(table, settings.prepare, settings.seed), settings)
        label = table.chosen_label
        colour = MARKS if label is None else Key(Kind.COLUMN, table.columns[label].name)
        return cls(
            origin,
            (stage,),
            no_marks(table),
            Selection.empty(table.size),
            view=View(colour=colour),
        )

    @property
    def stage(self) -> Stage:
        return self.stages[-1]

    @property
    def prepared(self) -> Prepared:
        return self.stage.prepared

    @property
    def table(self) -> Table:
        """Inside any drill."""
        return self.stage.table

    @property
    def settings(self) -> Settings:
        return self.stage.settings

    @property
    def whole(self) -> Prepared:
        """The table before any drill, which is what clusterings are judged on."""
        return self.stages[0].prepared

    def with_stage(self, **changes: Any) -> Workspace:
        return replace(self, stages=(*self.stages[:-1], replace(self.stage, **changes)))

    def with_view(self, **changes: Any) -> Workspace:
        return replace(self, view=replace(self.view, **changes))

    def with_fitting_view(self) -> Workspace:
        """Without a focus or a colour in a column that is gone, or is no longer looked at."""
        view, columns = self.view, self.table.columns
        names = {column.name for column in columns}

        def fitting(key: Key | None) -> Key | None:
            return None if key and key.kind is Kind.COLUMN and key.name not in names else key

        has_focus = all(j < len(columns) and not columns[j].is_excluded for j in view.focus)
        return self.with_view(
            focus=view.focus if has_focus else (),
            colour=fitting(view.colour),
            result=fitting(view.result),
        )

    @property
    def alternatives(self) -> list[Alternative]:
        """What discovery answered, in every stage."""
        return [answer for stage in self.stages for answer in stage.answers]

    @property
    def clusterings(self) -> list[Clustering]:
        """Those that were made here: what an export of the table adds to it."""
        made: list[Clustering] = [*self.results, *self.alternatives]
        return [*made, self.marks] if len(self.marks) else made

    @cached_property
    def standard(self) -> Standard:
        return Standard.of(self.whole.table, self.truth)

    @cached_property
    def candidates(self) -> Mapping[Key, Clustering]:
        """Every clustering that can be studied: also the truth, and the classes of --label."""
        found = {Key(Kind.RESULT, each.name): each for each in self.results}
        found |= {Key(Kind.FOUND, each.name): each for each in self.alternatives}
        others = (Kind.TRUTH, self.truth), (Kind.MARKS, self.marks)
        for kind, clustering in (*others, (Kind.COLUMN, self.standard.classes)):
            if clustering and clustering not in found.values():
                found[Key(kind, clustering.name)] = clustering
        return found

    def stage_of(self, clustering: Clustering) -> Stage:
        """The one that it is explained in: its drill, if that is still open."""
        return next(
            (each for each in self.stages if each.table is clustering.table), self.stages[0]
        )

    def prepared_for(self, clustering: Clustering) -> Prepared:
        return self.stage_of(clustering).prepared

    def key_of(self, clustering: Clustering) -> Key | None:
        key = next((key for key, each in self.candidates.items() if each is clustering), None)
        if not key and isinstance(provenance := clustering.provenance, FromColumn):
            key = Key(Kind.COLUMN, provenance.column)
        return key if key and self.clustering(key) is clustering else None

    def clustering(self, key: Key) -> Clustering | None:
        """None if it is no longer there."""
        if key.kind is Kind.COLUMN:
            return from_column(self.whole.table, self.whole.table.find(key.name))
        return self.candidates.get(key)

    @property
    def result(self) -> Clustering | None:
        """The clustering under study: the one chosen, or else the first."""
        chosen = self.clustering(self.view.result) if self.view.result else None
        return (
            next(iter((*self.stage.answers, *self.candidates.values())), None)
            if chosen is None
            else chosen
        )

    @property
    def subspace(self) -> Subspace | None:
        """The subspace in focus; with none chosen, the best."""
        hierarchy = self.stage.hierarchy
        return self.view.focus or (hierarchy.found.subspaces[0] if hierarchy else None)

    @property
    def contents(self) -> str:
        discoveries = [stage.discovery for stage in self.stages if stage.discovery]
        amounts = {
            "mark": len(self.marks),
            "result": len(self.results),
            "alternative": sum(len(discovery.alternatives) for discovery in discoveries),
            "pin": sum(len(stage.pinned) for stage in self.stages),
        }
        parts = [count(amount, noun) for noun, amount in amounts.items() if amount]
        if any(stage.searched for stage in self.stages):
            parts.append("the search")
        return ", ".join(parts)

    @property
    def inputs(self) -> list[Path]:
        """The files that it was made from."""
        imported = (path_of(each.provenance) for each in self.candidates.values())
        return [
            Path(each) for each in (self.origin.path, *self.origin.read.with_, *imported) if each
        ]


type Change = Callable[[Workspace], Workspace]
