"""The singular value decomposition, and how it is found from AᵀA and AAᵀ."""

from verify.derive import Calc, Matrix, PositiveInteger, Slip, calc, definition, derivation, fact, slip

from .notes import formula_derivations, math_knowledge

Rectangular = Matrix("m", "n")
Left = Matrix("m", "m", "orthogonal")
Singular = Matrix("m", "n", "diagonal")
Right = Matrix("n", "n", "orthogonal")
SVD = r"A = U \Sigma V^T"


@fact(math_knowledge.at(17, r"A=U\sum V^T"), formula_derivations.at(144, r"A=U\sum V^T"))
def svd_exists(A: Rectangular) -> Calc:
    """Every real matrix is UΣVᵀ, with Σ diagonal."""
    return calc("A").eq(r"\operatorname{svdU}(A) \operatorname{svdS}(A) \operatorname{svdV}(A)^T")


@fact(math_knowledge.at(19, "U^TU=I"), formula_derivations.at(153, "U^{T}U=I"))
def left_vectors_are_orthonormal(A: Rectangular) -> Calc:
    """UᵀU = I."""
    return calc(r"\operatorname{svdU}(A)^T \operatorname{svdU}(A)").eq("I")


@fact(math_knowledge.at(19, "V^TV=I"))
def right_vectors_are_orthonormal(A: Rectangular) -> Calc:
    """VᵀV = I."""
    return calc(r"\operatorname{svdV}(A)^T \operatorname{svdV}(A)").eq("I")


@definition(math_knowledge.at(25, "将所有的$v$组成$V$，将$v$称为右奇异向量"))
def right_singular_vectors() -> str:
    """The right singular vectors are the columns of V."""
    return r"V = [v_1, \dots, v_n]"


@derivation(formula_derivations.at(151, r"A^T=V{\sum }^T{U}^T"))
def transposed(A: Rectangular, U: Left, Sigma: Singular, V: Right) -> Calc:
    """Aᵀ = VΣᵀUᵀ."""
    return calc("A^T").eq(r"(U \Sigma V^T)^T").eq(r"V \Sigma^T U^T").given(SVD)


@derivation()
def gram_matrix(A: Rectangular, U: Left, Sigma: Singular, V: Right) -> Calc:
    """AᵀA = VΣᵀΣVᵀ."""
    return (
        calc("A^T A")
        .eq(
            r"V \Sigma^T U^T U \Sigma V^T",
            at=formula_derivations.at(152, r"A^{T}A=V{\sum }^T{U}^{T}U\sum V^T"),
        )
        .eq(r"V \Sigma^T \Sigma V^T")
        .given(SVD)
    )


NOT_SQUARE = "Σ is m × n, so it has no square unless m = n. In general write ΣᵀΣ."


@derivation(
    formula_derivations.at(
        153, r"{\sum }^T\sum ={\sum }^2", fix=r"{\sum }^T\sum =diag({\sigma }_1^2,...,{\sigma }_n^2)"
    )
)
def square_of_sigma(Sigma: Singular) -> Calc:
    """ΣᵀΣ = Σ²."""
    return calc(r"\Sigma^T \Sigma").eq(r"\Sigma^2").needs("m = n", why=NOT_SQUARE)


@derivation(
    formula_derivations.at(
        152,
        r"V{\sum }^T{U}^{T}U\sum V^T=V{\sum }^2{V}^T",
        fix=r"V{\sum }^T{U}^{T}U\sum V^T=V{\sum }^T\sum {V}^T",
    )
)
def gram_matrix_with_square(U: Left, Sigma: Singular, V: Right) -> Calc:
    """VΣᵀUᵀUΣVᵀ = VΣ²Vᵀ."""
    return calc(r"V \Sigma^T U^T U \Sigma V^T").eq(r"V \Sigma^2 V^T").needs("m = n", why=NOT_SQUARE)


@derivation(math_knowledge.at(31, "奇异值矩阵的平方等于特征值矩阵", fix="奇异值的平方等于特征值"))
def eigenvalue_matrix(A: Rectangular, U: Left, Sigma: Singular, V: Right) -> Calc:
    """The eigenvalue matrix VᵀAᵀAV of AᵀA is the square of Σ."""
    return calc("V^T A^T A V").eq(r"\Sigma^2").given(SVD).needs("m = n", why=NOT_SQUARE)


@derivation(
    math_knowledge.at(23, r"(A^TA)v_i=\lambda_iv_i"),
    formula_derivations.at(148, r"(A^{T}A)v_i={\lambda }_i{v}_i"),
)
def right_eigenvectors(
    A: Rectangular, U: Left, Sigma: Singular, V: Right, i: PositiveInteger, k: PositiveInteger
) -> Calc:
    """Column i of V is an eigenvector of AᵀA, with eigenvalue λᵢ = (ΣᵀΣ)ᵢᵢ. This is its entry k."""
    return (
        calc("(A^T A V)_{ki}").eq(r"(V \Sigma^T \Sigma)_{ki}").eq(r"(\Sigma^T \Sigma)_{ii} V_{ki}").given(SVD)
    )


