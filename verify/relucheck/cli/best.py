"""`relucheck best`."""

from typing import Annotated

import typer

from relucheck.cli.common import STATUS, Bare, Json, Networks, emit, networks
from relucheck.cli.prove import CertificateFile, StatementFile, Timeout, keep_others, statement_from, store


def best(
    name: Annotated[str, typer.Argument(help="The constant, such as C.")],
    statement: Annotated[str | None, typer.Argument(help="Such as 'x > 0 => ln(x) <= C*sqrt(x)'.")] = None,
    file: StatementFile = None,
    net: Networks = None,
    bare: Bare = False,
    digits: Annotated[int, typer.Option(metavar="N", help="Stop when the ends agree to this many digits.")] = 6,
    hint: Annotated[list[str] | None, typer.Option(help="A step for the prover to try at each value.")] = None,
    timeout: Timeout = 60,
    certificate: CertificateFile = None,
    as_json: Json = False,
) -> int:
    """Bracket the best value of a constant, between a proof and a witness."""
    from relucheck.api import best_constant

    keep_others(certificate)
    text = statement_from(statement, file)
    found = best_constant.best(name, text, networks(net, bare), digits=digits, hints=hint or (), timeout=timeout)
    emit(as_json, found.to_json(), found)
    store(certificate, found.holds.result.certificate if found.holds else None)
    return STATUS.get(found.verdict, 0)
