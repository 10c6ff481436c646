"""Hints for general statements, matching, and chains."""

import re

import pytest

from relucheck import InputError, library, prove
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar import root
from relucheck.kernel.rules.scalar.context import Sequent
from relucheck.language import parse
from relucheck.language.domains import total
from relucheck.language.expr import conjuncts
from relucheck.provers.general.goals import Goal
from relucheck.provers.general.tactics.matching import Named, unasked

RISING = "f function; all(f(x) >= x for x in R); y real => "
VECTORS = "m int >= 1; u, v in R^m => "
FERMAT = "n int >= 3; a int >= 1; b int >= 1; c int >= 1"


def decided(text, *hints, work=6e6):
    return prove(text, hints=hints, timeout=None, work=work)


def steps(result):
    return result.certificate.proof["steps"]


def gives(facts, goal):
    return any(all(goal.context.follows(part, fact.formula) for part in conjuncts(goal.formula)) for fact in facts)


def last_link(text, depth=0):
    statement = parse(text)
    goal = plain(total(statement.links[-1].formula))
    return Goal(Sequent(root(statement).context, goal), depth, lambda *_: None)


@pytest.mark.parametrize(
    ("text", "hint", "first", "edit"),
    [
        (RISING + "f(f(y)) >= y", "cases f(y) > 0", "cases", (">= y", "> y")),
        (RISING + "f(f(y)) >= y", "lemma f(y) >= y", "know", (">= y", "> y")),
        (
            RISING + "f(f(y)) >= y",
            "lemma g function; all(g(t) >= t for t in R); z real => g(g(z)) >= z at g := f; z := y",
            "instance",
            (">= y", "> y"),
        ),
        ("f function; x real => f(x)^2 >= f(x) - 1", "substitute t := f(x)", "instance", ("- 1", "- 1/5")),
        (
            "a function; n int >= 0; a(0) == 1; all(a(k + 1) >= 2*a(k) for k in 0..n-1) => a(n) >= 2^n",
            "induction n",
            "know",
            ("2^n", "3^n"),
        ),
        (
            VECTORS + "dot(u - v, u) <= norm2(u - v)*norm2(u)",
            "use cauchy-schwarz at a := u - v; b(i) := u[i]; m := 0; n := m - 1",
            "use",
            ("<=", "<"),
        ),
        (
            "k int >= 1; A in R^(k, k); u, v in R^k => norm2(A @ (u - v)) <= opnorm(A)*norm2(u - v)",
            "use opnorm at W := A; x := u - v",
            "use",
            ("<=", "<"),
        ),
        (
            "Y random; expect(Y^2) <= 1; s > 0 => prob(Y^2 >= s) <= 1/s",
            "use markov at X := Y^2; t := s",
            "use",
            ("1/s", "1/(2*s)"),
        ),
    ],
)
def test_a_hint_is_the_first_step_and_proves_nothing_false(text, hint, first, edit):
    result = decided(text, hint)
    assert result and steps(result)[0][0] == first
    assert decided(edit[1].join(text.rsplit(edit[0], 1)), hint).verdict == "refuted"


def test_a_hint_that_leads_nowhere_only_costs_time():
    assert decided(RISING + "f(f(y)) >= y", "lemma f(y) <= y")
    assert decided(RISING + "f(f(y)) >= y", "use markov")


@pytest.mark.parametrize(
    ("hint", "message"),
    [
        ("use cauchy-schwartz", "did you mean cauchy-schwarz"),
        ("use cauchy-schwarz at z := 1", "has no variable 'z'"),
        ("use cauchy-schwarz at a(i, j) := 1", "takes 1 argument"),
        ("use cauchy-schwarz at m(i) := 1", "m is not a function"),
        ("use cauchy-schwarz at m := 1; m := 2", "two values"),
        ("use cauchy-schwarz at u", "after 'at' write"),
        ("use cauchy-schwarz at m := u", "use cauchy-schwarz at m := u"),
        ("use opnorm at W := u", "W is .* in the lemma"),
        ("induction u", "integer variable"),
        ("2: use cauchy-schwarz", "has one link"),
    ],
)
def test_a_malformed_hint_is_explained(hint, message):
    with pytest.raises(InputError, match=message):
        decided(VECTORS + "dot(u, v) <= norm2(u)*norm2(v)", hint)


