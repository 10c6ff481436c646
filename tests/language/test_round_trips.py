"""A random tree, written in varied styles, reads back as that tree; and different trees never typeset alike."""

import html
import re
from functools import partial
from random import Random
from xml.etree.ElementTree import fromstring, tostring

import pytest
from flint import fmpq

import relunet as rn
from relucheck import InputError
from relucheck.language import parse
from relucheck.language.expr import PI, make, node, num, var, variables
from relucheck.language.printing import show
from relucheck.latex import mathml
from relucheck.latex.formulas import from_latex

LETTERS = {"x": "x", "y": "y", "n": "n", "ε": r"\varepsilon ", "ϵ": r"\epsilon ", "x_1": "x_{1}", "y'": "y'"}
LETTERS |= {"eps": r"\mathrm{eps}"}
NAMES = [*LETTERS, "_0", "__0", "x1", "epsilon"]
STATEMENT = parse(f"{', '.join(NAMES)} real => true")
FUNCTIONS = ["abs", "floor", "ceil", "sqrt", "ln", "lg", "exp", "sin", "arctan", "erf", "factorial", "gamma", "neg"]
PRECEDENCE = {"add": 1, "neg": 1, "mul": 2, "div": 2, "pow": 3, "sum": 0, "prod": 0}


def tree(rng, names, depth, indices=0):
    part = partial(tree, rng, names, depth - 1, indices)
    if not depth or rng.random() < 0.1:
        leaves = [*map(var, names), *(node("index", (), k) for k in range(indices) for _ in range(4))]
        return rng.choice([*leaves, num(2), num(13), num(-3), num(fmpq(1, 2)), PI])
    op = rng.choice([*FUNCTIONS, *["add", "mul", "div", "pow"] * 4, "max", "binomial", "ind", "sum", "prod"])
    if op in ("sum", "prod"):
        span = node("range", (node("index", (), indices), num(rng.randint(0, 1)), var("n") + part()))
        return node(op, (tree(rng, names, depth - 1, indices + 1), span))
    if op == "ind":
        return make(op, make(rng.choice(["lt", "le", "eq", "ne"]), part(), part()))
    args = [part() for _ in range(1 if op in FUNCTIONS else rng.randint(2, 3) if op in ("add", "mul") else 2)]
    return make(op, *args) if any(arg.op != "num" for arg in args) else var("x")


def trees(count, names=NAMES, depth=3):
    return [(rng := Random(seed), tree(rng, names, rng.randint(1, depth))) for seed in range(count)]


def level(expr):
    if expr.op == "num":
        return 1 if expr.value < 0 else 2 if expr.value.q != 1 else 4
    return PRECEDENCE.get(expr.op, 3 if expr.op in ("exp", "factorial") else 4)


def plain(rng, expr, least=0):
    op, args, pick, inner = expr.op, expr.args, rng.choice, partial(plain, rng)
    if level(expr) < least or (op not in ("lt", "le", "eq", "ne", "index") and rng.random() < 0.05):
        return f"({inner(expr)})"
    if op == "num":
        return pick(["1/2", "0.5", ".5", "5e-1"]) if expr.value.q != 1 else str(expr.value)
    if not args:
        return "ijk"[expr.value] if op == "index" else expr.value or pick(["pi", "π"])
    if op in ("sum", "prod"):
        index, low, high = map(inner, args[1].args)
        return f"{op}({inner(args[0])} for {index} {pick(['in', '∈'])} {low}{pick(['..', ' .. '])}{high})"
    signs = {"add": ["+", " + "], "mul": ["*", " · ", "×"], "div": ["/", " ÷ "], "pow": ["^", "**"]}
    signs |= {"lt": ["<"], "le": ["<=", " ≤ "], "eq": [" == ", " = "], "ne": [" != ", "≠"]}
    if op in signs:
        return pick(signs[op]).join(inner(arg, PRECEDENCE.get(op, 0) + 1) for arg in args)
    text = ", ".join(map(inner, args))
    styles = {"neg": [f"{pick('-−')}{inner(args[0], 3)}"], "abs": [f"| {text} |", f"Abs({text})"]}
    styles |= {"floor": [f"⌊{text}⌋"], "ceil": [f"⌈{text}⌉", f"ceiling({text})"], "exp": [f"e^({text})"]}
    styles |= {"lg": [f"log2({text})", f"log({text}, 2)"], "factorial": [f"({text})! "], "gamma": [f"Γ({text})"]}
    return pick(styles.get(op, [f"{op}({text})", f"{op.upper()}({text})"]))


