"""subtui report"""

from pathlib import Path
from typing import Any

import click

from subtui.cli import options
from subtui.cli.output import Meter, note
from subtui.cli.running import saving_if_interrupted


@click.command(cls=options.Command)
@options.data
@options.output(".html", required=True)
@options.clusterings
@options.searching
@options.reading
def report(data: str, output: Path, force: bool, **given: Any) -> None:
    """Write one HTML page about a table or a saved workspace.

    \b
    subtui report samples.csv -o samples.html --cluster proclus
    subtui report samples.subtui -o samples.html
    """
    from subtui.api import reporting

    with saving_if_interrupted(output), Meter() as meter:
        reporting.report(data, output, overwrite=force, progress=meter, **given)
    note(f"saved {output}")
