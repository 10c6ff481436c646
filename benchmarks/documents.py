"""Checks a LaTeX document from an empty cache, and then plants slips in the links that were proved.

It prints the share of links that are read, the share proved, the time, and every refuted link and every suspect.
A slip is an edit of one line, in a copy of the document: a sign, a number, an exponent, a factor or the direction.
An edit of an inequality other than its direction may leave it true, so it counts only if the kernel refutes the edited
link under the hypotheses of the original proof. An inequality between sides that are proved equal is not turned. The
exit status is 1 if a link with a slip stays proved.

    python benchmarks/documents.py [FOLDER] [--only GLOB] [--slips 100] [--seed 0] [--jobs 2] [--cache DIR]
"""

import argparse
import json
import os
import random
import re
import shutil
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from relucheck import Document, InputError, prove
from relucheck.claims.selection import select
from relucheck.claims.workers import check_in_workers, cores
from relucheck.documents.attempts import Problem
from relucheck.documents.edits import sides
from relucheck.report.results import ClaimResult

NOTES = Path(__file__).parents[2] / "shared/latex/cs229m"
RELATION = re.compile(r"\\[lg]eq?(?![a-zA-Z])|(?<![:\w{])=|(?<=[\s&])[<>]")
NOT_A_TERM = re.compile(r"\\(?:label|tag|text|eqref|ref)\s*\{.*|&&.*|%.*|\\\\.*")
EDITS: dict[str, tuple[str, Callable[[re.Match[str]], str]]] = {
    "sign": (r"(?<=[\w})\]|\s])[+-]", lambda found: "-" if found[0] == "+" else "+"),
    "number": (r"(?<![_^\d])(?<![_^]\{)\d+", lambda found: str(int(found[0]) + 1)),
    "exponent": (r"\^(?:2|\{2\})", lambda _: "^3"),
    "lost exponent": (r"\^(?:2|\{2\})", lambda _: " "),
    "factor": (r"^[\s&]*(?=[\\a-zA-Z(|])", lambda found: found[0] + r" \frac{1}{2} "),
    "lost factor": (r"\\[dt]?frac\s*\{1\}\s*\{\w\}|(?<![_^{\d])[2-9](?=\s*[\\a-zA-Z(])", lambda _: " "),
}


def checked(paper: Document, only: Sequence[str], jobs: int) -> dict[str, ClaimResult]:
    selection = select([(paper.id, paper.contents())], only)
    return selection.settled(check_in_workers({paper.id: paper.origin}, selection, jobs, timeout=900))


def share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / max(whole, 1):.1%})"


def has_structure(result: ClaimResult) -> bool:
    both = sides((result.statement or "term").rpartition("=>")[2])
    return not any(re.fullmatch(r"term(_\d*)?", side) for side in both)


def report(paper: Document, results: Sequence[ClaimResult]) -> None:
    chained = [result for result in results if paper.manuscript.links[result.id.partition("/")[2]].length > 1]
    proved = [result for result in chained if result.verdict == "proved"]
    for result in results:
        if result.verdict in ("refuted", "error") or result.suspect:
            print(result)
    print("verdicts:", dict(Counter(str(result.verdict) for result in results)))
    print("read:", share(sum(result.statement is not None for result in results), len(results)))
    print("  with more than a stand-in on each side:", share(sum(map(has_structure, results)), len(results)))
    print("proved in chains of two or more:", share(len(proved), len(chained)))
    print("  of these, with no open link as a premise:", sum(not any("/" in a[:40] for a in r.assumes) for r in proved))
    print("suspects:", sum(bool(result.suspect) for result in results))
    print("suggested comments:", sum(bool(result.suggestion) for result in results))


def edited(line: str, chance: random.Random) -> tuple[str, str] | None:
    """The line with a slip at or after its last relation sign, and the kind of the slip."""
    end = found.start() if (found := NOT_A_TERM.search(line, 3)) else len(line)
    if not (signs := list(RELATION.finditer(line, 0, end))):
        return None
    sign, options = signs[-1], {}
    if sign[0] != "=":
        turned = sign[0].translate(str.maketrans("lg<>", "gl><"))
        options["direction"] = line[: sign.start()] + turned + line[sign.end() :]
    for kind, (pattern, change) in EDITS.items():
        if places := list(re.finditer(pattern, line[sign.end() : end])):
            place = chance.choice(places)
            options[kind] = line[: sign.end() + place.start()] + change(place) + line[sign.end() + place.end() :]
    return (options[kind], kind) if options and (kind := chance.choice(sorted(options))) else None


