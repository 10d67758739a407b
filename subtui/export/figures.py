"""Plots drawn with matplotlib."""

import io
import math
import warnings
from collections.abc import Iterable, Sequence
from typing import IO, Any

import matplotlib
import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from subtui.model.arrays import Array
from subtui.model.text import printable
from subtui.views.plots import Bars, Curve, Distributions, Heatmap, Legend, Parallels, Plot, Scatter

_BLUE = "#0072b2"
_LETTER, _WIDEST = 0.07, 15.0  # inches: of a name's usual letter, and of plots side by side
_WRITTEN = 600  # cells of a heatmap, up to which each shows its number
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


def _legend(axes: Any, legend: Legend, title: str = "") -> None:
    if legend:
        marks = [
            Line2D([], [], ls="", marker="o", ms=4, color=_rgb(np.array(colour)))
            for _, colour in legend
        ]
        axes.legend(
            marks,
            [" " + _text(name, 40) for name, _ in legend],
            title=_text(title, 30) or None,
            title_fontsize=8,
            alignment="left",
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
    if plot.ringed is not None:
        axes.plot(*plot.ringed, "o", ms=8, mew=1.8, mfc="none", color="#e0008a")
        axes.plot(*plot.ringed, ".", ms=3, color="#e0008a")
    axes.set(xlim=(-0.04, 1.04), ylim=(-0.04, 1.04), xticks=[], yticks=[])
    axes.set_xlabel(plot.note, color="#666666")
    for axis, (name, ticks) in zip((axes.xaxis, axes.yaxis), plot.axes, strict=False):
        axis.set_ticks([tick[0] for tick in ticks], [tick[1] for tick in ticks])
        note = f"\n{plot.note}" if axis is axes.xaxis else ""
        axis.set_label_text(_text(name) + note, color="black")
    _legend(axes, plot.legend, plot.key)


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


def _heatmap(axes: Any, plot: Heatmap) -> None:
    shades = "RdBu_r" if plot.diverges else "Blues"
    image = axes.pcolormesh(plot.values, cmap=shades, vmin=0, vmax=1, edgecolors="white", lw=0.5)
    axes.set_yticks(np.arange(len(plot.down)) + 0.5, [_text(name, 40) for name in plot.down])
    across = [_text(name, 32) for name in plot.across]
    axes.set_xticks(
        np.arange(len(across)) + 0.5, across, rotation=45, ha="right", rotation_mode="anchor"
    )
    axes.invert_yaxis()
    axes.patch.set(hatch="////", edgecolor="#cccccc")  # shows where a cell has no value
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    for (y, x), value in np.ndenumerate(plot.values if plot.values.size <= _WRITTEN else []):
        is_dark = abs(value - 0.5) > 0.33 if plot.diverges else value > 0.6
        text = "–" if np.isnan(value) else f"{value:.2f}" if plot.diverges else f"{value:.0%}"
        colour = "white" if is_dark else "#333333"
        axes.text(x + 0.5, y + 0.5, text, ha="center", va="center", size=6.5, color=colour)
    key = axes.figure.colorbar(image, ax=axes, aspect=6 + len(plot.down), pad=0.015)
    key.set_ticks([0, 0.5, 1], labels=plot.ends)
    key.set_label(plot.key)


def _distributions(axes: Any, plot: Distributions) -> None:
    bins = plot.heights.shape[1]
    middles = (np.arange(bins) + 0.5) / bins
    for line, (_, colour) in enumerate(plot.legend):
        rgb, half = _rgb(np.array(colour)), 0.42 * plot.heights[line]
        axes.fill_between(middles, line - half, line + half, color=rgb, alpha=0.55, lw=0)
        first, lower, median, upper, last = plot.quantiles[line]
        axes.hlines([line] * 2, [first, lower], [last, upper], "#222222", lw=[0.8, 3.5])
        axes.plot(median, line, "o", color="white", ms=4, mec="#222222")
    ticks = plot.axis.ticks(6)
    axes.set_xticks([tick.place for tick in ticks], [tick.text for tick in ticks])
    axes.set_yticks(range(len(plot.legend)), [_text(name, 36) for name, _ in plot.legend])
    axes.set(xlim=(-0.02, 1.02), ylim=(len(plot.legend) - 0.5, -0.5))
    axes.set_xlabel(f"{_text(plot.axis.name)}\nmedian, middle half and middle 90%")


_DRAWERS: dict[type, Any] = {
    Scatter: _scatter,
    Parallels: _parallels,
    Bars: _bars,
    Curve: _curve,
    Heatmap: _heatmap,
    Distributions: _distributions,
}


def _inches(plot: Plot) -> tuple[float, float]:
    """The width and height that it needs, with its names."""

    def room(names: Iterable[str]) -> float:
        return _LETTER * min(40, max(map(len, names), default=0))

    if isinstance(plot, Heatmap):
        width = 1.9 + room(plot.down) + max(0.32 * len(plot.across), 2.5)
        return width, 0.9 + 0.7 * room(plot.across) + max(0.34 * len(plot.down), 1.0)
    if isinstance(plot, Distributions):
        return 3.6 + room(name for name, _ in plot.legend), 1.2 + 0.42 * len(plot.legend)
    legend = plot.legend if isinstance(plot, Scatter | Parallels) else ()
    return 4.4 + 0.8 * room(name for name, _ in legend), 3.8


class Sheet(Figure):
    """A figure that a notebook shows without pyplot."""

    def _repr_png_(self) -> bytes:
        return rendered(self, "png")


def figure(plots: Sequence[Plot]) -> Sheet:
    width, height = np.max([_inches(plot) for plot in plots] or [(6.4, 4)], axis=0).tolist()
    across = 2 if len(plots) == 4 else max(1, min(len(plots), 3))
    across = max(1, min(across, int(_WIDEST // width)))
    down = max(1, math.ceil(len(plots) / across))
    with matplotlib.rc_context(_STYLE):
        sheet = Sheet((max(width * across, 6.4), height * down + 0.2), layout="constrained")
        for place, plot in enumerate(plots, 1):
            axes = sheet.add_subplot(down, across, place)
            axes.set_title(_text(plot.title, 90 if isinstance(plot, Heatmap) else 60), loc="left")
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
