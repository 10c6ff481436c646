"""Sections 6.2 to 6.5: the inequalities that lead from each bound to the next."""

from collections.abc import Sequence

from relucheck import Control, Section
from relucheck.bounds import Bound, Instance
from relucheck.papers.overall_error import bounds as b

section = Section("From Theorems 6.2 and 6.6 to Theorem 1.1: the arithmetic")


def follows(target: Bound, says: str, known: str, hints: Sequence[str]) -> None:
    """An error of which `known` holds is at most the target. In the control it is at most half of that."""
    start = f"{target.premises}; {known} => "
    control = Control(f"{start}2*error <= {target.total}", over={"K": [1], "M": [1]})
    section.claim(f"{target.id}/arithmetic", f"{start}error <= {target.total}", says=says, control=control, hints=hints)


def termwise(source: Instance, target: Bound, *, squared: bool = False) -> str:
    """The hint that compares two sums term by term."""
    sizes = "X >= 0; Y >= 0; Z >= 0; x <= X^2; y <= Y^2; z <= Z^2; t^2" if squared else "x <= X; y <= Y; z <= Z; t"
    terms = zip("xyzXYZ", [*source.terms.values(), *target.terms.values()], strict=True)
    return f"lemma {sizes} <= x + y + z => t <= X + Y + Z at t := error; " + "; ".join(map(" := ".join, terms))


LOGARITHM = "lemma M >= 1; c >= 1; beta >= c; p > 0 => max(p/2, ln(4*M*beta*c)) <= 3/2*beta*max(p, ln(e*M))"
"""From Lemma 6.3."""
SAMPLES = "1 <= w <= c; beta >= 1; m >= 1; 0 < q <= 3/2*beta*m; t > 0"
AT_SAMPLES = "at w := max(v - u, 1); q := max(p/2, ln(4*M*beta*c)); m := max(p, ln(e*M)); t := M^(1/4)"

SHALLOW = b.THM_6_2.at(d=1, D=2, W="ell + 1", l_1="ell", A="ell - 2", p="p/2")
follows(
    b.COR_6_4_FIRST,
    "(150): the root of the bound (149), taken term by term, is the first bound of Corollary 6.4.",
    f"error^2 <= {SHALLOW.total}",
    [termwise(SHALLOW, b.COR_6_4_FIRST, squared=True)],
)
follows(
    b.COR_6_4_SECOND,
    "(150) and (151): the first bound of Corollary 6.4 is at most the second.",
    f"error <= {b.COR_6_4_FIRST.total}",
    [
        "lemma ell >= 3; 0 <= L <= c/2; 0 <= h <= 2*c => L*h/(ell - 2) <= 3*c^2/ell at h := b - a",
        "lemma ell >= 3; 0 < w <= c; 0 < q <= m; m >= 1; t > 0 => sqrt(8*w*(ell + 1)^2*c^3*q)/t <= 4*c^2*ell*m/t "
        "at w := v - u; q := max(p/2, 1); m := max(p, 1); t := K^(1/(4*(ell + 1)^2))",
        LOGARITHM,
        f"lemma ell >= 3; {SAMPLES} => w*sqrt(20*(ell + 1)^(3/2)*q)/t <= 6*beta*c*ell*m/t {AT_SAMPLES}",
        termwise(b.COR_6_4_FIRST.at(), b.COR_6_4_SECOND),
    ],
)

DEEP = b.THM_6_6.at(A="min(2^(D - 1), k)", p="p/2")
follows(
    b.COR_6_7_FIRST,
    "(168): the root of the bound (167), taken term by term, is the first bound of Corollary 6.7.",
    f"error^2 <= {DEEP.total}",
    [termwise(DEEP, b.COR_6_7_FIRST, squared=True)],
)
follows(
    b.COR_6_7_SECOND,
    "(168): the first bound of Corollary 6.7 is at most the second.",
    f"error <= {b.COR_6_7_FIRST.total}",
    [
        LOGARITHM,
        f"lemma D >= 1; W >= 1; {SAMPLES} => w*sqrt(10*D*W^(3/2)*q)/t <= 4*c*sqrt(beta)*sqrt(D)*W^(3/4)*m/t "
        f"{AT_SAMPLES}",
        termwise(b.COR_6_7_FIRST.at(), b.COR_6_7_SECOND),
    ],
)

UNIT = b.COR_6_7_FIRST.at(a=0, b=1, u=0, v=1, L="c", beta="c", p=1)
follows(
    b.COR_6_8,
    "On the unit cube, with `L == beta == c` and `p == 1`, the first bound of Corollary 6.7 is at most that of "
    "Corollary 6.8. The second would be too weak.",
    f"error <= {UNIT.total}",
    [termwise(UNIT, b.COR_6_8)],
)
follows(
    b.THM_1_1,
    "The bound of Corollary 6.10 is at most that of Theorem 1.1.",
    f"error <= {b.COR_6_10.total}",
    [
        "lemma d >= 1; c > 0; A > 0; 0 < B <= 2*A => 3*d*c/A^(1/d) <= 6*d*c/B^(1/d) "
        "at A := min(2^(D - 1), k); B := min(2^D, k)",
        termwise(b.COR_6_10.at(), b.THM_1_1),
    ],
)
