"""A formula in LaTeX and its hypotheses, as one statement. `prove` and documents both come through here."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from relucheck.base.errors import StatementError
from relucheck.latex import parts, relations
from relucheck.latex.chance import Chance, is_customary, law_of
from relucheck.latex.declarations import declarations, is_arbitrary
from relucheck.latex.glossary import Glossary, laid_out, parser_of
from relucheck.latex.idioms import as_condition
from relucheck.latex.parts import Row, everything, is_name
from relucheck.latex.reach import is_binder, mentions, variables
from relucheck.latex.sorts import Sorts
from relucheck.latex.terms import UNSEEN, Term, walk
from relucheck.latex.tokens import Fault
from relucheck.latex.usage import Usage, stem
from relucheck.latex.writer import Writer
from relucheck.latex.writing import Translator

MAX_LENGTH = 20_000
_MEANINGFUL = re.compile(r".*\^\{[-+]\}|\\delta_\{[i-n] ,? ?[i-n]\}")
"""Names that may be a positive part, or Kronecker's delta."""

Items = Sequence[tuple[str, Term]]
"""Conditions, each with the separator before it."""


@dataclass(frozen=True)
class Reading:
    text: str
    """The formula in the statement language."""
    declarations: Sequence[str]
    """What gives each name its sort. They stand before all hypotheses."""
    hypotheses: Sequence[str | None]
    """The reading of each hypothesis, or None if it has none."""
    defined: Sequence[str]
    """What goes without saying: that the terms of the formula exist, and that a norm is a norm."""
    legend: Mapping[str, str]
    """The TeX of each name."""
    arbitrary: frozenset[str]
    """The names that stand for notation whose meaning is not read. With one, a counterexample refutes nothing."""
    guessed: bool = False
    """Whether a sort, a norm or the like rests on custom alone."""

    @property
    def doubt(self) -> str:
        """Why a counterexample to the reading may be none to the formula, if that is so."""
        names = ", ".join(f"{name} for {self.legend[name]}" for name in sorted(self.arbitrary)[:4])
        return f"it has arbitrary terms: {names}" if names else "its reading rests on custom" * self.guessed

    @property
    def statement(self) -> str:
        before = "; ".join(filter(None, [*self.declarations, *self.hypotheses, *self.defined]))
        return f"{before} => {self.text}" if before else self.text


@dataclass(frozen=True)
class Problem:
    """The terms of a statement, before they have sorts."""

    conclusion: Items
    hypotheses: Sequence[Items]
    seen: Usage
    glossary: Glossary = field(default_factory=Glossary)
    given: Collection[str] = ()
    printed: bool = True


def check_length(tex: str) -> None:
    if len(tex) > MAX_LENGTH:
        raise StatementError(f"a statement in LaTeX has at most {MAX_LENGTH:,} characters, got {len(tex):,}")


def read(tex: str, glossary: Glossary, hypotheses: Sequence[str] = ()) -> Reading:
    """Read a formula of a document together with its hypotheses. Raises `StatementError` if it has no reading."""
    check_length(tex)
    try:
        if isinstance(row := laid_out(tex), Fault):
            raise Fault(str(row), row.position)
        hypotheses = [*map(_plain, hypotheses)]
        rows = [*map(laid_out, hypotheses)]
        known = [row, *(each for each in rows if not isinstance(each, Fault))]
        seen = Usage()
        seen.add(glossary.usage)
        for each in known:
            seen.note(each)
        if unreal := [part for part in everything(row) if is_name(part) and stem(part) in seen.complex]:
            raise Fault(f"{unreal[0].written} is not real", unreal[0].start)
        parser = replace(parser_of(tex, known, seen, (), True), arrays=glossary.arrays)
        link, found = parser.formula(row), list[list[tuple[str, Term]]]()
        for text, other in zip(hypotheses, rows, strict=True):
            try:
                whole = other if not isinstance(other, Fault) else ()
                term = replace(parser, source=text, whole=whole, bound=[]).formula(whole) if whole else None
                found.append([(";", relations.generalised(term, link))] if term else [])
            except (Fault, RecursionError):
                found.append([])
        return written(Problem([(";", link)], found, seen, glossary))
    except Fault as fault:
        raise fault.located(tex) from None
    except RecursionError:
        raise StatementError("this LaTeX is nested too deeply") from None


