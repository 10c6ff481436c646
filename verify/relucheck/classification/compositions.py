"""Certifying the network of a composition (Lemma 3.9), from facts on each of its stages."""

from collections.abc import Sequence
from typing import Any

import sympy

import relunet as rn
from relucheck.language.sympy_text import expression_text
from relucheck.proving import Result, prove
from relunet.constructions.schmidt_hieber.products import Real, positive
from relunet.constructions.schmidt_hieber.taylor import expression_of


def prove_composition(
    stages: Sequence[Sequence[rn.Component]], inputs: int, K: Real, epsilon: Real, **limits: Any
) -> Result:
    """Decide whether `relunet.composition_network` of these arguments is within epsilon of the composition.

    In the statement, that network is N, and y1, y2, ... are the exact values of the stages. The proof names each
    stage's network, G1, G2, ... `limits` are the `timeout` and `work` of `prove`.
    """
    given: dict[str, Any] = {"N": rn.composition_network(stages, inputs, K, epsilon)}
    given["epsilon"] = positive("epsilon", epsilon)
    definitions, facts, exact, fed = [f"x in [0, 1]^{inputs}"], [], "x", "x"
    networks = rn.stage_networks(stages, inputs, K, epsilon)
    for i, (stage, (network, error)) in enumerate(zip(stages, networks, strict=True), start=1):
        given[f"G{i}"], output = network, f"G{i}({fed})"
        for k, part in enumerate(stage):
            value, x = expression_of(part.g, len(part.coordinates))
            body = expression_text(value.replace(lambda term: term.is_Float, lambda term: sympy.Rational(str(term))))
            definitions.append(f"g{i}_{k}({', '.join(map(str, x))}) := {body}")
        definitions.append(f"y{i} := [{', '.join(_calls(i, stage, exact))}]")
        facts += (f"abs({output}[{k}] - {call}) <= {error}" for k, call in enumerate(_calls(i, stage, fed)))
        if i < len(stages):
            exact, fed = f"y{i}", f"clip({output}, 0, 1)"
            facts.append(f"{fed} in [0, 1]^{len(stage)}")
    close = (f"abs(N(x)[{k}] - y{len(stages)}[{k}]) <= epsilon" for k in range(len(stages[-1])))
    return prove(
        f"{'; '.join(definitions)} => {'; '.join(close)}", given, hints=[f"N(x) == {output}", *facts], **limits
    )


def _calls(i: int, stage: Sequence[rn.Component], vector: str) -> list[str]:
    return [f"g{i}_{k}({', '.join(f'{vector}[{j}]' for j in part.coordinates)})" for k, part in enumerate(stage)]
