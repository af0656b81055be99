"""`calc` records a chain of steps and their lines. It checks nothing, so importing a file cannot hang."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from verify.core.results import Source
from verify.derive.language.declarations import Use
from verify.derive.language.places import Misuse, Place, caller, several
from verify.derive.language.reasons import Reason

Side = Any  # a SymPy expression, an exact Python number, or LaTeX
Reasons = Reason | Use | Sequence[Reason | Use]
Citations = Source | Sequence[Source]


@dataclass(frozen=True, slots=True)
class Misprint:
    """What a note has in the place of a true statement."""

    printed: Calc
    why: str
    example: tuple[Side, ...]  # hypotheses that only the counterexample has to meet


@dataclass(frozen=True, slots=True)
class Omission:
    """Hypotheses that a statement needs and its note leaves out."""

    hypotheses: tuple[Side, ...]
    why: str
    named: str
    example: tuple[Side, ...]
    place: Place


@dataclass(frozen=True, slots=True)
class Convergence:
    subject: Side


@dataclass(frozen=True, slots=True)
class Line:
    relation: str
    right: Side
    reasons: tuple[Reason | Use, ...]
    sources: tuple[Source, ...]
    place: Place
    varying: tuple[Side, ...] = ()  # what a constant of proportionality may not depend on
    misprint: Misprint | None = None


@dataclass(frozen=True, slots=True)
class Slip:
    printed: str
    corrected: str
    why: str


@dataclass(frozen=True, slots=True, eq=False)
class Calc:
    """A first side, and lines that each give a relation, a new side and a reason."""

    first: Side
    place: Place
    lines: tuple[Line, ...] = ()
    hypotheses: tuple[tuple[Side, Place], ...] = ()
    fault: Misprint | Omission | None = None  # in the statement that the whole chain proves

    def eq(self, right: Side, *, by: Reasons = (), at: Citations = ()) -> Calc:
        return self._then("eq", right, by, at)

    def ne(self, right: Side, *, by: Reasons = (), at: Citations = ()) -> Calc:
        return self._then("ne", right, by, at)

    def lt(self, right: Side, *, by: Reasons = (), at: Citations = ()) -> Calc:
        return self._then("lt", right, by, at)

    def le(self, right: Side, *, by: Reasons = (), at: Citations = ()) -> Calc:
        return self._then("le", right, by, at)

    def gt(self, right: Side, *, by: Reasons = (), at: Citations = ()) -> Calc:
        return self._then("gt", right, by, at)

    def ge(self, right: Side, *, by: Reasons = (), at: Citations = ()) -> Calc:
        return self._then("ge", right, by, at)

    def approx(self, right: Side, *, at: Citations = ()) -> Calc:
        """The last side rounds or truncates to the decimal `right`. A string keeps trailing zeros."""
        if isinstance(right, float):
            digits, _, exponent = repr(right).partition("e")
            right = digits + (rf" \times 10^{{{int(exponent)}}}" if exponent else "")
        return self._then("approx", right, (), at)

    def propto(self, right: Side, *varying: Side, by: Reasons = (), at: Citations = ()) -> Calc:
        """The ratio of the sides does not depend on `varying` or, if none is named, on any variable."""
        return self._then("propto", right, by, at, varying)

    def given(self, *hypotheses: Side) -> Calc:
        """Assume these throughout the chain."""
        return replace(self, hypotheses=self.hypotheses + tuple((h, caller()) for h in hypotheses))

    def needs(self, *hypotheses: Side, why: str, named: str = "", example: Sequence[Side] = ()) -> Calc:
        """The chain holds under hypotheses that its note omits, and its conclusion fails without them."""
        if not hypotheses or self.fault:
            raise Misuse("a chain takes one `needs`, with at least one hypothesis")
        return replace(self, fault=Omission(hypotheses, why, named, _listed(example), caller()))

    def erratum(
        self,
        *,
        printed: Side,
        corrected: Side,
        why: str,
        by: Reasons = (),
        at: Citations = (),
        example: Sequence[Side] = (),
    ) -> Calc:
        """The note continues with `= printed`, which is false. The chain goes on from `corrected`."""
        left = self.lines[-1].right if self.lines else self.first
        misprint = Misprint(calc(left).eq(printed), why, _listed(example))
        line = replace(self.eq(corrected, by=by, at=at).lines[-1], misprint=misprint)
        return replace(self, lines=(*self.lines, line))

    def texts(self) -> Iterator[str]:
        """All its LaTeX."""
        written = [self.first, *[line.right for line in self.lines], *[given for given, _ in self.hypotheses]]
        yield from (side for side in written if isinstance(side, str))
        for fault in (self.fault, *[line.misprint for line in self.lines]):
            if isinstance(fault, Misprint):
                yield from fault.printed.texts()

    def _then(
        self, relation: str, right: Side, by: Reasons, at: Citations, varying: tuple[Side, ...] = ()
    ) -> Calc:
        reasons = several(by, Reason | Use, "`by=` takes a rule, or a derivation called with its arguments")
        sources = several(at, Source, "`at=` takes citations, such as `note.at(12, quote)`")
        return replace(self, lines=(*self.lines, Line(relation, right, reasons, sources, caller(), varying)))


def _listed(example: Side) -> tuple[Side, ...]:
    return tuple(example) if isinstance(example, list | tuple) else (example,)


def calc(first: Side) -> Calc:
    return Calc(first, caller())


def converges(subject: Side) -> Convergence:
    """The hypothesis that an integral, series or limit has a finite value."""
    return Convergence(subject)


def erratum(*, printed: Calc, corrected: Calc, why: str, example: Sequence[Side] = ()) -> Calc:
    """A note's statement, which is false, and the chain that proves what it should say."""
    if not (isinstance(printed, Calc) and isinstance(corrected, Calc)) or corrected.fault:
        raise Misuse("`erratum` takes two chains; for two sides, write `calc(left).erratum(…)`")
    return replace(corrected, fault=Misprint(printed, why, _listed(example)))


def slip(*, printed: str = "", corrected: str = "", why: str) -> Slip:
    """A fault of notation or wording that has no value to compute.

    Without `printed` and `corrected`, they are the quote and the `fix` of the first citation.
    """
    if printed == corrected != "":
        raise Misuse("a slip's correction must differ from what is printed")
    return Slip(printed, corrected, why)
