"""Rule `definition`: the statement is one of those that say what the terms of `language.networks` mean.

They follow Section 2 of Jentzen and Riekert, arXiv 2012.08443. The laws of the calculus are proved from them.
"""

from relucheck.kernel.choices import Subproof
from relucheck.kernel.verdicts import Judgement, Proof, Refusal, Verdict
from relucheck.language import Statement, parse

_LAYERS = "P network; a int >= 1; b int <= depth(P)"
_INPUT = "P network; a function; x in R^inputs(P)"
_COMPOSED = "P, Q network; inputs(P) == outputs(Q); C := compose(P, Q); D := depth(Q)"
_PARALLEL = "P, Q network; depth(P) == depth(Q); C := parallel(P, Q)"
_CHAIN = (
    "A network function; n int >= 1; all(depth(A(t)) == 1 for t in 0..n-1); "
    "all(inputs(A(t)) == outputs(A(t - 1)) for t in 1..n-1); C := from_layers(A(t) for t in 0..n-1)"
)
_BEFORE = "sum(l[t]*(l[t - 1] + 1) for t in 1..{})"
_ALL = _BEFORE.format("D")
_READ = f"D int >= 1; l in Z^(D + 1); l >= 1; n int >= {_ALL}; theta in R^n; C := network(l, theta)"
_ROW = "k in 1..depth(C); i in 0..width(C, k)-1"
_ENTRY = f"{_ROW}; j in 0..width(C, k - 1)-1"
_FAMILY = "F network function; n int >= {}; all(depth(F(t)) == depth(F(0)) for t in 0..n-1)"

