"""All that is worth keeping of a piece of work, as values."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from subtui.discovery.alternative import Discovery
from subtui.files.options import ReadOptions
from subtui.geometry.prepare import Prepared
from subtui.model.arrays import Array
from subtui.model.clustering import Clustering
from subtui.model.table import Role, Subspace, Table
from subtui.model.text import count
from subtui.subspaces.grouping import Hierarchy
from subtui.workspace.settings import Settings

SUFFIX = ".subtui"
BY_HAND = "chosen by you"


@dataclass(frozen=True)
class Origin:
    """Where the table came from. One that has no path is saved with the work."""

    path: Path | None = None
    read: ReadOptions = ReadOptions()


@dataclass(frozen=True, eq=False)
class Stage:
    """Some rows, and what was found in them. A search that was stopped is not `searched`."""

    prepared: Prepared
    settings: Settings
    description: str = ""
    hierarchy: Hierarchy | None = None
    searched: bool = False
    pinned: Mapping[Subspace, float] = field(default_factory=dict)
    discovery: Discovery | None = None


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The first stage is the whole table, and each other one a drill into the one before."""

    origin: Origin
    stages: tuple[Stage, ...]
    results: tuple[Clustering, ...] = ()
    truth: Clustering | None = None
    marks: Clustering = Clustering("marks")
    selected: Array | None = None
    view: Mapping[str, Any] = field(default_factory=dict)
    partial: bool = False

    @property
    def stage(self) -> Stage:
        return self.stages[-1]

    @property
    def table(self) -> Table:
        return self.stages[0].prepared.table

    def with_stage(self, **changes: Any) -> "Snapshot":
        return replace(self, stages=(*self.stages[:-1], replace(self.stage, **changes)))

    @property
    def clusterings(self) -> list[Clustering]:
        found = self.stage.discovery.answers if self.stage.discovery else ()
        return [*self.results, *(each.clustering for each in found), *filter(None, [self.marks])]

    @property
    def contents(self) -> str:
        found = self.stage.discovery.alternatives if self.stage.discovery else ()
        amounts = {
            "mark": len(self.marks),
            "result": len(self.results),
            "alternative": len(found),
            "pin": len(self.stage.pinned),
        }
        parts = [count(amount, noun) for noun, amount in amounts.items() if amount]
        return ", ".join(parts + ["the search"] * self.stage.searched)

    def anonymous(self) -> "Snapshot":
        """With the table's name in place of its path, for pages that are handed on."""
        return replace(
            self, origin=replace(self.origin, path=self.origin.path and Path(self.table.name))
        )

    @property
    def inputs(self) -> list[Path]:
        """The files that it was made from."""
        sources = (each.origin.get("source") for each in filter(None, [*self.results, self.truth]))
        return [Path(each) for each in (self.origin.path, *sources) if each]

    def command(self) -> str:
        """The command line that computes these results again."""
        table, read = self.stage.prepared.table, dict(vars(self.origin.read))
        if any(column.reason == BY_HAND for column in table.columns):
            roles = {
                "columns": Role.FEATURE,
                "label": Role.LABEL,
                "id": Role.ID,
                "exclude": Role.IGNORED,
            }
            for option, role in roles.items():
                named = (
                    j
                    for j in table.having(role)
                    if role is Role.FEATURE or table.columns[j].reason in (BY_HAND, f"--{option}")
                )
                read[option] = tuple(table.names(named))
        usual = vars(ReadOptions()) | Settings().spelled()
        words = ["subtui", str(self.origin.path or "-")]
        for name, value in (read | self.stage.settings.spelled()).items():
            if value != usual[name]:
                words += [
                    f"--{name}={each}" for each in (value if isinstance(value, tuple) else [value])
                ]
        for each in filter(None, [*self.results, self.truth]):
            if "kept" in each.origin or "columns" in each.origin:  # pruned, or run in one view
                continue
            if source := each.origin.get("source"):
                words.append(f"--{'truth' if each is self.truth else 'result'}={source}")
            elif spec := each.origin.get("spec"):
                words.append(f"--cluster={spec}")
        return shlex.join(dict.fromkeys(words))
