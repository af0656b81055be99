"""Temporal point processes: the intensity is the density over the survival function.

The last event was at time tₙ, and everything is conditional on the history H up to then.
"""

from sympy import Derivative, Eq, Integral, Limit, Piecewise, exp, oo

from verify.derive import (
    Calc,
    Function,
    NonNegative,
    Positive,
    Random,
    Real,
    antiderivative,
    calc,
    converges,
    definition,
    derivation,
    fact,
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


@derivation(
    math_knowledge.at(
        199,
        r"F(t\vert H_{t_n})=\int_{\tau=t_n}^Tf(\tau\vert H_{t_n})d\tau",
        fix=r"F(t\vert H_{t_n})=\int_{\tau=t_n}^tf(\tau\vert H_{t_n})d\tau",
    )
)
def upper_limit(t_n: Real, t: Real, T: Real, tau: Real) -> Calc:
    """The chance of an event by the time t is the integral of the density up to t."""
    return (
        calc(distribution(t, t_n))
        .given(t_n < t, t <= T)
        .erratum(
            printed=Integral(density(tau, t_n), (tau, t_n, T)),
            corrected=Integral(density(tau, t_n), (tau, t_n, t)),
            why="The upper limit should be t. With the horizon T there, F does not depend on t at all. "
            "The counterexample has f(τ) = exp(tₙ − τ).",
            by=[antiderivative(distribution(tau, t_n)), nothing_at_once()],
            example=[Eq(t_n, 0), Eq(t, 1), Eq(T, 2)],
        )
    )


@notation(math_knowledge.at(201, r"S(t\vert H_{t_n})=1-F(t\vert H_{t_n})"), latex=r"S(#1 \mid H_{#2})")
def survival(t: Real, t_n: Real):
    """The survival function is the chance that nothing has happened yet."""
    return 1 - distribution(t, t_n)


@notation(latex="f(#1)")
def any_density(tau: Real, T: Real, q: NonNegative, g: Function, h: Function):
    """It is g up to the horizon T. With the chance q the event comes later, and then has the density h."""
    return Piecewise((g(tau), tau <= T), (q * h(tau), True))


@notation(latex=r"\mathbb{E}[t \mid H_{#1}]")
def mean_time(t_n: Real, T: Real, q: NonNegative, g: Function, h: Function, tau: Real):
    """The mean time of the next event."""
    return Integral(tau * any_density(tau, T), (tau, t_n, oo))


@fact
def split_at_the_horizon(t_n: Real, T: Real, q: NonNegative, g: Function, h: Function, tau: Real) -> Calc:
    """An integral is the sum of its parts before and after T."""
    late = Integral(tau * h(tau), (tau, T, oo))
    return calc(mean_time(t_n)).given(t_n < T).eq(Integral(tau * g(tau), (tau, t_n, T)) + q * late)


@derivation(
    math_knowledge.at(
        203,
        r"\mathop{\mathbb E}_{t\sim f(t\vert H_{t_n})}[t]=\int_{\tau=t_n}^T \tau f(\tau\vert H_{t_n})d\tau",
        fix=r"\mathop{\mathbb E}_{t\sim f(t\vert H_{t_n})}[t]"
        r"=\int_{\tau=t_n}^\infty \tau f(\tau\vert H_{t_n})d\tau",
    )
)
def expected_time(t_n: Real, T: Real, q: NonNegative, g: Function, h: Function, tau: Real) -> Calc:
    """The mean time of the next event, as an integral that stops at the horizon T."""
    early, late = Integral(tau * g(tau), (tau, t_n, T)), Integral(tau * h(tau), (tau, T, oo))
    return (
        calc(mean_time(t_n))
        .given(t_n < T, converges(late))
        .eq(early + q * late, by=split_at_the_horizon())
        .eq(early)
        .needs(
            Eq(q, 0),
            named="the next event is certain to come by T",
            why="The integral stops at T, so it misses every later event. "
            "In the counterexample half of the chance is spread evenly up to T, and half comes later.",
            example=[Eq(t_n, 0), Eq(T, 1), Eq(2 * q, 1), Eq(g(tau), 1 - q), Eq(h(tau), exp(T - tau))],
        )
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


@derivation(math_knowledge.at(209, r"在$t_n<t\leq T$区间都没有事件发生", fix="在$(t_n,t)$区间都没有事件发生"))
def interval_without_events():
    """The interval in which the intensity takes it that nothing has happened."""
    return slip(why="It ends at t, not at the horizon T, as the derivation on the same line has it.")


@notation(latex=r"\Pr(#1 \le t_{n+1} \le #2 \mid H_{#3})")
def chance_between(a: Real, b: Real, t_n: Real, tau: Real):
    """The chance that the next event falls in an interval."""
    return Integral(density(tau, t_n), (tau, a, b))


@notation(
    math_knowledge.at(209, r"\lambda(t\vert H_{t-})dt &= Prob(t_{n+1}\in[t,t+dt]\vert H_{t-})"),
    latex=r"\lambda(#1 \mid H_{#1 -})",
)
def conditional_intensity(t: Real, t_n: Real, h: Positive):
    """The intensity λ is the chance of an event now, given none so far, per unit of time."""
    return Limit(chance_between(t, t + h, t_n) / (1 - chance_between(t_n, t, t_n)) / h, h, 0)


@derivation
def chance_from_the_distribution(a: Real, b: Real, t_n: Real, tau: Real) -> Calc:
    """The chance of an interval is the rise of F over it."""
    return calc(chance_between(a, b, t_n)).eq(
        distribution(b, t_n) - distribution(a, t_n), by=antiderivative(distribution(tau, t_n))
    )


@derivation(math_knowledge.at(209, r"\frac{f(t\vert H_{t_n})dt}{S(t\vert H_{t_n})}"))
def intensity(t: Real, t_n: Real, h: Positive) -> Calc:
    """λ = f / S."""
    rise = distribution(t + h, t_n) - distribution(t, t_n)
    return (
        calc(conditional_intensity(t, t_n))
        .given(t_n < t, survival(t, t_n) > 0)
        .eq(
            Limit(rise / (h * survival(t, t_n)), h, 0),
            by=[
                chance_from_the_distribution(t, t + h),
                chance_from_the_distribution(t_n, t),
                nothing_at_once(),
            ],
        )
        .eq(density(t, t_n) / survival(t, t_n))
    )
