"""A name before a bracket: a function that is called, a matter of probability, or a mere factor."""

from __future__ import annotations

from verify.core.terms import Term, fresh, num, rewrite, sym
from verify.latex import probability
from verify.latex.context import Context
from verify.latex.names import INDEX_LETTERS, standard, subscripted
from verify.latex.notation import Use
from verify.latex.powers import finish, named_value
from verify.latex.survey import is_argument_list, plain_name
from verify.latex.syntax import EMPTY, core, fault, members, moved, placed, scripts
from verify.latex.tokens import Unreadable
from verify.latex.vocabulary import GREEK
from verify.latex.words import plain

_FUNCTION_LETTERS = frozenset(
    [*"fghFG", r"\phi", r"\varphi", r"\psi", r"\Phi", r"\Psi", r"\mathcal{L}", r"\ell"]
)
_ORDERS = {"O": "O", "o": "o", r"\mathcal{O}": "O", r"\mathrm{O}": "O", r"\mathrm{o}": "o"}
_INDICATORS = frozenset({r"\mathbb{1}", r"\mathbf{1}", r"\mathbb{I}", "I", r"\mathrm{I}", r"\chi"})
PROPOSITIONS = frozenset({"eq", "ne", "lt", "le", "gt", "ge", "in", "notin", "and", "or", "not"})


def arguments(context: Context, bracket: Term) -> tuple[Term, ...]:
    return tuple([context.read(member) for member in members(core(bracket).args[0])])


def applied(context: Context, head: Term, bracket: Term) -> Term | None:
    """`head` with the arguments in `bracket`, and what follows that; None if they are two factors."""
    base, sub, sup = scripts(head)
    name, group = plain_name(base), core(bracket)
    if not name:
        return None
    content = group.args[0]
    if name in _INDICATORS and content.op in PROPOSITIONS:
        value: Term | None = Term("indicator", (context.read(content),))
    else:
        value = chance(context, head, group, arguments(context, group)) or _called(context, head, name, group)
    return value and finish(context, bracket, moved(value, head, group))


def chance(context: Context, head: Term, group: Term | None, values: tuple[Term, ...] | None) -> Term | None:
    """What probability makes of a name with these arguments."""
    base, sub, sup = scripts(head)
    name = plain_name(base)
    word = plain(name)
    if (
        word not in probability.NAMES
        or head.name.startswith("'")
        or (sub is not EMPTY and word in "TUBFL" and context.notation.strict and context.law is None)
    ):
        return None
    named = placed(base, "sym", name=name)
    below = _or_none(context, sub)
    whole = _head(context, named, sub)
    above = _or_none(context, sup)
    if sup is not EMPTY and (above is None or sup.op in ("group", "neg")):
        return None
    bracket = "" if group is None else r"\{" if group.name == "braces" else group.name[0]
    law = context.law
    after_sim = law is not None and law.start <= head.start and (group or head).end >= law.end
    use = Use(name, word, whole, below, above, values, bracket, after_sim, head.start, (group or head).end)
    value = probability.meaning(use, context.notation)
    if value is None or above is None or word in probability.OWN_SUPERSCRIPT:
        return value
    return Term("pow", (moved(value, head, group), above))


def _head(context: Context, named: Term, sub: Term) -> Term:
    """A function's name with its subscript. A Greek one is a parameter, as in `f_\\theta`."""
    if sub is EMPTY:
        return named
    if sub.op == "sym" and sub.name in GREEK:
        return Term("index", (named, sub), "", named.start, sub.end)
    return subscripted(context, named, sub)


def _or_none(context: Context, term: Term) -> Term | None:
    try:
        return None if term is EMPTY else context.read(term)
    except Unreadable:
        return None


