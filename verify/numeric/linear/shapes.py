"""Shape inference by unification. It also spells out what the notation of matrices leaves to the reader.

In a spelled-out term the arrays of a product are joined by `product` and raised by `power`, `mul` only scales,
a product that is 1 × 1 is wrapped in `trace`, and every `identity`, `zeros` and `ones` has its sizes.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from copy import copy
from typing import NamedTuple

from verify.core.terms import (
    ONE,
    RELATIONS,
    TWO,
    ZERO,
    Term,
    add,
    fn,
    integer_value,
    mul,
    neg,
    node,
    num,
    rewrite,
    walk,
)
from verify.latex.printer import to_latex
from verify.numeric.linear.kinds import (
    ARRAYS,
    COLUMN,
    ROW,
    SERIES,
    SHAPED_LIKE,
    Kinds,
    covariances,
    factors,
    is_atom,
)
from verify.numeric.linear.names import Names
from verify.numeric.linear.signs import MATRIX_FUNCTIONS, SQUARE_PROPERTIES
from verify.numeric.linear.sizes import Shape, Sizes, is_unnamed
from verify.numeric.values import Unsupported


class Typed(NamedTuple):
    term: Term
    shape: Shape | None = None  # None for a number or a proposition


class Misfit(Unsupported):
    """Shapes that cannot fit. `sizes` are two that would have to be equal, where it comes down to that."""

    def __init__(self, term: Term, message: str, sizes: Shape | None = None) -> None:
        super().__init__(message)
        self.term, self.message, self.sizes = term, message, sizes


def describe(shape: Shape | None) -> str:
    if shape is None:
        return "a number"
    return "×".join("?" if any(map(is_unnamed, walk(size))) else to_latex(size) for size in shape)


class Shapes:
    """The shapes of the symbols of some terms. A term that does not fit the earlier ones adds nothing more."""

    def __init__(self, terms: Sequence[Term], numerator_layout: bool = False) -> None:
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
        self._defined = {t.args[0].args[0] for t in terms if t.op == "eq" and t.args[0].op == "call"}
        for term in sorted(terms, key=lambda term: term.op not in ("in", "property")):
            with suppress(Unsupported):
                self.typed(term)
        for size, last in self._last.items():
            if self.sizes.is_open(size) and not any(
                self.sizes.same(size, s) for s in self.positions.values()
            ):
                self.sizes.unify(
                    size, num(max(2, *[n for s, n in self._last.items() if self.sizes.same(s, size)], last))
                )

    def spell(self, term: Term) -> Typed:
        """The term spelled out, and its shape. Raises `Misfit`."""
        spelled, shape = self.typed(term)
        resolve = self.sizes.resolve
        return Typed(
            rewrite(spelled, lambda part: resolve(part) if is_unnamed(part) else part), self.resolved(shape)
        )

    def resolved(self, shape: Shape | None) -> Shape | None:
        return shape and (self.sizes.resolve(shape[0]), self.sizes.resolve(shape[1]))

    def fits(self, term: Term) -> bool:
        """Whether a term fits without making differently named sizes equal."""
        trial = self.frozen()
        try:
            trial.typed(term)
        except Unsupported:
            return False
        return not trial.doubts and not any(doubt.term in walk(term) for doubt in self.doubts)

    def frozen(self) -> Shapes:
        """A copy for trying other terms, which may not change what has been inferred."""
        other = copy(self)
        other.sizes, other.doubts = self.sizes.frozen(), []
        other.atoms, other.positions = dict(self.atoms), dict(self.positions)
        return other

    def typed(self, term: Term) -> Typed:
        op, args = term.op, term.args
        if is_atom(term):
            return self._atom(term)
        if not args and op not in ("identity", "zeros", "ones"):
            return Typed(term)
        if op == "add" or op in RELATIONS:
            parts, shape = self._alike(term, args if op == "add" else args[:2])
            if op == "add":
                return Typed(term.with_args(parts), shape)
            return Typed(term.with_args(parts + args[2:]))
        if op in SHAPED_LIKE:
            return self._shaped_like(term)
        if op in _RULES:
            return _RULES[op](self, term)
        return Typed(term.with_args(tuple([self._loose(arg) for arg in args])))

    def number(self, term: Term) -> Term:
        """A term in a place that only a number can take."""
        spelled, shape = self._collapsed(self.typed(term))
        if shape:
            raise Misfit(
                term, f"`{to_latex(term)}` is {describe(self.resolved(shape))} where a number is needed"
            )
        return spelled

    def _loose(self, term: Term) -> Term:
        """An argument of any shape, in which a tuple is a list."""
        if term.op in ("tuple", "given"):
            return term.with_args(tuple(map(self._loose, term.args)))
        return self.typed(term).term

    def _collapsed(self, typed: Typed) -> Typed:
        """A form such as X^T A X is a number when it is used as one: X is then a vector."""
        term, shape = typed
        while term.op in ("mul", "neg", "div", "add", "product", "expect"):
            term = term.args[-1 if term.op == "mul" else 0]
        if shape and term.op == "transpose" and term is not typed.term and self.sizes.same(*shape):
            if self.sizes.is_open(shape[0]):
                self.sizes.unify(shape[0], ONE)
            return self._sized(typed.term, shape)
        return typed

    def _sized(self, term: Term, shape: Shape) -> Typed:
        return Typed(node("trace", term)) if self.resolved(shape) == (ONE, ONE) else Typed(term, shape)

    def _fit(self, term: Term, first: Term, second: Term, why: str, *shapes: Shape | None) -> None:
        forced = len(self.sizes.forced)
        fits = self.sizes.unify(first, second)
        if not fits or len(self.sizes.forced) > forced:
            message = why.format(*[describe(self.resolved(shape)) for shape in shapes])
            misfit = Misfit(term, message, self.resolved((first, second)))
            if not fits:
                raise misfit
            self.doubts.append(misfit)

    def _square(self, term: Term, typed: Typed) -> Typed:
        if typed.shape:
            self._fit(term, *typed.shape, "a square matrix is needed, but this one is {}", typed.shape)
        return typed

    def _shape_of(self, key: Term, atom: Term) -> Shape:
        if key not in self.atoms:
            kind, length = self.kinds.known(atom), self.sizes.fresh(length=True)
            self.atoms[key] = (
                (ONE, length) if kind is ROW else (length, ONE if kind is COLUMN else self.sizes.fresh())
            )
        return self.atoms[key]

    def _atom(self, atom: Term) -> Typed:
        key = self.kinds.key(atom)
        if self.kinds.known(atom) in ARRAYS and (constant := self.names.constant(atom)):
            return self._constant(constant)
        shape = self._shape_of(key, atom) if self.kinds.known(atom) in ARRAYS else None
        if atom.op == "call":
            return self._call(atom, shape)
        if shape is None:
            owner = self.names.owner(atom) if atom.op == "index" else None
            return self._entry(atom, self.typed(owner)) if owner else Typed(atom)
        symbol = self.names.symbol(atom)
        return Typed(symbol if key == atom else node("member", symbol, *atom.args[1:]), shape)

    def _call(self, call: Term, shape: Shape | None) -> Typed:
        function, *given = call.args
        arguments = [self.typed(arg) for arg in given]
        for place, argument in enumerate(arguments):
            if argument.shape:
                expected = self.atoms.setdefault(self.kinds.argument(call, place), argument.shape)
                for sizes in zip(expected, argument.shape, strict=True):
                    self._fit(call, *sizes, "a function of {} is applied to {}", expected, argument.shape)
        if (function.args[0] if function.op == "prime" else function) in self._defined:
            return Typed(call.with_args((function, *[argument.term for argument in arguments])), shape)
        numbers = [
            part
            for term, array in arguments
            for part in ([node("projection", term, num(k)) for k in range(3)] if array else [term])
        ]
        call = call.with_args((function, *numbers))
        return Typed(node("components", call, *shape), shape) if shape else Typed(call)

    def _entry(self, term: Term, array: Typed) -> Typed:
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

    def _alike(self, whole: Term, terms: Sequence[Term]) -> tuple[tuple[Term, ...], Shape | None]:
        """Terms that are added or compared."""
        typed = [self.typed(term) for term in terms]
        if any(part.shape is None and part.term != ZERO for part in typed):
            typed = list(map(self._collapsed, typed))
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
            if part.shape:
                for sizes in zip(shape, part.shape, strict=True):
                    self._fit(whole, *sizes, why, shape, part.shape)
                spelled.append(part.term)
            elif part.term == ZERO:
                spelled.append(node("zeros", *shape))
            elif whole.op in ("lt", "le", "gt", "ge") or (
                whole.op == "add" and ONE in (self.resolved(shape) or ())
            ):
                spelled.append(mul(part.term, node("ones", *shape)))  # the number goes with each entry
            else:
                raise Misfit(whole, why.format(describe(self.resolved(shape)), describe(None)))
        return tuple(spelled), shape

    def _shaped_like(self, term: Term) -> Typed:
        op, args, place = term.op, term.args, SHAPED_LIKE[term.op]
        if op == "div":
            top = self.typed(args[0])
            return Typed(term.with_args((top.term, self.number(args[1]))), top.shape)
        counters = [part.name for part in walk(args[0]) if part.op == "sym"] if op in SERIES else []
        outer = {name: self.positions.pop(name) for name in counters if name in self.positions}
        body, shape = self.typed(args[place])
        ranges = {name: self.positions.pop(name) for name in counters if name in self.positions}
        self.positions.update(outer)
        spelled = term.with_args(
            tuple([body if k == place else self._loose(arg) for k, arg in enumerate(args)])
        )
        if ranges and op in ("sum", "prod"):
            if args[2] == ONE and self.sizes.is_open(size := ranges[args[0].name]):
                self.sizes.unify(size, args[3])
        elif ranges and len(args) == 2 and len(ranges) == len(counters):
            for name in reversed(counters):  # the range that is left unsaid is that of the entries
                body = spelled = node(
                    op.removesuffix("_over"), Term("sym", (), name), body, ONE, ranges[name]
                )
        return Typed(spelled, shape)

    def _product(self, term: Term) -> Typed:
        parts = factors(term)
        numbers: list[Term] = []
        open_: list[tuple[list[Term], Shape]] = []  # chains of arrays; a row waits here for its column
        for place, part in enumerate(parts):
            typed = self.typed(part)
            if typed.shape and part.op == "tuple" and not term.name and not open_ and parts[place + 1 :]:
                typed = transposed(typed) if self.kinds.of(parts[place + 1]) in ARRAYS else typed
            if typed.shape is None:
                numbers.append(typed.term)
                continue
            if open_ and term.name and self._are_vectors(open_[-1][1], typed.shape):
                chain, shape = open_.pop()
                typed = self._vector_product(term, Typed(chained(chain), shape), typed)
                if typed.shape is None:
                    numbers.append(typed.term)
                    continue
            self._extend(term, open_, numbers, [typed.term], typed.shape)
        while len(open_) > 1:
            self._extend(term, open_, numbers, *open_.pop(), wait=False)
        if not open_:
            return Typed(Term("mul", tuple(numbers)) if len(numbers) > 1 else numbers[0])
        if term.name == "times" and any(part.name == "cdot" for part in parts):
            raise Unsupported("a dot product and a cross product need brackets")
        return Typed(mul(*numbers, chained(open_[0][0])), open_[0][1])

    def _extend(
        self,
        term: Term,
        open_: list[tuple[list[Term], Shape]],
        numbers: list[Term],
        chain: list[Term],
        shape: Shape,
        wait: bool = True,
    ) -> None:
        same = self.sizes.same
        if open_ and not (wait and same(shape[0], ONE) and not same(open_[-1][1][1], ONE)):
            before, left = open_.pop()
            self._fit(term, left[1], shape[0], "{} times {} does not fit", left, shape)
            chain, shape = before + chain, (left[0], shape[1])
        if same(shape[0], ONE) and same(shape[1], ONE):
            numbers.append(node("trace", chained(chain)))
        else:
            open_.append((chain, shape))

    def _are_vectors(self, first: Shape, second: Shape) -> bool:
        return any(self.sizes.same(first[k], ONE) and self.sizes.same(second[k], ONE) for k in (0, 1))

    def _column(self, typed: Typed) -> Typed:
        return transposed(typed) if typed.shape and self.sizes.same(typed.shape[0], ONE) else typed

    def _vector_product(self, term: Term, left: Typed, right: Typed) -> Typed:
        """An inner or a cross product."""
        left, right = self._column(left), self._column(right)
        if not (left.shape and right.shape):
            if term.op == "inner" and left.shape is right.shape:
                return self._blocks(node("tuple", *term.args))  # two coordinates in angle brackets
            raise Misfit(term, "an inner or cross product needs two vectors")
        for sizes in zip(left.shape, right.shape, strict=True):
            self._fit(term, *sizes, "{} and {} have no inner or cross product", left.shape, right.shape)
        if term.op == "cross" or term.name == "times":
            if not self.sizes.unify(left.shape[0], num(3)):
                raise Unsupported("a cross product needs three coordinates")
            return Typed(node("cross", left.term, right.term), left.shape)
        return Typed(node("inner", left.term, right.term))

    def _blocks(self, term: Term) -> Typed:
        grid = [row.args for row in term.args] if term.op == "matrix" else [(member,) for member in term.args]
        if len(set(map(len, grid))) != 1 or any(entry.op == "dots" for row in grid for entry in row):
            raise Unsupported("a matrix with gaps has no single meaning")
        typed = [[self.typed(entry) for entry in row] for row in grid]
        fresh = self.sizes.fresh
        heights, widths = [fresh() for _ in grid], [fresh() for _ in grid[0]]
        blocks = any(entry.shape for row in typed for entry in row)
        if blocks and term.op == "tuple":
            raise Unsupported("a list of arrays is not an array")
        rows = []
        for height, row in zip(heights, typed, strict=True):
            for width, entry in zip(widths, row, strict=True):
                if entry.shape or entry.term != ZERO or not blocks:
                    for sizes in zip((height, width), entry.shape or (ONE, ONE), strict=True):
                        self._fit(
                            term,
                            *sizes,
                            "a block of {} does not fit its row or column",
                            entry.shape or (ONE, ONE),
                        )
            zeros = [node("zeros", height, width) for width in widths]
            rows.append(
                node(
                    "tuple",
                    *[z if blocks and e.term == ZERO else e.term for z, e in zip(zeros, row, strict=True)],
                )
            )
        return self._sized(node("matrix", *rows), (add(*heights), add(*widths)))

    def _power(self, term: Term) -> Typed:
        base, exponent = term.args
        if base.op == "const" and base.name == "e":
            return self._function(fn("exp", exponent))
        typed = self.typed(base)
        if typed.shape and exponent == TWO and ONE in (self.resolved(typed.shape) or ()):
            raise Unsupported(
                "the square of a vector may be its squared length or the squares of its entries"
            )
        array, shape = self._square(term, typed)
        return Typed(node("power" if shape else "pow", array, self.number(exponent)), shape)

    def _function(self, term: Term) -> Typed:
        if len(term.args) != 1:
            return Typed(term.with_args(tuple(map(self.number, term.args))))
        typed = self.typed(term.args[0])
        array, shape = typed if term.name == "abs" else self._collapsed(typed)
        vector = ONE in (self.resolved(shape) or ())
        if shape is None or term.name in ("conjugate", "re", "im") or (vector and term.name != "abs"):
            return Typed(term.with_args((array,)), shape)
        if vector:
            return Typed(node("norm", array))
        self._square(term, typed)
        if term.name == "abs":
            return Typed(node("det", array))
        if term.name not in ("exp", "sqrt"):
            raise Unsupported(f"{term.name} of a matrix has no single meaning")
        return Typed(
            node("power", array, node("div", ONE, TWO)) if term.name == "sqrt" else node("expm", array), shape
        )

    def _measure(self, term: Term) -> Typed:
        """A number made from one array."""
        subject = term.args[0]
        if term.op == "det" and subject.op == "matrix" and (expanded := self._along_vectors(subject)):
            return self.typed(expanded)
        typed = self.typed(subject)
        if typed.shape is None:
            if term.op == "rank":
                raise Unsupported("the rank of a number")
            return Typed(fn("abs", typed.term)) if term.op == "norm" else typed
        if term.op in ("trace", "det"):
            self._square(term, typed)
        vector = ONE in (self.resolved(typed.shape) or ())
        name = term.name if vector or term.op != "norm" else term.name or "operator"
        return Typed(Term(term.op, (typed.term, *term.args[1:]), name))

    def _along_vectors(self, matrix: Term) -> Term | None:
        """A determinant with vectors in its first row alone, as for a cross product, expanded along that row."""
        first, *rest = [row.args for row in matrix.args]
        if (
            not rest
            or len(first) != len(matrix.args)
            or any(self.kinds.of(entry) is not COLUMN for entry in first)
        ):
            return None
        minors = [
            node("matrix", *[node("tuple", *row[:k], *row[k + 1 :]) for row in rest])
            for k in range(len(first))
        ]
        terms = [mul(node("det", minor), vector) for minor, vector in zip(minors, first, strict=True)]
        return add(*[neg(term) if k % 2 else term for k, term in enumerate(terms)])

    def _constant(self, term: Term) -> Typed:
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

    def _rearranged(self, term: Term) -> Typed:
        """An array made from the entries of others."""
        op = term.op
        if op in ("transpose", "adjoint") and term.args[0].op == "tuple":
            return self.typed(term.args[0])  # coordinates are written in a line, and meant as a column
        if any(arg.op == "dots" for arg in term.args):
            raise Unsupported("a matrix with gaps has no single meaning")
        typed = [self.typed(arg) for arg in term.args]
        spelled = term.with_args(tuple([part.term for part in typed]))
        if op != "diag" and not all(part.shape for part in typed):
            return (
                Typed(fn("conjugate", *spelled.args))
                if op == "adjoint"
                else self._product(Term("mul", term.args))
            )
        shapes = [self.resolved(part.shape) or (ONE, ONE) for part in typed]
        rows, columns = shapes[0]
        if op == "hadamard":
            return Typed(spelled, self._alike(term, term.args)[1])
        if op == "kron":
            return Typed(spelled, (mul(rows, shapes[1][0]), mul(columns, shapes[1][1])))
        if op == "khatri":
            self._fit(term, columns, shapes[1][1], "{} and {} differ in their columns", *shapes)
            return Typed(spelled, (mul(rows, shapes[1][0]), columns))
        if op == "vec":
            return Typed(spelled, (mul(rows, columns), ONE))
        if op != "diag":
            return Typed(spelled, (columns, rows))
        if len(typed) > 1 or typed[0].shape is None:
            return self._sized(
                node("block_diagonal", *spelled.args),
                (add(*[s[0] for s in shapes]), add(*[s[1] for s in shapes])),
            )
        if ONE in shapes[0]:
            return Typed(spelled, (mul(rows, columns), mul(rows, columns)))
        return Typed(node("diagonal_of", self._square(term, typed[0]).term), (rows, ONE))

    def _decomposed(self, term: Term) -> Typed:
        typed = self.typed(term.args[0])
        if typed.shape is None:
            raise Unsupported(f"{term.op} needs a matrix")
        rows, columns = typed.shape
        shapes = {
            "pinv": (columns, rows),
            "svdU": (rows, rows),
            "svdS": typed.shape,
            "svdV": (columns, columns),
        }
        return Typed(term.with_args((typed.term,)), shapes.get(term.op) or self._square(term, typed).shape)

    def _derivative(self, term: Term) -> Typed:
        variable, body = self.typed(term.args[0]), self.typed(term.args[1])
        order = 2 if term.op == "hessian" else 1 if term.op == "gradient" else integer_value(term.args[2])
        if variable.shape is None:
            if term.op != "derivative":
                raise Unsupported("a gradient needs a vector or matrix variable")
            return Typed(term.with_args((variable.term, body.term, term.args[2])), body.shape)
        if order not in (1, 2):
            raise Unsupported("only first and second derivatives by an array are known")
        self.differentiates = True
        for _ in range(order):
            body = self._collapsed(body)
            if body.shape is None:
                shape = variable.shape
            elif ONE in (self.resolved(variable.shape) or ()) and ONE in (self.resolved(body.shape) or ()):
                shape = mul(*variable.shape), mul(*body.shape)
            else:
                raise Unsupported("this derivative has more than two indices")
            body = Typed(node("gradient", variable.term, body.term), shape)
        return transposed(body) if self.numerator_layout else body

    def _cases(self, term: Term) -> Typed:
        values, shape = self._alike(term, term.args[::2])
        conditions = map(self._loose, term.args[1::2])
        return Typed(
            term.with_args(tuple([part for case in zip(values, conditions, strict=True) for part in case])),
            shape,
        )

    def _declaration(self, term: Term) -> Typed:
        where = term.args[-1]
        if term.op == "in" and where.op == "space":
            shape = (*where.args[1:], ONE)[:2]
            subject = term.args[0]
            for part in (
                subject.args
                if subject.op == "tuple" and self.kinds.of(subject.args[0]) in ARRAYS
                else [subject]
            ):
                found = self.typed(part).shape
                for sizes in zip(found or (ONE, ONE), shape, strict=True):
                    self._fit(term, *sizes, "{} is declared as {}", found, (shape[0], shape[1]))
                self.declared.add(self.kinds.key(part))
            return Typed(term.with_args((self._loose(subject), where)))
        if term.name in SQUARE_PROPERTIES:
            for subject in term.args:
                self._square(term, self.typed(subject))
        return Typed(term.with_args(tuple(map(self._loose, term.args))))

    def _spread(self, term: Term) -> Typed:
        """A variance or covariance."""
        given = term.args[:1] if term.op == "var" else term.args
        shapes = [self.typed(arg).shape for arg in given]
        spelled = term.with_args(tuple(map(self._loose, term.args)))
        first, last = [mul(*shape) if shape else ONE for shape in (shapes[0], shapes[-1])]
        return Typed(spelled, (first, last) if any(shapes) else None)

    def _distributed(self, term: Term) -> Typed:
        subject, law = term.args if term.op == "sim" else term.args[::-1]
        shape = self.typed(subject).shape if covariances(law) and subject.op != "tuple" else None
        if shape:
            if law.name != "wishart":
                self._alike(term, (subject, law.args[0]))
            if law.name != "matrix_normal":
                self._fit(
                    term,
                    shape[1],
                    shape[0] if law.name == "wishart" else ONE,
                    "{} cannot have this distribution",
                    shape,
                )
            for size, spread in zip(shape, covariances(law), strict=False):
                found = self.typed(spread).shape
                for side in found or ():
                    self._fit(term, size, side, "{} cannot have a covariance of {}", shape, found)
        return Typed(term.with_args(tuple(map(self._loose, term.args))))


def transposed(typed: Typed) -> Typed:
    return Typed(node("transpose", typed.term), typed.shape[::-1]) if typed.shape else typed


def chained(arrays: Iterable[Term]) -> Term:
    chain = tuple(arrays)
    return Term("product", chain) if len(chain) > 1 else chain[0]


_RULES = {
    "mul": Shapes._product,
    "pow": Shapes._power,
    "fn": Shapes._function,
    "cases": Shapes._cases,
    **dict.fromkeys(MATRIX_FUNCTIONS, Shapes._decomposed),
    "index": lambda shapes, term: shapes._entry(term, shapes.typed(term.args[0])),
    **dict.fromkeys(
        ("inner", "cross"), lambda shapes, t: shapes._vector_product(t, *map(shapes.typed, t.args))
    ),
    **dict.fromkeys(("matrix", "tuple"), Shapes._blocks),
    **dict.fromkeys(("trace", "det", "rank", "norm"), Shapes._measure),
    **dict.fromkeys(("identity", "zeros", "ones"), Shapes._constant),
    **dict.fromkeys(
        ("transpose", "adjoint", "kron", "hadamard", "khatri", "vec", "diag"), Shapes._rearranged
    ),
    **dict.fromkeys(("derivative", "gradient", "hessian"), Shapes._derivative),
    **dict.fromkeys(("in", "property"), Shapes._declaration),
    **dict.fromkeys(("var", "cov", "corr"), Shapes._spread),
    **dict.fromkeys(("sim", "density"), Shapes._distributed),
}
