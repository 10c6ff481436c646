"""Which signs are numbers, which are vectors and which are matrices.

The evidence is taken from the strongest to the weakest: what is declared, what the notation demands, what an inequality
suggests, what other formulas showed, and last the custom that capitals are matrices and numbers stand left of vectors.
"""

from collections.abc import Callable, Collection, Iterable, Mapping

from relucheck.language.functions import ENTRYWISE, canonical
from relucheck.latex.terms import Sign, Term, is_zero, unbracketed, walk

NUMBER, VECTOR, ROW, MATRIX = "number", "vector", "row", "matrix"
ARRAY = "array"
"""Asks for a vector or a matrix."""

_LINEAR = {"round", "sum", "expect", "limit", "integral", "fraction", "power", "typed", "part"}
"""These have the sort of their first operand."""
_ALIKE = {"add", "hadamard"}
_INEQUALITIES = {"<", "<=", ">", ">=", "<~", ">~", "≍"}
_FLIPPED = {VECTOR: ROW, ROW: VECTOR}


def reduced(sorts: list[str]) -> str | None:
    """The sort of a product, or None if its factors do not fit."""
    word = "".join({VECTOR: "v", ROW: "r", MATRIX: "m"}.get(sort, "") for sort in sorts)
    while word != (word := word.replace("rm", "r").replace("mv", "v").replace("mm", "m").replace("rv", "")):
        pass
    return {"": NUMBER, "v": VECTOR, "r": ROW, "m": MATRIX}.get(
        word.replace("vr", "m").replace("mm", "m").replace("mm", "m")
    )


