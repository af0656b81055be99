"""Turns a chain into a plan: its steps with their side conditions, and the statement that they prove."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from verify.core.claims import Claim
from verify.core.terms import Term, free_in, node, operators, sym, walk
from verify.derive.conditions import (
    POSITIVE_PROBABILITIES,
    Condition,
    Domains,
    constant_factors_are_nonzero,
    has_arbitrary_terms,
)
from verify.derive.language.calc import Calc, Line, Misprint, Omission
from verify.derive.language.declarations import Declaration, Use
from verify.derive.language.domains import size_term
from verify.derive.language.places import Misuse, Place
from verify.derive.language.reasons import Reason
from verify.derive.planning.instances import instance_of
from verify.derive.planning.vocabulary import Vocabulary
from verify.derive.plans import Derivation, Fault, Step
from verify.latex.printer import to_latex
from verify.symbolic.expressions.lift import symbol_name
from verify.symbolic.justifications import CONVERGES, HYPOTHESIS, INVERTIBLE, Instance, Rule, is_over_reals

# The relations that may share a chain with equations, the strongest first.
_COMPATIBLE = (("lt", "le"), ("gt", "ge"), ("propto",))


@dataclass(frozen=True, slots=True)
class Built:
    derivation: Derivation
    vocabulary: Vocabulary
    statement: Claim | None = None  # what may be leant on
    body: Term | None = None  # what a notation stands for


class Chain:
    """The terms of one chain. `build` returns what another declaration has been built into."""

    def __init__(
        self, build: Callable[[Declaration, Place], Built], vocabulary: Vocabulary, chain: Calc
    ) -> None:
        self.build, self.vocabulary, self.chain = build, vocabulary, chain
        sides = [vocabulary.side(chain.first, chain.place)]
        sides += [vocabulary.side(line.right, line.place) for line in chain.lines]
        self.relations = [
            node(line.relation, *pair, *[vocabulary.side(symbol, line.place) for symbol in line.varying])
            for line, pair in zip(chain.lines, pairwise(sides), strict=True)
        ]
        self.stated: list[Term] = []
        self.omitted: list[Term] = []
        self.stated += self.hypotheses(chain.hypotheses)
        self.names = self.defined_names()
        self.stated += self.names.values()
        if isinstance(chain.fault, Omission):
            self.omitted = self.hypotheses([(given, chain.fault.place) for given in chain.fault.hypotheses])

    def defined_names(self) -> dict[Declaration, Term]:
        """The cited definitions that only give a name, such as L = D - A. They become hypotheses.

        Only an equation that gives a new name its meaning can be assumed at no cost. At other arguments, or
        for a name that has a meaning already, it says something, and must follow from what is `given`.
        """
        names: dict[Declaration, Term] = {}
        for line in self.chain.lines:
            for use in line.reasons:
                if isinstance(use, Use) and self.is_name(use, line.place) and _keeps_its_letters(use):
                    relation = self.instance(use, line.place).relation
                    if relation not in self.stated and _is_new(relation, list(names.values())):
                        names[use.declaration] = relation
        return names

    def built(self, plan: Derivation) -> Built:
        whole = _conclusion(self.relations)
        if whole is None and (plan.sources or self.chain.fault):
            raise Misuse("these relations do not join the first side to the last", self.chain.place)
        steps = list(map(self.step, self.chain.lines, self.relations))
        given = self.stated + self.omitted
        hypotheses = self.vocabulary.describe(self.relations, given)
        plan = replace(plan, hypotheses=hypotheses, smoothness=self.vocabulary.smoothness(self.relations))
        if whole is None:
            return Built(
                replace(plan, steps=tuple(steps), presupposed=self.presupposed(steps)), self.vocabulary
            )
        statement = self.vocabulary.statement(whole, given)
        left = whole.args[0]
        is_name = left.op in ("sym", "index", "call") and left.free.isdisjoint(self.vocabulary.notations)
        if plan.kind == "definition" and is_name:
            plan = replace(
                plan, kind="name", text=to_latex(statement.shown), sources=plan.sources + steps[0].sources
            )
            return Built(plan, self.vocabulary, statement.goal)
        conclusion = Step(plan.place, statement, plan.sources, fault=self.fault(whole), concludes=True)
        omitted = conclusion.fault.omitted if conclusion.fault else ()
        presupposed = self.presupposed(steps)
        plan = replace(plan, steps=_concluded(steps, conclusion), conditions=omitted, presupposed=presupposed)
        needed = [each.proposition for each in presupposed if each.proposition != POSITIVE_PROBABILITIES]
        return Built(plan, self.vocabulary, statement.goal.assuming(*needed))

    def step(self, line: Line, relation: Term) -> Step:
        statement = self.vocabulary.statement(relation, self.stated + self.omitted, self.relations)
        goal = statement.goal
        conditions = [*self.conditions(goal.left, goal), *self.conditions(goal.right, goal)]
        if relation.op == "propto":
            conditions += constant_factors_are_nonzero(goal.right, goal.relation.args[2:])
        reasons = tuple(self.reason(reason, line.place) for reason in line.reasons)
        for use in line.reasons:
            if isinstance(use, Use) and use.declaration in self.names:
                conditions += self.conditions_of_name(self.names[use.declaration], goal)
        for instance in [reason.claim for reason in reasons if isinstance(reason, Instance)]:
            # The prover for numbers checks that a lemma's terms have values; that for matrices does not.
            needs = self.conditions(node("and", instance.relation, *instance.assumptions), goal)
            conditions += [needed for needed in needs if needed.kind == INVERTIBLE and not needed.guards]
        return Step(
            line.place,
            statement,
            line.sources,
            reasons,
            tuple(use.declaration.key for use in line.reasons if isinstance(use, Use)),
            self.misprint(line.misprint, self.stated) if line.misprint else None,
            conditions=tuple(dict.fromkeys(conditions)),
        )

    def conditions(self, side: Term, step: Claim) -> Iterator[Condition]:
        taken = free_in((step.relation, *step.assumptions))
        domains = self.vocabulary.signature.domains
        matrices = {
            name: tuple(map(size_term, domain.sizes)) for name, domain in domains.items() if domain.sizes
        }
        return Domains(matrices, self.vocabulary.signature.complexes, is_over_reals(step.parts), taken).of(
            side
        )

    def conditions_of_name(self, definition: Term, step: Claim) -> list[Condition]:
        """The conditions under which naming restricts no other symbol: the meaning exists, in its domain."""
        name, meaning = self.vocabulary.unfold(definition).args
        domain = self.vocabulary.signature.domains.get(_defined_name(definition))
        needs = list(self.conditions(meaning, step))
        if domain and domain.kind in ("number", "family"):
            needs += map(Condition, domain.membership(meaning))
        elif domain and name.op == "sym":
            needs += map(Condition, domain.qualities(meaning))
        return [replace(needed, without=_defined_name(definition)) for needed in needs]

    def presupposed(self, steps: Sequence[Step]) -> tuple[Condition, ...]:
        """The side conditions that the statement has by its very form, and that its reader therefore grants.

        They are those that both its sides have alike; that the inverses and entries of matrices which it
        writes exist; that a series, integral or limit of arbitrary terms which it writes converges; and that
        probabilities which are divided by are positive.
        """
        first, last = steps[0].statement.goal, steps[-1].statement.goal
        left, right = list(self.conditions(first.left, first)), list(self.conditions(last.right, last))

        def is_granted(condition: Condition) -> bool:
            if condition.kind == CONVERGES:
                return has_arbitrary_terms(condition.proposition.args[0])
            is_shared = not condition.kind and condition in left and condition in right
            return is_shared or condition.is_subscript or condition.kind == INVERTIBLE

        granted = [each for each in (*left, *right) if not each.guards and is_granted(each)]
        granted += [
            each for step in steps for each in step.conditions if each.proposition == POSITIVE_PROBABILITIES
        ]
        return tuple(dict.fromkeys(granted))

    def fault(self, whole: Term) -> Fault | None:
        fault = self.chain.fault
        if isinstance(fault, Omission):
            omitted = (
                (fault.named,)
                if fault.named
                else tuple(to_latex(self.vocabulary.printable(t)) for t in self.omitted)
            )
            example = self.hypotheses([(given, fault.place) for given in fault.example])
            return self.at_fault(whole, self.stated, example, fault.why, omitted)
        return self.misprint(fault, []) if fault else None

    def misprint(self, misprint: Misprint, hypotheses: list[Term]) -> Fault:
        printed, place = Chain(self.build, self.vocabulary, misprint.printed), misprint.printed.place
        if len(printed.relations) != 1:
            raise Misuse("what is printed must be a chain of one line", place)
        example = self.hypotheses([(given, place) for given in misprint.example])
        return self.at_fault(printed.relations[0], hypotheses + printed.stated, example, misprint.why)

    def at_fault(
        self,
        relation: Term,
        hypotheses: list[Term],
        example: list[Term],
        why: str,
        omitted: tuple[str, ...] = (),
    ) -> Fault:
        statement = self.vocabulary.statement(relation, hypotheses + example)
        # A counterexample lists its numbers itself, but not its functions.
        shown = hypotheses + [term for term in example if "call" in operators(term)]
        return Fault(statement, self.vocabulary.describe([relation], shown), why, omitted)

    def hypotheses(self, given_at: Sequence[tuple[Any, Place]]) -> list[Term]:
        terms: list[Term] = []
        for given, place in given_at:
            if isinstance(given, Use):
                terms.append(self.instance(given, place).relation)
            else:
                terms += self.vocabulary.hypotheses(given, place)
        return terms

    def is_name(self, use: Use, place: Place) -> bool:
        return self.build(use.declaration, place).derivation.kind == "name"

    def reason(self, reason: Reason | Use, place: Place) -> Rule | Instance:
        if isinstance(reason, Use):
            used = self.build(reason.declaration, place)
            title = used.derivation.quoted_title
            if self.is_name(reason, place):
                return Instance(reason.name, self.assumed(reason, place), title)
            return Instance(reason.name, self.instance(reason, place), title, _is_of_a_sequence(used))
        if reason.name == HYPOTHESIS:
            return Instance(reason.name, self.assumed(reason.arguments[0], place))
        arguments = [self.vocabulary.side(argument, place) for argument in reason.arguments]
        return Rule(reason.name, tuple(map(self.vocabulary.unfold, arguments)))

    def assumed(self, given: Any, place: Place) -> Claim:
        """A relation as a lemma whose one condition is itself, so that it must follow from the hypotheses."""
        terms = [self.vocabulary.unfold(term) for term in self.hypotheses([(given, place)])]
        relation = terms[0] if len(terms) == 1 else node("and", *terms)
        return Claim(relation, (relation,))

    def instance(self, use: Use, place: Place) -> Claim:
        used = self.build(use.declaration, place)
        if used.statement is None or used.statement.relation.op in ("approx", "propto"):
            raise Misuse(f"`{use.name}` states no equation or inequality to lean on", place)
        self.vocabulary.adopt(used.vocabulary.unknowns, place)
        signature, whole = self.vocabulary.signature, node("and", *self.relations)
        general = [term for term in self.stated + self.omitted if signature.places_in(term, whole)]
        return instance_of(used.statement, used.vocabulary.signature, use, self.vocabulary, general, place)


def _keeps_its_letters(use: Use) -> bool:
    return all(symbol_name(getattr(value, "name", "?")) == symbol_name(name) for name, value in use.arguments)


def _defined_name(equation: Term) -> str:
    """The symbol, family or function on its left."""
    left = equation.args[0]
    return left.name or left.args[0].name


def _is_new(definition: Term, earlier: list[Term]) -> bool:
    """Whether it is an equation for a name that is not yet defined, and not in terms of that name."""
    meanings = {_defined_name(equation): equation.args[1].free for equation in earlier}
    reached = set(definition.args[1].free)
    for _ in earlier:
        reached.update(*[meanings[name] for name in reached & meanings.keys()])
    return definition.op == "eq" and _defined_name(definition) not in reached | meanings.keys()


def _is_of_a_sequence(used: Built) -> bool:
    assert used.statement is not None
    whole = {sym(name) for name, domain in used.vocabulary.signature.domains.items() if domain.numbers == "Z"}
    return any(part.op == "limit" and part.args[0] in whole for part in walk(used.statement.relation))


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
        steps[uncited] = replace(steps[uncited], sources=conclusion.sources)
        conclusion = replace(conclusion, sources=())
    first, *more = steps
    if not more and not (first.fault and conclusion.fault):
        return (
            replace(first, sources=conclusion.sources + first.sources, fault=conclusion.fault or first.fault),
        )
    return (*steps, replace(conclusion, is_quiet=not (conclusion.sources or conclusion.fault)))
