"""What a document has said by the time it reaches a step. It rests on the text alone, never on a verdict."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby

from verify.core.terms import ORDERINGS, Term, free_in, fresh, unplaced
from verify.documents.discourse.braces import labelled_parts
from verify.documents.discourse.definitions import (
    NAMED,
    Definition,
    apply,
    contradict,
    define,
    differentiated_as,
    is_name,
    key,
    same_head,
)
from verify.documents.discourse.instances import family
from verify.documents.discourse.intent import explains_previous, names_in_words
from verify.documents.discourse.scopes import Register, ScopePath, enclosing, within
from verify.documents.discourse.standing import Standing, is_laid_down_anew, qualifies_previous
from verify.documents.discourse.steps import EQUALITIES, Chain, Step, likeliest, parsed
from verify.documents.layout.remarks import references
from verify.documents.readers.blocks import Math, Prose
from verify.elaborate.declarations import MATRICES_ARE_MENTIONED
from verify.elaborate.formulas import read_assumption
from verify.elaborate.probability.roles import stated_moment
from verify.elaborate.prose import hypotheses
from verify.elaborate.surroundings import Surroundings
from verify.latex.reading import Notation
from verify.latex.tokens import Unreadable
from verify.letters import name_of

DEFINITIONS_OF_A_NAME = 8
STATEMENTS_OF_A_NAME = 6
NEARBY_RELATIONS = 10
NEARBY_FORMULAS = 32
MAX_COMPONENTS = 4
PREMISE_REACH = 2000  # characters between an equation and one that follows from it
VALUE_REACH = 1200  # characters
WHERE_REACH = 500  # characters between a formula and a "where" clause that explains it

_OF_CHANCE = frozenset({"random", "independent", "iid", "uncorrelated", "markov", "disjoint"})


@dataclass(frozen=True, slots=True)
class Fact:
    """A definition, with the chain that gives it."""

    definition: Definition
    chain: Chain


@dataclass(frozen=True, slots=True)
class Condition:
    proposition: Term
    place: int
    claimed: bool = False  # it stands in a theorem


@dataclass(frozen=True, slots=True)
class Earlier:
    """A relation that a step may follow from."""

    proposition: Term
    place: int
    chain: Chain
    distance: int  # how many relations lie between it and the step; 0 if the step cites it
    cited: bool


class Context:
    def __init__(
        self,
        chains: Sequence[Chain],
        blocks: Iterable[tuple[Prose | Math, ScopePath]],
        configured: tuple[Term, ...] = (),
    ) -> None:
        self._configured = configured
        self._facts: Register[Fact] = Register()
        self._conditions: Register[Condition] = Register()
        self._formulas: Register[Term] = Register()
        self._labelled: dict[tuple[ScopePath, str], list[Fact]] = {}
        self._conclusions: dict[tuple[ScopePath, Term], Fact] = {}
        self._printed: dict[tuple[ScopePath, Term], list[Chain]] = {}
        self._chains: Register[Chain] = Register()
        self._related: Register[Chain] = Register()
        self._summaries: dict[Chain, list[Term]] = {}
        self._usable: dict[tuple[Step, Hashable], list[Fact]] = {}
        self._numbered: dict[tuple[ScopePath, str], list[Chain]] = {}
        self._last_step: Step | None = None
        self._in_force: dict[tuple[Hashable, int], list[Condition]] = {}  # at that step
        blocks = list(blocks)
        self._standing = Standing(chains, blocks)
        reach = 0
        for chain in chains:
            previous = chain.previous
            if chain.explains:
                reach = chain.explains.start - 1
            elif (
                previous
                and chain.start - previous.sides[-1].end < WHERE_REACH
                and (explains_previous(chain) or qualifies_previous(chain))
            ):
                reach = min(reach or previous.start, previous.start)
            elif chain.links:
                reach = 0
            self._record(chain, reach)
            reach = 0 if chain.explains else reach
        self._read_prose(chains, blocks)

    def _record(self, chain: Chain, reach: int) -> None:
        """`reach` is an earlier place from which the chain holds, if it explains what went before."""
        self._chains.add(chain.realm, None, chain.start, chain)
        if not chain.links and chain.terms[0] and chain.terms[0].args:
            self._formulas.add(chain.realm, None, chain.start, chain.terms[0])
        if chain.links and (summaries := _summaries(chain)):
            self._summaries[chain] = summaries
            self._related.add(chain.realm, None, chain.start, chain)
            for label in chain.labels:
                self._numbered.setdefault((chain.realm, label), []).append(chain)
        for definition in _definitions(chain):
            fact = Fact(definition, chain)
            self._facts.add(chain.realm, key(definition.head), reach or definition.place, fact)
            if (kin := family(definition.head)) not in (None, key(definition.head)):
                self._facts.add(chain.realm, kin, reach or definition.place, fact)
            for label in chain.labels:
                self._labelled.setdefault((chain.realm, label), []).append(fact)
            if within(chain.blocks[0], "proof"):
                self._conclusions[chain.realm, definition.head] = fact
        for definition in labelled_parts(chain):
            self._facts.add(chain.realm, key(definition.head), chain.start, Fact(definition, chain))
        for term in filter(None, chain.terms):
            self._printed.setdefault((chain.realm, term), []).append(chain)
        for at, link in enumerate(chain.links):
            if relation := chain.relation(at):
                self._formulas.add(chain.realm, None, link.start, relation)
                if relation.op == "sim" and within(chain.blocks[0], "proof"):
                    law = Definition(unplaced(relation.args[0]), unplaced(relation.args[1]), (), link.start)
                    self._conclusions[chain.realm, Term("sim", (law.head,))] = Fact(law, chain)
                if relation.op in (*ORDERINGS, "ne", "in", "sim", "eq"):
                    condition = Condition(unplaced(relation), link.start, _is_claimed(chain))
                    self._state(condition, chain.realm, reach or link.start)

    def _state(self, condition: Condition, realm: ScopePath, reach: int) -> None:
        proposition = condition.proposition
        # A law gives meaning to symbols that it does not mention: X ~ N(0, 1) to f_X(x).
        general = proposition.op == "sim" or proposition.name in _OF_CHANCE or stated_moment(proposition)
        if proposition == MATRICES_ARE_MENTIONED:
            self._conditions.add(realm, proposition, reach, condition)
        for subject in (
            [None]
            if general or proposition.name == "summation"
            else [(name, proposition.op == "eq") for name in sorted(proposition.free)]
        ):
            self._conditions.add(realm, subject, reach, condition)

    def _read_prose(self, chains: Sequence[Chain], blocks: Iterable[tuple[Prose | Math, ScopePath]]) -> None:
        formulas: dict[Math, list[Term]] = {}
        for chain in chains:
            whole = (chain.links and chain.relation(0)) or chain.terms[0]
            if chain.links and chain.links[0].op == "to":  # as a whole, `A, B: V \to V` declares two maps
                whole = likeliest(parsed(chain.blocks[0].tokens), chain.notation)
            if whole and not chain.explains:
                formulas.setdefault(chain.blocks[0], []).append(whole)
        for (_, realm), group in groupby(blocks, lambda pair: (pair[0].paragraph, pair[1])):
            paragraph = [block for block, _ in group]
            passage = [
                piece
                for block in paragraph
                for piece in ([block.words] if isinstance(block, Prose) else formulas.get(block, []))
            ]
            for proposition in hypotheses(passage):
                if proposition.args:
                    self._formulas.add(realm, None, paragraph[0].start, proposition)
                self._state(Condition(unplaced(proposition), paragraph[0].start), realm, paragraph[0].start)

    def facts(self, step: Step, name: Hashable) -> list[Fact]:
        """The definitions of a name that a step may use: those that it cites, then the nearest."""
        asked = step, name
        if asked not in self._usable:
            self._usable[asked] = self._find_facts(step, name)
        return self._usable[asked]

    def _find_facts(self, step: Step, name: Hashable) -> list[Fact]:
        chain = step.chain
        cited = [
            fact
            for label in step.link.references
            for fact in self._labelled.get((chain.realm, label), ())
            if key(fact.definition.head) == name and fact.definition.place < step.link.start
        ]
        nearest = self._facts.before(chain.realm, name, step.link.start, DEFINITIONS_OF_A_NAME)
        facts = dict.fromkeys(cited + nearest)
        printed = [
            fact
            for fact in facts
            if not (fact.chain is chain and fact.definition.place >= step.link.start)
            if not (_is_claimed(fact.chain) and _is_goal(fact.definition.head, step))
            if self._holds(fact.definition.equation, fact.definition.place, step)
        ]
        return printed + self._implied(step, name)

    def _implied(self, step: Step, name: Hashable) -> list[Fact]:
        """The derivative that a name such as `y'` stands for, by the latest formula for `y`."""
        if not isinstance(name, str) or (letter := name_of(name).letter) == name:
            return []
        facts = [fact for fact in self.facts(step, letter) if fact.chain is not step.chain]
        found = (differentiated_as(name, fact.definition) for fact in facts if fact.chain is facts[0].chain)
        return [Fact(each, facts[0].chain) for each in found if each][-1:]

    def _holds(self, proposition: Term, stated: int, step: Step) -> bool:
        return self._standing.holds(proposition, stated, step.chain.realm, step.link.start)

    def is_replaced(self, step: Step, definition: Definition) -> bool:
        """Whether a later equation has given the same head another meaning.

        `L = a/b` and `L = cW` hold together. But two different formulas in the same letters cannot, and
        "now let" starts afresh. A step that cites the earlier equation may still use it.
        """
        definition = definition.origin or definition
        rivals = self._rivals(step, definition)
        own = next((fact for fact in rivals if fact.definition is definition), None)
        if own is None or not set(own.chain.labels).isdisjoint(step.link.references):
            return False
        later: dict[Chain, list[Definition]] = {}
        for fact in rivals:
            if own.chain.start < fact.chain.start < step.chain.start:
                later.setdefault(fact.chain, []).append(fact.definition)
        return any(
            all(each.value != definition.value for each in others)
            and (is_laid_down_anew(chain) or all(contradict(each, definition) for each in others))
            for chain, others in later.items()
        )

    def is_miscalculated(self, step: Step, definition: Definition) -> bool:
        """Whether it gives a value or a derivative of a function, against that function's own formula."""
        head = definition.head
        for fact in self.facts(step, key(head)):
            source = fact.definition
            if source.parameters and source.place < definition.place and not same_head(source, definition):
                worked_out = apply(source, head)
                if worked_out is not head:
                    return contradict(replace(definition, value=worked_out), definition)
        return False

    def _rivals(self, step: Step, definition: Definition) -> list[Fact]:
        """The definitions of the same head, itself included, nearest first."""
        facts = self.facts(step, key(definition.head))
        rivals = [fact for fact in facts if same_head(fact.definition, definition)]
        if definition.implied or any(fact.definition.implied for fact in rivals):
            rivals.sort(key=lambda fact: -fact.definition.place)
        return rivals

    def is_latest(self, step: Step, definition: Definition) -> bool:
        """Whether a definition is the last word on its head."""
        definition = definition.origin or definition
        rivals = self._rivals(step, definition)
        return all(fact.chain is rivals[0].chain for fact in rivals if fact.definition is definition)

    def is_sole(self, step: Step, definition: Definition) -> bool:
        """Whether one chain has said all that was said of its head, in the step's own realm."""
        chains = {fact.chain for fact in self._rivals(step, definition.origin or definition)}
        return len(chains) == 1 and chains.pop().realm == step.chain.realm

    def is_current(self, step: Step, definition: Definition) -> bool:
        """Whether a definition is the last word on its head, and was said in the step's own realm."""
        definition = definition.origin or definition
        rivals = self._rivals(step, definition)
        own = next((fact for fact in rivals if fact.definition is definition), None)
        if own is None:
            return True
        # A number given to a letter, as in "if k = 2" or as a solution of an equation, is soon forgotten.
        passing = own.chain.statement.connective or step.chain.start - definition.place > VALUE_REACH
        if passing and not definition.value.free:
            return False
        return own.chain is rivals[0].chain and own.chain.realm == step.chain.realm

    def printed_elsewhere(self, step: Step, side: Term) -> list[Chain]:
        """The other chains of the step's realm that have this very side."""
        return [each for each in self._printed.get((step.chain.realm, side), ()) if each is not step.chain]

    def is_dummy(self, step: Step, letter: str) -> bool:
        """Whether the formulas around a step have this letter only as a bound variable or a parameter."""
        chain, dummy = step.chain, False
        if names_in_words(step, letter) or any(
            term and letter in term.free for term in chain.terms[: step.left]
        ):
            return False
        for realm in enclosing(chain.realm):
            for other in self._chains.around(realm, None, chain.start, NEARBY_FORMULAS):
                # A side that is printed twice has its typos twice.
                if other is chain or not _mentions(other, letter) or chain.terms[step.right] in other.terms:
                    continue
                free = any(term is None or letter in term.free for term in other.terms)
                if free and letter not in _parameters(other):
                    return False
                dummy = True
        return dummy

    def conclusion(self, step: Step) -> Fact | None:
        """For a step of a theorem, where its proof ends up."""
        head = step.chain.terms[step.left]
        if head and step.link.op == "sim":  # a law is a conclusion only for a statistic that has been defined
            head = (
                Term("sim", (head,))
                if self._facts.before(step.chain.realm, key(head), step.link.start, 1)
                else None
            )
        return self._conclusions.get((step.chain.realm, head)) if head and _is_claimed(step.chain) else None

    def earlier(self, step: Step) -> list[Earlier]:
        """The relations in force that a step may follow from: those that it cites, then the nearest."""
        chain = step.chain
        cited = [
            each
            for label in (*step.link.references, *references(chain.blocks[0].before))
            for realm in enclosing(chain.realm)
            for each in self._numbered.get((realm, label), ())
            if each.start < chain.start
        ]
        nearest = self._nearest(chain)
        found: list[Earlier] = []
        valued: set[Hashable] = set()  # a name keeps only its latest value in the same letters
        for other in dict.fromkeys(cited + nearest):
            if other not in cited and chain.start - other.sides[-1].end > PREMISE_REACH:
                break
            head, place = other.terms[0], other.links[-1].start
            if head in valued or (head and _is_claimed(other) and _is_goal(head, step)):
                continue
            distance = 0 if other in cited else nearest.index(other)
            relations = self._summaries[other]
            found += [
                Earlier(relation, place, other, distance, other in cited)
                for relation in relations
                if (relation.args[0], relation.args[1].free) not in valued
                and self._holds(relation, place, step)
            ]
            if head and head.op in NAMED and other.links[0].op in EQUALITIES:
                valued |= {(head, relation.args[1].free) for relation in relations}
                valued |= {head} if is_laid_down_anew(other) else set()
        return found

    def stating(self, step: Step, definitions: Sequence[Definition]) -> tuple[Earlier, ...]:
        """Those of these definitions that the document gives before a step, as relations."""
        nearest, cited = self._nearest(step.chain), set(step.link.references)
        return tuple(
            Earlier(
                self._summaries[fact.chain][0] if definition.implied else definition.equation,
                definition.place,
                fact.chain,
                nearest.index(fact.chain) if fact.chain in nearest else NEARBY_RELATIONS,
                not cited.isdisjoint(fact.chain.labels),
            )
            for definition in definitions
            for printed in [definition.origin or definition]
            for fact in self.facts(step, key(printed.head))
            if fact.definition is printed and fact.chain in self._summaries
        )

    def following(self, chain: Chain) -> Chain | None:
        """The next relation, if it comes soon."""
        later = self._related.between(chain.realm, None, chain.start + 1, chain.sides[-1].end + WHERE_REACH)
        return later[0] if later else None

    def _nearest(self, chain: Chain) -> list[Chain]:
        return self._related.before(chain.realm, None, chain.start, NEARBY_RELATIONS)

    def first_printed(self, step: Step, relation: Term) -> int | None:
        """The place of a relation just before a step that it merely states again."""
        for other in self._nearest(step.chain):
            if relation in self._summaries[other] and not _is_claimed(other):
                return other.links[-1].start
        return None

    def conditions(
        self, step: Step, names: Iterable[str], most: int = STATEMENTS_OF_A_NAME
    ) -> list[Condition]:
        """What has been stated about these names, equations apart; the latest first for each."""
        return self._stated(step, [(name, False) for name in sorted(names)], most)

    def equations(self, step: Step, names: Iterable[str]) -> list[Condition]:
        return self._stated(step, [(name, True) for name in sorted(names)], STATEMENTS_OF_A_NAME)

    def _stated(self, step: Step, subjects: Iterable[Hashable], most: int) -> list[Condition]:
        if step is not self._last_step:  # each attempt at a step asks about much the same subjects
            self._last_step, self._in_force = step, {}
        found: list[Condition] = []
        for subject in subjects:
            if (subject, most) not in self._in_force:
                self._in_force[subject, most] = self._find_stated(step, subject, most)
            found += self._in_force[subject, most]
        return list(dict.fromkeys(found))

    def _find_stated(self, step: Step, subject: Hashable, most: int) -> list[Condition]:
        realm, place = step.chain.realm, step.link.start
        return [
            each
            for each in self._conditions.before(realm, subject, place, most)
            if not place <= each.place <= step.chain.links[-1].start
            and not (each.claimed and _is_goal(each.proposition.args[0], step))
            and self._holds(each.proposition, each.place, step)
        ]

    def surroundings(self, step: Step, names: Iterable[str]) -> Surroundings:
        laws = self._stated(step, [None], NEARBY_FORMULAS) + self._stated(step, [MATRICES_ARE_MENTIONED], 1)
        # These come latest first, and all that one paragraph says has the same place.
        stated = [*laws, *self.conditions(step, names), *self.equations(step, names)][::-1]
        stated.sort(key=_place)
        nearby = self._formulas.around(step.chain.realm, None, step.link.start, NEARBY_FORMULAS)
        said = [assumption(directive.argument) for directive in step.block.assumptions]
        return Surroundings(
            tuple(condition.proposition for condition in stated),
            tuple(nearby),
            tuple(term for each in said if not isinstance(each, Unreadable) for term in each),
            tuple([fact for fact in self._configured if not fact.free.isdisjoint(names)]),
        )


