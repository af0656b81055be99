"""Temporal point processes: the intensity is the density over the survival function.

The last event was at time tₙ, and everything is conditional on the history H up to then.
"""

from sympy import Derivative, Eq, Integral, Limit, exp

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
    notation,
    slip,
    unknown,
)

from .notes import math_knowledge


@unknown(latex=r"F(#1 \mid H_{#2})")
def distribution(t: Real, t_n: Real):
    """The distribution function of the time of the next event. The example is a wait of rate 1."""
    return 1 - exp(t_n - t)


@definition
def nothing_at_once(t_n: Real) -> Calc:
    """The next event comes after the last."""
    return calc(distribution(t_n, t_n)).eq(0)


@notation(math_knowledge.at(197, r"f(t\vert H_{t_n})"), latex=r"f(#1 \mid H_{#2})")
def density(t: Real, t_n: Real):
    """The density of the time of the next event."""
    return Derivative(distribution(t, t_n), t)


@derivation(math_knowledge.at(199, r"F(t\vert H_{t_n})=\int_{\tau=t_n}^Tf(\tau\vert H_{t_n})d\tau"))
def upper_limit(t_n: Real, t: Real, T: Real, tau: Real) -> Calc:
    """The chance of an event by the time t, tried on the density f(τ) = exp(tₙ − τ)."""
    return (
        calc(distribution(t, t_n))
        .given(t_n < t, t <= T)
        .erratum(
            printed=Integral(density(tau, t_n), (tau, t_n, T)),
            corrected=Integral(density(tau, t_n), (tau, t_n, t)),
            why="The upper limit should be t. With the horizon T there, F does not depend on t at all.",
            by=[antiderivative(distribution(tau, t_n)), nothing_at_once()],
            example=[Eq(t_n, 0), Eq(t, 1), Eq(T, 2)],
        )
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
def expected_time(f: Function, t_n: Real, T: Real, U: Real, tau: Real) -> Calc:
    """The mean time of the next event, where its density f ends at U and the horizon is T."""
    return (
        calc(Integral(tau * f(tau), (tau, t_n, U)))
        .given(t_n < T, T <= U)
        .needs(
            Eq(U, T),
            why="The integral stops at T, so it misses every later event. The counterexample has f = 1/U.",
            named="the next event is certain to come by T",
            example=[Eq(t_n, 0), Eq(T, 1), Eq(U, 2), Eq(f(tau), 1 / U)],
        )
        .eq(Integral(tau * f(tau), (tau, t_n, T)))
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
def chance_of_an_event_now(T: Random, t_n: Real, t: Real, h: Positive) -> Calc:
    """The chance of an event in [t, t + h], given that there was none since tₙ. T is its time."""
    now, not_yet = r"T \in [t, t + h]", r"T \notin (t_n, t)"
    return (
        calc(rf"\Pr({now} \mid H, {not_yet})")
        .given(t_n < t)
        .eq(rf"\frac{{\Pr({now}, {not_yet} \mid H)}}{{\Pr({not_yet} \mid H)}}")
        .eq(rf"\frac{{\Pr({now} \mid H)}}{{\Pr({not_yet} \mid H)}}")
    )


@derivation(math_knowledge.at(209, r"\frac{f(t\vert H_{t_n})dt}{S(t\vert H_{t_n})}"))
def intensity(t: Real, t_n: Real, h: Positive, tau: Real) -> Calc:
    """λ(t) = f(t) / S(t): that chance per unit of time, as h → 0, where S = 1 − F."""
    so_far = distribution(t, t_n)
    return (
        calc(Limit(Integral(density(tau, t_n), (tau, t, t + h)) / (h * (1 - so_far)), h, 0))
        .given(t_n < t)
        .eq(
            Limit((distribution(t + h, t_n) - so_far) / (h * (1 - so_far)), h, 0),
            by=antiderivative(distribution(tau, t_n)),
        )
        .eq(density(t, t_n) / (1 - so_far))
    )
