"""Where a sheet has its names and its rows, going by its first lines."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from subtui.files.likeness import Likeness, Line
from subtui.files.numbers import is_word, marks
from subtui.files.options import check_size
from subtui.files.records import Record, is_comment, usual_width
from subtui.model.errors import InputError

_MOST_HEADER_LINES = 4  # of names, descriptions and units; more are facts about the columns
_LEAST_TELLING = 3  # columns of numbers, and rows, for a line of words to be a second header
_NUMBERED = re.compile(r"\W*((col(umn)?|field)\W*)?\d+\b", re.IGNORECASE)
# A phrase whose words happen to be as many as the columns, or a line of keys and values.
_PROSE = re.compile(
    r"\t(the|of|and|with|is|are|was|this)\t|(ed|en)\t(by|from|on|at|in|for)\t|:\t", re.IGNORECASE
)


@dataclass(frozen=True)
class Layout:
    """`skip` lines come before the rows, of which `sample` is the first.

    `header` has the lines of names, and `under_header` those of units and the like.
    """

    names: list[str]
    skip: int
    sample: list[Line]
    notes: list[str]
    likeness: Likeness
    header: Sequence[Line] = ()
    under_header: Sequence[Line] = ()

    def is_no_row(self, line: Line) -> bool:
        """Whether a line among the rows is a comment, or the header once more."""
        if line in self.header or line in self.under_header:
            return True
        if not is_comment(line) or self.likeness.is_row_named_like_comment(line):
            return False
        return len(line) != len(self.names) or not any(map(marks, line))


def find_layout(found: Sequence[Record], header: int | None) -> Layout:
    """`header` is the line that the user says the names are on, or 0 for none."""
    width, _ = usual_width(found)
    check_size(0, width)
    lines = [cells for _, cells in found]
    like = Likeness(lines, width)
    if header:
        at = next((i for i, (number, _) in enumerate(found) if number >= header), None)
        if at is None:
            raise InputError(f"--header {header} is past the lines that a header can be on")
        named, start = [at], at + 1
    else:
        named, start = _find_header(found, like)
        if header == 0:
            named, start = [], min([*named, start])
    notes, under = [], []
    if above := min([*named, start]):
        notes.append(f"skipped {above} line(s) of title or comments")
    if named:
        names = _joined([_as_names(lines[i], width, lines[start:]) for i in named], like)
        under = [lines[i] for i in range(named[0], start) if i not in named]
    else:
        names = [f"column{j + 1}" for j in range(width)]
        notes.append("no header, so the columns are numbered (--header 1 overrides)")
    if not header and len(named) == 1 and _is_all_numbers(lines[named[0]], like):
        notes.append(
            f"the numbers on line {found[named[0]][0]} are names (--header none overrides)"
        )
    if len(named) > 1:
        notes.append(f"joined the names of {len(named)} lines")
    if under:
        notes.append(
            f"skipped {len(under)} line(s) under the header that are unlike the rows, as "
            f"{' '.join(under[0]).strip()[:30]!r}; --header {found[named[0]][0]} keeps them"
        )
    skip = found[start - 1][0] if start else 0
    return Layout(names, skip, lines[start:], notes, like, [lines[i] for i in named], under)


def _is_all_numbers(line: Line, like: Likeness) -> bool:
    return like.is_measured(line) and not like.words(line)


def _as_names(line: Line, width: int, rows: Sequence[Line]) -> list[str]:
    names = line[1:] if len(line) > width and line[0].strip() == "#" else list(line)
    names[0] = re.sub(r"^#\s*(?=\S)(?!of )", "", names[0])
    if len(names) == width - 1:  # an unnamed index, as R writes it, or a trailing separator
        is_trailing = not any(row[-1].strip() for row in rows)
        names.insert(width if is_trailing else 0, "")
    return names + [""] * (width - len(names))


def _joined(lines: Sequence[Line], like: Likeness) -> list[str]:
    """A name in an upper line stands over the empty cells to its right."""
    if len(lines) == 1:
        return lines[0]
    parts: list[dict[str, None]] = [{} for _ in lines[0]]
    for depth, line in enumerate(lines):
        cells = [cell.strip() for cell in line[: len(parts)]]
        if any(like.filled(lower) > 1 for lower in lines[depth + 1 :]):
            spanned = accumulate(cells[1:], _own_or_left)
            cells[1:] = (
                name if any(lower[j].strip() for lower in lines[depth + 1 :]) else cells[j]
                for j, name in enumerate(spanned, 1)
            )
        for own, cell in zip(parts, cells, strict=True):
            own[cell] = None
    return [" ".join(filter(None, own)) for own in parts]


def _own_or_left(left: str, own: str) -> str:
    return own or left


def _find_header(found: Sequence[Record], like: Likeness) -> tuple[list[int], int]:
    """The records that have names, and the first that is a row."""
    lines = like.lines
    first = next((i for i, line in enumerate(lines) if like.is_measured(line)), None)
    if first is None:
        at = next((i for i, line in enumerate(lines) if len(line) == like.width), 0)
        return [at], at + 1
    if (wider := _wider_header(found, like, first)) is not None:
        return [wider], wider + 1
    if (later := _later_header(found, like, first)) is not None:
        return [later], _first_row(later + 1, like)
    if block := _header_block(found, like, first):
        named = _naming_lines(found, block, like)
        return _with_further_names(named, _first_row(named[-1] + 1, like), like)
    line = lines[first]
    is_counting = like.counts_up(line) and not like.counts_up(like.body[-1])
    has_names = like.words(line) and not _is_plain_row(line, like)
    if has_names or like.lacks_name(line) or is_counting or like.is_axis(line):
        return [first], first + 1
    while first and len(lines[first - 1]) == like.width and _is_plain_row(lines[first - 1], like):
        first -= 1
    return [], first


def _is_plain_row(line: Line, like: Likeness) -> bool:
    """Whether each of its words is one that rows have in place of a number."""
    words = [j for j in like.numeric if is_word(line[j])]
    if not words or not all(like.is_familiar(line[j], j) for j in words):
        return False
    others = (row for row in like.lines if row is not line and like.is_measured(row))
    return not like.is_measured(line) or any(like.words(row) for row in others)


def _first_row(start: int, like: Likeness) -> int:
    """Lines of units and comments are passed over; a line that resembles the rows is one."""
    for i, line in enumerate(like.lines[start:], start):
        if is_comment(line):
            is_row = len(line) == like.width and like.familiar(line).get(0, False)
            is_row = is_row or like.is_row_named_like_comment(line)
        elif len(line) != like.width:
            is_row = any(map(marks, line)) or like.familiar(line).get(0, False)
        else:
            is_row = like.is_measured(line) or not like.words(line) or like.resembles_rows(line)
        if is_row:
            return i
    return len(like.lines)


def _are_names(line: Sequence[str], like: Likeness) -> bool:
    """Whether it tells the columns of numbers apart."""
    names = {line[j].strip() for j in like.numeric} - {""}
    return len(names) == len(like.numeric)


def _later_header(found: Sequence[Record], like: Likeness, first: int) -> int | None:
    """A line of names further down, if the numbers above it are only facts about the table."""
    lines, enough = like.lines, _LEAST_TELLING
    seen = [[cell.strip().casefold() for cell in line] for line in lines[:first]]
    for i in range(len(lines) - enough - 1, first, -1):
        line = lines[i]
        if len(line) != like.width or is_comment(line) or len(like.numeric) < 2:
            continue
        is_all_words = all(is_word(line[j]) for j in like.numeric) and _are_names(line, like)
        if not is_all_words or like.resembles_rows(line):
            continue
        if [cell.strip().casefold() for cell in line] in seen:
            continue
        above, below = (sum(map(like.is_measured, part)) for part in (lines[:i], lines[i:]))
        if below < enough:
            continue
        has_names_above = any(len(each) == like.width for each in lines[:first])
        if 2 * above < i - above or (not has_names_above and above < min(below, enough)):
            return i
        if len(like.numeric) >= enough:
            top = next((number for number, each in found if len(each) == like.width), 1)
            raise InputError(
                f"line {found[i][0]} looks like a header, but there are rows above it; say "
                f"--header {found[i][0]} to start there, or --header {top} to read it as a row"
            )
    return None


def _wider_header(found: Sequence[Record], like: Likeness, first: int) -> int | None:
    """A line of more names than most rows have cells, since those leave off their empty ends."""
    lines = like.lines
    for i, line in enumerate(lines[:-1]):
        if _distinct(line) <= like.width or is_comment(line) or _is_prose(line):
            continue
        if not all(map(is_word, line)) or not any(map(marks, lines[i + 1])):
            continue
        below = [row for row in lines[i + 1 :] if not is_comment(row)]
        if sum(map(like.is_measured, below)) <= sum(map(like.is_measured, lines[:i])):
            continue
        has_full_row = any(len(row) == len(line) and any(map(marks, row)) for row in below)
        if i < first and has_full_row and max(map(len, below)) == len(line):
            return i
        if i > first:
            raise InputError(
                f"line {found[i][0]} looks like a header, but has more cells than the rows; say "
                f"--header {found[i][0]} to start there, or quote cells that hold the separator"
            )
    return None


def _could_be_header(line: Line, like: Likeness) -> bool:
    width = like.width
    is_wide_enough = len(line) >= max(width - 1, min(width, 2))
    fits = len(line) <= width or line[0].strip() == "#" or not line[-1].strip()
    if not is_wide_enough or not fits or _is_prose(line):
        return False
    if is_comment(line):
        return not any(map(marks, line))
    return 2 * _distinct(line) >= min(width, like.least_filled) or (
        len(line) == width and like.filled(line[1:]) > 1
    )


def _is_prose(line: Line) -> bool:
    cells = [cell.strip() for cell in line]
    are_all_keys = all(cell.endswith(":") for cell in cells if cell)
    return not are_all_keys and bool(_PROSE.search("\t" + "\t".join(cells) + "\t"))


def _is_listed(i: int, lines: Sequence[Line]) -> bool:
    """Whether it is one of several numbered comments, as in a legend of the columns."""

    def is_numbered(line: Line) -> bool:
        return is_comment(line) and bool(_NUMBERED.match(" ".join(line)))

    return is_numbered(lines[i]) and sum(map(is_numbered, lines[max(i - 1, 0) : i + 2])) > 1


def _distinct(line: Line) -> int:
    return len({cell.strip() for cell in line} - {""})


def _header_block(found: Sequence[Record], like: Likeness, first: int) -> list[int]:
    """The header's lines: the last run of likely ones that can name the columns."""
    lines = like.lines
    likely = [
        i for i in range(first) if _could_be_header(lines[i], like) and not _is_listed(i, lines)
    ]
    plain = [i for i in likely if not is_comment(lines[i]) and len(lines[i]) == like.width]
    if plain and _is_plain_row(lines[plain[0]], like):
        return []
    plain = plain[:1] + [i for i in plain[1:] if not _is_row_under(i, plain, like)]
    if not plain or like.width <= 2:  # a title is then as wide as the header
        return (plain or likely)[-1:]
    runs = [[plain[0]]]
    for i in plain[1:]:
        between = lines[runs[-1][-1] + 1 : i]
        has_gap = found[i][0] - found[i - 1][0] > 1 + "".join(lines[i]).count("\n")
        if has_gap or not all(map(is_comment, between)):
            runs.append([])
        runs[-1].append(i)
    whole = [run for run in runs if any(_distinct(lines[i]) == like.width for i in run)]
    return (whole or [max(reversed(runs), key=lambda run: _most_distinct(run, lines))])[-1]