class Sorts:
    def __init__(
        self,
        terms: Iterable[Term],
        declared: Mapping[str, str],
        given: Collection[str] = (),
        learned: Mapping[str, str] = {},
    ) -> None:
        self.learned = learned
        """What other formulas showed."""
        self.wanted: Collection[str] | None = None
        """The families that may have to be vectors or matrices."""
        self.terms, self.given = [term for whole in terms for term in walk(whole)], given
        self.known = dict(declared)
        """The sort of each family of signs."""
        self.guessed: set[str] = set()
        self.arguments: dict[tuple[str, int], str] = {}
        """Where a function has taken a vector or a matrix."""
        self._settle(self._demanded)
        self.wanted = {leaf.sign.family for term in self.terms for leaf in self._arrays_in(term) if leaf.sign}
        self._settle(self._remembered, self._demanded, self._suggested)

    def learn(self) -> None:
        """Take what other formulas showed, for the signs that these leave open."""
        signs = [term.sign for term in self.terms if term.sign]
        learned = {
            **self.learned,
            **{x.family: VECTOR for x in signs if x.letter == "∇" and self.learned.get(x.family) != MATRIX},
        }
        for sign in sorted(signs, key=lambda sign: learned.get(sign.family) == NUMBER):
            sort = learned.get(sign.family)
            if sign.family in self.known or not sort:
                continue
            if sort != NUMBER or sign.family not in self._alone() | self._after_matrices():
                self.known[sign.family] = sort
                self.guessed.update([sign.family] * (sign.letter != "∇"))
                self._settle(self._demanded)

    def guess(self, everything: bool = True) -> None:
        """Follow custom for the signs that are left. Only with `everything` are the last ones taken for numbers."""
        before = set(self.known)
        for rule in (self._by_case, self._in_products, *[self._as_matrices, self._in_products] * everything):
            for term in self.terms:
                count = len(self.known)
                rule(term)
                if len(self.known) > count:
                    self._settle(self._demanded)
        self.guessed |= {
            family for family in self.known.keys() - before if not family.startswith("∇")
        } & self._doubtful()

    def _doubtful(self) -> set[str]:
        """A small letter alone in a norm or an inner product is a vector beyond doubt."""
        plain = {term.sign.family for term in self.terms if term.sign and not term.sign.is_capital}
        return set(self.known) - (plain & self._alone())

    def _alone(self) -> set[str]:
        return {leaf.sign.family for term in self.terms for leaf in self._arrays_in(term, False) if leaf.sign}

    def _after_matrices(self) -> set[str]:
        """The members of sequences that end a product after a matrix. Elsewhere they may have looked like entries."""
        pairs = (term.args[-2:] for term in self.terms if term.op == "product" and not term.signs[-1])
        return {b.sign.family for a, b in pairs if b.sign and b.sign.whole and self.of(a) == MATRIX}

    def _settle(self, *rules: Callable[[Term], None]) -> None:
        count = -1
        while count < (count := len(self.known) + len(self.arguments)):
            for rule in rules:
                for term in self.terms:
                    rule(term)

    def of(self, term: Term) -> str | None:
        """The sort of a term, as far as it is known."""
        if term.sign:
            return NUMBER if term.sign.name in self.given else self.known.get(term.sign.family)
        if term.op in _ALIKE or term.op == "cases":
            found = [*map(self.of, term.args[:: 1 + (term.op == "cases")])]
            return next((sort for sort in found if sort not in (None, NUMBER)), NUMBER if NUMBER in found else None)
        if term.op in _LINEAR or _is_entrywise(term):
            return self.of(term.args[0])
        if term.op == "transposed":
            sort = self.of(term.args[0])
            return _FLIPPED.get(sort or "", sort)
        return self._of_product(term) if term.op == "product" else None if is_zero(term) else NUMBER

    def _of_product(self, term: Term) -> str | None:
        sorts = [NUMBER if sign == "/" else self.of(arg) for sign, arg in zip(term.signs, term.args, strict=True)]
        arrays = [sort for sort in sorts if sort and sort != NUMBER]
        if None in sorts:
            waits = any(sort is None and _is_transposed(arg) for sort, arg in zip(sorts, term.args, strict=True))
            last = max((k for k, sort in enumerate(sorts) if sort in arrays), default=0)
            if waits or not arrays or arrays[-1] == ROW or (arrays[-1] == MATRIX and None in sorts[last:]):
                return None
        return NUMBER if arrays == [VECTOR, VECTOR] and "." in term.signs else reduced(arrays)

    def want(self, term: Term, sort: str, guessing: bool = False) -> None:
        """Give the open signs of the term the sorts that it needs to have this one."""
        if term.sign and term.sign.name not in self.given:
            if sort != ARRAY or guessing:
                self.known.setdefault(
                    term.sign.family, _by_case(term.sign) if sort == ARRAY else sort.replace(ROW, VECTOR)
                )
        elif term.op in _ALIKE or term.op == "cases":
            for arg in term.args[:: 1 + (term.op == "cases")]:
                self.want(arg, self.of(term) or sort if sort == ARRAY else sort, guessing)
        elif term.op in _LINEAR or _is_entrywise(term):
            self.want(term.args[0], sort, guessing)
        elif term.op == "transposed":
            self.want(term.args[0], _FLIPPED.get(sort, sort) if sort != NUMBER else ARRAY, guessing)
        elif term.op == "product":
            self._want_product(term, sort, guessing)

    def _want_product(self, term: Term, sort: str, guessing: bool) -> None:
        factors = [arg for sign, arg in zip(term.signs, term.args, strict=True) if sign != "/"]
        sorts = [*map(self.of, factors)]
        unknown = [arg for arg, found in zip(factors, sorts, strict=True) if found is None]
        if not unknown or any(_is_transposed(arg) for arg in factors):
            return
        if sort == NUMBER and sorts.count(VECTOR) == 1 and "." in term.signs and len(unknown) == 1:
            self.want(unknown[0], VECTOR)
        elif sort == NUMBER and set(sorts) <= {None, NUMBER} and not any(map(self._is_wanted, unknown)):
            for arg in unknown:
                self.want(arg, NUMBER)
        elif sort != NUMBER and VECTOR not in sorts and (guessing or len(unknown) == 1):
            after_matrix = MATRIX in sorts and None in sorts[sorts.index(MATRIX) :]
            if MATRIX not in sorts or (after_matrix and sort != MATRIX):
                self.want(unknown[-1], sort, guessing)

    def _is_wanted(self, term: Term) -> bool:
        wanted = self.wanted
        return any(leaf.sign and (wanted is None or leaf.sign.family in wanted) for leaf in _leaves(term, True))

    def _demanded(self, term: Term) -> None:
        """What the notation demands of the operands."""
        args = term.args
        numbers = {"fraction": args[1:], "power": args[1:], "norm": args[1:], "span": args, "interval": args}.get(
            term.op
        )
        numbers = args[: term.sign.indices] if term.sign else args[1:] if term.op == "box" else numbers
        divisors = (arg for sign, arg in zip(term.signs, args, strict=False) if sign == "/" and term.op == "product")
        for arg in (*(numbers or ()), *divisors):
            self.want(arg, NUMBER)
        for k, arg in enumerate(args[term.sign.indices :] if term.sign else ()):
            place = (term.sign.family.removeprefix("∇") if term.sign else "", k)
            if (found := self.of(arg)) and found in (VECTOR, MATRIX):
                self.arguments.setdefault(place, found)
            elif place in self.arguments:
                self.want(arg, self.arguments[place])
        if term.op in ("member", "range") and args[1:] and (sort := _sort_in(args[1])):
            self.want(args[0], sort)
        elif _takes_matrix(term):
            self.want(args[0], MATRIX)
        elif term.op == "relation" and {"⪯", "⪰"} & set(term.signs):
            for arg in args:
                self.want(arg, MATRIX)
        elif term.sign and term.sign.letter == "∇2":
            self.want(term, MATRIX)
        elif term.op in ("add", "hadamard", "inner") or (term.op == "relation" and not _INEQUALITIES & set(term.signs)):
            sorts = {self.of(arg) for arg in args} - {None}
            if len(sorts) == 1 and (sort := sorts.pop()) and (sort != NUMBER or term.op in ("add", "relation")):
                for arg in args:
                    self.want(arg, sort)

    def _remembered(self, term: Term) -> None:
        """A matrix has an exponential and a root too, and those follow other rules."""
        for leaf in (
            _leaves(term.args[0], True) if term.op == "root" or (term.op == "call" and term.text == "exp") else ()
        ):
            if leaf.sign and self.learned.get(leaf.sign.family) == MATRIX:
                self.want(leaf, MATRIX)

    def _suggested(self, term: Term) -> None:
        """What is compared, or stands under a root or a logarithm, is a number unless something else says otherwise."""
        compared = term.op == "relation" and _INEQUALITIES & set(term.signs)
        if (
            compared
            or term.op in ("root", "binomial", "order", "variance", "part")
            or (term.op == "call" and term.signs != ("|",) and term.text != "trace")
        ):
            operands = term.args
        else:
            operands = term.args[:1] if term.op in ("sup", "inf", "max", "min") else ()
        if all(self.of(arg) in (None, NUMBER) and not self._is_wanted(arg) for arg in operands):
            for arg in operands:
                self.want(arg, NUMBER)

    def _arrays_in(self, term: Term, products: bool = True) -> list[Term]:
        """The signs that make this term's operands vectors or matrices, where they have to be."""
        if term.sign:
            return [term] * term.sign.letter.startswith("∇")
        operands = (
            term.args[:1] if term.op in ("norm", "transposed") else term.args * (term.op in ("inner", "hadamard"))
        )
        after = (
            [b for k, b in enumerate(term.args) if any(map(_is_transposed, term.args[:k]))]
            if term.op == "product" and products
            else []
        )
        return [leaf for arg in (*operands, *after) for leaf in _leaves(arg, products)]

    def _by_case(self, term: Term) -> None:
        if term.sign and term.sign.letter == "∇":
            self.want(term, VECTOR)
        elif _takes_matrix(term):
            self.want(term.args[0], MATRIX, True)
        elif term.op in ("norm", "transposed", "inner", "hadamard"):
            for arg in term.args[: 1 if term.op == "norm" else None]:
                if self.of(arg) is None:
                    small = any(leaf.sign and not leaf.sign.is_capital for leaf in _leaves(arg, False))
                    self.want(arg, VECTOR if small else ARRAY, True)
                    self._demanded(term)

    def _in_products(self, term: Term) -> None:
        """A row needs a vector after it or before it, and a capital beside a vector or a matrix is a matrix."""
        if term.op in ("add", "relation") and (arrays := {self.of(arg) for arg in term.args} - {None, NUMBER}):
            for arg in term.args if term.op == "add" or not _INEQUALITIES & set(term.signs) else ():
                self.want(arg, min(filter(None, arrays)), True)
        if term.op != "product" or not {*map(self.of, term.args)} - {None, NUMBER}:
            return
        for k, arg in enumerate(term.args):
            sorts = [*map(self.of, term.args)]
            if sorts[k] in (ROW, MATRIX) and VECTOR not in sorts[k:]:
                small = [x for x in term.args[k:] if self.of(x) is None and not _may_be_matrix(x)]
                before = [x for x in term.args[max(k - 1, 0) : k] if self.of(x) is None and sorts[k] == ROW]
                for x in small[:1] if sorts[k] == ROW else small[-1:] or [x for x in before if _is_latin(x)]:
                    self.want(x, VECTOR, True)
                for x in before if sorts[k] == ROW and not small and _is_latin(before[0] if before else arg) else ():
                    self.want(x, VECTOR, True)
        for arg in term.args:
            if self.of(arg) is None and _may_be_matrix(arg):
                self.want(arg, MATRIX, True)

    def _as_matrices(self, term: Term) -> None:
        """Capitals that are multiplied with each other may be matrices, which do not commute."""
        factors = term.args if term.op == "product" else term.args[:1] * 2 if term.op == "power" else ()
        open_ones = [arg for arg in factors if self.of(arg) is None and _may_be_matrix(arg)]
        signs = {
            leaf.sign.tex
            for arg in open_ones
            for leaf in _leaves(arg, True, True)
            if leaf.sign and leaf.sign.is_capital
        }
        averaged = any(each.op in ("expect", "variance") for each in self.terms) and all(
            tex[0] in "XYZ" for tex in signs
        )
        if len(open_ones) > 1 and len(signs) > 1 and not averaged:
            for arg in open_ones:
                self.want(arg, MATRIX, True)


