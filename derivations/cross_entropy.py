"""Log loss, cross-entropy and the Bernoulli likelihood."""

from sympy import Eq, KroneckerDelta, Piecewise, Product, Sum, log

from verify.derive import (
    Calc,
    Family,
    Natural,
    PositiveInteger,
    Probability,
    calc,
    definition,
    derivation,
    notation,
    slip,
)

from .notes import formula_derivations


@derivation(
    formula_derivations.at(
        107,
        r"L_{log}=-logP(Y|X)=-log{\prod }_{i}P(y_i|x_i)",
        fix=r"L_{log}=-logP(Y|X)=-log{\prod }_{i}P(y_i|x_i)\quad(\text{样本相互独立})",
    )
)
def log_loss() -> Calc:
    """An example with two samples: the log loss of their labels u and v, given the inputs x, factorises."""
    return (
        calc(r"-\log P(u, v \mid x)")
        .needs(
            r"u \perp v \mid x",
            why="Without it, two copies of one fair coin give ln 2 on the left and ln 4 on the right.",
            named="the samples are independent given the inputs",
        )
        .eq(r"-\log(P(u \mid x) P(v \mid x))")
    )


@definition(formula_derivations.at(111, r"{\hat{y}}_j=softmax(z_j)=\frac{e^{z_j}}{{\sum }_{k=1}^K{e}^{z_k}}"))
def softmax():
    """The softmax function."""
    return r"\hat{y}_j = \frac{e^{z_j}}{\sum_{k=1}^K e^{z_k}}"


@notation(latex="y_{#1}")
def label(j: PositiveInteger, c: PositiveInteger):
    """The one-hot label of the class c."""
    return KroneckerDelta(j, c)


@notation(latex=r"L_{\text{cross-entropy}}")
def loss(y_hat: Family(Probability), c: PositiveInteger):
    """The log loss of one case of the class c, which line 113 says that the cross-entropy is."""
    return -log(y_hat[c])


@derivation(
    formula_derivations.at(
        112, r"L_{cross-entropy}=\sum ylog{\hat{y}}_j", fix=r"L_{cross-entropy}=-{\sum }_jy_jlog{\hat{y}}_j"
    ),
)
def cross_entropy(
    y_hat: Family(Probability), j: PositiveInteger, c: PositiveInteger, K: PositiveInteger
) -> Calc:
    """For the one-hot label y of a class c, the cross-entropy is the log loss, −log ŷ of that class."""
    total = Sum(label(j, c) * log(y_hat[j]), (j, 1, K))
    return (
        calc(loss())
        .given(c <= K)
        .erratum(
            printed=total,
            corrected=-total,
            why="The minus sign is missing. As printed, a worse prediction has a smaller loss, "
            "and the loss is the negative of the log loss that the next line calls equivalent.",
            example=[Eq(K, 2), Eq(Sum(y_hat[j], (j, 1, K)), 1)],
        )
    )


@derivation(formula_derivations.at(112, r"\sum ylog{\hat{y}}_j", fix=r"{\sum }_jy_jlog{\hat{y}}_j"))
def label_index():
    """The label and the sum lack their index."""
    return slip(why="Each class j has its own label y_j, and the sum runs over j.")


@definition(formula_derivations.at(125, "P(x=1)=p,P(x=0)=1-p"))
def bernoulli() -> Calc:
    """A Bernoulli variable is 1 with probability p, and otherwise 0."""
    return calc(r"\Pr(X = 0)").given(r"X \sim \mathrm{Bern}(p)").eq("1 - p")


@derivation(formula_derivations.at(127, r"P(X)=p^X(1-p{)}^{1-X}"))
def bernoulli_mass(p: Probability, x: Natural) -> Calc:
    """One formula gives both probabilities."""
    return calc(Piecewise((p, Eq(x, 1)), (1 - p, Eq(x, 0)))).given(x <= 1).eq(p**x * (1 - p) ** (1 - x))


def log_likelihood(D, p, i, N):
    return Sum(D[i] * log(p) + (1 - D[i]) * log(1 - p), (i, 1, N))


@derivation(
    formula_derivations.at(
        130, r"log\prod _{i=1}^{N}P(D_i)=\sum _{i}logp(D_i)=\sum _i(D_{i}logp+(1-D_i)log(1-p))"
    )
)
def bernoulli_likelihood(D: Family(Natural), p: Probability, i: PositiveInteger, N: PositiveInteger) -> Calc:
    """The log-likelihood of an independent sample D."""
    mass = p ** D[i] * (1 - p) ** (1 - D[i])
    return calc(log(Product(mass, (i, 1, N)))).eq(Sum(log(mass), (i, 1, N))).eq(log_likelihood(D, p, i, N))


@derivation(formula_derivations.at(131, "上面的函数的值总小于0"))
def likelihood_is_negative(
    D: Family(Natural), p: Probability, i: PositiveInteger, N: PositiveInteger
) -> Calc:
    """The log-likelihood is negative."""
    return calc(log_likelihood(D, p, i, N)).given(D[i] <= 1).lt(0)


@definition(formula_derivations.at(132, r"loss=-\sum _i(D_{i}logp+(1-D_i)log(1-p))"))
def binary_cross_entropy():
    """The loss is minus the log-likelihood, so to minimise the one is to maximise the other."""
    return r"\mathrm{loss} = -\sum_{i=1}^N (D_i \log p + (1 - D_i) \log(1 - p))"
