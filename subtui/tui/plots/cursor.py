"""A cursor over a picture, which pans and zooms it and draws boxes and lassos."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from subtui.geometry.shapes import Point, box, trace
from subtui.tui.pens import BOLD, REVERSE
from subtui.tui.plots.canvas import SPACE, Canvas
from subtui.tui.plots.rows import draw_points
from subtui.views.dots import Window, grid_places


def _past_edge(coordinate: float) -> float:
    """So that an outline along the picture's edge takes in the points that lie on that edge."""
    if coordinate >= 1:
        return coordinate + 0.01
    if coordinate <= 0:
        return coordinate - 0.01
    return coordinate


@dataclass
class Cursor:
    """`on_shape` gets each finished outline. `corner` and `size` are the plot's, in cells."""

    on_shape: Callable[[list[Point]], object]
    at: Point = 0.5, 0.5
    window: Window = field(default_factory=Window)
    anchor: Point | None = None
    corners: list[Point] = field(default_factory=list)
    corner: tuple[int, int] = 0, 0
    size: tuple[int, int] = 40, 16

    @property
    def drawing(self) -> bool:
        return bool(self.anchor or self.corners)

    def go_to(self, x: float, y: float) -> None:
        self.at = min(max(x, 0), 1), min(max(y, 0), 1)
        self.window = self.window.showing(*self.at)

    def move(self, across: int, down: int, far: bool = False) -> None:
        step_x, step_y = (1 / 8 if far else 1 / side for side in self.size)
        zoom = self.window.zoom
        self.go_to(self.at[0] + across * step_x / zoom, self.at[1] - down * step_y / zoom)

    def zoom(self, factor: float) -> None:
        self.window = self.window.moved(*self.at, self.window.zoom * factor)

    def _outline(self) -> list[Point]:
        if not self.anchor:
            return [*self.corners, self.at]
        half = 0.5 / np.array(self.size) / self.window.zoom  # a box takes in its corners' cells
        low, high = np.minimum(self.anchor, self.at) - half, np.maximum(self.anchor, self.at) + half
        return box((low[0], low[1]), (high[0], high[1]))

    def toggle_box(self) -> None:
        if self.anchor:
            self.finish()
        else:
            self.anchor, self.corners = self.at, []

    def add_corner(self) -> None:
        self.anchor = None
        self.corners.append(self.at)

    def finish(self) -> None:
        if self.drawing:
            outline = [(_past_edge(float(x)), _past_edge(float(y))) for x, y in self._outline()]
            self.anchor, self.corners = None, []
            self.on_shape(outline)

    def back(self) -> bool:
        if self.drawing:
            self.anchor, self.corners = None, []
            return True
        zoomed, self.window = self.window.zoom > 1, Window()
        return zoomed

    def paint(self, canvas: Canvas, visible: bool) -> None:
        if not canvas:
            return
        self.corner, self.size, pens = (
            (canvas.x, canvas.y),
            (canvas.width, canvas.height),
            canvas.pens,
        )
        if self.drawing:
            outline = self._outline()
            path = self.window.view(trace([*outline, outline[0]], 3 * canvas.width))
            draw_points(canvas, np.clip(path, 0, 1), pens.accent | BOLD)
        _, x, y = grid_places(self.window.view(np.array(self.at)[:, None]), *self.size)
        if visible and len(x):
            if canvas.chars[y[0], x[0]] == SPACE:
                canvas.chars[y[0], x[0]] = ord("+")
            canvas.inks[y[0], x[0]] = pens.accent | REVERSE | BOLD

    def point(self, kind: str, across: int, down: int) -> None:
        """Follow the mouse. A drag draws a box."""
        before = self.at
        x = (across - self.corner[0] + 0.5) / self.size[0]
        y = 1 - (down - self.corner[1] + 0.5) / self.size[1]
        self.go_to(*self.window.world(min(max(x, 0), 1), min(max(y, 0), 1)))
        if kind == "drag" and not self.drawing and before != self.at:
            self.anchor = before
        elif kind == "up" and self.anchor:
            self.finish()

    def turn_wheel(self, turn: int) -> None:
        self.zoom(2.0**-turn)
