"""The shape of a spelled-out term, which is known to fit and leaves nothing to infer."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from verify.core.terms import ONE, TWO, Term, add, mul
from verify.elaborate.arrays.atoms import SHAPED_LIKE
from verify.elaborate.arrays.sizes import Shape, Sizes

# The shape of each operator's value, from those of its arguments.
RESULTS: dict[str, Any] = {
    **dict.fromkeys(("transpose", "adjoint", "pinv"), lambda a: (a[1], a[0])),
    **dict.fromkeys(
        ("power", "expm", "adj", "eigvec", "eigval", "svdS", "cross", "hadamard"), lambda a, *_: a
    ),
    "svdU": lambda a: (a[0], a[0]),
    "svdV": lambda a: (a[1], a[1]),
    "product": lambda *chain: (chain[0][0], chain[-1][1]),
    "kron": lambda a, b: (mul(a[0], b[0]), mul(a[1], b[1])),
    "khatri": lambda a, b: (mul(a[0], b[0]), a[1]),
    "vec": lambda a: (mul(*a), ONE),
    "diag": lambda a: (mul(*a), mul(*a)),
    "diagonal_of": lambda a: (a[0], ONE),
    "block_diagonal": lambda *blocks: (add(*[b[0] for b in blocks]), add(*[b[1] for b in blocks])),
    "gradient": lambda variable, body: variable if body == (ONE, ONE) else (mul(*variable), mul(*body)),
}
_LIKE = {**SHAPED_LIKE, "add": 0, "mul": -1, "member": 0, "cases": 0, "derivative": 1, "fn": 0}


def is_euclidean(norm: Term) -> bool:
    """Whether a norm is the root of the sum of the squared entries."""
    return norm.name != "operator" and norm.args[1:] in ((), (TWO,))


def spelled_shape(term: Term, arrays: Mapping[str, Shape], sizes: Sizes) -> Shape | None:
    def of(part: Term) -> Shape:
        return spelled_shape(part, arrays, sizes) or (ONE, ONE)

    op, args = term.op, term.args
    if op == "sym":
        return arrays.get(term.name)
    if op in _LIKE:
        return spelled_shape(args[_LIKE[op]], arrays, sizes)
    if op in RESULTS:
        rows, columns = RESULTS[op](*map(of, args))
    elif op == "matrix":
        rows, columns = (
            add(*[of(row.args[0])[0] for row in args]),
            add(*[of(entry)[1] for entry in args[0].args]),
        )
    elif op in ("identity", "zeros", "ones", "unit", "components"):
        rows, columns = (args * 2)[-2:]
    else:
        return None
    return sizes.resolve(rows), sizes.resolve(columns)
