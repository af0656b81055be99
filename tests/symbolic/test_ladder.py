"""The ladder on its own: no numerical veto stands behind these proofs."""

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import verify
from verify.elaborate.formulas import read_formula
from verify.numeric.sampling import examine
from verify.symbolic.expressions.lift import lift
from verify.symbolic.expressions.lower import lower, native
from verify.symbolic.ladder import prove
from verify.symbolic.tactics.theorems import FACTS

N, M, Z = r"n \in \mathbb{Z}", r"m \in \mathbb{Z}", r"z \in \mathbb{C}"


def proof(latex, *assume):
    return prove(read_formula(latex, assume).steps[0])


TRUE = [
    (r"\sqrt{x^2 - 6x + 9} = |x - 3|",),
    (r"\sqrt{7 + 4\sqrt{3}} = 2 + \sqrt{3}",),
    (r"\sqrt{p - p^2} = \sqrt{p} \sqrt{1 - p}", "0 < p < 1"),
    (r"\ln \prod_{k=1}^n a_k^2 = 2 \sum_{k=1}^n \ln a_k", "a_k > 0"),
    (r"\max(a, b) + \min(a, b) = a + b",),
    (r"|z|^2 = z \overline{z}", Z),
    (r"\psi(x + 2) = \psi(x) + \frac{1}{x} + \frac{1}{x + 1}",),
    (r"\binom{n+1}{m} = \binom{n}{m} + \binom{n}{m-1}", N, M, r"n \ge 0"),
    (r"U_{n+2}(x) = (4x^2 - 1) U_n(x) - 2x U_{n-1}(x)", N),
    (r"\sum_{k=1}^n k^3 = \frac{n^2 (n+1)^2}{4}", N, r"n \ge 0"),
    (r"\sum_{j=1}^n \sum_{k=1}^m a_{jk} = \sum_{k=1}^m \sum_{j=1}^n a_{jk}",),
    (r"\sum_{k=1}^n (a_k - c)^2 \ge 0",),
    (r"\sum_{k=2}^\infty x^k = \frac{x^2}{1 - x}", "|x| < 1"),
    (r"\frac{\partial}{\partial w_j} \sum_{k=1}^n w_k^2 = 2 w_j", N, r"j \in \mathbb{Z}", r"1 \le j \le n"),
    (r"\frac{d}{dx} \int_0^{x^2} e^{t^2} dt = 2x e^{x^4}",),
    (r"\int_1^e \ln t \, dt = 1",),
    (r"\int_0^{2\pi} \sin(mx) \sin(nx) dx = 0", N, M, "0 < m < n"),
    (r"\lim_{x \to 0} \frac{1 - \cos x}{x^2} = \frac12",),
    (r"\lim_{n \to \infty} (1 + x/n)^n = e^x", "x > 0"),
    (r"\lim_{t \to \infty} t^a e^{-t} = 0",),
    (r"x^2 - x + 1 > 0",),
    (r"p \ln(q/p) \le q - p", "p > 0", "q > 0"),
    (r"2 \lfloor n/2 \rfloor \ge n - 1", N),
    (r"\lfloor x + n \rfloor + \lceil -x \rceil = n", N),
    (r"\sqrt[3]{-8 x^3} = -2x",),
    (r"\arcsin x + \arccos x = 2 \arctan 1",),
    (r"\operatorname{artanh}(-x) = \frac12 \ln\frac{1 - x}{1 + x}",),
    (r"|e^{z}| = e^{\operatorname{Re}(z)}", Z),
    (r"\sin(x + n\pi) = (-1)^n \sin x", N),
    (r"T_n(\cos x) = \cos(nx)", N),
    (r"\frac{d}{dx} f(x^2) = 2x f'(x^2)",),
    (r"\frac{d}{dx} \prod_{k=1}^n (x + k) = \prod_{k=1}^n (x + k) \sum_{j=1}^n \frac{1}{x + j}", "x > 0"),
    (r"\left[ -e^{-t} \right]_0^\infty = 1",),
    (r"\lim_{x \to -\infty} \arctan x = -\frac{\pi}{2}",),
    (r"\lim_{n \to \infty} n \sin(\pi n) = 0",),
    (r"y^2 = 1", r"y \in \{-1, 1\}"),
    (r"x^2 \le x", r"x \in [0, 1]"),
]
FALSE = [
    # What SymPy or mpmath would say.
    (r"\int_0^{6\pi} |\sin x| dx = 4",),
    (r"\sum_{k=0}^n (-1)^k \binom{n}{k} = 0", N, r"n \ge 0"),
    (r"\lim_{x \to 0} \frac{|x|}{x} = 1",),
    (r"\lfloor \tanh 300 \rfloor = 1",),
    (r"\gcd(n, n + 2) = 1", N),
    (r"\sum_{k=0}^\infty 3^k = -\frac12",),
    (r"\int_{-1}^1 x^{-2} dx = -2",),
    (r"\int_{-1}^1 \frac{dx}{x} = 0",),
    (r"\int_0^{\pi} \frac{dx}{\cos^2 x} = 0",),
    (r"\int_0^\infty t^{a-1} e^{-bt} dt = \Gamma(a) / b^a", "a > 0", "b < 0"),
    (r"\Gamma(\frac{x}{y + 1}) = 1",),
    # Branches.
    (r"\sqrt{x^2} = x",),
    (r"\sqrt{1/z} = 1/\sqrt{z}", Z),
    (r"(z^2)^{a} = z^{2a}", Z),
    (r"\ln e^{z} = z", Z),
    (r"\ln(ab) = \ln|a| + \ln b", r"a \in \mathbb{C}", "b > 0"),
    (r"\arcsin(\sin x) = x",),
    (r"\sqrt{1 - \cos^2 x} = \sin x",),
    (r"(-1)^{2x} = e^{0 i}",),
    (r"z^2 \ge 0", Z),
    (r"\sqrt[3]{x^3} = x + 0i", "x < 0"),
    (r"x^2 < x", r"x \in [0, 1)"),
    # Single points.
    (r"x^{-n} > 0", r"x \ge 0", N),
    (r"x^{a+1} y = 0", "x y = 0"),
    (r"\operatorname{sgn}(x)^2 = 1",),
    (r"e^x > 1 + x",),
    (r"\int_0^{2\pi} \cos(mx) \cos(nx) dx = 0", N, M, "m > 0", "n > 0"),
    (r"\frac{d}{dx} (|x| \operatorname{sgn} x) = \operatorname{sgn}(x)^2",),
    (r"\lim_{x \to 0} \frac{x}{e^x - 1} = 0",),
    # Ranges.
    (r"\sum_{k=1}^n 1 = n", N),
    (r"\sum_{k=1}^n k^2 > 0", N, r"n \ge 0"),
    (r"\sum_{k=1}^n k > 0", N, r"0 \le n \le 0"),
    (r"\int_a^b x^2 dx \ge 0",),
    (r"\sum_{k=1}^n \delta_{km} = 1", N, M, r"n \ge 1"),
    (r"\lim_{n \to \infty} \frac1n > 0",),
    (r"\int_0^\infty \frac{e^{-x} - e^{-2x}}{x} dx = 0",),
    # A hypothesis about one point says nothing of its neighbours.
    (r"\frac{d}{dx} x^2 = 0", "x = 2"),
    (r"\frac{d}{dx} |x| = 1", r"x \ge 0"),
    (r"\sum_{k=-1}^1 |k| = 0", "k > 0"),
    (r"x = 1", "x > 1", "x < 0"),
    # Letters that vary.
    (r"\frac{d}{dt} (t + w) = 1", "w^3 + w = u", "u = 2t"),
    (r"\int_0^2 w \, dt = 2w", "w^3 + w = t"),
    (r"\lim_{t \to \infty} t \sin(\pi t) = 0",),
    (r"\sum_{v \in S} \|B v\|^2 = \sum_{v \in S} \|v\|^2", "B v = -v"),
]


