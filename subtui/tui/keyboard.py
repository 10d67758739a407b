"""Keys in the order in which they were typed.

Textual hands a key to the widget in focus at once, though an earlier key may be about to open a
dialog. Over a slow line keys come in bursts, so each waits here until the one before has had its
effect.
"""

import asyncio
from contextlib import suppress

from textual import events
from textual.app import App
from textual.dom import DOMNode
from textual.worker import WorkerError

from subtui.model.limits import MAX_EXPRESSION

type Typed = events.Key | events.Paste


class Keyboard:
    def __init__(self, app: App[None]) -> None:
        self._app = app
        self.waiting: asyncio.Queue[Typed] = asyncio.Queue()
        self.released: Typed | None = None

    @property
    def is_busy(self) -> bool:
        return self.released is not None or not self.waiting.empty()

    def hold(self, event: Typed) -> None:
        if isinstance(event, events.Key) and event.key.startswith("alt+"):
            event.character = None  # or an input would take it as the plain letter
        elif isinstance(event, events.Paste):
            if len(event.text) > MAX_EXPRESSION:
                self._app.notify(f"that paste is past the limit of {MAX_EXPRESSION:,} characters")
                return
            event.text = " ".join(event.text.split())
        self.waiting.put_nowait(event)

    async def run(self) -> None:
        while True:
            await self.settled()
            self.released = await self.waiting.get()
            await self._searched()
            self._app.post_message(self.released)
            await _caught_up(self._app)
            await self.settled()
            self.released = None

    async def settled(self) -> None:
        """Until the messages on their way from the focus up to the app have been handled."""
        app, before = self._app, None
        while (now := (app.screen, app.focused)) != before:
            for node in (app.focused or app.screen).ancestors_with_self:
                await _caught_up(node)
            before = now

    async def _searched(self) -> None:
        """Enter has to wait for the palette's matches."""
        if isinstance(self.released, events.Key) and self.released.key == "enter":
            for worker in [each for each in self._app.workers if each.node is self._app.screen]:
                with suppress(WorkerError):
                    await worker.wait()
                await self.settled()


async def _caught_up(node: DOMNode) -> None:
    """Until it has handled the messages that it has now, or has ended."""
    done = asyncio.Event()
    if node.call_later(done.set):
        waiting = asyncio.ensure_future(done.wait())
        ends = [] if isinstance(node, App) else [node.task]
        await asyncio.wait([waiting, *ends], return_when=asyncio.FIRST_COMPLETED)
        waiting.cancel()
