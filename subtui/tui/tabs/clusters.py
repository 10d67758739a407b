"""The Clusters view."""

from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np
from textual.app import ComposeResult
from textual.containers import Horizontal

from subtui.evaluation.diagnoses import Diagnosis
from subtui.geometry.shapes import Point, inside
from subtui.model.arrays import Array
from subtui.model.errors import InputError
from subtui.tui.bindings import view_bindings
from subtui.tui.dialogs import Picker
from subtui.tui.facts import cluster as cluster_facts
from subtui.tui.judging import JudgingView
from subtui.tui.pens import Pens
from subtui.tui.plots.cluster_map import Glyphs, draw_colour_key
from subtui.tui.plots.cursor import Cursor
from subtui.tui.widgets.choices import Choices
from subtui.tui.widgets.listing import Listing, by_row
from subtui.tui.widgets.page import Page
from subtui.tui.widgets.picture import Picture
from subtui.views.cluster_maps import DISTANCES, ClusterMap, Maps, cluster_maps
from subtui.views.plots import Plot, map_plots
from subtui.workspace.study import Study

_MAPS = ("members", "dimensions")
_ORDERS = ("size", "dimensionality", "compactness", "redundancy", "split_up", "separability")


@lru_cache(8)
def _pens(other: ClusterMap, pens: Pens) -> Array:
    return pens.plane(other.layout.points)


