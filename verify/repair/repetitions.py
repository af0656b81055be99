"""One typo made in several places, as happens when a term is copied."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations, islice, pairwise, product

from verify.core.terms import Term
from verify.repair.mutations import Mutation
from verify.repair.sites import Edits, Site

EXTRA_COST = 0.9
MAX_PLACES = 4  # among which pairs are tried


def repeated(mutations: Sequence[Mutation], relation: Term) -> Iterator[Mutation]:
    """A wrong exponent in two equal terms or in all of them, and a wrong letter throughout a side."""
    alike: dict[tuple[int, Term, Term], list[Mutation]] = {}
    for mutation in mutations:
        if mutation.kind == "exponent" or _renames(mutation, relation):
            alike.setdefault((mutation.site.side, mutation.site.term, mutation.new), []).append(mutation)
    for group in alike.values():
        if len(group) > 1:
            yield together(group)
        if 2 < len(group) <= MAX_PLACES and group[0].kind == "exponent":
            yield from map(together, combinations(group, 2))


def _renames(mutation: Mutation, relation: Term) -> bool:
    site = mutation.site
    is_free_letter = site.term.op == "sym" and site.term not in site.bound and not site.names_a_variable
    is_new = not mutation.new.free <= relation.args[site.side].free and mutation.new not in site.bound
    return mutation.kind in ("symbol", "index") and is_free_letter and is_new


def together(group: Sequence[Mutation]) -> Mutation:
    first, paths = group[0], [path for mutation in group for path in mutation.site.paths]
    everywhere = Site(first.site.term, None, 0, first.site.side, (), paths)
    return Mutation(everywhere, first.new, first.kind, first.cost + EXTRA_COST, partial(spellings, group))


def spellings(change: Sequence[Mutation]) -> list[Edits]:
    """The ways to write several mutations at once."""
    joined = (tuple(sorted(sum(parts, ()))) for parts in islice(product(*[m.spell() for m in change]), 9))
    return [edits for edits in joined if edits and all(a.end <= b.start for a, b in pairwise(edits))]
