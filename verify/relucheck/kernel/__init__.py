"""The trusted kernel. It checks a proof against a statement and its weights, and imports no prover."""

from relucheck.kernel.certificates import Certificate
from relucheck.kernel.entry import check, over_cases
from relucheck.kernel.rules.definitions import DEFINITIONS
from relucheck.kernel.verdicts import Judgement, Proof, Refusal, Verdict

__all__ = ["DEFINITIONS", "Certificate", "Judgement", "Proof", "Refusal", "Verdict", "check", "over_cases"]