class ClustersView(JudgingView):
    """Each cluster is on both maps: on the left near those with the same rows, on the right near
    those with the same columns. Its colour is its place on the other map, as the key between them
    shows. So near and alike in colour is redundant, and near on the left in different colours is
    the same rows in different subspaces.

    Glyphs grow with the rows, from ∘ over ○ to (○), and are filled if the cluster is compact. A
    digit counts the clusters on one spot, # is ten or more, and ◆ is a true cluster. A map cannot
    keep every distance: the focused cluster's true nearest neighbours are underlined, and named
    on the frame beside the stress.

    In the list, redundant is the share of cells in common with the most alike cluster. Enter on a
    diagnosis chooses its clusters, and Enter again opens them in DNA."""

    BINDINGS = view_bindings(
        "clusters",
        "back toggle next_here box lasso enter order next_pane inspect reproject next help",
    )
    panes = (*_MAPS, "list", "diagnoses")

    def content(self) -> ComposeResult:
        self.cursors = {name: Cursor(partial(self._choose_inside, name)) for name in _MAPS}
        self.maps = {
            name: Picture(name, partial(self._point, name), cursor.turn_wheel)
            for name, cursor in self.cursors.items()
        }
        self.key, self.facts = Picture("key"), Page("facts")
        self.key.add_class("bare")
        self.table = Listing("list", self._follow, self.action_enter)
        self.diagnoses = Choices("diagnoses", partial(setattr, self, "diagnosis"))
        self.distance, self.order, self.sized_by, self.overlay = "jaccard", "size", "size", False
        self.diagnosis = 0
        self._alone: tuple[Study, Array] | None = None
        yield Horizontal(self.maps["members"], self.key, self.maps["dimensions"])
        yield from (Horizontal(self.table, self.facts, self.diagnoses, id="below"), self.caption)

    def hints(self) -> str:
        if self.pane not in _MAPS:
            return "toggle enter order inspect next_pane next"
        if self.cursors[self.pane].drawing:
            return "box lasso back"
        return "toggle next_here box enter next_pane inspect reproject lasso next"

    def _maps(self, study: Study) -> Maps | None:
        """Of all clusters, so that filtering moves nothing; or of those that were reprojected."""
        workspace = self.workspace
        alone = self._alone if self._alone and self._alone[0] is study else None
        shown = alone[1] if alone else np.arange(len(study.clusters))
        truth = (workspace.standard.truth or workspace.standard.classes) if self.overlay else None
        key = (study.quality, alone and shown.tobytes(), truth, self.distance)
        lay_out = partial(cluster_maps, study.quality, workspace.whole, shown, truth, self.distance)
        return self.scenery.memo.keyed(key, lay_out)

    def _required(self) -> tuple[Study, Maps, str]:
        with self.scenery.memo.waiting():
            maps = self._maps(study := self.study)
        assert maps
        return study, maps, self.pane if self.pane in _MAPS else _MAPS[0]

    def _glyphs(self, study: Study, maps: Maps, name: str, pens: Pens | None = None) -> Glyphs:
        own, other = (maps.members, maps.dimensions)[:: 1 if name == "members" else -1]
        figures = study.quality.by_cluster
        points = self.cursors[name].window.view(own.layout.points)
        points[:, : len(maps.shown)][:, ~np.isin(maps.shown, study.visible, kind="table")] = -1
        sizes = figures[self.sized_by][maps.shown] / figures[self.sized_by].max()
        return Glyphs(
            points,
            _pens(other, pens) if pens else sizes,
            sizes,
            figures["compactness"][maps.shown],
            study.chosen[maps.shown],
        )

    @staticmethod
    def _place(study: Study, maps: Maps) -> int | None:
        return next(iter(np.flatnonzero(maps.shown == study.focus).tolist()), None)

    def show_study(self, study: Study) -> None:
        self.lay_out([] if self.is_wide else self.facts)
        self.caption.show(cluster_facts.fact_line(study, study.focus, self.pens))
        with self.key.drawing() as canvas:
            draw_colour_key(canvas.part(0, canvas.height // 2 - 1, height=2))
        for name in _MAPS:
            self._show_map(study, name)
        self._show_list(study)
        self._show_diagnoses(study)
        self.facts.label(f"cluster {study.names[study.focus]}")
        if self.facts.display:
            self.facts.show(
                cluster_facts.fact_lines(study, study.focus, self.pens, self.facts.room)
            )

    def _show_map(self, study: Study, name: str) -> None:
        cursor, picture = self.cursors[name], self.maps[name]
        if not (maps := self._maps(study)):
            with picture.drawing() as canvas:
                canvas.notice("Laying out…")
            return
        own, place = getattr(maps, name), self._place(study, maps)
        near = [] if place is None else own.nearest(place, len(maps.shown))
        if picture.size.width > 60:
            named = ", ".join(
                f"{study.names[maps.shown[i]]} ({distance:.2f})" for i, distance in near
            )
        else:
            named = ", ".join(study.names[maps.shown[i]] for i, _ in near)
        extras: list[str] = []
        if self.distance != "jaccard":
            extras.append(self.distance)
        if cursor.window.zoom > 1:
            extras.append(f"×{cursor.window.zoom:g}")
        if len(maps.shown) < len(study.clusters):
            extras.append("reprojected")
        stress = f"stress {own.layout.stress:.2f}"
        picture.label(
            ", ".join([own.title, *extras]), f"near {named}; {stress}" if named else stress
        )
        with picture.drawing() as canvas:
            self._glyphs(study, maps, name, self.pens).paint(canvas, place, [i for i, _ in near])
            cursor.paint(canvas.part(1, 0, canvas.width - 2), self.pane == name and cursor.drawing)

    def _point(self, name: str, kind: str, x: int, y: int) -> None:
        self.cursors[name].point(kind, x, y)
        if kind == "down":
            self._focus_near(name)

    def _listed(self, study: Study) -> Array:
        values = np.nan_to_num(study.quality.by_cluster[self.order][study.visible], nan=-1)
        return study.visible[np.argsort(-values, kind="stable")]

    def _show_list(self, study: Study) -> None:
        listed, pens = self._listed(study), self.pens
        self.table.cursor = int(np.argmax(listed == study.focus)) if len(listed) else 0
        cells = by_row(lambda at: cluster_facts.list_line(study, listed[at], pens))
        self.table.show(cluster_facts.list_headings(study), len(listed), cells)
        self.table.label(f"clusters by {self.order.replace('_', '-')}", self.table.place)

    def _follow(self) -> None:
        if len(listed := self._listed(self.study)):
            self.study.focus = int(listed[min(self.table.cursor, len(listed) - 1)])

    def _diagnosis(self, study: Study) -> Diagnosis:
        return study.diagnoses[min(self.diagnosis, len(study.diagnoses) - 1)]

    def _show_diagnoses(self, study: Study) -> None:
        found, digits = study.diagnoses, len(f"{len(study.clusters):,}") + 1
        self.diagnoses.label("clusters with each fault")
        if not found:
            self.diagnoses.show([[(" None of the known faults.", self.pens.dim)]], None, [0])
            return
        lines = [[(f"{len(each.clusters):>{digits},} {each.title}", 0)] for each in found]
        self.diagnoses.show(lines, found.index(self._diagnosis(study)))
        if self.pane == "diagnoses":
            self.caption.show([(self._diagnosis(study).sentence, self.pens.text)])

    def plots(self) -> Sequence[Plot]:
        study, maps, _ = self._required()
        return map_plots(maps, study.quality.by_cluster[self.sized_by], study.visible)

    def move(self, across: int, down: int, far: bool = False) -> None:
        if self.pane not in _MAPS:
            super().move(across, down, far)
        elif (cursor := self.cursors[self.pane]).drawing:
            cursor.move(across, down, far)
        elif far:
            cursor.window = cursor.window.moved(
                *cursor.window.world(0.5 + across / 3, 0.5 - down / 3)
            )
        else:
            self._step(across, down)

    def _usable(self, study: Study, maps: Maps) -> Array:
        """For each point of a map, whether it can have the focus."""
        usable = np.zeros(maps.members.layout.points.shape[1], bool)
        usable[: len(maps.shown)] = np.isin(maps.shown, study.visible, kind="table")
        return usable

    def _step(self, across: int, down: int) -> None:
        """To the nearest other spot in that direction."""
        study, maps, name = self._required()
        layout = getattr(maps, name).layout
        start = self._place(study, maps) or 0
        usable = self._usable(study, maps)
        usable[: len(maps.shown)] &= ~np.isin(maps.shown, self._here())
        place = layout.towards(start, across, int(np.sign(down)), usable)
        study.focus = int(maps.shown[place])
        self.cursors[name].go_to(*layout.at(place))

    def _focus_near(self, name: str) -> None:
        study, maps, _ = self._required()
        if (usable := self._usable(study, maps)).any():
            study.focus = int(
                maps.shown[getattr(maps, name).layout.nearest(*self.cursors[name].at, usable)]
            )

    def _here(self) -> Array:
        """The clusters on the focused one's spot."""
        study, maps, name = self._required()
        width, height = self.cursors[name].size
        spots = self._glyphs(study, maps, name).spots(width + 2, height)
        place = self._place(study, maps)
        return (
            np.array([study.focus])
            if place is None or spots[place] < 0
            else maps.shown[spots == spots[place]]
        )

    def _cursor(self) -> Cursor:
        """The map's cursor, on the focused cluster unless it is drawing."""
        study, maps, self.pane = self._required()
        if (
            not (cursor := self.cursors[self.pane]).drawing
            and (place := self._place(study, maps)) is not None
        ):
            cursor.go_to(*getattr(maps, self.pane).layout.at(place))
        return cursor

    def _choose_inside(self, name: str, outline: list[Point]) -> None:
        study, maps, _ = self._required()
        study.choose(
            maps.shown[inside(getattr(maps, name).layout.points[:, : len(maps.shown)], outline)]
        )

    def back(self) -> bool:
        if (self.pane in _MAPS and self.cursors[self.pane].back()) or super().back():
            return True
        was, self._alone = self._alone, None
        return was is not None

    def action_pick(self) -> None:
        study = self.study
        if self.pane != "diagnoses":
            study.toggle(self._here() if self.pane in _MAPS else np.array([study.focus]))
        elif study.diagnoses:
            study.toggle(np.intersect1d(self._diagnosis(study).clusters, study.visible))

    def action_next_here(self) -> None:
        here = self._here().tolist()
        at = (here.index(self.study.focus) + 1) % len(here)
        self.study.focus = here[at]
        self.desk.say(f"{at + 1} of {len(here):,} on this spot")

    def action_box(self) -> None:
        self._cursor().toggle_box()

    def action_lasso(self) -> None:
        self._cursor().add_corner()

    async def action_enter(self) -> None:
        study = self.study
        if self.pane in _MAPS and self.cursors[self.pane].drawing:
            self.cursors[self.pane].finish()
        elif self.pane == "diagnoses" and study.diagnoses:
            study.choose(self._diagnosis(study).clusters)
            self.pane = "list"
        else:
            study.probe = None
            await self.desk.open("dna")

    def zoom(self, step: int) -> None:
        self._cursor().zoom(2.0**step)

    def action_reproject(self) -> None:
        study = self.study
        wanted = np.flatnonzero(study.chosen) if study.chosen.any() else study.visible
        if self._alone and self._alone[0] is study:
            self._alone = None
        elif not 1 < len(wanted) < len(study.clusters):
            raise InputError("choose two or more clusters first, or filter them in Coverage")
        else:
            self._alone = (study, wanted)
            study.focus = study.focus if study.focus in wanted else int(wanted[0])

    def action_distance(self) -> None:
        choices = [(name, about, name) for name, about in DISTANCES.items()]
        self.desk.ask(Picker("distance", choices, partial(setattr, self, "distance")))

    def action_glyphs(self) -> None:
        self.sized_by = "dimensionality" if self.sized_by == "size" else "size"
        self.desk.say(f"glyphs grow with the {'rows' if self.sized_by == 'size' else 'columns'}")

    def action_overlay(self) -> None:
        if not (self.workspace.standard.truth or self.workspace.standard.classes):
            raise InputError("there is no truth; Results can name one")
        self.overlay = not self.overlay

    def action_order(self) -> None:
        choices = [(name.replace("_", "-"), "", name) for name in _ORDERS]
        self.desk.ask(Picker("sort the clusters by", choices, partial(setattr, self, "order")))
