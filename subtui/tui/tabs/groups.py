"""The Groups tab."""

from collections.abc import Sequence
from functools import lru_cache

from subtui.discovery.own import SIMILARITIES
from subtui.model.table import Subspace
from subtui.model.text import count
from subtui.subspaces.grouping import Group, Hierarchy
from subtui.tui.canvas import Canvas, width_of
from subtui.tui.tab import Host, Tab, ask_for_unit
from subtui.tui.theme import BOLD, letter
from subtui.tui.widgets.card import SHARE_ROOM, Glyph, describe, draw_card
from subtui.tui.widgets.gallery import Gallery
from subtui.tui.widgets.tree import draw_tree
from subtui.views.dimensions import column_shares, columns_that_matter
from subtui.views.plots import Plot
from subtui.workspace.workspace import Workspace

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

    def __init__(self, workspace: Workspace, host: Host) -> None:
        super().__init__(workspace, host)
        self.gallery, self.tree = Gallery(), False
        self.expanded: set[int] = set()
        self.inside: int | None = None

    def hints(self) -> str:
        if self.inside is not None:
            return "back inspect zoom_in maximise colour"
        return "fewer more enter inspect open_alternatives toggle tree colour"

    @property
    def _cards(self) -> list[_Card]:
        groups = self.workspace.exploration.groups
        if self.inside is not None and self.inside < len(groups):
            return [(self.inside, int(i)) for i in groups[self.inside].members]
        self.inside = None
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
        exploration, (number, member) = self.workspace.exploration, card
        assert exploration.hierarchy
        index = exploration.groups[number].representative if member is None else member
        return exploration.hierarchy.found.subspaces[index]

    def _follow(self) -> None:
        if card := self._current:
            self.workspace.focus = self._subspace(card)

    def _go_to(self, number: int) -> None:
        cards = self._cards
        self.gallery.cursor = cards.index((number, None)) if (number, None) in cards else 0

    def paint(self, canvas: Canvas) -> None:
        hierarchy = self.searched(canvas)
        if not hierarchy or not (current := self._current):
            return
        workspace, groups = self.workspace, self.workspace.exploration.groups
        if verdict := workspace.verdict():
            banner, canvas = canvas.above(1)
            banner.text(1, 0, verdict, canvas.theme.share | BOLD)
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
        numbers = [self.inside] if self.inside is not None else range(min(len(groups), 60))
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
            ink = workspace.ink_for(self._subspace((number, None)))
            draw_card(place, workspace, subspace, index == self.gallery.cursor, glyph, tag, ink)
        self._caption(caption, hierarchy, current)

    def plots(self) -> Sequence[Plot]:
        return self.plots_of(
            map(self._subspace, self._cards[self.gallery.top * self.gallery.across :][:24])
        )

    def _lit(self, hierarchy: Hierarchy, card: _Card) -> set[int]:
        shares = _shares(hierarchy, self.workspace.exploration.groups[card[0]])
        common = (j for j, share in shares.items() if share >= 0.15 and card[1] is None)
        return {*self._subspace(card), *common}

    def _caption(self, canvas: Canvas, hierarchy: Hierarchy, card: _Card) -> None:
        workspace, theme = self.workspace, canvas.theme
        canvas.right(0, self.gallery.place, theme.accent)
        canvas = canvas.part(0, 0, canvas.width - width_of(self.gallery.place) - 1)
        x = canvas.line(0, 0, describe(workspace, self._subspace(card), canvas))
        if card[1] is None:
            shares = list(_shares(hierarchy, workspace.exploration.groups[card[0]]).items())[:12]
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
            exploration, subspace = self.workspace.exploration, self._subspace(card)
            exploration.set_level(len(exploration.groups) + step)
            self.inside = None
            self._go_to(exploration.group_of(subspace) or 0)

    def do_fewer(self) -> None:
        self.do_more(-1)

    def do_tree(self) -> None:
        self.tree = not self.tree

    def do_similarity(self) -> None:
        workspace = self.workspace
        now = workspace.settings.similarity
        ask_for_unit(self.host, "similarity", SIMILARITIES, now, workspace.exploration.regroup)

    def do_zoom_in(self) -> None:
        self.gallery.zoom_by(1)

    def do_zoom_out(self) -> None:
        self.gallery.zoom_by(-1)
