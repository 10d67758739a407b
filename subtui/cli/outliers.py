"""subtui outliers"""

from pathlib import Path
from typing import Any

import click

from subtui.cli import options
from subtui.cli.running import deliver


@click.command(cls=options.Command)
@options.data
@click.option("--top", metavar="N", help="List this many rows.  [default: 20]")
@options.as_json
@options.output(".csv, .parquet, .json, .svg or .png")
@options.reading
def outliers(data: str, as_json: bool, output: Path | None, force: bool, **given: Any) -> None:
    """List the oddest rows, and the columns that make them odd.

    \b
    subtui outliers samples.csv --top 10
    """
    from subtui.api import outlying

    deliver(
        outlying.OutlierResult,
        lambda meter: outlying.outliers(data, progress=meter, **given),
        [data],
        as_json,
        output,
        force,
    )
