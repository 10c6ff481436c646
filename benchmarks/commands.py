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
LEMMA = r"""\begin{{lemma}} Let $L > 0$, $\eta \in (0, 1/({0}L)]$ and $g \in \mathbb{{R}}^d$. Then
\begin{{align}} \langle g, -\eta g \rangle + \frac{{{0}L}}{{2}} \|\eta g\|_2^2
&= -\eta \Bigl(1 - \frac{{{0}L \eta}}{{2}}\Bigr) \|g\|_2^2 \\ &\le -\frac{{\eta}}{{2}} \|g\|_2^2. \end{{align}}
\end{{lemma}}
"""
DOCUMENT = "\\documentclass{{article}}\n\\begin{{document}}\n{}\\end{{document}}\n"
SAWTOOTH = "H := from_layers(affine([[1], [1], [1]], [0, -1/2, -1]), affine([[2, -4, 2]])); S(1) := H; "
SAWTOOTH += "S(k + 1) := compose(H, S(k))"
ROBUST = "x in [0.499, 0.501]^784 => N(x)[0] - N(x)[1] <= 1"


def prepare(scale):
    import numpy as np

    import relunet as rn

    rng, width = np.random.default_rng(0), {1: 64, 10: 420}[scale]
    layers = [rng.normal(0, n**-0.5, (m, n + 1)).astype("float32") for n, m in pairwise([784, width, width, 10])]
    rn.save(rn.Network([(rn.exact(layer[:, 1:]), rn.exact(layer[:, 0])) for layer in layers]), "dense.onnx")
    rn.save(rn.maximum(2000 * scale), "max.json")
    Path("paper.py").write_text(PAPER.format(50 * scale))
    for name in ("paper", "tested", "python"):
        shift = {"paper": 2, "tested": 1000, "python": 2000}[name]  # So that none finds the others' links in the cache.
        Path(f"{name}.tex").write_text(DOCUMENT.format("".join(LEMMA.format(shift + k) for k in range(25 * scale))))
    Path("restarts.toml").write_text(EXPERIMENT.format(2000 * scale, 128))
    Path("samples.toml").write_text(EXPERIMENT.format(20, 10_000 * scale))


def commands(scale):
    """By row: the command, and its usual input."""
    chain = " + ".join(f"abs(x - {k})" for k in range(100 * scale))
    identity = f"x in R^{2000 * scale} => N(x) == max(x)"
    vectors = [f"x{k}" for k in range(3 * scale)]
    norms = " + ".join(f"norm2({x})" for x in vectors)
    triangle = f"d int >= 1; {', '.join(vectors)} in R^d => norm2({' + '.join(vectors)}) <= {norms}"
    stacked = f"compose({', '.join(['S(s)'] * 2 * scale)})"
    teeth = f"{SAWTOOTH}; s int >= 1 => params({stacked}) == {24 * scale}*s - 2"
    hinges = " + ".join(f"abs(x - {k})" for k in range(10 * scale))
    return {
        "`prove` | A sum of 100 absolute values": ["prove", f"x real => {chain} >= 1"],
        "`prove` | The triangle inequality for 3 vectors of any length": ["prove", triangle, "--timeout", "10"],
        "`prove` | The parameters of 2 composed sawtooth networks of any depth": ["prove", teeth],
        "`prove()` | The same": python(f"prove({teeth!r})"),
        "`best` | The least value of 10 absolute values": ["best", "C", f"x real => {hinges} >= C"],
        "`prove --certificate` | M_2000": ["prove", identity, "--net", "max.json", "--certificate", "c.json"],
        "`prove()` | The same network": python(f"prove({identity!r}, dict(N=rn.maximum({2000 * scale})))"),
        "`replay` | That certificate": ["replay", "c.json"],
        "`show` | M_2000": ["show", "max.json"],
        "`show` | ONNX with 55,000 weights": ["show", "dense.onnx"],
        "`convert` | That to JSON": ["convert", "dense.onnx", "dense.json"],
        "`prove` | Robustness of that network": ["prove", ROBUST, "--net", "dense.onnx"],
        "`run` | 50 inequalities with controls": ["run", "paper.py"],
        "`pytest` | That paper": ["pytest", "paper.py"],
        "`paper.check()` | That paper": python("__import__('paper').paper.check()"),
        "`run` | A document with 50 links about vectors": ["run", "paper.tex"],
        "`run` again | That document": ["run", "paper.tex"],
        "`pytest` | Such a document": ["pytest", "tested.tex"],
        "`Document.check()` | Such a document": python("Document('python.tex').check()"),
        "`train` | 2,000 restarts": ["train", "restarts.toml"],
        "`train` | 10,000 samples": ["train", "samples.toml"],
    }


def python(call):
    return ["-c", f"import relunet as rn; from relucheck import Document, prove; assert {call}"]


def measured(arguments):
    """The memory is that of the largest process."""
    command = [sys.executable, *{"-c": [], "pytest": ["-m"]}.get(arguments[0], ["-m", "relucheck"]), *arguments]
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(
            command, stdout=log, stderr=log, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP))
        )
        _, status, usage = os.wait4(process.pid, 0)
        log.seek(0)
        is_open = os.waitstatus_to_exitcode(status) == 3
        assert status == 0 or is_open, (arguments[0], log.read()[-500:])
    return f"{usage.ru_utime + usage.ru_stime:.1f} s, {usage.ru_maxrss / 1024:.0f} MB" + ", `unknown`" * is_open


def main():
    rows = {}
    for scale in (1, 10):
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            os.environ["RELUCHECK_CACHE"] = str(Path(folder, "cache"))
            subprocess.run([sys.executable, __file__, str(scale)], check=True)  # A child inherits our peak memory.
            for name, arguments in commands(scale).items():
                rows.setdefault(name, []).append(measured(arguments))
                print(scale, name, rows[name][-1], file=sys.stderr)
    print("| Command | Usual input | Usual | Ten times that |\n|---|---|---|---|")
    for name, cells in rows.items():
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    prepare(int(sys.argv[1])) if sys.argv[1:] else main()
