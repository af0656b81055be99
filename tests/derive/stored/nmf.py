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
            example=["k = 1", "n = 2", "m = 2", r"V = \begin{pmatrix} 1 & 0 \\ 0 & 1 \end{pmatrix}"],
        )
    )


@definition(math_knowledge.at(41, "$V$：数据矩阵", to=45))
def coordinates(W: Basis, H: Coefficients, i: PositiveInteger, j: PositiveInteger) -> Calc:
    """Column j of WH combines the basis vectors in W, with column j of H as its coordinates."""
    return calc("(W H)_{ij}").eq(r"\sum_{r=1}^k W_{ir} H_{rj}")


NEW = r"H_{\mathrm{new}}"


def loss_after_updating(coefficients: str) -> Calc:
    """The loss does not rise when H is updated, and W is updated from `coefficients`."""
    basis = rf"W \odot ((V {coefficients}^T) \oslash (W {coefficients} {coefficients}^T))"
    return (
        calc(rf"\|V - ({basis}) {NEW}\|_F^2")
        .le(r"\|V - W H\|_F^2")
        .given(rf"{NEW} = H \odot ((W^T V) \oslash (W^T W H))", *POSITIVE)
    )


@derivation(
    math_knowledge.at(
        51, r"W_{ij}^{k+1}=W_{ij}^k\frac{(V\cdot{H^k}^T)_{ij}}{(W^k\cdot H^k\cdot{H^k}^T)_{ij}}"
    )
)
def multiplicative_updates(V: Data, W: Basis, H: Coefficients, H_new: Coefficients) -> Calc:
    """An iteration must not raise the loss. The bracket is the new W; ⊙ and ⊘ work entry by entry."""
    return erratum(
        printed=loss_after_updating("H").given(
            "n = 1", "m = 1", "k = 1", "V_{ij} = 4", "W_{ij} = 1", "H_{ij} = 1"
        ),
        corrected=loss_after_updating(NEW),
        why="Both updates are printed from the old factors, and together they overshoot: for V = 4, "
        "W and H go 1, 4, 1, 4, … for ever. They must alternate: W is updated from `H^{k+1}`, not `H^k`.",
    )
