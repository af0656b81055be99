"""Gradients of expectations, the reparameterization trick and the evidence lower bound.

Densities live on a bounded interval and all functions are smooth. That gives the domination which
differentiating under the integral needs, and which the note does not mention.
"""

from sympy import Derivative, Eq, Integral, exp, log

from verify.derive import (
    Calc,
    Function,
    Positive,
    Real,
    calc,
    definition,
    derivation,
    erratum,
    substitution,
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
        r"\nabla_\theta[\int_{z}p_\theta (z) f_\theta(z)dz]\\ &= \int_z \nabla_\theta [p_\theta(z) f_\theta(z)] dz",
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
            why="A moving end of the support, as of U(0, θ), adds a boundary term.",
            named="the support of the density does not depend on θ",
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
    over, density, value = (z, a, b), p(theta, z), f(theta, z)
    return calc(Integral(Derivative(density * value, theta), over)).eq(
        Integral(value * Derivative(density, theta), over)
        + Integral(density * Derivative(value, theta), over)
    )


@derivation(math_knowledge.at(257, "第一项不属于任何函数的期望"))
def score_function(u: Function, f: Function, theta: Real, z: Real, a: Real, b: Real) -> Calc:
    """The term ∫ f ∇p is an expectation after all. A positive density is written p = exp(u)."""
    over, density, value = (z, a, b), exp(u(theta, z)), f(theta, z)
    term = Integral(value * Derivative(density, theta), over)
    mean = Integral(density * value * Derivative(log(density, evaluate=False), theta), over)
    return erratum(
        # On finitely many values z, with probabilities p and their gradients g, the two are exactly equal.
        printed=calc(r"\sum_{k=1}^3 v_k g_k").ne(r"\sum_{k=1}^3 p_k \cdot v_k \frac{g_k}{p_k}"),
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
        r"\mathbb{E}_{p_\theta(z)} [f(\bm{z}^{(i)})] & = \mathbb{E}_{p(\epsilon)} [f( g_\theta(\bm{\epsilon}, \bm{x}^{(i)}) )] \tag{R3}",
    )
)
def mean_over_the_noise(
    p: Function, f: Function, mu: Real, sigma: Positive, z: Real, epsilon: Real, a: Real, b: Real
) -> Calc:
    """R3 for z = μ + σε: the mean over z is a mean over the noise, and so (a) their gradients agree."""
    density = p((z - mu) / sigma) / sigma
    return (
        calc(Integral(density * f(z), (z, mu + sigma * a, mu + sigma * b)))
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


@derivation(math_knowledge.at(279, r"\mathcal{L}=- KL["))
def elbo_as_divergence_and_reconstruction() -> Calc:
    """The bound is minus a divergence plus a mean, which the note estimates by Monte Carlo."""
    return calc(_ELBO).eq(
        r"-D_{KL}(q_\phi(z \mid x) \| p_\theta(z)) + \mathbb{E}_{q_\phi(z \mid x)}[\log p_\theta(x \mid z)]"
    )
