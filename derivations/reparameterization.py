"""Gradients of expectations, the reparameterization trick and the evidence lower bound.

Densities live on a bounded interval and all functions are smooth. That gives the domination which
differentiating under the integral needs, and which the note does not mention.
"""

from sympy import Derivative, Eq, Integral, Sum, exp, log

from verify.derive import (
    Calc,
    Function,
    Natural,
    Positive,
    Probability,
    Real,
    calc,
    definition,
    derivation,
    erratum,
    notation,
    slip,
    substitution,
    unknown,
)

from .notes import math_knowledge


@derivation(
    math_knowledge.at(
        249, r"\nabla_\theta[\int_{z}p(z)f_\theta(z)dz]\\ &= \int_z p(z) [\nabla_\theta f_\theta(z)] dz"
    )
)
def gradient_of_a_mean(p: Function, f: Function, theta: Real, z: Real, a: Real, b: Real) -> Calc:
    """Where the density does not depend on θ, the gradient of the mean is the mean of the gradient."""
    over = (z, a, b)
    return calc(Derivative(Integral(p(z) * f(theta, z), over), theta)).eq(
        Integral(p(z) * Derivative(f(theta, z), theta), over)
    )


@derivation(
    math_knowledge.at(
        255,
        r"\nabla_\theta[\int_{z}p_\theta (z) f_\theta(z)dz]"
        r"\\ &= \int_z \nabla_\theta [p_\theta(z) f_\theta(z)] dz",
        fix=r"\nabla_\theta[\int_{z}p_\theta (z) f_\theta(z)dz]"
        r"\\ &= \int_z \nabla_\theta [p_\theta(z) f_\theta(z)] dz"
        r"\quad(p_\theta\text{的支撑集与}\theta\text{无关})",
    )
)
def gradient_under_the_integral(
    p: Function, f: Function, theta: Real, z: Real, a: Real, b: Real, c: Real
) -> Calc:
    """The gradient passes under the integral over the support (a, b + cθ) only if that stays put."""
    over, integrand = (z, a, b + c * theta), p(theta, z) * f(theta, z)
    return (
        calc(Derivative(Integral(integrand, over), theta))
        .needs(
            Eq(c, 0),
            why="A moving end adds a boundary term. The counterexample is p = U(0, θ) with f = z.",
            named="the support of the density does not depend on θ",
            example=[
                Eq(a, 0),
                Eq(b, 0),
                Eq(c, 1),
                Eq(theta, 1),
                Eq(p(theta, z), 1 / theta),
                Eq(f(theta, z), z),
            ],
        )
        .eq(Integral(Derivative(integrand, theta), over))
    )


@derivation(
    math_knowledge.at(
        255,
        r"\int_z f_\theta(z) \nabla_\theta p_\theta(z) dz + \int_z p_\theta(z) \nabla_\theta f_\theta(z) dz",
    )
)
def product_rule(p: Function, f: Function, theta: Real, z: Real, a: Real, b: Real) -> Calc:
    """The product rule splits the gradient in two."""
    over, weight, value = (z, a, b), p(theta, z), f(theta, z)
    return calc(Integral(Derivative(weight * value, theta), over)).eq(
        Integral(value * Derivative(weight, theta), over) + Integral(weight * Derivative(value, theta), over)
    )


@unknown(latex="u")
def log_density(theta: Probability, z: Natural):
    """The logarithm of any positive density. The example is a coin that shows z = 1 with the chance θ."""
    return z * log(theta) + (1 - z) * log(1 - theta)


@notation(latex="p_{#1}(#2)")
def density(theta: Probability, z: Natural):
    """A positive density."""
    return exp(log_density(theta, z))


@notation(latex="c_{#1}(#2)")
def coin(theta: Probability, z: Natural):
    """A coin that shows z = 1 with the chance θ, and otherwise 0."""
    return z * theta + (1 - z) * (1 - theta)


@derivation(
    math_knowledge.at(
        257, "第一项不属于任何函数的期望", fix=r"第一项是$f_\theta(z)\nabla_\theta\log p_\theta(z)$的期望"
    )
)
def score_function(f: Function, theta: Probability, z: Natural) -> Calc:
    """The first term of line 255. The counterexample is a coin: z = 1 with the chance θ, and f(z) = z."""

    def sides(p, total):
        slope, score = Derivative(p(theta, z), theta), Derivative(log(p(theta, z)), theta)
        return total(f(z) * slope, (z, 0, 1)), total(p(theta, z) * f(z) * score, (z, 0, 1))

    (term, mean), (coin_term, coin_mean) = sides(density, Integral), sides(coin, Sum)
    return erratum(
        printed=calc(coin_term).given(Eq(f(z), z)).ne(coin_mean),
        corrected=calc(term).eq(mean),
        why="The note says that this term is the expectation of no function. It is that of f ∇log p, "
        "which is the score-function estimator.",
    )


