"""Image-sized and convolutional networks: the pairs in ../shared/large-networks, and further ones of their families.

A further pair asks whether a network keeps its class around an image that was published for another network, or around
its mirror image, at the radii of the network's own family. These have no published answers. Each measurement is a fresh
process that may use two cores, and is stopped after LIMIT CPU seconds. onnxruntime runs the model at each witness.
"""

import argparse
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime

from relunet.formats.files import read_bytes

LIMIT = 20
PUBLIC = Path(__file__).resolve().parents[2] / "shared/large-networks"
IMAGES_EACH = 4


class Family(NamedTuple):
    """How its networks take an image, which has pixels in [0, 1] and one row for each channel."""

    radii: tuple[float, ...]
    mean: tuple[float, ...] = (0,)
    deviation: tuple[float, ...] = (1,)
    channels_last: bool = False

    def inputs(self, image):
        scaled = (image - np.c_[list(self.mean)]) / np.c_[list(self.deviation)]
        return (scaled.T if self.channels_last else scaled).ravel()

    def image(self, inputs):
        scaled = inputs.reshape(-1, len(self.mean)).T if self.channels_last else inputs.reshape(len(self.mean), -1)
        return scaled * np.c_[list(self.deviation)] + np.c_[list(self.mean)]


FAMILIES = {
    "mnist-net_256x2": Family((0.03, 0.05)),
    "mnist-net_256x4": Family((0.03, 0.05)),
    "mnist-point": Family((0.1,)),
    "Convnet_avgpool": Family((0.02, 0.04)),
    "Convnet_maxpool": Family((0.004,)),
    "cifar_deep_kw": Family((2.2 / 255,), (0.485, 0.456, 0.406), (0.225,) * 3),
    "cifar10_small": Family((0.012, 0.024), (0,) * 3, (1,) * 3, channels_last=True),
    "resnet_2b": Family((2 / 255,), (0.4914, 0.4822, 0.4465), (0.2471, 0.2435, 0.2616)),
}


def public_pairs():
    for net, prop, answer in re.findall(r"\| `(\S+\.onnx)` \| `(\S+)` \| (\w+)", (PUBLIC / "README.md").read_text()):
        yield PUBLIC / net, (PUBLIC / net).with_name(prop), answer


def centre(net, prop):
    """The image that a public property surrounds, where its box was cut to [0, 1]."""
    text, family = read_bytes(prop).decode(), FAMILIES[net.stem]
    low, high = (family.image(np.array(re.findall(rf"{sign} X_\d+ ([^\s)]+)", text), float)) for sign in (">=", "<="))
    radius = (high - low).max() / 2
    return np.where(low > 1e-6, low + radius, high - radius).clip(0, 1)


def further_pairs(folder):
    images = [(net, centre(net, prop)) for net, prop, _ in public_pairs() if net.stem in FAMILIES]
    for k, net in enumerate(dict(images)):
        family = FAMILIES[net.stem]
        others = [x for own, x in images[k:] + images[:k] if own != net and len(x) == len(family.mean)]
        others += [x.reshape(3, 32, 32)[..., ::-1].reshape(3, -1) for x in others if len(x) == 3]
        for i, image, radius in zip(range(IMAGES_EACH), others, cycle(family.radii)):
            low, high = (family.inputs((image + side * radius).clip(0, 1)) for side in (-1, 1))
            label = outputs(net, family.inputs(image)).argmax()
            lines = [f"(declare-const {v}_{j} Real)" for v, n in (("X", len(low)), ("Y", 10)) for j in range(n)]
            lines += [f"(assert (>= X_{j} {x:.9f}))" for j, x in enumerate(low)]
            lines += [f"(assert (<= X_{j} {x:.9f}))" for j, x in enumerate(high)]
            lines += ["(assert (or", *(f"(and (>= Y_{j} Y_{label}))" for j in range(10) if j != label), "))"]
            (prop := folder / f"{net.stem}-{i}-{radius:.3g}.vnnlib").write_text("\n".join(lines))
            yield net, prop, None


def outputs(net, x):
    options = onnxruntime.SessionOptions()
    options.log_severity_level, options.intra_op_num_threads = 3, 1
    session = onnxruntime.InferenceSession(net, options)
    (entry,) = session.get_inputs()
    shape = [n if isinstance(n, int) else 1 for n in entry.shape]
    return session.run(None, {entry.name: x.astype(np.float32).reshape(shape)})[0].ravel()


def decided(net, prop, result):
    """The answer, and the command's seconds on the clock and on all cores together."""
    words = ["prove", "--net", net, "--vnnlib", prop, "--result", result, "--timeout", "inf"]
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic()
    run = subprocess.run(
        [sys.executable, "-m", "relucheck", *words],
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (LIMIT, LIMIT)),
    )
    after, wall = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic() - start
    cpu, text = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, result.read_text()
    if text.startswith("sat"):
        x, y = (np.array(re.findall(rf"\({name}_\d+ ([^\s)]+)", text), float) for name in "XY")
        np.testing.assert_allclose(outputs(net, x), y, atol=1e-3, rtol=1e-4)
    return "time-out" if run.returncode < 0 and cpu > LIMIT - 1 else text.split()[0], wall, cpu


def table(title, pairs, only, folder):
    print(f"\n| Network | {title} | Answer | Seconds | CPU seconds |\n" + "|---" * 5 + "|")
    rows = []
    for net, prop, expected in pairs:
        if re.search(only, f"{title} {net.name} {prop.name}"):
            rows.append(row := decided(net, prop, folder / "result.txt"))
            assert row[0] in ("time-out", *([expected] if expected else ["sat", "unsat"])), f"{prop}: {row[0]}"
            print("| {} | {:.36} | {} | {:.1f} | {:.1f} |".format(net.stem, prop.name, *row), flush=True)
    if times := [cpu for answer, _, cpu in rows if answer != "time-out"]:
        print(f"\n{len(times)} of {len(rows)} are decided, in a median of {statistics.median(times):.1f} CPU seconds.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="a regular expression for 'Public', 'Further' or names of files")
    only = parser.parse_args().only
    if not PUBLIC.is_dir():
        print(f"Skipped: {PUBLIC} is absent.")
        return
    with tempfile.TemporaryDirectory() as name:
        table("Public property", public_pairs(), only, Path(name))
        table("Further property", further_pairs(Path(name)), only, Path(name))


if __name__ == "__main__":
    main()