@pytest.mark.parametrize("name", ["cauchy-schwarz", "hoelder", "triangle", "opnorm", "gronwall", "chebyshev"])
def test_a_lemma_matches_itself_under_other_names(name):
    text = library.LEMMAS[name].statement
    goal = last_link(re.sub(rf"\b({'|'.join(parse(text).variables)})\b", r"\1_new", text))
    facts = Named(text, {}, {}).facts(goal, goal.near)
    assert gives(facts, goal)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("cauchy-schwarz", VECTORS + "abs(dot(2*u, u - v)) <= norm2(u - v)*norm2(2*u)"),
        ("triangle", VECTORS + "norm2(u - 3*v) <= norm2(u) + 3*norm2(v)"),
        ("markov", "Y random; Z random; s > 1 => prob(abs(Y*Z) >= ln(s)) <= expect(abs(Y*Z))/ln(s)"),
        ("ln-increment", "u > 0; v > 0 => ln(u + v) - ln(u) <= v/u"),
        ("contraction", "r function; T int >= 0; all(r(t + 1) <= r(t)/2 for t in 0..inf) => r(T) <= (1/2)^T*r(0)"),
    ],
)
def test_matching_finds_the_values(name, text):
    goal = last_link(text)
    facts = Named(library.LEMMAS[name].statement, {}, {}).facts(goal, goal.near)
    assert gives(facts, goal)


def test_the_library_is_matched_unasked_once_the_search_is_deep():
    text = VECTORS + "abs(dot(u, v)) <= norm2(u)*norm2(v)"
    shallow, deep = last_link(text), last_link(text, 2)
    assert not unasked(shallow, shallow.near)
    assert gives(unasked(deep, deep.near), deep)


def test_a_hint_goes_to_its_link():
    text = "Y random; Y >= 0; expect(Y^3) <= 2; s > 0 => 0 <= prob(Y^3 >= s) <= expect(Y^3)/s <= 2/s"
    result = decided(text, "2: use markov at X := Y^3; t := s")
    firsts = [proof["steps"][0] for proof in result.certificate.proof["proofs"]]
    assert result and [step[1:2] == [library.LEMMAS["markov"].statement] for step in firsts] == [False, True, False]
    assert result.assumes == ("every function that is integrated, and every event, is measurable",)
    false = decided(text.replace("2/s", "1/s"), "2: use markov")
    assert (false.verdict, false.link) == ("refuted", "expect(Y^3)/s <= 1/s")


@pytest.mark.parametrize(
    ("general", "hints"), [("", ()), ("; f function; all(f(t) > 0 for t in R)", ["2: cases a > b"])]
)
def test_an_unknown_chain_says_which_links_hold(general, hints):
    result = decided(f"{FERMAT}{general} => a^n > 0; a^n + b^n != c^n; c^n > 0", *hints, work=1e6)
    assert (result.verdict, result.link) == ("unknown", "a^n + b^n != c^n")
    assert "links 1 and 3 were proved, link 2 stayed open" in result.detail


def test_a_link_may_use_those_before_it_but_is_not_called_proved_for_that():
    result = decided(f"{FERMAT} => a^n + b^n != c^n; c^n != a^n + b^n", "1: cases a > b", work=5e5)
    assert result.verdict == "unknown"
    assert "no link was proved, link 2 follows from those before, link 1 stayed open" in result.detail


def test_a_chain_about_networks_of_symbolic_size():
    assert decided("d int >= 2 => depth(max_net(d)) >= 1; depth(max_net(d)) >= 0", "2: cases d > 3")
