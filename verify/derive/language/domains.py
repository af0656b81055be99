"""The annotations of a derivation's parameters: what each one ranges over."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NoReturn

from verify.core.terms import ONE, ZERO, Term, node, num, sym
from verify.derive.language.places import Misuse
from verify.latex.printer import to_latex

_SIGNS = {"gt": ">", "ge": r"\ge", "lt": "<"}


@dataclass(frozen=True, slots=True)
class Domain:
    numbers: str = "R"
    bounds: tuple[tuple[str, Term], ...] = ()
    kind: str = "number"  # or "family", "function", "matrix"
    sizes: tuple[str | int, ...] = ()
    properties: tuple[str, ...] = ()

    def __call__(self, *_arguments: object) -> NoReturn:
        raise Misuse("a domain cannot be called; for SymPy's, write `sympy.Integer` or `sympy.Function`")

    def membership(self, value: Term) -> list[Term]:
        """What is assumed of one number from this domain."""
        bounds = [node(relation, value, bound) for relation, bound in self.bounds]
        return bounds if self.numbers == "R" else [node("in", value, Term("set", (), self.numbers)), *bounds]

    def qualities(self, value: Term) -> list[Term]:
        """That `value` has this domain's properties, such as being symmetric."""
        return [Term("property", (value,), word.replace(" ", "_")) for word in self.properties]

    def describe(self, names: str) -> str:
        """LaTeX that says that the symbols `names`, listed with commas, are from this domain."""
        if self.kind == "function":
            return names + r" \text{ smooth}"
        if "random" in self.properties:
            return names + r" \text{ random}"
        if self.kind == "matrix":
            sizes = r" \times ".join(to_latex(size_term(size)) for size in self.sizes)
            words = rf" \text{{ {', '.join(self.properties)}}}" if self.properties else ""
            return rf"{names} \in \mathbb R^{{{sizes}}}{words}"
        signs = [f"{_SIGNS[relation]} {bound.name}" for relation, bound in self.bounds]
        if self.numbers == "R" and signs:
            return f"{names} {signs[0]}" if len(signs) == 1 else rf"{names} \in (0, 1)"
        return rf"{names} \in \mathbb {self.numbers}" + "".join(f"_{{{sign}}}" for sign in signs)


def size_term(size: str | int) -> Term:
    from verify.symbolic.expressions.lift import symbol_name

    return num(size) if isinstance(size, int) else sym(symbol_name(size))


Real = Domain()
Complex = Domain("C")
Positive = Domain(bounds=(("gt", ZERO),))
NonNegative = Domain(bounds=(("ge", ZERO),))
Probability = Domain(bounds=(("gt", ZERO), ("lt", ONE)))
Integer = Domain("Z")
Natural = Domain("Z", (("ge", ZERO),))
PositiveInteger = Domain("Z", (("ge", ONE),))
Random = Domain(properties=("random",))
Function = Domain(kind="function")


def Family(entries: Domain = Real) -> Domain:
    """Numbers with subscripts, `p[k]` or `p[i, k]`."""
    if not isinstance(entries, Domain) or entries.kind != "number":
        raise Misuse("`Family` takes the domain of its entries, such as `Family(Positive)`")
    return replace(entries, kind="family")


def Matrix(rows: str | int, columns: str | int = 0, *properties: str) -> Domain:
    """A real matrix. A size is a number or a name; a property is a word such as "symmetric"."""
    if not all(size and isinstance(size, str | int) for size in (rows, columns)):
        raise Misuse("this `Matrix` is a domain, which takes two sizes; for SymPy's, write `sympy.Matrix`")
    return Domain(kind="matrix", sizes=(rows, columns), properties=properties)


def Vector(size: str | int) -> Domain:
    """A real column."""
    return Domain(kind="matrix", sizes=(size,))
