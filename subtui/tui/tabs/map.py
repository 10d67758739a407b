"""The Map tab."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from subtui.model.arrays import Array
from subtui.model.table import Subspace, Table
from subtui.subspaces.relations import Relation, Relations, dominating, relate
from subtui.tui.canvas import Canvas, Line, fit
from subtui.tui.tab import Host, Tab
from subtui.tui.theme import BOLD, REVERSE, letter
from subtui.tui.widgets.card import Glyph, describe, draw_card
from subtui.tui.widgets.lister import Lister
from subtui.tui.widgets.plot import draw_points
from subtui.views.dots import Window, grid_places
from subtui.views.layouts import Layout, subspace_map
from subtui.views.palette import ON_LIGHT
from subtui.views.plots import Plot, Scatter
from subtui.workspace.scenery import Scenery
from subtui.workspace.workbench import Needs, Workbench

_THUMBNAILS_FROM = 4  # zoom
_CARD = 22, 8


@dataclass(frozen=True)
class _Scene:
    subspaces: tuple[Subspace, ...]
    layout: Layout
    focus: int
    relations: Relations | None


def _difference(table: Table, focused: Subspace, other: Subspace) -> str:
    """The other's columns; or, if that is shorter, how they differ."""
    changes = [f"+{name}" for name in table.names(j for j in other if j not in focused)]
    changes += [f"−{name}" for name in table.names(j for j in focused if j not in other)]
    return " ".join(changes) if len(changes) <= len(other) else table.title(other)


