"""The Clusters tab."""

from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np

from subtui.geometry.shapes import Point, inside
from subtui.model.arrays import Array
from subtui.model.errors import InputError
from subtui.tui.canvas import Canvas, Line
from subtui.tui.dialogs import Picker
from subtui.tui.studying import StudyTab
from subtui.tui.tab import Host
from subtui.tui.theme import Theme
from subtui.tui.widgets import cluster_facts
from subtui.tui.widgets.cluster_map import Glyphs, draw_colour_key
from subtui.tui.widgets.cursor import Cursor
from subtui.tui.widgets.lister import Lister, paragraph
from subtui.views.cluster_maps import DISTANCES, ClusterMap, Maps, cluster_maps
from subtui.views.plots import Plot, map_plots
from subtui.workspace.scenery import Scenery
from subtui.workspace.study import Study
from subtui.workspace.workbench import Workbench

_MAPS = ("members", "dimensions")
_ORDERS = ("size", "dimensionality", "compactness", "redundancy", "split_up", "separability")


@lru_cache(8)
def _pens(other: ClusterMap, theme: Theme) -> Array:
    return theme.plane(other.layout.points)


class ClustersTab(StudyTab):
    """Each cluster is on both maps: on the left near those with the same rows, on the right near
    those with the same columns. Its colour is its place on the other map, as the key between them
    shows. So near and alike in colour is redundant, and near on the left in different colours is
    the same rows in different subspaces.

    Glyphs grow with the rows, from ∘ over ○ to (○), and are filled if the cluster is compact. A
    digit counts the clusters on one spot, # is ten or more, and ◆ is a true cluster. A map cannot
    keep every distance: the focused cluster's true nearest neighbours are underlined, and named
    on the frame beside the stress.

    In the list, cmp is compactness and red is the share of cells in common with the most alike
    cluster. Enter on a diagnosis chooses its clusters, and Enter again opens them in DNA."""

    name = "clusters"
    panes = (*_MAPS, "list", "diagnoses")

    def __init__(self, bench: Workbench, scenery: Scenery, host: Host) -> None:
        super().__init__(bench, scenery, host)
        self.cursors = {name: Cursor(partial(self._choose_inside, name)) for name in _MAPS}
        self.lister, self.diagnoses = Lister(), Lister()
        self.distance, self.order, self.sized_by, self.overlay = "jaccard", "size", "size", False
        self._alone: tuple[Study, Array] | None = None

    def hints(self) -> str:
        if self.pane in _MAPS:
            drawing = self.cursors[self.pane].drawing
            return (
                "box lasso back"
                if drawing
                else "toggle next_here box enter next_pane inspect reproject distance"
            )
        return "toggle enter order inspect next_pane next"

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

    def _glyphs(self, study: Study, maps: Maps, name: str, theme: Theme | None = None) -> Glyphs:
        own, other = (maps.members, maps.dimensions)[:: 1 if name == "members" else -1]
        figures = study.quality.by_cluster
        points = self.cursors[name].window.view(own.layout.points)
        points[:, : len(maps.shown)][:, ~np.isin(maps.shown, study.visible, kind="table")] = -1
        sizes = figures[self.sized_by][maps.shown] / figures[self.sized_by].max()
        return Glyphs(
            points,
            _pens(other, theme) if theme else sizes,
            sizes,
            figures["compactness"][maps.shown],
            study.chosen[maps.shown],
        )

    @staticmethod
    def _place(study: Study, maps: Maps) -> int | None:
        return next(iter(np.flatnonzero(maps.shown == study.focus).tolist()), None)

    def paint_study(self, canvas: Canvas, study: Study) -> None:
        large = canvas.width >= 130 and canvas.height >= 30
        canvas, caption = canvas.above(canvas.height if large else -1)
        caption.line(0, 0, cluster_facts.fact_line(study, study.focus, canvas))
        top, bottom = canvas.above(-15 if large else -7 if canvas.height >= 17 else canvas.height)
        left, right = top.tiles(2, 1) if top.width >= 50 else top.beside(top.width)
        panes_with_room = self.panes if bottom else _MAPS
        if right and not self.maximised and self.pane in panes_with_room:
            width = 8 if large else 4
            left, right = left.part(0, 0, left.width - width // 2), right.part(width // 2, 0)
            draw_colour_key(top.part(left.width, top.height // 2 - width // 4, width, width // 2))
        lists, diagnoses = bottom.beside(56 if large else bottom.width // 2)
        facts, diagnoses = diagnoses.beside(44 if large else 0)
        for name, place in self.arrange(
            canvas, members=left, dimensions=right, list=lists, diagnoses=diagnoses
        ).items():
            if name in _MAPS:
                self._paint_map(place, study, name)
            else:
                (self._paint_list if name == "list" else self._paint_diagnoses)(place, study)
        if facts and not self.maximised:
            inner = facts.frame(f"cluster {study.names[study.focus]}")
            for y, line in enumerate(cluster_facts.fact_lines(study, study.focus, inner)):
                inner.line(0, y, line)

    def _paint_map(self, canvas: Canvas, study: Study, name: str) -> None:
        cursor, active = self.cursors[name], self.pane == name
        if not (maps := self._maps(study)):
            canvas.frame(f"by {name}", active).notice("Laying out…")
            return
        own, place = getattr(maps, name), self._place(study, maps)
        near = [] if place is None else own.nearest(place, len(maps.shown))
        if canvas.width > 60:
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
        inner = canvas.frame(
            ", ".join([own.title, *extras]),
            active,
            note=named and f"near {named}",
            corner=f"stress {own.layout.stress:.2f}",
        )
        self._glyphs(study, maps, name, canvas.theme).paint(inner, place, [i for i, _ in near])
        cursor.paint(
            inner.part(1, 0, inner.width - 2),
            active and cursor.drawing,
            partial(self._focus_near, name),
        )

    def _listed(self, study: Study) -> Array:
        values = np.nan_to_num(study.quality.by_cluster[self.order][study.visible], nan=-1)
        listed = study.visible[np.argsort(-values, kind="stable")]
        self.lister.resize(len(listed))
        self.lister.cursor = int(np.argmax(listed == study.focus)) if len(listed) else 0
        return listed

    def _paint_list(self, canvas: Canvas, study: Study) -> None:
        listed, active = self._listed(study), self.pane == "list"
        inner = canvas.frame(
            f"clusters by {self.order.replace('_', '-')}", active, corner=self.lister.place
        )

        def pick() -> None:
            study.focus = int(listed[self.lister.cursor])

        self.lister.paint(
            inner,
            len(listed),
            lambda at: cluster_facts.list_line(study, listed[at], canvas),
            active,
            cluster_facts.HEADER,
            pick,
        )

    def _paint_diagnoses(self, canvas: Canvas, study: Study) -> None:
        found, active, theme = study.diagnoses, self.pane == "diagnoses", canvas.theme
        self.diagnoses.resize(len(found))
        inner = canvas.frame("diagnoses", active, corner=self.diagnoses.place)
        if not found:
            inner.notice("None of the known faults.")
            return
        whole = (
            paragraph(found[self.diagnoses.cursor].sentence, inner.width - 2, theme.dim)
            if active or inner.height > 10
            else []
        )
        listed, below = inner.above(max(2, min(len(found) + 1, inner.height - len(whole))))

        def line(at: int) -> Line:
            return [(f"{len(found[at].clusters):>6,} ", theme.share), (found[at].title, theme.text)]

        self.diagnoses.paint(listed, len(found), line, active)
        for y, text in enumerate(whole):
            below.line(1, y, text)

    def plots(self) -> Sequence[Plot]:
        study, maps, _ = self._required()
        return map_plots(maps, study.quality.by_cluster[self.sized_by], study.visible)

    def move(self, across: int, down: int, far: bool = False) -> None:
        if self.pane == "diagnoses":
            self.diagnoses.move(down, far)
        elif self.pane == "list":
            if len(listed := self._listed(self.study)):
                self.lister.move(down, far)
                self.study.focus = int(listed[self.lister.cursor])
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

    def do_toggle(self) -> None:
        study = self.study
        if self.pane != "diagnoses":
            study.toggle(self._here() if self.pane in _MAPS else np.array([study.focus]))
        elif study.diagnoses:
            study.toggle(
                np.intersect1d(study.diagnoses[self.diagnoses.cursor].clusters, study.visible)
            )

    def do_next_here(self) -> None:
        here = self._here().tolist()
        at = (here.index(self.study.focus) + 1) % len(here)
        self.study.focus = here[at]
        self.host.say(f"{at + 1} of {len(here):,} on this spot")

    def do_box(self) -> None:
        self._cursor().toggle_box()

    def do_lasso(self) -> None:
        self._cursor().add_corner()

    def do_enter(self) -> None:
        study = self.study
        if self.pane in _MAPS and self.cursors[self.pane].drawing:
            self.cursors[self.pane].finish()
        elif self.pane == "diagnoses" and study.diagnoses:
            study.choose(
                study.diagnoses[min(self.diagnoses.cursor, len(study.diagnoses) - 1)].clusters
            )
            self.pane = "list"
        else:
            study.probe = None
            self.host.open("dna")

    def do_zoom_in(self) -> None:
        self._cursor().zoom(2)

    def do_zoom_out(self) -> None:
        self._cursor().zoom(0.5)

    def do_reproject(self) -> None:
        study = self.study
        wanted = np.flatnonzero(study.chosen) if study.chosen.any() else study.visible
        if self._alone and self._alone[0] is study:
            self._alone = None
        elif not 1 < len(wanted) < len(study.clusters):
            raise InputError("choose two or more clusters first, or filter them on tab 8")
        else:
            self._alone = (study, wanted)
            study.focus = study.focus if study.focus in wanted else int(wanted[0])

    def do_distance(self) -> None:
        choices = [(name, about, name) for name, about in DISTANCES.items()]
        self.host.ask(Picker("distance", choices, partial(setattr, self, "distance")))

    def do_glyphs(self) -> None:
        self.sized_by = "dimensionality" if self.sized_by == "size" else "size"
        self.host.say(f"glyphs grow with the {'rows' if self.sized_by == 'size' else 'columns'}")

    def do_overlay(self) -> None:
        if not (self.workspace.standard.truth or self.workspace.standard.classes):
            raise InputError("there is no truth; on tab 6, t names one")
        self.overlay = not self.overlay

    def do_order(self) -> None:
        choices = [(name.replace("_", "-"), "", name) for name in _ORDERS]
        self.host.ask(Picker("sort the clusters by", choices, partial(setattr, self, "order")))
