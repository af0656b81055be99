"""Random models of a claim's matrices and vectors: of several sizes, and with no structure but what is assumed."""

from __future__ import annotations

from collections.abc import Sequence

from flint import fmpq

from verify.core.claims import Claim
from verify.core.terms import ONE, Term, node, num, sym, walk
from verify.numeric.linear.equations import solve
from verify.numeric.linear.givens import Givens
from verify.numeric.linear.matrices import Matrix
from verify.numeric.linear.operators import OPERATORS, as_matrix
from verify.numeric.linear.properties import has, random_array
from verify.numeric.linear.shapes import Shapes, layouts
from verify.numeric.linear.sizes import Shape, is_unnamed
from verify.numeric.points import Models, Point
from verify.numeric.values import Structure, Unsettled, Unsupported, Value, show, whole

_SIZE_ATTEMPTS = 40
_LARGEST_SUBSCRIPTED_SIZE = num(4)


def models(claim: Claim) -> Models:
    return _Arrays(claim).models()


class _Family(Structure):
    """Arrays of one shape, each drawn when it is first used."""

    def __init__(self, name: str, shape: tuple[int, int], givens: Givens, point: Point) -> None:
        self.name, self.shape, self.givens, self.point = name, shape, givens, point
        self.drawn: dict[str, Matrix] = {}

    def entry(self, indices: Sequence[Value]) -> Value:
        point = self.point
        for rule in self.givens.members:
            (family, *subscripts), body = rule.args[0].args, rule.args[1]
            pairs = list(zip(subscripts, indices, strict=True)) if family.name == self.name else []
            if pairs and all(given.op == "sym" or point.value(given) == index for given, index in pairs):
                for given, index in pairs:
                    body = node("at", given, body, num(whole(index))) if given.op == "sym" else body
                return point.value(body)
        label = ", ".join(map(show, indices))
        if label not in self.drawn:
            properties = self.givens.properties.get(self.name, set())
            self.drawn[label] = random_array(f"{self.name} {label}", self.shape, properties, point)
            if not has(self.drawn[label], properties):
                raise Unsettled("no matrices were found that meet the assumptions")
        return self.drawn[label]

    def show(self, digits: int) -> str:
        return "; ".join(f"{label}: {array.show(digits)}" for label, array in sorted(self.drawn.items()))