def _most_distinct(run: list[int], lines: Sequence[Line]) -> int:
    return max(_distinct(lines[i]) for i in run)


def _is_row_under(i: int, plain: list[int], like: Likeness) -> bool:
    """Whether it is a row without measurements, or follows one."""
    has_header_above = any(like.words(like.lines[k]) for k in plain if k < i)
    return has_header_above and _first_row(i, like) == i


def _naming_lines(found: Sequence[Record], block: list[int], like: Likeness) -> list[int]:
    """One line if that is enough; otherwise the fewest that together tell the columns apart."""
    lines = like.lines
    if len(block) == 1:
        return block
    best = max(block, key=lambda i: _distinct(lines[i]))
    if len(block) > _MOST_HEADER_LINES and _distinct(lines[block[-1]]) == like.width:
        return block[-1:]
    if _are_names(lines[best], like):
        return [best]
    varied = [i for i in block if len({lines[i][j].strip() for j in like.numeric}) > 1]
    for size in range(2, len(varied) + 1):
        for start in range(len(varied) - size + 1):
            chosen = varied[start : start + size]
            if best in chosen and _are_names(_joined([lines[i] for i in chosen], like), like):
                return chosen
    if len(block) > _MOST_HEADER_LINES:
        raise InputError(
            f"none of lines {found[block[0]][0]} to {found[block[-1]][0]} names every column; say "
            f"which is the header, as --header {found[best][0]}"
        )
    return [best]


def _with_further_names(named: list[int], start: int, like: Likeness) -> tuple[list[int], int]:
    """The header may go on with numbers, such as doses, and with a name for the first column."""
    lines = like.lines

    def names(chosen: list[int]) -> list[str]:
        return _joined([_as_names(lines[i], like.width, lines[start:]) for i in chosen], like)

    if start == named[-1] + 1 < len(lines) and len(lines[start]) == like.width:
        is_needed = not _are_names(names(named), like) and like.lacks_name(lines[start])
        if is_needed and _are_names(names([*named, start]), like):
            named, start = [*named, start], start + 1
    if len(named) > 1 and start < len(lines) and len(line := lines[start]) == like.width:
        is_index_name = like.filled(line) == 1 and like.familiar(line).get(0) is False
        if is_index_name:
            named, start = [*named, start], start + 1
    return named, start
