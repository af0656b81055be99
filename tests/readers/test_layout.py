"""How formulas are cut into chains. A sketch shows sides between bars, and `!` after a side in doubt."""

import pytest

from verify.core.edits import Edit
from verify.documents.loading import read_document
from verify.latex.tokens import spelling


def statements(text, path="page.md"):
    return [s for block in read_document(path, text=text).formulas for s in block.statements]


def sketch(statement):
    words = [f"{statement.connective}:"] if statement.connective else []
    for index, side in enumerate(statement.sides):
        words += [statement.links[index - 1].op] if index else []
        words.append(spelling(side.tokens) + "!" * side.broken)
    return " ".join(words)


def chains(text, path="page.md"):
    return [sketch(statement) for statement in statements(text, path) if statement.links]


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (r"a = b \le c < d.", ["a eq b le c lt d"]),
        (r"a &= b \\ &= c \\[2pt] &\approx d \nonumber", ["a eq b eq c approx d"]),
        (r"a & = & b \\ & = & c", ["a eq b eq c"]),
        (r"a ={}& b \\ ={}& c", ["a eq b eq c"]),
        (r"& a \\ =\; & b", ["a eq b"]),
        (r"a &= b \\ c &= d", ["a eq b", "c eq d"]),
        (r"a &= b & c &= d \\ &= e & &= f", ["a eq b eq e", "c eq d eq f"]),
        (r"a &= b & c &= d \\ && &= f", ["a eq b", "c eq d eq f"]),
        (r"x &= 1 & -y &= 2", ["x eq 1", "-y eq 2"]),
        (r"x = 1 \quad y = 2, z = 3; w = 4", ["x eq 1", "y eq 2", "z eq 3", "w eq 4"]),
        (r"x = 1,000 + 2", ["x eq 1,000+2"]),
        (r"x = 2, 3", ["x eq 2,3"]),
        (r"x, y \in A", ["x,y in A"]),
        (r"P(X = 1, Y < 2) = \{a : a > 0\}", [r"P(X=1,Y<2) eq \{a:a>0\}"]),
        (r"a &= b \\ &\quad + c \\ &= d", ["a eq b+c eq d"]),
        (r"a &= b - \\ &\quad - c", ["a eq b-c"]),
        (r"a = b = \\ = c", ["a eq b eq c"]),
        (r"a &= b \\ &\qquad - c = d", ["a eq b-c eq d"]),
        (r"x + y &= 1 \\ -x + y &= 2", ["x+y eq 1", "-x+y eq 2"]),
        (r"& x + y = 1 \\ & -x + y = 2", ["x+y eq 1", "-x+y eq 2"]),
        (r"a &= f(b \\ &\quad + c) \\ &= d", [r"a eq f(b\\&\quad+c) eq d"]),
        (r"a &= (b + c \\ &= d)", ["a eq (b+c eq d)"]),
        (r"\int & f \, dx \\ &= g", [r"\intf\,dx eq g"]),
        (r"a &= b \\ & c", ["a eq bc!"]),
        (r"2x = 4 \Rightarrow x = 2 \iff x - 2 = 0", ["2x eq 4", "implies: x eq 2", "iff: x-2 eq 0"]),
        (r"2x = 4 => x = 2", ["2x eq 4", "implies: x eq 2"]),
        (r"2x = 4 \rightarrow x = 2", ["2x eq 4", "implies: x eq 2"]),
        (r"&& 2x &= 4 \\ \implies && x &= 2", ["2x eq 4", "implies: x eq 2"]),
        (r"x = 1 \text{ or } x = 2", ["x eq 1", "or: x eq 2"]),
        (r"x = 1 \quad \text{and so} \quad y = 2", ["x eq 1", "implies: y eq 2"]),
        (r"x = 1 \quad \text{所以} \quad y = 2", ["x eq 1", "implies: y eq 2"]),
        (r"\text{Area} = \text{base} \cdot h", [r"\text{Area} eq \text{base}\cdoth"]),
        (r"\text{Var}(X) = 1 + \text{const}", [r"\text{Var}(X) eq 1+\text{const}"]),
        (r"d = 3 \text{ km}", [r"d eq 3\text{km}"]),
        (r"\text{(a)} \quad x = 1 \qquad (2)", ["x eq 1"]),
        (r"H_0: \mu = 0", [r"\mu eq 0"]),
        (r"1:2 = 2:4", ["1:2 eq 2:4"]),
        (r"x := y \stackrel{\text{def}}{=} z \overset{?}{=} w \not= v", ["x define y define z other w ne v"]),
        (r"\boxed{x = 2}", ["x eq 2"]),
        (r"\color{red} x \mathrel{=} {a \over b}", [r"x eq {a\overb}"]),
        (r"<a, b> = 0", ["<a,b> eq 0"]),
        (r"\left< a, b \right> = 0", [r"\left<a,b\right> eq 0"]),
        (r"\begin{cases} x + y = 1 \\ x - y = 0 \end{cases}", ["x+y eq 1", "x-y eq 0"]),
        (r"\left\{ \begin{array}{l} x = 1 \\ y = 0 \end{array} \right.", ["x eq 1", "y eq 0"]),
        (r"f = \begin{cases} 1 & x > 0 \end{cases}", [r"f eq \begin{cases}1&x>0\end{cases}"]),
        (r"\eqalign{a &= b \cr &= c}", ["a eq b eq c"]),
        (r"a &= b \\ &\vdots \\ &= c", ["a eq b eq c"]),
        (r"a &= b \\ &\quad \text{with } u = x, v = y \\ &= c", ["a eq b eq c"]),
        (r"a &= b \\ \text{where } b &= c \\ &= d", ["a eq b", "b eq c eq d"]),
        (r"a \text= b", ["a eq b"]),
        (r"a &= b & \text{and so} \\ &= c", ["a eq b eq c"]),
        (r"x = 1 \ \ \ \ y = 2", ["x eq 1", "y eq 2"]),
        (r"|x| < 1 \iff -1 < x", ["|x| lt 1", "iff: -1 lt x"]),
        (r"2x &= 4 && | :2 \\ x &= 2 && (a + b)", ["2x eq 4", "x eq 2"]),
        (r"n! = m != k", ["n! eq m ne k"]),
        (r"a \mod n = b", [r"a\modn eq b"]),
        (r"x = 1 \quad \text{rank} A = 2", ["x eq 1", r"\text{rank}A eq 2"]),
        (r"a = b \quad \begin{aligned} c &= d \\ &= e \end{aligned}", ["a eq b", "c eq d eq e"]),
        (r"p = 50% = q", [r"p eq 50\% eq q"]),
        (r"a = \left[ b \right. \\ \left. + c \right]^2", [r"a eq \left[b\\+c\right]^2"]),
        (r"a = = b", ["a eq b"]),
        ("x ＝ 1，y ≤ 2x + 3y + 4z + 5。", ["x eq 1"]),
    ],
)
def test_chains(formula, expected):
    assert chains(rf"\begin{{align}} {formula} \end{{align}}") == expected


