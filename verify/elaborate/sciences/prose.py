"""What a sentence says of functions, fields and operators, in the phrases of `latex.meaning.phrases`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence

from verify.core.properties import property_of
from verify.core.terms import Term
from verify.latex.meaning.phrases import PREDICATES, STATEMENTS, find_phrases, stated

# A sentence with none of these is not searched.
_CUE = re.compile(
    r"convex|concave|smooth|lipschitz|creasing|minimi[sz]er|field|summ(?:ed|ation)|einstein|coordinates|"
    r"heaviside|unit step|laplacian|pauli|annihilation|凸|凹|光滑|单调|求和约定|量场|阶跃"
)
# What a page may say in passing, and no model should rely on.
_UNSURE = frozenset(
    {"function", "bounded", "operator", "identity", "causal", "decaying", "periodic", "transform"}
)
_END = re.compile(
    r"[.;:!?()。；（）]|\b(?:if|then|so|such|that|which|where|"
    r"when|since|because|let|we|or|is|are|not|but)\b"
)
Formula = Callable[[str], Term | None]  # the formula that a mark stands for


def of_subjects(subjects: Sequence[Term], before: str, after: str, formula: Formula) -> Iterator[Term]:
    """What the noun phrase `before` the subjects says, and the predicate `after` their verb."""
    if not subjects or not (_CUE.search(before) or _CUE.search(after)):
        return
    attribute = re.split(r"\b(?:an?|the|any|every)\b", _END.split(before)[-1])[-1]
    is_noun = re.search(r"(?:functions?|fields?|coordinates|operators?|matrices|step|函数|场) ?$", attribute)
    predicate = re.split(r",? and (?=\S (?!-))|, (?=\S (?!-))", _END.split(after)[0])[0]
    for words in (attribute if is_noun else "", predicate):
        for name, marks in find_phrases(words, PREDICATES)[0] if _CUE.search(words) else ():
            parts = list(filter(None, map(formula, marks)))
            if name not in _UNSURE and len(parts) == len(marks):
                yield from stated(name, list(subjects), parts)
    if found := re.search(r"with (?:an? |the )?(?:\w+ )?minimi[sz]er (\S)", _END.split(after)[0]):
        point = formula(found[1])
        yield from (property_of("minimised_at", subject, point) for subject in subjects[:1] if point)


def of_sentence(sentence: str, formula: Formula) -> Iterator[Term]:
    """What it says as a whole: that indices are summed, or that a point is a minimiser."""
    for name, marks in find_phrases(sentence, STATEMENTS)[0] if _CUE.search(sentence) else ():
        parts = list(filter(None, map(formula, marks)))
        if len(parts) == len(marks) and all(part.op == "sym" for part in parts):
            yield from stated(name, [], parts)
