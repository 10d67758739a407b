"""The four themes, and the filter that leaves only ASCII."""

from functools import cache

from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter
from textual.theme import BUILTIN_THEMES, Theme


def _variables(dim: str, line: str, accent: str) -> dict[str, str]:
    """The cursor is reversed, and not coloured, so that it shows in every theme."""
    return {
        "dim": dim,
        "border-blurred": line,
        "border": accent,
        "footer-key-foreground": accent,
        "footer-description-foreground": dim,
        "footer-background": "transparent",
        "block-cursor-foreground": accent,
        "block-cursor-background": "transparent",
        "block-cursor-text-style": "reverse",
        "block-cursor-blurred-foreground": accent,
        "block-cursor-blurred-background": "transparent",
        "block-cursor-blurred-text-style": "bold",
        "input-cursor-text-style": "reverse",
        "input-cursor-foreground": accent,
        "input-cursor-background": "transparent",
        "scrollbar": line,
        "scrollbar-hover": dim,
        "scrollbar-active": accent,
    }


def _true(
    name: str, paper: str, text: str, dim: str, line: str, accent: str, warning: str
) -> Theme:
    return Theme(
        name,
        primary=accent,
        accent=accent,
        warning=warning,
        foreground=text,
        background=paper,
        surface=paper,
        panel=paper,
        dark=name == "dark",
        variables=_variables(dim, line, accent) | {"scrollbar-background": paper},
    )


def _ansi(name: str, accent: str, warning: str) -> Theme:
    plain, usual = "ansi_default", BUILTIN_THEMES["ansi-dark"].variables
    variables = usual | _variables(plain, plain, accent) | {"ansi-background": plain}
    return Theme(
        name,
        primary=accent,
        accent=accent,
        warning=warning,
        foreground=plain,
        background=plain,
        surface=plain,
        panel=plain,
        boost=plain,
        ansi=True,
        variables=variables | {"scrollbar-background": plain},
    )


THEMES = {
    "dark": _true("dark", "#12151A", "#DDE2E8", "#8E98A5", "#48515D", "#7CC4F5", "#FF9A1F"),
    "light": _true("light", "#FBFAF7", "#1E242B", "#5F6873", "#B5BBC3", "#0B62A4", "#E07800"),
    "16": _ansi("16", "ansi_bright_cyan", "ansi_yellow"),
    "mono": _ansi("mono", "ansi_default", "ansi_default"),
}

_PLAIN_FORMS = {
    "+": "╭╮╰╯┏┓┗┛┬┴├┤┼┌┐└┘",
    "-": "─–−▔",
    "=": "━▄▅▒",
    "|": "│┃▏▎▍▌▕▐",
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
def _to_ascii() -> dict[int, str]:
    table = {ord(fancy): plain for plain, forms in _PLAIN_FORMS.items() for fancy in forms}
    braille = {0x2800 + bits: " .::**%##"[bits.bit_count()] for bits in range(256)}
    return table | braille


class OnlyAscii(LineFilter):
    """Puts a plain character in the place of each one that is drawn with."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        table = _to_ascii()
        return [Segment(text.translate(table), style) for text, style, _ in segments]
