"""A general statement in SMT-LIB, with quantifiers, for Z3 and cvc5.

Arbitrary functions and the entries of vectors are uninterpreted. Finite sums, products and integer powers are recursive
functions, and sums of the same shape share one. Recursive definitions are their equations. Maxima, suprema, limits,
series and derivatives have their first-order definitions. Integrals and random variables are not encoded.
A peer may assume that the hypotheses are defined, and is spared the proof that the conclusion is.
"""

from collections.abc import Iterable, Sequence
from itertools import count

from peers import FACTORIAL, exp, operation
from relucheck.language import Expr, Statement
from relucheck.language.binders import INFINITY, fresh_index, inside, kinds, quantified, tends
from relucheck.language.domains import assumed, total
from relucheck.language.expr import TRUE, free_indices, make, node, num, opened, substitute, var, variables, walk

_POWER = "(define-fun-rec power ((x Real) (n Int)) Real (ite (<= n 0) 1.0 (* x (power x (- n 1)))))"
_DEFINED_BY_AXIOM = ("maximum", "greatest", "limit", "series", "derivative", "pack")


class Script:
    """`commands` are unsatisfiable only if the statement is true. If `exact`, a model of them shows that it is not."""

    def __init__(self, statement: Statement, peer: str) -> None:
        if {"random", "network"} & {*statement.variables.values()}:
            raise NotImplementedError
        self.peer, self.exact, self.commands = peer, True, list[str]()
        numbers = {name: kind for name, kind in statement.variables.items() if kind not in ("function", "recursive")}
        self._sorts = {name: "Int" if kind == "int" else "Real" for name, kind in numbers.items()}
        self._bound, self._functions, self._serial = set[str](), dict[object, str](), count()
        parts = [*statement.definitions, *(fact for h in statement.hypotheses for fact in assumed(h))]
        facts, goal = [total(part) for part in parts if part is not TRUE], total(statement.conclusion)
        lengths = {part.args[1].args[1:] for part in walk(*facts, goal) if part.op == "pack"}
        if len(lengths) > 1 or any(free_indices(end) for ends in lengths for end in ends):
            raise NotImplementedError
        self._signatures = _signatures([*facts, goal], self._sorts)
        for name, sorts in self._signatures.items():
            self.commands.append(f"(declare-fun |f {name}| ({' '.join(sorts)}) Real)")
        if goal.op == "dominated" and not self._signatures:
            self._bound.update(numbers)
            constant = self._fresh("real")
            beyond = self._term(make("and", *facts, make("lt", constant * goal.args[1], goal.args[0])))
            somewhere = self._closed("exists", numbers, beyond)
            self._assert([constant.value], f"(=> (> {self._term(constant)} 0.0) {somewhere})")
        else:
            self.commands += [f"(declare-const |v {name}| {sort})" for name, sort in self._sorts.items()]
            for fact in (*facts, make("not", goal)):
                self._assert([], self._term(fact))

    def _fresh(self, kind: str) -> Expr:
        return self._variable(f"#{next(self._serial)}", kind.title())

    def _variable(self, name: str, sort: str) -> Expr:
        self._sorts[name] = sort
        self._bound.add(name)
        return var(name)

    def _listed(self, names: Iterable[str]) -> str:
        return " ".join(f"(|v {name}| {self._sorts[name]})" for name in names)

    def _closed(self, quantifier: str, names: Iterable[str], formula: str) -> str:
        return f"({quantifier} ({listed}) {formula})" if (listed := self._listed(names)) else formula

    def _assert(self, names: Iterable[str], formula: str) -> None:
        self.commands.append(f"(assert {self._closed('forall', names, formula)})")

    def _need(self, definition: str) -> None:
        if definition not in self.commands:
            self.commands.append(definition)

    def _free(self, part: Expr) -> list[str]:
        """The variables in it that a quantifier or a recursive function further out binds."""
        return [name for name in variables(part) if name in self._bound]

    def _declared(self, names: Sequence[str]) -> str:
        """A new function, applied to these variables."""
        name = f"g{next(self._serial)}"
        self.commands.append(f"(declare-fun {name} ({' '.join(self._sorts[n] for n in names)}) Real)")
        return _applied(name, [f"|v {n}|" for n in names])

    def _integer(self, part: Expr, rounding: str = "floor") -> str:
        """A term of the sort Int. Solvers match such terms far better than ones that pass through the reals."""
        if not _is_integer(part, self._sorts):
            return self._integer(make(rounding, part))
        if part.op == "num":
            return str(part.value) if part.value >= 0 else f"(- {-part.value})"
        if part.op == "var":
            return f"|v {part.value}|"
        if part.op in ("floor", "ceil") and _is_integer(part.args[0], self._sorts):
            return self._integer(part.args[0])
        if part.op == "floor":
            return f"(to_int {self._term(part.args[0])})"
        if part.op == "ceil":
            return f"(- (to_int (- {self._term(part.args[0])})))"
        return operation(part, [self._integer(arg) for arg in part.args], self.peer, str)

    def _of_sort(self, part: Expr, sort: str) -> str:
        return self._integer(part) if sort == "Int" else self._term(part)

    def _term(self, part: Expr) -> str:
        """A formula, or a term of the sort Real."""
        op, args = part.op, part.args
        if op != "num" and _is_integer(part, self._sorts):
            return f"(to_real {self._integer(part)})"
        if op in ("lt", "le", "eq", "ne") and all(_is_integer(arg, self._sorts) for arg in args):
            return operation(part, [self._integer(arg) for arg in args], self.peer, str)
        if op == "var":
            return f"|v {part.value}|"
        if op == "call":
            return _applied(f"|f {part.value}|", list(map(self._of_sort, args, self._signatures[part.value])))
        if op == "entry":
            self._need("(declare-fun entry (Real Int) Real)")
            self.exact &= not _reads_quantified(part)
            return f"(entry {self._term(args[0])} {self._integer(args[1])})"
        if op in ("all", "any"):
            indices = [self._fresh(kind) for kind in kinds(part)]
            body, guard = map(self._term, opened(part, *indices).args)
            quantifier, join = ("forall", "=>") if op == "all" else ("exists", "and")
            return self._closed(quantifier, [x.value for x in indices], f"({join} {guard} {body})")
        if op in ("sum", "prod"):
            return self._recursive(part)
        if op in _DEFINED_BY_AXIOM:
            return self._defined(part)
        if op == "exists":
            return self._term(_existence(args[0]))
        if op == "pow" and args[1].op != "num" and _is_integer(args[1], self._sorts):
            self._need(_POWER)
            x, n = self._term(args[0]), self._integer(args[1])
            return f"(ite (>= {n} 0) (power {x} {n}) (/ 1.0 (power {x} (- {n}))))"
        if op == "pow" and args[1].op == "num" and args[1].value.q == 1 and args[1].value <= 0:
            return self._term(1 / args[0] ** -args[1] if args[1].value else num(1))
        if op in ("factorial", "binomial"):
            self._need(FACTORIAL)
        return operation(part, [self._term(arg) for arg in args], self.peer, lambda x: self._ln(x, args[0]))

    def _ln(self, x: str, source: Expr) -> str:
        """The logarithm as the inverse of exp. `x` has no variables but those of `source`."""
        if (key := ("ln", x)) not in self._functions:
            self._functions[key] = value = self._declared(free := self._free(source))
            self._assert(free, f"(=> (> {x} 0.0) (= {exp(value, self.peer)} {x}))")
        return self._functions[key]

    def _shape(self, part: Expr, names: Sequence[str]) -> tuple[Expr, list[str]]:
        """The term with these variables named after their place and sort, and the new names."""
        new = [self._variable(f"{k} {self._sorts[name]}", self._sorts[name]) for k, name in enumerate(names)]
        self.exact &= not any(map(_reads_quantified, walk(part)))
        return substitute(part, dict(zip(map(var, names), new, strict=True))), [x.value for x in new]

    def _recursive(self, part: Expr) -> str:
        """A sum or a product, as a function of the variables in its body and of its ends."""
        names, index = variables(part.args[0]), self._fresh("int")
        shape, (*parameters, last) = self._shape(opened(part, index), [*names, index.value])
        if (key := (part.op, shape, last)) not in self._functions:
            self._functions[key] = name = f"s{next(self._serial)}"
            join, empty = ("+", "0.0") if part.op == "sum" else ("*", "1.0")
            before = _applied(name, [*(f"|v {p}|" for p in parameters), "low", f"(- |v {last}| 1)"])
            value = f"(ite (< |v {last}| low) {empty} ({join} {self._term(shape)} {before}))"
            header = f"{self._listed(parameters)} (low Int) {self._listed([last])}"
            self.commands.append(f"(define-fun-rec {name} ({header}) Real {value})")
        _, low, high = part.args[1].args
        ends = [self._integer(low, "ceil"), self._integer(high)]
        return _applied(self._functions[key], [*(f"|v {name}|" for name in names), *ends])

    def _defined(self, part: Expr) -> str:
        """A function of the bound variables in the term, with an axiom that fixes its value wherever it has one."""
        if part.op == "pack":
            # A function reads a code only up to the one length, so that a code can stand for its own entries.
            body, span = part.args
            self.exact = False
            if body.op == "entry" and body.args[0].op == "var" and body.args[1] is span.args[0]:
                return self._term(body.args[0])
        names = self._free(part)
        shape, parameters = self._shape(part, names)
        if shape not in self._functions:
            self._functions[shape] = name = f"#g{next(self._serial)}"
            self._signatures[name] = [self._sorts[p] for p in parameters]
            self.commands.append(f"(declare-fun |f {name}| ({' '.join(self._signatures[name])}) Real)")
            self._assert(parameters, self._term(_axiom(shape, node("call", tuple(map(var, parameters)), name))))
        return self._term(node("call", tuple(map(var, names)), self._functions[shape]))


