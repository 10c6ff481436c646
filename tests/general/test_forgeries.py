"""Proofs of false general statements, which the kernel must refuse.

Each forgery has an honest twin, which differs from it only where the text has a question mark. So the forged proof is
well formed, and is complete but for the one condition that it breaks.
"""

from dataclasses import replace
from itertools import count

import pytest

from relucheck import Certificate, InputError, Verdict, replay
from relucheck.base.errors import StatementError
from relucheck.kernel.rules.scalar import root
from relucheck.language import parse
from relucheck.language.binders import fresh_index, function
from relucheck.language.chance import OUTCOME
from relucheck.language.domains import total
from relucheck.language.expr import num, substitute, var
from relucheck.language.values import Arbitrary
from relucheck.provers.scalar.sketches import Sketch, step, written

SERIES = "sum(a(k) for k in 0..inf)"
ROWS = "sum(sum(a(i, j) for j in 0..inf) for i in 0..inf)"
COLUMNS = "sum(sum(a(i, j) for i in 0..inf) for j in 0..inf)"
STRIPS = "integral(integral(a(s, t) for t in R) for s in R)"
_NAMES = (f"new{k}" for k in count())


def routine(sequent):
    """A proof that only takes the goal apart, and uses quantified hypotheses at the variables that this brings."""
    goal = sequent.goal
    names = [next(_NAMES) for _ in goal.args[1:]]
    ways = {"and": [("parts",)], "all": [("arbitrary", names)], "surely": [("outcome", *names)]}
    ways["any"] = [("exhibit", [value]) for value in (num(0), num(1), num(1) / 2)]
    for way in [("evident",), *ways.get(goal.op, [])]:
        if sketch := step(sequent, *way):
            new = list(map(var, names)) * (way[0] == "arbitrary")
            sketch.premises = [specialised(premise, new, premise.context.hypotheses) for premise in sketch.premises]
            if all(sketch.premises):
                return sketch
    return None


def specialised(sequent, values, hypotheses):
    for k, hypothesis in enumerate(hypotheses):
        sketch = step(sequent, "specialise", hypothesis, values)
        if sketch and all(needed := [step(premise, "evident") for premise in sketch.premises[:-1]]):
            rest = specialised(sketch.premises[-1], values, hypotheses[k + 1 :])
            return rest and Sketch(sketch.name, sketch.args, [*needed, rest])
    return routine(sequent)


def argument(statement, arg):
    """`$TERM` and `$x -> TERM` are read. The outcome is w, and `member` is the family in the law `factor`."""
    if isinstance(arg, list):
        return [argument(statement, item) for item in arg]
    if not str(arg).startswith("$"):
        return arg
    name, _, body = arg[1:].rpartition(" -> ")
    scope = {**statement.scope, "member": Arbitrary("#"), **{x: var(x) for x in ("u", name)}}
    term = substitute(total(replace(statement, scope=scope).read(body)), {OUTCOME: var("w")})
    return function(substitute(term, {var(name): fresh_index(term)}), fresh_index(term)) if name else term


def followed(sequent, script):
    """Each step goes on with the last premise of the one before it. All other premises must be routine."""
    if not script:
        return routine(sequent)
    apart = sequent.goal.op == "and" and script[0][0] in ("arbitrary", "exhibit", "outcome")
    first, *rest = [("parts",)] * apart + script
    if sketch := step(sequent, *first):
        last = [followed(premise, rest) for premise in sketch.premises[-1:]]
        sketch.premises = [*map(routine, sketch.premises[:-1]), *last]
    return sketch if sketch and all(sketch.premises) else None


def proof_of(text, *script):
    statement = parse(text)
    sketch = followed(root(statement), [argument(statement, list(one)) for one in script])
    return sketch and written([sketch])


def accepted(text, proof, verdict=Verdict.PROVED):
    try:
        certificate = proof and Certificate.from_json(Certificate(parse(text), verdict, proof).to_json())
        return bool(certificate) and replay(certificate).verdict is verdict
    except InputError as error:
        assert "refused" in str(error) and "malformed" not in str(error)
        return False


def filled(template, value):
    if isinstance(template, list | tuple):
        return [filled(item, value) for item in template]
    return template.replace("?", value) if isinstance(template, str) else template


