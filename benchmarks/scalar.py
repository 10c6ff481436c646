"""Decides scalar_inequalities.txt with relucheck, Z3 and cvc5, and prints a table for docs/performance.md.

Each tool gets the same parsed statement, in a process of its own, and the same limit in CPU seconds. The peers get the
direct encoding: their own exp, sin, cos and powers, a logarithm as the inverse of exp, and recursive definitions for
sums, products and factorials. Their answers are taken at their word.

    python benchmarks/scalar.py [tuning | held-out | further] [SECONDS] [relucheck] [z3] [cvc5]
"""

import hashlib
import os
import resource
import signal
import sys
from collections import Counter
from pathlib import Path

import cvc5
import z3

from relucheck import prove
from relucheck.kernel.rules.scalar import solver
from relucheck.language import Expr, parse
from relucheck.language.expr import free_indices, walk

VERDICTS = ["unknown", "proved", "refuted", "error"]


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


def smtlib(text: str, peer: str) -> str:
    """A script that is unsatisfiable if the statement is true."""
    statement, names = parse(text), dict[Expr, str]()
    lines = ["(set-logic ALL)"]
    for name, kind in statement.variables.items():
        lines.append(f"(declare-const v{name} {'Int' if kind == 'int' else 'Real'})")
    if {"factorial", "binomial"} & statement.operations:
        lines.append("(define-fun-rec fac ((n Int)) Real (ite (<= n 0) 1.0 (* (to_real n) (fac (- n 1)))))")

    def exp(x: str) -> str:
        return f"(exp {x})" if peer == "cvc5" else f"(^ euler {x})"

    def ln(x: str) -> str:
        lines.append(f"(declare-const l{len(lines)} Real)(assert (=> (> {x} 0.0) (= {exp(f'l{len(lines)}')} {x})))")
        return f"l{len(lines) - 1}"

    def encoded(part: Expr, args: list[str]) -> str:
        op, a, b = part.op, *[*args, "", ""][:2]
        plain = {"add": "+", "neg": "-", "mul": "*", "div": "/", "lt": "<", "le": "<=", "eq": "=", "ne": "distinct"}
        if op in (*plain, "and", "or", "not", "sin", "cos"):
            return f"({plain.get(op, op)} {' '.join(args)})"
        if op == "num":
            return f"(/ (- {max(part.value.p, 0)}.0 {max(-part.value.p, 0)}.0) {part.value.q}.0)"
        if op == "var":
            return f"(to_real v{part.value})" if statement.variables[part.value] == "int" else f"v{part.value}"
        if op == "pow" and part.args[1].op == "num" and part.args[1].value.q == 1 and 0 < part.args[1].value < 50:
            return f"(* 1.0 {' '.join([a] * int(part.args[1].value.p))})"
        if op in ("max", "min"):
            rest = encoded(part, args[1:]) if len(args) > 2 else b
            return f"(ite ({'>' if op == 'max' else '<'} {a} {rest}) {a} {rest})"
        if op in ("sum", "prod"):
            low, high = (names[end] for end in part.args[1].args[1:])
            f, (join, empty) = f"f{len(lines)}", ("+", "0.0") if op == "sum" else ("*", "1.0")
            lines.append(
                f"(define-fun-rec {f} ((i Int)) Real (ite (< (to_real i) {low}) {empty} ({join} {a} ({f} (- i 1)))))"
            )
            return f"({f} (to_int {high}))"
        if op in ("ln", "lg", "pow") and (op != "pow" or peer == "cvc5"):
            if free_indices(part.args[0]):
                raise NotImplementedError
            if op == "pow":
                return f"(ite (> {a} 0.0) {exp(f'(* {b} {ln(a)})')} (ite (= {b} 0.0) 1.0 0.0))"
            return ln(a) if op == "ln" else f"(/ {ln(a)} {ln('2.0')})"
        if op == "gamma":
            raise NotImplementedError
        return {
            "pow": f"(^ {a} {b})",
            "exp": exp(a),
            "e": exp("1.0"),
            "pi": "real.pi" if peer == "cvc5" else "pi",
            "sqrt": f"(sqrt {a})" if peer == "cvc5" else f"(^ {a} 0.5)",
            "abs": f"(ite (< {a} 0.0) (- {a}) {a})",
            "floor": f"(to_real (to_int {a}))",
            "ceil": f"(- (to_real (to_int (- {a}))))",
            "ind": f"(ite {a} 1.0 0.0)",
            "index": "(to_real i)",
            "range": "",
            "factorial": f"(fac (to_int {a}))",
            "binomial": f"(/ (fac (to_int {a})) (* (fac (to_int {b})) (fac (to_int (- {a} {b})))))",
        }[op]

    for part in walk(*statement.hypotheses, statement.conclusion):
        names[part] = encoded(part, [names[arg] for arg in part.args])
    lines += [f"(assert {names[h]})" for h in statement.hypotheses]
    return "\n".join([*lines[peer == "z3" :], f"(assert (not {names[statement.conclusion]}))", "(check-sat)"])


def decide(tool: str, text: str) -> str:
    if tool == "relucheck":
        return prove(text, timeout=None).verdict.value
    script, answer = smtlib(text, tool), ""
    if tool == "z3":
        answer = z3.Z3_eval_smtlib2_string(z3.main_ctx().ref(), script)
    else:
        engine = cvc5.Solver(cvc5.TermManager())
        parser = cvc5.InputParser(engine)
        parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "statement")
        while not (command := parser.nextCommand()).isNull():
            answer = command.invoke(engine, parser.getSymbolManager())
    return {"unsat": "proved", "sat": "refuted"}.get(answer.strip(), "unknown")


def measured(tool: str, text: str, seconds: float) -> tuple[str, float]:
    """The verdict and the CPU seconds, children included. A verdict that comes late is unknown."""
    if not (child := os.fork()):
        verdict = "unknown"
        try:
            resource.setrlimit(resource.RLIMIT_AS, (4 * 2**30, 4 * 2**30))
            signal.setitimer(signal.ITIMER_PROF, seconds)
            verdict = decide(tool, text)
            solver.stop()
        except NotImplementedError:
            pass  # The peer has no way to state it.
        except Exception as error:
            print(f"{tool} failed: {error!r:.200}", file=sys.stderr, flush=True)
        os._exit(VERDICTS.index(verdict))
    _, status, usage = os.wait4(child, 0)
    used = usage.ru_utime + usage.ru_stime
    return VERDICTS[os.WEXITSTATUS(status)] if os.WIFEXITED(status) and used <= seconds else "unknown", min(
        used, seconds
    )


def main(half: str = "held-out", seconds: str = "4", *tools: str) -> None:
    prove("x > 0 => ln(x) < x")  # The imports are not timed, for any of the three.
    solver.stop()
    cases, tools = inequalities(half), tools or ("relucheck", "z3", "cvc5")
    counts, times = Counter[tuple[str, str]](), {tool: list[float]() for tool in tools}
    for name, text, label in cases:
        for tool in tools:
            verdict, used = measured(tool, text, float(seconds))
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
