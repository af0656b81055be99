"""Shapes of products, powers and functions."""

from __future__ import annotations

from verify.core.errors import Unsupported
from verify.core.terms import (
    ONE,
    TWO,
    Term,
    fn,
    mul,
    node,
    num,
)
from verify.elaborate.arrays.atoms import factors
from verify.elaborate.arrays.detection import has_arrow
from verify.elaborate.arrays.inference import Inference, Misfit, Rule, Typed, chained, transposed
from verify.elaborate.arrays.kinds import ARRAYS
from verify.elaborate.arrays.sizes import Shape


def _product(inference: Inference, term: Term) -> Typed:
    parts = factors(term)
    numbers: list[Term] = []
    open_: list[tuple[list[Term], Shape]] = []  # chains of arrays; a row waits here for its column
    for place, part in enumerate(parts):
        typed = inference.typed(part)
        if typed.shape and part.op == "tuple" and not term.name and not open_ and parts[place + 1 :]:
            typed = transposed(typed) if inference.kinds.of(parts[place + 1]) in ARRAYS else typed
        if typed.shape and open_ and term.name and _are_vectors(inference, open_[-1][1], typed.shape):
            chain, shape = open_.pop()
            typed = _vector_product(inference, term, Typed(chained(chain), shape), typed)
        if typed.shape is None:
            numbers.append(typed.term)
        else:
            _extend(inference, term, open_, numbers, [typed.term], typed.shape)
    while len(open_) > 1:
        _extend(inference, term, open_, numbers, *open_.pop(), wait=False)
    if not open_:
        return Typed(Term("mul", tuple(numbers)) if len(numbers) > 1 else numbers[0])
    if term.name == "times" and any(part.name == "cdot" for part in parts):
        raise Unsupported("a dot product and a cross product need brackets")
    return Typed(mul(*numbers, chained(open_[0][0])), open_[0][1])


def _extend(
    inference: Inference,
    term: Term,
    open_: list[tuple[list[Term], Shape]],
    numbers: list[Term],
    chain: list[Term],
    shape: Shape,
    wait: bool = True,
) -> None:
    same = inference.sizes.same
    if open_ and not (wait and same(shape[0], ONE) and not same(open_[-1][1][1], ONE)):
        before, left = open_.pop()
        inference.fit(term, left[1], shape[0], "{} times {} does not fit", left, shape)
        chain, shape = before + chain, (left[0], shape[1])
    if same(shape[0], ONE) and same(shape[1], ONE):
        numbers.append(node("trace", chained(chain)))
    else:
        open_.append((chain, shape))


def _are_vectors(inference: Inference, first: Shape, second: Shape) -> bool:
    return any(inference.sizes.same(first[k], ONE) and inference.sizes.same(second[k], ONE) for k in (0, 1))


def _column(inference: Inference, typed: Typed) -> Typed:
    return transposed(typed) if typed.shape and inference.sizes.same(typed.shape[0], ONE) else typed


def _vector_product(inference: Inference, term: Term, left: Typed, right: Typed) -> Typed:
    """An inner or a cross product."""
    left, right = _column(inference, left), _column(inference, right)
    if not (left.shape and right.shape):
        if term.op == "inner" and left.shape is right.shape:
            return inference.typed(node("tuple", *term.args))  # two coordinates in angle brackets
        raise Misfit(term, "an inner or cross product needs two vectors")
    for sizes in zip(left.shape, right.shape, strict=True):
        inference.fit(term, *sizes, "{} and {} have no inner or cross product", left.shape, right.shape)
    if term.op == "cross" or term.name == "times":
        if not inference.sizes.unify(left.shape[0], num(3)):
            raise Unsupported("a cross product needs three coordinates")
        return Typed(node("cross", left.term, right.term), left.shape)
    return Typed(node("inner", left.term, right.term))


def _power(inference: Inference, term: Term) -> Typed:
    base, exponent = term.args
    if base.op == "const" and base.name == "e":
        return _function(inference, fn("exp", exponent))
    typed = inference.typed(base)
    if typed.shape and exponent.name in ("T", "H"):
        raise Unsupported(f"{exponent.name} on an array is no power")
    if typed.shape and exponent == TWO and ONE in (inference.resolved(typed.shape) or ()):
        if not any(map(has_arrow, base.free)):
            raise Unsupported(
                "the square of a vector may be its squared length or the squares of its entries"
            )
        return Typed(node("inner", typed.term, typed.term))
    array, shape = inference.square(term, typed)
    return Typed(node("power" if shape else "pow", array, inference.number(exponent)), shape)


def _function(inference: Inference, term: Term) -> Typed:
    if len(term.args) != 1:
        return Typed(term.with_args(tuple(map(inference.number, term.args))))
    typed = inference.typed(term.args[0])
    array, shape = typed if term.name == "abs" else inference.collapsed(typed)
    vector = ONE in (inference.resolved(shape) or ())
    if shape is None or term.name in ("conjugate", "re", "im") or (vector and term.name != "abs"):
        return Typed(term.with_args((array,)), shape)
    if vector:
        return Typed(node("norm", array))
    inference.square(term, typed)
    if term.name == "abs":
        return Typed(node("det", array))
    if term.name not in ("exp", "sqrt"):
        raise Unsupported(f"{term.name} of a matrix has no single meaning")
    return Typed(
        node("power", array, node("div", ONE, TWO)) if term.name == "sqrt" else node("expm", array), shape
    )


def _softmax(inference: Inference, term: Term) -> Typed:
    """That of a matrix is taken row by row."""
    array, shape = inference.typed(term.args[0])
    if shape is None:
        raise Unsupported("softmax needs a vector")
    powers = fn("exp", array)
    if ONE in (inference.resolved(shape) or ()):
        return Typed(node("div", powers, node("norm", powers, ONE)), shape)
    totals = node("product", powers, node("ones", shape[1], shape[1]))
    return Typed(Term("hadamard", (powers, totals), "divide"), shape)


RULES: dict[str, Rule] = {
    "softmax": _softmax,
    "mul": _product,
    "pow": _power,
    "fn": _function,
    **dict.fromkeys(
        ("inner", "cross"), lambda inference, t: _vector_product(inference, t, *map(inference.typed, t.args))
    ),
}
