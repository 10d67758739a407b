"""A grid of characters and pens that a plot is recoloured and annotated on."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from rich.cells import get_character_cell_size

from subtui.model.arrays import Array
from subtui.model.text import printable
from subtui.tui.lines import cut, paragraph, width_of
from subtui.tui.pens import REVERSE, UNDERLINE, Pen, Pens

SPACE = ord(" ")
SHADOW = 0  # the right half of a double-width character
_BLOCKS = " ▁▂▃▄▅▆▇█"


@lru_cache(8192)
def _cells(text: str) -> Array:
    """A code point for each cell that the text takes."""
    text = printable(text)
    if not text.isascii():
        sized = ((c, get_character_cell_size(c)) for c in unicodedata.normalize("NFC", text))
        text = "".join(c + "\0" * (size - 1) for c, size in sized if size)
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


def spark(shares: Iterable[float]) -> str:
    """A block for each share; any share above 0 is visible."""
    return "".join(_BLOCKS[min(8, int(np.ceil(8 * share - 1e-9)))] for share in shares)


@dataclass(frozen=True, eq=False)
class Canvas:
    """A part of a canvas draws on the whole, in which it starts at `x` and `y`.

    `chars` and `inks` are lines × cells. Whatever falls outside a part is cut off.
    """

    chars: Array
    inks: Array
    pens: Pens
    x: int = 0
    y: int = 0

    @classmethod
    def blank(cls, width: int, height: int, pens: Pens) -> Canvas:
        shape = height, width
        return cls(np.full(shape, SPACE, np.uint32), np.full(shape, pens.text, np.int64), pens)

    @property
    def width(self) -> int:
        return self.chars.shape[1]

    @property
    def height(self) -> int:
        return self.chars.shape[0]

    def __bool__(self) -> bool:
        return bool(self.chars.size)

    def part(self, x: int, y: int, width: int = 9999, height: int = 9999) -> Canvas:
        x, y = max(x, 0), max(y, 0)
        area = slice(y, y + max(height, 0)), slice(x, x + max(width, 0))
        return replace(
            self, chars=self.chars[area], inks=self.inks[area], x=self.x + x, y=self.y + y
        )

    def above(self, height: int) -> tuple[Canvas, Canvas]:
        """Split into top and bottom; a negative height is the bottom part's."""
        height = height if height >= 0 else self.height + height
        return self.part(0, 0, height=height), self.part(0, height)

    def columns(self, count: int) -> list[Canvas]:
        edges = [self.width * i // count for i in range(count + 1)]
        return [self.part(edges[i], 0, edges[i + 1] - edges[i]) for i in range(count)]

    def text(self, x: int, y: int, text: str, pen: Pen | None = None) -> int:
        """Write, and return where the next text would start."""
        codes = _cells(cut(text, self.width - x))[: max(0, self.width - x)]
        if 0 <= y < self.height and x >= 0:
            self.chars[y, x : x + len(codes)] = codes
            self.inks[y, x : x + len(codes)] = self.pens.text if pen is None else pen
        return x + len(codes)

    def centre(self, y: int, text: str, pen: Pen | None = None) -> None:
        self.text(max(0, (self.width - width_of(text)) // 2), y, text, pen)

    def notice(self, text: str) -> None:
        """Say why there is nothing else here."""
        lines = paragraph(text, min(self.width - 2, 66), self.pens.dim)
        for y, (_, (line, pen)) in enumerate(lines, max(0, (self.height - len(lines)) // 2)):
            self.centre(y, line, pen)

    def settled(self) -> tuple[Array, Array]:
        """The characters and pens as they will be sent."""
        chars, inks = self.chars, self.inks
        if not self:
            return chars, inks
        _mend_halves(chars)
        # A blank takes the pen before it, which makes fewer and longer runs.
        marked = (inks & (REVERSE | UNDERLINE)) != 0
        own = ((chars != SPACE) & (chars != SHADOW)) | marked | np.roll(marked, 1, 1)
        source = np.maximum.accumulate(np.where(own, np.arange(self.width), 0), 1)
        return chars, np.take_along_axis(inks, source, 1)


def _mend_halves(chars: Array) -> None:
    """Blank what is left of a double-width character that was half drawn over."""
    rare = chars[((chars >= 0x1100) & ((chars < 0x2500) | (chars >= 0x2900))) | (chars == SHADOW)]
    if not len(rare):
        return
    wide = np.isin(chars, [c for c in np.unique(rare) if get_character_cell_size(chr(c)) == 2])
    whole = np.zeros_like(wide)
    whole[:, :-1] = wide[:, :-1] & (chars[:, 1:] == SHADOW)
    chars[(wide & ~whole) | ((chars == SHADOW) & ~np.roll(whole, 1, 1))] = SPACE
