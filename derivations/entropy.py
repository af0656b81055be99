"""Information, entropy, the Kullback–Leibler divergence and pointwise mutual information."""

from sympy import Derivative, Eq, Sum, log, sqrt

from verify.derive import (
    Calc,
    Family,
    Positive,
    PositiveInteger,
    Probability,
    calc,
    definition,
    derivation,
    hypothesis,
    slip,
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


@definition(formula_derivations.at(67, "I(x,y)=I(x)+I(y)"))
def additivity():
    """What is asked of information: that of independent events adds up."""
    return r"I(x, y) = I(x) + I(y)"


@definition(formula_derivations.at(69, "p(x,y)=p(x)p(y)"))
def independence() -> Calc:
    """Independent events."""
    return calc("p(x, y)").given(r"x, y \text{ independent}").eq("p(x) p(y)")


@derivation(formula_derivations.at(71, "I(x)=-logp(x)"))
def information_adds_up(p: Probability, q: Probability) -> Calc:
    """−log p is additive over independent events, whose probabilities p and q multiply."""
    return calc(r"-\log(p q)").eq(r"(-\log p) + (-\log q)")


@derivation(formula_derivations.at(71, "I(x)=-logp(x)"))
def information_is_monotone(p: Probability) -> Calc:
    """−log p falls as p grows."""
    return calc(Derivative(-log(p), p)).eq(-1 / p).lt(0)


@derivation(formula_derivations.at(72, "负号是为了保证信息量为正数或零"))
def information_is_not_negative(p: Positive) -> Calc:
    """The minus sign makes information positive or zero."""
    return calc(-log(p)).given(p <= 1).ge(1 - p).ge(0)


@definition(math_knowledge.at(241, r"PMI(x,y)=lb\frac{p(xy)}{p(x)p(y)}"))
def pointwise_mutual_information():
    """Pointwise mutual information; lb is the binary logarithm."""
    return r"\mathrm{PMI}(x, y) = \log_2 \frac{p(x, y)}{p(x) p(y)}"
