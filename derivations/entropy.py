"""Information, entropy, the Kullback–Leibler divergence and pointwise mutual information."""

from sympy import Eq, Limit, Sum, exp, floor, log, oo, sqrt

from verify.derive import (
    Calc,
    Family,
    Natural,
    NonNegative,
    Positive,
    PositiveInteger,
    calc,
    definition,
    derivation,
    hypothesis,
    induction,
    notation,
    slip,
    unknown,
)

from .notes import formula_derivations, math_knowledge


def divergence(p, q, i, n):
    return Sum(p[i] * log(p[i]) - p[i] * log(q[i]), (i, 1, n))


@definition(math_knowledge.at(104, r"D_{KL}(p\Vert q)= \sum_{i=1}^N[p(x_i)\log p(x_i) - p(x_i)\log q(x_i)]"))
def kl_divergence() -> Calc:
    """The Kullback–Leibler divergence."""
    return calc(r"D_{KL}(p \| q)").eq(r"\sum_x (p(x) \log p(x) - p(x) \log q(x))")


@derivation(math_knowledge.at(102, "是两个概率分布间差异的非对称性度量"))
def kl_is_not_symmetric() -> Calc:
    """KL(p‖q) ≠ KL(q‖p) for p = (1/2, 1/2) and q = (1/4, 3/4)."""
    return calc(r"\frac12 \log\frac{1/2}{1/4} + \frac12 \log\frac{1/2}{3/4}").ne(
        r"\frac14 \log\frac{1/4}{1/2} + \frac34 \log\frac{3/4}{1/2}"
    )


@derivation(math_knowledge.at(112, "如果拟合事件概率分布和真实分布一样，相对熵等于0"))
def kl_of_equals(p: Family(Positive), q: Family(Positive), i: PositiveInteger, n: PositiveInteger) -> Calc:
    """The divergence of a distribution from itself is 0."""
    same = Eq(q[i], p[i])
    return calc(divergence(p, q, i, n)).given(same).eq(0, by=hypothesis(same))


@derivation(math_knowledge.at(112, "否则大于0"))
def gibbs(p: Family(Positive), q: Family(Positive), i: PositiveInteger, n: PositiveInteger) -> Calc:
    """Gibbs' inequality: the divergence is at least Σ (√p − √q)², which is positive unless p = q."""
    over = (i, 1, n)
    totals = Eq(Sum(p[i], over), 1), Eq(Sum(q[i], over), 1)
    return (
        calc(divergence(p, q, i, n))
        .given(*totals)
        .eq(Sum(-2 * p[i] * log(sqrt(q[i] / p[i])), over))
        .ge(Sum(-2 * p[i] * (sqrt(q[i] / p[i]) - 1), over))
        .eq(Sum((sqrt(p[i]) - sqrt(q[i])) ** 2, over), by=[hypothesis(total) for total in totals])
    )


@definition(math_knowledge.at(110, r"H(p)=H(X)=E_{x\sim p(x)}[-\log p(x)]"))
def entropy() -> Calc:
    """Entropy is the expected information."""
    return calc(r"\mathrm{H}(X)").eq(r"\mathbb{E}_{x \sim p(x)}[-\log p(x)]")


@derivation(math_knowledge.at(110, r"-\sum_{i=1}^np(x)\log p(x)"))
def entropy_index():
    """The summand of the entropy lacks its index."""
    return slip(
        printed=r"-\sum_{i=1}^np(x)\log p(x)",
        corrected=r"-\sum_{i=1}^n p(x_i)\log p(x_i)",
        why="The summand has no i in it, so as printed the sum is −n p(x) log p(x).",
    )


@definition(formula_derivations.at(73, r"H(X)=-{\sum }_{x}p(x)logp(x)=-{\sum }_i^{n}p(x_i)logp(x_i)"))
def entropy_as_a_sum() -> Calc:
    """Entropy as a sum over the values of X."""
    return calc(r"\mathbb{E}[-\log p(x)]").eq(r"-\sum_x p(x) \log p(x)")


# Information is some function I of the probability. Being additive and monotone makes it a logarithm: the
# proof squeezes I(e⁻ˣ) between its values at fractions.
@unknown(formula_derivations.at(65, "信息量函数$I(x)$"), latex="I")
def information(p: Positive):
    """The information in an event of probability p."""
    return -log(p)