def _applied(name: str, args: Sequence[str]) -> str:
    return f"({name} {' '.join(args)})" if args else name


def _reads_quantified(part: Expr) -> bool:
    """Whether it is an entry of a vector under a quantifier. A model need not have a code for every vector."""
    return part.op == "entry" and part.args[0].op == "var" and part.args[0].value.startswith("#")


def _is_integer(part: Expr, sorts: dict[str, str]) -> bool:
    if part.op in ("add", "neg", "mul"):
        return all(_is_integer(arg, sorts) for arg in part.args)
    if part.op == "var":
        return sorts[part.value] == "Int"
    return part.op in ("floor", "ceil") or (part.op == "num" and part.value.q == 1)


def _signatures(formulas: Sequence[Expr], sorts: dict[str, str]) -> dict[str, list[str]]:
    """The sorts of each function's arguments: Int in the places where it is only ever given integers."""
    found, sorts = dict[str, list[str]](), {**sorts, "#int": "Int", "#real": "Real"}

    def visit(part: Expr) -> None:
        if part.op == "call":
            known = found.get(part.value, ["Int"] * len(part.args))
            pairs = zip(known, part.args, strict=True)
            found[part.value] = [sort if _is_integer(arg, sorts) else "Real" for sort, arg in pairs]
        if part.args and part.args[-1].op == "range":
            visit(opened(part, *(var(f"#{kind}") for kind in kinds(part))))
        for arg in part.args[1:] if part.args and part.args[-1].op == "range" else part.args:
            visit(arg)

    for formula in formulas:
        visit(formula)
    return found


