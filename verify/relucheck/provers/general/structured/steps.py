"""The steps of a written proof, each in steps of the kernel. Nothing is searched for here."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar.context import Context
from relucheck.kernel.rules.scalar.laws import attained
from relucheck.kernel.rules.scalar.quantifiers import at_outcome
from relucheck.language import Expr, arrays
from relucheck.language.binders import bare, fresh_index
from relucheck.language.domains import total
from relucheck.language.expr import conjuncts, make, node, opened, substitute, var, variables, walk
from relucheck.language.networks import forms
from relucheck.language.syntax import syntax
from relucheck.language.values import Arbitrary, Array, Misuse, Net, scalar
from relucheck.provers.general.goals import closed_terms
from relucheck.provers.general.rows import is_plain
from relucheck.provers.general.structured.names import at_indices, clause_for, definition
from relucheck.provers.general.structured.outline import Line, split
from relucheck.provers.general.structured.places import ZERO, Fact, Hole, Place, guarded
from relucheck.provers.scalar.placing import abstracted

_WITH_BLOCKS = ("have", "obtain", "case", "induction")
_WITH_CLAUSES = ("have", "obtain", "set")


@dataclass
class Block(Place):
    """The lines that prove one goal."""

    text: str = "true"
    """The goal as it was written."""
    wanted: Expr | None = None
    """The goal in the form that the steps take apart, if the kernel's goal has another."""
    first: int = 0
    """The facts from this one on are the block's own."""
    side: str | None = None
    """What `...` stands for."""

    def run(self, lines: Sequence[Line], head: Line, first: int | None = None) -> None:
        """Follow the lines, and then prove what is left with the reasons of the line that heads them."""
        self.first, self.side = len(self.facts) if first is None else first, None
        for line in lines:
            self.line = line
            with line.blamed():
                if (line.block and line.word not in _WITH_BLOCKS) or (line.clauses and line.word not in _WITH_CLAUSES):
                    raise Misuse(f"'{line.word}' takes no {'indented lines' if line.block else 'for'}")
                if line.word == "qed":
                    if line is not lines[-1] or line.text:
                        raise Misuse("write 'qed by REASONS' as the last line of a block")
                    return self._finish()
                getattr(self, f"_{line.word}")(line)
        self.line = head
        with head.blamed():
            return self._finish(*self._own())

    def _own(self) -> list[Fact]:
        return [fact for fact in self.facts[self.first :] if fact.name]

    def _finish(self, *seen: Fact) -> None:
        place = replace(self, seen=(*self.seen, *seen)).citing(self.line.reasons)
        place.close(place.hole)

    def _aside(self, *holes: Hole) -> None:
        """Goals that a step leaves on its way. Without reasons, they see the block's own facts."""
        for hole in holes:
            self.at(hole)._finish(*([] if self.line.reasons else self._own()))

    def _proving(self, formula: Expr, text: str, name: str | None) -> "Block":
        return replace(self.derive(formula, name), text=text, wanted=None)

    def _have(self, line: Line) -> None:
        text = line.text
        if text.startswith("..."):
            if not self.side:
                raise Misuse("... stands for the right side of the last comparison in this block, and there is none")
            text = f"({self.side}){text[3:]}"
        last = syntax(tail := split(text, ";")[-1], "formula")
        self.side = tail[last.children[-1].meta.start_pos :] if last.data == "chain" and not line.clauses else None
        text = _quantified("all", text, line.clauses)
        block = self._proving(formula := self.names.fact(text), text, line.name)
        if line.name:
            self._hide([part for part in conjuncts(formula) if not is_plain(part) or self._defines(part)])
        if line.block or line.reasons or not block.recalled(block.hole):
            block._arbitrary(line.clauses)
            block.run(line.block, line)
        if line.name is None and not line.clauses:
            self.names = self.names.knowing(self.names.condition(text))

    def _defines(self, formula: Expr) -> bool:
        """Whether it says which network a variable is."""
        names = (side.value for side in formula.args if side.op == "var" and formula.op == "eq")
        return any(self.names.variables.get(name) == "network" for name in names)

    def _hide(self, parts: Sequence[Expr]) -> None:
        """A hypothesis that gets a name is from then on seen only where it is cited."""
        for k, fact in enumerate(self.facts):
            if fact.given and fact.name is None and fact.formula in parts:
                self.facts[k] = replace(fact, name="")
                self.facts[-1] = replace(self.facts[-1], given=True)

    def _obtain(self, line: Line) -> None:
        formula = self.names.fact(text := _quantified("any", line.text, line.clauses))
        if formula.op != "any":
            raise Misuse("write 'obtain CONDITION for x in SET', with a set that is not fixed and finite")
        block = self._proving(formula, text, "")
        names, own = self.names.fixing(line.clauses)
        body, guard = map(plain, opened(formula, *map(var, own)).args)
        for maximum in [] if line.block or line.reasons else _maxima_attained(body, own):
            block.seen += (block.by_step(plain(attained(maximum)[1]), "attained", maximum),)
        block.run(line.block, line)
        known, self.hole = self.hole.apply("choose", formula, own)
        self.close(known)
        self.names = names if line.name else names.knowing(names.condition(line.text))
        self.facts += [Fact(guard), Fact(body, line.name)]

    def _use(self, line: Line) -> None:
        place = self.citing(line.reasons)
        facts = [fact for fact in self.facts if fact.name == line.text] or place.instances(line.text)
        if not facts:
            raise Misuse("give a value to each variable of the lemma, after 'at'")
        self.hole, self.facts = place.hole, [*place.facts, *(replace(fact, name=line.name) for fact in facts)]

    def _let(self, line: Line) -> None:
        for text in split(line.text, ";"):
            self.names = self.names.letting(text)

    def _set(self, line: Line) -> None:
        """Prove the goal for whatever meets the definition, and then put the term in."""
        name, parameters, body = definition(line.text)
        clauses = line.clauses or [f"{parameter} in R" for parameter in parameters]
        inner, own = self.names.fixing(clauses)
        if tuple(split(clause, r"\sin\s")[0] for clause in clauses) != parameters:
            raise Misuse("write one 'for' for each parameter, in their order")
        value, context = inner.read(body), self.hole.context
        term = abstracted(total(scalar(value)), list(map(var, own))) if parameters else at_indices(value)[0]
        known = context.other(context.integers, self.visible())
        whole = not parameters and isinstance(value, Expr) and known.integer(known.poly(term))
        if parameters:
            self.names = self.names.naming(name, Arbitrary(name, False), "function")
        elif forms.is_network(value):
            self.names = self.names.naming(name, Net(var(name), forms.as_term(value).outputs), "network")
        elif isinstance(value, Array):
            kind = "vector" if len(value.sizes) == 1 else "matrix"
            self.names = self.names.naming(name, arrays.of_code(var(name), value.sizes), kind)
        else:
            self.names = self.names.naming(name, var(name), "int" if whole else "real")
        equation = _quantified("all", f"{split(line.text, ':=')[0]} == ({body})", clauses)
        fact = Fact.sealed(plain(total(self.names.condition(equation))), line.name or name)
        integers, hypotheses = sorted(context.integers) + [name] * whole, [*context.hypotheses, fact.seal]
        rest, *needed = self.hole.apply("instance", integers, hypotheses, self.hole.goal, [name], [term])
        self.close(*(hole.unguarded() if hole is needed[-1] else hole for hole in needed))
        self.hole = rest
        self.facts.append(fact)

    def _rewrite(self, line: Line) -> None:
        self._focus()
        sides = [self.names.values([side]) for side in split(line.text, "==")]
        if list(map(len, sides)) != [1, 1]:
            raise Misuse("write 'rewrite OLD == NEW'")
        (old,), (new,) = sides
        equation, rest = self.hole.apply("replace", old, new)
        self._aside(equation)
        self.hole = rest
        self._change(lambda formula: substitute(formula, {old: new}))

    def _change(self, change: Callable[[Expr], Expr]) -> None:
        """The kernel has changed its hypotheses in this way."""
        for k, fact in enumerate(self.facts):
            self.facts[k] = replace(
                fact, formula=plain(change(fact.formula)), seal=fact.seal and plain(change(fact.seal))
            )

    def _focus(self, op: str | None = None) -> None:
        """Go on with the last part of the goal, which must be of this kind."""
        if self.wanted and self.wanted is not self.hole.goal:
            block = self.derive(self.wanted)
            parts = (part for fact in self._own() for part in fact.parts)
            existing = [Fact(part) for part in parts if any(inner.op == "exists" for inner in walk(part))]
            replace(self, line=Line(0, ""))._finish(*existing)
            self.hole, self.facts = block.hole, block.facts
        self.wanted = None
        if op and self.hole.goal.op == "and":
            *others, self.hole = self.hole.apply("parts")
            self._aside(*others)
        if op and self.hole.goal.op != op:
            kind = "about random variables" if op == "surely" else f"an '{op}' over a set that is not fixed and finite"
            raise Misuse(f"the goal is not {kind}")

    def _fix(self, line: Line) -> None:
        items = split(line.text, "[;,]")
        self._arbitrary([item if re.search(r"\sin\s|∈", item) else clause_for(item, self.text) for item in items])

    def _arbitrary(self, clauses: Sequence[str]) -> None:
        self.names, own = self.names.fixing(clauses)
        while own:
            self._focus("all")
            before, count = self.hole.context, len(self.hole.goal.args) - 1
            (self.hole,), own = self.hole.apply("arbitrary", own[:count]), own[count:]
            self.note(before)

    def _take(self, line: Line) -> None:
        self._focus("any")
        in_range, self.hole = self.hole.apply("exhibit", self.names.values(split(line.text, "[;,]")))
        self._aside(in_range)

    def _cases(self, line: Line) -> tuple["Block", "Block"]:
        self._focus()
        holes = self.hole.apply("cases", plain(total(self.names.condition(line.text))))
        there, elsewhere = map(self.at, holes)
        for block in (there, elsewhere):
            block.note(self.hole.context, line.name)
        return there, elsewhere

    def _go_on_with(self, block: "Block") -> None:
        """Leave out the parts of an `or` in the goal that are now false."""
        self.hole, self.facts = block.hole, block.facts
        if (goal := plain(_narrowed(self.hole.context, self.hole.goal))) is not self.hole.goal:
            own, rest = self.hole.apply("know", [goal])
            replace(self, seen=(Fact(goal),)).close(rest)
            self.hole = own

    def _assume(self, line: Line) -> None:
        there, elsewhere = self._cases(line)
        elsewhere._aside(elsewhere.hole)
        self._go_on_with(there)

    def _case(self, line: Line) -> None:
        there, elsewhere = self._cases(line)
        there._go_on_with(there)
        there.run(line.block, line, len(self.facts))
        self._go_on_with(elsewhere)

    def _induction(self, line: Line) -> None:
        """What is assumed of n is a guard on the goal, so that it is at hand for each n."""
        self._focus()
        form = re.fullmatch(r"([\w']+)(?:\s+(down\s+)?from\s+(.*))?", line.text)
        if not form or form[1] not in self.hole.context.integers:
            raise Misuse("write 'induction n', 'induction n from START' or '... down from START', for an integer n")
        n, upwards, goal = var(form[1]), not form[2], self.hole.goal
        others = [fact for fact in self.facts if n.value not in variables(fact.formula)]
        given = [fact for fact in self.facts if fact.given and fact not in others]
        start = total(scalar(self.names.read(form[3]))) if form[3] else _least(n, given)
        claim = guarded(goal, make("and", *(part for fact in given for part in fact.parts)))
        own = self.derive(claim, "")
        self.close(*self.hole.apply("specialise", claim, [ZERO]))
        base, step, *needed = own.hole.apply("induction", n.value, start, upwards, [])
        own.close(*needed)

        def at_value(hole: Hole, value: Expr) -> Block:
            moved = [Fact(plain(substitute(fact.formula, {n: value})), fact.name, given=True) for fact in given]
            return replace(self, hole=hole.unguarded(), facts=[*others, *moved])

        at_value(base, start).run(line.block, line)
        block = at_value(step, n + (1 if upwards else -1))
        block.facts.append(Fact(plain(make("le", *(start, n)[:: 1 if upwards else -1])), given=True))
        block.seen = tuple(fact for fact in block.facts[len(others) :] if fact.name is not None)
        before = block.by_step(goal, "specialise", claim, [ZERO])
        self.first = min(self.first, len(others))
        self.hole, self.facts = block.hole, [*block.facts, replace(before, name=line.name)]

    def _outcome(self, line: Line) -> None:
        self._focus()
        if len(sure := [part for part in conjuncts(self.hole.goal) if part.op == "surely"]) > 1:
            index = fresh_index(*sure)
            self.wanted = node("surely", (make("and", *(opened(part, index) for part in sure)), bare(index)))
        self._focus("surely")
        omega = self.hole.context.fresh(self.hole.goal)
        (self.hole,) = self.hole.apply("outcome", omega.value)
        self.names = replace(self.names, outcome=omega)
        for k, fact in enumerate(self.facts):
            formula, seal = (part and plain(at_outcome(part, omega)) for part in (fact.formula, fact.seal))
            self.facts[k] = replace(fact, formula=formula or fact.formula, seal=seal)


def _quantified(op: str, text: str, clauses: Sequence[str]) -> str:
    body = " and ".join(f"({part})" for part in split(text, ";"))
    return f"{op}({body} for {' for '.join(clauses)})" if clauses else text


def _maxima_attained(body: Expr, own: Sequence[str]) -> list[Expr]:
    return [term for term in closed_terms(body) if term.op == "maximum" and set(own).isdisjoint(variables(term))]


def _narrowed(context: Context, goal: Expr) -> Expr:
    if goal.op == "and":
        return make("and", *(_narrowed(context, part) for part in goal.args))
    return make("or", *(part for part in goal.args if context.truth(part) is not False)) if goal.op == "or" else goal


def _least(n: Expr, given: Sequence[Fact]) -> Expr:
    """The last lower bound that was assumed."""
    for part in reversed([part for fact in given for part in fact.parts]):
        if part.op in ("le", "lt") and part.args[1] is n:
            return part.args[0] + 1 if part.op == "lt" else part.args[0]
    raise Misuse(f"{n.value} has no lower bound: write 'induction {n.value} from START'")
