"""The statement language in mpmath at 150 digits, written without the kernel's evaluator, and points to try it at."""

import math
from fractions import Fraction

import mpmath

mp = mpmath.mp.clone()
mp.dps = 150
TIE = mp.mpf(10) ** -110
"""Two values that agree to this share of their size count as equal."""


class Undefined(Exception):
    pass


class Beyond(Exception):
    """A sum is too long, or a value is beyond what 150 digits can tell apart."""


def need(condition):
    if not condition:
        raise Undefined


def compare(a, b):
    return 0 if abs(a - b) <= TIE * max(abs(a), abs(b), 1) else 1 if a > b else -1


def snapped(x):
    return mp.nint(x) if compare(x, mp.nint(x)) == 0 else x


def power(a, b):
    a, b = snapped(a), snapped(b)
    need(a > 0 or (a == 0 and b >= 0) or (a < 0 and mp.isint(b)))
    if abs(b) > 10**12:
        raise Beyond
    return a**b


def operation(op, a, b=None):
    if op in ("ln", "lg", "gamma", "sqrt"):
        a = snapped(a)
        need(a > 0 or (a == 0 and op == "sqrt"))
    if op in ("factorial", "binomial"):
        a, b = snapped(a), snapped(b or 0)
        need(a >= 0 and mp.isint(a) and mp.isint(b))
        return mp.factorial(a) if op == "factorial" else mp.binomial(a, b) if 0 <= b <= a else mp.zero
    if op == "div":
        need(compare(b, 0))
        return a / b
    if op in ("floor", "ceil"):
        return getattr(mp, op)(snapped(a))
    if op in ("exp", "sin", "cos", "gamma") and abs(a) > 10**30:
        raise Beyond
    special = {"pow": lambda: power(a, b), "neg": lambda: -a, "abs": lambda: abs(a), "lg": lambda: mp.log(a, 2)}
    result = special[op]() if op in special else getattr(mp, op.replace("arctan", "atan"))(a)
    if op in ("pow", "exp") and 0 < abs(result) < 1e-90:
        raise Beyond
    return result


def value(expr, point):
    """A number or a truth value. `point` has a Fraction for each variable's name."""
    op, args = expr.op, expr.args
    if op in ("num", "var", "index"):
        x = Fraction(str(expr.value)) if op == "num" else point[expr.value]
        return mp.mpf(x.numerator) / x.denominator
    if op in ("e", "pi", "true", "false"):
        return {"e": +mp.e, "pi": +mp.pi, "true": True, "false": False}[op]
    if op in ("and", "or"):
        return (all if op == "and" else any)(value(arg, point) for arg in args)
    if op in ("sum", "prod"):
        index, low, high = args[1].args
        first, last = int(operation("ceil", value(low, point))), int(operation("floor", value(high, point)))
        if last - first > 70:
            raise Beyond
        terms = [value(args[0], {**point, index.value: i}) for i in range(first, last + 1)]
        return mp.fsum(terms) if op == "sum" else mp.fprod(terms)
    values = [value(arg, point) for arg in args]
    if op in ("lt", "le", "eq", "ne"):
        return compare(*values) in {"lt": [-1], "le": [-1, 0], "eq": [0], "ne": [-1, 1]}[op]
    joins = {"add": mp.fsum, "mul": math.prod, "max": max, "min": min, "not": lambda v: not v[0]}
    return mp.mpf(int(values[0])) if op == "ind" else joins[op](values) if op in joins else operation(op, *values)


def outcome(statement, point):
    """What a statement does at a point: "holds", "fails", "undefined", or None where it says nothing."""
    try:
        try:
            if not all(value(h, point) for h in statement.hypotheses):
                return None
        except Undefined:
            return None
        return "holds" if all([value(link.formula, point) for link in statement.links]) else "fails"
    except Undefined:
        return "undefined"
    except Beyond:
        return None


EDGES = [Fraction(x) for x in ("0", "1", "-1", "1/2", "3/2", "2", "3", "4", "-2", "355/113", "333/106")]


def points(statement, random, count):
    """Edges, their neighbours, values that other variables have, and random values of many sizes."""
    for _ in range(count):
        point = {}
        for name, kind in statement.variables.items():
            base = random.choice([*EDGES, *point.values(), *point.values()])
            near = base + random.choice([-1, 1]) * Fraction(1, 10 ** random.randint(1, 12))
            wide = Fraction(random.randint(-200, 1000), 1000) * random.choice([1, 1, 4, 30, 10**4])
            x = random.choice([base, near, wide, wide])
            point[name] = Fraction(math.floor(x)) if kind == "int" else x
        yield point
