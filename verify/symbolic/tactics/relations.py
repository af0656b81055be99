"""Decides a relation from the normal form of its gap, the left side less the right.

If the gap's sign is not evident, the relation is tried term by term under a sum or integral, at both ends
of a bounded quantity, and case by case. |x| ≥ x splits at x = 0. At most `MAX_SPLITS` splits are nested.
"""

from __future__ import annotations

import sympy

from verify.symbolic.algebra.field import OutOfReach
from verify.symbolic.context.scope import ACCEPTED, Scope
from verify.symbolic.context.signs import NONNEGATIVE, POSITIVE
from verify.symbolic.expressions.nodes import (
    COMPARISONS,
    Binder,
    Derived,
    Expr,
    Integrated,
    Limited,
    Multiplied,
    Power,
    When,
    free,
    is_inner,
    label_of,
    parts_of,
    proposition,
    role_of,
    size_of,
)
from verify.symbolic.expressions.polynomials import (
    atoms_of,
    canonical,
    coefficients,
    fraction,
    vanishes_modulo,
)
from verify.symbolic.normal_forms.sums import measure

MAX_SPLITS = 6
ENDS = (-1, 0, 1)


def holds(claim: Expr, scope: Scope, splits: int = MAX_SPLITS) -> bool:
    """True if `claim` is proved in `scope`. False says nothing about its truth."""
    name = label_of(claim)
    try:
        if name == "propto":
            return _proportional(claim, scope)
        if name == "and":
            return all(holds(part, scope, splits) for part in claim.args)
        if name == "or":
            return scope.decide(claim) or any(holds(part, scope, splits) for part in claim.args)
        if name not in COMPARISONS:
            return scope.decide(claim)
        gap = scope.gap(claim)
        stated = claim.args[0] - claim.args[1]
        if name in ("lt", "le"):
            name, gap, stated = name.replace("l", "g"), canonical(-gap), -stated
        return (
            _evident(name, gap, scope)
            or any(_termwise(name, form, scope, splits) for form in dict.fromkeys([gap, stated]))
            or (splits > 0 and name == "eq" and _by_raising(gap, scope, splits - 1))
            or (splits > 0 and name in ("gt", "ge") and _at_both_ends(name, gap, scope, splits - 1))
            or (splits > 0 and name == "ne" and _has_one_sign(gap, scope, splits - 1))
            or (splits > 0 and _by_cases(claim, gap, scope, splits - 1))
        )
    except OutOfReach:
        return False


def _evident(name: str, gap: Expr, scope: Scope) -> bool:
    if name == "eq" and (
        gap == 0
        or (
            scope.zeros
            and not (scope.is_pinned and scope.is_formal(gap))
            and vanishes_modulo(gap, scope.zeros)
        )
    ):
        return True
    if scope.signs(gap) <= ACCEPTED[name]:
        return True
    if name == "eq":
        return False
    stronger = scope.assuming()
    stronger.multiply_facts(gap)
    return stronger.signs(gap) <= ACCEPTED[name]


def _termwise(name: str, gap: Expr, scope: Scope, splits: int) -> bool:
    """Gather the pieces of each sum, integral or limit again, and decide what stands under it."""
    groups: dict[Binder, Expr] = {}
    rest = sympy.S.Zero
    variable = sympy.Symbol(f"#{scope.depth}'")
    for term in sympy.Add.make_args(gap):
        linear = [f for f in sympy.Mul.make_args(term) if isinstance(f, Binder)]
        binder = next((f for f in linear if not isinstance(f, Multiplied | Derived)), None)
        if binder is None:
            rest += term
        else:
            key = binder.over(variable, sympy.S.Zero)
            groups[key] = groups.get(key, 0) + term / binder * binder.at(variable)
    if not groups or name == "ne":
        return False
    if _groupwise(name, groups, rest, scope, splits):
        return True
    # What stands outside may belong inside: n is the sum of n ones, and a constant is its own limit.
    first = next(iter(groups))
    size = measure(first, scope)
    if rest == 0 or size is None:
        return False
    share = canonical(scope.normal(rest) / scope.normal(size))
    if not scope.nonzero(fraction(share)[1]):
        return False
    return _groupwise(name, {**groups, first: groups[first] + share}, sympy.S.Zero, scope, splits)


