"""subtui edit"""

from pathlib import Path
from typing import Any

import click

from subtui.cli import options
from subtui.cli.running import deliver


def _pair(name: str, metavar: str, help: str) -> options.Decorator:
    return click.option(name, nargs=2, multiple=True, metavar=metavar, help=help)


@click.command(cls=options.Command)
@options.data
@options.by
@_pair("--rename", "CLUSTER NAME", "Give a cluster another name.")
@click.option("--split", multiple=True, metavar="CLUSTER", help="Discover its parts.")
@click.option("--parts", type=click.IntRange(2), metavar="K", help="Split into exactly this many.")
@_pair("--move", "EXPR CLUSTER", "Put the rows that pass a filter into a cluster, or a new one.")
@_pair("--merge", "CLUSTER CLUSTER", "Make two clusters one.")
@options.as_json
@options.output(".subtui, labels (.csv, .parquet), .json, .svg or .png")
@options.model_only
@options.discovering
@options.reading
def edit(
    data: str,
    parts: int | None,
    as_json: bool,
    output: Path | None,
    force: bool,
    model_only: bool,
    **given: Any,
) -> None:
    """Rename, split and merge clusters, and move rows.

    A cluster goes by its name or number. The steps come in the order listed here, and each repeats.

    \b
    subtui edit samples.csv --rename 0 small --merge 1 2 -o named.subtui
    subtui edit samples.csv --by species --move 'mass > 5000' heavy -o labels.csv
    """
    from subtui.api import editing

    given |= {name: dict(given[name]) for name in ("rename", "move")}
    given["split"] = dict.fromkeys(given["split"], parts)
    deliver(
        editing.Edited,
        lambda meter: editing.edit(data, progress=meter, **given),
        [data, given["by"]],
        as_json,
        output,
        force,
        model_only,
    )
