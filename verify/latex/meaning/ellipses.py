"""Sums and products with dots: where the terms show one clear pattern, it is written out as an operator.

A pattern is guessed in two ways, from a last term that has a letter and from two neighbours that differ
in their numbers. Every guess is then checked against the terms that are written.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, combinations, islice, product
from math import factorial

from flint import fmpq

from verify import letters
from verify.core.terms import (
    INFINITY,
    ONE,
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
    size,
    sub,
    substitute,
    sym,
    unnegated,
    walk,
)
from verify.latex.meaning.context import Context
from verify.latex.meaning.fingerprints import fingerprint
from verify.latex.meaning.likeness import differences, template, tidy

# No pattern is sought in terms larger than this, or among more than this many neighbours of the dots.
_TERM_SIZE = 80
_NEIGHBOURS = 12
_GUESS_LIMIT = 64
_COUNTING = frozenset({"num", "sym", "add", "neg", "mul"})
_INDICES = ("k", "j", "m", "l", "r", r"\nu", r"\kappa", "k'")


@dataclass(frozen=True, slots=True)
class _Guess:
    """`body` at `before` is the term before the dots, and at `after` the one after them."""

    body: Term
    before: Term
    after: Term


def folded(context: Context, term: Term) -> Term:
    """A sum or product with its dots replaced, or as it is if they have no single clear pattern."""
    if term.op not in ("add", "mul"):  # an operator has taken the dots into its operand
        return term
    parts = _parts(term)
    gaps = [place for place, part in enumerate(parts) if _is_dots(part)]
    index = next((name for name in _INDICES if name not in context.root.free), None)
    is_open = bool(gaps) and gaps[-1] == len(parts) - 1
    if index is None or not 0 < len(gaps) <= 1 + is_open:
        return term
    head, tail = parts[: gaps[0]], parts[gaps[0] + 1 : gaps[1] if gaps[1:] else None]
    if not head or any(size(part) > _TERM_SIZE for part in (*head[-_NEIGHBOURS:], *tail[:_NEIGHBOURS])):
        return term
    pattern = _Pattern(index, sorted(term.free), "sum" if term.op == "add" else "prod")
    result = pattern.fold(head, tail, is_open)
    if result is None and tail and not is_open and not (term.op == "mul" and context.notation.matrices):
        result = pattern.fold(tail[::-1], head[::-1], False)
    if result is None or not context.decide(
        True, "the dots continue the pattern of the terms round them", "", is_open
    ):
        return term
    whole = result[0] if len(result) == 1 else Term(term.op, tuple(result))
    return Term(whole.op, whole.args, "", term.start, term.end)


def _is_dots(term: Term) -> bool:
    return (term.args[0] if term.op in ("neg", "pm", "mp") else term).op == "dots"


def _parts(term: Term) -> list[Term]:
    """In `1 \\cdot 2 \\cdots n` the dots first join only their neighbours."""
    if term.op == "add":
        return list(term.args)
    return [
        part
        for factor in term.args
        for part in (_parts(factor) if factor.op == "mul" and any(map(_is_dots, factor.args)) else (factor,))
    ]


def _shifted(term: Term, by: int) -> Term:
    return term if term == INFINITY else tidy(add(term, num(by)))


class _Pattern:
    def __init__(self, index: str, names: Sequence[str], op: str) -> None:
        self.index = sym(index)
        self.op = op
        self.known: dict[Term, list[fmpq] | None] = {}
        # Whole numbers, odd and then even, so that any letter may be an exponent or a bound.
        self.points = [
            {name: fmpq(first + step * place) for place, name in enumerate(names)}
            for first, step in ((23, 6), (46, 12))
        ]

    def values(self, term: Term) -> list[fmpq] | None:
        if term not in self.known:
            self.known[term] = self.at(term, ZERO)
        return self.known[term]

    def whole(self, term: Term) -> int | None:
        """The value of a term that is the same whole number whatever its letters."""
        values = self.values(term)
        is_whole = values and values[0] == values[1] and values[0].q == 1 and values[0].height_bits() < 64
        return int(values[0].p) if values and is_whole else None

    def apart(self, first: Term, second: Term) -> bool:
        """Whether two terms are counts that differ by a whole number."""
        is_count = all(part.op in _COUNTING for term in (first, second) for part in walk(term))
        return is_count and self.whole(sub(second, first)) is not None

    def at(self, body: Term, place: Term, by: int = 0) -> list[fmpq] | None:
        try:
            points = [{**point, self.index.name: fingerprint(place, point) + by} for point in self.points]
            return [fingerprint(body, point) for point in points]
        except ZeroDivisionError:
            return None

    def gives(self, body: Term, place: Term, by: int, term: Term) -> bool:
        """Whether `body` at `place + by` is the term. Nearly every guess fails at the first point."""
        places, wanted = self.values(place), self.values(term)
        if places is None or wanted is None:
            return False
        try:
            for point, at, value in zip(self.points, places, wanted, strict=True):
                if fingerprint(body, {**point, self.index.name: at + by}) != value:
                    return False
        except ZeroDivisionError:
            return False
        return True

    def matches(self, body: Term, place: Term, step: int, terms: Sequence[Term]) -> int:
        """How many of the terms are `body` at `place`, `place + step` and so on."""
        count = 0
        for term in terms[:_NEIGHBOURS]:
            if not self.gives(body, place, step * count, term):
                break
            count += 1
        return count

    def fold(self, head: list[Term], tail: list[Term], is_open: bool) -> list[Term] | None:
        """The terms with an operator for the dots and for their neighbours that fit the best guess."""
        fits = []
        for guess in chain(self.from_last(head[-1], tail), self.from_neighbours(head, tail)):
            after = self.matches(guess.body, guess.after, 1, tail)
            if after < (len(tail) if is_open else 1):
                continue
            before = self.matches(guess.body, guess.before, -1, head[: -_NEIGHBOURS - 1 : -1])
            if before and self.is_clear(head, before, after):
                fits.append((guess, before, after))
        if not fits:
            return None
        guess, before, after = max(fits, key=lambda fit: fit[1] + fit[2])
        following = self.at(guess.body, guess.before, 1)
        if any(
            b + a == before + after and self.at(other.body, other.before, 1) != following
            for other, b, a in fits
        ):
            return None
        body, first = guess.body, _shifted(guess.before, 1 - before)
        last = INFINITY if is_open else _shifted(guess.after, after - 1)
        if (start := integer_value(first) or 0) < 0:
            body = substitute(body, {self.index.name: _shifted(self.index, start)})
            first, last = ZERO, _shifted(last, -start)
        return [*head[:-before], tidy(node(self.op, self.index, body, first, last)), *tail[after:]]

    def is_clear(self, head: list[Term], before: int, after: int) -> bool:
        """Three terms make a pattern, unless one like them breaks it; two, if they are entries or ends."""
        if before + after > 3 or (before == 3 and not after):
            return True
        if before < len(head):
            outside, inside = unnegated(head[-before - 1]), unnegated(head[-before])
            if size(outside) == size(inside) and differences(outside, inside, self.apart) is not None:
                return False
        is_entry = any(part.op == "index" for part in walk(head[-1]))
        return before + after == 3 or (
            before + after == 2 and (is_entry or (after > 0 and before == len(head)))
        )

    def from_last(self, previous: Term, tail: list[Term]) -> Iterator[_Guess]:
        """Some occurrences of a letter in the term after the dots are the index."""
        counts = [
            part
            for part in walk(previous)
            if part.op in _COUNTING and part.free and part.free <= letters.SUBSCRIPTS
        ]
        starts = [*map(num, range(-1, _NEIGHBOURS)), *dict.fromkeys(counts)]
        for name in sorted(tail[0].free)[:6] if tail else ():
            for body in self.generalised(tail[0], name):
                for start in starts:
                    if name not in start.free and self.gives(body, start, 0, previous):
                        yield _Guess(body, start, sym(name))

    def generalised(self, term: Term, name: str) -> Iterator[Term]:
        """The term with the index for the letter: everywhere, and then in fewer and fewer places."""
        places = [id(part) for part in _operands(term) if part.op == "sym" and part.name == name]
        for count in range(len(places), 0, -1)[: 1 if len(places) > 4 else None]:
            for chosen in combinations(places, count):
                yield rewrite(term, partial(self.index_for, chosen))

    def index_for(self, chosen: tuple[int, ...], part: Term) -> Term:
        return self.index if id(part) in chosen else part

    def from_neighbours(self, head: list[Term], tail: list[Term]) -> Iterator[_Guess]:
        """The numbers in which two terms differ go on as they began."""
        if len(head) > 1:
            first, second = unnegated(head[-2]), unnegated(head[-1])
            pairs = differences(first, second, self.apart)
            alternates = (head[-2].op == "neg") != (head[-1].op == "neg")
            if pairs is not None and len(pairs) < 5 and (pairs or alternates):
                places = list(self.places(second, pairs, unnegated(tail[0]))) if tail else [INFINITY]
                for laws in islice(product(*[self.laws(*pair) for pair in pairs]), _GUESS_LIMIT):
                    body = template(first, second, self.apart, laws)
                    body = mul(node("pow", num(-1), self.index), body) if alternates else body
                    body = neg(body) if head[-2].op == "neg" else body
                    yield from [_Guess(body, ONE, after) for after in places]
        if tail and (ends := differences(head[-1], tail[0], self.apart)):
            span = self.whole(sub(ends[0][1], ends[0][0])) or 0
            if span > 1:
                laws = tuple([add(start, self.index) for start, _ in ends])
                yield _Guess(template(head[-1], tail[0], self.apart, laws), ZERO, num(span))

    def places(self, previous: Term, pairs: list[tuple[Term, Term]], last: Term) -> Iterator[Term]:
        """Where the term after the dots may stand, if the one before them is at 1."""
        steps = [self.whole(sub(second, first)) or 1 for first, second in pairs]
        ends = differences(previous, last, lambda a, b: a.op != b.op or not a.args or a.op == "add") or []
        for step, (origin, end) in product(dict.fromkeys(steps), ends[:4]):
            count = sub(end, origin) if step > 0 else sub(origin, end)
            count = node("div", count, num(abs(step))) if abs(step) > 1 else count
            values = self.values(count) if all(part.op in _COUNTING for part in walk(end)) else None
            if values and all(value.q == 1 for value in values):
                whole = self.whole(count)
                if whole is None or whole > 0:
                    yield add(count, ONE) if whole is None else num(whole + 1)
        if not last.free and not previous.free and len(pairs) < 3:
            yield from map(num, range(2, 41))

    def laws(self, first: Term, second: Term) -> list[Term]:
        """The simple sequences that start with these two values."""
        index = self.index

        def linear(start: Term, step: int) -> Term:
            growth = index if abs(step) == 1 else mul(num(abs(step)), index)
            return add(start, growth if step > 0 else neg(growth))

        laws = [linear(first, self.whole(sub(second, first)) or 0)]
        a, b = self.whole(first) or 0, self.whole(second) or 0
        if min(a, b) > 0 and max(a, b) < 10**12:
            laws.append(
                mul(num(a), node("pow", num(b // a) if b % a == 0 else node("div", second, first), index))
            )
            for degree in (2, 3):
                roots = [round(value ** (1 / degree)) for value in (a, b)]
                if [root**degree for root in roots] == [a, b]:
                    laws.append(node("pow", linear(num(roots[0]), roots[1] - roots[0]), num(degree)))
            counts = [count for value in (a, b) for count in range(1, 15) if factorial(count) == value]
            if len(counts) == 2 and a < b:
                laws.append(fn("factorial", linear(num(counts[0]), counts[1] - counts[0])))
        return laws


def _operands(term: Term) -> Iterator[Term]:
    """The subterms, but for the names of families and functions."""
    yield term
    for arg in term.args[term.op in ("index", "call", "prime") and term.args[0].op == "sym" :]:
        yield from _operands(arg)
