"""Wrong rows are found once, at the right token; what only looks false is left alone."""

from fractions import Fraction

import pytest

from verify.core.edits import apply_edits
from verify.core.results import CONFIRMED, Verdict


def aligned(*rows):
    return "$$\\begin{aligned}\n" + " \\\\\n".join(rows) + "\n\\end{aligned}$$\n"


# Each is a text with «printed|right» at its one mistake.
MISTAKES = {
    "last row": aligned("(a - b)^2 &= (a - b)(a - b)", "&= a^2 «+|-» 2ab + b^2"),
    "middle row": aligned("(x+2)(x+3) &= x(x+3) + 2(x+3)", "&= x^2 + 3x «-|+» 2x + 6", "&= x^2 + 5x + 6"),
    "first row after a name": aligned("S &= (t+1)^2 «+|-» (t-1)^2", "&= 4t", "&= 2(t + t)"),
    "arithmetic": r"$$\frac{1}{3} + \frac{1}{4} = \frac{4 + 3}{12} = \frac{«8|7»}{12}$$",
    "count of things": r"She has $3 \times 14 = «43|42»$ apples.",
    "stray name in a long row": aligned(
        r"Q &= (u + a_1)^2 - 2 c (u + a_1) + c^2", r"&= u^2 + 2 u a_1 + a_1^2 - 2cu - 2c a_«2|1» + c^2"
    ),
    "derivative": r"$$\frac{d}{dx}(x^2 \cos x) = 2x\cos x «+|-» x^2 \sin x$$",
    "antiderivative": r"$$\int x e^{x}\,dx = x e^x «+|-» e^x + C$$",
    "under an integral": r"$$\int_0^1 g(x)(x-1)^2\,dx = \int_0^1 g(x)(x^2 «+|-» 2x + 1)\,dx$$",
    "substitution": "Put $u = x^2 + 3$.\n\n"
    + r"$$\int 2x \sqrt{x^2+3}\,dx = \int \sqrt{u}\,du = \frac23 (x^2 «-|+» 3)^{3/2} + C$$",
    "against a definition": "Let $f(x) = x^3 - 4x^2 + x$. Then\n\n$$f'(x) = 3x^2 «+|-» 8x + 1$$",
    "rearrangement": aligned(
        "3x + 2y - 7 &= x + 5y", "2x - 7 &= 3y", "2x &= 3y «-|+» 7", r"x &= \frac{3y+7}{2}"
    ),
    "power series": aligned(
        r"S &= (1 + x + 3x^2 + \cdots)(1 - 2x + 7x^2 + \cdots)", r"&= 1 «+|-» x + 8x^2 + \cdots"
    ),
    "solving": aligned("5w - 4 &= 2w + 8", "3w &= 12", "w &= «5|4»"),
    "between integrals": r"$$\int_a^b (f(x) + 2g(x))\,dx = \int_a^b f(x)\,dx «-|+» 2\int_a^b g(x)\,dx$$",
    "value of a function": "Let $h(t) = t^3 + t$. Then $h(3) = «31|30»$.",
    "direction": r"$$7 - 2x < 3y + 1 \implies x «<|>» 3 - \frac{3y}{2}$$",
    "logarithmic derivative": r"Recall that $\frac{d}{dt} «|\log »g(t) = \frac{g'(t)}{g(t)}$.",
    "limit in the wrong letter": r"$$g'(t) = \lim_{«t|s» \to 0} \frac{g(t+s) - g(t-s)}{2s}$$",
    "in a limit that most edits ruin": r"$$g''(t) = \lim_{s \to 0} \frac{g(t+2s) - 2g(t+s) + g(t)}{s«|^2»}$$",
    "letter lost from an argument": r"$$\sin(2«| k» x) = 2 \sin(kx) \cos(kx)$$",
    "differential": r"Put $w = \sqrt{c}\,t$, $dw = «c|\sqrt{c}»\,dt$.",
    "gradient": r"Let $J(w) = (w - a)^2 + c w^2$. Then $$\frac{dJ}{dw} = 2(w - a) + «|2 »c w$$",
    "order of matrices": r"Let $M = A^T B$. Then $$N = M - A B M = (I - «B A|A B») M$$",
    "factor of an exponent": r"$$\frac{d}{dt} (5 e^{2w} \sin t) = 5 e^{«|2 »w} \cos t$$",
    "event": r"$$P(U=1 \mid V=2) = \frac{P(U=1, V=2)}{P(«U=1|V = 2»)}$$",
    "defined name": "Let $r_1 = t + 1$ and $r_2 = t - 3$.\n\n"
    + aligned("S &= r_1 (r_«1|2» + r_1)", "&= (t+1)(2t-2)", "&= 2t^2 - 2"),
    "defined function": "Let $g(s) = h(2s + c)$.\n\n"
    + aligned("D &= g(1) - 3g(0)", "&= h(2 + c) - 3«g|h»(c)"),
    "name from the page": r"Let $\bar u = \frac{a+b}{2}$, $\bar v = \frac{a-b}{2}$ and $\bar w = ab$."
    + "\n\n"
    + aligned(r"a^2 - b^2 + ab &= 4 «\bar u|\bar{v}» \bar u + ab", "&= (a+b)(a-b) + ba"),
    "index outside its sum": r"Take $\sum_{j=1}^m j$. Then"
    + "\n\n"
    + aligned(r"T &= \frac{m(m+1)}{2} + m + 1", r"&= \frac{(«j+1)(j|m+1)(m»+2)}{2}"),
    "theorem": "**Theorem:** $$V = \\frac{(a+b)^2}{3} «+|-» ab$$\n\n**Proof:**\n"
    + aligned(r"V &= \frac{a^2 - ab + b^2}{3}", r"&= \frac{a^2 + b^2}{3} - \frac{ab}{3}"),
}


