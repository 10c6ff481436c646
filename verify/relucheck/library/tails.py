"""Lemmas that lead from the tails of a random variable to its moments."""

from relucheck.library.lemma import Lemma

_TAIL = "X random; X >= 0; all(prob(X > t) <= exp(-t) for t in (0, inf))"

LEMMAS = [
    Lemma("sinh-above-line", "The hyperbolic sine lies above its tangent.", "z >= 0 => z*exp(z/2) <= exp(z) - 1"),
    Lemma(
        "power-below-exp",
        "A power lies below an exponential function.",
        "y >= 0; m > 0 => m*y^(m + 1) <= exp(m*y) - 1",
        """proof
        case y == 0
        have y > 0
        have half: ln(y) <= y/2
        have power: y^m <= exp(m*y/2) by half
        have m*y*exp(m*y/2) <= exp(m*y) - 1 by sinh-above-line at z := m*y
        qed by power
        """,
    ),
    Lemma(
        "exponential-tail-mean",
        "An exponential moment of a variable with an exponential tail.",
        f"{_TAIL}; m > 0 => expect(exp(m*X/(m + 1)) - 1) <= m",
        """proof
        let S := exp(m*X/(m + 1)) - 1
        have tail: prob(X > t) <= exp(-t) for t in (0, inf)
        have tails: prob(S > t) <= (1 + t)^(-1 - 1/m) for t in (0, inf)
            let level := (m + 1)/m*ln(1 + t)
            have ind(S > t) <= ind(X > level)
                outcome
                case X > level
                have m*X/(m + 1) <= ln(1 + t)
                have exp(m*X/(m + 1)) <= 1 + t
            qed by tail(level), dominated-mean at X := ind(S > t); Y := ind(X > level); c := (1 + t)^(-1 - 1/m)
        have integral((1 + t)^(-1 - 1/m) for t in (0, inf)) == m by only
        qed by tails, mean-from-tails at X := S; g(t) := (1 + t)^(-1 - 1/m)
        """,
    ),
    Lemma(
        "exponential-tail-moments",
        "The p-th norm of a variable with an exponential tail is at most p, or 1.",
        f"{_TAIL}; p > 0 => expect(X^p)^(1/p) <= max(1, p)",
        """proof
        have tail: prob(X > t) <= exp(-t) for t in (0, inf)
        case p <= 1
            have integral(exp(-t) for t in (0, inf)) == 1 by only
            use mean-from-tails at g(t) := exp(-t) by tail
            use norm-from-moment at Y := X; p := 1; s := 1
            qed by lower-moment at q := 1; s := 1
        let S := exp((p - 1)*X/(p - 1 + 1)) - 1
        use exponential-tail-mean at m := p - 1 by tail
        have above: X^p <= p^p/(p - 1)*S
            outcome
            case X == 0
            have X > 0
            qed by power-below-exp at y := X/p; m := p - 1
        set c := p^p/(p - 1)
        have c > 0; c*(p - 1) == p^p by c
        have expect(c*S) <= c*(p - 1) by mean-of-multiple at X := S; s := p - 1
        have X^p <= c*S by above, c
        qed by norm-from-moment at Y := c*S; s := p
        """,
    ),
    Lemma(
        "moment-from-small-balls",
        "The p-th norm of a distance that exceeds a share r of its range with probability at most exp(-K*r^P).",
        "X random; h > 0; X in [0, h]; K > 0; P > 0; p > 0; all(prob(X > h*r) <= exp(-K*r^P) for r in (0, 1)) => "
        "expect(X^p)^(1/p) <= h*max(1, (p/P)^(1/P))/K^(1/P)",
        """proof
        let T := K*(X/h)^P; bound := h*max(1, (p/P)^(1/P))/K^(1/P); scale := h^p/K^(p/P)
        have balls: prob(X > h*r) <= exp(-K*r^P) for r in (0, 1)
        have 0 <= T <= K
        have tail: prob(T > t) <= exp(-t) for t in (0, inf)
            case t >= K
                have prob(T > t) <= 0
            let share := (t/K)^(1/P)
            have 0 < share < 1
            have ind(T > t) <= ind(X > h*share)
                outcome
                case X > h*share
                qed by power-order at x := X/h; y := share; p := P
            qed by balls(share), dominated-mean at X := ind(T > t); Y := ind(X > h*share); c := exp(-t)
        use norm: exponential-tail-moments at X := T; p := p/P by tail
        use moment: moment-from-norm at X := T; p := p/P; s := max(1, p/P) by norm
        have above: X^p <= scale*T^(p/P)
            outcome
            case X == 0
            have X > 0
        have size: scale*max(1, p/P)^(p/P) <= bound^p by only
            case p <= P
                have (p/P)^(1/P) <= 1
            have (p/P)^(1/P) >= 1
        have mean: expect(scale*T^(p/P)) <= scale*max(1, p/P)^(p/P)
            qed by moment, mean-of-multiple at X := T^(p/P); c := scale; s := max(1, p/P)^(p/P)
        qed by above, size, mean, norm-from-moment at Y := scale*T^(p/P); s := bound
        """,
    ),
    Lemma(
        "first-factors",
        "A product of n factors, of which the first m are r and the others 1.",
        "r > 0; m int >= 0; n int >= m => prod(1 - (1 - r)*ind(i <= m - 1) for i in 0..n-1) == r^m",
        """proof
        induction n
            have prod(1 - (1 - r)*ind(i <= m - 1) for i in 0..m-1) == prod(r for i in 0..m-1)
        """,
    ),
    Lemma(
        "all-miss",
        "The chance that K independent trials all fail, if each succeeds with probability at least q.",
        "X random function; K int >= 1; independent(X(k) for k in 1..K); all(X(k) in [0, 1] for k in 1..K); "
        "all(expect(X(k)) >= q for k in 1..K) => expect(prod(1 - X(k) for k in 1..K)) <= exp(-K*q)",
        """proof
        have each: 0 <= expect(1 - X(k)) <= exp(-q) for k in 1..K
            have q <= expect(X(k)) <= 1
            have expect(1 - X(k)) == 1 - expect(X(k))
        use independent-product at f(k, x) := 1 - x; m := 1; n := K; k := K; a := 1; b := K by each
        have prod(expect(1 - X(k)) for k in 1..K) <= prod(exp(-q) for k in 1..K)
            qed by only each, product-order at a(k) := expect(1 - X(k)); b(k) := exp(-q); m := 1; n := K
        """,
    ),
]
