"""Nothing below `elaborate` looks at how a symbol is spelt. An import contract covers `verify.letters`."""

import ast
import re
from pathlib import Path

import pytest

import verify
from verify.latex.vocabulary import SYMBOLS

PACKAGE = Path(verify.__file__).parent
TESTS_OF_SPELLING = {"isupper", "islower", "has_capital", "is_capital", "has_array_font", "letter"}
# Terms that are no symbols have these names: the sets of numbers, two constants, and the kinds of order.
NOT_SYMBOLS = re.compile(r"[NZQRC]+|[ei]+|[Ood]")


def is_about_letters(text):
    """Whether a string is a Greek letter, one Latin letter, or a list of Latin letters."""
    is_latin = re.fullmatch(r"[A-Za-z]|[a-z]*[A-Z][A-Za-z]*[A-Z][A-Za-z]*|ijk[l-n]*|[t-z]{3,}", text)
    return text in SYMBOLS or bool(is_latin and not NOT_SYMBOLS.fullmatch(text))


def offences(source):
    """The lines that test the case of a name, or compare a name with particular letters."""
    tree = ast.parse(source)
    constants = {
        each.targets[0].id: each.value
        for each in tree.body
        if isinstance(each, ast.Assign) and isinstance(each.targets[0], ast.Name)
    }
    for node in ast.walk(tree):
        if isinstance(node, ast.Call):
            if getattr(node.func, "attr", getattr(node.func, "id", "")) in TESTS_OF_SPELLING:
                yield node.lineno
        elif isinstance(node, ast.Compare) and re.search(r"(name|free)\b(?!\[)", ast.unparse(node)):
            parts = list(ast.walk(node))
            named = [constants[part.id] for part in parts if getattr(part, "id", "") in constants]
            parts += [part for value in named if not isinstance(value, ast.Dict) for part in ast.walk(value)]
            texts = [part.value for part in parts if isinstance(part, ast.Constant)]
            if any(isinstance(text, str) and is_about_letters(text) for text in texts):
                yield node.lineno


@pytest.mark.parametrize("layer", ["numeric", "symbolic"])
def test_no_module_tests_a_spelling(layer):
    files = sorted((PACKAGE / layer).rglob("*.py"))
    assert files
    assert not [f"{file}:{line}" for file in files for line in offences(file.read_text("utf-8"))]


@pytest.mark.parametrize(
    "source",
    ['term.name == "x"', "name.isupper()", r'r"\theta" in term.free', 'COUNTS = "ijk"\nname in COUNTS'],
)
def test_the_rule_sees_an_offence(source):
    assert list(offences(source))
