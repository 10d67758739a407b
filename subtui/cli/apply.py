"""subtui apply"""

from pathlib import Path
from typing import Any

import click

from subtui.cli import options
from subtui.cli.running import deliver


@click.command(cls=options.Command)
@click.argument("saved", type=click.Path(readable=False))
@options.data
@options.as_json
@options.output(".csv, .parquet or .json")
@options.reading
def apply(
    saved: str, data: str, as_json: bool, output: Path | None, force: bool, **given: Any
) -> None:
    """Label new rows by the alternatives saved in a workspace.

    \b
    subtui discover 2026.csv -o model.subtui
    subtui apply model.subtui 2027.csv -o labels.csv
    """
    from subtui.api import applying

    deliver(
        applying.Applied,
        lambda _: applying.apply(saved, data, **given),
        [saved, data],
        as_json,
        output,
        force,
    )
