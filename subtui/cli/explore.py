"""subtui DATA, and subtui demo"""

from typing import Any

import click

from subtui.cli import options
from subtui.files.samples import SAMPLES, USE_CASES


@click.command(cls=options.Command, specs=("Scores", "Similarities", "Projections", "Algorithms"))
@options.data
@options.screen
@options.clusterings
@options.searching
@options.reading
@click.pass_obj
def explore(keys: dict[str, str] | None, data: str, **given: Any) -> int:
    """Open a table or a saved workspace on screen.

    The word explore can be left out.

    \b
    subtui samples.csv --label species
    zcat big.csv.gz | subtui - --tab ranking
    subtui samples.csv --cluster clique:tau=0.2 --tab coverage
    subtui saved.subtui
    """
    from subtui.api.exploring import run_app

    return run_app(data, given | {"keys": keys}).return_code or 0


@click.command(cls=options.Command)
@click.argument(
    "name",
    metavar="[NAME]",
    type=click.Choice(list(SAMPLES), case_sensitive=False),
    default="foods",
)
@options.screen
@options.clusterings
@options.searching
@options.reading
@click.pass_obj
def demo(keys: dict[str, str] | None, name: str, **given: Any) -> int:
    """Open a sample: foods, synthetic, glass or vowel.

    Glass and vowel open with the clusterings of the SubEval paper.

    \b
    subtui demo
    subtui demo synthetic --label truth_3d
    """
    from subtui.api.exploring import run_app

    if name in USE_CASES and not (given["cluster"] or given["result"]):
        spec, classes = USE_CASES[name]
        given |= {"cluster": [spec], "truth": given["truth"] or classes}
    return run_app(SAMPLES[name], given | {"keys": keys}).return_code or 0