class MapTab(Tab):
    """Every subspace, placed so that those which share columns lie close together. Each is a dot
    in its group's colour; the focused group's members show its letter, and representatives are
    capitals. Zoom in and they become pictures. Arrows move to the nearest one; H J K L pan.

    The list relates the focused subspace to the others, by the share of columns and of nearest
    neighbours that they have in common. Left and right there change the relation:

    Redundant: the same columns and neighbours, so one of the two will do. Confirmatory: other
    columns tell the same story. Dominant dimensions: nearly the same columns, but one of them
    rearranges the rows; it is named. Complementary: a really different view."""

    name = "map"
    panes = ("map", "relations")

    def __init__(self, bench: Workbench, scenery: Scenery, host: Host) -> None:
        super().__init__(bench, scenery, host)
        self.window, self.lister = Window(), Lister()
        self.relation, self.comparing = Relation.REDUNDANT, False

    def hints(self) -> str:
        if self.comparing:
            return "back toggle inspect"
        if self.pane == "relations":
            return "next_pane zoom_in enter inspect toggle"
        return "next_pane zoom_in enter inspect"

    def needs(self) -> Needs:
        return Needs(search=True)

    def _scene(self) -> _Scene | None:
        workspace = self.workspace
        hierarchy = workspace.stage.hierarchy
        if not hierarchy or not (made := self.scenery.memo.get(subspace_map, hierarchy.found)):
            return None
        focus = hierarchy.found.index.get(workspace.view.focus, 0)
        agreement = self.scenery.agreement(hierarchy)
        relations = None if agreement is None else relate(focus, made[1], agreement)
        return _Scene(hierarchy.found.subspaces, made[0], focus, relations)

    def _other(self, scene: _Scene) -> int | None:
        members = scene.relations.members[self.relation] if scene.relations else ()
        self.lister.resize(len(members))
        return int(members[self.lister.cursor]) if len(members) else None

    def paint(self, canvas: Canvas) -> None:
        if not self.searched(canvas):
            return
        if not (scene := self._scene()):
            canvas.notice("Laying out the map…")
            return
        canvas, caption = canvas.above(-1)
        caption.line(0, 0, describe(self.scenery, scene.subspaces[scene.focus], canvas))
        if self.comparing:
            pair, below = canvas.above(-min(12, canvas.height * 2 // 5))
            self._paint_pair(pair, scene)
            self._paint_relations(below, scene)
            return
        left, right = canvas.beside(
            -max(36, canvas.width * 2 // 5) if canvas.width >= 76 else canvas.width
        )
        if right.height >= 36 and not self.maximised:
            pair, right = right.above(14)
            self._paint_pair(pair, scene)
        for name, place in self.arrange(canvas, map=left, relations=right).items():
            (self._paint_map if name == "map" else self._paint_relations)(place, scene)

    def plots(self) -> Sequence[Plot]:
        if not (scene := self._scene()):
            return []
        if self.comparing:
            pair = (index for index in (scene.focus, self._other(scene)) if index is not None)
            return [self.card_plot(scene.subspaces[index]) for index in pair]
        seen = grid_places(points := self.window.view(scene.layout.points), 1, 1)[0]
        colours = np.array(ON_LIGHT)[self.workspace.stage.group_numbers % len(ON_LIGHT)]
        legend = [
            (f"{letter(i)} {self.workspace.table.title(each)}", colour)
            for (i, each), colour in zip(
                enumerate(self.workspace.stage.representatives), ON_LIGHT, strict=False
            )
        ]
        return [
            Scatter(
                "subspaces by shared columns",
                points[:, seen],
                colours[seen],
                legend,
                note=f"stress {scene.layout.stress:.2f}",
            )
        ]

    def _paint_map(self, canvas: Canvas, scene: _Scene) -> None:
        theme, stage = canvas.theme, self.workspace.stage
        zoom = f"×{self.window.zoom:g}" if self.window.zoom > 1 else ""
        note = f"stress {scene.layout.stress:.2f}"
        inner = canvas.frame(
            "subspaces by shared columns", self.pane == "map", note=note, corner=zoom
        )
        if not inner:
            return
        seen, x, y = grid_places(self.window.view(scene.layout.points), inner.width, inner.height)
        labels = stage.group_numbers[seen]
        for group in np.unique(labels)[::-1][-100:]:
            if group != stage.group_numbers[scene.focus]:
                points = self.window.view(scene.layout.points[:, stage.group_numbers == group])
                draw_points(inner, points, theme.of(group), merge=True)
        own = labels == stage.group_numbers[scene.focus]
        for i in np.flatnonzero(own):
            inner.text(x[i], y[i], letter(labels[i]).lower()[-1], theme.of(labels[i]))
        leaders = np.isin(seen, [group.representative for group in stage.groups])
        other = self._other(scene) if self.pane == "relations" else None
        for chosen, style in (
            (leaders, BOLD),
            (seen == other, REVERSE),
            (seen == scene.focus, REVERSE | BOLD),
        ):
            for i in np.flatnonzero(chosen):
                mark = letter(labels[i]) if leaders[i] else letter(labels[i]).lower()
                mark = f"[{mark}]" if style == REVERSE | BOLD else mark
                inner.text(
                    max(0, min(x[i] - len(mark) // 2, inner.width - len(mark))),
                    y[i],
                    mark,
                    theme.of(labels[i]) | style,
                )

        def pick(kind: str, across: int, down: int) -> None:
            if kind == "down":
                place = self.window.world(
                    (across + 0.5) / inner.width, 1 - (down + 0.5) / inner.height
                )
                self._focus(scene, scene.layout.nearest(*place))

        inner.on_mouse(pick)
        if self.window.zoom >= _THUMBNAILS_FROM:
            order = np.lexsort((~leaders, seen != scene.focus))
            self._paint_thumbnails(inner, scene, seen[order], x[order], y[order])

    def _paint_thumbnails(
        self, canvas: Canvas, scene: _Scene, seen: Array, xs: Array, ys: Array
    ) -> None:
        """As many as fit without overlap, in the order given."""
        (width, height), free = _CARD, np.ones(len(seen), bool)
        xs = np.clip(xs - width // 2, 0, max(0, canvas.width - width))
        ys = np.clip(ys - height // 2, 0, max(0, canvas.height - height))
        while free.any():
            i = int(free.argmax())
            free &= (np.abs(xs - xs[i]) >= width) | (np.abs(ys - ys[i]) >= height)
            place = canvas.part(xs[i], ys[i], width, height)
            place.clear()
            place.on_click(partial(self._focus, scene, seen[i]))
            draw_card(place, self.scenery, scene.subspaces[seen[i]], seen[i] == scene.focus)

    def _paint_pair(self, canvas: Canvas, scene: _Scene) -> None:
        for place, index in zip(canvas.tiles(2, 1), (scene.focus, self._other(scene)), strict=True):
            if index is None:
                place.frame().notice(f"nothing is {self.relation.value[0]}")
            else:
                glyph = Glyph.of(self.workspace.table, scene.subspaces[index], place.width - 2)
                draw_card(
                    place,
                    self.scenery,
                    scene.subspaces[index],
                    glyph=glyph if place.height > 16 else None,
                )

    def _paint_relations(self, canvas: Canvas, scene: _Scene) -> None:
        theme = canvas.theme
        workspace = self.workspace
        active = self.pane == "relations" or self.comparing
        other, focused = self._other(scene), scene.subspaces[scene.focus]
        note = self.relation.value[1]
        if other is not None:
            column = dominating(workspace.prepared, focused, scene.subspaces[other], self.relation)
            note = note if column is None else f"{workspace.table.columns[column].name} dominates"
        inner = canvas.frame("relations ←→", active, note=note)
        if (relations := scene.relations) is None:
            inner.notice("…")
            return
        across = 4 if inner.width >= 108 else 2 if inner.width >= 56 else 1
        choices, inner = inner.above(4 // across)
        for relation, place in zip(Relation, choices.tiles(across, 4 // across), strict=True):
            name, chosen = relation.value[0], relation is self.relation
            label = f"{name} {len(relations.members[relation]):,}"
            place.text(
                0,
                0,
                f"{'▶' if chosen else ' '} {label}",
                theme.accent | BOLD if chosen else theme.dim,
            )
            place.on_click(partial(setattr, self, "relation", relation))
        members = relations.members[self.relation]

        def line(at: int) -> Line:
            index = members[at]
            group = workspace.stage.group_numbers[index]
            shares = (
                f"{relations.columns[index]:>4.0%} {max(relations.neighbours[index], 0):>4.0%} "
            )
            title = _difference(workspace.table, focused, scene.subspaces[index])
            return [
                (shares, theme.dim),
                (fit(letter(group), 2), theme.of(group)),
                (title, theme.text),
            ]

        self.lister.paint(inner, len(members), line, active, "cols nbrs   subspace")

    def _focus(self, scene: _Scene, index: int) -> None:
        self.bench.look(focus=scene.subspaces[index])
        self.lister.cursor = 0
        self.window = self.window.showing(*scene.layout.at(index), 0.15)

    def opened(self) -> None:
        if scene := self._scene():
            self.window = self.window.showing(*scene.layout.at(scene.focus), 0.15)

    def move(self, across: int, down: int, far: bool = False) -> None:
        if not (scene := self._scene()):
            return
        if self.pane == "relations" or self.comparing:
            relations = list(Relation)
            self.relation = relations[(relations.index(self.relation) + across) % len(relations)]
            self._other(scene)
            self.lister.move(-self.lister.count if across else down, far)
        elif far:
            self.window = self.window.moved(*self.window.world(0.5 + across / 3, 0.5 - down / 3))
        else:
            self._focus(scene, scene.layout.towards(scene.focus, across, down))

    def back(self) -> bool:
        if self.comparing or (self.window.zoom > 1 and not self.maximised):
            self.window, self.comparing = self.window if self.comparing else Window(), False
            return True
        return super().back()

    def do_enter(self) -> None:
        if (scene := self._scene()) and scene.relations and self._other(scene) is None:
            filled = (each for each in Relation if len(scene.relations.members[each]))
            self.relation = next(filled, self.relation)
        self.comparing = not self.comparing

    def do_toggle(self) -> None:
        if (scene := self._scene()) and (other := self._other(scene)) is not None:
            self._focus(scene, other)

    def do_zoom_in(self, factor: float = 2.0) -> None:
        if scene := self._scene():
            x, y = scene.layout.at(scene.focus)
            self.window = self.window.moved(x, y, self.window.zoom * factor)

    def do_zoom_out(self) -> None:
        self.do_zoom_in(0.5)
