"""What a page of statistics takes for granted about one of its steps."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from verify.core.claims import Claim
from verify.core.terms import CHANCE, RELATIONS, ZERO, Term, node, rewrite, sym, walk
from verify.distributions import VARIANTS, called, words
from verify.notes.chance_constants import up_to_a_constant
from verify.notes.chance_notation import exhaustive, without_shared_conditions, written_out
from verify.notes.chance_statistics import usual_meanings
from verify.notes.surroundings import Surroundings
from verify.numeric.chance.assumptions import symbolic_factors
from verify.numeric.chance.comparison import sides as as_equation
from verify.numeric.chance.definitions import MOMENTS, items, letter, root, split
from verify.numeric.chance.hypotheses import is_about_dependence, without_log
from verify.numeric.chance.laws import law_of
from verify.numeric.chance.roles import PROPERTIES, roles, stated_moment

__all__ = ["imbalance", "is_informed", "known", "modelled", "usual_meanings"]

MOST_LAWS = 2
DEEPEST_DEFINITION = 2

_RELATING = PROPERTIES - {"random", "constant", "event"}


def modelled(claim: Claim, surroundings: Surroundings) -> Iterator[Claim]:
    """The claim in each way that the page may mean it, likeliest first."""
    seen = set()
    claim = claim.assuming(*_ranges(claim.relation, surroundings))
    if claim.relation.op == "sim":
        yield from _derived_law(claim, surroundings)
        return
    for compared in up_to_a_constant(claim, surroundings):
        for meant in _meanings(compared, surroundings):
            if meant not in seen:
                seen.add(meant)
                yield meant


def known(claim: Claim) -> bool:
    """Whether a modelled claim's failure is evidence, and not a sign that the page knows more than we do."""
    sides = [[part for part in walk(side) if part.op in CHANCE] for side in claim.relation.args[:2]]
    if not any(sides):
        return True
    if imbalance(claim) is not None:
        return True
    # E[X] = a/b tells what X is like, and p(x, y) = p(x) p(y) what it depends on.
    left, right = map(without_log, claim.relation.args[:2])
    if left.op in CHANCE and right.op in CHANCE:
        # One operator on either side is a calculation only where it rearranges what stands under it.
        rearranged = left.op == "expect" or (left.op == "prob" and split(left.args[1])[0].op in RELATIONS)
        conditions = {split(side.args[side.op == "prob"])[1] for side in (left, right)}
        return rearranged and left.op == right.op and left.free == right.free and len(conditions) == 1
    return all(sides) and not is_about_dependence(claim.relation)


def imbalance(claim: Claim) -> int | None:
    """How many symbols stand on one side only and belong to no stated law or moment.

    None unless each random variable has a law, or a mean and a variance.
    """
    if not any(part.op in CHANCE or part.op == "law" for part in walk(claim.relation)):
        return None
    laws = [fact for fact in claim.assumptions if _is_law(fact)]
    moments = [found for fact in claim.assumptions if (found := stated_moment(fact))]
    means, variances = (
        {root(m.args[0]).name for m, _ in moments if (m.op == "expect") == k} for k in (True, False)
    )
    found = roles(claim)
    if not found.random <= {root(split(law.args[0])[0]).name for law in laws} | (means & variances):
        return None
    counts = [part.args[3].free for part in walk(claim.relation) if part.op in ("sum", "prod")]
    heads = [part.args[0].free for part in walk(claim.relation) if part.op == "prob"]
    explained = found.varying.union(
        *[f.free for f in (*laws, *found.definitions.values())],
        *[v.free for _, v in moments],
        *counts,
        *heads,
    )
    return len((claim.left.free ^ claim.right.free) - explained)


def is_informed(claim: Claim) -> bool:
    """Whether a modelled claim uses what the page says about how its variables are distributed."""
    return any(f.op == "sim" or f.name in _RELATING or stated_moment(f) for f in claim.assumptions)


