"""Options that several commands share. Their values are checked in `api.request`."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from subtui.tui.keymap import TABS, VIEWS

type Decorator = Callable[[Any], Any]
_UNITS = {
    "Scores": ("subtui.subspaces.scores", "SCORES"),
    "Similarities": ("subtui.discovery.own", "SIMILARITIES"),
    "Projections": ("subtui.geometry.methods", "METHODS"),
    "Algorithms": ("subtui.algorithms", "ALGORITHMS"),
}


def units(kind: str) -> dict[str, Any]:
    module, name = _UNITS[kind]
    return getattr(import_module(module), name)


class Command(click.Command):
    """Its help ends with the SPECs of some kinds, which are imported only to be shown."""

    def __init__(self, *args: Any, specs: tuple[str, ...] = (), **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.specs = specs

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        from subtui.model.spec import spell

        for kind in self.specs:
            rows = []
            for name, unit in units(kind).items():
                rows.append((name, unit.summary()))
                rows += [(f"  {p.name}={spell(p.default)}", p.help) for p in unit.parameters()]
            with formatter.section(f"{kind}, as name:key=value,..."):
                formatter.write_dl(rows)


def _all(*options: Decorator) -> Decorator:
    def apply(function: Any) -> Any:
        for option in reversed(options):
            function = option(function)
        return function

    return apply


def _columns(name: str, help: str) -> Decorator:
    return click.option(name, multiple=True, metavar="COLUMNS", help=help)


data = click.argument("data", type=click.Path(allow_dash=True, readable=False))
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
force = click.option("--force", is_flag=True, help="Replace the output file if it exists.")
discovering = _all(
    click.option("--unlike", metavar="COLUMN", help="Look past this known grouping."),
    click.option("--clusters", metavar="K", help="Discover exactly this many clusters."),
)
by = click.option(
    "--by",
    metavar="NAME|FILE|SPEC",
    help="A column, alternative, saved clustering, file or algorithm.  [default: alternative_1]",
)
model_only = click.option(
    "--model-only", is_flag=True, help="Put no rows in the .subtui file, only what apply needs."
)
truth = click.option("--truth", metavar="FILE|COLUMN", help="The true clusters.")
prune = _all(
    click.option("--prune", is_flag=True, help="Reduce to a few clusters that keep the coverage."),
    click.option(
        "--keep",
        type=click.FloatRange(0, 1, min_open=True),
        metavar="SHARE",
        help="Prune, and keep only this share of the coverage.",
    ),
)
clusterings = _all(
    click.option("--cluster", multiple=True, metavar="SPEC", help="Run an algorithm or a sweep."),
    click.option("--result", multiple=True, metavar="FILE", help="Import a clustering."),
    truth,
    discovering,
)


def output(formats: str, required: bool = False) -> Decorator:
    kind = click.Path(path_type=Path, readable=False)
    return _all(
        click.option(
            "-o",
            "--output",
            type=kind,
            required=required,
            metavar="FILE",
            help=f"Save as {formats}.",
        ),
        force,
    )


reading = _all(
    _columns("--label", "Known classes: not searched. A comma list; globs are allowed."),
    _columns("--id", "Columns that name the rows."),
    _columns("--columns", "Search only these."),
    _columns("--exclude", "Leave these out."),
    click.option("--where", metavar="EXPR", help="Keep rows, as in 'fat > 10 and kind = nut'."),
    click.option(
        "--derive",
        multiple=True,
        metavar="'NAME = EXPR'",
        help="Add a column, as 'c = log(a / b)'.",
    ),
    click.option("--replicates", metavar="COLUMN", help="Rows with one value here are one unit."),
    click.option("--prepare", metavar="auto|minmax|rank|none", help="How columns are scaled."),
    click.option("--seed", metavar="N", help="Results depend on this alone.  [default: 0]"),
    click.option("--threads", metavar="N", help="[default: all permitted cores]"),
    click.option("--scheduler", metavar="ADDRESS", help="Work on this Dask cluster."),
    click.option("--sep", metavar="CHAR", help="The separator, or 'tab' or 'whitespace'."),
    click.option("--decimal", metavar=".|,", help="The decimal mark."),
    click.option("--header", metavar="LINE|none", help="The line that has the column names."),
    click.option("--na", multiple=True, metavar="TEXT", help="Another spelling of an empty cell."),
    click.option("--encoding", metavar="NAME", help="[default: utf-8]"),
    click.option("--sheet", metavar="NAME", help="Which sheet of a workbook."),
    click.option("--keep-codes", is_flag=True, help="Take a far 99 or -999 as a number."),
    click.option("--transpose", is_flag=True, help="The samples are the file's columns."),
    click.option(
        "--with", "with_", multiple=True, metavar="FILE", help="Join labels by identifier."
    ),
)
searching = _all(
    click.option(
        "--score", metavar="SPEC", help="What makes a subspace good.  [default: structure]"
    ),
    click.option("--budget", metavar="N", help="Score at most this many subspaces."),
    click.option("--sample", metavar="ROWS|all", help="Score on this many rows.  [default: 1500]"),
    click.option("--groups", metavar="N", help="[default: up to 12]"),
    click.option(
        "--similarity", metavar="SPEC", help="What groups subspaces.  [default: topology]"
    ),
)
screen = _all(
    click.option(
        "--tab",
        type=click.Choice(list(dict.fromkeys([*VIEWS, *TABS])), case_sensitive=False),
        metavar="NAME",
        help=", ".join(VIEWS),
    ),
    by,
    click.option("--x", metavar="COLUMN", help="Open on a plot with this column across."),
    click.option("--y", metavar="COLUMN", help="And with this one up."),
    click.option("--colour", metavar="COLUMN", help="Colour the rows by a column or a clustering."),
    click.option("--projection", metavar="SPEC", help="For three or more columns.  [default: mds]"),
    click.option(
        "--theme", type=click.Choice(["dark", "light", "16", "mono"]), help="The colours."
    ),
    click.option("--ascii", is_flag=True, help="Draw without braille or line characters."),
)
