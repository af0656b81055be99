"""What a file of derivations can declare, and what the run makes of it."""

import pytest

import verify

SOURCE = r'''
@fact
def basel(k: PositiveInteger):
    """The Basel sum."""
    return calc(Sum(1 / k**2, (k, 1, oo))).eq(pi**2 / 6)

@derivation(note.at(1, "twice"))
def twice(k: PositiveInteger):
    """Twice the Basel sum."""
    return calc(Sum(2 / k**2, (k, 1, oo))).eq(pi**2 / 3, by=basel()).lt(4)

@derivation
def at_second_hand(k: PositiveInteger):
    return calc(Sum(1 / k**2, (k, 1, oo))).lt(2, by=twice())

@derivation
def wrong(x: Real):
    return (
        calc((x + 1) ** 2)
        .eq(x**2 + 1)
        .eq(x * x + 1 + 0 * x)
    )

@derivation
def leans_on_wrong(x: Real):
    return calc((x + 1) ** 2).given(Eq(x, 0)).eq(1, by=wrong(x))

@derivation
def only_tested(x: Positive):
    return calc(digamma(x)).lt(log(x))

@derivation
def leans_on_tested(x: Positive):
    return calc(digamma(x)).lt(log(x) + 1, by=only_tested(x))

@fact
def false_fact(x: Real):
    return calc(sin(x)).le(x)

@derivation(note.at(2, "(a+b)^2=a^2+b^2"))
def misprint(a: Real, b: Real):
    return calc((a + b) ** 2).erratum(printed=a**2 + b**2, corrected="a^2 + 2ab + b^2", why="No cross term.")

@derivation
def no_misprint(a: Real):
    return calc((a + 1) ** 2).erratum(printed=a**2 + 2 * a + 1, corrected=a * (a + 2) + 1, why="")

@derivation
def bad_correction(a: Real):
    return calc((a + 1) ** 2).erratum(printed=a**2, corrected=a**2 + 1, why="")

@derivation(note.at(3, "root"))
def omits(x: Real):
    return calc(sqrt(x**2)).eq(x).needs(x >= 0, why="Not for negative x.")

@derivation
def omits_nothing(x: Real):
    return calc(sqrt(x**4)).eq(x**2).needs(x >= 0, why="")

@derivation
def converges(x: Real, k: Natural):
    return calc(Sum((x / 2) ** k, (k, 0, oo))).eq(2 / (2 - x)).needs(Abs(x) < 2, why="")

@derivation
def divides(x: Real):
    return calc(r"\frac{x^2 - 4}{x - 2}").eq(x + 2).needs(Ne(x, 2), why="")

@derivation
def needs_something_else(x: Real):
    return calc(r"\frac{x^2 - 4}{x - 2}").eq(x + 2).needs(x > 0, why="")

@derivation
def inverts(A: Matrix(2, 2)):
    return calc("A^{-1} A").eq("I").needs("A invertible", why="", example="A_{ij} = 1")

@derivation
def narrower(x: Real):
    return calc(r"\ln(x^3)").eq(r"3 \ln x")

@derivation
def steered(a: Real):
    return calc((a + 1) ** 2).erratum(printed=a**2 + 1, corrected=a * (a + 2) + 1, why="", example=Eq(a, 10))

@derivation
def typo(x: Real):
    return calc((x + 2) ** 3).eq(x**3 + 6 * x**2 + 11 * x + 8)

@derivation
def misnamed(mu0: Positive):
    return calc(r"\sqrt{\mu^2}").eq(r"\mu")

@notation(latex=r"q(#1 \mid #2)")
def geometric(k: Natural, p: Probability, scale: Positive):
    return scale * p * (1 - p) ** k

@derivation
def templated(k: Natural, p: Probability, scale: Positive):
    return calc(geometric(k + 1, p, 2)).eq((1 - p) * geometric(k, p, 2))

@derivation
def times_nothing(x: Real, t: Real):
    return calc(x * Integral(t, (t, x, x))).eq(0)

@derivation(note.at(4, "x_o"))
def letter():
    return slip(printed="x_o", corrected="x_0", why="A letter for a digit.")

@notation(latex="S")
def total(w: Family(Real), n: Natural, k: Natural):
    return Sum(w[k], (k, 1, n))

@derivation
def additive(u: Family(Real), v: Family(Real), k: Natural):
    return calc(total(u + v, k)).eq(total(u, k) + total(v, k))

@definition
def speed(v: Real, s: Real, t: Positive):
    return calc(v).eq(s / t)

@derivation
def distance(v: Real, s: Real, t: Positive):
    return calc(v * t).eq(s, by=speed())

@unknown
def g(x: Real):
    return 3 * x

@definition
def additivity(x: Real, y: Real):
    return calc(g(x + y)).eq(g(x) + g(y))

@derivation
def doubling(x: Real):
    return calc(g(2 * x)).eq(2 * g(x), by=additivity(x, x))

@derivation
def true_of_the_example_only(x: Real):
    return calc(g(x)).eq(3 * x)

@derivation
def in_latex(alpha: Real, k1: Positive):
    return calc(r"\frac{\alpha k_1}{k_1}").eq(alpha)

@derivation
def rounded():
    return calc(20 / log(2)).approx("28.8539")

@derivation
def proportional(p: Probability, c: Positive):
    return calc(c * p * (1 - p)).propto(p - p**2, p)

@derivation
def evaluated(x: Real):
    return calc(chebyshevt(2, x)).eq(2 * x**2 - 1)

@derivation
def says_nothing(x: Real, t: Real):
    return calc(Integral(t * sin(t), (t, x, x))).eq(0)

@derivation
def kept_inert(x: Real):
    return calc(inert(chebyshevt)(2, x)).eq(2 * x**2 - 1)
'''


