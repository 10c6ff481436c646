"""`relucheck prove` and `relucheck replay`."""

from pathlib import Path
from typing import Annotated

import typer

from relucheck.cli.common import STATUS, Json, Networks, emit, networks
from relucheck.errors import InputError


def prove(
    statement: Annotated[str, typer.Argument(help="Such as 'x in R^8 => N(x) == max(x)'.")],
    net: Networks = None,
    hint: Annotated[list[str] | None, typer.Option(help="A step for the prover to try. The kernel checks it.")] = None,
    timeout: Annotated[float, typer.Option(metavar="S", help="Seconds until the verdict is unknown.")] = 60,
    certificate: Annotated[Path | None, typer.Option(metavar="FILE", help="Save the proof or witness.")] = None,
    as_json: Json = False,
) -> int:
    """Decide one statement."""
    from relucheck import proving

    if certificate and certificate.is_file() and certificate.stat().st_size and not _is_certificate(certificate):
        raise InputError(f"{certificate} exists and is not a certificate: choose another name")
    result = proving.prove(statement, networks(net), hints=hint or (), timeout=timeout)
    if certificate and result.certificate:
        result.certificate.save(certificate)
    emit(as_json, result.to_json(), result)
    return STATUS.get(result.verdict, 0)


def _is_certificate(path: Path) -> bool:
    from relunet.files import read_json

    try:
        return {"statement", "proof"} <= set(read_json(path))
    except (ValueError, TypeError):
        return False


def replay(
    certificate: Annotated[Path, typer.Argument(help="A file from 'prove --certificate', or from a report.")],
    net: Networks = None,
    statement: Annotated[str | None, typer.Option(help="Refuse a certificate about anything else.")] = None,
    timeout: Annotated[float, typer.Option(metavar="S", help="Seconds until the verdict is unknown.")] = 600,
    as_json: Json = False,
) -> int:
    """Check a certificate again, with the kernel alone. With --net, refuse one about another network."""
    from relucheck import proving
    from relucheck.language.given import summary

    result = proving.replay(certificate, statement=statement, given=networks(net), timeout=timeout)
    given = {name: summary(v) for name, v in result.certificate.statement.given.items()} if result.certificate else {}
    lines = [result.statement, *(f"  {name} is {text}" for name, text in given.items()), str(result)]
    emit(as_json, {**result.to_json(), "given": given}, "\n".join(filter(None, lines)))
    return STATUS.get(result.verdict, 0)
