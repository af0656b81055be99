"""Runs declarations' functions, and turns what they return into plans."""

from __future__ import annotations

from dataclasses import replace

from verify.core.terms import Term
from verify.derive.language.calc import Calc, Slip
from verify.derive.language.declarations import Declaration
from verify.derive.language.places import Misuse, Place, users_code
from verify.derive.planning.chains import Built, Chain
from verify.derive.planning.signatures import signature_of
from verify.derive.planning.vocabulary import Vocabulary
from verify.derive.plans import Derivation, Key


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
        texts = result.texts() if isinstance(result, Calc) else [result] if isinstance(result, str) else []
        vocabulary = Vocabulary(signature.for_reading(texts), self._meaning_of)
        plan = Derivation(declaration.key, kind, declaration.title, place, declaration.sources)
        if kind in ("notation", "unknown"):
            body = vocabulary.side(result, place)
            text, hypotheses = vocabulary.equation(declaration, body), vocabulary.describe([body], ())
            return Built(replace(plan, text=text, hypotheses=hypotheses), vocabulary, body=body)
        if kind == "derivation" and isinstance(result, Slip):
            return Built(_with_slip(plan, result), vocabulary)
        if kind != "derivation" and isinstance(result, str):
            return Built(replace(plan, text=result), vocabulary)
        if not isinstance(result, Calc) or not result.lines:
            raise Misuse(f"`{declaration.name}` must return a chain with at least one step", place)
        first, *more = result.lines
        if kind != "derivation" and (more or result.fault or first.reasons or first.misprint):
            raise Misuse(f"a {kind} is one line with no reasons and no faults", result.place)
        return Chain(self.build, vocabulary, result).built(plan)


def _with_slip(plan: Derivation, slip: Slip) -> Derivation:
    """The slip's texts come from its first citation, or the citations' fixes from the slip."""
    if not (slip.printed or slip.corrected):
        if not plan.sources or plan.sources[0].fix is None:
            raise Misuse("a slip needs `printed=` and `corrected=`, or a citation with `fix=`", plan.place)
        slip = Slip(plan.sources[0].quote, plan.sources[0].fix, slip.why)
    sources = [
        replace(source, fix=source.quote.replace(slip.printed, slip.corrected))
        if source.fix is None and slip.printed and slip.printed in source.quote
        else source
        for source in plan.sources
    ]
    return replace(plan, text=slip, sources=tuple(sources))
