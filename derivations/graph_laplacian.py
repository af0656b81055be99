"""The Laplacian of an undirected graph. Edges may have weights; in a simple graph each weight is 1."""

from verify.derive import (
    Calc,
    Matrix,
    Positive,
    PositiveInteger,
    Vector,
    calc,
    definition,
    derivation,
    erratum,
    fact,
)

from .notes import math_knowledge

Adjacency = Matrix("n", "n", "symmetric")
Square = Matrix("n", "n")
Vertex = PositiveInteger
GRAPH = r"A_{pq} \ge 0", "A_{pp} = 0", r"D = \operatorname{diag}(A 1_n)", "L = D - A"
EDGE = r"i \ne j", "A_{ij} = 1"
NO_EDGE = r"i \ne j", "A_{ij} = 0"
SYMMETRIC = "D^{-1/2} L D^{-1/2}"
RANDOM_WALK = "D^{-1} L"


def degree(vertex: str) -> str:
    return rf"\sum_{{k=1}}^n A_{{{vertex} k}}"


@definition(math_knowledge.at(71, "L=D-A"))
def laplacian(A: Adjacency, D: Square, L: Square) -> Calc:
    """The degree matrix less the adjacency matrix."""
    return calc("L").eq("D - A")


@derivation(math_knowledge.at(73, "如果$i=j$，则元素为该节点的度"))
def diagonal_entry(A: Adjacency, D: Square, L: Square, i: Vertex) -> Calc:
    """Lᵢᵢ is the degree of vertex i."""
    return calc("L_{ii}").eq("D_{ii} - A_{ii}").eq(degree("i")).given(*GRAPH)


@derivation(math_knowledge.at(73, "其余为0"))
def entry_without_an_edge(A: Adjacency, D: Square, L: Square, i: Vertex, j: Vertex) -> Calc:
    """Lᵢⱼ = 0 for two vertices that are not adjacent."""
    return calc("L_{ij}").eq(0).given(*GRAPH, *NO_EDGE)


@derivation(
    math_knowledge.at(
        73,
        r"如果$i\neq j$且节点$i$和节点$j$相邻，则元素值为1",
        fix=r"如果$i\neq j$且节点$i$和节点$j$相邻，则元素值为-1",
    )
)
def entry_at_an_edge(A: Adjacency, D: Square, L: Square, i: Vertex, j: Vertex) -> Calc:
    """Lᵢⱼ for two adjacent vertices."""
    why = "The adjacency matrix is subtracted, so an edge gives −1. With +1 the rows could not sum to 0."
    return calc("L_{ij}").erratum(printed=1, corrected=-1, why=why).given(*GRAPH, *EDGE)


@derivation(math_knowledge.at(77, "$L$是对称的"))
def symmetric(A: Adjacency, D: Square, L: Square) -> Calc:
    """L is symmetric."""
    return calc("L^T").eq("D^T - A^T").eq("L").given(*GRAPH)


@derivation(math_knowledge.at(78, "$L$是半正定的"))
def positive_semidefinite(A: Adjacency, D: Square, L: Square, x: Vector("n")) -> Calc:
    """L is positive semidefinite: its quadratic form is a sum of squares over the edges."""
    return (
        calc("x^T L x").eq(r"\frac{1}{2} \sum_{i=1}^n \sum_{j=1}^n A_{ij} (x_i - x_j)^2").ge(0).given(*GRAPH)
    )


@derivation(math_knowledge.at(80, "$L$的每一行和列总和为0"))
def row_sums(A: Adjacency, D: Square, L: Square) -> Calc:
    """Every row of L sums to 0."""
    return calc("L 1_n").eq("D 1_n - A 1_n").eq(0).given(*GRAPH)


@derivation(math_knowledge.at(80, "$L$的每一行和列总和为0"))
def column_sums(A: Adjacency, D: Square, L: Square) -> Calc:
    """Every column of L sums to 0."""
    return calc("1_n^T L").eq("(L 1_n)^T").eq(0).given(*GRAPH)


@fact()
def singular_if_rows_sum_to_zero(L: Square) -> Calc:
    """A matrix that sends a non-zero vector to 0 has determinant 0."""
    return calc(r"\det(L)").eq(0).given("L 1_n = 0")


@derivation()
def singular(A: Adjacency, D: Square, L: Square) -> Calc:
    """L has no inverse."""
    return calc(r"\det(L)").eq(0, by=singular_if_rows_sum_to_zero()).given(*GRAPH)


