"""reStructuredText, PreTeXt and Typst get what Markdown and LaTeX get."""

import subprocess
import sys

import pytest

import verify
from verify.core.edits import apply_edits
from verify.documents.loading import find_documents, read_document
from verify.documents.readers.blocks import Prose
from verify.documents.slips import find_slips
from verify.latex.tokens import spelling

# «printed|right» marks the one mistake of each page.
PAGES = {
    "page.rst": """\
Carré
=====

Größere Übungen für die Leser: let :math:`a` and ``$b$`` be numbers.

.. note::

   .. math::
      :label: square

      (a + b)^2 = (a + b)(a + b)

      = a^2 «-|+» 2ab + b^2
""",
    "page.ptx": """\
<?xml version="1.0"?>
<section><title>Carré</title>
  <p>Größere Übungen für die Leser: let <m>a &lt; b</m>. Then
    <md>
      <mrow>(a + b)^2 &amp;= (a + b)(a + b)</mrow>
      <mrow xml:id="square">\\amp = a^2 «-|+» 2ab + b^2</mrow>
    </md>
  </p>
</section>
""",
    "page.typ": """\
#let sq(x) = $(#x)^2$
= Carré
Größere Übungen für die Leser: let $alpha <= b$. Then
$ sq(alpha + b)/2 &= ((alpha + b)(alpha + b))/2 \\
  &= alpha^2/2 «-|+» alpha b + b^2/2 $ <square>
""",
}


def versions(page):
    before, _, rest = page.partition("«")
    change, _, after = rest.partition("»")
    printed, _, right = change.partition("|")
    return before + printed + after, before + right + after, before


def audited(tmp_path, name, text):
    (tmp_path / name).write_text(text, "utf-8")
    return verify.audit(tmp_path / name, jobs=1)


def formulas(name, text):
    return [spelling(block.tokens) for block in read_document(name, text=text).formulas]


@pytest.mark.parametrize("name", PAGES)
def test_a_mistake_is_found_at_its_column_and_shown_as_written(name, tmp_path):
    wrong, right, before = versions(PAGES[name])
    (found,) = audited(tmp_path, name, wrong).findings
    assert (found.line, found.column) == (before.count("\n") + 1, len(before.rpartition("\n")[2]) + 1)
    assert found.excerpt.text in wrong
    assert found.excerpt.text[found.excerpt.start : found.excerpt.end] == "-"
    assert apply_edits(wrong, found.edits) == right
    assert audited(tmp_path, name, right).counts["proved"] == 2


