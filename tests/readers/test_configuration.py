"""Macros from the configuration of a site or book, and Markdown as sites publish it."""

import pytest

from verify.documents.loading import read_document
from verify.latex.tokens import spelling

USE = r"\two + \twice{x}"
MEANT = "2+x+x"
SCRIPT = r"""window.MathJax = {tex: {macros: {
  two: "2", // a comment
  'twice': ['{\\,}#1+#1', 1],
}}};""".replace(r"{\\,}", "")
LATEX = r"\newcommand{\two}{2}\def\twice#1{#1+#1}"


@pytest.fixture
def project(tmp_path):
    (tmp_path / "book/part").mkdir(parents=True)
    (tmp_path / "book/verify.toml").touch()
    return tmp_path / "book"


def formulas(path, text, **options):
    return [spelling(block.tokens) for block in read_document(path, text=text, **options).formulas]


@pytest.mark.parametrize(
    ("page", "files"),
    [
        ("a.rst", {"conf.py": "mathjax3_config = {'tex': {'macros': {'two': '2', 'twice': ['#1+#1', 1]}}}"}),
        ("a.rst", {"conf.py": f"raise SystemExit\nlatex_elements = dict(preamble=r'{LATEX}')"}),
        ("a.md", {"_config.yml": "sphinx: {config: {tex: {macros: {two: 2, twice: ['#1+#1', 1]}}}}"}),
        ("a.md", {"myst.yml": "project:\n  math:\n    \\two: '2'\n    \\twice: {macro: '#1+#1'}"}),
        ("a.qmd", {"_quarto.yml": "format: {pdf: {include-in-header: m.tex}}", "m.tex": LATEX}),
        ("a.qmd", {"_quarto.yml": f"text: |\n  <script>{SCRIPT.replace(chr(10), chr(10) + '  ')}</script>"}),
        ("a.md", {"mkdocs.yml": "a: !!python/name:os.abort\nextra_javascript: [m.js]", "docs/m.js": SCRIPT}),
        ("a.md", {".vscode/settings.json": r'{"markdown.math.macros": {"\\two": "2", "\\twice": "#1+#1"}}'}),
        ("a.md", {"preamble.sty": LATEX}),
        ("a.ptx", {"docinfo.ptx": f"<docinfo><macros>{LATEX}</macros></docinfo>"}),
    ],
)
def test_macros_come_from_the_configuration(page, files, project):
    for name, text in files.items():
        (project / name).parent.mkdir(exist_ok=True)
        (project / name).write_text(text)
    text = f"<m>{USE}</m>" if page.endswith("ptx") else f"${USE}$"
    assert formulas(project / "part" / page, text) == [MEANT]
    assert {str(project / name) for name in files} <= {*read_document(project / page, text=text).dependencies}
    assert formulas(project / page, text, standalone_format="pretext" if "ptx" in page else "markdown") != [
        MEANT
    ]


@pytest.mark.parametrize(
    "opening",
    [
        f"<script>{SCRIPT}</script>",
        "---\nmath:\n  \\two: '2'\n  \\twice: '#1+#1'\n---",
        "{{< include _m.qmd >}}",
    ],
)
def test_macros_come_from_the_page(opening, project):
    (project / "_m.qmd").write_text(f"$${LATEX}$$")
    assert formulas(project / "a.qmd", f"{opening}\n\n${USE}$") == [MEANT]


def test_a_configuration_can_be_named_as_a_file_of_macros(project):
    (project / "site.js").write_text(SCRIPT)
    assert formulas(project / "a.tex", f"${USE}$", macro_files=[project / "site.js"]) == [MEANT]


def test_nothing_outside_the_project_is_read_and_broken_files_do_no_harm(project):
    (project.parent / "m.tex").write_text(LATEX)
    (project / "preamble.sty").symlink_to(project.parent / "m.tex")
    (project / "_quarto.yml").write_text("a: &a [../m.tex, *a]")
    (project / "_config.yml").write_text("a: [")
    (project / "conf.py").write_text("(" * 500)
    assert formulas(project / "a.md", f"{{{{< include ../m.tex >}}}} ${USE}$") == [USE.replace(" ", "")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "%%\n$$c=d$$\n%%\n$a=b$"),
        ("a.mdx", "{/* $c=d$ */} $a=b$"),
        ("a.md", "```ad-note\n$$a=b$$\n```\n```\n$c=d$\n```"),
        ("a.md", "{{< katex display >}}\na=b\n{{< /katex >}}"),
        ("a.md", "{{< math >}}$$a=b$${{< /math >}}"),
        ("a.md", "{% mathjax %}a=b{% endmathjax %}"),
        ("a.md", "It costs $5 or $10. Then $a=b$."),
        ("a.md", "# Why $a=b$"),
        ("a.md", "> ```\n> $c=d$\n\n$$a=b$$"),
        ("a.tex", r"\iffalse \ifx\a\b $c=d$ \else $c \iff d$ \fi $c=d$ \else $a=b$ \fi"),
    ],
)
def test_published_markup(name, text):
    assert formulas(name, text) == ["a=b"]