@derivation(
    math_knowledge.at(
        79,
        "$L$是一个$M$矩阵（自身的逆矩阵为一个非负矩阵）",
        fix=r"$L$是一个奇异的$M$矩阵（对任意$\epsilon>0$，$L+\epsilon I$的逆矩阵为一个非负矩阵）",
    )
)
def inverse_is_nonnegative(A: Adjacency, D: Square, L: Square, epsilon: Positive) -> Calc:
    """That the inverse of L has no negative entry, with the pseudo-inverse standing in for it."""
    return erratum(
        printed=calc(r"\operatorname{pinv}(L)").ge(0).given(*GRAPH),
        corrected=calc(r"(L + \epsilon I)^{-1}").ge(0).given(*GRAPH),
        why="The rows of L sum to 0, so L has no inverse, and even its pseudo-inverse has negative entries. "
        "L is a singular M-matrix: it is L + εI, for any ε > 0, whose inverse is non-negative.",
    )


ISOLATED = {
    "named": "no vertex is isolated, so that D is invertible",
    "why": "The note allows degree 0. D then has no inverse, and the diagonal entry is 0, not the 1 of I.",
    "example": ["n = 2", "A_{pq} = 0"],
}


NORMALISED = r"D^{-\frac{1}{2}}LD^{-\frac{1}{2}}=I-D^{-\frac{1}{2}}AD^{-\frac{1}{2}}"


@derivation(math_knowledge.at(84, NORMALISED, fix=NORMALISED + r"\quad(\text{无孤立节点})"))
def symmetric_normalisation(A: Adjacency, D: Square, L: Square) -> Calc:
    """The symmetric normalised Laplacian, with the pseudo-inverse where D has no inverse."""
    root = r"\operatorname{pinv}(D^{1/2})"
    return (
        calc(f"{root} L {root}")
        .eq(f"{root} D {root} - {root} A {root}")
        .eq(f"I - {root} A {root}")
        .given(*GRAPH)
        .needs("D invertible", **ISOLATED)
    )


@derivation(math_knowledge.at(90, "D^{-1}L=I-D^{-1}A", fix=r"D^{-1}L=I-D^{-1}A\quad(\text{无孤立节点})"))
def random_walk_normalisation(A: Adjacency, D: Square, L: Square) -> Calc:
    """The random-walk normalised Laplacian."""
    inverse = "D^{-1}"
    return (
        calc(f"{inverse} L")
        .eq(f"{inverse} D - {inverse} A")
        .eq(f"I - {inverse} A")
        .given(*GRAPH)
        .needs("D invertible", **ISOLATED)
    )


@derivation(math_knowledge.at(86, "如果$i=j$且度不为0，则元素为1"))
def symmetric_diagonal(A: Adjacency, D: Square, L: Square, i: Vertex) -> Calc:
    """The symmetric normalised Laplacian has 1 on its diagonal."""
    return calc(f"({SYMMETRIC})_{{ii}}").eq(1).given(*GRAPH)


@derivation(math_knowledge.at(86, r"-\frac{1}{\sqrt{deg(v_i)deg(v_j)}}"))
def symmetric_entry(A: Adjacency, D: Square, L: Square, i: Vertex, j: Vertex) -> Calc:
    """Off its diagonal it has −1/√(deg i · deg j) at an edge, and 0 elsewhere."""
    entry = rf"-\frac{{A_{{ij}}}}{{\sqrt{{{degree('i')}}} \sqrt{{{degree('j')}}}}}"
    return calc(f"({SYMMETRIC})_{{ij}}").eq(entry).given(*GRAPH, r"i \ne j")


@derivation(math_knowledge.at(92, "如果$i=j$且度不为0，则元素为1"))
def random_walk_diagonal(A: Adjacency, D: Square, L: Square, i: Vertex) -> Calc:
    """The random-walk Laplacian has 1 on its diagonal."""
    return calc(f"({RANDOM_WALK})_{{ii}}").eq(1).given(*GRAPH)


@derivation(math_knowledge.at(92, r"-\frac{1}{deg(v_i)}"))
def random_walk_entry(A: Adjacency, D: Square, L: Square, i: Vertex, j: Vertex) -> Calc:
    """Off its diagonal it has −1/deg i at an edge, and 0 elsewhere."""
    return (
        calc(f"({RANDOM_WALK})_{{ij}}").eq(rf"-\frac{{A_{{ij}}}}{{{degree('i')}}}").given(*GRAPH, r"i \ne j")
    )
