"""Products: implicit ones, slashes, and functions without brackets."""

from __future__ import annotations

from collections.abc import Sequence
from math import gcd

from verify.core.terms import TWO, Term, num
from verify.functions import BY_WORD
from verify.latex import probability
from verify.latex.calls import applied, arguments, chance, composed, differentiated
from verify.latex.context import Context
from verify.latex.ellipses import folded
from verify.latex.items import BINDING, INTEGRAL_SIGNS, derivative_parts, is_prefix, prepared
from verify.latex.names import INDEX_LETTERS
from verify.latex.operators import big_operator, derivative, integral, nabla
from verify.latex.powers import evaluated, finish
from verify.latex.survey import is_argument_list, plain_name
from verify.latex.syntax import (
    EMPTY,
    core,
    fault,
    is_bracket,
    is_sign,
    items_of,
    moved,
    placed,
    scripts,
    spanning,
)
from verify.latex.units import measured
from verify.latex.vocabulary import MATRIX_WORDS

_UNARY = {"-": "neg", "pm": "pm", "mp": "mp", "+": ""}
_BINARY = {"kron": "kron", "hadamard": "hadamard", "circ": "hadamard"}
_LOGARITHMS = {"lg": 10, "lb": 2, "ld": 2}
_COEFFICIENTS = frozenset({"k", "m", "n", r"\omega"})
_TRIGONOMETRIC = frozenset({"sin", "cos", "tan", "cot", "sec", "csc"})


def sequence(context: Context, term: Term) -> Term:
    items = measured(context, prepared(context, items_of(term)))
    for place in range(len(items) - 1, 0, -1):
        if core(items[place]).op == "bar":
            body = evaluated(
                context, items[place], context.read(spanning("sequence", _trimmed(items[:place])))
            )
            items = [placed(body, "read", body), *items[place + 1 :]]
            break
    return _mixed_number(context, items) or moved(_Product(context, items).whole(), term)


def _trimmed(items: Sequence[Term]) -> Sequence[Term]:
    return items[:-1] if is_sign(items[-1], "space") else items


def _mixed_number(context: Context, items: Sequence[Term]) -> Term | None:
    if len(items) != 2 or items[0].op != "num" or items[1].op != "frac":
        return None
    digits = [part.name for part in (items[0], *items[1].args) if part.op == "num" and part.name.isdigit()]
    if len(digits) < 3 or not int(digits[1]) < int(digits[2]) or gcd(int(digits[1]), int(digits[2])) > 1:
        return None
    if context.decide(
        True,
        "a whole number before a fraction is a mixed number",
        "a whole number before a fraction multiplies it",
        True,
    ):
        return spanning("add", (items[0], context.read(items[1])))
    return None


def _product(factors: Sequence[Term], name: str = "") -> Term:
    if len(factors) == 1:
        return factors[0]
    return Term("mul", tuple(factors), name, factors[0].start, factors[-1].end)