@pytest.mark.parametrize("case", TRUE, ids=lambda case: case[0])
def test_proves(case):
    assert proof(*case)


@pytest.mark.parametrize("case", FALSE, ids=lambda case: case[0])
def test_does_not_prove(case):
    assert proof(*case) is None


@pytest.mark.parametrize("fact", FACTS, ids=lambda fact: fact.name)
def test_cited_facts_hold_numerically(fact):
    assert examine(fact.claim, 0).holds


@pytest.mark.parametrize(
    ("latex", "fact"),
    [
        (r"\int_0^\infty x^3 e^{-2x} dx = \frac38", "Euler's integral"),
        (r"\int_0^1 \sqrt{x (1 - x)} dx = \frac{\pi}{8}", "Euler's Beta integral"),
        (r"\int_{-\infty}^\infty e^{-(x - m)^2 / 2} dx = \sqrt{2\pi}", "Gauss's integral"),
        (r"\sum_{k=0}^\infty \frac{e^{-y} y^k}{k!} = 1", "the exponential series"),
        (r"\sum_{k=0}^n \binom{n}{k} 2^k = 3^n", "the binomial theorem"),
    ],
)
def test_a_proof_names_the_fact_that_it_cites(latex, fact):
    assert proof(latex, r"n \ge 0").facts == (fact,)


