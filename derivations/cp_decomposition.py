"""The canonical decomposition of a tensor, and its unfoldings."""

from verify.derive import Calc, Family, Matrix, PositiveInteger, Slip, calc, definition, derivation, slip

from .notes import math_knowledge

Index = PositiveInteger
First, Second, Third = Matrix("L", "R"), Matrix("M", "R"), Matrix("N", "R")
ENTRY = r"\sum_{r=1}^R A_{ir} B_{jr} C_{kr}"


@definition(math_knowledge.at(57, r"X\approx \sum_{r=1}^R a_r\otimes b_r \otimes c_r"))
def cp_decomposition() -> str:
    """A tensor as a sum of R outer products."""
    return r"X \approx \sum_{r=1}^R a_r \otimes b_r \otimes c_r"


@derivation(math_knowledge.at(57, r"X_{ijk}\approx \sum_{r=1}^R a_{ij}b_{jr}c_{kr}"))
def entry_of_the_tensor() -> Slip:
    """An entry of the decomposition."""
    return slip(
        printed=r"X_{ijk}\approx \sum_{r=1}^R a_{ij}b_{jr}c_{kr}",
        corrected=r"X_{ijk}\approx \sum_{r=1}^R a_{ir}b_{jr}c_{kr}",
        why="Entry i of the vector a_r is a_{ir}. As printed, the first factor does not depend on r.",
    )


@derivation(math_knowledge.at(59, "每一组成项对应的张量秩为1"))
def outer_product_has_rank_one(
    a: Family(), b: Family(), c: Family(), i: Index, j: Index, k: Index, p: Index, q: Index, s: Index
) -> Calc:
    """An outer product has rank 1: every 2 × 2 minor of its unfolding vanishes."""
    return calc(
        r"\det \begin{pmatrix} a_i b_j c_k & a_i b_q c_s \\ a_p b_j c_k & a_p b_q c_s \end{pmatrix}"
    ).eq(0)


@definition(math_knowledge.at(61, r"A=[a_1,a_2,\dots,a_R],B=[b_1,b_2,\dots,b_R],C=[c_1,c_2,\dots,c_R]"))
def factor_matrices() -> str:
    """The vectors of each mode are the columns of its factor matrix."""
    return r"A = [a_1, \dots, a_R], \quad B = [b_1, \dots, b_R], \quad C = [c_1, \dots, c_R]"


@definition(math_knowledge.at(65, r"A\odot B=[a_1\otimes b_1, a_2 \otimes b_2, \dots, a_k\otimes b_k]"))
def khatri_rao(A: First, B: Second, i: Index, j: Index, r: Index) -> Calc:
    """The Khatri–Rao product: column r is the Kronecker product of the two columns r."""
    return calc(r"(\operatorname{khatri}(A, B))_{j + (i - 1) M, r}").eq("A_{ir} B_{jr}")


def unfolding(own: str, row: str, slow: str, fast: str, column: str) -> Calc:
    """The entry of an unfolding that holds X_ijk."""
    product = rf"\operatorname{{khatri}}({slow}, {fast})"
    return (
        calc(f"({own} {product}^T)_{{{row}, {column}}}")
        .eq(rf"\sum_{{r=1}}^R {own}_{{{row} r}} ({product})_{{{column}, r}}")
        .eq(ENTRY)
    )


@derivation(math_knowledge.at(63, r"X_{(1)}\approx A(C\odot B)^T"))
def first_unfolding(A: First, B: Second, C: Third, i: Index, j: Index, k: Index) -> Calc:
    """A(C ⊙ B)ᵀ has X_ijk in row i and column j + (k − 1)M."""
    return unfolding("A", "i", "C", "B", "j + (k - 1) M")


@derivation(math_knowledge.at(63, r"X_{(2)}\approx B(C\odot A)^T"))
def second_unfolding(A: First, B: Second, C: Third, i: Index, j: Index, k: Index) -> Calc:
    """B(C ⊙ A)ᵀ has X_ijk in row j and column i + (k − 1)L."""
    return unfolding("B", "j", "C", "A", "i + (k - 1) L")


@derivation(math_knowledge.at(63, r"X_{(3)}\approx C(B\odot A)^T"))
def third_unfolding(A: First, B: Second, C: Third, i: Index, j: Index, k: Index) -> Calc:
    """C(B ⊙ A)ᵀ has X_ijk in row k and column i + (j − 1)L."""
    return unfolding("C", "k", "B", "A", "i + (j - 1) L")
