"""The papers' constructions: relucheck beside Z3, cvc5 and HiGHS, on the same weights in one run.

Each measurement is a fresh process on one core, and counts the CPU seconds from the finished network to the verdict:
encoding and solving for a peer; parsing, search and the kernel's check for relucheck. Imports are not counted.
"""

import argparse
import itertools
import multiprocessing
import random
import resource
import time
from fractions import Fraction
from functools import reduce

from pebble import ProcessPool

import relunet as rn

LIMIT = 20


def maximum(d):
    return rn.maximum(d), f"x in R^{d} => N(x) == max(x)", {}


def norm(d):
    return rn.norm1(d), f"x in R^{d} => N(x) == norm1(x)", {}


def convolution(K):
    draw = random.Random(K).randint
    p = [[Fraction(draw(-100, 100), 100) for _ in range(2)] for _ in range(K)]
    y = [Fraction(draw(-20, 20), 100) for _ in range(K)]
    statement = f"x in R^2 => N(x) == max(y[k] - 2*norm1(x - p[k]) for k in 0..{K - 1})"
    return rn.maximum_convolution(p, y, 2), statement, {"p": p, "y": y}


def squaring(m):
    return rn.squaring(m), "x in [0, 1] => abs(N(x) - x^2) <= eps", {"eps": Fraction(1, 4 ** (m + 1))}


def rows(layer):
    return [([(j, Fraction(str(w))) for j, w in row], Fraction(str(bias))) for row, bias in layer.neurons()]


def relucheck(family, network, statement, given):
    from relucheck import prove

    prove("x in R^2 => M(x) == max(x[0], x[1])", {"M": rn.maximum(2)})  # Finishes the imports, and builds the parser.
    start = time.process_time()
    return bool(prove(statement, {"N": network, **given}, timeout=None)), start


def smt(library, fresh, logic):
    """With `fresh`, each ReLU is a new variable and the specification a disjunction. Without, both are nested Ifs."""

    def solve(family, network, statement, given):
        s = __import__(library, fromlist=["Solver"])
        start, count = time.process_time(), itertools.count()
        solver = s.SolverFor("QF_NRA" if family is squaring else "QF_LRA") if logic else s.Solver()

        def number(q):
            return s.RealVal(str(q))

        def top(a, b):
            return s.If(a >= b, a, b)

        def relu(z):
            if not fresh:
                return top(z, number(0))
            solver.add((h := s.Real(f"h{next(count)}")) == top(z, number(0)))
            return h

        y = x = [s.Real(f"x{i}") for i in range(network.inputs)]
        for k, layer in enumerate(network.layers):
            y = [*map(relu, y)] if k else y
            y = [s.Sum([number(w) * y[j] for j, w in row] + [number(b)]) for row, b in rows(layer)]
        if family is squaring:
            error, eps = y[0] - x[0] * x[0], number(given["eps"])
            solver.add(x[0] >= 0, x[0] <= 1, s.Or(error > eps, error < -eps))
        else:
            terms = specification(family, x, given, lambda t: top(t, -t), number)
            above = s.And(*(y[0] > t for t in terms), True)
            solver.add(s.Or(above, *(y[0] < t for t in terms)) if fresh else y[0] != reduce(top, terms))
        return solver.check() == s.unsat, start

    return solve


def specification(family, x, given, absolute, number):
    """The terms whose maximum the network should be."""
    if family is convolution:
        distances = (absolute(x[0] - number(a)) + absolute(x[1] - number(b)) for a, b in given["p"])
        return [number(y) - 2 * distance for y, distance in zip(given["y"], distances, strict=True)]
    return x if family is maximum else [sum(map(absolute, x[1:]), absolute(x[0]))]


