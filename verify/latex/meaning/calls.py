"""A name before a bracket: a function that is called, a matter of probability, or a mere factor."""

from __future__ import annotations

from contextlib import suppress

from verify.core.terms import Term, node, num, rewrite
from verify.latex import probability
from verify.latex.meaning.context import Context
from verify.latex.meaning.names import DOTS
from verify.latex.meaning.partials import derivative_at, differentiated, stand_in, subscript_derivative
from verify.latex.meaning.powers import finish, may_transpose
from verify.latex.meaning.scripts import INDICATORS, named_value
from verify.latex.meaning.standard import standard
from verify.latex.meaning.subscripts import INDEX_LETTERS, subscripted
from verify.latex.notation import Use
from verify.latex.syntax.trees import (
    EMPTY,
    PROPOSITIONS,
    content,
    core,
    formal,
    is_argument_list,
    items_of,
    members,
    moved,
    placed,
    primes,
    scripts,
    spanning,
    symbol_name,
)
from verify.latex.syntax.words import is_word, plain
from verify.latex.tokens import Unreadable
from verify.latex.vocabulary import GREEK

FUNCTION_LETTERS = frozenset(
    [
        *"fghFG",
        *[
            "\\" + name
            for name in ("phi", "varphi", "psi", "Phi", "Psi", "ell", "sigma", "delta", "mathcal{L}")
        ],
    ]
)
_ORDERS = {"O": "O", "o": "o", r"\mathcal{O}": "O", r"\mathrm{O}": "O", r"\mathrm{o}": "o"}
_CONSTANTS = (r"\pi", "e", "i", r"\mathrm{e}")


def arguments(context: Context, bracket: Term) -> tuple[Term, ...]:
    return context.read_all(members(content(bracket)))


def applied(context: Context, head: Term, bracket: Term) -> Term | None:
    """`head` with the arguments in `bracket`, and what follows that; None if they are two factors."""
    base, group = scripts(head)[0], core(bracket)
    name = symbol_name(base)
    if group.name == "[]" and EMPTY not in scripts(bracket):
        return None
    if not (values := arguments(context, group) if name or base.name == "()" else ()):
        return None
    if name:
        value = _notational(context, head, group, values) or chance(context, head, group, values)
        value = value or _called(context, head, group, values)
    else:
        value = (
            _combined(context, head, values)
            if is_argument_list(content(group)) or len(values[0].free) < 2
            else None
        )
    return value and finish(context, bracket, moved(value, head, group))


def _notational(context: Context, head: Term, group: Term, values: tuple[Term, ...]) -> Term | None:
    """Indicators, orders of growth and transforms."""
    base, sub, sup = scripts(head)
    name = base.name
    if len(values) > 1:
        return None
    if name in INDICATORS and values[0].op in PROPOSITIONS:
        return node("indicator", *values)
    if name in INDICATORS and name != "I" and (sub.op == "group" or sub.name.isupper()):
        return node("indicator", context.read(placed(head, "in", content(group), sub)))
    if name in _ORDERS and head is base and not context.is_value(name):
        return Term("order", values, _ORDERS[name])
    if (
        name in (r"\Theta", r"\Omega")
        and head is base
        and "n" in values[0].free
        and name not in context.survey.bare
    ):
        return formal(head, name + "(#1)", *values)
    if name.startswith((r"\mathcal", r"\mathscr")) and group.name != "()" and plain(name) in ("L", "F", "Z"):
        return formal(head, name + "^{-1}" * (sup.op == "neg") + r"\lbrace #1 \rbrace", *values)
    return None


def chance(context: Context, head: Term, group: Term | None, values: tuple[Term, ...] | None) -> Term | None:
    """What probability makes of a name with these arguments."""
    base, sub, sup = scripts(head)
    name = symbol_name(base)
    word, law, last = plain(name), context.law, group or head
    if word not in probability.NAMES or primes(head) or sup.op in ("group", "neg", "label"):
        return None
    if sub is not EMPTY and word in ("T", "U", "B", "F") and law is None:
        return None
    below, above = None, None if sup is EMPTY or may_transpose(sup) else context.read(sup)
    with suppress(Unreadable):  # a label is in the head alone
        below = None if sub is EMPTY else context.read(sub)
    function = _function(context, placed(base, "sym", name=name), sub)
    bracket = "" if group is None else r"\{" if group.name == "braces" else group.name[0]
    after_sim = law is not None and law.start <= head.start and last.end >= law.end
    use = Use(name, word, function, below, above, values, bracket, after_sim, head.start, last.end)
    value = None if may_transpose(sup) else probability.meaning(use, context.notation)
    if value is None or above is None or word in probability.OWN_SUPERSCRIPT:
        return value
    return node("pow", moved(value, head, last), above)


def _function(context: Context, named: Term, sub: Term) -> Term:
    """A function's name with its subscript. A Greek one is a parameter, as in `f_\\theta`."""
    if sub.op == "sym" and sub.name in GREEK:
        return spanning("index", (named, sub))
    return subscripted(context, named, sub)


