"""Each spelling on the left must mean what the plain LaTeX on the right does."""
# ruff: noqa: E501

import pytest

from verify.core.terms import Term, rewrite, walk
from verify.latex.parser import parse
from verify.latex.printer import to_latex
from verify.latex.reading import Notation, interpret, learn, readings
from verify.latex.tokens import Unreadable


def flat(term):
    """Products without their signs and inner brackets."""

    def rule(part):
        if part.op != "mul":
            return part
        return Term("mul", tuple(f for arg in part.args for f in (arg.args if arg.op == "mul" else (arg,))))

    return rewrite(term, rule)


def read(latex, **known):
    return flat(interpret(parse(latex), Notation(**known)))


def pairs(text):
    return [tuple(side.strip() for side in line.split(" ≡ ")) for line in text.strip().splitlines()]


SAME = pairs(r"""
\frac12 + \frac a3 + {1 \over x} ≡ \frac{1}{2} + \frac{a}{3} + \frac{1}{x}
\frac37y ≡ \frac{3}{7} \cdot y
{m \choose 2} + C_m^3 + {}^mC_4 + \left({m \atop 5}\right) ≡ \binom{m}{2} + \binom{m}{3} + \binom{m}{4} + \binom{m}{5}
\sin 3t \cos t ≡ \sin(3t) \cdot \cos(t)
\sin^2 t + \sin t^2 + \sin(t)^2 ≡ (\sin(t))^2 + \sin(t^2) + (\sin(t))^2
\tan^{-1} u ≡ \arctan(u)
\cos(m - 1)\phi ≡ \cos((m - 1) \cdot \phi)
\cos t (1 + \sin t) ≡ \cos(t) \cdot (1 + \sin(t))
\sin \pi/6 + \sin t/t ≡ \sin(\frac{\pi}{6}) + \frac{\sin(t)}{t}
\ln(1 + t)^3 + \ln\ln t + \lg t ≡ \ln((1 + t)^3) + \ln(\ln(t)) + \log_{10}(t)
si{n}^2\beta + tankx + (2+y{)}^m ≡ (\sin(\beta))^2 + \tan(k x) + (2 + y)^m
{\prod }_{k=1}^m{y}_k ≡ \prod_{k=1}^{m} y_k
1/2\pi + 1/3 (a + b) + a/b/c ≡ \frac{1}{2\pi} + \frac{1}{3} \cdot (a + b) + \frac{\frac{a}{b}}{c}
||a| - |b|| + |3|a| - 1| ≡ \lvert\lvert a\rvert - \lvert b\rvert\rvert + \lvert 3\lvert a\rvert - 1\rvert
||v||_1 + <u, v> ≡ \lVert v \rVert_1 + \langle u, v \rangle
α² − ½ ≤ √(β) × x₁ ≡ \alpha^2 - \frac{1}{2} \le \sqrt{\beta} \times x_1
（ａ＋１）＝ŷ＋ŷ ≡ (a + 1) = \hat{y} + \hat{y}
\bm{A x}_i + \hat{\pmb\beta} ≡ \mathbf{A} \mathbf{x}_i + \boldsymbol{\hat{\beta}}
x \textcolor{red}{- 3} - \underbrace{a + b}_{\text{two}} + \cancel{y}\phantom{+1} ≡ x - 3 - a + b + y
\boxed{a + b}^2 \overset{(1)}{=} c \label{eq:c}. ≡ (a + b)^2 = c
1{,}250.5 + 12\,000 + 2{,}5 + 1,000 + .5 ≡ 1250.5 + 12000 + 2.5 + 1000 + 0.5
f(1,200) ≡ f(1, 200)
0.1\overline{6} + 0.272727\dots + 1.51212\ldots ≡ \frac{1}{6} + \frac{3}{11} + 1.51212
2.5e-3 + \num{4e2} + 2e-1 ≡ 2.5 \cdot 10^{-3} + 4 \cdot 10^2 + 2 \cdot e - 1
3\frac{1}{4} ≡ 3 + \frac{1}{4}
60^\circ + 8\% + 110_2 ≡ 60 \cdot \frac{\pi}{180} + \frac{8}{100} + 6
\frac{12}{4} = 3 \text{ km/h} ≡ \frac{12}{4} = 3
\mathrm{A} + 2\mathrm{A} ≡ \mathrm{A} + 2 \cdot \mathrm{A}
(9.8\,m/s^2)(4\,\mathrm{k\Omega})(20^\circ\mathrm{C}) ≡ (9.8)(4)(20)
\int \frac{dt}{t} \cdot e^t + \int dt/t ≡ \int \frac{1}{t} e^t \, dt + \int \frac{1}{t} \, dt
\unit[7]{kg} + \text{12.5}\text{\%} + \mathop{\rm erf} t ≡ 7 + \frac{12.5}{100} + \operatorname{erf}(t)
\sum_j a_j + \sum_{i < j} a_i a_j ≡ \sum_j a_j + \sum_{i, j: i < j} a_i a_j
\frac{\partial g}{\partial v}(1, 2) + g_{2}(1, 2) - g(s, t) ≡ g_y(1, 2) + g_y(1, 2) - g(s, t)
\nabla g(1, 2) ≡ (g_x(1, 2), g_y(1, 2))
\frac{d}{d\sigma^2} \sigma^4 ≡ \frac{\frac{d}{d\sigma} \sigma^4}{\frac{d}{d\sigma} \sigma^2}
(g + h)(t) - g(t) ≡ (g(t) + h(t)) - g(t)
t^2 \big|_{(s, t) = (1, 2)} ≡ \left. \left. t^2 \right|_{s=1} \right|_{t=2}
\binom{m}{k_1, k_2} + {}_mP_k ≡ \frac{m!}{k_1! k_2!} + m^{\underline{k}}
\mathbb{1}_{t > 0} + \mathbb{1}_A(t) ≡ [t > 0] + [t \in A]
\root 3 \of t + \genfrac{(}{)}{0pt}{}{m}{k} ≡ \sqrt[3]{t} + \binom{m}{k}
\sum_{\substack{k = 1 \\ k \ne 2}}^m k ≡ \sum_{k=1}^m \begin{cases} k & k \ne 2 \\ 0 & \text{otherwise} \end{cases}
1 - \frac12 + \frac14 - \cdots ≡ \sum_{k=0}^\infty \left(-(-1)^{k-1} \frac{1}{2 \cdot 2^{k-1}}\right)
a^{m-1} + a^{m-2} b + \dots + b^{m-1} ≡ \sum_{k=0}^{m-1} a^{m-k-1} b^k
\nabla g(t)^T v + \nabla g(t) v ≡ (\nabla_t g(t))^\top v + (\nabla_t g(t)) v
\textcolor{blue}{-3t}^2 + {3t}^2 ≡ -3t^2 + (3t)^2
\int -dt + \lim_{u = 1/m \to 0} u ≡ \int (-1) \, dt + \lim_{u \to 0} u
\prod_{k=1}^m (1 + a_k) \frac{b}{c} ≡ \left(\prod_{k=1}^m (1 + a_k)\right) \frac{b}{c}
2\tfrac13 \div \tfrac79 + 2\frac13 t ≡ \frac{2 + \frac13}{\frac79} + 2 \cdot \frac13 \cdot t
10^\circ 30' ≡ (10 + \frac{30}{60}) \cdot \frac{\pi}{180}
1.5\text{ million} ≡ 1.5 \cdot 1000000
a \% m ≡ a \bmod m
a \equiv b \quad (\text{mod } m) ≡ a \equiv b \pmod{m}
\int_0^1 4t^3 - 1 \, dt + 2 ≡ \int_0^1 (4t^3 - 1) \, \mathrm{d}t + 2
\int \frac{t\,dt}{1 + t} ≡ \int \frac{t}{1 + t} \, dt
\int_0^1 dy \int_0^y dx\, x y ≡ \int_0^1 \left(\int_0^y x y \, dx\right) dy
\int_0^c (a + d) dt ≡ \int_0^c (a + d) \, \mathrm{d}t
t^3 + t \Big|_1^2 ≡ \left[t^3 + t\right]_{t=1}^{t=2}
\lim_{R \to \infty} e^{-t} \Big|_0^R ≡ \lim_{R \to \infty} \left(\left[e^{-t}\right]_{t=0}^R\right)
dy/dt + \dv{y}{t} + \frac{\text{d}y}{\text{d}t} ≡ \frac{dy}{dt} + \frac{dy}{dt} + \frac{dy}{dt}
\partial_t u + \partial u/\partial t + \pdv{u}{t} ≡ \frac{\partial u}{\partial t} + \frac{\partial u}{\partial t} + \pdv{t} u
g_y(x, y) ≡ \frac{\partial}{\partial y} g(x, y)
\frac{dg}{dt}(0) + \dot g(1) ≡ g'(0) + g'(1)
(g \circ h)(t) ≡ g(h(t))
\sum_{k=1}^m a_k + b_k + 1 ≡ \sum_{k=1}^m (a_k + b_k) + 1
\prod_{k=1}^m a_k \prod_{j=1}^m b_j ≡ \left(\prod_{k=1}^m a_k\right) \left(\prod_{j=1}^m b_j\right)
\prod_{k=1}^m a_k\, t^{\sum_{k=1}^m k} ≡ \left(\prod_{k=1}^m a_k\right) t^{\sum_{k=1}^m k}
\int_0^1 t \, d(t^2 + c) ≡ \int_0^1 t \frac{d}{dt}(t^2 + c) \, dt
\left(\frac{d}{dt}\right)^3 g(t) + D_t t^2 ≡ \frac{d^3}{dt^3} g(t) + \frac{d}{dt} t^2
(c)_m + J_m(kr) ≡ c^{\overline{m}} + J_m(k \cdot r)
(1 + r)^T (1 + r)^{T - 1} ≡ (1 + r)^{(T)} (1 + r)^{T - 1}
\sum_{1 \le j < k \le m} a_{jk} ≡ \sum_{j=1}^m \sum_{k=j+1}^m a_{j,k}
\sum_{k \ge 1} t^k + \sum_{k=2,\dots,m} k ≡ \sum_{k=1}^\infty t^k + \sum_{k=2}^m k
\lim_{t \downarrow 0} t + \lim_{t \to 1-} t ≡ \lim_{t \to 0^+} t + \lim_{t \to 1^-} t
\underset{t}{\arg\min}\; g(t) ≡ \operatorname*{argmin}_t g(t)
P\sum Q^T ≡ P \Sigma Q^\top
\left\{\begin{array}{ll} t, & \text{if $t > 0$} \\ 0 & \text{else} \end{array}\right. ≡ \begin{cases} t & t > 0 \\ 0 & \text{otherwise} \end{cases}
\left|\begin{array}{cc} a & b \\ c & d \end{array}\right| ≡ \det \begin{pmatrix} a & b \\ c & d \end{pmatrix}
\begin{aligned} a &= b + \\ &\quad + c \end{aligned} ≡ a = b + c
2 + 4 + \dots + 2m ≡ \sum_{k=1}^m 2k
b_1 b_2 \cdots b_m ≡ \prod_{k=1}^m b_k
1 + t^2 + t^4 + \cdots ≡ \sum_{k=0}^\infty t^{2k}
c + \binom{m}{0} + \binom{m}{1} + \dots + \binom{m}{m} ≡ c + \sum_{k=0}^m \binom{m}{k}
""")


