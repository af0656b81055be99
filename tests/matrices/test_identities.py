"""Matrix formulas of known truth, through `verify.check`."""

import pytest

import verify


def real(names, *sizes):
    shape = r" \times ".join(sizes)
    return [rf"{name} \in \mathbb{{R}}^{{{shape}}}" for name in names.split()]


def grid(*rows):
    return r"\begin{bmatrix} " + r" \\ ".join(rows) + r" \end{bmatrix}"


SQUARE = real("A B C", "n", "n")
VECTORS = real("x y", "n")
HAT = r"P = X (X^T X)^{-1} X^T"

PROVED = [
    (r"(AB)^T = B^T A^T", []),
    (r"(AB)^{-1} = B^{-1} A^{-1}", SQUARE),
    (r"\operatorname{tr}(ABC) = \operatorname{tr}(BCA)", []),
    (r"\det(cA) = c^n \det(A)", SQUARE),
    (r"|A^{-1} B| = \frac{|B|}{|A|}", SQUARE),
    (r"(y - X\beta)^T (y - X\beta) = y^T y - 2\beta^T X^T y + \beta^T X^T X \beta", []),
    (r"x^T A x = \operatorname{tr}(A x x^T)", []),
    (r"x^T A y = y^T A x", ["A symmetric"]),
    (r"x^T A y = y^T A x", ["A^T = A"]),
    (r"P P = P", [HAT]),
    (r"(I - P)^T (I - P) = I - P", [HAT]),
    (r"\operatorname{tr}(P) = p", [HAT, *real("X", "n", "p")]),
    (r"\|Qx\| = \|x\|", ["Q^T Q = I"]),
    (r"A^3 = A", ["A^2 = A", *SQUARE]),
    (r"A^2 v = \lambda^2 v", [r"A v = \lambda v", *SQUARE, *real("v", "n")]),
    (r"(A + B)^2 = A^2 + 2AB + B^2", ["AB = BA", *SQUARE]),
    (r"A (A + cI)^{-1} = I - c (A + cI)^{-1}", SQUARE),
    (r"S^{-1/2} S S^{-1/2} = I", ["S positive definite"]),
    (r"x^T y = \sum_{i=1}^n x_i y_i", VECTORS),
    (r"\|A\|_F^2 = \sum_{ij} A_{ij}^2", []),
    (r"(AB)_{ij} = \sum_k A_{ik} B_{kj}", SQUARE),
    (r"\nabla_x x^T A x = (A + A^T) x", []),
    (r"\mathbf{a} \cdot (\mathbf{a} \times \mathbf{b}) = 0", []),
    (r"|\vec a + \vec b|^2 = |\vec a|^2 + 2 \vec a \cdot \vec b + |\vec b|^2", []),
    (r"\mathbf{a} \cdot \mathbf{b} = a_1 b_1 + a_2 b_2", []),
    (r"(1, 2, 3) \cdot (2, 0, -1) = -1", []),
    (grid("a & b", "c & d") + r"^{-1} = \frac{1}{ad - bc}" + grid("d & -b", "-c & a"), []),
    (r"x^T S x \ge 0", ["S positive definite"]),
]
CONFIRMED = [
    (r"I_{mn} = I_m \otimes I_n", []),
    (grid(r"\vec a_1 & \cdots & \vec a_n") + r"\vec u = \sum_{i=1}^n u_i \vec a_i", []),
    (grid("x_1^T", r"\vdots", "x_m^T") + "w = " + grid("x_1^T w", r"\vdots", "x_m^T w"), []),
    (r"\frac{d}{dt} e^{At} = A e^{At}", SQUARE),
    (r"\nabla f(x) = 2x", ["f(x) = x^T x"]),
    (r"\frac{\partial}{\partial x_j} (x^T y)^2 = 2 (x^T y) y_j", []),
    (r"A \operatorname{pinv}(A) A = A", []),
    (r"\det \operatorname{diag}(a_1, \dots, a_n) = \prod_{i=1}^n a_i", []),
    (grid("1 & 1", "0 & 1") + "^n = " + grid("1 & n", "0 & 1"), []),
    (r"(A \otimes B)(C \otimes D) = (AC) \otimes (BD)", []),
    (r"\operatorname{vec}(AXB) = (B^T \otimes A) \operatorname{vec}(X)", []),
    (r"\det(I + AB) = \det(I + BA)", [*real("A", "m", "n"), *real("B", "n", "m")]),
    (r"(A + u v^T)^{-1} = A^{-1} - \frac{A^{-1} u v^T A^{-1}}{1 + v^T A^{-1} u}", []),
    (grid("X & Y") + "^T" + grid("X & Y") + "=" + grid("X^T X & X^T Y", "Y^T X & Y^T Y"), []),
    (r"\frac{\partial}{\partial x} x^T A x = x^T (A + A^T)", []),
    (r"\frac{\partial}{\partial X} \log |X| = (X^{-1})^T", real("X", "n", "n")),
    (r"\frac{\partial}{\partial x} (Ax) = A", [*real("A", "m", "n"), *real("x", "n")]),
    (r"\frac{\partial}{\partial x} (Ax) = A^T", [*real("A", "m", "n"), *real("x", "n")]),
    (r"\nabla^2_x (x^T A x) = A + A^T", []),
    (r"|x^T y| \le \|x\| \|y\|", []),
    (r"\|Ax\| \le \|A\|_2 \|x\|", []),
    (r"\operatorname{rank}(P) = \operatorname{tr}(P)", ["P idempotent"]),
    (r"\sum_{i=1}^n (y_i - m)^T (y_i - m) = \sum_{i=1}^n y_i^T y_i - 2m^T \sum_{i=1}^n y_i + n m^T m", []),
    (r"W^T W = V^{-1}", ["W V W^T = I", *real("V W", "n", "n")]),
    (r"w^T w \le 1", [*real("w", "n"), r"\sum_{i=1}^n w_i = 1", "w_i > 0"]),
    (r"\det(e^A) = e^{\operatorname{tr}(A)}", SQUARE),
]
REFUTED = [
    (r"\|x\|_1 \le 3 \|x\|_2", VECTORS),
    (r"A^{1/2} B^{1/2} = (AB)^{1/2}", ["A positive definite", "B positive definite"]),
    (r"BA = 0", ["AB = 0", *SQUARE]),
    (grid("x_1", r"\vdots", "x_n") + "^T" + grid("1", r"\vdots", "1") + "= n x_1", []),
    (r"(AB)^T = A^T B^T", []),
    (r"AB = BA", SQUARE),
    (r"\mathbf{A}\mathbf{B} = \mathbf{B}\mathbf{A}", []),
    (r"(A + B)^2 = A^2 + 2AB + B^2", SQUARE),
    (r"x^T A y = y^T A x", []),
    (r"\det(A + B) = \det(A) + \det(B)", []),
    (r"\det(cA) = c \det(A)", SQUARE),
    (r"X (X^T X)^{-1} X^T = I", []),
    (r"Q Q^T = I", ["Q^T Q = I", *real("Q", "m", "n")]),
    (r"P^T = P", ["P^2 = P"]),
    (r"\det(Q) = 1", ["Q orthogonal"]),
    (r"(AB)^T = AB", ["A symmetric", "B symmetric"]),
    (r"B = C", ["AB = AC", *SQUARE]),
    (r"x^T x > 0", []),
    (r"x^T y = \sum_{i=1}^{n-1} x_i y_i", VECTORS),
    (r"(AB)_{ij} = \sum_k A_{ik} B_{jk}", SQUARE),
    (r"\nabla_x x^T A x = 2 A x", []),
    (r"\mathbf{a} \times \mathbf{b} = \mathbf{b} \times \mathbf{a}", []),
    (r"\|x + y\| = \|x\| + \|y\|", []),
    (r"\operatorname{rank}(AB) = \operatorname{rank}(BA)", SQUARE),
]


