"""Chebyshev polynomials of the first kind. One note writes gₙ for Tₙ until it names them."""

from sympy import Derivative, Integral, Sum, acos, chebyshevt, cos, oo, pi, sin, sqrt

from verify.derive import (
    Calc,
    Natural,
    PositiveInteger,
    Real,
    calc,
    definition,
    derivation,
    erratum,
    identities,
    inert,
    polynomial_identity,
    recurrence,
    slip,
    substitution,
)

from .notes import formula_derivations as note
from .notes import math_knowledge
from .trig_addition import cosine_of_difference, cosine_of_sum

T = inert(chebyshevt)


@definition(note.at(35, r"cosn\theta =g_n(cos\theta )"))
def at_a_cosine(n: Natural, theta: Real) -> Calc:
    """Tₙ is the polynomial that takes cos θ to cos nθ."""
    return calc(T(n, cos(theta))).eq(cos(n * theta))


@derivation(note.at(36, "g_n(x)=cos(narccosx)"))
def closed_form(n: Natural, x: Real) -> Calc:
    """Tₙ(x) = cos(n arccos x) from −1 to 1."""
    return calc(T(n, x)).given(x >= -1, x <= 1).eq(cos(n * acos(x)), by=at_a_cosine(n, acos(x)))


@derivation(
    note.at(39, r"g_{n+1}(cos\theta )=cos(n\theta +\theta )=cosn\theta cos\theta -sinn\theta sin\theta")
)
def next_degree(n: Natural, theta: Real) -> Calc:
    """Tₙ₊₁(cos θ), by the cosine of a sum."""
    return (
        calc(T(n + 1, cos(theta)))
        .eq(cos(n * theta + theta), by=at_a_cosine(n + 1, theta))
        .eq(cos(n * theta) * cos(theta) - sin(n * theta) * sin(theta), by=cosine_of_sum(n * theta, theta))
    )


@derivation(note.at(41, r"g_{n-1}(cos\theta )=cos(n\theta -\theta )"))
def previous_degree(n: PositiveInteger, theta: Real) -> Calc:
    """Tₙ₋₁(cos θ), by the cosine of a difference."""
    return (
        calc(T(n - 1, cos(theta)))
        .eq(cos(n * theta - theta), by=at_a_cosine(n - 1, theta))
        .eq(
            cos(n * theta) * cos(theta) + sin(n * theta) * sin(theta),
            by=cosine_of_difference(n * theta, theta),
        )
    )


@derivation(note.at(41, r"cos\theta cons\theta", fix=r"cos\theta cosn\theta"))
def misspelt_cosine():
    """The first term of Tₙ₋₁(cos θ)."""
    return slip(why="Two letters are swapped: `cons` is `cos n`.")


@derivation(
    note.at(
        43,
        r"g_{n+1}(cosn\theta )+g_{n-1}(cosn\theta )=2cosn\theta cos\theta",
        fix=r"g_{n+1}(cos\theta )+g_{n-1}(cos\theta )=2cosn\theta cos\theta",
    )
)
def neighbours_added(n: PositiveInteger, theta: Real) -> Calc:
    """Adding lines 39 and 41 makes the sines cancel. Tₙ is the note's gₙ."""
    total = r"2 \cos(n \theta) \cos\theta"
    return erratum(
        printed=calc(r"T_{n+1}(\cos(n \theta)) + T_{n-1}(\cos(n \theta))").eq(total),
        corrected=calc(r"T_{n+1}(\cos\theta) + T_{n-1}(\cos\theta)").eq(
            total, by=[next_degree(n, theta), previous_degree(n, theta)]
        ),
        why="Both polynomials are taken at cos θ, not at cos nθ.",
    )


@derivation(note.at(43, r"2cosn\theta cos\theta =2g_n(cos\theta )cos\theta"))
def middle_degree(n: Natural, theta: Real) -> Calc:
    """What is left is a multiple of Tₙ."""
    return calc(2 * cos(n * theta) * cos(theta)).eq(
        2 * T(n, cos(theta)) * cos(theta), by=at_a_cosine(n, theta)
    )


@derivation(note.at(45, "g_{n+1}(x)+g_{n-1}(x)=2x{g}_n(x)"))
def neighbours_in_x(n: PositiveInteger, x: Real) -> Calc:
    """The same with x for cos θ."""
    return (
        calc(T(n + 1, x) + T(n - 1, x))
        .given(x >= -1, x <= 1)
        .eq(2 * x * T(n, x), by=[neighbours_added(n, acos(x)), middle_degree(n, acos(x))])
    )