def _called(context: Context, head: Term, name: str, group: Term) -> Term | None:
    base, sub, sup = scripts(head)
    content, primes = group.args[0], len(head.name) if head.op == "script" else 0
    order = num(primes) if primes else None
    if sup.op == "group" and sup.name == "()":
        order, sup = sup.args[0], EMPTY
    elif base.op == "accent" and base.name in (r"\dot", r"\ddot"):
        base, order = base.args[0], num(base.name.count("d"))
        name = plain_name(base)
    if name in _ORDERS and head is base and not context.is_value(name) and content.op != "list":
        return Term("order", (context.read(content),), _ORDERS[name])
    values = arguments(context, group)
    if not values or sup.name in ("T", r"\top", r"\mathrm{T}"):
        return None
    if group.name == "()" or name == r"\Gamma":
        special = standard(context, placed(base, "sym", name=name), sub, values)
        if (
            special
            and sup.op not in ("label", "neg")
            and (name != "B" or sub is EMPTY or is_argument_list(content))
        ):
            special = differentiated(special, context.read(order)) if order else special
            return special if sup is EMPTY else Term("pow", (moved(special, head, group), context.read(sup)))
    if not _is_call(context, head, name, group):
        return None
    named = placed(base, "sym", name=name)
    if (
        len(plain(name)) > 1
        and name.startswith((r"\mathrm", r"\text"))
        and name not in context.notation.functions
    ):
        context.opaque(named, f"the function `{plain(name)}` is not known")
    values = tuple([part for value in values for part in _flat(value)])
    if sub is not EMPTY and (partial := _partial(context, named, sub, values)):
        return partial
    function = _head(context, named, sub)
    if sup.op == "neg" and sup.args[0].name == "1":
        function = context.opaque(_renamed(function, "^{-1}"), f"the inverse of {name} is not known")
        sup = EMPTY
    elif (
        sup.op == "label"
        or sup.name.startswith(r"\mathrm")
        or (order and order.op == "sym" and order.name in "ijl")
    ):
        function, sup, order = named_value(context, head, named)[0], EMPTY, None
    if order:
        function = placed(head, "prime", function, context.read(order))
    call = Term("call", (function, *values), "", head.start, group.end)
    return call if sup is EMPTY else Term("pow", (call, context.read(sup)))


def _flat(value: Term) -> list[Term]:
    """To a function, the parameters after a bar or a semicolon are further arguments."""
    if value.op != "given":
        return [value]
    return [
        part
        for side in value.args
        for item in (side.args if side.op == "tuple" else (side,))
        for part in _flat(item)
    ]


def _renamed(function: Term, suffix: str) -> Term:
    if function.op == "index":
        return function.with_args((_renamed(function.args[0], suffix), *function.args[1:]))
    return placed(function, "sym", name=function.name + suffix)


def _is_call(context: Context, head: Term, name: str, group: Term) -> bool:
    content, notation = group.args[0], context.notation
    _, sub, sup = scripts(head)
    if content.op in ("list", "given"):
        # A vector can be scaled, but only by something known to be a number.
        return not (
            content.op == "list"
            and context.is_value(name)
            and name not in notation.functions
            and context.decide(
                name not in context.survey.called - context.survey.bare or name in "ts",
                "",
                f"{name} is a function",
            )
        )
    if content.op in PROPOSITIONS or (name in ("e", r"\mathrm{e}") and sup is not EMPTY):
        return False
    survey = context.survey
    key = name + ("_" if sub is not EMPTY else "")
    is_marked = head.op == "script" and (
        head.name != "" or sup.op == "group" or (sup.op == "neg" and name in _FUNCTION_LETTERS)
    )
    is_word = len(plain(name)) > 1 and name.startswith((r"\mathrm", r"\text"))
    is_value = key in survey.bare or context.is_value(name) or name in (r"\pi", "e", "i")
    if name in content.free and key not in survey.called and sub is EMPTY and not is_marked:
        return False
    if name in notation.functions and not is_value and group.name == "()":
        return True
    is_function = name in notation.functions or key in survey.called or is_marked
    if group.name != "()":
        if not content.free <= INDEX_LETTERS and not is_word and not name.startswith(r"\mathcal"):
            return False
        likely = not is_value and (is_function or content.op == "num" or is_word)
    elif name in (r"\pi", "e", "i") and sub is EMPTY:
        if not is_argument_list(content):
            return False
        likely = name in notation.functions or (name == r"\pi" and notation.chance)
    elif is_argument_list(content):
        likely = (
            not (notation.strict and key in survey.bare)
            or name in _FUNCTION_LETTERS
            or is_marked
            or name in notation.functions
        )
    elif content.op == "num":
        likely = is_function or not is_value
    elif is_value:
        likely = (
            name in notation.functions
            and key not in survey.bare
            or (key in survey.called and name in _FUNCTION_LETTERS)
        )
    else:
        likely = is_function or is_word or name in _FUNCTION_LETTERS
    if sup.op not in ("empty", "group", "label") and not is_marked:
        likely = likely and (
            name in notation.functions or name in _FUNCTION_LETTERS or is_argument_list(content)
        )
    if likely and name in _FUNCTION_LETTERS and is_argument_list(content):
        return True
    return context.decide(likely, f"{name} is a function", f"{name} before a bracket is a factor")


