"""Tries a step in every way that it might be meant, until one holds."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice

from verify.core.claims import Claim, Settings
from verify.core.results import CONFIRMED
from verify.core.terms import Term, node, operators
from verify.documents import probability, views
from verify.documents.context import Condition, Context
from verify.documents.definitions import CONVENTION, NAMED, Definition, define, key, keys, quantities
from verify.documents.domains import as_integers, domains, stated_ranges
from verify.documents.expansions import Expansion, expansions, imbalance, written_out
from verify.documents.formal import formal, in_words, with_unknowns
from verify.documents.models import models
from verify.documents.outcomes import Outcome
from verify.documents.steps import Parsed, Step
from verify.elaborate.arrays.detection import has_arrays
from verify.elaborate.surroundings import Surroundings
from verify.engine.judge import judge
from verify.latex.printer import to_latex
from verify.latex.reading import Reading
from verify.numeric.evaluation.points import Effort
from verify.numeric.sampling import quick_check

View = Callable[[Term], Term | None]

MAX_READINGS = 4
EXPANSIONS_TRIED = 8
MAX_MODELS = 8
MAX_ATTEMPTS = 30
EFFORT = 30_000  # evaluations of a node, for all attempts at a step
FAR_APART = 2  # unknowns on one side only, past which a step seldom stands alone
MAX_UNCONFIRMED_HITS = 2  # attempts that hold at a glance and cannot be confirmed
RANGE_REACH = 300  # characters, within which a stated range is surely meant for a step

_HAVE_REGIONS = frozenset({"fn", "pow", "cases", "norm", "sum", "integral"})


@dataclass(frozen=True, slots=True)
class Attempt:
    """One way to take a step, with enough of its recipe to take an edited step the same way."""

    step: Step
    reading: int
    choices: tuple[str, ...]
    premise: Condition | None  # the equation that it is rearranged from, or a constraint
    expansion: Expansion
    view: View
    model: int
    surroundings: Surroundings
    claim: Claim
    holds: bool | None

    @property
    def is_formal(self) -> bool:
        """If so, its failure does not refute the step."""
        return self.view is formal

    @property
    def imbalance(self) -> int:
        """A variable's law accounts for the parameters that stand on the other side alone."""
        informed = probability.imbalance(self.claim)
        if informed is not None:
            return informed
        # Among matrices, I is no unknown.
        left, right = ("I" in side.free for side in self.expansion.relation.args[:2])
        return max(0, self.expansion.imbalance - (left != right and has_arrays(self.claim)))

    @property
    def places(self) -> list[int]:
        """Of what it takes from the document."""
        places = [each.place for each in self.expansion.definitions if each.place != CONVENTION]
        return [*places, self.premise.place] if self.premise else places

    def again(self, syntax: Sequence[Parsed]) -> Claim | None:
        """The claim that other sides would make. Raises `Unreadable`."""
        reading = next(islice(self.step.readings(syntax), self.reading, None), None)
        return self.taking(reading.term) if reading else None

    def taking(self, relation: Term) -> Claim | None:
        """The claim that another relation would make."""
        relation = written_out(_inference(self.premise, relation), self.expansion.definitions)
        models = _models(views.explicit(relation), self.view, self.surroundings)
        return next(islice(models, self.model, None), None)


@dataclass(frozen=True, slots=True)
class Trial:
    reading: Reading  # the likeliest
    attempts: tuple[Attempt, ...]
    confirmation: Outcome | None = None
    repeats: int | None = None  # the place of an equation that the step merely states again

    @property
    def holds_somewhere(self) -> bool:
        return any(each.holds for each in self.attempts)

    @property
    def failures(self) -> list[Attempt]:
        return [] if self.confirmation or self.repeats else [a for a in self.attempts if a.holds is False]


