"""What a formula and its assumptions show of their subject."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import cached_property

from verify.core.terms import (
    ONE,
    PROBABILITY_OPERATORS,
    Term,
    free_in,
    neg,
    sym,
    walk,
)
from verify.elaborate.arrays.atoms import head
from verify.latex.syntax.trees import formal
from verify.letters import RANDOM, name_of

IN_A_FONT = re.compile(r"\\(?:mathbf|boldsymbol|vec|hat)\{(.+)\}")
PARTIAL = re.compile(r"(.+)_\{([xyzt]+)\}")
OF_MATRICES = frozenset({"transpose", "adjoint", "trace", "det", "rank", "norm", "matrix", "space"})
_NOT_PLAIN = OF_MATRICES | PROBABILITY_OPERATORS | {"index", "tuple", "ones", "call"}
_MINUS_ONE = neg(ONE)


class Scene:
    """A relation with its assumptions, and the signs of what it is about."""

    def __init__(self, terms: Sequence[Term]) -> None:
        self.terms = terms
        self.parts = [part for term in terms for part in walk(term)]
        self.operators = {part.op for part in self.parts}
        self.names = free_in(terms)

    @property
    def is_plain(self) -> bool:
        """Whether there are only numbers and functions of them, in small letters."""
        return self.operators.isdisjoint(_NOT_PLAIN) and all(n.islower() and n[-1] != "}" for n in self.names)

    @cached_property
    def stated(self) -> frozenset[str]:
        """The names to which an assumption gives a value, a law or a shape."""
        facts = self.terms[1:]
        named = [head(fact.args[0]) for fact in facts if fact.op in ("eq", "in", "property") and fact.args]
        laws = [
            fact
            for fact in facts
            if fact.op == "sim" or (fact.op == "eq" and fact.args[0].op in PROBABILITY_OPERATORS)
        ]
        return free_in([term for term in named if term.op in ("sym", "tuple")] + laws)

    @cached_property
    def definitions(self) -> dict[str, Term]:
        equations = [fact.args for fact in self.terms[1:] if fact.op == "eq"]
        named = [(self.calls.get(head(left).name) == left, left, right) for left, right in equations]
        return {head(left).name: right for is_called, left, right in named if is_called or left.op == "sym"}

    @cached_property
    def calls(self) -> dict[str, Term]:
        """The f(x, y) of each function that an assumption defines."""
        sides = [fact.args[0] for fact in self.terms[1:] if fact.op == "eq" and fact.args[0].op == "call"]
        return {side.args[0].name: side for side in sides if all(part.op == "sym" for part in side.args)}

    @cached_property
    def has_chance(self) -> bool:
        return not PROBABILITY_OPERATORS.isdisjoint(self.operators) or any(
            fact.op == "sim" or fact.name in ("independent", "iid", "random") for fact in self.terms[1:]
        )

    @cached_property
    def has_matrices(self) -> bool:
        return (
            not OF_MATRICES.isdisjoint(self.operators)
            or any({*pair} <= self.names for pair in ("EO", "AI"))
            or any(map(adds_identity, self.parts))
            or any(p.op == "pow" and p.args[1] == _MINUS_ONE and mentions_capital(p) for p in self.parts)
            or any(p.op == "property" and mentions_capital(p) for p in self.parts) > self.has_chance
        )

    @cached_property
    def has_crosses(self) -> bool:
        return any(part.name == "times" for part in self.parts)

    @cached_property
    def has_determinants(self) -> bool:
        bars = [part for part in self.parts if part.name == "abs" and mentions_capital(part)]
        return "det" in self.operators or (bool(bars) and not self.has_chance)

    @cached_property
    def has_a_sample(self) -> bool:
        return any(
            p.op == "index" and p.args[0].name in ("x", "X", "y", "Y") and p.args[1].free for p in self.parts
        )

    @cached_property
    def letters(self) -> set[str]:
        return {IN_A_FONT.sub(r"\1", name) for name in self.names}

    @cached_property
    def vectors(self) -> dict[str, Term]:
        """Those in a font of their own, by their plain letters."""
        found = [IN_A_FONT.fullmatch(name) for name in sorted(self.names) if "hat" not in name]
        return {each[1]: sym(each[0]) for each in found if each}

    @cached_property
    def random(self) -> Term | None:
        """The random variable, if there is just one."""
        names = self.names & RANDOM if self.has_chance else ()
        return sym(min(names)) if len(names) == 1 and min(names) not in self.stated else None


Custom = Callable[[Term, Scene], Term | None]


def mentions_capital(term: Term) -> bool:
    """Whether it mentions a capital letter anywhere."""
    return any(name.is_capital and name.font != "upright" for name in map(name_of, term.free))


def unknown(term: Term) -> Term:
    """For a meaning that is not computed."""
    return formal(term, "#1", term)


def when(condition: bool, term: Term) -> Term | None:
    return term if condition else None


def adds_identity(total: Term) -> bool:
    """Whether a sum is like `I - P`."""
    if total.op != "add" or not any(each.op in ("sym", "neg") and each.free == {"I"} for each in total.args):
        return False
    return any(mentions_capital(each) for each in total.args if "I" not in each.free)