def _partial(context: Context, named: Term, sub: Term, values: tuple[Term, ...]) -> Term | None:
    """`f_x(x, y)` and `f_{xy}(a, b)` are partial derivatives."""
    variables = sub.args if sub.op == "sequence" else (sub,)
    names = [value.name for value in values]
    if len(values) < 2 or not all(
        x.op == "sym" and (x.name in names or x.name in "xyz"[: len(values)]) for x in variables
    ):
        return None
    if not context.decide(
        not context.notation.chance, f"a subscript on {named.name} is a partial derivative", ""
    ):
        return None
    return partial_at(named, [(variable, num(1)) for variable in variables], values)


def partial_at(function: Term, orders: list[tuple[Term, Term]], values: tuple[Term, ...]) -> Term:
    """A partial derivative at a point. Unless the point names them, the variables are x, y and z in turn."""
    variables = [variable for variable, _ in orders]
    slots, outer = list(values), []
    for variable in dict.fromkeys(variables):
        if variable in values and sum(variable.free <= value.free for value in values) == 1:
            continue
        if variable.op != "sym" or variable.name not in "xyz"[: len(values)]:
            raise fault(variable, "it is not clear which argument this variable is")
        slot = "xyz".index(variable.name)
        stand_in = fresh(variable.name, Term("tuple", (*slots, *values)).free)
        outer.append((stand_in, values[slot]))
        slots[slot] = stand_in
        variables = [stand_in if other == variable else other for other in variables]
    term = Term("call", (function, *slots))
    for variable, (_, order) in zip(variables, orders, strict=True):
        term = Term("derivative", (variable, term, order), "partial")
    for stand_in, value in outer:
        term = Term("at", (stand_in, term, value))
    return term


def differentiated(value: Term, order: Term) -> Term:
    """`\\sin'(z)` or `\\psi^{(m)}(z)`: a known function's derivative in its last argument."""
    *parameters, point = value.args
    if value.name == "digamma":
        return Term("fn", (order, point), "polygamma")
    if point.op == "sym" and point.name not in Term("tuple", (*parameters, order)).free:
        return Term("derivative", (point, value, order), "d")
    variable = fresh("x", value.free | order.free)
    return Term(
        "at",
        (
            variable,
            Term("derivative", (variable, value.with_args((*parameters, variable)), order), "d"),
            point,
        ),
    )


def composed(outer: Term, values: tuple[Term, ...], context: Context) -> Term | None:
    """`(f \\circ g)(x)` or `(f + g)(x)`, where the first brackets hold nothing but functions."""
    content = outer.args[0]
    if (
        content.op == "sequence"
        and len(content.args) % 2
        and all(sign.name == "circ" for sign in content.args[1::2])
    ):
        for function in content.args[::-2]:
            values = (Term("call", (context.read(function), *values)),)
        return values[0]
    names = content.free
    if (
        not names
        or not all(name in context.notation.functions or name in ("f", "g") for name in names)
        or len(names) < 2
    ):
        return None
    return rewrite(
        context.read(content),
        lambda part: Term("call", (sym(part.name), *values)) if part.op == "sym" else part,
    )