@definition(math_knowledge.at(259, r"\bm{z} & = g_\theta(\bm{\epsilon}, \bm{x}) \tag{R2}"))
def reparameterization():
    """R1 and R2: z is a function of noise ε whose distribution does not depend on θ."""
    return r"z = g(\theta, \epsilon, x)"


@derivation(
    math_knowledge.at(
        259,
        r"\mathbb{E}_{p_\theta(z)} [f(\bm{z}^{(i)})] & = "
        r"\mathbb{E}_{p(\epsilon)} [f( g_\theta(\bm{\epsilon}, \bm{x}^{(i)}) )] \tag{R3}",
    )
)
def mean_over_the_noise(
    p: Function, f: Function, mu: Real, sigma: Positive, z: Real, epsilon: Real, a: Real, b: Real
) -> Calc:
    """An example of R3, z = μ + σε: a mean over z is one over the noise, so (a) their gradients agree."""
    shifted = p((z - mu) / sigma) / sigma
    return (
        calc(Integral(shifted * f(z), (z, mu + sigma * a, mu + sigma * b)))
        .given(a < b)
        .eq(
            Integral(p(epsilon) * f(mu + sigma * epsilon), (epsilon, a, b)),
            by=substitution(z, mu + sigma * epsilon),
        )
    )


@derivation(
    math_knowledge.at(
        259, r"\mathbb{E}_{p(\epsilon)} [\nabla_\theta f( g_\theta(\bm{\epsilon}, \bm{x}^{(i)}) )] \tag{b}"
    )
)
def pathwise_gradient(
    p: Function, f: Function, g: Function, theta: Real, epsilon: Real, a: Real, b: Real
) -> Calc:
    """(b): for a smooth f, the gradient passes inside the mean over the noise."""
    over, value = (epsilon, a, b), f(g(theta, epsilon))
    return calc(Derivative(Integral(p(epsilon) * value, over), theta)).eq(
        Integral(p(epsilon) * Derivative(value, theta), over)
    )


_ELBO = r"\mathbb{E}_{q_\phi(z \mid x)}[\log p_\theta(x, z) - \log q_\phi(z \mid x)]"


@definition(
    math_knowledge.at(267, r"\mathbb{E}_{q_\phi(z)} [log p_\theta(\bm{x,z}) - log q_\phi (\bm{z|x}) ]")
)
def elbo():
    """The evidence lower bound. The note's subscript q(z) is short for q(z | x)."""
    return r"\mathcal{L} = " + _ELBO


@definition(
    math_knowledge.at(
        271, r"\nabla_{\theta, \phi}ELBO(\theta, \phi) = \nabla_{\theta, \phi}[\mathbb{E}_{q_\phi(z)}"
    )
)
def elbo_gradient():
    """The gradient of the bound is that of the expression that defines it."""
    return rf"\frac{{\partial \mathcal{{L}}}}{{\partial \phi}} = \frac{{\partial}}{{\partial \phi}} {_ELBO}"


@derivation(
    math_knowledge.at(
        275, r"\nabla_{\theta, \phi} \mathcal{L}=-", fix=r"\nabla_{\theta, \phi} \mathcal{L}\approx -"
    ),
    math_knowledge.at(279, r"\mathcal{L}=- KL[", fix=r"\mathcal{L}\approx - KL["),
)
def estimate_as_an_equation():
    """The bound with a Monte Carlo mean in it."""
    return slip(why="A mean of L samples only estimates the expectation, as step (c) of line 259 has it.")


@derivation(math_knowledge.at(269, r"隐变量$\phi$", fix=r"变分参数$\phi$"))
def name_of_phi():
    """What φ is called."""
    return slip(why="The latent variable is z. φ is the parameter of the approximate posterior q.")


@derivation
def elbo_as_divergence_and_reconstruction() -> Calc:
    """The bound is minus a divergence plus a mean, which the note estimates by Monte Carlo."""
    return calc(_ELBO).eq(
        r"-D_{KL}(q_\phi(z \mid x) \| p_\theta(z)) + \mathbb{E}_{q_\phi(z \mid x)}[\log p_\theta(x \mid z)]"
    )
