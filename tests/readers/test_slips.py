import pytest

from verify.core.edits import apply_edits
from verify.decide.model import THRESHOLD, confidence
from verify.documents.loading import read_document
from verify.documents.slips import find_slips


def slips(text):
    found = find_slips(read_document("page.md", text=text))
    found.sort(key=lambda slip: -confidence(slip.evidence))
    return [slip for slip in found if confidence(slip.evidence) >= THRESHOLD]


def repaired(text):
    return list({apply_edits(text, slip.edits): None for slip in slips(text)})


@pytest.mark.parametrize(
    ("text", "wrong", "right"),
    [
        (r"$y = 2(x + f(x)$", "f(x)$", "f(x))$"),
        (r"$y = \sqrt{(x + 1} + 2$", "1}", "1)}"),
        (r"$y = \int \big(x + 1 \,dx$", "1 ", r"1\big) "),
        (r"$y = \sin(x)) + 1$", "))", ")"),
        (r"$y = 2(x + 1]$", "]", ")"),
        (r"$y = \frac{x + 1}{2$", "2$", "2}$"),
        (r"$y = x_{ij] + 1$", "]", "}"),
        (r"$y = cos\phi cons\phi$", "cons", "cosn"),
        (r"$s = \sum_{i=1}^N a_k b_k$", "i=", "k="),
        (r"$e^x = \sum_{k=0}^\infty \frac{x^n}{n!}$", "k=", "n="),
        (r"$f(t) = \sum_{i=1}^\infty c_n e^{2 \pi i n t}$", "i=", "n="),
        (r"$m = \sum_{j=1}^n w(x) g(x)$", "(x)", "(x_j)"),
        (r"$\lim_{x \to 0} \frac{\sin h}{h} = 1$", "{x", "{h"),
        (r"$\int_0^1 t^2 \,dx = \frac13$", "dx", "dt"),
        (r"$y = \lamda x$", "lamda", "lambda"),
        (r"$y = sin(x) + sni(2x)$", "sni", "sin"),
        (r"$z = \sum_j \omega_j + \omega_j^2 + \omega_j w_j$", "w_j", r"\omega_j"),
        (r"Take $t_0$. Then $d = \int_{t_0}^{t_o + 1} v$.", "t_o", "t_0"),
        (r"$\frac{\sin^2 t}{\cos^{2t}} = y$", "{2t}", "{2} t"),
        (r"$\sin^2 t + \cos^2 = 1$", "^2 =", "^2 t ="),
        (r"$s = y1 + y_2$", "y1", "y_1"),
        (r"$m = \sum_i b_i$. $q = \sum_i b_i^2 / b_i$. $s = \sum_i a_i b_j$", "b_j", "b_i"),
        (r"$z_{ij}$, $z_{ij} > 0$, $z_{ij} < 1$. $s = \sum_i \sum_j z_i^2$", "z_i^", "z_{ij}^"),
        (r"$c_j$, $c_j > 0$, $c_j < 9$. $s = c + \sum_{j=1}^m m_j!$", "m_j", "c_j"),
        (r"$g(t) = A e^{2t}$, so $g(t) = 3 e^{2x}$", "2x", "2t"),
        (
            r"$\sum_{j=1}^n z_i w_i = z_i w_1 + z_i w_2 + \cdots + r$",
            "w_i",
            "w_j",
        ),
        (r"$\ln 5 - \ln 0 = \ln 5$", "0", "1"),
        (r"$w = \frac{\partial^2 g}{\partial y} + 1$", "y}", "y^2}"),
        (r"$w = \frac{\partial g}{\partial y \partial z}$", r"\partial g", r"\partial^2 g"),
        (
            r"$\frac{\partial^2 g}{\partial y^2} = 2 \frac{\partial h}{\partial y^2}$",
            r"\partial h",
            r"\partial^2 h",
        ),
        (r"$y = \begin{cases} 0 & x < 2 \\ x & x \ge 3 \end{cases}$", "3", "2"),
    ],
)
def test_slips_come_with_repairs(text, wrong, right):
    assert repaired(text) == [text.replace(wrong, right)]


