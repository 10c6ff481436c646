"""A network as a table of its layers, for Jupyter."""

from collections.abc import Sequence
from html import escape

from relunet.layer import Layer

MAX_SIDE, MAX_LAYERS = 8, 12
"""The largest matrix that is written out, and the most layers that are listed."""


def html(title: str, counts: str, layers: Sequence[Layer]) -> str:
    rows = [
        f"<tr><td>{k}</td><td>{'{} × {}'.format(*layer.shape)}</td><td>{_entries(layer)}</td></tr>"
        for k, layer in enumerate(layers[:MAX_LAYERS], start=1)
    ]
    more = f"<p>and {len(layers) - MAX_LAYERS} more layers</p>" * (len(layers) > MAX_LAYERS)
    head = "<tr><th>Layer</th><th>Shape</th><th>Weights | bias</th></tr>"
    return f"<p><strong>{escape(title)}</strong>: {counts}</p><table>{head}{''.join(rows)}</table>{more}"


def _entries(layer: Layer) -> str:
    if max(layer.shape) > MAX_SIDE:
        return f"{sum(1 for _ in layer.entries()):,} non-zero entries"
    rows = [[*(dict(row).get(j, 0) for j in range(layer.shape[1])), "|", bias] for row, bias in layer.neurons()]
    texts = [[text if len(text := str(entry)) <= 14 else f"{text[:13]}…" for entry in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    return "<pre>{}</pre>".format(escape("\n".join("  ".join(map(str.rjust, row, widths)) for row in texts)))