def test_check_climbs_the_ladder_only_when_asked():
    claim = r"\sum_{k=1}^n (2k - 1) = n^2", [N, r"n \ge 0"]
    assert verify.check(*claim).verdict == "tested"
    assert verify.check(*claim, prove=True).verdict == "proved"


LAWS = [
    r"\sqrt{A B} = \sqrt{A} \sqrt{B}",
    r"(A B)^C = A^C B^C",
    r"(A^B)^C = A^{B C}",
    r"\ln(A^B) = B \ln A",
    r"|A + B| = |A| + |B|",
    r"A^B > 0",
    r"A B \ge C",
    r"\lfloor A + B \rfloor = \lfloor A \rfloor + B",
    r"\cos(A + B) = \cos A",
]
PARTS = st.sampled_from(["x", "y", "n", "2", "-1", "x - 1", "x^2", "e^x", "i", r"\pi n", "1/x", "|y|", "n/2"])
FACTS_OF_X = st.lists(st.sampled_from(["x > 0", r"x \ge 0", "y < 0", r"n \ge 1", "x = y"]), max_size=2)


@settings(max_examples=120, derandomize=True, deadline=None)
@given(st.sampled_from(LAWS), PARTS, PARTS, PARTS, FACTS_OF_X)
def test_whatever_is_proved_has_no_counterexample(law, a, b, c, assume):
    latex = law.translate({ord(name): f"{{({part})}}" for name, part in zip("ABC", (a, b, c), strict=True)})
    claim = read_formula(latex, [N, *assume]).steps[0]
    assert prove(claim) is None or examine(claim, 0).holds is not False


def test_the_bridge_returns_what_it_was_given():
    x, n = sympy.symbols("x n")
    expressions = [
        sympy.Rational(-2, 3) * x**n / sympy.sqrt(1 - x**2) + sympy.exp(sympy.I * sympy.pi * x),
        sympy.chebyshevt(n, x) * sympy.binomial(n, x) - sympy.Abs(sympy.gamma(x)),
        sympy.Piecewise((x, x > 0), (sympy.floor(x), True)),
    ]
    for expression in expressions:
        assert native(lower(lift(expression))) == expression
    series = sympy.Sum(x**n / sympy.factorial(n), (n, 0, sympy.oo))
    assert native(lower(lift(series))).doit() == sympy.exp(x)


def test_the_bridge_keeps_sympys_first_bernoulli_number():
    n = sympy.Symbol("n")
    assert native(lower(lift(sympy.bernoulli(n)))).subs(n, 1) == sympy.bernoulli(1)
