"""Trained and random networks: relucheck beside Marabou, on the same files in one run.

Each measurement is a fresh process on one core, and counts CPU seconds. A run that reaches the limit counts as the
limit. The public pairs are those in the table of ../shared/networks/README.md, and are left out if that is absent.
"""

import argparse
import multiprocessing
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import numpy as np
from pebble import ProcessPool

import relunet as rn
from relucheck import maximum, minimum, prove, replay, vnnlib
from relunet.formats.files import read_bytes

LIMIT = 30
PUBLIC = Path(__file__).resolve().parents[2] / "shared/networks"
TOOLS = Path(sys.executable).parent
DENSE = [(2, 16, 16, 1), (3, 16, 16, 1), (2, 32, 32, 1), (5, 20, 20, 1), (5, 32, 32, 32, 1)]
MARGIN = 0.01
"""The bound on a random network lies above its maximum by this share of its range."""


def command(expected, *words):
    """The CPU seconds of a command, process start included, and a note if it did not give the expected answer."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run = subprocess.run(
        [TOOLS / words[0], *words[1:]],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (LIMIT, LIMIT)),
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    if answer := re.search(r"^(un)?sat$", run.stdout, re.MULTILINE):
        return seconds, "" if answer[0] == expected else " (wrong)"
    return (LIMIT, " (time-out)") if seconds > LIMIT - 1 else (seconds, " (no answer)")


def relucheck(net, prop, expected):
    seconds, note = command(expected, "relucheck", "prove", "--net", net, "--vnnlib", prop, "--timeout", "inf")
    assert note in ("", " (time-out)"), f"relucheck on {prop}:{note}"
    return seconds, note


def marabou(net, prop, expected, *options):
    return command(expected, "Marabou", net, prop, "--verbosity", "0", *options)


def _inside(net, prop):
    """From the files to the verdict, and then from the certificate's file to the verdict. Imports are not counted."""
    rn.from_onnx(rn.to_onnx(rn.maximum(2)))
    maximum("N(x)", "x in [0,1]^3; sum(x) <= 1", {"N": rn.maximum(3)}, gap=0)
    start = time.process_time()
    loaded = vnnlib.load(prop, rn.load(net))
    result = prove(loaded.statement, loaded.given, timeout=None, work=2e6 * LIMIT)
    proving = time.process_time() - start
    result.certificate.save("certificate.json")
    verdict, result = result.verdict, None  # Nothing that the search built is left for the replay.
    start = time.process_time()
    assert replay("certificate.json").verdict == verdict
    return proving, time.process_time() - start


def inside(net, prop):
    with ProcessPool(1, context=multiprocessing.get_context("spawn")) as pool:
        return pool.schedule(_inside, (net, prop)).result()


def public_pairs():
    table = (PUBLIC / "README.md").read_text() if PUBLIC.is_dir() else ""
    for net, prop, expected in re.findall(r"\| `(\S+\.onnx\S*)` \| `(\S+)` \| (\w+)", table):
        Path("net.onnx").write_bytes(read_bytes(PUBLIC / net))  # Marabou reads no gzip.
        yield f"{Path(net).name[:24]} {Path(prop).stem}", (PUBLIC / net).with_name(prop), expected


def dense_pairs():
    for widths in DENSE:
        normal, d = np.random.default_rng(0).normal, widths[0]
        layers = [(normal(size=(m, n)) * (2 / n) ** 0.5, normal(size=m) / 4) for n, m in pairwise(widths)]
        network = rn.Network([[rn.exact(part.astype(np.float32)) for part in layer] for layer in layers])
        top, bottom = (f("N(x)", f"x in [-1,1]^{d}", {"N": network}, gap="1e-3") for f in (maximum, minimum))
        lines = [f"(declare-const {name} Real)" for name in [*(f"X_{i}" for i in range(d)), "Y_0"]]
        lines += [f"(assert ({side}))" for i in range(d) for side in (f">= X_{i} -1.0", f"<= X_{i} 1.0")]
        lines += [f"(assert (>= Y_0 {top.high + MARGIN * (top.high - bottom.low):.4f}))"]
        rn.save(network, "net.onnx")
        Path("bound.vnnlib").write_text("\n".join(lines) + "\n")
        yield ",".join(map(str, widths)), "bound.vnnlib", "unsat"


def table(title, pairs, only, *options):
    peer = " ".join(["Marabou", *options])
    print(f"\n| {title} | {peer} | relucheck | without its start | replay |\n" + "|---" * 5 + "|")
    totals = np.zeros(4)
    for name, prop, expected in pairs:
        if re.search(only, name):
            cells = [marabou("net.onnx", prop, expected, *options), relucheck("net.onnx", prop, expected)]
            cells += [(seconds, "") for seconds in inside("net.onnx", prop)]
            totals += [seconds for seconds, _ in cells]
            print(f"| {name} |", " | ".join(f"{seconds:.2f}{note}" for seconds, note in cells), "|", flush=True)
    print("| Total |", " | ".join(f"{seconds:.2f}" for seconds in totals), "|")
    if totals.any():
        print(f"\n{peer} takes {totals[0] / totals[1]:.1f} times as long as relucheck, with process start.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="a regular expression for the names of the rows")
    only = parser.parse_args().only
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)  # Marabou's proof mode leaves files behind.
        table("Public pair", public_pairs(), only)
        table("Random dense network", dense_pairs(), only, "--prove-unsat")


if __name__ == "__main__":
    main()
