"""Proofs that an author writes out step by step."""

import json

import pytest

from relucheck import InputError, Paper, prove
from relucheck.api import stored
from relucheck.kernel import Refusal, check
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules import scalar
from relucheck.kernel.rules.scalar.steps import STEPS
from relucheck.language import parse
from relucheck.language.domains import total
from relucheck.provers.general import small_counterexample

LIPSCHITZ = "all(abs(f(u) - f(v)) <= L*norm1(u - v) for u in R^d for v in R^d)"
PROOFS = {
    "fix and take": (
        "f function; all(abs(f(s) - f(t)) <= 3*abs(s - t) for s in R for t in R) => "
        "all(any(all(not abs(x) <= delta or abs(f(x) - f(0)) <= eps for x in R) for delta in (0, inf))"
        " for eps in (0, inf))",
        """proof
        have slope: abs(f(s) - f(t)) <= 3*abs(s - t) for s in R for t in R
        fix eps
        take eps/3
        fix x
        assume abs(x) <= eps/3
        qed by slope(x, 0)
        """,
    ),
    "a named fact that is put to use": (
        "f function; all(f(t) >= t^2 for t in R) => f(3) + 1 >= 10",
        """proof
        have square: f(t) >= t^2 for t in R
        have nine: f(3) >= 9 by square(3)
        use nine
        have f(3) + 1 >= 10
        """,
    ),
    "an attained minimum, and vectors as values": (
        f"d int >= 1; n int >= 1; f function; L >= 0; {LIPSCHITZ}; X in R^(n, d); x in R^d => "
        "f(x) - max(f(X[k]) for k in 0..n-1) <= L*min(norm1(x - X[k]) for k in 0..n-1)",
        f"""proof
        have lipschitz: {LIPSCHITZ}
        let distance(k) := norm1(x - X[k])
        obtain nearest: distance(j) == min(distance(k) for k in 0..n-1) for j in 0..n-1
        have f(x) - max(f(X[k]) for k in 0..n-1) <= f(x) - f(X[j])
        ... <= L*distance(j) by lipschitz(x, X[j])  # The hypothesis, at two vectors.
        """,
    ),
    "induction with an invariant": (
        "a function; N int >= 1; a(0) == 2; all(a(k + 1) == a(k)^2 - a(k) + 1 for k in 0..N-1) => a(N) >= N + 2",
        """proof
        have step: a(k + 1) == a(k)^2 - a(k) + 1 for k in 0..N-1
        have grows: a(n) >= n + 2 for n in 0..N
            induction before: n
            have (a(n) - 1)^2 >= 1 by before
            qed by before, step(n)
        qed by grows(N)
        """,
    ),
    "induction on a variable of the statement": (
        "a function; n int >= 1; all(a(k) in [0, 1] for k in 1..n) => "
        "prod(1 - a(k) for k in 1..n) >= 1 - sum(a(k) for k in 1..n)",
        """proof
        induction n
        have 0 <= a(n + 1) <= 1; sum(a(k) for k in 1..n) >= 0
        """,
    ),
    "induction downwards": (
        "a function; N int >= 0; a(N) == 0; all(a(k - 1) <= a(k) for k in 1..N) => all(a(n) <= 0 for n in 0..N)",
        "proof\n fix n\n induction n down from N",
    ),
    "cases": (
        "f function; x real; all(f(t) >= t for t in [0, inf)); all(f(-t) == f(t) for t in R) => f(x) >= abs(x)",
        """proof
        have above: f(t) >= t for t in [0, inf)
        have even: f(-t) == f(t) for t in R
        case x >= 0 by above(x)
        qed by above(-x),
            even(x)
        """,
    ),
    "names for a number, a vector and a function": (
        "A > 0; d int >= 1; x in R^d => any(K >= A and sum(abs(x[i])/K for i in 0..d-1) <= norm1(x) for K in 1..inf)",
        """proof
        set M := ceil(A)
        set y := abs(x)/M
        set g(v) := norm1(v) for v in R^d
        have M >= A; M >= 1 by M
        have y[i] <= abs(x[i]) for i in 0..d-1 by y(i)
        have g(x) >= 0 by g(x)
        take M
        """,
    ),
    "a lemma under a quantifier": (
        "X random function; n int >= 1; all(expect(X(i)^2) <= 1 for i in 1..n) => "
        "sum(prob(X(i)^2 >= n) for i in 1..n) <= 1",
        """proof
        have each: prob(X(i)^2 >= n) <= 1/n for i in 1..n by markov at X := X(i)^2; t := n
        """,
    ),
    "rewriting": (
        "a function; n int; n == 2; a(1) + a(2) == 5 => sum(a(i) for i in 1..n) == 5",
        "proof\n have sum: a(1) + a(n) == 5\n rewrite n == 2\n qed by only sum",
    ),
    "an outcome": (
        "X, Y random; f function; X in [0, 1]; all(f(t) <= t for t in [0, 1]) => f(X^2) <= X",
        """proof
        have below: f(t) <= t for t in [0, 1]
        have square: X^2 <= X
        outcome
        use below(X^2)
        qed by square
        """,
    ),
    "an outcome, for a goal with two almost sure parts": (
        "X random; f function; X in [0, 1]; all(f(t) >= 1 for t in [0, 1]) => 1/f(X) <= 1",
        "proof\n have above: f(t) >= 1 for t in [0, 1]\n outcome\n qed by above(X)",
    ),
    "an event with a quantifier, in a lemma": (
        "X random function; n int >= 1; prob(all(X(i) > 0 for i in 1..n)) <= 1/3 => "
        "expect(2*ind(all(X(i) > 0 for i in 1..n))) <= 2/3",
        "proof\n qed by mean-of-multiple at X := ind(all(X(i) > 0 for i in 1..n)); c := 2; s := 1/3",
    ),
    "a scalar statement of several links": (
        "x > 0 => 0 < 1/x; x + 1/x >= 2",
        "proof\n have square: (x - 1)^2 >= 0\n qed by only square",
    ),
}


