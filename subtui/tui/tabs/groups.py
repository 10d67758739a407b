"""The Groups view."""

from collections.abc import Sequence
from functools import lru_cache, partial

from textual.app import ComposeResult
from textual.containers import Horizontal

from subtui.discovery.own import SIMILARITIES
from subtui.model.table import Subspace
from subtui.model.text import count
from subtui.subspaces.grouping import Group, Hierarchy
from subtui.subspaces.similarity import Similarity
from subtui.tui.bindings import view_bindings
from subtui.tui.dialogs import unit_picker
from subtui.tui.lines import Line
from subtui.tui.pens import BOLD, letter
from subtui.tui.plots.canvas import spark
from subtui.tui.plots.tree import draw_tree
from subtui.tui.view import View
from subtui.tui.widgets.card import GLYPH_LABEL, Glyph, describe
from subtui.tui.widgets.gallery import Gallery
from subtui.tui.widgets.picture import Picture
from subtui.views.dimensions import column_shares, columns_that_matter, log_share
from subtui.views.ink import Colouring, Ink
from subtui.views.plots import Plot
from subtui.workspace import edits
from subtui.workspace.workbench import SEARCHING, Needs

_NOTHING = "Nothing beats chance: no view has clusters."
type _Card = tuple[int, int | None]
"""A group, and one of its members or None for the group as a whole."""


@lru_cache(512)
def _shares(hierarchy: Hierarchy, group: Group) -> dict[int, float]:
    return column_shares(hierarchy.found.subspaces[i] for i in group.members)


class GroupsView(View):
    """Each card is a different view of the table. Subspaces in which rows have the same
    neighbours form a group, and the card shows the group's member with the fewest columns.

    A dot is a row; brighter means more crowded. Two columns are plain axes, the first across and
    the second up. More columns are flattened by MDS, and one is drawn as a distribution. Until you
    mark or colour something, each card shows its group's own clusters in colour.

    Above each picture is a bar for each column, in the same order on every card: how many of the
    group's subspaces hold it. The focused group's columns are bright on all cards, and are named
    under the cards. The size is the number of subspaces in the group."""

    BINDINGS = view_bindings(
        "groups", "back fewer more enter inspect toggle tree colour zoom_in extend help"
    )
    panes = ("cards",)

    def content(self) -> ComposeResult:
        self.gallery = Gallery("cards", self._follow, self.action_enter)
        self.dendrogram, self.has_tree = Picture("tree"), False
        self.expanded: set[int] = set()
        self.inside: int | None = None
        yield from (Horizontal(self.dendrogram, self.gallery), self.caption)

    def hints(self) -> str:
        if self.inside is not None:
            return "back inspect zoom_in colour"
        return "fewer more enter inspect toggle tree colour zoom_in extend"

    def colouring(self) -> Colouring:
        return self.scenery.plain if self.scenery.shows_own_clusters else self.scenery.colouring

    def heading(self) -> Line:
        stage, pens = self.workspace.stage, self.pens
        if self._is_chance:
            return [(_NOTHING, pens.share | BOLD)]
        if not stage.hierarchy:
            return []
        stopped = "" if stage.searched or self.bench.is_running(SEARCHING) else ", stopped early"
        subspaces = count(len(stage.hierarchy.found), "subspace")
        found = f"{subspaces} in {count(len(stage.groups), 'group')}"
        return [(found + stopped, pens.text), (f"  {self.gallery.place}", pens.accent)]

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

    def show(self) -> None:
        if not (hierarchy := self.searched()) or not (current := self._current):
            return
        workspace, groups, cards = self.workspace, self.workspace.stage.groups, self._cards
        self.lay_out([] if self.has_tree else self.dendrogram)
        with self.dendrogram.drawing() as canvas:
            draw_tree(canvas, hierarchy, len(groups), current[0])
        self.dendrogram.label(
            f"cut at {count(len(groups), 'group')}", workspace.settings.similarity.spec
        )
        placed = self.gallery.deal(len(cards), self.maximised)
        room = self.gallery.size.width // self.gallery.across - 2 - len(GLYPH_LABEL)
        numbers = [current[0]] if self.inside is not None else range(min(len(groups), 60))
        wishes = [(*self._subspace((n, None)), *_shares(hierarchy, groups[n])) for n in numbers]
        columns = columns_that_matter(workspace.table.features, wishes, room)
        lit = self._lit(hierarchy, current)
        for index, card in placed:
            (number, member), subspace = cards[index], self._subspace(cards[index])
            tag, note, heights = letter(number), "", dict.fromkeys(subspace, 0.5)
            if member is None:
                size, heights = len(groups[number].members), _shares(hierarchy, groups[number])
                note = f"size {spark([log_share(size, len(hierarchy.found))])}{size}"
            elif member != groups[number].representative:
                tag = tag.lower()
            glyph, ink = Glyph(columns, heights, lit), self._ink(cards[index])
            card.show(self.scenery, subspace, index == self.gallery.cursor, glyph, tag, ink, note)
        self.caption.show(self._about(hierarchy, current))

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

    def _about(self, hierarchy: Hierarchy, card: _Card) -> Line:
        workspace, line = self.workspace, describe(self.scenery, self._subspace(card), self.pens)
        if card[1] is not None:
            return line
        shares = list(_shares(hierarchy, workspace.stage.groups[card[0]]).items())[:12]
        held = (f"{workspace.table.columns[j].name} {share:.0%}" for j, share in shares)
        return [line[0], (f"  group holds {', '.join(held)};", self.pens.dim), line[1]]

    def back(self) -> bool:
        if super().back():
            return True
        if (card := self._current) and (self.inside is not None or self.expanded):
            self.expanded = set() if self.inside is None else self.expanded
            self.inside = None
            self._go_to(card[0])
            return True
        return False

    async def action_enter(self) -> None:
        if (card := self._current) and card[1] is None:
            self.inside, self.gallery.cursor = card[0], 0
            self._follow()
        else:
            await self.action_inspect()

    async def action_inspect(self) -> None:
        self._follow()
        await super().action_inspect()

    def action_pick(self) -> None:
        if (card := self._current) and self.inside is None:
            self.expanded ^= {card[0]}
            self._go_to(card[0])

    def action_more(self, step: int = 1) -> None:
        if card := self._current:
            stage, subspace = self.workspace.stage, self._subspace(card)
            groups = min(max(1, len(stage.groups) + step), len(stage.group_numbers))
            self.bench.apply(partial(edits.set_groups, prepared=stage.prepared, groups=groups))
            self.inside = None
            self._go_to(self.workspace.stage.group_of(subspace) or 0)

    def action_fewer(self) -> None:
        self.action_more(-1)

    def action_tree(self) -> None:
        self.has_tree = not self.has_tree

    def action_similarity(self) -> None:
        def group_by(similarity: Similarity) -> None:
            self.bench.edit(edits.set_similarity, similarity)

        now = self.workspace.settings.similarity
        self.desk.ask(unit_picker(self.desk.ask, "similarity", SIMILARITIES, now, group_by))

    def zoom(self, step: int) -> None:
        self.gallery.zoom_by(step)
