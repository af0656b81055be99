r"""The named distributions: one row for each family, and one for each further way to parametrise it.

Formulas are LaTeX in the family's parameters, the point `x`, the order `m` of a moment and, for vectors and
matrices, the numbers `d` and `k` of the point's rows and columns.
"""

from __future__ import annotations

from typing import NamedTuple


class Family(NamedTuple):
    """A tuple rather than a dataclass, to keep this import off the time to a first verdict."""

    words: str  # what authors call it; the first word is the one that is printed
    parameters: str
    domain: str  # conditions on the parameters, separated by semicolons
    density: str  # on the support
    mean: str = ""  # empty where there is none, or no simple one
    variance: str = ""
    moment: str = ""  # E[x^m], where it is simple
    support: tuple[str, str] = (r"-\infty", r"\infty")  # of each entry
    discrete: bool = False
    moments_below: str = r"\infty"  # only moments of a lower order exist
    joint: str = ""  # the family that the same words mean where the point is a vector
    multivariate: bool = False
    total: str = ""  # what the entries of a point add up to
    definite: str = ""  # letters for what is positive or, as a matrix, positive definite


class Variant(NamedTuple):
    """Other parameters for a family. Authors who use these `letters` for the last one usually mean it."""

    family: str
    parameters: str
    arguments: tuple[str, ...]  # the family's own parameters
    letters: str = ""


_POSITIVE, _UNIT = ("0", r"\infty"), ("0", "1")
_QUADRATIC = r"\operatorname{tr}(V^{-1} (x-u) (x-u)^\top)"