def _as_limit(part: Expr) -> Expr:
    """A series or a derivative as the limit that defines it."""
    x, start = fresh_index(part), part.args[1].args[1]
    if part.op == "series":
        partial = node("sum", (part.args[0], node("range", (part.args[1].args[0], start, x))))
        return node("limit", (partial, node("range", (x, INFINITY))), "int")
    if part.op == "derivative":
        quotient = (opened(part, x) - opened(part, start)) / (x - start)
        return node("limit", (quotient, node("range", (x, start))), "real")
    return part


def _bounds(greatest: Expr, bound: Expr) -> Expr:
    body, guard = greatest.args[0].args
    return node("all", (node("where", (make("le", body, bound), guard)), *greatest.args[1:]))


def _existence(part: Expr) -> Expr:
    y = fresh_index(_as_limit(part) if part.op in ("series", "derivative") else part)
    if part.op == "greatest":
        nonempty = node("any", (node("where", (TRUE, part.args[0].args[1])), *part.args[1:]))
        return make("and", nonempty, quantified("any", y, "real", TRUE, _bounds(part, y)))
    if part.op not in _DEFINED_BY_AXIOM:
        raise NotImplementedError(part.op)
    return quantified("any", y, "real", TRUE, tends(_as_limit(part), y))


def _axiom(part: Expr, value: Expr) -> Expr:
    """What makes `value` the value of the binder."""
    y = fresh_index(part)
    if part.op == "pack":
        return quantified("all", y, "int", inside(part, y), make("eq", node("entry", (value, y)), opened(part, y)))
    if part.op == "maximum":
        premise = quantified("any", y, "int", inside(part, y), TRUE)
        above = quantified("all", y, "int", inside(part, y), make("le", opened(part, y), value))
        law = make("and", above, quantified("any", y, "int", inside(part, y), make("eq", opened(part, y), value)))
    elif part.op == "greatest":
        least = quantified("all", y, "real", _bounds(part, y), make("le", value, y))
        premise, law = _existence(part), make("and", _bounds(part, value), least)
    else:
        premise, law = _existence(part), tends(_as_limit(part), value)
    return make("or", make("not", premise), law)
