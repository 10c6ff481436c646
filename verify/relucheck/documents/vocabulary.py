"""The English that is understood. Each pattern matches words in lower case, with one space between them."""

import re


def any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w'-])(?:{'|'.join(patterns)})(?![\w'-])")


_NEXT = r"(?= (?:(?:any|an?|some|arbitrary) )*[$#]\d)"

CUES = {
    "void": any_of(
        "if and only if|if , and only if|only if|iff|even if|as if|only when|only for",
        r"one of the (?:\w+ )?(?:conditions|inequalities|assumptions|alternatives|following(?! \w+s ,))",
    ),
    "filler": any_of(
        "let us|let's|as follows|as well as|(?:be )?(?:a )?probability space|such as|in (?:this|that) case"
    ),
    "some": any_of("there (?:exists?|is|are)|for (?:some|a suitable|an?(?= constant| universal| absolute))"),
    "all": any_of(
        "for (?:all|any|every|each)(?: of)?|given any|for" + _NEXT + "|(?:in|over|at) (?:all|any|every|each)",
        r"for(?= (?:general|larger|smaller|other) \$)",
    ),
    "if": any_of("if|when|whenever|provided|[as][so] long as|once|in (?:the )?case(?: where| when| of)?"),
    "assume": any_of(
        "assum(?:e|ing)|suppos(?:e|ing)|(?:we )?require",
        "under the (?:assumptions?|conditions?|hypothesis)(?= that| [$#])",
        r"case(?: \w{1,3})?(?: [:.(])?" + _NEXT,
    ),
    "given": any_of(
        "let(?:ting)?|fix(?:ing)?|defin(?:e|ing)|denot(?:e|ing)|(?:defined|given) (?:as|by|to be)(?= :? ?#)",
        "(?:set(?:ting)?|put(?:ting)?|tak(?:e|ing)|choos(?:e|ing)|pick(?:ing)?|consider|given|select)" + _NEXT,
        r"(?:writ(?:e|ing)|plug(?:ging)? in|substituting)(?= \$\d)|(?:we )?(?:set|put)(?= :? ?#)",
    ),
    "where": any_of("where|here"),
    "reason": any_of(
        "since|because|using|uses?|used|by|from|due to|owing to|thanks to|noting|recalling|observing",
        r"the (?:facts?|assumptions?|hypothesis) that|as(?= \$\d)",
    ),
    "then": any_of("then|hence|thus|therefore|consequently|so(?! that)|whence|which|in particular"),
    "claim": any_of(
        "(?:we|one) (?:\\w+ ){0,2}?(?:have|has|gets?|obtains?|finds?|sees?|deduce|conclude|know|arrive|infer|compute)",
        "it (?:\\w+ )?(?:holds|follows)|(?:note|notice|observe|recall)(?: that)?|clearly|obviously",
        "impl(?:y|ies|ying)|(?:show|prove|yield|give|mean)s|(?:ensure|assure|demonstrate|establish|guarantee)[se]?s?",
        "yield(?:ing)?|giv(?:e|ing)|leads? to|becomes|to (?:get|obtain)",
    ),
    "aim": any_of("(?:to|we|will|now|first|next|shall|us) (?:show|prove|claim|verify|check|argue)"),
}
"""What begins a clause, or a list of conditions."""

