r"""Which symbols are numbers, vectors or matrices: from declarations, then fonts, then use.

In `X^T V^{-1} (y - X\beta)` the transpose makes X a matrix. The product then demands arrays of V, y and β,
and a capital becomes a matrix and any other letter a column. Only kinds are decided here; `inference.py`
finds the sizes. The first evidence about a symbol stands, so the order of the passes matters.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from enum import Enum
from itertools import pairwise

from verify.core.properties import MATRIX_PROPERTIES
from verify.core.terms import BINDERS, ONE, RELATIONS, ZERO, Term, node, num, unnegated, walk
from verify.elaborate.arrays.atoms import (
    ATOMS,
    SHAPED_LIKE,
    axis,
    covariances,
    factors,
    has_capital,
    head,
    is_atom,
    is_capital,
    operands,
    summands,
)
from verify.elaborate.arrays.detection import (
    MATRIX_FUNCTIONS,
    MATRIX_LAWS,
    VECTOR_LAWS,
    has_array_font,
    has_arrow,
    subscripted_size,
)


class Kind(Enum):
    NUMBER = "number"
    COLUMN = "column"
    ROW = "row"
    MATRIX = "matrix"


NUMBER, COLUMN, ROW, MATRIX = Kind
ARRAYS = (COLUMN, ROW, MATRIX)
_TRANSPOSED = {COLUMN: ROW, ROW: COLUMN}
_ANY = node("dots")  # stands for the subscripts of every member of a family


class Kinds:
    """The kind of each symbol in some terms."""

    def __init__(self, terms: Sequence[Term]) -> None:
        parts = [part for term in terms for part in walk(term)]
        indices = {name for part in parts if part.op in BINDERS for name in part.args[0].free}
        indices |= {"i", "j"} | ({"k"} - terms[0].free if terms else set())
        self._families = {
            (part.args[0], len(part.args))
            for part in parts
            if part.op == "index"
            and part.args[0].op == "sym"
            and any(not indices.isdisjoint(arg.free) for arg in part.args[1:])
        }
        listed = [
            row.args for part in parts if part.op == "matrix" and _ANY in walk(part) for row in part.args
        ]
        self._families |= {
            (p.args[0], 2)
            for row in listed
            for entry in row
            for p in walk(entry)
            if p.op == "index" and p.args[1:] == (ONE,)
        }
        self._kinds: dict[Term, Kind] = {}
        self._apart: set[Term] = set()
        self._found: dict[tuple[Term, int], Kind | None] = {}
        self._guessing = False
        # Beside dot and cross products alone, bold capitals are vectors, as in physics.
        products = [part for part in parts if part.op == "mul"]
        self._geometric = any(map(_joins_bold_letters, products)) and not any(map(_needs_a_matrix, parts))
        # Vectors are rows where they only ever come before matrices.
        orders = {order for part in products for order in pairwise(map(_bold_case, part.args))}
        self._vector = (
            ROW if ("a", "A") in orders and ("A", "a") not in orders and not self._geometric else COLUMN
        )
        compound = [part for part in parts if part.args]
        for part in compound:
            self._declared(part)
        for part in compound:
            self._transposed(part)
        shown = set(self._kinds)
        for part in parts:
            if part.op in ATOMS:
                self._in_a_font(part)
        self.by_font = self._kinds.keys() - shown  # the keys whose kinds only their fonts show
        for part in compound:
            self._counted(part)
        for self._guessing in (False, True):
            self.firm = frozenset(self._kinds)  # in the end, the keys whose kinds were not merely guessed

            self._found.clear()
            known = -1
            while known < len(self._kinds):
                known = len(self._kinds)
                for term in terms:
                    self.of(term)

    def key(self, atom: Term) -> Term:
        """What the atoms of one shape have in common: a family's members, or a function's values."""
        if atom.op == "call":
            function = atom.args[0]
            return node("call", self.key(function.args[0] if function.op == "prime" else function))
        if (
            atom.op == "index"
            and (atom.args[0], len(atom.args)) in self._families
            and atom not in self._apart
        ):
            return node("index", atom.args[0], *[_ANY] * (len(atom.args) - 1))
        return atom

    def argument(self, call: Term, place: int) -> Term:
        """The key of what a function takes in one place."""
        return node("argument", self.key(call), num(place))

    def known(self, atom: Term) -> Kind | None:
        return self._kinds.get(self.key(atom))

    @property
    def arrays(self) -> dict[Term, Kind]:
        return {key: kind for key, kind in self._kinds.items() if kind is not NUMBER}

    def _set(self, terms: Iterable[Term], kind: Kind | None) -> None:
        """Give a kind to those atoms that have none. None makes capitals matrices and the rest vectors."""
        for term in terms:
            if is_atom(term):
                self._kinds.setdefault(self.key(term), kind or (MATRIX if is_capital(term) else self._vector))

    def _declared(self, term: Term) -> None:
        op, subjects, name = term.op, term.args, term.name
        if op == "in" and subjects[1].op == "space" and 0 < len(subjects[1].args) <= 3:
            self._sized(subjects[0], subjects[1].args[1:])
        elif op == "in" and subjects[1].op in ("set", "interval"):
            self._set(subjects[:1], NUMBER)
        elif op == "index" and subscripted_size(term):
            self._set((term,), MATRIX)
        elif op == "property" and name in MATRIX_PROPERTIES:
            self._set(subjects, MATRIX)
        elif op == "property" and name in ("vector", "unit", "scalar"):
            self._set(subjects, NUMBER if name == "scalar" else COLUMN)

    def _sized(self, subject: Term, sizes: Sequence[Term]) -> None:
        subjects = subject.args if subject.op == "tuple" else (subject,)
        rows, columns = (*sizes, ONE)[:2]
        kind = (NUMBER if rows == ONE else COLUMN) if columns == ONE else ROW if rows == ONE else MATRIX
        # A member that is declared by its own name need not be like the rest of its family.
        self._apart.update(s for s in subjects if s.op == "index" and s.args[-1] == ZERO)
        self._set(subjects, kind)
        self._set((part for size in sizes for part in summands(size)), NUMBER)

    def _transposed(self, term: Term) -> None:
        if term.op in ("transpose", "adjoint"):
            self._set(term.args, None)

    def _in_a_font(self, term: Term) -> None:
        name = head(term).name
        if name == "I" and term.op == "index" and self.key(term) == term and term.args[1].free:
            self._set((term,), MATRIX)

        if has_array_font(name) and (term.op != "index" or len(term.args) == 2):
            self._set((term,), COLUMN if self._geometric or has_arrow(name) else None)

    def _counted(self, term: Term) -> None:
        """Record as numbers the atoms that this term has as a denominator, exponent, bound or size."""
        op, args = term.op, term.args
        if op == "mul" and axis(args[-1]):
            self._set(args[:-1], NUMBER)
        elif op == "div":
            self._set(args[1:], NUMBER)
        elif (op == "pow" and args[0].op == "const") or (op == "fn" and term.name == "exp"):  # t in e^{At}
            self._set([part for part in operands(args[-1]) if not is_capital(part)], NUMBER)
        elif op == "pow":
            self._set(args[1:], NUMBER)
            if not has_capital(args[0]):
                self._set(operands(args[0]), NUMBER)
        elif op in ("sum", "prod", "integral"):
            self._set((args[0], *args[2:]), NUMBER)
        elif op in ("identity", "zeros", "ones"):
            self._set(args, NUMBER)

    def of(self, term: Term) -> Kind | None:
        """The kind of a term, None if nothing shows it. What its parts must be is recorded on the way."""
        if term.op == "sym":
            return self._kinds.get(term)
        if term.op == "num":
            return NUMBER
        state = term, len(self._kinds)
        if (found := self._found.get(state, self)) is self:
            found = self._found[state] = self._work_out(term)
        return found  # type: ignore[return-value]

    def _work_out(self, term: Term) -> Kind | None:
        op, args = term.op, term.args
        if op == "mul":
            return self._product(term)
        if op == "add" or op in RELATIONS:
            return self._alike(args)
        kinds = [self.of(arg) for arg in args]
        if is_atom(term):
            if op == "call":
                self._pass_arguments(term, kinds[1:])
            return self.known(term)
        if op == "at":
            self._alike((args[0], args[2]))
        if op in SHAPED_LIKE:
            return kinds[SHAPED_LIKE[op]]
        if op in MATRIX_FUNCTIONS:
            self.demand(args[0], MATRIX)
            return MATRIX
        match op:
            case "transpose" | "adjoint":
                kind = self.demand(args[0])
                return _TRANSPOSED.get(kind, kind)  # type: ignore[arg-type]
            case "det" if self.is_headed_by_vectors(args[0]):
                return COLUMN
            case "trace" | "det" | "rank" | "norm":
                self.demand(args[0], MATRIX if kinds[0] is ROW and op != "norm" else None)
            case "inner":
                if NUMBER in kinds:
                    return COLUMN  # a pair of coordinates in angle brackets
                if self._guessing or any(kind in ARRAYS for kind in kinds):
                    for arg in args:
                        self.demand(arg)
                    return NUMBER
                return None
            case "kron" | "hadamard" | "khatri" | "cross":
                left, right = [self.demand(arg) for arg in args]
                return left if left is right else MATRIX
            case "softmax":
                return self.demand(args[0])
            case "vec":
                self.demand(args[0], MATRIX)
                return COLUMN
            case "diag" if len(args) == 1:
                return COLUMN if self.demand(args[0]) is MATRIX else MATRIX
            case "matrix":
                return self._blocks(term)
            case "identity" | "diag":
                return MATRIX
            case "zeros" | "ones":
                return MATRIX if len(args) == 2 else COLUMN if args or op == "ones" else None
            case "tuple":
                return COLUMN
            case "pow":
                return kinds[1] if kinds[1] is MATRIX else kinds[0]
            case "cases":
                return self._alike(args[::2])
            case "gradient" | "hessian":
                variable = self.demand(args[0])
                return variable if op == "gradient" and kinds[1] not in ARRAYS else MATRIX
            case "derivative":
                if kinds[0] not in ARRAYS:
                    return kinds[1]
                return kinds[0] if kinds[1] not in ARRAYS and args[2] == ONE else MATRIX
            case "var" | "cov" | "corr":
                return MATRIX if kinds[0] in ARRAYS else None
            case "sim" | "density":
                self._distributed(*(args if op == "sim" else args[::-1]))
            case "fn" if term.name in ("sqrt", "exp", "conjugate"):
                return kinds[0]
            case "index":
                self.demand(args[0], MATRIX if len(args) == 3 else None)
        return NUMBER

    def is_headed_by_vectors(self, matrix: Term) -> bool:
        """Whether a square matrix has vectors in its first row, as the determinant for a × b has."""
        if matrix.op != "matrix" or not 1 < len(matrix.args) == len(matrix.args[0].args):
            return False
        return all(self.of(entry) is COLUMN for entry in matrix.args[0].args)

    def demand(self, term: Term, kind: Kind | None = None) -> Kind | None:
        """Take the term as an array, unless it is known to be a number."""
        found = self.of(term)
        if found is ROW and kind is MATRIX and term.op == "mul":  # u v^T, rather than a multiple of a row
            self._set([factor for factor in factors(term) if self.of(factor) is None][-1:], COLUMN)
            return self.of(term)
        if found is not None:
            return found
        if is_atom(term):
            self._set((term,), NUMBER if self._is_like_a_number(term) else kind)
        elif term.op in SHAPED_LIKE:
            self.demand(term.args[SHAPED_LIKE[term.op]], kind)
        elif term.op == "pow" and has_capital(term.args[0]):
            self.demand(term.args[0], MATRIX)
        elif term.op == "add":
            for summand in sorted(term.args, key=lambda summand: is_atom(unnegated(summand))):
                self.demand(summand, kind)
        elif term.op == "inner":
            self._set(term.args, NUMBER)
        elif term.op == "mul":
            unknown = [factor for factor in factors(term) if self.of(factor) is None]
            capitals = [factor for factor in unknown if has_capital(factor)]
            for factor in capitals or unknown[-1:]:
                self.demand(factor, None if capitals else kind)
        return self.of(term)

    def _is_like_a_number(self, atom: Term) -> bool:
        """Whether the atom is t, or is an entry β_0 whose neighbour β_1 is a number."""
        if atom.name == "t":
            return True
        if atom.op != "index" or atom.args[1:] != (ZERO,):
            return False
        return self.known(node("index", atom.args[0], ONE)) is NUMBER

    def _alike(self, terms: Sequence[Term]) -> Kind | None:
        kinds = [self.of(term) for term in terms]
        if ROW in kinds and any(
            k is MATRIX or (k is None and has_capital(t)) for k, t in zip(kinds, terms, strict=True)
        ):
            kinds = [self.demand(t, MATRIX) if k is ROW else k for k, t in zip(kinds, terms, strict=True)]
        array = next((kind for kind in kinds if kind in ARRAYS), None)
        if array is None:
            return (
                NUMBER
                if any(k is NUMBER and t.op != "num" for k, t in zip(kinds, terms, strict=True))
                else None
            )
        for term, kind in zip(terms, kinds, strict=True):
            if kind is None and (self._guessing or has_capital(term)):
                self.demand(term, None if array is MATRIX and not is_atom(term) else array)
        return next((kind for kind in kinds if kind in (COLUMN, ROW)), array)

    def _product(self, term: Term) -> Kind | None:
        parts = factors(term)
        kinds = [self.of(part) for part in parts]
        if not any(kind in ARRAYS for kind in kinds):
            return None if None in kinds else NUMBER
        if term.name and MATRIX not in kinds and ROW not in kinds and kinds.count(COLUMN) > 1:
            return COLUMN if term.name == "times" or kinds.count(COLUMN) % 2 else NUMBER
        open_: list[Kind] = []  # the arrays so far, a row and its column cancelling
        for place, part in enumerate(parts):
            kind = kinds[place]
            if kind is None:
                before = open_[-1] if open_ else None
                after = next((later for later in kinds[place + 1 :] if later in ARRAYS), None)
                if has_capital(part) and (before in (ROW, MATRIX) or after in (COLUMN, MATRIX)):
                    kind = self.demand(part)
                elif before in (ROW, MATRIX) and after in (None, ROW):
                    kind = self.demand(part, COLUMN)
                elif before is None and after in (COLUMN, MATRIX) and not term.name:
                    self._set((part,), NUMBER)
            if kind is COLUMN and open_ and open_[-1] is not COLUMN:
                if open_.pop() is MATRIX:
                    open_.append(COLUMN)
            elif kind is ROW and open_ and open_[-1] is COLUMN:
                open_[-1] = MATRIX
            elif kind in ARRAYS and not (kind is MATRIX and open_):
                open_.append(kind)
        return open_[0] if open_ else NUMBER

    def _blocks(self, matrix: Term) -> Kind:
        entries = [entry for row in matrix.args for entry in row.args]
        kinds = [self.of(entry) for entry in entries]
        if any(kind in ARRAYS for kind in kinds):
            for entry in filter(has_capital, entries):
                self.demand(entry)
        if len(entries) == len(matrix.args) and MATRIX not in kinds and ROW not in kinds:
            return COLUMN
        return ROW if len(matrix.args) == 1 and MATRIX not in kinds and COLUMN not in kinds else MATRIX

    def _pass_arguments(self, call: Term, kinds: Sequence[Kind | None]) -> None:
        for place, (argument, kind) in enumerate(zip(call.args[1:], kinds, strict=True)):
            key = self.argument(call, place)
            if kind in ARRAYS:
                self._kinds.setdefault(key, kind)
            elif kind is None and key in self._kinds and self._guessing:
                self.demand(argument, self._kinds[key])

    def _distributed(self, subject: Term, distribution: Term) -> None:
        """Record what `subject ~ distribution` shows: the mean is like the subject, a covariance a matrix."""
        spreads = covariances(distribution)
        if distribution.name in VECTOR_LAWS and len(distribution.args) <= 1 + (
            distribution.name == "multinomial"
        ):
            for vector in (subject, *distribution.args[-1:])[distribution.name == "categorical" :]:
                self.demand(vector, COLUMN)

        if spreads:
            means = [subject, *distribution.args[:1]]
            if distribution.name not in MATRIX_LAWS:
                kind = COLUMN if any(self.of(part) in ARRAYS for part in means + spreads) else None
            else:
                kind = MATRIX
            if kind:
                for mean in means:
                    self.demand(mean, kind)
                for spread in spreads:
                    self.demand(spread)


def _bold_case(term: Term) -> str:
    return ("A" if is_capital(term) else "a") if has_array_font(head(term).name) else ""


def _joins_bold_letters(term: Term) -> bool:
    return bool(term.name) and sum(has_array_font(head(a).name) for a in term.args) > 1


def _needs_a_matrix(term: Term) -> bool:
    if term.op == "pow":
        return has_array_font(head(term.args[0]).name)
    return term.op in ("transpose", "adjoint", "trace", "identity")
