"""From Proposition 6.1 to Theorem 1.1, link by link. Every bound here is taken from `bounds.py`."""

from collections.abc import Sequence
from typing import Any

from relucheck import Control, Section
from relucheck.bounds import Bound, Instance
from relucheck.bounds.architectures import LAYER_FACTS
from relucheck.papers.overall_error import bounds as b

section = Section("From Proposition 6.1 to Theorem 1.1")

JENSEN = "Jensen's inequality (172): the mean L1 error is at most the mean L2 error"
SGD = (
    "Its hypotheses on numbers and its bound are those of {0}, so no inequality is left to prove. All that it adds is "
    "that the iterates of stochastic gradient descent are among the random parameters which {0} allows, and that is a "
    "statement on random variables. {1}/algorithm checks that the trainer computes those iterates."
)


def applies(target: Bound, says: str, *sources: Instance, where: str = "", also: str = "", **options: Any) -> None:
    """The hypotheses of the target imply those of the results that its proof applies, less those that it repeats."""
    repeated = [*target.at().conditions, *where.split("; ")]
    needed = dict.fromkeys(c for source in sources for c in source.conditions if c not in repeated)
    left, right = ("; ".join(filter(None, items)) for items in ([target.premises, where], [*needed, also]))
    section.claim(f"{target.id}/hypotheses", f"{left} => {right}", says=says, **options)


def follows(
    target: Bound, says: str, known: str, *, assumes: Sequence[str], uses: Sequence[str], hints: Sequence[str] = ()
) -> None:
    """An error of which `known` holds is at most the target. In the control it is at most half of that."""
    start = f"{target.premises}; error >= 0; {known} => "
    section.claim(
        target.id,
        f"{start}error <= {target.total}",
        says=says,
        control=Control(f"{start}2*error <= {target.total}", over={"K": [1], "M": [1]}),
        hints=hints,
        assumes=assumes,
        uses=uses,
    )


def for_sgd(target: Bound, says: str, general: str) -> None:
    """A corollary that repeats a result on every optimizer for one of them."""
    section.assume(target.id, says, why=SGD.format(general, target.id))


def termwise(source: Instance, target: Bound, *, squared: bool = False) -> str:
    """The hint that compares two sums term by term."""
    sizes = "X >= 0; Y >= 0; Z >= 0; x <= X^2; y <= Y^2; z <= Z^2; t^2" if squared else "x <= X; y <= Y; z <= Z; t"
    terms = zip("xyzXYZ", [*source.terms.values(), *target.terms.values()], strict=True)
    return f"lemma {sizes} <= x + y + z => t <= X + Y + Z at t := error; " + "; ".join(map(" := ".join, terms))


LOGARITHM = "lemma M >= 1; c >= 1; beta >= c; p > 0 => max(p/2, ln(4*M*beta*c)) <= 3/2*beta*max(p, ln(e*M))"
"""From Lemma 6.3."""
SAMPLES = "1 <= w <= c; beta >= 1; m >= 1; 0 < q <= 3/2*beta*m; t > 0"
AT_SAMPLES = "at w := max(v - u, 1); q := max(p/2, ln(4*M*beta*c)); m := max(p, ln(e*M)); t := M^(1/4)"

FROM_6_1 = ["Proposition 6.1 (131), whose proof cites an error decomposition and a bound on random search"]
TARGET = "best >= 0; 0 <= s <= max(abs(u), abs(v))"

applies(
    b.THM_6_2,
    "Under the hypotheses of Theorem 6.2, Proposition 6.1 and Corollary 4.3 apply, and the network of the corollary "
    "has its entries in `[-c, c]`. Here `s` is the sup norm of the target. The control is the misquotation E11.",
    b.PROP_6_1.at(),
    b.COR_4_3.at(),
    where=TARGET,
    also="max(1, 2*L, s, abs(a), abs(b)) <= c",
    control=("L, s, abs", "L, 2*s, abs"),
)
follows(
    b.THM_6_2,
    "So (131) and (70) give Theorem 6.2, (139).",
    f"0 <= best <= ({b.COR_4_3.total})^2; error <= {b.PROP_6_1.total}",
    assumes=[*FROM_6_1, "Corollary 4.3 (70) for every Lipschitz target"],
    uses=["thm-6.2/hypotheses"],
)

SHALLOW = b.THM_6_2.at(d=1, D=2, W="ell + 1", l_1="ell", A="ell - 2", p="p/2")
applies(
    b.COR_6_4_FIRST,
    "Theorem 6.2 applies to the architecture `(1, ell, 1)`, with `A == ell - 2` and with `p/2` for `p`.",
    SHALLOW,
    where="i int >= 2; l_i int >= 1",
    control=("ell int >= 3", "ell int >= 2"),
)
follows(
    b.COR_6_4_FIRST,
    "Its root, term by term, is the first bound of Corollary 6.4, (148).",
    f"error^2 <= {SHALLOW.total}",
    assumes=FROM_6_1,
    uses=["thm-6.2", "cor-6.4/first/hypotheses"],
    hints=[termwise(SHALLOW, b.COR_6_4_FIRST, squared=True)],
)
follows(
    b.COR_6_4_SECOND,
    "The second bound of (148) follows from the first.",
    f"error <= {b.COR_6_4_FIRST.total}",
    assumes=FROM_6_1,
    uses=["cor-6.4/first"],
    hints=[
        "lemma ell >= 3; 0 <= L <= c/2; 0 <= h <= 2*c => L*h/(ell - 2) <= 3*c^2/ell at h := b - a",
        "lemma ell >= 3; 0 < w <= c; 0 < q <= m; m >= 1; t > 0 => sqrt(8*w*(ell + 1)^2*c^3*q)/t <= 4*c^2*ell*m/t "
        "at w := v - u; q := max(p/2, 1); m := max(p, 1); t := K^(1/(4*(ell + 1)^2))",
        LOGARITHM,
        f"lemma ell >= 3; {SAMPLES} => w*sqrt(20*(ell + 1)^(3/2)*q)/t <= 6*beta*c*ell*m/t {AT_SAMPLES}",
        termwise(b.COR_6_4_FIRST.at(), b.COR_6_4_SECOND),
    ],
)
for_sgd(b.COR_6_5, "Corollary 6.5, (154): the second bound of (148) holds for SGD.", "Corollary 6.4")

