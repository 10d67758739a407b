"""Pens: a colour and attributes, packed in one integer so that numpy can hold a screen of them."""

from dataclasses import dataclass, replace
from functools import cache, lru_cache

import numpy as np
import textual.color
from rich.color import Color
from rich.style import Style

from subtui.model.arrays import Array
from subtui.tui.themes import THEMES
from subtui.views import palette
from subtui.views.dots import SHADES
from subtui.views.ink import FIRST_CLASS, PLAIN, SELECTED, SEVERAL, Colouring

Pen = int
ANSI = 1 << 24  # plus 0 to 15: one of the terminal's own colours
DEFAULT = ANSI + 16
BOLD, REVERSE, UNDERLINE, FAINT = (1 << bit for bit in range(25, 29))
COLOUR = BOLD - 1
_PALE, _LOUD = 0.2, 0.6  # twice the gaps from 0.5 at which a cell is coloured, and filled
LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"


def letter(index: int) -> str:
    """A to Z, then AA and so on."""
    return (letter(index // 26 - 1) if index >= 26 else "") + LETTERS[index % 26]


@dataclass(frozen=True)
class Pens:
    """Those of one theme."""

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
    ramp: tuple[Pen, ...]

    @property
    def rich(self) -> bool:
        """Whether colours can be blended."""
        return self.paper < ANSI

    @property
    def mono(self) -> bool:
        return len(self.classes) == 1

    def of(self, index: int) -> Pen:
        """The pen of a palette entry."""
        if index >= palette.RAMP:
            return self.ramp[index - palette.RAMP]
        return self.classes[index % len(self.classes)]

    def key(self, index: int) -> str:
        """What stands for a palette entry in a legend, and without colours in a plot too."""
        if not self.mono:
            return "■"
        return str(index - palette.RAMP + 1) if index >= palette.RAMP else letter(index)[-1].lower()

    def heat(self, value: float) -> Pen:
        """For a share that means nothing at 0.5: the further from that, the louder."""
        gap = 0.0 if np.isnan(value) else 2 * abs(value - 0.5)
        pen = self.of(1 if value > 0.5 else 0)
        if gap < _PALE:
            return self.dim
        if gap < _LOUD:
            return self.faded(pen, 0.3 * (_LOUD - gap)) if self.rich else pen
        return (self.faded(pen, 0.6 * (1 - gap)) if self.rich else pen) | REVERSE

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


def _true(
    name: str, selected: int, point: int, classes: tuple[Pen, ...], ramp: tuple[Pen, ...]
) -> Pens:
    theme = THEMES[name]
    given = (
        theme.background,
        theme.foreground,
        theme.variables["dim"],
        theme.variables["border-blurred"],
        theme.accent,
        theme.warning,
    )
    paper, text, dim, line, accent, share = (int(str(each)[1:], 16) for each in given)
    return Pens(name, paper, text, dim, line, accent, selected | BOLD, share, point, classes, ramp)


_MONO = Pens(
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
    ramp=(DEFAULT,) * len(palette.RAMP_ON_DARK),
)
PENS = {
    "dark": _true("dark", 0xFFE14D, 0xC9D3DF, palette.ON_DARK, palette.RAMP_ON_DARK),
    "light": _true("light", 0xE0008A, 0x2F3945, palette.ON_LIGHT, palette.RAMP_ON_LIGHT),
    "16": replace(
        _MONO,
        name="16",
        accent=ANSI + 14,
        selected=ANSI + 11 | BOLD,
        share=ANSI + 3,
        classes=_FEW,
        ramp=tuple(ANSI + i for i in (4, 12, 6, 2, 10, 15)),
    ),
    "mono": _MONO,
}


def colour_of(pen: Pen) -> textual.color.Color:
    """For a border."""
    if (value := pen & COLOUR) >= ANSI:
        return textual.color.Color(0, 0, 0, ansi=-1 if value == DEFAULT else value - ANSI)
    return textual.color.Color(value >> 16, value >> 8 & 255, value & 255)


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
def ink_pens(pens: Pens, colouring: Colouring, selecting: bool) -> Array:
    """A pen for each ink code, pure or mixed, and shade."""
    table = np.zeros((FIRST_CLASS + len(colouring.names), 2, SHADES), np.int64)
    recedes = selecting or bool(colouring.names)
    several = pens.text if pens.rich else pens.text | UNDERLINE
    for code in range(len(table)):
        bases = {PLAIN: pens.point, SELECTED: pens.selected, SEVERAL: several}
        base = bases.get(code) or pens.of(colouring.colours[code - FIRST_CLASS])
        for shade in range(SHADES):
            sparse = 1 - shade / (SHADES - 1)
            if code == PLAIN:
                fade = 0.42 + 0.22 * sparse if recedes else 0.58 * sparse
            else:
                fade = 0.25 * sparse + (0.3 if selecting and code != SELECTED else 0)
            pure = pens.faded(base, fade if pens.rich or code == PLAIN else 0)
            greyed = palette.blend(pure & COLOUR, pens.dim, 0.4) if pens.rich else pure & ~BOLD
            table[code, :, shade] = pure, greyed if pens.rich or code == SELECTED else pure | FAINT
    return table
