"""Fuzz the macro expander: `python fuzz/macros.py -max_total_time=600 -timeout=5`.

Any exception but `Unreadable` is a crash, and so is a token outside the source.
"""

import sys

import atheris

with atheris.instrument_imports(include=["verify"]):
    from verify.latex.definitions import DEFINERS
    from verify.latex.macros import Macros, expand
    from verify.latex.packages import PACKAGE_MACROS
    from verify.latex.tokens import Unreadable, render, tokenize

# Bytes from 128 up stand for these pieces, so that one mutation can change a whole construct.
PIECES = [
    *DEFINERS,
    *(r"\a", r"\b", r"\c", r"{\a}", r"{\b}", r"\def\a", r"\def\b#1", r"\newcommand\c[2]", r"\let\a") * 4,
    *("#1", "#2", "##1", "{#1}", "{#1#1}", "[1]", "[x]", "{s o m}", "{O{1}g}", "{}") * 3,
    *(r"\IfValueTF", r"\IfBooleanT", r"\IfNoValueF", r"\ifmmode", r"\else", r"\fi", r"\primitive", "é", "²"),
    *(r"\ifx", r"\relax", r"\@ifstar", r"\ifthenelse{\equal", r"\ifblank", "[2][1=a,2]", "{t+d()e{_^}u;}"),
    *sorted(PACKAGE_MACROS)[::5],
]


def test_one_input(data: bytes) -> None:
    source = "".join(chr(byte) if byte < 128 else PIECES[(byte - 128) % len(PIECES)] + " " for byte in data)
    preamble = source.find("\n") + 1
    macros = Macros().read(source, 0, preamble)
    try:
        tokens = expand(tokenize(source, preamble), macros)
    except Unreadable as error:
        assert preamble <= error.start <= error.end <= len(source), error
    else:
        assert all(preamble <= token.start <= token.end <= len(source) for token in tokens)
        render(tokens)


if __name__ == "__main__":
    atheris.Setup(sys.argv, test_one_input)
    atheris.Fuzz()
