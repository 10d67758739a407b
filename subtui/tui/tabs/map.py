"""The Map view."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from subtui.model.arrays import Array
from subtui.model.table import Subspace, Table
from subtui.subspaces.relations import Relation, Relations, dominating, relate
from subtui.tui.bindings import view_bindings
from subtui.tui.lines import Line, fit, title_for
from subtui.tui.pens import BOLD, REVERSE, UNDERLINE, letter
from subtui.tui.plots.canvas import Canvas
from subtui.tui.plots.rows import draw_points, draw_thumbnail
from subtui.tui.view import View
from subtui.tui.widgets.card import Card, describe
from subtui.tui.widgets.choices import Choices
from subtui.tui.widgets.listing import Heading, Listing, by_row
from subtui.tui.widgets.picture import Picture
from subtui.views.dots import Window, grid_places
from subtui.views.ink import Colouring
from subtui.views.layouts import Layout, subspace_map
from subtui.views.palette import ON_LIGHT
from subtui.views.plots import Plot, Scatter
from subtui.workspace.workbench import Needs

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


class MapView(View):
    """Every subspace, placed so that those which share columns lie close together. Each is a dot
    in its group's colour; the focused group's members show its letter, and representatives are
    capitals. Zoom in and they become pictures. Arrows move to the nearest one; H J K L pan.

    The list relates the focused subspace to the others, by the share of columns and of nearest
    neighbours that they have in common. Left and right there change the relation:

    Redundant: the same columns and neighbours, so one of the two will do. Confirmatory: other
    columns tell the same story. Dominant dimensions: nearly the same columns, but one of them
    rearranges the rows; it is named. Complementary: a really different view."""

    BINDINGS = view_bindings("map", "back enter inspect toggle next_pane zoom_in help")
    panes = ("chart", "relations")

    def content(self) -> ComposeResult:
        self.chart = Picture("chart", self._point, lambda turn: self.zoom(-turn))
        self.kinds = Choices("kinds", self._choose_relation)
        self.relations = Listing("relations", on_open=self.action_pick)
        self.cards = Card(), Card()
        self.window, self.relation, self.comparing = Window(), Relation.REDUNDANT, False
        side = Vertical(self.kinds, self.relations, id="side")
        yield from (Horizontal(*self.cards, id="pair"), Horizontal(self.chart, side), self.caption)

    def hints(self) -> str:
        if self.comparing:
            return "back toggle inspect"
        return f"enter inspect next_pane zoom_in {'toggle' if self.pane == 'relations' else ''}"

    def colouring(self) -> Colouring:
        return self.scenery.colouring if self.cards[0].display else self.scenery.plain

    def heading(self) -> Line:
        return [("those that share columns lie together", self.pens.dim)]

    def needs(self) -> Needs:
        return Needs(search=True)

    def _scene(self) -> _Scene | None:
        workspace = self.workspace
        hierarchy = workspace.stage.hierarchy
        if not hierarchy or not (made := self.scenery.memo.get(subspace_map, hierarchy.found)):
            return None
        focus = hierarchy.found.index.get(tuple(sorted(workspace.view.focus)), 0)
        agreement = self.scenery.agreement(hierarchy)
        relations = None if agreement is None else relate(focus, made[1], agreement)
        return _Scene(hierarchy.found.subspaces, made[0], focus, relations)

    def _other(self, scene: _Scene) -> int | None:
        members = scene.relations.members[self.relation] if scene.relations else ()
        return int(members[min(self.relations.cursor, len(members) - 1)]) if len(members) else None

    def show(self) -> None:
        if not self.searched():
            return
        if not (scene := self._scene()):
            self.notice("Laying out the map…")
            return
        has_pair = self.comparing or self.is_tall
        self.lay_out(
            [] if has_pair else self.cards, [self.chart, self.kinds] if self.comparing else []
        )
        self.set_class(self.comparing, "-comparing")
        self.caption.show(describe(self.scenery, scene.subspaces[scene.focus], self.pens))
        with self.chart.drawing() as canvas:
            if canvas:
                self._paint_map(canvas, scene)
        zoom = f"zoom ×{self.window.zoom:g}; " if self.window.zoom > 1 else ""
        self.chart.label("subspaces, lettered by group", f"{zoom}stress {scene.layout.stress:.2f}")
        self._show_relations(scene)
        if has_pair:
            self._show_pair(scene)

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
        pens, stage = self.pens, self.workspace.stage
        points = self.window.view(scene.layout.points)
        seen, x, y = grid_places(points, canvas.width, canvas.height)
        labels = stage.group_numbers[seen]
        draw_points(canvas, points, np.array(pens.classes)[stage.group_numbers % len(pens.classes)])
        own = labels == stage.group_numbers[scene.focus]
        for i in np.flatnonzero(own):
            canvas.text(x[i], y[i], letter(labels[i]).lower()[-1], pens.of(labels[i]))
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
                canvas.text(
                    max(0, min(x[i] - len(mark) // 2, canvas.width - len(mark))),
                    y[i],
                    mark,
                    pens.of(labels[i]) | style,
                )

        if self.window.zoom >= _THUMBNAILS_FROM:
            order = np.lexsort((~leaders, seen != scene.focus))
            self._paint_thumbnails(canvas, scene, seen[order], x[order], y[order])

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
            subspace, group = scene.subspaces[seen[i]], self.workspace.stage.group_numbers[seen[i]]
            title, plot = canvas.part(xs[i], ys[i], width - 1, height).above(1)
            plot.chars[:] = ord(" ")
            pen = self.pens.of(group) | (REVERSE | BOLD if seen[i] == scene.focus else UNDERLINE)
            names = title_for(self.workspace.table.names(subspace), width - 4)
            title.text(0, 0, fit(f"{letter(group)} {names}", width - 1), pen)
            draw_thumbnail(plot, self.scenery.projection(subspace), self.scenery.ink())

    def _point(self, kind: str, x: int, y: int) -> None:
        if kind == "down" and (scene := self._scene()):
            width, height = self.chart.size
            place = self.window.world((x + 0.5) / width, 1 - (y + 0.5) / height)
            self._focus(scene, scene.layout.nearest(*place))

    def _show_pair(self, scene: _Scene) -> None:
        for card, index in zip(self.cards, (scene.focus, self._other(scene)), strict=True):
            if index is not None:
                card.show(self.scenery, scene.subspaces[index])
                continue
            card.label("")
            with card.drawing() as canvas:
                canvas.notice(f"nothing is {self.relation.value[0]}")

    def _show_relations(self, scene: _Scene) -> None:
        pens, workspace, relations = self.pens, self.workspace, scene.relations
        other, focused = self._other(scene), scene.subspaces[scene.focus]
        amounts = (f"{len(relations.members[each]):,}" if relations else "…" for each in Relation)
        kinds = [
            [(f" {each.value[0]:<20}{amount:>6}", 0)]
            for each, amount in zip(Relation, amounts, strict=True)
        ]
        self.kinds.show(kinds, list(Relation).index(self.relation))
        self.kinds.label("the others, beside this one")
        members = relations.members[self.relation] if relations else ()

        def row(at: int) -> Line:
            assert relations
            index = members[at]
            group = workspace.stage.group_numbers[index]
            return [
                (f"{relations.columns[index]:.0%}", pens.dim),
                (f"{max(relations.neighbours[index], 0):.0%}", pens.dim),
                (letter(group), pens.of(group)),
                (_difference(workspace.table, focused, scene.subspaces[index]), pens.text),
            ]

        is_roomy = self.relations.size.width > 50
        shared = ("same columns", "same neighbours") if is_roomy else ("cols", "near")
        headings = [
            *(Heading(name, len(name), True) for name in shared),
            Heading("", 2),
            Heading("subspace", 0),
        ]
        self.relations.show(headings, len(members), by_row(row), "None." if relations else "…")
        note = self.relation.value[1]
        if other is not None:
            column = dominating(workspace.prepared, focused, scene.subspaces[other], self.relation)
            note = note if column is None else f"{workspace.table.columns[column].name} dominates"
        self.relations.label(f"{self.relation.value[0]} ←→", note)

    def _choose_relation(self, index: int) -> None:
        self.relation, self.relations.cursor = list(Relation)[index % len(Relation)], 0

    def _focus(self, scene: _Scene, index: int) -> None:
        self.bench.look(focus=scene.subspaces[index])
        self.relations.cursor = 0
        self.window = self.window.showing(*scene.layout.at(index), 0.15)

    def opened(self) -> None:
        if scene := self._scene():
            self.window = self.window.showing(*scene.layout.at(scene.focus), 0.15)

    def move(self, across: int, down: int, far: bool = False) -> None:
        if not (scene := self._scene()):
            return
        if self.pane == "relations" and across:
            self._choose_relation(list(Relation).index(self.relation) + across)
        elif self.pane == "relations":
            self.relations.move(0, down, far)
        elif far:
            self.window = self.window.moved(*self.window.world(0.5 + across / 3, 0.5 - down / 3))
        else:
            self._focus(scene, scene.layout.towards(scene.focus, across, int(np.sign(down))))

    def back(self) -> bool:
        if self.comparing or (self.window.zoom > 1 and not self.maximised):
            self.window, self.comparing = self.window if self.comparing else Window(), False
            return True
        return super().back()

    async def action_enter(self) -> None:
        if (scene := self._scene()) and scene.relations and self._other(scene) is None:
            filled = (each for each in Relation if len(scene.relations.members[each]))
            self.relation = next(filled, self.relation)
        self.comparing, self.pane = not self.comparing, "relations"

    def action_pick(self) -> None:
        if (scene := self._scene()) and (other := self._other(scene)) is not None:
            self._focus(scene, other)

    def zoom(self, step: int) -> None:
        if scene := self._scene():
            x, y = scene.layout.at(scene.focus)
            self.window = self.window.moved(x, y, self.window.zoom * 2.0**step)

    def action_next_pane(self, step: int = 1) -> None:
        self.comparing = False
        super().action_next_pane(step)
