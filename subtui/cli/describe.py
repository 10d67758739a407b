"""subtui describe"""

from typing import Any

import click

from subtui.cli import options, output
from subtui.model.text import count, digits_for, number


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

    found = describing.describe(data, **given)
    if as_json:
        output.print_json(found)
        return
    columns = found["columns"]
    searched = sum(column["role"] == "feature" for column in columns)
    size = f"{count(found['rows'], 'row')}, {count(len(columns), 'column')}"
    output.say(f"{found['name']}: {size}, {searched:,} searched", "bold")
    for note in found["notes"]:
        output.say(note)
    header = ["column", "role", ">empty", ">min", ">max", ">mean", "why, or preparation"]
    output.print_table(header, map(_row, columns))


def _row(column: dict[str, Any]) -> list[str]:
    figures = ["", "", ""]
    if column["min"] is not None:
        digits = digits_for(column["min"], column["max"])
        figures = [number(column[key], digits) for key in ("min", "max", "mean")]
    remarks = [*column["notes"], column["preparation"] or column["reason"]]
    return [column["name"], column["role"], f"{column['missing']:,}", *figures, "; ".join(remarks)]
