"""What subscripts mean beside arrays: an entry of one, a member of a family of them, or part of a name."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

from verify.core.errors import Unsupported
from verify.core.terms import ZERO, Term, mul, node, sym, walk
from verify.elaborate.arrays.atoms import is_atom
from verify.elaborate.arrays.detection import subscripted_size
from verify.elaborate.arrays.kinds import ARRAYS, MATRIX, Kinds
from verify.latex.printer import to_latex

_FONT = re.compile(r"\\(?:mathbf|boldsymbol|bm|pmb|vec)\{([^{}]*)\}")
_CONSTANTS = {"I": "identity", "0": "zeros", "1": "ones"}


@lru_cache(maxsize=4096)
def _constant_named(letter: str) -> str | None:
    return _CONSTANTS.get(re.sub(r"\\[a-z]+|[{}]", "", letter))


def plain_name(symbol: Term) -> str:
    return _FONT.sub(r"\1", symbol.name)


class Names:
    """Gives every array a symbol of its own, so that `x`, `x_0` and `x_i` may be three different things."""

    def __init__(self, terms: Sequence[Term], kinds: Kinds) -> None:
        self._kinds = kinds
        self._families = {
            key.args[0] for key in kinds.arrays if key.op == "index" and key.args[-1].op == "dots"
        }
        self._defined = {
            term.args[0] for term in terms[1:] if term.op == "eq" and term.args[1].op == "matrix"
        }
        subscripted = [part for term in terms for part in walk(term) if part.op == "index" and is_atom(part)]

        spellings: dict[tuple[str, int], Term] = {}
        for key, kind in kinds.arrays.items():
            if key.op == "sym":
                plain = plain_name(key)
                for name in (key.name, plain, *([plain.lower()] if kind is MATRIX else [])):
                    spellings.setdefault((name, 3 if kind is MATRIX else 2), key)
        self._owners = {
            (part.args[0], len(part.args)): spellings[part.args[0].name, len(part.args)]
            for part in subscripted
            if part.args[0].op == "sym" and (part.args[0].name, len(part.args)) in spellings
        }
        # Entries are counted from 1, and an array that is written out has the entries that it is given.
        written = [
            part
            for term in terms
            if term.op == "eq" and term.args[1].op in ("matrix", "tuple", "transpose")
            for part in walk(term.args[1])
            if part.op == "index" and self.owner(part) == term.args[0]
        ]
        for part in written + [part for part in subscripted if ZERO in part.args[1:]]:
            self._owners.pop((part.args[0], len(part.args)), None)
        self._bases = {
            part.args[0] for part in subscripted if not self.owner(part) and (kinds.known(part) not in ARRAYS)
        }

    def number(self, atom: Term) -> Term:
        """The symbol for a number, renamed if a family of arrays has the same one."""
        return sym(f"{{{atom.name}}}") if atom in self._families else atom

    def constant(self, atom: Term) -> Term | None:
        """The identity, zeros or ones that an array's name stands for, unless an assumption defines it."""
        base, *sizes = atom.args if atom.op == "index" else (atom,)
        letter, _, label = base.name.partition("_")
        op = _constant_named(letter)
        if (
            not op
            or atom in self._defined
            or "hat" in letter
            or not re.fullmatch(r"(\{[A-Za-z]{1,2}\})?", label)
        ):
            return None
        sizes = list(subscripted_size(atom) or sizes or map(sym, label[1:-1]))
        if op == "identity" and len(set(sizes)) > 1:
            if subscripted_size(atom):
                raise Unsupported("an identity matrix that is not square")
            sizes = [mul(*sizes)]  # I_{np} has np rows
        return node(op, *sizes)

    def owner(self, atom: Term) -> Term | None:
        """The array of which a subscripted symbol is an entry."""
        if self._kinds.known(atom) in ARRAYS or any(self._is_label(arg) for arg in atom.args[1:]):
            return None
        return self._owners.get((atom.args[0], len(atom.args)))

    def _is_label(self, subscript: Term) -> bool:
        return subscript.op == "sym" and (
            not re.fullmatch("[a-z]'?", subscript.name) or self._kinds.known(subscript) in ARRAYS
        )

    def symbol(self, atom: Term) -> Term:
        """The symbol that holds an array, or its family."""
        if atom.op == "sym":
            return sym(f"{{{atom.name}}}") if atom in self._bases else atom
        if self._kinds.key(atom).args[-1].op != "dots":
            return sym(to_latex(atom))
        return (
            atom.args[0]
            if self._kinds.known(atom.args[0]) not in ARRAYS
            else sym(f"{{{atom.args[0].name}}}_*")
        )
