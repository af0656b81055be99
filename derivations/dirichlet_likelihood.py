"""Maximum likelihood for the parameters of a Dirichlet distribution."""

from sympy import Derivative, Product, Sum, gamma, log

from verify.derive import Calc, Natural, PositiveInteger, calc, definition, derivation, notation, slip

from .digamma import logarithmic_derivative, psi
from .dirichlet import Weights, dirichlet
from .notes import math_knowledge as note

Size = PositiveInteger


@definition(note.at(383, r"D=\{\rm p_1,p_2,\dots,p_N\}"))
def the_data() -> str:
    """The data are N probability vectors."""
    return r"D = \{p_1, p_2, \dots, p_N\}"


@notation(
    note.at(385, r"F(\alpha)=\log p(D\vert \alpha) = \log \prod_i p({\rm p}_i\vert \alpha)"), latex="F(#1)"
)
def log_likelihood(alpha: Weights, p: Weights, N: Size, K: Size, i: Natural):
    """The log-likelihood of independent observations."""
    return log(Product(dirichlet(p[i], alpha, K), (i, 1, N)))


@notation(note.at(385, r"\log \hat{p}_k =\frac{1}{N}\sum_i \log p_{ik}"), latex=r"(\log \hat{p}_{#1})")
def mean_log(k: Natural, p: Weights, N: Size, i: Natural):
    """log p̂ₖ, the mean logarithm of the k-th entries."""
    return Sum(log(p[i, k]), (i, 1, N)) / N


def expanded(alpha, p, N, K, k):
    over = (k, 1, K)
    normaliser = log(gamma(Sum(alpha[k], over))) - Sum(log(gamma(alpha[k])), over)
    return N * (normaliser + Sum((alpha[k] - 1) * mean_log(k, p, N), over))


@derivation(
    note.at(
        385, r"log\prod_i \frac{\Gamma(\sum_k \alpha_k)}{\prod_k \Gamma(\alpha_k)}\prod_k p_{ik}^{\alpha_k-1}"
    )
)
def log_likelihood_expanded(alpha: Weights, p: Weights, N: Size, K: Size, k: Natural) -> Calc:
    """The logarithm turns the products into sums."""
    return calc(log_likelihood(alpha, p, N, K)).eq(expanded(alpha, p, N, K, k))


@derivation(note.at(385, r"\log \Gamma(\sum_k a_k)-\sum_k \log \Gamma(\alpha_k)+\sum_k(a_k-1)\log \hat{p}_k"))
def letters_in_the_expansion():
    """The parameters in the expanded log-likelihood."""
    return slip(
        printed=r"\log \Gamma(\sum_k a_k)-\sum_k \log \Gamma(\alpha_k)+\sum_k(a_k-1)\log \hat{p}_k",
        corrected=r"\log \Gamma(\sum_k \alpha_k)-\sum_k \log \Gamma(\alpha_k)"
        r"+\sum_k(\alpha_k-1)\log \hat{p}_k",
        why="The parameters are α, not a, in two places.",
    )


@derivation(note.at(387, "梯度下降法", fix="梯度上升法"))
def direction_of_the_search():
    """The method that maximises F."""
    return slip(why="The log-likelihood is to be maximised, so the search ascends its gradient.")


@derivation(note.at(389, r"N(\Psi(\sum_k \alpha_k)-\Psi(\alpha_k)+\log \hat{p}_k)"))
def gradient(alpha: Weights, p: Weights, j: Size, N: Size, K: Size, k: Natural) -> Calc:
    """The derivative of the log-likelihood in one parameter."""
    total = Sum(alpha[k], (k, 1, K))
    return (
        calc(Derivative(log_likelihood(alpha, p, N, K), alpha[j]))
        .given(j <= K)
        .eq(
            N * (psi(total) - psi(alpha[j]) + mean_log(j, p, N)),
            by=[logarithmic_derivative(total), logarithmic_derivative(alpha[j])],
        )
    )


@derivation(note.at(389, r"\frac{dF}{d a_k}"))
def variable_of_the_gradient():
    """What F is differentiated in."""
    return slip(
        printed=r"\frac{dF}{d a_k}",
        corrected=r"\frac{\partial F}{\partial \alpha_k}",
        why="The parameter is αₖ, not aₖ.",
    )
