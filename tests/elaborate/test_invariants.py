"""Changes to a text that must not change a verdict, and declarations that must."""

import re

import pytest

import verify
from verify.core.results import CONFIRMED, FINDINGS

# A declaration and a claim about @1 and @2, and whether the claim is true.
DECLARED = [
    ("$@1$ and $@2$ be matrices", "(@1 + @2)^2 = @1^2 + 2 @1 @2 + @2^2", False),
    ("$@1$ and $@2$ be square matrices", "(@1 + @2)^2 = @1^2 + @1 @2 + @2 @1 + @2^2", True),
    ("$@1$ and $@2$ be real numbers", "(@1 + @2)^2 = @1^2 + 2 @1 @2 + @2^2", True),
    ("$@1$ and $@2$ be linear operators", "(@1 @2)^2 = @1^2 @2^2", False),
    ("$@1$ and $@2$ be random variables", r"\mathbb{E}[@1 @2] = @1 \mathbb{E}[@2]", False),
    ("$@1$ and $@2$ be independent", r"\mathbb{E}[@1 @2] = \mathbb{E}[@1] \mathbb{E}[@2]", True),
    ("$@1$ and $@2$ be integers", r"\cos(2 \pi @1 + \pi @2) = (-1)^{@2}", True),
    ("$@1$ and $@2$ be real numbers", r"\cos(2 \pi @1) @2 = @2", False),
    ("$@1$ and $@2$ be vectors", r"@1^T @2 = @2^T @1", True),
    ("$@1$ be a function of $@2$", r"\frac{d}{d @2} (@2 @1) = @1", False),
]
NAMES = [("a", "b"), ("X", "Y"), ("n", "k"), ("N", "w"), (r"\alpha ", r"\xi ")]


def renamed(text, names):
    return re.sub("@([12])", lambda match: names[int(match[1]) - 1], text)


def audited(prose, formula):
    return verify.audit_text(f"{prose}\n\n$${formula}$$\n", jobs=1).results[-1]


@pytest.mark.parametrize(("declaration", "claim", "is_true"), DECLARED)
def test_renaming_a_declared_symbol_changes_nothing(declaration, claim, is_true):
    for names in NAMES:
        said, formula = renamed(declaration, names), renamed(claim, names)
        verdict = verify.check(formula, assume=[said]).verdict
        assert verdict in (CONFIRMED if is_true else ("refuted",)), (said, formula)
        assert (audited(f"Let {said}.", formula).verdict in CONFIRMED) == is_true, (said, formula)


@pytest.mark.parametrize(
    "declaration",
    [
        "Let $u$ and $v$ be spinors.",
        r"Let $u, v \in \mathfrak{X}(M)$.",
        "设 $u$ 和 $v$ 是旋量。",
        "The variables $u$ and $v$ anticommute.",
        "Soient $u$ et $v$ deux flèches.",
    ],
)
def test_a_declaration_that_is_not_understood_confirms_nothing_that_depends_on_it(declaration):
    for formula in (
        "(u + v)(u - v) = u^2 - v^2",
        r"\mathbb{E}[u X] = u \mathbb{E}[X]",
        "|u|^2 + v = u^2 + v",
    ):
        assert audited("", formula).verdict in CONFIRMED
        is_operator = "mathfrak" in declaration and "(u + v)" not in formula
        assert is_operator or audited(declaration, formula).verdict not in CONFIRMED | FINDINGS, formula
    assert audited(declaration, "2(u + v) = 2u + 2v").verdict in CONFIRMED


SQUARES = "(A + B)(A - B) = A^2 - B^2"


@pytest.mark.parametrize(
    ("prose", "formula"),
    [
        ("Denote by $A$ and $B$ two spin matrices.", SQUARES),
        (r"Take $A, B \colon V \to V$.", SQUARES),
        ("Capital letters are matrices.", SQUARES),
        ("So far $A$ and $B$ are real numbers. Now let $A$ and $B$ be operators.", SQUARES),
        ("The generators $A$ and $B$ satisfy", SQUARES),
        (r"Suppose that $AB \ne BA$.", SQUARES),
        ("The gain $g$ follows a normal distribution.", "E[gX] = g E[X]"),
        ("The stiffness $k$ changes with position.", r"\frac{d}{dx}(k x^2) = 2kx"),
        ("Here $k = k(x)$.", r"\frac{d}{dx}(k x^2) = 2kx"),
        ("Put $w = u + iv$.", "|w|^2 + 1 = w^2 + 1"),
        ("Let $w$ be a point of the complex plane.", "|w|^2 + 1 = w^2 + 1"),
        ("Let $t$ be real.", r"\lceil t \rceil + 2 = t + 2"),
        (
            r"The viscosity $\eta$ varies with depth.",
            r"\nabla \cdot (\eta \nabla u) = \eta \nabla^2 u",
        ),
        ("Let $t$ be any real number.", r"\sqrt{t^2} + 1 = t + 1"),
    ],
)
def test_what_a_page_says_outranks_the_default(prose, formula):
    assert audited("", formula).verdict in CONFIRMED
    assert audited(prose, formula).verdict not in CONFIRMED


