"""`relucheck list`."""

from relucheck.cli.common import Json, emit
from relucheck.cli.run import Only, Sources


def listing(papers: Sources = None, only: Only = None, as_json: Json = False) -> None:
    """List the claims on offer."""
    from relucheck.claims.outcome import natural_verdict
    from relucheck.claims.run import plan
    from relucheck.claims.sources import BUILT_IN, papers_at

    chosen = plan([paper for source in papers or BUILT_IN for paper in papers_at(source)], only or ())
    claims = [
        {"id": c.id, "expected": c.expected or natural_verdict(c), "says": c.says, "statement": c.statement}
        for c in chosen.claims.values()
    ]
    width = max((len(claim.id) for claim in chosen.claims.values()), default=0)
    lines = [f"{c['id']:{width}}  {c['expected']:10}  {c['says'] or c['statement']}".replace("`", "") for c in claims]
    emit(as_json, {"claims": claims}, "\n".join(lines))
