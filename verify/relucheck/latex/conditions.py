"""Relations, memberships and sets, and the connectives and quantifiers that join them."""

from dataclasses import replace

from relucheck.latex import binders
from relucheck.latex.dots import check_rising, is_dots, pattern
from relucheck.latex.parsing import Parser
from relucheck.latex.parts import Part, Row, has, is_group, is_name, letters, operators, spelling, split
from relucheck.latex.reach import mentions, ranges_of
from relucheck.latex.signs import RELATIONS, refusal
from relucheck.latex.terms import Opaque, Term, stand_in
from relucheck.latex.tokens import Fault, ambiguous
from relucheck.latex.usage import is_statement, name_of

_TYPES = ("int", "integer", "real", "function")
_LOGIC = {*RELATIONS, *_TYPES, "=>", "and", "or", "not", "∀", "∃", "for", ".."}
_FIRST = {"> 0": "1", r"\ge 0": "0", r"\geq 0": "0", r"\ge 1": "1", r"\geq 1": "1"}
_FIRST_NATURAL = {"0": "0", "+": "1", "*": "1", r"\ast": "1"}
_HALF_LINES = {"> 0": "(", "+ +": "(", r"\ge 0": "[", r"\geq 0": "[", "+": "?"}


def formula(parser: Parser, row: Row) -> Term:
    return condition(parser, row) if has(row, _LOGIC) or _says_independent(row) else parser.term(row)


def _says_independent(row: Row) -> bool:
    return len(row) == 2 and row[0].text == "independent" and is_group(row[1], "()") and not row[1].scripted


def _independent(parser: Parser, row: Row) -> Term:
    r"""`\operatorname{independent}(X, Y)`, or the same of a list with dots."""
    members = split(row, (",",))[0]
    if found := pattern(members):
        return binders.over(parser, "independent", found, parser.term)
    if not members[1:] or any(map(is_dots, members)):
        raise Fault(r"list what is independent, as in X, Y or X_1, \dots, X_n", row[0].start)
    return Term("independent", "", tuple(map(parser.term, members)))


def items(parser: Parser, row: Row) -> list[tuple[str, Term]]:
    """The conditions in a list, each with the sign before it."""
    found: list[tuple[str, Term]] = []
    for clause in split(row, (";",))[0]:
        if has(clause, ("∀", "∃")):
            found.append((";", _quantified(parser, clause)))
        else:
            found += [("," if k and single else ";", term) for k, (single, term) in enumerate(_listed(parser, clause))]
    return found


def condition(parser: Parser, row: Row) -> Term:
    if has(row[:1], ("∀", "∃")):
        return _quantified(parser, row)
    sides, arrows = split(row, ("=>",))
    if len(arrows) > 1:
        raise Fault("a statement has one =>, and 'not A or B' says the rest", arrows[1].start)
    if arrows:
        return Term("or", "", (Term("not", "", (condition(parser, sides[0]),)), condition(parser, sides[1])))
    if has(row, (",", ";", "∀", "∃")) and not has(row, ("for",)):
        return _all_of([term for _, term in items(parser, row)])
    return _single(parser, row)


def _all_of(terms: list[Term]) -> Term:
    return terms[0] if len(terms) == 1 else Term("and", "", tuple(terms))


def _listed(parser: Parser, row: Row) -> list[tuple[bool, Term]]:
    r"""Conditions with commas between them. Terms without a relation share the next one's, as in `x, y > 0`."""
    pieces, found, waiting = split(row, (",",))[0], list[tuple[bool, Term]](), list[Row]()
    while pieces:
        piece = pieces.pop(0)
        count = next((k for k, later in enumerate(pieces[:2]) if is_dots(later)), None)
        if count is not None and has(piece, ("==",)) and pieces[count + 1 :]:
            (subject, first, *_), _ = split(piece, ("==",))
            span = _span(parser, [first, *pieces[: count + 2]])
            found += [(False, Term("member", "", (parser.term(each), span))) for each in (*waiting, subject)]
            pieces, waiting = pieces[count + 2 :], []
        elif not has(piece, _LOGIC) and pieces:
            waiting.append(piece)
        else:
            k = next((k for k, part in enumerate(piece) if has([part], _LOGIC)), len(piece))
            if waiting and (k == len(piece) or has(piece, (":=", "and", "or", "not"))):
                raise ambiguous("this comma", "write ; between conditions", piece[0].start if piece else 0)
            subjects, rest = [*waiting, piece[:k]], piece[k:]
            if dotted := pattern(subjects):
                found.append((False, binders.over(parser, "all", dotted, lambda x: _single(parser, [*x, *rest]))))  # noqa: B023
            else:
                found += [(not waiting, _single(parser, [*subject, *rest])) for subject in subjects]
            waiting = []
    return found