def versions(text):
    before, rest = text.split("«")
    choices, after = rest.split("»")
    return [before + choice + after for choice in choices.split("|")]


# A lone formula with an unknown function, or with little in it, may be left as a suspect by the weights.
BORDERLINE = {
    "solving",
    "logarithmic derivative",
    "limit in the wrong letter",
    "in a limit that most edits ruin",
    "letter lost from an argument",
    "differential",
    "order of matrices",
}


@pytest.mark.parametrize("kind", MISTAKES)
def test_one_mistake_is_one_finding_with_its_repair(audited, kind):
    text = MISTAKES[kind]
    printed, right = versions(text)
    report = audited(printed)
    (finding,) = report.findings or (report.suspects[:1] if kind in BORDERLINE else ())
    assert finding.verdict is Verdict.REFUTED or finding.is_suspect
    assert finding.counterexample
    assert apply_edits(printed, finding.edits) == right
    assert finding.line == text[: text.index("«")].count("\n") + 1
    assert not audited(right).findings


def test_a_congruence_of_numbers_is_worked_out(audited):
    assert audited(r"$$3^5 \cdot 2 \equiv 243 \cdot 2 \equiv 4 \pmod{7}$$").findings


def test_a_row_that_no_small_edit_mends_is_found_by_its_neighbours(audited):
    text = aligned("(x+1)^3 &= (x+1)(x^2+2x+1)", r"&= \sin x + 7x^5 - e^x", "&= x^3 + 3x^2 + 3x + 1")
    (finding,) = audited(text).findings
    assert (finding.line, finding.correction) == (3, None)


def test_a_row_that_follows_from_a_miscopied_one_is_found(audited):
    text = aligned("(x+2)(x-5) + 3x &= x^2 - 5x + 2x - 10 + 3x", "&= (x + 5)^2 - 35")
    (finding,) = audited(text).findings
    assert finding.line == 3


@pytest.mark.parametrize(
    "text",
    [
        r"$$(u+3)(u+v) = u^2 + 3u + uv «=|+» 3v$$",
        aligned("(a+b)^3 &= a^3 + 3a^2 b", r"&\quad «|+ »3ab^2 + b^3"),
        aligned("(a+b)^3 &= a^3 + 3a^2 b", r"«|+ »3ab^2 & + b^3"),
    ],
)
def test_a_sign_between_terms_that_is_lost_or_mistyped_is_a_slip(audited, text):
    printed, right = versions(text)
    (finding,) = audited(printed).findings
    assert finding.verdict is Verdict.SLIP
    assert apply_edits(printed, finding.edits) == right


