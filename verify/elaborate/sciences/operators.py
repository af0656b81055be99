r"""What the symbols of quantum mechanics are: operators, states and numbers.

A symbol is an operator if it is declared one, has a hat or a dagger, stands in a commutator, or is one of the
usual capitals. The Pauli matrices, spins, ladder operators, x̂ and p̂ have their usual meanings. Any other
operator is arbitrary, but one that physics may know more about (p̂_y, N̂, an unnamed state |a⟩) never refutes.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from verify.core import notations as n
from verify.core.claims import Claim
from verify.core.properties import property_of
from verify.core.terms import (
    ONE,
    TWO,
    ZERO,
    Term,
    add,
    const,
    flattened,
    fn,
    free_in,
    mul,
    node,
    num,
    sub,
    sym,
    walk,
)
from verify.letters import name_of

_I, _HBAR = const("i"), sym(r"\hbar")
_ARBITRARY = frozenset({*"ABCDHMOPQUVWXYZ", r"\rho"})
_STATES = frozenset(
    {*"uvw", *[f"\\{word}" for word in ("psi", "phi", "varphi", "chi", "Psi", "Phi", "xi", "eta")]}
)
_PAULI = frozenset(rf"\sigma_{{{axis}}}" for axis in "xyz")
_LEVELS = frozenset("ijklmn")
_DIRECTIONS = {"x": "x", "y": "y", "z": "z", "1": "x", "2": "y", "3": "z", "+": "+", "-": "-"}
_DECLARED = ("operator", "hermitian", "unitary", "orthogonal", "matrix", "square", "annihilation", "pauli")
_ROOT_OF_TWO = fn("sqrt", TWO)


def dirac_factors(bracket: Term) -> list[Term]:
    """⟨a|A|b⟩ as its bra, its operator and its ket; empty for angle brackets with no bar."""
    parts = flattened(bracket.args[0], "given")
    return [n.notation(n.BRA, parts[0]), *parts[1:-1], n.notation(n.KET, parts[-1])] if parts[1:] else []


def _known(name: str, *parts: Term) -> Term:
    """One of the matrices and states that `numeric.lowering.operators` has a row for."""
    return Term("known", parts, name)


def _spin(direction: str) -> Term:
    """A component of an angular momentum, or one of its ladder operators, in units of ħ."""
    up = _known("raising")
    down = node("adjoint", up)
    sums = {"x": node("div", add(up, down), TWO), "y": node("div", sub(up, down), mul(TWO, _I))}
    return {**sums, "z": _known("spin"), "+": up, "-": down}[direction]


def _pauli(direction: str) -> Term:
    return _spin(direction) if direction in "+-" else mul(TWO, _spin(direction))


def _level(number: int) -> Term:
    return _known("level", num(number))


_UP, _DOWN = _level(0), _level(1)
_QUBITS = {
    **{"0": _UP, "1": _DOWN, r"\uparrow": _UP, r"\downarrow": _DOWN},
    **{"+": node("div", add(_UP, _DOWN), _ROOT_OF_TWO), "-": node("div", sub(_UP, _DOWN), _ROOT_OF_TWO)},
}
_GATES = {
    **{letter: _pauli(letter.lower()) for letter in "XYZ"},
    "H": node("div", add(_pauli("x"), _pauli("z")), _ROOT_OF_TWO),
}


def _atoms(term: Term) -> Iterator[Term]:
    """The symbols outside the labels of states and the names of functions."""
    if term.op in ("sym", "index"):
        yield term
    elif term.name == n.BRACKET:
        yield from (atom for part in dirac_factors(term)[1:-1] for atom in _atoms(part))
    elif term.name not in (n.KET, n.BRA):
        yield from (atom for arg in term.args[term.op == "call" :] for atom in _atoms(arg))


def _spelling(atom: Term) -> tuple[str, str, bool]:
    """Its letter, its subscript, and whether it has a hat."""
    name = name_of((atom.args[0] if atom.op == "index" else atom).name)
    return (
        name.letter,
        (atom.args[1].name or "?") if atom.op == "index" else name.label,
        "hat" in name.accents,
    )


class _Scene:
    def __init__(self, claim: Claim, facts: Sequence[Term]) -> None:
        self.facts = facts
        self.equations = [fact for fact in claim.assumptions if fact.op == "eq"]
        terms = [claim.relation, *self.equations]
        self.parts = [part for term in terms for part in walk(term)]
        self.atoms = list(dict.fromkeys(atom for term in terms for atom in _atoms(term)))
        brackets = [factor for part in self.parts if part.name == n.BRACKET for factor in dirac_factors(part)]
        states = [part for part in (*self.parts, *brackets) if part.name in (n.KET, n.BRA)]
        self.labels = list(dict.fromkeys(state.args[0] for state in states))
        self.commutators = [part for part in self.parts if part.name == n.COMMUTATOR]
        self.declared = {fact.args[0] for fact in n.declarations(facts, *_DECLARED)}
        self.defined = {fact.args[0] for fact in self.equations}
        self.hbar = _HBAR if _HBAR in self.atoms else ONE

    def operators(self) -> list[Term]:
        marked = {part.args[0] for part in self.parts if part.op == "adjoint"} | self.declared
        for member in [arg for part in self.commutators for arg in part.args]:
            atoms = set(_atoms(member))
            marked.update(atoms if len(atoms) == 1 else ())
        numbers = free_in(n.declarations(self.facts, "scalar", "constant"))
        numbers |= free_in(
            fact.args[0] for fact in self.facts if fact.op == "in" and fact.args[1].op == "set"
        )
        found = []
        for atom in self.atoms:
            letter, below, has_hat = _spelling(atom)
            is_spin = letter in (r"\sigma", "L", "J", "S") and below in _DIRECTIONS
            if atom in marked or (
                (has_hat or is_spin or letter in _ARBITRARY or letter == "I") and not atom.free & numbers
            ):
                found.append(atom)
        return found


def describe(claim: Claim, facts: Sequence[Term], on_a_page: bool) -> list[Term] | None:
    """The assumptions that say what each symbol is; None if the claim is not about operators."""
    scene = _Scene(claim, facts)
    if not _is_of_operators(scene, on_a_page):
        return None
    operators = scene.operators()
    meanings, space = _standard_operators(scene, operators)
    space = space or (
        "qubit" if any(label.name.strip("{}") in _QUBITS or _bits(label) for label in scene.labels) else ""
    )
    arbitrary = [atom for atom in operators if atom not in meanings]
    said = [property_of("space", Term("kind", (), space)), *[n.meaning(*pair) for pair in meanings.items()]]
    said += [property_of("operators", *arbitrary), *_states(scene, space)]
    said += [
        fact for fact in n.declarations(facts, *_DECLARED, "normalised") if fact not in claim.assumptions
    ]
    if any(_spelling(atom)[0] == "S" for atom in meanings):
        said.append(n.note("the spin is 1/2"))
    if scene.hbar is ONE and space in ("spin", "position"):
        said.append(n.note("ħ = 1"))
    return [*said, n.conventions(*_options(scene, [a for a in arbitrary if a not in scene.defined], space))]


def _is_of_operators(scene: _Scene, on_a_page: bool) -> bool:
    if scene.labels or scene.commutators or n.declarations(scene.facts, "annihilation", "pauli"):
        return not any(part.op in ("transpose", "matrix") for part in scene.parts)
    names = {atom.name for atom in scene.atoms}
    has_unit = _I in scene.parts or any(part.op == "finite_set" for part in scene.parts)
    is_canonical = {r"\hat{x}", r"\hat{p}"} <= names and (scene.hbar is _HBAR or not on_a_page)
    is_ladder = node("adjoint", sym(r"\hat{a}")) in scene.parts
    return is_canonical or is_ladder or (has_unit and not names.isdisjoint(_PAULI))


def _standard_operators(scene: _Scene, operators: Sequence[Term]) -> tuple[dict[Term, Term], str]:
    """Those with a usual meaning, and the space that they act on."""
    meanings: dict[Term, Term] = {}
    spaces = set()
    lowering = _known("lowering")
    raising = node("adjoint", lowering)
    related = free_in(fact for fact in scene.equations if any(part.name == n.KET for part in walk(fact)))
    ladders = {fact.args[0] for fact in n.declarations(scene.facts, "annihilation")}
    pairs = [
        fact
        for fact in scene.equations
        if fact.args[0].name == n.COMMUTATOR and {*fact.args[0].args} <= {*operators}
    ]
    for atom in operators:
        if node("eq", n.notation(n.COMMUTATOR, atom, node("adjoint", atom)), ONE) in scene.equations:
            ladders.add(atom)
    position, momentum = (
        node("div", add(lowering, raising), TWO),
        sub(raising, lowering),
    )  # their commutator is 1
    for fact in pairs:
        if fact.args[1] != ZERO and not any(
            atom in operators and atom.name != "I" for atom in _atoms(fact.args[1])
        ):
            first, second = fact.args[0].args
            meanings |= {first: position, second: mul(fact.args[1], momentum)}
            spaces.add("canonical")
    for atom in operators:
        letter, below, _ = _spelling(atom)
        if atom in meanings or atom in scene.defined:
            continue
        if letter == "I" or property_of("identity", atom) in scene.facts:
            meanings[atom], space = ONE, ""
        elif letter == r"\sigma" and below in _DIRECTIONS:
            meanings[atom], space = _pauli(_DIRECTIONS[below]), "qubit"
        elif letter in "LJS" and below in _DIRECTIONS:
            meanings[atom] = mul(scene.hbar, _spin(_DIRECTIONS[below]))
            space = "qubit" if letter == "S" else "spin"
        elif atom in ladders or (letter == "a" and not below and atom.name not in related):
            meanings[atom], space = lowering, "ladder"
        elif letter in "xp" and not below and not pairs:
            meanings[atom], space = position if letter == "x" else mul(_I, scene.hbar, momentum), "position"
        else:
            continue
        spaces |= {space} - {""}
    if "ladder" in spaces:
        counters = [
            atom
            for atom in operators
            if _spelling(atom)[:2] in (("N", ""), ("n", "")) and atom not in scene.defined
        ]
        meanings |= dict.fromkeys(counters, mul(raising, lowering))
    return meanings, "mixed" if len(spaces) > 1 else min(spaces, default="")


def _bits(label: Term) -> str:
    """The digits of a label such as `01`, which names a state of two qubits."""
    digits = name_of(label.name).letter if label.op in ("sym", "num") else ""
    return digits if len(digits) > 1 and not digits.strip("01") else ""


def _states(scene: _Scene, space: str) -> Iterator[Term]:
    for label in scene.labels:
        ket, name = n.notation(n.KET, label), label.name.strip("{}")
        if ket in scene.defined:
            continue
        if bits := _bits(label):
            yield n.meaning(ket, node("kron", *[_QUBITS[bit] for bit in bits]))
        elif space == "qubit" and name in _QUBITS:
            yield n.meaning(ket, _QUBITS[name])
        elif label.op == "num" or (label.op in ("sym", "add") and label.free <= _LEVELS) or label == _I:
            yield n.meaning(ket, _known("level", sym("i") if label == _I else label))
        else:
            yield property_of("states", ket)


def _options(scene: _Scene, arbitrary: Sequence[Term], space: str) -> Iterator[list[Term]]:
    """The conventions, from the one that assumes least."""
    if space == "mixed":
        yield [n.unmodelled("operators on different spaces are not modelled together")]
        return
    has_levels = any(label.op == "num" or label.free <= _LEVELS for label in scene.labels)
    if has_levels and space in ("position", "canonical", "spin"):
        yield [n.unmodelled("it is not clear which states these numbers name")]
        return
    gates = [atom for atom in arbitrary if atom.name in _GATES and atom not in scene.declared]
    if space == "qubit" and gates:
        yield [
            *[n.meaning(atom, _GATES[atom.name]) for atom in gates],
            n.note("X, Y, Z and H are the usual gates"),
        ]
    yield []
    usual = {"U": "unitary", "H": "hermitian", r"\rho": "hermitian"}
    said = [property_of(usual[letter], atom) for atom in arbitrary if (letter := _spelling(atom)[0]) in usual]
    named = [
        label
        for label in scene.labels
        if property_of("states", n.notation(n.KET, label)) in _states(scene, space)
    ]
    notes = [n.note(f"{fact.args[0].name} is {fact.name}") for fact in said]
    if named:
        said += [property_of("normalised", n.notation(n.KET, label)) for label in named]
        notes.append(n.note("the states are normalised"))
    if said:
        yield [*said, *notes]
    stated = free_in(scene.equations) | free_in(scene.declared)
    strangers = [
        atom
        for atom in arbitrary
        if _spelling(atom)[1] or (_spelling(atom)[0] not in _ARBITRARY and not atom.free <= stated)
    ]
    strangers += [label for label in named if not ({label.name} <= _STATES or label.free <= stated)]
    if has_levels and space != "qubit":
        strangers += [atom for atom in arbitrary if _spelling(atom)[0] == "H"]  # they may be its eigenstates
    if strangers or (space not in ("", "qubit") and any(not atom.free <= stated for atom in arbitrary)):
        yield [n.unmodelled("an operator or a state may have a usual meaning that is not modelled")]
