"""One reading of one syntax tree in progress: what is known, and what has been chosen."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

from verify.core.terms import Term, size, walk
from verify.latex.meaning.survey import Survey, survey
from verify.latex.notation import Notation
from verify.latex.syntax.lexemes import NESTING_LIMIT, TOO_DEEP
from verify.latex.syntax.trees import core, fault, formal, spanning, trimmed
from verify.latex.tokens import Unreadable

_FREE_WORK = 1000

Rule = Callable[["Context", Term], Term]
Choice = tuple[str, str]  # the likelier way and the other, in words


class Context:
    def __init__(
        self, root: Term, notation: Notation, rules: Mapping[str, Rule], overruled: frozenset[Choice]
    ) -> None:
        self.root = root
        self.notation = notation
        self.rules = rules
        self.overruled = overruled
        self.choices: dict[Choice, bool] = {}  # whether each was close
        self.notes: dict[str, None] = {}
        self.depth = 0
        self.has_units = False
        self.enclosing: tuple[str, ...] = ()  # the variables of the sums round what is being read
        self.partnered: dict[
            str, bool
        ] = {}  # for the j of a range such as `i < j`, whether it is bound there
        self.law: Term | None = None  # what stands on the right of the `\sim` being read
        # Keyed by identity, since equal trees differ in their spans. Holding the tree keeps its id unique.
        self._read: dict[int, tuple[Term, Term | Unreadable]] = {}

    @cached_property
    def survey(self) -> Survey:
        return survey([self.root])

    @cached_property
    def _counts(self) -> Counter[str]:
        return _count([self.root])

    @cached_property
    def _most_work(self) -> int:
        """Rules build trees of their own; this keeps the number of them linear, whatever the input."""
        return _FREE_WORK + 8 * size(self.root)

    def occurs_only_in(self, items: Sequence[Term], names: frozenset[str]) -> bool:
        counts = _count(items)
        return all(counts[name] >= self._counts[name] for name in names)

    def read(self, term: Term) -> Term:
        """The meaning of a syntax tree. Rules may ask twice: the work is done once."""
        if term.op == "num":
            return term
        if term.op == "sym":  # too quickly read to be worth remembering
            return self.rules["sym"](self, term)
        if done := self._read.get(id(term)):
            if isinstance(done[1], Unreadable):
                raise done[1]
            return done[1]
        rule = self.rules.get(term.op)
        if rule is None:
            raise fault(term if term.start >= 0 else self.root, "this is not understood")
        if len(self._read) > _FREE_WORK and len(self._read) > self._most_work:
            raise fault(term, "this formula is too tangled to read")
        depth = self.descend(term)
        try:
            meaning = rule(self, term)
        except Unreadable as error:
            self._read[id(term)] = term, error
            raise
        finally:
            self.depth = depth
        self._read[id(term)] = term, meaning
        return meaning

    def read_all(self, terms: Sequence[Term]) -> tuple[Term, ...]:
        return tuple([self.read(term) for term in terms])

    def read_operand(self, operator: Term, items: Sequence[Term]) -> Term:
        if not (items := trimmed(items)):
            why = "this operator has nothing to act on"
            if core(operator).op != "ratio" and core(operator).name not in ("partial", "nabla"):
                raise fault(operator, why)
            return formal(self.opaque(operator, why), "{}")  # a derivative as an object
        return self.read(spanning("sequence", items))

    def read_variable(self, term: Term) -> Term:
        """A variable that is being bound: here `i` and `e` are no constants."""
        variable = term if term.op == "sym" and term.name else self.read(term)
        if variable.op not in ("sym", "index"):
            raise fault(term, "a variable is expected here")
        return variable

    def descend(self, term: Term) -> int:
        """Count one more level of nesting, and give the level to come back to."""
        self.depth += 1
        if self.depth > 3 * NESTING_LIMIT + 4:
            raise fault(term, TOO_DEEP)
        return self.depth - 1

    def note(self, words: str) -> None:
        self.notes[words] = None

    def decide(self, likely: bool, yes: str, no: str = "", close: bool = False) -> bool:
        """Settle an ambiguity: `likely`, unless this reading is one that tries the other way.

        `yes` and `no` say what each answer means; one that is empty goes without saying. A choice is
        `close` if a careful reader might well go the other way.
        """
        choice = (yes, no) if likely else (no, yes)
        self.choices[choice] = close
        answer = likely != (choice in self.overruled)
        if words := yes if answer else no:
            self.note(words)
        return answer

    def opaque(self, term: Term, why: str) -> Term:
        """A stand-in for something whose real meaning is not known."""
        if self.notation.strict:
            raise fault(term, why)
        return term

    def is_value(self, name: str) -> bool:
        notation = self.notation
        return name in notation.variables or name in notation.indices or name in notation.matrices

    def is_side(self, first: Term, last: Term) -> bool:
        """Whether the items from `first` to `last` are a whole side of the relation."""
        return any((side.start, side.end) == (first.start, last.end) for side in self.root.args[:2])

    def has_sign(self, *names: str) -> bool:
        """Whether the formula has an operator, a symbol or a pair of brackets of one of these names."""
        return any(part.name in names for part in walk(self.root))

    def is_matrix(self, value: Term) -> bool:
        return value.op == "matrix" or not value.free.isdisjoint(self.notation.matrices)


def _count(terms: Sequence[Term]) -> Counter[str]:
    return Counter(part.name for term in terms for part in walk(term) if part.op == "sym")