def _plain(hypothesis: str) -> str:
    row = laid_out(hypothesis) if len(hypothesis) <= MAX_LENGTH else ()
    return as_condition(row) or hypothesis if row and not isinstance(row, Fault) else ""


def written(problem: Problem) -> Reading:
    """Find the sorts, and write the statement. With means it takes two passes: the first shows what is random."""
    glossary, conclusion = problem.glossary, Term("and", "", tuple(term for _, term in problem.conclusion))
    hypotheses = [term for items in problem.hypotheses for _, term in items]
    stated = Sorts(
        [term for whole in hypotheses for term in walk(whole) if term.op == "member" and term.args[0].sign],
        {},
        problem.given,
    )
    sorts = Sorts([conclusion, *hypotheses], glossary.declared | stated.known, problem.given, glossary.learned)
    _check_norms(conclusion, glossary)
    sorts.learn()
    sorts.guess()
    random, fixed = (glossary.kinds.get(kind, set()) for kind in ("random", "constant"))
    chance = Chance(law_of(conclusion, () if problem.printed else hypotheses), random, {*fixed})
    euclidean = glossary.euclidean
    euclidean = _is_euclidean([conclusion, *hypotheses], problem.seen) if euclidean is None else euclidean
    entrywise = () if problem.printed else problem.seen.vectors
    inner = (term for whole in (conclusion, *hypotheses) for term in walk(whole) if term.op == "inner")
    hilbert = {term.text for term in inner if term.text}
    facts = euclidean, _depends(hypotheses), entrywise, glossary.first_natural, _steady(conclusion), hilbert
    writer = Translator(sorts, chance, problem.given, problem.printed, *facts)
    texts = _texts(writer, problem, spans := list[range]())
    if chance.means:
        defined = [_depends([term for _, term in items]) for items in problem.hypotheses]
        again = Chance(chance.law, random, {*fixed}, chance.settle(spans, defined), chance.varying)
        writer = Translator(sorts, again, problem.given, problem.printed, *facts)
        texts = _texts(writer, problem, [])
    return _named(writer, problem, texts)


def _check_norms(conclusion: Term, glossary: Glossary) -> None:
    """The p-norms of a function or a random variable compare otherwise than those of a vector."""
    random = {family for family in glossary.kinds.get("random", ()) if family in (r"\xi", r"\zeta")}
    families = (random | glossary.kinds.get("function", set())) - glossary.declared.keys()
    norms = [term for term in walk(conclusion) if term.op == "norm" and term.text in ("1", "2", "inf", "p")]
    norms = [term for term in norms if any(x.sign and x.sign.family in families for x in walk(term))]
    if len({term.text for term in norms}) > 1:
        raise Fault(r"these may be norms of functions: write \|u\|_{L^2} for one", norms[0].start)


def _texts(writer: Writer, problem: Problem, spans: list[range]) -> list[str | None]:
    """The text of each hypothesis, and last that of the conclusion. `spans` gets the uses in each hypothesis."""
    texts: list[str | None] = []
    for k, items in enumerate([*problem.hypotheses, problem.conclusion]):
        concludes, start = k == len(problem.hypotheses), len(writer.chance.uses)
        writer.side, writer.needs, writer.place, writer.concludes = -1 if concludes else 1, [], str(k), concludes
        try:
            pieces = [f"{sign} {relations.condition(writer, term)}" for sign, term in items]
            texts.append("".join(pieces)[2:] or None)
        except Fault:
            if concludes or not problem.printed:
                raise
            texts.append(None)
            del writer.chance.uses[start:]
        spans += [range(start, len(writer.chance.uses))] * (not concludes)
    return texts


