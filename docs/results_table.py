"""Write the table of numbered results in overall-error.md, from the verdicts that the baseline records."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from relucheck import Verdict
from relucheck.claims.model import Claim
from relucheck.claims.sources import papers_at
from relucheck.report.numbered import numbered_results, premises
from relucheck.report.overview import as_sentence, first_sentence

PAGE = Path(__file__).with_name("overall-error.md")
BASELINE = Path(__file__).parents[1] / "reports/baseline.json"


def lines() -> Iterator[str]:
    (paper,), recorded = papers_at("overall-error"), json.loads(BASELINE.read_text("utf-8"))["claims"]
    claims = {id: claim for id, claim in paper.contents().items() if isinstance(claim, Claim) and id in recorded}
    found = {
        id: claim.ended(
            Verdict(recorded[id]["verdict"]),
            "",
            **{name: recorded[id][name] for name in ("vacuous", "assumes", "constants") if name in recorded[id]},
        )
        for id, claim in claims.items()
    }
    results = numbered_results(paper.numbered(), found)
    numbers, counts = premises(results), Counter(result.verdict for result in results)
    yield f"Of the {len(results)} results, {', '.join(f'{counts[v]} are `{v}`' for v in Verdict if counts[v])}.\n"
    yield "| Result | Verdict | Premises | Remarks |\n|---|---|---|---|"
    for result in results:
        given = ", ".join(f"P{number}" for number in sorted(numbers[text] for text in result.assumes))
        yield f"| {result.name} | `{result.verdict}` | {given} | {'; '.join(result.remarks)} |"
    yield "\n| Premise | What is assumed |\n|---|---|"
    for text, number in numbers.items():
        words = first_sentence(claims[text].says) if text in claims else as_sentence(text)
        yield "| P{} | {} |".format(number, words.replace("|", r"\|"))


def updated() -> str:
    table = "\n".join(["", *lines(), ""])
    return re.sub(r"(?<=<!-- results -->\n).*(?=\n<!-- end -->)", lambda _: table, PAGE.read_text("utf-8"), flags=re.S)


if __name__ == "__main__":
    PAGE.write_text(updated(), "utf-8")