class _Product:
    """Reads the items from left to right."""

    def __init__(self, context: Context, items: Sequence[Term]) -> None:
        self.context = context
        self.items = items
        self.place = 0

    @property
    def next(self) -> Term:
        return self.items[self.place] if self.place < len(self.items) else EMPTY

    def take(self) -> Term:
        if self.place == len(self.items):
            raise fault(self.items[-1], "something is missing after this")
        self.place += 1
        return self.items[self.place - 1]

    def skip_space(self) -> None:
        while is_sign(self.next, "space"):
            self.place += 1

    def whole(self) -> Term:
        """Runs of neighbours, joined by signs. A cross binds more tightly than a dot."""
        context = self.context
        dotted: list[Term] = []
        crossed = [self.run()]
        depth = context.depth
        while self.next is not EMPTY:
            sign = self.take()
            if sign.name == "times":
                crossed.append(self.run())
            elif sign.name in ("cdot", "*"):
                right = self.run()
                if sign.name == "*" and _is_convolution(crossed[-1], right):
                    raise fault(sign, "a convolution is not understood")
                dotted.append(_product(crossed, "times"))
                crossed = [right]
            elif sign.name == "mod":
                context.descend(sign)
                left = _product([*dotted, _product(crossed, "times")], "cdot")
                dotted, crossed = [], [spanning("fn", (left, self.run()), "mod")]
            elif sign.name in _BINARY:
                context.descend(sign)
                crossed[-1] = spanning(_BINARY[sign.name], (crossed[-1], self.run()))
                if sign.name == "circ" and not crossed[-1].free & context.notation.matrices:
                    raise fault(sign, "a composition without an argument is not understood")
            else:
                raise fault(sign, "this sign is not expected here")
        context.depth = depth
        product = _product([*dotted, _product(crossed, "times")], "cdot")
        return folded(context, product) if any(item.op == "dots" for item in self.items) else product

    def run(self) -> Term:
        """Neighbours with no sign between them, and the slashes among them."""
        self.skip_space()
        factors = [self.signed_factor()]
        while (item := self.next) is not EMPTY:
            if item.op != "sign":
                self.check_neighbours(item)
                factors.append(self.factor())
            elif item.name == "space":
                self.place += 1
            elif item.name == "/":
                self.context.descend(self.take())
                factors = [_quotient(_product(factors), self.divisor(factors))]
            else:
                break
        return _product(factors)

    def check_neighbours(self, item: Term) -> None:
        before = self.items[self.place - 1]
        if core(item).op == "num" and (
            before.op == "num"
            or (
                item.op == "num"
                and before.op == "script"
                and before.args[2].op == "num"
                and before.args[2].end == item.start
            )
        ):
            raise fault(
                item,
                "two numbers stand side by side"
                if before.op == "num"
                else "only the first digit is in the exponent",
            )

    def divisor(self, dividend: list[Term]) -> Term:
        """`1/2\\pi` is mostly 1/(2π), but `1/2 (a + b)` is half of a + b."""
        self.skip_space()
        factors = [self.signed_factor()]
        while (item := self.next).op not in ("empty", "sign", "differential", "dots") and not is_prefix(item):
            if len(factors) == 1:
                numbers = dividend[-1].op == factors[0].op == "num"
                touching = item.start == factors[0].end or self.items[self.place - 1].name[:1] == "\\"
                likely = (
                    touching
                    and not (numbers and (is_bracket(item) or item.op == "script"))
                    and not (is_bracket(self.items[self.place - 1]) and not is_bracket(item))
                )
                if not self.context.decide(
                    likely,
                    "a slash divides by all the factors after it",
                    "a slash divides by the next factor alone",
                    True,
                ):
                    break
            factors.append(self.factor())
        return _product(factors)

    def signed_factor(self) -> Term:
        if self.next.op != "sign" or self.next.name not in _UNARY:
            return self.factor()
        sign = self.take()
        self.context.descend(sign)
        value, op = self.signed_factor(), _UNARY[sign.name]
        return Term(op, (value,), "", sign.start, value.end) if op else value

    def factor(self) -> Term:
        context, item = self.context, self.take()
        base = core(item)
        if base.op == "operator" or (item.op == "frac" and derivative_parts(item)):
            depth = context.descend(item)
            value = self.operation(item, base.name)
            context.depth = depth
            return Term(value.op, value.args, value.name, item.start, self.items[self.place - 1].end)
        bracket = self.bracket(spaced=base.name.startswith("\\m"))
        if bracket is not None:
            if (
                base.op == "group"
                and base.name == "()"
                and item is base
                and is_argument_list(core(bracket).args[0])
            ):
                called = composed(base, arguments(context, bracket), context)
                called = called and moved(called, item, bracket)
            else:
                called = applied(context, item, bracket)
            if called is not None:
                self.skip_space()
                self.place += 1
                return called
        elif base.name in probability.OPERATORS and self.next is not EMPTY:
            self.skip_space()
            operand = self.operand("E")
            if value_ := chance(context, item, None, (operand,)):
                return moved(value_, item, operand)
            raise fault(item, "this is not understood")
        return context.read(item)

    def bracket(self, spaced: bool) -> Term | None:
        """The bracket that comes next. Space may stand before it only where the name is surely a function."""
        place = self.place + (spaced and is_sign(self.next, "space"))
        return self.items[place] if place < len(self.items) and is_bracket(self.items[place]) else None

    def operation(self, item: Term, name: str) -> Term:
        context, items = self.context, self.items
        sub = scripts(item)[1]
        if item.op == "frac":
            value, self.place = derivative(context, items, self.place - 1)
        elif name in INTEGRAL_SIGNS:
            value, self.place = integral(context, items, self.place - 1)
        elif name in ("nabla", "partial"):
            value, self.place = nabla(context, items, self.place - 1)
        elif name in BINDING and (sub is not EMPTY or name not in ("max", "min")):
            value, self.place = big_operator(context, items, self.place - 1)
        else:
            value = self.function(item, name)
        return value

    def function(self, item: Term, word: str) -> Term:
        """A function that has a name, with or without brackets."""
        context, bracket = self.context, self.next
        if item.op == "postfix":
            raise fault(item, "this function has no argument")
        if is_bracket(bracket) or core(bracket).name == "{}":
            self.place += 1
            content = core(bracket).args[0]
            if content.op != "list" and self.goes_on(word, bracket):
                self.place -= 1
                return _function(context, item, word, (self.operand(word, bracketed=True),))
            inside = (
                bracket.op != "group"
                and word in ("log", "ln", "lg")
                and content.op not in ("sym", "num")
                or bracket.op == "postfix"
                and word in ("log", "ln")
            )
            if bracket.op != "group" and (word in _TRIGONOMETRIC or word in ("log", "ln", "lg")):
                inside = context.decide(
                    inside,
                    f"a power after the brackets of {word} is inside it",
                    f"a power after the brackets of {word} is outside it",
                    content.op != "sym",
                )
            if inside or (
                bracket.op == "script"
                and bracket.args[2].name in ("T", r"\top", r"\mathrm{T}")
                and word in ("tr", "det")
            ):
                return _function(context, item, word, (context.read(bracket),))
            values = arguments(context, bracket)
            if len(values) == 1:
                values = (moved(values[0], core(bracket).args[0]),)
            return finish(
                context, bracket, moved(_function(context, item, word, values), item, core(bracket))
            )
        return _function(context, item, word, (self.operand(word),))

    def goes_on(self, word: str, bracket: Term) -> bool:
        """Whether the argument goes on after its brackets, as in `\\cos(n + 1)\\theta`."""
        content, following = core(bracket).args[0], self.next
        if (
            word not in _TRIGONOMETRIC
            or content.op != "add"
            or following.op != "sym"
            or following.name == "d"
        ):
            return False
        likely = content.free <= INDEX_LETTERS - {"t", "s", "r"} and following.name not in content.free
        return self.context.decide(likely, f"the argument of {word} goes on after its brackets", "", likely)

    def operand(self, word: str, bracketed: bool = False) -> Term:
        """An argument without brackets: `\\sin 2x`, `\\log p(x)`, `\\cos n\\pi t`."""
        context = self.context
        first = self.next
        factors = [self.signed_factor()]
        while (item := self.next) is not EMPTY:
            if is_sign(item, "/"):
                divisor = self.items[self.place + 1]
                likely = divisor.op == "num" and any(factor.name == "pi" for factor in factors)
                if is_prefix(divisor) or not context.decide(
                    likely,
                    f"the argument of {word} takes in the slash",
                    f"the argument of {word} ends at the slash",
                    divisor.op == "num",
                ):
                    break
                self.place += 1
                factors = [_quotient(_product(factors), self.factor())]
                continue
            if (
                item.op in ("sign", "differential", "dots")
                or is_prefix(item)
                or core(first).op == "operator"
                or (item.op == "frac" and derivative_parts(item))
            ):
                break
            is_coefficient = (
                not any(factor.free - _COEFFICIENTS for factor in factors)
                and item.op == "sym"
                or not any(factor.free for factor in factors)
            )
            if not (
                bracketed
                or (
                    is_coefficient
                    and (word in _TRIGONOMETRIC or item.op == "sym")
                    and word not in ("log", "ln")
                )
            ):
                likely = self.belongs(item, factors) or (is_coefficient and word != "ln" and word != "log")
                if not context.decide(
                    likely,
                    f"the argument of {word} takes in the factors after it",
                    f"the argument of {word} ends before the next factor",
                    not likely or is_coefficient,
                ):
                    break
            factors.append(self.factor())
        return _product(factors)

    def belongs(self, item: Term, factors: list[Term]) -> bool:
        """Whether an item looks like more of an argument, and not like a factor after the function."""
        name = plain_name(core(item))
        is_call = self.place + 1 < len(self.items) and is_bracket(self.items[self.place + 1])
        if factors[-1].op in ("prob", "call", "density"):
            return is_call
        if is_bracket(item):
            return factors[-1].name in ("pi", r"\omega", "k", "n", "2") and not (factors[-1].free & item.free)
        if (
            not name
            or is_call
            or name in ("e", "d")
            or name.startswith((r"\hat", r"\vec", r"\math"))
            or item.name.startswith("'")
        ):
            return False
        return (
            not any(factor.op == "sym" and factor.name == name for factor in factors)
            and factors[-1].op != "fn"
        )


