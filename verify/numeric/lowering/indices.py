"""The summation convention: a term with indices, written out for every value of each.

An index that occurs twice in a product is summed over, and one that is left free makes an array: `ε_ijk a_j
b_k` becomes the three components of a × b. In spacetime the components are those with upper indices, and a
lower index multiplies by the sign of the metric. An index that occurs three times has no meaning.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations, product
from math import prod
from typing import TYPE_CHECKING

from verify.core import notations as n
from verify.core.terms import ONE, RELATIONS, TWO, ZERO, Term, integer_value, mul, neg, node, num
from verify.numeric.evaluation.values import Unsupported
from verify.numeric.lowering.components import array, no_value, plus, rank

if TYPE_CHECKING:
    from verify.numeric.lowering.fields import Fields

_SIGNS = {"mostly_minus": (1, -1, -1, -1), "mostly_plus": (-1, 1, 1, 1)}
_MAX_INDICES = 6  # free and summed at once: 729 terms
Values = Mapping[str, int]  # of indices, from 0


def _lower(tensor: Term, places: Sequence[int]) -> list[int]:
    return [place for place, height in zip(places, tensor.name, strict=False) if height == "_"]


class Indices:
    def __init__(self, fields: Fields, facts: Sequence[Term]) -> None:
        self.fields = fields
        self.signs = next((_SIGNS[fact.name] for fact in n.declarations(facts, *_SIGNS)), ())
        self.range = range(len(self.signs) or 3)

        self.definitions: dict[Term, tuple[Term, Term]] = {}  # for a tensor: its general entry, and the value

    def absorbs(self, left: Term, right: Term) -> bool:
        """Whether the equation states a symmetry of a tensor or defines one; the models then meet it."""
        entry, sign = self._read(left), right.op == "neg"
        if entry.op not in ("index", "tensor") or len(self._free(left)) != len(entry.args) - 1:
            return False
        base, *indices = entry.args
        if self._read(right.args[0] if sign else right) == entry.with_args((base, *indices[::-1])) != entry:
            self.fields.symmetries[base] = "skew_symmetric" if sign else "symmetric"
            return len(indices) == 2
        self.definitions[base] = entry, right
        return True

    def spelled_out(self, term: Term) -> Term:
        """The term, or each side of a relation, as an array over its free indices."""
        free = sorted({*self._free(term)})
        if term.op in RELATIONS:
            return term.with_args(tuple([self._side(side, free) for side in term.args]))
        return self._tabulated(term, free, {})

    def _side(self, side: Term, free: Sequence[str]) -> Term:
        """A side with no free index may be the whole vector, of which the other gives one component."""
        if (
            free
            and not self._free(side)
            and rank(whole := self.fields.lower(self._at(side, {}))) == len(free)
        ):
            return whole
        return self._tabulated(side, free, {})

    def closed(self, term: Term) -> Term:
        """For a definition or an assumption, which may sum over indices but leave none free."""
        if self._free(term):
            raise Unsupported("an assumption with free indices is not modelled")
        return self.spelled_out(term)

    def _tabulated(self, term: Term, free: Sequence[str], values: Values) -> Term:
        if len(free) > _MAX_INDICES:
            raise Unsupported("there are too many indices to write out")
        if not free:
            return self.fields.lower(self._at(term, values)) if values else self._at(term, values)
        return array(self._tabulated(term, free[1:], {**values, free[0]: k}) for k in self.range)

    def _slots(self, term: Term) -> tuple[Sequence[Term], Sequence[Term]]:
        """The indices that a term has itself, and the parts whose free indices meet them as in a product."""
        term = self._read(term)
        if term.op in ("index", "tensor"):
            return term.args[1:], ()
        if term.op == "fn" and term.name == "kronecker":
            return term.args, ()
        if term.name in (n.LOWER_PARTIAL, n.UPPER_PARTIAL):
            return term.args[1:], term.args[:1]
        if term.op == "pow" and term.args[1] == TWO:
            return (), term.args[:1] * 2
        if term.op == "derivative":
            return (), (term.args[1], *term.args[:1] * (integer_value(term.args[2]) or 1))
        return (), term.args if term.op in ("mul", "div") else ()

    def _read(self, term: Term) -> Term:
        found = self.fields.meanings.get(term)
        return found if found is not None and found.op == "tensor" else term

    def _counts(self, term: Term) -> Counter[str]:
        own, factors = self._slots(term)
        counts = Counter(name for index in own for name in index.free)
        counts.update(name for factor in factors for name in self._free(factor))
        return counts

    def _free(self, term: Term) -> list[str]:
        if counts := self._counts(term):
            return [name for name, count in counts.items() if count != 2]
        parts = () if term.op == "call" else term.args
        names = dict.fromkeys(name for part in parts for name in self._free(part))
        return [name for name in names if term.op not in ("sum", "sum_over") or name != term.args[0].name]

    def _at(self, term: Term, values: Values, bound: frozenset[str] = frozenset()) -> Term:
        """The term at these values of its free indices. Those `bound` by a Σ are not summed again."""
        counts = {name: count for name, count in self._counts(term).items() if name not in bound}
        if any(count > 2 for count in counts.values()):
            raise Unsupported("an index occurs more than twice in a product")
        summed = [name for name, count in counts.items() if count == 2]
        if len(summed) + len(values) > _MAX_INDICES + 2:
            raise Unsupported("there are too many indices to write out")
        choices = product(self.range, repeat=len(summed))
        terms = [
            self._one(term, {**values, **dict(zip(summed, each, strict=True))}, bound) for each in choices
        ]
        return plus(*terms) if summed else terms[0]

    def _one(self, term: Term, values: Values, bound: frozenset[str]) -> Term:
        term, fields = self._read(term), self.fields
        if term.op in ("sum", "sum_over"):
            index, body, *ends = term.args
            if ends and [fields.lower(end) for end in ends] != [ONE, num(len(self.range))]:
                raise Unsupported("a sum beside the summation convention must run from 1 to 3")
            return plus(*[self._at(body, {**values, index.name: k}, bound | index.free) for k in self.range])
        places = [self._place(index, values) for index in self._slots(term)[0]]
        if term.op in ("index", "tensor"):
            entry = self._entry(term.args[0], places)
            return self._signed(
                entry if entry in (ZERO, ONE) else node("lowered", entry), _lower(term, places)
            )
        if term.op == "fn" and term.name == "kronecker":
            return num(int(places[0] == places[1]))
        if term.name in (n.LOWER_PARTIAL, n.UPPER_PARTIAL):
            body = fields.lower(self._at(term.args[0], values, bound))
            rate = node("lowered", fields.partial(body, fields.coordinates[places[0]]))
            return self._signed(rate, places if term.name == n.UPPER_PARTIAL else ())
        if term.op == "call" and not any(part.op == "index" for part in term.args):
            return term
        if term.op == "call":
            return term.with_args((term.args[0], *[node("lowered", fields.position)] * len(term.args[1:])))
        parts = []
        for part in term.args:
            parts.append(self._at(part, values, bound))
            if term.op == "mul" and parts[-1] == ZERO:
                return ZERO
        return term.with_args(tuple(parts))

    def _place(self, index: Term, values: Values) -> int:
        literal = integer_value(index)
        place = values.get(index.name) if literal is None else literal - (not self.signs)
        if place is None or place not in self.range:
            raise no_value(index)
        return place

    def _signed(self, term: Term, places: Sequence[int]) -> Term:
        is_negative = bool(self.signs) and prod(self.signs[place] for place in places) < 0
        return mul(neg(ONE), term) if is_negative and term != ZERO else term

    def _entry(self, base: Term, places: Sequence[int]) -> Term:
        fields = self.fields
        whole = fields.meanings.get(node("entries", base), base)
        if definition := self.definitions.pop(base, None):  # so that it cannot be used within itself
            entry, value = definition
            values = {index.name: place for index, place in zip(entry.args[1:], places, strict=False)}
            try:
                return fields.lower(self._signed(self._at(value, values), _lower(entry, places)))
            finally:
                self.definitions[base] = definition
        if whole.op == "levi_civita":
            return num(prod((b > a) - (b < a) for a, b in combinations(places, 2)))
        if whole.op == "metric":
            return ZERO if places[0] != places[1] else self._signed(ONE, places[:1])
        if whole.op == "sym" and whole not in fields.meanings:
            return fields.entry(whole, places)
        value = fields.lower(self.closed(whole))
        if rank(value) != len(places):
            raise no_value(base)
        for place in places:
            value = value.args[place]
        return value