RESTRICTS = any_of(
    r"(?:such|so) that|s\.t\.|with|(?:which )?satisf(?:y|ies|ying)|subject to|obeys?",
    r"(?:i\.e\.|that is|namely)(?: ,)?|in the sense that|meaning(?: that)?",
)
NAMES_AN_INDEX = any_of("(?:time )?(?:step|iteration|round|time|index|indice|layer|point|input|size|dimension)s?")
COLLECTS = any_of(
    "events?|sets?|number|indicator|probability|class|collection|family|space|region|ball|fraction|proportion|those"
)
"""After "let A be the event that", a formula describes A and need not hold."""
QUALIFIES = re.compile(
    r"(?:, )?(?:holds? )?(?:(?:for|at) "
    r"(?!all |any |every |each |some |time \$|\$|an? |simplicity|brevity|convenience|short)"
    r"|on (?:the |an |this |some )?(?:\S+ )?(?:event|set|average)|outside|near|after|until|eventually|infinitely"
    r"|in expectation|(?:with|in) (?:\w+ )?probability|w\.h?\.?p\.|almost everywhere|a\.e\.)"
)
"""After a formula, these words say that it holds only in part."""
IN_PART = any_of(r"after|until|eventually|infinitely|w\.h?\.?p\.")
"""The same, between "assume" and the formula."""
WITHDRAWS = re.compile(
    r"(?:do(?:es)? not|(?:is|are) (?:not (?:true|satisfied|met|valid)|impossible)|impl(?:ies|y)"
    r"|(?:, )?up to|in (?:distribution|law)|in the \w+ order) "
)
"""After a formula, these words say that it is not assumed as it stands."""
IS_SHARP = any_of(r"(?:with|and|where|,|;) equality|\S+ (?:attained|achieved|tight|sharp|worst)")
"""What follows tells where a bound is attained, and not where it holds."""
DENIES = any_of(
    r"not|no|never|cannot|\w+n't|or|either|neither|nor|unless|except|whether|without(?! loss)|false|wrong|incorrect\w*",
    r"fail\w*|violat\w*|would|might|could|should|hope|wish|wants?|like|needs?|suffices?|sufficient|enough|remains",
    r"goal|try|instead|rather|equivalent\w*|solv\w+|e\.g\.|example|instance|say|vs|conjectur\w+|tempting|naive\w*|vice",
)
"""With one of these, a clause does not say that its formulas hold."""
HEDGES = any_of(
    r"probability(?! space)|w\.h?\.?p\.|events?|sufficiently|large|small|larger|smaller|asymptotic\w*|eventually|limit",
    r"approximat\w+|roughly|informal\w*|heuristic\w*|up to|ignor\w+|neglect\w*|typical\w*|mod|modulo|convention",
    r"regime|order|false|wrong|incorrect\w*|mistake\w*|erroneous\w*|impossible|absurd|abus\w+|complex|imaginary",
)
"""With one of these, a sentence may claim less than its formulas say."""
UPSETS = any_of(r"contradict\w*|contrary|absurd\w*|generality|w\.?l\.?o\.?g\.?|rescal\w+|normali[sz]\w+|symmetry")
"""A proof with one of these may rest on an assumption that is nowhere a formula."""
INEXACT = any_of(
    r"approximat\w+|roughly|informal\w*|heuristic\w*|up to|neglect\w*|mod|modulo|convention|order|limit|asymptotic\w*",
    r"false|wrong|incorrect\w*|mistake\w*|erroneous\w*|impossible|absurd|abus\w+|complex|imaginary",
)
"""The hedges under which even an equation may not be meant exactly."""
STANDS = any_of("throughout|always (?:assume|suppose)|henceforth|hereafter|from now on|sequel|what follows|the paper")
LASTS = any_of(r"generality|w\.?l\.?o\.?g\.?|(?:rest|remainder) of|this (?:section|chapter|subsection|proof)")
SETS_UP = re.compile(r"notation|set-?up|setting|assumptions|formulation|preliminar", re.IGNORECASE)
"""A heading under which signs are introduced for the sections that follow."""
ITERATES = any_of(r"updat\w+|iterat\w+|recursi\w+|algorithm|method|scheme|descent|sgd")
"""In such a sentence, a display `x_{t+1} = ...` defines the sequence."""
ALTERNATIVES = any_of(
    "(?<!this )(?<!that )(?:sub)?cases?|settings|setups|regimes?|scenarios|situations|examples|instances?",
    "possibilities|alternatives|options|variants|choices|types|kinds|ways|dichotomy|separately|distinguish",
)
"""In the sentence before a list, or in the one before that, these say that its items need not hold together."""
SELECTS = any_of(r"one|either|(?:any|some) of|^(?!.*(?:assum|suppos)).*\w here(?=\W*$)")
"""So do these, in the sentence before the list."""
JOINT = any_of(
    "conditions?|assumptions?|hypothes[ie]s|propert(?:y|ies)|inequalities|bounds|notation|are|is|be|satisfied|met|true",
    "fulfilled|below|make|parameters?|constants?|functions?|numbers?|sequences?",
)
"""The further words with which a sentence may lay down all the items of a list."""
RIVAL_ITEM = re.compile(r"^\W*(?:or|either|alternatively|otherwise|(?:sub)?case)\b|\bor\W*$")
BEGINS_CASE = any_of("cases?|first|now|next|second|finally|lastly")
ENDS_CASE = any_of(
    r"(?<!this )cases?|otherwise|else|conversely|similarly|likewise|other hand|in general",
    r"combin\w+|altogether|together",
    r"overall|either|both|summar\w+|remains|step|induction|contradict\w*",
    r"impossible|absurd|if not|fails|are done|nothing to (?:prove|show)",
)
EXPLAINS = re.compile(
    r"(?:\( )?(?:here|where|this (?:holds|needs|requires|is (?:valid|true))"
    r"|(?:in|for) the (?:\w+ ){1,3}(?:step|line|(?:in)?equality)"
    r"|the (?:\w+ ){1,3}(?:steps?|lines?|(?:in)?equalit(?:y|ies)) (?:\w+ )?(?:is|are|use|follow|hold))"
)
"""A sentence that begins like this belongs to the display before it."""
POINTS_BACK = any_of(r"steps?|lines?|(?:in)?equalit(?:y|ies)|equation|first|second|third|last|final|@\d+")
BORROWS = any_of("assumptions?|conditions?|setting|hypothes[ei]s|notation|setup")
PREDICATES = any_of("is|are|be|has|have|denotes?|lies?|belongs?|satisf(?:y|ies)|takes?|equals?")
EUCLIDEAN = re.compile(r"(?<!non-)euclidean|standard (?:norm|inner)|\\ell[_^]\{?2|l2|2-norm", re.IGNORECASE)
OTHER_NORM = re.compile(
    r"\b(?:an?|any|some|arbitrary|general|non-euclidean|max\w*|sup\w*)[ -]norm|\\ell[_^]\{?(?:[1p]|\\inf)"
)
BINARY_LOGARITHM = re.compile(
    r"binary logarithm|(?:\blog|\\log)\w* (?:\S+ ){0,8}base[ -](?:2|two)\b|base[ -](?:2|two) log"
)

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

