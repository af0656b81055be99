"""A reason is checked: a true step with the wrong one is not proved, nor is a false step with any."""

import pytest

SIGNATURE = (
    "x: Real, y: Real, t: Real, p: Positive, z: Complex, n: Natural, m: Integer, k: Integer, j: Integer, "
    "a: Family(Real), f: Function"
)
LEMMAS = """
@derivation
def root_of_square(p: Positive):
    return calc(sqrt(p**2)).eq(p)

@derivation
def pythagoras(x: Real):
    return calc(sin(x) ** 2).eq(1 - cos(x) ** 2)

@derivation
def modulus(x: Real):
    return calc(Abs(x) ** 2).eq(x**2)

@derivation
def cancels(x: Real):
    return calc(cos(x)).eq(sin(2 * x) / (2 * sin(x)))

@derivation
def squares(a: Family(Positive), n: PositiveInteger, k: Integer):
    return calc(Sum(sqrt(a[k] ** 2), (k, 1, n))).eq(Sum(a[k], (k, 1, n)))

@derivation
def fundamental(f: Function, x: Real, y: Real, t: Real):
    return calc(Integral(Derivative(f(t), t), (t, x, y))).eq(f(y) - f(x), by=antiderivative(f(t)))

@definition
def fibonacci_step(m: Integer):
    return calc(fibonacci(m + 1)).eq(fibonacci(m) + fibonacci(m - 1))
"""
JUSTIFIED = {
    "parts": "calc(Integral(t * cos(t), (t, 0, x)))"
    ".eq(x * sin(x) - Integral(sin(t), (t, 0, x)), by=parts(u=t, v=sin(t)))",
    "singular_end": "calc(Integral(log(t), (t, 0, 1))).eq(-1, by=antiderivative(t * log(t) - t))",
    "unknown_function": "calc(Integral(Derivative(f(t), t), (t, x, y)))"
    ".eq(f(y) - f(x), by=antiderivative(f(t)))",
    "change": "calc(Integral(exp(-t), (t, 0, oo)))"
    ".eq(Integral(2 * y * exp(-(y**2)), (y, 0, oo)), by=substitution(t, y**2))",
    "reversed_sum": "calc(Sum(a[k], (k, 0, n))).eq(Sum(a[n - j], (j, 0, n)), by=substitution(k, n - j))",
    "telescope": "calc(Sum(1 / (k * (k + 1)), (k, 1, oo))).eq(1, by=telescoping(-1 / k))",
    "factor_outside": "calc(3 * Integral(t**2, (t, 0, 1))).eq(1, by=antiderivative(t**3 / 3))",
    "factor_taken_in": "calc(2 - 3 * p * Integral(t**2, (t, 0, 1))).eq(2 - p, by=antiderivative(p * t**3))",
    "factor_outside_a_sum": "calc(Sum(4 * k + 2, (k, 0, n)) / 2).eq((n + 1) ** 2, by=telescoping(k**2))",
    "function": "calc(Integral(cos(t), (t, x, y))).eq(sin(y) - sin(x), by=fundamental(sin))",
    "induct": "calc(Sum(k, (k, 0, n))).eq(n * (n + 1) / 2, by=induction(n))",
    "binet": "calc(sqrt(5) * fibonacci(n)).eq(((1 + sqrt(5)) / 2) ** n - ((1 - sqrt(5)) / 2) ** n,"
    " by=[recurrence(n, [1, 1]), identities])",
    "assumed": "calc(x**2).given(Eq(x, 2 * y)).eq(4 * y**2, by=hypothesis(Eq(x, 2 * y)))",
    "under_a_sum": "calc(Sum(sin(k) ** 2, (k, 1, n))).eq(n - Sum(cos(k) ** 2, (k, 1, n)), by=pythagoras(k))",
    "family": "calc(Sum(sqrt((a[k] ** 2 + 1) ** 2), (k, 1, 3)))"
    ".eq(Sum(a[k] ** 2 + 1, (k, 1, 3)), by=squares(a**2 + 1, 3))",
}
# Each step is true. The second member is what the report must say is missing.
MISAPPLIED = {
    "wrong_parts": (
        "calc(Integral(t * exp(t), (t, 0, 1))).eq(1, by=parts(u=t, v=sin(t)))",
        "integrand is u v′",
    ),
    "sign_of_v": (
        "calc(Integral(t * sin(t), (t, 0, pi)))"
        ".eq(pi + Integral(cos(t), (t, 0, pi)), by=parts(u=t, v=cos(t)))",
        "up to its sign",
    ),
    "lost_chain_factor": (
        "calc(Integral(exp(2 * t), (t, 0, 1))).eq((exp(2) - 1) / 2, by=antiderivative(exp(2 * t)))",
        "up to a constant factor",
    ),
    "other_factor_outside": (
        "calc(6 * Integral(t**2, (t, 0, 1))).eq(2, by=antiderivative(t**3))",
        "up to a constant factor",
    ),
    "backward_telescope": (
        "calc(Sum(2 * k + 1, (k, 0, n))).eq((n + 1) ** 2, by=telescoping(-(k**2)))",
        "up to its sign",
    ),
    "one_of_two": (
        "calc(Integral(2 * t, (t, 0, 1))).eq(1, by=[antiderivative(t**2), antiderivative(t**3)])",
        "integrand is F′",
    ),
    "wants_identities": (
        "calc(Sum(fibonacci(k), (k, 0, n))).eq(fibonacci(n + 2) - 1, by=induction(n))",
        "add the reason `identities`",
    ),
    "no_integral": ("calc((x + 1) ** 2).eq(x**2 + 2 * x + 1, by=parts(u=x, v=x))", "no integral"),
    "pole": (
        "calc(Integral(1 / (1 + t**2), (t, -1, 1))).eq(pi / 2, by=antiderivative(-atan(1 / t)))",
        "smooth",
    ),
    "not_monotone": (
        "calc(Integral(t, (t, 1, 4))).eq(Integral(2 * y**3, (y, -1, 2)), by=substitution(t, y**2))",
        "monotone",
    ),
    "wrong_limits": (
        "calc(Integral(sin(t), (t, 0, 2 * pi)))"
        ".eq(Integral(2 * sin(2 * y), (y, 0, 2 * pi)), by=substitution(t, 2 * y))",
        "limits",
    ),
    "skips_terms": (
        "calc(Sum(sin(pi * k / 2), (k, 0, 4))).eq(Sum(sin(pi * j), (j, 0, 2)), by=substitution(k, 2 * j))",
        "vanish",
    ),
    "wrong_telescope": (
        "calc(Sum(2 * k + 1, (k, 0, n))).eq((n + 1) ** 2, by=telescoping(k**3))",
        "each term",
    ),
    "real_induction": ("calc((p + 1) ** 2).eq(p**2 + 2 * p + 1, by=induction(p))", "integer"),
    "no_first_case": ("calc((m + 1) ** 2).eq(m**2 + 2 * m + 1, by=induction(m))", "integer from"),
    "other_variable": ("calc(sin(2 * x)).eq(2 * sin(x) * cos(x), by=induction(n))", "depends on"),
    "wrong_recurrence": ("calc(2 ** (n + 1)).eq(2 * 2**n, by=recurrence(n, [3]))", "obeys"),
    "no_polynomial": ("calc(exp(2 * x)).eq(exp(x) * E**x, by=polynomial_identity(x, 0, 1))", "polynomials"),
    "not_assumed": ("calc(x * (x - y)).eq(x**2 - x * y, by=hypothesis(Eq(x, y)))", "x = y"),
    "outside_domain": ("calc(sqrt(x**4)).eq(x**2, by=root_of_square(x))", "x > 0"),
    "complex_argument": ("calc(Abs(z) ** 2).eq(z * conjugate(z), by=[modulus(z), identities])", "mathbb{R}"),
    "undefined_there": ("calc(2 * sin(x) * cos(x)).eq(sin(2 * x), by=cancels(x))", "defined"),
    "signed_family": (
        "calc(Sum(sqrt(a[k] ** 2), (k, 1, 2))).eq(Abs(a[1]) + Abs(a[2]), by=squares(a, 2))",
        "> 0",
    ),
    "beside_the_point": ("calc((x + 1) ** 2).eq(x**2 + 2 * x + 1, by=pythagoras(y))", "plays no part"),
    "kinked_function": (
        "calc(Integral(Derivative(Abs(t), t), (t, -1, 2))).eq(1, by=fundamental(Abs, -1, 2))",
        "smooth",
    ),
    "not_enough": ("calc(cos(2 * x)).eq(1 - 2 * sin(x) ** 2, by=pythagoras(x))", "routine algebra"),
}
FALSE = {
    "false_parts": "calc(Integral(t * exp(t), (t, 0, 1)))"
    ".eq(E + Integral(exp(t), (t, 0, 1)), by=parts(u=t, v=exp(t)))",
    "across_a_pole": "calc(Integral(1 / (1 + t**2), (t, -1, 1)))"
    ".eq(-pi / 2, by=antiderivative(-atan(1 / t)))",
    "divergent": "calc(Sum((-1) ** k, (k, 0, oo))).eq(Rational(1, 2), by=recurrence(k, [-1]))",
    "false_base": "calc(Sum(k, (k, 0, n))).eq(n * (n + 1) / 2 + 1, by=induction(n))",
    "false_initial_term": "calc(fibonacci(n))"
    ".eq(2 * fibonacci(n), by=[recurrence(n, [1, 1]), fibonacci_step(n)])",
    "false_lemma_use": "calc(sqrt(x**2)).eq(x, by=root_of_square(x))",
}


@pytest.fixture(scope="module")
def results(run_source):
    chains = {**JUSTIFIED, **{name: chain for name, (chain, _) in MISAPPLIED.items()}, **FALSE}
    functions = [
        f"@derivation\ndef step_{name}({SIGNATURE}):\n    return {chain}\n" for name, chain in chains.items()
    ]
    found, problems = run_source(LEMMAS + "\n".join(functions))
    assert not problems
    return {name: found[f"step_{name}.1"] for name in chains}


@pytest.mark.parametrize("name", JUSTIFIED)
def test_a_rule_that_fits_proves_its_step(results, name):
    assert (results[name].verdict, results[name].why) == ("proved", None)


@pytest.mark.parametrize("name", MISAPPLIED)
def test_a_misapplied_rule_proves_nothing_and_fails_the_run(results, name):
    assert results[name].verdict == "tested"
    assert not results[name].as_declared
    assert MISAPPLIED[name][1] in results[name].why


@pytest.mark.parametrize("name", FALSE)
def test_a_false_step_is_refuted_and_its_rule_is_refused_too(results, name):
    assert results[name].verdict == "refuted"
    assert results[name].counterexample
    assert "do not justify" in results[name].why
