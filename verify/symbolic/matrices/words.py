"""A normal form for matrices of any size: sums of words in letters that do not commute.

Hypotheses, and the meaning of each inverse, become rules that rewrite a word. Every rule is a true equation,
so equal forms mean equal values; unequal forms mean nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from typing import NamedTuple

from verify.core.terms import (
    BINDERS,
    ONE,
    OPERATORS_IN_A_VARIABLE,
    PROBABILITY_OPERATORS,
    ZERO,
    Term,
    add,
    fn,
    integer_value,
    mul,
    neg,
    node,
    num,
    walk,
)
from verify.elaborate.arrays.givens import Givens, holder
from verify.elaborate.arrays.inference import chained
from verify.elaborate.arrays.result_shapes import is_euclidean
from verify.elaborate.arrays.sizes import Shape
from verify.symbolic.algebra.field import OutOfReach

MAX_STEPS = 4_000
SYMMETRIC = frozenset({"symmetric", "positive_definite", "positive_semidefinite"})
INVERTIBLE_KINDS = frozenset({"invertible", "positive_definite", "orthogonal", "involution"})
_MINUS_ONE = num(-1)
_VARYING = (BINDERS | OPERATORS_IN_A_VARIABLE | PROBABILITY_OPERATORS) - {
    "sum",
    "prod",
}  # those two only count


class Letter(NamedTuple):
    number: int  # its array's place in `Words.arrays`
    flipped: bool = False
    inverted: bool = False


Word = tuple[Letter, ...]
Form = dict[Word, Term]  # the coefficient of each word


class Array(NamedTuple):
    term: Term
    shape: Shape
    properties: set[str]
    form: Form | None = None  # for an array that stands for a sum or product, as its inverse needs


class Words:
    def __init__(self, givens: Givens, is_zero: Callable[[Term], bool], relation: Term) -> None:
        self.givens, self.is_zero = givens, is_zero
        self.arrays: list[Array] = []
        self.rules: dict[Word, Form] = {}
        self._steps = MAX_STEPS
        self._roots = {
            part.args[0]
            for part in walk(relation)
            if part.op == "power" and part.args[0].op == "sym" and _halves(part.args[1]) % 2
        }
        for name, properties in givens.properties.items():
            if name in givens.definitions and not properties.isdisjoint(INVERTIBLE_KINDS):
                self._trust_inverse(self.form(Term("sym", (), name)))
        for equation in givens.equations:
            if self.shape(equation.args[0]):
                self._learn(self.form(node("add", equation.args[0], neg(equation.args[1]))))

    def shape(self, term: Term) -> Shape | None:
        return self.givens.shape(term)

    def number(self, term: Term) -> Term:
        """A scalar term with each trace, determinant and entry in it written in one way."""
        op, args = term.op, term.args
        if op == "trace":
            shape = self.shape(args[0])
            size = shape[0] if shape else ONE
            return add(*[mul(c, self._trace(word, size)) for word, c in self.form(args[0]).items()])
        if op == "inner":
            return self.number(node("trace", node("product", node("transpose", args[0]), args[1])))
        if op == "norm" and is_euclidean(term):
            return fn("sqrt", self.number(node("inner", args[0], args[0])))
        if op == "det":
            return self._determinant(self.form(args[0]), self._shaped(args[0]))
        if op in _VARYING:
            return term  # its letters vary, so no hypothesis about their values may be used inside
        return term.with_args(tuple(map(self._argument, args))) if args else term

    def _argument(self, term: Term) -> Term:
        shape = self.shape(term)
        return self.term(self.form(term), shape) if shape else self.number(term)

    def _shaped(self, term: Term) -> Shape:
        if shape := self.shape(term):
            return shape
        raise OutOfReach

    def term(self, form: Form, shape: Shape) -> Term:
        words = [
            mul(c, self._spelled(word, shape[0])) if c != ONE else self._spelled(word, shape[0])
            for word, c in sorted(self._cleaned(form).items())
        ]
        return add(*words) if words else node("zeros", *shape)

    def _spelled(self, word: Word, size: Term) -> Term:
        terms = []
        for letter in word:
            term = self.arrays[letter.number].term
            term = node("power", term, _MINUS_ONE) if letter.inverted else term
            terms.append(node("transpose", term) if letter.flipped else term)
        return chained(terms) if terms else node("identity", size)

    def form(self, term: Term) -> Form:
        op, args = term.op, term.args
        if term in self._roots:
            root = self._root(term)
            return {(root, root): ONE}
        if op == "sym" and term.name in self.givens.definitions:
            return self.form(self.givens.definitions[term.name])
        if op in ("identity", "zeros"):
            return {(): ONE} if op == "identity" else {}
        if op == "add":
            return _total(map(self.form, args))
        if op == "neg":
            return _scaled(self.form(args[0]), _MINUS_ONE)
        if op == "mul":
            return _scaled(self.form(args[-1]), self.number(mul(*args[:-1])))
        if op == "div":
            return _scaled(self.form(args[0]), node("div", ONE, self.number(args[1])))
        if op in ("transpose", "adjoint"):
            return self._flipped(self.form(args[0]))
        if op == "product":
            return reduce(self._times, map(self.form, args))
        if op == "pinv" and self._is_invertible(form := self._cleaned(self.form(args[0]))):
            return self._inverse(form, self._shaped(term))
        if op == "power" and (power := self._power(term)) is not None:
            return power
        symbol = holder(term) or (args[0] if op == "member" else None)
        properties = set(self.givens.properties.get(symbol.name, ())) if symbol else set()
        properties |= {name for subject, name in self.givens.qualities if subject == term}
        if op in ("diag", "eigval"):
            properties.add("diagonal")
        return self._reduced(
            (self._letter(term if symbol else self.number(term), self._shaped(term), properties),)
        )

    def _power(self, term: Term) -> Form | None:
        base, exponent = term.args
        count = _halves(exponent)
        if base in self._roots and count:
            form: Form = {(self._root(base),): ONE}
        elif count and count % 2 == 0:
            form, count = self.form(base), count // 2
        else:
            return None
        if abs(count) > 24:
            raise OutOfReach
        return reduce(
            self._times, [self._inverse(form, self._shaped(term)) if count < 0 else form] * abs(count)
        )

    def _root(self, array: Term) -> Letter:
        properties = self.givens.properties.get(array.name, set())
        inherited = properties & {
            "symmetric",
            "diagonal",
            "invertible",
            "positive_definite",
            "positive_semidefinite",
        }
        return self._letter(node("power", array, node("div", ONE, num(2))), self._shaped(array), inherited)

    def _letter(self, term: Term, shape: Shape, properties: set[str], form: Form | None = None) -> Letter:
        for number, array in enumerate(self.arrays):
            if array.term == term:
                return Letter(number)
        letter = Letter(len(self.arrays))
        if shape[0] == shape[1]:
            properties |= {"symmetric"} if "diagonal" in properties else set()
            properties |= (
                {"orthogonal"} if properties & {"orthonormal_columns", "orthonormal_rows"} else set()
            )
        self.arrays.append(Array(term, shape, properties, form))
        flipped = self._flip(letter)
        if "orthogonal" in properties:
            self.rules[(letter._replace(inverted=True),)] = {(flipped,): ONE}
            if flipped != letter:
                self.rules[(flipped._replace(inverted=True),)] = {(letter,): ONE}
        if properties & {"orthogonal", "orthonormal_columns"} or ("unit" in properties and shape[1] == ONE):
            self.rules[flipped, letter] = {(): ONE}
        if properties & {"orthogonal", "orthonormal_rows"}:
            self.rules[letter, flipped] = {(): ONE}
        for each in (letter, flipped):
            if properties & {"idempotent", "involution"}:
                self.rules[each, each] = {(each,) if "idempotent" in properties else (): ONE}
        if "skew_symmetric" in properties and flipped != letter:
            self.rules[(flipped,)] = {(letter,): _MINUS_ONE}
        return letter

    def _flip(self, letter: Letter) -> Letter:
        symmetric = not self.arrays[letter.number].properties.isdisjoint(SYMMETRIC)
        return letter if symmetric else letter._replace(flipped=not letter.flipped)

    def _reversed(self, word: Word) -> Word:
        return tuple([self._flip(letter) for letter in reversed(word)])

    def _flipped(self, form: Form) -> Form:
        return _total(_scaled(self._reduced(self._reversed(word)), c) for word, c in form.items())

    def _sizes(self, letter: Letter) -> Shape:
        shape = self.arrays[letter.number].shape
        return shape[::-1] if letter.flipped else shape

    def _times(self, left: Form, right: Form) -> Form:
        return _total(
            _scaled(self._reduced(u + v), _product(a, b)) for u, a in left.items() for v, b in right.items()
        )

    def _reduced(self, word: Word) -> Form:
        self._steps -= 1
        if self._steps < 0 or len(word) > 60:
            raise OutOfReach
        for start, letter in enumerate(word):
            if word[start + 1 : start + 2] == (letter._replace(inverted=not letter.inverted),):
                return self._reduced(word[:start] + word[start + 2 :])
        for pattern, form in self.rules.items():
            for start in range(len(word) - len(pattern) + 1):
                if word[start : start + len(pattern)] == pattern:
                    before, after = word[:start], word[start + len(pattern) :]
                    return _total(_scaled(self._reduced(before + u + after), c) for u, c in form.items())
        # A row and the column after it make a number.
        start = next((k for k, letter in enumerate(word) if self._sizes(letter)[0] == ONE), len(word))
        for end in range(start, len(word)):
            if self._sizes(word[end])[1] == ONE:
                inner = word[start : end + 1]
                number = node("trace", self._spelled(min(inner, self._reversed(inner)), ONE))
                return _scaled(self._reduced(word[:start] + word[end + 1 :]), number)
        return {word: ONE}

    def _trace(self, word: Word, size: Term) -> Term:
        turns = [turn[k:] + turn[:k] for turn in (word, self._reversed(word)) for k in range(len(word))]
        for turn in turns:
            form = self._reduced(turn)
            if all(len(shorter) < len(word) for shorter in form):
                return add(*[mul(c, self._trace(u, self._sizes(turn[0])[0])) for u, c in form.items()])
        return node("trace", self._spelled(min(turns), size)) if word else size

    def _cleaned(self, form: Form) -> Form:
        return {word: c for word, c in form.items() if c == ONE or not self.is_zero(c)}

    def _is_square(self, word: Word) -> bool:
        return all(len(set(self._sizes(letter))) == 1 for letter in word)

    def _has_inverse(self, letter: Letter) -> bool:
        return letter.inverted or not self.arrays[letter.number].properties.isdisjoint(INVERTIBLE_KINDS)

    def _is_invertible(self, form: Form) -> bool:
        return list(form.values()) == [ONE] and all(map(self._has_inverse, next(iter(form))))

    def _trust_inverse(self, form: Form) -> None:
        """Record that the square factors of an invertible product are invertible."""
        if len(form) == 1 and self._is_square(word := next(iter(form))):
            for letter in word:
                self.arrays[letter.number].properties.add("invertible")

    def _inverse(self, form: Form, shape: Shape) -> Form:
        form = self._cleaned(form)
        if not form:
            raise OutOfReach
        scale = ONE
        if len(form) == 1:
            [(word, coefficient)] = form.items()
            form, scale = {word: ONE}, node("div", ONE, coefficient) if coefficient != ONE else ONE
            if self._is_square(word):
                inverses = [self._inverse_letter(letter) for letter in reversed(word)]
                return _scaled(reduce(self._times, inverses, {(): ONE}), scale)
        return _scaled({(self._whole(form, shape)._replace(inverted=True),): ONE}, scale)

    def _inverse_letter(self, letter: Letter) -> Form:
        form = self.arrays[letter.number].form
        if form is None:
            return self._reduced((letter._replace(inverted=not letter.inverted),))
        return self._flipped(form) if letter.flipped else form

    def _equal(self, first: Form, second: Form) -> bool:
        return not self._cleaned(_total((first, _scaled(second, _MINUS_ONE))))

    def _whole(self, form: Form, shape: Shape, inverted: bool = True) -> Letter:
        """A letter for a whole sum or product, with the rules that its inverse obeys."""
        flipped = self._flipped(form)
        for number, array in enumerate(self.arrays):
            known = array.form if array.shape == shape else None
            if known and (self._equal(known, form) or self._equal(known, flipped)):
                letter = Letter(number, not self._equal(known, form))
                break
        else:
            letter = self._letter(
                self.term(form, shape), shape, {"symmetric"} if self._equal(form, flipped) else set(), form
            )
        if inverted:
            inverse = (letter._replace(inverted=True),)
            for products in (
                {word + inverse: c for word, c in form.items()},
                {inverse + word: c for word, c in form.items()},
            ):
                self._learn({**products, (): _MINUS_ONE}, strip=False)
        return letter

    def _learn(self, zero: Form, strip: bool = True) -> None:
        """Make a rule of an equation, and of its transpose: the longest word gives way to the others."""
        zero = self._cleaned(zero)
        leads = [word for word, c in zero.items() if word and integer_value(c)]
        if not leads or len(lead := max(leads, key=lambda word: (len(word), word))) < max(map(len, zero)):
            return
        if strip:
            # With an invertible letter taken off one end, the rule applies more often.
            lead = max(
                leads,
                key=lambda word: (len(word), self._has_inverse(word[0]) or self._has_inverse(word[-1]), word),
            )
        rest = _scaled(
            {word: c for word, c in zero.items() if word != lead}, node("div", _MINUS_ONE, zero[lead])
        )
        if (
            strip
            and len(lead) > 1
            and self._has_inverse(lead[-1])
            and all(lead[0] not in word for word in rest)
        ):
            lead, rest = lead[:-1], self._times(rest, self._inverse_letter(lead[-1]))
        while (
            strip
            and len(lead) > 1
            and self._has_inverse(lead[0])
            and all(word[:1] == lead[:1] for word in rest)
        ):
            lead, rest = lead[1:], {word[1:]: c for word, c in rest.items()}
        self.rules.setdefault(lead, rest)
        if self._reversed(lead) not in rest:
            self.rules.setdefault(self._reversed(lead), {self._reversed(word): c for word, c in rest.items()})

    def _determinant(self, form: Form, shape: Shape) -> Term:
        form = self._cleaned(form)
        if len(form) != 1:
            return (
                node("det", self.arrays[self._whole(form, shape, inverted=False).number].term)
                if form
                else ZERO
            )
        [(word, coefficient)] = form.items()
        if not self._is_square(word):
            word = (self._whole({word: ONE}, shape, inverted=False),)
        parts = [node("pow", coefficient, shape[0])] if coefficient != ONE else []
        for letter in word:
            determinant = node("det", self.arrays[letter.number].term)
            parts.append(node("div", ONE, determinant) if letter.inverted else determinant)
        return mul(*parts)


def _halves(exponent: Term) -> int:
    """Twice an exponent that is a whole or half number, and 0 for any other."""
    if exponent.op == "neg":
        return -_halves(exponent.args[0])
    if exponent.op == "div" and exponent.args[1] == num(2):
        return integer_value(exponent.args[0]) or 0
    return 2 * (integer_value(exponent) or 0)


def _product(left: Term, right: Term) -> Term:
    first, second = integer_value(left), integer_value(right)
    if first is not None and second is not None:
        return num(first * second)
    return right if first == 1 else left if second == 1 else mul(left, right)


def _scaled(form: Form, factor: Term) -> Form:
    if factor.op == "div" and integer_value(factor.args[1]) in (1, -1):
        factor = _product(*factor.args)
    return {word: _product(coefficient, factor) for word, coefficient in form.items()}


def _total(forms: Iterable[Form]) -> Form:
    parts: dict[Word, list[Term]] = {}
    for form in forms:
        for word, coefficient in form.items():
            parts.setdefault(word, []).append(coefficient)
    sums = {word: _sum(coefficients) for word, coefficients in parts.items()}
    return {word: total for word, total in sums.items() if total != ZERO}


def _sum(terms: Sequence[Term]) -> Term:
    values = [value for term in terms if (value := integer_value(term)) is not None]
    return num(sum(values)) if len(values) == len(terms) else add(*terms)
