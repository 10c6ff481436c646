"""The exact JSON format: sparse layers whose entries are strings. docs/formats.md defines it."""

import json
import re
from functools import cache
from typing import Any

from relunet.errors import FormatError, NetworkError
from relunet.layer import Layer
from relunet.network import Network, clip_texts
from relunet.numbers import Weight, rational

FORMAT = 1
MAX_WIDTH = 10**7
MAX_LAYERS = 10**5

_FACTOR = re.compile(r"([^\W\d]\w*)(?:\^(\d{1,2}))?")


def to_json(network: Network) -> dict[str, Any]:
    """The network as a JSON value."""
    document: dict[str, Any] = {"format": FORMAT}
    if network.symbols:
        document["symbols"] = [symbol.name for symbol in network.symbols]
        if odd := [name for name in document["symbols"] if not name.isidentifier()]:
            raise NetworkError(f"a saved symbol is named with letters, digits and underscores, got {odd[0]!r}")
    document["layers"] = [
        {
            "shape": list(layer.shape),
            "weights": [[i, j, _text(w)] for i, (row, _) in enumerate(layer.neurons()) for j, w in sorted(row)],
            "bias": [_text(bias) for _, bias in layer.neurons()],
        }
        for layer in network.layers
    ]
    if network.clip:
        document["clip"] = list(clip_texts(network.clip))
    return document


def _text(weight: Any) -> str:
    if not hasattr(weight, "terms"):
        return str(weight)
    names = weight.ring.symbols
    terms = (
        "*".join([str(c), *(f"{name}^{k}" for name, k in zip(names, powers, strict=True) if k)])
        for powers, c in weight.terms()
    )
    return " + ".join(terms) or "0"


def from_json(document: Any) -> Network:
    """The network that a JSON value describes."""
    if isinstance(document, dict) and document.get("format", FORMAT) != FORMAT:
        raise FormatError(f"this release needs the number {FORMAT} as the format, got {document['format']!r:.20}")
    _expect_keys(document, "a network", {"format", "layers"}, {"clip", "symbols"})
    symbols, layers, clip = document.get("symbols", []), document["layers"], document.get("clip")
    if not isinstance(symbols, list) or not all(isinstance(name, str) for name in symbols):
        raise FormatError('"symbols" must be a list of names')
    if not isinstance(layers, list) or len(layers) > MAX_LAYERS:
        raise FormatError(f'"layers" must be a list of at most {MAX_LAYERS:,} layers')
    if clip is not None and not (isinstance(clip, list) and all(type(end) in (str, int) for end in clip)):
        raise FormatError('"clip" must be a pair of strings, such as ["0", "1"]')
    read = cache(lambda text: _polynomial(text, symbols) if symbols else rational(text))
    chain = []
    for k, layer in enumerate(layers, start=1):
        try:
            chain.append(_layer(layer, read))
        except NetworkError as error:
            raise FormatError(f"layer {k}: {error}") from None
    return Network(chain, clip)


def _layer(layer: Any, read: Any) -> Layer:
    _expect_keys(layer, "a layer", {"shape", "weights", "bias"}, set())
    shape, weights, bias = layer["shape"], layer["weights"], layer["bias"]
    if not (isinstance(shape, list) and len(shape) == 2 and all(type(n) is int and n <= MAX_WIDTH for n in shape)):
        raise FormatError(f'"shape" must be [outputs, inputs], integers of at most {MAX_WIDTH:,}, got {shape!r:.60}')
    if not (isinstance(weights, list) and isinstance(bias, list)):
        raise FormatError('"weights" and "bias" must be lists')

    def weight(value: Any) -> Weight:
        if type(value) not in (str, int):
            advice = f': write "{value}", in quotes, for that decimal' if isinstance(value, float) else ""
            raise FormatError(f'an entry is a string such as "3/2", got {value!r:.60}{advice}')
        return read(str(value))

    entries = {}
    for entry in weights:
        if not (isinstance(entry, list) and len(entry) == 3 and type(entry[0]) is int and type(entry[1]) is int):
            raise FormatError(f'a weight is [row, column, "value"], got {entry!r:.60}')
        if (entry[0], entry[1]) in entries:
            raise FormatError(f"the entry in row {entry[0]}, column {entry[1]} is given twice")
        entries[entry[0], entry[1]] = weight(entry[2])
    return Layer.sparse((shape[0], shape[1]), entries, map(weight, bias))


def _polynomial(text: str, symbols: list[str]) -> Weight:
    import sympy

    def factor(part: str) -> Weight:
        match = _FACTOR.fullmatch(part.strip())
        if match and match[1] in symbols:
            return sympy.Symbol(match[1]) ** int(match[2] or 1)
        return sympy.QQ.to_sympy(rational(part))

    return sympy.Add(*(sympy.Mul(*map(factor, term.split("*"))) for term in text.split("+")))


def _expect_keys(value: Any, what: str, required: set[str], optional: set[str]) -> None:
    known = ", ".join(f'"{key}"' for key in sorted(required | optional))
    if not isinstance(value, dict):
        raise FormatError(f"{what} is a JSON object with the keys {known}")
    if unknown := value.keys() - required - optional:
        raise FormatError(f"unknown key {min(unknown)!r:.60}: {what} has the keys {known}")
    if missing := required - value.keys():
        raise FormatError(f'{what} needs the key "{min(missing)}"')


def to_text(network: Network) -> str:
    """The network as a file's text, one layer to a line."""
    document = to_json(network)
    layers = ",\n".join(f"    {json.dumps(layer)}" for layer in document.pop("layers"))
    head = "".join(f'  "{key}": {json.dumps(value)},\n' for key, value in document.items())
    return f'{{\n{head}  "layers": [\n{layers}\n  ]\n}}\n'