@pytest.mark.parametrize(("statement", "proof"), PROOFS.values(), ids=PROOFS)
def test_a_written_proof_gives_a_certificate(statement, proof):
    result = prove(statement, hints=proof)
    assert result, result.detail
    assert check(result.certificate.statement, result.certificate.proof).verdict == "proved"


def test_the_step_that_stays_open_is_named():
    proof = "proof\n have f(0) <= 1\n have f(1) <= 0\n have f(2) <= 1"
    result = prove("f function; all(f(t) <= 1 for t in R) => f(3) <= 2", hints=proof, work=1e6)
    assert result.verdict == "unknown"
    assert "in line 2 of the proof (have f(1) <= 0) the goal f(1) <= 0 stayed open;" in result.detail


def test_a_named_fact_is_seen_only_where_it_is_cited():
    statement, start = "f function; all(f(t) <= 1 for t in R) => f(3) <= 2", "proof\n have top: f(t) <= 1 for t in R\n"
    assert prove(statement, hints=start + " have f(0) <= 1 by top")
    assert "line 2" in prove(statement, hints=start + " have f(0) <= 1", work=1e6).detail
    assert "line 1" in prove(statement, hints="proof\n have f(0) <= 1 by only", work=1e6).detail


def test_a_false_statement_is_refuted_whatever_its_proof():
    assert prove("f function; all(f(t) <= 1 for t in R) => f(3) <= 0", hints="proof\n have false").verdict == "refuted"


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (" thus x > 0", "line 1 .* begins with none of the words"),
        (" have y > 0", "line 1 .* y is not declared"),
        (" fix y", "not an 'all'"),
        (" take 1", "not an 'any'"),
        (" let x := 1", "x has a meaning already"),
        (" have top: x <= x\n have x >= x by tpo", "line 2 .* did you mean top"),
        (" have top: x <= x\n use top(1)", "one value for each 'for'"),
        (" have x <= x\n   have x <= x\n  have x <= x", "line 3 .* not indented like"),
        (" qed\n have x <= x", "last line"),
        (" ... <= 1", "there is none"),
        (" induction x", "for an integer n"),
        (" let y := 1\n   have y > 0", "takes no indented lines"),
    ],
)
def test_a_malformed_proof_is_refused_with_its_line(lines, message):
    with pytest.raises(InputError, match=message):
        prove("x real => x <= x + 1", hints="proof\n" + lines)


