"""A quick exact value for any term, to tell whether two terms of a pattern are the same."""

from __future__ import annotations

from collections.abc import Mapping
from math import prod
from zlib import crc32

from flint import fmpq

from verify.core.terms import Term
from verify.functions import FUNCTIONS
from verify.functions.numbers import literal

# Larger numbers are hashed instead of being worked out.
_BITS = 20_000


def fingerprint(term: Term, values: Mapping[str, fmpq]) -> fmpq:
    """The value at `values`, where whatever is not rational arithmetic is an arbitrary function of its parts.

    Raises ZeroDivisionError where the term is undefined.
    """
    op = term.op
    if op == "num":
        return literal(term.name)
    if op == "sym" and term.name in values:
        return values[term.name]
    parts, size, value = [], 0, None
    for arg in term.args:
        parts.append(part := fingerprint(arg, values))
        size += part.height_bits()
    if size > _BITS:
        parts = [fmpq(part.p % 1_000_003) for part in parts]
    elif op in ("add", "neg"):
        value = sum(parts) if op == "add" else -parts[0]
    elif op in ("mul", "div"):
        value = prod(parts) if op == "mul" else parts[0] / parts[1]
    elif op == "pow" and (parts[1].q == 1 or parts[0] == 1):
        if parts[0].height_bits() * abs(parts[1]) < _BITS:
            value = parts[0] ** int(parts[1].p)
    elif op == "prime" and parts[1] == 0:
        value = parts[0]
    elif op == "fn" and size < 24 and (exact := FUNCTIONS[term.name].exact):
        value = exact(*parts)
    if value is None:
        return fmpq(
            crc32(f"{op} {term.name} {[(part.p % 2**61, part.q % 2**61) for part in parts]}".encode())
        )
    return fmpq(value)
