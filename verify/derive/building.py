"""Runs declarations' functions, and turns what they return into plans."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import sympy

from verify.core.claims import Claim
from verify.core.terms import Term, const, fresh, node, rewrite, sym, walk
from verify.derive.calc import Calc, Line, Misprint, Omission, Slip
from verify.derive.declarations import Declaration, Use
from verify.derive.places import Misuse, Place, users_code
from verify.derive.plans import Derivation, Fault, Key, Statement, Step
from verify.derive.reasons import Reason
from verify.derive.signatures import Signature, signature_of, size_term
from verify.latex.printer import to_latex
from verify.latex.tokens import Unreadable
from verify.symbolic.justifications import HYPOTHESIS, Instance, Rule, universal_indices
from verify.symbolic.lift import Unliftable, lift, symbol_name

_PROPOSITIONS = {"eq", "ne", "lt", "le", "gt", "ge", "congruent", "and", "or", "not", "true", "in"}
_ORDERS = ({"eq"}, {"eq", "le"}, {"eq", "le", "lt"}, {"eq", "ge"}, {"eq", "ge", "gt"}, {"eq", "propto"})


@dataclass(frozen=True, slots=True)
class _Built:
    derivation: Derivation
    signature: Signature
    statement: Claim | None = None  # what may be leant on
    body: Term | None = None  # what a notation stands for
    notations: dict[str, Declaration] = field(default_factory=dict)


class Builder:
    """Builds each declaration once, and before it whatever it leans on."""

    def __init__(self) -> None:
        self.built: dict[Key, _Built] = {}
        self.pending: list[Declaration] = []

    def build(self, declaration: Declaration, place: Place) -> _Built:
        if declaration.key not in self.built:
            keys = [other.key for other in self.pending]
            if declaration.key in keys:
                circle = [other.name for other in self.pending[keys.index(declaration.key) :]]
                raise Misuse(f"circular use: {' uses '.join([*circle, declaration.name])}", place)
            self.pending.append(declaration)
            try:
                self.built[declaration.key] = _Author(self, declaration).build()
            finally:
                self.pending.pop()
        return self.built[declaration.key]


class _Author:
    """Reads what one function returned, in the terms of its signature."""

    def __init__(self, builder: Builder, declaration: Declaration) -> None:
        self.builder, self.declaration = builder, declaration
        self.signature = signature_of(declaration)
        self.notations: dict[str, Declaration] = {}

    def build(self) -> _Built:
        declaration, kind = self.declaration, self.declaration.kind
        with users_code(declaration.place):
            result = declaration.function(**self.signature.arguments())
        plan = Derivation(declaration.key, kind, declaration.title, declaration.place, declaration.sources)
        if kind in ("notation", "unknown"):
            self.signature = self.signature.for_reading([result] if isinstance(result, str) else [])
            body = self.side(result, declaration.place)
            given = [sym(name) for name in map(symbol_name, self.signature.domains) if name in body.free]
            name = sym(declaration.symbol)
            text = to_latex(node("eq", node("call", name, *given) if given else name, body))
            return _Built(replace(plan, text=text), self.signature, None, body, self.notations)
        if (kind, type(result)) in (("derivation", Slip), ("definition", str)):
            return _Built(replace(plan, text=result), self.signature)
        if not isinstance(result, Calc) or not result.lines:
            raise Misuse(
                f"`{declaration.name}` must return a chain with at least one step", declaration.place
            )
        is_bare = len(result.lines) == 1 and not (
            result.fault or result.lines[0].reasons or result.lines[0].misprint
        )
        if kind != "derivation" and not is_bare:
            raise Misuse(f"a {kind} is one line with no reasons and no faults", result.place)
        self.signature = self.signature.for_reading(result.texts())
        return self.chain(result, plan)

    def chain(self, chain: Calc, plan: Derivation) -> _Built:
        omission = chain.fault if isinstance(chain.fault, Omission) else None
        omitted = (
            [h for given in omission.hypotheses for h in self.hypotheses(given, omission.place)]
            if omission
            else []
        )
        stated = self.stated_hypotheses(chain)
        relations = self.relations(chain)
        assumptions = self.assumptions(relations, stated + omitted)
        steps = [
            self.step(line, r, assumptions, stated + omitted)
            for line, r in zip(chain.lines, relations, strict=True)
        ]
        whole = _conclusion(relations)
        fault = None
        if isinstance(chain.fault, Misprint):
            fault = Fault(self.statement_of(chain.fault.printed, stated=[]), chain.fault.why)
        elif omission and whole:
            conditions = (omission.named,) if omission.named else tuple(map(to_latex, omitted))
            fault = Fault(self.statement(whole, self.assumptions([whole], stated)), omission.why, conditions)
            plan = replace(plan, conditions=conditions)
        uncited = next((n for n, step in enumerate(steps) if step.fault and not step.sources), None)
        if uncited is not None and not chain.fault:
            steps[uncited] = replace(steps[uncited], sources=plan.sources)
        elif len(steps) == 1 and not (fault and steps[0].fault):
            steps[0] = replace(
                steps[0], sources=plan.sources + steps[0].sources, fault=fault or steps[0].fault
            )
        elif plan.sources or chain.fault:
            if whole is None:
                raise Misuse("these relations do not join the first side to the last", chain.place)
            statement = self.statement(whole, assumptions)
            steps.append(Step(plan.place, statement, plan.sources, fault=fault, concludes=True))
        if plan.kind == "definition" and self.gives_a_name(relations[0]):
            plan, steps = (
                replace(plan, kind="name", text=to_latex(relations[0]), sources=steps[0].sources),
                [],
            )
        goal = whole and self.statement(whole, self.assumptions([whole], stated + omitted)).goal
        return _Built(replace(plan, steps=tuple(steps)), self.signature, goal, None, self.notations)

    def gives_a_name(self, relation: Term) -> bool:
        left = relation.args[0]
        return left.op in ("sym", "index", "call") and left.free.isdisjoint(self.notations)

    def relations(self, chain: Calc) -> list[Term]:
        sides = [
            self.side(chain.first, chain.place),
            *[self.side(line.right, line.place) for line in chain.lines],
        ]
        return [
            node(line.relation, left, right, *[self.side(symbol, line.place) for symbol in line.varying])
            for line, left, right in zip(chain.lines, sides, sides[1:], strict=False)
        ]

    def stated_hypotheses(self, chain: Calc) -> list[Term]:
        """Those given, and the definitions of names that the steps use."""
        stated = [term for given, place in chain.hypotheses for term in self.hypotheses(given, place)]
        for line in chain.lines:
            for use in line.reasons:
                if isinstance(use, Use) and self.used(use, line.place).derivation.kind == "name":
                    stated += self.hypotheses(use, line.place)
        return stated

    def step(self, line: Line, relation: Term, assumptions: tuple[Term, ...], stated: list[Term]) -> Step:
        reasons = tuple(self.reason(reason, line.place) for reason in line.reasons)
        uses = tuple(use.declaration.key for use in line.reasons if isinstance(use, Use) and use.declaration)
        fault = line.misprint and Fault(self.statement_of(line.misprint.printed, stated), line.misprint.why)
        return Step(line.place, self.statement(relation, assumptions), line.sources, reasons, uses, fault)

    def statement_of(self, chain: Calc, stated: list[Term]) -> Statement:
        if len(chain.lines) != 1:
            raise Misuse("what is printed must be a chain of one line", chain.place)
        relations = self.relations(chain)
        return self.statement(
            relations[0], self.assumptions(relations, stated + self.stated_hypotheses(chain))
        )

    def statement(self, relation: Term, assumptions: Sequence[Term]) -> Statement:
        claim, goal = (
            Claim(self.unfold(relation, examples), tuple(self.unfold(term, examples) for term in assumptions))
            for examples in (True, False)
        )
        return Statement(rewrite(relation, _printable), claim, goal)

    def assumptions(self, relations: list[Term], stated: list[Term]) -> tuple[Term, ...]:
        whole = self.statement(node("and", *relations), stated).goal
        domains = self.signature.assumptions([whole.relation, *whole.assumptions], universal_indices(whole))
        return tuple(dict.fromkeys([*domains, *stated]))

    def side(self, side: Any, place: Place) -> Term:
        term = self.term(side, place)
        if term.op in _PROPOSITIONS:
            raise Misuse("a side must be an expression, not a relation", place)
        return term

    def term(self, value: Any, place: Place) -> Term:
        try:
            term = self.signature.read(value) if isinstance(value, str) else lift(value)
        except (Unliftable, Unreadable) as error:
            raise Misuse(str(error), place) from None
        for part in sympy.preorder_traversal(value) if isinstance(value, sympy.Basic) else ():
            if declaration := getattr(part, "declaration", None):
                self.adopt(
                    {declaration.symbol: declaration, **self.builder.build(declaration, place).notations},
                    place,
                )
        return term

    def adopt(self, notations: dict[str, Declaration], place: Place) -> None:
        for name, declaration in notations.items():
            clashes = name in map(symbol_name, self.signature.domains)
            if clashes or self.notations.setdefault(name, declaration).key != declaration.key:
                raise Misuse(f"two different things are written `{name}`", place)

    def hypotheses(self, given: Any, place: Place) -> tuple[Term, ...]:
        if isinstance(given, Use):
            return (self.instance(given, place).relation,)
        if isinstance(given, str):
            try:
                return self.signature.read_hypothesis(given)
            except Unreadable as error:
                raise Misuse(str(error), place) from None
        if given is True or given is False:
            raise Misuse(f"this hypothesis is Python's `{given}`: write `Eq(a, b)` or `Ne(a, b)`", place)
        term = self.term(given, place)
        if term.op not in _PROPOSITIONS:
            raise Misuse("a hypothesis must be a relation", place)
        return term.args if term.op == "and" else (term,)

    def unfold(self, term: Term, examples: bool) -> Term:
        name = term.args[0] if term.op == "call" else term
        declaration = self.notations.get(name.name) if name.op == "sym" else None
        given = tuple(self.unfold(argument, examples) for argument in term.args[term.op == "call" :])
        if declaration is None or (declaration.kind == "unknown" and not examples):
            return term.with_args((name, *given) if term.op == "call" else given)
        built = self.builder.built[declaration.key]
        assert built.body is not None
        values = dict(zip(map(symbol_name, built.signature.domains), given, strict=False))
        author = _Author(self.builder, declaration)
        author.notations = built.notations
        return built.signature.instance(
            author.unfold(built.body, examples), values, self.signature.named("family")
        )

    def reason(self, reason: Reason, place: Place) -> Rule | Instance:
        if isinstance(reason, Use):
            claim = self.instance(reason, place)
            is_name = self.used(reason, place).derivation.kind == "name"
            return Instance(reason.name, Claim(claim.relation, (claim.relation,)) if is_name else claim)
        if reason.name == HYPOTHESIS:
            terms = [self.unfold(term, False) for term in self.hypotheses(reason.arguments[0], place)]
            relation = terms[0] if len(terms) == 1 else node("and", *terms)
            return Instance(HYPOTHESIS, Claim(relation, (relation,)))
        return Rule(reason.name, tuple(self.unfold(self.side(a, place), False) for a in reason.arguments))

    def used(self, use: Use, place: Place) -> _Built:
        assert use.declaration is not None
        return self.builder.build(use.declaration, place)

    def instance(self, use: Use, place: Place) -> Claim:
        built = self.used(use, place)
        claim = built.statement
        if claim is None or claim.relation.op in ("approx", "propto"):
            raise Misuse(f"`{use.name}` states no equation or inequality to lean on", place)
        self.adopt({name: other for name, other in built.notations.items() if other.kind == "unknown"}, place)
        values = {
            symbol_name(name): self.unfold(self.term(_as_value(value), place), False)
            for name, value in use.arguments
        }
        sized = dict(self.sizes(use, built.signature, place))
        # What holds for every subscript must be shown for one that nothing here constrains.
        taken = frozenset(map(symbol_name, self.signature.domains)).union(
            *[value.free for value in values.values()]
        )
        values |= sized | {
            name: fresh(name + "'", taken | claim.relation.free) for name in universal_indices(claim)
        }
        needs = [
            term
            for term in claim.assumptions
            if not (term.op == "in" and term.args[1].op == "space" and term.args[0].name in values)
        ]
        needs = [
            term
            for term in needs
            if not (
                term.args
                and term.args[0].name in sized
                and term.args[1].op in ("set", "num")
                and term.args[1].name in "Z1"
            )
        ]
        needs += self.reality(built.signature, claim, values)
        relation, *needs = (
            built.signature.instance(term, values, self.signature.named("family"))
            for term in (claim.relation, *needs)
        )
        return Claim(relation, tuple(needs))

    def sizes(self, use: Use, signature: Signature, place: Place) -> Iterator[tuple[str, Term]]:
        """What the matrices among the arguments make of the sizes that the signature names."""
        found: dict[Term, Term] = {}
        for name, value in use.arguments:
            domain = signature.domains[name]
            if domain.kind == "matrix":
                shape = list(map(lift, getattr(value, "shape", None) or ()))
                wanted = list(map(size_term, (*domain.sizes, 1)[:2]))
                fits = [
                    found.setdefault(size, size if not size.free else given) == given
                    for size, given in zip(wanted, shape, strict=False)
                ]
                if len(fits) != 2 or not all(fits):
                    raise Misuse(f"the argument for `{name}` of `{use.name}` has the wrong shape", place)
        return ((size.name, given) for size, given in found.items() if size.free)

    def reality(self, signature: Signature, claim: Claim, values: dict[str, Term]) -> list[Term]:
        """Being real goes without saying, except where something may be complex."""
        complexes = {
            symbol_name(name) for name, domain in self.signature.domains.items() if domain.numbers == "C"
        }
        needs = []
        for name in sorted(claim.relation.free):
            value = values.get(name, sym(name))
            is_complex = any(
                term.op == "in" and term.args[1].name == "C" and name in term.free
                for term in claim.assumptions
            )
            if not is_complex and (const("i") in walk(value) or value.free & complexes):
                entries = [
                    part
                    for part in walk(claim.relation)
                    if part.op in ("index", "call") and part.args[0].name == name
                ]
                needs += [node("in", part, Term("set", (), "R")) for part in entries or [sym(name)]]
        return needs


def _printable(term: Term) -> Term:
    """A function that is an argument is shown with a dot for its variable."""
    if term.op == "sym" and term.name.startswith("#"):
        return sym(r"\cdot")
    return term.args[0] if term.op == "lambda" else term


def _as_value(argument: Any) -> Any:
    """A function, passed by its name alone, as the `Lambda` that applies it."""
    if isinstance(argument, sympy.core.function.UndefinedFunction):
        return sympy.Symbol(argument.__name__)
    if isinstance(argument, sympy.FunctionClass):
        return sympy.Lambda(variable := sympy.Symbol("x"), argument(variable))
    return argument


def _conclusion(relations: list[Term]) -> Term | None:
    """The relation between the first side and the last that follows from the steps."""
    names = [relation.op for relation in relations if relation.op != "eq"]
    strongest = next((name for name in names if name in ("lt", "gt")), names[0] if names else "eq")
    varying = {relation.args[2:] for relation in relations if relation.op == "propto"} or {()}
    joins = (
        any(set(names) <= order for order in _ORDERS)
        or names == ["ne"]
        or (names == ["approx"] and relations[-1].op == "approx")
    )
    return (
        node(strongest, relations[0].args[0], relations[-1].args[1], *next(iter(varying)))
        if joins and len(varying) == 1
        else None
    )
