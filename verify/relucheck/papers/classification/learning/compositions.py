"""Certifying the network of a composition (Lemma 3.9), from facts on each of its stages."""

from collections.abc import Sequence
from typing import Any

from flint import fmpq

import relunet as rn
from relucheck import Result, prove
from relucheck.api.from_sympy import term_text
from relunet.constructions.schmidt_hieber.products import Real, positive
from relunet.constructions.schmidt_hieber.taylor import expression_of

CLIPPING = "o real; v in [0, 1]; abs(o - v) <= {E} => abs(clip(o, 0, 1) - v) <= {E}"


def prove_composition(
    stages: Sequence[Sequence[rn.Component]], inputs: int, K: Real, epsilon: Real, **limits: Any
) -> Result:
    """Decide whether `relunet.composition_network` of these arguments is within epsilon of the composition.

    In the statement that network is N. Component k of stage i is gi_k, its exact value is yi_k, and oi_k is what the
    stage's network Gi makes of it. `limits` are the `timeout` and `work` of `prove`.
    """
    given: dict[str, Any] = {"N": rn.composition_network(stages, inputs, K, epsilon)}
    given["epsilon"] = positive("epsilon", epsilon)
    definitions, facts, lemmas = [f"x in [0, 1]^{inputs}"], list[str](), list[str]()
    exact = fed = [f"x[{j}]" for j in range(inputs)]
    networks, before = rn.stage_networks(stages, inputs, K, epsilon), None
    for i, (stage, (network, error)) in enumerate(zip(stages, networks, strict=True), start=1):
        given[f"G{i}"], output, reached = network, f"G{i}([{', '.join(fed)}])", 2 * error if before else error
        parts = []  # They make one fact, so that the kernel reads the stage's weights once.
        for k, part in enumerate(stage):
            g, read = _function(part), [(fed[j], exact[j]) for j in part.coordinates]
            definitions += [f"g{i}_{k}{g}", f"y{i}_{k} := g{i}_{k}({', '.join(v for _, v in read)})"]
            definitions.append(f"o{i}_{k} := {output}[{k}]")
            parts.append(f"abs(o{i}_{k} - g{i}_{k}({', '.join(u for u, _ in read)})) <= {error}")
            lemmas += [_modulus(g, read, before, error)] if before else []
            if i < len(stages):
                parts.append(f"0 <= clip(o{i}_{k}, 0, 1) <= 1")
                lemmas.append(f"lemma {CLIPPING.format(E=reached)} at o := o{i}_{k}; v := y{i}_{k}")
        facts.append(" and ".join(parts))
        exact, before = [f"y{i}_{k}" for k in range(len(stage))], reached
        fed = [f"clip(o{i}_{k}, 0, 1)" for k in range(len(stage))]
    close = "; ".join(f"abs(N(x)[{k}] - {y}) <= epsilon" for k, y in enumerate(exact))
    return prove(f"{'; '.join(definitions)} => {close}", given, hints=[f"N(x) == {output}", *facts, *lemmas], **limits)


def _function(component: rn.Component) -> str:
    """Its definition, without a name."""
    value, x = expression_of(component.g, len(component.coordinates))
    return f"({', '.join(map(str, x))}) := {term_text(value)}"


def _modulus(g: str, pairs: Sequence[tuple[str, str]], before: fmpq, after: fmpq) -> str:
    """The hint that g turns an error of `before` between each pair of inputs into one of at most `after`."""
    u, v = ([f"{letter}{j}" for j in range(len(pairs))] for letter in "uv")
    near = "; ".join(f"{a} in [0, 1]; {b} in [0, 1]; abs({a} - {b}) <= {before}" for a, b in zip(u, v, strict=True))
    place = "; ".join(f"u{j} := {a}; v{j} := {b}" for j, (a, b) in enumerate(pairs))
    return f"lemma g{g}; {near} => abs(g({', '.join(u)}) - g({', '.join(v)})) <= {after} at {place}"
