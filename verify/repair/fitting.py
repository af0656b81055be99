"""Edits that are solved for instead of guessed: the number, or the missing factor, that closes the gap."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from math import isfinite

from verify.core.terms import INFINITY, Term, add, mul, neg, node, num, size, substitute, walk
from verify.latex.printer import to_latex
from verify.numeric.probe import Probe
from verify.repair.miscounted import factor
from verify.repair.mutations import Mutation, is_whole_product, replacement
from verify.repair.sites import Site, applied, surround

LARGEST_FACTOR = 1000
LARGEST_SUBTERM = 7
CLOSE = 1e-7  # only proposes a candidate, which is then checked like any other

_NEAR = node("div", num(1), num(10**12))
_HUGE = 1e9


def blows_up(relation: Term, probe: Probe) -> bool:
    """Whether a side is the limit of something huge near its point. To evaluate that would take long."""
    for side in relation.args if INFINITY not in walk(relation) else ():
        if side.op == "limit" and side.args[0].op == "sym":
            variable, body, point = side.args
            near = add(point, neg(_NEAR) if side.name == "-" else _NEAR)
            if abs(probe.number(substitute(body, {variable.name: near})) or 0) > _HUGE:
                return True
    return False


def _solve(
    relation: Term, probe: Probe, site: Site, build: Callable[[int], Term], near: int
) -> complex | None:
    """Where the gap vanishes, if it is a quotient of linear functions of the value given to `build`."""
    gaps = []
    for value in (near, near + 1, near + 2):
        left, right = (probe.number(side) for side in applied(relation, site, build(value)).args[:2])
        if left is None or right is None:
            return None
        gaps.append(left - right)
    first, second, third = gaps
    # Such a function keeps cross-ratios.
    bottom = first * (second - third) + third * (second - first)
    root = near + 2 * first * (second - third) / bottom if bottom else None
    return root if root is not None and isfinite(root.real) and isfinite(root.imag) else None


def fitted_numbers(relation: Term, probe: Probe, site: Site, source: str) -> Iterator[Mutation]:
    if site.term.op != "num" or site.role in (("pow", 1), ("index", 1)):
        return
    whole, point, decimals = site.term.name.partition(".")
    if len(whole) > 15:
        return
    root = _solve(relation, probe, site, num, int(whole) + 1)
    # A number with several digits more is no typo of this one.
    if root is None or not 0 <= root.real < 10 ** (len(whole) + 2):
        return
    # A decimal that is a whole side stands for a rounding; any other number must fit exactly.
    rounded = point and (site.parent is None or relation.op == "approx" or site.parent.parent is None)
    for places in (len(decimals),) if rounded else range(len(decimals), len(decimals) + 3 if point else 1):
        text = f"{root.real:.{places}f}"
        if rounded or relation.op == "approx" or abs(float(text) - root) <= CLOSE * max(abs(root), 1):
            yield replacement(site, Term("num", (), text), "number", 1.9, source)
            return


def known_values(relation: Term, probe: Probe, extras: Sequence[Term]) -> dict[Term, complex]:
    """The small terms that an author may have dropped, by their value."""
    parts = [part for side in relation.args for part in walk(side) if part.op != "neg"]
    small = [part for part in parts if part.free <= relation.free and size(part) <= LARGEST_SUBTERM]
    return {term: value for term in dict.fromkeys([*extras, *small]) if (value := probe.number(term))}


def fitted_factors(
    relation: Term, probe: Probe, site: Site, source: str, known: Mapping[Term, complex]
) -> Iterator[Mutation]:
    if not is_whole_product(site) or site.term.op == "num" or site.bound:
        return
    # Under a square root, the gap is linear in the root of the factor.
    power = 2 if site.parent and site.parent.term.name == "sqrt" else 1
    root = _solve(relation, probe, site, lambda value: mul(num(value**power), site.term), 1)
    if not root or not 1e-100 < abs(root) < 1e100:
        return
    ratio, sizes = root**power, (round(abs(root) ** power), round(abs(root) ** -power))
    for extra, value in {**known, **{num(n): n for n in sizes if 1 < n <= LARGEST_FACTOR}}.items():
        if abs(value - ratio) <= CLOSE * abs(ratio):
            yield factor(site, extra, 2.3 + 0.05 * size(extra), source)
        elif abs(value * ratio - 1) <= CLOSE:
            yield _divisor(site, extra, 2.5 + 0.05 * size(extra), source)


def _divisor(site: Site, extra: Term, cost: float, source: str) -> Mutation:
    term = site.term.args[0] if site.term.op == "neg" else site.term
    edits = surround(term, source, r"\frac{", f"}}{{{to_latex(extra)}}}")
    return Mutation(site, node("div", site.term, extra), "factor", cost, lambda: [edits])
