r"""The phrases in which the sciences declare things: `f is L-smooth`, `repeated indices are summed`.

Each row is a pattern and the property that it states. A group in a pattern is a formula, which becomes a
further argument of the property. The rows serve both assumptions, whose formulas are LaTeX without spaces,
and prose, whose formulas have been replaced by one character each.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from functools import cache

from verify.core.notations import COORDINATE_SYSTEMS, TRAITS
from verify.core.terms import Term

_FORMULA = r"([^\s,.;是为的且和，-]+)"
_CONSTANT = rf"(?:with|for)(?: \w+){{0,3}}? (?:parameter|modulus|constant) {_FORMULA}"
_OF_NO_SET = r"(?! (?:sets?|subsets?|hulls?|combinations?|cones?|domains?|regions?|poly\w+|bod\w+|problems?))"
_ELLIPTIC = "complete elliptic integral of the"
# What follows `is`, or stands before the symbol. Where rows overlap the earlier wins.
PREDICATES = {
    rf"{_FORMULA} ?- ?(?:strongly[- ]convex|强凸)": "strongly_convex",
    rf"strongly[- ]convex(?: function)? {_CONSTANT}": "strongly_convex",
    rf"{_FORMULA} ?- ?(?:(?:lipschitz[- ])?smooth|lipschitz(?:[- ]continuous)? gradients?|光滑)": (
        "lipschitz_gradient"
    ),
    rf"{_FORMULA} ?- ?lipschitz(?:[- ]continuous)?": "lipschitz",
    rf"lipschitz(?:[- ]continuous)?(?: function)? {_CONSTANT}": "lipschitz",
    r"(?:quasi|log|non|pseudo|weakly)[- ]?con(?:vex|cave)|[非拟][凸凹]": "function",
    r"(?:non-?empty )?(?:closed,? (?:and )?)?convex(?: and closed)? (?:sub)?set": "",
    r"(?:strictly|strongly)[- ]convex|[严]格凸|强凸": "strictly_convex",
    r"strictly concave": "strictly_concave",
    rf"convex{_OF_NO_SET}|凸函数|凸的": "convex",
    rf"concave{_OF_NO_SET}|凹函数|凹的": "concave",
    r"strictly (?:monoton\w+ )?increasing|严格(?:单调)?递?增": "increasing",
    r"strictly (?:monoton\w+ )?decreasing|严格(?:单调)?递?减": "decreasing",
    r"non-?increasing|单调不增": "nonincreasing",
    r"non-?decreasing|单调不减": "nondecreasing",
    r"(?:monoton\w+ )?increasing|单调递?增": "increasing",
    r"(?:monoton\w+ )?decreasing|单调递?减": "decreasing",
    rf"{_FORMULA}-periodic": "periodic",
    rf"periodic(?: function)? (?:with|of) period {_FORMULA}": "periodic",
    r"bounded(?! (?:above|below|by|away|from))": "bounded",
    r"schwartz|rapidly (?:decaying|decreasing)|compactly supported": "decaying",
    r"causal": "causal",
    r"scalar (?:field|potential)s?|标量场": "scalar_field",
    r"vector (?:field|potential)s?|[向矢]量场": "vector_field",
    r"laplacian|laplace operator": "laplace_operator",
    r"levi[- ]civita(?: symbol| tensor)?|permutation symbol|kronecker delta": "",
    **{rf"(?:plane )?{system}(?: polar)? coordinates": system for system in COORDINATE_SYSTEMS},
    r"(?:components of \S+ along the|the) unit vectors|position vector|(?:minkowski )?metric(?: tensor)?": "",
    r"dirac(?:'s)? delta(?: function| distribution)?|(?:unit )?impulse": "dirac_delta",
    r"heaviside(?: unit)?(?: step)?|unit step|step function|单位阶跃": "heaviside",
    rf"(?:laplace|fourier|z)[- ]transform of {_FORMULA}": "transform",
    rf"{_ELLIPTIC} first kind": "elliptic_k",
    rf"{_ELLIPTIC} second kind": "elliptic_e",
    r"(?:with|of|in the) modulus \S+": "elliptic_modulus",
    r"(?:with|of|in the) parameter \S+": "elliptic_parameter",
    rf"(?:euclidean |orthogonal |metric )?projection onto {_FORMULA}": "projection",
    r"(?:bosonic )?(?:annihilation|lowering) operator": "annihilation",
    r"pauli (?:matri(?:x|ces)|operators?)": "pauli",
    r"(?:normali[sz]ed )?(?:number|fock) states?": "",
    r"normali[sz]ed(?: states?)?": "normalised",
    r"identity(?: operator| matrix)?$": "identity",
    r"unitary operators?": "unitary",
    r"(?:linear )?operators?$": "operator",
    r"(?:(?:twice|continuously|infinitely) )*(?:smooth|differentiable)(?! in)": "function",
    r"of exponential order|with non-?zero partial derivatives|(?:absolutely |square[- ])?integrable": "",
}
# Whole statements. The first group is the subject, unless the property is one of `_IMPERSONAL`.
STATEMENTS = {
    r"(?:the )?(?:einstein(?:'s)? summation|einstein (?:notation|convention)|summation convention)"
    r"(?: convention)?|爱因斯坦求和|求和约定": "summation",
    r"(?:repeated|dummy) indices are (?:implicitly )?summed(?: over)?": "summation",
    r"indices are raised and lowered with .*|\S+ is (?:the )?convolution(?! on)": "",
    r"\S+ is (?:the )?convolution on the (?:real )?line": "full_convolution",
    r"the entries of \S+ are independent variables": "",
    rf"{_FORMULA} (?:minimi[sz]es|(?:is|be|denotes?) (?:an?|the) (?:\w+ )?minimi[sz]er of) {_FORMULA}": (
        "minimiser"
    ),
}
_IMPERSONAL = frozenset({"summation", "full_convolution", "elliptic_modulus", "elliptic_parameter"})
# These make their subject a function, so that a bracket after it holds arguments.
OF_FUNCTIONS = TRAITS | {"function", "heaviside", "projection", "transform", "elliptic_k", "elliptic_e"}

_SENTENCE = re.compile(r"(?:let )?(.+?) (?:is|are|be|has) (.+)", re.IGNORECASE)
_FILLERS = re.compile(r"\b(?:an?|the|and|both|functions?|signals?)\b|,", re.IGNORECASE)
_RANGE = re.compile(r",? (?:from 1 to 3|over 1, ?2, ?3)$")
_EVERYWHERE = re.compile(r"(?<= for all \w) (?:in an? (?:open )?interval|near \S+)$")

Phrase = tuple[str, tuple[str, ...]]  # a property, and the formulas in its phrase


@cache
def _compiled(patterns: tuple[str, ...]) -> list[re.Pattern[str]]:
    return [re.compile(rf"(?<![a-z\\])(?:{pattern})(?![a-z])", re.IGNORECASE) for pattern in patterns]


def find_phrases(words: str, table: Mapping[str, str]) -> tuple[list[Phrase], str]:
    """What the rows of a table find in these words, and the words that are left over."""
    found = []
    for pattern, name in zip(_compiled(tuple(table)), table.values(), strict=True):
        if match := pattern.search(words):
            found.append((name, match.groups()))
            words = f"{words[: match.start()]} {words[match.end() :]}"
    return found, words


def stated(name: str, subjects: list[Term], formulas: list[Term], op: str = "property") -> list[Term]:
    """The declarations that one phrase makes of its subjects."""
    if name in _IMPERSONAL:
        return [Term(op, (), name)]
    if name == "minimiser":
        return [Term(op, (formulas[1], formulas[0]), "minimised_at")]
    if name in COORDINATE_SYSTEMS:
        return [Term(op, tuple(subjects), name)]
    return [Term(op, (subject, *formulas), name) for subject in subjects if name]


def phrased(text: str, parse: Callable[[str], Term]) -> Term | None:
    """The syntax of an assumption that has such a phrase, with a `phrase` node for each declaration."""
    if " " not in text or not re.search(r"(?<![\\a-z])[a-z]{3}", text):
        return None
    text = _RANGE.sub("", text.replace("$", "").strip(" ."))
    if _EVERYWHERE.search(text):
        return parse(text[: text.rindex(" for all ")])
    found, rest = find_phrases(text, STATEMENTS)
    names: list[str] = []
    if not found and (sentence := _SENTENCE.fullmatch(text)):
        found, rest = find_phrases(sentence[2], PREDICATES)
        names = re.split(r",? and |, ?", sentence[1].strip("()") if sentence[1][0] == "(" else sentence[1])
    rest = " ".join(_FILLERS.sub(" ", rest).split())
    if not found or (rest and not names):
        return None
    subjects = [parse(name) for name in names if any(row for row, _ in found)]
    facts = [
        fact for name, parts in found for fact in stated(name, subjects, list(map(parse, parts)), "phrase")
    ]
    return Term("list", (*facts, *[parse(f"{name} is {rest}") for name in names if rest]))
