"""Variables that do not fit their binders.

    \\sum_{i=1}^n x_j               the variable is unused, and the term has an index that nothing else knows
    f_n = \\sum_n F_k e^{ikn}       the variable is bound although the left side depends on it
    \\prod_i \\theta_i^{y_k}         an index has no value

A term need not depend on its variable, and an index may get its value in the prose. So what counts is a pair:
a variable that is idle, together with a letter of its kind that is not accounted for.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from verify.core.terms import ORDERINGS
from verify.decide.evidence import Feature, Mechanism
from verify.documents.readers.blocks import Slip
from verify.documents.slips.binding import Binder, Use, mentions
from verify.documents.slips.kinship import are_kin
from verify.documents.slips.outline import Item, letters, spelled, walk
from verify.documents.slips.page import FAMILIAR, STRANGE, Line, Page
from verify.letters import MOMENTS, RUNNING_INDICES

_SERIES = {"sum": "sum", "prod": "product", "bigcup": "union", "bigcap": "intersection"}
_EXTREMA = {"max": "maximum", "min": "minimum", "sup": "supremum", "inf": "infimum"}
_NAMES = _SERIES | _EXTREMA | {"argmax": "maximum", "argmin": "minimum", "lim": "limit", "int": "integral"}
_DEPENDENT = ({"x", "y"}, {"u", "v"}, {"u", "x"})

UNUSED = Mechanism(
    "unused_variable",
    prior=-2.5,
    features={
        "orphan": Feature(+2.3, "the term has a letter of the variable's kind that nothing accounts for"),
        "index": Feature(+1.5, "that letter is a subscript"),
        "only": Feature(+2.0, "the term has no other letter that is new on this side"),
        "bound_elsewhere": Feature(+1.2, "it is the variable of another binder of the line"),
        "limit": Feature(+3.3, "the term has the upper limit as its subscript"),
        "family": Feature(+1.3, "the term has a symbol that the page indexes by the variable"),
        "repeated": Feature(+3.5, "the term has the same argument twice, which the left side does not know"),
        "unknown": Feature(+2.2, "several sides seek it, and none of their terms has it"),
        "optimum": Feature(+2.2, "the place of an optimum is sought, which a constant does not have"),
        "familiar": Feature(+1.0, FAMILIAR),
        "several": Feature(-1.0, "more than one letter could be meant"),
        "bounded": Feature(-2.5, "the side follows an inequality, so its terms may have been bounded by one"),
        "moment": Feature(-1.5, "the term is a mean or variance, which may be the same for all"),
        "continuous": Feature(-0.6, "it is an integral or an extremum, whose term may depend on it unseen"),
        "dependent": Feature(-1.8, "the two letters are customarily functions of each other"),
        "constant": Feature(-2.5, "the term has only letters that usually name constants"),
        "lone": Feature(-2.0, "the term is one bare symbol"),
        "listed": Feature(-2.0, "the term has a list with dots, which has a last index of its own"),
    },
)
REBOUND = Mechanism(
    "rebound_variable",
    prior=-2.3,
    features={
        "own_limit": Feature(+3.8, "the variable is its own limit"),
        "nested": Feature(+3.3, "the binder round it has the same variable, and no use for it"),
        "orphan": Feature(+3.7, "the term has one letter of the variable's kind that nothing accounts for"),
        "still_free": Feature(-0.4, "the variable is free on this side as well, as in a normalised weight"),
        "indefinite": Feature(-1.0, "it is an integral without an upper limit"),
    },
)
ESCAPED = Mechanism(
    "free_index",
    prior=-3.2,
    features={
        "bound_elsewhere": Feature(+1.0, "a binder of the line has it as its variable"),
        "bound_before": Feature(+1.2, "the side before binds it"),
        "sibling": Feature(+2.0, "the term has the same symbol with its variable in that place"),
        "evaluated": Feature(-3.0, "the side has a bracket or bar with limits, which binds it"),
        "in_sum": Feature(+1.0, "it stands in a sum over another index"),
        "replaces": Feature(+2.0, "the left side has an index that this side lacks"),
        "strange": Feature(+0.8, STRANGE),
        "familiar": Feature(+1.0, FAMILIAR),
        "moment": Feature(-1.5, "it is in a mean or variance, where one member stands for all"),
        "left": Feature(-0.7, "it is on the left side"),
    },
)


def _simple_binders(page: Page) -> Iterator[tuple[Line, Binder, Item]]:
    """The binders of one plain variable, each with its line and that variable."""
    for line in page.equations:
        for binder in line.scoping.binders:
            if binder.kind in _NAMES and len(binder.variables) == 1 and binder.variables[0].is_bare:
                yield line, binder, binder.variables[0]


def _orphans(line: Line, binder: Binder) -> dict[str, list[Use]]:
    """The letters of its variable's kind in a binder's term that neither a limit nor the other side has."""
    variable, uses = binder.variables[0], line.scoping.free
    known = {use.item.text for use in uses if use.role == "limit" or (use.side == 0) != (binder.side == 0)}
    found = defaultdict(list)
    for use in binder.term_uses:
        item = use.item
        if not use.is_loose or item.text in known or item.sub or use.may_be_imaginary:
            continue
        if binder.kind in _SERIES or binder.kind == "lim":
            is_kin = item.letter in RUNNING_INDICES or (binder.kind == "lim" and item.text in "xh")
        else:
            is_kin = use.role != "index" and are_kin(item.letter, variable.letter) and item.letter.isalpha()
        if item.text != variable.text and (is_kin or item.letter.lower() == variable.letter.lower()):
            found[item.text].append(use)
    return found


def _is_unused(binder: Binder, variable: Item) -> bool:
    scope = binder.scope
    if binder.kind == "int":
        # A capital or a call after the d is a measure, and `\int dx f(x)` has its term last.
        at = scope.index(variable) if variable in scope else 0
        is_measure = variable.letter.isupper() or any(item.text == "(" for item in scope[at + 1 : at + 2])
        if (
            at < 2
            or is_measure
            or any(item.text in ("partial", "nabla", "d") for item in walk(scope[: at - 1]))
        ):
            return False
        scope = scope[: at - 1]
    own = [use for use in binder.uses if use.binder is binder]
    if own and all(use.may_be_imaginary for use in own):
        return any(use.role == "index" and use.is_loose for use in binder.uses)
    return bool(scope) and not mentions(scope, variable.letter)


def unused_variables(page: Page) -> Iterator[Slip]:
    for line, binder, variable in _simple_binders(page):
        if not _is_unused(binder, variable):
            continue
        uses = binder.term_uses
        features: dict[str, float] = {
            "bounded": binder.side > 0 and line.links[binder.side - 1].op in ORDERINGS,
            "moment": any(item.text in MOMENTS for item in binder.scope[:2]),
            "continuous": binder.kind not in _SERIES and binder.kind != "lim",
            "dependent": binder.kind == "int"
            and any({variable.text, use.item.text} in _DEPENDENT for use in uses),
            "constant": binder.kind == "int"
            and all(use.item.is_bare and use.role == "plain" and use.item.letter in "abck" for use in uses),
            "lone": len(uses) == 1 and uses[0].item is binder.scope[0] and uses[0].item.is_bare,
            "listed": any(item.text == r"\dots" for item in walk(binder.scope)),
        }
        if orphans := _orphans(line, binder):
            yield _in_another_letter(page, line, binder, orphans, features)
        elif (
            binder.kind.startswith("arg")
            and uses
            and variable.letter.lower() not in line.letters[binder.side] - {variable.letter}
        ):
            yield page.slip(
                variable,
                f"this {_NAMES[binder.kind]} is over `{variable.text}`, which its term lacks",
                UNUSED,
                (),
                (),
                optimum=True,
                unknown=all(
                    _is_unused(each, variable) for each in line.scoping.binders if each.binds(variable.text)
                )
                and len(line.sides) > 1
                and sum(each.binds(variable.text) for each in line.scoping.binders) > 1,
                **features,
            )
        elif binder.kind in _SERIES and uses and not variable.letter.isupper():
            yield from _without_index(page, line, binder, features)


def _in_another_letter(
    page: Page, line: Line, binder: Binder, orphans: dict[str, list[Use]], features: dict[str, float]
) -> Slip:
    """The variable is renamed, unless the line's other binders agree with it: then the term is."""
    variable = binder.variables[0]
    meant = max(orphans, key=lambda text: any(use.role == "index" for use in orphans[text]))
    uses = orphans[meant]
    others = [other for other in line.scoping.binders if other is not binder]
    in_term = sum(other.binds(variable.text) for other in others) > sum(
        other.binds(meant) for other in others
    )
    message = f"this {_NAMES[binder.kind]} is over `{variable.text}`, but its term is in `{meant}`"
    items, text = ([use.item for use in uses], variable.text) if in_term else ([variable], meant)
    symbols = {use.item.text for use in binder.term_uses} - {"e", r"\pi"}
    if binder.side and binder.kind in _SERIES:
        symbols -= line.letters[0]
    if binder.kind == "int":
        symbols.discard("d")
    features = features | {
        "orphan": True,
        "index": any(use.role == "index" for use in uses),
        "only": symbols == {meant} or (binder.kind == "lim" and len(uses) > 1),
        "several": len(orphans) > 1,
        "bound_elsewhere": any(other.binds(meant) for other in others),
    }
    # A wrong variable is no less familiar than the right one, since both are the page's usual indices.
    familiar = max(0.0, page.phrases.gain(items, text))
    return page.slip(variable, message, UNUSED, page.respell(items, text), (), familiar=familiar, **features)