@pytest.mark.parametrize(("spelling", "plain"), SAME)
def test_spellings(spelling, plain):
    assert read(spelling) == read(plain)


@pytest.mark.parametrize(
    ("latex", "tree"),
    pairs(r"""
a - 2b^2 ≡ add(a, neg(mul(2, pow(b, 2))))
m(m + 1) + g(m + 1) ≡ add(mul(m, add(m, 1)), call(g, add(m, 1)))
m!! + m!^2 ≡ add(factorial2(m), pow(factorial(m), 2))
\int_0^1 t \, dt ≡ integral(t, t, 0, 1)
\frac{d^2}{dt^2} t^3 ≡ derivative:d(t, pow(t, 3), 2)
\lim_{t \to 0^+} t ≡ limit:+(t, t, 0)
a_{ij} + a_{2k} + \sigma_X + t_{max} ≡ add(index(a, i, j), index(a, 2, k), \sigma_{X}, t_{\mathrm{max}})
y^{(k)} + \Delta t^2 ≡ add(index(y^{(\square)}, k), pow(\Delta t, 2))
price \cdot abc ≡ mul(\mathrm{price}, a, b, c)
a \pm b < c ≡ lt(add(a, pm(b)), c)
P(|X| > a \mid Y) ≡ prob(P, given(gt(abs(X), a), Y))
\mathrm{KL}[P \,||\, Q] ≡ kl(P, Q)
P(D \mid +) ≡ prob(P, given(D, {+}))
\int_{s=0}^{s=1} u \, du ≡ formal:\int_{#2}^{#3} @1(mul(u, differential(u)), 0, 1)
X | Y \sim \mathcal{N}(Y, 1) ≡ sim(given(X, Y), distribution:normal(Y, 1))
"""),
)
def test_trees(latex, tree):
    assert repr(read(latex)) == tree


