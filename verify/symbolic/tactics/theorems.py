"""The few theorems that the ladder cites. Each is tested numerically, and named wherever it is used."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import sympy

from verify.core.claims import Claim
from verify.elaborate.formulas import read_formula
from verify.symbolic.context.scope import Lemma, Scope
from verify.symbolic.expressions.lower import lower
from verify.symbolic.expressions.nodes import Binder, Expr, Integrated, free, put
from verify.symbolic.expressions.polynomials import canonical, coefficients, fraction
from verify.symbolic.normal_forms.calculus import derivative


@dataclass(frozen=True, slots=True)
class Fact:
    """A cited theorem. `fit` guesses its parameters, and a wrong guess only costs the proof."""

    name: str
    latex: str
    assume: tuple[str, ...]
    # Given the variable and the upper limit, what makes the integrand's f′/f, or the ratio of terms, linear.
    weight: Callable[[Expr, Expr], Expr]
    fit: Callable[[Expr, Expr, Expr], dict[str, Expr]]  # from that line's intercept and slope, and the limit

    @property
    def claim(self) -> Claim:
        return read_formula(self.latex, self.assume).steps[0]


FACTS = (
    Fact(
        "Euler's integral",
        r"\int_0^\infty t^{a-1} e^{-b t} \, dt = \frac{\Gamma(a)}{b^a}",
        ("a > 0", "b > 0"),
        lambda t, _: t,
        lambda intercept, slope, _: {"a": intercept + 1, "b": -slope},
    ),
    Fact(
        "Euler's Beta integral",
        r"\int_0^1 t^{a-1} (1-t)^{b-1} \, dt = \frac{\Gamma(a) \Gamma(b)}{\Gamma(a+b)}",
        ("a > 0", "b > 0"),
        lambda t, _: t * (1 - t),
        lambda intercept, slope, _: {"a": intercept + 1, "b": 1 - intercept - slope},
    ),
    Fact(
        "Gauss's integral",
        r"\int_{-\infty}^\infty e^{-a t^2 + b t} \, dt = \sqrt{\frac{\pi}{a}} e^{\frac{b^2}{4a}}",
        ("a > 0", r"b \in \mathbb{C}"),
        lambda *_: sympy.S.One,
        lambda intercept, slope, _: {"a": -slope / 2, "b": intercept},
    ),
    Fact(
        "the exponential series",
        r"\sum_{k=0}^\infty \frac{a^k}{k!} = e^a",
        (r"a \in \mathbb{C}",),
        lambda k, _: k + 1,
        lambda intercept, *_: {"a": intercept},
    ),
    Fact(
        "the binomial theorem",
        r"\sum_{k=0}^n \binom{n}{k} a^k b^{n-k} = (a+b)^n",
        (r"a \in \mathbb{C}", r"b \in \mathbb{C}", r"n \in \mathbb{Z}", r"n \ge 0"),
        lambda k, _: k + 1,
        lambda _, slope, n: dict(zip("abn", (*fraction(-slope), n), strict=True)),
    ),
)


def growth(binder: Binder, scope: Scope) -> tuple[Expr, Expr]:
    """A symbol for the variable, and in it an integrand's f′/f or the ratio of a sum's terms."""
    inner, x, body = scope.inside(binder)
    body = inner.normal(body)
    change = (
        derivative(body, x, inner) if isinstance(binder, Integrated) else inner.normal(put(body, {x: x + 1}))
    )
    return x, canonical(change / body)


def cited_for(binder: Binder, scope: Scope) -> Iterator[Lemma]:
    """The instances of facts that may give the value of an integral or sum."""
    x, ratio = growth(binder, scope)
    high = binder.limits[1]
    for fact in FACTS:
        claim = fact.claim
        relation = lower(claim.relation)
        pattern = relation.args[0]
        if type(pattern) is not type(binder) or pattern.is_bounded != binder.is_bounded:
            continue
        line = coefficients(canonical(ratio * fact.weight(x, high)), x)
        if set(line) <= {0, 1} and not any(x in free(part) for part in line.values()):
            guesses = fact.fit(line.get(0, sympy.S.Zero), line.get(1, sympy.S.Zero), high)
            lemma = Lemma(fact.name, relation, tuple(map(lower, claim.assumptions)))
            yield lemma.at({sympy.Symbol(name): value for name, value in guesses.items()})
