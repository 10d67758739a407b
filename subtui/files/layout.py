"""Find a text table's separator and header from its first lines."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from subtui.files.numbers import is_empty, marks
from subtui.files.options import MAX_LINE, check_size
from subtui.model.errors import InputError

Record = tuple[int, list[str]]
"""The number of the line on which a record ends, and its cells."""

SEPARATORS = {"tab": "\t", "semicolon": ";", "pipe": "|", "comma": ","}
_ALIGNED = {
    "tabs": re.compile(r'"([^"]*)"|([^\t ][^\t]*)'),
    "spaces": re.compile(r'"([^"]*)"|(\S+(?: \S+)*)'),
    "whitespace": re.compile(r'"([^"]*)"|(\S+)'),
}
_COMMENT = re.compile(r"\s*(#(?!N/A|DIV/0|VALUE!|NUM!|REF!|\w+$)|//|% )")
_RULE = re.compile(r"[-=+|:\s]*[-=]{3}[-=+|:\s]*")
_LOOKED_AT = 40  # cells of a line

csv.field_size_limit(MAX_LINE)


@dataclass(frozen=True)
class Layout:
    """`skip` lines come before the data, of which `sample` is the first records."""

    names: list[str]
    skip: int
    sample: list[list[str]]
    notes: list[str]


def records(lines: Iterable[str], sep: str, with_empty: bool = False) -> Iterator[Record]:
    """The lines that hold anything, as cells; `with_empty`, also those of separators alone."""
    if sep in _ALIGNED:
        split = (
            [a or b.rstrip() for a, b in _ALIGNED[sep].findall(line.strip())] for line in lines
        )
        numbered: Iterable[Record] = enumerate(split, 1)
    else:
        reader = csv.reader(lines, delimiter=sep, skipinitialspace=True)
        numbered = ((reader.line_num, cells) for cells in reader)
    for number, cells in numbered:
        if text := "".join(cells).strip():
            if len(text) <= 2 or not _is_rule(cells, text):
                yield number, cells
        elif with_empty and len(cells) > 1:
            yield number, cells


def _is_rule(cells: list[str], text: str) -> bool:
    return bool(_RULE.fullmatch(text)) and any(len(cell.strip()) > 2 for cell in cells)


def is_comment(cells: Sequence[str]) -> bool:
    return bool(_COMMENT.match(cells[0]))


def _usual_width(found: Sequence[Record]) -> tuple[int, float]:
    """The commonest number of cells, and the share of records that have it."""
    body = [cells for _, cells in found if not is_comment(cells)] or [c for _, c in found]
    widths = Counter(map(len, body))
    width = max(widths, key=lambda each: (widths[each] * min(each, 2), each))
    return width, widths[width] / len(body)


def find_separator(lines: Sequence[str]) -> str:
    """The separator that gives lines of one width, a header to match, and the most numbers."""
    if named := re.fullmatch(r'"?sep=(.)"?\s*', lines[0]):
        return named[1]

    def merit(sep: str) -> float:
        found = list(records(lines, sep))
        if not found:
            return 0
        width, share = _usual_width(found)
        last = [cells[:_LOOKED_AT] for _, cells in found[-20:]]
        numbers = sum(bool(marks(cell)) for cells in last for cell in cells)
        filled = sum(not is_empty(cell) for cells in last for cell in cells)
        numeric = numbers / max(filled, 1)
        if width == 1:
            return share * numeric * (1.3 if marks(found[0][1][0]) else 1.6)
        headed = any(len(cells) == width and not marks(cells[-1]) for _, cells in found[:20])
        return share * (0.5 + numeric + 0.2 * headed)

    text = "".join(lines)
    present = [sep for sep in SEPARATORS.values() if sep in text or sep == ";"]
    aligned = list(_ALIGNED) if len(lines) > 1 and re.search(r"\S[ \t]+\S", text) else []
    merits = {sep: merit(sep) + (0.03 if sep in present else 0) for sep in present + aligned}
    best = max(merits, key=merits.__getitem__)
    return best if best in text or best in _ALIGNED or "," in text else ","


def find_layout(found: Sequence[Record], header: int | None) -> Layout:
    """Where the names and the data are. `header` is the names' line, 0 for none."""
    width, _ = _usual_width(found)
    check_size(0, width)
    if header:
        at = next((i for i, (line, _) in enumerate(found) if line >= header), None)
        if at is None:
            raise InputError(f"--header {header} is past the lines that a header can be on")
        start = at + 1
    else:
        start, at = _find_start(found, width)
        if header == 0:
            start, at = (start if at is None else at), None
    notes = []
    if above := start if at is None else at:
        notes.append(f"skipped {above} line(s) of title or comments")
    if at is None:
        names = [f"column{j + 1}" for j in range(width)]
        notes.append("no header, so the columns are numbered (--header 1 overrides)")
    else:
        names = list(found[at][1])
        if len(names) > width and names[0].strip() == "#":
            del names[0]
        names[0] = re.sub(r"^#\s*(?=\S)(?!of )", "", names[0])
        if len(names) == width - 1:  # an unnamed index, as R writes it, or a trailing separator
            trailing = not any(cells[-1].strip() for _, cells in found[start:])
            names.insert(width if trailing else 0, "")
        names += [""] * (width - len(names))
        if start > at + 1:
            notes.append(f"skipped {start - at - 1} line(s) of units or comments under the header")
    skip = found[start - 1][0] if start else 0
    return Layout(names, skip, [cells for _, cells in found[start:]], notes)


