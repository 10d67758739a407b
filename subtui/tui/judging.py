"""What the views of one clustering's quality have in common."""

from subtui.model.errors import InputError
from subtui.model.text import count
from subtui.tui.dialogs import Picker
from subtui.tui.lines import Line, cut, width_of
from subtui.tui.pens import BOLD
from subtui.tui.view import View
from subtui.workspace.selection import Mode
from subtui.workspace.studies import Unavailable
from subtui.workspace.study import Study
from subtui.workspace.workbench import Needs


class JudgingView(View):
    def show_study(self, study: Study) -> None:
        raise NotImplementedError

    def needs(self) -> Needs:
        result = self.workspace.result
        return Needs(evaluations=[result] if result else [])

    def _study(self) -> Study | Unavailable:
        if self.bench.is_adding_results and not self.workspace.results:
            return Unavailable("Clustering…\nEsc stops.")
        run = self.desk.key_for("run")
        if (result := self.workspace.result) is None:
            way_out = f"{run} runs an algorithm, and {self.desk.key_for('import')} imports a result"
            return Unavailable(f"There is no clustering yet.\n{way_out}.")
        if not len(result):
            return Unavailable(
                f"{result.name} has no cluster.\n{run} runs it with other parameters."
            )
        return self.bench.studies.of(self.workspace, result)

    @property
    def study(self) -> Study:
        if isinstance(study := self._study(), Unavailable):
            raise InputError(study.reason.splitlines()[0])
        return study

    def show(self) -> None:
        if isinstance(study := self._study(), Unavailable):
            self.notice(study.reason)
        else:
            self.show_study(study)

    def cluster_in_focus(self) -> int | None:
        return study.focus if isinstance(study := self._study(), Study) else None

    def heading(self) -> Line:
        if not isinstance(study := self._study(), Study):
            return []
        pens, total = self.pens, count(len(study.clusters), "cluster")
        if chosen := int(study.chosen.sum()):
            facts = [(f"  {chosen:,} of {len(study.visible):,} chosen", pens.selected)]
        elif study.filters:
            facts = [(f"  {len(study.visible):,} of {total}", pens.dim)]
        else:
            facts = [(f"  {total}", pens.dim)]
        facts += [(f" [{bar}]", pens.share) for bar in study.filters]
        room = max(20, self.app.size.width - 37 - sum(width_of(text) for text, _ in facts))
        return [(cut(study.quality.clustering.name, room), pens.text | BOLD), *facts]

    def text(self) -> str:
        study, table = self.study, self.workspace.table
        return "\n".join(
            f"{study.names[i]}\t{','.join(table.names(study.clusters[i].columns))}\t{len(study.clusters[i].rows)}"
            for i in study.examined
        )

    def action_next(self, step: int = 1) -> None:
        if listed := list(self.workspace.candidates.values()):
            result = self.workspace.result
            following = listed[
                (listed.index(result) + step) % len(listed) if result in listed else 0
            ]
            self.bench.look(result=self.workspace.key_of(following))

    def action_previous(self) -> None:
        self.action_next(-1)

    def action_unfilter(self) -> None:
        if not (study := self.study).filters:
            raise InputError("there is no filter; in Coverage, space sets one")
        if len(study.filters) == 1:
            study.toggle_filter(study.filters[0])
        else:
            self.desk.ask(
                Picker(
                    "remove the filter",
                    [(str(bar), "", bar) for bar in study.filters],
                    study.toggle_filter,
                )
            )

    def let_go(self) -> None:
        if isinstance(study := self._study(), Study):
            study.choose(study.visible[:0])

    async def action_inspect(self) -> None:
        study = self.study
        cluster = study.probe.cluster if study.probe else study.clusters[study.focus]
        self.bench.look(focus=cluster.columns or self.workspace.view.focus)
        self.select(cluster.rows, Mode.REPLACE)
        await super().action_inspect()