ABBREVIATIONS = any_of(r"(?:[a-z]\.){2,}|(?:eqs?|eqn|cf|resp|thm|lem|prop|sec|fig|def|al|etc|vs|approx|ineq|cor|no)\.")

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
TRAITS = {
    "complex": r"complex(?:-valued| numbers?| vectors?| matri\w+)?(?= [,.;]| and| with| such)|quaternions?"
    r"|elements? of (?:an?|the) (?:group|ring|algebra)",
    "matrix": r"(?:symmetric|hermitian|definite|semi-?definite|psd|invertible)(?= [,.;]| and| with| such)"
    r"|(?:linear|bounded|compact|self-adjoint) operators?",
    "operator": r"(?<!linear )(?<!bounded )(?<!compact )(?<!adjoint )operators?",
    "random": r"uniform(?= on| over| in)|uniformly(?= [,.;]| distributed| at)|random(?! (?:sample|matri))|drawn|sampled"
    r"|distributed|stopping times?|rademacher(?! complex)|bernoulli|(?:gaussian|normal)(?= [,.;]| and| with| noise)",
}
"""What "let $x$ be ..." may say of a sign, so that it is no real number, or no constant."""
NEUTRAL = "real(?:-valued)?|strictly|arbitrary|fixed|given|two|three"