def only_the_honest_holds(text, honest, forged, *script):
    for value, holds in ((honest, True), (forged, False)):
        statement, *steps = filled([text, *script], value)
        assert accepted(statement, proof_of(statement, *steps)) is holds, statement


VALUES = [
    SERIES,
    "expect(X)",
    "sup(a(t) for t in R)",
    "sup(a(t) for t in [0, 1])",
    "integral(a(t) for t in (0, 1))",
    "limit(a(n), n, inf)",
    "derivative(a(x), x)",
]


@pytest.mark.parametrize("term", VALUES)
def test_a_term_that_may_not_exist_is_not_even_equal_to_itself(term):
    only_the_honest_holds(f"a function; X random; x real; ? => {term} == {term}", f"{term} >= 0", "true")


@pytest.mark.parametrize("term", VALUES)
def test_a_term_does_not_exist_for_having_the_value_of_one_that_does(term):
    twin = f"$limit({term}, m, inf)"
    text = f"a function; X random; x real; ? => {term} == {term}"
    steps = ("constant", twin), ("replace", f"${term}", twin), ("constant", twin)
    only_the_honest_holds(text, f"{term} >= 0", "true", *steps)


@pytest.mark.parametrize(
    "case",
    [
        (
            "a function; ? => sum(2*a(k) for k in 0..inf) == sum(2*a(k) for k in 0..inf)",
            f"{SERIES} >= 0",
            "true",
            ("linear", f"${SERIES}", ["$2"], ["$k -> a(k)"]),
        ),
        (
            f"a function; ? => {SERIES} == {SERIES}",
            "sum(a(k) for k in 1..inf) >= 0",
            "true",
            ("cut", f"${SERIES}", "$0"),
        ),
        (
            "X, Y, V random; V <= X <= Y; expect(V) <= 0; ? => expect(X) == expect(X)",
            "expect(Y) >= 0",
            "true",
            ("between", "$expect(X)", "$w -> V", "$w -> Y"),
        ),
        (
            "X random; ? => expect(abs(X)) == expect(abs(X))",
            "expect(X) == 0",
            "true",
            ("absolute", "$expect(X)"),
        ),
        (
            "a function; ? => any(all(a(t) <= C for t in R) for C in R)",
            "sup(a(t) for t in R) >= 0",
            "true",
            ("upper", "$sup(a(t) for t in R)"),
            ("exhibit", ["$sup(a(t) for t in R)"]),
        ),
        (
            "a, b, c function; all(b(n) <= a(n) <= c(n) for n in Z); limit(b(n), n, inf) == 0; "
            "limit(c(n), n, inf) == ? => limit(a(n), n, inf) == limit(a(n), n, inf)",
            "limit(b(n), n, inf)",
            "1",
            ("between", "$limit(a(n), n, inf)", "$n -> b(n)", "$n -> c(n)"),
        ),
    ],
    ids=["linear", "cut", "between", "absolute", "upper", "squeeze"],
)
def test_a_law_gives_no_value_to_what_has_none(case):
    only_the_honest_holds(*case)


@pytest.mark.parametrize(
    "case",
    [
        (
            f"a function; all(all(a(i, j) >= ? for j in 0..inf) for i in 0..inf); {ROWS} == 1; "
            f"all(sum(a(i, j) for i in 0..inf) <= 1 for j in 0..inf) => {COLUMNS} == 1",
            "0",
            "-1",
            ("exchange", f"${ROWS}"),
        ),
        (
            f"a function; all(all(a(s, t) >= ? for t in R) for s in R); {STRIPS} == 1; "
            "all(integral(a(s, t) for t in R) <= 1 for s in R); all(integral(a(s, t) for s in R) <= 1 for t in R) "
            "=> integral(integral(a(s, t) for s in R) for t in R) == 1",
            "0",
            "-1",
            ("exchange", f"${STRIPS}"),
        ),
    ],
    ids=["series", "integrals"],
)
def test_infinite_totals_change_places_only_if_no_term_is_negative(case):
    only_the_honest_holds(*case)


