"""subtui cross"""

from pathlib import Path
from typing import Any

import click

from subtui.cli import options
from subtui.cli.running import deliver


@click.command(cls=options.Command)
@options.data
@click.argument("first")
@click.argument("second")
@options.as_json
@options.output(".csv, .parquet, .json, .svg or .png")
@options.discovering
@options.reading
def cross(data: str, as_json: bool, output: Path | None, force: bool, **given: Any) -> None:
    """Cross two clusterings in a table of counts.

    Each is a column, an alternative, a saved clustering, a file or a SPEC.

    \b
    subtui cross samples.csv alternative_1 species
    """
    from subtui.api import crossing

    deliver(
        crossing.CrossResult,
        lambda meter: crossing.cross(data, progress=meter, **given),
        [data, given["first"], given["second"]],
        as_json,
        output,
        force,
    )
