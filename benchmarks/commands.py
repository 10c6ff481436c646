"""Each command on a usual input and on one ten times its size: CPU seconds and peak memory, start-up included.

Every process runs under a cap of 4 GB on its data.
"""

import os
import resource
import subprocess
import sys
import tempfile
from itertools import pairwise
from pathlib import Path

CAP = 4 * 2**30
PAPER = """from relucheck import Paper
paper = Paper("p")
for k in range({}):
    paper.claim(f"lemma-{{k}}", f"x >= 0 => ln(1 + {{k + 1}}*x) <= {{k + 1}}*x", control=("<=", "<"))
"""
EXPERIMENT = (
    'target = "x^2"\nlipschitz = 2\narchitecture = [1, 8, 8, 1]\nc = 1\nrestarts = {}\nsteps = 100\nsamples = {}\n'
)
ROBUST = "x in [0.499, 0.501]^784 => N(x)[0] - N(x)[1] <= 1"


def prepare(scale):
    import numpy as np

    import relunet as rn

    rng, width = np.random.default_rng(0), {1: 64, 10: 420}[scale]
    layers = [rng.normal(0, n**-0.5, (m, n + 1)).astype("float32") for n, m in pairwise([784, width, width, 10])]
    rn.save(rn.Network([(rn.exact(layer[:, 1:]), rn.exact(layer[:, 0])) for layer in layers]), "dense.onnx")
    rn.save(rn.maximum(2000 * scale), "max.json")
    Path("paper.py").write_text(PAPER.format(50 * scale))
    Path("restarts.toml").write_text(EXPERIMENT.format(2000 * scale, 128))
    Path("samples.toml").write_text(EXPERIMENT.format(20, 10_000 * scale))


def commands(scale):
    """By row: the command, and its usual input."""
    chain = " + ".join(f"abs(x - {k})" for k in range(100 * scale))
    identity = f"x in R^{2000 * scale} => N(x) == max(x)"
    return {
        "`prove` | A sum of 100 absolute values": ["prove", f"x real => {chain} >= 1"],
        "`prove --certificate` | M_2000": ["prove", identity, "--net", "max.json", "--certificate", "c.json"],
        "`replay` | That certificate": ["replay", "c.json"],
        "`show` | M_2000": ["show", "max.json"],
        "`show` | ONNX with 55,000 weights": ["show", "dense.onnx"],
        "`convert` | That to JSON": ["convert", "dense.onnx", "dense.json"],
        "`prove` | Robustness of that network": ["prove", ROBUST, "--net", "dense.onnx"],
        "`run` | 50 inequalities with controls": ["run", "paper.py"],
        "`pytest` | That paper": ["pytest", "paper.py"],
        "`train` | 2,000 restarts": ["train", "restarts.toml"],
        "`train` | 10,000 samples": ["train", "samples.toml"],
    }


def measured(arguments):
    """The memory is that of the largest process."""
    command = [sys.executable, "-m", *["relucheck"] * (arguments[0] != "pytest"), *arguments]
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(
            command, stdout=log, stderr=log, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP))
        )
        _, status, usage = os.wait4(process.pid, 0)
        log.seek(0)
        assert status == 0, (arguments[0], log.read()[-500:])
    return f"{usage.ru_utime + usage.ru_stime:.1f} s, {usage.ru_maxrss / 1024:.0f} MB"


def main():
    rows = {}
    for scale in (1, 10):
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            subprocess.run([sys.executable, __file__, str(scale)], check=True)  # A child inherits our peak memory.
            for name, arguments in commands(scale).items():
                rows.setdefault(name, []).append(measured(arguments))
                print(scale, name, rows[name][-1], file=sys.stderr)
    print("| Command | Usual input | Usual | Ten times that |\n|---|---|---|---|")
    for name, cells in rows.items():
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    prepare(int(sys.argv[1])) if sys.argv[1:] else main()
