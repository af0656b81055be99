"""What the context knows about the notation of a formula."""

from __future__ import annotations

from dataclasses import dataclass

from verify.core.terms import Term


@dataclass(frozen=True, slots=True)
class Notation:
    """Names are those of `sym` terms; a family such as `a_n` goes by the name of its base."""

    functions: frozenset[str] = frozenset()  # `f(x + 1)` is a call
    variables: frozenset[str] = frozenset()  # `k(x + 1)` is a product; `e`, `i`, `d`, `F_n` are not special
    indices: frozenset[str] = frozenset()  # as a subscript, it picks an entry and is no mere label
    matrices: frozenset[str] = frozenset()
    complexes: frozenset[str] = frozenset()  # a bar or a star on it is the conjugate
    # Each function's variables, as `f(u, v)` names them.
    parameters: tuple[tuple[str, tuple[str, ...]], ...] = ()
    imaginary: str = "i"  # the letter of the imaginary unit, if any
    log_base: Term | None = None  # of a bare `\log`; None for e
    standard: bool = False  # `T_n(x)`, `F_n`, `\gamma` and the like have their standard meanings
    special: frozenset[str] = frozenset()  # these letters have them even if the others do not
    chance: bool = False  # probability is spoken of, so that `p(x)` and `E(X)` belong to it
    measured: bool = False  # the formula and its assumptions both have units, so all are converted
    strict: bool = False  # refuse what could only be read as a symbol or function of unknown meaning


@dataclass(frozen=True, slots=True)
class Use:
    """A name with its scripts and arguments, all interpreted."""

    name: str  # `\mathbb{E}`
    word: str  # `E`
    head: Term  # the name with its subscript, as a call would have it
    sub: Term | None
    sup: Term | None
    args: tuple[Term, ...] | None
    bracket: str  # `(`, `[`, `\{`, or empty
    after_sim: bool
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Reading:
    term: Term
    choices: tuple[str, ...]  # in words: what was decided where the notation is ambiguous
    close: bool = False  # it is not the likeliest reading, but a careful reader might well take it
    cost: float = 0.0  # how much less likely than the likeliest reading it is, as a negative log of the odds
