"""subtui DATA, and subtui demo"""

from typing import Any

import click

from subtui.cli import options
from subtui.files.samples import SAMPLES


@click.command(cls=options.Command, specs=("Scores", "Similarities", "Projections"))
@options.data
@options.screen
@options.searching
@options.reading
def explore(data: str, **given: Any) -> int:
    """Open a table on screen; the word explore can be left out.

    \b
    subtui samples.csv --label species
    zcat big.csv.gz | subtui - --tab ranking
    """
    from subtui.api.exploring import run_app

    return run_app(data, **given).return_code or 0


@click.command(cls=options.Command)
@click.argument("name", type=click.Choice(list(SAMPLES), case_sensitive=False), default="foods")
@options.screen
@options.searching
@options.reading
def demo(name: str, **given: Any) -> int:
    """Open a sample: foods, synthetic, glass or vowel.

    \b
    subtui demo
    subtui demo synthetic --label truth_3d
    """
    from subtui.api.exploring import run_app

    return run_app(SAMPLES[name], **given).return_code or 0
