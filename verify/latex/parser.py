"""The grammar of formulas. It gives syntax alone: `reading` decides what the syntax means.

Besides `num`, `sym`, sums and propositions as in `docs/terms.md`, a syntax tree has these nodes:

    sequence(items…)         neighbours in a product, with the `sign`s between them, and no brackets implied
    operator, unit, dots     a name such as `sin` or `sum`; a unit of measure; an ellipsis
    bar                      an evaluation bar, which carries scripts
    group(content)           `name` is the two brackets; they are `{}` where they do not show
    list(items…)             items parted by commas
    given(left, right)       `name` is empty for a bar, else `;`, `:` or `||`
    script(base, sub, sup)   `name` holds the primes; a missing part is `empty`
    postfix(operand)         `name` is `!`, `!!` or `%`
    frac, binom, stack, sqrt, root, accent, modulo
    grid(row(cells…)…)       `name` is its brackets, or `cases`
    label                    a script that is no expression, such as `*` or `i+`; `name` is its LaTeX
"""

from __future__ import annotations

from collections.abc import Sequence

from verify.core.terms import Term
from verify.latex.fences import settle
from verify.latex.lexemes import NESTING_LIMIT, TOO_DEEP, Lexeme
from verify.latex.lexer import lex
from verify.latex.macros import Macros, expand
from verify.latex.syntax import EMPTY, core, spanning
from verify.latex.tokens import Token, Unreadable, tokenize
from verify.latex.vocabulary import CONNECTIVES, QUAD, RELATIONS, SPACE, STARTS_OPERAND

_SIGNS = {"-": "neg", "pm": "pm", "mp": "mp", "+": ""}
_PRODUCT_SIGNS = frozenset({"cdot", "times", "*", "/", "circ", "kron", "hadamard", "mod"})
_POSTFIX = frozenset({"^", "_", "'", "!", "%"})
_ATOMS = frozenset({"num", "sym", "operator", "dots", "unit", "emptyset"})
_BRACKETS = {
    "(": ")]",
    "[": "])",
    r"\{": (r"\}",),
    "{": "}",
    "⌊": "⌋⌉",
    "⌈": "⌉",
    "⟨": "⟩",
    "|(": ("|)",),
    "‖(": ("‖)",),
}
_ENDS_PART = frozenset({")", "]", r"\}", "}", "⟩", "&", r"\\", "end", "eof"})

# How tightly each sign that joins sums binds.
_FRACTION, _CONNECTIVE, _BAR, _SEMICOLON, _COMMA, _OR, _AND, _RELATION, _UNION, _INTERSECTION = range(1, 11)
_POWERS = {
    **dict.fromkeys(("over", "choose", "atop"), _FRACTION),
    **dict.fromkeys(("bar", "bars", ":"), _BAR),
    **dict.fromkeys((",", "if", "forall"), _COMMA),
    **dict.fromkeys(("union", "setminus"), _UNION),
    "connective": _CONNECTIVE,
    ";": _SEMICOLON,
    "or": _OR,
    "and": _AND,
    "relation": _RELATION,
    "intersection": _INTERSECTION,
}
_INFIX_FRACTIONS = {"over": "frac", "choose": "binom", "atop": "stack"}
_MARKS = {
    r"\equiv": "equiv",
    r"\iid": "iid",
    r"\uparrow": "up",
    r"\nearrow": "up",
    r"\downarrow": "down",
    r"\searrow": "down",
}


def parse(source: str, start: int = 0, end: int | None = None, macros: Macros | None = None) -> Term:
    """The syntax tree of source[start:end]. Raises `Unreadable`."""
    tokens = expand(tokenize(source, start, end), macros)
    if not tokens:
        raise Unreadable("there is no formula", start, start)
    return parse_tokens(tokens)


def parse_tokens(tokens: Sequence[Token]) -> Term:
    """The syntax tree of tokens whose macros have been expanded."""
    lexemes = settle(lex(tokens))
    if len(lexemes) == 1:
        raise Unreadable("there is no formula", *((tokens[0].start, tokens[-1].end) if tokens else (0, 0)))
    parser = _Parser(lexemes)
    term = parser.expression()
    if parser.next.kind != "eof":
        raise parser.unexpected()
    return term