@pytest.mark.parametrize(
    ("formula", "remark", "asides"),
    [
        (r"a &= b && \text{by parts}", "by parts", []),
        (r"a = b, \quad x > 0", "$x > 0$", ["x gt 0"]),
        (r"a = b \qquad (n \ge 1)", r"$(n \ge 1)$", ["n ge 1"]),
        (r"a = b \quad \forall x \in A", r"$\forall x \in A$", ["x in A"]),
        (r"a = b \text{ for } i = 1, \dots, n", r"for $i = 1, \dots, n$", [r"i eq 1,\dots,n"]),
        (r"a &= b & \text{with $u = 2x$}", "with $u = 2x$", ["u eq 2x"]),
        (r"a \overset{u = 2x}{=} b", "u = 2x", ["u eq 2x"]),
    ],
)
def test_remarks_are_set_aside(formula, remark, asides):
    (statement,) = statements(f"$${formula}$$")
    (link,) = statement.links
    assert (sketch(statement), link.remark, list(map(sketch, link.asides))) == ("a eq b", remark, asides)


def test_labels_and_references():
    first, second = statements(
        r"$$a &\overset{\eqref{eq:one}}{=} b \label{eq:two} \\ c &= d && \text{by (3)} \tag{4}$$"
    )
    assert (first.labels, first.links[0].references) == (("eq:two",), ("eq:one",))
    assert (second.labels, second.links[0].references) == (("4",), ("3",))


@pytest.mark.parametrize("written", [r"\pmod{7}", r"\quad (\text{mod } 7)", r"\mod 7", r"\ (\bmod 7)"])
def test_a_modulus_belongs_to_the_whole_chain(written):
    (statement,) = statements(rf"$$a \equiv b \equiv c {written}$$")
    assert sketch(statement) == "a equiv b equiv c"
    assert [spelling(link.modulus) for link in statement.links] == ["7", "7"]


def test_a_chain_goes_on_after_intertext_and_in_the_next_display():
    text = r"\begin{align} a &= b \intertext{as $x = 1$,} &= c \end{align} and so \[ = d \]"
    assert chains(text, "page.tex") == ["a eq b", "x eq 1", "b eq c", "c eq d"]


def test_a_sign_in_a_sentence_continues_nothing():
    assert chains("$$a = b$$\n\nThis is $> 0$.") == ["a eq b"]


def test_a_side_that_goes_on_in_the_next_display_is_in_doubt():
    assert chains("$$a = b$$\n\n$$+ c = d$$") == ["a eq b!", "+c! eq d"]


def test_a_chain_through_many_displays_does_not_recurse():
    document = read_document("page.md", text="$$a = 1$$\n" + "$$= 1$$\n" * 1500)
    assert sketch(document.formulas[-1].statements[0]) == "1 eq 1"


def test_a_side_is_read_again_after_edits():
    text = "$$a &= b && \\text{remark} \\\\ &\\quad + c \\\\ &= d$$"
    (block,) = read_document("page.md", text=text).formulas
    side, plus = block.statements[0].sides[1], text.index("+")
    assert spelling(block.reread(side, [Edit(plus, plus + 1, "- 2")])) == "b-2c"
    assert block.reread(side, [Edit(plus, plus + 1, "+ 1 =")]) is None


@pytest.mark.parametrize(
    ("latex", "guessed"),
    [(r"v = \vl 1, 2 \vr + \vl a, b \vr", True), (r"a \less b, c \more d", False), (r"\vl a \vr = b", False)],
)
def test_undefined_commands_round_lists_are_brackets(latex, guessed):
    (block,) = read_document("page.md", text=f"${latex}$").formulas
    assert bool(block.guesses) == guessed == any(token.text == r"\langle" for token in block.tokens)
