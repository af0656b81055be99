"""The Gamma function and the Gamma distribution."""

from sympy import Eq, Integral, Rational, exp, factorial, gamma, oo

from verify.derive import (
    Calc,
    Positive,
    PositiveInteger,
    antiderivative,
    calc,
    definition,
    derivation,
    induction,
    inert,
    notation,
    parts,
    substitution,
)

from .notes import math_knowledge, topic_models


@definition(
    math_knowledge.at(291, r"\Gamma(x)=\int_0^\infty t^{x-1}e^{-t}dt"),
    topic_models.at(15, r"\Gamma(x) = \int_{0}^{\infty}{t^{x-1} e^{-t} dt}"),
)
def euler_integral(x: Positive, t: Positive) -> Calc:
    """Γ is Euler's integral."""
    return calc(gamma(x)).eq(Integral(t ** (x - 1) * exp(-t), (t, 0, oo)))


@derivation(
    math_knowledge.at(293, r"\Gamma(x+1)=x\Gamma(x)"),
    topic_models.at(19, r"\Gamma(x + 1) = x \Gamma(x)"),
)
def gamma_recurrence(x: Positive, t: Positive) -> Calc:
    """Γ(x + 1) = x Γ(x), by parts."""
    over = (t, 0, oo)
    return (
        calc(gamma(x + 1))
        .eq(Integral(t**x * exp(-t), over), by=euler_integral(x + 1))
        .eq(x * Integral(t ** (x - 1) * exp(-t), over), by=parts(u=t**x, v=-exp(-t)))
        .eq(x * gamma(x), by=euler_integral(x))
    )


@derivation
def gamma_of_one(t: Positive) -> Calc:
    """Γ(1) = 1."""
    return (
        calc(inert(gamma)(1))
        .eq(Integral(exp(-t), (t, 0, oo)), by=euler_integral(1))
        .eq(1, by=antiderivative(-exp(-t)))
    )


@definition
def factorial_of_zero() -> Calc:
    """0! = 1."""
    return calc(inert(factorial)(0)).eq(1)


@definition
def factorial_recurrence(n: PositiveInteger) -> Calc:
    """n! = n (n − 1)!."""
    return calc(factorial(n)).eq(n * factorial(n - 1))


@derivation(
    math_knowledge.at(293, r"\Gamma(n)=(n-1)!"),
    topic_models.at(23, r"\Gamma(n) = (n - 1)!"),
)
def gamma_extends_factorial(n: PositiveInteger) -> Calc:
    """Γ(n) = (n − 1)!, by induction."""
    first, following = [gamma_of_one(), factorial_of_zero()], [gamma_recurrence(n), factorial_recurrence(n)]
    return calc(gamma(n)).eq(factorial(n - 1), by=[induction(n, start=1), *first, *following])


@derivation(
    math_knowledge.at(297, r"\int_0^\infty \frac{x^{\alpha-1}e^{-x}}{\Gamma(\alpha)}dx=1"),
    topic_models.at(71, r"\int _0^{\infty} \frac{x^{\alpha - 1} e^{-x}}{\Gamma(\alpha)}dx = 1"),
)
def gamma_density_is_normalised(alpha: Positive, x: Positive) -> Calc:
    """Euler's integrand, divided by Γ(α), integrates to 1."""
    return calc(Integral(x ** (alpha - 1) * exp(-x) / gamma(alpha), (x, 0, oo))).eq(
        1, by=euler_integral(alpha)
    )


@notation(
    math_knowledge.at(301, r"Gamma(x\vert \alpha)=\frac{x^{\alpha-1}e^{-x}}{\Gamma(\alpha)}"),
    topic_models.at(75, r"Gamma(x|\alpha) = \frac{x^{\alpha - 1} e^{-x}}{\Gamma(\alpha)}"),
    latex=r"\mathrm{Gamma}(#1 \mid #2)",
)
def gamma_density(x: Positive, alpha: Positive):
    """The Gamma density of shape α."""
    return x ** (alpha - 1) * exp(-x) / gamma(alpha)


@definition(math_knowledge.at(303, r"x=\beta t"), topic_models.at(77, r"x = \beta t"))
def rescaling(x: Positive, beta: Positive, t: Positive) -> Calc:
    """The variable t is x at the rate β."""
    return calc(x).eq(beta * t)


@notation(latex=r"\mathrm{Gamma}(#1 \mid #2, #3)")
def gamma_density_with_rate(t: Positive, alpha: Positive, beta: Positive):
    """The density of t is that of x = β t, times dx/dt = β."""
    return beta * gamma_density(beta * t, alpha)


@derivation
def change_of_scale(alpha: Positive, beta: Positive, s: Positive, x: Positive, t: Positive) -> Calc:
    """It is indeed the density of t: its integral up to s is the chance that x is below β s."""
    return calc(Integral(gamma_density(x, alpha), (x, 0, beta * s))).eq(
        Integral(gamma_density_with_rate(t, alpha, beta), (t, 0, s)), by=substitution(x, beta * t)
    )


@derivation(
    math_knowledge.at(
        305, r"Gamma(t\vert \alpha,\beta)=\frac{\beta^\alpha t^{\alpha-1}e^{-\beta t}}{\Gamma(\alpha)}"
    )
)
def rescaled_gamma_density(t: Positive, alpha: Positive, beta: Positive) -> Calc:
    """The Gamma density of shape α and rate β."""
    return calc(gamma_density_with_rate(t, alpha, beta)).eq(
        beta**alpha * t ** (alpha - 1) * exp(-beta * t) / gamma(alpha)
    )


@derivation(
    topic_models.at(
        79, r"Gamma(t|\alpha, \beta) = \frac{\beta^{\alpha}t^{\alpha - 1} e^{-\beta x}}{\Gamma(\alpha)}"
    )
)
def rescaled_density_as_printed(x: Positive, t: Positive, alpha: Positive, beta: Positive) -> Calc:
    """The Gamma density after the change of variable x = β t."""
    return (
        calc(gamma_density_with_rate(t, alpha, beta))
        .given(rescaling())
        .erratum(
            printed=beta**alpha * t ** (alpha - 1) * exp(-beta * x) / gamma(alpha),
            corrected=beta**alpha * t ** (alpha - 1) * exp(-beta * t) / gamma(alpha),
            why="The old variable x is left in the exponent, which should be −βt.",
            by=rescaled_gamma_density(),
            example=[Eq(alpha, 1), Eq(beta, 2), Eq(t, 1)],
        )
    )


@derivation(topic_models.at(81, "指数分布"))
def exponential_is_gamma(t: Positive, beta: Positive) -> Calc:
    """The exponential distribution is the Gamma distribution of shape 1."""
    return calc(gamma_density_with_rate(t, 1, beta)).eq(beta * exp(-beta * t), by=gamma_of_one())


@derivation(topic_models.at(81, r"$\chi^2$分布都是特殊的Gamma分布"))
def chi_squared_is_gamma(t: Positive, nu: PositiveInteger) -> Calc:
    """The χ² distribution is the Gamma distribution of shape ν/2 and rate ½."""
    chi_squared = t ** (nu / 2 - 1) * exp(-t / 2) / (2 ** (nu / 2) * gamma(nu / 2))
    return calc(gamma_density_with_rate(t, nu / 2, Rational(1, 2))).eq(chi_squared)
