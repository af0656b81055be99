"""The neighbours in a product, before their meaning: which belong together, and how far an operator reaches."""

from __future__ import annotations

from collections.abc import Sequence

from verify.core.terms import Term
from verify.latex.context import Context
from verify.latex.survey import D_LETTERS, bound_names, plain_name
from verify.latex.syntax import (
    EMPTY,
    core,
    is_bracket,
    is_operator,
    is_sign,
    items_of,
    joined,
    placed,
    scripts,
    spanning,
)
from verify.latex.words import upright

INTEGRALS = {"int": 1, "oint": 1, "iint": 2, "iiint": 3}
INTEGRAL_SIGNS = frozenset(INTEGRALS)
BINDING = frozenset({"sum", "prod", "lim", "max", "min", "sup", "inf", "argmax", "argmin"})
_MERGING = frozenset({*D_LETTERS, r"\Delta", r"\delta", "arg", "", "I", r"\mathrm{I}"})


def prepared(context: Context, items: Sequence[Term]) -> list[Term]:
    """The items with differentials, increments and words each made one item."""
    in_integral = any(is_operator(item, INTEGRAL_SIGNS) for item in items)
    result: list[Term] = []
    place = 0
    while place < len(items):
        item, length = items[place], 1
        base = core(item)
        if base.name in _MERGING and base.op in ("sym", "operator") and place + 1 < len(items):
            item, length = _merged(context, items, place, in_integral)
        if length == 1 and item.op == "sym" and place + 2 < len(items):
            item, length = _word(context, items, place)
        if in_integral and item.op == "frac" and not derivative_parts(item):
            result += _lifted(context, item)
        else:
            result.append(item)
        place += length
    return result


def _rebased(item: Term, base: Term) -> Term:
    """`item` with another core."""
    if item.op in ("script", "postfix"):
        return Term(item.op, (_rebased(item.args[0], base), *item.args[1:]), item.name, base.start, item.end)
    return base


def _merged(context: Context, items: Sequence[Term], place: int, in_integral: bool) -> tuple[Term, int]:
    item, following = items[place], items[place + 1]
    name, other = core(item).name, plain_name(core(following))
    if name in D_LETTERS:
        return _differential(context, items, place, in_integral)
    if name == "arg" and is_operator(following, ("max", "min")):
        return _rebased(
            following, Term("operator", (), "arg" + core(following).name, item.start, core(following).end)
        ), 2
    if (
        name == ""
        and other in ("C", "P", r"\mathrm{C}", r"\mathrm{P}")
        and following.op == "script"
        and item.op == "script"
    ):
        top = (
            next(part for part in item.args[1:] if part is not EMPTY or not item.name)
            if item.args[1] is not EMPTY
            else item.args[2]
        )
        return Term(
            "binom", (top, following.args[1]), "ff" if "P" in other else "", item.start, following.end
        ), 2
    if name in (r"\Delta", r"\delta") and item.op == "sym" and other and not context.is_value(name):
        increment = f"{name} {other}"
        likely = name == r"\Delta" or increment in context.notation.variables
        if other not in D_LETTERS and context.decide(likely, f"{increment} is one symbol", ""):
            return _rebased(following, Term("sym", (), increment, item.start, core(following).end)), 2
    return item, 1


def _differential(context: Context, items: Sequence[Term], place: int, in_integral: bool) -> tuple[Term, int]:
    d, sub, order = scripts(items[place])
    operand = items[place + 1]
    is_symbol = plain_name(core(operand)) not in ("", *D_LETTERS)
    if sub is not EMPTY or not (is_symbol or is_bracket(operand) or core(operand).op == "operator"):
        return items[place], 1
    if d.name == "d":
        rest = items[place + 2 :]
        # The last `d` before a symbol closes an integral, whatever else `d` may stand for.
        closes = in_integral and (
            not rest
            or is_sign(items[place - 1], "space")
            or rest[0].name in ("d", "space")
            or is_operator(items[place - 1], INTEGRAL_SIGNS)
        )
        if not closes:
            if order is not EMPTY or context.survey.lone_d or (context.is_value("d") and not in_integral):
                return items[place], 1
            likely = in_integral or (
                is_symbol
                and operand.start == d.end
                and "d" not in context.survey.bare
                and operand.op != "script"
            )
            if not context.decide(
                likely
                and (in_integral or not context.notation.strict or len(context.survey.differentials) > 1),
                "d is a differential",
                "",
            ):
                return items[place], 1
    length = 2
    if core(operand).op == "operator" or (
        is_symbol
        and place + 2 < len(items)
        and is_bracket(items[place + 2])
        and in_integral
        and not is_operator(items[place - 1], INTEGRAL_SIGNS)
        and core(operand).name in "FGPfg"
    ):
        length = min(3, len(items) - place)
        operand = joined(items[place + 1 : place + length])
    if operand.op == "script" and operand.args[2].op == "num" and not in_integral:
        base, below, above = operand.args
        inner = Term(
            "differential",
            (base if below is EMPTY else placed(operand, "script", base, below, EMPTY),),
            "",
            d.start,
            base.end,
        )
        return Term("script", (inner, EMPTY, above), "", d.start, operand.end), length
    return Term("differential", (operand,), "", d.start, operand.end), length


