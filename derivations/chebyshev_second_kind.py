"""Chebyshev polynomials of the second kind."""

from sympy import Derivative, Integral, Sum, acos, chebyshevu, cos, oo, pi, sin, sqrt

from verify.derive import (
    Calc,
    Natural,
    Positive,
    PositiveInteger,
    Real,
    calc,
    definition,
    derivation,
    identities,
    inert,
    polynomial_identity,
    recurrence,
    substitution,
)

from .notes import math_knowledge as note
from .trig_addition import sine_of_difference, sine_of_sum

U = inert(chebyshevu)


@definition
def at_a_cosine(n: Natural, theta: Positive) -> Calc:
    """Uₙ is the polynomial that takes cos θ to sin((n + 1)θ) / sin θ."""
    return calc(U(n, cos(theta))).given(theta < pi).eq(sin((n + 1) * theta) / sin(theta))


@derivation(note.at(176, "U_0(x)=1"))
def degree_0(x: Real) -> Calc:
    """U₀."""
    return calc(U(0, x)).eq(1, by=[polynomial_identity(x, -1, 1), at_a_cosine(0, acos(x))])


@derivation(note.at(176, "U_1(x)=2x"))
def degree_1(x: Real) -> Calc:
    """U₁."""
    theta = acos(x)
    return calc(U(1, x)).eq(
        2 * x, by=[polynomial_identity(x, -1, 1), at_a_cosine(1, theta), sine_of_sum(theta, theta)]
    )


@derivation
def neighbours_added(n: PositiveInteger, theta: Positive) -> Calc:
    """Uₙ₊₁ + Uₙ₋₁ at cos θ, by the sines of a sum and of a difference."""
    x, middle = cos(theta), (n + 1) * theta
    return (
        calc(U(n + 1, x) + U(n - 1, x))
        .given(theta < pi)
        .eq(
            (sin(middle + theta) + sin(middle - theta)) / sin(theta),
            by=[at_a_cosine(n + 1, theta), at_a_cosine(n - 1, theta)],
        )
        .eq(
            2 * x * sin(middle) / sin(theta),
            by=[sine_of_sum(middle, theta), sine_of_difference(middle, theta)],
        )
        .eq(2 * x * U(n, x), by=at_a_cosine(n, theta))
    )


@derivation(note.at(176, "U_{n+1}(x)=2xU_n(x)-U_{n-1}(x)"))
def second_kind_recurrence(n: PositiveInteger, x: Real) -> Calc:
    """The recurrence holds for every x, because its sides are polynomials."""
    return calc(U(n + 1, x)).eq(
        2 * x * U(n, x) - U(n - 1, x), by=[polynomial_identity(x, -1, 1), neighbours_added(n, acos(x))]
    )


@derivation(note.at(172, r"(1-x^2)y^{\prime\prime}-3xy^{\prime}+n(n+2)y=0"))
def second_kind_equation(n: Natural, x: Real) -> Calc:
    """Uₙ solves its differential equation."""
    y = U(n, x)
    return calc((1 - x**2) * Derivative(y, x, 2) - 3 * x * Derivative(y, x) + n * (n + 2) * y).eq(
        0, by=[polynomial_identity(x, -1, 1), at_a_cosine(n, acos(x))]
    )


@derivation(note.at(180, r"\sum_{n=0}^\infty U_n(x)t^n=\frac{1}{1-2tx+t^2}"))
def second_kind_generating_function(x: Real, t: Real, n: Natural) -> Calc:
    """The generating function of Uₙ, from the recurrence and the first two terms."""
    return (
        calc(Sum(U(n, x) * t**n, (n, 0, oo)))
        .given(x >= -1, x <= 1, t > -1, t < 1)
        .eq(
            1 / (1 - 2 * t * x + t**2),
            by=[recurrence(n, [2 * t * x, -(t**2)]), second_kind_recurrence(n, x), degree_0(x), degree_1(x)],
        )
    )


@derivation(note.at(152, "$T_n$和$U_n$都是区间[-1,1]上的正交多项式系。"))
def second_kind_orthogonality(m: Natural, n: Natural, x: Real, theta: Real) -> Calc:
    """The Uₙ are orthogonal from −1 to 1, with the weight √(1 − x²)."""
    over = (theta, 0, pi)
    return (
        calc(Integral(U(m, x) * U(n, x) * sqrt(1 - x**2), (x, -1, 1)))
        .given(m < n)
        .eq(
            Integral(U(m, cos(theta)) * U(n, cos(theta)) * sin(theta) ** 2, over),
            by=substitution(x, cos(theta)),
        )
        .eq(
            Integral(sin((m + 1) * theta) * sin((n + 1) * theta), over),
            by=[at_a_cosine(m, theta), at_a_cosine(n, theta)],
        )
        .eq(0, by=identities)
    )
