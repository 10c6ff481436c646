"""The ways in which papers introduce things, as conditions."""

from relucheck.latex.parts import Row, has, is_group, is_name, is_round, spelling, split
from relucheck.latex.signs import COMPARISONS, RELATIONS


def as_condition(row: Row) -> str | None:
    """The TeX of what a hypothesis says, if it says that in one of these ways."""
    sides, signs = split(row, RELATIONS | {":"})
    relations = [sign.text for sign in signs]
    if not all(sides):
        return None
    if relations == [":", "→"] and len(sides[0]) == 1 and is_name(sides[0][0]):
        return _values_of(*map(spelling, sides)) if len(sides[2]) == 1 and not has(sides[1], ("*",)) else None
    if relations == ["==", "in"] and len(sides[1]) == 1 and is_round(sides[1][0]) and has(sides[1][0].rows[0], (",",)):
        return rf"{spelling(sides[0])} \in {spelling(sides[2])}"
    family = sides[0][0]
    if len(signs) == len(sides[0]) == 1 and is_group(family, "()", "{}") and family.below and not family.above:
        sign = r"\in" if signs[0].written.startswith(r"\subset") else signs[0].written
        if len(family.rows[0]) == 1 and (sign != signs[0].written or relations[0] in COMPARISONS - {"==", ":=", "!="}):
            return rf"\forall {spelling(family.below)} : {spelling(family.rows[0])} {sign} {spelling(sides[1])}"
    return _range_alone(row)


def _values_of(name: str, domain: str, values: str) -> str:
    r"""A function on `\Omega` may be a random variable, which is written without its argument."""
    own = rf"\mathrm{{of{''.join(filter(str.isalnum, name))}}}"
    general = rf"\forall \iota_{{{own}}} \in {domain} : {name}(\iota_{{{own}}}) \in {values}"
    return rf"{name} \in {values}" if domain == r"\Omega" else general


def _range_alone(row: Row) -> str | None:
    r"""`\forall i \in [n], t > 0` after a formula says where the formula holds, and no more."""
    last = split(row, (",",))[0][-1]
    last = last[has(last[:1], ("∀",)) :]
    if has(row[:1], ("∀",)) and not has(row, (":",)) and (has(last[1:2], RELATIONS) or not has(last, RELATIONS)):
        return spelling([part for part in row if not has([part], ("∀",))])
    return None
