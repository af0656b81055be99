"""A term whose dimension does not fit the rest of its line.

    y = y_0 + v t - \\frac12 g t      with  v  a speed,  g  an acceleration and  t  a time

Only dimensions that the prose of the same section declares are used. Mathematics calls a pure number a length
or a time as well, so a misfit counts where the terms combine several kinds of quantity.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from math import log

from verify.decide.evidence import Feature, Mechanism
from verify.documents.readers.blocks import Slip
from verify.documents.slips.degrees import Balance, Balances, Degree, combined
from verify.documents.slips.outline import walk
from verify.documents.slips.page import Line, Page
from verify.documents.slips.quantities import declared_dimensions

DIMENSION = Mechanism(
    "dimension",
    prior=-2.5,
    features={
        "kinds": Feature(+0.8, "how many different dimensions its symbols have, beyond one"),
        "physical": Feature(+3.4, "one of them is more than a length, area, volume or time"),
        "hidden": Feature(-2.5, "it has a sum, integral or derivative, whose symbols may be densities"),
        "short": Feature(-1.5, "it is a bare product of one or two symbols"),
        "gaussian": Feature(-2.5, "it has a charge, whose dimension depends on the system of units"),
        "numbers": Feature(-2.0, "it has a coefficient other than 2, which may hide a unit"),
        "others": Feature(-1.5, "log of how many lines of the section do not fit"),
    },
)


def misfit_dimensions(page: Page) -> Iterator[Slip]:
    declared = defaultdict(list)
    for line, name, dimension in declared_dimensions(page):
        declared[line.block.scopes[:1]].append((name, dimension))
    if not declared:
        return
    for scopes, lines in groupby(page.equations, key=lambda line: line.block.scopes[:1]):
        latest = dict(declared[scopes])
        ambiguous = {name for name, dimension in declared[scopes] if dimension != latest[name]}
        known = {name: dimension for name, dimension in latest.items() if name not in ambiguous}
        if known:
            yield from _misfits(page, list(lines), known)


def _misfits(page: Page, lines: Sequence[Line], known: Mapping[str, Degree]) -> Iterator[Slip]:
    found = []
    for line in lines:
        for balance in Balances(line, page.functions).found:
            if balance.excess.keys() <= known.keys():
                excess = combined(*[(power, known[name]) for name, power in balance.excess.items()])
                if excess:
                    found.append((balance, excess))
                    break
    for balance, excess in found:
        kinds = {tuple(known[name].items()) for name in balance.excess}
        units = " ".join(unit + (f"^{power:g}" if power != 1 else "") for unit, power in excess.items())
        yield page.slip(
            balance.term[0],
            f"the dimension of `{page.source(balance.term)}` is off by a factor of {units}",
            DIMENSION,
            kinds=min(2, len(kinds) - 1),
            physical=any(len(kind) > 1 or kind[0][0] not in "ms" for kind in kinds if kind),
            hidden=any(
                item.text in ("int", "sum", "partial", "d") for item in walk(balance.term + balance.model)
            ),
            short=len(balance.excess) < 3 and not any(item.parts for item in balance.term + balance.model),
            gaussian=any(known[name] == {"s": 1, "A": 1} for name in balance.excess),
            numbers=_has_numbers(balance),
            others=log(len(found)),
        )


def _has_numbers(balance: Balance) -> bool:
    factors = [*balance.term, *balance.model]
    inner = [item for factor in factors for part in factor.parts for item in part]
    return any(item.kind == "number" and item.text not in "12" for item in (*factors, *inner))