def _called(context: Context, head: Term, group: Term, values: tuple[Term, ...]) -> Term | None:
    base, sub, sup = scripts(head)
    order = num(primes(head)) if primes(head) else None
    if sup.name == "()" and content(sup).name not in ("i", "j", "l") and content(sup) is not EMPTY:
        order, sup = context.read(content(sup)), EMPTY
    elif base.op == "accent" and base.name in DOTS:
        base, order = base.args[0], num(DOTS[base.name])
    name = symbol_name(base)
    if may_transpose(sup):
        return None
    is_plain = sup.op not in ("label", "neg", "group") and not is_word(sup.name)
    value = (
        standard(context, name, sub, values)
        if is_plain and (group.name == "()" or name == r"\Gamma")
        else None
    )
    if value is not None:
        value = differentiated(value, order) if order else value
    elif not _is_call(context, head, name, content(group), group.name):
        return None
    else:
        named = placed(base, "sym", name=name)
        if is_word(name) and name not in context.notation.functions:
            context.opaque(named, f"the function `{plain(name)}` is not known")
        values = tuple([part for value in values for part in _flat(value)])
        if sup.op == "neg" and sup.args[0].name == "1":
            named, sup = (
                context.opaque(
                    placed(base, "sym", name=f"{{{name}^{{-1}}}}" if sub is not EMPTY else name + "^{-1}"),
                    f"the inverse of {name} is not known",
                ),
                EMPTY,
            )
        if not is_plain and sup.op != "neg" and sup is not EMPTY:
            function, sup, order = named_value(context, head, named)[0], EMPTY, None
        else:
            function = _function(context, named, sub)
        value = subscript_derivative(context, named, sub, values) if sub is not EMPTY and not order else None
        value = value or node("call", placed(head, "prime", function, order) if order else function, *values)
    return value if sup is EMPTY else node("pow", moved(value, head, group), context.read(sup))


def _flat(value: Term) -> list[Term]:
    """To a function, the parameters after a bar or a semicolon are further arguments."""
    if value.op != "given":
        return [value]
    items = [item for side in value.args for item in (side.args if side.op == "tuple" else (side,))]
    return [part for item in items for part in _flat(item)]


def _is_call(context: Context, head: Term, name: str, inside: Term, brackets: str) -> bool:
    """Call or product? The context has the first say, then the rest of the formula, then the letter."""
    notation, survey = context.notation, context.survey
    _, sub, sup = scripts(head)
    key = name if sub is EMPTY else name + "_"
    is_marked = (
        primes(head) > 0
        or core(head).name in DOTS
        or sup.op in ("group", "label")
        or (sup.op == "neg" and name in FUNCTION_LETTERS)
    )
    is_function = name in notation.functions or key in survey.called
    is_value = key in survey.bare or (context.is_value(name) and name not in notation.functions)
    if inside.op in PROPOSITIONS or (name in _CONSTANTS and sub is EMPTY and sup is not EMPTY):
        return False
    if inside.op == "list" and is_value and not is_marked:
        # A number may scale a vector.
        likely = name in notation.functions or name not in ("t", "s", "c", "k", r"\lambda")
    elif inside.op in ("list", "given"):
        return True
    elif brackets != "()":
        if not (inside.free <= INDEX_LETTERS or is_word(name)) or (
            inside.op in ("frac", "sequence") and not is_word(name)
        ):
            return False
        likely = not is_value and name not in inside.free
    elif name in _CONSTANTS and sub is EMPTY:
        if not is_argument_list(inside):
            return False
        likely = name in notation.functions or (name == r"\pi" and notation.chance)
    elif name in inside.free and sub is EMPTY and not (is_function or is_marked or name in FUNCTION_LETTERS):
        return False
    elif is_argument_list(inside):
        if not is_value or is_marked or name in FUNCTION_LETTERS:
            return True
        likely = not notation.strict or name in notation.functions
    elif sup.op not in ("empty", "group", "label") and not is_marked:
        likely = not is_value and (name in notation.functions or name in FUNCTION_LETTERS - {r"\sigma"})
    elif is_value:
        likely = (is_function or is_marked) and (inside.op == "num" or name in FUNCTION_LETTERS)
    elif name in notation.functions:
        return True
    else:
        is_point = inside.op == "num" or (inside.op == "script" and inside.args[0].name == "e")
        likely = is_function or is_marked or is_point or is_word(name) or name in FUNCTION_LETTERS
    return context.decide(likely, f"{name} is a function", f"{name} before a bracket is a factor")


def _combined(context: Context, head: Term, values: tuple[Term, ...]) -> Term | None:
    """`(f \\circ g)(x)`, `(f + g)'(x)` and `(f * g)(t)`: brackets that hold nothing but functions."""
    base, sub, sup = scripts(head)
    inside = content(base)
    items = items_of(inside)
    signs = {sign.name for sign in items[1::2]}
    is_composition = len(items) % 2 == 1 and signs == {"circ"}
    are_functions = all(name in context.notation.functions or name in ("f", "g", "h") for name in inside.free)
    is_combination = len(inside.free) > 1 or scripts(inside)[2].op == "neg"
    if (
        sub is not EMPTY
        or sup is not EMPTY
        or not (is_composition or signs == {"*"} or (are_functions and is_combination))
    ):
        return None
    if signs == {"*"} or scripts(inside)[2].op == "neg":
        return formal(
            head, "(#1)" + "'" * primes(head) + "(#2)", context.read(inside), node("tuple", *values)
        )
    if primes(head):
        variable = stand_in(values[0], inside)
        body = _combined(context, base, (variable,))
        return body and derivative_at(body, variable, num(primes(head)), values[0])
    if not is_composition:
        return rewrite(
            context.read(inside), lambda part: node("call", part, *values) if part.op == "sym" else part
        )
    for function in items[::-2]:
        context.descend(function)
        values = (
            context.read(
                placed(
                    head,
                    "sequence",
                    function,
                    placed(
                        head,
                        "group",
                        placed(head, "list", *[placed(head, "read", value) for value in values]),
                        name="()",
                    ),
                )
            ),
        )
    return values[0]
