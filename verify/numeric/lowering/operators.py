"""Models of operators and states: random complex matrices and vectors, with what is assumed built in.

The space has three dimensions, or two for a qubit; ladder operators, position and momentum act on the first
levels of an oscillator. The equations that are met are definitions, eigenvectors, lengths, orthogonal states,
commuting operators, and two operators that commute with their commutator. Others raise `Unsupported`.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from math import perm

from flint import acb, arb, fmpq

from verify.core import notations as n
from verify.core.claims import Claim
from verify.core.terms import ONE, RELATIONS, ZERO, Term, add, free_in, mul, neg, node, num, sub, sym
from verify.elaborate.sciences.operators import dirac_factors
from verify.latex.printer import to_latex
from verify.numeric.evaluation.operators import Linear
from verify.numeric.evaluation.points import Models, Operator, Point
from verify.numeric.evaluation.values import Undefined, Unsupported, Value, ball, whole
from verify.numeric.lowering import Lowered
from verify.numeric.lowering.components import Components, no_value

_OSCILLATOR = 14  # levels that a matrix holds
_OCCUPIED = 3  # of those, the ones that an arbitrary state or operator has to do with
_SIZES = {"": (3,), "qubit": (2,), "spin": (5, 4)}  # spins 2 and 3/2, since each has identities of its own
_DEGREE = 4  # of the polynomial that stands for an unknown function of an operator
_PLAIN = frozenset(
    {"add", "neg", "mul", "div", "pow", "fn", "num", "const", "sum", "indicator", "in", "set", "interval"}
)


def _adjoint(term: Term) -> Term:
    return node("adjoint", term)


def _projector(ket: Term) -> Term:
    return node("div", mul(ket, _adjoint(ket)), mul(_adjoint(ket), ket))


class _Operators(Components):
    is_real = False

    def __init__(self, facts: Sequence[Term], turn: int) -> None:
        super().__init__(facts)
        self.sizes = _SIZES.get(n.declarations(facts, "space")[0].args[0].name, (_OSCILLATOR,))
        self.size = self.sizes[turn % len(self.sizes)]
        self.given = frozenset(self.meanings)  # these were chosen to meet the commutators that are assumed
        self.kinds: dict[str, str] = {}  # of the arbitrary operators and states, by their names
        self.levels: set[str] = set()  # the letters that number basis states
        for kind, declaration in (("operator", "operators"), ("state", "states")):
            for atom in [atom for fact in n.declarations(facts, declaration) for atom in fact.args]:
                if atom not in self.meanings:
                    self.kinds[to_latex(atom)] = kind
                    self.meanings[atom] = node("drawn", sym(to_latex(atom)))
        for fact in n.declarations(facts, "hermitian", "unitary", "orthogonal", "normalised", "unit"):
            for name in self.kinds.keys() & set(map(to_latex, fact.args)):
                self.kinds[name] = "normalised" if self.kinds[name] != "operator" else fact.name
        self._central: list[Term] = []
        equations = sorted(
            [fact for fact in facts if fact.op == "eq"], key=lambda fact: fact.args[0].op == "mul"
        )
        self.rest = [fact for fact in equations if not self._absorbs(*fact.args)]
        self.rest += [
            fact
            for fact in facts
            if fact.op in RELATIONS - {"eq"} or (fact.op == "in" and fact.args[1].op != "space")
        ]
        if len(self._central) == 1:
            raise Unsupported("no model of the operators is known to meet the assumptions")

    def _absorbs(self, left: Term, right: Term) -> bool:
        """Makes the models meet an equation. False if it is about numbers; raises if it cannot be met."""
        factors = dirac_factors(left) if left.name == n.BRACKET else left.args if left.op == "mul" else ()
        drawn = {
            atom: name for atom in (left, *left.args, *factors) if (name := to_latex(atom)) in self.kinds
        }
        if left in drawn or (left.name == n.KET and left not in self.meanings):
            self.meanings[left] = right
        elif left.name == n.COMMUTATOR and right == ZERO and all(arg in drawn for arg in left.args):
            first, second = [self.meanings[arg] for arg in left.args]
            self.meanings[left.args[1]] = node("commuting", first, second)
        elif left.name == n.COMMUTATOR and right == ZERO and left.args[1].name == n.COMMUTATOR:
            if left.args[0] not in left.args[1].args or not all(
                to_latex(arg) in self.kinds for arg in left.args[1].args
            ):
                raise no_value(left)
            self._central.append(left.args[0])
            self.kinds[to_latex(left.args[0])] = "triangular"
        elif len(factors) == 2 and factors[0].name == n.BRA and right in (ZERO, ONE) and factors[1] in drawn:
            other, ket = n.notation(n.KET, *factors[0].args), self.meanings[factors[1]]
            if (other == factors[1]) != (right == ONE):
                raise no_value(left)
            if right == ONE:
                self.kinds[drawn[factors[1]]] = "normalised"
            else:
                self.meanings[factors[1]] = node("like", sub(ket, mul(_projector(other), ket)), ket)
        elif (
            len(factors) == 2
            and factors[0] in drawn
            and factors[1].name == n.KET
            and right.args[-1:] == (factors[1],)
        ):
            operator, along = self.meanings[factors[0]], _projector(factors[1])
            rest = mul(operator, sub(ONE, along))
            if self.kinds[drawn[factors[0]]] == "hermitian":
                rest = mul(sub(ONE, along), rest)
            elif self.kinds[drawn[factors[0]]] != "operator" or operator.op != "drawn" or right.op != "mul":
                raise no_value(left)
            self.meanings[factors[0]] = add(rest, mul(*right.args[:-1], along))
        else:
            return left.name == n.COMMUTATOR and all(arg in self.given for arg in left.args)
        return True

    def special(self, term: Term) -> Term | None:
        args = term.args
        match term.op:
            case "drawn":
                return args[0]
            case "known":
                self.levels |= free_in(args)
                return term.with_args((*args, num(self.size)))
            case "formal" if term.name == n.BRA:
                return _adjoint(self.lower(n.notation(n.KET, *args)))
            case "formal" if term.name == n.BRACKET and dirac_factors(term):
                return mul(*map(self.lower, dirac_factors(term)))
            case "formal" | "finite_set" if len(args) == 2 and term.name in (n.COMMUTATOR, ""):
                first, second = map(self.lower, args)
                return add(mul(first, second), neg(mul(second, first)) if term.name else mul(second, first))
            case "mul" | "adjoint" | "kron" | "trace" | "norm" | "commuting" | "like":
                return Term(term.op, tuple(map(self.lower, args)))
            case "tuple" | "inner" if len(args) == 2:
                return node("overlap", *map(self.lower, args))
            case "identity":
                return ONE
            case "sum_over" if len(args) == 2 and self.size < _OSCILLATOR:
                return node("sum", args[0], self.lower(args[1]), ZERO, num(self.size - 1))
            case "call" if len(args) == 2:
                head, order = args[0].args[:2] if args[0].op == "prime" else (args[0], ZERO)
                return Term("polynomial", (self.lower(args[1]), order), to_latex(head))
            case "sym" | "index":
                return term
            case op if op not in _PLAIN and op not in RELATIONS:
                raise no_value(term)
        return None

    def draw(self, point: Point) -> None:
        size, used = self.size, _OCCUPIED if self.size == _OSCILLATOR else self.size
        for name, kind in self.kinds.items():
            random, is_state = point.random(name), kind in ("state", "normalised")
            entries = [
                [acb(point.draw(random, -2, 2), point.draw(random, -2, 2)) for _ in range(used)]
                for _ in range(used)
            ]
            value = Linear.tabulate(
                size, 1 if is_state else size, _padded(entries, kind == "triangular"), used * (used < size)
            )
            point.values[name] = _SHAPED.get(kind, lambda value: value)(value)


def _padded(entries: Sequence[Sequence[Value]], is_triangular: bool) -> Callable[[int, int], Value]:
    """A triangular matrix has one number all along its diagonal, so that commutators of such commute."""

    def entry(i: int, j: int) -> Value:
        if max(i, j) >= len(entries) or (is_triangular and i > j):
            return 0
        return entries[0][0] if is_triangular and i == j else entries[i][j]

    return entry


def _length(ket: Value) -> Value:
    if not isinstance(ket, Linear):
        return abs(ket)
    if ket.shape[1] != 1:
        raise Unsupported("the norm of an operator is not modelled")
    return abs(ball(ket.adjoint * ket)).sqrt()


def _normalised(ket: Linear) -> Value:
    if _length(ket) == 0:
        raise Undefined()
    return ket / _length(ket)


def _unitary(matrix: Linear) -> Value:
    return ((matrix + matrix.adjoint) * acb(0, 1)).apply("exp", (), abs)


_SHAPED: dict[str, Callable[[Linear], Value]] = {
    "hermitian": lambda matrix: matrix + matrix.adjoint,
    "unitary": _unitary,
    "orthogonal": _unitary,
    "normalised": _normalised,
}


def _known(term: Term, point: Point) -> Value:
    *numbers, size = [whole(point.value(arg)) for arg in term.args]
    if term.name == "lowering":
        return Linear.tabulate(size, size, lambda i, j: arb(j).sqrt() if j == i + 1 else 0, 1)
    if term.name == "level":
        (number,) = numbers
        if not 0 <= number < size:
            raise Undefined()
        return Linear.tabulate(
            size, 1, lambda i, _j: int(i == number), (size == _OSCILLATOR) * max(1, number)
        )
    if term.name == "spin":
        return Linear.tabulate(size, size, lambda i, j: fmpq(size - 1 - 2 * i, 2) if i == j else 0)
    return Linear.tabulate(size, size, lambda i, j: arb(j * (size - j)).sqrt() if j == i + 1 else 0)


def _polynomial(term: Term, point: Point) -> Value:
    value, order, random = (
        point.value(term.args[0]),
        whole(point.value(term.args[1])),
        point.random(term.name),
    )
    factors = [point.draw(random) * perm(power, order) for power in range(_DEGREE + 1)][order:] or [fmpq(0)]
    return reduce(lambda total, factor: total * value + factor, reversed(factors))


def _commuting(term: Term, point: Point) -> Value:
    """A polynomial in the first operator, whose coefficients are those of the second's diagonal."""
    first, second = map(point.value, term.args)
    factors = [second.data[k, k] for k in range(min(second.shape[0], _OCCUPIED))]
    return reduce(lambda total, factor: first * total + factor, factors)