def _named(writer: Writer, problem: Problem, texts: list[str | None]) -> Reading:
    names, kinds = writer.names, problem.glossary.kinds
    needs = [need.text for need in writer.needs if need.converges or problem.printed]
    in_hypotheses = {symbol for text in texts[:-1] for symbol in names.found(text or "")}
    own = {*(each for _, term in problem.conclusion for each in walk(term))}
    stated = {
        x.sign for items in problem.hypotheses for _, term in items for x in walk(term) if x.sign and x not in own
    }
    conventions = [
        text
        for text in writer.conventions
        if problem.printed or text.startswith("all(") or not any(x.sign in stated for x in names.found(text))
    ]
    texts = [text and names.sized(text) for text in texts]
    used = in_hypotheses.union(names.found(texts[-1] or ""))
    axioms = [text for text in writer.axioms if all(x in used for x in names.found(text) if x.sign)]
    defined = list(dict.fromkeys(map(names.sized, [*axioms, *conventions, *needs])))
    before = declarations(
        writer, [*filter(None, texts), *defined], kinds.get("integer", ()), () if problem.printed else in_hypotheses
    )
    chosen = names.chosen([texts[-1] or "", *filter(None, texts), *defined, *before], problem.given, problem.printed)

    def filled(text: str) -> str:
        text = names.filled(text, chosen)
        for sign, letter in {"ℝ": "R", "ℤ": "Z"}.items():
            text = text if letter in (*chosen.values(), *problem.given) else text.replace(sign, letter)
        return text

    signs = {name: symbol for symbol, name in chosen.items() if symbol.sign}
    legend = {
        name: symbol.sign.key.rpartition(" at ")[0] or symbol.sign.key for name, symbol in signs.items() if symbol.sign
    }
    arbitrary = frozenset(name for name, symbol in signs.items() if is_arbitrary(symbol, signs.values(), in_hypotheses))
    families = {symbol.sign.family for symbol in signs.values() if symbol.sign}
    guessed = writer.guessed or bool(families & writer.sorts.guessed) or (problem.printed and bool(writer.chance.means))
    guessed |= any(_MEANINGFUL.fullmatch(tex) for tex in legend.values())
    *hypotheses, text = (text and filled(text) for text in texts)
    return Reading(text or "", [*map(filled, before)], hypotheses, [*map(filled, defined)], legend, arbitrary, guessed)


def _steady(link: Term) -> set[str]:
    """The limits of sums, and the customary constants that are exponents or stand where no variable is unseen."""

    def outside(term: Term) -> Iterator[Term]:
        yield term
        yield from () if UNSEEN in term.signs else (each for arg in term.args for each in outside(arg))

    limits = (x for term in walk(link) if term.op == "span" for x in walk(term))
    exponents = (x for term in walk(link) if term.op == "power" for x in walk(term.args[1]))
    constants = (x for x in (*outside(link), *exponents) if x.sign and not x.args and is_customary(x.sign))
    small = (x for x in constants if x.sign and x.sign.letter not in "KLMR")  # L and R are often a loss and a risk.
    return {x.sign.key for x in (*limits, *small) if x.sign}


def _is_euclidean(terms: list[Term], seen: Usage) -> bool:
    """Beside an inner product, a norm without an index is the one that it gives, unless there are other norms."""
    found = [term for whole in terms for term in walk(whole)]
    indices = {term.text for term in found if term.op == "norm"} - {"F", "op"}
    dual = any("*" in index or "ast" in index or "star" in index for index in seen.norms)
    return any(term.op in ("inner", "transposed") and not term.text for term in found) and indices == {""} and not dual


def _depends(hypotheses: list[Term]) -> dict[str, frozenset[str]]:
    """After `y = x^2`, y depends on x where x is bound. After `t = (v, w)`, v and w depend on t as well."""
    found, plain = dict[str, frozenset[str]](), dict[str, str]()
    for term in (term for whole in hypotheses for term in (whole.args if whole.op == "and" else [whole])):
        left = term.args[0] if term.op == "relation" and term.signs[1] in ("==", ":=") else None
        if left and left.sign:
            for part in everything(term.args[1].parts if term.args[1].sign and term.args[1].sign.stands_in else ()):
                found.update({part.written: frozenset([left.sign.letter])} if is_name(part) else {})
            found[left.sign.key] = _free(term.args[1].parts) - {x.sign.letter for x in walk(left) if x.sign}
            plain.update({left.sign.letter: left.sign.key} if not left.args else {})
    for key in [*plain.values()] * len(plain):
        found[key] = found[key].union(*(found[plain[x]] for x in found[key] & plain.keys()))
    return found


def _free(row: Row) -> frozenset[str]:
    bound = [variable for part in everything(row) if is_binder(part) for variable in variables(part)]
    return parts.letters(row) - {variable.letter for variable in bound if not mentions(row, variable)}


def letters(tex: str) -> frozenset[str]:
    """The letters that are free in a formula, with their decorations and without their indices."""
    row = laid_out(tex[:MAX_LENGTH])
    if isinstance(row, Fault):
        return frozenset()
    free = _free(row)
    return frozenset(part.text for part in everything(row) if is_name(part) and part.letter in free)
