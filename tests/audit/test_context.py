"""Steps that are true given what the document has said are confirmed, and say what they used."""

import pytest

from verify.core.results import CONFIRMED, Verdict

FOLLOWS = {
    "symbol": (r"Let $u = 2v$.", r"u^2 = 4v^2"),
    "two symbols": (r"Let $u = 2v$ and $w = u + 1$.", r"w^2 = 4v^2 + 4v + 1"),
    "number": (r"Take $r = 3$.", r"\pi r^2 = 9\pi"),
    "function": (r"Let $f(x) = x^3 - x$.", r"f(2) = 6"),
    "derivative": (r"Let $f(x) = x^3 - x$.", r"f'(t) = 3t^2 - 1"),
    "Leibniz": (r"Let $y = \sin 3x$.", r"\frac{dy}{dx} = 3\cos 3x"),
    "family": (r"Let $a_n = n^2 + 1$.", r"a_{n+1} - a_n = 2n + 1"),
    "recurrence": (r"Let $a_{n+1} = 3a_n - 2$.", r"a_{n+1} - 1 = 3(a_n - 1)"),
    "opaque quantity": (r"Here $\mathrm{E}[X^2] = 2/c^2$.", r"c^2\,\mathrm{E}[X^2] - 1 = 1"),
    "restated left side": (r"Let $A(t) = (t+1)^2 - 1$.", r"A(t) = t^2 + 2t"),
    "differential": (r"Put $u = x^3 + 1$.", r"du = 3x^2\,dx"),
    "substitution": (r"Put $u = x^2 + 1$.", r"\int 2x\cos(x^2+1)\,dx = \int \cos u\,du"),
    "inverse substitution": (r"Put $x = \tan t$.", r"\int \frac{dx}{1+x^2} = \int 1\,dt"),
    "constraint": (
        r"Suppose $\sum_{i=1}^n w_i = 1$.",
        r"\sum_{i=1}^n w_i (x_i - m) = \sum_{i=1}^n w_i x_i - m",
    ),
    "order in braces": (r"Let $u = t^3$.", r"\frac{\partial^{2}u}{\partial{t^2}} = 6t"),
    "inner product": (r"Let $z_k = -c\,g_k$.", r"\langle g_k, z_k \rangle = -c \|g_k\|^2"),
    "circle": (r"On the circle, $x^2 + y^2 = 4$.", r"(x + y)^2 = 4 + 2xy"),
    "condition": (r"Suppose $x < 0$.", r"\sqrt{x^2} = -x"),
    "later case": (
        r"If $t > 5$, the graph is a straight line, and nothing is left to do. But now let $t < -1$.",
        r"|t + 1| + t = -1",
    ),
}


@pytest.mark.parametrize(("said", "step"), FOLLOWS.values(), ids=FOLLOWS)
def test_a_step_follows_from_an_earlier_line(audited, said, step):
    last = audited(f"{said}\n\n$${step}$$\n").results[-1]
    assert last.verdict in CONFIRMED
    assert last.uses == (1,)


@pytest.mark.parametrize(("said", "step"), FOLLOWS.values(), ids=FOLLOWS)
def test_a_new_section_reuses_letters(audited, said, step):
    report = audited(f"# One\n\n{said}\n\n# Two\n\n$${step}$$\n")
    assert report.results[-1].verdict not in CONFIRMED
    assert not report.findings


def test_a_step_that_stands_alone_uses_nothing(audited):
    last = audited("Let $x = 2y$.\n\n$$(x+1)^2 = x^2 + 2x + 1$$").results[-1]
    assert (last.verdict, last.uses) == (Verdict.PROVED, ())


def test_a_where_clause_explains_the_formula_before_it(audited):
    first = audited("$$(a+b)^2 - 1 = s^2 - 1$$\nwhere $s = a + b$.").results[0]
    assert first.verdict in CONFIRMED
    assert first.uses == (2,)


def test_a_later_definition_replaces_an_earlier_one(audited):
    report = audited("Let $f(x) = x^2$.\n\nNow let $f(x) = x^3$.\n\n$$f(2) = 8$$")
    assert [result.verdict for result in report] == [Verdict.PREMISE, Verdict.PREMISE, Verdict.PROVED]
    assert report.results[-1].uses == (3,)


def test_an_equation_is_no_evidence_for_itself(audited):
    report = audited("$$E = mc^2 + 1$$\n\nAs we saw,\n\n$$E = mc^2 + 1$$")
    assert [result.verdict for result in report] == [Verdict.PREMISE] * 2


def test_a_proof_does_not_rest_on_its_theorem(audited):
    report = audited("**Theorem:** $$V = (a+b)^2$$\n\n**Proof:** $$V = a^2 + 2ab + b^2$$")
    assert report.results[-1].verdict is Verdict.PREMISE


@pytest.mark.parametrize(
    ("said", "step"),
    [
        ("x = 0", "x^3 + 2x^2 + x = x(x - 1)^2"),
        ("x = a", "1 + (x - a)^3 = 1 - (x - a)^3"),
        ("a_n = 4", r"\frac{a_n + 8}{3} - 4 = \frac{a_n - 4}{8}"),
    ],
)
def test_a_special_case_does_not_confirm_a_false_identity(audited, said, step):
    assert audited(f"We start at ${said}$.\n\n$${step}$$").results[-1].verdict not in CONFIRMED


