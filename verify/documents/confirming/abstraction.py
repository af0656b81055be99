"""A step as plain algebra, with an unknown function in the place of all that cannot be evaluated.

Most rows of a calculation change one part and copy the rest. To check

    \\sup_f E[2 Y(1)_i - Y(0)_i] + \\Theta(n) = \\sup_f (2 E[Y(1)_i] - E[Y(0)_i]) + \\Theta(n)

it is enough to know that equal operands give equal values, and that sums, integrals, derivatives and
expectations are linear. What holds for all functions in their place holds for the real ones too.

Factors that may not commute are told apart by their place in the product: `AB` becomes `A₁B₂`, and `BA`
becomes `B₁A₂`. So products still distribute over sums, and no factors change places.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable

from verify.core.claims import Claim
from verify.core.notations import GRADIENT, INVERSE_TRANSFORMS, LAPLACIAN, TRANSFORMS, subject_of
from verify.core.terms import BINDERS, INFINITY, Term, free_in, mul, node, operators, rewrite, sym, walk
from verify.elaborate.arrays.detection import has_arrays, shows_arrays
from verify.latex.syntax.trees import moved
from verify.letters import name_of

STAND_IN = r"\Xi_{\mathrm{"  # how the name of each new symbol begins

_ARITHMETIC = frozenset({"num", "const", "sym", "add", "neg", "mul", "div", "pow", "fn", "pm", "mp"})
_WITH_ENTRIES = _ARITHMETIC | {"index"}
# Their first argument is a variable, and they are linear in the second.
_LINEAR_IN_A_VARIABLE = frozenset({"sum", "sum_over", "integral", "integral_over", "derivative", "gradient"})
_LINEAR_NOTATIONS = frozenset({GRADIENT, LAPLACIAN, *TRANSFORMS, *INVERSE_TRANSFORMS})


def abstract(relation: Term) -> Term | None:
    """For a relation between numbers. None if it is plain algebra already."""
    return _Abstraction(relation, commutes=True).relation()


def abstract_in_order(relation: Term) -> Term | None:
    """For a relation in which any letter may be a vector, a matrix or an operator."""
    return _Abstraction(relation, commutes=False).relation()


ABSTRACTIONS = (abstract, abstract_in_order)


def abstraction_for(claim: Claim, relation: Term) -> Callable[[Term], Term | None]:
    """The one that suits a relation whose claim could not be evaluated."""
    # A notation that is not written as a function may be an operator, and act on what follows it.
    has_operator = any(part.op == "formal" and not part.name.endswith("(#1)") for part in walk(relation))
    is_ordered = has_operator or has_arrays(claim) or subject_of(claim) or shows_arrays((relation,))
    return abstract_in_order if is_ordered else abstract


class _Abstraction:
    def __init__(self, relation: Term, commutes: bool) -> None:
        self._relation, self._commutes = relation, commutes
        self._names: dict[Hashable, Term] = {}
        self._numbers = set(_plain_numbers(relation))

    def relation(self) -> Term | None:
        sides = self._relation.args
        if all(operators(side) <= _ARITHMETIC for side in sides):
            return None
        return self._relation.with_args(tuple([self._term(side, 0, 0)[0] for side in sides]))

    def _name(self, *key: Hashable) -> Term:
        return self._names.setdefault(key, sym(f"{STAND_IN}{len(self._names) + 1}}}}}"))

    def _is_number(self, term: Term) -> bool:
        return term.free <= self._numbers and operators(term) <= _WITH_ENTRIES

    def _term(self, term: Term, place: int, depth: int) -> tuple[Term, int]:
        """What stands for a term at this place in a product, within this many binders, and the next place."""
        op, args = term.op, term.args
        if (op in ("num", "const") and term != INFINITY) or (op == "sym" and self._is_number(term)):
            return term, place
        if op == "sym" and self._commutes and (name_of(term.name).is_plain or term.name.startswith(STAND_IN)):
            return term, place
        if op in ("add", "neg", "pm", "mp"):
            parts = [self._term(arg, place, depth) for arg in args]
            return term.with_args(tuple([part for part, _ in parts])), max(end for _, end in parts)
        if op == "mul" and (self._commutes or not term.name or sum(not self._is_number(a) for a in args) < 2):
            factors = []
            for arg in args:
                factor, place = self._term(arg, place, depth)
                factors.append(factor)
            return term.with_args(tuple(factors)), place
        if op == "div" and (self._commutes or self._is_number(args[1])):
            numerator, place = self._term(args[0], place, depth)
            return term.with_args((numerator, self._term(args[1], 0, depth)[0])), place
        if op in ("pow", "fn") and (self._commutes or self._is_number(term)):
            return term.with_args(tuple([self._term(arg, 0, depth)[0] for arg in args])), place
        if distributed := _distributed(term):
            return self._term(distributed, place, depth)
        if op in BINDERS and args[0].op == "sym":
            is_index = op in ("sum", "prod")
            variable, depth = self._name("variable", depth, is_index), depth + 1
            self._numbers |= variable.free if is_index else set()
            args = (_renamed(args[1], args[0], variable), *args[2:])
        return self._unknown(term, tuple([self._term(arg, 0, depth)[0] for arg in args]), place)

    def _unknown(self, term: Term, operands: tuple[Term, ...], place: int) -> tuple[Term, int]:
        """One symbol or function for each notation and place. It keeps the term's span, for repairs."""
        is_ordered = not (self._commutes or (term.op == "index" and self._is_number(term)))
        key = term.op, term.name, len(operands), place * is_ordered
        if all(operand.op in ("sym", "num") for operand in operands):
            unknown = self._name(*key, operands)
        else:
            unknown = node("call", self._name(*key), *operands)
        return moved(unknown, term), place + is_ordered


