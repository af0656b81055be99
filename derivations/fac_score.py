"""The score with which the function-aware component picks the salient words of a class."""

from sympy import Expr, Sum

from verify.derive import Family, NonNegative, PositiveInteger, notation

from .notes import math_knowledge


@notation(
    math_knowledge.at(191, r"Score(w,k)=\frac{t_k-\frac{1}{g}\sum_{1\le i \le g}t_i}{var(T_{-k}(w))}"),
    latex=r"\operatorname{Score}",
)
def score(k: PositiveInteger, g: PositiveInteger, t: Family(NonNegative), i: PositiveInteger) -> Expr:
    """A word's excess frequency in class k, over the variance of its frequency in the g − 1 other classes."""
    total = Sum(t[i], (i, 1, g))
    mean_of_others = (total - t[k]) / (g - 1)
    variance_of_others = (Sum(t[i] ** 2, (i, 1, g)) - t[k] ** 2) / (g - 1) - mean_of_others**2
    return (t[k] - total / g) / variance_of_others
