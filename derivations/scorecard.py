"""Weight of evidence, information value, the logit and the constants of a scorecard."""

from sympy import Derivative, Eq, Sum, exp, log

from verify.derive import (
    Calc,
    Family,
    Positive,
    PositiveInteger,
    Probability,
    Real,
    calc,
    definition,
    derivation,
    hypothesis,
    slip,
)

from .notes import formula_derivations

_GOOD, _BAD = r"Y = 1", r"Y = 0"
_POSTERIOR = rf"\frac{{P({_GOOD} \mid X)}}{{P({_BAD} \mid X)}}"
_LIKELIHOOD = rf"\frac{{P(X \mid {_GOOD})}}{{P(X \mid {_BAD})}}"
_PRIOR = rf"\frac{{P({_GOOD})}}{{P({_BAD})}}"


@definition(formula_derivations.at(77, r"{\sum }_{i=1}^n(p(x_i)-q(x_i))log\frac{p(x_i)}{q(x_i)}"))
def information_value():
    """PSI and the information value are one expression."""
    return r"\mathrm{IV} = \sum_{i=1}^n (p_i - q_i) \log \frac{p_i}{q_i}"


@derivation(formula_derivations.at(79, "IV也就是WOE的加权和"))
def weighted_sum(
    p: Family(Positive), q: Family(Positive), w: Family(Real), i: PositiveInteger, n: PositiveInteger
) -> Calc:
    """The information value is a weighted sum of the weights of evidence w."""
    weight = Eq(w[i], log(p[i]) - log(q[i]))
    return (
        calc(Sum((p[i] - q[i]) * log(p[i] / q[i]), (i, 1, n)))
        .given(weight)
        .eq(Sum((p[i] - q[i]) * w[i], (i, 1, n)), by=hypothesis(weight))
    )


@derivation(formula_derivations.at(83, r"p(Y=Good|X_i)=\frac{p(X_i|Y=Good)p(Y=Good)}{P(X_i)}"))
def bayes_rule() -> Calc:
    """Bayes' rule, for either class y."""
    return (
        calc(r"P(Y = y \mid X)").eq(r"\frac{P(X, Y = y)}{P(X)}").eq(r"\frac{P(X \mid Y = y) P(Y = y)}{P(X)}")
    )


@derivation(
    formula_derivations.at(
        84, r"\frac{p(Y=Good|X_i)}{p(Y=Bad|X_i)}=\frac{p(X_i|Y=Good)p(Y=Good)}{p(X_i|Y=Bad)p(Y=Bad)}"
    )
)
def posterior_odds() -> Calc:
    """The posterior odds of good (Y = 1) are the likelihood ratio times the prior odds."""
    return calc(_POSTERIOR).eq(rf"{_LIKELIHOOD} \cdot {_PRIOR}")


@derivation(
    formula_derivations.at(85, r"ln(\frac{p(X_i|Y=Good)}{p(X_i|Y=Bad)})+ln(\frac{p(Y=Good)}{p(Y=Bad)})")
)
def posterior_log_odds() -> Calc:
    """In logarithms, the evidence adds to the prior."""
    return calc(rf"\ln {_POSTERIOR}").eq(rf"\ln {_LIKELIHOOD} + \ln {_PRIOR}")


@derivation(
    formula_derivations.at(86, r"ln(\frac{p(Y=Goo{d}_T)}{p(Y=Ba{d}_T)})", fix=r"ln(\frac{Goo{d}_T}{Ba{d}_T})")
)
def totals_as_classes():
    """The total counts are written as if they were values of Y."""
    return slip(
        why="Good_T and Bad_T are the numbers of good and bad cases, not classes; line 87 has it right."
    )