def tower(height):
    """Each claim uses the two before it, so a certificate that copied their proofs would grow exponentially."""
    paper = Paper("tower")
    for k in range(height):
        earlier = [f"floor-{j}" for j in range(max(k - 2, 0), k)]
        proof = "proof\n" + "".join(f" use {name} at x := x\n" for name in earlier)
        paper.claim(f"floor-{k}", f"x real => x^2 + {k} >= 0", hints=proof, uses=earlier)
    return paper


def test_each_lemma_stands_once_in_a_certificate_and_is_checked_once():
    scalar._lemma.cache_clear()
    results = tower(12).check()
    assert results
    assert len(results["tower/floor-11"].certificate["proof"]["lemmas"]) == 11
    assert scalar._lemma.cache_info().misses == 11


def test_a_lemma_that_was_checked_still_needs_those_that_it_cites():
    certificate = tower(3).check()["tower/floor-2"].certificate
    statement = prove(certificate["statement"]).certificate.statement
    with pytest.raises(Refusal, match="has not proved"):
        check(statement, {**certificate["proof"], "lemmas": certificate["proof"]["lemmas"][1:]})


def notes(folder, bound=2):
    paper = Paper("notes", proofs=folder)
    hypotheses = "f function; all(f(t) <= 1 for t in R)"
    paper.claim("one", f"{hypotheses} => f(0) <= 1", hints="proof\n qed")
    proof = "proof\n qed by one, one at f(t) := f(t + 1)"
    paper.claim("a/b", f"{hypotheses} => f(0) + f(1) <= {bound}", hints=proof, uses="one", control=("f(0) +", "2 +"))
    return paper


def test_stored_proofs_are_checked_without_a_search(tmp_path, monkeypatch):
    assert notes(tmp_path).store_proofs()
    assert {file.name for file in tmp_path.iterdir()} == {"one.json", "a+b.json"}
    monkeypatch.setattr("relucheck.provers.driver.search", None)
    assert notes(tmp_path).check()


@pytest.mark.parametrize("damage", [("[1", ""), ("[1]", ""), ('"use"', '"evident"'), ('"steps":[', '"steps":[7,')])
def test_a_damaged_stored_proof_is_searched_for_again(tmp_path, damage):
    notes(tmp_path).store_proofs()
    file = tmp_path / "a+b.json"
    text = file.read_text().replace(*damage) if damage[1] else damage[0]
    assert text != file.read_text()
    file.write_text(text)
    assert notes(tmp_path).check()
    assert file.read_text() == text


def test_a_stored_proof_does_not_serve_a_changed_claim(tmp_path):
    notes(tmp_path).store_proofs()
    assert notes(tmp_path, bound=1).check()["notes/a/b"].verdict == "refuted"


def test_an_example_meets_the_hypotheses_and_refutes_the_control():
    paper, example = Paper("notes"), {"f": "t -> 7919*t^3"}
    hypotheses = "f function; all(f(t) == 7919*t^3 for t in R)"
    paper.claim("cubic", f"{hypotheses} => f(1) > 7918", control=("7918", "7919"), example=example, work=3e5)
    result = paper.check()["notes/cubic"]
    assert result.verdict == "proved" and result.control["caught"] and not result.doubtful


def test_an_example_is_only_a_suggestion():
    statement = "f function; all(f(t) <= 1 for t in R) => f(0) <= 2"
    assert prove(statement, hints='example {"f": 3}')
    with pytest.raises(InputError, match="does not give a value to each variable"):
        prove(statement, hints='example {"g": 3}')