def test_a_solution_sees_its_exercise_but_the_next_exercise_does_not(audited):
    text = r"""\begin{exercise} Let $g(t) = t^2 + t$. \end{exercise}
\begin{solution} \[ g(3) = 12 \] \end{solution}
\begin{exercise} Go on. \end{exercise}
\begin{solution} \[ g(4) = 20 \] \end{solution}"""
    verdicts = [result.verdict for result in audited(text, "page.tex")]
    assert verdicts == [Verdict.PREMISE, Verdict.PROVED, Verdict.PREMISE]


def test_an_equation_is_rearranged_row_by_row(audited):
    report = audited("$$\\begin{aligned}\n3w - 4 &= w + 6 \\\\\n2w &= 10 \\\\\nw &= 5\n\\end{aligned}$$")
    assert report.results[0].verdict is Verdict.PREMISE
    assert [(r.verdict in CONFIRMED, r.uses) for r in report.results[1:]] == [(True, (2,)), (True, (3,))]


def test_a_narrow_domain_is_listed(audited):
    (result,) = audited(r"$$\sqrt{\sigma^2} = \sigma$$")
    assert result.verdict in CONFIRMED
    assert result.conditions == (r"\sigma > 0",)


def test_an_unstated_hypothesis_is_conditional_and_a_stated_one_is_used(audited):
    step = r"$$\mathrm{E}[UV] + 1 = \mathrm{E}[U]\,\mathrm{E}[V] + 1$$"
    (alone,) = audited(step)
    assert alone.verdict is Verdict.CONDITIONAL
    assert "independent" in alone.conditions[0]
    (stated,) = audited(f"Let $U$ and $V$ be independent random variables.\n\n{step}")
    assert stated.verdict in CONFIRMED


def test_a_comment_states_an_assumption(audited):
    (result,) = audited("<!-- verify: assume a = 2b -->\n$$a^2 + a = 4b^2 + 2b$$")
    assert result.verdict in CONFIRMED


def test_an_assumption_that_cannot_be_read_is_a_problem(audited):
    (problem,) = audited("<!-- verify: assume a = = -->\n$$a + a = 2a$$").problems
    assert problem.line == 1
    assert "cannot be read" in problem.message


def test_an_adjective_stays_with_its_own_subject(audited):
    *_, step = audited("Here $Q$ is orthogonal and $S$ is diagonal.\n\n$$S^T S + Q = I + Q$$")
    assert step.verdict not in CONFIRMED


def test_a_plural_verb_speaks_of_each_subject(audited):
    said = "The stiffness $K$ and the lumped mass $M$ are symmetric."
    *_, step = audited(said + "\n\n$$(K + 2M)^T = K + 2M$$")
    assert step.verdict in CONFIRMED


def test_a_row_is_not_confirmed_by_way_of_what_its_chain_sets_out_to_show(audited):
    *_, wrong = audited("We claim that $V = c$.\n\nIndeed, $$V = g(1) - h(2) = c + c - c$$")
    assert wrong.verdict not in CONFIRMED


def test_letters_of_matrices_are_numbers_in_a_denominator(audited):
    *_, step = audited(r"Let $S = A^T B A$. In one dimension, $$1 - \frac{A}{A+B} = \frac{B}{A+B}$$")
    assert step.verdict in CONFIRMED


def test_a_hypothesis_that_words_may_state_is_not_called_missing(audited):
    step = r"$$\sum_{i=1}^n w_i (x_i - m) = \sum_{i=1}^n w_i x_i - m$$"
    assert [result.verdict for result in audited(step)] == [Verdict.CONDITIONAL]
    assert [result.verdict for result in audited("The weights sum to one.\n\n" + step)] == [Verdict.UNDECIDED]


def test_a_dagger_may_be_a_pseudo_inverse(audited):
    (step,) = audited(r"With the pseudo-inverse, $$(B^T B)^{-1} B^T c = B^\dagger c$$")
    assert step.verdict in (Verdict.UNDECIDED, Verdict.PREMISE)


@pytest.mark.parametrize(
    ("text", "wrong", "right"),
    [
        (r"Let $M$ and $N$ be matrices. Then $$(MN)^{-1} = @$$", "M^{-1}N^{-1}", "N^{-1}M^{-1}"),
        (r"With natural logarithms, $\log 1000 = @$.", "3", "6.908"),
        (r"The information in bits is $$-\log \frac18 = @$$", "2.079", "3"),
        (r"Let $T \sim \mathrm{Exp}(\lambda)$. Then $$E[T] = @$$", r"\lambda", r"1/\lambda"),
    ],
)
def test_no_convention_excuses_a_step_against_the_words(audited, text, wrong, right):
    assert audited(text.replace("@", wrong)).findings
    assert audited(text.replace("@", right)).results[-1].verdict in CONFIRMED


@pytest.mark.parametrize("formula", [r"|u + v| = |u| + |v|", r"\sqrt{t^2} = t"])
def test_a_claimed_formula_is_not_narrowed(audited, formula):
    assert audited(f"$${formula}$$").results[-1].verdict in CONFIRMED
    assert audited(f"<!-- verify: claim -->\n$${formula}$$").results[-1].verdict not in CONFIRMED
