"""Lines of coloured text. Users' text in them is never markup."""

import textwrap
from collections.abc import Iterable, Sequence

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from subtui.model.text import printable
from subtui.tui.pens import BOLD, DEFAULT, Pen, Pens, style

type Span = tuple[str, Pen]
type Line = Sequence[Span]


def width_of(text: str) -> int:
    return cell_len(printable(text))


def cut(text: str, width: int) -> str:
    """At most `width` cells, with an ellipsis if that is not all of it."""
    text = printable(text[: 4 * max(width, 0) + 1])  # room for combining marks
    if cell_len(text) <= width:
        return text
    return set_cell_size(text, width - 1) + "…" if width > 0 else ""


def fit(text: str, width: int, right: bool = False) -> str:
    """Exactly `width` cells."""
    text = cut(text, width)
    padding = " " * (width - cell_len(text))
    return padding + text if right else text + padding


def as_text(lines: Iterable[Line]) -> Text:
    """A pen of 0 leaves the colours to the widget."""
    return Text("\n").join(
        Text.assemble(
            *((printable(text), style(pen, DEFAULT) if pen else "") for text, pen in line)
        )
        for line in lines
    )


def heading(text: str, pens: Pens) -> Line:
    return [(text, pens.accent | BOLD)]


def hanging(lead: Span, text: str, width: int, pen: Pen) -> list[Line]:
    """Text that wraps beside a lead of plain characters."""
    lines = textwrap.wrap(printable(text), max(1, width - len(lead[0]))) or [""]
    indent = " " * len(lead[0]), pen
    return [[indent if i else lead, (line, pen)] for i, line in enumerate(lines)]


def paragraph(text: str, width: int, pen: Pen) -> list[Line]:
    return hanging(("", pen), text, width, pen)


def title_for(names: Sequence[str], width: int) -> str:
    """As many of the names as fit, and the number of the others."""
    for shown in range(min(len(names), 12), 0, -1):
        more = f" +{len(names) - shown}" if shown < len(names) else ""
        title = " · ".join(names[:shown])
        if width_of(title + more) <= width or shown == 1:
            return cut(title, width - len(more)) + more
    return ""
