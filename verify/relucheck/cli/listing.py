"""`relucheck list`."""

from relucheck.cli.common import Json, emit
from relucheck.cli.run import Only, Sources


def listing(papers: Sources = None, only: Only = None, as_json: Json = False) -> None:
    """List the claims and bounds on offer."""
    from relucheck.bounds import catalogue
    from relucheck.claims.selection import select
    from relucheck.claims.sources import PAPERS, papers_at
    from relucheck.report.findings import matches

    loaded = [paper for source in dict.fromkeys(papers or PAPERS) for paper in papers_at(source)]
    claims = [
        {"id": c.id, "expected": c.expected or c.best_verdict, "says": c.says, "statement": c.statement}
        for c in select([(paper.id, paper.contents()) for paper in loaded], only or ()).claims.values()
    ]
    offered = [bound for bound in catalogue(loaded).values() if matches(bound.id, only or ())]
    bounds = [{"id": b.id, "says": b.says, "hypotheses": b.hypotheses, "terms": dict(b.terms)} for b in offered]
    rows = [(str(c["id"]), c["expected"], c["says"] or c["statement"]) for c in claims]
    rows += [(bound.id, "bound", bound.total) for bound in offered]
    width = max((len(row[0]) for row in rows), default=0)
    lines = (f"{id:{width}}  {kind:10}  {text}".replace("`", "") for id, kind, text in rows)
    emit(as_json, {"claims": claims, "bounds": bounds}, "\n".join(lines))
