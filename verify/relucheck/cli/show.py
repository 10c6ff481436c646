"""`relucheck show`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from relucheck.base.errors import InputError
from relucheck.cli.common import Bare, Json, emit, network_in, rounding_notes

if TYPE_CHECKING:
    from relunet import Network

BAR, MAX_BARS = 40, 200


def show(
    net: Annotated[str, typer.Argument(help="A network file.")],
    picture: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw it as .svg, .png or .pdf.")] = None,
    domain: Annotated[
        tuple[str, str] | None, typer.Option(metavar="A B", help="Draw its graph on [A,B]^d, and not its wiring.")
    ] = None,
    bare: Bare = False,
    as_json: Json = False,
) -> None:
    """Show a network's shape, counts and picture."""
    from relunet.network import clip_texts

    if domain and not picture:
        raise InputError("--domain needs --picture FILE")
    if picture and picture.suffix.lower() not in (".svg", ".png", ".pdf"):
        raise InputError(f"a picture is a .svg, .png or .pdf file, got {picture}")
    with rounding_notes():
        network = network_in(net, bare)
    facts = {
        "architecture": network.architecture,
        "depth": network.depth,
        "parameters": network.parameter_count,
        "nonzeros": network.nonzeros,
        "max_weight": None if network.symbols else str(network.max_weight),
        "clip": network.clip and clip_texts(network.clip),
        "symbols": [symbol.name for symbol in network.symbols] or None,
    }
    if picture:
        from relucheck.api import pictures
        from relucheck.base.figures import drawn
        from relunet.files import check_writable, write_atomically

        check_writable(picture)
        plot = pictures.graph(network, domain) if domain else pictures.diagram(network)
        write_atomically(picture, drawn(plot, picture.suffix[1:].lower(), titled=True))
    texts = {name: ", ".join(map(str, x)) if isinstance(x, list | tuple) else x for name, x in facts.items()}
    lines = [f"{name.replace('_', ' '):14}{text}" for name, text in texts.items() if text is not None]
    emit(as_json, facts, "\n".join([*lines, "", *_silhouette(network)]))


def _silhouette(network: "Network") -> list[str]:
    """One bar for each layer, as wide as the layer."""
    if len(widths := network.architecture) > MAX_BARS:
        return [f"More than {MAX_BARS} layers are not drawn."]
    names = ["input", *(f"hidden {k}" for k in range(1, network.depth)), "output"]
    bars = ("o " * width if 2 * max(widths) <= BAR else "#" * -(-BAR * width // max(widths)) for width in widths)
    return [f"{n:14}{bar.strip():^{BAR}}  {width}" for n, bar, width in zip(names, bars, widths, strict=True)]
