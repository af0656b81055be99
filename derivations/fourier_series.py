"""Fourier series. The formulas for the coefficients are proved for series of any finite length N."""

from sympy import Abs, Eq, I, Integral, KroneckerDelta, Sum, cos, exp, oo, pi, sign, sin

from verify.derive import (
    Calc,
    Family,
    Integer,
    Natural,
    Positive,
    PositiveInteger,
    Real,
    calc,
    derivation,
    induction,
    notation,
    slip,
)

from .euler_formula import euler_formula
from .notes import math_knowledge as note

Index, Coefficients = PositiveInteger, Family(Real)


def phase(n, x, T):
    return 2 * pi * n * x / T


def over_a_period(integrand, x, x0, T):
    return Integral(integrand, (x, x0, x0 + T))


@derivation
def cosine_has_no_mean(n: Index, x0: Real, T: Positive, x: Real) -> Calc:
    """A cosine integrates to 0 over a period."""
    return calc(over_a_period(cos(phase(n, x, T)), x, x0, T)).eq(0)


@derivation
def sine_has_no_mean(n: Index, x0: Real, T: Positive, x: Real) -> Calc:
    """A sine integrates to 0 over a period."""
    return calc(over_a_period(sin(phase(n, x, T)), x, x0, T)).eq(0)


@derivation
def cosines_are_orthogonal(k: Index, n: Index, x0: Real, T: Positive, x: Real) -> Calc:
    """Cosines of different frequencies are orthogonal."""
    product = cos(phase(k, x, T)) * cos(phase(n, x, T))
    return calc(over_a_period(product, x, x0, T)).eq(T / 2 * KroneckerDelta(k, n))


@derivation
def sines_are_orthogonal(k: Index, n: Index, x0: Real, T: Positive, x: Real) -> Calc:
    """Sines of different frequencies are orthogonal."""
    product = sin(phase(k, x, T)) * sin(phase(n, x, T))
    return calc(over_a_period(product, x, x0, T)).eq(T / 2 * KroneckerDelta(k, n))


@derivation
def sine_and_cosine_are_orthogonal(k: Index, n: Index, x0: Real, T: Positive, x: Real) -> Calc:
    """Every sine is orthogonal to every cosine."""
    return calc(over_a_period(sin(phase(k, x, T)) * cos(phase(n, x, T)), x, x0, T)).eq(0)


@notation(note.at(217, "展开为线性组合"), latex="f(#1)")
def f(x: Real, T: Positive, a: Coefficients, b: Coefficients, N: Natural, k: Index):
    """A Fourier series of period T, with N harmonics."""
    return a[0] / 2 + Sum(a[k] * cos(phase(k, x, T)) + b[k] * sin(phase(k, x, T)), (k, 1, N))


@derivation
def constant_term(
    x0: Real, T: Positive, a: Coefficients, b: Coefficients, N: Natural, x: Real, k: Index
) -> Calc:
    """a₀ is twice the mean."""
    mean = over_a_period(f(x, T, a, b, N), x, x0, T) / T
    return calc(a[0]).eq(2 * mean, by=[cosine_has_no_mean(k), sine_has_no_mean(k)])


@derivation(note.at(223, r"a_n=\frac{2}{T}\int_{x_0}^{x_0+T}f(x)\cos \frac{2\pi nx}{T}dx"))
def cosine_coefficient(
    n: Index, x0: Real, T: Positive, a: Coefficients, b: Coefficients, N: Natural, x: Real, k: Index
) -> Calc:
    """Against a cosine, every term but one integrates to 0."""
    return (
        calc(a[n])
        .given(n <= N)
        .eq(
            2 / T * over_a_period(f(x, T, a, b, N) * cos(phase(n, x, T)), x, x0, T),
            by=[cosine_has_no_mean(n), cosines_are_orthogonal(k, n), sine_and_cosine_are_orthogonal(k, n)],
        )
    )


@derivation(note.at(223, r"b_n=\frac{2}{T}\int_{x_0}^{x_0+T}f(x)\sin \frac{2\pi nx}{T}dx"))
def sine_coefficient(
    n: Index, x0: Real, T: Positive, a: Coefficients, b: Coefficients, N: Natural, x: Real, k: Index
) -> Calc:
    """Against a sine, every term but one integrates to 0."""
    return (
        calc(b[n])
        .given(n <= N)
        .eq(
            2 / T * over_a_period(f(x, T, a, b, N) * sin(phase(n, x, T)), x, x0, T),
            by=[sine_has_no_mean(n), sines_are_orthogonal(k, n), sine_and_cosine_are_orthogonal(n, k)],
        )
    )


@derivation(note.at(219, r"a_0=\frac{1}{2\pi}\int_{-\pi}^{\pi}f(x)dx"))
def constant_term_for_two_pi(a: Coefficients, b: Coefficients, N: Natural, x: Real) -> Calc:
    """The constant term of f(x) = a₀/2 + Σ (aₙ cos nx + bₙ sin nx), with N harmonics."""
    total = Integral(f(x, 2 * pi, a, b, N), (x, -pi, pi))
    return calc(a[0]).erratum(
        printed=total / (2 * pi),
        corrected=total / pi,
        why="The series already halves a₀, so the factor is 1/π, as line 223 has it. "
        "As printed, the constant f = 1 would have the series ½.",
        example=[Eq(N, 1), Eq(a[0], 2), Eq(a[1], 0), Eq(b[1], 0)],
        by=constant_term(-pi, 2 * pi),
    )


