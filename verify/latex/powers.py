"""What follows a value: exponents, transposes, labels, primes and factorials."""

from __future__ import annotations

from verify.core.terms import ONE, Term, const, num, walk
from verify.latex import probability
from verify.latex.notation import Use
from verify.latex.names import operation
from verify.latex.context import Context
from verify.latex.names import INDEX_LETTERS, is_conjugated, standard, subscripted, subscripts
from verify.latex.survey import plain_name
from verify.latex.syntax import EMPTY, fault, moved, placed
from verify.latex.vocabulary import SLOT
from verify.latex.words import plain

_TRANSPOSES = frozenset({r"\top", r"\mathrm{T}", r"\mathrm{t}", r"\mathrm{tr}"})
_POSTFIX = {"!": "factorial", "!!": "factorial2"}
_FACTORIAL_POWERS = {r"\bar": "rf", r"\underline": "ff"}
# Where a variable goes unnamed, it is the first of these that occurs.
_USUAL_VARIABLES = (
    "x",
    "t",
    "u",
    r"\theta",
    "y",
    "z",
    "s",
    "r",
    "v",
    "w",
    r"\varphi",
    r"\phi",
    r"\rho",
    r"\tau",
)


def likely_variable(
    context: Context, body: Term, purpose: str, unlikely: frozenset[str] = frozenset()
) -> Term | None:
    """The variable of an operation that does not name it."""
    rank = [*context.survey.differentials, *_USUAL_VARIABLES]
    names = sorted(
        body.free, key=lambda name: (name in unlikely, rank.index(name) if name in rank else len(rank), name)
    )
    for name, other in zip(names[:3], names[1:], strict=False):
        if context.decide(True, f"{purpose} in {name}, not in {other}", "", close=other in rank):
            return Term("sym", (), name)
    return Term("sym", (), names[min(3, len(names) - 1)]) if names else None


def postfix(context: Context, term: Term, value: Term | None = None) -> Term:
    value = value or context.read(term.args[0])
    if term.name == "%":
        return Term("div", (value, num(100)), "", value.start, term.end)
    return Term("fn", (value,), _POSTFIX[term.name], value.start, term.end)


def finish(context: Context, item: Term, value: Term) -> Term:
    """`value` stands for the core of `item`: apply the item's scripts and postfix signs to it."""
    if item.op == "postfix":
        return postfix(context, item, finish(context, item.args[0], value))
    if item.op == "script":
        return _scripted(context, item, finish(context, item.args[0], value))
    return value


def script(context: Context, term: Term) -> Term:
    base, sub, sup = term.args
    if (
        base.op == "group"
        and base.name == "{}"
        and base.args[0].op == "script"
        and EMPTY in base.args[0].args[1:]
    ):
        # `{x_i}^2` and `{x^2}_i` are one base with two scripts.
        inner = base.args[0]
        if (inner.args[1] is EMPTY or sub is EMPTY) and (inner.args[2] is EMPTY or sup is EMPTY):
            sub, sup = (inner.args[1] if sub is EMPTY else sub), (inner.args[2] if sup is EMPTY else sup)
            return script(
                context, placed(term, "script", inner.args[0], sub, sup, name=inner.name + term.name)
            )
    if (
        base.op == "group"
        and base.name in ("[]", "()", "braces")
        and sub is not EMPTY
        and (sup is not EMPTY or sub.op == "eq")
    ):
        is_entry = sub.op in ("sequence", "list", "sym") and sub.free <= {"i", "j", "k"} and base.name == "()"
        if not is_entry:
            return evaluated(context, term, context.read(base))
    if base.name in ("‖‖", "||") and sub is not EMPTY:
        return raised(context, term, _norm(context, term))
    if base.name == "⟨⟩" and sub is not EMPTY and (mean := averaged(context, base, sub)):
        return raised(context, term, Term(mean.op, mean.args, "", term.start, sub.end))
    if base.op == "accent" and sub is not EMPTY and plain_name(base):
        # The accent acts on the entry: it may be a conjugate or a derivative.
        entry = placed(term, "script", base.args[0], sub, EMPTY)
        if (value := operation(context, placed(term, "accent", entry, name=base.name))) is not None:
            return raised(context, term, value)
        base = placed(base, "sym", name=plain_name(base))
    named = base if base.op == "sym" else context.read(base)
    if named.op != "sym" or (not named.name and base.op == "sym"):
        return _scripted(context, term, context.read(base))
    if named.name in ("C", r"\mathrm{C}") and _is_binomial(context, sub, sup):
        return placed(term, "fn", context.read(sub), context.read(sup), name="binomial")
    value, is_done = named_value(context, term, named)
    return moved(value, term) if is_done else raised(context, term, value)