def test_a_wrong_row_whose_value_is_zero_is_no_mistyped_plus(audited):
    (finding,) = audited("$$(a+b)^2 - (a-b)^2 = 2ab - 2ba = 4ab$$").findings
    assert finding.verdict is Verdict.REFUTED


def test_a_sign_that_breaks_the_pattern_of_a_sum_is_a_slip(audited):
    text = r"$$c \sum_{k=0}^m c^k = c + c^2 - c^3 + c^4 + \dots + c^{m+1}$$"
    (finding,) = audited(text).findings
    assert apply_edits(text, finding.edits) == text.replace("- c", "+ c")


def test_a_gradient_may_drop_a_factor_of_the_whole(audited):
    assert not audited(r"Let $J(w) = (w - a)^2 + c w^2$. Then $$\frac{dJ}{dw} = (w - a) + c w$$").findings


def test_a_counterexample_lies_within_the_stated_bounds(audited):
    text = "Let $t > 40$.\n\n$$y = (t - 1)^2 + 1 = t^2 - 2t + 2 = t(t + 2) + 2$$"
    (finding,) = audited(text).findings
    assert Fraction(finding.counterexample.at["t"]) > 40


def test_only_a_repair_without_rivals_is_fixable(audited):
    (middle,) = audited(versions(MISTAKES["middle row"])[0]).findings
    (either_side,) = audited("$$(a - b)^2 = a^2 + 2ab + b^2$$").findings
    assert middle.fixable
    assert not either_side.fixable


