"""The Groups tab."""

from collections.abc import Sequence
from functools import lru_cache, partial

from subtui.discovery.own import SIMILARITIES
from subtui.model.table import Subspace
from subtui.model.text import count
from subtui.subspaces.grouping import Group, Hierarchy
from subtui.subspaces.similarity import Similarity
from subtui.tui.canvas import Canvas, width_of
from subtui.tui.tab import Host, Tab, ask_for_unit
from subtui.tui.theme import BOLD, letter
from subtui.tui.widgets.card import SHARE_ROOM, Glyph, describe, draw_card
from subtui.tui.widgets.gallery import Gallery
from subtui.tui.widgets.tree import draw_tree
from subtui.views.dimensions import column_shares, columns_that_matter
from subtui.views.ink import Ink
from subtui.views.plots import Plot
from subtui.workspace import edits
from subtui.workspace.scenery import Scenery
from subtui.workspace.workbench import Needs, Workbench

_NOTHING = "Nothing beats chance: no clusters were found, in these views or any other."
_Card = tuple[int, int | None]
"""A group, and one of its members or None for the group as a whole."""


@lru_cache(512)
def _shares(hierarchy: Hierarchy, group: Group) -> dict[int, float]:
    return column_shares(hierarchy.found.subspaces[i] for i in group.members)


