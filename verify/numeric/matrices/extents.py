"""The sizes of a claim's arrays at each point, and the free subscripts of their entries."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from flint import fmpq

from verify.core.terms import ONE, ZERO, Term, free_in, integer_value, node, num, walk
from verify.elaborate.arrays.sizes import SIZED, Shape, is_unnamed, leaves
from verify.elaborate.arrays.typed_claim import TypedClaim
from verify.numeric.evaluation.points import Point
from verify.numeric.evaluation.values import Rejected, Unsupported, whole
from verify.numeric.matrices.matrices import MAX_LENGTH, MAX_SIZE, TOO_LARGE

# By the number of the point, round and round.
_SIZES = ((3, 2, 4), (4, 2, 3), (2, 3, 4), (2, 1, 2), (1,), (5, 3, 2), (2,), (3, 1, 2), (2,), (3,), (2, 3))
_SIMPLE_SIZES = ((2,), (2, 2, 1), (1,), (2, 1), (2, 3))
_LARGE_SIZES = {13: 10, 18: 32, 21: 32}  # a constant in an inequality may depend on the size
_ATTEMPTS = 48
_LARGEST_IN_A_FAMILY = num(4)


def measured(shape: Shape, point: Point) -> tuple[int, int]:
    if max(integer_value(size) or 0 for size in shape) > MAX_SIZE:
        raise Unsupported(TOO_LARGE)
    rows, columns = [whole(point.value(size)) for size in shape]
    if min(rows, columns) < 1:
        raise Rejected()
    return rows, columns


class Extents:
    """Draws sizes that suit each other. A size that an assumption limits is left to the sampler."""

    def __init__(self, spelling: TypedClaim, parts: Sequence[Term]) -> None:
        self._spelling = spelling
        givens, sizes, positions = spelling.givens, spelling.shapes.sizes, spelling.shapes.positions
        equations = [term for term in givens.rest if term.op == "eq"]
        forced = {
            frozenset(pair): node("eq", *pair) for p in sizes.forced if (pair := [*map(sizes.resolve, p)])
        }
        stated = {frozenset(term.args) for term in equations}
        self._forced = [equation for pair, equation in forced.items() if pair not in stated]
        extents = [size for shape in givens.arrays.values() for size in shape]
        extents += [size for part in parts if part.op in SIZED for size in part.args[-2:]]
        symbols = dict.fromkeys(leaf for size in extents + self._forced for leaf in leaves(size))
        limited = free_in(term for term in givens.rest + self._forced if not _allows_every_size(term))
        self._own = [s.name for s in symbols if is_unnamed(s) or (s.op == "sym" and s.name not in limited)]
        self.named = [size for size in symbols if not is_unnamed(size)]
        subscripts = free_in(arg for part in parts if part.op in ("member", "entry") for arg in part.args[1:])
        subscripts &= spelling.relation.free
        counters = subscripts & positions.keys() - free_in(self.named + equations)
        self._counters = {name: sizes.resolve(positions[name]) for name in sorted(counters)}
        self.drawn_here = frozenset((*self._own, *counters))
        self.drawn_elsewhere = (subscripts | {s.name for s in self.named if s.op == "sym"}) - self.drawn_here
        self.conditions = [equation for equation in self._forced if equation.free.isdisjoint(self._own)]

    def assumptions(self) -> Iterator[Term]:
        """What the sampler has to assume of the sizes that it draws itself."""
        yield from self.conditions
        for size in self.named:
            if size.op == "index":
                yield node("in", size, Term("set", (), "Z"))
                yield from (node("ge", size, ONE), node("le", size, _LARGEST_IN_A_FAMILY))

    def draw(self, point: Point) -> None:
        self._draw_sizes(point)
        for name, size in self._counters.items():
            point.values[name] = fmpq(point.random(name).randint(1, measured((size, ONE), point)[0]))

    def _pool(self, point: Point) -> list[int]:
        if self._spelling.malformed:
            return [2]  # which sizes are equal is not known yet
        choices = _SIMPLE_SIZES if point.simple else _SIZES
        pool = choices[point.number % len(choices)]
        if self._spelling.shapes.differentiates:
            return [min(size, 3 if point.number % 4 == 3 else 2) for size in pool]  # each entry costs
        large = self._spelling.relation.op != "eq" and not point.simple and _LARGE_SIZES.get(point.number)
        if large == _LARGE_SIZES[21]:
            large = self._beyond_the_constants(large)
        return [large] if large else list(pool)

    def _beyond_the_constants(self, least: int) -> int:
        """A size whose root exceeds every number in the claim, as far as arrays can be that large."""
        numbers = [integer_value(part) or 0 for part in walk(self._spelling.relation)]
        has_matrices = any(ONE not in shape for shape in self._spelling.givens.arrays.values())
        return max(least, min(max(numbers) ** 2 + 1, MAX_SIZE if has_matrices else MAX_LENGTH))

    def _draw_sizes(self, point: Point) -> None:
        random, pool = point.random("sizes"), self._pool(point)
        # Most points have tall matrices, so that X^T X has an inverse.
        tall = bool(self._own) and not point.simple and point.number % 3 != 2
        for attempt in range(_ATTEMPTS if self._own else 1):
            for place, name in enumerate(self._own):
                size = pool[place % len(pool)] if attempt < _ATTEMPTS // 8 else random.randint(1, 6)
                point.values[name] = fmpq(size)
            shapes = [measured(shape, point) for shape in self._spelling.givens.arrays.values()]
            wide = tall and attempt < _ATTEMPTS // 2 and any(1 < rows < columns for rows, columns in shapes)
            if not wide and all(map(point.value, self._forced)):
                return
            random.shuffle(pool)
        raise Rejected()


def _allows_every_size(assumption: Term) -> bool:
    match assumption:
        case Term("in", (_, Term("set"))):
            return True
        case Term("ge" | "gt", (_, bound)):
            return bound == ZERO or (bound == ONE and assumption.op == "ge")
    return False
