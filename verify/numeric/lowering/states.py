"""Partial derivatives with variables held fixed, as quotients of Jacobians.

All functions of state depend on the same few independent ones, and (∂A/∂B)_C is ∂(A, C) / ∂(B, C) in those.
An equation of state that is linear in one of them defines that one. One such as F(P, V, T) = 0 only says
that they are related, which every model makes them.
"""

from __future__ import annotations

from collections.abc import Sequence

from verify.core import notations as n
from verify.core.claims import Claim
from verify.core.terms import ZERO, Term, integer_value, neg, node, sub
from verify.numeric.assumptions.equations import split_linear
from verify.numeric.calculus.derivatives import differentiate
from verify.numeric.evaluation.polynomials import determinant
from verify.numeric.evaluation.values import Unsupported
from verify.numeric.lowering import Lowered
from verify.numeric.lowering.components import Components, no_value

_MAX_INDEPENDENT = 3


def _fixed(term: Term) -> Sequence[Term]:
    return term.args[1].args if term.args[1].op in ("tuple", "mul") else term.args[1:]


class _States(Components):
    def __init__(self, relation: Term, facts: Sequence[Term]) -> None:
        super().__init__(facts)
        self.states = list(n.declarations(facts, "states")[0].args)
        self.rest = [
            fact for fact in facts if fact.op not in ("meaning", "property") and not self._absorbs(fact)
        ]
        count = 1 + max((len(_fixed(part)) for part in _held(relation)), default=1)
        stated = n.declarations(facts, "independent_states")
        free = (
            list(stated[0].args) if stated else [state for state in self.states if state not in self.meanings]
        )
        self.independent = free[:count]
        if not len(self.independent) == count <= _MAX_INDEPENDENT:
            raise Unsupported("it is not clear which variables of state are independent")

    def _absorbs(self, fact: Term) -> bool:
        if fact.op != "eq":
            return False
        if fact.args[0].op == "call" and fact.args[1] == ZERO and {*fact.args[0].args[1:]} <= {*self.states}:
            return True
        for state in [side for side in fact.args if side.op == "sym"] + self.states:
            line = split_linear(sub(*fact.args), state) if state.name in fact.free else None
            if line and state not in self.meanings:
                self.meanings[state] = node("div", neg(line[1]), line[0])
                return True
        raise Unsupported("an equation of state cannot be solved for any of its variables")

    def _jacobian(self, functions: Sequence[Term]) -> Term:
        return determinant([[differentiate(each, x) for x in self.independent] for each in functions])

    def special(self, term: Term) -> Term | None:
        if term in self.states and term not in self.independent:
            return node("call", term, *self.independent)
        if term.op == "derivative":
            raise Unsupported("a derivative does not say what it holds fixed")
        if term.name != n.HELD_FIXED:
            return None
        fixed, body, variables = list(map(self.lower, _fixed(term))), term.args[0], []
        while body.op == "derivative":
            variables += [self.lower(body.args[0])] * (integer_value(body.args[2]) or 0)
            body = body.args[1]
        if len(fixed) + 1 != len(self.independent) or not 0 < len(variables) <= 2:
            raise no_value(term)
        value = self.lower(body)
        for variable in reversed(variables):
            value = node("div", self._jacobian([value, *fixed]), self._jacobian([variable, *fixed]))
        return value


def _held(term: Term) -> list[Term]:
    return [term] * (term.name == n.HELD_FIXED) + [part for arg in term.args for part in _held(arg)]


def lower(relation: Term, facts: Sequence[Term], _turn: int) -> Lowered:
    states = _States(relation, facts)
    return Lowered(Claim(states.lower(relation), tuple(map(states.lower, states.rest))), states.lower)
