"""The English that is understood. Each pattern matches words in lower case, with one space between them."""

import re


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w'-])(?:{'|'.join(patterns)})(?![\w'-])")


_NEXT = r"(?= (?:(?:any|an?|some|arbitrary) )*[$#]\d)"

CUES = {
    "void": _any("if and only if|if , and only if|only if|iff|even if|as if|only when|only for"),
    "filler": _any("let us|let's|as follows|as well as|(?:be )?(?:a )?probability space|such as|in (?:this|that) case"),
    "some": _any("there (?:exists?|is|are)|for (?:some|a suitable|an?(?= constant| universal| absolute))"),
    "all": _any("for (?:all|any|every|each)(?: of)?|given any|for" + _NEXT + "|(?:in|over|at) (?:all|any|every|each)"),
    "if": _any("if|when|whenever|provided|[as][so] long as|once|in (?:the )?case(?: where| when| of)?"),
    "assume": _any(
        "assum(?:e|ing)|suppos(?:e|ing)|(?:we )?require",
        "under the (?:assumptions?|conditions?|hypothesis)(?= that| [$#])",
        r"case(?: \w{1,3})?(?: [:.(])?" + _NEXT,
    ),
    "given": _any(
        "let(?:ting)?|fix(?:ing)?|defin(?:e|ing)|denot(?:e|ing)|(?:defined|given) (?:as|by|to be)(?= :? ?#)",
        "(?:set(?:ting)?|put(?:ting)?|tak(?:e|ing)|choos(?:e|ing)|pick(?:ing)?|consider|given|select)" + _NEXT,
        r"(?:writ(?:e|ing)|plug(?:ging)? in|substituting)(?= \$\d)|(?:we )?(?:set|put)(?= :? ?#)",
    ),
    "where": _any("where|here"),
    "reason": _any(
        "since|because|using|uses?|used|by|from|due to|owing to|thanks to|noting|recalling|observing",
        r"the (?:facts?|assumptions?|hypothesis) that|as(?= \$\d)",
    ),
    "then": _any("then|hence|thus|therefore|consequently|so(?! that)|whence|which|in particular"),
    "claim": _any(
        "(?:we|one) (?:\\w+ ){0,2}?(?:have|has|gets?|obtains?|finds?|sees?|deduce|conclude|know|arrive|infer|compute)",
        "it (?:\\w+ )?(?:holds|follows)|(?:note|notice|observe|recall)(?: that)?|clearly|obviously",
        "impl(?:y|ies|ying)|(?:show|prove|yield|give|mean)s|(?:ensure|assure|demonstrate|establish|guarantee)[se]?s?",
        "yield(?:ing)?|giv(?:e|ing)|leads? to|becomes|to (?:get|obtain)",
    ),
    "aim": _any("(?:to|we|will|now|first|next|shall|us) (?:show|prove|claim|verify|check|argue)"),
}
"""What begins a clause, or a list of conditions."""

