"""Decides a file of labelled general statements, without hints, and prints a table with a row for each kind.

A line of the file is `true  STATEMENT` or `false STATEMENT`, and a comment after an empty line names the kind of those
that follow. Each tool gets each statement in a process of its own, with the same limit in CPU seconds. `quantified.py`
says what Z3 and cvc5 are given. Each verdict goes to standard error, and the exit status is 1 if one of relucheck's is
wrong. The verdict `error` is wrong whatever the label, since each statement is defined under its hypotheses.
Each proved statement is then held against its own small instances, outside the time that is reported.

    python benchmarks/general.py [FILE] [--kinds vectors series] [--lines 20 31-40] [--seconds 10] [--peers]
"""

import argparse
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

from peers import ask, load, measured
from quantified import Script
from relucheck import prove
from relucheck.language import parse
from relucheck.provers.general import small_counterexample

LABELS = {"true": "proved", "false": "refuted"}
CVC5_STRATEGIES = (("full-saturate-quant", "quant-ind"), ("mbqi",), ("fmf-fun",))
"""cvc5 gives up early on quantifiers unless it is told how to go on. These options share the time, in turn."""


class Case(NamedTuple):
    line: int
    kind: str
    expected: str
    text: str


class Outcome(NamedTuple):
    case: Case
    verdict: str
    seconds: float

    @property
    def wrong(self) -> bool:
        return self.verdict not in (self.case.expected, "unknown")


def read(file: Path) -> list[Case]:
    cases, kind, lines = list[Case](), "other", file.read_text(encoding="utf-8").splitlines()
    for number, line in enumerate(lines, 1):
        label, _, text = line.strip().partition(" ")
        if label in LABELS:
            cases.append(Case(number, kind, LABELS[label], text.strip()))
        elif label and not label.startswith("#"):
            raise ValueError(f"line {number} of {file} must begin with true, false or #")
        elif label and (number == 1 or not lines[number - 2].strip()):
            kind = text.strip()
    return cases


def by_peer(peer: str, text: str, options: Sequence[str]) -> str:
    script = Script(parse(text), peer)
    verdict = ask(peer, [*(f"(set-option :{option} true)" for option in options), *script.commands])
    return verdict if verdict == "proved" or script.exact else "unknown"


def in_small_models(text: str) -> str:
    found = small_counterexample(parse(text))
    return found.judgement.verdict.value if found else "unknown"


def run(tool: str, case: Case, seconds: float) -> Outcome:
    if tool == "relucheck":
        verdict, spent = measured(lambda: prove(case.text, timeout=seconds).verdict.value, seconds)
        contradicted = verdict == "proved" and measured(partial(in_small_models, case.text), 60)[0] != "unknown"
        return Outcome(case, "proved, but false in a small model" if contradicted else verdict, spent)
    strategies, verdict, spent = CVC5_STRATEGIES if tool == "cvc5" else ((),), "unknown", 0.0
    for done, options in enumerate(strategies):
        verdict, used = measured(
            partial(by_peer, tool, case.text, options), (seconds - spent) / (len(strategies) - done)
        )
        spent += used
        if verdict != "unknown":
            break
    return Outcome(case, verdict, spent)


def row(name: str, outcomes: Sequence[Outcome]) -> str:
    def share(*expected: str) -> str:
        among = [outcome for outcome in outcomes if outcome.case.expected in expected]
        return f"{sum(outcome.verdict == outcome.case.expected for outcome in among)} of {len(among)}"

    wrong = ", ".join(f"line {outcome.case.line}" for outcome in outcomes if outcome.wrong) or "none"
    times = [outcome.seconds for outcome in outcomes]
    cells = [name, share(*LABELS.values()), *map(share, LABELS.values()), wrong]
    return f"| {' | '.join(cells)} | {median(times):.2f} s | {max(times):.2f} s |"


def line_range(text: str) -> range:
    first, _, last = text.partition("-")
    return range(int(first), int(last or first) + 1)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", nargs="?", type=Path, default=Path(__file__).with_name("general_tuning.txt"))
    parser.add_argument("--kinds", nargs="+", default=[""], help="only the kinds whose names begin so")
    parser.add_argument("--lines", nargs="+", type=line_range, help="only these lines of the file")
    parser.add_argument("--seconds", type=float, default=10, help="the limit for each statement")
    parser.add_argument("--peers", action="store_true", help="also run Z3 and cvc5")
    options = parser.parse_args()
    try:
        cases = [case for case in read(options.file) if case.kind.startswith(tuple(options.kinds))]
    except (OSError, ValueError) as error:
        parser.error(str(error))
    cases = [case for case in cases if not options.lines or any(case.line in span for span in options.lines)]
    if not cases or not options.seconds > 0:
        parser.error("the limit must be positive" if cases else "no statement is of those kinds and on those lines")
    tools = ["relucheck", "z3", "cvc5"] if options.peers else ["relucheck"]
    load(tools)
    results = {tool: list[Outcome]() for tool in tools}
    for case in cases:
        for tool in tools:
            results[tool].append(outcome := run(tool, case, options.seconds))
            verdict = outcome.verdict + " WRONG" * outcome.wrong
            print(f"line {case.line} {tool} {verdict} {outcome.seconds:.2f}", file=sys.stderr, flush=True)
    for tool, outcomes in results.items():
        print(f"\n| {tool} | Decided | True, proved | False, refuted | Wrong | Median | Worst |\n{'|---' * 7}|")
        for kind in dict.fromkeys(case.kind for case in cases):
            print(row(kind, [outcome for outcome in outcomes if outcome.case.kind == kind]))
        print(row("all", outcomes))
    return int(any(outcome.wrong for outcome in results["relucheck"]))


if __name__ == "__main__":
    sys.exit(main())
