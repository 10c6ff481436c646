"""Words near a display that may make it claim less than its formulas say. They bar a refutation, and never a proof."""

import re

from relucheck.documents.prose import GRANTING, Parsed
from relucheck.documents.sentences import Sentence
from relucheck.documents.signs import introduction
from relucheck.documents.vocabulary import any_of

_ARGUES = any_of(
    r"(?:add|appl|argu|bound|calculat|cancel|check|collect|combin|compar|complet|comput|conclu|deduc|deriv|distribut"
    r"|divid|drop|estimat|evaluat|expan|exponentiat|express|factor|group|insert|integrat|manipulat|multipl|obtain|plug"
    r"|prov|read|rearrang|reorder|rewrit|show|simplif|split|squar|substitut|subtract|sum|telescop|unroll|verif|writ)"
    r"(?:e|e[sdr]|s|ed|ing|y|ie[sd]|ying|[pm]?(?:ing|ed)|ten|d|de[sd]?|ding|sions?|ions?|ations?|ications?|ment)?",
    r"(?:direct|easi|immediate|straightforward|trivial|evident|similar|actual|final|last|precise|explicit|further)(?:ly)?",
    r"easy|indeed|fact|quick|routine|standard|basic|little|algebra(?:ic)?|arithmetic|geometric|means?|more|still|just",
    r"terms?|sides?|left(?:-hand)?|right(?:-hand)?|hand|brackets?|products?|roots?|powers?|fractions?|denominators?",
    r"numerators?|logarithms?|logs?|norms?|absolute|binomial|series|formula|rule|chain|lower|upper|third|previous",
    r"result|claim(?:ed)?|desired|required|lemma|theorem|definition|tak(?:e|ing)|put(?:ting)?|together|altogether",
    r"overall|total|out|up|into|but|however|likewise|convexity|concavity|monotonicity|linearity|equals?|reads|satisfies",
    r"triangle|cauchy\S*|schwarz|am-+gm|young|jensen|h\S*lder|bernoulli|taylor|well-known|known|classical|[a-z-]+'s|\d+",
    r"everything|see|get|seen|other|such|key|useful|main|step|steps|qed|finishes|ends|over|us|our|its|them|their|those|i\.e\.",
)
"""Words that tell how a step is made, and not where it holds."""
_CONDITION = any_of(
    r"must|soon|choice|choos\w+|chosen|construction|design|conditions?|constraints?|one of",
    r"(?<!this )(?<!that )case(?! [\w ]{0,4}[:.(]? ?\$)|(?:the|an) equation(?= :? ?#)",
    r"by (?:the |our )?(?:assumption|hypothesis)(?! @| that| \$)|from some|#\d+ impl(?:y|ies)",
    r"derivative|values|induction hypothesis",
)
"""With one of these, a display may be a condition, or follow from one that is nowhere a formula."""
_NARROWS = any_of(
    r"(?:non-?)?(?:positive|negative|zero)|odd|even|unit|orthogonal|base case|suffices|restrict\w*|contrapos\w+",
    r"(?:suppose|assume|if) not|negat(?:e|ing|ion)|otherwise|cannot be|impossible",
)
_NARROWS_ALL = any_of(
    r"all (?:\S+ ){1,5}are (?:assumed to be )?(?:non-?)?(?:positive|negative|integers)",
    r"only consider|consider only|of characteristic",
)
_VARIES = any_of("line to line|place to place|each (?:occurrence|appearance)")
CONSTANTS = frozenset("CcKM")
"""Letters for constants that are only claimed to exist."""
CASE = re.compile(r"\bcase\b", re.IGNORECASE)
"""In the title of a theorem or a section, it may stand for a hypothesis."""


def of_display(sentence: Sentence, parsed: Parsed) -> str:
    """Why the displays of a sentence may not be claimed for all values. It is empty only if each word is known."""
    odd = (word for clause in parsed.clauses if clause.role not in (*GRANTING, "reason") for word in clause.odd)
    if word := next((word for word in odd if not _ARGUES.fullmatch(word)), None):
        return f'the word "{word}" is not understood'
    if found := _CONDITION.search(sentence.text):
        return f'the text says "{re.sub(r"#[0-9]+ ", "", found[0])}"'
    for inline in sentence.inlines(sentence.text):
        if re.search(r"\\(?:to|rightarrow|downarrow|uparrow)(?![a-z])", inline.tex) and not re.search(
            ":|colon", inline.tex
        ):
            return f"it may be meant only as ${inline.tex}$"
    return ""


def loose_conditions(parsed: Parsed) -> list[str]:
    """Those that govern no formula, as in "this holds for x > 0"."""
    used = {condition for clause in parsed.clauses for said in clause.said for condition in said.conditions}
    return [condition.tex for condition in parsed.conditions if condition not in used]


def late_constants(sentence: Sentence) -> set[str]:
    """After a display, "where C > 0" says that there is such a constant."""
    found = map(introduction, (x.tex for x in sentence.inlines(re.sub(r"^[^#]*", "", sentence.text))))
    is_general = re.search(r"#\d+ (?:\w+ |, )*for (?:all|any|every|each)", sentence.text)
    return {s.letter for x in found if x.relation != "=" and not is_general for s in x.subjects} & CONSTANTS


def of_sequel(sentence: Sentence) -> str:
    """The words with which a sentence may narrow the later ones of its proof or its section."""
    found = _NARROWS.search(sentence.text) if not sentence.inlines(sentence.text) else None
    return f'the text says "{found[0]}"' if found else ""


def of_document(sentence: Sentence) -> tuple[frozenset[str] | None, str]:
    """The letters that a sentence may narrow for good, or None for all, and its words."""
    if found := _VARIES.search(sentence.text):
        return CONSTANTS, f'a constant may change: the text says "{found[0]}"'
    found = _NARROWS_ALL.search(sentence.text)
    return (None, f'the text says "{found[0]}"') if found else (frozenset(), "")
