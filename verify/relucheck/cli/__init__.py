"""The command line. Each command imports what it needs when it runs, so that `--help` is quick."""

import gc
import sys
from typing import Annotated

import typer

from relucheck.cli import best, bound, convert, extremum, init, listing, prove, run, show, train
from relucheck.cli.common import STATEMENT_SETTINGS, guarded

app = typer.Typer(
    help="Proves or refutes the claims of papers on ReLU networks.",
    epilog="Exit status: 0 holds; 1 refuted, rejected or regressed; 2 bad input or error; 3 unknown.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"relucheck {version('relucheck')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_version, help="Print the version.")] = False,
) -> None:
    pass


app.command("run")(guarded(run.run))
app.command("prove", context_settings=STATEMENT_SETTINGS)(guarded(prove.prove))
app.command("best", context_settings=STATEMENT_SETTINGS)(guarded(best.best))
app.command("replay")(guarded(prove.replay))
app.command("max", context_settings=STATEMENT_SETTINGS)(guarded(extremum.maximum))
app.command("min", context_settings=STATEMENT_SETTINGS)(guarded(extremum.minimum))
app.command("lipschitz", context_settings=STATEMENT_SETTINGS)(guarded(extremum.lipschitz))
app.command("bound")(guarded(bound.bound))
app.command("plan")(guarded(bound.plan))
app.command("train")(guarded(train.train))
app.command("init")(guarded(init.init))
app.command("show")(guarded(show.show))
app.command("convert")(guarded(convert.convert))
app.command("list")(guarded(listing.listing))


def main() -> None:
    for stream in (sys.stdout, sys.stderr):  # A sign that the terminal's encoding lacks is written as its code.
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    # Modules, networks and statements are many objects that stay to the end, and each collection goes through them.
    gc.set_threshold(100_000)
    try:
        app(prog_name="relucheck")
    finally:
        gc.freeze()
