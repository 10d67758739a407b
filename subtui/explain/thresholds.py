"""One threshold for the rules that meet at it: not `> 0.4151` beside `< 0.423`."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from subtui.explain.rules import Condition, Threshold
from subtui.model.arrays import Array
from subtui.model.table import Table

_PRICE = 0.02  # of F1, which each rule may lose for it
_MOST_RULES = 30  # the work grows with their square, and nobody compares so many

type Conditions = tuple[Condition, ...]


def with_shared_thresholds(
    table: Table, rules: Sequence[Conditions], members: Sequence[Array], rows: Array
) -> list[Conditions]:
    """`members` marks each rule's cluster among `rows`."""
    rules = list(rules)

    def f1(index: int, conditions: Conditions) -> float:
        fits = np.logical_and.reduce([each.holds(table, rows) for each in conditions])
        return 2 * np.sum(fits & members[index]) / max(fits.sum() + members[index].sum(), 1)

    if len(rules) > _MOST_RULES:
        return rules
    best = {i: f1(i, rule) for i, rule in enumerate(rules) if rule}
    thresholds = {(c.column, c.value) for rule in rules for c in rule if isinstance(c, Threshold)}
    pairs = [(a, b) for a, b in combinations(sorted(thresholds), 2) if a[0] == b[0]]
    for (column, low), (_, high) in sorted(pairs, key=lambda pair: pair[1][1] - pair[0][1]):
        options = []
        for old, new in (low, high), (high, low):
            changed = {i: _moved(rule, column, old, new) for i, rule in enumerate(rules)}
            changed = {i: rule for i, rule in changed.items() if rule != rules[i]}
            is_in_use = any(_moved(rule, column, new, old) != rule for rule in rules)
            if changed and is_in_use:
                options.append((max(best[i] - f1(i, rule) for i, rule in changed.items()), changed))
        loss, changed = min(options, key=lambda option: option[0], default=(np.inf, {}))
        are_complements = len(rules) == 2 and all(len(rule) == 1 for rule in rules)
        if loss <= _PRICE or (are_complements and _face_each_other(*rules)):
            rules = [changed.get(i, rule) for i, rule in enumerate(rules)]
    return rules


def _moved(rule: Conditions, column: int, old: float, new: float) -> Conditions:
    return tuple(
        replace(each, value=new)
        if isinstance(each, Threshold) and (each.column, each.value) == (column, old)
        else each
        for each in rule
    )


def _face_each_other(first: Conditions, second: Conditions) -> bool:
    return first[0].operator != second[0].operator
