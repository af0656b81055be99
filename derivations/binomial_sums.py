"""The binomial theorem, and sums of binomial coefficients."""

from sympy import Sum, binomial, floor

from verify.derive import (
    Calc,
    Complex,
    Natural,
    PositiveInteger,
    Real,
    calc,
    derivation,
    erratum,
    identities,
    induction,
    substitution,
)

from .notes import formula_derivations


def expansion(a, b, n, k):
    return Sum(binomial(n, k) * a ** (n - k) * b**k, (k, 0, n))


@derivation
def next_expansion(a: Complex, b: Complex, n: Natural, k: Natural, j: Natural) -> Calc:
    """Pascal's rule makes each expansion a + b times the one before."""
    shifted = Sum(binomial(n, j - 1) * a ** (n + 1 - j) * b**j, (j, 1, n + 1))
    return (
        calc(expansion(a, b, n + 1, k))
        .eq(a * expansion(a, b, n, k) + shifted, by=identities)
        .eq((a + b) * expansion(a, b, n, k), by=substitution(j, k + 1))
    )


@derivation
def binomial_theorem(a: Complex, b: Complex, n: Natural, k: Natural) -> Calc:
    """The binomial theorem, by induction."""
    return calc((a + b) ** n).eq(
        expansion(a, b, n, k), by=[induction(n), next_expansion(a, b, n), identities]
    )


@derivation(formula_derivations.at(10, "(1+x{)}^n=1+C_n^{1}x+C_n^2{x}^2+...C_n^n{x}^n"))
def powers_of_one_plus_x(x: Real, n: Natural, k: Natural) -> Calc:
    """The expansion of (1 + x)ⁿ."""
    return calc((1 + x) ** n).eq(Sum(binomial(n, k) * x**k, (k, 0, n)), by=binomial_theorem(1, x, n))


@derivation(formula_derivations.at(12, "2^n=1+C_n^1+C_n^2+...C_n^n"))
def sum_of_a_row(n: Natural, k: Natural) -> Calc:
    """The expansion at x = 1."""
    return calc(2**n).eq(Sum(binomial(n, k), (k, 0, n)), by=powers_of_one_plus_x(1, n))


@derivation(formula_derivations.at(13, "0=1-C_n^1+C_n^2+...C_n^n", fix="0=1-C_n^1+C_n^2-...+(-1)^nC_n^n"))
def alternating_sum_of_a_row(n: PositiveInteger, k: Natural) -> Calc:
    """The expansion at x = −1."""
    return erratum(
        printed=calc(0).eq(r"1 - \binom{n}{1} + \sum_{k=2}^n \binom{n}{k}"),
        corrected=calc(0).eq(r"\sum_{k=0}^n (-1)^k \binom{n}{k}", by=powers_of_one_plus_x(-1, n)),
        why="The signs go on alternating after the second term, so the last term is (−1)ⁿ C(n, n).",
    )


@derivation(formula_derivations.at(9, "1+C_n^2+C_n^4+...=2^{n-1}"))
def sum_of_even_terms(n: PositiveInteger, k: Natural, j: Natural) -> Calc:
    """The coefficients at even places add up to 2ⁿ⁻¹."""
    return (
        calc(Sum(binomial(n, 2 * j), (j, 0, floor(n / 2))))
        .eq(Sum(binomial(n, k) * (1 + (-1) ** k) / 2, (k, 0, n)), by=substitution(k, 2 * j))
        .eq(
            2 ** (n - 1),
            by=[sum_of_a_row(n), alternating_sum_of_a_row(n)],
            at=formula_derivations.at(11, "另x=1，x=-1，将展开式相加即可"),
        )
    )