FINE = {
    "definition": r"$s = \frac{a+b}{2}$",
    "recurrence": "$x_{n+1} = x_n - 2x_n^2$",
    "assignment": "$i = i + 1$",
    "redefinition": "Let $f(x) = x^2 + 3x + 1$. Next let $f(x) = x^2 - 3x + 1$.",
    "equation": "Solve $x^2 + x = 2x$.",
    "system": aligned("2x + 3y &= 5", "2x - 3y &= 1"),
    "symmetry": "An odd function has $f(-x) = -f(x)$.",
    "sample mean": r"$$\sum_{i=1}^n (z_i - \bar z) = 0$$",
    "product rule": r"$$p(a,b) = p(a \mid b)\,p(b)$$",
    "call or product": "$$k(1-t) = k - kt$$",
    "determinant": r"For $A \in \mathbb{R}^{n \times n}$, $\lvert cA \rvert = c^n \lvert A \rvert$.",
    "antiderivatives": r"$$\int 2\sin x\cos x\,dx = \sin^2 x + C = -\cos^2 x + C$$",
    "rounding": r"$\sqrt 7 = 2.65$",
    "modulus": r"$5 \cdot 3 = 1 \pmod 7$",
    "modulus in words": r"Working modulo 7, $5 \cdot 3 + 2 = 3$.",
    "binary": r"In binary, $101 + 11 = 1000$.",
    "units": r"$2 \cdot 60\,\mathrm{s} = 2\,\mathrm{min}$",
    "order": r"$e^x = 1 + x + O(x^2)$",
    "ellipsis": r"$1 + 3 + \dots + (2n-1) = n^2$",
    "integers": r"$\cos(n\pi) = (-1)^n$",
    "layout": r"$$x = 1 \quad y = 2$$",
    "modulus said earlier": "We work modulo 11.\n\nThe square is $4^2 = 5$.",
    "unit outside the formula": r"It stores $500 \times 30^2 = 450$ kJ.",
    "rounding to a whole number": r"Each gets $1000/7 = 143$ items.",
    "base of the logarithm": r"It takes $\log 32 = 5$ bits.",
    "degrees": r"$\cos 60 = 0.5$",
    "binary mantissa": r"$1.01 \times 2^2 = 5$",
    "greatest common divisor": "$(84, 60) = (60, 24)$",
    "neglected term": "So $(1+a)(1+b) = 1 + a + b$, the cross term being negligible.",
    "option": "Which of these is right?\n\nA. $(a-b)^2 = a^2 + 2ab + b^2$",
    "second attempt": r"$$F(x) = x^2 + \sin 3x$$ will not do. Hence $$F(x) = x^2 + \frac{1}{3}\sin 3x$$",
    "stated bound": "If $x < 0$,\n\n" + aligned(r"x + \sqrt{x^2}\,(x+1) &= x - x(x+1)", "&= -x^2"),
    "value given in words": "The prior is flat.\n\n"
    + aligned(r"a_n &= a_0 + \frac{n}{2}", r"&= \frac{n}{2}"),
    "series": aligned(r"S &= (1 - x + \cdots) + (x^2 - x^3 + \cdots)", r"&= 1 - x + x^2 - x^3 - \cdots"),
    "independent signs": r"$$T = 8 (\pm 1)(\pm \frac12) = \pm 4$$",
    "solving for a constant": r"At the origin, $$0 = 0 \cdot \sin 0 - \frac12 \log 1 + C = C$$",
    "boundary values": aligned(r"T &= -T_0 && \text{on } A", r"T &= T_0 && \text{on } B"),
    "list of solutions": aligned("y &= 3", "y &= -3"),
    "list of cases": aligned(r"v &= 2t + 1 && \text{at } z = 0", r"v &= 2t - 1 && \text{at } z = 1"),
    "boundary condition": "At the walls $w_{0,j} = w_{nx,j} = w_{i,ny} = 0$.",
    "letter of a constant": "The orbit has $e = 0.0167$.",
    "angle in degrees": r"So $\arctan(0.75) = 36.9$.",
    "decibels": r"The loss is $10 \log 2 = 3$.",
    "up to scale": r"Up to a factor, $(2x + 2)^2 = x^2 + 2x + 1$.",
    "option with a chain": "Pick one.\n\nC. $\\sqrt{25+144} = 5 + 12 = 17$",
    "differential in another letter": r"Put $w = x - t$, $dw = -dt$.",
    "total differential": r"Put $w = xy$, $dw = y\,dx + x\,dy$.",
    "differential of a volume": r"For an invertible matrix $M$, $d(Mz) = \lvert M \rvert\,dz$.",
    "constant function": r"Take $g(x) = c$ at $x = a$."
    + aligned(r"g'(a) &= \lim_{h \to 0} \frac{g(a+h) - g(a)}{h}", r"&= \lim_{h \to 0} \frac{c - c}{h}"),
    "equation set to zero": "With $v = 0$, $a + b = b + a = v$.",
    "letter explained in words": r"Take $\sum_{j=1}^m j$, and let $j$ be the last index. Then"
    + aligned(r"T &= \frac{m(m+1)}{2} + m + 1", r"&= \frac{(j+1)(j+2)}{2}"),
    "derivative written as a differential": "Let $w = x^3$, $dw = 3x^2$.",
    "element of volume": r"Let $\mathbf{w} = c\mathbf{z}$, $d\mathbf{w} = c^3 d\mathbf{z}$.",
    "constant dropped": "Dropping the constant factor,\n"
    + aligned(r"\frac12 (y - w)^2 &= \frac12 (y^2 - 2wy + w^2)", "&= y^2 - 2wy + w^2"),
    "sign dropped": "Taking magnitudes,\n" + aligned("x - x(1+d) &= x(1 - 1 - d)", "&= dx"),
    "antisymmetry": "It is antisymmetric, so\n" + aligned("P &= F_{ij} v_i + G_j", "&= -F_{ji} v_i + G_j"),
    "letter in plain text": r"We have $\sum_{n=1}^N n$. For the last term n we get $$2N + 1 = n + n + 1$$",
    "anticommuting letters": r"Here $\theta_1 \theta_2 = -\theta_2 \theta_1$.",
    "braiding": r"$$s_1 s_2 s_1 = s_2 s_1 s_2$$",
    "involution": r"$$(K^m)^* = K^{-m}$$",
    "rule of an algebra": "The generators obey these rules.\n\n$$(x + y)^2 = x^2 - 2xy + y^2$$",
    "letter of a constant, worked out": r"The profit is $\pi = 10 \cdot 4 - 25 = 15$.",
    "elementary charge": r"The ion has $q = 3e = 4.8 \times 10^{-19}$ C.",
    "signed bytes": "In two's complement, $100 + 50 = -106$.",
    "zero or one": "Since $z$ is an indicator, $(2 - z)^2 = 4 - 4z + z^2 = 4 - 3z$.",
    "hexadecimal": "In hex, $9 + 9 = 12$.",
    "whole turns": r"Up to a full turn, $\pi + 5\pi/4 = \pi/4$.",
    "inner products": r"So $$(u + v, u + v) = (u, u) + (u, v) + (v, u) + (v, v)$$",
    "sign of an order": r"$$S = \sum_{k=1}^n (n - o(n)) = n^2 + n \cdot o(n)$$",
    "one case of a function": r"Let $g(s) = \begin{cases} s^2 + s & s < 0 \\ s - s^2 & s \ge 0 \end{cases}$."
    r" On the left, $g'(s) = 2s + 1$.",
    "tail of a sum": r"The rest is $\sum_{m+1}^{2m} b_k$.",
    "share of a total": r"$$H = \sum_c \frac{m_c}{m} \log m_c + \sum_c m_c^2$$",
    "member between two others": r"Between $i$ and $j$, put $k$: $$w_k(x) = \sqrt{w_i(x) w_j(x)}$$",
    "small angle": r"For small angles, $T = mg \sin\theta \cdot l = mgl\theta$.",
    "unit still to come": r"That is $3 \text{ hours} = 3 \times 60 = 180 \text{ minutes}$.",
    "function of a product": r"$$\log(-2)(-3) = \log 2 + \log 3$$",
    "candidate that fails": "Try $x = 2$: $$1 + \\sqrt{2 + 2} = 2 - 1$$ (False)",
    "unchanged state": aligned("p_{k+1} &= p_k + v_k", "v_{k+1}^w &= v_k^w"),
    "first order": "To first order in $t$, $$(1+t)^2 (1 - t) = (1 + 2t)(1-t) = 1 + t.$$",
    "dropped term": r"We drop the small term: $$W = a + b^2/(2a) - b^4/(8a^3) = a + b^2/(2a)$$",
    "storage": r"It takes $512 \cdot 4096 = 2$ MiB.",
    "estimate": r"$$4 \pi \approx 10$$",
    "vanishing factor": r"$$L = \lim_{n \to \infty} \frac{n+3}{n+1} a_{n} = \lim_{n \to \infty} a_{n}$$",
    "reason beside a row": aligned(
        r"F &= \int_0^1 g(-t) e^{st}\,dt + \int_0^1 g(t) e^{-st}\,dt",
        r"&= \int_0^1 g(t) (e^{st} + e^{-st})\,dt \quad \text{because of the mirror}",
    ),
    "entries with one value": r"With $w_1 = \dots = w_m = 1/m$, $$S = \frac{t}{\sum_{j=1}^m w_j^2} = m t$$",
    "question": "True or false: $(a+b)^2 = a^2 - 2ab + b^2$.",
    "warning": "A common mistake is to write $(a-b)^2 = a^2 - 2ab - b^2$.",
}