def _quantified(parser: Parser, row: Row) -> Term:
    """A quantifier before its condition, with a colon or a comma between them, or after it."""
    k = next(k for k, part in enumerate(row) if has([part], ("∀", "∃")))
    if k:
        if has(row, ("∃",)):
            raise ambiguous("how far this ∃ reaches", "put it before its condition", row[k].start)
        header, body = row[k + 1 :], row[: k - has(row[k - 1 : k], (",",))]
    else:
        marks = [j for j, part in enumerate(row) if has([part], (":",))][:1]
        marks = [j for j, part in enumerate(row) if j and has([part], ("∀", "∃")) and part.text != row[0].text][
            :1
        ] + marks
        end = min(marks) if marks else max((j for j, part in enumerate(row) if has([part], (",",))), default=0)
        header, body = row[1:end], row[end + has(row[end : end + 1], (",", ":")) :]
        header = header[: len(header) - has(header[-1:], (",",))]
        if not end:
            raise Fault(rf"{row[0].text} needs a range and a condition, as in \forall x > 0 \colon P", row[0].start)
    found = ranges_of(header)
    if not any(mentions(body, each.variable) or each.variable.letter in letters(body) for each in found.ranges):
        raise ambiguous(f"how far this {row[k].text} reaches", "its variable is not in its condition", row[k].start)
    op = "all" if row[k].text == "∀" else "any"
    return binders.bound(parser, op, found, body, lambda inner: condition(parser, inner), spelling(header))


def _single(parser: Parser, row: Row) -> Term:
    """A condition without commas."""
    if _says_independent(row):
        return _independent(parser, row[1].rows[0])
    for word in ("for", ":=", "or", "and"):
        pieces, signs = split(row, (word,))
        if signs and (word == "for" or (word == ":=" and not parser.printed)):
            return _as_written(parser, word, pieces, signs[0])
        if signs and word != ":=" and _joins_conditions(parser, pieces, signs):
            return Term(word, "", tuple(_single(parser, piece) for piece in pieces))
    if has(row[:1], ("not",)):
        return Term("not", "", (_single(parser, row[1:]),))
    if len(row) == 1 and is_group(row[0], "()") and not row[0].scripted and has(row[0].rows[0], _LOGIC):
        return condition(parser, row[0].rows[0])
    sides, signs = split(row, RELATIONS)
    for part in signs:
        _check_sign(parser, part)
    if [sign.text for sign in signs] == ["in"] and parser.printed and set(operators(sides[1])) == {"∩"}:
        sets = split(sides[1], ("∩",))[0]
        if any(container(parser, each).op != "set" for each in sets):
            return _all_of([_single(parser, [*sides[0], signs[0], *each]) for each in sets])
    if signs and signs[-1].text in ("in", "∉"):
        subject, within = _side(parser, sides[-2]), container(parser, sides[-1])
        member = Term(
            "member", "", (stand_in(sides[-2]) if (subject.op, within.op) == ("listed", "set") else subject, within)
        )
        member = Term("not", "", (member,)) if signs[-1].text == "∉" else member
        return (
            _all_of([*[_single(parser, row[: row.index(signs[-1])])] * bool(signs[1:]), member])
            if signs[1:]
            else member
        )
    if any(part.text in ("in", "∉") for part in signs):
        raise Fault("a membership must end its chain", signs[0].start)
    terms = tuple(_side(parser, side) for side in sides)
    return Term("relation", "", terms, ("", *(part.text for part in signs))) if signs else terms[0]


def _as_written(parser: Parser, word: str, pieces: list[Row], sign: Part) -> Term:
    """A definition or a comprehension in the words of the statement language."""
    if parser.printed:
        raise Fault("prose is not read", sign.start)
    if word == ":=" and pieces[0] and pieces[0][0].kind == "function":
        raise Fault(f"{pieces[0][0].text} has a meaning already", pieces[0][0].start)
    is_set = word == ":=" and len(pieces[1]) == 1 and (pieces[1][0].kind == "constant" or is_group(pieces[1][0], "{}"))
    read = [container(parser, piece) if k and is_set else formula(parser, piece) for k, piece in enumerate(pieces)]
    return Term("words", word, tuple(read))


def _joins_conditions(parser: Parser, pieces: list[Row], signs: list[Part]) -> bool:
    r"""Whether `\wedge` and `\vee` are connectives. Between numbers they are a minimum and a maximum."""
    for before, after, sign in zip(pieces, pieces[1:], signs, strict=False):
        if sign.written in (r"\wedge", r"\vee") and not has(before, ("in",)):
            sides = split(before, RELATIONS)[0]
            numbers = [not letters(side) for side in sides[::-1]]
            if numbers[:2] != [True, False] or not is_statement(after):  # As in 0 \le 1 \wedge x \le 1.
                if parser.printed and not (sides[1:] and is_statement(after)):
                    return False
                advice = r"write \land or \lor for conditions, and \min or \max for numbers"
                raise ambiguous(sign.written, advice, sign.start)
    return True


