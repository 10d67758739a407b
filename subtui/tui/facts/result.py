"""What there is to say about one clustering, and about two beside each other."""

from collections import Counter
from collections.abc import Sequence

from subtui.evaluation.evaluate import Evaluation
from subtui.evaluation.matching import KINDS, Link
from subtui.model.text import listed
from subtui.tui.lines import Line, hanging, paragraph
from subtui.tui.pens import BOLD, Pens
from subtui.workspace.study import Study

_LISTED_LINKS = 1000


def verdict_lines(
    study: Study, evaluation: Evaluation | None, wins: Sequence[str], pens: Pens, width: int
) -> list[Line]:
    """What it is best at, what would mislead about it, and its known faults."""
    lines: list[Line] = []
    if wins:
        lines += hanging(("+ ", pens.accent), f"Best by {', '.join(wins)}.", width, pens.text)
    warnings = evaluation.warnings if evaluation else []
    for text in (*warnings, *(each.sentence for each in study.diagnoses)):
        lines += hanging(("! ", pens.share), text, width, pens.text)
    if not study.diagnoses:
        sound = "None of the known faults." if study.clusters else "It has no cluster."
        lines.append([(f"  {sound}", pens.text)])
    return lines


def comparison_lines(
    first: Study, second: Study, links: list[Link], pens: Pens, width: int
) -> list[Line]:
    totals = Counter(link.kind for link in links)
    summary = ", ".join(f"{kind}: {totals[kind]:,}" for kind in KINDS)
    lines = paragraph(summary, width, pens.text | BOLD)
    paired = [link for link in links if link.first and link.second]
    paired.sort(key=lambda link: (KINDS.index(link.kind), -link.likeness))
    for link in paired[:_LISTED_LINKS]:
        sides = (first, link.first), (second, link.second)
        names = " → ".join(listed([study.names[i] for i in own], 6) for study, own in sides)
        share = f"  {link.likeness:.0%} of the rows"
        lines.append([(f"{link.kind:<12}", pens.accent), (names, pens.text), (share, pens.dim)])
    for kind, study in zip(KINDS[-2:], (first, second), strict=True):
        alone = [(*link.first, *link.second)[0] for link in links if link.kind == kind]
        if alone:
            names = listed([study.names[i] for i in alone], 60)
            lines += hanging((f"{kind:<12}", pens.accent), names, width, pens.text)
    return lines