def _ranges(relation: Term, surroundings: Surroundings) -> list[Term]:
    """What the page's distributions say of their parameters, in steps that no longer name them."""
    own = {part for part in walk(relation) if root(part).op == "sym"}
    found = []
    for part in (part for term in (*surroundings.stated, *surroundings.terms) for part in walk(term)):
        if part.op == "distribution" and (law := law_of(part)) and not part.free.isdisjoint(relation.free):
            for factor in (f for spread in law.spreads(ZERO) for f in symbolic_factors(spread) if f in own):
                is_matrix = letter(factor).lstrip("\\")[0].isupper()
                found.append(
                    Term("property", (factor,), "positive_definite")
                    if is_matrix
                    else node("gt", factor, ZERO)
                )
            found += [
                c
                for c in law.domain(ZERO)
                if c.op in ("lt", "gt") and c.free and all(a in own or not a.free for a in c.args)
            ]
    return list(dict.fromkeys(found))


def _meanings(claim: Claim, surroundings: Surroundings) -> Iterator[Claim]:
    stated = surroundings.stated
    general = written_out(claim.relation, (), surroundings)
    if not any(part.op in CHANCE or part.op == "density" for part in walk(general)):
        yield claim
        return
    defining = _definitions(general, stated)
    laws = list(_laws(Term("and", (general, *defining)), stated))
    declared = [fact for fact in stated if fact.op == "property" and fact.name in PROPERTIES]
    kinds = [fact for fact in declared if fact.name not in _RELATING]
    kinds += [
        Term("property", items(split(f.args[0])[0]), "random")
        for f in stated
        if f.op == "sim" and _is_plain(f)
    ]
    relating = [fact for fact in declared if fact.name in _RELATING]
    moments = {
        found[0]: fact for fact in stated if (found := stated_moment(fact)) and not _restates(fact, claim)
    }

    def assuming(relation: Term, *facts: Term) -> Claim:
        return Claim(
            relation, tuple(dict.fromkeys(claim.assumptions + _relevant(relation, [*kinds, *facts])))
        )

    plain = assuming(claim.relation)
    specific = [
        assuming(written_out(claim.relation, chosen, surroundings), *relating, *defining, *_first(chosen))
        for chosen in laws
    ]
    yield plain
    yield from specific[:1]
    yield assuming(general, *relating, *moments.values())
    yield from specific[1:]
    for each in (plain, *specific[:1]):
        yield from _reparametrised(each)
    if ranges := exhaustive(general):
        yield assuming(general, *relating).assuming(*ranges)
    yield assuming(without_shared_conditions(general), *relating)


def _derived_law(claim: Claim, surroundings: Surroundings) -> Iterator[Claim]:
    """`aX + b ~ D` is a claim once X has a law. Of a mere name it is a premise."""
    subject, stated = claim.relation.args[0], surroundings.stated
    if subject.op == "distribution":  # a row that simplifies the parameters
        yield Claim(
            Term("eq", claim.relation.args, "", claim.relation.start, claim.relation.end), claim.assumptions
        )
        return
    if (
        root(subject).op == "sym"
        or subject.op in ("given", "tuple")
        or law_of(claim.relation.args[1]) is None
    ):
        return
    declared = [fact for fact in stated if fact.op == "property" and fact.name in PROPERTIES]
    for laws in map(_first, _laws(subject, stated)):
        lawful = {root(split(law.args[0])[0]).name for law in laws}
        facts = _relevant(subject, [*[fact for fact in declared if fact.name in _RELATING], *laws])
        others = subject.free - lawful
        unknown = any(f.name == "random" and not f.free.isdisjoint(others) for f in declared)
        unknown |= any(name.startswith((r"\bar", r"\overline", r"\hat")) for name in others)
        if lawful & subject.free and not unknown:
            constant = Term(
                "property",
                tuple([sym(name) for name in sorted(others & _plain_symbols(subject))]),
                "constant",
            )
            meant = Claim(as_equation(claim.relation), (*claim.assumptions, *facts, constant))
            yield meant
            yield from _reparametrised(meant)


def _plain_symbols(term: Term) -> set[str]:
    return set(term.free) - {root(part).name for part in walk(term) if part.op == "index"}


def _is_law(fact: Term) -> bool:
    return fact.op == "sim" and law_of(fact.args[1]) is not None and _is_plain(fact)