def _check_sign(parser: Parser, part: Part) -> None:
    if part.text in ("→", "∼", "≈"):
        raise Fault(refusal(part.written), part.start)
    if part.written == "!=" and not parser.source[part.start - 1].isspace():
        raise ambiguous("!=", r"write \ne, or ! = with a space after a factorial", part.start)


def _side(parser: Parser, row: Row) -> Term:
    if has(row[-1:], _TYPES) and not parser.printed:
        return Term("typed", row[-1].text, (parser.term(row[:-1]),))
    if has(row, ("..",)) and not parser.printed:
        return container(parser, row)
    if parser.printed and spelling(row) in (r"\infty", r"+ \infty", r"- \infty"):
        raise Fault("a comparison with infinity is not read", row[0].start)
    return parser.term(row)


def container(parser: Parser, row: Row) -> Term:
    r"""What follows `\in`. A set that is not read is an arbitrary one."""
    if not row:
        raise Fault("a set is missing", parser.whole[-1].end)
    part, abstract = row[0], Term("set", spelling(row), parts=row)
    if has(row, ("..",)):
        return Term("span", "", tuple(binders.end(parser, side) for side in split(row, ("..",))[0]))
    if not parser.printed and (
        is_name(part) and (name_of(part) in parser.given or part.text in ("R", "Z", "N")) and not part.above
    ):
        return Term("given", name_of(part)) if len(row) == 1 else parser.term(row)
    if row[1:]:
        if parser.printed or is_name(part) or has(row, ("∪", "∩", "∖")):
            return abstract
        raise ambiguous("this set", "nothing can be computed from a set", row[1].start)
    try:
        return replace(_space(parser, part) or abstract, parts=row)
    except Fault as fault:
        if parser.printed or isinstance(fault, Opaque):
            return abstract
        raise


def _space(parser: Parser, part: Part) -> Term | None:
    """A set of numbers, or a power of one."""
    above, below = part.above or (), spelling(part.below or ())
    if spelling(above) in ("+", "+ +", "*", r"\ast") and not below:
        above, below = (), spelling(above)
    real = part.text == "ℝ" or (part.letter == "R" and above and "cal" not in part.written)
    base: Term | None
    if part.primes:
        return None
    if below and part.text in ("ℕ", "ℤ"):
        first = _FIRST.get(below, _FIRST_NATURAL.get(below) if part.text == "ℕ" else None)
        base = Term("span", "", (Term("number", first), Term("constant", "inf"))) if first else None
    elif below:
        base = Term("space", _HALF_LINES[below]) if real and below in _HALF_LINES else None
    elif real or part.text in ("ℤ", "ℕ"):
        base = Term("space", "ℝ" if real else part.text)
    elif is_name(part) and name_of(replace(part, above=None)) in parser.given:
        base = Term("given", name_of(part))
    else:
        base = _bracketed(parser, part) if part.kind == "group" else None
    if not (base and above):
        return base
    sizes, _ = split(above, ("*",)) if any(sign.written in (r"\times", "×") for sign in above) else ([above], [])
    return Term("box", "", (base, *map(parser.term, sizes))) if len(sizes) <= 2 else None


def _bracketed(parser: Parser, part: Part) -> Term | None:
    row = part.rows[0]
    members = split(row[:-1] if has(row[-2:-1], ("…",)) and has(row[-1:], (",",)) else row, (",",))[0]
    if has(row, (":", "|", "∖")):
        return None
    if part.text == "{}" and has(row, ("..", "for")):
        return formula(parser, row) if has(row, ("..",)) else Term("listed", "{}", (formula(parser, row),))
    if part.text == "{}" and has(row, ("…",)):
        endless = [[Part("constant", "inf", part.end, part.end, r"\infty")]] * (
            len(members) > 2 and is_dots(members[-1])
        )
        return _span(parser, [*members, *endless])
    if part.text == "{}":
        signed = spelling(row) in (r"\pm 1",) and Term("add", "", (one := Term("number", "1"),), ("-",))
        return Term("listed", "{}", (signed, one) if signed else tuple(map(parser.term, members)))
    if part.text == "[]" and len(members) == 1:
        return Term("span", "", (Term("number", "1"), parser.term(row)))
    if part.text in ("[]", "()", "(]", "[)") and len(members) == 2:
        return Term("interval", part.text, tuple(binders.end(parser, member) for member in members))
    return None if parser.printed else parser.term([replace(part, above=None)])


def _span(parser: Parser, members: list[Row]) -> Term:
    if len(members) < 3 or not is_dots(members[-2]) or not all(members):
        raise Fault(refusal("…"), next((member[0].start for member in members if member), 0))
    check_rising(members[:-2], members[-1])
    return Term("span", "", (parser.term(members[0]), binders.end(parser, members[-1])))
