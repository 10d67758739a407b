"""The one module that calls plotext."""

from typing import Any

import numpy as np

from subtui.model.arrays import Array


def _figure(width: int, height: int) -> Any:
    import plotext

    plotext.terminal.limit(False, False)
    figure = type(plotext.figure)(plotext.terminal).plot_size(width, height)
    return figure.theme("colorless").axes(False)


def scatter_glyphs(lit: Array) -> Array:
    """A braille character for each cell of 2 × 4 dots."""
    height, width = len(lit) // 4, lit.shape[1] // 2
    figure = _figure(width, height)
    figure.ruler("both").lim(0, 1).alignment(lim="edge").frequency(0)
    y, x = np.nonzero(lit[::-1])
    if len(x):
        places = ((x + 0.5) / (2 * width)).tolist(), ((y + 0.5) / (4 * height)).tolist()
        figure.draw(figure.signal(*places, marker="braille"))
    lines = figure.build().string(colorless=True).splitlines()
    return np.array([list(map(ord, line)) for line in lines], np.uint32).reshape(height, width)
