"""The table of distributions against SciPy."""

from decimal import Decimal

import numpy as np
import pytest
from flint import arb
from scipy import stats

import verify
from verify.core.results import CONFIRMED
from verify.core.terms import Term, num
from verify.distributions import FAMILIES, VARIANTS
from verify.numeric.evaluation.points import Point
from verify.numeric.models.operators import OPERATORS
from verify.numeric.probability.laws import law_of

UNIVARIATE = {
    "bernoulli": ([0.3], stats.bernoulli(0.3)),
    "binomial": ([7, 0.3], stats.binom(7, 0.3)),
    "beta_binomial": ([7, 2.5, 1.5], stats.betabinom(7, 2.5, 1.5)),
    "discrete_uniform": ([2, 9], stats.randint(2, 10)),
    "poisson": ([2.5], stats.poisson(2.5)),
    "geometric": ([0.3], stats.geom(0.3)),
    "geometric_failures": ([0.3], stats.geom(0.3, loc=-1)),
    "negative_binomial": ([2.5, 0.3], stats.nbinom(2.5, 0.3)),
    "negative_binomial_successes": ([2.5, 0.3], stats.nbinom(2.5, 0.7)),
    "uniform": ([0.5, 3], stats.uniform(0.5, 2.5)),
    "normal": ([0.5, 2.25], stats.norm(0.5, 1.5)),
    "normal_deviation": ([0.5, 1.5], stats.norm(0.5, 1.5)),
    "normal_precision": ([0.5, 4], stats.norm(0.5, 0.5)),
    "lognormal": ([0.5, 0.25], stats.lognorm(0.5, scale=np.exp(0.5))),
    "lognormal_deviation": ([0.5, 0.25], stats.lognorm(0.25, scale=np.exp(0.5))),
    "exponential": ([2.5], stats.expon(scale=0.4)),
    "exponential_scale": ([2.5], stats.expon(scale=2.5)),
    "gamma": ([1.5, 2.5], stats.gamma(1.5, scale=0.4)),
    "gamma_scale": ([1.5, 2.5], stats.gamma(1.5, scale=2.5)),
    "chi_squared": ([5], stats.chi2(5)),
    "inverse_gamma": ([5.5, 2.5], stats.invgamma(5.5, scale=2.5)),
    "beta": ([1.5, 2.5], stats.beta(1.5, 2.5)),
    "student_t": ([5], stats.t(5)),
    "scaled_t": ([0.5, 2.25, 5], stats.t(5, 0.5, 1.5)),
    "f": ([3, 9], stats.f(3, 9)),
    "laplace": ([0.5, 1.5], stats.laplace(0.5, 1.5)),
    "logistic": ([0.5, 1.5], stats.logistic(0.5, 1.5)),
    "cauchy": ([0.5, 1.5], stats.cauchy(0.5, 1.5)),
    "gumbel": ([0.5, 1.5], stats.gumbel_r(0.5, 1.5)),
    "pareto": ([1.5, 5.5], stats.pareto(5.5, scale=1.5)),
    "pareto_shape_first": ([5.5, 1.5], stats.pareto(5.5, scale=1.5)),
    "weibull": ([1.5, 2.5], stats.weibull_min(2.5, scale=1.5)),
    "weibull_shape_first": ([2.5, 1.5], stats.weibull_min(2.5, scale=1.5)),
    "rayleigh": ([1.5], stats.rayleigh(scale=1.5)),
    "wald": ([2.5, 1.5], stats.invgauss(1 / 3.75, scale=2.25)),
    "wald_mean": ([2.5, 1.5], stats.invgauss(2.5 / 1.5, scale=1.5)),
    "ex_gaussian": ([0.5, 1.5, 2.5], stats.exponnorm(1 / 3.75, 0.5, 1.5)),
}

