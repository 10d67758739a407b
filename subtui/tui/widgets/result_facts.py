"""What there is to say about one clustering, and about two beside each other."""

from collections import Counter

from subtui.evaluation.criteria import CRITERIA
from subtui.evaluation.matching import KINDS, Link
from subtui.model.text import figure, listed
from subtui.tui.canvas import Canvas, Line
from subtui.tui.theme import BOLD
from subtui.tui.widgets.details import heading
from subtui.tui.widgets.lister import hanging, paragraph
from subtui.workspace.study import Study

_LISTED_LINKS = 1000


def criteria_lines(study: Study, canvas: Canvas) -> list[Line]:
    theme, lines = canvas.theme, list[Line]()
    for each in study.diagnoses:
        lines += hanging(("! ", theme.share), each.sentence, canvas.width - 1, theme.text)
    sound = "None of the known faults." if study.clusters else "It has no cluster."
    lines = lines or [[(sound, theme.text)]]
    lines += [[], heading("Criteria (means over the clusters)", theme)]
    for name, about in CRITERIA.items():
        lead = f"{name.replace('_', ' '):<21}{figure(study.quality.overall[name]):>6} "
        about = about if canvas.width > 110 else about.split(":")[0]
        lines.append([(lead, theme.text), (about, theme.dim)])
    return lines


def comparison_lines(first: Study, second: Study, links: list[Link], canvas: Canvas) -> list[Line]:
    theme, totals = canvas.theme, Counter(link.kind for link in links)
    summary = ", ".join(f"{kind}: {totals[kind]:,}" for kind in KINDS)
    lines = paragraph(summary, canvas.width, theme.text | BOLD)
    paired = [link for link in links if link.first and link.second]
    paired.sort(key=lambda link: (KINDS.index(link.kind), -link.likeness))
    for link in paired[:_LISTED_LINKS]:
        sides = (first, link.first), (second, link.second)
        names = " → ".join(listed([study.names[i] for i in own], 6) for study, own in sides)
        share = f"  {link.likeness:.0%} of the rows"
        lines.append([(f"{link.kind:<12}", theme.accent), (names, theme.text), (share, theme.dim)])
    for kind, study in zip(KINDS[-2:], (first, second), strict=True):
        alone = [(*link.first, *link.second)[0] for link in links if link.kind == kind]
        if alone:
            names = listed([study.names[i] for i in alone], 60)
            lines += hanging((f"{kind:<12}", theme.accent), names, canvas.width, theme.text)
    return lines
