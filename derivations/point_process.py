"""Temporal point processes: the intensity is the density over the survival function.

The last event was at time s, and everything is conditional on the history H up to then.
"""

from sympy import Derivative, Eq, Integral, Limit

from verify.derive import (
    Calc,
    Function,
    Positive,
    Random,
    Real,
    antiderivative,
    calc,
    definition,
    derivation,
    erratum,
    slip,
)

from .notes import math_knowledge


@definition(math_knowledge.at(197, r"f(t\vert H_{t_n})"))
def next_event_density():
    """f is the density of the time T of the next event, given the history."""
    return r"\Pr(a \le T \le b \mid H) = \int_a^b f(\tau) \, d\tau"


@derivation(math_knowledge.at(199, r"F(t\vert H_{t_n})=\int_{\tau=t_n}^Tf(\tau\vert H_{t_n})d\tau"))
def upper_limit(f: Function, s: Real, t: Real, T: Real, tau: Real) -> Calc:
    """A distribution function has the density as its derivative."""
    return erratum(
        printed=calc(Derivative(Integral(f(tau), (tau, s, T)), t)).eq(f(t)),
        corrected=calc(Derivative(Integral(f(tau), (tau, s, t)), t)).eq(f(t)),
        why="The upper limit should be t. With the horizon T there, F does not depend on t at all.",
    )


@definition(math_knowledge.at(201, r"S(t\vert H_{t_n})=1-F(t\vert H_{t_n})"))
def survival() -> Calc:
    """The survival function is the probability that nothing has happened yet."""
    return calc(r"\Pr(T > t \mid H)").eq(r"1 - \Pr(T \le t \mid H)")


@derivation(
    math_knowledge.at(
        203,
        r"\mathop{\mathbb E}_{t\sim f(t\vert H_{t_n})}[t]=\int_{\tau=t_n}^T \tau f(\tau\vert H_{t_n})d\tau",
    )
)
def expected_time(f: Function, s: Real, T: Real, U: Real, tau: Real) -> Calc:
    """The mean time of the next event, where the density f ends at U and the horizon is T."""
    return (
        calc(Integral(tau * f(tau), (tau, s, U)))
        .given(s < T)
        .needs(
            Eq(U, T),
            why="The integral stops at T, so it misses every later event.",
            named="the next event is certain to come by T",
        )
        .eq(Integral(tau * f(tau), (tau, s, T)))
    )


@derivation(math_knowledge.at(207, r"f(t_1,\dots,t_n)\prod_{i=1}^n f(t_i\vert H_{t_{i-1}})"))
def joint_density():
    """The joint density lacks its equals sign."""
    return slip(
        printed=r"f(t_1,\dots,t_n)\prod_{i=1}^n f(t_i\vert H_{t_{i-1}})",
        corrected=r"f(t_1,\dots,t_n)=\prod_{i=1}^n f(t_i\vert H_{t_{i-1}})",
        why="This is the chain rule, and the equals sign between its sides is missing.",
    )


@derivation(math_knowledge.at(209, "H_{t-1}"))
def history_before_t():
    """The history just before t is misspelt once."""
    return slip(
        printed="H_{t-1}",
        corrected="H_{t-}",
        why="The rest of the line writes the history before t as H_{t-}.",
    )


@derivation(math_knowledge.at(209, r"Prob(t_{n+1}\in[t,t+dt]\vert H_{t_n},t_{n+1}\notin(t_n,t))"))
def chance_of_an_event_now(T: Random, s: Real, t: Real, h: Positive) -> Calc:
    """The chance of an event in [t, t + h], given that there was none since s."""
    now, not_yet = r"T \in [t, t + h]", r"T \notin (s, t)"
    return (
        calc(rf"\Pr({now} \mid H, {not_yet})")
        .given(s < t)
        .eq(rf"\frac{{\Pr({now}, {not_yet} \mid H)}}{{\Pr({not_yet} \mid H)}}")
        .eq(rf"\frac{{\Pr({now} \mid H)}}{{\Pr({not_yet} \mid H)}}")
    )


@derivation(math_knowledge.at(209, r"\frac{f(t\vert H_{t_n})dt}{S(t\vert H_{t_n})}"))
def intensity(F: Function, t: Real, h: Positive, tau: Real) -> Calc:
    """λ(t) = f(t) / S(t): that chance per unit of time, as h → 0, where f = F′ and S = 1 − F."""
    density, survival = Derivative(F(tau), tau), 1 - F(t)
    return (
        calc(Limit(Integral(density, (tau, t, t + h)) / (h * survival), h, 0))
        .eq(Limit((F(t + h) - F(t)) / (h * survival), h, 0), by=antiderivative(F(tau)))
        .eq(Derivative(F(t), t) / survival)
    )
