"""One reading of one syntax tree in progress: what is known, and what has been chosen."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from verify.core.terms import Term
from verify.latex.lexemes import NESTING_LIMIT, TOO_DEEP
from verify.latex.notation import Notation
from verify.latex.survey import Survey, survey
from verify.latex.syntax import fault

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
        self.law: Term | None = None  # what stands on the right of the `\sim` being read
        self._survey: Survey | None = None
        # Keyed by identity, since equal trees differ in their spans; holding the key's tree keeps its id unique.
        self._read: dict[int, tuple[Term, Term]] = {}

    @property
    def survey(self) -> Survey:
        if self._survey is None:
            self._survey = survey([self.root])
        return self._survey

    def read(self, term: Term) -> Term:
        """The meaning of a syntax tree. Rules may ask twice: the work is done once."""
        if term.op == "num":
            return term
        if done := self._read.get(id(term)):
            return done[1]
        rule = self.rules.get(term.op)
        if rule is None:
            raise fault(term, f"`{term.name}` has no meaning here" if term.name else "this is not understood")
        depth = self.descend(term)
        try:
            meaning = rule(self, term)
        finally:
            self.depth = depth
        self._read[id(term)] = term, meaning
        return meaning

    def descend(self, term: Term) -> int:
        """Count one more level of nesting, and give the level to come back to."""
        self.depth += 1
        if self.depth > 3 * NESTING_LIMIT:
            raise fault(term, TOO_DEEP)
        return self.depth - 1

    def note(self, words: str) -> None:
        self.notes[words] = None

    def decide(self, likely: bool, yes: str, no: str, close: bool = False) -> bool:
        """Settle an ambiguity: `likely`, unless this reading is one that tries the other way.

        `yes` and `no` say what each answer means. One that is empty goes without saying.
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
