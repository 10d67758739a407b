"""What the views of the clustering under study have in common."""

from subtui.model.clustering import Clustering
from subtui.model.errors import InputError
from subtui.tui.view import View
from subtui.workspace import edits
from subtui.workspace.state import MARKS, Key, Kind
from subtui.workspace.workbench import DISCOVERING, Needs

SECTIONS = {
    "found": (Kind.FOUND,),
    "columns": (Kind.COLUMN,),
    "yours": (Kind.MARKS, Kind.RESULT, Kind.TRUTH),
}


class StudiedView(View):
    def needs(self) -> Needs:
        return Needs(discovery=True)

    @property
    def keys(self) -> list[Key]:
        """Of every clustering and label column, section by section."""
        every = dict.fromkeys([*self.workspace.candidates, *self.scenery.label_keys()])
        return [
            key
            for kinds in SECTIONS.values()
            for kind in kinds
            for key in every
            if key.kind is kind
        ]

    @property
    def studied(self) -> Clustering | None:
        """None while the first answer is still to come, unless the user chose another."""
        workspace = self.workspace
        key = workspace.view.result
        is_chosen = key is not None and workspace.clustering(key) is not None
        is_awaited = not workspace.stage.discovery or self.bench.is_running(DISCOVERING)
        if not is_chosen and not workspace.stage.answers and is_awaited:
            return None
        return workspace.result

    @property
    def required(self) -> Clustering:
        if (clustering := self.studied) is None or not len(clustering):
            raise InputError("there is no cluster here yet")
        return clustering

    def cluster_in_focus(self) -> int | None:
        clustering = self.studied
        return min(self.workspace.view.cluster, len(clustering) - 1) if clustering else None

    def action_next(self, step: int = 1) -> None:
        if keys := self.keys:
            now = self.studied is not None and self.workspace.key_of(self.studied)
            at = keys.index(now) + step if now and now in keys else 0
            self.bench.look(result=keys[at % len(keys)], cluster=0)

    def action_previous(self) -> None:
        self.action_next(-1)

    def action_pick(self) -> None:
        self.bench.edit(edits.toggle, self.required.clusters[self.cluster_in_focus() or 0].rows)

    def colour_by_it(self) -> None:
        """Rows take the colours of whichever is under study, as long as nothing is marked."""
        key = self.workspace.key_of(self.required)
        self.bench.look(result=key, colour=key if len(self.workspace.marks) else MARKS)