def latex(rng, expr, least=0):
    op, args, pick, inner = expr.op, expr.args, rng.choice, partial(latex, rng)

    def fenced(text, opening="(", closing=")"):
        left, right = pick([(r"\left", r"\right"), (r"\bigl", r"\bigr"), *[("", "")] * (opening != "|")])
        return f"{left}{opening} {text}{right}{closing} "

    def argument(part):
        text = inner(part).strip()
        return f" {text} " if len(text) == 1 and rng.random() < 0.5 else f"{{{text}}}"

    if level(expr) < least or (least == 4 and args):
        return fenced(inner(expr))
    if op == "num":
        return pick([r"\frac12 ", r"\tfrac{1}{2}", "0.5"]) if expr.value.q != 1 else str(expr.value)
    if not args:
        return "ijk"[expr.value] if op == "index" else LETTERS.get(expr.value, r"\pi ")
    if op in ("sum", "prod"):
        index, low, high = map(inner, args[1].args)
        return "\\" + op + pick(["", r"\limits"]) + f"_{{{index}={low}}}^{{{high}}} {inner(args[0], 3)}"
    if op == "mul":
        texts = [inner(arg, 3) for arg in args]
        beside = all(arg.op in ("var", "index", "pi", "sqrt", "floor") for arg in args[1:]) and "mathrm" not in texts[0]
        return pick([r" \cdot ", r"\times ", *[" ", r"\,"] * (beside and "mathrm" not in texts[1])]).join(texts)
    signs = {"add": ["+", " + ", r" +{} "], "lt": ["<", r"\lt "], "le": [r"\le ", r"\leqslant "], "eq": [" = "]}
    if op in (signs := signs | {"ne": [r"\ne ", r"\not="]}):
        return pick(signs[op]).join(inner(arg, 2) for arg in args)
    if op in ("div", "binomial"):
        return pick([r"\frac", r"\dfrac"] if op == "div" else [r"\binom"]) + "".join(map(argument, args))
    if op == "pow":
        return f"{inner(args[0], 4)}^{argument(args[1])}"
    text = ", ".join(map(inner, args))
    return {
        "neg": lambda: f"-{inner(args[0], 3)}",
        "abs": lambda: pick([fenced(text, "|", "|"), rf"\lvert {text}\rvert "]),
        "floor": lambda: fenced(text, r"\lfloor", r"\rfloor"),
        "ceil": lambda: fenced(text, r"\lceil", r"\rceil"),
        "sqrt": lambda: rf"\sqrt{argument(args[0])}",
        "exp": lambda: pick([f"e^{{{text}}}", rf"\mathrm{{e}}^{{{text}}}", r"\exp" + fenced(text)]),
        "lg": lambda: pick([r"\log_2", r"\log_{2}"]) + fenced(text),
        "factorial": lambda: f"{inner(args[0], 4)}! ",
        "gamma": lambda: r"\Gamma" + fenced(text),
        "erf": lambda: r"\operatorname{erf}" + fenced(text),
        "max": lambda: r"\max" + pick([fenced(text), fenced(text, r"\{", r"\}")]),
        "ind": lambda: rf"\mathbb{{1}}_{{{text}}}",
    }.get(op, lambda: f"\\{op}" + fenced(text))()


def test_what_is_shown_reads_back():
    for _, expr in trees(500, [*NAMES, "abs", "gamma", "sum"]):
        statement = parse(f"{', '.join(['n', *variables(expr)])} real => true")
        assert statement.read(show(expr)) is expr, show(expr)


@pytest.mark.parametrize(
    "text",
    [
        "sup(N(t)*_0 + t[1] for t in [0, x]^2)",
        "integral(sum(_0*t*k for k in 1..n) for t in [-1, 1])",
        "pow(e, x) + e^x",
        "ind(not (x < 1 or y < 1) and (x < 2 and n < 2))",
    ],
)
def test_binders_and_conditions_read_back(text):
    statement = parse("x, y, n, _0 real => true", {"N": rn.maximum(2)})
    expr = statement.read(text)
    assert statement.read(show(expr)) is expr


def test_plain_text_reads_back():
    for rng, expr in trees(500):
        text = plain(rng, expr)
        assert STATEMENT.read(text) is expr, text


def test_latex_reads_back():
    for rng, expr in trees(500, list(LETTERS)):
        text = rng.choice(["{}", "${}$", r"\[{}.\]", r"\begin{{equation}}{}\label{{a}}\end{{equation}}"])
        text = text.format(latex(rng, expr))
        assert STATEMENT.read(from_latex(text)) is expr, text


def test_latex_with_a_sign_struck_out_is_read_or_refused():
    for rng, expr in trees(400, list(LETTERS)):
        signs = re.findall(r"\\[A-Za-z]+|.", latex(rng, expr))
        signs[rng.randrange(len(signs))] = rng.choice(
            ["", "", "{", "}", "^", "_", "|", ",", "'", r"\\", "!", r"\dots "]
        )
        try:
            assert "\\" not in from_latex("".join(signs))
        except InputError as error:
            assert "^" in str(error)


def look(text):
    """What a reader sees: the signs, and where they are raised, lowered or stacked. Rows and spaces are not seen."""
    markup = str(mathml.formula(text))
    assert markup.startswith("<math")
    return html.unescape(re.sub(r"</?(?:mrow|m[ion]|mtext|mspace|math)\b[^>]*>", "", _cells(markup)))


