"""Fuzz the parser, its readings and the printer: `python fuzz/formulas.py -max_total_time=600 -timeout=5`.

Any exception but `Unreadable` is a crash, and so is a span outside the source.
"""

import sys
from itertools import islice

import atheris

with atheris.instrument_imports(include=["verify"]):
    from verify.core.terms import walk
    from verify.documents.layout.cleaning import cleaned
    from verify.elaborate.formulas import UnreadableAssumption, read_formula
    from verify.latex.macros import Macros
    from verify.latex.parser import parse_tokens
    from verify.latex.printer import to_latex
    from verify.latex.reading import Notation, learn, readings
    from verify.latex.tokens import Unreadable, tokenize

# Bytes from 128 up stand for these pieces, so that one mutation can change a whole construct.
_PIECES = r"""
\frac \frac{d}{dx} \frac{dy}{dx} \partial \frac{\partial~f}{\partial~x} \nabla \sqrt \sqrt[3] \binom \over
\choose \atop \sum \sum_{k=1}^n \sum_{i<j} \prod \lim \lim_{x\to0} \max \arg \int \int_0^1 \,dx
\mathrm{d} \sin \log \det \operatorname{tr} \Gamma \psi \gamma \pi \infty \Delta \top
\circ \ast \dots +\dots+ \cdot \times \otimes \pm \bmod \pmod \equiv \le \approx \in \sim \to \perp
\succ \implies \forall \cup \setminus \left \right \big \middle \| \mid \lvert \rvert \langle \rangle
\lfloor \rfloor \{ \} \, \quad \\ \begin{pmatrix} \end{pmatrix} \begin{cases} \end{cases} \begin{array}{c}
\end{array} \hat \bar \dot \underline \mathbf \mathrm \mathbb{R} \mathbb{E} \mathcal{N} \mathcal{L}
\mathbb{1} \text \text{~if~} \text{~m/s} \text{~even} \color \underbrace \overset \substack \genfrac
\root \of \SI \num \dv \% {} ^2 ^{-1} ^{(n)} _i _{ij} _0^1 (x) (x,y) x_1 0.5 ² é 中
\foo \mapsto \circledast \exists \ket \bra \only<2> \xymatrix
"""
PIECES = _PIECES.split()
NOTATIONS = (
    Notation(),
    Notation(functions=frozenset("fg"), matrices=frozenset("AB"), complexes=frozenset("z"), chance=True),
)


def spelled(data: bytes) -> str:
    pieces = [
        chr(byte) if byte < 128 else PIECES[(byte - 128) % len(PIECES)].replace("~", " ") for byte in data
    ]
    return "".join(piece + " " * (piece[0] == "\\" and piece[-1].isalpha()) for piece in pieces)


def read_as_documents_do(source: str) -> None:
    tree = parse_tokens(cleaned(tokenize(source), Macros())[0], on_page=True)
    for notation in (*NOTATIONS, learn([tree], NOTATIONS[0])):
        for reading in islice(readings(tree, notation), 3):
            assert to_latex(reading.term)
            assert all(-1 <= part.start <= len(source) >= part.end for part in walk(reading.term))


def read_as_check_does(source: str) -> None:
    latex, *assume = source.split("\n")
    formula = read_formula(latex + "=1", assume)
    for step in [step for other in (formula, *formula.rivals()) for step in other.steps]:
        assert all(map(to_latex, (step.relation, *step.assumptions)))


def test_one_input(data: bytes) -> None:
    source = spelled(data)
    for read in (read_as_documents_do, read_as_check_does):
        try:
            read(source)
        except UnreadableAssumption:
            pass
        except Unreadable as error:
            assert 0 <= error.start <= len(source) + 2, error


if __name__ == "__main__":
    atheris.Setup(sys.argv, test_one_input)
    atheris.Fuzz()
