"""Random functions with declared traits, as terms in their parameters.

A function with no trait is a wave plus an exponential: smooth, with no symmetry, and not decaying. One whose
curvature or slope is bounded is a spline, with its own curvature or slope on each of five pieces. Those are
mostly drawn from the very ends of their range, because that is where an inequality such as the descent lemma
is tight: `f(x) = L x² / 2` is what shows that its constant cannot be less than L/2.

A bound on the curvature of a function of several variables is met by a sum of splines, one for each, and a
bound on its slope by a spline of one direction. Traits that no row combines raise `Unsupported`.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import lru_cache
from random import Random

from flint import fmpq

from verify.core.notations import CURVATURES, SLOPES
from verify.core.terms import ONE, TWO, ZERO, Term, add, const, fn, mul, neg, node, num, sub, substitute, sym
from verify.numeric.assumptions.equations import parameters
from verify.numeric.evaluation.points import Point
from verify.numeric.evaluation.values import Unsupported, as_term

# Each trait with its constants. Besides those of `core.notations` there are: positive, even, odd; fading, for
# a function under an improper integral; unsettled, if its values at infinity matter; limit; and fraction, if
# the claim has a value only where the function is below 1.
Traits = Mapping[str, tuple[Term, ...]]

_PIECES = 5
_FROM_BELOW = frozenset({"convex", "strictly_convex", "strongly_convex"})
_FROM_ABOVE = frozenset({"concave", "strictly_concave"})
_RISING = frozenset({"increasing", "nondecreasing"})
_FALLING = frozenset({"decreasing", "nonincreasing"})
_STRICT = frozenset({"strictly_convex", "strictly_concave", "increasing", "decreasing"})
_NO_SPLINE = frozenset({"odd", "periodic", "bounded", "decaying", "limit", "linear", "causal"})
_HAS_A_FLOOR = frozenset({"minimised_at", "positive"})
# The shares of the range that the pieces take, by the number of the point; None stands for a random mixture.
_PATTERNS = (None, fmpq(1), None, fmpq(0), None, None, fmpq(1, 2), None)


def is_shaped(traits: Traits) -> bool:
    """Whether the function's curvature or slope is bounded."""
    return not (CURVATURES.isdisjoint(traits) and SLOPES.isdisjoint(traits))


def model(name: str, arity: int, traits: Traits, point: Point) -> Term:
    """The body of a random function, in terms of `parameters(arity)`."""
    return _model(
        name, arity, tuple(traits.items()), point.seed, point.number, point.simple, name in point.varied
    )


# Claim after claim has an f, and asks for it at points of the same numbers.
@lru_cache(maxsize=2048)
def _model(
    name: str,
    arity: int,
    pairs: tuple[tuple[str, tuple[Term, ...]], ...],
    seed: int,
    number: int,
    simple: bool,
    varied: bool,
) -> Term:
    traits, point = dict(pairs), Point({}, seed, number)
    point.simple, point.varied = simple, frozenset([name] if varied else ())
    draw = _Draw(point.random(name), [sym(each) for each in parameters(arity)], traits, point)
    if is_shaped(traits):
        if not _NO_SPLINE.isdisjoint(traits):
            raise _no_model(traits)
        has_slopes = not SLOPES.isdisjoint(traits)
        body = draw.of_bounded_slope() if has_slopes else draw.of_bounded_curvature()
    else:
        body = draw.smooth()
        if traits.keys() == {"fraction"} and number % 2 == 0:
            body = node("div", ONE, add(ONE, body))  # of a positive function
    if "even" in traits or "odd" in traits:
        mirror = substitute(body, {x.name: neg(x) for x in draw.variables})
        body = node("div", add(body, mirror if "even" in traits else neg(mirror)), TWO)
    return body


def _no_model(traits: Traits) -> Unsupported:
    words = " and ".join(sorted(name.replace("_", " ") for name in traits))
    return Unsupported(f"no model of a function is known to be {words}")


def _square(term: Term) -> Term:
    return node("pow", term, TWO)


