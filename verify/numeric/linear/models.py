"""Random models of a claim's arrays: of several sizes, and with no structure but what is assumed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from flint import fmpq

from verify.core.claims import Claim
from verify.core.terms import ONE, ZERO, Term, integer_value, node, num, rewrite, substitute, sym, walk
from verify.numeric.linear.degrees import degree
from verify.numeric.linear.equations import solve
from verify.numeric.linear.families import Family
from verify.numeric.linear.givens import Givens
from verify.numeric.linear.inference import Misfit
from verify.numeric.linear.matrices import MAX_SIZE
from verify.numeric.linear.operators import OPERATORS, as_matrix
from verify.numeric.linear.preparation import Preparation
from verify.numeric.linear.properties import has, oddity_of, random_array
from verify.numeric.linear.shapes import Shapes, layouts
from verify.numeric.linear.signs import SHAPES_ARE_KNOWN
from verify.numeric.linear.sizes import SIZED, Shape, is_unnamed, leaves
from verify.numeric.points import Models, Point
from verify.numeric.values import Rejected, Unsupported, as_term, whole

_SIZES = ((3, 2, 4), (4, 2, 3), (2, 3, 4), (2, 1, 2), (1,), (5, 3, 2), (2,), (3, 1, 2), (2,), (3,), (2, 3))
_SIMPLE_SIZES = ((2,), (2, 2, 1), (1,), (2, 1), (2, 3))
_LARGE_SIZES = {13: 10, 21: 32}  # by point: a constant in an inequality may depend on the size
_SIZE_ATTEMPTS = 48
_LARGEST_SUBSCRIPTED_SIZE = num(4)
_RANDOM = frozenset({"expect", "var", "cov", "corr", "prob"})
# With these, a claim may hold of generic arrays and fail for degenerate ones.
_DEGENERATE = frozenset({"rank", "pinv"})


def models(claim: Claim) -> Models:
    return _Arrays(claim).models()


class _Arrays:
    def __init__(self, claim: Claim) -> None:
        self.prepared = Preparation(claim)
        claim = self.prepared.claim
        self.layouts = layouts(claim)
        self.sizes = sizes = self.layouts[0].sizes
        self.givens = givens = Givens(claim, self.layouts[0])
        self.malformed = self.generic = False
        try:
            self.relation = self._spelled(claim.relation, self.layouts)
        except Misfit as misfit:
            self.relation, self.malformed = self._with_misfit(claim, misfit), True
        stated = {frozenset(term.args) for term in givens.rest if term.op == "eq"}
        pairs = {frozenset(eq.args): eq for eq in [node("eq", *map(sizes.resolve, p)) for p in sizes.forced]}
        self.forced = [equation for pair, equation in pairs.items() if pair not in stated]
        self.absorbed = [side for term in givens.equations + givens.members for side in term.args]
        self.absorbed += [*givens.definitions.values(), *[subject for subject, _ in givens.qualities]]
        self.parts = [part for term in (self.relation, *givens.rest, *self.absorbed) for part in walk(term)]
        self.families = {part.args[0].name for part in self.parts if part.op == "member"}
        extents = [size for shape in givens.arrays.values() for size in shape]
        extents += [size for part in self.parts if part.op in SIZED for size in part.args[-2:]]
        names = dict.fromkeys(leaf for size in extents + self.forced for leaf in leaves(size))
        # Sizes are drawn here, to suit each other, unless an assumption has more to say about them.
        limited = {
            name for term in givens.rest + self.forced if not _allows_every_size(term) for name in term.free
        }
        self.own = [
            leaf.name for leaf in names if is_unnamed(leaf) or (leaf.op == "sym" and leaf.name not in limited)
        ]
        self.named = [leaf for leaf in names if not is_unnamed(leaf)]
        subscripts = [arg for part in self.parts if part.op in ("member", "entry") for arg in part.args[1:]]
        self.subscripts = self.relation.free & {name for term in subscripts for name in term.free}
        # A free subscript of an entry is drawn within its array, unless something else decides it.
        decided = {
            name for term in self.named + [t for t in givens.rest if t.op == "eq"] for name in term.free
        }
        positions = self.layouts[0].positions
        self.counters = {
            name: sizes.resolve(positions[name])
            for name in sorted(self.subscripts & positions.keys() - decided)
        }

    def models(self) -> Models:
        conditions = tuple([equation for equation in self.forced if equation.free.isdisjoint(self.own)])
        # Only a whole power of a general matrix has a meaning.
        exponents = {
            name
            for part in self.parts
            if part.op == "power" and not self.givens.properties.get(part.args[0].name)
            for name in part.args[1].free
        }
        counts = sorted(
            exponents
            & self.relation.free - {name for term in self.givens.rest for name in term.free} - {*self.own}
        )
        return Models(
            Claim(
                self._showing_all(self._inlined(self.relation)),
                (*self.givens.rest, *conditions, *self._bounds()),
            ),
            OPERATORS,
            frozenset((*self.givens.arrays, *self.counters, *self.own)),
            self._draw,
            frozenset(
                ({size.name for size in self.named if size.op == "sym"} | self.subscripts | {*counts})
                - {*self.counters, *self.own}
            ),
            translate=self._translate,
            conditions=(*conditions, *[node("in", sym(name), Term("set", (), "N")) for name in counts]),
            rough=bool(self.givens.equations) or any(part.op in _DEGENERATE for part in self.parts),
        )

    def _with_misfit(self, claim: Claim, misfit: Misfit) -> Term:
        """An equation with one side that has no value, so that repairs can be sought. Raises otherwise."""
        shapes, relation = self.layouts[0], claim.relation
        sound = [side for side in relation.args if shapes.frozen().absorb(side)]
        if SHAPES_ARE_KNOWN not in claim.assumptions or relation.op != "eq" or len(sound) != 1:
            raise misfit
        letters = [
            self.layouts[0].spell(part).term
            for part in walk(relation)
            if part.op in ("sym", "index") and part.free <= relation.free and shapes.frozen().absorb(part)
        ]
        broken = node("with", Term("malformed", (), misfit.message), *letters)
        return relation.with_args(
            tuple([shapes.spell(s).term if s in sound else broken for s in relation.args])
        )

    def _bounds(self) -> Iterator[Term]:
        for size in self.named:
            if size.op == "index":
                yield node("in", size, Term("set", (), "Z"))
                yield from (node("ge", size, ONE), node("le", size, _LARGEST_SUBSCRIPTED_SIZE))

    def _inlined(self, term: Term) -> Term:
        """Probability has to see which symbols a defined array is made of."""
        if any(part.op in _RANDOM for part in self.parts):
            while not term.free.isdisjoint(self.givens.definitions):
                term = substitute(term, self.givens.definitions)
        return term

    def _showing_all(self, relation: Term) -> Term:
        """The relation, carrying the sizes and absorbed assumptions, so that their numbers are drawn and shown."""
        sides = list(relation.args)
        place = int(sides[0].op == "num")
        sides[place] = node("with", sides[place], *self.named, *self.absorbed)
        return relation.with_args(tuple(sides)) if self.named or self.absorbed else relation

    def _marked(self, term: Term) -> Term:
        """The gradient of a quadratic can be found exactly."""
        quadratic = term.op == "gradient" and degree(term.args[1], term.args[0].name, self.givens) <= 2
        return Term("gradient", term.args, "quadratic") if quadratic and term.args[0].op == "sym" else term

    def _spelled(self, term: Term, layouts: Sequence[Shapes]) -> Term:
        spellings = [shapes.spell(term).term for shapes in layouts]
        if layouts[0].differentiates:
            spellings = [rewrite(spelling, self._marked) for spelling in spellings]
        if len(spellings) == 1:
            return spellings[0]
        sides = zip(*[spelling.args for spelling in spellings], strict=True)
        return term.with_args(tuple([node("layouts", *side) for side in sides]))

    def _translate(self, term: Term) -> Term:
        trials = [shapes.frozen() for shapes in self.layouts[: None if term.op == self.relation.op else 1]]
        spelled = self._spelled(self.prepared(term), trials)
        if trials[0].doubts and not self.malformed:
            raise trials[0].doubts[0]
        return self._inlined(spelled)

    def _draw(self, point: Point) -> None:
        givens = self.givens
        self._draw_sizes(point)
        for name, size in self.counters.items():
            point.values[name] = fmpq(point.random(name).randint(1, max(1, whole(point.value(size)))))
        point.values.update(givens.definitions)
        for name, shape in givens.arrays.items():
            if name in self.families:
                point.values[name] = Family(name, _measured(shape, point), givens, point)
            elif name not in givens.definitions:
                properties = givens.properties.get(name, set())
                point.values[name] = random_array(name, _measured(shape, point), properties, point)
        self._meet_assumptions(point)
        # Where only degenerate arrays meet the equations, they may refute the claim but not support it.
        self.generic |= not (givens.equations and (point.simple or oddity_of(point)))
        if not self.generic and self.relation.free and point.value(self.relation):
            raise Rejected()

    def _meet_assumptions(self, point: Point) -> None:
        givens = self.givens
        wanted = [
            (sym(name), names)
            for name, names in givens.properties.items()
            if names and name not in self.families
        ]
        wanted += [(subject, {name}) for subject, name in givens.qualities]
        equations = list(givens.equations)
        solve(equations, givens, point)
        for subject, properties in wanted:
            value = as_matrix(point.value(subject))
            if not has(value, properties):
                if subject.op == "sym" and subject.name not in givens.definitions:
                    raise Rejected()
                # It is drawn afresh, and what it is made of has to give way.
                target = random_array(repr(subject), value.shape, properties, point)
                rows = [node("tuple", *map(as_term, row)) for row in target.data.tolist()]
                equations.append(node("eq", subject, node("matrix", *rows)))
                solve(equations, givens, point)
        if equations != givens.equations and not all(has(as_matrix(point.value(s)), p) for s, p in wanted):
            raise Rejected()

    def _draw_sizes(self, point: Point) -> None:
        """Distinct sizes at first. Most points have tall matrices, so that X^T X has an inverse."""
        random, number = point.random("sizes"), point.number
        choices = _SIMPLE_SIZES if point.simple else _SIZES
        pool = list(choices[number % len(choices)])
        if self.relation.op != "eq" and number in _LARGE_SIZES and not point.simple:
            pool = [_LARGE_SIZES[number]]
        if self.malformed:
            pool = [2]  # which sizes are equal is not known yet
        elif self.layouts[0].differentiates:
            pool = [min(size, 3) for size in pool]
        for attempt in range(_SIZE_ATTEMPTS if self.own else 1):
            for place, name in enumerate(self.own):
                size = pool[place % len(pool)] if attempt < _SIZE_ATTEMPTS // 8 else random.randint(1, 6)
                point.values[name] = fmpq(size)
            shapes = [_measured(shape, point) for shape in self.givens.arrays.values()]
            fussy = self.own and not point.simple and number % 3 != 2 and attempt < _SIZE_ATTEMPTS // 2
            if not (fussy and any(1 < rows < columns for rows, columns in shapes)) and all(
                point.value(first) == point.value(second) for first, second in (eq.args for eq in self.forced)
            ):
                return
            random.shuffle(pool)
        raise Rejected()


def _allows_every_size(assumption: Term) -> bool:
    if assumption.op == "in":
        return assumption.args[1].op == "set"
    return assumption.op in ("ge", "gt") and assumption.args[1] in (
        (ZERO, ONE) if assumption.op == "ge" else (ZERO,)
    )


def _measured(shape: Shape, point: Point) -> tuple[int, int]:
    rows, columns = [whole(point.value(size)) for size in shape]
    if max(integer_value(size) or 0 for size in shape) > MAX_SIZE:
        raise Unsupported(f"matrices of more than {MAX_SIZE} rows or columns are not evaluated")
    if min(rows, columns) < 1:
        raise Rejected()
    return rows, columns