def _without_index(page: Page, line: Line, binder: Binder, features: dict[str, float]) -> Iterator[Slip]:
    """A term with no rival index: one of its subscripts should be the variable, or it has lost one."""
    variable, uses = binder.variables[0].text, binder.term_uses
    message = f"this {_NAMES[binder.kind]} is over `{variable}`, which its term lacks"
    top = spelled(binder.operator.sup)
    entries = [use.item for use in uses if use.item.sub and not use.item.text.startswith(r"\bar")]
    indices = [
        (entry, index) for entry in entries for index in entry.sub if index.kind in ("symbol", "number")
    ]
    if at_limit := [index for entry, index in indices if spelled(entry.sub) == top]:
        yield page.swap(at_limit, variable, message, UNUSED, (), limit=True, **features)
    elif known := [index for entry, index in indices if page.entries[entry.text, variable]]:
        likeliest = max(known, key=lambda index: page.phrases.gain([index], variable))
        yield page.swap([likeliest], variable, message, UNUSED, (), family=True, **features)
    else:
        left = letters(line.sides[0]) if binder.side else set()
        bare = [
            use for use in uses if use.item.is_bare and use.binder is None and use.item.letter not in left
        ]
        members = [use.item for use in bare if page.entries[use.item.text, variable]]
        arguments = [use.item for use in bare if use.role == "argument"]
        is_repeated = len(arguments) > 1 and len({item.text for item in arguments}) == 1 and not entries
        items = members or arguments * is_repeated
        edits = [edit for item in items for edit in page.respell([item], f"{item.letter}_{variable}")]
        if items:
            features = features | {"family": bool(members), "repeated": is_repeated}
            yield page.slip(items[0], message, UNUSED, edits, (), **features)


