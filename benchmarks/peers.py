"""What the comparisons with Z3 and cvc5 share: arithmetic in SMT-LIB, asking a solver, and timing any tool."""

import os
import resource
import signal
import sys
from collections.abc import Callable, Sequence
from importlib import import_module

from relucheck import prove
from relucheck.kernel.rules.scalar import solver
from relucheck.language import Expr

VERDICTS = ["unknown", "proved", "refuted", "error"]
FACTORIAL = "(define-fun-rec fac ((n Int)) Real (ite (<= n 0) 1.0 (* (to_real n) (fac (- n 1)))))"


def exp(x: str, peer: str) -> str:
    return f"(exp {x})" if peer == "cvc5" else f"(^ euler {x})"


def operation(part: Expr, args: Sequence[str], peer: str, ln: Callable[[str], str]) -> str:
    """An operation on formulas or on real terms. Raises `NotImplementedError` if the peer has no way to state it."""
    op, a, b = part.op, *[*args, "", ""][:2]
    plain = {"add": "+", "neg": "-", "mul": "*", "div": "/", "lt": "<", "le": "<=", "eq": "=", "ne": "distinct"}
    if op in (*plain, "and", "or", "not", "sin", "cos"):
        return f"({plain.get(op, op)} {' '.join(args)})"
    if op == "num":
        return f"(/ (- {max(part.value.p, 0)}.0 {max(-part.value.p, 0)}.0) {part.value.q}.0)"
    if op == "pow" and part.args[1].op == "num" and part.args[1].value.q == 1 and 0 < part.args[1].value < 50:
        return f"(* 1.0 {' '.join([a] * int(part.args[1].value.p))})"
    if op in ("max", "min"):
        rest = operation(part, args[1:], peer, ln) if len(args) > 2 else b
        return f"(ite ({'>' if op == 'max' else '<'} {a} {rest}) {a} {rest})"
    if op == "pow" and peer == "cvc5":
        return f"(ite (> {a} 0.0) {exp(f'(* {b} {ln(a)})', peer)} (ite (= {b} 0.0) 1.0 0.0))"
    if op in ("ln", "lg"):
        return ln(a) if op == "ln" else f"(/ {ln(a)} {ln('2.0')})"
    forms = {
        "true": "true",
        "false": "false",
        "pow": f"(^ {a} {b})",
        "exp": exp(a, peer),
        "e": exp("1.0", peer),
        "pi": "real.pi" if peer == "cvc5" else "pi",
        "sqrt": f"(sqrt {a})" if peer == "cvc5" else f"(^ {a} 0.5)",
        "abs": f"(ite (< {a} 0.0) (- {a}) {a})",
        "floor": f"(to_real (to_int {a}))",
        "ceil": f"(- (to_real (to_int (- {a}))))",
        "ind": f"(ite {a} 1.0 0.0)",
        "factorial": f"(fac (to_int {a}))",
        "binomial": f"(/ (fac (to_int {a})) (* (fac (to_int {b})) (fac (to_int (- {a} {b})))))",
    }
    if op not in forms:
        raise NotImplementedError(op)
    return forms[op]


def ask(peer: str, commands: Sequence[str]) -> str:
    """The peer's verdict on a statement whose negation these commands assert."""
    script, answer = "\n".join([*commands, "(check-sat)"]), ""
    if peer == "z3":
        z3 = import_module("z3")
        answer = z3.Z3_eval_smtlib2_string(z3.main_ctx().ref(), script)
    else:
        cvc5 = import_module("cvc5")
        engine = cvc5.Solver(cvc5.TermManager())
        engine.setLogic("ALL")
        parser = cvc5.InputParser(engine)
        parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "statement")
        while not (command := parser.nextCommand()).isNull():
            answer = command.invoke(engine, parser.getSymbolManager())
            if answer.startswith("(error"):
                raise ValueError(answer)
    return {"unsat": "proved", "sat": "refuted"}.get(answer.strip(), "unknown")


def load(tools: Sequence[str]) -> None:
    """Import the tools, so that this is not timed for any of them."""
    prove("x > 0 => ln(x) < x")
    solver.stop()
    for tool in tools:
        import_module(tool)


def measured(decide: Callable[[], str], seconds: float) -> tuple[str, float]:
    """The verdict and the CPU seconds, children included, from a process that is killed at the limit.

    A verdict that comes late is unknown.
    """
    sys.stdout.flush()
    if not (child := os.fork()):
        code = 0
        try:
            resource.setrlimit(resource.RLIMIT_AS, (4 * 2**30, 4 * 2**30))
            signal.setitimer(signal.ITIMER_PROF, seconds)
            code = VERDICTS.index(decide())
            solver.stop()
        except NotImplementedError:
            pass  # The peer has no way to state it.
        except Exception as error:
            print(f"failed: {error!r:.200}", file=sys.stderr, flush=True)
        finally:
            os._exit(code)
    _, status, usage = os.wait4(child, 0)
    used = usage.ru_utime + usage.ru_stime
    verdict = VERDICTS[os.WEXITSTATUS(status)] if os.WIFEXITED(status) and used <= seconds else "unknown"
    return verdict, min(used, seconds)