def _renamed(term: Term, old: Term, new: Term) -> Term:
    """Unlike a substitution, this leaves a derivative in the variable a derivative."""
    return rewrite(term, lambda part: moved(new, part) if part == old else part)


def _plain_numbers(relation: Term) -> frozenset[str]:
    """The letters that are numbers whatever the others are: subscripts, and small letters that divide."""
    parts = walk(relation)
    subscripts = free_in(arg for part in parts if part.op == "index" for arg in part.args[1:] if not arg.args)
    divisors = [part.args[1] for part in parts if part.op == "div"]
    dividing = free_in(each for each in divisors if operators(each) <= _WITH_ENTRIES)
    names = {name: name_of(name) for name in subscripts | dividing}
    return frozenset(
        name for name, parts in names.items() if not (parts.looks_like_array or parts.is_capital)
    )


def _distributed(term: Term) -> Term | None:
    """A linear operator moved inside the sum, the sign or the constant factors that it acts on."""
    at = int(term.op in _LINEAR_IN_A_VARIABLE)
    is_linear = (
        at or term.op in ("expect", "trace") or (term.op == "formal" and term.name in _LINEAR_NOTATIONS)
    )
    if not is_linear:
        return None
    operand = term.args[at]
    body = operand.args[0] if operand.op == "given" else operand

    def acting_on(part: Term) -> Term:
        inner = operand.with_args((part, *operand.args[1:])) if operand.op == "given" else part
        return moved(term.with_args((*term.args[:at], inner, *term.args[at + 1 :])), part)

    def is_constant(part: Term) -> bool:
        # A letter may depend on anything, but not on an index that it does not carry.
        if term.op == "sum":
            return term.args[0].free.isdisjoint(part.free) and operators(part) <= _WITH_ENTRIES | {"call"}
        return not part.free and operators(part) <= _ARITHMETIC

    if body.op in ("add", "neg"):
        return body.with_args(tuple(map(acting_on, body.args)))
    if body.op == "div" and is_constant(body.args[1]):
        return body.with_args((acting_on(body.args[0]), body.args[1]))
    if body.op == "mul":
        first, *others = body.args
        if first.op == "mul" and is_constant(first.args[0]):
            first, others = first.args[0], [mul(*first.args[1:]), *others]
        if is_constant(first):
            rest = body.with_args(tuple(others)) if others[1:] else others[0]
            return moved(mul(first, acting_on(rest)), body)
    return None
