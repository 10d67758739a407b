"""subtui apply"""

from pathlib import Path
from typing import Any

import click

from subtui.cli import options
from subtui.cli.output import note
from subtui.cli.running import deliver


@click.command(cls=options.Command)
@click.argument("saved", type=click.Path(readable=False))
@options.data
@options.as_json
@options.output(".csv, .parquet or .json")
@click.option("--allow-shift", is_flag=True, help="Go on if a column has shifted or changed unit.")
@options.reading
def apply(
    saved: str, data: str, as_json: bool, output: Path | None, force: bool, **given: Any
) -> None:
    """Label new rows by the clusterings saved in a workspace.

    \b
    subtui discover 2026.csv -o model.subtui
    subtui apply model.subtui 2027.csv -o labels.csv
    """
    from subtui.api import applying

    result = deliver(
        applying.Applied,
        lambda _: applying.apply(saved, data, **given),
        [saved, data],
        as_json,
        output,
        force,
    )
    for text in result.notes:
        note(text)