def _find_start(found: Sequence[Record], width: int) -> tuple[int, int | None]:
    """The first record of data, and the header's record if there is one."""
    rows = [cells for _, cells in found]
    full = [cells for cells in rows if len(cells) == width and not is_comment(cells)]
    body = full[max(1, len(full) - 30) :] or full
    numeric = [
        j
        for j in range(min(width, 10 * _LOOKED_AT))
        if 2 * sum(bool(marks(cells[j])) for cells in body)
        > sum(not is_empty(cells[j]) for cells in body)
    ]
    usual = min((sum(bool(cell.strip()) for cell in cells) for cells in body), default=width)

    def filled(cells: list[str]) -> int:
        return len({cell.strip() for cell in cells} - {""})

    def words(cells: list[str]) -> int:
        return sum(not marks(cells[j]) and not is_empty(cells[j]) for j in numeric)

    def is_data(cells: list[str]) -> bool:
        if len(cells) != width or is_comment(cells):
            return False
        numbers = sum(bool(marks(cells[j])) for j in numeric)
        padded_title = 2 * sum(bool(cell.strip()) for cell in cells) < usual
        return numbers > words(cells) and not padded_title

    first = next((i for i, cells in enumerate(rows) if is_data(cells)), None)
    if first is None:
        at = next((i for i, cells in enumerate(rows) if len(cells) == width), 0)
        return at + 1, at
    above = [
        i
        for i, cells in enumerate(rows[:first])
        if len(cells) >= max(width - 1, min(width, 2))
        and 2 * filled(cells) >= min(width, usual)
        and (len(cells) <= width or cells[0].strip() == "#" or not cells[-1].strip())
    ]
    if above:
        plain = [i for i in above if not is_comment(rows[i]) and len(rows[i]) == width]
        most = max((filled(rows[i]) for i in plain), default=0)
        at = next((i for i in plain if filled(rows[i]) == most), above[-1])
        if width <= 2 and plain:  # a title is as wide as the header
            at = plain[-1]
        start = at + 1
        while start < first and (len(rows[start]) != width or words(rows[start])):
            start += 1
        return start, at
    named = words(rows[first]) or (not rows[first][0].strip() and all(c[0].strip() for c in body))
    if named or (_counts_up(rows[first], numeric) and not _counts_up(body[-1], numeric)):
        return first + 1, first
    return first, None


def _counts_up(cells: list[str], numeric: list[int]) -> bool:
    """Whether the cells look like years, wavelengths or positions."""
    try:
        values = [float(cells[j]) for j in numeric]
    except ValueError:
        return False
    steps = {round(b - a, 6) for a, b in pairwise(values)}
    rising = len(values) >= 8 and min(steps) > 0
    return rising or (steps == {1} and (len(values) > 2 or cells[numeric[0]] == "0"))
