r"""A whole statement in LaTeX, as a user gives it to `prove`. What has two readings is refused, with advice."""

from collections.abc import Collection
from dataclasses import replace
from itertools import pairwise

from relucheck.base.errors import StatementError
from relucheck.latex import conditions, usage
from relucheck.latex.glossary import parser_of
from relucheck.latex.layout import arranged
from relucheck.latex.parser import NUMBER_ADVICE
from relucheck.latex.parts import Row, everything, has, is_name, letters, rows, split
from relucheck.latex.reach import is_binder, variables
from relucheck.latex.reading import Items, Problem, Reading, check_length, written
from relucheck.latex.relations import generalised
from relucheck.latex.terms import Term, walk
from relucheck.latex.tokens import Fault, ambiguous
from relucheck.latex.usage import Usage, name_of


def from_latex(text: str, given: Collection[str] = ()) -> str:
    """The statement, where more names may be given later: a name that is in no hypothesis is left undeclared."""
    reading = statement(text, given, more=True)
    return reading.statement if reading.hypotheses else reading.text


def statement(text: str, given: Collection[str] = (), more: bool = False) -> Reading:
    """The reading of a statement. `given` holds the names that have a value already, and there may be `more`."""
    check_length(text)
    try:
        whole = _unquantified(arranged(text))
        (*before, after), arrows = split(whole, ("=>",))
        if arrows[1:]:
            raise Fault("a statement has one =>, and 'not A or B' says the rest", arrows[1].start)
        _check_commas(text, whole, after if arrows else ())
        usage.check_words(whole, given)
        _check_looks(whole)
        seen, known = Usage(), {*given, *usage.defined(whole)}
        seen.note(whole)
        known |= _names(after) - _names(before[0]) if more and before else set()
        known |= {part.text for part in everything(whole) if part.kind == "word" and more and not before}
        parser = replace(parser_of(text, [whole], seen, known, False), arrays=seen.vectors)
        conclusion = conditions.items(parser, after)
        hypotheses = [_for_each_index(conditions.items(replace(parser, whole=row), row), conclusion) for row in before]
        return written(Problem(conclusion, hypotheses, seen, given=known, printed=False))
    except Fault as fault:
        raise fault.located(text) from None
    except RecursionError:
        raise StatementError("this LaTeX is nested too deeply") from None


def _for_each_index(hypotheses: Items, conclusion: Items) -> Items:
    r"""`x_i > 0` holds for each i of the conclusion's `\sum_{i=1}^n`, if nothing else is said of i."""
    link = Term("and", "", tuple(term for _, term in conclusion))
    stated = [each for _, term in hypotheses for each in walk(term)]
    indices = [arg for each in stated if each.sign for arg in each.args[: each.sign.indices] if arg.sign]
    bound = {each.args[0].sign for each in walk(link) if each.op == "range" and each.args[1:]}
    bound -= {each.sign for each in stated if each not in indices}
    found = []
    for separator, term in hypotheses:
        own = {arg.sign: arg for arg in walk(term) if arg in indices and arg.sign in bound}
        general = Term("all", "", (term, *(Term("range", "", (arg,)) for arg in own.values())))
        found.append((separator, generalised(general, link) if len(own) == 1 else term))
    return found


def _names(row: Row) -> set[str]:
    """The names in a row that it does not bind."""
    bound = {name_of(x) for part in everything(row) if is_binder(part) for x in variables(part)}
    return (
        {name_of(part) for inner in rows(row, indices=False) for part in inner if is_name(part)} - bound - {"e", "pi"}
    )


def _unquantified(row: Row) -> Row:
    """What stands between an opening quantifier and its colon is a hypothesis."""
    signs = [part.text for part in row]
    if signs[:1] != ["∀"] or ":" not in signs or "∃" in signs[: signs.index(":")]:
        return row
    colon = signs.index(":")
    rest = _unquantified(row[colon + 1 :])
    bound = {part.letter for part, sign in zip(row[1:colon], signs, strict=False) if sign in "∀," and is_name(part)}
    *premises, conclusion = map(letters, split(row[colon + 1 :], ("=>",))[0])
    if premises and premises[0] & bound and not conclusion & bound:
        raise ambiguous("how far this ∀ reaches", "leave it out if it covers the conclusion too", row[0].start)
    ranges = [
        replace(part, text=";") if part.text == "∀" else part
        for k, part in enumerate(row[1:colon])
        if part.text != "∀" or signs[k] not in (",", ";")
    ]
    if not usage.is_statement(ranges) and not has(ranges, ("int", "real")):
        return rest
    return [*ranges, replace(row[colon], text=";" if has(rest, ("=>",)) else "=>"), *rest]


def _check_commas(text: str, whole: Row, conclusion: Row) -> None:
    r"""Refuse 1,5, and a conclusion such as `x \le x^2, \quad x \ge 1`, whose end may say where it holds."""
    for before, comma, after in zip(whole, whole[1:], whole[2:], strict=False):
        if comma.text == "," and before.kind == after.kind == "number" and before.end + 1 == after.start:
            raise ambiguous("a comma between digits", NUMBER_ADVICE, comma.start)
    conclusion = conclusion or whole
    for k, (comma, after) in enumerate(pairwise(conclusion)):
        apart = comma.text == "," and "quad" in text[comma.end : after.start] and after.text != "∀"
        if apart and letters(conclusion[:k]) & letters(conclusion[k:]) and not has(conclusion[:k], ("∀", "∃")):
            advice = r"put a hypothesis before \implies, and write ; between conclusions"
            raise ambiguous("this condition", advice, after.start)


def _check_looks(whole: Row) -> None:
    """Two signs that look almost alike would get one name."""
    looks: dict[str, str] = {}
    for part in filter(is_name, everything(whole)):
        if looks.setdefault(part.text, part.written) != part.written and part.text != "d":
            raise Fault(f"{part.text} is written in two ways, which may be two names: use one", part.start)