def _word(context: Context, items: Sequence[Term], place: int) -> tuple[Term, int]:
    """Letters that touch may spell a name, such as `odds` or `RSS`."""
    if (
        place
        and items[place - 1].op == "sym"
        and items[place - 1].end == items[place].start
        and len(items[place - 1].name) == 1
    ):
        return items[place], 1
    stop, word = place, ""
    while stop < len(items) and (letter := core(items[stop])).op == "sym" and len(letter.name) == 1:
        if stop > place and letter.start != items[stop - 1].end:
            break
        word += letter.name
        stop += 1
    if len(word) < 3:
        return items[place], 1
    name, notation = upright(word), context.notation
    if name not in notation.functions and not context.is_value(name):
        vowels = sum(letter in "aeiouAEIOU" for letter in word)
        is_spoken = (
            word[1:].islower()
            and vowels
            and list(word) != sorted(word)
            and not {"x", "y"} <= set(word)
            and not any(
                word[at] == "d" and word[at + 1] in "xytuvzrs"
                for at in range(len(word) - 1)
                if word != "odds"
            )
        )
        is_acronym = (
            word.isupper()
            and not any(context.is_value(letter) or letter in context.survey.subscripts for letter in word)
            and items[stop - 1].op == "sym"
        )
        if not is_spoken and not (is_acronym and not notation.strict):
            return items[place], 1
        called = stop < len(items) and is_bracket(items[stop])
        likely = (
            (len(word) > 4 or (len(word) == 4 and word[0] not in "aie")) or word == "odds"
            if is_spoken
            else called and len(word) > 3
        )
        if not context.decide(likely, f"{word} is one name", ""):
            return items[place], 1
    return _rebased(
        items[stop - 1], Term("sym", (), name, items[place].start, core(items[stop - 1]).end)
    ), stop - place


def _lifted(context: Context, fraction: Term) -> list[Term]:
    """In an integral, `\\frac{x\\,dx}{y}` is `\\frac{x}{y}` and `dx`."""
    top, bottom = fraction.args
    negated = top.op == "neg"
    above = items_of(top.args[0] if negated else top)
    if not any(core(item).name in D_LETTERS for item in above):
        return [fraction]
    sign = placed(fraction, "operator", name="int")
    parts = prepared(context, [sign, *above])[1:]
    kept = [part for part in parts if part.op != "differential"]
    while kept and kept[-1].op == "sign":
        kept.pop()
    while kept and kept[0].op == "sign":
        kept.pop(0)
    top = joined(kept) if kept else Term("num", (), "1")
    lifted = fraction.with_args((placed(top, "neg", top) if negated else top, bottom))
    return [
        lifted,
        *[
            Term("differential", part.args, "lifted", part.start, fraction.end)
            for part in parts
            if part.op == "differential"
        ],
    ]


def _d_kind(item: Term) -> str:
    base = core(item)
    return "d" if base.op == "sym" and base.name in D_LETTERS else "partial" if base.name == "partial" else ""


def derivative_parts(fraction: Term) -> tuple[str, Sequence[Term], Term, list[Sequence[Term]]] | None:
    """For `\\frac{d^2 y}{dx^2}`: the kind of d, the items after it, its exponent, and the items after each d below."""
    if fraction.op != "frac":
        return None
    top, bottom = fraction.args
    above = items_of(top)
    kind = _d_kind(above[0])
    if not kind or scripts(above[0])[1] is not EMPTY:
        return None
    base, _, power = scripts(bottom)
    below = list(items_of(bottom))
    if (
        base.op == "group"
        and base.args[0].op == "sequence"
        and len(base.args[0].args) == 2
        and power is not EMPTY
    ):
        d, variable = base.args[0].args
        below = [d, Term("script", (variable, EMPTY, power), "", variable.start, bottom.end)]
    variables: list[list[Term]] = []
    for item in below:
        if _d_kind(item):
            variables.append([] if item.op != "script" else [item.args[2]])
        elif not variables:
            return None
        elif item.op != "sign":
            variables[-1].append(item)
    if not all(variables) or (
        above[0].name == "d" and any(len(variable) > 2 or variable[-1].op == "num" for variable in variables)
    ):
        return None
    return (
        kind,
        [item for place, item in enumerate(above[1:]) if place or item.op != "sign"],
        scripts(above[0])[2],
        list(variables),
    )


def is_prefix(item: Term) -> bool:
    """Whether an item is an operator that waits for its operand."""
    if item.op == "frac":
        parts = derivative_parts(item)
        return parts is not None and not parts[1]
    return core(item).op == "operator"


def variables_of(item: Term) -> list[str]:
    return bound_names(scripts(item)[1]) if is_operator(item, BINDING) else []


def mentions(items: Sequence[Term], names: Sequence[str]) -> bool:
    """Whether any of the names is free in a run of items."""
    free = set(names)
    for item in items:
        free.difference_update(variables_of(item))
        if not free.isdisjoint(item.free) and (not item.args or _mentions_within(item, sorted(free))):
            return True
    return False


def _mentions_within(term: Term, names: list[str]) -> bool:
    if term.op == "sequence":
        return mentions(term.args, names)
    return any(mentions(items_of(arg), names) for arg in term.args)


def closing_differentials(items: Sequence[Term], place: int) -> list[int]:
    """Where the differentials of the integral sign at `place` stand."""
    wanted, inner = INTEGRALS[core(items[place]).name], 0
    found: list[int] = []
    for at in range(place + 1, len(items)):
        if items[at].op == "differential":
            if inner:
                inner -= 1
            else:
                found.append(at)
                if len(found) == wanted:
                    break
        elif is_operator(items[at], INTEGRAL_SIGNS):
            inner += INTEGRALS[core(items[at]).name]
    return found


def bracketed(terms: Sequence[Term]) -> Term:
    """Brackets round terms that their author took to belong together."""
    return spanning("group", (spanning("add", terms),), "{}")
