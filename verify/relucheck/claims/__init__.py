"""Papers, their claims, and checking them."""

from relucheck.claims.model import Claim, Control, Evidence
from relucheck.claims.outcome import ClaimResult
from relucheck.claims.paper import Paper, Section

__all__ = ["Claim", "ClaimResult", "Control", "Evidence", "Paper", "Section"]
