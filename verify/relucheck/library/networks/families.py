"""The entries of any number of networks in parallel, if these are equally wide."""

from relucheck.library.lemma import Lemma
from relucheck.library.networks.notation import FAMILY

_FIRST = "G(r) := parallel(F(t) for t in 0..r-1)"
_ROWS = "m int >= 1; all(width(F(t), k) == m for t in 0..n-1)"
_COLUMNS = "w int >= 1; all(width(F(t), k - 1) == w for t in 0..n-1)"
_ROW = "i in 0..width(C, k)-1; u in 0..n-1; m*u <= i < m*u + m"
_DEPTHS = "have depths: depth(F(t)) == depth(F(0)) for t in 0..n-1"
_WEIGHT = "ifelse(w*u <= j, ifelse(j < w*u + w, matrix(F(u), k)[i - m*u, j - w*u], 0), 0)"
_START = f"""proof
        let {_FIRST}
        {_DEPTHS}
        have rows: width(F(t), k) == m for t in 0..n-1
        have k <= depth(F(0)) by family-depth
        have k <= depth(F(u)) == depth(F(0)) by depths(u)
        have width(F(u), k) == m by rows(u)"""

LEMMAS = [
    Lemma(
        "family-part",
        "If networks in parallel have the same width in some layer, then r of them have r times that width.",
        f"{FAMILY}; {_FIRST}; k in 0..depth(F(0)); {_ROWS}; r in 1..n "
        "=> depth(G(r)) == depth(F(0)); width(G(r), k) == m*r",
        f"""proof
        {_DEPTHS}
        have rows: width(F(t), k) == m for t in 0..n-1
        have depth(F(t)) == depth(F(0)) for t in 0..r-1 by only depths(t)
        use family-depth at n := r
        use family-width at n := r
        use same-terms at a(t) := width(F(t), k); b(t) := m; m := 0; n := r - 1 by rows
        """,
    ),
    Lemma(
        "family-next-bias",
        "One more network in parallel puts its biases after those of the others.",
        f"{FAMILY}; {_FIRST}; k in 1..depth(F(0)); {_ROWS}; r in 1..n-1; i in 0..m*r+m-1 "
        "=> bias(G(r + 1), k)[i] == ifelse(i < m*r, bias(G(r), k)[i], bias(F(r), k)[i - m*r])",
        f"""proof
        {_DEPTHS}
        have rows: width(F(t), k) == m for t in 0..n-1
        have depth(F(t)) == depth(F(0)) for t in 0..r by only depths(t)
        have k <= depth(F(r)) == depth(F(0)) by depths(r)
        have width(F(r), k) == m by rows(r)
        have depth(F(t)) == depth(F(0)) for t in 0..r-1 by only depths(t)
        have k <= depth(G(r)) == depth(F(0)) by family-part
        have width(G(r), k) == m*r by family-part
        set P := G(r)
        rewrite G(r + 1) == parallel(G(r), F(r)) by family-next at n := r + 1
        rewrite G(r) == P by P
        have k <= depth(parallel(P, F(r)))
        have width(parallel(P, F(r)), k) == m*r + m
        case i < m*r
        """,
    ),
    Lemma(
        "family-next-weight",
        "One more network in parallel adds a block to the diagonal.",
        f"{FAMILY}; {_FIRST}; k in 1..depth(F(0)); {_ROWS}; {_COLUMNS}; r in 1..n-1; i in 0..m*r+m-1; j in 0..w*r+w-1 "
        "=> matrix(G(r + 1), k)[i, j] == ifelse(i < m*r, ifelse(j < w*r, matrix(G(r), k)[i, j], 0), "
        "ifelse(j < w*r, 0, matrix(F(r), k)[i - m*r, j - w*r]))",
        f"""proof
        {_DEPTHS}
        have rows: width(F(t), k) == m for t in 0..n-1
        have columns: width(F(t), k - 1) == w for t in 0..n-1
        have depth(F(t)) == depth(F(0)) for t in 0..r by only depths(t)
        have k <= depth(F(r)) == depth(F(0)) by depths(r)
        have width(F(r), k) == m; width(F(r), k - 1) == w by rows(r), columns(r)
        have depth(F(t)) == depth(F(0)) for t in 0..r-1 by only depths(t)
        have k <= depth(G(r)) == depth(F(0)) by family-part
        have width(G(r), k) == m*r by family-part
        have width(G(r), k - 1) == w*r by family-part at k := k - 1; m := w
        set P := G(r)
        rewrite G(r + 1) == parallel(G(r), F(r)) by family-next at n := r + 1
        rewrite G(r) == P by P
        have k <= depth(parallel(P, F(r)))
        have width(parallel(P, F(r)), k) == m*r + m; width(parallel(P, F(r)), k - 1) == w*r + w
        use parallel-weight at Q := F(r)
        rewrite width(P, k) == m*r
        rewrite width(P, k - 1) == w*r
        case i < m*r
            case j < w*r
        case j < w*r
        """,
    ),
    Lemma(
        "family-bias",
        "The biases of equally wide networks in parallel stand one after the other.",
        f"{FAMILY}; k in 1..depth(C); {_ROWS}; {_ROW} => bias(C, k)[i] == bias(F(u), k)[i - m*u]",
        f"""{_START}
        have each: bias(G(r + 1), k)[i] == bias(F(u), k)[i - m*u] for r in u..n-1
            induction before: r
                case u < 1
                    have depth(F(t)) == depth(F(0)) for t in 0..u by only depths(t)
                    rewrite G(u + 1) == F(0) by family-first at n := u + 1
                    rewrite u == 0
                    qed
                use family-next-bias at r := u
            have m*u <= m*r
            use family-next-bias at r := r + 1
        qed by each(n - 1)
        """,
    ),
    Lemma(
        "family-weight",
        "The matrices of equally wide networks in parallel form a block diagonal.",
        f"{FAMILY}; k in 1..depth(C); {_ROWS}; {_COLUMNS}; {_ROW}; j in 0..width(C, k - 1)-1 "
        f"=> matrix(C, k)[i, j] == {_WEIGHT}",
        f"""{_START}
        have columns: width(F(t), k - 1) == w for t in 0..n-1
        have width(F(u), k - 1) == w by columns(u)
        have j < w*n by family-part at k := k - 1; m := w; r := n
        set block(c) := ifelse(w*u <= c, ifelse(c < w*u + w, matrix(F(u), k)[i - m*u, c - w*u], 0), 0) for c in Z
        have each: all(matrix(G(r + 1), k)[i, c] == block(c) for c in 0..w*r+w-1) for r in u..n-1
            induction before: r
                fix c
                case u < 1
                    have depth(F(t)) == depth(F(0)) for t in 0..u by only depths(t)
                    rewrite G(u + 1) == F(0) by family-first at n := u + 1
                    use block(c)
                    rewrite u == 0
                    qed
                use family-next-weight at r := u; j := c
                qed by block(c)
            fix c
            have m*u <= m*r; w*u <= w*r
            use family-next-weight at r := r + 1; j := c
            case c < w*r + w
                qed by before(c)
            have block(c) == 0 by block(c)
        have matrix(C, k)[i, j] == block(j) by each(n - 1, j)
        use block(j)
        case j < w*u
        case w*u + w <= j
        """,
    ),
]
