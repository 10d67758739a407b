"""Pens: a colour and attributes, packed in one integer so that numpy can hold a screen of them."""

from dataclasses import dataclass, replace
from functools import cache, lru_cache

import numpy as np
from rich.color import Color
from rich.style import Style

from subtui.model.arrays import Array
from subtui.views import palette
from subtui.views.dots import SHADES
from subtui.views.ink import FIRST_CLASS, PLAIN, SELECTED, SEVERAL, Colouring

Pen = int
ANSI = 1 << 24  # plus 0 to 15: one of the terminal's own colours
DEFAULT = ANSI + 16
BOLD, REVERSE, UNDERLINE, FAINT = (1 << bit for bit in range(25, 29))
COLOUR = BOLD - 1
LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"


def letter(index: int) -> str:
    """A to Z, then AA and so on."""
    return (letter(index // 26 - 1) if index >= 26 else "") + LETTERS[index % 26]


@dataclass(frozen=True)
class Theme:
    name: str
    paper: int
    text: Pen
    dim: Pen
    line: Pen
    accent: Pen
    selected: Pen
    share: Pen
    point: Pen
    classes: tuple[Pen, ...]
    ascii: bool = False

    @property
    def rich(self) -> bool:
        """Whether colours can be blended."""
        return self.paper < ANSI

    @property
    def mono(self) -> bool:
        return len(self.classes) == 1

    def of(self, index: int) -> Pen:
        return self.classes[index % len(self.classes)]

    def faded(self, pen: Pen, share: float) -> Pen:
        if self.rich:
            return palette.blend(pen & COLOUR, self.paper, share) | pen & ~COLOUR
        return pen | FAINT if share > 0.4 else pen

    def plane(self, points: Array) -> Array:
        """Pens from the 2-D colour map; with few colours, one for each of its sectors."""
        if self.rich:
            return palette.plane_colours(points, self.name == "light")
        x, y = points - 0.5
        wheel = np.array([ANSI + i for i in (13, 9, 11, 10, 14, 12)])
        sector = np.floor(np.arctan2(y, x) / (np.pi / 3) + 0.5).astype(int) % 6
        return np.where(self.mono | (np.hypot(x, y) < 0.12), self.text, wheel[sector])


_FEW = tuple(ANSI + i for i in (14, 9, 10, 13, 12, 3, 6, 2, 5, 1, 4))
_DARK = Theme(
    "dark",
    paper=0x12151A,
    text=0xDDE2E8,
    dim=0x8E98A5,
    line=0x48515D,
    accent=0x7CC4F5,
    selected=0xFFE14D | BOLD,
    share=0xFF9A1F,
    point=0xC9D3DF,
    classes=palette.ON_DARK,
)
_LIGHT = Theme(
    "light",
    paper=0xFBFAF7,
    text=0x1E242B,
    dim=0x5F6873,
    line=0xB5BBC3,
    accent=0x0B62A4,
    selected=0xE0008A | BOLD,
    share=0xE07800,
    point=0x2F3945,
    classes=palette.ON_LIGHT,
)
_MONO = Theme(
    "mono",
    paper=DEFAULT,
    text=DEFAULT,
    dim=DEFAULT | FAINT,
    line=DEFAULT | FAINT,
    accent=DEFAULT | BOLD,
    selected=DEFAULT | REVERSE,
    share=DEFAULT,
    point=DEFAULT,
    classes=(DEFAULT,),
)
_SIXTEEN = replace(
    _MONO, name="16", accent=ANSI + 14, selected=ANSI + 11 | BOLD, share=ANSI + 3, classes=_FEW
)
THEMES = {theme.name: theme for theme in (_DARK, _LIGHT, _SIXTEEN, _MONO)}


def _colour(value: int) -> Color | None:
    if value >= ANSI:
        return None if value == DEFAULT else Color.from_ansi(value - ANSI)
    return Color.from_rgb(value >> 16, value >> 8 & 255, value & 255)


@cache
def style(pen: Pen, paper: int) -> Style:
    return Style(
        color=_colour(pen & COLOUR),
        bgcolor=_colour(paper),
        bold=bool(pen & BOLD) or None,
        reverse=bool(pen & REVERSE) or None,
        underline=bool(pen & UNDERLINE) or None,
        dim=bool(pen & FAINT) or None,
    )


@lru_cache(64)
def ink_pens(theme: Theme, colouring: Colouring, selecting: bool) -> Array:
    """A pen for each ink code, pure or mixed, and shade."""
    pens = np.zeros((FIRST_CLASS + len(colouring.names), 2, SHADES), np.int64)
    recedes = selecting or bool(colouring.names)
    for code in range(len(pens)):
        bases = {PLAIN: theme.point, SELECTED: theme.selected, SEVERAL: theme.text | UNDERLINE}
        base = bases.get(code) or theme.of(colouring.colours[code - FIRST_CLASS])
        for shade in range(SHADES):
            sparse = 1 - shade / (SHADES - 1)
            if code == PLAIN:
                fade = 0.42 + 0.22 * sparse if recedes else 0.58 * sparse
            else:
                fade = 0.25 * sparse + (0.3 if selecting and code != SELECTED else 0)
            pure = theme.faded(base, fade if theme.rich or code == PLAIN else 0)
            greyed = palette.blend(pure & COLOUR, theme.dim, 0.4) if theme.rich else pure & ~BOLD
            pens[code, :, shade] = pure, greyed if theme.rich or code == SELECTED else pure | FAINT
    return pens
