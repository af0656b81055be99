import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from verify.documents.loading import read_document


def read(text, path="page.md"):
    return read_document(path, text=text)


def formulas(text, path="page.md"):
    document = read(text, path)
    return ["".join(document.text[block.start : block.end].split()) for block in document.formulas]


@pytest.mark.parametrize(
    "text",
    [
        "So $a=b$.",
        "So $ a=b $ here.",
        "$$\na=b\n$$",
        "$$\n\na=b\n\n$$",
        r"So \(a=b\).",
        r"\[a=b\]",
        r"So \\(a=b\\).",
        "So $`a=b`$.",
        "So {math}`a=b`.",
        "\\begin{equation*}\na=b\n\\end{equation*}",
        "\\begin{alignat}{2}\na=b\n\\end{alignat}",
        "```math\na=b\n```",
        "```{math}\n:label: one\n\na=b\n```",
        ":::{math}\na=b\n:::",
        "````{note}\n```python\n'$c=d$'\n```\n$a=b$\n````",
        "::: {.callout-note}\n$a=b$\n:::",
        '!!! note "Title"\n\n    Text.\n\n    $$a=b$$',
        "> $$\n> a\n> =b\n> $$",
        "1. Item\n\n   - Inner\n\n     $$a=b$$",
        "- ```math\n  a=b\n  ```",
        "| x | $a=b$ |\n|---|---|",
        "<div>\n\n    $a=b$\n\n</div>",
        '<script type="math/tex">a=b</script>',
        "所以$a=b$，证毕。",
        "It costs $5, or $10 with tax, and $a=b$.",
        "From 5$ to 10$ when $a=b$.",
        r"Pay \$5 if $a=b$.",
        "Set `$HOME`, $PATH and the rest, so that $a=b$.",
        "---\ntitle: $c=d$\n---\n$a=b$",
        "<!-- $c=d$ -->$a=b$ <code>$c=d$</code>",
        "~~~\n$c=d$\n~~~\n\n    $c=d$\n\n$a=b$",
        "```{code-cell} python\n$c=d$\n```\n$a=b$",
        r"See \[1\] and [this](page?x=$c=d$), then $a=b$.",
    ],
)
def test_dialects(text):
    assert formulas(text) == ["a=b"]
    assert read(text).problems == ()


def test_rows_that_look_like_markdown_stay_in_their_formula():
    assert formulas("$$\na\n- b\n> c\n\n    + d\n$$") == ["a-b>c+d"]


def test_markdown_escapes_within_a_formula():
    assert formulas(r"$x\_1 \* 2 &lt; \text{a\_b}$ and \\(\\{a\\}\\)") == [r"x_1*2<\text{a\_b}", r"\{a\}"]


def test_dollars_within_text():
    assert formulas(r"$a = b \text{ if $x > 0$}$") == [r"a=b\text{if$x>0$}"]


def test_indented_plain_text_is_not_code():
    assert formulas("Notes\n\n    $a=b$", "notes.txt") == ["a=b"]


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("Let $x = 1 and then $a=b$.", 5),
        ("设 $x = 1 ，于是$a=b$。", 3),
        ("So $$x = 1\n\nThis is another paragraph.\n\n$$a=b$$", 4),
        ("\\begin{align} x = 1\n\n\\begin{align}a=b\\end{align}", 1),
    ],
)
def test_a_stray_delimiter_is_reported_and_costs_one_formula(text, column):
    (problem,) = read(text).problems
    assert (problem.line, problem.column, problem.fatal) == (1, column, False)
    assert formulas(text) == ["a=b"]


@pytest.mark.parametrize("label", ["$$a=b$$ (one)", "$$a=b$$ {#one}", "$$a=b$$\n:eqlabel:`one`"])
def test_labels_outside_the_delimiters(label):
    assert read(label).formulas[0].statements[0].labels == ("one",)


def test_scopes():
    text = "# A\n$a$\n## Exercises\n1. $b$\n2. $c$\n\n"
    text += "# B\n**Theorem:** $d$\n\n**Proof.** $e$\n```{prf:example}\n$f$\n```"
    blocks = read(text).formulas
    assert [[scope.kind for scope in block.scopes] for block in blocks] == [
        ["section"],
        ["section", "section", "exercise", "item"],
        ["section", "section", "exercise", "item"],
        ["section", "theorem"],
        ["section", "proof"],
        ["section", "proof", "example"],
    ]
    assert blocks[1].scopes[:3] == blocks[2].scopes[:3]
    assert blocks[1].scopes[3] != blocks[2].scopes[3]


def test_a_formula_knows_its_sentence():
    block = read("First. With $n$ [even](link), i.e. **so**,\n\n$$a=b$$\n\nwhere $b>0$. Last.").formulas[1]
    assert (block.before, block.after) == ("With $n$ even, i.e. so,", "where $b>0$.")


def test_macros_are_defined_in_formulas_or_between_them():
    text = "$\\one$ \\newcommand{\\two}{2} $\\two$ $\\renewcommand{\\two}{3}$ $\\two$ $\\def\\one{1}$"
    assert [[token.text for token in block.tokens] for block in read(text).formulas] == [
        ["1"],
        ["2"],
        [],
        ["3"],
        [],
    ]


_PIECES = [
    "text @",
    "`@`",
    "``a ` @``",
    "```\n@\n```",
    "~~~~\n```\n@\n~~~~",
    "    @",
    "> @",
    "> ```\n> @\n> ```",
]
_PIECES += [
    "- @",
    "1. a\n\n   @",
    "- a\n\n      @",
    "<!-- @ -->",
    "*a* @ **b**",
    "***",
    "## Title",
    "a\n    @",
]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(_PIECES), max_size=6))
def test_code_and_comments_are_where_commonmark_has_them(pieces):
    text = "\n\n".join(piece.replace("@", f"$x={index}$") for index, piece in enumerate(pieces))
    inline = [child for token in MarkdownIt().parse(text) for child in token.children or ()]
    prose = " ".join(child.content for child in inline if child.type == "text")
    assert formulas(text) == prose.split("$")[1::2]
