"""Vector calculus in components: each field is an unknown smooth function of the coordinates and of time.

Vectors are always held in Cartesian components, whatever the coordinates. In a curvilinear system with unit
vectors eₖ and scale factors hₖ, the derivative along the axis a is Σₖ (eₖ)ₐ ∂/∂qₖ / hₖ, so the gradient,
divergence, curl and Laplacian are defined once for all systems. Integrals over curves and regions have no
model, and the only equations between fields that are met are definitions, ∇·v = 0 and ∇×v = 0.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product

from verify.core import notations as n
from verify.core.claims import Claim
from verify.core.terms import (
    ONE,
    ORDERINGS,
    RELATIONS,
    ZERO,
    Term,
    const,
    fn,
    free_in,
    integer_value,
    mul,
    neg,
    node,
    num,
    rewrite,
    sym,
    walk,
)
from verify.numeric.calculus.derivatives import differentiate
from verify.numeric.evaluation.values import Unsupported
from verify.numeric.lowering import Lowered
from verify.numeric.lowering.components import (
    Components,
    array,
    at,
    cross,
    dot,
    entrywise,
    leaves,
    no_value,
    plus,
    scaled,
)
from verify.numeric.lowering.indices import Indices

_AXES = tuple(array(ONE if row == column else ZERO for column in range(3)) for row in range(3))
_BEYOND_THE_MODELS = frozenset(
    {"integral", "integral_over", "antiderivative", "at", "between", "limit", "differential", "expect"}
)
_LARGEST_RANK = 4


def _frame(system: str, q: Sequence[Term]) -> tuple[Sequence[Term], Sequence[Term], Term]:
    """The unit vectors and scale factors of a system of coordinates, and the position."""
    if system == "cartesian":
        return _AXES, (ONE,) * len(q), array(q)
    turn = q[2] if system == "spherical" else q[1]
    outward = array((fn("cos", turn), fn("sin", turn), ZERO))
    around = array((neg(fn("sin", turn)), fn("cos", turn), ZERO))
    if system == "cylindrical":
        return (
            (outward, around, _AXES[2]),
            (ONE, q[0], ONE),
            plus(scaled(q[0], outward), scaled(q[2], _AXES[2])),
        )
    sine, cosine = fn("sin", q[1]), fn("cos", q[1])
    radial = plus(scaled(sine, outward), scaled(cosine, _AXES[2]))
    polar = plus(scaled(cosine, outward), scaled(neg(sine), _AXES[2]))
    return (radial, polar, around), (ONE, q[0], mul(q[0], sine)), scaled(q[0], radial)


class Fields(Components):
    def __init__(self, facts: Sequence[Term]) -> None:
        super().__init__(facts)
        system, *self.coordinates = n.declarations(facts, "coordinates")[-1].args
        self.system, self.varying = system.name, list(n.declarations(facts, "varying")[-1].args)
        self.indices = Indices(self, facts) if n.declarations(facts, "summation") else None
        if self.indices and self.indices.signs:
            self.coordinates = self.varying = [sym(f"x^{{{k}}}") for k in range(len(self.indices.signs))]
        self.frame, self.scales, self.position = _frame(self.system, self.coordinates)
        self.time = [fact.args[0] for fact in n.declarations(facts, "time")]
        self.fields = free_in(n.declarations(facts, "field"))
        self.ranks = {fact.args[0]: int(fact.args[1].name) for fact in n.declarations(facts, "array")}
        self.symmetries = {f.args[0]: f.name for f in n.declarations(facts, "symmetric", "skew_symmetric")}
        self.functions: dict[Term, Term] = {}  # the equation that defines each
        self.is_complex = False  # whether scalar fields are

    def absorbs(self, fact: Term) -> bool:
        """Makes the models meet an assumption, if that can be done by construction."""
        if fact.op not in RELATIONS:
            return fact.op != "in" or fact.args[1].op != "interval"
        if fact.op != "eq":
            return False
        left, right = fact.args
        if left == right or (right.op == "call" and right.args[0] == left):
            return True
        if left.op == "sym" and left.name not in right.free:
            self.meanings[left] = self.indices.closed(right) if self.indices else right
        elif left.op == "call" and all(part.op == "sym" for part in left.args):
            self.functions[left.args[0]], self.meanings[left.args[0]] = fact, left
        elif left.name in (n.DIVERGENCE, n.CURL) and left.args[0].op == "sym" and self.lower(right) == ZERO:
            potential = sym(rf"\mathrm{{potential}}({left.args[0].name})")
            self.fields |= potential.free
            self.ranks[potential] = int(left.name == n.DIVERGENCE)
            self.meanings[left.args[0]] = n.notation(
                n.CURL if self.ranks[potential] else n.GRADIENT, potential
            )
        else:
            return self.indices is not None and self.indices.absorbs(left, right)
        return True

    def translate(self, term: Term) -> Term:
        for part in walk(term):
            if part.op in _BEYOND_THE_MODELS:
                raise no_value(part)
        return self.lower(self.indices.spelled_out(term) if self.indices else term)

    def entry(self, base: Term, places: Sequence[int], arguments: Sequence[Term] | None = None) -> Term:
        """One component of an unknown array, or an unknown scalar if there are no `places`."""
        if (symmetry := self.symmetries.get(base)) and len(places) == 2 and places[0] >= places[1]:
            if symmetry == "skew_symmetric":
                return ZERO if places[0] == places[1] else neg(self.entry(base, places[::-1], arguments))
            places = places[::-1]
        below = "".join([str(place + 1) for place in places])
        symbol = sym(f"{{{base.name}}}_{{{below}}}") if places else base
        if arguments is None and base.name not in self.fields:
            return symbol
        arguments = arguments or (*self.varying, *self.time)
        value = node("call", symbol, *arguments)
        if self.is_complex:
            return plus(
                value, mul(const("i"), node("call", sym(rf"\mathrm{{Im}} {symbol.name}"), *arguments))
            )
        return value

    def _unknown(self, base: Term, arguments: Sequence[Term] | None = None) -> Term:
        count, size = self.ranks.get(base, 0), len(self.coordinates)
        if count > _LARGEST_RANK or (count and size != len(_AXES)):
            raise no_value(base)
        if count == 1 and (arguments or base.name in self.fields):
            return plus(
                *[scaled(self.entry(base, [k], arguments), unit) for k, unit in enumerate(self.frame)]
            )
        entries = [self.entry(base, places, arguments) for places in product(range(size), repeat=count)]
        for _ in range(count):
            entries = [array(entries[start : start + size]) for start in range(0, len(entries), size)]
        return entries[0]

    def partial(self, value: Term, variable: Term, order: int = 1) -> Term:
        return entrywise(lambda entry: differentiate(entry, variable, order), value)

    def gradient(self, value: Term) -> Term:
        """Its first index is that of the derivative."""
        rates = [self.partial(value, coordinate) for coordinate in self.coordinates]
        slopes = [
            rate if h == ONE else scaled(node("div", ONE, h), rate)
            for rate, h in zip(rates, self.scales, strict=True)
        ]
        if len(slopes) != len(self.frame):
            raise Unsupported("∇ is not modelled beside indices of spacetime")
        return array(
            plus(*[scaled(e.args[a], s) for e, s in zip(self.frame, slopes, strict=True)]) for a in range(3)
        )

    def _of_a_vector(self, template: str, value: Term) -> Term:
        if value.op != "array":
            if value == ZERO:
                return ZERO
            raise Unsupported("a divergence or a curl needs a vector, and it is not clear that there is one")
        multiply = dot if template == n.DIVERGENCE else cross
        return plus(*map(multiply, _AXES, self.gradient(value).args))

    def _laplacian(self, value: Term) -> Term:
        return self._of_a_vector(n.DIVERGENCE, self.gradient(value))

    def product(self, factors: Sequence[Term], sign: str) -> Term:
        """A factor such as `(v · ∇)` or Δ acts on those after it."""
        for place, factor in enumerate(factors[:-1]):
            is_directional = factor.name == "cdot" and factor.args[1:] == (n.notation(n.NABLA),)
            if is_directional or self.meanings.get(factor) == n.notation(n.LAPLACIAN):
                operand = self.product(factors[place + 1 :], sign)
                acted = (
                    dot(self.lower(factor.args[0]), self.gradient(operand))
                    if is_directional
                    else self._laplacian(operand)
                )
                return self.beside(self.product(factors[:place], sign), acted) if place else acted
        return super().product(factors, sign)

    def special(self, term: Term) -> Term | None:
        args = term.args
        match term.op:
            case "sym":
                return self._unknown(term)
            case "lowered":
                return args[0]
            case "position":
                return self.position
            case "dimension":
                return num(len(self.coordinates))
            case "frame" | "axis":
                return (self.frame if term.op == "frame" else _AXES)[int(args[0].name)]
            case "inner" if (
                args[1].op == "frame" and args[0].name in self.fields and args[0] not in self.meanings
            ):
                return self.entry(args[0], [int(args[1].args[0].name)])
            case "tuple" if len(args) in (2, 3) and self.system == "cartesian":
                return array([*map(self.scalar, args), ZERO][:3])
            case "matrix" if len(args) == 1 or all(len(row.args) == 1 for row in args):
                return self.lower(node("tuple", *[entry for row in args for entry in row.args]))
            case "index":
                return self._subscripted(term)
            case "call":
                return self._call(term)
            case "derivative":
                return self._derivative(term)
            case "gradient" | "hessian":
                return self.special(n.notation(n.GRADIENT if term.op == "gradient" else n.LAPLACIAN, args[1]))
            case "fn" if term.name == "conjugate":
                return rewrite(self.lower(args[0]), lambda part: neg(part) if part == const("i") else part)
            case "formal" if args:
                return self._operation(term)
            case op if op in _BEYOND_THE_MODELS or op in ("tuple", "prime", "sum", "sum_over"):
                raise no_value(term)
        return None

    def _operation(self, term: Term) -> Term | None:
        match term.name:
            case n.GRADIENT:
                return self.gradient(self.lower(term.args[0]))
            case n.DIVERGENCE | n.CURL:
                return self._of_a_vector(term.name, self.lower(term.args[0]))
            case n.LAPLACIAN:
                return self._laplacian(self.lower(term.args[0]))
            case n.MATERIAL_DERIVATIVE if velocity := self.meanings.get(node("velocity")):
                value = self.lower(term.args[0])
                return plus(
                    self.partial(value, term.args[1]), dot(self.lower(velocity), self.gradient(value))
                )
        return None

    def _subscripted(self, term: Term) -> Term:
        """With no summation convention, `E_0` is a symbol of its own, and so is `c_s`."""
        base, *subscripts = term.args
        if base.op != "sym" or any(each.args for each in subscripts):
            raise no_value(term)
        symbol = sym(f"{base.name}_{{{''.join([each.name for each in subscripts])}}}")
        self.ranks[symbol] = self.ranks.get(base, 0)
        if base.name in self.fields and subscripts != [ZERO]:
            self.fields |= symbol.free
        return self._unknown(symbol)

    def _call(self, term: Term) -> Term:
        head, *given = term.args
        if self.indices and all(argument.op == "lowered" for argument in given):
            return self.lower(head)  # φ(x_i) is φ at the position
        arguments = [leaf for argument in given for leaf in leaves(self.lower(argument))]
        if definition := self.functions.get(head):
            variables = [
                leaf for parameter in definition.args[0].args[1:] for leaf in leaves(self.lower(parameter))
            ]
            if len(variables) != len(arguments) or any(variable.op != "sym" for variable in variables):
                raise no_value(term)
            return at(self.lower(definition.args[1]), variables, arguments)
        return self._unknown(head, arguments) if head.op == "sym" else node("call", head, *arguments)

    def _derivative(self, term: Term) -> Term:
        variable, body, order = (
            self.scalar(term.args[0]),
            self.lower(term.args[1]),
            integer_value(term.args[2]),
        )
        has_fields = any(part.op == "call" for part in walk(body))
        is_partial = variable in self.coordinates or (variable in self.time and term.name != "d")
        if variable.op != "sym" or order is None or (has_fields and not is_partial):
            raise Unsupported("it is not clear what a derivative of a field holds fixed")
        return self.partial(body, variable, order)


def lower(relation: Term, facts: Sequence[Term], _turn: int) -> Lowered:
    fields = Fields(facts)
    fields.is_complex = any(part.name == "conjugate" for part in walk(relation))
    rest = [fact for fact in facts if not fields.absorbs(fact)]
    kept = [
        each
        for fact in rest
        for each in fields.relations(fields.indices.closed(fact) if fields.indices else fact)
    ]
    # That a distance is positive holds wherever the sides are defined.
    kept = [
        fact
        for fact in kept
        if not (fact.op in ORDERINGS and fact.args[0].name == "sqrt" and fact.args[1] == ZERO)
    ]
    if fields.system != "cartesian":
        kept.append(node("gt", fields.coordinates[0], ZERO))
    if fields.system == "spherical":
        kept += [node("gt", fields.coordinates[1], ZERO), node("lt", fields.coordinates[1], const("pi"))]
    return Lowered(Claim(fields.translate(relation), tuple(kept)), fields.translate)
