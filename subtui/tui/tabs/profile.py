"""The Profile view."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache, partial

import numpy as np
from textual.app import ComposeResult
from textual.containers import Horizontal

from subtui.explain.cross import Cross, cross
from subtui.explain.explanation import matching_column
from subtui.explain.markers import Marker
from subtui.explain.names import MOST_NAMED
from subtui.explain.profile import Profile
from subtui.export.profiles import p_value_text, remarks_on, sides_of
from subtui.model.clustering import Clustering
from subtui.model.errors import InputError
from subtui.model.text import count
from subtui.tui.bindings import view_bindings
from subtui.tui.dialogs import Picker
from subtui.tui.lines import Line, Span, cut, width_of
from subtui.tui.pens import BOLD
from subtui.tui.plots.charts import draw_distributions, draw_shares
from subtui.tui.studied import StudiedView
from subtui.tui.widgets.listing import Heading, Listing, by_row
from subtui.tui.widgets.picture import Picture
from subtui.views.plots import Distributions, Heatmap, Plot, colour_entry
from subtui.views.profiles import cross_heatmap, distributions, heatmap_order, marker_heatmap
from subtui.workspace.state import Key, Kind

_MEASURED = 100  # markers, that the width of the medians is taken from
_HEAT_NAME = 12  # cells of a name above the heatmap, at most
_HEAT_WIDTH = 9  # of a usual column of the heatmap, with its gap
_HEATMAP_COLUMNS = 40  # a few screens of them
_ORDERS: dict[str, Callable[[Marker], object]] = {
    "the most telling first": lambda marker: 0,
    "the highest AUC first": lambda marker: -np.nan_to_num(marker.auc, nan=-1),
    "the lowest AUC first": lambda marker: np.nan_to_num(marker.auc, nan=2),
    "the largest d first": lambda marker: -np.nan_to_num(abs(marker.difference)),
    "the highest median first": lambda marker: -np.nan_to_num(marker.median, nan=-np.inf),
    "by name": lambda marker: marker.column.casefold(),
}
_TELLING, _HIGHEST, _LOWEST, _LARGEST, _MEDIAN, _NAME = _ORDERS
_ORDER_OF_HEADING = {"column": _NAME, "AUC": _HIGHEST, "d": _LARGEST, "median": _MEDIAN}


@lru_cache(32)
def _markers(profile: Profile, line: int, order: str) -> list[Marker]:
    return sorted(profile.markers.of(line), key=_ORDERS[order])  # type: ignore[arg-type]


@lru_cache(16)
def _crossed(first: Clustering, second: Clustering) -> Cross | InputError:
    try:
        return cross(first, second)
    except InputError as error:
        return error


def _short_name(name: str) -> str:
    """Of a category that does not fit, the value says more than the column."""
    column, sign, value = name.partition(" = ")
    if not sign or width_of(name) <= _HEAT_NAME:
        return name
    return f"{cut(column, _HEAT_NAME - 1 - width_of(value))}={value}"


class ProfileView(StudiedView):
    """What sets each cluster apart. A marker's AUC is the chance that a member's value is above
    another row's: 1 is always higher, 0 always lower, and 0.5 no difference. d is the gap between
    the means, in standard deviations. For a category, the medians are the shares that have it.

    The heatmap has every cluster's AUC in the most telling columns. Below it are all the markers
    of one cluster, which left and right change, and the distribution of the one under the cursor.

    The cross-table counts the rows that each cluster shares with those of another clustering. NMI
    is 0 for unrelated ones, and 1 for the same. P-values are given only for a label column: found
    clusters would differ even in noise."""

    BINDINGS = view_bindings(
        "profile", "enter next_pane order against within compare export rename next help"
    )
    panes = ("markers", "cross", "heatmap", "distribution")

    def content(self) -> ComposeResult:
        self.heatmap = Listing("heatmap", self._follow_heatmap, self.action_enter, fixed=1)
        self.cross = Listing("cross", on_open=self.action_enter, fixed=1)
        self.markers = Listing("markers", on_open=self.action_enter, on_sort=self._sort_by)
        self.distribution = Picture("distribution", wheel=lambda turn: self.markers.move(0, turn))
        self.order, self.within = _TELLING, None
        self.partner: Key | None = None
        self._against: tuple[Clustering, int] | None = None
        self._headings: list[Heading] = []
        self.top = Horizontal(self.heatmap, self.cross)
        yield from (self.top, Horizontal(self.markers, self.distribution), self.caption)

    def hints(self) -> str:
        return "enter next_pane order against within compare export rename next"

    def compared_with(self) -> tuple[int | None, str | None]:
        is_own = self._against and self._against[0] is self.studied
        names = {key.name for key in self.scenery.label_keys()}
        within = self.within if self.within in names else None
        return self._against[1] if self._against and is_own else None, within

    def _profile(self) -> Profile | InputError | None:
        own = self.studied
        return None if own is None else self.scenery.profile(own, *self.compared_with())

    def _required(self) -> Profile:
        with self.scenery.memo.waiting():
            profile = self._profile()
        if not isinstance(profile, Profile):
            raise profile or InputError("there is no clustering yet")
        return profile

    def _line(self, profile: Profile) -> int:
        """That of the cluster in focus, among the markers'."""
        cluster = self.cluster_in_focus()
        return profile.listed.index(cluster) if cluster in profile.listed else 0

    def _marker(self, profile: Profile) -> Marker:
        markers = _markers(profile, self._line(profile), self.order)
        return markers[min(self.markers.cursor, len(markers) - 1)]

    def heading(self) -> Line:
        if not isinstance(profile := self._profile(), Profile):
            return []
        name, pens = profile.clustering.name, self.pens
        return [
            (name, pens.text | BOLD),
            (f": each cluster against {profile.compared_with}", pens.text),
        ]

    def show(self) -> None:
        if not isinstance(profile := self._profile(), Profile):
            waiting = "Comparing the columns…" if self.studied else "There is no clustering yet."
            keys = self.desk.key_for
            way_out = f"{keys('back')} goes back, and {keys('next')} takes the next clustering."
            self.notice(f"{profile}.\n{way_out}" if profile else waiting)
            return
        self.lay_out([] if self.is_wide else self.heatmap if self.pane == "cross" else self.cross)
        lines = len(profile.clustering) + 2 * self.cross.display
        self.set_height(self.top, 3 + min(lines, 16 if self.is_tall else 6))
        self._show_markers(profile)
        self._show_heatmap(profile)
        self._show_distribution(profile)
        if self.cross.display:
            self._show_cross(profile)

    def _cluster_span(self, profile: Profile, cluster: int) -> Span:
        own, pens = profile.clustering, self.pens
        entry = colour_entry(self.scenery.colouring_of(self.required), own.clusters[cluster].rows)
        return own.titles[cluster], pens.text if entry is None else pens.of(entry)

    def _heatmap_order(self, profile: Profile) -> tuple[list[int], list[int]] | None:
        """As many columns as fit, or one for each cluster."""
        fitting = self.app.size.width * (2 if self.is_wide else 3) // 4 // _HEAT_WIDTH
        columns = min(_HEATMAP_COLUMNS, max(fitting, len(profile.listed)))
        return self.scenery.memo.get(heatmap_order, profile, columns, MOST_NAMED)

    def _show_heatmap(self, profile: Profile) -> None:
        lines, variables = self._heatmap_order(profile) or ([], [])
        markers, pens = profile.markers, self.pens
        names = [_short_name(markers.variables[i].name(markers.table)) for i in variables]

        def cell(row: int, column: int) -> Span:
            if not column:
                return self._cluster_span(profile, profile.listed[lines[row]])
            auc = markers.telling_auc[lines[row], variables[column - 1]]
            text = "–" if math.isnan(auc) else f"{auc:.2f}"
            return text.center(headings[column].width), pens.heat(auc)

        lead = min(self.heatmap.size.width // 4, max(map(width_of, profile.clustering.titles)))
        headings = [
            Heading("", max(lead, 1)),
            *(Heading(name, max(4, min(_HEAT_NAME, width_of(name)))) for name in names),
        ]
        self.heatmap.cursor = lines.index(line) if (line := self._line(profile)) in lines else 0
        self.heatmap.show(headings, len(lines), cell, "…")
        self.heatmap.label("AUC: 0 is always lower, 0.5 alike, 1 always higher", self.heatmap.place)

    def _follow_heatmap(self) -> None:
        if order := self._heatmap_order(profile := self._required()):
            line, variable = order[0][self.heatmap.cursor], order[1][self.heatmap.column - 1]
            self.bench.look(cluster=profile.listed[line])
            name = profile.markers.table.columns[profile.markers.variables[variable].column].name
            names = [marker.column for marker in _markers(profile, line, self.order)]
            self.markers.cursor = names.index(name) if name in names else 0

    def _show_markers(self, profile: Profile) -> None:
        line, pens, room = self._line(profile), self.pens, self.markers.size.width
        markers = _markers(profile, line, self.order)
        headings = [Heading("column", 0), Heading("", 14), Heading("AUC", 4, True)]
        digits = max([6, *(len(side) for each in markers[:_MEASURED] for side in sides_of(each))])
        headings += [Heading("median", digits, True), Heading("others", digits, True)]
        if room >= 70:
            headings.append(Heading("d", 5, True))
            if profile.markers.p_values is not None:
                headings.append(Heading("p", 6, True))
        elif room < 52:
            headings[1] = Heading("", 1)

        def row(at: int) -> Line:
            marker = markers[at]
            pen = pens.text if marker.is_strong else pens.dim
            arrow = "▲" if marker.auc > 0.5 else "▼"
            arrow = "·" if marker.is_thin or marker.verdict == "alike" else arrow
            auc = "–" if math.isnan(marker.auc) else f"{marker.auc:.2f}"
            d = (
                ""
                if marker.values or math.isnan(marker.difference)
                else f"{marker.difference:+.1f}"
            )
            cells = marker.title, marker.verdict if room >= 52 else arrow, auc, *sides_of(marker), d
            return [(text, pen) for text in (*cells, p_value_text(marker.p_value))]

        self._headings = headings
        self.markers.show(headings, len(markers), by_row(row))
        title = cut(profile.clustering.titles[profile.listed[line]], room - 20)
        order = "" if self.order == _TELLING else self.order
        self.markers.label(f"markers of {title} ←→", f"{order} {self.markers.place}".strip())
        marker = self._marker(profile)
        p_value = "" if math.isnan(marker.p_value) else f"p {p_value_text(marker.p_value)}"
        said = "; ".join(filter(None, [marker.verdict, p_value, remarks_on(marker)]))
        size = count(len(profile.clustering.clusters[profile.listed[line]].rows), "row")
        self.caption.show(
            [(marker.title, pens.text | BOLD), (f" in these {size}: {said}", pens.text)]
        )

    def _distributions(self, profile: Profile) -> Plot | None:
        position = self.workspace.table.find(self._marker(profile).column)
        return self.scenery.memo.get(distributions, profile.prepared, profile.clustering, position)

    def _show_distribution(self, profile: Profile) -> None:
        plot, titles = self._distributions(profile), profile.clustering.titles
        own = titles[profile.listed[self._line(profile)]]
        pens = dict(self._cluster_span(profile, i) for i in range(len(titles)))
        with self.distribution.drawing() as canvas:
            if isinstance(plot, Distributions):
                names = [name for name, _ in plot.legend]
                inks = [pens.get(name, self.pens.dim) for name in names]
                draw_distributions(canvas, plot, inks, names.index(own) if own in names else 0)
            elif isinstance(plot, Heatmap):
                draw_shares(canvas, plot, self._marker(profile).values[0].value, pens, own)
        marker = self._marker(profile)
        self.distribution.label(
            f"{cut(marker.title, self.distribution.size.width - 15)} by cluster"
        )

    def _partner(self, own: Clustering) -> Clustering | None:
        """The one chosen; or else the label that it is most like; or else any other."""
        workspace = self.workspace
        others = [key for key in self.keys if key != workspace.key_of(own)]
        match = self.scenery.memo.get(matching_column, workspace.prepared_for(own), own)
        alike = match and Key(Kind.COLUMN, workspace.table.columns[match[0]].name)
        key = next((key for key in (self.partner, alike, *others) if key in others), None)
        return workspace.clustering(key) if key else None

    def _cross(self, profile: Profile) -> Cross | InputError | None:
        if (partner := self._partner(self.required)) is None:
            return InputError("There is no other clustering, and no label.")
        return self.scenery.memo.get(_crossed, profile.clustering, self.scenery.named(partner))

    def _show_cross(self, profile: Profile) -> None:
        if not isinstance(found := self._cross(profile), Cross):
            self.cross.show([], 0, by_row(lambda _: []), str(found or "…"))
            self.cross.label("cross-table")
            return
        pens, shares = self.pens, found.shares
        down, across, whole = found.totals
        counts = np.vstack([np.column_stack([found.counts, down]), [*across, whole]])
        inks = dict(self._cluster_span(profile, i) for i in range(len(profile.clustering)))

        def cell(row: int, column: int) -> Span:
            if not column:
                name = [*found.down, "all"][row]
                return name, inks.get(name, pens.dim)
            amount = counts[row, column - 1]
            if row == len(found.down) or column > len(found.across):
                return f"{amount:,}", pens.dim
            share = shares[row, column - 1]
            pen = pens.text | BOLD if share > 0.5 else pens.text if share > 0.1 else pens.dim
            return f"{amount:,} {share:>4.0%}" if amount else "·", pen

        digits = len(f"{counts.max():,}")
        headings = [
            Heading(name, max(digits + 5, min(18, width_of(name))), True) for name in found.across
        ]
        lead = Heading("", max(3, min(self.cross.size.width // 3, max(map(width_of, found.down)))))
        self.cross.show([lead, *headings, Heading("all", max(3, digits), True)], len(counts), cell)
        self.cross.label(
            f"rows, by {found.second}", f"NMI {found.nmi:.2f} {self.cross.place}".strip()
        )
        if self.pane == "cross" and (at := self._cell(found)):
            said = f"{found.down[at[0]]}, and {found.second} = {found.across[at[1]]}"
            self.caption.show(
                [(f"{count(int(found.counts[at]), 'row')}: ", pens.text | BOLD), (said, pens.text)]
            )

    def _cell(self, found: Cross) -> tuple[int, int] | None:
        row, column = self.cross.cursor, self.cross.column - 1
        return (row, column) if row < len(found.down) and column < len(found.across) else None

    def plots(self) -> Sequence[Plot]:
        profile = self._required()
        if self.pane == "cross" and isinstance(found := self._cross(profile), Cross):
            return [cross_heatmap(found)]
        plot = marker_heatmap(profile) if self.pane == "heatmap" else self._distributions(profile)
        return [plot] if plot else []

    def text(self) -> str:
        return self._marker(self._required()).column

    def move(self, across: int, down: int, far: bool = False) -> None:
        if self.pane in ("heatmap", "cross"):
            super().move(across, down, far)
        elif across:
            profile = self._required()
            line = (self._line(profile) + across) % len(profile.listed)
            self.bench.look(cluster=profile.listed[line])
            self.markers.cursor = 0
        else:
            self.markers.move(0, down, far)

    def back(self) -> bool:
        if super().back():
            return True
        if self.compared_with() != (None, None):
            self._against = self.within = None
        else:
            self.desk.open_soon("alternatives")
        return True

    def _sort_by(self, column: int) -> None:
        order = _ORDER_OF_HEADING.get(self._headings[column].title, _TELLING)
        self._sort(_LOWEST if order == self.order == _HIGHEST else order)

    def _sort(self, order: str) -> None:
        self.order, self.markers.cursor = order, 0

    def action_order(self) -> None:
        self.desk.ask(
            Picker("sort the markers", [(name, "", name) for name in _ORDERS], self._sort)
        )

    def action_against(self) -> None:
        own = self.required
        titles = enumerate(self.scenery.named(own).titles[:MOST_NAMED])
        choices: list[tuple[str, str, int | None]] = [
            (title, "", i) for i, title in titles if i != self.cluster_in_focus()
        ]
        choices.append(("the rest", "all other rows", None))

        def compare(cluster: int | None) -> None:
            self._against, self.markers.cursor = None if cluster is None else (own, cluster), 0

        self.desk.ask(Picker("compare with", choices, compare))

    def action_within(self) -> None:
        own = self.required.name
        names = [key.name for key in self.scenery.label_keys() if key.name != own]
        choices = [*((name, "", name) for name in names), ("nothing", "compare all rows", None)]
        about = "Only rows that share a class there are compared, so its effect drops out."
        self.desk.ask(
            Picker("compare within", choices, partial(setattr, self, "within"), about=about)
        )

    def action_compare(self) -> None:
        own = self.workspace.key_of(self.required)
        if not (choices := [(key.name, "", key) for key in self.keys if key != own]):
            raise InputError("there is no other clustering, and no label")

        def cross_with(key: Key) -> None:
            self.partner, self.pane = key, "cross"

        self.desk.ask(Picker(f"cross {self.required.name} with", choices, cross_with))

    async def action_enter(self) -> None:
        profile = self._required()
        if self.pane != "cross":
            await self.action_inspect()
        elif isinstance(found := self._cross(profile), Cross) and (at := self._cell(found)):
            self.select(found.rows_at(*at))

    async def action_inspect(self) -> None:
        table, name = self.workspace.table, self._marker(self._required()).column
        if not table.columns[table.find(name)].numeric:
            self.pane, self.maximised = "distribution", True
            return
        self.bench.look(focus=(table.find(name),))
        self.colour_by_it()
        await super().action_inspect()
