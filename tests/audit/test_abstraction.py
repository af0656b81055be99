"""A row is checked in the part that changes, whatever the part that it copies may mean."""

import pytest

from verify.core.results import CONFIRMED

# Each with `@` for the true text, and then for a false one.
ROWS = {
    "order": (r"3(n + 1)n + \Theta(n^2) = 3n^2 @ 3n + \Theta(n^2)", "+", "-"),
    "count": (r"\frac{\frac{a}{b} |\{k : u_k < b\}|}{a} = \frac{|\{k : u_k < b\}|}{@}", "b", "a"),
    "linear": (
        r"E[3 Z(1)_j - Z(0)_j \mid W_j = w] = 3 E[Z(1)_j \mid W_j = w] @ E[Z(0)_j \mid W_j = w]",
        "-",
        "+",
    ),
    "supremum": (r"\sup_{M \succeq 0} (g(M) + 2(t - 1)) = \sup_{M \succeq 0} (g(M) + 2t - @)", "2", "1"),
    "operators": (
        r"{}^{N}d \, (a + b) + {}^{M}d = {}^{N}d \, a + @ + {}^{M}d",
        r"{}^{N}d \, b",
        r"b \, {}^{N}d",
    ),
}

# What was said, a step, and the same step gone wrong.
USES = {
    "recurrence": (
        r"Let $z_k = c_k z_{k-1} + u_k$.",
        r"2 z_{k-1} + u_k = 2 c_{@} z_{k-2} + 2 u_{k-1} + u_k",
        ("k-1", "k"),
    ),
    "moment": (r"Let $E[Z_j] = m_j^2$.", r"E[Z_1] - 3 E[Z_2] = m_1^2 - 3 m_@^2", ("2", "1")),
    "density": (
        r"The density is $p(w \mid c) = c e^{-c w}$.",
        r"\prod_{k=1}^n p(w_k \mid c) = \prod_{k=1}^n c e^{@ c w_k}",
        ("-", "+"),
    ),
    "common value": (r"Take $c_1 = \dots = c_n = 2/n$.", r"\sum_{i=1}^n c_i^2 = \frac{@}{n}", ("4", "2")),
    "counter i": (r"Let $h_i = 2^i + 1$.", r"h_3 - h_1 = @", ("6", "7")),
}


@pytest.mark.parametrize(("row", "true", "false"), ROWS.values(), ids=ROWS)
def test_what_cannot_be_evaluated_may_be_copied(audited, row, true, false):
    assert audited(f"$${row.replace('@', true)}$$").results[-1].verdict in CONFIRMED
    assert audited(f"$${row.replace('@', false)}$$").results[-1].verdict not in CONFIRMED


@pytest.mark.parametrize(("said", "step", "fillings"), USES.values(), ids=USES)
def test_an_equation_holds_at_other_subscripts(audited, said, step, fillings):
    right, wrong = (audited(f"{said}\n\n$${step.replace('@', each)}$$").results[-1] for each in fillings)
    assert (right.verdict in CONFIRMED, right.uses) == (True, (1,))
    assert wrong.verdict not in CONFIRMED


@pytest.mark.parametrize(
    ("row", "holds"),
    [
        (r"\underbrace{(a^2 + b)}_{K} \, (1 + t) = K + K t", True),
        (r"\underbrace{(a^2 + b)}_{K} \, (1 + t) = K - K t", False),
        (r"t^2 + 3 \underbrace{\sin(a b)}_{=0} = t^2", True),
        (r"t^2 + 3 \underbrace{\sin(a b)}_{\text{small}} = t^2", False),
    ],
)
def test_a_brace_names_what_stands_above_it(audited, row, holds):
    assert (audited(f"$${row}$$").results[-1].verdict in CONFIRMED) == holds


def test_a_calculation_may_end_in_a_name(audited):
    last = audited("Let $D = b^2 - 4c$.\n\n$$(b - 2)(b + 2) + 4 - 4c = b^2 - 4c = D$$").results[-1]
    assert (last.verdict in CONFIRMED, last.uses) == (True, (1,))


def test_limits_do_not_change_places(audited):
    body = r"\frac{u^2 - v^2}{u^2 + v^2}"
    report = audited(
        rf"$$\lim_{{u \to 0}} \lim_{{v \to 0}} {body} = \lim_{{v \to 0}} \lim_{{u \to 0}} {body}$$"
    )
    assert report.results[-1].verdict not in CONFIRMED


def test_a_rule_beside_a_row_is_about_its_bound_variable(audited):
    row = (
        r"\int_0^1 g(-u) \, du + \int_0^1 g(u) \, du = 2 \int_0^1 g(u) \, du \quad \text{since } g(-u) = g(u)"
    )
    assert audited(f"$${row}$$").results[0].verdict in CONFIRMED


def test_maximisers_over_a_letter_that_is_absent_are_not_confirmed(audited):
    report = audited(r"$$\arg\max_{q} \frac{f(t) g(t)}{2} = \arg\max_{q} f(t) g(t)$$")
    assert not any(result.verdict in CONFIRMED for result in report.results)


@pytest.mark.parametrize(("factor", "holds"), [("g(v)", True), ("g(u)", False)])
def test_an_integral_of_a_product_splits(audited, factor, holds):
    left = rf"\int_0^\infty \int_0^\infty f(u) {factor} e^{{-u - v}} \, du \, dv"
    right = r"\left( \int_0^\infty f(u) e^{-u} du \right) \left( \int_0^\infty g(v) e^{-v} dv \right)"
    assert (audited(f"$${left} = {right}$$").results[-1].verdict in CONFIRMED) == holds