@derivation(
    formula_derivations.at(
        87,
        r"ln(\frac{Good}{Bad})-ln(\frac{Goo{d}_T}{Ba{d}_T})=ln(\frac{\frac{Good}{Goo{d}_T}}{\frac{Bad}{Ba{d}_T}})",
    )
)
def weight_from_counts(g: Positive, b: Positive, G: Positive, B: Positive) -> Calc:
    """The weight of evidence from the counts g and b in a bin, and the totals G and B."""
    return calc(r"\ln\frac{g}{b} - \ln\frac{G}{B}").eq(r"\ln\frac{g / G}{b / B}")


@definition(
    formula_derivations.at(88, r"$ln(\frac{p(X_i|Y=Good)}{p(X_i|Y=Bad)})$表示根据观测数据更新信息，即WOE")
)
def weight_of_evidence():
    """The weight of evidence is the term between the posterior and the prior."""
    return rf"\mathrm{{WOE}} = \ln {_LIKELIHOOD}"


@definition(formula_derivations.at(92, r"y=\frac{1}{1+e^{-z}}"))
def logistic(y: Probability, z: Real) -> Calc:
    """The logistic function."""
    return calc(y).eq(1 / (1 + exp(-z)))


@derivation(formula_derivations.at(93, r"e^z=\frac{y}{1-y}"))
def odds(y: Probability, z: Real) -> Calc:
    """The odds are the exponential of z."""
    return calc(exp(z)).eq(y / (1 - y), by=logistic(y, z))


@derivation(formula_derivations.at(94, r"z=ln(\frac{y}{1-y})=ln(\frac{good}{bad})=ln(odds)"))
def logit(y: Probability, z: Real, g: Positive, b: Positive) -> Calc:
    """z is the logarithm of the odds, where y is the share of g good among g + b cases."""
    share = Eq(y, g / (g + b))
    return calc(z).given(share).eq(log(y / (1 - y)), by=logistic(y, z)).eq(log(g / b), by=hypothesis(share))


@definition(formula_derivations.at(95, r"ln(odds)=w\ast WOE(x)+b"))
def linear_model():
    """The model: the log odds are linear in the weight of evidence."""
    return r"\ln \mathrm{odds} = w \cdot \mathrm{WOE} + b"


@derivation(formula_derivations.at(96, "odds越大，预测为1的概率越大"))
def probability_grows_with_odds(r: Positive) -> Calc:
    """The probability r / (1 + r) grows with the odds r."""
    return calc(Derivative(r / (1 + r), r)).eq(1 / (1 + r) ** 2).gt(0)


@definition(formula_derivations.at(99, r"score=a+bln(odds)\\ score+20=a+bln(2\ast odds)"))
def scale():
    """The score s is linear in the logarithm of the odds r, and doubling them adds 20 points."""
    return r"s = a + b \ln r, \quad s + 20 = a + b \ln(2 r)"


def on_the_scale(a, b, s, r):
    return Eq(s, a + b * log(r)), Eq(s + 20, a + b * log(2 * r))


@derivation(formula_derivations.at(100, r"b=\frac{20}{ln2}"))
def points_per_log_odds(a: Real, b: Real, s: Real, r: Positive) -> Calc:
    """Subtracting the two equations gives b = 20 / ln 2."""
    equations = on_the_scale(a, b, s, r)
    return calc(b).given(*equations).eq(20 / log(2), by=[hypothesis(each) for each in equations])


@derivation(formula_derivations.at(100, r"\frac{20}{ln2}=28.8539"))
def points_in_decimals() -> Calc:
    """b to four decimals."""
    return calc(20 / log(2)).approx("28.8539")


@derivation(formula_derivations.at(101, "再设odds=20时，score定为600分，解方程得到a=513.5614"))
def base_score(a: Real, b: Real) -> Calc:
    """A score of 600 at odds of 20 gives a = 600 − 20 ln 20 / ln 2."""
    anchor, doubled = on_the_scale(a, b, 600, 20)
    return (
        calc(a)
        .given(anchor, doubled)
        .eq(600 - b * log(20), by=hypothesis(anchor))
        .eq(600 - 20 * log(20) / log(2), by=points_per_log_odds(a, b, 600, 20))
        .approx("513.5614")
    )
