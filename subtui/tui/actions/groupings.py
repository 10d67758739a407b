"""Making and correcting clusterings. A correction is of the one under study."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from subtui.algorithms import ALGORITHMS, algorithms_of
from subtui.algorithms.base import Algorithm
from subtui.discovery.unlike import known_classes
from subtui.explain.names import named
from subtui.model.clustering import Clustering
from subtui.model.errors import InputError
from subtui.model.provenance import Discovered, Run
from subtui.model.spec import parse_spec
from subtui.model.text import count
from subtui.tui.desk import Desk
from subtui.tui.dialogs import Form, Picker, Prompt
from subtui.workspace import correcting, edits
from subtui.workspace.jobs import Job
from subtui.workspace.options import checked
from subtui.workspace.state import Key, Kind
from subtui.workspace.workbench import DISCOVERING

_LISTED = 2000  # clusters to choose from


class GroupingActions(Desk):
    def _studied(self) -> tuple[Key, Clustering]:
        """With the names that its clusters go by."""
        workspace = self.workspace
        if (result := workspace.result) is None or not (key := workspace.key_of(result)):
            raise InputError("there is no clustering yet")
        if key.kind is Kind.FOUND and self.bench.is_running(DISCOVERING):
            raise InputError("this answer is still being refined; esc stops that")
        return key, named(workspace.prepared_for(result), result)

    def _ask_which(
        self,
        title: str,
        then: Callable[[int], object],
        but: int | None = None,
        on_text: Callable[[str], object] | None = None,
    ) -> None:
        clustering = self._studied()[1]
        listed = enumerate(zip(clustering.titles[:_LISTED], clustering.clusters, strict=False))
        choices = [
            (name, count(len(each.rows), "row"), i) for i, (name, each) in listed if i != but
        ]
        if not choices and not on_text:
            raise InputError(f"{clustering.name} has no other cluster")
        self.ask(Picker(title, choices, then, on_text))

    def _with_cluster(self, verb: str, then: Callable[[int], object]) -> None:
        clustering = self._studied()[1]
        if (cluster := self.view.cluster_in_focus()) is None or cluster >= len(clustering):
            self._ask_which(f"{verb} which cluster of {clustering.name}?", then)
        else:
            then(cluster)

    def action_rename(self) -> None:
        key, clustering = self._studied()

        def ask(cluster: int) -> None:
            def rename(name: str) -> None:
                self.bench.edit(correcting.rename, key, clustering.titles[cluster], name)
                self.bench.look(cluster=cluster)

            self.ask(
                Prompt(f"rename {clustering.titles[cluster]}", rename, clustering.names[cluster])
            )

        self._with_cluster("rename", ask)

    def action_merge(self) -> None:
        key, clustering = self._studied()

        def merge(first: int, second: int) -> None:
            self.bench.edit(correcting.merge, key, [clustering.titles[i] for i in (first, second)])
            self.bench.look(cluster=min(first, second))
            self.say(f"merged; {self.key_for('undo')} undoes it")

        def ask(first: int) -> None:
            self._ask_which(f"merge {clustering.titles[first]} with", partial(merge, first), first)

        self._with_cluster("merge", ask)

    def action_split(self) -> None:
        key, clustering = self._studied()

        def split(cluster: int, parts: int | None = None) -> None:
            self.bench.correct(splitting(cluster, parts))

        def splitting(cluster: int, parts: int | None) -> Job:
            title = clustering.titles[cluster]
            try:
                yield from correcting.split(workspace, self.session.pool, key, title, parts)
            except correcting.NoPartsError:
                self.session.background.post(partial(ask_for_parts, cluster))

        def ask_for_parts(cluster: int) -> None:
            about = "It is one cloud: no parts of it beat chance. It can be cut all the same."
            title = f"cut {clustering.titles[cluster]} into how many parts?"
            self.ask(
                Prompt(title, lambda text: split(cluster, checked("clusters", text)), "2", about)
            )

        workspace = self.workspace
        self._with_cluster("split", split)

    def action_move(self) -> None:
        key, clustering = self._studied()
        if not (selected := self.workspace.selection.count):
            raise InputError(
                f"select some rows first: in Inspect, or with {self.key_for('filter')}"
            )

        def move(name: str) -> None:
            self.bench.edit(correcting.move, key, name)

        title = (
            f"move {count(selected, 'row')} to a cluster of {clustering.name}, or type a new name"
        )
        self._ask_which(title, lambda i: move(clustering.names[i]), on_text=move)

    def action_count(self) -> None:
        def ask_for(text: str) -> None:
            self.regroup(checked("clusters", text) if text else None)

        about = "Leave it empty to let the table decide."
        self.ask(Prompt("how many groups?", ask_for, about=about))

    def regroup(self, clusters: int | None) -> None:
        """Run the clustering under study again, if it has a k; or else discovery."""
        result = self.workspace.result
        if result is not None and isinstance(run := result.provenance, Run) and not run.in_view:
            algorithm = parse_spec(run.spec, ALGORITHMS, "algorithm")
            if hasattr(algorithm, "k"):
                self.bench.cluster([replace(algorithm, **{"k": clusters})])
                return
        self.bench.edit(edits.set_clusters, clusters)
        self.bench.abandon(DISCOVERING)
        self.open_soon("alternatives")

    def step_level(self, step: int) -> None:
        """To the next coarser or finer level; past the last, to one group fewer or more."""
        key, clustering = self._studied()
        found, size = clustering.provenance, len(clustering)
        if not isinstance(found, Discovered) and not (
            isinstance(found, Run) and "k=" in found.spec
        ):
            way_out = f"{self.key_for('merge')} merges, and {self.key_for('split')} splits"
            raise InputError(f"{clustering.name} has no levels; {way_out}")
        if isinstance(found, Discovered) and not self.workspace.settings.clusters:
            beyond = [level for level in found.levels[::step] if step * (level.count - size) > 0]
            if beyond:
                self.bench.correct(
                    correcting.to_level(self.workspace, self.session.pool, key, beyond[0])
                )
                return
        if size + step < 2:
            raise InputError("it takes two groups to be a grouping")
        self.regroup(size + step)

    def action_unlike(self) -> None:
        table = self.workspace.table
        choices: list[tuple[str, str, str | None]] = [
            (key.name, "a known grouping", key.name) for key in self.scenery.label_keys()
        ]
        choices.append(("nothing", "find every grouping", None))

        def look(name: str | None) -> None:
            self.bench.edit(edits.set_unlike, name and known_classes(table, name)[0])
            self.bench.abandon(DISCOVERING)
            self.open_soon("alternatives")

        self.ask(Picker("look for groupings unlike", choices, look))

    def action_run(self) -> None:
        def run(spec: str) -> None:
            self.bench.cluster(algorithms_of([spec]))
            self._show_results()

        def fill(unit: type[Algorithm]) -> None:
            provenances = (result.provenance for result in reversed(self.workspace.results))
            earlier = (each.spec for each in provenances if isinstance(each, Run))
            start = next((spec for spec in earlier if spec.startswith(f"{unit.name}:")), unit.name)
            algorithm = parse_spec(start, ALGORITHMS, "algorithm")
            self.ask(Form(algorithm, run, "A list such as 5/10/20 sweeps."))

        choices = [(name, unit.summary(), unit) for name, unit in ALGORITHMS.items()]
        self.ask(Picker("run an algorithm", choices, fill, on_text=run))

    def _show_results(self) -> None:
        if self.current not in ("alternatives", "profile", "clusters", "coverage", "dna"):
            self.open_soon("results")

    def action_import(self) -> None:
        def load(text: str) -> None:
            self.bench.load(os.path.expanduser(text), as_truth=False)
            self._show_results()

        about = (
            "A file of subtui, OpenSubspace or R, a folder of ELKI, a CSV of labels, or a column."
        )
        self.ask(Prompt("import", load, about=about))

    def action_remove(self) -> None:
        if (result := self.workspace.result) is None:
            raise InputError("there is no clustering yet")
        self.bench.edit(edits.remove_result, result)
        self.say(f"removed {result.name}; {self.key_for('undo')} undoes it")

    def action_adopt(self) -> None:
        clustering = self._studied()[1]
        self.bench.edit(edits.adopt, clustering)
        self.say(f"{count(len(clustering), 'cluster')} marked; {self.key_for('undo')} undoes it")