class _Draw:
    def __init__(self, random: Random, variables: list[Term], traits: Traits, point: Point) -> None:
        self.random, self.variables, self.traits, self.point = random, variables, traits, point

    def has(self, names: frozenset[str]) -> bool:
        return not names.isdisjoint(self.traits)

    def number(self, low: int, high: int) -> Term:
        if self.point.simple:
            return num(self.random.randint(1, 3))
        sixteenths = self.random.randrange(16 * low, 16 * high) | 1
        size = Term("num", (), str(abs(sixteenths) / 16))
        return size if sixteenths > 0 else neg(size)

    def line(self, low: int, high: int) -> Term:
        terms = [(self.number(low, high), x) for x in self.variables]
        return add(*[x if factor == ONE else mul(factor, x) for factor, x in terms])

    def smooth(self) -> Term:
        """A smooth function with the traits. Half of the models are positive, so that they have a log."""
        traits, point = self.traits, self.point
        is_signed = "positive" not in traits and point.number % 2 == 1
        level = neg(ONE) if is_signed else self.number(2, 3)
        if "linear" in traits:
            return self.line(-3, 3)
        if "minimised_at" in traits:
            offsets = map(sub, self.variables, traits["minimised_at"])
            wells = [mul(_square(x), add(TWO, fn("sin", mul(num(5), x)))) for x in offsets]
            return add(*wells, level)
        if "periodic" in traits:
            phase = node("div", mul(TWO, const("pi"), add(*self.variables)), *traits["periodic"])
            waves = [fn("sin", add(mul(num(k), phase), self.number(0, 3))) for k in (1, 2)]
            return add(*waves, level)
        wave = mul(self.number(1, 2), fn("sin", add(self.line(1, 2), self.number(0, 3))))
        if "bounded" in traits:
            body = add(wave, level, fn("tanh", self.line(1, 2)) if is_signed else ONE)
        elif point.simple:
            body = add(_square(self.line(0, 0)), self.line(0, 0) if is_signed else self.number(0, 0))
        else:
            body = add(wave, fn("exp", node("div", self.line(-1, 1), TWO)), level)
        if not self.has(frozenset({"fading", "decaying", "limit", "unsettled"})):
            return body
        return add(mul(body, fn("exp", neg(add(*map(_square, self.variables))))), *self.tails())

    def tails(self) -> list[Term]:
        """What a function does far out, where its bulk has died away: all that the traits leave open."""
        traits, turn, x = self.traits, self.point.number % 4, self.variables[0]
        if "decaying" in traits or len(self.variables) > 1:
            return []
        radius = fn("sqrt", add(ONE, _square(x)))
        if "limit" in traits:
            ends = dict(zip(traits["limit"][::2], traits["limit"][1::2], strict=True))
            levels = [ends.get(end, self.number(1, 2)) for end in (const("inf"), neg(const("inf")))]
            steps = [mul(level, fn("sigmoid", side)) for level, side in zip(levels, (x, neg(x)), strict=True)]
            slow = [node("div", ONE, radius), node("div", ONE, fn("sqrt", radius))]
            return steps + slow[turn // 2 :][: turn % 2]
        if "unsettled" not in traits or turn % 2 == 0:
            return []
        plateau = mul(self.number(1, 2), add(TWO, fn("tanh", x)))
        return [plateau if turn == 1 or "fading" in traits or "bounded" in traits else mul(plateau, radius)]

    def shares(self) -> list[fmpq]:
        """How far up its range each piece lies."""
        uniform = _PATTERNS[self.point.number % len(_PATTERNS)]
        if uniform is not None and self.random.random() < 0.9:
            return [uniform] * _PIECES
        return [self.random.choice((fmpq(0), fmpq(1), self.share())) for _ in range(_PIECES)]

    def share(self) -> fmpq:
        return fmpq(1, 2) if self.point.simple else fmpq(self.random.randrange(1, 16), 16)

    def range(self, bound: str, rising: frozenset[str], falling: frozenset[str]) -> tuple[Term, Term]:
        """The least and greatest curvature or slope. `bound` is the trait that limits its size."""
        spread = num(self.random.choice((1, 2, 5, 40)))
        least = (
            as_term(fmpq(1, self.random.choice((2, 50)))) if self.has(_STRICT & (rising | falling)) else ZERO
        )
        if "strongly_convex" in rising and "strongly_convex" in self.traits:
            least = self.traits["strongly_convex"][0]
        most = self.traits[bound][0] if bound in self.traits else add(least, spread)
        if bound in self.traits and not least.free and "strongly_convex" not in self.traits:
            least = mul(least, most)
        if self.has(rising):
            return (ZERO, ZERO) if self.has(falling) else (least, most)
        return neg(most), neg(least) if self.has(falling) else most

    def spline(self, x: Term, degree: int, shares: Sequence[fmpq], ends: tuple[Term, Term]) -> Term:
        """A function whose derivative of that order runs through the shares of the range from piece to piece.

        It vanishes at 0 with its lower derivatives. Every third point has one smooth bend instead, so that
        the higher derivatives do not all vanish.
        """
        plain = x if degree == 1 else node("div", _square(x), TWO)
        low, high = ends
        if len(set(shares)) == 1 and shares[0] in (0, 1):
            return mul(high if shares[0] else low, plain)
        if self.point.number % 3 == 2 and not (self.point.simple or self.has(_HAS_A_FLOOR)):
            bend = _smooth_bend(x, degree, rises=shares[0] <= shares[-1])
            return add(mul(low, plain), mul(sub(high, low), bend))
        gap, bends = self.random.choice((15, 35, 65, 135)), [mul(as_term(shares[2]), plain)]
        for side, inner, outer in ((1, 2, 3), (1, 3, 4), (-1, 2, 1), (-1, 1, 0)):
            if change := shares[outer] - shares[inner]:
                # The knots are symmetric and evenly spaced, and never at a whole number.
                knot = Term("num", (), str(abs(outer - 2) * gap / 100))
                beyond = fn("relu", sub(x if side > 0 else neg(x), knot))
                bends.append(
                    mul(as_term(change * side), beyond)
                    if degree == 1
                    else mul(as_term(change / 2), _square(beyond))
                )
        return add(mul(low, plain), mul(sub(high, low), add(*bends)))

    def is_well(self) -> bool:
        """Whether it must have a least value although it need not be convex."""
        return not self.has(_FROM_BELOW) and self.has(_HAS_A_FLOOR)

    def of_bounded_curvature(self) -> Term:
        traits = self.traits
        has_floor = self.has(_HAS_A_FLOOR)
        if has_floor and self.has(_FROM_ABOVE):
            raise _no_model(traits)
        ends = self.range("lipschitz_gradient", _FROM_BELOW, _FROM_ABOVE)
        centre = traits.get("minimised_at") or [as_term(self.point.draw(self.random)) for _ in self.variables]
        terms = [self.number(0, 2) if "positive" in traits else as_term(self.point.draw(self.random))]
        for x, middle in zip(self.variables, centre, strict=True):
            shares = self.shares()
            if self.is_well():
                # The slope grows on the middle piece, and may fall back to 0 on the next but no further.
                rise = max(shares[2], 1 - shares[2])
                floors = (fmpq(1, 2), 1 - rise, rise, 1 - rise, fmpq(1, 2))
                shares = list(map(max, shares, floors))
                shares[2] = rise
            terms.append(self.spline(sub(x, middle), 2, shares, ends))
            if not has_floor:
                terms.append(mul(as_term(self.point.draw(self.random)), x))
        return add(*terms)

    def of_bounded_slope(self) -> Term:
        traits, variables = self.traits, self.variables
        is_monotone = self.has(_RISING | _FALLING)
        beyond_reach = {"lipschitz_gradient", "strongly_convex", "strictly_convex", "strictly_concave"}
        if beyond_reach & traits.keys() or (is_monotone and (variables[1:] or "even" in traits)):
            raise _no_model(traits)
        shares, x = self.shares(), variables[0]
        if self.has(_FROM_BELOW | _FROM_ABOVE):
            shares.sort(reverse=self.has(_FROM_ABOVE))
        if variables[1:]:
            x = node("div", add(mul(num(3), x), mul(num(4), variables[1])), num(5))
        level = as_term(self.point.draw(self.random, -9, 9))
        if "minimised_at" in traits:
            if is_monotone or "lipschitz" not in traits or self.has(_FROM_ABOVE):
                raise _no_model(traits)
            centre = substitute(x, dict(zip(parameters(len(variables)), traits["minimised_at"], strict=True)))
            cone = mul(as_term(max(shares)), *traits["lipschitz"], fn("abs", sub(x, centre)))
            return add(cone, fn("exp", level) if "positive" in traits else level)
        body = self.spline(x, 1, shares, self.range("lipschitz", _RISING, _FALLING))
        if "positive" not in traits:
            return add(body, level)
        if self.has(_FROM_ABOVE):
            raise _no_model(traits)
        return fn("softplus", body)  # which is convex, rising and 1-Lipschitz


def _smooth_bend(x: Term, degree: int, rises: bool) -> Term:
    """A function whose derivative of that order is smooth, and lies between 0 and 1."""
    if degree == 2:
        return mul(num(4), fn("softplus", x))
    return fn("softplus", x) if rises else neg(fn("softplus", neg(x)))
