"""Noticing that the terminal has gone, with or without a signal."""

import select
import signal
import threading
from asyncio import AbstractEventLoop
from collections.abc import Callable
from contextlib import suppress


def on_hang_up(loop: AbstractEventLoop, action: Callable[[], object]) -> None:
    def watch() -> None:
        poll = select.poll()
        poll.register(1, 0)  # errors and hang-ups are always reported
        if any(event & select.POLLHUP for _, event in poll.poll()):
            with suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(action)

    loop.add_signal_handler(signal.SIGHUP, action)
    threading.Thread(target=watch, name="hang-up", daemon=True).start()
