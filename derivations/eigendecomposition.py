"""Eigenvalues and eigenvectors of a square matrix."""

from verify.derive import Calc, Matrix, Vector, calc, definition, derivation, fact

from .notes import formula_derivations, math_knowledge

Square = Matrix("n", "n")
# The unit eigenvectors of A as columns, and its eigenvalues in ascending order on a diagonal.
VECTORS, VALUES = r"\operatorname{eigvec}(A)", r"\operatorname{eigval}(A)"


@definition(formula_derivations.at(137, r"Av=\lambda v"))
def eigenpair(A: Square, v: Vector("n")) -> str:
    """An eigenvalue and its eigenvector."""
    return r"A v = \lambda v, \quad v \ne 0"


@definition()
def eigenvector_matrix(A: Square) -> Calc:
    """Av = λv for every column at once."""
    return calc(f"A {VECTORS}").eq(f"{VECTORS} {VALUES}")


@fact()
def spectral_theorem(A: Square) -> Calc:
    """The unit eigenvectors of a real symmetric matrix can be chosen to form an orthogonal matrix."""
    return calc(f"{VECTORS}^T").eq(f"{VECTORS}^{{-1}}").given("A symmetric")


@derivation(math_knowledge.at(15, "W^TW=I", fix=r"W^TW=I\ (A=A^T)"))
def orthonormal_eigenvectors(A: Square, W: Square) -> Calc:
    """WᵀW = I for the matrix W of unit eigenvectors."""
    return (
        calc("W^T W")
        .given(f"W = {VECTORS}")
        .eq("W^{-1} W", by=spectral_theorem())
        .eq("I")
        .needs(
            "A symmetric",
            named="A is symmetric",
            why="The eigenvectors of a matrix that is not symmetric need not be orthogonal.",
        )
    )


@derivation(math_knowledge.at(13, r"A=W\sum W^T", fix=r"A=W\sum W^T\quad(A\text{为实对称矩阵})"))
def orthogonal_diagonalisation(A: Square, W: Square, Sigma: Square) -> Calc:
    """A = WΣWᵀ, for the unit eigenvectors W and the eigenvalues Σ."""
    return (
        calc("A")
        .given(f"W = {VECTORS}", rf"\Sigma = {VALUES}")
        .eq(r"W \Sigma W^{-1}", by=eigenvector_matrix())
        .eq(r"W \Sigma W^T", by=spectral_theorem())
        .needs(
            "A symmetric",
            named="A is symmetric",
            why="The note says this of every square matrix, but WΣWᵀ is always symmetric.",
        )
    )


@derivation(formula_derivations.at(140, r"A=Q\sum Q^{-1}", fix=r"A=Q\sum Q^{-1}\quad(A\text{可对角化})"))
def diagonalisation(A: Square, Q: Square, Sigma: Matrix("n", "n", "diagonal")) -> Calc:
    """A = QΣQ⁻¹, where the columns of Q are eigenvectors."""
    return (
        calc("A")
        .eq("A Q Q^{-1}")
        .eq(r"Q \Sigma Q^{-1}")
        .given(r"A Q = Q \Sigma")
        .needs(
            "Q invertible",
            named="A is diagonalisable, so that Q is invertible",
            why="A shear such as [[1, 1], [0, 1]] has one eigenvector only, so no Q has an inverse.",
            example=[
                "n = 2",
                r"A = \begin{pmatrix} 1 & 1 \\ 0 & 1 \end{pmatrix}",
                r"Q = \begin{pmatrix} 1 & 1 \\ 0 & 0 \end{pmatrix}",
                r"\Sigma = I",
            ],
        )
    )