@derivation(
    math_knowledge.at(27, r"(AA^T)u_i=\lambda_iu_i"),
    formula_derivations.at(149, r"(A{A}^T)u_i={\lambda }_i{u}_i"),
)
def left_eigenvectors(
    A: Rectangular, U: Left, Sigma: Singular, V: Right, i: PositiveInteger, k: PositiveInteger
) -> Calc:
    """Column i of U is an eigenvector of AAᵀ, with the same eigenvalue for i ≤ min(m, n)."""
    return (
        calc("(A A^T U)_{ki}")
        .eq(r"(U \Sigma \Sigma^T)_{ki}")
        .eq(r"(\Sigma \Sigma^T)_{ii} U_{ki}")
        .eq(r"(\Sigma^T \Sigma)_{ii} U_{ki}")
        .given(SVD)
    )


@derivation(formula_derivations.at(156, "且奇异值和特征值得关系如下"))
def singular_values(A: Rectangular, U: Left, Sigma: Singular, V: Right, i: PositiveInteger) -> Calc:
    """λᵢ = σᵢ²."""
    return calc("(V^T A^T A V)_{ii}").eq(r"(\Sigma^T \Sigma)_{ii}").eq(r"\Sigma_{ii}^2").given(SVD)


# The way back, from eigenvectors to the SVD, for A of full column rank, with the n columns of U that count.
# Some SVD QΣVᵀ exists, and AᵀA gives its V and Σ. The eigenvectors U of AAᵀ have any signs S.
Tall, Columns = Matrix("m", "n"), Matrix("m", "n", "orthonormal columns")
Roots = Matrix("n", "n", "diagonal", "positive definite")
Signs = Matrix("n", "n", "diagonal", "orthogonal")
EIGENVECTORS = r"A = Q \Sigma V^T", r"U = A V \Sigma^{-1} S"


@derivation
def signed_vectors_are_orthonormal(A: Tall, Q: Columns, U: Tall, S: Signs, Sigma: Roots, V: Right) -> Calc:
    """The vectors uᵢ = ±A vᵢ / σᵢ are orthonormal, whatever their signs."""
    return calc("U^T U").eq("I").given(*EIGENVECTORS)


@derivation
def signed_vectors_are_eigenvectors(A: Tall, Q: Columns, U: Tall, S: Signs, Sigma: Roots, V: Right) -> Calc:
    """They are eigenvectors of AAᵀ, with the eigenvalues σᵢ², whatever their signs."""
    return calc("A A^T U").eq(r"A V \Sigma S").eq(r"U \Sigma^2").given(*EIGENVECTORS)


@derivation(
    math_knowledge.at(
        29, "将所有的$u$组成$U$", fix=r"取$u_i=Av_i/\sigma_i$（$\sigma_i>0$），将所有的$u$组成$U$"
    ),
    formula_derivations.at(
        155,
        "$A{A}^T$特征向量组成的矩阵就是SVD中的U矩阵",
        fix=r"$A{A}^T$的特征向量$u_i=Av_i/{\sigma }_i$组成的矩阵就是SVD中的U矩阵",
    ),
)
def eigenvectors_give_the_svd(A: Tall, Q: Columns, U: Tall, S: Signs, Sigma: Roots, V: Right) -> Calc:
    """Eigenvectors V of AᵀA and U of AAᵀ, found apart, give A back. S holds their free signs."""
    return (
        calc(r"U \Sigma V^T")
        .eq("A V S V^T")
        .eq("A")
        .given(*EIGENVECTORS)
        .needs(
            "S = I",
            named="each uᵢ has the sign of A vᵢ",
            why="An eigenvector of AAᵀ stays one when its sign changes, but UΣVᵀ does not stay A.",
        )
    )


@derivation(
    formula_derivations.at(
        145, "A是一个mn的矩阵，U是mm的方阵", fix=r"A是一个$m\ast n$的矩阵，U是$m\ast m$的方阵"
    )
)
def sizes_without_their_signs() -> Slip:
    """The sizes of A and U."""
    return slip(why="The two signs of multiplication are lost, as Markdown does to a pair of asterisks.")


@derivation(math_knowledge.at(31, "A^TT"))
def second_gram_matrix() -> Slip:
    """The name of the second Gram matrix."""
    return slip(printed="A^TT", corrected="A^TA", why="There is no matrix T.")


@derivation(formula_derivations.at(157, r"{\sigma }^i=\sqrt{{\lambda }^i}"))
def index_of_a_singular_value() -> Slip:
    """The index of σ and λ."""
    return slip(
        printed=r"{\sigma }^i=\sqrt{{\lambda }^i}",
        corrected=r"{\sigma }_i=\sqrt{{\lambda }_i}",
        why="The index is printed as a power; the lines before it have a subscript.",
    )
