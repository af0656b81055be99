"""Eigenvalues and eigenvectors of a square matrix."""

from verify.derive import Calc, Matrix, Real, Vector, calc, definition, derivation, fact

from .notes import formula_derivations, math_knowledge

Square = Matrix("n", "n")
# The unit eigenvectors of A as columns, and its eigenvalues in ascending order on a diagonal.
W, VALUES = r"\operatorname{eigvec}(A)", r"\operatorname{eigval}(A)"


@definition(formula_derivations.at(137, r"Av=\lambda v"))
def eigenpair(A: Square, v: Vector("n")) -> str:
    """An eigenvalue and its eigenvector."""
    return r"A v = \lambda v, \quad v \ne 0"


@definition()
def eigenvector_matrix(A: Square) -> Calc:
    """Av = λv for every column at once."""
    return calc(f"A {W}").eq(f"{W} {VALUES}")


@fact()
def spectral_theorem(A: Square) -> Calc:
    """The unit eigenvectors of a real symmetric matrix can be chosen to form an orthogonal matrix."""
    return calc(f"{W}^T").eq(f"{W}^{{-1}}").given("A symmetric")


@derivation(math_knowledge.at(15, "W^TW=I"))
def orthonormal_eigenvectors(A: Square) -> Calc:
    """WᵀW = I for the matrix W of unit eigenvectors."""
    return (
        calc(f"{W}^T {W}")
        .eq(f"{W}^{{-1}} {W}", by=spectral_theorem())
        .eq("I")
        .needs(
            "A symmetric", why="The eigenvectors of a matrix that is not symmetric need not be orthogonal."
        )
    )


@derivation(math_knowledge.at(13, r"A=W\sum W^T"))
def orthogonal_diagonalisation(A: Square) -> Calc:
    """A = WΣWᵀ."""
    return (
        calc("A")
        .eq(f"{W} {VALUES} {W}^{{-1}}", by=eigenvector_matrix())
        .eq(f"{W} {VALUES} {W}^T", by=spectral_theorem())
        .needs("A symmetric", why="The note says this of every square matrix, but WΣWᵀ is always symmetric.")
    )


@derivation()
def diagonalisation(
    A: Square, Q: Matrix("n", "n", "invertible"), Sigma: Matrix("n", "n", "diagonal")
) -> Calc:
    """A = QΣQ⁻¹ when the eigenvectors in Q are a basis."""
    return calc("A").eq("A Q Q^{-1}").eq(r"Q \Sigma Q^{-1}").given(r"A Q = Q \Sigma")


@derivation(formula_derivations.at(140, r"A=Q\sum Q^{-1}"))
def defective_matrix(a: Real, b: Real, A: Matrix(2, 2), Q: Matrix(2, 2), Sigma: Matrix(2, 2)) -> Calc:
    """A = QΣQ⁻¹ for a shear, with the pseudo-inverse standing in where Q has no inverse."""
    return (
        calc("A")
        .eq(r"Q \Sigma \operatorname{pinv}(Q)")
        .given(
            r"A = \begin{pmatrix} a & 1 \\ 0 & b \end{pmatrix}",
            r"Q = \begin{pmatrix} 1 & 1 \\ 0 & b - a \end{pmatrix}",
            r"\Sigma = \begin{pmatrix} a & 0 \\ 0 & b \end{pmatrix}",
        )
        .needs(
            "Q invertible",
            named="A is diagonalisable, so that Q is invertible",
            why="At a = b the shear has one eigenvector only, and no Q brings it to diagonal form.",
        )
    )
