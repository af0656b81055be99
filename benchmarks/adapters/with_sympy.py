"""SymPy: `parse_latex` each side, then `simplify` their difference."""

from protocol import plain, serve, with_meanings
from sympy import simplify
from sympy.parsing.latex import parse_latex


def decide(case):
    left, right = (parse_latex(plain(case[side]), strict=True) for side in ("left", "right"))
    return simplify(with_meanings(left - right, case["assume"]).doit()) == 0


serve(decide)
