"""Random edits of sequences and of JSON values."""

import copy

ODD = [None, True, False, 0, 1, -1, 2, 7, 10**6, 10**30, 0.5, -1e308, float("inf"), float("nan"), [], {}, [[]], [0, 1]]
ODD += ["", "0", "-1", "1/2", "1/0", "1e999999999", "9^9^9^9", "x", "nan", "inf", "true", "\ud800", {"rule": "hinges"}]


def spliced(rng, items, stock):
    """With a few items dropped, repeated, swapped or taken from `stock`."""
    items = list(items)
    for _ in range(rng.choice([1, 1, 2, 4])):
        i, j = rng.randrange(len(items) + 1), rng.randrange(len(items) + 1)
        new = rng.choice([[], [rng.choice(stock)], [rng.choice(stock)], items[j : j + rng.randint(1, 6)]])
        items[i : i + rng.choice([0, 1, 1, 1, 3])] = new
    return items


def _slots(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _slots(value[key])


def edited(rng, document):
    """With a few parts dropped, nudged, or replaced by an odd value or by another part."""
    root = [copy.deepcopy(document)]
    for _ in range(rng.choice([1, 1, 2, 3])):
        slots = list(_slots(root))
        (owner, key), (other, place) = rng.choice(slots), rng.choice(slots)
        old, way = owner[key], rng.randrange(5)
        if way == 0 and owner is not root:
            del owner[key]
        elif way == 1 and isinstance(old, int | float):
            owner[key] = rng.choice([old + 1, old - 1, -old, old * 2, not old])
        elif way == 1 and isinstance(old, str):
            owner[key] = "".join(spliced(rng, old, "0123456789-/x()"))
        else:
            owner[key] = copy.deepcopy(other[place] if way == 2 else rng.choice(ODD))
    return root[0]
