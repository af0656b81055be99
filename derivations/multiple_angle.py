"""cos nθ as a polynomial in cos θ."""

from sympy import I, Limit, Sum, binomial, cos, exp, floor, oo, sin

from verify.derive import (
    Calc,
    Integer,
    Natural,
    PositiveInteger,
    Real,
    calc,
    derivation,
    notation,
    slip,
    substitution,
)

from .binomial_sums import binomial_theorem, sum_of_even_terms
from .euler_formula import euler_formula
from .notes import formula_derivations as note
from .trig_addition import cosine_of_difference, cosine_of_sum


@derivation(note.at(51, r"cos0\theta =1"))
def no_angle(theta: Real) -> Calc:
    """cos 0θ = 1."""
    return calc(r"\cos(0 \theta)").eq(1)


@derivation(
    note.at(
        23, r"cos2\theta =cos(\theta +\theta )=cos\theta cos\theta -sin\theta sin\theta =2co{s}^2\theta -1"
    ),
    note.at(53, r"cos2\theta =2co{s}^2\theta -1"),
)
def double_angle(theta: Real) -> Calc:
    """cos 2θ."""
    return (
        calc(cos(2 * theta))
        .eq(r"\cos(\theta + \theta)")
        .eq(r"\cos\theta \cos\theta - \sin\theta \sin\theta", by=cosine_of_sum(theta, theta))
        .eq(2 * cos(theta) ** 2 - 1, by=cosine_of_difference(theta, theta))
    )


@derivation(
    note.at(
        24,
        r"cos3\theta =cos\theta cos2\theta -sin\theta sin2\theta ="
        r"cos\theta cos2\theta +cos\theta cos2\theta -cos(-\theta )=4co{s}^3\theta -3cos\theta",
    ),
    note.at(54, r"cos3\theta =4co{s}^3\theta -3cos\theta"),
)
def triple_angle(theta: Real) -> Calc:
    """cos 3θ."""
    return (
        calc(cos(3 * theta))
        .eq(cos(theta) * cos(2 * theta) - sin(theta) * sin(2 * theta), by=cosine_of_sum(theta, 2 * theta))
        .eq(
            r"\cos\theta \cos 2\theta + \cos\theta \cos 2\theta - \cos(-\theta)",
            by=cosine_of_difference(theta, 2 * theta),
        )
        .eq(4 * cos(theta) ** 3 - 3 * cos(theta), by=double_angle(theta))
    )


@derivation(
    note.at(25, r"cos4\theta =2co{s}^{2}2\theta -1=8co{s}^4\theta -8co{s}^2\theta +1"),
    note.at(55, r"cos4\theta =8co{s}^4\theta -8co{s}^2\theta +1"),
)
def quadruple_angle(theta: Real) -> Calc:
    """cos 4θ."""
    return (
        calc(cos(4 * theta))
        .eq(2 * cos(2 * theta) ** 2 - 1, by=double_angle(2 * theta))
        .eq(8 * cos(theta) ** 4 - 8 * cos(theta) ** 2 + 1, by=double_angle(theta))
    )


@notation(note.at(29, r"z=cos\theta +isin\theta"))
def z(theta: Real):
    """The point of the unit circle at the angle θ."""
    return cos(theta) + I * sin(theta)


@derivation(note.at(30, r"z^n=cosn\theta +isinn\theta"))
def de_moivre(n: Integer, theta: Real) -> Calc:
    """De Moivre's formula, from Euler's."""
    return (
        calc(z(theta) ** n)
        .eq(exp(I * theta) ** n, by=euler_formula(theta))
        .eq(exp(I * n * theta))
        .eq(cos(n * theta) + I * sin(n * theta), by=euler_formula(n * theta))
    )


@notation(latex="g_{#1}(#2)")
def g(n: Natural, x: Real, j: Natural):
    """The polynomial that the real part of zⁿ leads to."""
    return Sum(binomial(n, 2 * j) * x ** (n - 2 * j) * (x**2 - 1) ** j, (j, 0, floor(n / 2)))


@derivation(note.at(32, r"实部运算后的结果： $cosn\theta =g(cos\theta )$", to=33))
def real_part(n: Natural, theta: Real, k: Natural, j: Natural) -> Calc:
    """Only even powers of sin θ are in the real part of zⁿ, so cos nθ is a polynomial in cos θ."""
    c, s = cos(theta), I * sin(theta)
    return (
        calc(cos(n * theta))
        .eq((z(theta) ** n + z(-theta) ** n) / 2, by=[de_moivre(n, theta), de_moivre(n, -theta)])
        .eq(
            Sum(binomial(n, k) * c ** (n - k) * s**k * (1 + (-1) ** k) / 2, (k, 0, n)),
            by=[binomial_theorem(c, s, n), binomial_theorem(c, -s, n)],
        )
        .eq(
            Sum(binomial(n, 2 * j) * c ** (n - 2 * j) * s ** (2 * j), (j, 0, floor(n / 2))),
            by=substitution(k, 2 * j),
        )
        .eq(g(n, c))
    )


@derivation(note.at(27, "g(x)是n的多项式", fix="g(x)是n次多项式"))
def degree_of_the_polynomial():
    """What g is called."""
    return slip(why="g is a polynomial of degree n in x, not a polynomial in n.")


@derivation(note.at(27, "g的首项系数是：$2^{n-1}$"))
def leading_coefficient(n: PositiveInteger, x: Real, j: Natural) -> Calc:
    """That polynomial has degree n and leading coefficient 2ⁿ⁻¹."""
    return (
        calc(Limit(g(n, x) / x**n, x, oo))
        .eq(Sum(binomial(n, 2 * j), (j, 0, floor(n / 2))))
        .eq(2 ** (n - 1), by=sum_of_even_terms(n))
    )