DEFINITIONS = {
    "equal-networks": (
        "Two networks with the same layers are equal.",
        "P, Q network; depth(P) == depth(Q); all(width(P, k) == width(Q, k) for k in 0..depth(P)); "
        "all(matrix(P, k)[i, j] == matrix(Q, k)[i, j] for k in 1..depth(P) for i in 0..width(P, k)-1 "
        "for j in 0..width(P, k - 1)-1); "
        "all(bias(P, k)[i] == bias(Q, k)[i] for k in 1..depth(P) for i in 0..width(P, k)-1) => P == Q",
    ),
    "first-layer": (
        "The first layer acts on the input.",
        f"{_INPUT}; i in 0..width(P, 1)-1 => preactivation(P, 1, a, x)[i] == layer(P, 1, x)[i]",
    ),
    "next-layer": (
        "Each later layer acts on the activated values of the one before it.",
        f"{_INPUT}; k in 2..depth(P); i in 0..width(P, k)-1 "
        "=> preactivation(P, k, a, x)[i] == layer(P, k, a(preactivation(P, k - 1, a, x)))[i]",
    ),
    "relu-activation": (
        "The activation is the ReLU unless another is named.",
        "P network; a(t) := relu(t); x in R^inputs(P); k in 1..depth(P); i in 0..width(P, k)-1 "
        "=> preactivation(P, k, x)[i] == preactivation(P, k, a, x)[i]",
    ),
    "params": (
        "The parameters of some layers are all their weights and biases.",
        f"{_LAYERS} => params(P, a, b) == sum(width(P, k)*(width(P, k - 1) + 1) for k in a..b)",
    ),
    "neurons": (
        "The neurons of some layers.",
        f"{_LAYERS} => neurons(P, a, b) == sum(width(P, k) for k in a..b)",
    ),
    "nonzeros": (
        "The parameters of some layers that are not 0.",
        f"{_LAYERS} => nonzeros(P, a, b) == sum(ind(bias(P, k)[i] != 0) "
        "+ sum(ind(matrix(P, k)[i, j] != 0) for j in 0..width(P, k - 1)-1) for k in a..b for i in 0..width(P, k)-1)",
    ),
    "maxweight": (
        "The greatest size of a parameter of some layers.",
        f"{_LAYERS} => maxweight(P, a, b) "
        "== ifelse(a <= b, max(max(max(abs(matrix(P, k))), norminf(bias(P, k))) for k in a..b), 0)",
    ),
    "theta-weight": (
        "In the vector of all parameters, each layer begins with the rows of its matrix.",
        f"C network; {_ENTRY} => theta(C)[params(C, 1, k - 1) + i*width(C, k - 1) + j] == matrix(C, k)[i, j]",
    ),
    "theta-bias": (
        "The bias follows them.",
        f"C network; {_ROW} => theta(C)[params(C, 1, k - 1) + width(C, k)*width(C, k - 1) + i] == bias(C, k)[i]",
    ),
    "compose-depth": (
        "In a composition, the two layers that touch become one.",
        f"{_COMPOSED} => depth(C) == depth(P) + D - 1",
    ),
    "compose-width": (
        "The widths of a composition.",
        f"{_COMPOSED}; k in 0..depth(C) => width(C, k) == ifelse(k < D, width(Q, k), width(P, k - D + 1))",
    ),
    "compose-weight": (
        "The matrices of a composition.",
        f"{_COMPOSED}; {_ENTRY} => matrix(C, k)[i, j] == ifelse(k < D, matrix(Q, k)[i, j], ifelse(k > D, "
        "matrix(P, k - D + 1)[i, j], sum(matrix(P, 1)[i, t]*matrix(Q, D)[t, j] for t in 0..outputs(Q)-1)))",
    ),
    "compose-bias": (
        "The biases of a composition.",
        f"{_COMPOSED}; {_ROW} => bias(C, k)[i] "
        "== ifelse(k < D, bias(Q, k)[i], ifelse(k > D, bias(P, k - D + 1)[i], layer(P, 1, bias(Q, D))[i]))",
    ),
    "parallel-depth": ("Networks in parallel keep their depth.", f"{_PARALLEL} => depth(C) == depth(P)"),
    "parallel-width": (
        "Their widths add.",
        f"{_PARALLEL}; k in 0..depth(C) => width(C, k) == width(P, k) + width(Q, k)",
    ),
    "parallel-weight": (
        "Their matrices form a block diagonal.",
        f"{_PARALLEL}; {_ENTRY}; m := width(P, k); n := width(P, k - 1) => matrix(C, k)[i, j] "
        "== ifelse(i < m, ifelse(j < n, matrix(P, k)[i, j], 0), ifelse(j < n, 0, matrix(Q, k)[i - m, j - n]))",
    ),
    "parallel-bias": (
        "Their biases stand one after the other.",
        f"{_PARALLEL}; {_ROW}; m := width(P, k) => bias(C, k)[i] == ifelse(i < m, bias(P, k)[i], bias(Q, k)[i - m])",
    ),
    "family-first": (
        "One network in parallel is that network.",
        f"{_FAMILY.format(1)}; n == 1 => parallel(F(t) for t in 0..n-1) == F(0)",
    ),
    "family-next": (
        "Any number of networks are put in parallel one after the other.",
        f"{_FAMILY.format(2)} => parallel(F(t) for t in 0..n-1) == parallel(parallel(F(t) for t in 0..n-2), F(n - 1))",
    ),
    "chain-depth": ("A network that is made from layers has as many.", f"{_CHAIN} => depth(C) == n"),
    "chain-width": (
        "It has their widths.",
        f"{_CHAIN}; k in 0..depth(C) => width(C, k) == ifelse(k < 1, inputs(A(0)), outputs(A(k - 1)))",
    ),
    "chain-weight": (
        "It has their matrices.",
        f"{_CHAIN}; {_ENTRY} => matrix(C, k)[i, j] == matrix(A(k - 1), 1)[i, j]",
    ),
    "chain-bias": ("It has their biases.", f"{_CHAIN}; {_ROW} => bias(C, k)[i] == bias(A(k - 1), 1)[i]"),
    "network-depth": ("An architecture gives a network's depth.", f"{_READ} => depth(C) == D"),
    "network-width": ("It gives its widths.", f"{_READ}; k in 0..depth(C) => width(C, k) == l[k]"),
    "network-weight": (
        "Each matrix is read by rows from the vector of parameters, after the layers before it.",
        f"{_READ}; {_ENTRY} => matrix(C, k)[i, j] == theta[{_BEFORE.format('k-1')} + i*l[k - 1] + j]",
    ),
    "network-bias": (
        "The bias is read after the matrix.",
        f"{_READ}; {_ROW} => bias(C, k)[i] == theta[{_BEFORE.format('k-1')} + l[k]*l[k - 1] + i]",
    ),
}
"""By name, what each says and its statement."""


def check(statement: Statement, proof: Proof, subproof: Subproof) -> Judgement:
    if not any(text == statement.text for _, text in DEFINITIONS.values()) or statement.given:
        raise Refusal("this is no definition")
    own = parse(statement.text)
    if not ({*own.hypotheses} <= {*statement.hypotheses} and {*statement.links} <= {*own.links}):
        raise Refusal("this is not the definition as it is written")
    return Judgement(Verdict.PROVED, "by definition")
