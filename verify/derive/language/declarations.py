"""The decorators. They keep a function for later: it is called when its file is checked, not imported."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from verify.core.results import Source
from verify.derive.language.places import Misuse, Place, several


@dataclass(frozen=True, slots=True, eq=False)
class Declaration:
    kind: str  # the decorator's name
    function: Callable[..., Any]
    sources: tuple[Source, ...]
    latex: str = ""

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def key(self) -> tuple[str, str]:
        return self.place.path, self.name

    @property
    def symbol(self) -> str:
        """The name that a notation has in terms."""
        from verify.symbolic.expressions.lift import symbol_name

        return symbol_name(self.name if self.template else self.latex or self.name)

    @property
    def template(self) -> str:
        """How a notation is written, if its LaTeX says where the arguments go: `#1`, `#2` and so on."""
        return self.latex if "#" in self.latex else ""

    @property
    def title(self) -> str:
        return " ".join((inspect.getdoc(self.function) or self.name).split("\n\n")[0].split())

    @property
    def place(self) -> Place:
        code = self.function.__code__
        return Place(code.co_filename, code.co_firstlineno)

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        """An instance: a reason for `by=` or, of a notation, an expression."""
        try:
            values = inspect.signature(self.function).bind_partial(*arguments, **named).arguments
        except TypeError as error:
            raise Misuse(f"`{self.name}`: {error}") from None
        if self.kind not in ("notation", "unknown"):
            return Use(self, tuple(values.items()))
        import sympy

        if named:
            raise Misuse(f"`{self.name}` takes its arguments by position")
        return sympy.Function(self.symbol, declaration=self)(*arguments)


@dataclass(frozen=True, slots=True)
class Use:
    """Another declaration's statement, as a reason."""

    declaration: Declaration
    arguments: tuple[tuple[str, Any], ...]  # each with its parameter's name

    @property
    def name(self) -> str:
        return self.declaration.name


def _declare(kind: str, given: tuple[Any, ...], latex: str = "") -> Any:
    if len(given) == 1 and inspect.isfunction(given[0]):
        return Declaration(kind, given[0], ())
    sources = several(given, Source, f"`@{kind}` takes citations, such as `note.at(12, quote)`")
    return lambda function: Declaration(kind, function, sources, latex)


def derivation(*citations: Any) -> Any:
    """A function that returns a chain to check, or a slip."""
    return _declare("derivation", citations)


def definition(*citations: Any) -> Any:
    """A premise: a chain of one line, or LaTeX for a set-up that has nothing to compute."""
    return _declare("definition", citations)


def fact(*citations: Any) -> Any:
    """A theorem taken on trust once it has passed a numerical test, and listed wherever it is leant on.

    One that is given as LaTeX is only shown: it is not tested, and nothing can lean on it.
    """
    return _declare("fact", citations)


def notation(*citations: Any, latex: str = "") -> Any:
    """A name for the expression that the function returns."""
    return _declare("notation", citations, latex)


def unknown(*citations: Any, latex: str = "") -> Any:
    """An arbitrary function, known to proofs only by definitions. Tests use the example that it returns."""
    return _declare("unknown", citations, latex)


def inert(function: Callable[..., Any]) -> Callable[..., Any]:
    """`function` without its evaluation: `inert(chebyshevt)(2, x)` stays T₂(x)."""
    import sympy

    if not isinstance(function, sympy.FunctionClass):
        raise Misuse("`inert` takes a SymPy function, as in `inert(gamma)(1)`; for the rest, write LaTeX")
    return sympy.Function(function.__name__, stands_for=function)
