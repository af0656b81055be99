"""Random matrix expressions: the prover and the models must never contradict each other, or NumPy."""

import numpy
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import verify
from verify.elaborate.formulas import read_formula
from verify.symbolic.matrices import prove_matrix_claim

ASSUME = [
    r"A \in \mathbb{R}^{n \times n}",
    r"x \in \mathbb{R}^n",
    "S symmetric",
    "Q orthogonal",
    "D diagonal",
]
ASSUME += [rf"{name} \in \mathbb{{R}}^{{n \times n}}" for name in "SQD"]
random = numpy.random.default_rng(0)
A, B, x = random.normal(size=(4, 4)), random.normal(size=(4, 4)), random.normal(size=(4, 1))
LEAVES = {
    "A": A,
    "S": B + B.T,
    "Q": numpy.linalg.qr(B)[0],
    "D": numpy.diag(random.normal(size=4)),
    "I": numpy.eye(4),
    "(x x^T)": x @ x.T,
}


def grown(parts):
    pairs = st.tuples(parts, parts)
    return st.one_of(
        pairs.map(lambda p: (f"({p[0][0]} {p[1][0]})", p[0][1] @ p[1][1])),
        pairs.map(lambda p: (f"({p[0][0]} + {p[1][0]})", p[0][1] + p[1][1])),
        pairs.map(
            lambda p: (rf"(\operatorname{{tr}}({p[0][0]} A) {p[1][0]})", (p[0][1] @ A).trace() * p[1][1])
        ),
        parts.map(lambda p: (f"({p[0]}^T)", p[1].T)),
        parts.map(lambda p: (f"((A + 3 {p[0]})^{{-1}})", numpy.linalg.inv(A + 3 * p[1]))),
    )


matrices = st.recursive(st.sampled_from(list(LEAVES.items())), grown, max_leaves=3)
CLAIMS = [
    ("{0} {1} = {1} {0}", lambda p, q: (p @ q, q @ p)),
    ("({0} {1})^T = {1} {0}", lambda p, q: ((p @ q).T, q @ p)),
    ("({0} {1})^T = {1}^T {0}^T", lambda p, q: ((p @ q).T, q.T @ p.T)),
    ("x^T {0} {1} x = x^T {1} {0} x", lambda p, q: (x.T @ p @ q @ x, x.T @ q @ p @ x)),
    (
        r"\operatorname{{tr}}({0} A {1}) = \operatorname{{tr}}({1} A {0})",
        lambda p, q: ((p @ A @ q).trace(), (q @ A @ p).trace()),
    ),
]


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(matrices, matrices, st.sampled_from(CLAIMS))
def test_verdicts_agree_with_floating_point(first, second, claim):
    latex = claim[0].format(first[0], second[0])
    true = numpy.allclose(*claim[1](first[1], second[1]))
    assert verify.check(latex, assume=ASSUME).verdict in (("proved", "tested") if true else ("refuted",))
    assert true or prove_matrix_claim(read_formula(latex, ASSUME).steps[0]) is None


@pytest.mark.parametrize(
    ("latex", "entries", "holds"),
    [
        ("A^T = A", r"A_{ij} = 0, i \ne j", True),
        ("A^T = A", "A_{ij} = 0, i > j", False),
        (r"\operatorname{tr} A = 0", r"A_{ij} = 0, i \ne j", False),
        (r"\operatorname{tr} A \ge 0", r"A_{ij} \ge 0, i < j", False),
        ("A^T = A", r"A_{ij} = A_{ji}; i, j = 1, \dots, n", True),
        ("A^T = A", "A_{ij} > 0", False),
        ("A = 0", "A_{ij} = 0, i even", False),
        ("B_1^T = B_1", r"B_k \in \mathbb{R}^{n \times n}, B_k symmetric, k > 1", False),
        ("A^T = A", "A hermitian", False),
        (r"(u + v)^T u = u^T u", "u, v orthogonal", True),
    ],
)
def test_an_assumption_says_no_more_than_it_does(latex, entries, holds):
    assert (verify.check(latex, [ASSUME[0], entries]).verdict in ("proved", "tested")) == holds
