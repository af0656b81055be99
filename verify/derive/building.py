"""Runs declarations' functions, and turns what they return into plans."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from verify.core.claims import Claim
from verify.core.terms import Term, node, sym
from verify.derive.calc import Calc, Line, Misprint, Omission, Slip
from verify.derive.declarations import Declaration, Use
from verify.derive.instances import instance_of
from verify.derive.places import Misuse, Place, users_code
from verify.derive.plans import Derivation, Fault, Key, Step
from verify.derive.reasons import Reason
from verify.derive.signatures import signature_of
from verify.derive.vocabulary import Vocabulary, written
from verify.latex.printer import to_latex
from verify.symbolic.justifications import HYPOTHESIS, Instance, Rule

# The relations that may share a chain with equations, the strongest first.
_COMPATIBLE = (("lt", "le"), ("gt", "ge"), ("propto",))


@dataclass(frozen=True, slots=True)
class Built:
    derivation: Derivation
    vocabulary: Vocabulary
    statement: Claim | None = None  # what may be leant on
    body: Term | None = None  # what a notation stands for


class Builder:
    """Builds each declaration once, and before it whatever it leans on."""

    def __init__(self) -> None:
        self.built: dict[Key, Built] = {}
        self.pending: list[Key] = []

    def build(self, declaration: Declaration, place: Place) -> Built:
        key = declaration.key
        if key in self.pending:
            circle = [name for _, name in [*self.pending[self.pending.index(key) :], key]]
            raise Misuse(f"circular use: {' uses '.join(circle)}", place)
        if key not in self.built:
            self.pending.append(key)
            try:
                self.built[key] = self._run(declaration)
            finally:
                self.pending.pop()
        return self.built[key]

    def _meaning_of(self, notation: Declaration, place: Place) -> tuple[Vocabulary, Term]:
        built = self.build(notation, place)
        assert built.body is not None
        return built.vocabulary, built.body

    def _run(self, declaration: Declaration) -> Built:
        kind, place, signature = declaration.kind, declaration.place, signature_of(declaration)
        with users_code(place):
            result = declaration.function(**signature.arguments())
        texts = result.texts() if isinstance(result, Calc) else [result] * isinstance(result, str)
        vocabulary = Vocabulary(signature.for_reading(texts), self._meaning_of)
        plan = Derivation(declaration.key, kind, declaration.title, place, declaration.sources)
        if kind in ("notation", "unknown"):
            name, body = sym(declaration.symbol), vocabulary.side(result, place)
            inputs = [sym(parameter) for parameter in signature.domains if parameter in body.free]
            call = node("call", name, *inputs) if inputs else name
            head = written(declaration, ()) if declaration.template else call
            text = to_latex(node("eq", head, vocabulary.printable(body)))
            return Built(replace(plan, text=text), vocabulary, body=body)
        if (kind, type(result)) in (("derivation", Slip), ("definition", str)):
            return Built(replace(plan, text=result), vocabulary)
        if not isinstance(result, Calc) or not result.lines:
            raise Misuse(f"`{declaration.name}` must return a chain with at least one step", place)
        first, *more = result.lines
        if kind != "derivation" and (more or result.fault or first.reasons or first.misprint):
            raise Misuse(f"a {kind} is one line with no reasons and no faults", result.place)
        return _Chain(self, vocabulary, result).built(plan)


class _Chain:
    def __init__(self, builder: Builder, vocabulary: Vocabulary, chain: Calc) -> None:
        self.builder, self.vocabulary, self.chain = builder, vocabulary, chain
        sides = [vocabulary.side(chain.first, chain.place)]
        sides += [vocabulary.side(line.right, line.place) for line in chain.lines]
        self.relations = [
            node(line.relation, *pair, *[vocabulary.side(symbol, line.place) for symbol in line.varying])
            for line, pair in zip(chain.lines, pairwise(sides), strict=True)
        ]
        # The definition of a mere name is a hypothesis of any chain that uses it.
        names = [
            (use, line.place) for line in chain.lines for use in line.reasons if self.is_name(use, line.place)
        ]
        self.stated = self.hypotheses([*chain.hypotheses, *names])
        self.omitted: list[Term] = []
        if isinstance(chain.fault, Omission):
            self.omitted = self.hypotheses([(given, chain.fault.place) for given in chain.fault.hypotheses])

    def built(self, plan: Derivation) -> Built:
        whole = _conclusion(self.relations)
        if whole is None and (plan.sources or self.chain.fault):
            raise Misuse("these relations do not join the first side to the last", self.chain.place)
        steps = list(map(self.step, self.chain.lines, self.relations))
        if whole is None:
            return Built(replace(plan, steps=tuple(steps)), self.vocabulary)
        statement = self.vocabulary.statement(whole, self.stated + self.omitted)
        left = whole.args[0]
        is_name = left.op in ("sym", "index", "call") and left.free.isdisjoint(self.vocabulary.notations)
        if plan.kind == "definition" and is_name:
            plan = replace(plan, kind="name", text=to_latex(whole), sources=plan.sources + steps[0].sources)
        else:
            conclusion = Step(plan.place, statement, plan.sources, fault=self.fault(whole), concludes=True)
            omitted = conclusion.fault.omitted if conclusion.fault else ()
            plan = replace(plan, steps=_concluded(steps, conclusion), conditions=omitted)
        return Built(plan, self.vocabulary, statement.goal)

    def step(self, line: Line, relation: Term) -> Step:
        return Step(
            line.place,
            self.vocabulary.statement(relation, self.stated + self.omitted, self.relations),
            line.sources,
            tuple(self.reason(reason, line.place) for reason in line.reasons),
            tuple(use.declaration.key for use in line.reasons if isinstance(use, Use)),
            self.misprint(line.misprint, self.stated) if line.misprint else None,
        )

    def fault(self, whole: Term) -> Fault | None:
        fault = self.chain.fault
        if isinstance(fault, Omission):
            omitted = (fault.named,) if fault.named else tuple(map(to_latex, self.omitted))
            example = self.hypotheses([(given, fault.place) for given in fault.example])
            return Fault(self.vocabulary.statement(whole, self.stated + example), fault.why, omitted)
        return self.misprint(fault, []) if fault else None

    def misprint(self, misprint: Misprint, hypotheses: list[Term]) -> Fault:
        printed = _Chain(self.builder, self.vocabulary, misprint.printed)
        if len(printed.relations) != 1:
            raise Misuse("what is printed must be a chain of one line", misprint.printed.place)
        return Fault(
            self.vocabulary.statement(printed.relations[0], hypotheses + printed.stated), misprint.why
        )

    def hypotheses(self, given_at: Sequence[tuple[Any, Place]]) -> list[Term]:
        terms: list[Term] = []
        for given, place in given_at:
            is_use = isinstance(given, Use)
            terms += (
                [self.instance(given, place).relation] if is_use else self.vocabulary.hypotheses(given, place)
            )
        return terms

    def is_name(self, reason: Reason | Use, place: Place) -> bool:
        return (
            isinstance(reason, Use)
            and self.builder.build(reason.declaration, place).derivation.kind == "name"
        )

    def reason(self, reason: Reason | Use, place: Place) -> Rule | Instance:
        if self.is_name(reason, place) or reason.name == HYPOTHESIS:
            given = reason if isinstance(reason, Use) else reason.arguments[0]
            terms = [self.vocabulary.unfold(term) for term in self.hypotheses([(given, place)])]
            relation = terms[0] if len(terms) == 1 else node("and", *terms)
            return Instance(reason.name, Claim(relation, (relation,)))
        if isinstance(reason, Use):
            return Instance(reason.name, self.instance(reason, place))
        arguments = [self.vocabulary.side(argument, place) for argument in reason.arguments]
        return Rule(reason.name, tuple(map(self.vocabulary.unfold, arguments)))

    def instance(self, use: Use, place: Place) -> Claim:
        used = self.builder.build(use.declaration, place)
        if used.statement is None or used.statement.relation.op in ("approx", "propto"):
            raise Misuse(f"`{use.name}` states no equation or inequality to lean on", place)
        self.vocabulary.adopt(used.vocabulary.unknowns, place)
        return instance_of(used.statement, used.vocabulary.signature, use, self.vocabulary, place)


def _conclusion(relations: list[Term]) -> Term | None:
    """The relation between the first side and the last that follows from the steps, if one does."""
    others = [relation for relation in relations if relation.op != "eq"] or relations
    names = {relation.op for relation in others}
    order = next((order for order in _COMPATIBLE if names <= set(order)), None)
    if order and len({relation.args[2:] for relation in others}) == 1:
        name = next(name for name in order if name in names)
    elif names == {"eq"} or (len(others) == 1 and (names == {"ne"} or others[0] is relations[-1])):
        (name,) = names
    else:
        return None
    return node(name, relations[0].args[0], relations[-1].args[1], *others[0].args[2:])


def _concluded(steps: list[Step], conclusion: Step) -> tuple[Step, ...]:
    """The decorator's citations go to an erratum that has none, an only step, or a step of their own."""
    uncited = next((n for n, step in enumerate(steps) if step.fault and not step.sources), None)
    if uncited is not None and not conclusion.fault:
        return (*steps[:uncited], replace(steps[uncited], sources=conclusion.sources), *steps[uncited + 1 :])
    first, *more = steps
    if not more and not (first.fault and conclusion.fault):
        return (
            replace(first, sources=conclusion.sources + first.sources, fault=conclusion.fault or first.fault),
        )
    return (*steps, conclusion) if conclusion.sources or conclusion.fault else tuple(steps)
