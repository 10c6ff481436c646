"""Random formulas of linear algebra are typeset and computed side by side. The reading must have NumPy's value."""

import random

import numpy as np
import pytest

from relucheck import prove
from relucheck.latex.glossary import Glossary
from relucheck.latex.reading import read

SIZE = 2
LETTERS = {"number": ["a", r"\eta"], "vector": ["x", r"\hat{y}", r"w^*"], "matrix": ["A", r"\mathbf{B}"]}
SPACES = {"number": r"\mathbb{R}", "vector": r"\mathbb{R}^2", "matrix": r"\mathbb{R}^{2 \times 2}"}
RULES = {
    "number": [
        (r"\langle @, @ \rangle", "vector vector", np.dot),
        (r"\left\langle @, @ \right\rangle", "matrix matrix", lambda A, B: (A * B).sum()),
        (r"#^\top #", "vector vector", np.dot),
        (r"#^T # #", "vector matrix vector", lambda x, A, y: x @ A @ y),
        (r"\|@\|_2^2", "vector", lambda x: x @ x),
        (r"\lVert @ \rVert_1", "vector", lambda x: abs(x).sum()),
        (r"\left\| @ \right\|_\infty", "vector", lambda x: abs(x).max()),
        (r"\|@\|_F^2", "matrix", lambda A: (A * A).sum()),
        (r"\operatorname{tr}(@)", "matrix", np.trace),
        (r"(@)_+", "number", lambda a: max(a, 0)),
        (r"\sum_{i=1}^{3} i \cdot #", "number", lambda a: 6 * a),
    ],
    "vector": [
        (r"# \cdot #", "matrix vector", np.matmul),
        (r"# \cdot #", "number vector", np.multiply),
        (r"# \odot #", "vector vector", np.multiply),
        (r"# \cdot #^\top #", "vector vector vector", lambda x, y, z: x * (y @ z)),
        (r"@ - #", "vector vector", np.subtract),
    ],
    "matrix": [
        (r"# \cdot #", "matrix matrix", np.matmul),
        (r"# \cdot #^\top", "vector vector", np.outer),
        (r"#^\top", "matrix", np.transpose),
        (r"#^2", "matrix", lambda A: A @ A),
        (r"@ + #", "matrix matrix", np.add),
    ],
}


def formula(rng, values, sort, depth):
    """Its TeX and its value. In a rule, # is a place that needs brackets around anything but a plain letter."""
    if not depth or rng.random() < 0.2:
        letter = rng.choice(LETTERS[sort])
        return letter, values[letter]
    tex, sorts, compute = rng.choice(RULES[sort])
    operands = [formula(rng, values, each, depth - 1) for each in sorts.split()]
    for text, _ in operands:
        place = min(k for k, sign in enumerate(tex) if sign in "#@")
        bare = tex[place] == "@" or (text in values and "^" not in text)
        tex = tex[:place] + (text if bare else rf"\left( {text} \right)") + tex[place + 1 :]
    return tex, compute(*(value for _, value in operands))


@pytest.mark.parametrize("seed", range(6))
def test_the_reading_has_the_value_that_numpy_computes(seed):
    rng, exact = random.Random(seed), 0
    sorts = {letter: sort for sort, letters in LETTERS.items() for letter in letters}
    shapes = {"number": (), "vector": (SIZE,), "matrix": (SIZE, SIZE)}
    values = {x: np.random.default_rng([seed, k]).integers(-3, 4, shapes[sorts[x]]) for k, x in enumerate(sorts)}
    for _ in range(25):
        tex, value = formula(rng, values, "number", 3)
        reading = read(f"{tex} = {value}", Glossary(), [rf"{x} \in {SPACES[sort]}" for x, sort in sorts.items()])
        if set(reading.legend.values()) <= {*sorts, r"w^{*}"}:
            given = {name: values[x.replace("{*}", "*")].tolist() for name, x in reading.legend.items()}
            assert prove(reading.text, given), (tex, reading.text)
            exact += 1
    assert exact >= 15