@derivation(note.at(47, r"g_{n+1}(x)=2x{g}_n(x)-g_{n-1}(x),x\in [-1,1],n\ge 1"))
def recurrence_on_the_interval(n: PositiveInteger, x: Real) -> Calc:
    """The recurrence from −1 to 1."""
    return (
        calc(T(n + 1, x)).given(x >= -1, x <= 1).eq(2 * x * T(n, x) - T(n - 1, x), by=neighbours_in_x(n, x))
    )


@derivation(
    note.at(49, "T_{n+1}(x)=2x{T}_n(x)-T_{n-1}(x)"),
    math_knowledge.at(162, "T_{n+1}(x)=2xT_n(x)-T_{n-1}(x)"),
)
def first_kind_recurrence(n: PositiveInteger, x: Real) -> Calc:
    """The recurrence holds for every x, because its sides are polynomials."""
    return calc(T(n + 1, x)).eq(
        2 * x * T(n, x) - T(n - 1, x), by=[polynomial_identity(x, -1, 1), recurrence_on_the_interval(n, x)]
    )


@derivation(note.at(57, "T_0=1"), math_knowledge.at(162, "T_0(x)=1"))
def degree_0(x: Real) -> Calc:
    """T₀."""
    return calc(T(0, x)).eq(1, by=[polynomial_identity(x, -1, 1), closed_form(0, x)])


@derivation(note.at(58, "T_1=x"), math_knowledge.at(162, "T_1(x)=x"))
def degree_1(x: Real) -> Calc:
    """T₁."""
    return calc(T(1, x)).eq(x, by=[polynomial_identity(x, -1, 1), closed_form(1, x)])


@derivation(note.at(59, "T_2=2x^2-1"))
def degree_2(x: Real) -> Calc:
    """T₂."""
    return calc(T(2, x)).eq(2 * x**2 - 1, by=[first_kind_recurrence(1, x), degree_1(x), degree_0(x)])


@derivation(note.at(60, "T_3=4x^3-3x"))
def degree_3(x: Real) -> Calc:
    """T₃."""
    return calc(T(3, x)).eq(4 * x**3 - 3 * x, by=[first_kind_recurrence(2, x), degree_2(x), degree_1(x)])


@derivation(note.at(61, "T_4=8x^4-8x^2+1"))
def degree_4(x: Real) -> Calc:
    """T₄."""
    return calc(T(4, x)).eq(
        8 * x**4 - 8 * x**2 + 1, by=[first_kind_recurrence(3, x), degree_3(x), degree_2(x)]
    )


@derivation(math_knowledge.at(158, r"(1-x^2)y^{\prime\prime}-xy^{\prime}+n^2y=0"))
def first_kind_equation(n: Natural, x: Real) -> Calc:
    """Tₙ solves Chebyshev's differential equation."""
    y = T(n, x)
    return calc((1 - x**2) * Derivative(y, x, 2) - x * Derivative(y, x) + n**2 * y).eq(
        0, by=[polynomial_identity(x, -1, 1), closed_form(n, x)]
    )


@derivation(math_knowledge.at(166, r"\sum_{n=0}^\infty T_n(x)t^n=\frac{1-tx}{1-2tx+t^2}"))
def first_kind_generating_function(x: Real, t: Real, n: Natural) -> Calc:
    """The generating function of Tₙ, from the recurrence and the first two terms."""
    return (
        calc(Sum(T(n, x) * t**n, (n, 0, oo)))
        .given(x >= -1, x <= 1, t > -1, t < 1)
        .eq(
            (1 - t * x) / (1 - 2 * t * x + t**2),
            by=[recurrence(n, [2 * t * x, -(t**2)]), first_kind_recurrence(n, x), degree_0(x), degree_1(x)],
        )
    )


@derivation(math_knowledge.at(152, "$T_n$和$U_n$都是区间[-1,1]上的正交多项式系。"))
def first_kind_orthogonality(m: Natural, n: Natural, x: Real, theta: Real) -> Calc:
    """The Tₙ are orthogonal from −1 to 1, with the weight 1/√(1 − x²)."""
    return (
        calc(Integral(T(m, x) * T(n, x) / sqrt(1 - x**2), (x, -1, 1)))
        .given(m < n)
        .eq(Integral(T(m, cos(theta)) * T(n, cos(theta)), (theta, 0, pi)), by=substitution(x, cos(theta)))
        .eq(
            Integral(cos(m * theta) * cos(n * theta), (theta, 0, pi)),
            by=[at_a_cosine(m, theta), at_a_cosine(n, theta)],
        )
        .eq(0, by=identities)
    )
