"""A report of derivations is true as it is printed."""

import pytest

import verify
from verify.report.events import Step, View
from verify.report.formats import markdown, text

SOURCE = r'''
@notation(latex="w(#1)")
def wave(x: Real, c: Real):
    return sin(c * x)

@derivation
def modulus(x: NonNegative):
    """The modulus of what is not negative."""
    return calc(Abs(x)).eq(x)

@derivation(note.at(9, "|t^2|=t^2"))
def late(t: Real):
    """A square is its modulus."""
    return calc(Abs(t**2)).eq(t**2, by=modulus(t**2))

@derivation(note.at(5, "(u+1)(u+1)=uu+1", fix="(u+1)(u+1)=uu+2u+1"))
def early(a: Positive):
    """A square of a sum."""
    return calc((a + 1) ** 2).erratum(printed=a**2 + 1, corrected="a^2 + 2a + 1", why="", example=Eq(a, 7))

@derivation(note.at(7, "x_o", fix="x_0"))
def middle():
    """A subscript."""
    return slip(why="A letter for a digit.")

@derivation(note.at(8, "w=0"))
def nodes(n: Integer):
    """The nodes of a wave."""
    return calc(wave(n, pi)).eq(0)
'''


@pytest.fixture(scope="module")
def report(write, tmp_path_factory):
    return verify.run(write(tmp_path_factory.mktemp("derivations"), SOURCE), jobs=1)


def rendered(module, report, **options):
    return "".join(module.render([Step(result, False) for result in report], View("run", **options)))


def test_an_erratum_has_its_fix_and_both_statements(report):
    (erratum,) = [result for result in report if result.verdict == "refuted"]
    assert erratum.correction == erratum.sources[0].fix == "(u+1)(u+1)=uu+2u+1"
    assert erratum.corrected_statement == "(a + 1)^{2} = a^{2} + 2 a + 1"
    assert erratum.hypotheses == ("a > 0",)


def test_a_notation_is_explained_with_the_arguments_that_it_hides(report):
    (result,) = [result for result in report if result.derivation == "nodes"]
    assert result.reading == (r"w(x) = \sin(c x) \text{ with } c = \pi",)


def test_markdown_keeps_the_authors_text_apart_from_ours(report):
    page = rendered(markdown, report)
    assert "- **Printed:** `(u+1)(u+1)=uu+1`\n- **Corrected:** `(u+1)(u+1)=uu+2u+1`\n" in page
    assert r"- **Checked as:** $`(a + 1)^2 = a^2 + 1`$ for $`a \gt 0`$" in page
    assert "- **Printed:** `x_o`\n- **Corrected:** `x_0`\n- **Why:**" in page


def test_markdown_lists_the_steps_by_the_notes_lines_with_their_hypotheses(report):
    steps = rendered(markdown, report).partition("## Every step")[2]
    titles = [line[5:] for line in steps.splitlines() if line.startswith("#### ")]
    assert titles[:4] == [
        "A square of a sum.",
        "A subscript.",
        "The nodes of a wave.",
        "A square is its modulus.",
    ]
    assert r"For $`x \ge 0`$:" in steps
    assert "by “The modulus of what is not negative”" in steps


def test_text_does_the_same(report):
    page = rendered(text, report, verbosity=1)
    assert "checked as: (a + 1)^{2} = a^{2} + 1 for a > 0" in page
    assert "printed at note.txt:5: `(u+1)(u+1)=uu+1`\n   = corrected: `(u+1)(u+1)=uu+2u+1`" in page
    assert page.index("early") < page.index("nodes") < page.index("late") < page.index("wave:")