RESTRICTS = _any(
    r"(?:such|so) that|s\.t\.|with|(?:which )?satisf(?:y|ies|ying)|subject to|obeys?",
    r"(?:i\.e\.|that is|namely)(?: ,)?|in the sense that|meaning(?: that)?",
)
NAMES_AN_INDEX = _any("(?:time )?(?:step|iteration|round|time|index|indice|layer|point|input|size|dimension)s?")
COLLECTS = _any("events?|sets?|number|indicator|probability|class|collection|family|space|region|ball|fraction|those")
"""After "let A be the event that", a formula describes A and need not hold."""
DENIES = _any(
    r"not|no|never|cannot|\w+n't|or|either|neither|nor|unless|except|whether|without(?! loss)|false|wrong|incorrect\w*",
    r"fail\w*|violat\w*|would|might|could|should|hope|wish|wants?|like|needs?|suffices?|sufficient|enough|remains",
    r"goal|try|instead|rather|equivalent\w*|solv\w+|e\.g\.|example|instance|say|vs|conjectur\w+|tempting|naive\w*|vice",
)
"""With one of these, a clause does not say that its formulas hold."""
HEDGES = _any(
    r"probability(?! space)|w\.h?\.?p\.|events?|sufficiently|large|small|larger|smaller|asymptotic\w*|eventually|limit",
    r"approximat\w+|roughly|informal\w*|heuristic\w*|up to|ignor\w+|neglect\w*|typical\w*|mod|modulo|convention",
    r"regime|order|false|wrong|incorrect\w*|mistake\w*|erroneous\w*|impossible|absurd|abus\w+|complex|imaginary",
)
"""With one of these, a sentence may claim less than its formulas say."""
UPSETS = _any(r"contradict\w*|contrary|absurd\w*|generality|w\.?l\.?o\.?g\.?|rescal\w+|normali[sz]\w+|symmetry")
"""A proof with one of these may rest on an assumption that is nowhere a formula."""
INEXACT = _any(
    r"approximat\w+|roughly|informal\w*|heuristic\w*|up to|neglect\w*|mod|modulo|convention|order|limit|asymptotic\w*",
    r"false|wrong|incorrect\w*|mistake\w*|erroneous\w*|impossible|absurd|abus\w+|complex|imaginary",
)
"""The hedges under which even an equation may not be meant exactly."""
STANDS = _any("throughout|always (?:assume|suppose)|henceforth|hereafter|from now on|sequel|what follows|the paper")
LASTS = _any(r"generality|w\.?l\.?o\.?g\.?|(?:rest|remainder) of|this (?:section|chapter|subsection|proof)")
SETS_UP = re.compile(r"notation|set-?up|setting|assumptions|formulation|preliminar", re.IGNORECASE)
"""A heading under which signs are introduced for the sections that follow."""
ITERATES = _any(r"updat\w+|iterat\w+|recursi\w+|algorithm|method|scheme|descent|sgd")
"""In such a sentence, a display `x_{t+1} = ...` defines the sequence."""
BEGINS_CASE = _any("cases?|first|now|next|second|finally|lastly")
ENDS_CASE = _any(
    r"(?<!this )cases?|otherwise|else|conversely|similarly|likewise|other hand|in general",
    r"combin\w+|altogether|together",
    r"overall|either|both|summar\w+|remains|step|induction|contradict\w*",
)
EXPLAINS = re.compile(
    r"(?:\( )?(?:here|where|this (?:holds|is (?:valid|true))|(?:in|for) the (?:\w+ ){1,3}(?:step|line|(?:in)?equality)"
    r"|the (?:\w+ ){1,3}(?:steps?|lines?|(?:in)?equalit(?:y|ies)) (?:\w+ )?(?:is|are|use|follow|hold))"
)
"""A sentence that begins like this belongs to the display before it."""
POINTS_BACK = _any(r"steps?|lines?|(?:in)?equalit(?:y|ies)|equation|first|second|third|last|final|@\d+")
BORROWS = _any("assumptions?|conditions?|setting|hypothes[ei]s|notation|setup")
PREDICATES = _any("is|are|be|has|have|denotes?|lies?|belongs?|satisf(?:y|ies)|takes?|equals?")
EUCLIDEAN = re.compile(r"(?:euclidean|standard|\\ell_\{?2\}?\S*|l2|2-norm)", re.IGNORECASE)

PLAIN = frozenset(
    [
        "a",
        "an",
        "the",
        "and",
        "that",
        "be",
        "is",
        "are",
        "all",
        "any",
        "every",
        "each",
        "also",
        "now",
        "further",
        "furthermore",
        "moreover",
        "additionally",
        "addition",
        "in",
        "we",
        "it",
        "one",
        "this",
        "these",
        "following",
        "follows",
        "holds",
        "hold",
        "true",
        "valid",
        "statement",
        "statements",
        "inequality",
        "inequalities",
        "identity",
        "identities",
        "equality",
        "equation",
        "bound",
        "bounds",
        "estimate",
        "estimates",
        "arbitrary",
        "fixed",
        "given",
        "first",
        "next",
        "second",
        "finally",
        "of",
        "to",
        "us",
        "will",
        "can",
        "always",
        "simple",
        "elementary",
        "simply",
        "as",
        "both",
        "there",
        "here",
        "above",
        "below",
        "again",
        "well",
        "by",
        "throughout",
        "proof",
        "let",
        "two",
        "three",
        "some",
        "values",
        "value",
        "under",
        "assumption",
        "assumptions",
        "setting",
        "have",
        "has",
        "for",
        "brevity",
        "convenience",
        "notation",
        "case",
        "shorthand",
        "short",
        ",",
        ".",
        ":",
        ";",
        "(",
        ")",
    ]
)
"""Words that restrict nothing."""

ABBREVIATIONS = _any(r"(?:[a-z]\.){2,}|(?:eqs?|eqn|cf|resp|thm|lem|prop|sec|fig|def|al|etc|vs|approx|ineq|cor|no)\.")

ADJECTIVES = {
    "positive": "> 0",
    "non-?negative": r"\ge 0",
    "negative": "< 0",
    "non-?positive": r"\le 0",
    "non-?zero": r"\ne 0",
    "natural": r"\in \mathbb{N}",
}
NOUNS = {
    r"random variables?": "random",
    r"integers?": "integer",
    r"(?:numbers?|reals|scalars?|constants?|parameters?|real(?! [a-z]))": "number",
    r"vectors?": "vector",
    r"matri(?:x|ces)": "matrix",
    r"(?:functions?|maps?)": "function",
    r"(?:sub)?sets?": "set",
}
NEUTRAL = "real(?:-valued)?|strictly|arbitrary|fixed|given|two|three"