FAMILIES = {
    "bernoulli": Family(
        "Bern Bernoulli Ber Be", "p", "0 < p < 1", "p^x (1-p)^{1-x}", "p", r"p \cdot (1-p)",
        support=_UNIT, discrete=True,
    ),
    "binomial": Family(
        "Bin Binomial Binom B b", "n p", r"n \in \mathbb{N}; n \ge 1; 0 < p < 1",
        r"\binom{n}{x} p^x (1-p)^{n-x}", "n p", r"n p \cdot (1-p)", support=("0", "n"), discrete=True,
    ),
    "beta_binomial": Family(
        "BetBin BetaBin BetaBinomial BB", "n a b", r"n \in \mathbb{N}; n \ge 1; a > 0; b > 0",
        r"\binom{n}{x} \frac{\Gamma(a+x) \Gamma(b+n-x) \Gamma(a+b)}{\Gamma(a+b+n) \Gamma(a) \Gamma(b)}",
        r"\frac{n a}{a+b}", r"\frac{n a b \cdot (a+b+n)}{(a+b)^2 (a+b+1)}", support=("0", "n"), discrete=True,
    ),
    "discrete_uniform": Family(
        "DiscreteUniform DU", "a b", r"a \in \mathbb{Z}; b \in \mathbb{Z}; a < b", r"\frac{1}{b-a+1}",
        r"\frac{a+b}{2}", r"\frac{(b-a+1)^2-1}{12}", support=("a", "b"), discrete=True,
    ),
    "poisson": Family(
        "Poiss Poisson Pois Poi Po P", "a", "a > 0", r"\frac{a^x e^{-a}}{x!}", "a", "a",
        r"\sum_{j=1}^m \frac{a^j}{j!} \sum_{l=1}^j (-1)^{j-l} \binom{j}{l} l^m", _POSITIVE, discrete=True,
    ),
    "geometric": Family(
        "Geom Geometric Geo", "p", "0 < p < 1", "(1-p)^{x-1} p", r"\frac{1}{p}", r"\frac{1-p}{p^2}",
        support=("1", r"\infty"), discrete=True,
    ),
    "negative_binomial": Family(
        "NB NegBin NegativeBinomial", "r p", "r > 0; 0 < p < 1",
        r"\frac{\Gamma(x+r)}{x! \Gamma(r)} p^r (1-p)^x", r"\frac{r \cdot (1-p)}{p}",
        r"\frac{r \cdot (1-p)}{p^2}", support=_POSITIVE, discrete=True,
    ),
    "uniform": Family(
        "U Uniform Unif", "a b", "a < b", r"\frac{1}{b-a}", r"\frac{a+b}{2}", r"\frac{(b-a)^2}{12}",
        r"\frac{b^{m+1}-a^{m+1}}{(m+1)(b-a)}", ("a", "b"),
    ),
    "normal": Family(
        "N Normal Norm Gaussian Gauss", "u v", "",
        r"\frac{1}{\sqrt{2 \pi v}} \exp(-\frac{(x-u)^2}{2v})", "u", "v",
        r"\sum_{j=0}^{\lfloor m/2 \rfloor} \frac{m!}{(m-2j)! j! 2^j} v^j u^{m-2j}",
        joint="multivariate_normal", definite="v",
    ),
    "lognormal": Family(
        "LogNormal Lognormal LN", "u v", "v > 0",
        r"\frac{1}{x \sqrt{2 \pi v}} \exp(-\frac{(\ln(x)-u)^2}{2v})", "e^{u+v/2}", "(e^v-1) e^{2u+v}",
        "e^{m u + m^2 v/2}", _POSITIVE,
    ),
    "exponential": Family(
        "Exp Exponential Expo E", "a", "a > 0", "a e^{-a x}", r"\frac{1}{a}", r"\frac{1}{a^2}",
        r"\frac{m!}{a^m}", _POSITIVE,
    ),
    "gamma": Family(
        "Gam Gamma Ga G", "a b", "a > 0; b > 0", r"\frac{b^a}{\Gamma(a)} x^{a-1} e^{-b x}", r"\frac{a}{b}",
        r"\frac{a}{b^2}", r"\prod_{j=0}^{m-1} \frac{a+j}{b}", _POSITIVE,
    ),
    "inverse_gamma": Family(
        "InvGamma InverseGamma InvGam IG", "a b", "a > 0; b > 0", r"\frac{b^a}{\Gamma(a)} x^{-a-1} e^{-b/x}",
        r"\frac{b}{a-1}", r"\frac{b^2}{(a-1)^2 (a-2)}", r"\prod_{j=1}^m \frac{b}{a-j}", _POSITIVE,
        moments_below="a",
    ),
    "beta": Family(
        "Beta Bet Be B", "a b", "a > 0; b > 0",
        r"\frac{\Gamma(a+b)}{\Gamma(a) \Gamma(b)} x^{a-1} (1-x)^{b-1}", r"\frac{a}{a+b}",
        r"\frac{a b}{(a+b)^2 (a+b+1)}", r"\prod_{j=0}^{m-1} \frac{a+j}{a+b+j}", _UNIT,
    ),
    "scaled_t": Family(
        "t T St StudentT Student", "u v n", "n > 0",
        r"\frac{\Gamma(\frac{n+1}{2})}{\Gamma(\frac{n}{2}) \sqrt{n \pi v}}"
        r" (1+\frac{(x-u)^2}{n v})^{-(n+1)/2}",
        "u", r"\frac{n v}{n-2}", moments_below="n",
        joint="multivariate_t", definite="v",
    ),
    "f": Family(
        "F", "a b", "a > 0; b > 0",
        r"\frac{\Gamma(\frac{a+b}{2})}{\Gamma(\frac{a}{2}) \Gamma(\frac{b}{2})}"
        r" (\frac{a}{b})^{a/2} x^{a/2-1} (1+\frac{a x}{b})^{-(a+b)/2}",
        r"\frac{b}{b-2}", r"\frac{2 b^2 (a+b-2)}{a \cdot (b-2)^2 (b-4)}",
        support=_POSITIVE, moments_below="b/2",
    ),
    "laplace": Family("Laplace Lap", "u b", "b > 0", r"\frac{1}{2b} e^{-|x-u|/b}", "u", "2 b^2"),
    "logistic": Family(
        "Logistic", "u s", "s > 0", r"\frac{e^{-(x-u)/s}}{s \cdot (1+e^{-(x-u)/s})^2}",
        "u", r"\frac{\pi^2 s^2}{3}",
    ),
    "cauchy": Family("Cauchy", "u s", "s > 0", r"\frac{s}{\pi \cdot (s^2+(x-u)^2)}", moments_below="1"),
    "gumbel": Family("Gumbel", "u s", "s > 0", r"\frac{1}{s} \exp(-\frac{x-u}{s} - e^{-(x-u)/s})"),
    "pareto": Family(
        "Pareto", "s a", "s > 0; a > 0", r"\frac{a s^a}{x^{a+1}}", r"\frac{a s}{a-1}",
        r"\frac{a s^2}{(a-1)^2 (a-2)}", r"\frac{a s^m}{a-m}", ("s", r"\infty"), moments_below="a",
    ),
    "weibull": Family(
        "Weibull", "s a", "s > 0; a > 0", r"\frac{a}{s} (\frac{x}{s})^{a-1} e^{-(x/s)^a}", r"s \Gamma(1+1/a)",
        r"s^2 (\Gamma(1+2/a) - \Gamma(1+1/a)^2)", r"s^m \Gamma(1+m/a)", _POSITIVE,
    ),
    "wald": Family(
        "Wald", "g a", "g > 0; a > 0", r"\frac{a}{\sqrt{2 \pi x^3}} \exp(-\frac{(a - g x)^2}{2x})",
        r"\frac{a}{g}", r"\frac{a}{g^3}", support=_POSITIVE,
    ),
    "ex_gaussian": Family(
        "exGaussian EMG", "u s a", "s > 0; a > 0",
        r"\frac{a}{2} e^{a \cdot (u-x) + a^2 s^2/2} \operatorname{erfc}(\frac{u + a s^2 - x}{\sqrt{2} s})",
        r"u + \frac{1}{a}", r"s^2 + \frac{1}{a^2}",
    ),
    "multivariate_normal": Family(
        "MVN", "u V", "", rf"\frac{{\exp(-\frac12 {_QUADRATIC})}}{{\sqrt{{(2\pi)^d \det(V)}}}}", "u", "V",
        multivariate=True, definite="V",
    ),
    "multivariate_t": Family(
        "MVT", "u V n", "n > 0",
        r"\frac{\Gamma(\frac{n+d}{2})}{\Gamma(\frac{n}{2}) \sqrt{(n \pi)^d \det(V)}}"
        rf" (1 + \frac1n {_QUADRATIC})^{{-(n+d)/2}}",
        "u", r"\frac{n}{n-2} V", moments_below="n", multivariate=True, definite="V",
    ),
    "dirichlet": Family(
        "Dir Dirichlet", "a", "a_j > 0",
        r"\Gamma(\sum_{j=1}^d a_j) \prod_{j=1}^d \frac{x_j^{a_j-1}}{\Gamma(a_j)}",
        r"\frac{1}{\sum_{j=1}^d a_j} a",
        r"\frac{1}{(\sum_{j=1}^d a_j)^2 (1+\sum_{j=1}^d a_j)}"
        r" ((\sum_{j=1}^d a_j) \operatorname{diag}(a) - a a^\top)",
        support=_UNIT, multivariate=True, total="1",
    ),
    "multinomial": Family(
        "Mult Multinomial Multi Mu", "n p", r"n \in \mathbb{N}; n \ge 1; p_j > 0; \sum_{j=1}^d p_j = 1",
        r"n! \prod_{j=1}^d \frac{p_j^{x_j}}{x_j!}", "n p", r"n \cdot (\operatorname{diag}(p) - p p^\top)",
        support=("0", "n"), discrete=True, multivariate=True, total="n",
    ),
    "matrix_normal": Family(
        "MN", "M U V", "",
        r"\frac{\exp(-\frac12 \operatorname{tr}(V^{-1} (x-M)^\top U^{-1} (x-M)))}"
        r"{\sqrt{(2\pi)^{d k} \det(V)^d \det(U)^k}}",
        "M", r"V \otimes U", multivariate=True, definite="U V",
    ),
    "wishart": Family(
        "W Wishart Wish", "V n", "n > d - 1",
        r"\frac{\det(x)^{(n-d-1)/2} \exp(-\frac12 \operatorname{tr}(V^{-1} x))}"
        r"{\sqrt{2^{n d} \det(V)^n \pi^{d \cdot (d-1)/2}} \prod_{j=1}^d \Gamma(\frac{n+1-j}{2})}",
        "n V", multivariate=True, definite="V x",
    ),
}  # fmt: skip

