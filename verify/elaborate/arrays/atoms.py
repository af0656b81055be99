"""The letters of a formula, and the places in it that an array can take."""

from __future__ import annotations

from collections.abc import Sequence

from verify.core.terms import Term, unnegated
from verify.letters import Name, name_of

ATOMS = frozenset({"sym", "index", "call"})
MEMBER_ENTRY = "of a member"  # the name of an `index` that picks an entry of the vector x_i
SERIES = frozenset({"sum", "prod", "sum_over", "prod_over"})
# The operators whose value has the shape of one argument, and the place of that argument.
SHAPED_LIKE = {
    **dict.fromkeys(("neg", "pm", "mp", "div", "expect", "given"), 0),
    **dict.fromkeys((*SERIES, "integral", "integral_over", "antiderivative", "limit", "between", "at"), 1),
}
_AXES = {"i": "i", "j": "j", "k": "k", r"\imath": "i", r"\jmath": "j"}
_COVARIANCES = {
    "normal": (1,),
    "matrix_normal": (1, 2),
    "wishart": (0,),
    **dict.fromkeys(("multivariate_normal", "multivariate_t", "scaled_t"), (1,)),
}


def head(atom: Term) -> Term:
    while atom.op in ("index", "call", "prime"):
        atom = atom.args[0]
    return atom


def name(atom: Term) -> Name:
    return name_of(head(atom).name)


def is_capital(atom: Term) -> bool:
    return name(atom).is_capital


def axis(atom: Term) -> str:
    """The letter of a bold i, j or k with a hat, and otherwise nothing."""
    found = name_of(atom.name)
    is_unit = found.looks_like_array and "hat" in found.accents and not (found.label or found.mark)
    return _AXES.get(found.letter, "") if is_unit else ""


def is_atom(term: Term) -> bool:
    is_of_a_member = term.op == "index" and term.name == MEMBER_ENTRY
    return term.op == "sym" or (term.op in ATOMS and head(term).op == "sym" and not is_of_a_member)


def factors(product: Term) -> list[Term]:
    """The factors of nested plain products."""
    if product.op != "mul":
        return [product]
    return [
        part
        for factor in product.args
        for part in (factors(factor) if factor.op == "mul" and not factor.name else (factor,))
    ]


def covariances(distribution: Term) -> list[Term]:
    """The parameters that are positive definite if they are matrices."""
    return [
        distribution.args[k] for k in _COVARIANCES.get(distribution.name, ()) if k < len(distribution.args)
    ]


def summands(size: Term) -> Sequence[Term]:
    return size.args if size.op in ("add", "mul") else (size,)


def operands(term: Term) -> list[Term]:
    """The letters of a sum of products that has nothing else in it."""
    parts = [
        factor
        for summand in (term.args if term.op == "add" else (term,))
        for factor in factors(unnegated(summand))
    ]
    return parts if all(part.op in ("sym", "index", "num") for part in parts) else []


def has_capital(term: Term) -> bool:
    """Whether a capital letter stands where a matrix could."""
    if is_atom(term):
        return is_capital(term) and term.op != "call"
    if term.op in SHAPED_LIKE or term.op == "pow":
        return has_capital(term.args[SHAPED_LIKE.get(term.op, 0)])
    return term.op in ("add", "mul") and any(map(has_capital, term.args))