class GroupsTab(Tab):
    """Each card is a different view of the table. Subspaces in which rows have the same
    neighbours form a group, and the card shows the group's member with the fewest columns.

    A dot is a row; brighter means more crowded. Two columns are plain axes, the first across and
    the second up. More columns are flattened by MDS, and one is drawn as a distribution. The
    number at the bottom right is the score. Until you mark or colour something, each card shows
    its group's own clusters in colour.

    Above each picture is a bar for each column, in the same order on every card: how many of the
    group's subspaces hold it. The focused group's columns are bright on all cards, and are named
    under the cards. The orange bar is the group's size, on a log scale."""

    name = "groups"

    def __init__(self, bench: Workbench, scenery: Scenery, host: Host) -> None:
        super().__init__(bench, scenery, host)
        self.gallery, self.tree = Gallery(), False
        self.expanded: set[int] = set()
        self.inside: int | None = None

    def hints(self) -> str:
        if self.inside is not None:
            return "back inspect zoom_in maximise colour"
        return "fewer more enter inspect open_alternatives toggle tree colour"

    def needs(self) -> Needs:
        return Needs(search=True, discovery=self.scenery.may_be_chance())

    @property
    def _is_chance(self) -> bool:
        discovery = self.workspace.stage.discovery
        has_nothing = discovery and discovery.complete and not discovery.alternatives
        return bool(has_nothing and not self.workspace.settings.unlike)

    @property
    def _cards(self) -> list[_Card]:
        groups = self.workspace.stage.groups
        if self.inside is not None and self.inside < len(groups):
            return [(self.inside, int(i)) for i in groups[self.inside].members]
        cards: list[_Card] = []
        for number, group in enumerate(groups):
            cards.append((number, None))
            if number in self.expanded:
                cards += [(number, int(i)) for i in group.members if i != group.representative]
        return cards

    @property
    def _current(self) -> _Card | None:
        cards = self._cards
        self.gallery.count = len(cards)
        return cards[min(self.gallery.cursor, len(cards) - 1)] if cards else None

    def _subspace(self, card: _Card) -> Subspace:
        stage, (number, member) = self.workspace.stage, card
        assert stage.hierarchy
        index = stage.groups[number].representative if member is None else member
        return stage.hierarchy.found.subspaces[index]

    def _follow(self) -> None:
        if card := self._current:
            self.bench.look(focus=self._subspace(card))

    def _go_to(self, number: int) -> None:
        cards = self._cards
        self.gallery.cursor = cards.index((number, None)) if (number, None) in cards else 0

    def paint(self, canvas: Canvas) -> None:
        hierarchy = self.searched(canvas)
        if not hierarchy or not (current := self._current):
            return
        workspace, groups = self.workspace, self.workspace.stage.groups
        if self._is_chance:
            banner, canvas = canvas.above(1)
            banner.text(1, 0, _NOTHING, canvas.theme.share | BOLD)
        canvas, caption = canvas.above(-1)
        if self.tree and not self.maximised:
            side, canvas = canvas.beside(28 if canvas.width < 140 else 44)
            inner = side.frame(
                f"cut at {count(len(groups), 'group')}", note=workspace.settings.similarity.spec
            )
            draw_tree(inner, hierarchy, len(groups), current[0])
        cards = self._cards
        placed = self.gallery.arrange(canvas, len(cards), self.maximised, self._follow)
        room = min(place.width for _, place in placed) - 2 - SHARE_ROOM
        numbers = [current[0]] if self.inside is not None else range(min(len(groups), 60))
        wishes = [(*self._subspace((n, None)), *_shares(hierarchy, groups[n])) for n in numbers]
        columns = columns_that_matter(workspace.table.features, wishes, room)
        lit = self._lit(hierarchy, current)
        for index, place in placed:
            (number, member), subspace = cards[index], self._subspace(cards[index])
            if member is None:
                share = len(groups[number].members), len(hierarchy.found)
                glyph = Glyph(columns, _shares(hierarchy, groups[number]), lit, share)
                tag = letter(number)
            else:
                glyph = Glyph(columns, dict.fromkeys(subspace, 0.5), lit)
                tag = (
                    letter(number)
                    if member == groups[number].representative
                    else letter(number).lower()
                )
            ink = self._ink(cards[index])
            draw_card(place, self.scenery, subspace, index == self.gallery.cursor, glyph, tag, ink)
        self._caption(caption, hierarchy, current)

    def _ink(self, card: _Card) -> Ink:
        """A member is coloured as its group's representative is."""
        return self.scenery.ink_for(self._subspace((card[0], None)))

    def plots(self) -> Sequence[Plot]:
        cards = self._cards[self.gallery.in_view.start : self.gallery.in_view.stop]
        return [self.card_plot(self._subspace(card), self._ink(card)) for card in cards]

    def _lit(self, hierarchy: Hierarchy, card: _Card) -> set[int]:
        shares = _shares(hierarchy, self.workspace.stage.groups[card[0]])
        common = (j for j, share in shares.items() if share >= 0.15 and card[1] is None)
        return {*self._subspace(card), *common}

    def _caption(self, canvas: Canvas, hierarchy: Hierarchy, card: _Card) -> None:
        workspace, theme = self.workspace, canvas.theme
        canvas.right(0, self.gallery.place, theme.accent)
        canvas = canvas.part(0, 0, canvas.width - width_of(self.gallery.place) - 1)
        x = canvas.line(0, 0, describe(self.scenery, self._subspace(card), canvas))
        if card[1] is None:
            shares = list(_shares(hierarchy, workspace.stage.groups[card[0]]).items())[:12]
            held = (f"{workspace.table.columns[j].name} {share:.0%}" for j, share in shares)
            canvas.text(x, 0, " │ group holds " + ", ".join(held), theme.dim)

    def move(self, across: int, down: int, far: bool = False) -> None:
        if self._current:
            self.gallery.move(across, down, far)
            self._follow()

    def back(self) -> bool:
        if super().back():
            return True
        if (card := self._current) and (self.inside is not None or self.expanded):
            self.expanded = set() if self.inside is None else self.expanded
            self.inside = None
            self._go_to(card[0])
            return True
        return False

    def do_enter(self) -> None:
        if (card := self._current) and card[1] is None:
            self.inside, self.gallery.cursor = card[0], 0
            self._follow()
        else:
            self.do_inspect()

    def do_inspect(self) -> None:
        self._follow()
        super().do_inspect()

    def do_toggle(self) -> None:
        if (card := self._current) and self.inside is None:
            self.expanded ^= {card[0]}
            self._go_to(card[0])

    def do_more(self, step: int = 1) -> None:
        if card := self._current:
            stage, subspace = self.workspace.stage, self._subspace(card)
            groups = min(max(1, len(stage.groups) + step), len(stage.group_numbers))
            self.bench.apply(partial(edits.set_groups, prepared=stage.prepared, groups=groups))
            self.inside = None
            self._go_to(self.workspace.stage.group_of(subspace) or 0)

    def do_fewer(self) -> None:
        self.do_more(-1)

    def do_tree(self) -> None:
        self.tree = not self.tree

    def do_similarity(self) -> None:
        def group_by(similarity: Similarity) -> None:
            self.bench.edit(edits.set_similarity, similarity)

        now = self.workspace.settings.similarity
        ask_for_unit(self.host, "similarity", SIMILARITIES, now, group_by)

    def do_zoom_in(self) -> None:
        self.gallery.zoom_by(1)

    def do_zoom_out(self) -> None:
        self.gallery.zoom_by(-1)
