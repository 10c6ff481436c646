"""False statements about networks that must not be proved, and true ones that must not be refuted."""

import pytest
import sympy

import relunet as rn
from relucheck import Verdict, prove
from relucheck.base.errors import StatementError
from relucheck.kernel import DEFINITIONS
from relucheck.kernel.entry import check
from relucheck.kernel.rules.scalar import root
from relucheck.kernel.rules.scalar.equations import computed, congruent, convert
from relucheck.kernel.rules.sizes import at_sizes
from relucheck.kernel.verdicts import Refusal
from relucheck.language import parse
from relucheck.language.domains import total
from relucheck.language.expr import free_indices, make, node, num, var
from relucheck.language.networks import terms

WORK = 200_000
LINE = terms.call("layers", num(1), num(1), terms.call("list", terms.call("list", num(3))), terms.call("list", num(0)))


@pytest.mark.parametrize(
    "text",
    [
        "P network; x in R^inputs(P); P(x) + x >= 0 => inputs(P) == outputs(P)",
        "P network; x in R^inputs(P); P(x) >= x => inputs(P) == outputs(P)",
        "P network; k int >= 1; sum(bias(P, k)) >= 0 => k <= depth(P)",
        "P network; a function; inputs(P) == 1; t real; realize(P, a, [1/t])[0] >= 0 => t != 0",
        "H := relu_net(1); n int >= 1; depth(from_layers(H for t in 1..n)) >= 1 => n <= 0",
    ],
)
def test_a_hypothesis_that_is_undefined_stays_so_at_fixed_sizes(text):
    assert prove(text, work=8 * WORK).verdict in (Verdict.PROVED, Verdict.UNKNOWN)


@pytest.mark.parametrize(("false", "true"), [("N != M", "a == b => N == M"), ("nonzeros(N) == 1", "nonzeros(N) <= 1")])
def test_a_symbolic_weight_may_be_any_number(false, true):
    given = {name: rn.Network([([[sympy.Symbol(weight)]], [0])]) for name, weight in ("Na", "Mb")}
    assert not prove(false, given, work=WORK) and prove(true, given, work=WORK)


def test_rounding_keeps_a_term_undefined():
    assert not prove("P network => floor(ln(-1)^0) == 1", work=WORK)


def test_a_recursion_cannot_read_a_later_member_past_the_end_of_a_list():
    text = "m int >= 1; S(0) := affine([[0]]); S(k + 1) := affine([[1 + ?]]) => depth(S(m)) == 1"
    earlier = "[matrix(S(j), 1)[0, 0] for j in 0..k]"
    assert parse(text.replace("?", f"sum({earlier})")).definitions
    with pytest.raises(StatementError, match="may not end"):
        parse(text.replace("?", f"{earlier}[m]"))


def test_a_family_of_fixed_size_leaves_no_index_free():
    assert not free_indices(parse("F network function; n int => depth(parallel(F(t) for t in n..n+1)) >= 1").conclusion)


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        ({"d": "1", "m": "2"}, "function of vectors"),
        ({"x": []}, "no variable that can"),
        ({"f": "x -> 1"}, "no variable that can"),
        ({"P": "3"}, "no network"),
    ],
)
def test_sizes_takes_only_values_that_keep_the_meaning(values, reason):
    statement = parse("P network; f function; x in R^d; y in R^m; f(x) <= 7 => f(y) <= 0 or f(y) >= 0")
    assert at_sizes(statement, {"d": "2", "m": "2"})
    with pytest.raises(Refusal, match=reason):
        at_sizes(statement, values)


def test_a_definition_is_only_what_is_listed():
    text = DEFINITIONS["compose-depth"][1]
    assert check(parse(text), {"rule": "definition"}).verdict is Verdict.PROVED
    with pytest.raises(Refusal, match="no definition"):
        check(parse(text.replace("D - 1", "D")), {"rule": "definition"})


def test_a_goal_is_repeated_only_after_its_proof():
    rows = [["var", "x"], ["num", "1"], ["lt", None, 1, 0]]
    start = ["know", [2, 2]]
    statement = parse("x > 1 => x > 1")
    assert check(statement, {"rule": "scalar", "terms": rows, "steps": [start, ["evident"], ["again"], ["evident"]]})
    with pytest.raises(Refusal, match="repeats a goal"):
        check(statement, {"rule": "scalar", "terms": rows, "steps": [start, ["again"], ["again"], ["evident"]]})


def test_convert_keeps_the_relation_and_asks_for_each_equation():
    sequent, x, y = root(parse("x real; y real => x < y")), var("x"), var("y")
    sequent = sequent._replace(goal=make("lt", x, y))
    assert [part.goal for part in convert(sequent, make("lt", x, x + 1), False)][:1] == [make("eq", y, x + 1)]
    with pytest.raises(Refusal):
        convert(sequent, make("le", x, y), False)


@pytest.mark.parametrize("goal", ["f(x) == g(x)", "sum(f(i) for i in 1..n) == sum(f(2*i) for i in 1..n)"])
def test_congruent_needs_one_operation_and_one_body(goal):
    statement = parse(f"f, g function; x real; n int => {goal}")
    with pytest.raises(Refusal, match="differ"):
        congruent(root(statement)._replace(goal=statement.conclusion))


def test_compute_asks_for_a_position_in_the_network():
    for k, inside in ((1, True), (2, False)):
        needed, _ = computed(terms.call("width", LINE, num(k)))
        assert all(total(make("ind", part)) is num(1) for part in needed) is inside


def test_compute_takes_no_number_for_an_activation():
    with pytest.raises(Refusal):
        computed(node("call", (LINE, num(1), var("x"), num(0), var("a")), "net.preactivation/5"))
