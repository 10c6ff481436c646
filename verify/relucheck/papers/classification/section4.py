"""Section 4: the lower bounds, by Assouad's lemma on a hypercube of bumps."""

import math
from dataclasses import replace
from functools import partial
from operator import truediv

from relucheck import Evidence, Plot, Section, Series, Verdict, enclose
from relucheck.experiments.statistics import weakest
from relucheck.papers.classification import bounds
from relucheck.papers.classification.learning.assouad import Hypercube

section = Section("Section 4: the lower bounds", mark="derived")

MARGIN = "0 < k <= 1; b > 0; h >= 0; 0 <= x <= 1; g in {0, h}; distance := ind(x <= h)*abs(x - g) + ind(x > h)*(x - h)"
SMOOTH = [Hypercube(1, 1, 1), Hypercube(2, 1, 1), Hypercube(2, 2, 1), Hypercube(3, 1.5, 1)]
COMPOSED = [Hypercube(2, 2, 1, alpha=1 / 2), Hypercube(1, 3, 1, alpha=3 / 4)]
FAMILY = (
    "kappa >= 1; beta > 0; t >= 1; K >= 1; 0 < alpha <= 1; h := (K^-beta/4)^alpha; "
    "n := K^(alpha*beta*(2*kappa - 1) + t)"
)
"""K^t bumps of height h, and the sample size that goes with them."""
SHARE = "(3/5)^t/32"
INTEGRALS = "that an integral is at most its integrand's bound times the volume, and a product's integral factorises"


def lower_rate(cubes: list[Hypercube], naive: bool) -> Evidence:
    """Whether the bound falls like n^(-1/D) along n = K^(alpha beta D), for each of the families.

    It is `rejected` if it falls below the share of that which `finite` promises. Nothing here is random.
    """
    verdicts, details, plots = [], [], []
    for first in cubes:
        family = [replace(first, K=4**j, naive=naive) for j in range(1, 7)]
        n, least = [c.n for c in family], [c.lower_bound() for c in family]
        rate = [size ** (-1 / first.D) for size in n]
        logs = [r * math.log(size) ** (2 * first.alpha * first.beta / first.t) for r, size in zip(rate, n, strict=True)]
        series = [Series("Assouad's bound", n, least, "line and points"), Series("n^(-1/D)", n, rate, "dashed")]
        series.append(Series("upper rate 1/tau", n, logs))
        title = f"kappa = {first.kappa}, beta = {first.beta}, alpha = {first.alpha}"
        plots.append(Plot(title, series, "n", "mean of d_Delta", log_x=True, log_y=True))
        shares, promised = [*map(truediv, least, rate)], float(enclose(SHARE, {"t": first.t}).low)
        steady = max(shares) <= 1.01 * min(shares)
        verdicts.append(
            Verdict.REJECTED if min(shares) < promised else Verdict.CONSISTENT if steady else Verdict.UNKNOWN
        )
        details.append(f"{min(shares):.3g} to {max(shares):.3g} for {title}, where {promised:.3g} is promised")
    detail = f"the bound over n^(-1/D), by quadrature in floating point, is {'; '.join(details)}"
    return Evidence(weakest(verdicts), detail, 6 * len(cubes), error_probability=0, exhibits=plots)


for bound in (bounds.THM_4_1, bounds.THM_4_1_SECOND, bounds.THM_4_2, bounds.THM_4_2_SECOND):
    section.bound(bound)
section.assume(
    "thm-4.1/assouad",
    "Assouad's lemma: if neighbours in the hypercube are at squared Hellinger distance `H2`, and all the bumps have "
    "volume `V`, then every estimator has a mean `d_Delta` of at least `V/4*(1 - H2/2)^(2*n)` under one of them.",
    why="It is cited from the literature.",
    mark="recalled",
)
for id, cubes, rho, family in [
    ("thm-4.1", SMOOTH, "(d - 1)/beta", FAMILY.replace("0 < alpha <= 1", "alpha := 1")),
    ("thm-4.2", COMPOSED, "t/(alpha*beta)", FAMILY),
]:
    section.experiment(
        id,
        partial(lower_rate, cubes, naive=False),
        says=f"With `rho == {rho}`, no estimator's `d_Delta` falls faster than `n^(-1/D)`. The bound of Assouad's "
        "lemma keeps a fixed share of that, to within 1 %. In the control, a bump also changes `f` above itself, and "
        "the bound collapses.",
        control=partial(lower_rate, [first for first in cubes if first.kappa == 2], naive=True),
        assumes=["that mpmath's quadrature is accurate"],
        uses=["thm-4.1/assouad"],
        mark="recalled",
    )
    section.claim(
        f"{id}/hellinger",
        f"{family}; m := h^(kappa - 1)/2; abs(p) <= m; abs(q) <= m; "
        "H := 2 - sqrt((1 + p)*(1 + q)) - sqrt((1 - p)*(1 - q)) => n*h/K^t*H <= 1/2",
        says="Neighbours differ only under one of `K^t` bumps of height `h`, so on a volume of at most `h/K^t`. There "
        "they give `2*f - 1` values `p` and `q`, whose labels are at squared Hellinger distance `H`. Integrating this "
        "inequality over the bump gives `n*H2 <= 1/2`.",
        hints=[
            "lemma abs(p) <= 1/2; abs(q) <= 1/2 => 2 - sqrt((1 + p)*(1 + q)) - sqrt((1 - p)*(1 - q)) <= (p - q)^2/2",
            "lemma m <= 1/2",
            "lemma n*h/K^t*m^2 <= 1/4",
            "lemma w > 0; abs(p) <= m; abs(q) <= m; y <= (p - q)^2/2; w*m^2 <= 1/4 => w*y <= 1/2 "
            "at w := n*h/K^t; y := H; m := m",
        ],
        control=("n*h/K^t", "n/K^t"),
    )
    section.claim(
        f"{id}/finite",
        f"{family}; D := 2*kappa - 1 + t/(alpha*beta); 0 <= n*H2 <= 1/2; V >= h*(3/5)^t "
        f"=> V/4*(1 - H2/2)^(2*n) >= {SHARE}*n^(-1/D)",
        says="If `n*H2 <= 1/2`, Assouad's bound is at least a fixed share of `n^(-1/D)`.",
        hints=[
            "lemma n >= 1",
            "lemma h >= n^(-1/D)/4",
            "lemma s >= 1; 0 <= s*H2 <= 1/2 => (1 - H2/2)^(2*s) >= 1/2 at s := n",
            "lemma c > 0; r > 0; g >= r/4; V >= g*c; y >= 1/2 => V/4*y >= c/32*r "
            "at c := (3/5)^t; r := n^(-1/D); g := h; y := (1 - H2/2)^(2*n)",
        ],
        control=("n^(-1/D)", "n^(-1/(2*D))"),
        assumes=[INTEGRALS],
        uses=[f"{id}/hellinger", "thm-4.1/volume", "thm-4.1/assouad"],
    )