def _cells(markup):

    root = fromstring(markup)
    for element in root.iter():
        if element.tag in ("msub", "msup", "mfrac", "munder", "munderover"):
            for child in element:
                child.tail = "§"
        if element.tag == "msup":  # It cannot be seen where the base of a power begins.
            element.tag, element[0].tail, element[1].tail = "mrow", "↑", "↓"
    return tostring(root, encoding="unicode")


def test_different_trees_never_typeset_alike():
    seen = {}
    for _, expr in [*trees(1500, ["x", "n"], 2), *trees(500, ["x_1", "x1", "eps", "epsilon"], 2)]:
        assert seen.setdefault(look(show(expr)), expr) is expr, show(expr)


@pytest.mark.parametrize(
    "texts",
    [
        ("sum(i for i in 1..n)^2", "sum(i^2 for i in 1..n)"),
        ("sum(i for i in 1..n)!", "sum(i! for i in 1..n)"),
        ("prod(i for i in 1..n)*x", "prod(i*x for i in 1..n)"),
        ("y^(prod(i for i in 1..n)/x)", "y^(prod(i/x for i in 1..n))"),
        ("x*max(i for i in 1..n) + 1", "x*max(i + 1 for i in 1..n)"),
        ("x1", "x[1]", "x_1", "x*1"),
        ("eps", "epsilon", "e*p*s*1", "varepsilon"),
        ("alpha + α", "α + α", "α + alpha"),
        ("x_1 + x₁", "x₁ + x₁", "x₁ + x_1"),
        ("lam", "lambda"),
        ("f(x + y)", "f*(x + y)"),
        ("x[1]", "x*[1]"),
        ("|a|*b*|c|", "|a*|b|*c|"),
        ("a/b/c", "a/(b/c)", "a/(b*c)"),
        ("x^(a/b*c)", "x^(a/(b*c))"),
        ("x*-y", "x - y"),
        ("2*3", "23"),
        ("1e-6", "1*e - 6"),
        ("2e3^2", "2*10^3^2"),
        ("log(x, 2)", "log(x, 3)", "ln(x)", "log(2, x)"),
        ("gamma(x) + Gamma*(x)", "gamma(x) + gamma(x)"),
        ("a @ b", "a*b", "a/b", "b @ a"),
        ("a/b @ c", "a/(b @ c)", "a @ b/c", "a @ (b/c)"),
        ("W[i, j]", "W[i..j]", "W[i][j]", "W[i]"),
        ("a <~ b", "a < b", "a >~ b"),
        ("limit(a, x, 0) + b", "limit(a + b, x, 0)", "limit(a, x, 0, left) + b", "limit(a, x, 0, right) + b"),
        ("limit(a, x, 0)^2", "limit(a^2, x, 0)", "limit(a, x, 0)*b", "limit(a*b, x, 0)"),
        ("derivative(a, x)*b", "derivative(a*b, x)", "derivative(a, x)^2", "derivative(a^2, x)"),
        ("expect(X)^2", "expect(X^2)", "E(X)^2", "prob(X)^2"),
        ("transpose(W @ V)", "W @ transpose(V)", "W @ V^T"),
        ("sum(a for i in 1..n) @ b", "sum(a @ b for i in 1..n)"),
        ("max(a for i in 1..n for j in 1..i)", "max(max(a for j in 1..i) for i in 1..n)", "max(a for i in 1..n)"),
        ("x in R^(m, n)", "x in R^(m*n)", "x in R^(m + 1, n)", "x in R^(m + 1*n)"),
    ],
)
def test_what_differs_looks_different(texts):
    assert len(set(map(look, texts))) == len(texts)


@pytest.mark.parametrize(
    ("text", "seen"),
    [
        ("sum(i for i in 1..n)^2 > 0", "(∑i=1ni)2>0"),
        ("log(x, 2) > log10(x)", "log2(x)>log10(x)"),
        ("k int in 1..W => k > 0", "k∈{1,…,W}⟹k>0"),
        ("n int >= 1; k int in [0, n] => true", "ninteger≥1;kinteger∈[0,n]⟹true"),
        ("a function => true", "a:ℝ→ℝ⟹true"),
        ("abs(t) := t; R := [0, 1]; x in R => abs(x) > 0", "abs(t)≔t;R≔[0,1];x∈R⟹abs(x)>0"),
        ("f function; x in R^2 => f(x) > 0", "ffunction;x∈ℝ2⟹f(x)>0"),
        ("x in R^2 => abs(x) <= abs(x[0]) + [1]", "x∈ℝ2⟹abs(x)≤|x[0]|+[1,]"),
        ("X random in 0..1; Y random function => expect(X) <~ 1", "Xrandom∈{0,…,1};Yrandomfunction⟹𝔼[X]≲1"),
        ("all(i < j for i in 1..inf for j in Z)", "∀i∈{1,…},j∈ℤ(i<j)"),
        ("x real => max_net(2)(x, 1) >= 1", "x∈ℝ⟹maxnet(2)(x,1)≥1"),
        ("x in RZ => true", "x∈RZ⟹true"),
    ],
)
def test_typesetting(text, seen):
    assert "".join(html.unescape(re.sub("<[^>]*>", "", mathml.statement(text))).split()) == seen
