"""A page on gradient descent, in every dimension. Run it with `relucheck run examples/general_lemmas.py`.

x is the present point, z a minimiser, g the gradient at x, and h the step size.
"""

from relucheck import Paper

paper = Paper("descent", "Gradient descent converges linearly")

paper.claim(
    "lemma-1",
    """d int >= 1; x, z, g in R^d; h >= 0; mu real; L real; norm2(g)^2 <= L^2*norm2(x - z)^2;
    dot(g, x - z) >= mu*norm2(x - z)^2 => norm2(x - h*g - z)^2 <= (1 - 2*h*mu + h^2*L^2)*norm2(x - z)^2""",
    says="One step shrinks the squared distance to the minimiser by a fixed factor.",
    control=("- 2*h*mu", "- 3*h*mu"),
)
paper.claim(
    "lemma-2",
    "r function; n int >= 0; c in [0, 1]; r(0) >= 0; all(r(k + 1) <= (1 - c)*r(k) for k in 0..n-1)"
    " => r(n) <= (1 - c)^n*r(0) <= exp(-c*n)*r(0)",
    says="A sequence that loses the share `c` in each step decays exponentially.",
    hints=["1: use contraction at q := 1 - c"],
    control=("exp(-c*n)", "exp(-2*c*n)"),
)
paper.claim(
    "theorem-3",
    "D function; T int >= 0; 0 < mu <= L; D(0) >= 0; all(D(t + 1) <= (1 - mu^2/L^2)*D(t) for t in 0..T-1)"
    " => D(T) <= exp(-T*mu^2/L^2)*D(0)",
    says="With `h = mu/L^2`, the squared distance `D(T)` after `T` steps is exponentially small.",
    uses="lemma-2",
)

NOISY = "D random; n int >= 0; c > 0; eps > 0; D >= 0; expect(D) <= exp(-c*n) => "
paper.claim(
    "corollary-4/as-drafted",
    NOISY + "prob(D >= eps) <= expect(D)/eps <= eps*exp(-c*n)",
    says="With random steps, the draft passes from the mean to a tail. It multiplies by `eps` where it should divide.",
    expected="refuted",
    repair="corollary-4",
)
paper.claim(
    "corollary-4",
    NOISY + "prob(D >= eps) <= expect(D)/eps <= exp(-c*n)/eps",
    says="The first link is Markov's inequality, and the second is the hypothesis.",
    hints=["1: use markov at X := D; t := eps"],
    control=("D >= 0; ", ""),
)
