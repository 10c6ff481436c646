"""Papers, their claims, and checking them."""

from relucheck.api.evidence import Evidence
from relucheck.claims.model import Claim, Control
from relucheck.claims.paper import Paper, Section
from relucheck.report.results import ClaimResult

__all__ = ["Claim", "ClaimResult", "Control", "Evidence", "Paper", "Section"]
