"""Whether points have enough others within a radius, for other kernels.

A density is never needed, only its side of a threshold. So it is bounded from the tree's boxes,
for a whole leaf and then for each point, and points are compared only while that leaves it open.
"""

from typing import NamedTuple

import numpy as np
from numpy import uint64

from subtui.kernels.boxtree import Tree, set_to_point, square_bounds
from subtui.kernels.jit import helper
from subtui.kernels.lanes import count_bits, lowest_bit
from subtui.kernels.scanning import LONGEST, scan
from subtui.model.arrays import Array

SPARSE, DENSE, DENSER = range(3)
_OPEN = -1
_FEW_LEAVES = 48  # so few are scanned sooner than each is bounded and some are scanned


class DensityRule(NamedTuple):
    """How a point's neighbours add up to its density, and what that is graded by.

    eps: the radius of a neighbourhood.
    limit: the largest square whose root is within `eps`.
    power: a neighbour counts 1 if this is 0, else this power of Epanechnikov's kernel over `eps`.
    dense, denser: the least density for each of these grades, the second being no lower.
    """

    eps: float
    limit: float
    power: int
    dense: float
    denser: float


@helper
def _weight(square: float, rule: DensityRule) -> float:
    if rule.power == 0:
        return 1.0 if square <= rule.limit else 0.0
    height = 1 - square / (rule.eps * rule.eps) if square <= rule.limit else 0.0
    return height if rule.power == 1 else height * height


@helper
def _total_weight(near: uint64, squares: Array, rule: DensityRule) -> float:
    """Of what a `scan` found."""
    if rule.power == 0:
        return float(count_bits(near))
    total = 0.0
    while near:
        total += _weight(squares[lowest_bit(near)], rule)
        near &= near - uint64(1)
    return total


@helper
def _grade(least: float, most: float, rule: DensityRule) -> int:
    """The grade of a total weight between these bounds, or `_OPEN`."""
    if rule.power:
        least, most = least / rule.eps, most / rule.eps
    grade = (least >= rule.dense) + (least >= rule.denser)
    return grade if grade == (most >= rule.dense) + (most >= rule.denser) else _OPEN


@helper
def grades(tree: Tree, is_asked: Array, rule: DensityRule) -> Array:
    """The grade (int8) of each point by its name; `SPARSE` unless `is_asked` (bool, by name)."""
    points, names, starts, stops, children, boxes = tree
    found = np.full(len(is_asked), SPARSE, np.int8)
    queue, leaves = np.empty(len(starts), np.uint32), np.empty(len(starts), np.uint32)
    unsettled, bounds = np.empty(len(starts), np.uint32), np.zeros((len(starts) + 1, 2))
    box, squares = np.empty((1, len(points), 2)), np.empty(LONGEST)
    for leaf in range(len(starts)):
        if children[leaf]:
            continue
        asked = 0
        for i in range(starts[leaf], stops[leaf]):
            asked += is_asked[names[i]]
        if not asked:
            continue
        shared_grade, shared_total, count = _grade_leaf(tree, leaf, rule, queue, leaves)
        for i in range(starts[leaf], stops[leaf]):
            if not is_asked[names[i]]:
                continue
            if shared_grade != _OPEN:
                found[names[i]] = shared_grade
                continue
            near = scan(points, i, points, (starts[leaf], stops[leaf]), rule.limit, squares)
            if _grade(_total_weight(near, squares, rule), np.inf, rule) == DENSER:
                found[names[i]] = DENSER  # a low threshold is mostly met in its own leaf
                continue
            if count <= _FEW_LEAVES:
                total = shared_total
                for at in range(count - 1, -1, -1):
                    run = starts[leaves[at]], stops[leaves[at]]
                    near = scan(points, i, points, run, rule.limit, squares)
                    if near:
                        total += _total_weight(near, squares, rule)
                        if _grade(total, np.inf, rule) == DENSER:
                            break
                found[names[i]] = _grade(total, total, rule)
                continue
            set_to_point(box, points, i)
            total, left = shared_total, 0
            for at in range(count):  # bounds[n] is for the first n unsettled leaves together
                other = leaves[at]
                least, most = _weight_bounds(box, 0, boxes, other, rule)
                size = stops[other] - starts[other]
                total += size * least if least == most else 0.0
                unsettled[left] = other
                bounds[left + 1, 0] = bounds[left, 0] + size * least
                bounds[left + 1, 1] = bounds[left, 1] + size * most
                left += least != most
            for at in range(left, -1, -1):
                grade = _grade(total + bounds[at, 0], total + bounds[at, 1], rule)
                if grade != _OPEN:
                    found[names[i]] = grade
                    break
                start, stop = starts[unsettled[at - 1]], stops[unsettled[at - 1]]
                near = scan(points, i, points, (start, stop), rule.limit, squares)
                total += _total_weight(near, squares, rule)
    return found


@helper
def _weight_bounds(
    boxes: Array, box: int, others: Array, other: int, rule: DensityRule
) -> tuple[float, float]:
    near, far = square_bounds(boxes, box, others, other)
    return _weight(far, rule), _weight(near, rule)


@helper
def _grade_leaf(
    tree: Tree, leaf: int, rule: DensityRule, queue: Array, leaves: Array
) -> tuple[int, float, int]:
    """Go down the tree a level at a time, until all points of a leaf are known to have one grade.

    Returns that or `_OPEN`; the weight that all get from the nodes that are settled; and how many
    other `leaves` it has listed, from which their weights differ.
    """
    _, _, starts, stops, children, boxes = tree
    total = leaves_least = leaves_most = 0.0
    queue[0], first, end, count = 0, 0, 1, 0
    grade = _OPEN
    while first < end and grade == _OPEN:
        level_least = level_most = 0.0
        level, first = range(first, end), end
        for at in level:
            node = queue[at]
            least, most = _weight_bounds(boxes, leaf, boxes, node, rule)
            size = stops[node] - starts[node]
            if least == most:
                total += size * least
            elif children[node]:
                level_least += size * least
                level_most += size * most
                queue[end], queue[end + 1] = children[node], children[node] + 1
                end += 2
            else:
                leaves_least += size * least
                leaves_most += size * most
                leaves[count] = node
                count += 1
        grade = _grade(total + leaves_least + level_least, total + leaves_most + level_most, rule)
    return grade, total, count