VARIANTS = {
    "normal_deviation": Variant("normal", "u s", ("u", "s^2"), r"\sigma s"),
    "normal_precision": Variant("normal", "u t", ("u", "t^{-1}")),
    "lognormal_deviation": Variant("lognormal", "u s", ("u", "s^2"), r"\sigma s"),
    "exponential_scale": Variant("exponential", "s", ("1/s",), r"\mu"),
    "gamma_scale": Variant("gamma", "a s", ("a", "1/s"), r"\theta s"),
    "weibull_shape_first": Variant("weibull", "a s", ("s", "a"), r"\lambda"),
    "pareto_shape_first": Variant("pareto", "a s", ("s", "a")),
    "wald_mean": Variant("wald", "u l", (r"\sqrt{l}/u", r"\sqrt{l}"), r"\lambda"),
    "negative_binomial_successes": Variant("negative_binomial", "r p", ("r", "1-p")),
    "geometric_failures": Variant("negative_binomial", "p", ("1", "p")),
    "chi_squared": Variant("gamma", "n", ("n/2", "1/2")),
    "student_t": Variant("scaled_t", "n", ("0", "1", "n")),
    "categorical": Variant("multinomial", "p", ("1", "p")),
    "rayleigh": Variant("weibull", "s", (r"\sqrt{2} s", "2")),
}
# Variants that have words of their own, or that are meant by the words of a family other than theirs.
_WORDS = {
    "chi_squared": "ChiSquared chi",
    "student_t": FAMILIES["scaled_t"].words,
    "categorical": "Cat Categorical",
    "rayleigh": "Rayleigh",
    "geometric_failures": FAMILIES["geometric"].words,
    "discrete_uniform": FAMILIES["discrete_uniform"].words + " " + FAMILIES["uniform"].words,
}
# What the last parameter is, or what is counted, in the families that books parametrise in several ways.
SENSES = {
    **dict.fromkeys(("normal", "lognormal"), "variance"),
    **dict.fromkeys(("normal_deviation", "lognormal_deviation"), "standard deviation"),
    **dict.fromkeys(("exponential", "gamma"), "rate"),
    **dict.fromkeys(("exponential_scale", "gamma_scale"), "scale"),
    **dict.fromkeys(("weibull_shape_first", "pareto_shape_first"), "scale"),
    **dict.fromkeys(("weibull", "pareto", "wald_mean"), "shape"),
    "normal_precision": "precision",
    "wald": "threshold",
    "negative_binomial": "chance of success",
    "negative_binomial_successes": "chance of failure",
}
COUNTED = {"geometric_failures": "failures", "geometric": "trials"}


def words(name: str) -> list[str]:
    return (_WORDS.get(name) or FAMILIES[VARIANTS[name].family if name in VARIANTS else name].words).split()


def parameters(name: str) -> list[str]:
    return (VARIANTS.get(name) or FAMILIES[name]).parameters.split()


def called(word: str, count: int) -> list[str]:
    """All that a word with so many parameters may mean, the usual meaning first."""
    names = [n for n in (*FAMILIES, *VARIANTS) if word in words(n) and len(parameters(n)) == count]
    return sorted(names, key=lambda name: name == "discrete_uniform")