class _Arrays:
    def __init__(self, claim: Claim) -> None:
        self.layouts = layouts(claim)
        self.shapes = shapes = self.layouts[0]
        self.givens = givens = Givens(claim, shapes)
        self.relation = self._spelled(claim.relation, self.layouts)
        self.forced = list(
            dict.fromkeys(node("eq", *map(shapes.sizes.resolve, pair)) for pair in shapes.sizes.forced)
        )
        terms = [
            self.relation,
            *givens.rest,
            *givens.equations,
            *givens.members,
            *givens.definitions.values(),
        ]
        parts = [part for term in terms for part in walk(term)]
        self.families = {part.args[0].name for part in parts if part.op == "member"}
        sizes = [size for shape in givens.arrays.values() for size in shape or ()]
        sizes += [
            size
            for part in parts
            if part.op in ("identity", "zeros", "ones", "unit")
            for size in part.args[-2:]
        ]
        self.unnamed = sorted(
            {p.name for term in terms + sizes + self.forced for p in walk(term) if is_unnamed(p)}
        )
        self.named = [part for size in sizes for part in _leaves(size) if not is_unnamed(part)]
        free = frozenset().union(*[term.free for term in terms])
        assumed = frozenset().union(*[term.free for term in givens.rest if term.op == "eq"])
        subscripts = {
            name
            for part in parts
            if part.op in ("member", "entry")
            for arg in part.args[1:]
            for name in arg.free
        }
        self.counters = sorted(
            subscripts
            & claim.relation.free
            & free
            & shapes.positions.keys() - assumed - {s.name for s in self.named}
        )
        self.subscripts = subscripts & self.relation.free - {*self.counters}

    def models(self) -> Models:
        conditions = tuple([eq for eq in self.forced if eq.free.isdisjoint(self.unnamed)])
        bounds = [
            bound
            for size in dict.fromkeys(self.named)
            if size.op == "index"
            for bound in (
                node("in", size, Term("set", (), "Z")),
                node("ge", size, ONE),
                node("le", size, _LARGEST_SUBSCRIPTED_SIZE),
            )
        ]
        return Models(
            Claim(self.relation, (*self.givens.rest, *conditions, *bounds)),
            OPERATORS,
            frozenset((*self.givens.arrays, *self.counters, *self.unnamed)),
            self._draw,
            frozenset({size.name for size in self.named if size.op == "sym"} | self.subscripts),
            translate=self._translate,
            conditions=conditions,
        )

    @staticmethod
    def _spelled(term: Term, layouts: Sequence[Shapes]) -> Term:
        spellings = [shapes.spell(term).term for shapes in layouts]
        if len(spellings) == 1:
            return spellings[0]
        sides = zip(*[spelling.args for spelling in spellings], strict=True)
        return term.with_args(tuple([node("layouts", *side) for side in sides]))

    def _translate(self, term: Term) -> Term:
        trials = [
            shapes.frozen() for shapes in (self.layouts if term.op == self.relation.op else self.layouts[:1])
        ]
        spelled = self._spelled(term, trials)
        if trials[0].doubts:
            raise trials[0].doubts[0]
        return spelled

    def _draw(self, point: Point) -> None:
        givens = self.givens
        self._draw_sizes(point)
        for name in self.counters:
            last = whole(point.value(self.shapes.sizes.resolve(self.shapes.positions[name])))
            point.values[name] = fmpq(point.random(name).randint(1, max(1, last)))
        point.values.update(givens.definitions)
        for name, shape in givens.arrays.items():
            if name in self.families:
                point.values[name] = _Family(name, _measured(shape, point), givens, point)
            elif name not in givens.definitions:
                properties = givens.properties.get(name, set())
                point.values[name] = random_array(name, _measured(shape, point), properties, point)
        wanted = [
            (sym(name), names) for name, names in givens.properties.items() if name not in self.families
        ]
        wanted += [(subject, {name}) for subject, name in givens.qualities]
        equations = list(givens.equations)
        solve(equations, givens, point)
        for subject, properties in wanted:
            value = as_matrix(point.value(subject))
            if not has(value, properties):  # what it is made of has to give way
                target = random_array(repr(subject), value.shape, properties, point)
                equations.append(
                    node(
                        "eq",
                        subject,
                        node("matrix", *[node("tuple", *map(_literal, row)) for row in target.data.tolist()]),
                    )
                )
                solve(equations, givens, point)
        if len(equations) > len(givens.equations) and not all(
            has(as_matrix(point.value(s)), p) for s, p in wanted
        ):
            raise Unsettled("no matrices were found that meet the assumptions")

    def _draw_sizes(self, point: Point) -> None:
        """Distinct sizes at first. Every other point has tall matrices, so that X^T X has an inverse."""
        random = point.random("sizes")
        choices = (
            [2, 2, 3, 1][: 3 + point.number % 2]
            if point.simple
            else [2, 3, 4]
            if point.number < 6
            else [1, 2, 3, 4, 5]
        )
        for attempt in range(_SIZE_ATTEMPTS if self.unnamed else 1):
            pool = random.sample(choices, len(choices))
            for place, name in enumerate(self.unnamed):
                point.values[name] = fmpq(
                    pool[place % len(pool)] if attempt < _SIZE_ATTEMPTS // 2 else random.randint(1, 3)
                )
            tall = (
                point.number % 3 == 2
                or attempt >= _SIZE_ATTEMPTS // 4
                or not self.unnamed
                or all(
                    rows >= columns or rows == 1
                    for rows, columns in [_measured(shape, point) for shape in self.givens.arrays.values()]
                )
            )
            if tall and all(point.value(eq.args[0]) == point.value(eq.args[1]) for eq in self.forced):
                return
        raise Unsettled("no sizes were found that fit")


def _measured(shape: Shape, point: Point) -> tuple[int, int]:
    return whole(point.value(shape[0])), whole(point.value(shape[1]))


def _leaves(size: Term) -> list[Term]:
    if size.op in ("sym", "index"):
        return [size]
    return [leaf for arg in size.args for leaf in _leaves(arg)]


def _literal(value: Value) -> Term:
    if type(value) is not fmpq:
        raise Unsupported("a complex matrix that is made of others cannot be given a property")
    return node("div", num(int(value.p)), num(int(value.q)))
