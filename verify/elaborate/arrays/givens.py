"""What a claim's assumptions say about its arrays: properties, definitions and other equations."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from verify.core.claims import Claim
from verify.core.errors import Unsupported
from verify.core.properties import ARRAY_PROPERTIES
from verify.core.terms import (
    ONE,
    RELATIONS,
    TWO,
    ZERO,
    Term,
    conjuncts,
    free_in,
    integer_value,
    neg,
    node,
    sym,
    walk,
)
from verify.elaborate.arrays.detection import SHAPES_ARE_KNOWN
from verify.elaborate.arrays.general_entries import tabulated
from verify.elaborate.arrays.inference import Inference
from verify.elaborate.arrays.result_shapes import spelled_shape
from verify.elaborate.arrays.sizes import Shape

_ENTRIES = {"R": (), "Q": (), "C": ("complex",), "Z": ("integer",), "N": ("integer", "nonnegative")}
_SIGNS = {"gt": "positive", "ge": "nonnegative"}
_TURNED = {"lt": "gt", "le": "ge"}
# By the relation between the subscripts of the zeros, and whether the row comes first in it.
_ZEROS_AT = {
    **dict.fromkeys((("ne", True), ("ne", False)), "diagonal"),
    **dict.fromkeys((("gt", True), ("lt", False)), "upper_triangular"),
    **dict.fromkeys((("lt", True), ("gt", False)), "lower_triangular"),
}


def holder(term: Term) -> Term | None:
    """The symbol that holds an array, or the family of a general member such as `y_i`; else None."""
    if term.op == "member" and all(arg.op == "sym" for arg in term.args):
        return term.args[0]
    return term if term.op == "sym" else None


class Givens:
    """Every assumption, spelled out, ends up in exactly one of the attributes."""

    def __init__(self, claim: Claim, shapes: Inference) -> None:
        self.shapes = shapes
        self._particular = claim.relation.free - {"i", "j"}
        self.arrays = {
            shapes.names.symbol(key).name: (shapes.sizes.resolve(rows), shapes.sizes.resolve(columns))
            for key, (rows, columns) in shapes.atoms.items()
            if key.op in ("sym", "index")
        }
        self.properties: dict[str, set[str]] = defaultdict(set)  # of symbols
        self.qualities: list[tuple[Term, str]] = []  # of other terms
        self.definitions: dict[str, Term] = {}
        self.members: list[Term] = []  # definitions of members of families
        self.equations: list[Term] = []
        self.rest: list[Term] = []
        for assumption in conjuncts(claim.assumptions):
            spelled = shapes.spell(assumption).term
            counters = sorted(spelled.free & shapes.positions.keys() - claim.relation.free)
            if (
                spelled.op in RELATIONS
                and 0 < len(counters) <= 2
                and any(p.op == "entry" for p in walk(spelled))
            ):
                ranges = [(sym(name), shapes.sizes.resolve(shapes.positions[name])) for name in counters]
                # Beside `i > j`, a statement about `A_{ij}` is one about the entries below the diagonal.
                others = shapes.positions.keys() - counters
                limits = claim.limits_on({*counters}, {size for _, size in ranges})
                limits = [fact for fact in limits if fact.free.isdisjoint(others)]
                if pattern := _pattern_of_zeros(spelled, dict(ranges), limits):
                    self._grant(spelled.args[0].args[0], pattern)
                    continue
                sides = _restricted(spelled, limits)
                spelled = spelled.with_args(tuple([tabulated(side, ranges) for side in sides]))
            subscripts = free_in(at for p in walk(spelled) if p.op == "member" for at in p.args[1:])
            if claim.limits_on(subscripts - claim.relation.free):
                raise Unsupported("a condition on only some arrays of a family is not modelled")
            self._take(spelled, assumption)

    def needs(self, term: Term) -> frozenset[str]:
        """The symbols that a term depends on, through definitions."""
        found: set[str] = set()
        pending = set(term.free)
        while pending:
            found.add(name := pending.pop())
            bodies = [rule.args[1] for rule in self.members if rule.args[0].args[0].name == name]
            for body in [*bodies, *([self.definitions[name]] if name in self.definitions else [])]:
                pending |= body.free - found
        return frozenset(found)

    def is_general(self, subscript: Term) -> bool:
        """Whether an assumption with this subscript is about every member of a family."""
        return subscript.op == "sym" and subscript.name not in self._particular

    def shape(self, term: Term) -> Shape | None:
        """The shape of a spelled-out term; None for a number."""
        return spelled_shape(term, self.arrays, self.shapes.sizes)

    def _is_array(self, term: Term) -> bool:
        symbol = holder(term)
        return symbol is not None and symbol.name in self.arrays

    def _grant(self, subject: Term, *properties: str) -> None:
        if symbol := holder(subject):
            self.properties[symbol.name].update(properties)
        else:
            self.qualities += [(subject, name) for name in properties]

    def _take(self, spelled: Term, written: Term) -> None:
        if spelled.op in _TURNED:
            spelled = (
                node(_TURNED[spelled.op], *spelled.args[::-1]) if spelled.args[0].op == "zeros" else spelled
            )
        match spelled:
            case Term("in", (subject, Term("space", (entries, *_)))):
                if entries.op != "set":
                    raise Unsupported("arrays are drawn only with whole, real or complex entries")
                for part in subject.args if subject.op == "tuple" else (subject,):
                    self._grant(part, *_ENTRIES[entries.name])
            case Term("property", subjects, name) if name in ARRAY_PROPERTIES:
                for subject in subjects:
                    self._grant(subject, name, *["complex"] * (name == "hermitian"))
            case Term("property", subjects, "complex_entries"):
                for subject in filter(self._is_array, subjects):
                    self._grant(subject, "complex")
            case Term("property", _, "vector" | "scalar" | SHAPES_ARE_KNOWN.name):
                pass
            case Term("gt" | "ge", (subject, Term("zeros", (rows, columns)))):
                self._grant(subject, _SIGNS[spelled.op])
                # A model for both meanings of A > 0.
                if spelled.op == "gt" and rows == columns and written.free.isdisjoint(self.shapes.positions):
                    self._grant(subject, "positive_definite")
            case Term("eq", (left, right)) if not spelled.free.isdisjoint(self.arrays):
                if not any(self._settles(*sides) for sides in ((left, right), (right, left))):
                    ordinary = written.args[0].op == "call" or any(
                        part.op == "expect" for part in walk(written)
                    )
                    ordinary |= any(
                        s.op in ("sym", "index") and s.free.isdisjoint(self.arrays) for s in spelled.args
                    )
                    (self.rest if ordinary else self.equations).append(spelled)
            case _:
                self.rest.append(spelled)

    def _settles(self, left: Term, right: Term) -> bool:
        """Record an equation as a property or a definition. Returns False if it is neither."""
        subject = next((part for part in walk(left) if self._is_array(part)), None)
        if subject and (name := _property_stated(left, right, subject)):
            self._grant(subject, name)
        elif left.op == "member" and left.args[0].name not in self.needs(right):
            self.members.append(node("eq", left, right))
        elif (
            left.op == "sym"
            and self._is_array(left)
            and left.name not in {*self.definitions, *self.needs(right)}
        ):
            self.definitions[left.name] = right
        else:
            return False
        return True


def _pattern_of_zeros(relation: Term, counters: Iterable[Term], limits: list[Term]) -> str | None:
    match relation:
        case Term("eq", (Term("entry", (_, row, column)), zero)) if zero == ZERO and {row, column} == {
            *counters
        }:
            if row == column:
                return None if limits else "hollow"
            for fact in limits if len(limits) == 1 else ():
                if fact.args in ((row, column), (column, row)):
                    return _ZEROS_AT.get((fact.op, fact.args[0] == row))
    return None


def _restricted(relation: Term, limits: list[Term]) -> tuple[Term, ...]:
    """The sides of a relation, each replaced by 0 for the subscripts that `limits` exclude."""
    if limits and relation.op not in ("eq", "le", "ge"):
        raise Unsupported("a strict condition on only some entries is not modelled")
    return tuple(
        node("cases", side, node("and", *limits), ZERO, node("true")) if limits and side != ZERO else side
        for side in relation.args
    )


def _property_stated(left: Term, right: Term, array: Term) -> str | None:
    flipped = node("transpose", array)
    squares = node("product", array, array), node("power", array, TWO)
    if left == flipped:
        inverse = right.op == "power" and right.args[0] == array and integer_value(right.args[1]) == -1
        return "orthogonal" if inverse else {array: "symmetric", neg(array): "skew_symmetric"}.get(right)
    if right == array:
        return "idempotent" if left in squares else "hermitian" if left == node("adjoint", array) else None
    if right.op == "identity":
        products = {
            node("product", flipped, array): "orthonormal_columns",
            node("product", array, flipped): "orthonormal_rows",
        }
        return "involution" if left in squares else products.get(left)
    length = node("norm", array)
    lengths = length, node("norm", array, TWO), node("pow", length, TWO), node("inner", array, array)
    if right == ONE and left in (*lengths, node("trace", node("product", flipped, array))):
        return "unit"
    return None
