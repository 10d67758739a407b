"""The Textual application. Its first frame needs Textual alone; the rest is imported after it."""

import asyncio
import gc
import logging
import os
import signal
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding
from textual.filter import LineFilter
from textual.widgets import Static

from subtui.model.errors import InputError, unknown
from subtui.model.text import printable
from subtui.parallel import Pool, limit_this_thread
from subtui.tui.bindings import bindings_of, changes_in
from subtui.tui.hangup import on_hang_up
from subtui.tui.keyboard import Keyboard
from subtui.tui.keymap import rebound
from subtui.tui.themes import THEMES, OnlyAscii
from subtui.tui.widgets.tab_bar import TabBar

if TYPE_CHECKING:
    from subtui.tui.opening import Opening
    from subtui.tui.screen import MainScreen

_WORKERS = 32  # at once; more than there are ever jobs, so that none waits for another
_NOTICE_SECONDS = 12.0  # enough to read two lines; the next key clears it anyway


@dataclass(frozen=True)
class Look:
    """A `theme` of None takes the one that the terminal can show."""

    view: str | None = None
    theme: str | None = None
    ascii: bool = False
    keys: Mapping[str, str] = field(default_factory=dict)


class _Unwaited(ThreadPoolExecutor):
    """Quitting does not wait for a cancelled job to finish its batch."""

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        super().shutdown(wait=False, cancel_futures=True)


class _Notices(logging.Handler):
    """Shows what jobs log, such as that they wait for a cluster's workers."""

    def __init__(self, say: Callable[[str], None]) -> None:
        super().__init__(logging.WARNING)
        self._say = say

    def emit(self, record: logging.LogRecord) -> None:
        self._say(record.getMessage())


class SubtuiApp(App[None], inherit_bindings=False):
    """`opener` reads the table. If that raises, the app ends with it as its `failure`."""

    CSS_PATH = ["app.tcss", "views.tcss", "dialogs.tcss"]  # noqa: RUF012
    ENABLE_COMMAND_PALETTE = False  # its key is in the keymap
    BINDINGS = bindings_of("terminal", priority=True)

    def __init__(self, opener: Callable[[], Opening], look: Look) -> None:
        self._more_filters = [OnlyAscii()] if look.ascii else []
        if os.environ.get("NO_COLOR") == "":  # which means unset, though not to Textual
            del os.environ["NO_COLOR"]
        super().__init__(ansi_color=True if "NO_COLOR" in os.environ else None)
        self.failure: Exception | None = None
        self.desk: MainScreen | None = None
        self.keyboard, self.keymap = Keyboard(self), rebound(look.keys)
        self._opener, self._look, self._modules = opener, look, 0
        self._pool: Pool | None = None
        self._notices = _Notices(self.say)
        self.animation_level = "none"
        if look.theme and look.theme not in THEMES:
            raise unknown("theme", look.theme, THEMES)
        for theme in THEMES.values():
            self.register_theme(theme)
        has_few = self.console.color_system in ("standard", "windows", None)
        self.theme = look.theme or ("mono" if self.no_color else "16" if has_few else "dark")

    def get_theme_variable_defaults(self) -> dict[str, str]:
        return {"dim": "gray"}

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *self._more_filters]

    def get_key_display(self, binding: Binding) -> str:
        return {"enter": "enter", "backspace": "backspace"}.get(
            binding.key
        ) or super().get_key_display(binding)

    def compose(self) -> ComposeResult:
        yield TabBar.of_tabs(self.keymap)
        yield Static("Reading the table…\nq quits.", classes="notice")

    def on_mount(self) -> None:
        loop = asyncio.get_running_loop()
        loop.set_default_executor(_Unwaited(_WORKERS, initializer=limit_this_thread))
        logging.getLogger("subtui").addHandler(self._notices)
        if not self.is_headless and threading.current_thread() is threading.main_thread():
            loop.add_signal_handler(signal.SIGTERM, self.leave, 143)
            loop.add_signal_handler(signal.SIGINT, self.leave, 130)
            on_hang_up(loop, self._abandon)
        self.set_keymap(changes_in(self.keymap))
        self.call_after_refresh(self.run_worker, self._open(), "opening")

    async def _open(self) -> None:
        def read() -> tuple[type[MainScreen], Opening]:
            opening = self._opener()
            from subtui.tui.screen import MainScreen

            return MainScreen, opening

        try:
            screen, opening = await asyncio.to_thread(read)
        except Exception as error:
            self.failure = error
            self.exit(return_code=2)
            return
        self._pool = opening.pool
        self.shelve_imports()
        await self.push_screen(desk := screen(opening, self._look.view))
        self.desk = desk
        self.run_worker(self.keyboard.run(), "keyboard")

    def shelve_imports(self) -> None:
        """Hide what new modules made from the garbage collector: a pass would hold up a key."""
        if len(sys.modules) != self._modules:
            if self._modules:
                gc.collect()  # or the arrays of finished jobs would be kept for good
            self._modules = len(sys.modules)
            gc.freeze()

    async def on_event(self, event: events.Event) -> None:
        is_typed = isinstance(event, events.Key | events.Paste) and not event.is_forwarded
        if is_typed and event is not self.keyboard.released:
            assert isinstance(event, events.Key | events.Paste)
            self._take(event)
            return
        if is_typed or isinstance(event, events.MouseDown):
            self.clear_notifications()
        await super().on_event(event)

    def _take(self, event: events.Key | events.Paste) -> None:
        """Keys that are typed ahead wait for the table, but one that quits does not."""
        key = event.key if isinstance(event, events.Key) else ""
        is_first = self.keyboard.waiting.empty()
        if not self.desk and (key == "ctrl+c" or (key == "q" and is_first)):
            self.exit(return_code=0 if key == "q" else 130)
        else:
            self.keyboard.hold(event)

    async def run_action(self, *args: Any, **kwargs: Any) -> bool:
        """After any action the screen shows the new state. One that fails says why."""
        try:
            is_handled = await super().run_action(*args, **kwargs)
        except InputError as error:
            self.say(str(error))
            is_handled = True
        if is_handled and self.desk:
            self.desk.update_soon()
        return is_handled

    def say(self, message: str) -> None:
        if message:
            self.call_later(self.clear_notifications)  # after any that is still on its way
            self.notify(printable(message), markup=False, timeout=_NOTICE_SECONDS)

    def action_interrupt(self) -> None:
        self.leave(130)

    def leave(self, status: int) -> None:
        if self.desk:
            self.desk.close(on_purpose=status == 0)
        self.exit(return_code=status)

    def _abandon(self) -> None:
        """There is no terminal left to restore."""
        try:
            if self.desk:
                self.desk.close(on_purpose=False)
        finally:
            os._exit(129)

    def on_unmount(self) -> None:
        logging.getLogger("subtui").removeHandler(self._notices)
        if self.desk:
            self.desk.close(on_purpose=False)
        if self._pool:
            self._pool.close()  # or a job would go on waiting for a cluster