def _quotient(dividend: Term, divisor: Term) -> Term:
    """`dy/dx` is a derivative."""
    if dividend.op == divisor.op == "differential":
        return Term(
            "derivative", (divisor.args[0], dividend.args[0], num(1)), "d", dividend.start, divisor.end
        )
    return Term("div", (dividend, divisor), "", dividend.start, divisor.end)


def _is_convolution(left: Term, right: Term) -> bool:
    def signals(term: Term) -> frozenset[str]:
        parts = term.args if term.op == "mul" else (term,)
        return frozenset().union(*[part.free for part in parts if part.op in ("call", "sum")])

    return not signals(left).isdisjoint(signals(right) & {"t", "n", "k", r"\omega", "x"})


def _function(context: Context, item: Term, word: str, values: tuple[Term, ...]) -> Term:
    """A named function with its scripts: `\\log_2`, `\\sin^2`, `\\tan^{-1}`, `\\sin'`."""
    _, sub, sup = scripts(item)
    if word in MATRIX_WORDS and sub is EMPTY and (len(values) == 1 or word == "diag"):
        value = Term(MATRIX_WORDS[word], values)
        return value if sup is EMPTY else Term("pow", (value, context.read(sup)))
    row = BY_WORD.get("log" if word in _LOGARITHMS else word)
    if word == "sqrt" and len(values) == 1:
        return Term("fn", values, word)
    if row is None:
        named = context.opaque(
            placed(core(item), "sym", name=rf"\mathrm{{{word}}}"), f"`{word}` is not understood"
        )
        if item.op == "script":
            raise fault(item, f"the scripts of `{word}` are not understood")
        return Term("call", (named, *values))
    name = row.name
    if sub is not EMPTY:
        if name != "log" and not row.subscripts:
            raise fault(sub, f"`{word}` takes no subscript")
        values = (*values, context.read(sub)) if name == "log" else (context.read(sub), *values)
    elif word in _LOGARITHMS:
        is_decimal = word == "lg" and context.decide(True, "lg is to base 10", "lg is to base 2", True)
        values = (*values, num(10) if is_decimal else TWO)
    elif word == "log" and len(values) == 1:
        if base := context.notation.log_base:
            values = (*values, base)
        elif context.notation.strict:
            context.note("log is the natural logarithm")
    if not row.arity[0] <= len(values) <= row.arity[1] or any(
        value.op in ("given", "dots") for value in values
    ):
        raise fault(item, f"these arguments of `{word}` are not understood")
    if sup.op == "neg" and sup.args[0].name == "1" and row.inverse and name != "log":
        context.note(f"{word}^{{-1}} is the inverse function")
        return Term("fn", values, row.inverse)
    value = Term("fn", values, name, item.start, max(item.end, values[0].end))
    if item.op == "script" and item.name:
        value = differentiated(value, num(len(item.name)))
    if sup.op == "group" and sup.name == "()":
        return differentiated(value, context.read(sup))
    return value if sup is EMPTY else Term("pow", (value, context.read(sup)))