section.claim(
    "thm-4.1/volume",
    "integral(exp(1 - 1/(1 - y^2)) for y in [0, 9/10]) >= 3/5",
    says="The bump `phi` has a mean of at least `3/5`, and so has `phi^alpha`. Hence `V >= h*(3/5)^t`.",
    control=("3/5", "2/3"),
)
section.claim(
    "thm-4.1/exponents",
    "kappa >= 1; beta > 0; t >= 1; K >= 1; D := 2*kappa - 1 + t/beta; n := K^(beta*(2*kappa - 1) + t) "
    "=> K^-beta == n^(-1/D); (K^-beta)^kappa == n^(-kappa/D)",
    says="Bumps of height `K^-beta` match the upper rate for `d_Delta`, and by (1.1) and Jensen that for `d_f`.",
    control=("(2*kappa - 1) + t", "2*kappa + t"),
)
section.claim(
    "thm-4.1/class/bump",
    "-1 < t < 1; s := 1/(1 - t^2); phi := exp(1 - s) "
    "=> phi <= 1; abs(2*t*s^2*phi) <= 3; abs((4*t^2*s^4 - 8*t^2*s^3 - 2*s^2)*phi) <= 120",
    says="The family lies in the class. The bump `phi` and its first two derivatives are bounded.",
    hints=[
        "lemma s >= 1 => s^2*exp(1 - s) <= 3/2 at s := s",
        "lemma s >= 1 => s^4*exp(1 - s) <= 13 at s := s",
        "lemma s >= 1 => s^3*exp(1 - s) <= 4 at s := s",
    ],
    control=("<= 3;", "<= 2;"),
)
section.claim(
    "thm-4.1/class/holder",
    "K >= 1; j >= 0; 0 < theta <= 1; beta := j + theta; h > 0 => K^-beta*K^j*min(K*h, 1) <= h^theta",
    says="Over a step `h` the `j`-th derivative of a bump `K^-beta*phi(K*y)` changes by a constant times `h^theta`, "
    "whatever `K` is.",
    hints=["cases K*h <= 1"],
    control=("K^-beta*", "K^(-beta/2)*"),
)
section.claim(
    "thm-4.1/class/item-3",
    f"{MARGIN} => k*distance^b <= k*abs(x - g)^b",
    says="Where a bump has height `h` and the boundary height `g`, `abs(2*f - 1)` is `k*distance^b`. So item 3 of "
    "Definition 3.4 holds with `B == k`.",
    control=("abs(x - g)^b", "abs(x - g)^(b + 1)"),
)
section.claim(
    "thm-4.1/class/noise",
    f"{MARGIN}; s > 0; k*distance^b <= k*s^b => (g == h and abs(x - h) <= s) or (g == 0 and (x <= s or h < "
    "x <= h + s))",
    says="On each vertical line, `abs(2*f - 1) <= k*s^b` only on a length of `2*s`. So (1.1) holds with "
    "`c_1 == k/(kappa*2^b)`.",
    hints=["lemma u >= 0; s > 0; b > 0; k > 0; k*u^b <= k*s^b => u <= s at u := distance"],
    control=(" or h < x <= h + s", ""),
)
section.claim(
    "thm-4.2/class",
    "u >= 0; 0 < a <= 1; 0 < b <= 1; K >= 1; beta > 0 => ((K^-beta*u)^a)^b == K^(-beta*a*b)*u^(a*b)",
    says="Later stages `u^a` and `u^b` turn a bump of smoothness `beta` into one of the effective height.",
    control=("K^(-beta*a*b)", "K^(-beta*min(a, b))"),
)
section.note(
    "thm-4.1/constant",
    "The prose asks for the constant of the noise condition to be large enough. As (1.1) is written here, a large "
    "`c_1` empties the class, so we read it as `1/c_1`. Theorem 4.2 also needs each stage to have no more inputs than "
    "any stage before it has outputs.",
)
