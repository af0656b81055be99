r"""What the symbols of vector calculus are: coordinates, unit vectors, components, fields and constants.

A symbol is a field if it is declared one, is the whole operand of a derivative, or is a letter such as φ or
**E** within one. Any other symbol under a derivative is a constant, and `conditions` says so. Where the
coordinates are not stated, each system that has the coordinates in use is one convention.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from verify.core import notations as n
from verify.core.claims import Claim
from verify.core.properties import property_of
from verify.core.terms import ONE, ZERO, Term, free_in, node, num, sym, walk
from verify.elaborate.sciences import tensors
from verify.functions import TRIGONOMETRIC
from verify.letters import VARIANTS, Name, name_of

_THETA, _PHI, _RHO = r"\theta", r"\phi", r"\rho"
_SYSTEMS = (
    ("cartesian", ("x", "y", "z")),
    *[("spherical", (r, *angles)) for r in ("r", _RHO) for angles in ((_THETA, _PHI), (_PHI, _THETA))],
    *[("cylindrical", (r, angle, "z")) for r in ("r", _RHO, "s", "R") for angle in (_THETA, _PHI)],
)
_COORDINATES = frozenset(name for _, names in _SYSTEMS for name in names)
_AXES = {"i": "x", "j": "y", "k": "z", r"\imath": "x", r"\jmath": "y", "1": "x", "2": "y", "3": "z"}
_FIELD_LETTERS = frozenset({*"fghuvwpABCDEFGHJPTUV", _PHI, _RHO, r"\psi", r"\Phi", r"\Psi", r"\chi"})
_VARYING = ("scalar_field", "vector_field", "depends", "varying")
_OF_MATRICES = frozenset({"transpose", "trace", "det", "adjoint"})
_TIME, _DELTA, _POSITION = sym("t"), r"\Delta", node("position")


def _letter(name: str) -> str:
    return VARIANTS.get(name, name)


def _subscript(term: Term) -> tuple[Name, str]:
    """The name of a symbol, with its label or its one subscript."""
    if term.op == "sym":
        return name_of(term.name), _letter(name_of(term.name).label)
    is_simple = len(term.args) == 2 and term.args[0].op == "sym"
    return (name_of(term.args[0].name), term.args[1].name) if is_simple else (Name(""), "")


def _direction(atom: Term) -> str:
    """The coordinate along which a unit vector points; empty for any other symbol."""
    name, below = _subscript(atom)
    is_marked = "hat" in name.accents
    if below:
        is_unit = (name.letter == "e" and (is_marked or name.looks_like_array)) or (
            name.letter in "au" and is_marked
        )
        found = _AXES.get(below, below) if is_unit and below not in "ijk" else ""
    elif name.letter in _AXES:
        found = _AXES[name.letter] if is_marked or name.looks_like_array else ""
    else:
        found = _letter(name.letter) if is_marked else ""
    return found if found in _COORDINATES else ""


class _Scene:
    def __init__(self, claim: Claim, facts: Sequence[Term]) -> None:
        self.facts = facts
        equations = [fact for fact in claim.assumptions if fact.op == "eq"]
        self.parts = [part for term in (claim.relation, *equations) for part in walk(term)]
        self.atoms = list(dict.fromkeys(part for part in self.parts if part.op in ("sym", "index")))
        self.names = free_in((claim.relation, *equations))
        self.defined = {_head(fact.args[0]) for fact in equations if not _is_dependence(fact)}
        self.has_nabla = any(part.name in n.OF_VECTORS for part in self.parts)
        self.directions = {atom: found for atom in self.atoms if (found := _direction(atom))}
        # Without i and j, a bold k is a wave vector, and a bold j without i and k a current.
        if len({name_of(atom.name).letter for atom in self.directions} & {*"ijk"}) == 1:
            bare = [a for a in self.directions if a.op == "sym" and name_of(a.name).letter in "ijk"]
            for atom in bare:
                if "hat" not in name_of(atom.name).accents:
                    del self.directions[atom]
        declared = free_in(n.declarations(facts, "vector_field", "vector"))
        operands = [part.args[0] for part in self.parts if part.name in (n.DIVERGENCE, n.CURL)]
        declared |= {operand.name for operand in operands if operand.op == "sym"}
        letters = {name_of(name).letter for name in self.names if name_of(name).looks_like_array}
        self.vectors = {
            name
            for name in self.names - free_in(self.directions)
            if name_of(name).looks_like_array or (name in declared and name not in letters)
        }
        self.by_letter = {
            _letter(name_of(name).letter): sym(name)
            for name in sorted(self.vectors)
            if not name_of(name).label and not name_of(name).mark
        }
        self.variables = [part.args[0] for part in self.parts if part.op == "derivative"]
        self.partials = [atom for atom in self.atoms if self._is_partial(atom)]
        self.variables += [sym(letter) for atom in self.partials for letter in _subscript(atom)[1]]

    def _is_partial(self, atom: Term) -> bool:
        """As `u_{xx}` is beside a plain u."""
        name, below = _subscript(atom)
        is_of_a_scalar = sym(name.letter) in self.atoms and name.letter not in {
            *self.by_letter,
            *self.vectors,
        }
        return is_of_a_scalar and bool(below) and {*below} <= {*"xyzt"} and atom not in self.directions

    def components(self) -> dict[Term, tuple[Term, str]]:
        """Symbols such as `A_x`, each with its vector and its coordinate."""
        found = {}
        for atom in self.atoms:
            name, below = _subscript(atom)
            below = _AXES[below] if below in ("1", "2", "3") and not name.looks_like_array else below
            if atom not in self.directions and below in _COORDINATES and name.letter in self.by_letter:
                found[atom] = self.by_letter[name.letter], below
        velocity = self.by_letter.get("u") or self.by_letter.get("v")
        if velocity and {"u", "v"} <= self.names - self.vectors:
            found |= {sym(letter): (velocity, axis) for letter, axis in zip("uvw", "xyz", strict=True)}
        return found

    def mentioned(self) -> dict[str, Term]:
        """The coordinates that are differentiated in, pointed along, or are angles; each with its symbol."""
        angles = free_in(part for part in self.parts if part.op == "fn" and part.name in TRIGONOMETRIC)
        spelt = {_letter(name): sym(name) for name in sorted(self.names)}
        names = {_letter(variable.name) for variable in self.variables}
        names |= {*self.directions.values(), *[way for _, way in self.components().values()]}
        if "r" in self.names and "r" not in self.defined:
            names |= {_letter(name) for name in angles} & {_THETA, _PHI}
        return {name: spelt.get(name, sym(name)) for name in sorted(names & _COORDINATES - self.defined)}


def _head(term: Term) -> str:
    return term.args[0].name if term.op == "call" else term.name if term.op == "sym" else ""


def _is_dependence(fact: Term) -> bool:
    """As `T = T(x, y, z)` is."""
    return fact.op == "eq" and fact.args[1].op == "call" and _head(fact.args[0]) == _head(fact.args[1])


def describe(claim: Claim, facts: Sequence[Term], on_a_page: bool) -> list[Term] | None:
    """The assumptions that say what each symbol is; None if the claim is not about fields."""
    scene = _Scene(claim, facts)
    indexed = tensors.describe(claim, facts, scene.by_letter, on_a_page)
    laplacians = _laplacians(scene)
    if indexed is None:
        is_of_matrices = any(part.op in _OF_MATRICES for part in scene.parts)
        if is_of_matrices or not (scene.has_nabla or laplacians or _is_radial(scene)):
            return None
    said = [*(indexed or ()), *laplacians]
    said += [property_of("array", sym(name), ONE) for name in sorted(scene.vectors)]
    if _TIME in scene.variables or any(part.name == n.MATERIAL_DERIVATIVE for part in scene.parts):
        said.append(property_of("time", _TIME))
    said += _usual_meanings(scene)
    options = [
        [*option, *_fields(scene, [*said, *option])] for option in _systems(scene, indexed is not None)
    ]
    has_entries = any(part.op in ("tuple", "matrix") for part in scene.parts)
    if not options or (has_entries and scene.names.isdisjoint("xyzr") and not scene.mentioned()):
        options.append([n.unmodelled("it is not clear what the coordinates are")])
    return [*said, n.conventions(*options)]


def _is_radial(scene: _Scene) -> bool:
    """Whether a gradient in one letter is one in space, as those of f(r) and of 1/|**r**| are."""
    names = free_in(part.args[0] for part in scene.parts if part.op in ("gradient", "hessian"))
    return any(name_of(name).letter == "r" or (name in "xyz" and scene.directions) for name in names)


def _laplacians(scene: _Scene) -> list[Term]:
    """Δ is the Laplacian if it is said to be, or stands beside ∇ and never before a coordinate."""
    names = sorted(name for name in scene.names if name.partition(" ")[0] == _DELTA)
    operands = {name_of(name.partition(" ")[2]).letter for name in names if name != _DELTA}
    is_plain = scene.has_nabla and operands.isdisjoint({*_COORDINATES, "t"} - {_PHI})
    if not (is_plain or n.declarations(scene.facts, "laplace_operator")):
        return []
    return [
        n.meaning(sym(name), n.notation(n.LAPLACIAN, *map(sym, filter(None, name.split(" ", 1)[1:]))))
        for name in names
    ]


def _usual_meanings(scene: _Scene) -> Iterator[Term]:
    """The position vector, zero vectors, and a plain letter as the length of its bold one."""
    components = scene.components()
    called = {part.args[0]: part for part in scene.parts if part.op == "call" and part.args[0].op == "sym"}
    for symbol, call in called.items():
        if symbol.name not in scene.defined and all(name_of(a.name).letter in "xyzrt" for a in call.args[1:]):
            yield n.meaning(symbol, call)
    if velocity := scene.by_letter.get("u") or scene.by_letter.get("v"):
        yield n.meaning(node("velocity"), velocity)
    for name in sorted(scene.names - scene.defined):
        parts = name_of(name)
        if parts.letter == "0":
            yield n.meaning(sym(name), ZERO)
        elif sym(name) in (scene.by_letter.get("r"), scene.by_letter.get("x")):
            yield n.meaning(sym(name), _POSITION)
        elif name in scene.by_letter and name not in (*scene.vectors, *"rx") and sym(name) not in components:
            yield n.meaning(sym(name), node("norm", scene.by_letter[name]))
    for atom in scene.partials:
        value = sym(_subscript(atom)[0].letter)
        for variable in _subscript(atom)[1]:
            value = Term("derivative", (sym(variable), value, ONE), "partial")
        yield n.meaning(atom, value)


def _systems(scene: _Scene, has_indices: bool) -> Iterator[list[Term]]:
    """For each system of coordinates that fits: its declaration, and what the symbols mean in it."""
    mentioned = scene.mentioned()
    stated = [fact for fact in n.declarations(scene.facts, *n.COORDINATE_SYSTEMS) if 1 < len(fact.args) < 4]
    if stated:
        system, symbols = stated[-1].name, list(stated[-1].args)
        symbols += [sym("#3")] * (3 - len(symbols))
        names = [_letter(symbol.name) for symbol in symbols]
        if mentioned.keys() <= {*names, *"xyz"}:
            kind = "cylindrical" if system == "polar" else system
            yield _in_system(
                scene, kind, dict(zip(names, symbols, strict=True)), names[: len(stated[-1].args)]
            )
        return
    differentiated = {_letter(variable.name) for variable in scene.variables}
    is_cartesian = mentioned.keys() - {"r"} <= {*"xyz"} and "r" not in differentiated
    seen = set()
    for system, letters in _SYSTEMS[:1] if is_cartesian or has_indices else _SYSTEMS[1:]:
        places = (system, *[letters.index(name) for name in mentioned if name in letters])
        if places in seen or not (is_cartesian or mentioned.keys() <= {*letters}):
            continue
        seen.add(places)
        own = {
            name: mentioned.get(name, sym(name if is_cartesian or name == "r" else "#" + name))
            for name in letters
        }
        # A formula with derivatives in some coordinates only is about fields of those alone.
        varying = [name for name in letters if name in differentiated] or list(letters)
        option = _in_system(scene, system, own, varying)
        if not is_cartesian:
            option.append(n.note(f"the coordinates are {system}"))
        if len(varying) < len(letters):
            option.append(n.note(f"the fields depend on {' and '.join(varying)} alone"))
        yield option
        if is_cartesian and "r" in scene.names - scene.defined and not (scene.vectors or "z" in scene.names):
            planar = n.meaning(sym("r"), node("norm", node("tuple", sym("x"), sym("y"))))
            yield [*option, planar, n.note("r is the distance from the origin in the plane")]


def _in_system(scene: _Scene, system: str, coordinates: dict[str, Term], varying: list[str]) -> list[Term]:
    said = [property_of("coordinates", Term("system", (), system), *coordinates.values())]
    said.append(property_of("varying", *[coordinates[name] for name in varying]))

    def along(name: str) -> Term:
        if name in coordinates:
            return node("frame", num(list(coordinates).index(name)))
        if name in ("x", "y", "z"):
            return node("axis", num("xyz".index(name)))
        return node("div", _POSITION, node("norm", _POSITION)) if name == "r" else n.unmodelled(name)

    said += [n.meaning(atom, along(way)) for atom, way in scene.directions.items()]
    said += [n.meaning(atom, node("inner", v, along(way))) for atom, (v, way) in scene.components().items()]
    for name in scene.names.intersection("xyzr") - scene.defined - coordinates.keys():
        value = node("norm", _POSITION) if name == "r" else node("inner", _POSITION, along(name))
        said.append(n.meaning(sym(name), value))
    return said


def _fields(scene: _Scene, said: Sequence[Term]) -> list[Term]:
    """Which symbols vary from place to place, and a note on those under a derivative that do not."""
    meanings = {fact.args[0]: fact.args[1] for fact in said if fact.op == "meaning"}
    meanings |= {
        fact.args[0]: fact.args[1]
        for fact in scene.facts
        if fact.op == "eq" and _head(fact.args[0]) in scene.defined
    }
    coordinates = free_in(n.declarations(said, "coordinates", "time"))

    def names_in(term: Term, depth: int = 0) -> set[str]:
        """With meanings written out. The position counts as the name ''."""
        if term in meanings and depth < len(meanings):
            return names_in(meanings[term], depth + 1) if _head(meanings[term]) != term.name else {""}
        if term.op in ("sym", "position", "frame"):
            return {"" if term.name in coordinates else term.name}
        if term.op in ("index", "tensor") and term.args[0].op == "sym":
            return names_in(meanings.get(node("entries", term.args[0]), term.args[0]), len(meanings))
        inner = (
            term.args[1:] if term.op == "call" else term.args[:1] if term.name in n.OF_TENSORS else term.args
        )
        return {name for arg in inner for name in names_in(arg, depth)}

    constants = free_in(n.declarations(scene.facts, "constant"))
    fields = set(free_in(fact.args[0] for fact in n.declarations(scene.facts, *_VARYING)))
    fields |= {name for name in scene.vectors if name_of(name).letter in fields}
    parts = [*scene.parts, *[part for value in meanings.values() for part in walk(value)]]
    operands = [names_in(operand) - constants for operand in _operands(parts, meanings)]
    for names in operands:
        if "" not in names:
            usual = {name for name in names if _letter(name_of(name).letter) in _FIELD_LETTERS}
            fields |= names if len(names) == 1 else {name for name in usual if name_of(name).label != "0"}
    for names in operands:
        if "" not in names and fields.isdisjoint(names):
            fields |= names
    fixed = sorted(set().union(*operands) - fields - {""})
    notes = [n.note(f"{' and '.join(fixed)} {'are' if fixed[1:] else 'is'} constant")] if fixed else []
    return [property_of("field", *map(sym, sorted(fields - constants))), *notes]


def _operands(parts: Sequence[Term], meanings: dict[Term, Term]) -> Iterator[Term]:
    """What the derivatives in space and time act on."""
    for part in parts:
        if part.op == "formal" and part.args and (part.name in n.OF_VECTORS or "partial" in part.name):
            yield part.args[0]
        elif part.op in ("derivative", "gradient", "hessian"):
            variable = part.args[0].args[0] if part.args[0].op == "index" else part.args[0]
            if _letter(name_of(variable.name).letter) in {*_COORDINATES, "t"}:
                yield part.args[1]
        elif part.op == "mul":
            for place, factor in enumerate(part.args[:-1], 1):
                if (factor.name == _DELTA and factor in meanings) or n.notation(n.NABLA) in factor.args:
                    yield node("mul", *part.args[place:])
