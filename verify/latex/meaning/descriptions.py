"""Conditions in words: `n is even`, `X, Y independent`, `positive x`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import combinations

from verify.core.properties import ARRAY_PROPERTIES
from verify.core.terms import ZERO, Term, const, free_in, node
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
ARRAY_WORDS = ARRAY_PROPERTIES | {"vector"}
_JOINT_PROPERTIES = frozenset({"independent", "iid", "random", "disjoint", "uncorrelated", "event"})
_PROPERTIES = {
    **{name.replace("_", ""): name for name in (*ARRAY_WORDS, *_JOINT_PROPERTIES)},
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
_FILLERS = words(
    "is are a an the be both all and any let mutually pairwise arbitrary variable number scalar function"
)
_SMOOTHNESS = words("continuous differentiable smooth")
_CHINESE = dict(
    pair.split(":")
    for pair in words(
        "为:is 是:is 均:all 都:all 任意:any 相互:mutually 两两:pairwise 数:number 变量:variable 正:positive "
        "负:negative 非负:nonnegative 非正:nonpositive 非零:nonzero 整:integer 自然:natural 有理:rational "
        "实:real 复:complex 偶:even 奇:odd 素:prime 质:prime 常:constant 随机:random 独立:independent "
        "独立同分布:iid 不相关:uncorrelated 互斥:disjoint 互不相容:disjoint 事件:event 矩阵:matrix "
        "方阵:square 向量:vector 对称:symmetric 反对称:skewsymmetric 正交:orthogonal 可逆:invertible "
        "对角:diagonal 正定:positivedefinite 半正定:psd 连续:continuous 可导:differentiable "
        "可微:differentiable 函数:function"
    )
)
_CHINESE_WORD = re.compile("|".join(sorted(_CHINESE, key=lambda word: (-len(word), word))))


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
    text = text if text.isascii() else _CHINESE_WORD.sub(lambda word: f" {_CHINESE[word[0]]} ", text)
    return joined(items[first:last]), text.replace(",", " ").split()


def described(subjects: Sequence[Term], text: Sequence[str], place: Term) -> list[Term]:
    if "imaginary" in text and "unit" in text:
        return [placed(place, "eq", subject, const("i")) for subject in subjects]
    facts = []
    for word in text:
        if word in _SMOOTHNESS:
            # The models of functions are smooth already, but those of random variables are discrete.
            if "random" in text or any(map(str.isupper, free_in(subjects) - {"F", "G"})):
                raise fault(place, f"a variable that is just said to be {word} is not modelled")
            continue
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
        _SMOOTHNESS,
        words("or imaginary non semi definite semidefinite skew upper lower triangular"),
    )
    return word not in ("a", "an") and any(
        word in group or word.removesuffix("s") in group for group in known
    )
