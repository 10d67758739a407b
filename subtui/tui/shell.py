"""Routes keys and clicks to the tab or dialog in view, and draws the whole screen."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from subtui.model.errors import InputError
from subtui.model.text import count
from subtui.tui import chrome
from subtui.tui.canvas import Canvas, MouseHandler
from subtui.tui.commands import Commands
from subtui.tui.dialogs import Dialog, Picker, Reader
from subtui.tui.keeping import Keeper
from subtui.tui.keymap import KEYMAP, TABS, Keymap, keys_for, shown
from subtui.tui.opening import Opening
from subtui.tui.registry import tab_type
from subtui.tui.sharing import Sharing
from subtui.tui.tab import FAR, Tab
from subtui.tui.theme import THEMES, Theme
from subtui.workspace.scenery import Scenery
from subtui.workspace.session import Session
from subtui.workspace.workbench import Workbench

_CLIPBOARD = 74_000  # bytes
_WITHOUT_NUMBERS = "alternatives", "data"  # the tabs that a table of text can fill
_DIRECTIONS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
_MOVES = {name: (*step, False) for name, step in _DIRECTIONS.items()}
_MOVES |= {f"far_{name}": (*step, True) for name, step in _DIRECTIONS.items()}
_MOVES |= {"first": (0, -FAR, False), "last": (0, FAR, False)}


class Shell:
    """Knows nothing of the terminal. `status` is set when it is time to leave."""

    def __init__(
        self, session: Session, theme: Theme, tab: str | None = None, keymap: Keymap = KEYMAP
    ) -> None:
        self.session, self.theme, self.keymap = session, theme, keymap
        self.current, self._asked_for = tab or "groups", tab
        self.keeper: Keeper | None = None
        self.clipboard: Callable[[str], object] = bool
        self.bench: Workbench | None = None
        self.scenery: Scenery | None = None
        self.dialog: Dialog | None = None
        self.status: int | None = None
        self.tabs: dict[str, Tab] = {}
        self._commands: tuple[object, ...] = ()
        self._handlers: list[tuple[Canvas, MouseHandler]] = []
        self._held: list[tuple[Canvas, MouseHandler]] = []

    def attach(self, opening: Opening, restored: Path | None = None) -> None:
        """`restored` is the autosave that it came from."""
        workspace = opening.workspace
        bench = self.bench = Workbench(workspace, self.session)
        self.keeper = Keeper(bench, self, self.attach, opening.file, restored)
        self.scenery, self.tabs = Scenery(bench), {}
        sharing = Sharing(bench, self, self.keeper, lambda: self.tabs[self.current])
        self._commands = Commands(bench, self), sharing, self.keeper
        is_saved = workspace.view.tab in TABS and (restored or not self._asked_for)
        tab = workspace.view.tab if is_saved else self.current
        self.open(tab if self._can_show(tab) else "alternatives")
        if opening.algorithms:
            bench.cluster(opening.algorithms)
        if workspace.partial:
            self.say("partial: this run was stopped before it had finished")
        if workspace.carried:
            self.say(workspace.carried)

    def _can_show(self, tab: str) -> bool:
        return (
            not self.bench or bool(self.bench.workspace.table.features) or tab in _WITHOUT_NUMBERS
        )

    def close(self, on_purpose: bool) -> None:
        if self.keeper:
            self.keeper.close(on_purpose)

    @property
    def tab(self) -> Tab | None:
        return self.tabs.get(self.current)

    def open(self, tab: str) -> None:
        if not self._can_show(tab):
            self.say(f"the {tab} tab needs numbers, and this table has only text")
            return
        self.current = tab
        if self.bench and self.scenery:
            self.bench.look(tab=tab)
            if tab not in self.tabs:
                self.tabs[tab] = tab_type(tab)(self.bench, self.scenery, self)
            self.tabs[tab].opened()

    def ask(self, dialog: Dialog) -> None:
        self.dialog = dialog

    def say(self, message: str) -> None:
        self.session.say(message)

    def copy(self, text: str) -> None:
        if len(text.encode(errors="replace")) > _CLIPBOARD:
            raise InputError("that is more than a terminal's clipboard takes; e exports it")
        self.clipboard(text)
        self.say(
            f"copied {count(lines, 'line') if (lines := len(text.splitlines())) > 1 else text}"
        )

    def frame(self, width: int, height: int) -> Canvas:
        """Start the work that the state calls for, paint, and then fetch what painting lacked."""
        if self.bench and self.keeper and self.tab:
            self.bench.provide(self.tab.needs())
            self.keeper.keep()
        canvas = self.paint(width, height)
        self._handlers = canvas.handlers
        self.session.memo.fetch()
        return canvas

    def paint(self, width: int, height: int) -> Canvas:
        """This changes no state, and starts nothing."""
        canvas = Canvas.blank(width, height, self.theme)
        body = canvas.part(0, 1, height=height - 3)
        chrome.draw_tabs(canvas.part(0, 0, height=1), self.current, self.open)
        if tab := self.tab:
            if (colouring := tab.colouring()).names and body.height > 8:
                body, legend = body.above(-1)
                chrome.draw_legend(legend, colouring)
            if body.width >= 12 and body.height >= 2:
                tab.paint(body)
        else:
            body.notice("Reading the table…\nq quits.")
        chrome.draw_status(
            canvas.part(0, height - 2, height=1),
            self.session,
            self.bench,
            bool(self.keeper and self.keeper.offers),
        )
        keys = keys_for(self.keymap, self.current)
        hints = [keys[action] for action in (tab.hints() if tab else "quit").split()]
        chrome.draw_footer(canvas.part(0, height - 1), hints, keys["help"], self.act)
        if self.dialog:
            self.dialog.paint(canvas)
        return canvas

    def press(self, key: str) -> None:
        self.say("")
        if (dialog := self.dialog) and key != "ctrl+c":
            try:
                dialog.error = ""
                if (key == "escape" or dialog.press(key)) and self.dialog is dialog:
                    self.dialog = None
            except InputError as error:
                dialog.error = str(error)
        else:
            keys = keys_for(self.keymap, self.current).values()
            self.act(next((each.action for each in keys if key in each.keys), ""))

    def mouse(self, kind: str, x: int, y: int) -> None:
        """A press goes to everything under it, and so do the drags that follow."""
        if kind == "down":
            self.say("")
            under = [
                (c, h)
                for c, h in self._handlers
                if 0 <= x - c.x < c.width and 0 <= y - c.y < c.height
            ]
            self._held = under[-1:] if self.dialog else under
        for canvas, handler in self._held:
            self._attempt(partial(handler, kind, x - canvas.x, y - canvas.y))
        if kind == "up":
            self._held = []

    def _action(self, name: str) -> Callable[[], object] | None:
        if name in _MOVES:
            return partial(self.tab.move, *_MOVES[name]) if self.tab else None
        if name.startswith("open_"):
            return partial(self.open, name.removeprefix("open_"))
        owners = (getattr(owner, f"do_{name}", None) for owner in (self.tab, *self._commands, self))
        return next(filter(None, owners), None)

    def act(self, name: str) -> None:
        if action := self._action(name):
            self._attempt(action)

    def _attempt(self, action: Callable[[], object]) -> None:
        try:
            action()
        except InputError as error:
            self.say(str(error))

    def do_back(self) -> None:
        if self.tab and not self.tab.back() and (running := list(self.session.background.running)):
            self.session.background.cancel(running[-1])
            self.say(f"stopped {running[-1]}")

    def do_theme(self) -> None:
        names = list(THEMES)
        following = THEMES[names[(names.index(self.theme.name) + 1) % len(names)]]
        self.theme = replace(following, ascii=self.theme.ascii)
        self.say(f"theme: {self.theme.name}")

    def do_help(self) -> None:
        if self.tab:
            self.ask(
                Reader(
                    self.current, partial(chrome.help_lines, self.tab, self.keymap, self._action)
                )
            )

    def do_palette(self) -> None:
        keys = keys_for(self.keymap, self.current).values()
        usable = (key for key in keys if key.action not in _MOVES and self._action(key.action))
        choices = [(key.help, " ".join(map(shown, key.keys)), key.action) for key in usable]
        self.ask(Picker("commands", choices, self.act))

    def do_quit(self) -> None:
        if any(name.startswith("exporting") for name in self.session.background.running):
            raise InputError("an export is still being written; ctrl+c quits without it")
        if self.keeper:
            self.keeper.leave(self._quit)
        else:
            self._quit()

    def _quit(self) -> None:
        self.status = 0

    def do_interrupt(self) -> None:
        self.status = 130
