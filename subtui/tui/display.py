"""The widget that shows a canvas, and sends the terminal only the lines that changed."""

from functools import cache

import numpy as np
from rich.cells import get_character_cell_size
from rich.segment import Segment
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from subtui.model.arrays import Array
from subtui.tui.canvas import BRAILLE, SHADOW, SPACE, Canvas
from subtui.tui.theme import REVERSE, UNDERLINE, style

_PLAIN_FORMS = {
    "+": "╭╮╰╯┍┑┕┙┬┴├┤┼┌┐└┘",
    "-": "─–−",
    "=": "━▄▅▒",
    "|": "│┃▏▎▍▌▕",
    "_": "▁▂▃",
    "#": "▆▇█▓▋▊▉■",
    ".": "·░…",
    "x": "×",
    "*": "●◆★•",
    "o": "○◇∘",
    "@": "◉◎",
    "^": "▲↑",
    "v": "▼↓",
    "<": "←‹≤◀",
    ">": "→›≥▶",
    "/": "↗↙",
    "\\": "↖↘",
}


@cache
def _to_ascii() -> Array:
    table = np.arange(BRAILLE + 257, dtype=np.uint32)
    for plain, fancy in _PLAIN_FORMS.items():
        table[list(map(ord, fancy))] = ord(plain)
    table[BRAILLE:-1] = [ord(" .::**%##"[bits.bit_count()]) for bits in range(256)]
    return table


def settled(canvas: Canvas) -> tuple[Array, Array]:
    """The characters and pens as they will be sent."""
    chars, pens = canvas.chars.copy(), canvas.pens
    chars[chars == BRAILLE] = SPACE
    if canvas.theme.ascii:
        chars = np.where(
            chars < BRAILLE + 256, _to_ascii()[np.minimum(chars, BRAILLE + 256)], chars
        )
    _mend_halves(chars)
    # A blank takes the pen before it, which makes fewer and longer runs.
    marked = (pens & (REVERSE | UNDERLINE)) != 0
    own = ((chars != SPACE) & (chars != SHADOW)) | marked | np.roll(marked, 1, 1)
    source = np.maximum.accumulate(np.where(own, np.arange(canvas.width), 0), 1)
    return chars, np.take_along_axis(pens, source, 1)


def _mend_halves(chars: Array) -> None:
    """Blank what is left of a double-width character that was half drawn over."""
    rare = np.unique(chars[(chars >= 0x1100) & ((chars < 0x2500) | (chars >= 0x2900))])
    wide = np.isin(chars, [c for c in rare if get_character_cell_size(chr(c)) == 2])
    whole = np.zeros_like(wide)
    whole[:, :-1] = wide[:, :-1] & (chars[:, 1:] == SHADOW)
    chars[(wide & ~whole) | ((chars == SHADOW) & ~np.roll(whole, 1, 1))] = SPACE


def as_text(canvas: Canvas) -> str:
    lines = (line.tobytes().decode("utf-32-le") for line in settled(canvas)[0])
    return "\n".join(line.replace("\0", "").rstrip() for line in lines)


class Display(Widget):
    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self._chars = self._pens = np.zeros((0, 0), np.int64)
        self._paper = 0
        self._strips: dict[int, Strip] = {}

    def show(self, canvas: Canvas) -> None:
        chars, pens = settled(canvas)
        if chars.shape != self._chars.shape or canvas.theme.paper != self._paper:
            changed = np.ones(chars.shape, bool)
        else:
            visible = (chars != SPACE) | ((pens | self._pens) & (REVERSE | UNDERLINE) != 0)
            changed = (chars != self._chars) | ((pens != self._pens) & visible)
        self._chars, self._pens, self._paper = chars, pens, canvas.theme.paper
        regions = []
        for y in np.flatnonzero(changed.any(1)).tolist():
            self._strips.pop(y, None)
            end = min(canvas.width, int(np.flatnonzero(changed[y])[-1]) + 2)
            end += int(end < canvas.width and chars[y, end] == SHADOW)
            regions.append(Region(0, y, end, 1))
        if regions:
            self.refresh(*regions)

    def render_lines(self, crop: Region) -> list[Strip]:
        return [self.render_line(y).crop_extend(crop.x, crop.right, None) for y in crop.line_range]

    def render_line(self, y: int) -> Strip:
        if y >= len(self._chars):
            return Strip.blank(self.size.width)
        if y not in self._strips:
            text, pens = self._chars[y].tobytes().decode("utf-32-le"), self._pens[y]
            starts = [0, *(np.flatnonzero(pens[1:] != pens[:-1]) + 1).tolist()]
            runs = zip(starts, [*starts[1:], len(text)], pens[starts].tolist(), strict=True)
            segments = [
                Segment(text[a:b].replace("\0", ""), style(pen, self._paper)) for a, b, pen in runs
            ]
            self._strips[y] = Strip(segments, len(text))
        return self._strips[y]
