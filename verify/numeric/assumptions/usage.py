"""One pass over a claim: which symbols it has, and what part each plays."""

from __future__ import annotations

from collections.abc import Iterable

from verify.core.terms import BINDERS, INFINITY, OPERATORS_IN_A_VARIABLE, OVER_A_SET, Term, neg, walk
from verify.functions import FUNCTIONS

_ARITHMETIC = frozenset({"add", "neg", "mul", "div", "pow"})
_INFINITIES = frozenset({INFINITY, neg(INFINITY)})


class Survey:
    """Dictionaries serve as sets that keep the order of first appearance."""

    def __init__(self, terms: Iterable[Term]) -> None:
        self.features: set[str] = set()  # operators, constants, properties, and functions of a variable
        self.scalars: dict[str, None] = {}
        self.families: dict[str, list[Term]] = {}  # with every place where each is subscripted
        self.functions: dict[str, None] = {}
        self.sets: dict[str, None] = {}
        self.subscripts: set[str] = set()
        self.counts: set[str] = set()  # bounds of sums and orders of derivatives: cost grows with them
        self.discrete: set[str] = set()  # best read as whole numbers, unless they are said to be real
        self.continuous: set[str] = set()  # variables of differentiation
        self.ranges: list[Term] = []  # sums and products with stated bounds
        self.powers: list[
            tuple[Term, frozenset[str]]
        ] = []  # exponents that may not be whole, and bound names
        self.numbers: dict[str, None] = {}  # the literals of more than one character
        self.nested_integrals = False
        self.size = 0
        self.depth = 0  # of binders within binders
        self._bound: list[str] = []
        for term in terms:
            self._visit(term)

    def _visit(self, term: Term) -> None:
        op, args = term.op, term.args
        self.size += 1
        if op == "sym":
            if term.name not in self._bound:
                self.scalars[term.name] = None
            return
        if op == "num":
            if len(term.name) > 1:
                self.numbers[term.name] = None
            return
        self.features.add(op)
        if op in _ARITHMETIC:
            if op == "pow":
                self._power(*args)
        elif op == "fn":
            if term.free:
                self.features.add(term.name)
            if row := FUNCTIONS.get(term.name):
                for place in row.discrete:
                    if place < len(args):
                        self._mark(args[place], self.discrete)
        elif op in BINDERS:
            self._binder(term)
            return
        else:
            args = self._other(term)
        for arg in args:
            self._visit(arg)

    def _power(self, base: Term, exponent: Term) -> None:
        if exponent.op == "num" and "." not in exponent.name:
            return
        if base.free or (exponent.free and base.op not in ("num", "const", "fn")):
            self.powers.append((exponent, frozenset(self._bound)))
        if base.op == "neg" and base.args[0].op == "num":
            self._mark(exponent, self.discrete)

    def _other(self, term: Term) -> tuple[Term, ...]:
        """Takes note of a term, and returns the arguments that are still to be visited."""
        op, args = term.op, term.args
        if op in ("const", "property"):
            self.features.add(term.name)
        elif op == "set" and term.name == "C":
            self.features.add("i")
        elif op == "or" and args[0].op != "true":
            self.features.add("alternatives")
        elif op == "in" and args[1].op == "interval":
            # A range without end makes nothing costly to evaluate.
            return (args[0], *[end for end in args[1].args if end not in _INFINITIES])
        elif op in ("lt", "gt") and not _INFINITIES.isdisjoint(args):
            return tuple([side for side in args if side not in _INFINITIES])
        elif op == "propto":
            return args[:2]
        elif op == "congruent":
            self._mark(term, self.discrete)
        elif op == "index":
            for subscript in args[1:]:
                self._mark(subscript, self.subscripts)
            if args[0].op == "sym":
                self.families.setdefault(args[0].name, []).append(term)
                return args[1:]
        elif op == "call":
            head = args[0]
            if head.op == "prime":
                self.features.add("primed")
            while head.op in ("prime", "index"):
                for extra in head.args[1:]:
                    self._mark(extra, self.counts if head.op == "prime" else self.subscripts)
                    self._visit(extra)
                head = head.args[0]
            if head.op == "sym":
                self.functions[head.name] = None
            return args[1:]
        elif op in OPERATORS_IN_A_VARIABLE:
            self.continuous.add(args[0].name)
            for order in args[2:]:
                self._mark(order, self.counts)
        return args

    def _binder(self, term: Term) -> None:
        variable, body, *outside = term.args
        if term.op in ("sum", "prod"):
            self.ranges.append(term)
            for end in outside:
                self._mark(end, self.counts)
        elif term.op in OVER_A_SET and outside and outside[0].op == "sym":
            self.sets[outside[0].name] = None
        self.nested_integrals |= term.op == "integral" and any(t.op == "integral" for t in walk(body))
        names = sorted(variable.free) if variable.op != "index" else []
        self._bound += names
        self.depth = max(self.depth, len(set(self._bound)))
        self._visit(body)
        if variable.op == "index":
            self._visit(variable)
        del self._bound[len(self._bound) - len(names) :]
        for arg in outside:
            self._visit(arg)

    def _mark(self, term: Term, group: set[str]) -> None:
        """Adds the symbols that must be whole for the term to be."""
        if term.op == "sym":
            if term.name not in self._bound:
                group.add(term.name)
        elif term.op == "index":
            group.add(term.args[0].name)
        elif term.op != "call":
            for arg in term.args:
                self._mark(arg, group)