def named_value(context: Context, term: Term, named: Term) -> tuple[Term, bool]:
    """A symbol with its subscript and labels, and whether these have used up its superscript."""
    _, sub, sup = term.args
    label, slots = _label(context, named, sub, sup)
    is_derivative = term.name != "" and (
        named.name in context.notation.functions or context.survey.primed_bracket
    )
    is_transposed = term.name == "'" and named.name in context.notation.matrices
    primes = "" if is_derivative or is_transposed else term.name
    if sub is EMPTY and not primes and not label:
        is_variable = named.name == "e" and sup.name in _TRANSPOSES | {"T"}
        value = named if is_variable else context.read(named)
    else:
        special = None if primes or sub is EMPTY else standard(context, named, sub, ())
        value = special or subscripted(context, placed(named, "sym", name=named.name + primes), sub, label)
        value = Term(
            value.op,
            value.args,
            value.name,
            term.start,
            sub.end if sub.end > sup.end else max(sub.end, named.end),
        )
    if slots:
        value = placed(term, "index", *(value.args if value.op == "index" else (value,)), *slots)
    if is_transposed:
        value = placed(term, "transpose", value)
    elif is_derivative:
        value = placed(term, "prime", value, num(len(term.name)))
    return value, sup is EMPTY or label != ""


def _label(context: Context, named: Term, sub: Term, sup: Term) -> tuple[str, list[Term]]:
    """The superscript as part of the name, if that is what it is, and the indices in it."""
    name = named.name
    if sup.op == "label":
        is_operation = sup.name == r"\circ" or (
            sup.name in ("*", r"\ast")
            and (name in context.notation.matrices or is_conjugated(context, name, sub))
        )
        return (
            ("", [])
            if is_operation
            else ("^{" + sup.name.replace(r"\ast", "*").replace(r"\star", "*") + "}", [])
        )
    if (
        sup.op == "sym"
        and sup.name.startswith((r"\mathrm", r"\text"))
        and len(plain(sup.name)) > 1
        and sup.name not in _TRANSPOSES
    ):
        return f"^{{{sup.name}}}", []
    if sup.op == "operator":
        return rf"^{{\mathrm{{{sup.name}}}}}", []
    if name in ("e", r"\pi", r"\mathrm{e}") and sub is EMPTY:
        return "", []
    if sup.op == "group" and sup.name in ("()", "[]") and sup.args[0].op != "frac":
        content = sup.args[0]
        likely = content.op in ("sym", "num", "list") or (
            content.free <= INDEX_LETTERS and not context.notation.strict and content.op != "neg"
        )
        if context.decide(likely, f"a superscript in brackets on {name} is a label", "", content.op == "add"):
            parts = subscripts(context, "", content, 1)
            pattern = ",".join([part if isinstance(part, str) else SLOT for part in parts])
            return f"^{{{sup.name[0]}{pattern}{sup.name[1]}}}", [
                part for part in parts if isinstance(part, Term)
            ]
    elif (
        sub is not EMPTY
        and sup.free
        and sup.free <= {"n", "k", "t", "l", "m"}
        and not context.notation.strict
    ):
        if context.decide(False, f"the superscript of {name} is an index", ""):
            return f"^{{{SLOT}}}", [context.read(sup)]
    return "", []


def _is_binomial(context: Context, sub: Term, sup: Term) -> bool:
    if sub is EMPTY or sup.op in ("empty", "label", "neg") or sup.name in _TRANSPOSES | {"T"}:
        return False
    if (sub.op == sup.op == "num" and float(sub.name) < float(sup.name)) or sub.name in ("0", "i", "j"):
        return False
    return context.decide(
        "C" not in context.notation.matrices, "C with two scripts is a binomial coefficient", ""
    )


def averaged(context: Context, brackets: Term, sub: Term = EMPTY) -> Term | None:
    """Angle brackets round one term are an expectation."""
    if brackets.args[0].op == "list":
        return None
    value, below = context.read(brackets.args[0]), None if sub is EMPTY else context.read(sub)
    use = Use(r"\langle", "langle", value, below, None, (value,), "", False, brackets.start, brackets.end)
    return probability.meaning(use, context.notation)


def _norm(context: Context, term: Term) -> Term:
    base, sub, _ = term.args
    value = context.read(base)
    name = "F" if plain(sub.name) in ("F", "Fro", "fro") else ""
    if not name and sub.op != "num" and sub.name not in ("p", "q", r"\infty"):
        raise fault(sub, "this norm is not understood")
    return Term(
        "norm", value.args[:1] if name else (value.args[0], context.read(sub)), name, term.start, sub.end
    )


def _scripted(context: Context, term: Term, value: Term) -> Term:
    """Scripts on what is not a plain symbol."""
    sub = term.args[1]
    if term.name:
        value = _primed(context, term, value)
    if sub.op == "label" and sub.name == "+":
        value = Term("fn", (value, num(0)), "max", value.start, term.end)
    elif sub is not EMPTY:
        parts = subscripts(context, "", sub)
        if value.op == "num":
            value = _in_base(term, value, parts)
        elif all(isinstance(part, Term) for part in parts):
            value = Term(
                "index",
                (value, *[part for part in parts if isinstance(part, Term)]),
                "",
                value.start,
                sub.end,
            )
            if (
                term.args[0].name == "()"
                and len(parts) == 1
                and context.notation.strict
                and not value.args[0].free & context.notation.matrices
            ):
                context.note("a subscript on brackets is a rising factorial")
                value = placed(value, "fn", *value.args, name="rf")
        else:
            raise fault(sub, "this subscript is not understood")
    return raised(context, term, value)