@pytest.mark.parametrize("name", PAGES)
@pytest.mark.parametrize(
    ("encoding", "line_end"),
    [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-16-be", "\r"), ("cp1252", "\n")],
)
def test_encodings_and_line_ends_change_no_result(name, encoding, line_end, tmp_path):
    wrong = versions(PAGES[name])[0]
    expected = [(r.line, r.column, r.verdict) for r in audited(tmp_path, name, wrong)]
    (tmp_path / name).write_bytes(wrong.replace("\n", line_end).encode(encoding))
    assert [(r.line, r.column, r.verdict) for r in verify.audit(tmp_path / name, jobs=1)] == expected


def test_fix_keeps_the_encoding_and_the_line_ends(tmp_path):
    """The rows on both sides of the wrong one vouch for its repair."""
    row = "(a + b)^2 = (a + b)(a + b) = a^2 «-|+» 2a b + b^2 = b^2 + 2a b + a^2"
    files = {
        "a.typ": (f"\ufeff= Carré\r\n$ {row} $\r\n", "utf-16-be"),
        "b.rst": (f"Größere Übungen für die Leser.\r\n\r\n.. math:: {row}\r\n", "cp1252"),
        "c.ptx": (f"<p>把平方展开，我们可以得到下面的结果：<me>{row}</me></p>\n", "gb18030"),
    }
    for name, (page, encoding) in files.items():
        (tmp_path / name).write_bytes(versions(page)[0].encode(encoding))
    subprocess.run([sys.executable, "-m", "verify", "audit", "--fix", "--jobs", "1", tmp_path], check=True)
    for name, (page, encoding) in files.items():
        assert (tmp_path / name).read_bytes() == versions(page)[1].encode(encoding)


@pytest.mark.parametrize(
    "page",
    [
        "$ (x + 1)^2 = (x + 1)(x + 1) = x^«3|2» + 2x + 1 $",
        "$ (x + pi)^2 = (x + pi)(x + pi) = x^2 + 2«| pi» x + pi^2 $",
        "$ x^n (x + y) = x^n dot x + x^n y = x^«n|(n + 1)» + x^n y $",
        "$ (alpha + beta)^2 = (alpha + beta)(alpha + beta) = alpha^2 + 2 «pi|alpha» beta + beta^2 $",
    ],
)
def test_repairs_are_written_in_typst(page, tmp_path):
    wrong, right, _ = versions(page)
    (found,) = audited(tmp_path, "page.typ", wrong).findings
    assert "\\" not in found.hint
    assert formulas("page.typ", apply_edits(wrong, found.edits)) == formulas("page.typ", right)


@pytest.mark.parametrize(
    ("typst", "latex"),
    [
        ("2 (a+b)/c^2", r"2\frac{a+b}{c^{2}}"),
        ("a/b/c + 1/2x + 1/n!", r"\frac{\frac{a}{b}}{c}+\frac{1}{2}x+\frac{1}{n!}"),
        ("f(x)/2 + (a)(b)/c + [a]/b", r"\frac{f(x)}{2}+(a)\frac{b}{c}+\frac{[a]}{b}"),
        ("a^b^c + a_i^(n+1) + f_i(x) + e^f(x)", r"a^{b^{c}}+a_{i}^{n+1}+f_{i}(x)+e^{f(x)}"),
        ("sum_(k=1)^oo x^k <= 1\\/2", r"\sum_{k=1}^{\infty}x^{k}\le1/2"),
        ("integral_0^1 sqrt(x) dif x", r"\int_{0}^{1}\sqrt{x}\,\mathrm{d}x"),
        ("root(3, x) dot abs(y) != binom(n, k)", r"\sqrt[3]{x}\cdot\left|y\right|\ne\binom{n}{k}"),
        ('mat(delim: "[", 1, 2; 3, 4)', r"\begin{bmatrix}1&2\\3&4\end{bmatrix}"),
        ("vec(a, (b, c))", r"\begin{pmatrix}a\\(b,c)\end{pmatrix}"),
        ('cases(1 & "if" x > 0, 0 & "else")', r"\begin{cases}1&\text{if}x>0\\0&\text{else}\end{cases}"),
        ("dot(x) + hat(bold(v)) in RR^n", r"\dot{x}+\hat{\boldsymbol{v}}\in\mathbb{R}^{n}"),
        ("{x} // no / fraction\n + /* $ */ 5%", r"\{x\}+5\%"),
        ("x #h(1em) = #box(inset: 2pt)[$ 1/2 $]", r"x\quad=\frac{1}{2}"),
        ('lr(|x|, size: #150%) + qty(3, "m") + x_0^r_0', r"|x|+3\,\text{m}+x_{0}^{r_{0}}"),
        ("underbrace(a + b, n) + attach(x, t: 2)", r"\underbrace{a+b}+x^{2}"),
    ],
)
def test_typst_is_transcribed(typst, latex):
    assert formulas("page.typ", f"$ {typst} $") == [latex]


def test_typst_definitions_see_only_earlier_ones_and_are_no_claims():
    page = """#let half = $1/2$
#let ip(u, v) = $chevron.l #u, #v chevron.r$
#let argmax = math.op("argmax", limits: true)
#let vv = math.bold
#let half = $half half$
#let drawn(x) = { let y = x * 2; $y = 1$ }
#show heading: it => [$a = b$]
$half + ip(a, b) + argmax + vv(x) + drawn$"""
    assert formulas("page.typ", page) == [
        r"\frac{1}{2}\frac{1}{2}+\langlea,b\rangle+\operatorname{argmax}+\boldsymbol{x}+\drawn"
    ]


def test_typst_imports_stay_inside_the_project(tmp_path):
    project = tmp_path / "book"
    project.mkdir()
    (project / "verify.toml").touch()
    (tmp_path / "outer.typ").write_text("#let secret = $1$")
    (project / "names.typ").write_text('#import "page.typ": *\n#let two = $2$')
    (project / "page.typ").write_text('#import "names.typ": *\n#import "../outer.typ": *\n$two + secret$')
    document = read_document(project / "page.typ")
    assert spelling(document.formulas[0].tokens) == r"2+\secret"
    assert str(project / "names.typ") in document.dependencies


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("page.rst", "So :math:`a=b`, and ``:math:`c=d```."),
        ("page.rst", "So `a=b`:math:."),
        ("page.rst", ".. default-role:: math\n\nSo `a=b`."),
        ("page.rst", "It costs $5 if $a=b$."),
        ("page.rst", ".. math:: a=b\n   :label: one\n\nText."),
        ("page.rst", "- .. math::\n\n     a=b\n\n  Text."),
        ("page.rst", "Code::\n\n   :math:`c=d`\n\n.. :math:`c=d`\n\n   $c=d$\n\n:math:`a=b`"),
        ("page.rst", ".. code-block:: tex\n\n   $c=d$\n\n.. tip:: :math:`a=b`"),
        ("page.ptx", "<p><m>a=b</m><!-- <m>c=d</m> --><c><m>c=d</m></c></p>"),
        ("page.ptx", '<p title="a > b"><men xml:id="x">a&#61;<![CDATA[b]]></men></p>'),
        ("page.ptx", r"<macros>\newcommand{\same}{=}</macros><m>a\same b</m>"),
        ("page.xml", "<p><m>a=b</m></p><latex-image><m>c=d</m></latex-image>"),
        ("page.typ", "`$c=d$` \\$ // $c=d$\n/* /* */ $c=d$ */ https://x.org $a=b$"),
        ("page.typ", '#figure(image("$c=d$"), caption: [So $a=b$.]) #strike[$c=d$]'),
        ("page.typ", "```py\n$c=d$\n```\n#set text(size: 1pt)\n#theorem[On [0, 1] $a=b$]"),
    ],
)
def test_only_formulas_are_read(name, text):
    assert formulas(name, text) == ["a=b"]
    assert read_document(name, text=text).problems == ()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("page.rst", "Sums\n====\n\n.. proof::\n\n   By :ref:`the *rule* <r>`, **so** :math:`x`.\n"),
        ("page.ptx", "<section><title>Sums</title><proof><p>By the <em>rule</em>, <idx>i</idx>so <m>x</m>."),
        ("page.typ", "= Sums <s>\n#proof[By the #text(fill: red)[rule], *so* $x$.]"),
    ],
)
def test_prose_is_clean_and_scopes_keep_their_titles(name, text):
    document = read_document(name, text=text)
    (formula,) = document.formulas
    assert [(scope.kind, scope.title) for scope in formula.scopes] == [
        ("section", "Sums"),
        ("proof", "proof"),
    ]
    words = " ".join(block.words for block in document.blocks if isinstance(block, Prose))
    assert words.replace(" ,", ",") == "By the rule, so ."