@pytest.mark.parametrize(
    "latex",
    [
        "a + b + \\dots + z",
        "1 + 2 + 4 + \\dots + m",
        "c_1 + c_3 + \\dots + c_m",
        "t + t^3/3 + \\dots",
        "1 + \\dots + m^2",
    ],
)
def test_dots_without_one_clear_pattern_stay_dots(latex):
    assert "dots" in [part.op for part in walk(read(latex))]


@pytest.mark.parametrize(
    "latex",
    [
        r"\nabla \times \mathbf{B}",
        r"\oint_C \mathbf{B} \cdot d\mathbf{l}",
        r"\int_C u\,dx + v\,dy",
        r"\langle a | H | b \rangle",
        r"\mathcal{L}\{g(t)\}",
        r"g(t) * h(t)",
        r"{}^{12}\mathrm{C}",
        r"\left. g \right|_{(1, 2)}",
        r"\oint_C g(z) \, dz",
        r"{}_1F_1(a; b; t)",
        r"\lbrace t : t > 0 \rbrace",
        r"\bigcup_{k=1}^m A_k",
        r"\lim_{(s, t) \to (0, 0)} s t",
        r"\sum_{p \text{ prime}} p^{-s}",
        r"\operatorname{proj}_u v",
        r"\frac{\delta S}{\delta \phi}",
        r"{m \brace k}",
        r"\lVert v \rVert_A",
        r"\text{area of } R",
        r"\sum_{d \mid m} d",
        r"\left(\frac{\partial S}{\partial T}\right)_P",
    ],
)
def test_notation_without_a_value_is_formal_and_prints_back(latex):
    term = read(latex)
    assert term.op == "formal"
    assert read(to_latex(term)) == term


