"""Terms as LaTeX that GitHub and MathML converters render, and that reads back as the same term."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from itertools import pairwise

from verify.core.terms import ONE, RELATIONS, Term
from verify.functions import FUNCTIONS
from verify.latex.probability import family_latex
from verify.latex.vocabulary import MATRIX_WORDS, SLOT

# How tightly printed text holds together. An operator such as a sum is a factor that is open to the right.
_LOGIC, _RELATION, _SUM, _OPERATOR, _PRODUCT, _POWER, _ATOM = range(7)
Printed = tuple[str, int]

# GitHub refuses \operatorname, so any other function is written with \mathrm.
_COMMANDS = frozenset(
    [
        "sin",
        "cos",
        "tan",
        "cot",
        "sec",
        "csc",
        "sinh",
        "cosh",
        "tanh",
        "coth",
        "arcsin",
        "arccos",
        "arctan",
        "exp",
        "log",
        "arg",
        "max",
        "min",
        "gcd",
    ]
)
_CONSTANTS = {"pi": r"\pi", "inf": r"\infty", "euler_gamma": r"\gamma"}
_SIGNS = {"neg": "-", "pm": r"\pm ", "mp": r"\mp "}
_INFIX = {
    **{op: (sign, _RELATION) for op, sign in {"eq": "=", "lt": "<", "gt": ">"}.items()},
    **{op: ("\\" + op, _RELATION) for op in ("ne", "le", "ge", "approx", "propto", "in", "sim")},
    "or": (r"\text{ or }", _LOGIC),
    "union": (r"\cup", _SUM),
    "intersection": (r"\cap", _SUM),
    "setminus": (r"\setminus", _SUM),
    "cross": (r"\times", _OPERATOR),
    "kron": (r"\otimes", _OPERATOR),
    "hadamard": (r"\odot", _OPERATOR),
}
_WORDS = {
    **{op: rf"\mathrm{{{op}}}" for op in MATRIX_WORDS.values()},
    "trace": r"\mathrm{tr}",
    "det": r"\det",
    "cov": r"\mathrm{Cov}",
    "corr": r"\mathrm{Corr}",
    "entropy": r"\mathrm{H}",
}
_OVER = {
    "sum_over": r"\sum",
    "prod_over": r"\prod",
    "max_over": r"\max",
    "min_over": r"\min",
    "argmax": r"\arg\max",
    "argmin": r"\arg\min",
    "gradient": r"\nabla",
    "hessian": r"\nabla^{2}",
}
_TALL = re.compile(r"\\(?:frac|sum|prod|int|binom|begin|left)")


def to_latex(term: Term) -> str:
    return _print(term)[0]


def _print(term: Term) -> Printed:
    if term.op in _INFIX:
        sign, level = _INFIX[term.op]
        sign = r"\oslash" if term.name == "divide" else sign
        operands = term.args[:2] if term.op in RELATIONS else term.args
        return f" {sign} ".join([_at_least(level + 1, operand) for operand in operands]), level
    if term.op in _WORDS:
        return _WORDS[term.op] + _bracketed(_listed(term.args)), _POWER
    return _PRINTERS.get(term.op, _unknown)(term)


def _bracketed(text: str, left: str = "(", right: str = ")") -> str:
    if _TALL.search(text):
        return rf"\left{left}{' ' * left[-1].isalpha()}{text}\right{right}"
    return f"{left}{' ' * left[-1].isalpha()}{text}{right}"


def _at_least(level: int, term: Term) -> str:
    text, own = _print(term)
    return text if own >= level else _bracketed(text)


def _listed(terms: Iterable[Term]) -> str:
    return ", ".join(map(to_latex, terms))


def _unknown(term: Term) -> Printed:
    word = (term.name or term.op).replace("_", r"\_")
    return rf"\mathrm{{{word}}}" + (_bracketed(_listed(term.args)) if term.args else ""), _POWER


def _symbol(term: Term) -> Printed:
    return term.name, _POWER if "^" in term.name or "'" in term.name or " " in term.name else _ATOM


def _subscript(term: Term) -> str:
    """Brackets keep a product from being read as two subscripts."""
    text = to_latex(term)
    return (
        text
        if term.op != "mul" or term.args[0].op == "num"
        else text.replace(" ", r" \cdot ", 1)
        if all(arg.op == "sym" for arg in term.args) and not term.name
        else text
    )


def _index(term: Term) -> Printed:
    base, *indices = term.args
    texts = [_subscript(index) for index in indices]
    if base.op != "sym":
        return (
            f"{_at_least(_ATOM, base) if base.op != 'index' else _bracketed(to_latex(base))}_{{{','.join(texts)}}}",
            _ATOM,
        )
    first, *rest = base.name.split(SLOT)
    if len(rest) > len(texts):
        first, rest = base.name, []
    own, slotted = texts[: len(texts) - len(rest)], texts[len(texts) - len(rest) :]
    name = first + "".join([text + after for text, after in zip(slotted, rest, strict=True)])
    if own:
        name = (f"{{{name}}}" if "_" in name else name) + f"_{{{','.join(own)}}}"
    return name, _POWER if "^" in name else _ATOM


def _signed(term: Term) -> Printed:
    return _SIGNS[term.op] + _at_least(_OPERATOR, term.args[0]), _SUM


def _add(term: Term) -> Printed:
    pieces = []
    for place, addend in enumerate(term.args):
        sign, operand = (_SIGNS[addend.op].strip(), addend.args[0]) if addend.op in _SIGNS else ("+", addend)
        text, level = _print(operand)
        # An operator would reach over later terms that have its variable.
        reaches = (
            level == _OPERATOR and place + 1 < len(term.args) and _binds(operand) & term.args[place + 1].free
        )
        text = _bracketed(text) if level < _OPERATOR or reaches else text
        pieces.append(f"{sign} {text}" if place else text if sign == "+" else _SIGNS[addend.op] + text)
    return " ".join(pieces), _SUM


def _binds(term: Term) -> frozenset[str]:
    while term.op == "mul":
        term = term.args[-1]
    return term.args[0].free if term.args else frozenset()


def _mul(term: Term) -> Printed:
    text, level = "", _PRODUCT
    for place, factor in enumerate(term.args):
        piece, level = _print(factor)
        is_nested = factor.op == "mul" and (factor.name or not term.name)
        if is_nested or level < (
            _OPERATOR if place + 1 == len(term.args) and factor.op not in _INFIX else _PRODUCT
        ):
            piece, level = _bracketed(piece), _PRODUCT
        if text:
            before = term.args[place - 1]
            if term.name in ("cdot", "times"):
                text += f" \\{term.name} "
            elif piece[0].isdigit() or (before.op == "num" and re.match(r"\\frac\{\d", piece)):
                text += r" \cdot "
            elif (
                piece.startswith(("(", r"\left(", r"\mathrm")) and before.op not in ("num", "add")
            ) or before.name in ("d", r"\Delta"):
                text += r"\,"
            else:
                text += " "
        text += piece
    return text, min(level, _PRODUCT)


def _power(term: Term) -> Printed:
    base, exponent = term.args
    if base.op == "fn" and exponent.op == "num" and _word(base.name) and len(base.args) == 1:
        return f"{_word(base.name)}^{{{exponent.name}}}{_bracketed(to_latex(base.args[0]))}", _POWER
    return f"{_at_least(_ATOM, base)}^{{{to_latex(exponent)}}}", _POWER


def _word(name: str) -> str:
    row = FUNCTIONS.get(name)
    if row and row.shape:
        return ""
    word = row.words[0] if row else name
    return "\\" + word if word in _COMMANDS else rf"\mathrm{{{word}}}"


def _function(term: Term) -> Printed:
    name, arguments = term.name, term.args
    if name == "log" and len(arguments) == 2:
        return rf"\log_{{{to_latex(arguments[1])}}}{_bracketed(to_latex(arguments[0]))}", _POWER
    if word := _word(name):
        return word + _bracketed(_listed(arguments)), _POWER
    shape = FUNCTIONS[name].shape.replace("|#1|", r"\lvert #1 \rvert")
    shape = re.sub(r"\\operatorname\b", r"\\mathrm", shape).replace("{#1}^", "#1^")
    if fenced := re.fullmatch(r"(\\l\w+) #1 (\\r\w+)", shape):
        return _bracketed(to_latex(arguments[0]), fenced[1], " " * 0 + fenced[2]), _ATOM
    head, bracket, _ = shape.partition("(#")
    if head.endswith("^{"):
        head, bracket = shape[: shape.rindex("(#")], "("
    used = head.count("#")
    is_postfix = head[0] == "#"

    def fill(match: re.Match[str]) -> str:
        argument = arguments[int(match[1]) - 1]
        is_bare = is_postfix and head[match.start() - 1] != "{"
        return _at_least(_ATOM, argument) if is_bare else to_latex(argument)

    text = re.sub(r"#(\d)", fill, head) + (_bracketed(_listed(arguments[used:])) if arguments[used:] else "")
    return text, _SUM if name == "mod" else _POWER if is_postfix or bracket or arguments[used:] else _ATOM


def _call(term: Term) -> Printed:
    function, *arguments = term.args
    if SLOT in function.name:
        return function.name.replace(SLOT, _listed(arguments)), _ATOM
    head = to_latex(function) if function.op in ("sym", "index", "prime") else _bracketed(to_latex(function))
    return head + _bracketed(_listed(arguments)), _ATOM


def _prime(term: Term) -> Printed:
    function, order = term.args
    mark = "'" * int(order.name) if order.name in ("1", "2", "3") else f"^{{({to_latex(order)})}}"
    return _at_least(_ATOM, function) + mark, _POWER


def _cases(term: Term) -> Printed:
    rows = [
        f"{to_latex(value)} & {to_latex(condition)}"
        for value, condition in zip(term.args[::2], term.args[1::2], strict=True)
    ]
    return _environment("cases", rows), _PRODUCT


def _environment(name: str, rows: list[str]) -> str:
    return rf"\begin{{{name}}} " + r" \\ ".join(rows) + rf" \end{{{name}}}"


def _operator(head: str, body: Term) -> Printed:
    """A product that ends in factors without the variable goes in brackets, to show how far the operator reaches."""
    is_open = (
        body.op == "mul"
        and (body.name != "" or body.args[-1].op in _PRINTS_OPEN)
        and not head.startswith((r"\sum", r"\lim"))
    )
    text = _at_least(_ATOM if is_open or body.op in _INFIX else _OPERATOR, body)
    return f"{head} {text}", _OPERATOR


_PRINTS_OPEN = frozenset({"sum", "prod", "limit", *_OVER})


def _ranged(term: Term) -> Printed:
    variable, body, lower, upper = term.args
    return _operator(rf"\{term.op}_{{{to_latex(variable)}={to_latex(lower)}}}^{{{to_latex(upper)}}}", body)


def _over(term: Term) -> Printed:
    variable, body, *place = term.args
    below = r" \in ".join(map(to_latex, (variable, *place)))
    if term.op in ("gradient", "hessian"):
        return f"{_OVER[term.op]}_{{{below}}} {_at_least(_POWER, body)}", _OPERATOR
    return _operator(f"{_OVER[term.op]}_{{{below}}}", body)


def _integral(term: Term) -> Printed:
    variable, body, *limits = term.args
    scripts = "".join([f"{sign}{{{to_latex(limit)}}}" for sign, limit in zip("_^", limits, strict=False)])
    return rf"\int{scripts} {_at_least(_OPERATOR, body)} \, \mathrm{{d}}{to_latex(variable)}", _OPERATOR


def _limit(term: Term) -> Printed:
    variable, body, point = term.args
    target = f"{_at_least(_ATOM, point)}^{{{term.name}}}" if term.name else to_latex(point)
    return _operator(rf"\lim_{{{to_latex(variable)} \to {target}}}", body)


def _evaluation(term: Term) -> Printed:
    variable, body, *limits = map(to_latex, term.args)
    if term.op == "at":
        return rf"\left. {body} \right\rvert_{{{variable}={limits[0]}}}", _SUM
    return rf"\left[{body}\right]_{{{variable}={limits[0]}}}^{{{limits[1]}}}", _POWER


def _derivative(term: Term) -> Printed:
    variable, body, order = term.args
    d = r"\partial " if term.name == "partial" else r"\mathrm{d}"
    power = "" if order == ONE else f"^{{{to_latex(order)}}}"
    top, bottom = d.strip() + power, f"{d}{_at_least(_ATOM, variable)}{power}"
    if body.op in ("sym", "index"):
        return rf"\frac{{{top} {to_latex(body)}}}{{{bottom}}}", _PRODUCT
    return rf"\frac{{{top}}}{{{bottom}}} {_at_least(_POWER, body)}", _OPERATOR


def _sized(letter: str) -> Callable[[Term], Printed]:
    def printer(term: Term) -> Printed:
        sizes = r" \times ".join([_at_least(_POWER, size) for size in term.args])
        return letter + (f"_{{{sizes}}}" if sizes else ""), _ATOM

    return printer


def _norm(term: Term) -> Printed:
    order = term.name or _listed(term.args[1:])
    return _bracketed(to_latex(term.args[0]), r"\lVert", r"\rVert") + (
        f"_{{{order}}}" if order else ""
    ), _ATOM


def _bare(term: Term) -> str:
    """A tuple without its brackets, as the arguments of `p(a, b | c)` are written."""
    if term.op == "tuple":
        return _listed(term.args)
    if term.op == "given":
        return {";": "; ", "||": r" \parallel "}.get(term.name, r" \mid ").join(map(_bare, term.args))
    return to_latex(term)


def _moment(head: str, left: str, right: str) -> Callable[[Term], Printed]:
    def printer(term: Term) -> Printed:
        below = f"_{{{_bare(term.args[1])}}}" if len(term.args) > 1 else ""
        return head + below + _bracketed(_bare(term.args[0]), left, right), _ATOM

    return printer


def _distribution(term: Term, point: str = "") -> Printed:
    return family_latex(term.name) + _bracketed(point + _listed(term.args)), _POWER


def _conjunction(term: Term) -> Printed:
    steps = term.args
    is_chain = all(step.op in RELATIONS and step.op in _INFIX for step in steps)
    if is_chain and all(a.args[1] == b.args[0] for a, b in pairwise(steps)):
        rest = [f" {_INFIX[step.op][0]} {_at_least(_SUM, step.args[1])}" for step in steps[1:]]
        return to_latex(steps[0]) + "".join(rest), _RELATION
    return r" \text{ and } ".join([_at_least(_RELATION, step) for step in steps]), _LOGIC


def _negation(term: Term) -> Printed:
    fact = term.args[0]
    if fact.op == "in":
        return rf"{to_latex(fact.args[0])} \notin {to_latex(fact.args[1])}", _RELATION
    return r"\neg " + _at_least(_ATOM, fact), _RELATION


def _property(term: Term) -> Printed:
    words = {"iid": "i.i.d."}.get(term.name, term.name.replace("_", " "))
    return rf"{', '.join(map(_bare, term.args))} \text{{ {words}}}", _RELATION


def _formal(term: Term) -> Printed:
    def fill(slot: re.Match[str]) -> str:
        argument = term.args[int(slot[2]) - 1]
        return _bare(argument) if slot[1] == "#" else _at_least(_PRODUCT, argument)

    return re.sub(r"(?<!\\)([#@])(\d)", fill, term.name), _OPERATOR if "@" in term.name else _POWER


def _space(term: Term) -> Printed:
    sizes = r" \times ".join([_at_least(_PRODUCT, size) for size in term.args[1:]])
    return f"{to_latex(term.args[0])}^{{{sizes}}}", _POWER


_PRINTERS: dict[str, Callable[[Term], Printed]] = {
    **dict.fromkeys(_SIGNS, _signed),
    **dict.fromkeys(_OVER, _over),
    **dict.fromkeys(("sum", "prod"), _ranged),
    **dict.fromkeys(("integral", "integral_over", "antiderivative"), _integral),
    **dict.fromkeys(("between", "at"), _evaluation),
    "num": lambda term: (term.name, _ATOM),
    "sym": _symbol,
    "const": lambda term: (_CONSTANTS.get(term.name, term.name), _ATOM),
    "index": _index,
    "add": _add,
    "mul": _mul,
    "div": lambda term: (rf"\frac{{{to_latex(term.args[0])}}}{{{to_latex(term.args[1])}}}", _PRODUCT),
    "pow": _power,
    "fn": _function,
    "call": _call,
    "prime": _prime,
    "cases": _cases,
    "indicator": lambda term: (r"\mathbb{1}" + _bracketed(to_latex(term.args[0]), "[", "]"), _ATOM),
    "tuple": lambda term: (_bracketed(_listed(term.args)), _ATOM),
    "finite_set": lambda term: (_bracketed(_listed(term.args), r"\lbrace", r"\rbrace"), _ATOM),
    "order": lambda term: (term.name + _bracketed(_listed(term.args)), _ATOM),
    "dots": lambda _term: (r"\dots", _ATOM),
    "limit": _limit,
    "derivative": _derivative,
    "differential": lambda term: (r"\mathrm{d}" + _at_least(_ATOM, term.args[0]), _PRODUCT),
    "matrix": lambda term: (
        _environment("bmatrix", [" & ".join(map(to_latex, row.args)) for row in term.args]),
        _ATOM,
    ),
    "identity": _sized("I"),
    "zeros": _sized(r"\mathbf{0}"),
    "ones": _sized(r"\mathbf{1}"),
    "transpose": lambda term: (_at_least(_ATOM, term.args[0]) + r"^{\top}", _POWER),
    "adjoint": lambda term: (_at_least(_ATOM, term.args[0]) + r"^{\dagger}", _POWER),
    "norm": _norm,
    "inner": lambda term: (_bracketed(_listed(term.args), r"\langle", r"\rangle"), _ATOM),
    "given": lambda term: (_bare(term), _RELATION),
    "expect": _moment(r"\mathbb{E}", "[", "]"),
    "var": _moment(r"\mathrm{Var}", "(", ")"),
    "prob": lambda term: (to_latex(term.args[0]) + _bracketed(_bare(term.args[1])), _ATOM),
    "kl": lambda term: (r"\mathrm{KL}" + _bracketed(r" \parallel ".join(map(to_latex, term.args))), _ATOM),
    "mutual_information": lambda term: (r"\mathrm{I}" + _bracketed("; ".join(map(_bare, term.args))), _ATOM),
    "distribution": _distribution,
    "density": lambda term: _distribution(term.args[0], _bare(term.args[1]) + "; "),
    "congruent": lambda term: (r"{} \equiv {} \pmod{{{}}}".format(*map(to_latex, term.args)), _RELATION),
    "and": _conjunction,
    "not": _negation,
    "true": lambda _term: (r"\text{otherwise}", _ATOM),
    "property": _property,
    "set": lambda term: (rf"\mathbb{{{term.name}}}", _ATOM),
    "space": _space,
    "formal": _formal,
    "interval": lambda term: (_bracketed(_listed(term.args), *term.name), _ATOM),
}
