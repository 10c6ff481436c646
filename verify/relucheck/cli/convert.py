"""`relucheck convert`."""

from pathlib import Path
from typing import Annotated

import typer

from relucheck.base.errors import InputError
from relucheck.cli.common import Bare, Json, emit, network_in, rounding_notes


def convert(
    source: Annotated[str, typer.Argument(help="A network file: .json, .onnx or .nnet.")],
    target: Annotated[Path, typer.Argument(help="The file to write: .json is exact, and .onnx may have to round.")],
    dtype: Annotated[
        str, typer.Option(metavar="float32|float64", help="The type of an ONNX file's weights.")
    ] = "float32",
    bare: Bare = False,
    force: Annotated[bool, typer.Option("--force", help="Replace the target if it exists.")] = False,
    as_json: Json = False,
) -> None:
    """Write a network in another format."""
    import relunet

    if not force and (target.is_file() or (target.is_symlink() and not target.exists())):
        raise InputError(f"{target} exists: choose another name, or pass --force")
    with rounding_notes() as notes:
        network = network_in(source, bare)
        relunet.save(network, target, dtype=dtype)
    facts = {"path": str(target), "architecture": network.architecture, "exact": not notes}
    emit(as_json, facts, f"wrote {target}, with architecture {network.architecture}")
