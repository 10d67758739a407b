"""How many members some sets share with each of a block of others, a member at a time.

Each number has a line of bits, one for each set of the block that holds it. Adding up the lines of
a set's members gives its counts with the whole block. The sum is by carry-save adders, so a member
costs a few bitwise operations for all of the block.
"""

import numpy as np
from numpy import uint64, uintp

from subtui.kernels.jit import helper, kernel
from subtui.model.arrays import Array

WORDS = 4  # of a line: an AVX2 register, and the lines of 100,000 rows still stay in the cache


@kernel
def set_lines(members: Array, starts: Array, lines: Array) -> None:
    """Set bit i in the line of each member of set i. `lines` is uint64, numbers × `WORDS`.

    `members` (int32) and `starts` (intp, sets + 1) are as in `bitsets.Runs`.
    """
    for i in range(len(starts) - 1):
        for member in members[starts[i] : starts[i + 1]]:
            lines[member, i >> 6] |= uint64(1) << uint64(i & 63)


@kernel
def add_lines(members: Array, starts: Array, lines: Array, counts: Array) -> None:
    """Add to counts[a, b] how many members of set a have bit b in their lines.

    The arguments are as for `set_lines`. `counts` is int32, sets × at most 64 `WORDS`.
    """
    longest = 0
    for a in range(len(counts)):
        longest = max(longest, starts[a + 1] - starts[a])
    pile = np.empty(WORDS * (longest + 1), np.uint64)
    carries, words = np.empty_like(pile), lines.reshape(-1)
    for a in range(len(counts)):
        first, height = uintp(starts[a]), starts[a + 1] - starts[a]
        for i in range(uintp(height)):
            source, target = uintp(WORDS) * uintp(members[first + i]), uintp(WORDS) * i
            for word in range(uintp(WORDS)):
                pile[target + word] = words[source + word]
        place = 0  # the binary place of the pile's bits
        while height:
            height = _reduce(pile, height, carries)
            for word in range(WORDS):
                bits, tally = pile[word], counts[a, 64 * word : 64 * word + 64]
                for bit in range(uintp(len(tally))):
                    tally[bit] += (bits >> bit & uint64(1)) << uint64(place)
            pile, carries = carries, pile
            place += 1


@helper
def _reduce(pile: Array, height: int, carries: Array) -> int:
    """Add a pile of lines, three at a time, down to its first line. Returns the lines carried."""
    carried = 0
    while height > 1:
        if height == 2:
            for word in range(2 * WORDS, 3 * WORDS):
                pile[word] = 0
            height = 3
        third = height // 3
        height -= 2 * third
        sums, out = pile[WORDS * (height - third) :], carries[WORDS * carried :]
        seconds, thirds = pile[WORDS * height :], pile[WORDS * (height + third) :]
        for i in range(uintp(WORDS * third)):
            a, b, c = sums[i], seconds[i], thirds[i]
            sums[i], out[i] = a ^ b ^ c, (a & b) | (c & (a ^ b))
        carried += third
    return carried
