"""Unification of the sizes of arrays. A size is a term: a number, a symbol, or a sum or product of sizes."""

from __future__ import annotations

from collections import Counter
from math import prod

from verify.core.terms import ONE, Term, add, integer_value, mul, num, sym

Shape = tuple[Term, Term]

SIZED = frozenset({"identity", "zeros", "ones", "unit"})  # the operators whose last arguments are sizes
_UNNAMED = "#size"


def leaves(size: Term) -> list[Term]:
    """The symbols in a size."""
    return [size] if size.op in ("sym", "index") else [leaf for arg in size.args for leaf in leaves(arg)]


def is_unnamed(size: Term) -> bool:
    return size.op == "sym" and size.name.startswith(_UNNAMED)


class Sizes:
    def __init__(self) -> None:
        self._bound: dict[str, Term] = {}  # by the name of an unnamed size
        self._count = 0
        self._lengths: set[Term] = set()  # unnamed sizes that are not 1, or a vector would be a number
        self._fixed = -1  # the unnamed sizes up to this one are as good as named
        self.is_frozen = False
        self.changes = 0
        self.forced: list[tuple[Term, Term]] = []  # named sizes that had to be taken as equal

    def fresh(self, length: bool = False) -> Term:
        self._count += 1
        self.changes += 1
        size = sym(f"{_UNNAMED}{self._count}")
        if length:
            self._lengths.add(size)
        return size

    def frozen(self) -> Sizes:
        """A copy in which the sizes found so far cannot be unified with each other."""
        other = Sizes()
        other._count, other.changes = self._count, self.changes
        other._bound, other._lengths = dict(self._bound), set(self._lengths)
        other._fixed, other.is_frozen = self._count, True
        return other

    def is_open(self, size: Term) -> bool:
        size = self.resolve(size)
        return is_unnamed(size) and int(size.name[len(_UNNAMED) :]) > self._fixed

    def resolve(self, size: Term) -> Term:
        if size.op == "num":
            return size

        while bound := self._bound.get(size.name):
            size = bound
        if size.op not in ("add", "mul"):
            return size
        parts = [part for arg in size.args for part in _parts(self.resolve(arg), size.op)]
        numbers = [value for part in parts if (value := integer_value(part)) is not None]
        parts = [part for part in parts if integer_value(part) is None]
        if size.op == "add":
            return add(*parts, *([num(sum(numbers))] if sum(numbers) else []))
        return mul(*([num(prod(numbers))] if prod(numbers) != 1 else []), *parts)

    def same(self, first: Term, second: Term) -> bool:
        first, second = self.resolve(first), self.resolve(second)
        return first == second or (first.op == second.op and _leftovers(first, second) == ([], []))

    def unify(self, first: Term, second: Term) -> bool:
        """Make two sizes equal if anything can."""
        first, second = self.resolve(first), self.resolve(second)
        if first == second:
            return True
        self.changes += 1

        # The newer of two unnamed sizes gives way, so that a size keeps its name as more terms are read.
        newer_first = is_unnamed(first) and (len(first.name), first.name) > (len(second.name), second.name)
        for open_, other in ((second, first), (first, second))[:: -1 if newer_first else 1]:
            if self.is_open(open_):
                if open_.name in other.free or (other == ONE and open_ in self._lengths):
                    return False
                if open_ in self._lengths:
                    self._lengths.add(other)
                self._bound[open_.name] = other
                return True
        left, right = _leftovers(first, second)
        if first.op == second.op and first.op in ("add", "mul") and len(left) == len(right):
            return all(map(self.unify, left, right))  # blocks are partitioned alike
        if ONE in (first, second) or not (left and right) or not (first.free or second.free):
            return False
        self.forced.append((first, second))
        return True


def _parts(size: Term, op: str) -> tuple[Term, ...]:
    return size.args if size.op == op else (size,)


def _leftovers(first: Term, second: Term) -> tuple[list[Term], list[Term]]:
    """The summands, or factors, of each size that the other lacks."""
    op = "add" if "add" in (first.op, second.op) else "mul"
    left, right = Counter(_parts(first, op)), Counter(_parts(second, op))
    return list((left - right).elements()), list((right - left).elements())
