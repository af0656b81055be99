"""Shapes in sums, derivatives, declarations and distributions."""

from __future__ import annotations

from verify.core.errors import Unsupported
from verify.core.properties import SQUARE_PROPERTIES
from verify.core.terms import (
    ONE,
    Term,
    integer_value,
    mul,
    node,
    num,
    walk,
)
from verify.elaborate.arrays.atoms import SERIES, SHAPED_LIKE, covariances
from verify.elaborate.arrays.detection import VECTOR_LAWS
from verify.elaborate.arrays.general_entries import COLUMN_INDEX, ROW_INDEX, tabulated
from verify.elaborate.arrays.inference import Inference, Rule, Typed, transposed
from verify.elaborate.arrays.kinds import ARRAYS, COLUMN


def _shaped_like(inference: Inference, term: Term) -> Typed:
    op, args, place = term.op, term.args, SHAPED_LIKE[term.op]
    if op == "div":
        top = inference.typed(args[0])
        return Typed(term.with_args((top.term, inference.number(args[1]))), top.shape)
    if op == "at":
        inference.alike(term, (args[0], args[2]))
    counters = [part.name for part in walk(args[0]) if part.op == "sym"] if op in SERIES else []
    outer = {name: inference.positions.pop(name) for name in counters if name in inference.positions}
    body, shape = inference.typed(args[place])
    ranges = {name: inference.positions.pop(name) for name in counters if name in inference.positions}
    inference.positions.update(outer)
    spelled = term.with_args(
        tuple([body if k == place else inference.loose(arg) for k, arg in enumerate(args)])
    )
    if shape and op in ("integral", "limit") and inference.kinds.known(args[0]) not in ARRAYS:
        entry = spelled.with_args((args[0], node("entry", body, ROW_INDEX, COLUMN_INDEX), *spelled.args[2:]))
        spelled = tabulated(entry, [(ROW_INDEX, shape[0]), (COLUMN_INDEX, shape[1])])
    elif ranges and op in ("sum", "prod"):
        if args[2] == ONE and inference.sizes.is_open(size := ranges[args[0].name]):
            inference.sizes.unify(size, args[3])
    elif ranges and len(args) == 2 and len(ranges) == len(counters):
        for name in reversed(counters):  # the range that is left unsaid is that of the entries
            body = spelled = node(op.removesuffix("_over"), Term("sym", (), name), body, ONE, ranges[name])
    return Typed(spelled, shape)


def _derivative(inference: Inference, term: Term) -> Typed:
    variable, body = inference.typed(term.args[0]), inference.typed(term.args[1])
    order = 2 if term.op == "hessian" else 1 if term.op == "gradient" else integer_value(term.args[2])
    if variable.term.op == "entry" and order == 1:
        slopes = node("gradient", variable.term.args[0], inference.number(term.args[1]))
        inference.differentiates = True
        return Typed(node("entry", slopes, *variable.term.args[1:]))
    if variable.shape is None:
        if term.op != "derivative":
            return Typed(
                Term("derivative", (variable.term, body.term, num(order or 1)), "partial"), body.shape
            )
        return Typed(term.with_args((variable.term, body.term, term.args[2])), body.shape)
    if order not in (1, 2):
        raise Unsupported("only first and second derivatives by an array are known")
    inference.differentiates = True
    for _ in range(order):
        body = inference.collapsed(body)
        if body.shape is None:
            shape = variable.shape
        elif ONE in (inference.resolved(variable.shape) or ()) and ONE in (
            inference.resolved(body.shape) or ()
        ):
            shape = mul(*variable.shape), mul(*body.shape)
        else:
            raise Unsupported("this derivative has more than two indices")
        body = Typed(node("gradient", variable.term, body.term), shape)
    return transposed(body) if inference.numerator_layout else body


def _extremum(inference: Inference, term: Term) -> Typed:
    if inference.typed(term.args[0]).shape:
        raise Unsupported("an extremum over all arrays is not sought")
    return Typed(term.with_args((term.args[0], inference.number(term.args[1]), *term.args[2:])))


def _cases(inference: Inference, term: Term) -> Typed:
    values, shape = inference.alike(term, term.args[::2])
    conditions = map(inference.loose, term.args[1::2])
    return Typed(
        term.with_args(tuple([part for case in zip(values, conditions, strict=True) for part in case])),
        shape,
    )


def _declaration(inference: Inference, term: Term) -> Typed:
    where = term.args[-1]
    if term.op == "in" and where.op == "space":
        shape = (*where.args[1:], ONE)[:2]
        subject = term.args[0]
        for part in (
            subject.args
            if subject.op == "tuple" and inference.kinds.of(subject.args[0]) in ARRAYS
            else [subject]
        ):
            found = inference.typed(part).shape
            for sizes in zip(found or (ONE, ONE), shape, strict=True):
                inference.fit(term, *sizes, "{} is declared as {}", found, (shape[0], shape[1]))
            inference.declared.add(inference.kinds.key(part))
        return Typed(term.with_args((inference.loose(subject), where)))
    if term.name in SQUARE_PROPERTIES:
        for subject in term.args:
            inference.square(term, inference.typed(subject))
    return Typed(term.with_args(tuple(map(inference.loose, term.args))))


def _spread(inference: Inference, term: Term) -> Typed:
    """A variance or covariance."""
    given = term.args[:1] if term.op == "var" else term.args
    shapes = [inference.typed(arg).shape for arg in given]
    spelled = term.with_args(tuple(map(inference.loose, term.args)))
    first, last = [mul(*shape) if shape else ONE for shape in (shapes[0], shapes[-1])]
    return Typed(spelled, (first, last) if any(shapes) else None)


def _distributed(inference: Inference, term: Term) -> Typed:
    subject, law = term.args if term.op == "sim" else term.args[::-1]
    if (
        law.name in VECTOR_LAWS
        and law.args
        and all(inference.kinds.of(t) is COLUMN for t in (subject, law.args[-1]))
    ):
        inference.alike(term, (subject, law.args[-1]))
    shape = inference.typed(subject).shape if covariances(law) and subject.op != "tuple" else None
    if shape:
        if law.name != "wishart":
            inference.alike(term, (subject, law.args[0]))
        if law.name != "matrix_normal":
            inference.fit(
                term,
                shape[1],
                shape[0] if law.name == "wishart" else ONE,
                "{} cannot have this distribution",
                shape,
            )
        for size, spread in zip(shape, covariances(law), strict=False):
            found = inference.typed(spread).shape
            for side in found or ():
                inference.fit(term, size, side, "{} cannot have a covariance of {}", shape, found)
    return Typed(term.with_args(tuple(map(inference.loose, term.args))))


RULES: dict[str, Rule] = {
    "cases": _cases,
    **dict.fromkeys(("max_over", "min_over", "argmax", "argmin"), _extremum),
    **dict.fromkeys(SHAPED_LIKE, _shaped_like),
    **dict.fromkeys(("derivative", "gradient", "hessian"), _derivative),
    **dict.fromkeys(("in", "property"), _declaration),
    **dict.fromkeys(("var", "cov", "corr"), _spread),
    **dict.fromkeys(("sim", "density"), _distributed),
}
