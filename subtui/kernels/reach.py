"""Which points of a tree are within reach of each other, for other kernels.

Throughout, `limit` is the squared reach.
"""

import numpy as np
from numpy import uint64

from subtui.kernels.boxtree import Tree, set_to_point, square_bounds
from subtui.kernels.jit import helper
from subtui.kernels.lanes import lowest_bit
from subtui.kernels.linking import root
from subtui.kernels.scanning import LONGEST, scan
from subtui.model.arrays import Array


@helper
def connected_sets(tree: Tree, limit: float) -> Array:
    """For each point in the tree's order, one point that stands for its connected set.

    From the leaves up, each node's halves are linked. Two nodes that are known to be in one set
    need no look, which in a dense place is nearly every pair.
    """
    points, names, starts, stops, children, boxes = tree
    parent, is_one_set = np.empty(len(names), np.intp), np.empty(len(starts), np.bool_)
    pairs, squares = np.empty((len(starts), 2), np.intp), np.empty(LONGEST)
    box = np.empty((1, len(points), 2))
    for node in range(len(starts) - 1, -1, -1):
        left = children[node]
        if not left:
            is_one_set[node] = _link_leaf(points, starts[node], stops[node], limit, parent, squares)
            continue
        pairs[0, 0], pairs[0, 1] = left, left + 1
        waiting = 1
        while waiting:
            waiting -= 1
            a, b = pairs[waiting, 0], pairs[waiting, 1]
            are_sets = is_one_set[a] and is_one_set[b]
            if are_sets and _are_linked(parent, starts[a], starts[b]):
                continue
            near, far = square_bounds(boxes, a, boxes, b)
            if near > limit:
                continue
            if are_sets and far <= limit:
                _link(parent, starts[a], starts[b])
            elif children[a] or children[b]:
                if stops[b] - starts[b] > stops[a] - starts[a]:  # the larger is never a leaf
                    a, b = b, a
                for child in range(children[a], children[a] + 2):
                    pairs[waiting, 0], pairs[waiting, 1] = child, b
                    waiting += 1
            else:
                if is_one_set[a]:
                    a, b = b, a
                for i in range(starts[a], stops[a]):
                    set_to_point(box, points, i)
                    if square_bounds(box, 0, boxes, b)[0] > limit:
                        continue
                    reached = scan(points, i, points, (starts[b], stops[b]), limit, squares)
                    is_last = are_sets and reached != 0
                    while reached:
                        _link(parent, i, starts[b] + lowest_bit(reached))
                        reached = uint64(0) if is_one_set[b] else reached & (reached - uint64(1))
                    if is_last:
                        break
        are_sets = is_one_set[left] and is_one_set[left + 1]
        is_one_set[node] = are_sets and _are_linked(parent, starts[left], starts[left + 1])
    for i in range(len(parent)):
        parent[i] = root(parent, i)
    return parent


@helper
def _are_linked(parent: Array, a: int, b: int) -> bool:
    return bool(root(parent, np.intp(a)) == root(parent, np.intp(b)))


@helper
def _link(parent: Array, a: int, b: int) -> None:
    parent[root(parent, np.intp(a))] = root(parent, np.intp(b))


@helper
def _link_leaf(
    points: Array, start: int, stop: int, limit: float, parent: Array, squares: Array
) -> bool:
    """Start `parent` with a leaf's own sets, by flooding each. Returns whether it has just one."""
    unseen, sets = ~uint64(0) >> uint64(LONGEST - (stop - start)), 0
    while unseen:
        first = lowest_bit(unseen)
        flooded = uint64(1) << uint64(first)
        unseen ^= flooded
        while flooded:
            point = start + lowest_bit(flooded)
            flooded &= flooded - uint64(1)
            parent[point] = start + first
            if unseen:
                reached = unseen & scan(points, point, points, (start, stop), limit, squares)
                flooded |= reached
                unseen ^= reached
        sets += 1
    return sets == 1


@helper
def _least_names(tree: Tree) -> Array:
    """For each node."""
    _, names, starts, stops, children, _ = tree
    least = np.empty(len(starts), np.int32)
    for node in range(len(starts) - 1, -1, -1):
        if children[node]:
            least[node] = min(least[children[node]], least[children[node] + 1])
        else:
            least[node] = names[starts[node]]
            for i in range(starts[node], stops[node]):
                least[node] = min(least[node], names[i])
    return least


@helper
def nearest(tree: Tree, queries: Array, count: int, limit: float, any_will_do: bool) -> Array:
    """For `count` queries (float64, axes × queries) the name of the nearest point in reach, or -1.

    Of equally near points it is the least name. If `any_will_do`, it is the first found in reach.
    """
    points, names, starts, stops, children, boxes = tree
    found, least_names = np.empty(count, np.int32), _least_names(tree)
    nodes, box = np.empty(len(starts), np.uint32), np.empty((1, len(points), 2))
    squares = np.empty(LONGEST)
    for query in range(count):
        set_to_point(box, queries, query)
        best, name = limit, -1
        nodes[0], waiting = 0, 1
        while waiting and not (any_will_do and name >= 0):
            waiting -= 1
            node = nodes[waiting]
            near, far = square_bounds(box, 0, boxes, node)
            if near > best:
                continue
            left = children[node]
            if near == far or (any_will_do and far <= limit):
                best, name = _nearer(best, name, near, least_names[node])
            elif left:
                is_left_next = any_will_do or (
                    square_bounds(box, 0, boxes, left)[0]
                    <= square_bounds(box, 0, boxes, left + 1)[0]
                )
                nodes[waiting], nodes[waiting + 1] = left + is_left_next, left + 1 - is_left_next
                waiting += 2
            else:
                reached = scan(queries, query, points, (starts[node], stops[node]), best, squares)
                while reached:
                    i = lowest_bit(reached)
                    reached &= reached - uint64(1)
                    best, name = _nearer(best, name, squares[i], names[starts[node] + i])
        found[query] = name
    return found


@helper
def _nearer(best: float, name: int, square: float, other: int) -> tuple[float, int]:
    """The better of two squared distances, with its name. `name` is -1 while `best` is a limit."""
    if square < best or (square == best and (name < 0 or other < name)):
        return square, other
    return best, name