def highs(family, network, statement, given):
    """Big-M on [-1, 1]^d only, in floating point: the greatest error in each direction is at most 10^-6."""
    import highspy

    start, model = time.process_time(), highspy.Highs()
    model.silent()
    model.setOptionValue("mip_rel_gap", 0)
    model.setOptionValue("threads", 1)
    bounds = {}

    def variable(low, high):
        bounds[(v := model.addVariable(low, high)).index] = low, high
        return v

    def ends(z):
        z = z + 0
        parts = [sorted(c * end for end in bounds[i]) for i, c in zip(z.idxs, z.vals, strict=True)]
        return [(z.constant or 0) + sum(part[k] for part in parts) for k in (0, 1)]

    def relu(z):
        low, high = ends(z)
        h = variable(max(low, 0), max(high, 0))
        if low >= 0:
            model.addConstr(h == z)
        elif high > 0:
            on = model.addBinary()
            model.addConstrs([h >= z, h <= z - low * (1 - on), h <= high * on])
        return h

    y = x = [variable(-1, 1) for _ in range(network.inputs)]
    for k, layer in enumerate(network.layers):
        y = [*map(relu, y)] if k else y
        y = [model.qsum(float(w) * y[j] for j, w in row) + float(b) for row, b in rows(layer)]
    terms = specification(family, x, given, lambda t: 2 * relu(t) - t, float)
    target = variable(*(max(ends(t)[k] for t in terms) for k in (0, 1)))
    chosen = [model.addBinary() for _ in terms]
    model.addConstr(model.qsum(chosen) == 1)
    for t, on in zip(terms, chosen, strict=True):
        model.addConstrs([target >= t, target <= t + (bounds[target.index][1] - ends(t)[0]) * (1 - on)])
    errors = []
    for sign in (1, -1):
        model.maximize(sign * (y[0] - target))
        errors.append(model.getObjectiveValue())
    return max(errors) <= 1e-6, start


TOOLS = {
    "relucheck": [relucheck],
    "Z3": [smt("z3", fresh, logic) for fresh in (True, False) for logic in (True, False)],
    "cvc5": [smt("cvc5.pythonic", fresh, True) for fresh in (True, False)],
    "HiGHS": [highs],
}
WITH_PEERS = [(maximum, 128), (convolution, 64), (norm, 64), (squaring, 8)]
ALONE = [(maximum, 4096), (norm, 4096), (convolution, 1024), (squaring, 14), (maximum, 65536)]


def measure(tool, encoding, family, size):
    problem = family(size)
    if tool != "relucheck":
        resource.setrlimit(resource.RLIMIT_CPU, (limit := int(time.process_time()) + LIMIT + 1, limit))
    proved, start = TOOLS[tool][encoding](family, *problem)
    assert proved, f"{tool} gave a wrong answer"
    return time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def best(tool, family, size, repeats):
    """The least time of any encoding and repeat, with its peak memory in MB. None if each ran out of time."""
    found = []
    for encoding in range(len(TOOLS[tool])):
        for _ in range(repeats):
            with ProcessPool(1, context=multiprocessing.get_context("spawn")) as pool:
                task = pool.schedule(measure, (tool, encoding, family, size))
            if getattr(task.exception(), "exitcode", 0) < 0:
                break
            found.append(task.result())
            if found[-1][0] > 10:
                break
    return min(found, default=None)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--alone", action="store_true", help="leave the peers out")
    options = parser.parse_args()
    print(
        "| Statement | relucheck | Z3 | cvc5 | HiGHS | Ratio to the fastest peer | Peak memory |\n" + "|---" * 7 + "|"
    )
    for family, size in WITH_PEERS + ALONE:
        own, memory = best("relucheck", family, size, options.repeats)
        peers = [] if options.alone or (family, size) in ALONE else ["Z3", "cvc5", "HiGHS"][: 3 - (family is squaring)]
        times = {tool: best(tool, family, size, options.repeats) for tool in peers}
        cells = [
            "" if t not in times else f"{times[t][0]:.3g} s" if times[t] else f"> {LIMIT} s" for t in list(TOOLS)[1:]
        ]
        ratio = f"{min(t[0] if t else LIMIT for t in times.values()) / own:.0f}" if times else ""
        print(
            f"| {family.__name__} {size} | {own:.3g} s | {' | '.join(cells)} | {ratio} | {memory:.0f} MB |", flush=True
        )


if __name__ == "__main__":
    main()