def rebound_variables(page: Page) -> Iterator[Slip]:
    for line, binder, variable in _simple_binders(page):
        if binder.kind not in (*_SERIES, "int", "lim"):
            continue
        name, operator, free = _NAMES[binder.kind], binder.operator, line.scoping.free
        limits = [item for item in (*operator.sub, *operator.sup) if item is not variable and item.is_bare]
        is_plain = all(item.text not in (r"\\", "|", ",") and item.kind != "macro" for item in operator.sub)
        if binder.kind != "int" and is_plain and any(item.text == variable.text for item in limits):
            message = f"`{variable.text}` is both the variable of this {name} and its limit"
            yield page.slip(variable, message, REBOUND, own_limit=not operator.sup[1:])
            continue
        shadowed = [
            outer
            for outer in binder.outer
            if outer.kind in _SERIES and outer.binds(variable.text) and operator.start < outer.term_end
            if len(outer.variables) == 1 and not any(use.binder is outer for use in outer.uses)
        ]
        sides = {
            use.side for use in free if use.item.text == variable.text and use.role in ("index", "argument")
        }
        is_parameter = (
            0 in sides and binder.side == 1 and line.is_equality and line.scoping.binders[0].side != 0
        )
        if not (shadowed and binder.kind != "int") and not is_parameter:
            continue
        orphans = _orphans(line, binder)
        edits = page.respell([variable], min(orphans)) if len(orphans) == 1 else ()
        if shadowed:
            message = (
                f"`{variable.text}` is already the variable of the {_NAMES[shadowed[0].kind]} round this one"
            )
            yield page.slip(variable, message, REBOUND, edits, nested=True, orphan=len(orphans) == 1)
        elif edits or binder.kind in _SERIES:
            message = f"the left side depends on `{variable.text}`, but this {name} runs over it"
            is_indefinite = binder.kind == "int" and not operator.sup
            yield page.slip(
                variable,
                message,
                REBOUND,
                edits,
                orphan=bool(edits),
                still_free=1 in sides,
                indefinite=is_indefinite,
            )