@derivation(note.at(219, r"a_n=\frac{1}{\pi}\int_{-\pi}^{\pi}f(x)\cos nxdx"))
def cosine_coefficient_for_two_pi(n: Index, a: Coefficients, b: Coefficients, N: Natural, x: Real) -> Calc:
    """aₙ for the period 2π."""
    product = Integral(f(x, 2 * pi, a, b, N) * cos(n * x), (x, -pi, pi))
    return calc(a[n]).given(n <= N).eq(product / pi, by=cosine_coefficient(n, -pi, 2 * pi))


@derivation(note.at(219, r"b_n=\frac{1}{\pi}\int_{-\pi}^{\pi}f(x)\sin nxdx"))
def sine_coefficient_for_two_pi(n: Index, a: Coefficients, b: Coefficients, N: Natural, x: Real) -> Calc:
    """bₙ for the period 2π."""
    product = Integral(f(x, 2 * pi, a, b, N) * sin(n * x), (x, -pi, pi))
    return calc(b[n]).given(n <= N).eq(product / pi, by=sine_coefficient(n, -pi, 2 * pi))


def sawtooth(x, T):
    """One period, from 0 to T, of a wave that falls steadily and jumps back."""
    return pi / 2 - pi * x / T


@derivation
def harmonic_of_a_sawtooth(n: Index, x: Real, T: Positive, y: Real) -> Calc:
    """The n-th harmonic of a sawtooth."""
    a, b = (2 / T * Integral(sawtooth(y, T) * wave(phase(n, y, T)), (y, 0, T)) for wave in (cos, sin))
    return calc(a * cos(phase(n, x, T)) + b * sin(phase(n, x, T))).eq(sin(phase(n, x, T)) / n)


def sawtooth_is_its_series(x, T, n):
    return (
        calc(sawtooth(x, T))
        .given(x >= 0, x < T)
        .eq(Sum(sin(phase(n, x, T)) / n, (n, 1, oo)))
        .needs(
            x > 0,
            named="f is periodic, piecewise smooth and continuous at x",
            why="At a jump the series gives the mean of the two sides, as this sawtooth shows at 0.",
        )
    )


@derivation(note.at(217, r"f(x)=\frac{a_0}{2}+\sum_{n=1}^{\infty}a_n\cos nx+b_n \sin nx"))
def convergence_for_two_pi(x: Real, n: Index) -> Calc:
    """That a function equals its Fourier series, tried on a sawtooth of period 2π."""
    return sawtooth_is_its_series(x, 2 * pi, n)


@derivation(
    note.at(223, r"f(x)=\frac{a_0}{2}+\sum_{n=1}^\infty(a_n\cos\frac{2\pi nx}{T}+b_n\sin \frac{2\pi nx}{T})")
)
def convergence(x: Real, T: Positive, n: Index) -> Calc:
    """That a function equals its Fourier series, tried on a sawtooth of period T."""
    return sawtooth_is_its_series(x, T, n)


@derivation(note.at(231, r"\sum_{i=1}^\infty"))
def index_of_the_exponential_series():
    """The index of the series in exponential form."""
    return slip(
        printed=r"\sum_{i=1}^\infty",
        corrected=r"\sum_{n=1}^\infty",
        why="The terms are indexed by n, and i is the imaginary unit.",
    )


@notation(latex="c_{#1}")
def c(n: Integer, a: Coefficients, b: Coefficients):
    """The coefficients of the exponential series."""
    return (a[Abs(n)] - I * sign(n) * b[Abs(n)]) / 2


@derivation(note.at(231, r"\sum_{-\infty}^\infty c_ne^{i\frac{2n\pi x}{T}}"))
def exponential_series(
    x: Real, T: Positive, a: Coefficients, b: Coefficients, N: Natural, n: Integer
) -> Calc:
    """Each harmonic is a pair of exponentials, so the series regroups as a sum from −N to N."""
    last = phase(N + 1, x, T)
    return calc(f(x, T, a, b, N)).eq(
        Sum(c(n, a, b) * exp(I * phase(n, x, T)), (n, -N, N)),
        by=[induction(N), euler_formula(last), euler_formula(-last)],
    )


@derivation(note.at(231, r"f(x)e^{-i\frac{2n\pi x}{T}}dx"))
def exponential_coefficient(
    n: Integer, x0: Real, T: Positive, a: Coefficients, b: Coefficients, N: Natural, x: Real
) -> Calc:
    """cₙ as an integral over a period."""
    return (
        calc(c(n, a, b))
        .given(n >= -N, n <= N)
        .eq(over_a_period(f(x, T, a, b, N) * exp(-I * phase(n, x, T)), x, x0, T) / T)
    )


@derivation(note.at(231, r"\int_{x_0}^{x_o+T}"))
def upper_limit_of_the_coefficient():
    """The upper limit of the integral for cₙ."""
    return slip(printed="x_o+T", corrected="x_0+T", why="The subscript is the letter o, not zero.")