def _overlap(term: Term, point: Point) -> Value:
    """The inner product (|a⟩, |b⟩), which is linear in its second state."""
    first, second = map(point.value, term.args)
    if not all(isinstance(ket, Linear) and ket.shape[1] == 1 for ket in (first, second)):
        raise Unsupported("a pair in brackets is an inner product only if both are states")
    return first.adjoint * second


def _tensor(term: Term, point: Point) -> Value:
    values = [point.value(arg) for arg in term.args]
    size = next((max(value.shape) for value in values if isinstance(value, Linear)), 2)
    size = 2 if size == 4 else size  # beside two qubits, I is that of a third
    unit = Linear.tabulate(size, size, lambda i, j: int(i == j))
    return reduce(Linear.tensor, [value if isinstance(value, Linear) else unit * value for value in values])


def _of_one(function: Callable[[Linear], Value], of_a_number: Callable[[Value], Value]) -> Operator:
    def operator(term: Term, point: Point) -> Value:
        value = point.value(term.args[0])
        return function(value) if isinstance(value, Linear) else of_a_number(value)

    return operator


def _no_trace(_number: Value) -> Value:
    raise Unsupported("the trace of a number depends on the dimension")


_OPERATORS: dict[str, Operator] = {
    "known": _known,
    "polynomial": _polynomial,
    "commuting": _commuting,
    "kron": _tensor,
    "overlap": _overlap,
    "adjoint": _of_one(lambda value: value.adjoint, lambda x: x.conjugate() if type(x) is acb else x),
    "trace": _of_one(Linear.trace, _no_trace),
    "norm": _of_one(_length, abs),
    "like": lambda term, point: _normalised(point.value(term.args[0])) * _length(point.value(term.args[1])),
}


def lower(relation: Term, facts: Sequence[Term], turn: int) -> Lowered:
    operators = _Operators(facts, turn)
    lowered, kept = operators.lower(relation), list(map(operators.lower, operators.rest))
    highest = num(min(operators.size - 1, _OCCUPIED))
    for level in map(sym, sorted(operators.levels & lowered.free)):
        kept += [node("in", level, Term("set", (), "Z")), node("ge", level, ZERO), node("le", level, highest)]
    # Over the complex numbers, even where no i is written.
    claim = Claim(lowered, (*kept, node("ne", Term("const", (), "i"), ZERO)))
    return Lowered(
        claim,
        operators.lower,
        len(operators.sizes),
        models=(Models(claim, _OPERATORS, frozenset(operators.kinds), operators.draw),),
    )