def _in_base(term: Term, value: Term, parts: list[Term | str]) -> Term:
    """`0_n` and `1_n` are vectors; `101_2` is five."""
    sub = term.args[1]
    if value.name in ("0", "1") and sub.op != "num" and all(isinstance(part, Term) for part in parts):
        sizes = [
            size
            for part in parts
            if isinstance(part, Term)
            for size in (part.args if part.name == "times" else (part,))
        ]
        return placed(term, "zeros" if value.name == "0" else "ones", *sizes)
    try:
        return placed(term, "num", name=str(int(value.name, int(sub.name))))
    except ValueError:
        raise fault(sub, "this subscript on a number is not understood") from None


def _primed(context: Context, term: Term, value: Term) -> Term:
    if term.name == "'" and (value.free & context.notation.matrices or value.op == "matrix"):
        return Term("transpose", (value,), "", value.start, term.end)
    calls = [part for part in walk(value) if part.op in ("call", "fn")]
    arguments = Term("tuple", tuple([call.args[-1] for call in calls]))
    has_variable = arguments.free or any(name in value.free for name in _USUAL_VARIABLES[:2])
    variable = (
        likely_variable(context, arguments if arguments.free else value, "a prime is a derivative")
        if has_variable
        else None
    )
    return Term(
        "derivative",
        (variable or Term("sym", (), "x"), value, num(len(term.name))),
        "d",
        value.start,
        term.end,
    )


def raised(context: Context, term: Term, value: Term) -> Term:
    """`value` under the superscript of `term`."""
    sup = term.args[2]
    if sup is EMPTY:
        return moved(value, value, term)
    op, name = "pow", ""
    arguments: tuple[Term, ...] = (value,)
    if sup.op == "label":
        if sup.name == r"\circ":
            op, arguments = "mul", (value, Term("div", (const("pi"), num(180))))
        elif sup.name in ("*", r"\ast"):
            op, name = ("adjoint", "") if value.free & context.notation.matrices else ("fn", "conjugate")
        elif sup.name == "+" and value.op != "set":
            op, name, arguments = "fn", "max", (value, num(0))
        else:
            raise fault(sup, "this superscript is not understood")
    elif _transposes(context, value, sup):
        op = "transpose"
    elif sup.op == "neg" and _transposes(context, value, sup.args[0]):
        arguments = (placed(value, "transpose", value), Term("neg", (ONE,)))
    elif sup.name in (r"\dagger", r"\mathrm{H}") or (
        sup.name == "H" and value.free & context.notation.matrices
    ):
        op = "adjoint"
    elif sup.op == "accent" and sup.name in _FACTORIAL_POWERS and value.op != "const":
        op, name, arguments = "fn", _FACTORIAL_POWERS[sup.name], (value, context.read(sup.args[0]))
    else:
        arguments = (value, context.read(sup))
    return Term(op, arguments, name, value.start, term.end)


def _transposes(context: Context, value: Term, sup: Term) -> bool:
    if sup.op != "sym" or sup.name not in ("T", "t"):
        return plain_name(sup) in _TRANSPOSES
    is_matrix = value.op == "matrix" or bool(value.free & context.notation.matrices)
    if not value.free and not is_matrix and value.op != "tuple":
        return False
    is_number = (
        context.is_value(sup.name)
        or sup.name in context.survey.bound
        or (sup.name == "T" and "T" in context.survey.subscripts)
    )
    if sup.name == "t" and not is_matrix:
        return False
    return context.decide(is_matrix or not is_number, "", f"{sup.name} is an exponent, not a transpose")


def evaluated(context: Context, term: Term, body: Term) -> Term:
    """`[F]_a^b`, or a bar with such scripts after F."""
    _, sub, sup = term.args
    start = min(body.start, term.start)
    if sup is EMPTY:
        conditions = sub.args if sub.op == "list" else (sub,)
        for condition in conditions:
            if condition.op == "eq":
                variables, values = [context.read(side) for side in condition.args]
            elif len(conditions) == 1 and (
                variable := likely_variable(context, body, "the bar evaluates", sub.free)
            ):
                variables, values = variable, context.read(sub)
            else:
                raise fault(sub, "it is not clear which variable takes this value")
            pairs = (
                zip(variables.args, values.args, strict=False)
                if variables.op == values.op == "tuple"
                else [(variables, values)]
            )
            for variable, value in pairs:
                if variable.op not in ("sym", "index") or value.op == "tuple":
                    raise fault(sub, "it is not clear which variable takes this value")
                body = Term("at", (variable, body, value), "", start, term.end)
        return body
    if sub is EMPTY:
        raise fault(term, "the lower limit is missing")
    named = [context.read(limit.args[0]) for limit in (sub, sup) if limit.op == "eq"]
    lower, upper = [context.read(limit.args[1] if limit.op == "eq" else limit) for limit in (sub, sup)]
    found = (
        named[0] if named else likely_variable(context, body, "the limits are taken", lower.free | upper.free)
    )
    return Term("between", (found or Term("sym", (), "x"), body, lower, upper), "", start, term.end)