def try_step(step: Step, context: Context, settings: Settings, syntax: Sequence[Parsed] = ()) -> Trial:
    """`syntax` stands in for the step's own sides. Raises `Unreadable`."""
    readings = step.readings(syntax)
    first = next(readings)
    attempts: list[Attempt] = []
    repeats, effort = None, Effort(EFFORT)

    def ways() -> Iterator[tuple[int, Reading, Condition | None, int]]:
        yield 0, first, None, EXPANSIONS_TRIED
        for number, reading in enumerate(islice(readings, MAX_READINGS - 1) if attempts else (), 1):
            yield number, reading, None, EXPANSIONS_TRIED // 4
        for premise in context.premises(step):
            yield 0, first, premise, EXPANSIONS_TRIED // 4
        for constraint in context.constraints(step, first.term):
            yield 0, first, constraint, 0

    for number, reading, premise, most in ways():
        for expansion in _expansions(step, premise, reading.term, context, most):
            if repeated := _repetition(expansion, premise, reading.term):
                repeats = repeats or (repeated if repeated < step.chain.start else None)
                continue
            if number and expansion.imbalance > FAR_APART:
                continue  # a less likely reading has to earn its place
            for attempt in _attempts(
                step, number, reading, premise, expansion, context, settings.seed, effort
            ):
                attempt = _within_stated_ranges(attempt, context, settings.seed)
                attempts.append(attempt)
                if attempt.holds and (confirmation := _confirmed(attempt, context, settings)):
                    return Trial(first, tuple(attempts), confirmation)
            if (
                sum(bool(each.holds) for each in attempts) >= MAX_UNCONFIRMED_HITS
                or len(attempts) >= MAX_ATTEMPTS
            ):
                return Trial(first, tuple(attempts))
        if repeats:
            break
    return Trial(first, tuple(attempts), None, repeats)


def _attempts(
    step: Step,
    number: int,
    reading: Reading,
    premise: Condition | None,
    expansion: Expansion,
    context: Context,
    seed: int,
    effort: Effort,
) -> Iterator[Attempt]:
    relation = views.explicit(expansion.relation)
    around = context.surroundings(step, relation.free | reading.term.free)
    recipe = step, number, reading.choices, premise, expansion
    for view in _views(relation, step):
        for model, claim in enumerate(_models(relation, view, around)):
            if not _names_something_new(relation if view is formal else claim.relation, claim):
                yield Attempt(*recipe, view, model, around, claim, quick_check(claim, seed, effort))


def _within_stated_ranges(attempt: Attempt, context: Context, seed: int) -> Attempt:
    """The attempt as a failure, if it holds only outside the ranges that were just stated."""
    claim, step = attempt.claim, attempt.step
    if not attempt.holds or attempt.is_formal or operators(claim.relation).isdisjoint(_HAVE_REGIONS):
        return attempt
    ranges = stated_ranges(claim, context.conditions(step, claim.relation.free, 2))
    near = tuple(each.proposition for each in ranges if each.place > step.chain.start - RANGE_REACH)
    if not near or quick_check(claim.assuming(*near), seed) is not False:
        return attempt
    surroundings = replace(attempt.surroundings, assumed=attempt.surroundings.assumed + near)
    return replace(attempt, surroundings=surroundings, claim=claim.assuming(*near), holds=False)


def _confirmed(attempt: Attempt, context: Context, settings: Settings) -> Outcome | None:
    """The step's confirmation on the widest domain where it holds, unless what it uses is not in force."""
    claim, step = attempt.claim, attempt.step
    for definition in attempt.expansion.definitions:
        if context.is_replaced(step, definition) or context.is_miscalculated(step, definition):
            return None
    stated = context.conditions(step, claim.relation.free, 2)
    ranges = [each.proposition for each in stated_ranges(claim, stated)]
    for assumptions, places in domains(claim, stated):
        judgement = judge(claim.assuming(*assumptions), settings)
        # Both sides may be defined only where the document says that its variables are not.
        if ranges and judgement.conditions and not quick_check(claim.assuming(*ranges), settings.seed):
            return None
        if judgement.verdict in CONFIRMED:
            counted = as_integers(claim.relation) if attempt.view is _for_integers else ()
            unstated = map(to_latex, counted if places else counted + assumptions)
            needed = tuple(map(in_words, (*unstated, *judgement.conditions)))
            judgement = replace(judgement, conditions=needed)
            return Outcome(judgement, (*attempt.places, *places), attempt.choices)
    return None


