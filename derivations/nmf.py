"""Non-negative matrix factorisation, and its multiplicative updates."""

from verify.derive import Calc, Matrix, PositiveInteger, calc, definition, derivation, erratum, fact

from .notes import math_knowledge

Data, Basis, Coefficients = Matrix("n", "m"), Matrix("n", "k"), Matrix("k", "m")
POSITIVE = "V_{ij} > 0", "W_{ij} > 0", "H_{ij} > 0"


@fact()
def rank_of_a_product(W: Basis, H: Coefficients) -> Calc:
    """The columns of WH lie in the span of the k columns of W."""
    return calc(r"\operatorname{rank}(W H)").le("k")


@derivation(
    math_knowledge.at(37, "满足$V=W*H$"),
    math_knowledge.at(39, r"V_{n\times m}=W_{n\times k}\cdot H_{k \times m}"),
)
def exact_factorisation(V: Data, W: Basis, H: Coefficients) -> Calc:
    """If every non-negative V were WH, every such V would have rank at most k."""
    return (
        calc(r"\operatorname{rank}(V)")
        .eq(r"\operatorname{rank}(W H)")
        .le("k", by=rank_of_a_product())
        .given(r"V_{ij} \ge 0", r"W_{ij} \ge 0", r"H_{ij} \ge 0")
        .needs(
            "V = W H",
            named="k is at least the non-negative rank of V",
            why="With k small enough to reduce the dimension, most V have no exact factors. Write V ≈ WH.",
        )
    )


@definition(math_knowledge.at(41, "$V$：数据矩阵", to=45))
def coordinates(W: Basis, H: Coefficients, i: PositiveInteger, j: PositiveInteger) -> Calc:
    """Column j of WH combines the basis vectors in W, with column j of H as its coordinates."""
    return calc("(W H)_{ij}").eq(r"\sum_{r=1}^k W_{ir} H_{rj}")


def loss_after_updating(coefficients: str) -> Calc:
    """The loss does not rise when H becomes G, and W is updated from `coefficients`."""
    basis = rf"W \odot ((V {coefficients}^T) \oslash (W {coefficients} {coefficients}^T))"
    return (
        calc(rf"\|V - ({basis}) G\|_F^2")
        .le(r"\|V - W H\|_F^2")
        .given(r"G = H \odot ((W^T V) \oslash (W^T W H))", *POSITIVE)
    )


@derivation(
    math_knowledge.at(
        51, r"W_{ij}^{k+1}=W_{ij}^k\frac{(V\cdot{H^k}^T)_{ij}}{(W^k\cdot H^k\cdot{H^k}^T)_{ij}}"
    )
)
def multiplicative_updates(V: Data, W: Basis, H: Coefficients, G: Coefficients) -> Calc:
    """An iteration does not raise the loss. G is the updated H."""
    return erratum(
        printed=loss_after_updating("H"),
        corrected=loss_after_updating("G"),
        why="Both updates are printed from the old factors, and together they overshoot. "
        "They must alternate: the update of W takes H^{k+1}, not H^k.",
    )
