"""Lemmas, definitions and chains, composed at random. Whatever the run accepts must be true.

A side is Python source. The run reads it with SymPy's names, and the judge here with the `math` module's,
so the two share no code. `u` is an unknown function: the run's tests see only its example, which is
positive, while the judge tries others. So a false statement about `u` has to be stopped by the logic.
"""

import math
import random
from dataclasses import dataclass
from itertools import product

import pytest

PRELUDE = """
def square(e): return Pow(e, 2, evaluate=False)
def root(e): return Pow(e, S.Half, evaluate=False)
def over(a, b): return Mul(a, Pow(b, -1, evaluate=False), evaluate=False)
size, ln, sgn = inert(Abs), inert(log), inert(sign)

@unknown
def u(x: Real):
    return 1 + x**2
"""
REAL_FUNCTIONS = {
    "square": lambda e: e * e,
    "root": math.sqrt,
    "over": lambda a, b: a / b,
    "size": abs,
    "ln": math.log,
    "sgn": lambda e: (e > 0) - (e < 0),
    "exp": math.exp,
}
UNKNOWNS = [lambda x: 1 + x * x, lambda x: x - 1, lambda _: -2]
POINTS = [-7, -1, -0.5, 0, 0.25, 1, 2, 3, 5, 40]
DOMAINS = {
    "Real": lambda _: True,
    "Positive": lambda x: x > 0,
    "NonNegative": lambda x: x >= 0,
    "Probability": lambda x: 0 < x < 1,
    "Integer": lambda x: x == int(x),
}
# Within a row, the sides are equal where # is positive, and some are equal or undefined elsewhere.
ALIKE = [
    ["(#)", "size(#)", "square(root(#))", "root(square(#))", "over(square(#), #)"],
    ["sgn(#)", "square(sgn(#))", "over(#, #)", "over(size(#), #)", "1"],
    ["ln(square(#))", "2 * ln(#)", "2 * ln(size(#))"],
]
ARGUMENTS = ["x", "x - 3", "x**2", "x**2 + 1", "exp(x)", "u(x)", "u(x)", "u(x)**2 + 1"]


@dataclass
class Statement:
    name: str
    domain: str
    given: list[str]
    left: str
    right: str
    source: str


def chain(rng, name, sides, argument, reason=""):
    domain = rng.choice(list(DOMAINS))
    given = rng.choice([[], [], [f"{argument} > 0"], [f"{argument} >= 0"], ["x < 3"]])
    first, *others = [side.replace("#", argument) for side in sides]
    steps = "".join(f".eq({side}{reason})" for side in others)
    body = f"calc({first}).given({', '.join(given)}){steps}"
    source = f"@derivation\ndef {name}(x: {domain}, y: Real):\n    return {body}\n"
    return Statement(name, domain, given, first, others[-1], source)


def compose(rng, number):
    """A lemma, a use of it, a use of that, and a chain that leans on the definition of a name."""
    row = rng.choice(ALIKE)
    sides = rng.sample(row, rng.choice([2, 3]))
    ends, inner, outer = [sides[0], sides[-1]], rng.choice(ARGUMENTS[:5]), rng.choice(ARGUMENTS)
    nested = [side.replace("#", inner.replace("x", "(#)").replace("e(#)p", "exp")) for side in ends]
    left, right = (side.replace("#", outer) for side in ends)
    by_a_name = chain(rng, f"named{number}", ends, outer, f", by=name{number}({left}, {right})")
    by_a_name.source += f"@definition\ndef name{number}(y: Real, x: Real):\n    return calc(y).eq(x)\n"
    return [
        chain(rng, f"lemma{number}", sides, "x"),
        chain(rng, f"direct{number}", sides, outer),
        chain(rng, f"use{number}", ends, inner, f", by=lemma{number}({inner})"),
        chain(rng, f"far_use{number}", ends, outer, f", by=lemma{number}({outer})"),
        chain(rng, f"second_use{number}", nested, outer, f", by=use{number}({outer})"),
        by_a_name,
    ]


def failures(statement):
    """The kinds of failure that the judge finds within the statement's domain and hypotheses."""
    found = set()
    for x, u in product(POINTS, UNKNOWNS):
        names = {**REAL_FUNCTIONS, "x": x, "u": u}
        try:
            if DOMAINS[statement.domain](x) and all(eval(given, names) for given in statement.given):
                left, right = eval(statement.left, names), eval(statement.right, names)
                found |= set() if math.isclose(left, right, abs_tol=1e-9) else {"false"}
        except OverflowError:
            continue
        except (ValueError, ZeroDivisionError):
            found.add("undefined")
    return found


@pytest.mark.parametrize("seed", [0])
def test_whatever_is_accepted_is_true(run_source, seed):
    rng = random.Random(seed)
    statements = [statement for number in range(16) for statement in compose(rng, number)]
    found, _ = run_source(PRELUDE + "\n".join(statement.source for statement in statements))
    accepted = rejected_as_false = 0
    for statement in statements:
        results = [result for result in found.values() if result.derivation == statement.name]
        if results and all(result.as_declared for result in results):
            accepted += 1
            allowed = {"undefined"} if any(result.conditions for result in results) else set()
            assert failures(statement) <= allowed, statement.source
        else:
            rejected_as_false += "false" in failures(statement)
    assert accepted >= 15 and rejected_as_false >= 5
