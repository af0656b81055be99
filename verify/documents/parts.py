"""Checks a stretch of one document. A step's result is the same wherever the document is cut."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import groupby

from verify.catalogue.entries import catalogue
from verify.core.results import CONFIRMED, Problem
from verify.core.terms import Term
from verify.decide.evidence import shortness
from verify.documents.directives import apply_ignores
from verify.documents.discourse.context import Context, assumption
from verify.documents.discourse.scopes import ScopePath, enclosing, realms
from verify.documents.discourse.steps import Chain, read_chains
from verify.documents.loading import read_document
from verify.documents.memory import Memory
from verify.documents.options import Options
from verify.documents.quoting.misquotations import misquotations
from verify.documents.readers.blocks import Document, Math
from verify.documents.results import Placed, slip_result, step_result
from verify.documents.runs import Blocks, Runs
from verify.documents.slips import find_slips
from verify.documents.verdicts import settle
from verify.elaborate.configured import configured
from verify.latex.probability import speaks_of_chance
from verify.latex.reading import Notation, learn
from verify.latex.tokens import Unreadable


@dataclass(frozen=True, slots=True)
class Part:
    path: str
    text: str | None  # of standard input
    first: float  # its formulas are those between these shares of all
    last: float
    options: Options
    standalone_format: str | None = None  # the format of a text that is in no folder
    memory: Sequence[bytes] | None = None  # what the last audit's parts left; None if there is no step cache


@dataclass(frozen=True, slots=True)
class Checked:
    results: list[Placed]
    problems: list[Problem]
    unused_ignores: list[Problem]
    dependencies: tuple[str, ...]
    memory: bytes = b""  # for the next audit


def check_part(part: Part) -> Checked:
    document = document_of(part)
    formulas = document.formulas
    own = formulas[int(len(formulas) * part.first) : int(len(formulas) * part.last)]
    if part.memory is None:
        return check_formulas(document, own, part.options)
    memory = Memory(part.memory)
    return replace(check_formulas(document, own, part.options, memory), memory=memory.dump())


def check_formulas(
    document: Document, own: Sequence[Math], options: Options, memory: Memory | None = None
) -> Checked:
    """The steps of the chains that these formulas open, and the faults of notation in them."""
    steps = step_results(document, own, options, memory)
    return as_checked(document, own, [*steps, *map(slip_result, find_slips(document, own))])


def step_results(
    document: Document, own: Sequence[Math], options: Options, memory: Memory | None = None
) -> list[Placed]:
    blocks = list(zip(document.blocks, realms(document.blocks), strict=True))
    checks = partial(_checks, blocks, options)
    if memory is None:
        return [each for _, check in checks(set(own)) for each in check()]
    return list(memory.steps(Runs(document.source, blocks), own, options, checks))


def as_checked(document: Document, own: Sequence[Math], placed: Sequence[Placed]) -> Checked:
    """The results under the document's `ignore` comments, with the problems of these formulas."""
    results, unused = apply_ignores(document, [each.result for each in placed])
    page = {"short_page": shortness(len(document.formulas))}
    return Checked(
        [
            replace(each, result=result, evidence=each.evidence and each.evidence.within(page))
            if each.evidence or result is not each.result
            else each
            for each, result in zip(placed, results, strict=True)
        ],
        [*document.problems, *[problem for formula in own for problem in _problems(formula)]],
        unused,
        document.dependencies,
    )


def document_of(part: Part) -> Document:
    return _document(part.path, part.text, part.standalone_format, part.options)


@lru_cache(maxsize=1)
def _document(path: str, text: str | None, standalone_format: str | None, options: Options) -> Document:
    """A worker often takes several parts of one file in a row."""
    return read_document(path, options.macros, text, standalone_format)


def _problems(formula: Math) -> Iterator[Problem]:
    if formula.error:
        yield formula.error
    for directive in formula.assumptions:
        if isinstance(said := assumption(directive.argument), Unreadable):
            yield formula.source.problem(directive.start, f"this assumption cannot be read: {said.message}")


def _checks(
    blocks: Blocks, options: Options, own: Collection[Math]
) -> Iterator[tuple[Math, Callable[[], list[Placed]]]]:
    """Each of these formulas that opens chains, with a function that checks their steps."""
    heard = {outer for block, realm in blocks if block in own for outer in enclosing(realm)}
    blocks = [(block, realm) for block, realm in blocks if realm in heard]
    log_base = None if options.log_base == "e" else Term("num", (), options.log_base)
    notation, facts = configured(
        options.symbols, Notation(imaginary=options.imaginary_unit, log_base=log_base)
    )
    chains = read_chains([(block, realm) for block, realm in blocks if isinstance(block, Math)], notation)
    _interpret(chains, notation)
    context = Context(chains, blocks, facts)

    def check(opened: Sequence[Chain]) -> list[Placed]:
        return [placed for chain in opened for placed in _check_chain(chain, context, options)]

    for formula, opened in groupby(chains, lambda chain: chain.blocks[0]):
        if formula in own:
            yield formula, partial(check, list(opened))


def _check_chain(chain: Chain, context: Context, options: Options) -> Iterator[Placed]:
    confirmed = set()
    for step, outcome in settle(chain, context, options.settings):
        yield step_result(step, outcome, options.settings)
        if outcome.judgement.verdict in CONFIRMED:
            confirmed.add(step.right)
    yield from map(slip_result, misquotations(chain, catalogue(options.catalogue), confirmed))


def _interpret(chains: Sequence[Chain], base: Notation) -> None:
    """Read each side in the notation of its realm: its own usage, added to that of the realm around it."""
    members: dict[ScopePath, list[Chain]] = {}
    for chain in chains:
        members.setdefault(chain.realm, []).append(chain)
    notations: dict[ScopePath, Notation] = {}
    for realm, own in sorted(members.items()):
        outer = next((notations[each] for each in enclosing(realm) if each in notations), base)
        local = learn([side for chain in own for side in chain.syntax if isinstance(side, Term)], base)
        notations[realm] = replace(
            local,
            functions=local.functions | (outer.functions - local.variables),
            matrices=local.matrices | outer.matrices,
            indices=local.indices | outer.indices,
            chance=outer.chance
            or any(speaks_of_chance(block.tokens) for block in {c.blocks[0] for c in own}),
        )
        for chain in own:
            chain.interpret(notations[realm])
