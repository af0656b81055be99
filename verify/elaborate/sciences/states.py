"""What the symbols are beside a derivative that holds variables fixed, such as (∂P/∂V)_T.

Whatever is differentiated, differentiated in or held fixed is a function of state. First they are unrelated.
If they are the letters of thermodynamics, a second convention makes them obey dU = T dS - P dV.
"""

from __future__ import annotations

from collections.abc import Sequence

from verify.core import notations as n
from verify.core.claims import Claim
from verify.core.properties import property_of
from verify.core.terms import ONE, Term, add, free_in, mul, neg, node, sub, sym, walk

_T, _S, _V = map(sym, "TSV")
_CAPACITIES = frozenset({"C", "C_{V}", "C_{P}", "C_{v}", "C_{p}"})
_OF_HEAT = frozenset("SUEHFAG")


def _rate(top: Term, bottom: Term, held: Term) -> Term:
    return n.notation(n.HELD_FIXED, Term("derivative", (bottom, top, ONE), "partial"), held)


def _thermodynamics(names: frozenset[str]) -> list[Term]:
    energy, pressure = node("call", sym(r"\mathrm{energy}"), _S, _V), sym("p" if "p" in names else "P")
    free = sub(energy, mul(_T, _S))
    values = {
        _T: _rate(energy, _S, _V),
        pressure: neg(_rate(energy, _V, _S)),
        **dict.fromkeys(map(sym, "UE"), energy),
        **dict.fromkeys(map(sym, "FA"), free),
        sym("H"): add(energy, mul(pressure, _V)),
        sym("G"): add(free, mul(pressure, _V)),
    }
    for letter, held in (("V", _V), ("v", _V), ("P", pressure), ("p", pressure)):
        spellings = (sym(f"C_{{{letter}}}"), node("index", sym("C"), sym(letter)))
        values |= dict.fromkeys(spellings, mul(_T, _rate(_S, _T, held)))
    said = [n.meaning(*pair) for pair in values.items()]
    return [property_of("independent_states", _S, _V), *said, n.note("dU = T dS - P dV")]


def describe(claim: Claim, _facts: Sequence[Term], _on_a_page: bool) -> list[Term] | None:
    """The assumptions that say which symbols are functions of state."""
    held = [part for part in walk(claim.relation) if part.name == n.HELD_FIXED]
    whole = [arg for part in held for arg in (*part.args[0].args[:2], *walk(part.args[1])) if arg.op == "sym"]
    states = list(dict.fromkeys(whole))
    options: list[list[Term]] = [[]]
    names = free_in(held)
    if not any(fact.op == "eq" for fact in claim.assumptions):
        if names <= _OF_HEAT | {*"TVPp"} and (names & _OF_HEAT or claim.relation.free & _CAPACITIES):
            options.append(_thermodynamics(names))
        if claim.relation.free - names - _CAPACITIES - {"p"} or (
            names & {"S", "s", "T"} and not options[1:] and len(names) > 3
        ):
            options.append([n.unmodelled("it may rest on an equation of state that is not given")])
    return [property_of("states", *states), n.conventions(*options)]
