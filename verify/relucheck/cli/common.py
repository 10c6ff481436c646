"""What the commands share: options, output and exit statuses."""

import json
import os
import re
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from relucheck.base.errors import InputError
from relucheck.base.text import printable as printable

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Networks = Annotated[
    list[str] | None,
    typer.Option("--net", metavar="NAME=FILE", help="A network of the statement. FILE#logits omits a Softmax."),
]
Bare = Annotated[bool, typer.Option("--bare", help="Read .nnet files without their normalisation.")]
Device = Annotated[str, typer.Option(metavar="auto|cpu|cuda[:N]", help="Where training runs. auto prefers CUDA.")]

STATEMENT_SETTINGS = {"ignore_unknown_options": True}
"""So that a statement may begin with a minus sign."""

STATUS = {"refuted": 1, "rejected": 1, "error": 2, "unknown": 3}
INTERRUPTED = 130


def emit(as_json: bool, document: Any, text: object) -> None:
    """Print the result: `document` with --json, and `text` without."""
    typer.echo(json.dumps(document) if as_json else printable(text))


def guarded(command: Callable[..., int | None]) -> Callable[..., None]:
    """Make a command's return value its exit status, and any failure a message with status 2."""

    @wraps(command)
    def run(**options: Any) -> None:
        try:
            with warnings.catch_warnings():
                warnings.showwarning = lambda text, *_, **__: typer.echo(printable(f"warning: {text}"), err=True)
                status = command(**options)
        except KeyboardInterrupt:
            typer.echo("interrupted", err=True)
            status = INTERRUPTED
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            status = STATUS["error"]
        except Exception as error:
            if os.environ.get("RELUCHECK_TRACEBACK"):
                raise
            typer.echo(printable(f"error: {_message(error)}"), err=True)
            if options.get("as_json"):
                with suppress(OSError):  # The failure may be that standard output is full.
                    emit(True, {"verdict": "error", "vacuous": False, "rests_on": [], "detail": _message(error)}, "")
            status = STATUS["error"]
        raise typer.Exit(status or 0)

    return run


def _message(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    if isinstance(error, MemoryError):
        return "out of memory"
    if isinstance(error, ValueError) and type(error).__module__.startswith(("relucheck", "relunet")):
        return str(error)
    return f"relucheck itself failed ({type(error).__name__}: {error}); set RELUCHECK_TRACEBACK=1 to see where"


def networks(options: list[str] | None, bare: bool = False) -> dict[str, Any]:
    """The networks of the --net options, by name. A file without a name is N."""
    found = {}
    for option in options or ():
        name, sign, file = option.partition("=")
        name, file = (name.strip(), file.strip()) if sign and name.strip().isidentifier() else ("N", option)
        if name in found:
            raise InputError(f"two networks are named {name}: write --net NAME=FILE with different names")
        with rounding_notes():
            found[name] = network_in(file, bare)
    return found


@contextmanager
def rounding_notes() -> Iterator[list[str]]:
    """Prints each warning about a rounded network as a plain line. At the end the list holds them."""
    from relunet.errors import RoundingWarning

    notes: list[str] = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", RoundingWarning)
        yield notes
    notes += dict.fromkeys(str(warning.message) for warning in caught if warning.category is RoundingWarning)
    for note in notes:
        typer.echo(printable(f"warning: {note}"), err=True)


def network_in(file: str, bare: bool = False) -> Any:
    """In `model.onnx#NAME`, each NAME is a value that takes the place of the model's outputs."""
    import relunet

    named = re.fullmatch(r"(.*?\.onnx(?:\.gz)?)#(.*)", file, re.IGNORECASE)
    path, outputs = (named[1], named[2].split("#")) if named else (file, [])
    return relunet.load(Path(path).expanduser(), bare=bare, outputs=outputs)


@contextmanager
def progress(title: str, total: int) -> Iterator[Callable[[str], None]]:
    """A progress bar on standard error. Call what it yields after each step, with the step's name."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    columns = (TextColumn(title, markup=False), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    last = TextColumn("{task.description}", markup=False)
    with Progress(*columns, last, console=Console(stderr=True), redirect_stdout=False) as bar:
        task = bar.add_task("", total=total)
        yield lambda step: bar.update(task, advance=1, description=printable(step))
        bar.update(task, description="")