def free_indices(page: Page) -> Iterator[Slip]:
    """An index that is free on one side alone, and that the rest of its formula does not mention."""
    for line in page.equations:
        if line.has_macros or line.has_dots or line.is_aside:
            continue
        by_name = defaultdict(list)
        for use in line.scoping.free:
            by_name[use.item.text].append(use)
        for name, uses in by_name.items():
            if uses[0].side != uses[-1].side or any(
                use.role == "limit" or not use.item.is_bare for use in uses
            ):
                continue
            if slip := _unlike_sibling(page, line, uses):
                yield slip
                continue
            is_scripted = all(use.role in ("index", "exponent") and not use.may_be_imaginary for use in uses)
            if name in RUNNING_INDICES and is_scripted and page.gap(name, line) != 0:
                yield from _free_index(page, line, uses)


def _unlike_sibling(page: Page, line: Line, uses: Sequence[Use]) -> Slip | None:
    """`\\int q(x) \\log q(i) dx`: one symbol is taken at the variable, and at an unknown letter."""
    item = uses[0].item
    if not all(use.owner and use.role in ("index", "argument") for use in uses) or uses[0].side == 0:
        return None
    for binder in line.scoping.binders:
        if binder.kind not in (*_SERIES, "int") or len(binder.variables) != 1:
            continue
        inside, variable = binder.term_uses, binder.variables[0]
        owners = {(use.owner.text, use.role) for use in inside if use.binder is binder and use.owner}
        is_sibling = any(
            use.owner and (use.owner.text, use.role) in owners and _stands_alone(use) for use in uses
        )
        if (
            is_sibling
            and all(use in inside for use in uses)
            and (item.letter in RUNNING_INDICES - {"t", "n"} or are_kin(item.letter, variable.letter))
        ):
            message = (
                f"nothing gives `{item.text}` a value in this {_NAMES[binder.kind]} over `{variable.text}`"
            )
            strange = page.strangeness(item.letter, line)
            return page.swap(
                [use.item for use in uses],
                variable.letter,
                message,
                ESCAPED,
                sibling=True,
                in_sum=True,
                strange=strange,
            )
    return None


def _stands_alone(use: Use) -> bool:
    """Whether a symbol is the whole subscript, or the only argument."""
    return use.owner is not None and (
        use.owner.sub == (use.item,)
        or (use.item.start - use.owner.end <= len(r"\left( ") and use.role == "argument")
    )


def _free_index(page: Page, line: Line, uses: Sequence[Use]) -> Iterator[Slip]:
    use, scoping = uses[0], line.scoping
    name, items = use.item.text, [each.item for each in uses]
    sums = [each for each in scoping.binders if each.kind in _SERIES and use in each.term_uses]
    elsewhere = [each for each in scoping.binders if each.binds(name)]
    here = {each.item.text for each in scoping.free if each.side == use.side}
    lost = [
        each.item.text
        for each in scoping.free
        if each.side == 0 and each.role == "index" and each.item.text in RUNNING_INDICES - here
    ]
    is_index = any(each.role == "index" for each in uses)
    if not (elsewhere or (is_index and (sums or (lost and len(line.spellings[use.side]) > 12)))):
        return
    features = {
        "bound_elsewhere": bool(elsewhere),
        "bound_before": any(each.side == use.side - 1 for each in elsewhere),
        "in_sum": bool(sums) and is_index,
        "replaces": bool(lost) and is_index,
        "strange": page.strangeness(name, line),
        "moment": any(item.text in MOMENTS for item in walk(line.sides[use.side])),
        "left": use.side == 0,
        "evaluated": any(item.kind in ("group", "sign") and item.sub for item in walk(line.sides[use.side])),
    }
    message = f"nothing gives `{name}` a value here"
    own = letters(use.owner.sub) if use.owner else set()
    rivals = [text for text in (*lost, *[v.text for each in sums for v in each.variables]) if text not in own]
    meant = max(rivals, key=lambda text: page.phrases.gain(items, text), default="")
    if meant and page.phrases.gain(items, meant) > 0:
        yield page.swap(items, meant, message, ESCAPED, (), **features)
    else:
        yield page.slip(use.item, message, ESCAPED, (), (), **features)