MEAN, SHARES = np.array([0.5, 1.5]), np.array([0.2, 0.3, 0.5])
SPREAD, OTHER = np.array([[2, 0.5], [0.5, 1]]), np.array([[3, 1], [1, 2]])
TALL, ROWS = np.array([[1, 2], [0.5, 1], [2, 0]]), np.array([[2, 1, 0], [1, 2, 1], [0, 1, 3]])
MULTIVARIATE = {
    "multivariate_normal": ("N", np.array([1, 2]), [MEAN, SPREAD], stats.multivariate_normal(MEAN, SPREAD)),
    "multivariate_t": ("MVT", np.array([1, 2]), [MEAN, SPREAD, 5], stats.multivariate_t(MEAN, SPREAD, 5)),
    "dirichlet": ("Dir", SHARES, [np.array([2, 1.5, 3])], stats.dirichlet([2, 1.5, 3])),
    "multinomial": ("Mult", np.array([1, 2, 2]), [5, SHARES], stats.multinomial(5, SHARES)),
    "categorical": ("Cat", np.array([0, 1, 0]), [SHARES], stats.multinomial(1, SHARES)),
    "matrix_normal": ("MN", TALL, [TALL / 2, ROWS, SPREAD], stats.matrix_normal(TALL / 2, ROWS, SPREAD)),
    "wishart": ("Wishart", OTHER, [SPREAD, 4], stats.wishart(4, SPREAD)),
}


def literal(number):
    return Term("num", (), str(number)) if number >= 0 else Term("neg", (literal(-number),))


def value(term):
    return float(arb(Point(OPERATORS).value(term)))


def latex(array):
    if np.ndim(array) == 0:
        return str(array)
    rows = [" & ".join(map(str, row)) for row in array.reshape(len(array), -1)]
    return r"\begin{pmatrix}" + r"\\".join(rows) + r"\end{pmatrix}"


def density(law, at):
    return law.pmf(at) if hasattr(law, "pmf") else law.pdf(at)


def test_every_row_is_compared():
    assert {*UNIVARIATE, *MULTIVARIATE} == {*FAMILIES, *VARIANTS}


@pytest.mark.parametrize("name", UNIVARIATE)
def test_density_support_and_moments(name):
    parameters, theirs = UNIVARIATE[name]
    law = law_of(Term("distribution", tuple(map(literal, parameters)), name))
    family = law.family
    assert tuple(map(value, law.support)) == theirs.support()
    assert family.discrete == hasattr(theirs, "pmf")
    for at in theirs.ppf([0.2, 0.9]).round(2):
        at = int(at) if family.discrete else float(at)
        assert value(law.density(literal(at))) == pytest.approx(density(theirs, at))
    if family.mean:
        assert value(law.formula(family.mean)) == pytest.approx(theirs.mean())
        assert value(law.formula(family.variance)) == pytest.approx(theirs.var())
    for order in range(1, 5) if family.moment else ():
        assert value(law.formula(family.moment, m=num(order))) == pytest.approx(theirs.moment(order))


@pytest.mark.parametrize("name", MULTIVARIATE)
def test_density_of_vectors_and_matrices(name):
    word, at, parameters, theirs = MULTIVARIATE[name]
    ours = rf"\mathrm{{{word}}}({latex(at)}; {', '.join(map(latex, parameters))})"
    assert (
        verify.check(rf"|{ours} / {Decimal(float(density(theirs, at))):.20f} - 1| < 10^{{-9}}").verdict
        in CONFIRMED
    )


@pytest.mark.parametrize("name", ["dirichlet", "multinomial", "multivariate_normal"])
def test_moments_of_vectors(name):
    word, _, parameters, theirs = MULTIVARIATE[name]
    law = rf"X \sim \mathrm{{{word}}}({', '.join(map(latex, parameters))})"
    for ours, moment in (("E[X]", theirs.mean), (r"\mathrm{Cov}(X)", theirs.cov)):
        expected = latex((moment() if callable(moment) else moment).round(12))
        assert verify.check(rf"\|{ours} - {expected}\|_F < 10^{{-9}}", assume=[law]).verdict in CONFIRMED
