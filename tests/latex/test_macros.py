import pytest

from verify.latex.macros import Macros, expand
from verify.latex.tokens import Unreadable, render, tokenize


def expanded(definitions, text):
    return render(expand(tokenize(text), Macros().read(definitions))).replace(" ", "")


@pytest.mark.parametrize(
    ("definitions", "text", "result"),
    [
        (r"\newcommand{\sq}[1]{#1^2}", r"\sq a + \sq{bc}", "a^2+bc^2"),
        (r"\newcommand*\pw[2][2]{#2^#1}", r"\pw{a}\pw[3]{b}", "a^2b^3"),
        (r"\def\pair(#1,#2){#2-#1}", r"\pair(a,{b,c})", "{b,c}-a"),
        (r"\let\old\sin \renewcommand{\sin}{2\old}", r"\sin t", r"2\sint"),
        (r"\def\a{1}\let\b\a\def\a{2}", r"\a\b", "21"),
        (r"\def\a{1}\providecommand{\a}{2}", r"\a", "1"),
        (r"\DeclareMathOperator*{\sgn}{sgn}", r"\sgn t", r"\operatorname{sgn}t"),
        (r"\DeclarePairedDelimiter\size{|}{|}", r"\size*{t}", r"\left|t\right|"),
        (r"\NewDocumentCommand\D{o m}{\IfValueTF{#1}{#2^#1}{#2}}", r"\D[3]{a}\D{b}", "a^3b"),
        (r"\newcommand{\norm}[1]{N#1}", r"\norm{a}", "Na"),
        ("% \\def\\a{1}\n\\newcommand{\\a}[x]{2}", r"\a", r"\a"),
        (r"\newenvironment{vect}[1]{#1(}{)}", r"\begin{vect}{2}a\end{vect}", "2(a)"),
        ("", r"\def\a{1}\a+\a", "1+1"),
    ],
)
def test_definitions(definitions, text, result):
    assert expanded(definitions, text) == result


def test_a_body_takes_the_span_of_the_call_and_arguments_keep_their_own():
    text = r"1 + \half{x}"
    tokens = expand(tokenize(text), Macros().read(r"\newcommand{\half}[1]{#1/2}"))
    assert [text[token.start : token.end] for token in tokens] == ["1", "+", "x", r"\half{x}", r"\half{x}"]


@pytest.mark.parametrize(
    "definitions",
    [r"\def\a{\a}", r"\def\a{\b\b}\def\b{\a x}", r"\def\a{\b x}\def\b#1{\b{#1#1}}", r"\def\a{\def\b{}\a}"],
)
def test_runaway_macros_are_refused_at_their_call(definitions):
    with pytest.raises(Unreadable, match="without end") as caught:
        expand(tokenize(r"1 + \a"), Macros().read(definitions))
    assert caught.value.start == 4


def test_a_missing_argument_is_an_error():
    with pytest.raises(Unreadable, match="missing"):
        expanded(r"\def\a#1{#1}", r"{\a}")


def test_a_definition_that_breaks_off_defines_nothing():
    assert not Macros().read(r"\def\a#").by_name
    with pytest.raises(Unreadable, match="missing"):
        expanded("", r"\def\a#")