@pytest.mark.parametrize(
    ("name", "comment", "formula"),
    [
        ("page.rst", ".. verify: {}\n\n", ".. math:: {}\n\n"),
        ("page.ptx", "<!-- verify: {} -->\n", "<me>{}</me>\n"),
        ("page.typ", "// verify: {}\n", "$ {} $\n"),
    ],
)
def test_comments_assume_and_ignore(name, comment, formula, tmp_path):
    page = comment.format("assume y = 2x") + formula.format("(x + y)^2 = 9x^2") + comment.format("ignore")
    report = audited(tmp_path, name, page + formula.format("(a + b)^2 = (a + b)(a + b) = a^2 - 2a b + b^2"))
    assert (report.counts, report.problems) == ({"proved": 2, "premise": 1}, ())


def test_entities_are_neither_expanded_nor_fetched(tmp_path):
    (tmp_path / "secret.txt").write_text("42")
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(30))
    page = f'<!DOCTYPE p [<!ENTITY e0 SYSTEM "{tmp_path}/secret.txt">{laughs}]><p><m>x = &e30;</m></p>'
    document = read_document("page.ptx", text=page)
    assert document.formulas == []
    assert "`&e30;` is never expanded" in document.problems[0].message


def test_other_xml_in_a_folder_is_passed_over(tmp_path):
    (tmp_path / "feed.xml").write_text("<book><math><mrow><mi>x</mi></mrow></math>2 + 2 = 5</book>")
    (tmp_path / "part.xml").write_text("<section><p><m>x</m></p></section>", "utf-16")
    assert find_documents([str(tmp_path)]) == [str(tmp_path / "part.xml")]
    assert verify.audit(tmp_path / "feed.xml", jobs=1).results == ()


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("page.typ", "$" + "(" * 100 + "$", "nested more than 60 deep"),
        ("page.typ", "#f[" * 300, "nested more than 200 deep"),
        ("page.typ", "#let aa = $x$\n" + "#let aa = $aa aa aa$\n" * 18 + "$aa$", "expand too far"),
        ("page.typ", "So $a = b", "never closed"),
        ("page.ptx", "<p><m>a = b</p>", "never closed"),
        ("page.rst", ":math:`a = b\n\nText.", "never closed"),
        ("page.rst", ".. math:: " + "x" * 200_001, "longer than the limit"),
    ],
    ids=range(7),
)
def test_limits_and_faults_are_reported(name, text, message):
    (problem,) = read_document(name, text=text).problems
    assert message in problem.message


def test_a_page_that_is_mostly_formulas_is_decoded(tmp_path):
    formulas = (r"$$\mathbf{x}_{i}^{T}\Sigma^{-1}=\frac{1}{N}\sum_{i=1}^{N}x_{i}$$" + "\n") * 8
    page = f"我们把上面的平方展开，再利用矩阵的性质，就可以得到下面的结果。\n{formulas}\n" * 8
    (tmp_path / "page.md").write_bytes(page.encode("gb18030"))
    assert read_document(tmp_path / "page.md").text == page


@pytest.mark.parametrize(
    ("form", "comment"), [("latex", "% verify"), ("typst", "// verify"), ("md", "<!-- verify")]
)
def test_advice_about_a_text_with_no_file_is_in_its_own_syntax(form, comment):
    (step,) = verify.audit_text("Hence $ x + y = z + 2 w $ too.", form)
    assert comment in step.why


@pytest.mark.parametrize("inner", [r"\frac{a}{b}", r"\sqrt{a}", r"\binom{a}{b}"])
def test_a_command_beyond_the_limit_of_nesting_raises_no_doubt(inner):
    deep = "{" * 40 + inner + "}" * 40
    assert find_slips(read_document("page.ptx", text=f"<me>x = {deep}</me>")) == []
