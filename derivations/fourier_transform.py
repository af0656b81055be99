"""The Fourier transform, as the limit of a long period, and its inversion."""

from sympy import Abs, I, Integral, Lambda, Limit, Ne, Piecewise, exp, oo, pi, sqrt

from verify.derive import Calc, Function, Positive, Real, calc, derivation, fact, notation

from .notes import math_knowledge as note


@notation(note.at(231, r"w_0=\frac{2\pi}{T}"), latex="w_{0}")
def fundamental_frequency(T: Positive):
    """The fundamental frequency."""
    return 2 * pi / T


@derivation(note.at(233, r"当$T\to\infty$时，$w_0\to0$"))
def frequencies_close_up(T: Positive) -> Calc:
    """The fundamental frequency vanishes as the period grows."""
    return calc(Limit(fundamental_frequency(T), T, oo)).eq(0)


@notation(note.at(235, r"F(w)=\int_{-\infty}^\infty f(x)e^{-iwx}dx"), latex="F(#1)")
def transform(w: Real, f: Function, x: Real):
    """The Fourier transform of f."""
    return Integral(f(x) * exp(-I * w * x), (x, -oo, oo))


INVERSION = r"f(x)=\frac{1}{2\pi}\int_{-\infty}^\infty F(w)e^{iwx}dw"


@fact(note.at(235, INVERSION))
def inversion_theorem() -> str:
    """Fourier's inversion theorem. Three examples of it are checked."""
    return (
        r"f(x) = \frac{1}{2\pi} \int_{-\infty}^\infty F(w) e^{iwx} \, dw"
        r" \text{ if } f \text{ and } F \text{ are integrable, and } f \text{ is continuous at } x"
    )


def bell(x):
    return exp(-(x**2) / 2)


def inverted(spectrum, x, w):
    return Integral(spectrum * exp(I * w * x), (w, -oo, oo)) / (2 * pi)


@derivation
def transform_of_a_bell(w: Real, mu: Real, x: Real) -> Calc:
    """The transform of the bell curve around μ."""
    return calc(transform(w, Lambda(x, bell(x - mu)))).eq(sqrt(2 * pi) * bell(w) * exp(-I * w * mu))


@derivation(note.at(235, INVERSION))
def inversion_of_a_bell(x: Real, mu: Real, w: Real) -> Calc:
    """An example of inversion: the bell curve around μ, which is not even and so tests the signs."""
    return calc(bell(x - mu)).eq(inverted(sqrt(2 * pi) * bell(w) * exp(-I * w * mu), x, w))


@derivation
def transform_of_a_cusp(w: Real, x: Real) -> Calc:
    """The transform of exp(−|x|)."""
    return calc(transform(w, Lambda(x, exp(-Abs(x))))).eq(2 / (1 + w**2))


@derivation(note.at(235, INVERSION))
def inversion_of_a_cusp(x: Real, w: Real) -> Calc:
    """An example of inversion: exp(−|x|), which is continuous but has a kink."""
    return calc(exp(-Abs(x))).eq(inverted(2 / (1 + w**2), x, w))


@derivation(note.at(235, INVERSION, fix=INVERSION + r"\quad(f,F\text{绝对可积，且}f\text{在}x\text{处连续})"))
def inversion(x: Real, w: Real) -> Calc:
    """An example of inversion: the bell curve with 0 for its value at 0, which leaves its transform alone."""
    return (
        calc(Piecewise((bell(x), Ne(x, 0)), (0, True)))
        .eq(inverted(sqrt(2 * pi) * bell(w), x, w))
        .needs(
            Ne(x, 0),
            named="f and F are integrable, and f is continuous at x",
            why="The constant and the signs are right, but no integral sees the value of f at one point. "
            "With the hypothesis, the claim is the inversion theorem, which is cited and tried on examples.",
        )
    )
