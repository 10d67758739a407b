"""The screen that holds the views, and keeps them showing the workspace."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from inspect import isawaitable
from pathlib import Path
from typing import TYPE_CHECKING

from textual import on
from textual.app import ComposeResult
from textual.containers import Container, Horizontal
from textual.message import Message
from textual.screen import Screen

from subtui.model.errors import InputError
from subtui.tui import status
from subtui.tui.actions.keeping import Keeper
from subtui.tui.bindings import method_of
from subtui.tui.dialogs import Dialog
from subtui.tui.keymap import TABS, VIEWS, Key, keys_for, shown, title_of
from subtui.tui.opening import Opening
from subtui.tui.view import View
from subtui.tui.widgets.hints import Hints
from subtui.tui.widgets.page import Words
from subtui.tui.widgets.pane import Pane
from subtui.tui.widgets.tab_bar import TabBar
from subtui.workspace.scenery import Scenery
from subtui.workspace.session import Session
from subtui.workspace.state import Workspace
from subtui.workspace.workbench import Workbench

if TYPE_CHECKING:
    from subtui.tui.app import SubtuiApp

_WITHOUT_NUMBERS = "alternatives", "profile", "data"  # the views that a table of text can fill


class Desk(Screen[None], inherit_bindings=False):
    """A view is imported and mounted when it is first opened. `current` names the one in sight."""

    AUTO_FOCUS = ""
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (130, "-wide")]  # noqa: RUF012
    app: SubtuiApp

    class Woken(Message):
        """A worker has posted something, or the state has changed."""

    def __init__(self, opening: Opening, view: str | None) -> None:
        super().__init__()
        self.session = Session(opening.pool, self.say)
        self.current, self.previous, self.views = "", "", dict[str, View]()
        self._opening, self._asked_for, self._is_due = opening, view, False
        self._last = {tab: views[0] for tab, views in TABS.items()}
        self._heading, self._legend, self._status = (
            Words(id="heading"),
            Words(id="legend"),
            Words(id="status"),
        )

    def compose(self) -> ComposeResult:
        yield TabBar.of_tabs(self.app.keymap)
        with Horizontal(id="top"):
            yield from (TabBar.of_views(tab) for tab, views in TABS.items() if len(views) > 1)
            yield self._heading
        yield Container(id="views")
        yield from (self._legend, self._status, Hints())

    async def on_mount(self) -> None:
        background = self.session.background
        background.wake = self.update_soon
        background.spawn = lambda work, name: self.app.run_worker(work, name, thread=True)
        self.app.theme_changed_signal.subscribe(self, lambda _: self.update_soon())
        await self.attach(self._opening)

    async def attach(self, opening: Opening, restored: Path | None = None) -> None:
        """Show this workspace from now on. `restored` is the autosave that it came from."""
        workspace, self.current = opening.workspace, ""
        await self.query_one("#views").remove_children()
        self.bench: Workbench = Workbench(workspace, self.session)
        self.scenery: Scenery = Scenery(self.bench)
        self.keeper: Keeper = Keeper(self, opening.file, restored)
        self.views = {}
        is_saved = workspace.view.tab in VIEWS and (restored or not self._asked_for)
        view = workspace.view.tab if is_saved else self._asked_for or "alternatives"
        await self.open(view if self._can_show(view) else "alternatives")
        if opening.algorithms:
            self.bench.cluster(opening.algorithms)
        if workspace.partial:
            self.say("partial: this run was stopped before it had finished")
        self.say(workspace.carried or workspace.reread)

    @property
    def workspace(self) -> Workspace:
        return self.bench.workspace

    @property
    def view(self) -> View:
        return self.views[self.current]

    @property
    def keys(self) -> dict[str, Key]:
        """By action, in this view."""
        return keys_for(self.app.keymap, self.current or "alternatives")

    def key_for(self, action: str) -> str:
        """What to tell the user to press."""
        keys = self.keys
        if keys[action].keys:
            return shown(keys[action].keys[0])
        return f"{''.join(keys['palette'].keys[:1])}{action}"

    def _can_show(self, view: str) -> bool:
        return bool(self.workspace.table.features) or view in _WITHOUT_NUMBERS

    async def open(self, name: str) -> None:
        if not self._can_show(name):
            raise InputError(f"{title_of(name)} needs numbers, and this table has only text")
        if name not in self.views:
            kind = getattr(import_module(f"subtui.tui.tabs.{name}"), f"{name.capitalize()}View")
            await self.query_one("#views").mount(view := kind(self, name))
            self.views[name] = view
        self.previous = self.previous if name == self.current else self.current
        self.current = self._last[VIEWS[name]] = name
        self.bench.look(tab=name)
        self.view.opened()
        self.update()

    def open_soon(self, name: str) -> None:
        """For a caller that cannot wait."""
        self.call_later(self.attempt, lambda: self.open(name))

    async def open_tab(self, tab: str) -> None:
        """Its view that was last in sight; or, if that is in sight now, the next."""
        views, name = TABS[tab], self._last[tab]
        await self.open(
            views[(views.index(name) + 1) % len(views)] if name == self.current else name
        )

    def ask(self, dialog: Dialog) -> None:
        """In place of any other question."""
        (self.app.switch_screen if isinstance(self.app.screen, Dialog) else self.app.push_screen)(
            dialog
        )

    def say(self, message: str) -> None:
        self.app.say(message)

    async def carry_out(self, action: str) -> None:
        """By its name in the keymap."""
        method = method_of(action)
        is_views = hasattr(self.view, f"action_{method}")
        await self.app.run_action(method, self.view if is_views else self)

    async def attempt(self, action: Callable[[], object]) -> None:
        try:
            if isawaitable(outcome := action()):
                await outcome
        except InputError as error:
            self.say(str(error))
        self.update_soon()

    def close(self, on_purpose: bool) -> None:
        self.keeper.close(on_purpose)
        self.session.background.cancel_all()

    def update_soon(self) -> None:
        """Once the messages that are waiting have been handled. Any thread may call this."""
        if not self._is_due:
            self._is_due = True
            self.post_message(self.Woken())

    @on(Woken)
    def update(self) -> None:
        """Take in what workers posted, start the work that is lacking, and show the state."""
        self._is_due = False
        self.session.background.drain()
        if not self.current or not self.app.is_running or self.app.return_code is not None:
            return
        self.bench.provide(self.view.needs())
        self.keeper.keep()
        self.show()
        self.session.memo.fetch()
        if not self.session.busy:
            self.call_after_refresh(self.app.shelve_imports)

    def show(self) -> None:
        """This changes no state, and starts nothing."""
        view, tab = self.view, VIEWS[self.current]
        for each in self.views.values():
            each.display = each is view
        for bar in self.query(TabBar):
            bar.display = bar.id in ("tabs", f"views-of-{tab}")
            if bar.display:
                bar.active = tab if bar.id == "tabs" else self.current
        view.show()
        if self.focused is not view.pane_in_focus:
            self.set_focus(view.pane_in_focus, scroll_visible=False)
            view.show()
        width, pens, colouring = self.size.width - 2, view.pens, view.colouring()
        self._heading.show(heading := view.heading())
        self._heading.display = bool(heading)
        self._legend.display = bool(colouring and colouring.names)
        self._legend.show(status.legend(colouring, pens, width) if colouring else [])
        self._status.show(status.facts(self, pens, width))
        view.offer(status.fitting_hints(view.hints().split(), self.keys, width))

    @on(Pane.Changed)
    async def _pane_changed(self, event: Pane.Changed) -> None:
        await self.attempt(event.action or bool)

    @on(TabBar.Picked)
    async def _tab_picked(self, event: TabBar.Picked) -> None:
        await self.attempt(partial(self.open if event.name in VIEWS else self.open_tab, event.name))

    def on_screen_resume(self) -> None:
        self.update_soon()

    def on_resize(self) -> None:
        self.update_soon()