@pytest.mark.parametrize("text", FINE.values(), ids=FINE)
def test_what_only_looks_false_is_no_finding(audited, text):
    assert not audited(text).findings


@pytest.mark.parametrize(
    "kind",
    [
        "sample mean",
        "product rule",
        "call or product",
        "antiderivatives",
        "rounding",
        "modulus",
        "integers",
    ],
)
def test_what_holds_in_its_own_terms_is_confirmed(audited, kind):
    assert {result.verdict for result in audited(FINE[kind])} <= CONFIRMED


@pytest.mark.parametrize("kind", ["total differential", "differential in another letter"])
def test_a_differential_is_taken_in_the_letters_that_vary(audited, kind):
    assert list(audited(FINE[kind]))[-1].verdict in CONFIRMED


@pytest.mark.parametrize(
    "step",
    [
        r"\int_0^1 f(x)\,dx \int_0^1 g(x)\,dx = \int_0^1 1\,dx \int_0^1 f(x) g(x)\,dx",
        r"x \int f(x)\,dx = \int x f(x)\,dx",
        r"\int_0^1 f(x)\,dx = \int_0^2 f(x)\,dx",
        r"\mathrm{E}[X^2] = \mathrm{E}[X]^2",
        r"\frac{dy}{dx} = 0",
        r"\frac{d}{dt}(x^2 + y^2) = 0",
        "x + 1 + c = x + 2 + c",
    ],
)
def test_leaving_things_unevaluated_confirms_nothing_false(audited, step):
    (result,) = audited(f"$${step}$$")
    assert result.verdict not in CONFIRMED
