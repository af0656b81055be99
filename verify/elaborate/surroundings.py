"""What a document says near one step."""

from __future__ import annotations

from dataclasses import dataclass

from verify.core.terms import Term


@dataclass(frozen=True, slots=True)
class Surroundings:
    stated: tuple[Term, ...] = ()  # propositions in scope that share a name with the step
    terms: tuple[Term, ...] = ()  # the relations and declarations near it; the same for neighbouring steps
    assumed: tuple[Term, ...] = ()  # what `verify: assume` comments say
    configured: tuple[Term, ...] = ()  # what the project's `[symbols]` table says
