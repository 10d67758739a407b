"""What the tabs about one clustering have in common."""

from subtui.model.errors import InputError
from subtui.model.text import count
from subtui.tui.canvas import Canvas, Line, fit, width_of
from subtui.tui.dialogs import Picker
from subtui.tui.tab import Tab
from subtui.tui.theme import BOLD
from subtui.views.ink import Colouring
from subtui.workspace import edits
from subtui.workspace.selection import Mode
from subtui.workspace.studies import Unavailable
from subtui.workspace.study import Study
from subtui.workspace.workbench import Needs

NO_RESULT = (
    "There is no clustering yet.\nOn tab 6, r runs an algorithm and I imports a result.\nTab 5 "
    "finds the alternatives, and m marks your own classes."
)


class StudyTab(Tab):
    def paint_study(self, canvas: Canvas, study: Study) -> None:
        raise NotImplementedError

    def colouring(self) -> Colouring:
        return Colouring.none(0)

    def needs(self) -> Needs:
        result = self.workspace.result
        return Needs(evaluations=[result] if result else [])

    def _study(self) -> Study | Unavailable:
        if self.bench.is_adding_results and not self.workspace.results:
            return Unavailable("Clustering…\nEsc stops.")
        if (result := self.workspace.result) is None:
            return Unavailable(NO_RESULT)
        if not len(result):
            advice = "On tab 6, r runs it with other parameters."
            return Unavailable(f"{result.name} has no cluster.\n{advice}")
        return self.bench.studies.of(self.workspace, result)

    @property
    def study(self) -> Study:
        if isinstance(study := self._study(), Unavailable):
            raise InputError(study.reason.splitlines()[0])
        return study

    def paint(self, canvas: Canvas) -> None:
        if isinstance(study := self._study(), Unavailable):
            canvas.notice(study.reason)
            return
        heading, canvas = canvas.above(1)
        heading.line(1, 0, self._heading(study, canvas))
        self.paint_study(canvas, study)

    def _heading(self, study: Study, canvas: Canvas) -> Line:
        theme, total = canvas.theme, count(len(study.clusters), "cluster")
        facts = [
            (f"  {len(study.visible):,} of {total}" if study.filters else f"  {total}", theme.dim)
        ]
        facts += [(f" [{bar}]", theme.share) for bar in study.filters]
        if chosen := int(study.chosen.sum()):
            facts.append((f"  {chosen:,} chosen", theme.selected))
        room = max(12, canvas.width - 2 - sum(width_of(text) for text, _ in facts))
        return [(fit(study.quality.clustering.name, room).rstrip(), theme.text | BOLD), *facts]

    def text(self) -> str:
        study, table = self.study, self.workspace.table
        return "\n".join(
            f"{study.names[i]}\t{','.join(table.names(study.clusters[i].columns))}\t{len(study.clusters[i].rows)}"
            for i in study.examined
        )

    def do_next(self, step: int = 1) -> None:
        if (result := self.workspace.result) is not None:
            listed = list(self.workspace.candidates.values())
            following = listed[(listed.index(result) + step) % len(listed)]
            self.bench.look(result=self.workspace.key_of(following))

    def do_previous(self) -> None:
        self.do_next(-1)

    def do_unfilter(self) -> None:
        if not (study := self.study).filters:
            raise InputError("there is no filter; on tab 8, space sets one")
        if len(study.filters) == 1:
            study.toggle_filter(study.filters[0])
        else:
            self.host.ask(
                Picker(
                    "remove the filter",
                    [(str(bar), "", bar) for bar in study.filters],
                    study.toggle_filter,
                )
            )

    def do_clear(self) -> None:
        self.bench.edit(edits.clear)
        self.study.choose(self.study.visible[:0])

    def do_inspect(self) -> None:
        study = self.study
        cluster = study.probe.cluster if study.probe else study.clusters[study.focus]
        self.bench.look(focus=cluster.columns or self.workspace.view.focus)
        self.select(cluster.rows, Mode.REPLACE)
        super().do_inspect()
