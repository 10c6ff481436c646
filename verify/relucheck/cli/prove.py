"""`relucheck prove` and `relucheck replay`."""

import os
import sys
import time
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import TIMEOUT_MAX, Thread
from typing import TYPE_CHECKING, Annotated, Any

import typer

from relucheck.base.errors import InputError
from relucheck.cli.common import STATUS, Bare, Json, Networks, emit, networks

if TYPE_CHECKING:
    from relucheck.kernel import Certificate
    from relucheck.vnnlib import Property

MAX_FILE = 2**23

Timeout = Annotated[float, typer.Option(metavar="S", help="Seconds until the verdict is unknown.")]
CertificateFile = Annotated[Path | None, typer.Option(metavar="FILE", help="Save the proof or witness.")]
StatementFile = Annotated[
    Path | None, typer.Option("--file", metavar="FILE", help="Read the statement from a file, or - for standard input.")
]


def prove(
    statement: Annotated[str | None, typer.Argument(help="Such as 'x in R^8 => N(x) == max(x)'.")] = None,
    file: StatementFile = None,
    net: Networks = None,
    vnnlib: Annotated[Path | None, typer.Option(metavar="FILE", help="A property, in place of a statement.")] = None,
    result: Annotated[Path | None, typer.Option(metavar="FILE", help="Write sat or unsat, as VNN-COMP does.")] = None,
    bare: Bare = False,
    hint: Annotated[list[str] | None, typer.Option(help="A step for the prover to try. The kernel checks it.")] = None,
    timeout: Timeout = 60,
    certificate: CertificateFile = None,
    as_json: Json = False,
) -> int:
    """Decide one statement, or one VNN-LIB property."""
    one_thread()
    from relucheck.api import proving
    from relucheck.kernel import Verdict
    from relunet.files import write_atomically

    if (statement is None and file is None) == (vnnlib is None) or (result and not vnnlib):
        raise InputError("give either a statement, or --net FILE --vnnlib FILE with an optional --result FILE")
    keep_others(certificate)
    if result:
        if result.is_file() and not _is_result(result):
            raise InputError(f"{result} exists and is not a result file: choose another name")
        write_atomically(result, "error\n")  # So that no earlier answer outlives a run that fails.
    proving.check_timeout(timeout)
    text, start, prop = "" if vnnlib else statement_from(statement, file), time.monotonic(), None
    if (given := _in_time(lambda: networks(net, bare), timeout) if net else {}) is None:
        detail = "the limit ran out while the network was read; a larger --timeout may help"
        found = proving.Result(text, Verdict.UNKNOWN, detail)
    else:
        if vnnlib:
            prop = _property(vnnlib, given)
            text, given = prop.statement, prop.given
        found = proving.prove(text, given, hints=hint or (), timeout=max(start + timeout - time.monotonic(), 1e-9))
    if vnnlib:
        answer = prop.answer(found, timed_out=time.monotonic() - start > timeout / 2) if prop else "timeout\n"
        emit(as_json, {**found.to_json(), "answer": answer.split()[0]}, f"{answer.split()[0]}\n{found}")
        if result:
            write_atomically(result, answer)
    else:
        emit(as_json, found.to_json(), found)
    store(certificate, found.certificate)
    return STATUS.get(found.verdict, 0)


def _in_time(read: Callable[[], dict[str, Any]], seconds: float) -> dict[str, Any] | None:
    """What a reader returns, or None if it takes longer. It knows no limits, so its thread is left behind."""
    outcome: SimpleQueue[dict[str, Any] | BaseException] = SimpleQueue()

    def run() -> None:
        try:
            outcome.put(read())
        except BaseException as error:
            outcome.put(error)

    Thread(target=run, daemon=True).start()
    try:
        result = outcome.get(timeout=min(seconds, TIMEOUT_MAX / 2))
    except Empty:
        return None
    if isinstance(result, BaseException):
        raise result
    return result


def statement_from(statement: str | None, file: Path | None) -> str:
    """The statement on the command line, or in a file. Either may be `-`, for standard input."""
    if statement is not None and file is None and statement != "-":
        return statement
    if (statement is None) == (file is None):
        raise InputError("give the statement once: as an argument, or with --file FILE")
    name = str(file or "-")
    with nullcontext(sys.stdin.buffer) if name == "-" else Path(name).expanduser().open("rb") as stream:
        data = stream.read(MAX_FILE + 1)
    if len(data) > MAX_FILE:
        raise InputError(f"{name}: the file of a statement has at most {MAX_FILE:,} bytes")
    try:
        return str(data.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n"))
    except UnicodeDecodeError:
        raise InputError(f"{name} is not text in UTF-8: save it in that encoding") from None


def one_thread() -> None:
    """Before numpy is loaded. The matrices are small, and on a busy machine its threads wait for each other."""
    os.environ.setdefault("OMP_NUM_THREADS", "1")


def _property(path: Path, given: dict[str, Any]) -> "Property":
    from relucheck import vnnlib

    if len(given) != 1:
        raise InputError(f"--vnnlib needs one network, as --net FILE, got {len(given)}")
    return vnnlib.load(path.expanduser(), *given.values())


def keep_others(certificate: Path | None) -> None:
    """Refuse to write a certificate over a file that holds anything else, or where it cannot be written."""
    from relunet.files import check_writable

    if certificate and certificate.is_file() and certificate.stat().st_size and not _is_certificate(certificate):
        raise InputError(f"{certificate} exists and is not a certificate: choose another name")
    if certificate:
        check_writable(certificate)


def store(path: Path | None, certificate: "Certificate | None") -> None:
    """Save the certificate. If there is none, an earlier one goes, so that it is not taken for this run's."""
    if path and certificate:
        certificate.save(path)
    elif path and path.is_file():
        path.unlink()


def _is_result(path: Path) -> bool:
    with path.open("rb") as file:
        return file.readline(100).strip() in (b"", b"sat", b"unsat", b"timeout", b"unknown", b"error")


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
    vnnlib: Annotated[Path | None, typer.Option(metavar="FILE", help="The same, for a property. Needs --net.")] = None,
    premise: Annotated[list[str] | None, typer.Option(help="A premise that --statement allows.")] = None,
    bare: Bare = False,
    timeout: Timeout = 600,
    as_json: Json = False,
) -> int:
    """Check a certificate again, with the kernel alone. With --net, refuse one about another network."""
    one_thread()
    from relucheck.api import replaying
    from relucheck.language.given import Premise, summary

    expected = networks(net, bare)
    if vnnlib:
        if statement:
            raise InputError("give --statement or --vnnlib, and not both")
        prop = _property(vnnlib, expected)
        statement, expected = prop.statement, prop.given
    expected = {**expected, **{f"premise {k}": Premise(text) for k, text in enumerate(premise or ())}}
    result = replaying.replay(certificate, statement=statement, given=expected, timeout=timeout)
    given = {name: summary(v) for name, v in result.certificate.statement.given.items()} if result.certificate else {}
    lines = [result.statement, *(f"  {name} is {text}" for name, text in given.items()), str(result)]
    emit(as_json, {**result.to_json(), "given": given}, "\n".join(filter(None, lines)))
    return STATUS.get(result.verdict, 0)
