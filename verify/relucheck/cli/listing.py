"""`relucheck list`."""

from relucheck.cli.common import Json, emit
from relucheck.cli.run import Only, Sources


def listing(papers: Sources = None, only: Only = None, as_json: Json = False) -> None:
    """List the claims, bounds and lemmas on offer."""
    from relucheck.bounds import catalogue
    from relucheck.claims.selection import select
    from relucheck.claims.sources import PAPERS, papers_at
    from relucheck.library import LEMMAS
    from relucheck.report.findings import matches

    loaded = [paper for source in dict.fromkeys(papers or PAPERS) for paper in papers_at(source)]
    library = {} if papers else {f"library/{name}": lemma for name, lemma in LEMMAS.items()}
    lemmas = [lemma for id, lemma in library.items() if matches(id, only or ())]
    contents = [(paper.id, paper.contents()) for paper in loaded]
    ids = [id for _, entries in contents for id in entries]
    patterns = [
        p for p in only or () if any(matches(id, [p]) for id in ids) or not any(matches(id, [p]) for id in library)
    ]
    selected = select(contents, patterns).claims.values() if patterns or not only else []
    claims = [
        {"id": c.id, "expected": c.expected or c.best_verdict, "says": c.says, "statement": c.statement}
        for c in selected
    ]
    offered = [bound for bound in catalogue(loaded).values() if matches(bound.id, only or ())]
    bounds = [{"id": b.id, "says": b.says, "hypotheses": b.hypotheses, "terms": dict(b.terms)} for b in offered]
    rows = [(str(c["id"]), c["expected"], c["says"] or c["statement"]) for c in claims]
    rows += [(bound.id, "bound", bound.total) for bound in offered]
    rows += [(f"library/{lemma.name}", "lemma", f"{lemma.says.rstrip('.')}: {lemma.statement}") for lemma in lemmas]
    shown = [{"name": lemma.name, "says": lemma.says, "statement": lemma.statement} for lemma in lemmas]
    width = max((len(row[0]) for row in rows), default=0)
    lines = (f"{id:{width}}  {kind:10}  {text}".replace("`", "") for id, kind, text in rows)
    emit(as_json, {"claims": claims, "bounds": bounds, "lemmas": shown}, "\n".join(lines))