def _inference(premise: Condition | None, relation: Term) -> Term:
    """With a premise, the two sides that have to be balanced are whole equations."""
    return node("implies", premise.proposition, relation) if premise else relation


def _expansions(
    step: Step, premise: Condition | None, relation: Term, context: Context, most: int
) -> Iterator[Expansion]:
    """No context first, and then the least."""
    relation = _inference(premise, relation)
    plain = Expansion(relation, (), imbalance(relation))
    unlikely = not premise and plain.imbalance > FAR_APART
    if not unlikely and (not premise or premise.alone or _stays_within(relation)):
        yield plain
    if not most:
        return
    meanings = probability.usual_meanings(relation, context.surroundings(step, relation.free))
    usual = [
        each for equation in meanings if (each := define(equation.args[0], equation.args[1], CONVENTION))
    ]
    conclusion, written = context.conclusion(step), keys(relation)

    @cache
    def definitions_of(name: Hashable) -> list[Definition]:
        facts = [*context.facts(step, name), *filter(None, [conclusion])]
        given = [
            fact.definition
            for fact in facts
            if not premise or fact.chain.links[-1].start != premise.place
            # By way of another equation for its opening name, any row of a chain would equal the last.
            if fact.chain is not step.chain or name in written
        ]
        return [each for each in (*given, *usual) if key(each.head) == name]

    found = expansions(relation, definitions_of, step.link.start)
    if premise:
        # Only to bridge a change of letters: any more could leave the premise only trivial solutions.
        found = [each for each in found if _stays_within(each.relation) and each.imbalance < plain.imbalance]
    found = found[:most]
    yield from sorted([plain, *found], key=lambda each: each.imbalance) if unlikely else found


def _stays_within(inference: Term) -> bool:
    """A rearranged equation has no unknown that the first had not."""
    return bool(inference.args[1].free) and quantities(inference.args[1]) <= quantities(inference.args[0])


def _repetition(expansion: Expansion, premise: Condition | None, relation: Term) -> int | None:
    """An equation is no evidence for itself."""
    if premise:
        return premise.place if premise.proposition == relation else None
    if len(expansion.definitions) == 1:
        (definition,) = expansion.definitions
        if {definition.head, definition.value} == set(relation.args[:2]):
            return definition.place
    return None


def _as_written(relation: Term) -> Term:
    return relation


def _for_integers(relation: Term) -> Term:
    return relation


def _views(relation: Term, step: Step) -> Iterator[View]:
    if relation.op == "implies":
        yield with_unknowns
        return
    if relation.op == "eq":
        yield formal
    if "antiderivative" in operators(relation):
        yield from [views.differentiated] if relation.op == "eq" else []
        yield from [views.as_definite] if step.chain.notation.chance else []
        return
    yield _as_written
    if any(map(views.has_constant_of_integration, relation.args)) and any(
        "antiderivative" in operators(term) for term in step.chain.terms if term
    ):
        yield views.differentiated
    if relation.op == "eq":
        yield views.truncated
        yield views.rounded
        yield views.in_binary
    if as_integers(relation):
        yield _for_integers


def _models(relation: Term, view: View, surroundings: Surroundings) -> Iterator[Claim]:
    viewed = view(relation)
    if viewed is None:
        return iter(())
    if viewed.op == "implies":
        claim = Claim(viewed.args[1], viewed.args[:1])
    else:
        claim = Claim(viewed, as_integers(viewed) if view is _for_integers else ())
    return islice(models(claim, surroundings), MAX_MODELS)


def _names_something_new(relation: Term, claim: Claim) -> bool:
    """Nothing can be said of `y = …` while y is free to be anything."""
    left, right = relation.args[:2]
    return any(
        name.op in NAMED
        and key(name) not in keys(other)
        and not any(each.op in ("eq", relation.op) and key(name) in each.free for each in claim.assumptions)
        for name, other in ((left, right), (right, left))
    )
