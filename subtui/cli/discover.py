"""subtui discover"""

from pathlib import Path
from typing import Any

import click

from subtui.cli import options
from subtui.cli.output import note
from subtui.cli.running import deliver


@click.command(cls=options.Command)
@options.data
@options.as_json
@options.output("labels (.csv, .parquet), .subtui, .json, .svg or .png")
@options.model_only
@options.discovering
@click.option("--levels", is_flag=True, help="Add coarser and finer labels to -o and --json.")
@click.option("--verbose", is_flag=True, help="Say what was tried, and why it was kept or dropped.")
@options.reading
def discover(
    data: str,
    as_json: bool,
    output: Path | None,
    force: bool,
    model_only: bool,
    verbose: bool,
    **given: Any,
) -> None:
    """Find and explain the ways in which the rows cluster.

    \b
    subtui discover samples.csv
    subtui discover samples.csv -o labels.csv
    subtui discover samples.csv --clusters 4
    subtui discover samples.csv --unlike species --json
    """
    from subtui.api import discovering

    result = deliver(
        discovering.DiscoveryResult,
        lambda meter: discovering.discover(data, progress=meter, **given),
        [data],
        as_json,
        output,
        force,
        model_only,
    )
    for text in result.discovery.notes:
        note(text)
    for text in result.discovery.reasons if verbose else ():
        note(text)
