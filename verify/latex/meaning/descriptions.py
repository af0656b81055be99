"""Conditions in words: `n is even`, `X, Y independent`, `positive x`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import combinations

from verify.core.terms import ZERO, Term, const, node
from verify.latex.syntax.trees import (
    fault,
    is_sign,
    items_of,
    joined,
    placed,
)
from verify.latex.syntax.words import is_word
from verify.latex.vocabulary import words

_SETS = {"natural": "N", "integer": "Z", "whole": "Z", "rational": "Q", "real": "R", "complex": "C"}
_SIGNS = {"positive": "gt", "negative": "lt", "nonnegative": "ge", "nonpositive": "le", "nonzero": "ne"}
MATRIX_PROPERTIES = words(
    "matrix vector unit square symmetric skew_symmetric hermitian orthogonal idempotent diagonal invertible "
    "positive_definite positive_semidefinite upper_triangular lower_triangular"
)
_JOINT_PROPERTIES = frozenset({"independent", "iid", "random", "disjoint", "uncorrelated", "event"})
_PROPERTIES = {
    **{name.replace("_", ""): name for name in (*MATRIX_PROPERTIES, *_JOINT_PROPERTIES)},
    **{name: name for name in ("constant", "even", "odd", "prime")},
    **{
        "exclusive": "disjoint",
        "matrice": "matrix",
        "nonsingular": "invertible",
        "orthonormal": "orthogonal",
        "psd": "positive_semidefinite",
        "const": "constant",
    },
}
_FILLERS = words("is are a an the be both all and any let mutually pairwise arbitrary variable number scalar")


def description(term: Term) -> tuple[Term, list[str]] | None:
    """The subject of a description, and its words."""
    items = [item for item in items_of(term) if not is_sign(item, "space")]
    is_text = [item.op == "sym" and is_word(item.name) for item in items]
    if not (is_text[0] or is_text[-1]) or all(is_text):
        return None
    first, last = is_text.index(False), len(items) - is_text[::-1].index(False)
    text = " ".join([item.name.partition("{")[2][:-1] for item in (*items[:first], *items[last:])]).lower()
    text = re.sub(
        r"\.|-|(?<=non) |(?<=positive) (?=semi|def)|(?<=semi) |(?<=skew) |(?<=upper) |(?<=lower) ", "", text
    )
    return joined(items[first:last]), text.replace(",", " ").split()


def described(subjects: Sequence[Term], text: Sequence[str], place: Term) -> list[Term]:
    if "imaginary" in text and "unit" in text:
        return [placed(place, "eq", subject, const("i")) for subject in subjects]
    facts = []
    for word in text:
        word = word if word in _FILLERS else word.removesuffix("s")
        if word in ("orthogonal", "orthonormal") and _are_vectors(subjects):
            facts += [placed(place, "eq", node("inner", *pair), ZERO) for pair in combinations(subjects, 2)]
            kind = "unit" if word == "orthonormal" else "vector"
            facts += [placed(place, "property", subject, name=kind) for subject in subjects]
        elif name := _PROPERTIES.get(word):
            groups = [subjects] if name in _JOINT_PROPERTIES else [[subject] for subject in subjects]
            if name == "independent" and "pairwise" in text:
                if len(subjects) < 2 or any(subject.op == "dots" for subject in subjects):
                    raise fault(place, "pairwise independence needs its variables listed")
                groups = [list(pair) for pair in combinations(subjects, 2)]
            facts += [placed(place, "property", *group, name=name) for group in groups]
        elif word in _SETS:
            facts += [placed(place, "in", subject, Term("set", (), _SETS[word])) for subject in subjects]
        elif word in _SIGNS:
            facts += [placed(place, _SIGNS[word], subject, ZERO) for subject in subjects]
        elif word not in _FILLERS:
            raise fault(place, f"the word `{word}` is not understood")
    return facts


def _are_vectors(subjects: Sequence[Term]) -> bool:
    """Several small letters are orthogonal to each other, where capitals are each an orthogonal matrix."""
    return len(subjects) > 1 and all(s.op == "sym" and s.name.islower() for s in subjects)


def is_descriptive(text: str) -> bool:
    """Whether a word, or a word and an article, has a part in descriptions."""
    word = re.sub(r"[.-]", "", text.split()[0].lower())
    known = (
        _FILLERS,
        _PROPERTIES,
        _SETS,
        _SIGNS,
        words("or imaginary non semi definite semidefinite skew upper lower triangular"),
    )
    return word not in ("a", "an") and any(
        word in group or word.removesuffix("s") in group for group in known
    )
