"""The six rate experiments, and the cost of certifying error bounds.

Run it with OMP_NUM_THREADS=1. Times are CPU seconds in this process, without imports.
"""

import argparse
import time
from dataclasses import replace

import sympy
from sympy import cos, exp, log, sin, tanh

import relunet as rn
from relucheck import Formula, prove
from relucheck.language import parse
from relucheck.papers.classification.section2_rates import STUDIES
from relucheck.provers.blocks import by_weights
from relucheck.provers.driver import search
from relucheck.provers.regions import search as by_regions

SMOOTH = [
    (lambda x: log(1 + x), 1, 3, "1e-4"),
    (lambda x: tanh(2 * x - 1), 1, 2, "1/300"),
    (cos, 1, 8, "1e-9"),
    (lambda x: 1 / (1 + x**2), 1, 10, "1e-6"),
    (lambda x, y: exp(-x * y), 2, 3, "1/10"),
    (lambda x, y: sin(x + 2 * y) / 8, 2, 3, "1/100"),
    (lambda x, y, z: 1 / (3 + x + y + z), 3, 3, "1/10"),
]


def timed(function, *args, **options):
    start = time.process_time()
    return function(*args, **options), time.process_time() - start


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def rates(seed):
    row("kappa", "beta", "K", "kappa/D", "d_f", "best K", "frozen K", "1/D", "d_Delta", "seconds")
    total = 0
    for study in (replace(study, search=True, seed=seed) for study in STUDIES):
        found, seconds = timed(getattr, study, "measured")
        slopes = {name: f"{-measured.fit.slope:.3f}" for name, measured in found.items()}
        K = "-".join(str(study.polylines(study.sizes[end]).K) for end in (0, -1))
        risk, area = (f"{study.exponents[name]:.3f}" for name in ("d_f", "d_delta"))
        fitted = (slopes[name] for name in ("d_f", "best d_f", "frozen d_f"))
        row(study.kappa, study.beta, K, risk, *fitted, area, slopes["d_delta"], f"{seconds:.1f}")
        total += seconds
    print(f"{total:.0f} seconds in all")


def products():
    row("m", "regions", "blocks", "ratio")
    for m in (1, 4, 6, 53, 300):
        statement = parse("x in [0, 1]^2 => abs(N(x) - x[0]*x[1]) <= 4^(-m - 2)", {"N": rn.mult(m), "m": m})
        blocks = min(timed(by_weights, statement, search)[1] for _ in range(3))
        regions = timed(by_regions, statement)[1] if m <= 6 else None
        row(m, f"{regions:.3f}" if regions else "", f"{blocks:.3f}", f"{regions / blocks:.0f}" if regions else "")


def smooth():
    row("g", "beta", "K", "epsilon", "weights", "verdict", "seconds")
    for g, r, beta, epsilon in SMOOTH:
        K, text = rn.holder_radius(g, r, beta), str(g(*(sympy.Symbol(f"x[{j}]") for j in range(r))))
        given = {"N": rn.holder_network(g, r, beta, K, epsilon), "g": Formula(text), "epsilon": epsilon}
        result, seconds = timed(prove, f"x in [0, 1]^{r} => abs(N(x) - g(x)) <= epsilon", given, timeout=300)
        row(f"`{text}`", beta, K, epsilon, f"{given['N'].nonzeros:,}", result.verdict, f"{seconds:.1f}")


if __name__ == "__main__":
    parts = {"rates": lambda: rates(options.seed), "products": products, "smooth": smooth}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--seed", type=int, default=0, help="the first of the 40 seeds of the rate experiments")
    options = parser.parse_args()
    for name in [options.only] if options.only else parts:
        parts[name]()