def test_context_settles_ambiguity():
    assert read("u(t + 1)").op == "mul"
    assert read("u(t + 1)", functions=frozenset("u")).op == "call"
    assert read("g(t + 1)", variables=frozenset("g")).op == "mul"
    assert read("B'", matrices=frozenset("B")).op == "transpose"
    assert read("F_m").op == "index"
    assert read("F_m", standard=True).name == "fibonacci"
    assert read("j", imaginary="j").op == "const"


def test_a_document_teaches_which_names_are_functions():
    notation = learn([parse("u(t) = t + k")], Notation())
    assert (
        repr(interpret(parse("u(t + 1) + k(t + 1)"), notation))
        == "add(call(u, add(t, 1)), mul(k, add(t, 1)))"
    )


def test_an_increment_may_be_the_variable_of_a_limit():
    tree = parse(r"\lim_{\Delta t \to 0} (t + \Delta t)")
    assert repr(interpret(tree, learn([tree], Notation()))) == r"limit(\Delta t, add(t, \Delta t), 0)"


def test_a_logarithm_may_reach_over_a_space():
    first, second = readings(parse(r"\ln g(s) \, h(t)"), Notation())
    assert (first.term.op, second.term.name) == ("mul", "log")


def test_dots_as_a_side_have_no_value():
    assert read("a = ...").args[1].op == "formal"


def test_every_plausible_reading_is_offered_with_its_choice():
    first, second = readings(parse("1/2t"), Notation())
    assert (to_latex(first.term), to_latex(second.term)) == (r"\frac{1}{2 t}", r"\frac{1}{2} t")
    assert second.close
    assert second.choices == ("a slash divides by the next factor alone",)


def test_spans_cover_each_part_with_its_brackets():
    source = r"text \frac{(a + 1)^2}{\sin t} \le -b more"
    term = interpret(parse(source, 5, len(source) - 5), Notation())
    assert [source[part.start : part.end] for part in walk(term)] == [
        *(
            r"\le",
            r"\frac{(a + 1)^2}{\sin t}",
            "(a + 1)^2",
            "(a + 1)",
            "a",
            "1",
            "2",
            r"\sin t",
            "t",
            "-b",
            "b",
        )
    ]


@pytest.mark.parametrize(
    ("latex", "token"),
    pairs(r"""
a + \mystery b ≡ \mystery
(a + b ≡ (
a + b) ≡ )
\frac{a}{b ≡ {
a + ≡ +
t^12 ≡ 2
t^(a + b) ≡ (
t^a^b ≡ ^
4 5 + t ≡ 5
a ? b ≡ ?
\frac{a + b)}{2} ≡ )
01 \cdot 10 ≡ 0
\sin + ≡ +
\frac{d^2 y}{dt^3} ≡ \frac{d^2 y}{dt^3}
\begin{tabular} a \end{tabular} ≡ \begin
"""),
)
def test_what_is_not_understood_is_pointed_at(latex, token):
    with pytest.raises(Unreadable) as caught:
        read(latex)
    assert latex[caught.value.start : caught.value.end] == token
