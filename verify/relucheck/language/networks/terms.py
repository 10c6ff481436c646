"""The terms that speak of networks. Each real number is the code of one network, and each network has one code.

They are calls of the functions below, whose names no statement can declare. `kernel.rules.definitions` says what each
one means. Layers count from 1, and entries from 0.

| Function | Its value |
|---|---|
| `depth(P)`, `width(P, k)` | whole numbers from 1 on, even for a k outside 0..depth(P) |
| `weight(P, k, i, j)`, `bias(P, k, i)` | an entry of layer k |
| `preactivation(P, k, x, i)` | the value of neuron i in layer k before the ReLU, at the vector with the code x |
| `preactivation(P, k, x, i, a)` | the same with the `function` a as the activation |
| those in MEASURES, of `(P, first, last)` | of the layers from first to last, and 0 if there are none |
| `theta(P)` | the code of the vector of all the parameters |
| `layers(l0, l1, W1, b1, l2, W2, b2, ...)` | the network with these widths, matrices and biases |
| `compose(P, Q)`, `parallel(P, Q)` | Definitions 2.13 and 2.16 of the overall error paper |
| `family(F, n)`, `chain(F, n)` | the first n entries of the vector F in parallel, and as the layers of one network |
| `read(l, D, theta)` | the network of depth D whose widths and parameters are the first entries of l and theta |
| `list(x0, x1, ...)` | the code of a vector with these entries, and with 0 at all other positions |
"""

from relucheck.language.expr import Expr, node, num, walk

PREFIX = "net."
OWN = "·"
"""Marks the recursive functions of the prelude, which no statement can declare either."""
MEASURES = ("params", "neurons", "nonzeros", "maxweight")
CONSTRUCTORS = ("layers", "compose", "parallel", "family", "chain", "read")
OBSERVERS = {"depth": (1,), "width": (2,), "weight": (4,), "bias": (3,), "preactivation": (4, 5)}
OBSERVERS |= dict.fromkeys(MEASURES, (3,))
"""The functions whose first argument is a network and whose value is a number, with their numbers of arguments."""


def call(name: str, *args: Expr) -> Expr:
    """A function has one number of arguments, so those that take any number are one function for each."""
    return node("call", args, PREFIX + name + f"/{len(args)}" * (name in ("list", "layers")))


def name_of(term: Expr) -> str | None:
    """Which of these functions stands at the top of a term."""
    is_own = term.op == "call" and term.value.startswith(PREFIX)
    if not is_own:
        return None
    name = str(term.value.removeprefix(PREFIX))
    return name.partition("/")[0] if name.startswith(("list/", "layers/")) else name


def occur_in(*roots: Expr) -> bool:
    return any(map(name_of, walk(*roots)))


def bare(term: Expr) -> Expr:
    """The term without the conditions for it to be defined that stand at its top."""
    return bare(term.args[0]) if term.op == "provided" else term


def is_size(term: Expr) -> bool:
    return name_of(bare(term)) in ("depth", "width")


def depth(code: Expr) -> Expr:
    return call("depth", code)


def inputs(code: Expr) -> Expr:
    return call("width", code, num(0))


def outputs(code: Expr) -> Expr:
    return call("width", code, depth(code))


def depth_by_parts(term: Expr) -> Expr | None:
    """For the depth of a network that is put together from others: its value, if that is a whole number from 1 on."""
    parts = term.args[0].args if name_of(term) == "depth" else ()
    match name_of(term.args[0]) if parts else None:
        case "compose":
            return depth(parts[0]) + depth(parts[1]) - 1
        case "parallel":
            return depth(parts[0])
        case "chain" | "read":
            return parts[1]
    return None