def test_a_proof_that_was_checked_for_one_statement_proves_no_other():
    proof = prove("f function; all(f(t) <= 1 for t in R) => f(3) <= 2").certificate.proof
    for other in ("f function; all(f(t) <= 1 for t in R) => f(3) <= 0", "f function; f(0) <= 1 => f(3) <= 2"):
        with pytest.raises(Refusal):
            check(parse(other), proof)


def test_a_search_that_found_no_example_is_not_repeated(tmp_path):
    statement, searches = parse("X random; X > 0 => X >= 0"), []
    for _ in range(2):
        with stored.writing(), stored.stored_in(tmp_path / "claim.json"):
            assert stored.recalled(statement, [], lambda: searches.append(1), may_stay_open=True) is None
    assert len(searches) == 1


def cited(lemma, hints, statement, proof):
    paper = Paper("notes")
    paper.claim("lemma", lemma, hints=hints)
    paper.claim("later", statement, hints=f"proof\n {proof}", uses="lemma", work=1e6)
    results = paper.check()
    assert results["notes/lemma"].verdict == "proved"
    return results["notes/later"].verdict


def test_a_lemma_keeps_to_itself_the_recursion_that_only_its_proof_needs():
    goal = "any(depth(P) == 2 and inputs(P) == d for P in networks)"
    lemma, proof = f"d int >= 1; N := compose(identity_net(d), tunnel(1, d)) => {goal}", "proof\n take N"
    assert cited(lemma, proof, f"d int >= 5 => {goal}", "qed by only lemma") == "proved"


@pytest.mark.parametrize(
    ("lemma", "later"),
    [
        (
            "w(0) := 1; w(k + 1) := w(k); n int >= 0 => w(n) == 1",
            "w(0) := 2; w(k + 1) := w(k); n int >= 0 => w(n) == 1",
        ),
        (
            "w(0) := 1; w(k + 1) := w(k); n int >= 0; x >= w(n) => x >= 1",
            "w(0) := 0; w(k + 1) := w(k); n int >= 0; x >= w(n) => x >= 1",
        ),
        (
            "X random; w(0) := X; w(k + 1) := w(k); n int >= 0 => w(n) == X",
            "X random; w(0) := X + 1; w(k + 1) := w(k); n int >= 0 => w(n) == X",
        ),
    ],
    ids=["conclusion", "hypothesis", "random"],
)
def test_a_lemma_that_speaks_of_its_recursion_needs_it(lemma, later):
    statement = parse(later)
    needed = {premise.goal for premise in STEPS["use"][0](scalar.root(statement), lemma, [], [])}
    base = plain(total(parse(lemma).definitions[0]))
    assert base in needed and base not in scalar.root(statement).context.hypotheses


def test_the_hunt_gives_up_on_a_huge_quantified_matrix():
    covered = "all(min(norm1(x - X[k]) for k in 0..K-1) <= r for x in [a, b]^d)"
    grid = "d int >= 1; a real; b > a; r > 0; K := ceil(d*(b - a)/(2*r))^d"
    assert small_counterexample(parse(f"{grid} => any({covered} for X in [a, b]^(K, d))")) is None


def test_an_example_gives_a_network_and_a_joint_law():
    statement = (
        "D int >= 1; l in Z^(D + 1); l >= 1; l[0] == 1; l[D] == 1; n int >= sum(l[i]*(l[i - 1] + 1) for i in 1..D); "
        "theta in R^n; X random; X in [0, 1] => expect(X) != 17/41 or network(l, theta)(0) != 23/7"
    )
    law = [{"probability": 1, "values": {"X": "17/41"}}]
    example = {"D": 1, "l": [1, 1], "n": 2, "theta": [5, "23/7"], "joint law": law}
    result = prove(statement, hints=f"example {json.dumps(example)}")
    assert result.verdict == "refuted" and "17/41" in str(result.witness)