@lru_cache(maxsize=256)
def assumption(text: str) -> tuple[Term, ...] | Unreadable:
    """What a `verify: assume` comment says."""
    try:
        return tuple(map(unplaced, read_assumption(text, Notation())))
    except Unreadable as error:
        return error


def _place(condition: Condition) -> int:
    return condition.place


def _mentions(chain: Chain, letter: str) -> bool:
    return any(token.text == letter for side in chain.sides for token in side.tokens)


def _parameters(chain: Chain) -> frozenset[str]:
    """Those of a function that is named or given a formula: `F(a, b)`, `F(a, b) = …`."""
    head = chain.terms[0]
    if not (head and head.op in ("call", "fn") and all(link.op in EQUALITIES for link in chain.links)):
        return frozenset()
    arguments = head.args[head.op == "call" :]
    return frozenset(arg.name for arg in arguments if all(each.op == "sym" for each in arguments))


def _summaries(chain: Chain) -> list[Term]:
    """What a chain comes to: its first side against its last, and its first and last steps."""
    signs = {"eq" if link.op in EQUALITIES else link.op for link in chain.links}
    if len(signs) > 1:
        signs.discard("eq")
    if len(signs) > 1 or not signs <= ORDERINGS | {"eq"} or any(link.modulus for link in chain.links):
        return []
    sign, last = min(signs), len(chain.links)
    pairs = [(0, last), (0, 1), (last - 1, last)] if sign == "eq" else [(0, last)]
    relations = []
    for one, other in dict.fromkeys(pairs):
        left, right = chain.terms[one], chain.terms[other]
        is_whole = not (chain.sides[one].broken or chain.sides[other].broken)
        if left and right and is_whole and (left.free or right.free):
            relations += [unplaced(Term(sign, pair)) for pair in _components(left, right)]
    return relations


