"""`relucheck convert`."""

import warnings
from pathlib import Path
from typing import Annotated

import typer

from relucheck.base.errors import InputError
from relucheck.cli.common import Bare, Json, emit, printable


def convert(
    source: Annotated[Path, typer.Argument(help="A network file: .json, .onnx or .nnet.")],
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
    network = relunet.load(source, bare=bare)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        relunet.save(network, target, dtype=dtype)
    notes = [str(warning.message) for warning in caught if warning.category is relunet.RoundingWarning]
    for note in notes:
        typer.echo(printable(f"warning: {note}"), err=True)
    facts = {"path": str(target), "architecture": network.architecture, "exact": not notes}
    emit(as_json, facts, f"wrote {target}, with architecture {network.architecture}")
