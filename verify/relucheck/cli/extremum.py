"""`relucheck max`, `relucheck min` and `relucheck lipschitz`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from relucheck.cli.common import STATUS, Bare, Json, Networks, emit, networks
from relucheck.cli.prove import CertificateFile, Timeout, keep_others, one_thread, store

if TYPE_CHECKING:
    from collections.abc import Callable

    from relucheck.api.enclosures import Extremum

Expression = Annotated[str, typer.Argument(help="Such as 'N(x)[0]' or 'abs(N(x) - x[0]*x[1])'.")]
Domain = Annotated[str, typer.Argument(help="Hypotheses, such as 'x in [0,1]^3; sum(x) <= 1'.")]
Gap = Annotated[
    str, typer.Option(metavar="G", help="Stop when the enclosure is this narrow. 0 asks for the exact value.")
]
Relative = Annotated[str, typer.Option(metavar="R", help="Or when its width is this share of the value.")]


def _command(name: str) -> "Callable[..., int]":
    def command(
        expression: Expression,
        domain: Domain,
        net: Networks = None,
        bare: Bare = False,
        gap: Gap = "1e-6",
        relative: Relative = "0",
        timeout: Timeout = 60,
        certificate: CertificateFile = None,
        as_json: Json = False,
    ) -> int:
        one_thread()
        from relucheck.api import extrema

        keep_others(certificate)
        found = getattr(extrema, name)(
            expression, domain, networks(net, bare), gap=gap, relative=relative, timeout=timeout
        )
        return _report(found, certificate, as_json)

    command.__doc__ = f"Enclose the {name} of an expression in networks, with a certificate."
    return command


maximum, minimum = _command("maximum"), _command("minimum")


def lipschitz(
    expression: Expression,
    domain: Annotated[str, typer.Argument(help="A box, such as 'x in [0,1]^3'.")],
    net: Networks = None,
    bare: Bare = False,
    norm: Annotated[str, typer.Option(metavar="1|2|inf", help="The norm of the inputs.")] = "1",
    gap: Gap = "1e-6",
    relative: Relative = "0",
    timeout: Timeout = 60,
    certificate: CertificateFile = None,
    as_json: Json = False,
) -> int:
    """Enclose the Lipschitz constant of a piecewise linear expression, with a certificate."""
    one_thread()
    from relucheck.api import extrema

    keep_others(certificate)
    given = networks(net, bare)
    found = extrema.lipschitz(expression, domain, given, norm=norm, gap=gap, relative=relative, timeout=timeout)
    return _report(found, certificate, as_json)


def _report(found: "Extremum", certificate: Path | None, as_json: bool) -> int:
    emit(as_json, found.to_json(), found)
    store(certificate, found.certificate)
    return STATUS.get(found.verdict, 0)
