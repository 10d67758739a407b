"""Plots drawn with matplotlib."""

import io
import math
import warnings
from collections.abc import Sequence
from typing import IO, Any

import matplotlib
import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from subtui.model.arrays import Array
from subtui.model.text import printable
from subtui.views.plots import Bars, Curve, Legend, Parallels, Plot, Scatter

_BLUE = "#0072b2"
_STYLE = {
    "text.parse_math": False,
    "text.usetex": False,
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.edgecolor": "#999999",
}


def _text(text: str, most: int = 48) -> str:
    return printable(text if len(text) <= most else text[: most - 1] + "…")


def _rgb(colours: Array) -> Array:
    return (np.asarray(colours)[..., None] >> np.array([16, 8, 0]) & 255) / 255


def _legend(axes: Any, legend: Legend) -> None:
    if legend:
        marks = [
            Line2D([], [], ls="", marker="o", ms=4, color=_rgb(np.array(colour)))
            for _, colour in legend
        ]
        axes.legend(
            marks,
            [" " + _text(name, 24) for name, _ in legend],
            fontsize=7,
            frameon=False,
            handletextpad=0,
            loc="upper left",
            bbox_to_anchor=(0.98, 1),
        )


def _scatter(axes: Any, plot: Scatter) -> None:
    count = plot.points.shape[1]
    sizes = np.clip(6000 / max(count, 1), 1.5, 14) if plot.sizes is None else plot.sizes
    axes.scatter(*plot.points, sizes, _rgb(plot.colours), alpha=0.7, lw=0, rasterized=count > 2000)
    axes.set(xlim=(-0.04, 1.04), ylim=(-0.04, 1.04), xticks=[], yticks=[])
    axes.set_xlabel(plot.note, color="#666666")
    for axis, (name, ticks) in zip((axes.xaxis, axes.yaxis), plot.axes, strict=False):
        axis.set_ticks(*zip(*ticks, strict=True))
        note = f" ({plot.note})" if axis is axes.xaxis else ""
        axis.set_label_text(_text(name) + note, color="black")
    _legend(axes, plot.legend)


def _parallels(axes: Any, plot: Parallels) -> None:
    places = np.arange(len(plot.names))
    lines = np.stack(np.broadcast_arrays(places, plot.values.T), 2)
    axes.add_collection(LineCollection(list(lines), colors=_rgb(plot.colours), lw=0.6, alpha=0.5))
    axes.vlines(places, 0, 1, "#444444", lw=0.8)
    axes.set_xticks(places, [_text(name, 16) for name in plot.names], rotation=45, ha="right")
    axes.set(yticks=[], xlim=(-0.5, len(places) - 0.5), ylim=(-0.1, 1.1))
    for place, (low, high) in zip(places, plot.ends, strict=True):
        axes.text(place, -0.07, low, ha="center", size=6)
        axes.text(place, 1.03, high, ha="center", size=6)
    _legend(axes, plot.legend)


def _bars(axes: Any, plot: Bars) -> None:
    places = -np.arange(len(values := plot.values[:30]))
    axes.bar_label(axes.barh(places, values, color=_BLUE), fmt="%.4g", padding=2, size=7)
    axes.set_yticks(places, [_text(label, 28) for label in plot.labels[:30]], size=7)
    axes.margins(x=0.12)


def _curve(axes: Any, plot: Curve) -> None:
    axes.plot(plot.xs, plot.ys, ".-", color=_BLUE)
    axes.set_xlabel(_text(plot.across))


_DRAWERS: dict[type, Any] = {Scatter: _scatter, Parallels: _parallels, Bars: _bars, Curve: _curve}


class Sheet(Figure):
    """A figure that a notebook shows without pyplot."""

    def _repr_png_(self) -> bytes:
        return rendered(self, "png")


def figure(plots: Sequence[Plot]) -> Sheet:
    across = max(1, len(plots) if len(plots) <= 3 else 2 if len(plots) == 4 else 3)
    down = max(1, math.ceil(len(plots) / across))
    with matplotlib.rc_context(_STYLE):
        sheet = Sheet(
            (4.8 * across if len(plots) > 1 else 6.4, 3.6 * down + 0.4), layout="constrained"
        )
        for place, plot in enumerate(plots, 1):
            axes = sheet.add_subplot(down, across, place)
            axes.set_title(_text(plot.title, 60), loc="left")
            _DRAWERS[type(plot)](axes, plot)
        if not plots:
            sheet.text(0.5, 0.5, "nothing was found", ha="center")
    return sheet


def rendered(sheet: Figure, kind: str, dpi: int = 130) -> bytes:
    with (
        matplotlib.rc_context(_STYLE),
        warnings.catch_warnings(action="ignore"),
    ):  # of missing glyphs
        sheet.savefig(data := io.BytesIO(), format=kind, dpi=dpi)
    return data.getvalue()


def write_figure(plots: Sequence[Plot], suffix: str, file: IO[bytes]) -> None:
    file.write(rendered(figure(plots), suffix.lower().removeprefix(".")))
