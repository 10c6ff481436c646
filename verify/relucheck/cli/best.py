"""`relucheck best`."""

from typing import Annotated

import typer

from relucheck.cli.common import STATUS, Bare, Json, Networks, emit, networks
from relucheck.cli.prove import CertificateFile, Timeout, keep_others


def best(
    name: Annotated[str, typer.Argument(help="The constant, such as C.")],
    statement: Annotated[str, typer.Argument(help="Such as 'x > 0 => ln(x) <= C*sqrt(x)'.")],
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
    found = best_constant.best(name, statement, networks(net, bare), digits=digits, hints=hint or (), timeout=timeout)
    if certificate and found.holds and found.holds.result.certificate:
        found.holds.result.certificate.save(certificate)
    emit(as_json, found.to_json(), found)
    return STATUS.get(found.verdict, 0)