applies(
    b.THM_6_6,
    "Under the hypotheses of Theorem 6.6, Propositions 6.1 and 4.8 apply, and the network of the latter has its "
    "entries in `[-c, c]`.",
    b.PROP_6_1.at(),
    b.PROP_4_8.at(),
    where=TARGET,
    also="max(1, L, abs(a), abs(b), 2*s) <= c",
    control=("2*s", "3*s"),
)
FROM_4_8 = [*FROM_6_1, "Proposition 4.8 (84) for every Lipschitz target"]
follows(
    b.THM_6_6,
    "So (131) and (84) give Theorem 6.6, (157).",
    f"0 <= best <= ({b.PROP_4_8.total})^2; error <= {b.PROP_6_1.total}",
    assumes=FROM_4_8,
    uses=["thm-6.6/hypotheses"],
)

DEEP = b.THM_6_6.at(A="min(2^(D - 1), k)", p="p/2")
applies(
    b.COR_6_7_FIRST,
    "Theorem 6.6 applies to every architecture, with `A == min(2^(D - 1), k)` and with `p/2` for `p`: (164) to (166), "
    "with E12 repaired.",
    DEEP,
    where=LAYER_FACTS,
    control=("D >= 1 + (ceil", "D >= 2 + (ceil"),
    hints=[
        "lemma d int >= 1; D int >= 1; 0 < A <= 2^(D - 1) => D >= 1 + (ceil(lg(A/(2*d))) + 1)*ind(A > 6^d) "
        "at A := min(2^(D - 1), k)",
        "lemma k int; 0 < A <= k; q >= 4; s >= 6 => 3*ceil(A/q)*ind(A > s) <= k "
        "at A := min(2^(D - 1), k); q := 2^i*d; s := 6^d",
    ],
)
follows(
    b.COR_6_7_FIRST,
    "Its root, term by term, is the first bound of Corollary 6.7, (162).",
    f"error^2 <= {DEEP.total}",
    assumes=FROM_4_8,
    uses=["thm-6.6", "cor-6.7/first/hypotheses"],
    hints=[termwise(DEEP, b.COR_6_7_FIRST, squared=True)],
)
follows(
    b.COR_6_7_SECOND,
    "The second bound of (162) follows from the first.",
    f"error <= {b.COR_6_7_FIRST.total}",
    assumes=FROM_4_8,
    uses=["cor-6.7/first"],
    hints=[
        LOGARITHM,
        f"lemma D >= 1; W >= 1; {SAMPLES} => w*sqrt(10*D*W^(3/2)*q)/t <= 4*c*sqrt(beta)*sqrt(D)*W^(3/4)*m/t "
        f"{AT_SAMPLES}",
        termwise(b.COR_6_7_FIRST.at(), b.COR_6_7_SECOND),
    ],
)

UNIT = b.COR_6_7_FIRST.at(a=0, b=1, u=0, v=1, L="c", beta="c", p=1)
applies(
    b.COR_6_8,
    "Corollary 6.7 applies on the unit cube, with `L == beta == c` and `p == 1`.",
    UNIT,
    control=("c >= 2;", "c >= 3/2;"),
)
follows(
    b.COR_6_8,
    "Its first bound gives Corollary 6.8, (171). The second would be too weak.",
    f"error <= {UNIT.total}",
    assumes=[*FROM_4_8, JENSEN],
    uses=["cor-6.7/first", "cor-6.8/hypotheses"],
    hints=[termwise(UNIT, b.COR_6_8)],
)
for_sgd(b.COR_6_9, "Corollary 6.9, (175): the second bound of (162) holds for SGD.", "Corollary 6.7")
for_sgd(b.COR_6_10, "Corollary 6.10, (178): the bound (171) holds for SGD.", "Corollary 6.8")
follows(
    b.THM_1_1,
    "Theorem 1.1, (5), follows under the same hypotheses.",
    f"error <= {b.COR_6_10.total}",
    assumes=[*FROM_4_8, JENSEN, "that full-batch gradient descent is a case of stochastic gradient descent"],
    uses=["cor-6.8", "cor-6.10"],
    hints=[
        "lemma d >= 1; c > 0; A > 0; 0 < B <= 2*A => 3*d*c/A^(1/d) <= 6*d*c/B^(1/d) "
        "at A := min(2^(D - 1), k); B := min(2^D, k)",
        termwise(b.COR_6_10.at(), b.THM_1_1),
    ],
)
