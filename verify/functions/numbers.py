"""Exact values, balls and branch cuts, where FLINT's own methods are not enough for a row of the table."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from flint import acb, arb, fmpq, fmpz

# Whole-number arguments up to this size are evaluated exactly; beyond it, as balls.
EXACT_LIMIT = 3000


@lru_cache(maxsize=4096)
def literal(text: str) -> fmpq:
    """The exact value of digits, with or without a decimal point."""
    whole, _, decimals = text.partition(".")
    return fmpq(fmpz(whole + decimals), fmpz(10) ** len(decimals))


def method(name: str) -> Callable[..., Any]:
    """Arb's method on the last argument, given the others as parameters."""
    return lambda *args: getattr(args[-1], name)(*args[:-1])


def complex_method(name: str) -> Callable[..., Any]:
    """A method that Arb offers for complex balls alone."""
    return lambda *args: _real_if(args[-1], getattr(acb(args[-1]), name)(*args[:-1]))


def modest(function: Callable[..., Any], limit: int = EXACT_LIMIT) -> Callable[..., Any]:
    """The function, but NaN from an order of `limit` on. Arb's time grows with that first argument."""
    return lambda n, *rest: function(n, *rest) if abs(n) < limit else arb.nan()


def _real_if(argument: Any, value: acb) -> Any:
    if isinstance(argument, acb):
        return value
    return value.real if value.imag.contains(0) else arb.nan()


def only_at(argument: int, value: int) -> Callable[[fmpq], int | None]:
    return lambda x: value if x == argument else None


def on_whole_numbers(
    function: Callable[..., Any], low: float = 0, high: float = EXACT_LIMIT
) -> Callable[..., Any]:
    """`function` on whole numbers from low to high."""

    def value(*args: fmpq) -> Any:
        whole = []
        for x in args:
            if x.q != 1 or not low <= (n := int(x.p)) <= high:
                return None
            whole.append(n)
        return function(*whole)

    return value


def exact_root(x: fmpq, n: fmpq | int = 2) -> fmpq | None:
    degree, top = int(n), x.p
    if n != degree or not 1 <= degree <= EXACT_LIMIT or top < 0:
        return None
    root = top.root(degree)
    return (
        fmpq(root, bottom) if root**degree == top and (bottom := x.q.root(degree)) ** degree == x.q else None
    )


def real_root(x: Any, n: Any) -> Any:
    if isinstance(x, arb) and x < 0 and ((n - 1) / 2).is_integer():
        return -((-x) ** (1 / n))
    return x ** (1 / n)


def exact_log(x: fmpq, base: fmpq | None = None) -> int | None:
    if x == 1 and (base is None or (base > 0 and base != 1)):
        return 0
    if base is None or x <= 0 or base <= 0 or base == 1:
        return None
    power = (arb(x).log() / arb(base).log()).unique_fmpz()
    return int(power) if power is not None and abs(power) <= EXACT_LIMIT and base**power == x else None


def exact_rising(x: fmpq, n: fmpq) -> fmpq | None:
    if n.q != 1 or not 0 <= n * x.height_bits() <= 4 * EXACT_LIMIT or not 0 <= n <= EXACT_LIMIT:
        return None
    return fmpq(math.prod([x.p + k * x.q for k in range(int(n))]), x.q ** int(n))


def exact_binomial(n: fmpq, k: fmpq) -> fmpq | int | None:
    if k.q != 1:
        return None
    if n.q == 1 and n >= 0:
        k = min(k, n - k)
    if k < 0:
        # Conventions differ where both are negative whole numbers and k <= n.
        return None if n.q == 1 and k <= n < 0 else 0
    if k > EXACT_LIMIT or k * n.height_bits() > 12 * EXACT_LIMIT:
        return None
    if n.q == 1 and n >= 0:
        return math.comb(int(n.p), int(k.p))
    rising = exact_rising(n - k + 1, k)
    return None if rising is None else rising / fmpz.fac_ui(int(k.p))


def binomial_ball(n: Any, k: Any) -> Any:
    if k.real.is_integer() and k.imag.is_zero() and k.real >= 0 and not n.real > k.real:
        return (n - k + 1).rising(k) / (k + 1).gamma()
    return (n + 1).gamma() * (k + 1).rgamma() * (n - k + 1).rgamma()


def double_factorial(x: Any) -> Any:
    half = x.real / 2
    if not (x.imag.is_zero() and x.real.is_integer()):
        return arb.nan()
    return 2**half * (half + 1).gamma() * (1 if half.is_integer() else (2 / arb.pi()).sqrt())


def recurrence(first: Callable[[Any], Any], step: Callable[..., Any]) -> Callable[..., Any]:
    """Polynomials p with p(0) = 1, p(1) = first(x) and p(k + 1) = step(k, x, p(k), p(k - 1))."""

    def value(n: fmpq, x: fmpq) -> fmpq | None:
        if n.q != 1 or not 0 <= n <= 12:
            return None
        previous, current = fmpq(1), first(x)
        for k in range(1, int(n.p) + 1):
            previous, current = current, step(k, x, current, previous)
        return previous

    return value


def chebyshev_step(_k: int, x: fmpq, current: fmpq, previous: fmpq) -> fmpq:
    return 2 * x * current - previous


def exact_fibonacci(n: int) -> fmpz:
    return fmpz.fib_ui(abs(n)) * (-1 if n < 0 and n % 2 == 0 else 1)


def binet(x: Any) -> Any:
    power = ((1 + arb(5).sqrt()) / 2) ** x
    return (power - x.cos_pi() / power) / arb(5).sqrt()


def bernoulli_ball(n: Any, x: Any = None) -> Any:
    whole = n.real.unique_fmpz() if n.is_exact() and n.imag.is_zero() and abs(n) < 1 << 4000 else None
    if whole is None or whole < 0:
        return arb.nan()
    if x is None:
        return arb.bernoulli(whole)
    return x.bernoulli_poly(int(whole)) if whole <= EXACT_LIMIT else arb.nan()


def polygamma_ball(n: Any, x: Any) -> Any:
    if not (n.imag.is_zero() and n.real.is_integer() and n.real >= 0) or x.real < -200:
        return arb.nan()
    return _real_if(x, acb(x).polygamma(acb(n)))


def zeta_ball(s: Any, *shift: Any) -> Any:
    too_slow = abs(s.imag) > 10_000 or any(a.real < -200 or abs(s) > 1000 for a in shift)
    return arb.nan() if too_slow else s.zeta(*shift)


def real_only(function: Callable[..., arb]) -> Callable[..., arb]:
    return lambda *args: (
        function(*[x.real for x in args]) if all(x.imag.is_zero() for x in args) else arb.nan()
    )


def exact_sign(x: Any) -> int:
    return int(x > 0) - int(x < 0)


def left_of(edge: int) -> Callable[[acb], bool]:
    return lambda z: z.imag.contains(0) and not z.real > edge


def beyond_one(z: acb) -> bool:
    return z.imag.contains(0) and not abs(z.real) < 1


def beyond_i(z: acb) -> bool:
    return z.real.contains(0) and not abs(z.imag) < 1


def anywhere(_z: acb) -> bool:
    return True
