r"""What the symbols of index notation are, and whether repeated indices are summed.

They are summed if the text says so, or if the claim has ε with three indices, ∂ with an index, an upper
index, or a Kronecker delta whose index is repeated in a product. Indices run from 1 to 3; Greek ones that
stand both high and low run over the four directions of flat spacetime.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from verify.core import notations as n
from verify.core.claims import Claim
from verify.core.properties import property_of
from verify.core.terms import Term, flattened, free_in, node, num, sym, walk
from verify.letters import name_of

_GREEK = frozenset(
    "\\" + word
    for word in ["mu", "nu", "alpha", "beta", "gamma", "delta", "rho", "sigma", "lambda", "kappa", "tau"]
)
_LATIN = frozenset("ijklmnpqrs")
_EPSILONS = (r"\epsilon", r"\varepsilon")
_SIZES = frozenset("ndDN")
_NO_NUMBERS = frozenset({r"\sigma", *"LJSe"})  # with one index, these are operators or unit vectors
_METRICS = frozenset({"g", r"\eta", r"\delta"})
# With indices, these are matrices that do not commute, or belong to a curved space.
_BEYOND_THE_MODELS = frozenset({r"\gamma", r"\sigma", r"\Gamma", "R", r"\Lambda", *_EPSILONS})


def _tensor(term: Term) -> Term | None:
    """A symbol with Greek indices as `tensor(base, indices…)`, whose name has `^` or `_` for each."""
    if term.op == "sym":
        base, _, below = term.name.partition("_{")
        lower, upper = [sym(word) for word in below[:-1].replace(",", " ").split()], []
        head = sym(base)
    elif term.name in (n.UPPER_INDICES, n.MIXED_INDICES) or term.op == "pow":
        head, upper = term.args[0], flattened(term.args[1], "mul")
        lower = flattened(term.args[2], "mul") if term.args[2:] else []
        if inner := head.op == "sym" and _tensor(head):
            head, *lower = inner.args
    else:
        return None
    indices = (*upper, *lower)
    if head.op != "sym" or not indices or not all(index.name in _GREEK for index in indices):
        return None
    return Term("tensor", (head, *indices), "^" * len(upper) + "_" * len(lower))


def _is_permutation_symbol(term: Term) -> bool:
    return term.op == "index" and len(term.args) == 4 and term.args[0].name in _EPSILONS


def _indices(term: Term) -> Sequence[Term]:
    return term.args if term.name == "kronecker" else term.args[1:] if term.op == "index" else ()


def _is_contracted_delta(product: Term) -> bool:
    factors = flattened(product, "mul")
    slots = [index for factor in factors for index in _indices(factor)]
    deltas = [f for f in factors if len(_indices(f)) == 2 and (f.op == "fn" or f.args[0].name == r"\delta")]
    return any(slots.count(i) == 2 and i.name in _LATIN for delta in deltas for i in _indices(delta))


def describe(
    claim: Claim, facts: Sequence[Term], vectors: Mapping[str, Term], on_a_page: bool
) -> list[Term] | None:
    """The assumptions that say what has indices; None if the claim is not in index notation.

    `vectors` are the bold symbols, by their letters.
    """
    equations = [fact for fact in claim.assumptions if fact.op == "eq"]
    parts = [part for term in (claim.relation, *equations) for part in walk(term)]
    is_stated = bool(n.declarations(facts, "summation"))
    is_sure = any(part.name in n.OF_TENSORS or _is_permutation_symbol(part) for part in parts)
    if any(part.name in n.OF_VECTORS for part in parts):
        is_sure |= any(p.op == "derivative" and free_in(_indices(p.args[0])) & _LATIN for p in parts)
    has_sums = any(part.op in ("sum", "sum_over") for part in parts)
    has_entries = any(part.op == "index" or part.name == "kronecker" or _tensor(part) for part in parts)
    if not (
        is_sure or (is_stated and has_entries) or (not has_sums and any(map(_is_contracted_delta, parts)))
    ):
        return None
    greek = {part: found for part in parts if (found := _tensor(part))}
    is_spacetime = any(part.name in n.OF_TENSORS - {n.LOWER_PARTIAL} for part in parts)
    is_spacetime |= any("^" in tensor.name for tensor in greek.values())
    entries = [part for part in parts if part.op == "index" and part.args[0].op == "sym"]
    said = [property_of("summation"), *[n.meaning(*pair) for pair in greek.items()]]
    said += _bases([*entries, *greek.values()], vectors, is_spacetime)
    said += _sizes(claim, facts)
    if is_spacetime:
        said.append(property_of("minkowski"))
    else:
        said += [] if is_stated else [n.note("repeated indices are summed from 1 to 3")]
    if doubt := _doubt(parts, entries, list(greek.values()), is_spacetime, on_a_page):
        said.append(doubt)
    return said


def _bases(entries: Sequence[Term], vectors: Mapping[str, Term], is_spacetime: bool) -> Iterator[Term]:
    """Whose entries these are, where that is not an unknown array of the same name."""
    for base, rank in dict.fromkeys((entry.args[0], len(entry.args) - 1) for entry in entries):
        if base.name in _EPSILONS and rank == 3:
            yield n.meaning(node("entries", base), node("levi_civita"))
        elif rank == 2 and base.name in (_METRICS if is_spacetime else (r"\delta",)):
            yield n.meaning(node("entries", base), node("metric"))
        elif rank == 1 and base.name in ("x", "r"):
            yield n.meaning(node("entries", base), node("position"))
        elif rank == 1 and base.name in vectors:
            yield n.meaning(node("entries", base), vectors[base.name])
        elif base.name not in vectors:
            yield property_of("array", base, num(rank))


def _sizes(claim: Claim, facts: Sequence[Term]) -> Iterator[Term]:
    """The ranks of declared arrays, and the letter for the number of dimensions."""
    for fact in facts:
        if fact.op == "in" and fact.args[1].op == "space" and fact.args[0].name in claim.relation.free:
            yield property_of("array", fact.args[0], num(len(fact.args[1].args) - 1))
    parts = walk(claim.relation)
    slots = free_in(arg for p in parts if p.op == "index" or p.name == "kronecker" for arg in p.args)
    for name in sorted(claim.relation.free & _SIZES - slots):
        if any(sym(name) in part.args[2:] for part in parts if part.op == "sum") or name in "dD":
            yield n.meaning(sym(name), node("dimension"))
        else:
            yield n.conventions(
                [], [n.meaning(sym(name), node("dimension")), n.note(f"{name} is the dimension")]
            )


def _doubt(
    parts: Sequence[Term], entries: Sequence[Term], greek: Sequence[Term], is_spacetime: bool, on_a_page: bool
) -> Term | None:
    """Why the models may not do justice to the claim, if they may not."""
    letters = {name_of(tensor.args[0].name).letter for tensor in greek}
    if is_spacetime:
        is_differentiated = any("partial" in part.name for part in parts)
        if entries or letters & _BEYOND_THE_MODELS or ("g" in letters and is_differentiated):
            return n.unmodelled(
                "only tensors of flat spacetime, with Greek indices and numbers for entries, are modelled"
            )
    if any(name_of(entry.args[0].name).letter in _NO_NUMBERS and len(entry.args) == 2 for entry in entries):
        return n.conventions([], [n.unmodelled("its entries may be operators or vectors")])
    ranked = [each for each in (*entries, *greek) if len(each.args) > 2]
    if on_a_page and any(each.args[0].name not in (*_EPSILONS, *_METRICS) for each in ranked):
        return n.conventions([], [n.unmodelled("a tensor may have symmetries that are not stated")])
    return None