def _components(left: Term, right: Term) -> list[tuple[Term, Term]]:
    """An equation between two printed vectors says that their entries are equal."""
    if left.op != right.op or left.op not in ("tuple", "matrix") or len(left.args) != len(right.args):
        return [(left, right)]
    pairs = [
        pair for one, other in zip(left.args, right.args, strict=True) for pair in _components(one, other)
    ]
    return pairs if len(pairs) <= MAX_COMPONENTS else [(left, right)]


def _is_claimed(chain: Chain) -> bool:
    return within(chain.blocks[0], "theorem") and not within(chain.blocks[0], "proof")


def _is_goal(head: Term, step: Step) -> bool:
    """Whether a theorem's equation for this head is what the step sets out to prove, and so may not use."""
    terms = step.chain.terms
    return head in (terms[step.left], terms[step.right]) and within(step.block, "proof")


def _definitions(chain: Chain) -> Iterator[Definition]:
    """In each run of equalities, the first side and every name stand for the second side and the last."""
    for equal, run in groupby(range(len(chain.links)), lambda at: chain.links[at].op in EQUALITIES):
        links = list(run)
        if not equal or any(chain.links[at].modulus for at in links):
            continue
        first, last = links[0], links[-1] + 1
        if common := _common_value(chain.terms[first : last + 1], chain.links[last - 1].start):
            yield common
            continue
        for at in range(first, last + 1):
            head = chain.terms[at]
            if head is None or not (at == first or is_name(head)):
                continue
            others = (at + 1, last - 1, last) if at < last else (first, at - 1)
            for other in dict.fromkeys(others):
                value = chain.terms[other]
                if value and other != at and not (chain.sides[at].broken or chain.sides[other].broken):
                    definition = define(head, value, chain.links[max(at, other) - 1].start)
                    if definition and chain.explains and head.op == "call":
                        # A rule that is cited beside a row is about that row's variables, bound or not.
                        yield replace(definition, parameters=tuple(sorted(free_in(head.args[1:]))))
                    elif definition:
                        yield definition


def _common_value(sides: Sequence[Term | None], place: int) -> Definition | None:
    """`c_1 = … = c_n = 1/n` gives every member one value, and is no formula in the subscript."""
    *members, value = sides
    if value is None or not any(each and each.op == "dots" for each in members):
        return None
    entries = [each for each in members if each and each.op == "index" and len(each.args) == 2]
    if len(entries) < 2 or len(set(map(key, entries))) > 1 or key(entries[0]) in value.free:
        return None
    counter = fresh("k", value.free)
    return Definition(
        unplaced(entries[0].with_args((entries[0].args[0], counter))), unplaced(value), (counter.name,), place
    )