@pytest.mark.parametrize(
    "case",
    [
        ("x >= 1 => all(t >= 1 for t in ?)", "[1, inf)", "R"),
        ("x real => all(t <= x for t in ?)", "(-inf, x]", "R"),
        ("x int => all(floor(t) == t for t in ?)", "Z", "R"),
    ],
    ids=["hypothesis", "goal", "integer"],
)
def test_an_arbitrary_variable_is_new(case):
    text, honest, forged = case
    assert accepted(filled(text, honest), proof_of(filled(text, honest), ("arbitrary", ["y"])))
    assert not accepted(filled(text, forged), proof_of(filled(text, forged), ("arbitrary", ["x"])))


def test_two_arbitrary_variables_are_two():
    text = "all(s*t == t*? for s in R for t in R)"
    assert accepted(filled(text, "s"), proof_of(filled(text, "s"), ("arbitrary", ["x", "y"])))
    assert not accepted(filled(text, "t"), proof_of(filled(text, "t"), ("arbitrary", ["x", "x"])))


def test_a_chosen_value_is_new():
    some = "any(t > 0 for t in R)"
    assert accepted("x > 0 => x > -1", proof_of("x > 0 => x > -1", ("choose", f"${some}", ["y"])))
    assert not accepted("x real => x > -1", proof_of("x real => x > -1", ("choose", f"${some}", ["x"])))


def test_a_bound_cannot_depend_on_the_outcome():
    honest, forged = (f"X random; {known} => any(X <= C for C in R)" for known in ("X <= 0", "true"))
    assert accepted(honest, proof_of(honest, ("exhibit", ["$abs(X)"]), ("outcome", "v")))
    assert not accepted(forged, proof_of(forged, ("exhibit", ["$abs(X)"]), ("outcome", "w")))


@pytest.mark.parametrize(
    "case",
    [
        ("a function; n int >= ? => max(a(k) for k in 1..n) == max(a(k) for k in 1..n)", "1", "0"),
        ("a function; n int >= ? => sum(exp(a(k)) for k in 1..n) > 0", "1", "0"),
        ("a function; n int >= ? => sum(a(0) for k in 1..n) == n*a(0)", "0", "-1"),
        ("n int >= ? => any(k > 0 for k in 1..n)", "1", "0", ("exhibit", ["$1"])),
        ("b >= ? => sup(t for t in (0, b)) <= b", "1", "0", ("least", "$sup(t for t in (0, b))", "$b")),
        (
            "a function; n int >= ?; all(a(k) > 0 for k in 1..n) => a(1) > 0",
            "1",
            "0",
            ("specialise", "$all(a(k) > 0 for k in 1..n)", ["$1"]),
        ),
        (
            "a function; all(a(k) > 0 for k in Z) => a(?) > 0",
            "1",
            "1/2",
            ("specialise", "$all(a(k) > 0 for k in Z)", ["$?"]),
        ),
        (
            "a function; n int >= ? => any(k > 0 for k in 1..n)",
            "1",
            "0",
            ("attained", "$max(a(k) for k in 1..n)"),
            ("choose", "$any(a(k) == max(a(j) for j in 1..n) for k in 1..n)", ["u"]),
            ("exhibit", ["$u"]),
        ),
    ],
    ids=["maximum", "positive sum", "count", "exhibit", "least", "specialise", "integer", "attained"],
)
def test_a_range_may_be_empty(case):
    only_the_honest_holds(*case)


def test_only_countably_many_null_sets_are_joined():
    each = "all(X(t) <= 1 for t in ?)"
    steps = ("constant", "$expect(1)"), ("same", f"$prob({each})", "$w -> 1")
    only_the_honest_holds(f"X random function; {each} => prob({each}) == 1", "Z", "R", *steps)


