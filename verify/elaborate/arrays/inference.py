"""The state of a shape inference, and its rules for symbols and sums.

Inference "spells out" a term: it returns it with each product, entry and constant array made explicit,
together with its shape. Each use unifies sizes: in `Ax + b`, A has as many columns as x has rows, and as many
rows as b. Sizes that cannot be unified raise `Misfit`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple, Self, TypeAlias

from verify.core.errors import Unsupported
from verify.core.terms import (
    ONE,
    ORDERINGS,
    RELATIONS,
    ZERO,
    Term,
    integer_value,
    mul,
    node,
    num,
    substitute,
    sym,
    walk,
)
from verify.elaborate.arrays.atoms import is_atom
from verify.elaborate.arrays.detection import subscripted_size
from verify.elaborate.arrays.kinds import ARRAYS, COLUMN, ROW, Kinds
from verify.elaborate.arrays.names import Names
from verify.elaborate.arrays.sizes import Shape, Sizes, is_unnamed
from verify.latex.printer import to_latex

Settled: TypeAlias = dict[Term, tuple["Typed", dict[str, Term]]]  # with the positions that each term shows
Rule: TypeAlias = Callable[["Inference", Term], "Typed"]


class Typed(NamedTuple):
    term: Term
    shape: Shape | None = None  # None for a number or a proposition


class Misfit(Unsupported):
    """Shapes that cannot fit. `sizes` are two that would have to be equal, where it comes down to that."""

    def __init__(
        self, term: Term, message: str, sizes: Shape | None = None, shapes: Sequence[Shape | None] = ()
    ) -> None:
        super().__init__(message)
        self.term, self.message, self.sizes, self.shapes = term, message, sizes, shapes


def describe(shape: Shape | None) -> str:
    if shape is None:
        return "a number"
    sizes = "×".join("?" if any(map(is_unnamed, walk(size))) else to_latex(size) for size in shape)
    return {"?×1": "a column", "1×?": "a row", "?×?": "a matrix"}.get(sizes, sizes)


class Inference:
    def __init__(self, rules: Mapping[str, Rule], terms: Sequence[Term], numerator_layout: bool) -> None:
        self.rules = rules
        self.kinds = Kinds(terms)
        self.names = Names(terms, self.kinds)
        self.sizes = Sizes()
        self.numerator_layout = numerator_layout
        self.atoms: dict[Term, Shape] = {}  # by key
        self.declared: set[Term] = set()  # the keys whose sizes were given
        self.positions: dict[str, Term] = {}  # a symbol that counts the entries of an array, and up to what
        self.doubts: list[Misfit] = []  # what fits only if two sizes with different names are equal
        self.differentiates = False  # by an array, so that the layout matters
        self._last: dict[Term, int] = {}
        self.misfits = 0
        # Variants of a claim share most of their parts. This is shared by frozen copies, and empty before.
        self._settled: Settled = {}
        self._shared: Settled = {}
        self._defined = {t.args[0].args[0] for t in terms[1:] if t.op == "eq" and t.args[0].op == "call"}
        # A term that does not fit may do so once the others have shown which capitals are vectors.
        ordered = sorted(terms, key=lambda term: term.op not in ("in", "property"))
        unfit = [term for term in ordered if not self.absorb(term)]
        self.misfits = 0
        for term in unfit + [part for whole in unfit for part in walk(whole) if is_atom(part)]:
            self.absorb(term)
        for size, last in self._last.items():
            if self.sizes.is_open(size) and not any(
                self.sizes.same(size, s) for s in self.positions.values()
            ):
                self.sizes.unify(
                    size, num(max(2, *[n for s, n in self._last.items() if self.sizes.same(s, size)], last))
                )

    def absorb(self, term: Term) -> bool:
        try:
            self.typed(term)
        except Unsupported as reason:
            self.misfits += isinstance(reason, Misfit)
            return False
        return True

    def spell(self, term: Term) -> Typed:
        """The term spelled out, and its shape. Raises `Misfit`."""
        spelled, shape = self.typed(term)
        sizes = {name: self.sizes.resolve(size) for name in spelled.free if is_unnamed(size := sym(name))}
        return Typed(
            substitute(spelled, {n: size for n, size in sizes.items() if size.name != n}),
            self.resolved(shape),
        )

    def resolved(self, shape: Shape | None) -> Shape | None:
        return shape and (self.sizes.resolve(shape[0]), self.sizes.resolve(shape[1]))

    def fits(self, term: Term) -> bool:
        """Whether a term fits without making differently named sizes equal."""
        trial = self.frozen()
        trial._settled = {}
        return (
            trial.absorb(term)
            and not trial.doubts
            and not any(doubt.term in walk(term) for doubt in self.doubts)
        )

    def frozen(self) -> Self:
        """A copy for trying other terms, which may not change what has been inferred."""
        other = object.__new__(type(self))  # `copy` takes five times as long
        vars(other).update(vars(self))
        other.sizes, other.doubts = self.sizes.frozen(), []
        other._settled = self._shared
        other.atoms, other.positions = dict(self.atoms), dict(self.positions)
        return other

    def in_numerator_layout(self) -> Self:
        """A frozen copy in which derivatives are laid out the other way."""
        other = self.frozen()
        other.numerator_layout = True
        other._settled = other._shared = {}
        return other

    def typed(self, term: Term) -> Typed:
        if term.op == "num":
            return Typed(term)
        if not self.sizes.is_frozen:
            return self._work_out(term)
        if not (settled := self._settled.get(term)):
            before, outer, self.positions = self._state(), self.positions, {}
            try:
                settled = self._work_out(term), self.positions
            finally:
                self.positions = outer
            if self._state() == before:
                self._settled[term] = settled
        self.positions.update(settled[1])
        return settled[0]

    def _state(self) -> tuple[int, ...]:
        return self.sizes.changes, len(self.atoms), len(self.doubts)

    def _work_out(self, term: Term) -> Typed:
        op, args = term.op, term.args
        if is_atom(term):
            return self._atom(term)
        if not args and op not in ("identity", "zeros", "ones"):
            return Typed(term)
        if op == "add" or op in RELATIONS:
            parts, shape = self.alike(term, args if op == "add" else args[:2])
            if op == "add":
                return Typed(term.with_args(parts), shape)
            return Typed(term.with_args(parts + args[2:]))
        if op in self.rules:
            return self.rules[op](self, term)
        return Typed(term.with_args(tuple([self.loose(arg) for arg in args])))

    def number(self, term: Term) -> Term:
        """Spell out a term that has to be a number. Raises `Misfit` if it is an array."""
        spelled, shape = self.collapsed(self.typed(term))
        if shape:
            raise Misfit(
                term, f"`{to_latex(term)}` is {describe(self.resolved(shape))} where a number is needed"
            )
        return spelled

    def loose(self, term: Term) -> Term:
        """Spell out an argument that may have any shape. A tuple in it is a list, not a vector."""
        if term.op in ("tuple", "given"):
            return term.with_args(tuple(map(self.loose, term.args)))
        return self.typed(term).term

    def collapsed(self, typed: Typed) -> Typed:
        """Make a form such as `X^T A X` a number, by taking X for a vector, if its size is still open."""
        term, shape = typed
        while term.op in ("mul", "neg", "div", "add", "product", "expect"):
            term = term.args[-1 if term.op == "mul" else 0]
        if shape and term.op == "transpose" and term is not typed.term and self.sizes.same(*shape):
            if self.sizes.is_open(shape[0]):
                self.sizes.unify(shape[0], ONE)
            return self.sized(typed.term, shape)
        return typed

    def sized(self, term: Term, shape: Shape) -> Typed:
        return Typed(node("trace", term)) if self.resolved(shape) == (ONE, ONE) else Typed(term, shape)

    def fit(self, term: Term, first: Term, second: Term, why: str, *shapes: Shape | None) -> None:
        forced = len(self.sizes.forced)
        fits = self.sizes.unify(first, second)
        if not fits or len(self.sizes.forced) > forced:
            found = list(map(self.resolved, shapes))
            # An exception that is raised from a variable keeps every calling frame alive, in a cycle.
            about = term, why.format(*map(describe, found)), self.resolved((first, second)), found
            if not fits:
                raise Misfit(*about)
            self.doubts.append(Misfit(*about))

    def square(self, term: Term, typed: Typed) -> Typed:
        if typed.shape:
            self.fit(term, *typed.shape, "a square matrix is needed, but this one is {}", typed.shape)
        return typed

    def _shape_of(self, key: Term, atom: Term) -> Shape:
        if key not in self.atoms and (sizes := subscripted_size(atom)):
            self.atoms[key] = sizes[0], sizes[1]
            self.declared.add(key)
        elif key not in self.atoms:
            kind, length = self.kinds.known(atom), self.sizes.fresh(length=True)
            self.atoms[key] = (
                (ONE, length) if kind is ROW else (length, ONE if kind is COLUMN else self.sizes.fresh())
            )
        return self.atoms[key]

    def _atom(self, atom: Term) -> Typed:
        key, is_array = self.kinds.key(atom), self.kinds.known(atom) in ARRAYS
        if is_array and (constant := self.names.constant(atom)):
            return self.constant(constant)
        shape = self._shape_of(key, atom) if is_array else None
        if atom.op == "call":
            return self._call(atom, shape)
        if shape is None:
            owner = self.names.owner(atom) if atom.op == "index" else None
            return self.entry(atom, self.typed(owner)) if owner else Typed(self.names.number(atom))
        symbol = self.names.symbol(atom)
        return Typed(symbol if key == atom else node("member", symbol, *atom.args[1:]), shape)

    def _call(self, call: Term, shape: Shape | None) -> Typed:
        function, *given = call.args
        arguments = [self.typed(arg) for arg in given]
        for place, argument in enumerate(arguments):
            if argument.shape:
                expected = self.atoms.setdefault(self.kinds.argument(call, place), argument.shape)
                for sizes in zip(expected, argument.shape, strict=True):
                    self.fit(call, *sizes, "a function of {} is applied to {}", expected, argument.shape)
        if (function.args[0] if function.op == "prime" else function) in self._defined:
            return Typed(call.with_args((function, *[argument.term for argument in arguments])), shape)
        numbers = [
            part
            for term, array in arguments
            for part in ([node("projection", term, num(k)) for k in range(3)] if array else [term])
        ]
        call = call.with_args((function, *numbers))
        return Typed(node("components", call, *shape), shape) if shape else Typed(call)

    def entry(self, term: Term, array: Typed) -> Typed:
        subscripts = term.args[1:]
        sizes = [size for size in self.resolved(array.shape) or () if size != ONE or len(subscripts) == 2]
        if len(sizes) != len(subscripts):
            raise Misfit(term, f"{len(subscripts)} subscripts on {describe(self.resolved(array.shape))}")
        for subscript, size in zip(subscripts, sizes, strict=True):
            if subscript.op == "sym":
                self.positions[subscript.name] = size
            elif place := integer_value(subscript):
                self._last[size] = max(place, self._last.get(size, 0))
        return Typed(node("entry", array.term, *subscripts))

    def _is_row_of(self, row: Shape | None, matrix: Shape) -> bool:
        rows, columns = self.resolved(matrix) or matrix
        named = ONE not in (rows, columns) and rows != columns and not is_unnamed(columns)
        return named and self.resolved(row) == (ONE, columns)

    def alike(self, whole: Term, terms: Sequence[Term]) -> tuple[tuple[Term, ...], Shape | None]:
        """Spell out terms that are added or compared. Returns them with their common shape."""
        typed = [self.typed(term) for term in terms]
        if not any(part.shape for part in typed):
            return tuple([part.term for part in typed]), None
        if any(part.shape and part.term.op != "zeros" for part in typed):  # 0_{np} may be n × p, or np long
            typed = [Typed(ZERO) if part.term.op == "zeros" else part for part in typed]
        if any(part.shape is None and part.term != ZERO for part in typed):
            typed = list(map(self.collapsed, typed))
        arrays = sorted(
            (pair for pair in zip(terms, typed, strict=True) if pair[1].shape),
            key=lambda p: p[0].op == "tuple",
        )
        shape = arrays[0][1].shape if arrays else None
        if shape is None:
            return tuple([part.term for part in typed]), None
        why = "{} and {} cannot be " + ("added" if whole.op == "add" else "compared")
        spelled = []
        for term, part in zip(terms, typed, strict=True):
            if term.op == "tuple" and self.sizes.same(shape[0], ONE):
                part = transposed(part)
            if whole.op == "add" and self._is_row_of(part.shape, shape):  # as a bias goes with each row
                spelled.append(node("product", node("ones", shape[0], ONE), part.term))
            elif part.shape:
                for sizes in zip(shape, part.shape, strict=True):
                    self.fit(whole, *sizes, why, shape, part.shape)
                spelled.append(part.term)
            elif part.term == ZERO:
                spelled.append(node("zeros", *shape))
            elif whole.op in ORDERINGS or (whole.op == "add" and ONE in (self.resolved(shape) or ())):
                spelled.append(mul(part.term, node("ones", *shape)))  # the number goes with each entry
            else:
                raise Misfit(whole, why.format(describe(self.resolved(shape)), describe(None)))
        return tuple(spelled), shape

    def constant(self, term: Term) -> Typed:
        sizes = term.args or (self.sizes.fresh(length=True),)
        if term.op == "identity":
            return Typed(node("identity", sizes[0]), (sizes[0], sizes[0]))
        shape = (
            sizes[0],
            sizes[1] if sizes[1:] else ONE if term.args or term.op == "ones" else self.sizes.fresh(),
        )
        if term.op == "zeros" and len(term.args) == 1:  # 0_n is a column, or n × n
            shape = sizes[0], self.sizes.fresh()
        return Typed(node(term.op, *shape), shape)


def transposed(typed: Typed) -> Typed:
    return Typed(node("transpose", typed.term), typed.shape[::-1]) if typed.shape else typed


def chained(arrays: Iterable[Term]) -> Term:
    chain = tuple(arrays)
    return Term("product", chain) if len(chain) > 1 else chain[0]
