"""Fourier series. The formulas for the coefficients are proved for series of any finite length N."""

from sympy import Abs, Eq, I, Integral, KroneckerDelta, Rational, Sum, cos, exp, oo, pi, sign, sin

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
    fact,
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


@notation(note.at(217, r"f(x)=\frac{a_0}{2}+\sum_{n=1}^{\infty}a_n\cos nx+b_n \sin nx"), latex="f(#1)")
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
    """aₙ, for a series with N harmonics: against a cosine, every term but one integrates to 0."""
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
    """bₙ, for a series with N harmonics: against a sine, every term but one integrates to 0."""
    return (
        calc(b[n])
        .given(n <= N)
        .eq(
            2 / T * over_a_period(f(x, T, a, b, N) * sin(phase(n, x, T)), x, x0, T),
            by=[sine_has_no_mean(n), sines_are_orthogonal(k, n), sine_and_cosine_are_orthogonal(n, k)],
        )
    )


@derivation(
    note.at(
        219, r"a_0=\frac{1}{2\pi}\int_{-\pi}^{\pi}f(x)dx", fix=r"a_0=\frac{1}{\pi}\int_{-\pi}^{\pi}f(x)dx"
    )
)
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


@fact(note.at(221, "更一般的傅里叶级数公式"))
def dirichlet_theorem() -> str:
    """Dirichlet's theorem, on when a function equals its Fourier series. Three examples of it are tested."""
    return (
        r"f(x) = \frac{a_0}{2} + \sum_{n=1}^\infty"
        r" \left(a_n \cos\frac{2 \pi n x}{T} + b_n \sin\frac{2 \pi n x}{T}\right)"
        r" \text{ if } f \text{ has period } T \text{, is piecewise smooth, and is continuous at } x"
    )


def harmonic(wave, n, x, T, y):
    """The n-th term of the series of `wave`, which gives one period from 0 to T, by the note's formulas."""
    a, b = (2 / T * Integral(wave(y, T) * basis(phase(n, y, T)), (y, 0, T)) for basis in (cos, sin))
    return a * cos(phase(n, x, T)) + b * sin(phase(n, x, T))


# Three waves with the mean 0, so that a₀ = 0. Where periods meet, they have a jump, a kink, and neither.
def sawtooth(x, T):
    return pi / 2 - pi * x / T


def arches(x, T):
    return pi**2 * ((x / T) ** 2 - x / T + Rational(1, 6))


def cubic(x, T):
    return pi**3 * x * (x - T) * (2 * x - T) / (3 * T**3)


@derivation
def harmonic_of_a_sawtooth(n: Index, x: Real, T: Positive, y: Real) -> Calc:
    """The n-th harmonic of a sawtooth."""
    return calc(harmonic(sawtooth, n, x, T, y)).eq(sin(phase(n, x, T)) / n)


@derivation
def harmonic_of_arches(n: Index, x: Real, T: Positive, y: Real) -> Calc:
    """The n-th harmonic of a row of parabolic arches."""
    return calc(harmonic(arches, n, x, T, y)).eq(cos(phase(n, x, T)) / n**2)


@derivation
def harmonic_of_a_cubic(n: Index, x: Real, T: Positive, y: Real) -> Calc:
    """The n-th harmonic of a cubic wave."""
    return calc(harmonic(cubic, n, x, T, y)).eq(sin(phase(n, x, T)) / n**3)


def sum_of_harmonics(wave, term, x, T, n):
    return calc(wave(x, T)).given(x >= 0, x < T).eq(Sum(term, (n, 1, oo)))


def sawtooth_is_its_series(x, T, n):
    return sum_of_harmonics(sawtooth, sin(phase(n, x, T)) / n, x, T, n).needs(
        x > 0,
        named="f is periodic, piecewise smooth and continuous at x",
        why="At a jump the series gives the mean of the two sides, as this sawtooth shows at 0. "
        "With the hypothesis, the claim is Dirichlet's theorem, which is cited and tried on examples.",
    )


@derivation(
    note.at(217, "展开为线性组合：", fix=r"将以$2\pi$为周期的分段光滑函数$f$在其连续点处展开为线性组合："),
    note.at(215, "任何周期函数都可以分解成", fix="任何分段光滑的周期函数在其连续点处都可以分解成"),
)
def convergence_for_two_pi(x: Real, n: Index) -> Calc:
    """An example of a function and its Fourier series: a sawtooth of period 2π."""
    return sawtooth_is_its_series(x, 2 * pi, n)


SERIES = r"f(x)=\frac{a_0}{2}+\sum_{n=1}^\infty(a_n\cos\frac{2\pi nx}{T}+b_n\sin \frac{2\pi nx}{T})"


@derivation(
    note.at(223, SERIES, fix=SERIES + r"\quad(f\text{以}T\text{为周期、分段光滑，且在}x\text{处连续})")
)
def convergence(x: Real, T: Positive, n: Index) -> Calc:
    """An example of a function and its Fourier series: a sawtooth of period T."""
    return sawtooth_is_its_series(x, T, n)


@derivation(note.at(223, SERIES))
def series_of_arches(x: Real, T: Positive, n: Index) -> Calc:
    """An example with a kink: parabolic arches equal their series everywhere."""
    return sum_of_harmonics(arches, cos(phase(n, x, T)) / n**2, x, T, n)


@derivation(note.at(223, SERIES))
def series_of_a_cubic(x: Real, T: Positive, n: Index) -> Calc:
    """An example with no jump or kink: a cubic wave equals its series everywhere."""
    return sum_of_harmonics(cubic, sin(phase(n, x, T)) / n**3, x, T, n)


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