def _by_case(sign: Sign) -> str:
    return MATRIX if sign.is_capital else VECTOR


def _takes_matrix(term: Term) -> bool:
    return (term.op, term.text) in (("call", "trace"), ("norm", "F"), ("norm", "op"))


def _is_entrywise(term: Term) -> bool:
    return term.op == "call" and len(term.args) == 1 and canonical(term.text) in ENTRYWISE and term.signs != ("|",)


def _is_transposed(term: Term) -> bool:
    return unbracketed(term).op == "transposed"


def _leaves(term: Term, products: bool, every: bool = False) -> list[Term]:
    """The signs that give a term its sort. Of a product that is the last factor, or with `every` each one."""
    if term.sign:
        return [term]
    if term.op == "product":
        factors = [arg for sign, arg in zip(term.signs, term.args, strict=True) if sign != "/"] * products
        return [leaf for arg in (factors if every else factors[-1:]) for leaf in _leaves(arg, products, every)]
    inner = term.args if term.op in _ALIKE else term.args[:1] * (term.op in _LINEAR or term.op == "transposed")
    return [leaf for arg in inner for leaf in _leaves(arg, products, every)]


def _may_be_matrix(term: Term) -> bool:
    return any(leaf.sign and leaf.sign.is_capital for leaf in _leaves(term, True))


def _is_latin(term: Term) -> bool:
    return all(leaf.sign and leaf.sign.letter.isascii() and not leaf.sign.is_capital for leaf in _leaves(term, True))


def _sort_in(container: Term) -> str | None:
    if container.op == "box":
        return VECTOR if len(container.args) == 2 else MATRIX
    return NUMBER if container.op in ("space", "interval", "span") else None
