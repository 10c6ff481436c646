"""What to tell a user who writes something that papers write and statements do not."""

from collections.abc import Container, Mapping
from difflib import get_close_matches

from relucheck.language import functions
from relucheck.language.expr import Expr, walk
from relucheck.language.syntax import unhidden
from relucheck.language.values import Arbitrary, Function, Misuse, Recursive, Value, describe

DOMINATED = "<~ must be a whole link of the conclusion: elsewhere write any(all(A <= C*B for ...) for C in (0, inf))"
NETWORKS = "a network is passed as --net {}=FILE"
ONE_NUMBER = "{} is for vectors, and is given one number: write abs(t), declare 'y in R^d', or use relu for max(x, 0)"
_MEANT = {
    "O": "write A <~ B for A = O(B), and abs(A - A0) <~ B for A = A0 + O(B)",
    "o": "write limit(A/B, n, inf) == 0 for A = o(B)",
    "Theta Θ": "write B <~ A <~ B for A = Theta(B)",
    "Omega Ω": "write B <~ A for A = Omega(B)",
    "E Ex EE expectation Expectation": "write expect(X) for an expectation, after 'X random'",
    "P Pr PP probability Probability": "write prob(X >= t) for a probability, after 'X random'",
    "Var var": "write variance(X), after 'X random'",
    "Cov cov covariance": "write expect(X*Y) - expect(X)*expect(Y) for a covariance",
    "std sd": "write sqrt(variance(X)), after 'X random'",
    "iid indep": "write independent(X(i) for i in 1..n), after 'X random function'",
    "lim": "write limit(TERM, n, inf) or limit(TERM, x, a)",
    "limsup liminf": "write limit(sup(a(k) for k in n..inf), n, inf), or the same with inf",
    "diff grad gradient": "write derivative(TERM, x), one variable at a time",
    "integrate": "write integral(TERM for t in [a, b])",
    "forall": "write all(CONDITION for k in 1..n)",
    "exists": "write any(CONDITION for C in (0, inf))",
    "implies": "write 'not A or B' for an implication",
    "argmin argmax": "declare the point, and add a hypothesis such as all(f(x) <= f(u) for u in R)",
    "inner": "write dot(x, y)",
    "tr Tr": "write trace(W)",
}
MEANT = {name: advice for names, advice in _MEANT.items() for name in names.split()}


def unknown_function(name: str) -> str:
    close = get_close_matches(name.lower(), sorted(functions.NAMES), 1, 0.75)
    if name in MEANT:
        return f"unknown function {name}: {MEANT[name]}" + f"; {NETWORKS.format(name)}" * (name == "P")
    if close:
        return f"unknown function {name}: did you mean {close[0]}?"
    own = f"declare it with '{name} function', or define it with {name}(x) := ... before its first use"
    if name[0] in "XYZ":
        return f"unknown function {name}: declare a family of random variables with '{name} random function'"
    network = name[0].isupper() or "net" in name.lower() or name in ("model", "nn")
    return f"unknown function {name}: {own}" + f"; {NETWORKS.format(name)}" * network


def no_function(name: str, variables: Mapping[str, str]) -> str:
    """For a call of a name that stands for a number or a vector."""
    if variables.get(name) == "random":
        return f"{name} is one random variable: a family is declared with '{name} random function'"
    other = unhidden(name, {name})
    advice = f", and {other}(...) for the built-in function" * (functions.canonical(other) in functions.NAMES)
    return f"{name} is not a function: write {name}*(...) for a product{advice}"


def check_indexed(name: str, scope: Mapping[str, Value]) -> None:
    """For square brackets after a name that has no meaning yet."""
    if name in ("E", "EE", "P", "Pr", "PP", "Var", "Cov", "expect", "prob", "variance") and name not in scope:
        raise Misuse(f"{name}[...] is not known: {MEANT.get(name, 'write round brackets')}")


def check_reduced(name: str, args: list[Value], variables: Mapping[str, str]) -> None:
    """For a norm, a mean or an extreme of one number, where a function's vector or a moment is likely to be meant."""
    norm = name.startswith("norm")
    if not (norm or (name in ("mean", "max", "min") and len(args) == 1)) or not args or not isinstance(args[0], Expr):
        return
    parts = list(walk(args[0]))
    if any(part.op == "outcome" for part in parts):
        raise Misuse(f"{name} is for vectors, and this is one random number: write expect(X), or expect(abs(X)^p)")
    if norm and any(part.op == "call" and variables.get(part.value) == "function" for part in parts):
        raise Misuse("a function's value is one number: write abs(g(x)), or [g(x, i) for i in 0..d-1] for a vector")


def summand(term: Expr, new: Container[str], variables: Mapping[str, str]) -> str | None:
    """For a number that is added to a vector, if it is a multiple of something that may be meant as a vector."""
    if term.op == "var" and term.value in new:
        return f"{term} may be a number or a vector: declare it with '{term} real' or '{term} in R^d'"
    if term.op == "call" and variables.get(term.value) == "function":
        return f"a value of {term.value} is one number: write [{term.value}(x, i) for i in 0..d-1] for a vector"
    parts = {"add": term.args, "neg": term.args, "mul": term.args, "div": term.args[:1]}.get(term.op, ())
    return next(filter(None, (summand(part, new, variables) for part in parts)), None)


def no_entries(value: Value) -> str:
    if isinstance(value, Arbitrary | Function | Recursive):
        return "a function or a sequence takes round brackets, as in a(k)"
    return f"{describe(value)} has no entries: a vector is 'x in R^d', and one that varies [g(t, i) for i in 0..d-1]"
