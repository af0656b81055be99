"""The conventions by which `check` reads a formula and its assumptions."""

import pytest

from verify.elaborate.formulas import UnreadableAssumption, read_formula
from verify.latex.printer import to_latex
from verify.latex.syntax.lexemes import LENGTH_LIMIT, NESTING_LIMIT
from verify.latex.tokens import Unreadable


def shown(latex, *assume):
    steps = read_formula(latex, assume).steps
    return [to_latex(step.relation) for step in steps], [to_latex(fact) for fact in steps[0].assumptions]


@pytest.mark.parametrize(
    ("latex", "steps", "conditions"),
    [
        (r"$a < b \le c$", ["a < b", r"b \le c"], []),
        (r"\begin{align*} a &= b \\ &= c \\ t &> 0 \end{align*}", ["a = b", "b = c", "t > 0"], []),
        (r"a = b, \quad c = d", ["a = b", "c = d"], []),
        (r"a = b, a > 0", ["a = b"], ["a > 0"]),
        (r"a = b \quad (a \ne 1)", ["a = b"], [r"a \ne 1"]),
        (r"a = b \text{ for all positive } a", ["a = b"], ["a > 0"]),
        (r"a = m, m = 1, 2, \dots", ["a = m"], [r"m \in \mathbb{Z}", r"m \ge 1"]),
        (r"\forall a > 0,\ a \ge b", [r"a \ge b"], ["a > 0"]),
        (r"a > 0 \implies a = b", ["a = b"], ["a > 0"]),
        (r"1/t \to 0 \text{ as } t \to \infty", [r"\lim_{t \to \infty} \frac{1}{t} = 0"], []),
        (r"a = b = c \pmod 5", [r"a \equiv b \pmod{5}", r"b \equiv c \pmod{5}"], []),
        (r"(uv)' = u'v", [r"\frac{\mathrm{d}}{\mathrm{d}x} (u(x) v) = u'(x) v"], []),
    ],
)
def test_steps_and_conditions(latex, steps, conditions):
    assert shown(latex) == (steps, conditions)


@pytest.mark.parametrize(
    ("assumption", "facts"),
    [
        ("a, b > 0", ["a > 0", "b > 0"]),
        ("0 < a, b < 1", ["0 < a", "a < 1", "0 < b", "b < 1"]),
        ("a > 0 and b != 1", ["a > 0", r"b \ne 1"]),
        (r"a \in \mathbb{Z}_{\ge 2}; 3 \mid a", [r"a \in \mathbb{Z}", r"a \ge 2", r"a \equiv 0 \pmod{3}"]),
        (r"a \in \mathbb{N}^*", [r"a \in \mathbb{Z}", "a > 0"]),
        (r"a \in \mathbb{R}_0^-", [r"a \in \mathbb{R}", r"a \le 0"]),
        (r"a = 0, \pm 1, \pm 2, \dots", [r"a \in \mathbb{Z}"]),
        (r"a = m, m + 1, \dots", [r"a \in \mathbb{Z}", r"a \ge m"]),
        (r"a = 0, \pi, \dots", [r"a \in \lbrace 0, \pi, \dots\rbrace"]),
        (r"a = 0, -1, \dots", [r"a \in \mathbb{Z}", r"a \le 0"]),
        (r"a \in (0, 1]", [r"a \in (0, 1]"]),
        ("$a$ is a positive integer", ["a > 0", r"a \in \mathbb{Z}"]),
        ("A, B are matrices", [r"A \text{ matrix}", r"B \text{ matrix}"]),
        ("j^2 = -1", ["j = i"]),
        ("A is positive definite", [r"A \text{ positive definite}"]),
        (r"X, Y \text{ independent}", [r"X, Y \text{ independent}"]),
    ],
)
def test_assumptions(assumption, facts):
    assert shown("a = b", assumption)[1] == facts


def test_standard_meanings_are_shown_and_can_be_overridden():
    formula = read_formula(r"F_m > \gamma")
    assert repr(formula.steps[0].relation) == "gt(fibonacci(m), euler_gamma)"
    assert formula.reading == ("F is the Fibonacci number", r"\gamma is Euler's constant")
    overridden = read_formula(r"F_m > \gamma", [r"F_m \in \mathbb{R}", r"\gamma < 0"])
    assert repr(overridden.steps[0].relation) == r"gt(index(F, m), \gamma)"


def test_conventions_that_may_surprise_are_shown():
    assert read_formula("AB = BA").reading == ("A and B are numbers, so they commute",)
    assert read_formula(r"E[X] = \mu_X").reading == (r"\mu_{X} is \mathbb{E}[X]", "X is random")
    assert read_formula(r"\Re(z) = z").reading == ("z is real",)
    assert read_formula(r"\Re(z) = z", [r"z \in \mathbb{C}"]).reading == ()
    assert read_formula(r"\frac{\partial}{\partial x} y^2 = 0").reading == ("y does not depend on x",)