@pytest.mark.parametrize(
    "text",
    [
        r"$A = [0, 1) \cup (2, 3]$",
        r"$A = ]0, 1[$",
        r"It grows on $]0, 1]$.",
        r"$x_1 = \Sexpr{f(0, x1)}$",
        r"$$\begin{aligned} a &= b + \\ &+ c \\ &= d \end{aligned}$$",
        r"$\sum_{j=1}^n a_{ij} x_j = a_{1i} x_1 + a_{2i} x_2 + \dots + a_{ni} x_n$",
        r"$\sum_{j=1}^n a_{ij} x_j = a_{k1} x_1 + a_{k2} x_2 + \dots + a_{kn} x_n$",
        r"$I = x^2 \Big]_0^1$",
        r"$f = \left\{ \begin{array}{l} 1 \\ 2 \end{array} \right.$",
        r"$$a = \left( b \right. \\ \left. + c \right)$$",
        r"$y = (1 + x{)}^n$",
        r"$y = x \text{ (see a) and b)}$",
        r"$\{x : x > 0$ and $x < 1\}$",
        r"Small (that is, $x + y < 1)$ values.",
        r"$y = \lp x + 1)$",
        r"$\sum_{i=1}^n c = nc$",
        r"$\sum_{i=1}^n \bar{x}_n = s$",
        r"$\sum_{i=1}^n \sum_{j=1}^m a_i = s$",
        r"$t_k = \sum_{i=1}^n a_k$",
        r"$s = \sum_{i=1}^n x^{(i)}$",
        r"$\lim_{h \to 0} 2x = 2x$",
        r"With $u = 2x$, $\lim_{x \to 0} \frac{\sin u}{u} = 1$.",
        r"$\int_0^1 \int_0^1 t^2 \,dx \,dt = \frac13$",
        r"$A = \int_0^1 y^2 \,dx$",
        r"$y = \sgn x + cost(x) + cos(x)$",
        r"Weights $w_j$ give $z = \sum_j \omega_j + \omega_j^2 + \omega_j w_j$.",
        r"$y = \operatorname{sign}(x) + sin(x) + long(x) + log(x)$",
        r"$g = v_o / v_i$",
        r"$s = x_1 + \frac x2 + x2^n \label{eq-x1}$",
    ],
)
def test_what_only_looks_like_a_slip(text):
    assert repaired(text) == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (r"$\sum_{k=1}^n k a_k = 1 a_1 + \dots + 1 a_1$", "same as the first"),
        (r"$$\begin{aligned} a &= b + \\ &= c \end{aligned}$$", "nothing follows"),
        (r"$X \sim \mathcal{N}(0, 1, 5)$", "two parameters"),
    ],
)
def test_some_slips_have_no_one_repair(text, message):
    (slip,) = slips(text)
    assert message in slip.message


@pytest.mark.parametrize(
    "text",
    [
        r"$m = \sum_i b_i$. $q = \sum_i b_i^2 / b_i$. For each $j$, $s = \sum_i a_i b_j$",
        r"$m = \sum_i b_i$. $q = \sum_i b_i^2 / b_i$. $s_j = \sum_i a_i b_j$",
        r"$z_{ij}$, $z_{ij} > 0$, $z_{ij} < 1$. $s = \sum_i \sum_j (z_{ij} - z_i)^2$",
        r"$z_{ij}$, $z_{ij} > 0$, $z_{ij} < 1$, and a total $z_i$. $s = \sum_i \sum_j z_i^2$",
        r"With $x = 2t$ and $g(t) = e^{2t}$, $g(t) = e^x$",
        r"$\ln 5 - \ln 0 = \infty$",
        r"$\sin^2 + \cos^2 = 1$",
        r"$y = \frac{\vphantom{\big(} a}{b} + 1$",
        r"$\sum_{k=1}^n c = c + \dots + c$",
        r"$y = \begin{cases} 0 & x \le 2 \\ x & x \ge 3 \end{cases}$",
    ],
)
def test_what_only_resembles_these_slips_is_left_alone(text):
    assert repaired(text) == []


@pytest.mark.parametrize(
    "text",
    [
        r"$\frac{\partial^2 l}{\partial \sigma^2} < \frac{\partial l}{\partial \sigma^2}$",
        r"$\frac{\partial^2 g}{\partial y^2}=\frac{\partial}{\partial y^1} \frac{\partial g}{\partial y^2}$",
        r"$w = \frac{\partial g}{\partial y^2}$",
        r"$w = \frac{\partial^2 g}{\partial y \partial z^i} + \frac{dN}{dy\,dz}$",
    ],
)
def test_a_superscript_below_the_bar_need_not_be_an_order(text):
    assert repaired(text) == []