@pytest.mark.parametrize(("latex", "assume"), PROVED)
def test_proved_for_every_size(latex, assume):
    assert verify.check(latex, assume=assume).verdict == "proved"


@pytest.mark.parametrize(("latex", "assume"), CONFIRMED)
def test_confirmed(latex, assume):
    assert verify.check(latex, assume=assume).verdict in ("proved", "tested")


@pytest.mark.parametrize(("latex", "assume"), REFUTED)
def test_refuted_with_a_counterexample(latex, assume):
    result = verify.check(latex, assume=assume)
    assert result.verdict == "refuted"
    assert result.counterexample.at


def test_declared_sizes_that_cannot_fit_are_a_slip():
    result = verify.check("AB = BA", assume=real("A B", "2", "3"))
    assert result.verdict == "slip"
    assert "2×3" in result.method


def test_sizes_that_are_declared_apart_are_not_taken_as_equal():
    result = verify.check(r"\det(A) = \det(A^T)", assume=real("A", "m", "n"))
    assert result.verdict == "slip"
    assert "declared sizes are equal" in result.method


def test_degenerate_models_alone_confirm_nothing():
    assert verify.check(r"\det(A) = 1", assume=[r"\det(A^2) = 1"]).verdict in ("refuted", "undecided")


def test_the_missing_hypothesis_is_named():
    assert "symmetric" in " ".join(verify.check("x^T A y = y^T A x").conditions)