@pytest.mark.parametrize(
    "case",
    [
        (
            "X random function; ?; P := X(1)*X(2); expect(P) == 0; expect(X(3)) == 0 "
            "=> expect(P*X(3)) == expect(P)*expect(X(3))",
            "independent(X(i) for i in 1..3)",
            "independent(X(1), X(2)); independent(X(1), X(3)); independent(X(2), X(3))",
            ("factor", "$independent(X(i) for i in 1..3)", "$k -> 3 - k", "$member(1)*member(2)", "$member(3)"),
        ),
        (
            "X random function; independent(X(i) for i in 1..2); expect(X(1)) == 0; expect(X(2)) == 0; "
            "expect(0) == 0 => expect(X(1)*X(?)) == expect(X(1))*expect(X(?))",
            "2",
            "1",
            ("factor", "$independent(X(i) for i in 1..2)", "$k -> 2 - k", "$member(1)", "$member(?)"),
        ),
        *(
            (
                "X random function; independent(X(i) for i in 1..2); expect(X(1)) == 0; expect(X(?)) == 0; "
                "expect(0) == 0 => expect(X(1)*X(?)) == expect(X(1))*expect(X(?))",
                "2",
                outside,
                ("factor", "$independent(X(i) for i in 1..2)", "$k -> 5/4 - k", "$member(1)", "$member(?)"),
            )
            for outside in ("3", "3/2")
        ),
    ],
    ids=["pairwise", "overlap", "past the range", "between integers"],
)
def test_means_factor_over_disjoint_groups_of_one_independent_family(case):
    only_the_honest_holds(*case)


@pytest.mark.parametrize(
    ("text", "honest", "forged"),
    [
        ("w(0) := 0; w(k + 1) := w(?) + 1", "k", "k + 1"),
        ("w(0) := 0; w(k + 1) := sum(w(j) for j in 0..?) + 1", "k", "k + 1"),
        ("w(0) := 0; h(j) := w(?); w(k + 1) := h(k) + 1", "j", "j + 1"),
        ("w(0) := 0; v(0) := 0; w(k + 1) := v(?) + 1; v(k + 1) := w(k + 1)", "k", "k + 1"),
        ("m int >= 0; w(0) := 0; w(k + 1) := w(?) + 1", "k", "k - m"),
        ("w(0) := 0; w(k + 1) := w(?) + 1", "k", "k - 1"),
    ],
)
def test_a_recursion_ends(text, honest, forged):
    assert parse(f"{filled(text, honest)} => w(1) == 1").definitions
    with pytest.raises(StatementError, match=r"may not end|before its base"):
        parse(f"{filled(text, forged)} => w(1) == 1")


def test_a_recursion_has_no_value_after_an_undefined_step():
    only_the_honest_holds("w(0) := 1; w(k + 1) := w(k)/(k + ?); n int >= 0 => w(n) == w(n)", "1", "0")


TRUE, FALSE = "x > 0 => x > -1", "x > 0 => x > 1"


def citing(text):
    return proof_of(text, ("use", text, [], []))


def test_a_lemma_is_proved_before_it_is_used():
    assert accepted(TRUE, {**citing(TRUE), "lemmas": [[TRUE, proof_of(TRUE)]]})
    assert not accepted(FALSE, citing(FALSE))
    assert not accepted(FALSE, {**citing(FALSE), "lemmas": [[TRUE, proof_of(TRUE)]]})
    assert not accepted(FALSE, {**citing(FALSE), "lemmas": [[FALSE, proof_of(TRUE)]]})


def test_a_lemma_cannot_cite_itself_or_a_later_one():
    again = f"{FALSE} + 0"
    circle = [[FALSE, proof_of(FALSE, ("use", again, [], []))], [again, proof_of(again, ("use", FALSE, [], []))]]
    assert all(proof for _, proof in circle)
    assert not accepted(FALSE, {**citing(FALSE), "lemmas": [[FALSE, citing(FALSE)]]})
    assert not accepted(FALSE, {**citing(FALSE), "lemmas": circle})


def test_a_refuted_lemma_is_not_a_proved_one():
    witness = {"rule": "witness", "point": {"x": "1"}}
    assert accepted(FALSE, witness, Verdict.REFUTED)
    assert not accepted(FALSE, {**citing(FALSE), "lemmas": [[FALSE, witness]]})


def test_a_lemma_is_used_only_where_its_hypotheses_hold():
    lemma = "n int > 0 => n >= 1"
    for kind, holds in (("int", True), ("real", False)):
        proof = proof_of(text := f"x {kind}; x > 0 => x >= 1", ("use", lemma, ["n"], ["$x"]))
        assert accepted(text, proof and {**proof, "lemmas": [[lemma, proof_of(lemma)]]}) is holds
