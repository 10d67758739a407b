"""What can be done with the subspace in focus: changing, pinning and clustering it."""

import numpy as np

from subtui.algorithms import BASELINES
from subtui.algorithms.baselines import Hdbscan
from subtui.evaluation.matching import residents
from subtui.geometry.methods import METHODS, Method
from subtui.model.clustering import Clustering
from subtui.model.errors import InputError
from subtui.model.table import Subspace
from subtui.model.text import count
from subtui.tui.dialogs import Checklist, Picker, unit_picker
from subtui.tui.view import View
from subtui.workspace import edits
from subtui.workspace.workbench import Needs


class SubspaceActions(View):
    @property
    def _subspace(self) -> Subspace:
        return self.workspace.subspace or self.workspace.table.features[:2]

    @property
    def _method(self) -> Method:
        return self.workspace.view.projection or self.workspace.settings.projection

    def _scored(self) -> Subspace:
        """Its columns in their order, if all are searched."""
        subspace = tuple(sorted(self._subspace))
        return subspace if set(subspace) <= set(self.workspace.table.features) else ()

    def action_next(self, step: int = 1) -> None:
        self.bench.provide(Needs(search=True))
        if hierarchy := self.workspace.stage.hierarchy:
            found = hierarchy.found
            at = (found.index.get(self._scored(), -step if step > 0 else 0) + step) % len(found)
            self.bench.look(focus=found.subspaces[at])
            self.desk.say(f"subspace {at + 1:,} of {len(found):,}")

    def action_previous(self) -> None:
        self.action_next(-1)

    def action_method(self) -> None:
        def project_by(method: Method) -> None:
            self.bench.look(projection=method)
            if len(self._subspace) <= 2:
                key = self.desk.key_for("edit")
                self.desk.say(f"that applies to three or more columns; {key} chooses them")

        self.desk.ask(unit_picker(self.desk.ask, "projection", METHODS, self._method, project_by))

    def _look_at(self, columns: list[int]) -> None:
        if not columns:
            raise InputError("tick at least one column")
        self.bench.look(focus=tuple(sorted(set(columns))))

    def action_edit(self) -> None:
        table, held = self.workspace.table, self._subspace
        ordered = [*held, *(j for j in table.features if j not in held)]
        choices = [(table.columns[j].name, "", j) for j in ordered]
        self.desk.ask(Checklist("the columns to plot", choices, held, self._look_at))

    def action_join(self) -> None:
        workspace, held = self.workspace, self._subspace
        if not (hierarchy := workspace.stage.hierarchy):
            key = self.desk.key_for("open_subspaces")
            raise InputError(f"there are no other subspaces yet; {key} finds them")
        others = dict.fromkeys([*workspace.stage.representatives, *hierarchy.found.subspaces])
        choices = [(workspace.table.title(other), "", [*held, *other]) for other in others]
        self.desk.ask(Picker("merge with", choices, self._look_at))

    def _searched_columns(self) -> Subspace:
        if not (subspace := self._scored()):
            raise InputError("one of these columns is not searched")
        return subspace

    def action_pin(self) -> None:
        subspace = self._searched_columns()
        with self.scenery.memo.waiting():
            score = self.scenery.score(subspace)
        self.bench.edit(edits.toggle_pin, subspace, np.nan if score is None else score)
        self.desk.say("pinned" if subspace in self.workspace.stage.pinned else "unpinned")

    def action_cluster(self) -> None:
        subspace = self._searched_columns()
        picker = unit_picker(
            self.desk.ask,
            "clustering",
            BASELINES,
            Hdbscan(),
            lambda algorithm: self.bench.cluster([algorithm], subspace),
        )
        self.desk.ask(picker)

    def action_residents(self) -> None:
        workspace = self.workspace
        if not (found := residents(workspace.candidates.values(), self._subspace)):
            raise InputError(
                f"no cluster lives here or near; {self.desk.key_for('run')} runs an algorithm"
            )
        choices = [
            (
                f"{alike:.0%} {workspace.table.title(each.clusters[i].columns)}",
                f"{count(len(each.clusters[i].rows), 'row')}, {each.name}",
                (each, i),
            )
            for alike, each, i in found
        ]

        def show(choice: tuple[Clustering, int]) -> None:
            self.bench.look(result=self.workspace.key_of(choice[0]))
            self.bench.studies.single_out(*choice)
            self.desk.open_soon("dna")

        self.desk.ask(Picker("clusters, by the share of columns in common", choices, show))