@pytest.fixture(scope="module")
def results(run_source, tmp_path_factory):
    notes = tmp_path_factory.mktemp("notes")
    (notes / "note.txt").write_bytes(b"\xef\xbb\xbftwi ce\r\n(a+b)^2 = a^2 + b^2\r\nnone\r\nx_0\r\nroot\r\n")
    found, problems = run_source(SOURCE, mutate=True, notes=notes)
    assert not problems
    return found


@pytest.mark.parametrize(
    ("name", "verdict", "as_declared"),
    [
        ("basel.1", "premise", True),
        ("false_fact.1", "refuted", False),
        ("twice.statement", "proved", True),
        ("wrong.1", "refuted", False),
        ("leans_on_wrong.1", "tested", False),
        ("leans_on_tested.1", "tested", True),
        ("misprint.1.printed", "refuted", True),
        ("misprint.1", "proved", True),
        ("no_misprint.1.printed", "proved", False),
        ("bad_correction.1.printed", "refuted", False),
        ("omits_nothing.1.printed", "proved", False),
        ("converges.1.printed", "conditional", True),
        ("divides.1.printed", "conditional", True),
        ("inverts.1.printed", "conditional", True),
        ("needs_something_else.1.printed", "proved", False),
        ("additive.1", "proved", True),
        ("distance.1", "proved", True),
        ("doubling.1", "proved", True),
        ("true_of_the_example_only.1", "undecided", False),
        ("in_latex.1", "proved", True),
        ("rounded.1", "proved", True),
        ("proportional.1", "proved", True),
        ("evaluated.1", "proved", False),
        ("kept_inert.1", "proved", True),
    ],
)
def test_verdicts(results, name, verdict, as_declared):
    assert (results[name].verdict, results[name].as_declared) == (verdict, as_declared)


def test_a_step_has_the_line_of_its_own_call_and_a_failure_does_not_stop_the_chain(results):
    assert (results["wrong.1"].line, results["wrong.2"].line) == (22, 23)


def test_a_cited_fact_is_listed_with_whatever_leans_on_it(results):
    assert results["at_second_hand.1"].facts == results["twice.1"].facts == ("The Basel sum.",)
    assert results["twice.2"].facts == ()


def test_a_citation_goes_with_the_statement_that_it_cites(results):
    assert results["twice.statement"].sources[0].quote == "twice"
    assert not results["twice.1"].sources and not results["misprint.1"].sources


def test_an_erratum_has_its_counterexample_and_correction(results):
    erratum = results["misprint.1.printed"]
    assert erratum.counterexample and erratum.why == "No cross term."
    assert erratum.correction.endswith("a^{2} + 2 a b + b^{2}")


def test_a_conditional_names_what_it_omits(results):
    conditional = results["omits.1.printed"]
    assert (conditional.verdict, conditional.conditions) == ("conditional", (r"x \ge 0",))


def test_a_narrower_domain_is_listed_and_fails(results):
    assert (results["narrower.1"].verdict, results["narrower.1"].as_declared) == ("conditional", False)
    assert any(condition.endswith("> 0") for condition in results["narrower.1"].conditions)


def test_an_example_chooses_the_counterexample(results):
    assert results["steered.1.printed"].counterexample.at == {"a": "10"}


def test_a_false_step_that_nobody_declared_gets_a_repair(results):
    assert results["typo.1"].correction.endswith("= x^{3} + 6 x^{2} + 12 x + 8")


def test_a_false_step_names_a_symbol_that_is_no_parameter(results):
    assert r"`\mu` is not a parameter" in results["misnamed.1"].why


