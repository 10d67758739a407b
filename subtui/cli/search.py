"""subtui search"""

from pathlib import Path
from typing import Any

import click

from subtui.cli import options
from subtui.cli.output import note
from subtui.cli.running import deliver


@click.command(cls=options.Command, specs=("Scores", "Similarities"))
@options.data
@options.as_json
@options.output(".subtui, .json, .csv, .svg or .png")
@options.searching
@options.reading
def search(data: str, as_json: bool, output: Path | None, force: bool, **given: Any) -> None:
    """Find and group the interesting subspaces.

    \b
    subtui search samples.csv --groups 6 -o samples.subtui
    subtui search samples.csv --score surfing:k=10,noise=0 --prepare minmax --json
    """
    from subtui.api import searching

    result = deliver(
        searching.SearchResult,
        lambda meter: searching.search(data, progress=meter, **given),
        [data],
        as_json,
        output,
        force,
    )
    for text in result.hierarchy.found.notes:
        note(text)
