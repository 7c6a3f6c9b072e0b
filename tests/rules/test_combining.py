"""Conditions on one input, met one after another, must not undo each other."""

import itertools

import pytest

# Primitive, its other arguments, and the wanted result.
GROUPS = [
    [
        ("str.startswith", ["http://"], True),
        ("str.endswith", [".com"], True),
        ("contains", ["@"], True),
        ("len", [], 20),
    ],
    [("str.startswith", ["ab"], True), ("str.startswith", ["abcd"], True), ("len", [], 6)],
    [("str.isdigit", [], True), ("len", [], 6), ("str.startswith", ["49"], True)],
    [("str.isupper", [], True), ("len", [], 5), ("getitem", [2], "-")],
    [("getitem", [slice(4)], "RIFF"), ("getitem", [slice(8, 12)], "WAVE"), ("len", [], 16)],
    [("getitem", [0], "["), ("getitem", [-1], "]"), ("str.count", [","], 2)],
    [("str.startswith", ["#"], True), ("str.startswith", ["#!"], False), ("len", [], 3)],
    [("str.find", [":"], 3), ("str.endswith", ["/"], True), ("contains", [" "], False)],
    [("str.isalnum", [], True), ("str.isalpha", [], False), ("str.isdigit", [], False)],
    [("gt", [100], True), ("lt", [120], True), ("mod", [7], 3)],
    [("and", [0xF0], 0x30), ("and", [0x0F], 0x05), ("rshift", [8], 2)],
    [("mod", [7], 3), ("mod", [11], 5), ("mod", [13], 1)],
    [("gt", [0], True), ("lt", [1], True)],
    [("contains", [7], True), ("len", [], 3), ("getitem", [0], 1)],
]


def holds(rules, condition, value):
    name, others, wanted = condition
    try:
        return rules.run(name, [value, *others]) == wanted
    except (AttributeError, IndexError, TypeError):
        return False


def solve(rules, conditions, value, met=()):
    """Takes each condition in turn, and goes back only to try another of a rule's answers."""
    if not conditions:
        return value
    (name, others, wanted), *rest = conditions
    met = (*met, conditions[0])
    candidates = [a.arguments[0] for a in rules.invert(name, [value, *others], [0], wanted)]
    for candidate in [value, *candidates]:
        if all(holds(rules, condition, candidate) for condition in met):
            found = solve(rules, rest, candidate, met)
            if found is not None:
                return found
    return None


@pytest.mark.parametrize("group", GROUPS, ids=lambda group: "+".join(c[0] for c in group))
def test_conditions_combine_in_any_order(rules, group):
    unsolved = [
        order for order in itertools.permutations(group) if solve(rules, order, None) is None
    ]
    assert unsolved == []
