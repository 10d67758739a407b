"""A grid of characters and pens that everything is drawn on. Text on it is never markup."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np
from rich.cells import cell_len, get_character_cell_size

from subtui.model.arrays import Array
from subtui.model.text import printable
from subtui.tui.theme import BOLD, REVERSE, Pen, Theme

Span = tuple[str, Pen]
Line = Sequence[Span]
MouseHandler = Callable[[str, int, int], object]
"""Gets "down", "drag" or "up", and the place relative to the canvas it was set on."""

SPACE = ord(" ")
SHADOW = 0  # the right half of a double-width character
BRAILLE = 0x2800
BLOCKS = " ▁▂▃▄▅▆▇█"


@lru_cache(8192)
def cells(text: str) -> Array:
    """A code point for each cell that the text takes."""
    text = printable(text)
    if not text.isascii():
        sized = ((c, get_character_cell_size(c)) for c in unicodedata.normalize("NFC", text))
        text = "".join(c + "\0" * (size - 1) for c, size in sized if size)
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


def width_of(text: str) -> int:
    return len(cells(text))


def fit(text: str, width: int, right: bool = False) -> str:
    """Exactly `width` cells: padded, or cut with an ellipsis."""
    if width_of(text) > width:
        kept = cells(text)[:width].tobytes().decode("utf-32-le")
        text = (kept[:-2] if kept[-1:] == "\0" else kept[:-1]).replace("\0", "")
        if width > 0:
            text += "…"
    padding = " " * (width - width_of(text))
    return padding + text if right else text + padding


def wrap(text: str, width: int) -> list[str]:
    lines = [""]
    for word in printable(text).split(" "):
        if lines[-1] and cell_len(f"{lines[-1]} {word}") > width:
            lines.append(word)
        else:
            lines[-1] = f"{lines[-1]} {word}" if lines[-1] else word
    return lines


def spark(shares: Iterable[float]) -> str:
    """A block for each share; any share above 0 is visible."""
    return "".join(BLOCKS[min(8, int(np.ceil(8 * share - 1e-9)))] for share in shares)


def bar(share: float, width: int) -> str:
    eighths = int(np.ceil(8 * width * min(max(share, 0), 1) - 1e-9))
    return ("█" * (eighths // 8) + " ▏▎▍▌▋▊▉"[eighths % 8].strip()).ljust(width)


@dataclass(frozen=True, eq=False)
class Canvas:
    """A part of a canvas draws on the whole. Whatever falls outside a part is cut off."""

    chars: Array
    pens: Array
    theme: Theme
    x: int = 0
    y: int = 0
    handlers: list[tuple["Canvas", MouseHandler]] = field(default_factory=list)

    @classmethod
    def blank(cls, width: int, height: int, theme: Theme) -> "Canvas":
        shape = height, width
        return cls(np.full(shape, SPACE, np.uint32), np.full(shape, theme.text, np.int64), theme)

    @property
    def width(self) -> int:
        return self.chars.shape[1]

    @property
    def height(self) -> int:
        return self.chars.shape[0]

    def __bool__(self) -> bool:
        return bool(self.chars.size)

    def part(self, x: int, y: int, width: int = 9999, height: int = 9999) -> "Canvas":
        x, y = max(x, 0), max(y, 0)
        area = slice(y, y + max(height, 0)), slice(x, x + max(width, 0))
        return replace(
            self, chars=self.chars[area], pens=self.pens[area], x=self.x + x, y=self.y + y
        )

    def beside(self, width: int) -> tuple["Canvas", "Canvas"]:
        """Split into left and right; a negative width is the right part's."""
        width = width if width >= 0 else self.width + width
        return self.part(0, 0, width), self.part(width, 0)

    def above(self, height: int) -> tuple["Canvas", "Canvas"]:
        """Split into top and bottom; a negative height is the bottom part's."""
        height = height if height >= 0 else self.height + height
        return self.part(0, 0, height=height), self.part(0, height)

    def tiles(self, across: int, down: int) -> list["Canvas"]:
        xs = [self.width * i // across for i in range(across + 1)]
        ys = [self.height * i // down for i in range(down + 1)]
        return [
            self.part(xs[i], ys[j], xs[i + 1] - xs[i], ys[j + 1] - ys[j])
            for j in range(down)
            for i in range(across)
        ]

    def clear(self) -> None:
        self.chars[:], self.pens[:] = SPACE, self.theme.text

    def on_mouse(self, handler: MouseHandler) -> None:
        self.handlers.append((self, handler))

    def on_click(self, action: Callable[[], object]) -> None:
        self.on_mouse(lambda kind, x, y: action() if kind == "down" else None)

    def text(self, x: int, y: int, text: str, pen: Pen | None = None) -> int:
        """Write, and return where the next text would start."""
        codes, room = cells(text), self.width - x
        if len(codes) > room > 0:
            codes = cells(fit(text, room))
        if 0 <= y < self.height and x >= 0 and room > 0:
            self.chars[y, x : x + len(codes)] = codes
            self.pens[y, x : x + len(codes)] = self.theme.text if pen is None else pen
        return x + len(codes)

    def line(self, x: int, y: int, spans: Line) -> int:
        for text, pen in spans:
            x = self.text(x, y, text, pen)
        return x

    def right(self, y: int, text: str, pen: Pen | None = None) -> None:
        self.text(max(0, self.width - width_of(text)), y, text, pen)

    def centre(self, y: int, text: str, pen: Pen | None = None) -> None:
        self.text(max(0, (self.width - width_of(text)) // 2), y, text, pen)

    def notice(self, text: str) -> None:
        """Say why there is nothing else here."""
        lines = [line for part in text.split("\n") for line in wrap(part, min(self.width - 2, 66))]
        for y, line in enumerate(lines, max(0, (self.height - len(lines)) // 2)):
            self.centre(y, line, self.theme.dim)

    def frame(
        self,
        title: str = "",
        focused: bool = False,
        pen: Pen | None = None,
        note: str = "",
        corner: str = "",
    ) -> "Canvas":
        """Draw a border, with `note` and `corner` on its bottom, and return what is inside.

        Focus changes the top and bottom only, so moving it resends few lines.
        """
        if self.width < 3 or self.height < 2:
            return self.part(0, 0, 0, 0)
        theme, inner = self.theme, self.width - 2
        side = theme.line if pen is None else theme.faded(pen, 0.35)
        loud = (theme.accent if pen is None else pen) if focused else side
        self.chars[:, 0] = self.chars[:, -1] = ord("│")
        self.pens[:, 0] = self.pens[:, -1] = side
        ends, rule = ("┍┑┕┙", "━") if focused else ("╭╮╰╯", "─")
        self.text(0, 0, ends[0] + rule * inner + ends[1], loud)
        self.text(0, self.height - 1, ends[2] + rule * inner + ends[3], loud)
        top, bottom = self.part(1, 0, inner, 1), self.part(1, self.height - 1, inner, 1)
        if title:
            top.text(
                0,
                0,
                f" {title} " if width_of(title) < inner - 1 else title,
                loud | REVERSE | BOLD if focused else pen or theme.text,
            )
        if corner:
            bottom.right(0, f" {corner} ", theme.dim)
        if note:
            room = inner - (width_of(corner) + 2 if corner else 0)
            bottom.part(0, 0, room).text(
                0, 0, f" {note} " if width_of(note) < room - 1 else note, pen or theme.dim
            )
        return self.part(1, 1, inner, self.height - 2)
