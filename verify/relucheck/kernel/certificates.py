"""Certificates: a statement, the networks and values that it names, and a proof, in one JSON file."""

import hashlib
import json
import os
from dataclasses import dataclass
from typing import Any

from relucheck.base.errors import InputError
from relucheck.kernel.entry import check
from relucheck.kernel.verdicts import Judgement, Proof, Refusal, Verdict
from relucheck.language import Statement, given, parse
from relucheck.language.values import Entries

FORMAT = 2
_KEYS = {"format", "statement", "given", "verdict", "proof", "sha256"}


@dataclass(frozen=True)
class Certificate:
    """Everything that the kernel needs to reach a verdict again."""

    statement: Statement
    verdict: Verdict
    proof: Proof
    format: int = FORMAT
    """The kernel checks only proofs of the present format. `relucheck.replay` migrates the others."""

    def to_json(self) -> dict[str, Any]:
        document = {
            "format": self.format,
            "statement": self.statement.text,
            "verdict": self.verdict.value,
            "proof": self.proof,
            "given": {name: given.to_json(value) for name, value in self.statement.given.items()}
            | {name: {"premise": text} for name, text in self.statement.premises.items()},
        }
        return {**document, "sha256": _digest(document)}

    @classmethod
    def from_json(cls, document: Any) -> "Certificate":
        if isinstance(document, dict) and document.get("format", FORMAT) not in (1, FORMAT):
            raise InputError(
                f"this release reads certificates of the formats 1 and {FORMAT}, not {document['format']!r:.20}"
            )
        if not isinstance(document, dict) or document.keys() != _KEYS:
            raise InputError(f"this is not a certificate, which has the keys {', '.join(sorted(_KEYS))}")
        # The digest shows that a file was edited. Soundness does not depend on it: the proof is checked regardless.
        if document["sha256"] != _digest({key: value for key, value in document.items() if key != "sha256"}):
            raise InputError("the certificate is refused: it was altered after it was written")
        match document:
            case {"statement": str(text), "given": dict(values), "verdict": "proved" | "refuted" | "error" as verdict}:
                named = {name: given.from_json(value) for name, value in values.items()}
                if document["format"] == 1:  # It knew no intervals by name.
                    named |= {name: Entries(value) for name, value in named.items() if isinstance(value, list)}
                statement = parse(text, named)
                return cls(statement, Verdict(verdict), document["proof"], document["format"])
        raise InputError("the certificate is refused: it lacks a statement or a verdict")

    def save(self, path: str | os.PathLike[str]) -> None:
        from relunet.files import write_atomically

        write_atomically(path, json.dumps(self.to_json(), ensure_ascii=False) + "\n")

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Certificate":
        from relunet.files import read_json

        return cls.from_json(read_json(path))

    def replay(self) -> Judgement:
        """Check the proof with the kernel alone. Raises `InputError` if it does not give the stated verdict."""
        try:
            judgement = check(self.statement, self.proof)
        except Refusal as refusal:
            raise InputError(f"the certificate is refused: {refusal}") from None
        except (LookupError, TypeError, AttributeError, ValueError, ArithmeticError) as error:
            raise InputError(f"the certificate is refused: its proof is malformed ({error!r:.80})") from None
        if judgement.verdict is not self.verdict:
            raise InputError(f"the certificate is refused: it says {self.verdict}, and shows {judgement.verdict}")
        return judgement


def _digest(document: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(document, sort_keys=True, separators=(",", ":")).encode()).hexdigest()
