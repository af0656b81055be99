"""The customs of calculus, physics and number theory."""

from __future__ import annotations

from verify.core.terms import (
    BINDERS,
    ONE,
    OPERATORS_IN_A_VARIABLE,
    TWO,
    Term,
    const,
    fn,
    free_in,
    mul,
    neg,
    node,
    num,
    sym,
    walk,
)
from verify.elaborate.conventions.scene import (
    PARTIAL,
    Scene,
    unknown,
    when,
)

_OVER_A_RANGE = frozenset({"sum_over", "max_over", "min_over", "argmax", "argmin"})


def one_gamma(term: Term, _scene: Scene) -> Term | None:
    """Where γ is a variable in the formula or in an assumption, it is one in both."""
    return sym(r"\gamma") if term == const("euler_gamma") else None


def at_its_variables(term: Term, scene: Scene) -> Term | None:
    """A bare f or f', where an assumption gives f(x, y) or f(t)."""
    head = term.args[0] if term.op == "prime" else term
    call = scene.calls.get(head.name) if head.op == "sym" else None
    if call is None or (head is not term and len(call.args) > 2):
        return None
    is_a_variable = any(p.op in BINDERS | OPERATORS_IN_A_VARIABLE and p.args[0] == head for p in scene.parts)
    is_of_x = (
        len(call.args) == 2 and any(p.name == "x" for p in walk(scene.terms[0])) and "x" not in call.free
    )
    is_plain = not scene.has_chance and not scene.has_matrices and call.args[1].name not in ("a", "b", "c")
    return when(is_plain and not (is_a_variable or is_of_x), call.with_args((term, *call.args[1:])))


def _rate(term: Term, scene: Scene) -> Term | None:
    """y' and r', where an assumption gives y or r in terms of t or θ."""
    if term.op == "prime" and term.args[0].op == "sym":
        name, order = term.args[0].name, term.args[1]
    elif term.op == "sym" and term.name.endswith("'") and term.name not in scene.stated:
        name, order = term.name.rstrip("'"), num(term.name.count("'"))
    else:
        return None
    value = scene.definitions.get(name)
    times = value.free & {"t", r"\theta"} if value and "x" not in scene.names else ()
    return Term("derivative", (sym(min(times)), value, order), "d") if value and len(times) == 1 else None


def partial_derivative(term: Term, scene: Scene) -> Term | None:
    """u_{xx}, u_t and z'_x, where an assumption gives u or z in terms of those variables."""
    entry = term.args[0] if term.op == "prime" else term
    if (rate := _rate(term, scene)) is not None:
        return rate
    if entry.op == "index" and all(part.op == "sym" for part in entry.args):
        name, letters = entry.args[0].name, [part.name for part in entry.args[1:]]
    elif entry.op == "sym" and (found := PARTIAL.fullmatch(entry.name)):
        name, letters = found[1], list(found[2])
    else:
        return None
    value = scene.definitions.get(name)
    if value is None or entry in walk(value) or not set(letters) <= value.free & set("xyzt"):
        return None
    for letter in letters:
        value = Term("derivative", (sym(letter), value, ONE), "partial")
    return value


def over_everything(term: Term, scene: Scene) -> Term | None:
    """A sum or an extreme with no range is modelled from 1 to n, which neither f(x + 1) nor f(y) respects."""
    if term.op not in _OVER_A_RANGE or len(term.args) > 2:
        return None
    variable, body = term.args
    bound = free_in([part.args[0] for part in scene.parts if part.op in BINDERS])
    for use in (part for part in walk(body) if part.op in ("call", "index")):
        name = use.args[0].name
        for place, at in enumerate(use.args[1:], 1):
            if variable.free.isdisjoint(at.free):
                continue
            calls = [p for p in walk(scene.terms[0]) if p.op == use.op and p.args[0] == use.args[0]]
            calls = [p for p in calls if p.op == "call" or not free_in(p.args[1:])]
            others = [other for call in calls for other in call.args[place : place + 1]]
            is_fixed = any(not other.free or other.free - (bound - scene.terms[0].free) for other in others)
            if at.op != "sym" or is_fixed or rf"{name}_{{y}}" in scene.names:
                return unknown(term)
    return None


def _is_whole(term: Term, scene: Scene) -> bool:
    """Whether a function of it may be one of number theory."""
    is_counted = term.name.isdigit() and scene.terms[0].args[1].name.isdigit()
    return is_counted or any(fact.name == "prime" and fact.free & term.free for fact in scene.terms[1:])


def of_analysis(term: Term, scene: Scene) -> Term | None:
    match term:
        case Term("sym", _, r"\hbar") if "h" in scene.names:
            return node("div", sym("h"), mul(TWO, const("pi")))
        case Term("sym", _, name) if name.split(" ")[0] == r"\Delta":
            # An operator before brackets, or the change in something that an assumption defines.
            acts = any(p.op == "mul" and p.args[0] == term and p.args[1].args for p in scene.parts)
            is_change = name.partition(" ")[2] in scene.definitions
            return when(is_change or (acts and name == r"\Delta"), unknown(term))
        case Term("neg", (Term("fn", (x, modulus), "mod"),)):
            return fn("mod", neg(x), modulus)
        case Term("mul", (Term("sym", _, name), Term("num")), "") | Term(
            "fn", (Term("sym", _, name),), "max" | "min"
        ):
            return when(name in scene.definitions, unknown(term))  # y(0) and min y
        case Term("sym", _, "j") if "index" not in scene.operators and "j" in free_in(scene.terms[1:]):
            return when(not scene.names.isdisjoint("zZs"), const("i"))
        case Term("call", (Term("sym", _, r"\phi" | r"\varphi"), _)):
            return when(any(part.name == "normal_cdf" for part in scene.parts), unknown(term))
        case Term("fn", (x,), "sigmoid"):
            return when(_is_whole(x, scene), unknown(term))  # the sum of divisors
        case Term("derivative", (x, _, _)) if x.name in scene.calls:
            return unknown(term)  # along a curve that has another parameter
        case Term("derivative", (x, body, _)) if body.args and x.free.isdisjoint(body.free):
            # What an assumed equation ties to the variable varies with it.
            equations = [fact for fact in scene.terms[1:] if fact.op == "eq" and body in fact.args]
            return when(x.free <= free_in(equations), unknown(term))
    return None