def _groupwise(name: str, groups: dict[Binder, Expr], rest: Expr, scope: Scope, splits: int) -> bool:
    weak = "eq" if name == "eq" else "ge"
    for key, body in groups.items():
        is_oriented = weak == "ge" and isinstance(key, Integrated) and len(key.limits) == 2
        if is_oriented and not scope.length(key) <= NONNEGATIVE:
            return False
        whole = isinstance(key, Limited) and scope.attempt.sequences
        inner, _, body = scope.inside(key.over(key.variable, body), whole=whole)
        if not holds(proposition(weak, body, 0), inner, splits):
            return False
        is_nonempty = not isinstance(key, Limited) and len(key.limits) == 2 and scope.length(key) == POSITIVE
        if name == "gt" and is_nonempty and holds(proposition("gt", body, 0), inner, splits):
            name = "ge"
    return holds(proposition(name, rest, 0), scope, splits)


def _has_one_sign(gap: Expr, scope: Scope, splits: int) -> bool:
    return any(_at_both_ends("gt", canonical(sign * gap), scope, splits) for sign in (1, -1))


def _by_raising(gap: Expr, scope: Scope, splits: int) -> bool:
    """Prove `gap` = 0 by solving for a root and raising both sides, which are not negative, to its degree."""
    top, _ = fraction(gap)
    roots = [atom for atom in atoms_of(top) if atom.func == Power and atom.args[1].is_Rational]
    root = max(roots, key=size_of, default=None)
    by_degree = {} if root is None else coefficients(top, root)
    if root is None or set(by_degree) != {0, 1} or not scope.nonzero(by_degree[1]):
        return False
    value, (base, exponent) = -by_degree[0] / by_degree[1], root.args
    return scope.has(value, NONNEGATIVE) and holds(proposition("eq", value**exponent.q, base), scope, splits)


def _by_cases(claim: Expr, gap: Expr, scope: Scope, splits: int) -> bool:
    conditions = [part.args[0] for part in parts_of(gap) if part.func == When]
    open_to_us = [condition for condition in conditions if not is_inner(condition)]
    # The innermost first: deciding it makes the others simpler.
    choices = [*scope.choices, *sorted(open_to_us, key=lambda condition: condition.has(When))]
    return bool(choices) and all(holds(claim, branch, splits) for branch in scope.branches(choices[0]))


def _at_both_ends(name: str, gap: Expr, scope: Scope, splits: int) -> bool:
    """Prove an inequality that is linear in a bounded atom by proving it at both bounds."""
    for atom in dict.fromkeys(atoms_of(gap)):
        by_degree = coefficients(gap, atom)
        if set(by_degree) <= {0, 1} and not any(atom in parts_of(part) for part in by_degree.values()):
            low = next((end for end in ENDS[::-1] if scope.has(atom - end, NONNEGATIVE)), None)
            high = next((end for end in ENDS if scope.has(end - atom, NONNEGATIVE)), None)
            if low is not None and high is not None:
                values = (by_degree.get(0, 0) + end * by_degree[1] for end in (low, high))
                return all(holds(proposition(name, value, 0), scope, splits) for value in values)
    return False


def _proportional(claim: Expr, scope: Scope) -> bool:
    left, right, *varying = claim.args
    ratio = canonical(scope.normal(left) / scope.normal(right)) if scope.normal(right) != 0 else sympy.S.Zero
    names = {part.name for part in free(ratio)}
    names |= {label_of(part) for part in parts_of(ratio) if role_of(part) in ("family", "function")}
    # A variable that a hypothesis has replaced could hide in the ratio under other names.
    if not all(part.is_Symbol and scope.normal(part) == part for part in varying):
        return False
    moves = names & {part.name for part in varying} if varying else names
    return not moves and 0 not in scope.signs(ratio)
