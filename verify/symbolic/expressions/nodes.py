"""SymPy nodes that never evaluate themselves, so that only laws that the prover has checked are applied."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from typing import Any

import sympy

Expr = Any  # sympy.Expr


class Applied(sympy.Expr):
    """A function symbol with its arguments. It is several times quicker than SymPy's `Function`."""

    is_commutative = True
    is_number = False

    def __new__(cls, *arguments: Any, evaluate: bool = False) -> Applied:
        return super().__new__(cls, *map(as_expr, arguments))


def as_expr(value: Any) -> Expr:
    """`sympify`, with a fast path for what is a SymPy object already."""
    return value if isinstance(value, sympy.Basic) else sympy.sympify(value, strict=True)


@cache
def head(role: str, label: str, orders: tuple[int, ...] = ()) -> Any:
    """A function symbol. `orders` counts derivatives in each argument."""
    return type(f"{role} {label} {orders}", (Applied,), {"role": role, "label": label, "orders": orders})


def role_of(expr: Expr) -> str:
    """One of known, special, function, family, opaque, proposition and law; empty for SymPy's own nodes."""
    return getattr(expr.func, "role", "")


def label_of(expr: Expr) -> str:
    return getattr(expr.func, "label", "")


def known(name: str, *arguments: Any) -> Expr:
    """The function `name` of `verify.functions`, applied to the arguments."""
    return head("known", name)(*arguments)


def is_known(expr: Expr, *names: str) -> bool:
    return role_of(expr) == "known" and label_of(expr) in names


def proposition(name: str, *arguments: Any) -> Expr:
    """A relation, a connective, or membership of Z, R or C."""
    return head("proposition", name)(*arguments)


TRUE, FALSE = proposition("and"), proposition("or")
_OPPOSITES = {"eq": "ne", "ne": "eq", "lt": "ge", "ge": "lt", "gt": "le", "le": "gt"}
COMPARISONS = frozenset(_OPPOSITES)


def negation(claim: Expr) -> Expr:
    name = label_of(claim)
    if name in ("and", "or"):
        return proposition("or" if name == "and" else "and", *map(negation, claim.args))
    if name == "not":
        return claim.args[0]
    return proposition(_OPPOSITES[name], *claim.args) if name in _OPPOSITES else proposition("not", claim)


EULER = head("law", "e")()
UNDEFINED = head("law", "undefined")()
Power = head("law", "power")  # base, and an exponent that is a monomial over a whole number
Turn = head("law", "turn")  # (-1) to the power of an integer over a whole number
When = head("law", "when")  # condition, value if it holds, value if not
ReciprocalGamma = head("law", "reciprocal gamma")  # finite where Γ has its poles


def is_infinite(expr: Expr) -> bool:
    return expr in (sympy.oo, -sympy.oo)


class Binder(sympy.Expr):
    """A variable, the body in which it is bound, and limits outside its reach.

    A sum, product or integral with one limit runs over the finite or measurable set that this limit names.
    """

    is_commutative = True
    is_number = False

    @property
    def variable(self) -> Expr:
        return self.args[0]

    @property
    def body(self) -> Expr:
        return self.args[1]

    @property
    def limits(self) -> tuple[Expr, ...]:
        return self.args[2:]

    @property
    def is_bounded(self) -> bool:
        return not any(map(is_infinite, self.limits))

    def at(self, value: Expr) -> Expr:
        """The body, with `value` for the variable."""
        return put(self.body, {self.variable: value})

    def reaches(self, value: Expr) -> list[Expr]:
        """That `value` lies within those of the two limits that are finite."""
        ends = zip(("ge", "le"), self.limits, strict=True)
        return [proposition(name, value, end) for name, end in ends if not is_infinite(end)]

    def over(self, variable: Expr, body: Expr) -> Binder:
        return type(self)(variable, body, *self.limits)


class Summed(Binder):
    pass


class Multiplied(Binder):
    pass


class Integrated(Binder):
    pass


class Limited(Binder):
    """The limits are a point and the side that it is approached from: 1, -1, or 0 for both."""


class Derived(Binder):
    """The limits are the order and the point, so that putting a value for a symbol is always safe."""


def bound(name: str) -> Expr:
    """The symbol for a bound variable. Its name ends in `#`, so it cannot clash with a free one."""
    return sympy.Symbol(name + "#")


def unbound(variable: Expr) -> Expr:
    return sympy.Symbol(variable.name.removesuffix("#"))


@lru_cache(1 << 14)
def free(expr: Expr) -> frozenset[Expr]:
    """The symbols of `expr` that no binder binds."""
    if expr.is_Symbol:
        return frozenset((expr,))
    if isinstance(expr, Binder):
        return (free(expr.body) - {expr.variable}).union(*map(free, expr.limits))
    return frozenset().union(*map(free, expr.args))


def parts_of(expr: Expr) -> Iterator[Expr]:
    """Every subexpression, parents first."""
    pending = [expr]
    while pending:
        yield (part := pending.pop())
        pending += part.args[::-1]


def stated_binders(expr: Expr) -> Iterator[Binder]:
    """The outermost binders that must have a value for `expr` to have one, from left to right."""
    if isinstance(expr, Binder):
        yield expr
    elif expr.func != When and label_of(expr) != "or":
        for argument in expr.args:
            yield from stated_binders(argument)


def size_of(expr: Expr) -> int:
    return sum(1 for _ in parts_of(expr))


def rebuilt(expr: Expr, arguments: list[Expr]) -> Expr:
    """`expr` with new arguments, unevaluated: SymPy would turn 0/(e⁰ - 1) into 0 and hide the pole."""
    if all(new is old for new, old in zip(arguments, expr.args, strict=True)):
        return expr
    return expr.func(*arguments) if isinstance(expr, Binder) else expr.func(*arguments, evaluate=False)


def put(expr: Expr, values: Mapping[Expr, Expr]) -> Expr:
    """Replace subexpressions, leaving bound variables alone."""
    if expr in values:
        return as_expr(values[expr])
    if not expr.args:
        return expr
    if isinstance(expr, Binder):
        inner = {old: new for old, new in values.items() if expr.variable not in free(old)}
        if any(expr.variable in free(as_expr(new)) for new in inner.values()):
            other = sympy.Symbol(expr.variable.name + "'")
            return put(expr.over(other, put(expr.body, {expr.variable: other})), values)
        return rebuilt(expr, [expr.variable, put(expr.body, inner), *[put(a, values) for a in expr.limits]])
    return rebuilt(expr, [put(argument, values) for argument in expr.args])


def closed(binder: Binder, variable: Expr, body: Expr) -> Binder:
    """`binder` around `body`, its variable named by its height so that equal binders are identical."""
    name = sympy.Symbol(f"#{_height(body) + 1}")
    return binder.over(name, body.xreplace({variable: name}))


def is_inner(expr: Expr) -> bool:
    """Whether `expr` has a variable of a closed binder, and so no meaning outside it."""
    return any(symbol.name[0] == "#" for symbol in free(expr))


def _height(expr: Expr) -> int:
    if isinstance(expr, Binder):
        return max(_height(expr.body) + 1, *map(_height, expr.limits))
    return max(map(_height, expr.args), default=0)
