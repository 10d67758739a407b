"""From lines of text to records of cells, and the separator that does that best."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from subtui.files.numbers import is_empty, marks
from subtui.files.options import MAX_LINE
from subtui.model.errors import InputError

type Record = tuple[int, list[str]]
"""The number of the line on which a record ends, and its cells."""

SEPARATORS = {"tab": "\t", "semicolon": ";", "pipe": "|", "comma": ","}
ALIGNED = {
    "tabs": re.compile(r'"([^"]*)"|([^\t ][^\t]*)'),
    "spaces": re.compile(r'"([^"]*)"|(\S+(?: \S+)*)'),
    "whitespace": re.compile(r'"([^"]*)"|(\S+)'),
}
_COMMENT = re.compile(r"\s*(#(?!N/A|DIV/0|VALUE!|NUM!|REF!|NAME\?|NULL!|\w+$)|//|% )")
_RULE_CHARACTERS, _RULE = re.compile(r"[-=+|:\s]+"), re.compile("[-=]{3}")
_LOOKED_AT = 40  # cells of a line

csv.field_size_limit(MAX_LINE)


def records(
    lines: Iterable[str],
    sep: str,
    with_empty: bool = False,
    is_row: Callable[[list[str]], bool] | None = None,
) -> Iterator[Record]:
    """The lines that hold anything, as cells; `with_empty`, also those of separators alone.

    Given what `is_row`, it refuses a quote that would swallow lines.
    """
    if sep in ALIGNED:
        split = ([a or b.rstrip() for a, b in ALIGNED[sep].findall(line.strip())] for line in lines)
        numbered: Iterable[Record] = enumerate(split, 1)
    else:
        numbered = _quoted_records(lines, sep, is_row)
    for number, cells in numbered:
        if text := "".join(cells).strip():
            if len(text) <= 2 or not _is_rule(cells, text):
                yield number, cells
        elif with_empty and len(cells) > 1:
            yield number, cells


def _quoted_records(
    lines: Iterable[str], sep: str, is_row: Callable[[list[str]], bool] | None
) -> Iterator[Record]:
    taken: list[str] = []

    def taking() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    def stray_quote() -> InputError:
        return InputError(
            f"line {reader.line_num - len(taken) + 1} opens a quote that swallows the lines after "
            'it; close it, or write it twice inside quotes ("6"" nail")'
        )

    reader = csv.reader(taking(), delimiter=sep, skipinitialspace=True)
    try:
        for cells in reader:
            if is_row and len(taken) > 1 and _swallows(taken, sep, is_row):
                raise stray_quote()
            taken.clear()
            yield reader.line_num, cells
    except csv.Error:  # a cell past the limit
        raise stray_quote() from None


def _swallows(lines: list[str], sep: str, is_row: Callable[[list[str]], bool]) -> bool:
    """Whether lines that a quote joins are more than one record with a line break in a cell."""
    try:
        tight = (re.sub(rf'" +(?={re.escape(sep)}|$)', '"', line) for line in lines)
        next(csv.reader(tight, delimiter=sep, skipinitialspace=True, strict=True))
    except csv.Error:  # it never closes, or does so in the middle of a cell
        return any(map(str.strip, lines[1:]))
    return all(is_row(line.split(sep)) for line in lines if line.strip())


def _is_rule(cells: list[str], text: str) -> bool:
    is_drawn = _RULE_CHARACTERS.fullmatch(text) and _RULE.search(text)
    return bool(is_drawn) and any(len(cell.strip()) > 2 for cell in cells)


def is_comment(cells: Sequence[str]) -> bool:
    return bool(_COMMENT.match(cells[0]))


def usual_width(found: Sequence[Record]) -> tuple[int, float]:
    """The commonest number of cells, and the share of records that have it."""
    body = [cells for _, cells in found if not is_comment(cells)] or [c for _, c in found]
    widths = Counter(map(len, body))
    width = max(widths, key=lambda each: (widths[each] * min(each, 2), each))
    return width, widths[width] / len(body)


def find_separator(lines: Sequence[str]) -> str:
    """The separator that gives lines of one width, a header to match, and the most numbers."""
    if named := re.fullmatch(r'"?sep=([^"\r\n])"?\s*', lines[0]):
        return named[1]

    def merit(sep: str) -> float:
        found = list(records(lines, sep))
        if not found:
            return 0
        width, share = usual_width(found)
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
    aligned = list(ALIGNED) if len(lines) > 1 and re.search(r"\S[ \t]+\S", text) else []
    merits = {sep: merit(sep) + (0.03 if sep in present else 0) for sep in present + aligned}
    best = max(merits, key=merits.__getitem__)
    return best if best in text or best in ALIGNED or "," in text else ","
