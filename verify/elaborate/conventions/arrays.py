"""The customs of vectors and matrices."""

from __future__ import annotations

import re

from verify.core.terms import (
    ONE,
    ZERO,
    Term,
    fn,
    free_in,
    neg,
    node,
    operators,
    sub,
    sym,
    walk,
)
from verify.elaborate.arrays.atoms import head
from verify.elaborate.conventions.scene import (
    IN_A_FONT,
    OF_MATRICES,
    Scene,
    mentions_capital,
    unknown,
    when,
)
from verify.letters import name_of

BETWEEN_POINTS = re.compile(r"\\vec\{([A-Z]) ([A-Z])\}")
_LINEAR = frozenset({"tuple", "sym", "const", "add", "neg", "mul", "index"})


def between_points(term: Term, _scene: Scene) -> Term | None:
    found = BETWEEN_POINTS.fullmatch(term.name) if term.op == "sym" else None
    return sub(*[sym(rf"\vec{{{point}}}") for point in (found[2], found[1])]) if found else None


def axis(term: Term, _scene: Scene) -> Term | None:
    found = IN_A_FONT.fullmatch(term.name) if term.op == "sym" else None
    letter = IN_A_FONT.sub(r"\1", found[1]) if found else ""
    return when(
        letter in ("i", "j", "k"), node("tuple", *[ONE if each == letter else ZERO for each in "ijk"])
    )


def are_crossed_directions(term: Term) -> bool:
    """Whether it is a cross between two Latin letters with hats."""
    if term.op != "mul" or term.name != "times" or len(term.args) != 2:
        return False
    names = [name_of(factor.name) for factor in term.args]
    return all(name.accents == ("hat",) and len(name.letter) == 1 and not name.label for name in names)


def of_directions(term: Term, _scene: Scene) -> Term | None:
    """The cross product of unit vectors."""
    return when(are_crossed_directions(term), node("cross", *term.args))


def of_vectors(term: Term, scene: Scene) -> Term | None:
    """The axes i, j and k; the length v and the coordinate v_x of a vector; the angle between two."""
    if term.op == "fn" and term.name in ("sin", "cos") and len(scene.vectors) > 1:
        is_angle = term.args[0].op == "inner" or term.args[0].name in (r"\theta", *scene.vectors)
        return unknown(term) if is_angle else None
    if (
        term.op == "mul"
        and len(term.args) == 2
        and all(p.name.isupper() and p.name in scene.vectors for p in term.args)
    ):
        return node("norm", sub(*[scene.vectors[point.name] for point in term.args]))
    if term.op != "sym":
        return None
    if (vector := axis(term, scene)) is not None:
        return vector
    return node("norm", scene.vectors[term.name]) if term.name in scene.vectors else None


def of_matrices(term: Term, scene: Scene) -> Term | None:
    """E and O, the rank r(A), eigenvalues and singular values, and the basis vectors e_i."""
    name = head(term).name if head(term).op == "sym" else ""
    if term.op == "call" and len(term.args) == 2 and name in ("r", "R") and mentions_capital(term.args[1]):
        return node("rank", term.args[1])
    if not scene.has_matrices:
        return None
    letter = IN_A_FONT.sub(r"\1", name)
    if term.op == "sym" and letter in ("E", "I", "O"):
        is_read = letter == "I" and not OF_MATRICES.isdisjoint(scene.operators)
        return None if is_read else node("zeros" if letter == "O" else "identity")
    is_spectral = name in (r"\lambda", r"\sigma") and not scene.operators.isdisjoint(("trace", "det", "norm"))
    is_listed = term.op == "index" or (term.op == "call" and term.args[0].op == "index")
    return unknown(term) if is_listed and (is_spectral or letter == "e") else None


def of_its_shape(term: Term, scene: Scene) -> Term | None:
    """The size n that nothing ties to a matrix, its rows or columns x_i, and its minors."""
    if not (scene.has_matrices or scene.has_determinants):
        return None
    if term.op == "sym" and term.name in ("n", "d", "N") and "matrix" not in scene.operators:
        tied = [
            p
            for p in scene.parts
            if p.op in ("sum", "prod", "index", "space", "identity", "ones", "derivative")
        ]
        tied += [
            p
            for p in scene.parts
            if p.op == "pow" and (mentions_capital(p.args[0]) or p.args[0].op == "matrix")
        ]
        return when(term.name not in free_in(tied), unknown(term))
    if term.op != "index":
        return None
    letter = IN_A_FONT.sub(r"\1", term.args[0].name)
    if len(term.args) == 2:
        is_a_line = re.fullmatch("[a-z]", letter) and letter.upper() in scene.letters and term.args[1].free
        return when(bool(is_a_line) and scene.has_matrices, unknown(term))
    is_a_minor = letter.isupper() and any(p.op == "index" and p.args[0].name == "a" for p in scene.parts)
    return when(is_a_minor and scene.has_determinants, unknown(term))


def summed(term: Term, scene: Scene) -> Term | None:
    """Einstein's sum over a subscript that stands twice in a product, and on one side only."""
    if term.op not in ("mul", "index"):
        return None
    below = [at for part in walk(term) if part.op == "index" or part.name == "kronecker" for at in part.args]
    left, right = scene.terms[0].args[:2]
    lone = (left.free ^ right.free) & set("ijkl") - free_in(scene.terms[1:])
    total = term
    for name in sorted(lone & term.free):
        total = node("sum_over", sym(name), total) if below.count(sym(name)) == 2 else total
    return when(total is not term, total)


def inner_product(term: Term, _scene: Scene) -> Term | None:
    """(α, β), as books write it that have Greek letters for vectors."""
    is_pair = term.op == "tuple" and len(term.args) == 2 and operators(term) <= _LINEAR
    return when(is_pair and not term.free.isdisjoint((r"\alpha", r"\beta")), node("inner", *term.args))


def adjugate(term: Term, scene: Scene) -> Term | None:
    """A star on a matrix."""
    is_starred = term.op == "adjoint" or (term.op == "fn" and term.name == "conjugate")
    if term.op == "sym" and re.fullmatch(r"[A-Z]\^\{\*\}", term.name):
        return when(scene.has_matrices or scene.has_determinants, node("adj", sym(term.name[0])))
    if not (is_starred and mentions_capital(term) and (scene.has_matrices or scene.has_determinants)):
        return None
    return node("adj", adjugate(term.args[0], scene) or term.args[0])


def marked(term: Term, scene: Scene) -> Term | None:
    """The pseudo-inverse, and the positive and negative parts of a number."""
    if term.op == "adjoint":
        return node("pinv", *term.args)
    base = sym(term.name[:-4])
    if term.op != "sym" or not term.name.endswith(("^{+}", "^{-}")) or base.name not in scene.names:
        return None
    if mentions_capital(base) and not scene.has_chance:
        return node("pinv", base) if term.name[-2] == "+" else unknown(term)
    return fn("max", base if term.name[-2] == "+" else neg(base), ZERO)
