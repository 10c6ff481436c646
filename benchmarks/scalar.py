"""Decides scalar_inequalities.txt with relucheck, Z3 and cvc5, and prints a table for docs/performance.md.

Each tool gets the same parsed statement, in a process of its own, and the same limit in CPU seconds. The peers get the
direct encoding: their own exp, sin, cos and powers, a logarithm as the inverse of exp, and recursive definitions for
sums, products and factorials. Their answers are taken at their word.

    python benchmarks/scalar.py [tuning | held-out | further] [SECONDS] [relucheck] [z3] [cvc5]
"""

import hashlib
import sys
from collections import Counter
from functools import partial
from pathlib import Path

from peers import FACTORIAL, ask, exp, load, measured, operation
from relucheck import prove
from relucheck.language import Expr, parse
from relucheck.language.expr import free_indices, walk


def inequalities(half: str) -> list[tuple[str, str, str]]:
    """The name, the text and the label of each statement. Twins are in the same half."""
    file = "scalar_further.txt" if half == "further" else "scalar_inequalities.txt"
    lines = Path(__file__).with_name(file).read_text().splitlines()
    rows = [line.split(" | ") for line in lines if line and not line.startswith("#")]
    rows.sort(key=lambda row: hashlib.sha256(row[0].encode()).digest())
    found = []
    middle = len(rows) // 2
    for name, text, *edit in {"tuning": rows[:middle], "held-out": rows[middle:], "further": rows}[half]:
        found.append((name, text, "proved"))
        if edit:
            before, after = text.rsplit(edit[0], 1)
            found.append((f"{name}-false", before + edit[1] + after, "refuted"))
    return found


def smtlib(text: str, peer: str) -> list[str]:
    """Commands that are unsatisfiable if the statement is true."""
    statement, names, lines = parse(text), dict[Expr, str](), list[str]()
    for name, kind in statement.variables.items():
        lines.append(f"(declare-const v{name} {'Int' if kind == 'int' else 'Real'})")
    if {"factorial", "binomial"} & statement.operations:
        lines.append(FACTORIAL)

    def ln(argument: Expr, x: str) -> str:
        if free_indices(argument):
            raise NotImplementedError
        name = f"l{len(lines)}"
        lines.append(f"(declare-const {name} Real)(assert (=> (> {x} 0.0) (= {exp(name, peer)} {x})))")
        return name

    def encoded(part: Expr, args: list[str]) -> str:
        op = part.op
        if op == "var":
            return f"(to_real v{part.value})" if statement.variables[part.value] == "int" else f"v{part.value}"
        if op in ("index", "range"):
            return "(to_real i)"
        if op in ("sum", "prod"):
            low, high = (names[end] for end in part.args[1].args[1:])
            f, (join, empty) = f"f{len(lines)}", ("+", "0.0") if op == "sum" else ("*", "1.0")
            step = f"({join} {args[0]} ({f} (- i 1)))"
            lines.append(f"(define-fun-rec {f} ((i Int)) Real (ite (< (to_real i) {low}) {empty} {step}))")
            return f"({f} (to_int {high}))"
        return operation(part, args, peer, lambda x: ln(part.args[0], x))

    for part in walk(*statement.hypotheses, statement.conclusion):
        names[part] = encoded(part, [names[arg] for arg in part.args])
    lines += [f"(assert {names[h]})" for h in statement.hypotheses]
    return [*lines, f"(assert (not {names[statement.conclusion]}))"]


def decide(tool: str, text: str) -> str:
    return prove(text, timeout=None).verdict.value if tool == "relucheck" else ask(tool, smtlib(text, tool))


def main(half: str = "held-out", seconds: str = "4", *tools: str) -> None:
    cases, tools = inequalities(half), tools or ("relucheck", "z3", "cvc5")
    load(tools)
    counts, times = Counter[tuple[str, str]](), {tool: list[float]() for tool in tools}
    for name, text, label in cases:
        for tool in tools:
            verdict, used = measured(partial(decide, tool, text), float(seconds))
            counts[tool, verdict if verdict in (label, "unknown") else "wrong"] += 1
            times[tool].append(used)
            print(
                f"{name} {tool} {verdict}{' WRONG' * (verdict not in (label, 'unknown'))} {used:.2f}",
                file=sys.stderr,
                flush=True,
            )
    print(f"| {half}, {len(cases)} statements | Decided | True, proved | False, refuted | Wrong | Median | Total |")
    print("|---|---|---|---|---|---|---|")
    for tool in tools:
        proved, refuted, wrong = (counts[tool, kind] for kind in ("proved", "refuted", "wrong"))
        median, total = sorted(times[tool])[len(cases) // 2], sum(times[tool])
        share = f"{proved + refuted} ({(proved + refuted) / len(cases):.0%})"
        print(f"| {tool} | {share} | {proved} | {refuted} | {wrong} | {median:.2f} s | {total:.0f} s |")


if __name__ == "__main__":
    main(*sys.argv[1:])