class _Parser:
    def __init__(self, lexemes: list[Lexeme]) -> None:
        self.lexemes = lexemes
        self.place = 0
        self.next = lexemes[0]
        self.depth = 0

    def take(self) -> Lexeme:
        taken = self.next
        self.place += 1
        self.next = self.lexemes[self.place]
        return taken

    def ahead(self, distance: int = 1) -> Lexeme:
        return self.lexemes[min(self.place + distance, len(self.lexemes) - 1)]

    def node(self, op: str, args: tuple[Term, ...], name: str, start: int) -> Term:
        """A node that reaches from `start` to the last lexeme taken."""
        return Term(op, args, name, start, self.lexemes[self.place - 1].end)

    def unexpected(self) -> Unreadable:
        lexeme = self.next
        if lexeme.kind == "eof":
            last = self.lexemes[self.place - 1]
            return last.error(f"something is missing after `{last.text}`")
        if lexeme.kind == "unknown":
            return lexeme.error(f"`{lexeme.text}` is not understood")
        return lexeme.error(f"`{lexeme.text}` is not expected here")

    def descend(self) -> None:
        # The formula itself and the side of its relation take up two levels.
        self.depth += 1
        if self.depth > NESTING_LIMIT + 2:
            raise self.next.error(TOO_DEEP)

    def power(self) -> int:
        lexeme = self.next
        return _POWERS.get(lexeme.kind) or (_COMMA if lexeme.gap == QUAD and self.starts_operand() else 0)

    def starts_operand(self) -> bool:
        return self.next.kind in STARTS_OPERAND or self.next.kind == "otherwise"

    def expression(self, floor: int = 0) -> Term:
        """Everything up to a sign that binds no more tightly than `floor`."""
        self.descend()
        while self.next.kind in ("if", "forall"):
            self.take()
        start = self.next.start
        left = self.sum()
        nested = 0
        while (power := self.power()) > floor:
            if power == _RELATION:
                left = self.chain(left, start)
            elif power == _COMMA:
                left = self.listing(left, start)
            elif power in (_AND, _OR):
                op, parts = self.next.kind, [left]
                while self.next.kind == op:
                    self.take()
                    parts.append(self.expression(power))
                left = self.node(op, tuple(parts), "", start)
            else:
                left = self.pair(left, start, power)
                nested += 1
                if nested > NESTING_LIMIT:
                    raise self.next.error(TOO_DEEP)
        self.depth -= 1
        return left

    def pair(self, left: Term, start: int, power: int) -> Term:
        sign = self.take()
        op, name = sign.kind, ""
        if op == "bars" or (op == "bar" and self.next.kind == "bar" and self.take()):
            op, name = "given", "||"
        elif op in ("bar", ";", ":"):
            op, name = "given", op.removeprefix("bar")
        elif op == "connective":
            op = CONNECTIVES[sign.text]
        right = self.expression(power)
        if (op, name) == ("given", "") and right.op == "sim":
            return right.with_args((spanning(op, (left, right.args[0])), right.args[1]))
        if (op, name) == ("given", "") and left.op == "perp":
            return left.with_args((left.args[0], spanning(op, (left.args[1], right))))
        return self.node(_INFIX_FRACTIONS.get(op, op), (left, right), name, start)

    def listing(self, first: Term, start: int) -> Term:
        """Items parted by commas or by wide space. An item that follows `if` or `for` is marked as a condition."""
        items = [first]
        while self.power() == _COMMA:
            conditional = False
            while self.next.kind in (",", "if", "forall", "and"):
                conditional |= self.take().kind in ("if", "forall")
            if self.next.kind in _ENDS_PART or self.next.kind == "connective":
                break
            item = self.expression(_COMMA)
            items.append(spanning("condition", (item,)) if conditional else item)
        return self.node("list", tuple(items), "", start) if len(items) > 1 else first

    def chain(self, left: Term, start: int) -> Term:
        steps = []
        while self.next.kind == "relation":
            sign = self.take()
            while sign.text in (r"\perp", r"\bot") and self.next.text == sign.text:
                self.take()
            right = self.expression(_RELATION)
            name = _MARKS.get(sign.text, "")
            steps.append(Term(RELATIONS.get(sign.text, "sim"), (left, right), name, sign.start, sign.end))
            left = right
        if left.op == "modulo":
            # The modulus at the end of a chain belongs to every step.
            for place, step in enumerate(steps):
                side = step.args[1]
                if side.op != "modulo":
                    side = Term("modulo", (side, left.args[1]), "", side.start, side.end)
                    steps[place] = step.with_args((step.args[0], side))
        return steps[0] if len(steps) == 1 else self.node("and", tuple(steps), "", start)

    def sum(self) -> Term:
        start = self.next.start
        terms = [self.signed()]
        while self.next.kind in _SIGNS:
            terms.append(self.signed())
        term = terms[0] if len(terms) == 1 else self.node("add", tuple(terms), "", start)
        if self.at_modulus():
            bracketed = self.take().kind == "("
            if bracketed:
                self.take()
            modulus = self.sequence()
            if bracketed and self.take().kind != ")":
                raise self.unexpected()
            return self.node("modulo", (term, modulus), "", start)
        return term

    def at_modulus(self) -> bool:
        return self.next.kind == "modulo" or (
            self.next.kind == "(" and self.ahead().kind in ("mod", "modulo")
        )

    def signed(self) -> Term:
        if self.next.kind not in _SIGNS and self.next.kind != "not":
            return self.sequence()
        signs = []
        while self.next.kind in _SIGNS or self.next.kind == "not":
            signs.append(self.take())
        if len(signs) > NESTING_LIMIT:
            raise signs[-1].error(TOO_DEEP)
        term = self.sequence()
        for sign in reversed(signs):
            if op := _SIGNS.get(sign.kind, "not"):
                term = self.node(op, (term,), "", sign.start)
        return term

    def sequence(self) -> Term:
        start = self.next.start
        items = [self.item()]
        while True:
            lexeme = self.next
            kind = lexeme.kind
            if kind in STARTS_OPERAND:
                awaited = lexeme.gap >= SPACE and core(items[-1]).op in ("operator", "sign")
                if (lexeme.gap == QUAD and not awaited) or (kind == "(" and self.at_modulus()):
                    break
                if lexeme.gap >= SPACE and not awaited:
                    items.append(Term("sign", (), "space", lexeme.start, lexeme.start))
                items.append(self.item())
            elif kind in _PRODUCT_SIGNS or (kind in _SIGNS and core(items[-1]).op in ("operator", "sign")):
                items.append(Term("sign", (), self.take().kind, lexeme.start, lexeme.end))
            elif kind == "bar" and self.ahead().kind in "^_":
                self.take()
                items.append(self.postfixed(Term("bar", (), "", lexeme.start, lexeme.end)))
            elif items[-1].op == "sign":
                raise self.unexpected()
            else:
                break
        return items[0] if len(items) == 1 else self.node("sequence", tuple(items), "", start)

    def item(self) -> Term:
        term = self.primary()
        return self.postfixed(term) if self.next.kind in _POSTFIX else term

    def postfixed(self, term: Term) -> Term:
        for _ in range(NESTING_LIMIT):
            kind = self.next.kind
            if kind not in _POSTFIX:
                return term
            if kind in "!%":
                self.take()
                if kind == self.next.kind == "!":
                    kind += self.take().kind
                term = self.node("postfix", (term,), kind, term.start)
            else:
                term = self.scripts(term)
        raise self.next.error(TOO_DEEP)

    def scripts(self, base: Term) -> Term:
        parts, primes = {"_": EMPTY, "^": EMPTY}, ""
        while (kind := self.next.kind) in ("^", "_", "'"):
            if kind == "'":
                if parts["^"] is not EMPTY:
                    break
                primes += self.take().kind
                continue
            if parts[kind] is not EMPTY:
                raise self.next.error(f"there is a second `{kind}` on one base")
            self.take()
            script = self.script()
            if script.op == "label" and set(script.name.replace(r"\prime", "'")) <= {"'", " "}:
                primes += "'" * script.name.replace(r"\prime", "'").count("'")
            else:
                parts[kind] = script
        return self.node("script", (base, parts["_"], parts["^"]), primes, base.start)

    def script(self) -> Term:
        """A script that is no expression is kept as a label, unless it holds something unknown."""
        place, depth = self.place, self.depth
        try:
            return self.argument()
        except Unreadable:
            stop = place + 1
            while stop < place + 12 and self.lexemes[stop].kind not in ("{", "}", "unknown", "eof"):
                stop += 1
            if self.lexemes[place].kind != "{" or self.lexemes[stop].kind != "}":
                raise
        parts = tuple(Term(x.kind, (), x.text, x.start, x.end) for x in self.lexemes[place + 1 : stop])
        self.place, self.depth, self.next = stop, depth, self.lexemes[stop]
        self.take()
        return self.node("label", parts, " ".join([part.name for part in parts]), self.lexemes[place].start)

    def argument(self) -> Term:
        if self.next.kind != "{":
            return self.primary()
        opener = self.take()
        if self.next.kind in ("num", "sym") and self.ahead().kind == "}":
            term = self.primary()
        else:
            term = self.expression()
        self.close(opener)
        return term

    def close(self, opener: Lexeme) -> Lexeme:
        if self.next.kind in _BRACKETS[opener.kind]:
            return self.take()
        if self.next.kind in _ENDS_PART:
            raise opener.error(f"`{opener.text}` is never closed")
        raise self.unexpected()

    def primary(self) -> Term:
        lexeme = self.next
        kind, start = lexeme.kind, lexeme.start
        if kind in _ATOMS:
            self.take()
            return Term(kind, (), lexeme.text, start, lexeme.end)
        if kind in _BRACKETS:
            return self.group()
        if kind in "^_":
            return Term("sym", (), "", start, start)
        if kind == "otherwise":
            return self.node("true", (), "", self.take().start)
        if kind == "begin":
            return self.grid()
        if kind not in ("frac", "binom", "stack", "root", "sqrt", "accent"):
            raise self.unexpected()
        self.take()
        depth = self.depth
        if self.next.kind != "{":
            self.descend()
        arguments = (self.argument(),) if kind in ("sqrt", "accent") else (self.argument(), self.argument())
        self.depth = depth
        return self.node(kind, arguments, lexeme.text if kind == "accent" else "", start)

    def group(self) -> Term:
        opener = self.take()
        if opener.kind == r"\{" and self.next.kind == "begin":
            grid = self.grid()
            name = "[]" if self.next.kind == r"\}" and self.take() else "cases"
            return self.node("grid", grid.args, name, opener.start)
        content = EMPTY if self.next.kind in _BRACKETS[opener.kind] else self.expression()
        brackets = opener.kind.strip("\\")[0] + self.close(opener).kind.strip("\\")[0]
        return self.node("group", (content,), "braces" if opener.kind == r"\{" else brackets, opener.start)

    def grid(self) -> Term:
        opener = self.take()
        rows, cells = [], []
        while True:
            cell = EMPTY if self.next.kind in ("&", r"\\", "end") else self.expression()
            cells.append(cell)
            while self.next.kind in (".", ",", ";"):
                self.take()
            if self.next.kind == "eof":
                raise opener.error("this environment is never closed")
            if self.next.kind not in ("&", r"\\", "end"):
                raise self.unexpected()
            kind = self.take().kind
            if kind != "&":
                if any(cell is not EMPTY for cell in cells):
                    rows.append(self.node("row", tuple(cells), "", max(cells[0].start, opener.start)))
                cells = []
            if kind == "end":
                return self.node("grid", tuple(rows), opener.text, opener.start)
