"""A Line API widget for plots, which sends the terminal only the lines that changed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
from rich.segment import Segment
from textual import events
from textual.geometry import Region
from textual.strip import Strip

from subtui.tui.pens import REVERSE, UNDERLINE, style
from subtui.tui.plots.canvas import SPACE, Canvas
from subtui.tui.widgets.pane import Pane

type Pointer = Callable[[str, int, int], object]
"""Gets "down", "drag" or "up", and the cell."""


class Picture(Pane):
    """`pointer` gets the mouse, `wheel` its turns (1 is down), and `mover` the moves."""

    def __init__(
        self,
        id: str | None = None,
        pointer: Pointer | None = None,
        wheel: Callable[[int], object] | None = None,
        mover: Callable[[int, int, bool], object] | None = None,
    ) -> None:
        super().__init__(id=id)
        self._pointer, self._wheel, self._mover = pointer, wheel, mover
        self._chars = self._pens = np.zeros((0, 0), np.int64)
        self._paper = 0
        self._strips: dict[int, Strip] = {}

    @contextmanager
    def drawing(self) -> Iterator[Canvas]:
        """A blank canvas of its size, which it shows afterwards."""
        canvas = Canvas.blank(*(self.size if self.display else (0, 0)), self.pens)
        yield canvas
        chars, pens = canvas.settled()
        before, before_pens, paper = self._chars, self._pens, self._paper
        self._chars, self._pens, self._paper = chars, pens, canvas.pens.paper
        if chars.shape != before.shape or paper != self._paper:
            self._strips.clear()
            self.refresh()
            return
        is_visible = (chars != SPACE) | ((pens | before_pens) & (REVERSE | UNDERLINE) != 0)
        changed = np.flatnonzero(((chars != before) | ((pens != before_pens) & is_visible)).any(1))
        for y in changed.tolist():
            self._strips.pop(y, None)
        if len(changed):
            self.refresh(*(Region(0, y, canvas.width, 1) for y in changed.tolist()))

    def render_line(self, y: int) -> Strip:
        if y >= len(self._chars) or not self._chars.size:
            return Strip.blank(self.size.width, self.rich_style)
        if y not in self._strips:
            text, pens = self._chars[y].tobytes().decode("utf-32-le"), self._pens[y]
            starts = [0, *(np.flatnonzero(pens[1:] != pens[:-1]) + 1).tolist()]
            runs = zip(starts, [*starts[1:], len(text)], pens[starts].tolist(), strict=True)
            segments = [
                Segment(text[a:b].replace("\0", ""), style(pen, self._paper)) for a, b, pen in runs
            ]
            self._strips[y] = Strip(segments, len(text))
        if self._chars.shape[1] == (width := self.size.width):
            return self._strips[y]
        return self._strips[y].crop_extend(0, width, self.rich_style)

    def move(self, across: int, down: int, far: bool = False) -> None:
        if self._mover:
            self._mover(across, down, far)

    def _point(self, kind: str, event: events.MouseEvent) -> None:
        if self._pointer:
            self.tell(self._pointer, kind, *event.get_content_offset_capture(self))

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.button == 1 and self._pointer and event.get_content_offset(self) is not None:
            self.capture_mouse()
            self._point("down", event)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self.app.mouse_captured is self:
            self._point("drag", event)

    def on_mouse_up(self, event: events.MouseUp) -> None:
        if self.app.mouse_captured is self:
            self.release_mouse()
            self._point("up", event)

    def on_mouse_scroll_down(self) -> None:
        if self._wheel:
            self.tell(self._wheel, 1)

    def on_mouse_scroll_up(self) -> None:
        if self._wheel:
            self.tell(self._wheel, -1)