def is_false(paper: Document, id: str, original: ClaimResult) -> bool:
    try:
        text = Problem(question := paper.manuscript.links[id].question, question.core).text
        hypotheses, arrow, _ = str(original.statement).rpartition("=>")
        return prove(hypotheses + arrow + text, timeout=None, work=2e6).verdict == "refuted"
    except InputError:
        return False


def is_tight(original: ClaimResult) -> bool:
    """An inequality between equal sides holds in the other direction too."""
    hypotheses, arrow, text = str(original.statement).rpartition("=>")
    return bool(prove(hypotheses + arrow + " == ".join(sides(text)), timeout=None, work=1e5))


def planted(
    paper: Document, results: dict[str, ClaimResult], chance: random.Random, jobs: int
) -> Iterator[tuple[str, ClaimResult]]:
    """One round, with at most one slip in each display."""
    with tempfile.TemporaryDirectory() as folder:
        copy, kinds = Path(shutil.copytree(paper.manuscript.files.path, Path(folder, paper.id))), {}
        for n, display in enumerate(paper.manuscript.displays):
            rows = [(k, results[row.id]) for k, row in enumerate(display.rows) if row.id in results]
            last = {result.source["line"]: (k, result) for k, result in rows if result.source}
            if proved := [(line, *found) for line, found in last.items() if found[1].verdict == "proved"]:
                line, k, result = chance.choice(proved)
                assert result.source
                lines = (file := copy / result.source["file"]).read_text(encoding="utf-8").split("\n")
                if slip := edited(lines[line - 1], chance):
                    lines[line - 1], kinds[n, k] = slip[0], (slip[1], result)
                    file.chmod(0o600)
                    file.write_text("\n".join(lines), encoding="utf-8")
        damaged, slips = Document(copy / paper.manuscript.files.main), {}
        for (n, k), (kind, original) in kinds.items():
            old, new = paper.manuscript.displays[n].rows, damaged.manuscript.displays[n].rows
            if len(old) == len(new) and (old[k].sign, old[k].right) != (new[k].sign, new[k].right):
                is_exact = "<~" not in str(original.statement)
                certain = is_exact and (old[k].sign == "=" or (kind == "direction" and not is_tight(original)))
                if certain or is_false(damaged, new[k].id.partition("/")[2], original):
                    slips[new[k].id] = kind
        found = checked(damaged, list(slips), jobs) if slips else {}
        yield from ((kind, found[id]) for id, kind in slips.items())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("source", nargs="?", type=Path, default=NOTES)
    parser.add_argument("--only", nargs="*", default=[])
    parser.add_argument("--slips", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=cores())
    parser.add_argument("--save", type=Path, help="Write the results of the first run there, as JSON.")
    parser.add_argument("--cache", help="Keep the outcomes in this folder, and start from those that it has.")
    options = parser.parse_args()
    if not options.source.exists():
        print(f"skipped: there is no {options.source}")
        return 0
    with tempfile.TemporaryDirectory() as empty:
        os.environ["RELUCHECK_CACHE"] = options.cache or empty
        for run in ("first run", "second run"):
            start, before = time.perf_counter(), sum(os.times()[:4])
            results = checked(paper := Document(options.source), options.only, options.jobs)
            print(
                f"{run}: {time.perf_counter() - start:.1f} s, {sum(os.times()[:4]) - before:.1f} s of CPU", flush=True
            )
            if options.save and run == "first run":
                options.save.write_text(json.dumps([result.to_json() for result in results.values()], default=dict))
        report(paper, list(results.values()))
        chance, slips = random.Random(options.seed), list[tuple[str, ClaimResult]]()
        for _ in range(10):
            slips += planted(paper, results, chance, options.jobs) if len(slips) < options.slips else ()
    slips = chance.sample(slips, min(options.slips, len(slips)))
    flagged = [kind for kind, result in slips if result.verdict == "refuted" or result.suspect]
    for kind, result in slips:
        if not (result.verdict == "refuted" or result.suspect):
            print(f"missed ({kind}): {result.verdict}: {result.statement or result.says}")
    print("slips flagged:", share(len(flagged), len(slips)), dict(Counter(flagged)))
    print("slips that stay proved:", wrong := sum(result.verdict == "proved" for _, result in slips))
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
