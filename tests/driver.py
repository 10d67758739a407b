"""Drives the real application through Textual's Pilot, waiting for its work after each key."""

import asyncio
from typing import ClassVar

import textual.app
from textual.widgets import Static

from subtui.api.exploring import make_app
from subtui.files.samples import SAMPLES
from subtui.model.errors import InputError
from subtui.tui.keymap import TABS, VIEWS


async def _no_wait(_):
    """Pilot would wait for an idle processor at each key. So a typed word comes as one burst."""


textual.app.wait_for_idle = _no_wait


def keys_of(text):
    """Key names; a word that starts with ' is typed, with ␣ for a space."""
    for word in text.split():
        if word[0] == "'":
            yield from ("space" if character == "␣" else character for character in word[1:])
        else:
            yield word


class Driver:
    """The application runs only during a call, so a test needs no coroutine.

    `options` are those of `explore`. `presses` counts the keys, and a typed word as one.
    """

    running: ClassVar[list[Driver]] = []

    def __init__(self, data="synthetic", size=(80, 24), **options):
        data = SAMPLES.get(data, data) if isinstance(data, str) else data
        self.app, self.presses = make_app(data, {"threads": 2, "theme": "dark"} | options), 0
        self._loop = asyncio.Runner()
        self._test = self.app.run_test(size=size, notifications=True)
        self.pilot = self._loop.run(self._test.__aenter__())
        self.running.append(self)
        self.settle()

    def close(self):
        self.running.remove(self)
        with self._loop:
            self._loop.run(self._test.__aexit__(None, None, None))

    @property
    def desk(self):
        return self.app.desk

    @property
    def view(self):
        return self.desk.view

    @property
    def workspace(self):
        return self.desk.workspace

    @property
    def scenery(self):
        return self.desk.scenery

    @property
    def has_ended(self):
        return self.app.return_code is not None

    @property
    def strips(self):
        async def render():
            return self.app.screen._compositor.render_strips()

        return self._loop.run(render())

    @property
    def text(self):
        """What the terminal shows."""
        return "\n".join(strip.text.rstrip() for strip in self.strips)

    @property
    def message(self):
        """The notification, or a dialog's complaint."""
        errors = [str(each.content) for each in self.app.screen.query("#error").results(Static)]
        return " ".join([*(each.message for each in self.app._notifications), *errors]).strip()

    async def _settle(self, waits):
        app, calm = self.app, 0
        async with asyncio.timeout(120):
            while calm < 3 and not self.has_ended:
                await asyncio.sleep(0.002)
                while waits and app.desk and app.desk.session.busy and not self.has_ended:
                    await asyncio.sleep(0.01)  # asking every widget meanwhile would slow the work
                if app.desk:
                    await self.pilot._wait_for_screen()
                calm = calm + 1 if app.desk and self._is_calm(waits) else 0
                if not (waits or calm) and app.desk and not app.keyboard.is_busy:
                    return

    def _is_calm(self, waits):
        screen = self.app.screen
        is_due = screen._layout_required or screen._repaint_required or screen._dirty_widgets
        is_working = waits and self.desk.session.busy
        return not (self.app.keyboard.is_busy or self.desk._is_due or is_due or is_working)

    def settle(self, waits=True):
        self._loop.run(self._settle(waits))
        if failure := self.app.failure or self.app._exception:
            self.app._exception = None
            raise getattr(failure, "error", failure)
        for _, error in self.desk.session.failures if self.desk else ():
            if not isinstance(error, InputError):
                raise error
        return self

    def do(self, action, *arguments, **options):
        """Call a function, or one of the Pilot's, inside the application."""

        async def call():
            outcome = action(*arguments, **options)
            if asyncio.iscoroutine(outcome):
                await outcome
            self.desk.update_soon()

        self._loop.run(call())
        return self.settle()

    def press(self, keys, waits=True):
        """A view's name stands for its tab's digit, as often as it takes to get there.

        Unless it `waits`, the next key does not wait for work in the background.
        """
        for word in keys.split():
            if word in VIEWS:
                self._open(word, waits)
                continue
            self._loop.run(self.pilot.press(*keys_of(word)))
            self.presses += 1
            self.settle(waits)
        return self

    def _open(self, view, waits):
        for _ in TABS[VIEWS[view]]:
            if self.desk.current != view:
                self.press(str(1 + list(TABS).index(VIEWS[view])), waits)
        assert self.desk.current == view

    def place_of(self, text):
        for y, strip in enumerate(self.strips):
            if text in strip.text:
                return strip.text.index(text), y
        raise AssertionError(f"{text!r} is not on the screen:\n{self.text}")

    def click(self, text, times=1):
        """On the first place where the screen shows this."""
        x, y = self.place_of(text)
        widget, region = self.app.screen.get_widget_at(x, y)
        return self.do(self.pilot.click, widget, (x - region.x, y - region.y), times=times)