def test_i_is_imaginary_unless_it_is_an_index():
    assert read_formula("i = 1").steps[0].left.op == "const"
    assert read_formula("i = a_i").steps[0].left.op == "sym"


@pytest.mark.parametrize(
    ("latex", "left"),
    [
        (r"j\omega = 1", r"mul(i, \omega)"),
        ("X'X = 1", "mul(transpose(X), X)"),
        (r"j + 1 = 1", "add(j, 1)"),
        (r"\gamma^t = 1", r"pow(\gamma, t)"),
        (r"\phi = F_m", "div(add(1, sqrt(5)), 2)"),
        (r"\sigma(t) = 1", "sigmoid(t)"),
        (r"\sigma^2(1 + t) = 1", r"mul(pow(\sigma, 2), add(1, t))"),
        (r"H_m (m + 1) = 1", "mul(harmonic(m), add(m, 1))"),
        (r"H_m(t + 1) = 1", "hermite(m, add(t, 1))"),
        (r"\psi_1(t) = 1", "polygamma(1, t)"),
        (r"\delta_{(k, m)} = 1", "kronecker(k, m)"),
        (r"\delta[m] = 1", "kronecker(m, 0)"),
        (r"\delta(t) = 1", r"formal:\delta(#1)(t)"),
    ],
)
def test_a_letter_takes_its_meaning_from_its_company(latex, left):
    assert repr(read_formula(latex).steps[0].left) == left


def test_units_are_converted_to_those_of_the_right_side():
    step = read_formula(r"\SI{36}{\kilo\meter\per\hour} = 10\,\mathrm{m/s}").steps[0]
    assert to_latex(step.right) == "10"
    assert "units are converted" in read_formula(r"2\text{ h} = 120\text{ min}").reading


@pytest.mark.parametrize(
    ("latex", "message"),
    [
        ("", "no formula"),
        ("a + b", "no relation"),
        ("a = 50% of b", "comment"),
        ("\frac{a}{2} = b", "raw string"),
        ("a \times 2 = b", "raw string"),
        ("a**2 = b", "power"),
        (r"\operatorname{mystery}(a) = a", "not known"),
        (r"a = b \text{ by parts}", "not understood"),
        ("a = " + "9" * 5000, "digits"),
        ("a = " + "b+" * LENGTH_LIMIT + "b", "tokens"),
    ],
    ids=lambda value: value[:30],
)
def test_refusals(latex, message):
    with pytest.raises(Unreadable, match=message):
        read_formula(latex)


def test_a_bad_assumption_is_named():
    with pytest.raises(UnreadableAssumption) as caught:
        read_formula("a = b", ["a > 0", r"b > \oops"])
    assert caught.value.text[caught.value.start : caught.value.end] == r"\oops"


NESTINGS = [
    ("(", ")"),
    ("{", "}"),
    (r"\frac{1}{1 + ", "}"),
    ("2^{", "}"),
    ("a_{", "}"),
    ("g(", ")"),
    (r"\sin(1 + 2 ", ")"),
    (r"\sqrt ", ""),
    (r"\sin ", ""),
    (r"\sum_{k=1}^m ", ""),
    (r"\int_0^1 ", r"\,dt"),
    (r"\frac{d}{dt} ", ""),
    (r"\hat ", ""),
    (r"\oint ", ""),
    ("- ", ""),
    ("", "/b"),
    ("", "! "),
    ("", r" \bmod m"),
    ("", r" \cup B"),
    ("", r"\Big|_{t=1}"),
    (r"\begin{pmatrix}", r"\end{pmatrix}"),
]


@pytest.mark.parametrize(("before", "after"), NESTINGS)
def test_nesting_is_read_up_to_the_limit_and_refused_far_beyond_it(before, after):
    depth = NESTING_LIMIT // 2
    assert to_latex(read_formula(before * depth + "t" + after * depth + " = 1").steps[0].left)
    with pytest.raises(Unreadable, match="nested"):
        read_formula(before * 2000 + "t" + after * 2000 + " = 1")


def test_remarks_over_remarks_are_read_once():
    with pytest.raises(Unreadable):
        read_formula(r"\overset " * 60 + "a b = 1")


def test_long_sums_and_products_are_flat():
    step = read_formula(" + ".join(["|t|"] * 3000) + " = " + r" \cdot ".join(["t"] * 3000)).steps[0]
    assert len(step.left.args) == len(step.right.args) == 3000
