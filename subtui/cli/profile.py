"""subtui profile"""

from pathlib import Path
from typing import Any

import click

from subtui.cli import options
from subtui.cli.running import deliver


@click.command(cls=options.Command)
@options.data
@options.by
@click.option("--select", metavar="EXPR", help="Profile the rows that pass this filter instead.")
@click.option("--against", metavar="CLUSTER", help="Compare with this one, and not with the rest.")
@click.option("--within", metavar="COLUMN", help="Compare only rows that are alike in this column.")
@click.option("--top", metavar="N", help="Markers of each cluster.  [default: 5; in a file, all]")
@click.option("--plot", multiple=True, metavar="COLUMNS", help="Draw these, and not the heatmap.")
@options.as_json
@options.output("markers (.csv, .parquet), .json, .subtui, .svg or .png")
@options.discovering
@options.reading
def profile(data: str, as_json: bool, output: Path | None, force: bool, **given: Any) -> None:
    """Show the columns that mark each cluster.

    \b
    subtui profile samples.csv
    subtui profile samples.csv --by species -o markers.csv
    subtui profile samples.csv --by sex --within species
    subtui profile samples.csv --by kmeans:k=3 --against 0 -o heatmap.svg
    """
    from subtui.api import profiling

    if given["plot"] and not (output and output.suffix.lower() in (".svg", ".png")):
        raise click.UsageError("--plot draws a figure, so it needs -o with a .svg or .png file")
    deliver(
        profiling.ProfileResult,
        lambda meter: profiling.profile(data, progress=meter, **given),
        [data, given["by"]],
        as_json,
        output,
        force,
    )
