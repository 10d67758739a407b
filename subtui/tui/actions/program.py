"""Tabs, undo, the search, help, the palette, saving and quitting."""

import inspect
from collections.abc import Callable, Iterator
from functools import partial

from textual.command import CommandPalette, DiscoveryHit, Hit, Hits, Provider
from textual.content import Content
from textual.widgets import Input

from subtui.model.errors import InputError
from subtui.subspaces.scores import SCORES
from subtui.subspaces.scores.base import Score
from subtui.tui.desk import Desk
from subtui.tui.dialogs import Picker, Reader, unit_picker
from subtui.tui.keymap import EVERYWHERE, Key, shown, title_of
from subtui.tui.lines import Line, as_text, fit, hanging, heading, paragraph
from subtui.tui.pens import BOLD
from subtui.tui.themes import THEMES
from subtui.workspace import edits
from subtui.workspace.workbench import SEARCHING, Needs

_MOVES = 10  # the first actions of `moving`, which only step a cursor


class Commands(Provider):
    """The actions of the view in sight. A command matches if it holds every word that was typed."""

    def _commands(self) -> Iterator[tuple[Key, Content, Callable[[], object]]]:
        desk = self.screen
        assert isinstance(desk, Desk)
        moves = desk.app.keymap["moving"][:_MOVES]
        for key in desk.keys.values():
            if key not in moves and key.action != "palette":
                keys = " ".join(map(shown, key.keys[:1]))
                yield (
                    key,
                    Content.assemble((f"{keys:<10}", "bold"), key.help),
                    partial(desk.carry_out, key.action),
                )

    async def discover(self) -> Hits:
        for key, display, command in self._commands():
            yield DiscoveryHit(display, command, key.help)

    async def search(self, query: str) -> Hits:
        text = query.casefold().strip()
        for key, display, command in self._commands():
            name = key.action.replace("_", " ")
            if all(word in f"{name} {key.help}".casefold() for word in text.split()):
                score = 1.0 if name == text else 0.8 if key.help.startswith(text) else 0.5
                yield Hit(score, display, command, key.help)


class Palette(CommandPalette):
    def on_mount(self) -> None:
        self.query_one(Input).cursor_blink = False  # an idle screen sends nothing


class ProgramActions(Desk):
    async def action_open_alternatives(self) -> None:
        await self.open("alternatives")

    async def action_open_profile(self) -> None:
        await self.open("profile")

    async def action_open_inspect(self) -> None:
        await self.open("inspect")

    async def action_open_subspaces(self) -> None:
        await self.open_tab("subspaces")

    async def action_open_quality(self) -> None:
        await self.open_tab("quality")

    async def action_open_data(self) -> None:
        await self.open("data")

    async def action_open_groups(self) -> None:
        await self.open("groups")

    async def action_open_ranking(self) -> None:
        await self.open("ranking")

    async def action_open_map(self) -> None:
        await self.open("map")

    async def action_open_results(self) -> None:
        await self.open("results")

    async def action_open_clusters(self) -> None:
        await self.open("clusters")

    async def action_open_coverage(self) -> None:
        await self.open("coverage")

    async def action_open_dna(self) -> None:
        await self.open("dna")

    def action_undo(self) -> None:
        self.bench.undo()

    def action_redo(self) -> None:
        self.bench.redo()

    def action_score(self) -> None:
        def search_by(score: Score) -> None:
            self.bench.edit(edits.set_score, score)
            self.bench.abandon(SEARCHING)
            self.bench.provide(Needs(search=True))

        self.ask(unit_picker(self.ask, "score", SCORES, self.workspace.settings.score, search_by))

    def action_extend(self) -> None:
        self.bench.search_on()

    def action_save(self) -> None:
        self.keeper.save()

    def action_restore(self) -> None:
        self.keeper.restore()

    def action_theme(self) -> None:
        choices = [(name, "now" if name == self.app.theme else "", name) for name in THEMES]
        self.ask(Picker("theme", choices, partial(setattr, self.app, "theme")))

    def action_help(self) -> None:
        pens, width, lines = self.view.pens, min(self.size.width, 100) - 6, list[Line]()
        for text in (inspect.getdoc(self.view) or "").split("\n\n"):
            lines += [*paragraph(" ".join(text.split()), width, pens.text), []]
        for section in (self.current, *EVERYWHERE, "terminal"):
            lines.append(
                heading("This view" if section == self.current else section.capitalize(), pens)
            )
            for key in self.app.keymap[section]:
                if self.keys.get(key.action, key) is key:
                    keys = " ".join(map(shown, key.keys)) or self.key_for(key.action)
                    lines += hanging((fit(keys, 17), pens.text | BOLD), key.help, width, pens.dim)
        self.ask(Reader(title_of(self.current), as_text(lines)))

    def action_palette(self) -> None:
        self.app.push_screen(Palette([Commands], placeholder="Find a command…"))

    def action_quit(self) -> None:
        if any(name.startswith("exporting") for name in self.session.background.running):
            raise InputError("an export is still being written; ctrl+c quits without it")
        self.keeper.leave(partial(self.app.leave, 0))