def test_quotes_are_checked_against_the_note(results):
    assert "moved to line 5" in results["omits.1.printed"].why
    assert "has been fixed" in results["letter.1"].why
    assert not results["omits.1.printed"].as_declared and not results["letter.1"].as_declared


def test_mutation_catches_steps_that_say_nothing(results):
    assert "identical" in results["evaluated.1"].why
    assert results["says_nothing.1"].why == "It survives every perturbation."
    assert results["times_nothing.1"].why == "It survives every perturbation."
    assert results["kept_inert.1"].perturbations == (True,) * 4


def test_a_notation_is_shown_by_its_name(results):
    assert results["additive.1"].statement.startswith("S(u + v, k)")
    assert results["templated.1"].statement.startswith(r"q(k + 1 \mid p) =")


BROKEN = {
    "floating": ("@derivation\ndef f(x: Real):\n    return calc(x / 2).eq(0.5 * x)", 6, "float 0.5"),
    "no_domain": ("@derivation\ndef f(x):\n    return calc(x).eq(x)", 4, "needs a domain"),
    "hidden": (
        "from sympy import *\n@derivation\ndef f(n: Integer):\n    pass",
        6,
        "SymPy's `Integer` hides",
    ),
    "hidden_matrix": (
        "from sympy import *\n@derivation\ndef f(A: Matrix('n', 'n')):\n    pass",
        6,
        "SymPy's `Matrix` hides",
    ),
    "hiding": ("@derivation\ndef f():\n    return calc(Integer(1)).eq(1)", 6, "sympy.Integer"),
    "hiding_matrix": ("@derivation\ndef f():\n    return calc(Matrix([[1]])).eq(1)", 6, "sympy.Matrix"),
    "no_steps": ("@derivation\ndef f(x: Real):\n    return calc(x)", 4, "at least one step"),
    "raises": ("@derivation\ndef f(x: Real):\n    return calc(x).eq(y)", 6, "NameError"),
    "syntax": ("def f(:", 4, "SyntaxError"),
    "exits": ("raise SystemExit(0)", 4, "SystemExit"),
    "hangs": ("while True:\n    pass", 1, "ran out of time"),
    "latex": ("@derivation\ndef f(x: Real):\n    return calc(x).eq(r'\\frac{x')", 6, ""),
    "uncalled": (
        "@derivation\ndef f(x: Real):\n    return calc(x).eq(x, by=f)",
        6,
        "called with its arguments",
    ),
    "python_equals": ("@derivation\ndef f(x: Real):\n    return calc(x).given(x == 1).eq(1)", 6, "Eq(a, b)"),
    "contradiction": (
        "@derivation\ndef f(p: Probability):\n    return calc(p).given(p > 2).eq(7)",
        4,
        "contradict",
    ),
    "twice": ("@derivation\ndef f():\n    pass\n@derivation\ndef f():\n    pass", 8, "defined twice"),
    "circle": (
        "@derivation\ndef f(x: Real):\n    return calc(x).eq(1, by=g(x))\n"
        "@derivation\ndef g(x: Real):\n    return calc(x).eq(1, by=f(x))",
        9,
        "circular use: f uses g uses f",
    ),
}


@pytest.fixture(scope="module")
def mixed(write, tmp_path_factory):
    folder = tmp_path_factory.mktemp("any name")
    for name, (source, _, _) in BROKEN.items():
        write(folder, source, f"{name}.py")
    write(folder, "@derivation\ndef square(x: Real):\n    return calc(x * (x + 1)).eq(x**2 + x)", "_base.py")
    user = "from ._base import square\n@derivation\ndef f(y: Real):\n"
    user += "    return calc(y**2 + y).eq(y * (y + 1), by=square(y))"
    write(folder, user, "works.py")
    return verify.run(folder, jobs=1, timeout=2)


@pytest.mark.parametrize("name", BROKEN)
def test_a_bad_file_gets_its_line_and_cause(mixed, name):
    _, line, cause = BROKEN[name]
    problem = next(problem for problem in mixed.problems if problem.path.endswith(f"{name}.py"))
    assert (problem.line, problem.fatal) == (line, True)
    assert cause in problem.message


def test_the_other_files_still_run(mixed):
    assert [(result.id, result.verdict) for result in mixed] == [("works.f.1", "proved")]


def test_a_selection_still_checks_what_it_leans_on(run_source):
    found, _ = run_source(SOURCE, keyword="LEANS_ON_WRONG")
    assert list(found) == ["leans_on_wrong.1"]
    assert "“wrong”, which is not confirmed" in found["leans_on_wrong.1"].why


def test_an_empty_selection_is_an_error(run_source):
    _, (problem,) = run_source(SOURCE, keyword="nothing like it")
    assert problem.fatal and "no derivation matches" in problem.message
