"""subtui describe"""

from typing import Any

import click

from subtui.cli import options, output


@click.command(cls=options.Command)
@options.data
@options.as_json
@options.reading
def describe(data: str, as_json: bool, **given: Any) -> None:
    """Show how a file was read.

    \b
    subtui describe samples.csv
    subtui describe export.txt --sep ';' --decimal , --na=-999
    """
    from subtui.api import describing
    from subtui.export.description import columns_grid, headline

    with output.Meter():
        found = describing.describe(data, **given)
    if as_json:
        output.print_json(found)
        return
    output.say(headline(found), "bold")
    for note in found["notes"]:
        output.say(note)
    output.print_table(*columns_grid(found))
