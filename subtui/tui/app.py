"""The Textual application: it carries the terminal's events to the shell, and its frames back."""

import asyncio
import gc
import os
import signal
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from textual import events
from textual.app import App, ComposeResult
from textual.widgets import Static

from subtui.model.progress import Work
from subtui.tui.hangup import on_hang_up

if TYPE_CHECKING:
    from subtui.tui.opening import Opening
    from subtui.workspace.session import Session

Opener = Callable[["Session"], Work["Opening"]]
"""Reads the table, in the background."""

_MOUSE = {events.MouseDown: "down", events.MouseMove: "drag", events.MouseUp: "up"}


@dataclass(frozen=True)
class Look:
    """None takes the theme that the terminal can show."""

    tab: str | None = None
    theme: str | None = None
    ascii: bool = False
    keys: Mapping[str, str] = field(default_factory=dict)


class SubtuiApp(App[None]):
    """The first frame needs Textual alone; numpy and the tabs are imported after it."""

    ENABLE_COMMAND_PALETTE = False

    def __init__(self, opener: Opener, look: Look) -> None:
        super().__init__(ansi_color=True)
        self.failure: Exception | None = None
        self.ready = asyncio.Event()
        self._opener, self._look = opener, look
        self._due = False

    def compose(self) -> ComposeResult:
        yield Static(" subtui: starting…")

    def on_mount(self) -> None:
        self.call_after_refresh(self._start)

    async def _start(self) -> None:
        from subtui.parallel import Pool
        from subtui.tui.display import Display
        from subtui.tui.keymap import rebound
        from subtui.tui.shell import Shell
        from subtui.tui.theme import THEMES
        from subtui.workspace.session import Session

        look, session, loop = self._look, Session(Pool(1)), asyncio.get_running_loop()
        few = self.console.color_system in ("standard", "windows", None)
        theme = THEMES[look.theme or ("mono" if self.no_color else "16" if few else "dark")]
        self.shell: Shell = Shell(
            session, replace(theme, ascii=look.ascii), look.tab, rebound(look.keys)
        )
        self.view: Display = Display()

        def wake() -> None:
            with suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(self._schedule)

        session.background.wake, self.shell.clipboard = wake, self.copy_to_clipboard
        if not self.is_headless and threading.current_thread() is threading.main_thread():
            loop.add_signal_handler(signal.SIGTERM, self._leave, 143)
            loop.add_signal_handler(signal.SIGINT, self._leave, 130)
            on_hang_up(loop, self._abandon)
        session.background.start("reading", self._opener(session), self._opened)
        await self.query(Static).remove()
        await self.mount(self.view)
        self.ready.set()
        self.redraw()

    def _opened(self, opening: "Opening") -> None:
        self.shell.attach(opening)
        gc.freeze()

    def _leave(self, status: int) -> None:
        self.shell.close(on_purpose=status == 0)
        self.exit(return_code=status)

    def _abandon(self) -> None:
        """There is no terminal left to restore."""
        try:
            self.shell.close(on_purpose=False)
        finally:
            os._exit(129)

    def on_unmount(self) -> None:
        if self.ready.is_set():
            self.shell.close(on_purpose=False)
            self.shell.session.background.cancel_all()

    def _schedule(self) -> None:
        """Draw once the events that are already waiting have been handled."""
        if not self._due:
            self._due = self.call_later(self.redraw)

    def redraw(self) -> None:
        self._due = False
        if not self.ready.is_set():
            return
        shell, session = self.shell, self.shell.session
        session.background.drain()
        if shell.bench is None and session.failures:
            self.failure = session.failures[0][1]
            self.exit(return_code=2)
        elif shell.status is not None:
            self._leave(shell.status)
        elif self.size.area:
            self.view.show(shell.frame(*self.size))

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.InputEvent | events.Paste):
            await super().on_event(event)
            if isinstance(event, events.Resize):
                self._schedule()
        elif not self.ready.is_set():
            if isinstance(event, events.Key) and event.key in ("q", "ctrl+c"):
                self.exit(return_code=0 if event.key == "q" else 130)
        elif self._handle(event):
            self._schedule()

    def _handle(self, event: events.Event) -> bool:
        shell = self.shell
        if isinstance(event, events.Key):
            typed = event.character if event.is_printable and event.key != "space" else None
            shell.press(typed or event.key)
        elif isinstance(event, events.Paste) and shell.dialog:
            for character in " ".join(event.text.split()):
                shell.press(character)
        elif isinstance(event, events.MouseScrollUp | events.MouseScrollDown):
            shell.press("up" if isinstance(event, events.MouseScrollUp) else "down")
        elif isinstance(event, events.MouseEvent) and type(event) in _MOUSE and event.button == 1:
            shell.mouse(_MOUSE[type(event)], int(event.screen_x), int(event.screen_y))
        else:
            return False
        return True
