"""The part of a hint after `at`: terms for a lemma's variables, vectors, functions and random variables."""

import re
from dataclasses import replace

from relucheck.language import Expr, Statement, arrays
from relucheck.language.binders import fresh_index, function
from relucheck.language.chance import OUTCOME, outcomes
from relucheck.language.domains import total
from relucheck.language.evident import Known, shifted
from relucheck.language.expr import free_indices, node, substitute, var, walk
from relucheck.language.networks import forms
from relucheck.language.numbering import renumbered
from relucheck.language.values import Array, Misuse, Net, Value, describe, entries, is_vector, scalar

CALLED = ("function", "network function", "random", "recursive")
_HEAD = r"(\w+)\s*(?:\(([\w\s,]*)\))?\s*:="


def placed(lemma: Statement, statement: Statement, text: str) -> dict[str, Expr]:
    """The values in `x := TERM; f(t) := TERM`, which are written in the statement's names. A vector gives its size."""
    heads = list(re.finditer(rf"(?:^|[;,])\s*{_HEAD}", text))
    if text.strip() and (not heads or text[: heads[0].start()].strip()):
        raise Misuse("after 'at' write 'x := TERM; f(t) := TERM'")
    ends = [*(head.start() for head in heads[1:]), len(text)]
    items = [(head[1], head[2], text[head.end() : end].strip("; \n")) for head, end in zip(heads, ends, strict=False)]
    values: dict[str, Expr] = {}
    for name, parameters, term in sorted(items, key=lambda item: lemma.variables.get(item[0]) in CALLED):
        if name not in lemma.variables and name not in lemma.vectors:
            raise Misuse(f"the lemma has no variable {name!r:.40}; it has {', '.join(names_of(lemma)) or 'none'}")
        if [item[0] for item in items].count(name) > 1:
            raise Misuse(f"{name} is given two values")
        if lemma.variables.get(name) in CALLED and not is_vector(lemma.scope[name]):
            values[name] = _function(lemma, name, statement, re.findall(r"\w+", parameters or ""), term, values)
        elif parameters is not None:
            raise Misuse(f"{name} is not a function in the lemma")
        else:
            values = _value(lemma, name, statement.read(term)) | values
    return values


def names_of(lemma: Statement) -> list[str]:
    """Its variables, with a vector of fixed length as one."""
    return list(dict.fromkeys(name.partition("[")[0] for name in lemma.variables))


def _fixed(term: Expr, name: str) -> Expr:
    if outcomes(term):
        raise Misuse(f"{name} is not random in the lemma")
    return total(term)


def _value(lemma: Statement, name: str, value: Value) -> dict[str, Expr]:
    own = lemma.scope[name]
    if isinstance(own, Net):
        return {name: _fixed(forms.as_term(value).code, name)}
    if not is_vector(own):
        return {name: _fixed(scalar(value), name)}
    if name in lemma.vectors:
        if len(entries(value)) != lemma.vectors[name]:
            raise Misuse(f"{name} has {lemma.vectors[name]} entries in the lemma, and this is {describe(value)}")
        return {x.value: _fixed(term, name) for x, term in zip(entries(own), entries(value), strict=True)}
    wanted, array = arrays.lifted(Known(), own), arrays.lifted(Known(), value)
    if not is_vector(value) or len(array.sizes) != len(wanted.sizes):
        raise Misuse(f"{name} is {describe(own)} in the lemma, and this is {describe(value)}")
    sizes = {a.value: total(b) for a, b in zip(wanted.sizes, array.sizes, strict=True) if a.op == "var"}
    if lemma.variables[name] == "random":
        holes = [var(f"#hole {k}") for k in range(len(array.sizes))]
        return sizes | {name: abstracted(total(arrays.at(array, *holes)), [*holes, OUTCOME])}
    return sizes | {name: unpacked(_fixed(arrays.code_of(array), name))}


def _function(
    lemma: Statement, name: str, statement: Statement, parameters: list[str], text: str, values: dict[str, Expr]
) -> Expr:
    """Without parameters, the text may name a function, or a vector whose entries are the values."""
    formulas = (*lemma.hypotheses, *lemma.definitions, lemma.conclusion)
    calls = [part for part in walk(*formulas) if part.op == "call" and part.value == name]
    if not calls:
        raise Misuse(f"the lemma does not speak of {name}")
    random = lemma.variables[name] == "random"
    args = calls[0].args[: len(calls[0].args) - random]
    if args and not parameters:
        parameters = [f"argument_{k}" for k in range(len(args))]
        named = text.isidentifier() and not is_vector(statement.scope.get(text, OUTCOME))
        if not (named or is_vector(statement.read(text))):
            raise Misuse(f"{name} is a function in the lemma: write {name}({', '.join('tuvw'[: len(args)])}) := TERM")
        text = f"{text}({', '.join(parameters)})" if named else f"({text})[{', '.join(parameters)}]"
    if len(parameters) != len(args):
        raise Misuse(f"in the lemma {name} takes {len(args)} argument{'s' * (len(args) != 1)}")
    holes, known = [var(f"#hole {k}") for k in range(len(args))], {var(x): value for x, value in values.items()}
    scope = {p: _parameter(hole, arg, known) for p, hole, arg in zip(parameters, holes, args, strict=True)}
    value = replace(statement, scope={**statement.scope, **scope}).read(text)
    body = forms.as_term(value).code if forms.is_network(value) else scalar(value)
    body = total(body) if random else _fixed(body, name)
    pairs = zip(holes, scope.values(), strict=True)
    whole = {renumbered(arrays.code_of(x)): hole for hole, x in pairs if isinstance(x, Array) and is_vector(x)}
    # The lemma passes a vector's code. Where the term passes it on, the instance then reads like the author's facts.
    passed = {part: whole[code] for part in walk(body) if part.op == "pack" and (code := renumbered(part)) in whole}
    return abstracted(substitute(body, passed), [*holes, *[OUTCOME] * random])


def _parameter(hole: Expr, argument: Expr, values: dict[Expr, Expr]) -> Value:
    """It is a vector or a matrix if the lemma's argument is."""
    sizes = []
    while argument.op == "pack":
        argument, span = argument.args
        sizes.append(shifted(substitute(span.args[2], values), 1))
    return arrays.of_code(hole, tuple(sizes)) if sizes else hole


def abstracted(body: Expr, holes: list[Expr]) -> Expr:
    """The function that puts its arguments in the place of these terms."""
    first = fresh_index(body).value
    indices = [node("index", (), first + k) for k in range(len(holes))]
    return function(substitute(body, dict(zip(holes, indices, strict=True))), *indices)


def unpacked(code: Expr) -> Expr:
    """x, for the vector of the entries of x."""
    if code.op != "pack":
        return code
    body, index = unpacked(code.args[0]), code.args[1].args[0]
    plain = body.op == "entry" and body.args[1] is index and index not in free_indices(body.args[0])
    return body.args[0] if plain else code