@definition(formula_derivations.at(65, "为概率函数$p(x)$的单调函数"))
def monotony(p: Positive, q: Positive) -> Calc:
    """A rarer event carries no less information."""
    return calc(information(p * q)).given(p <= 1, q <= 1).ge(information(p))


@definition(formula_derivations.at(67, "I(x,y)=I(x)+I(y)"))
def additivity(p: Positive, q: Positive) -> Calc:
    """The information of independent events, whose probabilities multiply, adds up."""
    return calc(information(p * q)).given(p <= 1, q <= 1).eq(information(p) + information(q))


@definition
def unit() -> Calc:
    """The unit of information is the nat. Another unit gives another base of the logarithm."""
    return calc(information(exp(-1))).eq(1)


@definition(formula_derivations.at(69, "p(x,y)=p(x)p(y)"))
def independence() -> Calc:
    """Independent events."""
    return calc("p(x, y)").given(r"x, y \text{ independent}").eq("p(x) p(y)")


@notation(latex="g")
def by_exponent(x: NonNegative):
    """The information in an event of probability e⁻ˣ."""
    return information(exp(-x))


@derivation
def exponents_add(x: NonNegative, y: NonNegative) -> Calc:
    """g is additive."""
    return calc(by_exponent(x + y)).eq(by_exponent(x) + by_exponent(y), by=additivity(exp(-x), exp(-y)))


@derivation
def exponents_rise(x: NonNegative, y: NonNegative) -> Calc:
    """g does not fall."""
    return calc(by_exponent(x + y)).ge(by_exponent(x), by=monotony(exp(-x), exp(-y)))


@derivation
def multiples(x: NonNegative, n: Natural) -> Calc:
    """g(nx) = n g(x), by induction."""
    return calc(by_exponent(n * x)).eq(
        n * by_exponent(x), by=[induction(n), exponents_add(0, 0), exponents_add(n * x, x)]
    )


@derivation
def below_the_next_fraction(x: NonNegative, n: PositiveInteger) -> Calc:
    """g(x) ≤ x + 1/n."""
    above = floor(n * x) + 1
    return (
        calc(by_exponent(x))
        .eq(by_exponent(n * x) / n, by=multiples(x, n))
        .le(by_exponent(above) / n, by=exponents_rise(n * x, above - n * x))
        .eq(above / n, by=[multiples(1, above), unit()])
        .le(x + 1 / n)
    )


@derivation
def above_the_last_fraction(x: NonNegative, n: PositiveInteger) -> Calc:
    """g(x) ≥ x − 1/n."""
    below = floor(n * x)
    return (
        calc(by_exponent(x))
        .eq(by_exponent(n * x) / n, by=multiples(x, n))
        .ge(by_exponent(below) / n, by=exponents_rise(below, n * x - below))
        .eq(below / n, by=[multiples(1, below), unit()])
        .ge(x - 1 / n)
    )


@derivation
def at_most_the_exponent(x: NonNegative, n: PositiveInteger) -> Calc:
    """g(x) ≤ x."""
    return calc(by_exponent(x)).le(Limit(x + 1 / n, n, oo), by=below_the_next_fraction(x, n)).eq(x)


@derivation
def at_least_the_exponent(x: NonNegative, n: PositiveInteger) -> Calc:
    """g(x) ≥ x."""
    return calc(by_exponent(x)).ge(Limit(x - 1 / n, n, oo), by=above_the_last_fraction(x, n)).eq(x)


@derivation(formula_derivations.at(71, "I(x)=-logp(x)"))
def information_is_a_logarithm(p: Positive) -> Calc:
    """Information that is additive and monotone is −log p."""
    x = -log(p)
    return calc(information(p)).given(p <= 1).eq(x, by=[at_most_the_exponent(x), at_least_the_exponent(x)])


@derivation(formula_derivations.at(72, "负号是为了保证信息量为正数或零"))
def information_is_not_negative(p: Positive) -> Calc:
    """The minus sign makes information positive or zero."""
    return calc(-log(p)).given(p <= 1).ge(1 - p).ge(0)


@definition(math_knowledge.at(241, r"PMI(x,y)=lb\frac{p(xy)}{p(x)p(y)}"))
def pointwise_mutual_information():
    """Pointwise mutual information; lb is the binary logarithm."""
    return r"\mathrm{PMI}(x, y) = \log_2 \frac{p(x, y)}{p(x) p(y)}"
