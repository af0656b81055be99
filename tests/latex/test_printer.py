import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify.core.terms import ONE, Term, const, fn, node, num, rewrite, sym
from verify.functions import FUNCTIONS
from verify.latex.parser import parse
from verify.latex.printer import to_latex
from verify.latex.reading import Notation, interpret
from verify.report.typesetting.mathml import convert

X, K, N = sym("x"), sym("k"), sym("n")
NOTATION = Notation(functions=frozenset("fg"), standard=True)
LEAVES = st.one_of(
    st.sampled_from(
        ["a", "b", "d", "x", "y", r"\alpha", r"\hat{y}", r"\mathbf{v}", r"\Delta t", "x^{*}"]
    ).map(sym),
    st.sampled_from(["0", "1", "2", "12", "0.50"]).map(lambda digits: Term("num", (), digits)),
    st.sampled_from([const("pi"), const("e"), node("index", sym("c"), K), node("index", sym("w"), K, N)]),
)
UNARY = ["sin", "log", "exp", "sqrt", "abs", "floor", "factorial", "factorial2", "gamma", "erf", "atan"]


def compounds(terms):
    def op(name, *parts):
        return st.tuples(*parts).map(lambda args: node(name, *args))

    several = st.lists(terms, min_size=2, max_size=3)
    return st.one_of(
        *[several.map(lambda args, name=name: node(name, *args)) for name in ("add", "mul")],
        op("neg", terms),
        op("div", terms, terms),
        op("pow", terms, terms),
        op("norm", terms),
        op("call", st.just(sym("f")), terms),
        st.builds(fn, st.sampled_from(UNARY), terms),
        st.builds(fn, st.sampled_from(["binomial", "log", "max", "root", "mod"]), terms, terms),
        *[op(name, st.just(K), terms, terms, terms) for name in ("sum", "prod")],
        *[op(name, st.just(X), terms, terms, terms) for name in ("integral", "between")],
        *[op(name, st.just(X), terms, terms) for name in ("limit", "at")],
        op("antiderivative", st.just(X), terms),
        terms.map(lambda body: Term("derivative", (X, body, ONE), "d")),
    )


def flattened(term):
    """Whether a product has a dot is up to the printer."""

    def rule(part):
        if part.op != "mul":
            return part
        return node("mul", *[f for arg in part.args for f in (arg.args if arg.op == "mul" else (arg,))])

    return rewrite(term, rule)


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(st.recursive(LEAVES, compounds, max_leaves=10))
def test_printing_then_reading_returns_the_term(term):
    assert flattened(interpret(parse(to_latex(term)), NOTATION)) == flattened(term), to_latex(term)


@pytest.mark.parametrize("row", FUNCTIONS.values(), ids=lambda row: row.name)
def test_every_function_is_printed_as_mathml_can_show_it(row):
    text = to_latex(fn(row.name, *(N, K, X)[-row.arity[0] :]))
    assert "x" in text
    assert convert(text)


@pytest.mark.parametrize(
    "latex",
    [
        r"\begin{cases} x & x > 0 \\ 0 & \text{otherwise} \end{cases}",
        r"\begin{bmatrix} 1 & a \\ 0 & 1 \end{bmatrix}^{\top} \otimes B^{\dagger}",
        r"\mathrm{tr}(A B) + \det(A) + \lVert A\rVert_{F} + \langle u, v\rangle",
        r"\mathbb{E}_{q(z)}[f(z)] + \mathrm{Var}(X \mid Y) + \mathrm{Cov}(X, Y)",
        r"p(a, b \mid c) + \mathrm{KL}(p \parallel q) + \mathrm{H}(X \mid Y) + \mathrm{I}(X; Y)",
        r"X \sim \mathcal{N}(\mu, \sigma^{2})",
        r"\mathcal{N}(x; 0, 1) + \mathbb{1}[x > 0] + O(x^{2})",
        r"\arg\max_{x} f(x) + \nabla_{\theta} f(\theta) + \sum_{k \in S} k",
        r"f''(x) + f^{(n)}(x) + y^{(k)}_{n} \pm \mathrm{d}x",
        r"A \in \mathbb{R}^{m \times n}",
        r"x \notin \lbrace 1, 2\rbrace",
        r"0 < x \le 1",
        r"a \equiv b \pmod{n}",
    ],
)
def test_canonical_latex_is_printed_as_it_was_written(latex):
    assert to_latex(interpret(parse(latex), Notation(chance=True))) == latex
    assert convert(latex)


def test_brackets_are_kept_only_where_they_are_needed():
    assert to_latex(node("add", X, node("neg", node("add", X, num(-1))))) == "x - (x - 1)"
    assert to_latex(node("mul", num(2), num(3), node("pow", num(-1), N))) == r"2 \cdot 3 (-1)^{n}"
