"""A draft with a wrong constant, refuted and then repaired. Run it with `relucheck run examples/draft.py`.

The draft's lemma: interpolating an L-Lipschitz function on n equal intervals of [0, 1] errs by at most L/(4n).
"""

import relunet as rn
from relucheck import Formula, Paper, graph

paper = Paper("draft", "Interpolation by shallow networks (draft)")

LEMMA = "lipschitz(f(x) for x in [0, 1]) <= L => sup(abs(N(x) - f(x)) for x in [0, 1]) <= L/(4*n)"
TARGETS = [(Formula("x^2"), 2), (Formula("abs(x - 1/3)"), 1), (Formula("abs(x - 1/2)"), 1)]
CASES = [{"f": f, "L": L, "n": n} for f, L in TARGETS for n in range(2, 12)]


def network(f, n):
    return {"N": rn.interpolant(f, A=n)}


# As first written, without `expected`, these two claims make the run fail, and show their witnesses.
paper.claim(
    "lemma-1/as-drafted",
    LEMMA,
    says="It holds for the parabola, which is all that the author had tried. A kink between two nodes breaks it.",
    over=CASES,
    given=network,
    expected="refuted",
    repair="lemma-1",
    show=lambda: graph(network(TARGETS[1][0], 2)["N"], target=TARGETS[1][0], title="The smallest failing case"),
)
paper.claim(
    "step-2/as-drafted",
    r"L \ge 0; h > 0; t \in [0, 1] \implies 2t(1-t)Lh \le \frac{Lh}{4}",
    says="The slip is in this step of the proof, pasted from the LaTeX source.",
    expected="refuted",
    repair="step-2",
)

# relucheck best C "t in [0, 1] => 2*t*(1 - t) <= C" finds the right constant, 1/2.
paper.claim(
    "step-2",
    r"L \ge 0; h > 0; t \in [0, 1] \implies 2t(1-t)Lh \le \frac{Lh}{2}",
    says="The step with the constant `1/2`.",
    control=(r"\le", "<"),
)
paper.claim(
    "lemma-1",
    LEMMA.replace("4*n", "2*n"),
    says="The repaired lemma. Its bound is attained, so no smaller constant will do.",
    over=CASES,
    given=network,
    uses="step-2",
    control=("<= L/", "< L/"),
    ratio=True,
)