def _is_plain(sim: Term) -> bool:
    return root(split(sim.args[0])[0]).op == "sym"


def _definitions(relation: Term, stated: Sequence[Term]) -> list[Term]:
    """The latest equations that make the variables under an expectation out of ones with a law."""
    equations = {f.args[0].name: f for f in stated if f.op == "eq" and f.args[0].op == "sym"}
    lawful = {root(split(fact.args[0])[0]).name for fact in stated if _is_law(fact)}

    def leading_to_a_law(name: str, path: tuple[str, ...]) -> list[Term]:
        if name in lawful or name in path or name not in equations or len(path) > DEEPEST_DEFINITION:
            return []
        sources = sorted(equations[name].args[1].free)
        below = [equation for source in sources for equation in leading_to_a_law(source, (*path, name))]
        return [equations[name], *below] if below or not lawful.isdisjoint(sources) else []

    averaged = frozenset().union(*[part.free for part in walk(relation) if part.op in MOMENTS])
    return [equation for name in sorted(averaged) for equation in leading_to_a_law(name, ())]


def _restates(fact: Term, claim: Claim) -> bool:
    return set(fact.args) == set(claim.relation.args)


def _laws(relation: Term, stated: Sequence[Term]) -> Iterator[tuple[Term, ...]]:
    """A page may give a variable several laws: those of its theorem come first, or else the latest."""
    names = {name for free in relation.free for name in (free, free.upper())}
    between_measures = any(part.op == "kl" for part in walk(relation))
    laws = [fact for fact in dict.fromkeys(stated) if _is_law(fact)]
    laws = [fact for fact in laws if between_measures or root(split(fact.args[0])[0]).name in names]
    yield from dict.fromkeys([tuple(laws), tuple(laws[::-1])][:MOST_LAWS] if laws else [])


def _first(laws: Sequence[Term]) -> list[Term]:
    chosen = {root(split(law.args[0])[0]): law for law in reversed(laws)}
    return list(chosen.values())


def _relevant(relation: Term, facts: list[Term]) -> tuple[Term, ...]:
    """The facts about the step's own symbols. A declaration keeps only those."""
    names = {name for part in walk(relation) if part.op == "sym" for name in (part.name, part.name.upper())}
    for fact in facts:
        names |= fact.free if fact.op == "eq" and fact.args[0].name in names else set()
    names = names.union(
        *[fact.args[1].free for fact in facts if fact.op == "sim" and fact.args[0].free & names]
    )
    kept = []
    for fact in facts:
        if fact.op == "property" and fact.args:
            subjects = tuple([s for s in fact.args if s.op == "dots" or root(split(s)[0]).name in names])
            several = len(subjects) > 1 or any(subject.op == "index" for subject in subjects)
            if any(s.op != "dots" for s in subjects) and (several or fact.name not in _RELATING):
                kept.append(fact.with_args(subjects))
        elif fact.op == "property" or not (fact.args[0] if fact.op == "sim" else fact).free.isdisjoint(names):
            kept.append(fact)
    return tuple(kept)


def _reparametrised(claim: Claim) -> Iterator[Claim]:
    """Gamma(a, b) has a rate in some books and a scale in others."""
    parts = [part for term in (claim.relation, *claim.assumptions) for part in walk(term)]
    for name, count in dict.fromkeys((p.name, len(p.args)) for p in parts if p.op == "distribution"):
        lone = [p.args[-1] for p in parts if p.op == "distribution" and p.name == name]
        for other in called(words(name)[0], count):
            # Nobody writes N(μ, σ²) for a standard deviation of σ².
            if other == name or (
                other in VARIANTS
                and any(any(p.op == "pow" for p in walk(last)) or r"\Sigma" in last.free for last in lone)
            ):
                continue

            def renamed(term: Term, old: str = name, new: str = other) -> Term:
                is_it = term.op == "distribution" and term.name == old
                return Term(term.op, term.args, new, term.start, term.end) if is_it else term

            yield Claim(
                rewrite(claim.relation, renamed), tuple([rewrite(a, renamed) for a in claim.assumptions])
            )