@pytest.mark.parametrize(
    "formula",
    [
        r"\nabla_w (y - z)^2 = 3 (y - z) \nabla_w z",
        r"\frac{\partial}{\partial w_j} z_i^2 = 3 z_i \frac{\partial z_i}{\partial w_j}",
        r"\frac{\partial}{\partial w_j} (g(x) - y)^2 = 3 (g(x) - y) \frac{\partial}{\partial w_j} (g(x) - y)",
        r"\nabla_\theta (r - Q(s))^2 = 5 (r - Q(s)) \nabla_\theta Q(s)",
    ],
)
def test_a_wrong_chain_rule_does_not_hold_because_nothing_varies(formula):
    assert verify.check(formula).verdict not in CONFIRMED
    assert audited("", formula).verdict not in CONFIRMED


def test_a_guess_is_shown_and_a_declaration_is_not():
    assert "X is random" in verify.check("E[aX] = a E[X]").reading
    assert not verify.check("E[aX] = a E[X]", assume=["X random"]).reading


def test_a_letter_beside_its_own_mean_is_no_constant():
    assert verify.check("(t - E[t])^2 = 2 (t - E[t])^2").verdict == "refuted"


@pytest.mark.parametrize(
    ("formula", "assume"),
    [
        (r"E[\mathbb{1}_B] = P(B)", ""),
        (r"\overrightarrow{PQ} + \overrightarrow{QR} = \overrightarrow{PR}", ""),
        (r"(BC)_{ij} = \sum_k B_{ik} C_{kj}", ""),
        (r"I = (A^T A)^{-1} A^T A", ""),
        (r"\sigma_X^2 = E[X^2] - E[X]^2", ""),
        (r"DY = EY^2 - (EY)^2", ""),
        (r"x^T A y = y^T A x", "A symmetric"),
        (r"p(x \mid y, z) = p(x \mid z)", "x and y are independent given z"),
        (r"p(x_{1:t}) = p(x_t \mid x_{t-1}) p(x_{1:t-1})", "x_t is a Markov chain"),
    ],
)
def test_audit_confirms_what_check_confirms(formula, assume):
    assert verify.check(formula, assume=[assume] if assume else []).verdict in CONFIRMED
    assert audited(assume and f"<!-- verify: assume {assume} -->", formula).verdict in CONFIRMED


@pytest.mark.parametrize(
    "prose",
    [
        "We turn to the loss of a binary classifier.",
        "The matrix of the last section is not needed here.",
        "Markov's inequality comes later, with its random variables.",
        "Let $T$ be a linear operator, and let $s$ be a spinor.",
        "下面展开这个式子。",
    ],
)
def test_words_about_other_things_change_nothing(prose):
    for formula in (
        "(a + b)^2 = a^2 + 2ab + b^2",
        r"p(x_3 \mid x_2, x_1) = p(x_3 \mid x_2)",
        "E[cX] = c E[X]",
    ):
        assert audited(prose, formula).verdict == audited("", formula).verdict


def test_the_derivative_of_a_usual_constant_is_zero_in_any_variable():
    result = verify.check(r"\frac{d}{ds} k = 0")
    assert result.verdict in CONFIRMED
    assert "does not depend" in result.reading[0]


@pytest.mark.parametrize(
    "formula",
    [r"2 \operatorname{Cov}_a(U, V) = 2 \operatorname{Cov}_b(U, V)", r"\sum_{j=2}^{m} P(X = j) = 1"],
)
def test_nothing_is_confirmed_by_dropping_a_measure_or_assuming_the_claim(formula):
    assert not any(result.verdict in CONFIRMED for result in verify.audit_text(f"So $${formula}$$"))
