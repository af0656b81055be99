r"""What the symbols of signals are: times and frequencies, steps and impulses, and pairs such as f and F.

The variables of a transform go unsaid, so they are taken from the letters: a Laplace transform leads from t
to s, a z-transform from n to z, and a Fourier transform from t or x to ω, k, ξ, ν or f.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from verify.core import notations as n
from verify.core.claims import Claim
from verify.core.properties import property_of
from verify.core.terms import BINDERS, Term, const, free_in, sym, walk

_TIMES = {"L": ("t", "x", r"\tau"), "F": ("t", "x", r"\tau"), "Z": ("n", "k")}
_FREQUENCIES = {
    "L": ("s", "p"),
    "F": (r"\omega", r"\Omega", r"\xi", r"\nu", "k", "f", "w", "s", "u"),
    "Z": ("z",),
}
_ANGULAR = (r"\omega", r"\Omega", "w")
_SAMPLES = frozenset("nkm")
_BARE_SIGNALS = frozenset("fghxy")
_STEPS = ("u", "H", r"\theta", r"\Theta", r"\varepsilon", r"\epsilon")
_ALL_TRANSFORMS = n.TRANSFORMS | n.INVERSE_TRANSFORMS
_OF_SIGNALS = frozenset({*_ALL_TRANSFORMS, n.CONVOLUTION, n.DIRAC_DELTA, n.ANGLE})


def _head(call: Term) -> Term:
    head = call.args[0]
    return head.args[0] if head.op == "prime" else head


def describe(claim: Claim, facts: Sequence[Term], _on_a_page: bool) -> list[Term] | None:
    """The assumptions that say what each symbol is; None if the claim is not about signals."""
    terms = [claim.relation, *[fact for fact in claim.assumptions if fact.op == "eq"]]
    parts = [part for term in terms for part in walk(term)]
    calls = [part for part in parts if part.op == "call"]
    heads = {_head(call) for call in calls}
    declared = [fact for fact in n.declarations(facts, "heaviside", "dirac_delta") if fact.args[0] in heads]
    has_doublet = any(call.args[0].op == "prime" and _head(call).name == r"\delta" for call in calls)
    if not (declared or has_doublet or any(part.name in _OF_SIGNALS for part in parts)):
        return None
    impulses = [part.args[0] for part in parts if part.name == n.DIRAC_DELTA]
    if any(name.startswith((r"\mathbf", r"\vec", r"\bold")) for name in free_in(impulses)):
        return None
    deltas = [part for part in parts if part.op == "sym" and part.name.partition(" ")[0] == r"\delta"]
    if impulses and len(deltas) > sum(_head(call) in deltas for call in calls):
        return None  # δ stands before a letter too, so it is a variation
    said = [*declared, property_of("dirac_delta", sym(r"\delta"))]
    functions = {head.name for head in heads} | _combined(parts)
    values = free_in(terms) - functions
    arguments = free_in([*impulses, *[arg for call in calls for arg in call.args[1:]]])
    arguments |= free_in(part.args[1] for part in parts if part.name in n.COMBINED)
    arguments -= free_in(part.args[0] for part in parts if part.op in BINDERS)
    letters = {_ALL_TRANSFORMS[part.name] for part in parts if part.name in _ALL_TRANSFORMS}
    if len(letters) > 1:
        return [n.unmodelled("transforms of different kinds are not compared")]
    options: list[list[Term]] = [[]]
    if letters:
        said += _of_a_transform(letters.pop(), parts, values, functions)
    else:
        times = [
            name for name in ("t", "x", "n", "k", r"\omega", r"\tau", *sorted(arguments)) if name in arguments
        ]
        is_sampled = bool(times) and times[0] in _SAMPLES and not impulses
        said.append(property_of("samples" if is_sampled else "time", sym(times[0] if times else "t")))
    if any(part.name == n.CONVOLUTION for part in parts):
        said.append(property_of("convolves"))
    for name in _STEPS:
        if sym(name) in heads - {fact.args[0] for fact in declared} and name not in _transformed(functions):
            step = [property_of("heaviside", sym(name)), n.note(f"{name} is the unit step")]
            options = [step, []] if name == "u" else [[], step]
    return [*said, n.conventions(*options)]


def _combined(parts: Sequence[Term]) -> set[str]:
    """The functions that stand without arguments, as in `(f * g)(t)`."""
    return set(free_in(part.args[0] for part in parts if part.name in n.COMBINED))


def _transformed(functions: set[str]) -> set[str]:
    return {name for name in functions if name.swapcase() in functions and name.isalpha()}


def _of_a_transform(
    letter: str, parts: Sequence[Term], values: frozenset[str], functions: set[str]
) -> Iterator[Term]:
    inside = free_in(part.args[0] for part in parts if part.name in n.TRANSFORMS) & values
    stated = free_in(
        part.args[1] for part in parts if part.name == n.APPLIED and part.args[0].name in n.TRANSFORMS
    )
    time = next(
        (name for names in (inside, values) for name in _TIMES[letter] if name in names), _TIMES[letter][0]
    )
    values -= {part.args[0].name for part in parts if part.name in n.TRANSFORMS} - {time}
    others = [
        name for names in (stated, values - inside, values) for name in _FREQUENCIES[letter] if name in names
    ]
    frequency = next((name for name in others if name != time), _FREQUENCIES[letter][0])
    yield property_of("samples" if letter == "Z" else "time", sym(time))
    yield property_of("frequency", sym(frequency), Term("kind", (), letter))
    if letter == "F" and frequency in _ANGULAR:
        yield n.conventions(*[[property_of(name)] for name in ("angular_fourier", "unitary_fourier")])
    operands = [part.args[0] for part in parts if part.name in _ALL_TRANSFORMS]
    operands += [arg for part in parts if part.name == n.CONVOLUTION for arg in part.args]
    for operand in operands:
        name = operand.name if operand.op == "sym" and operand.name not in (time, frequency) else ""
        if name in functions or name.lower() in _BARE_SIGNALS:
            functions.add(name)
            yield property_of("signal", operand)
    for name in sorted(functions):
        pairs = {name.upper(), rf"\hat{{{name}}}", rf"\tilde{{{name}}}"} - {name}
        for image in sorted(pairs & functions if name.isalpha() else ()):
            yield property_of("transform", sym(image), sym(name))
            yield n.note(f"{image} is the transform of {name}")
    if "j" in values and "j" not in (time, frequency):
        yield n.meaning(sym("j"), const("i"))
    strangers = [name for name in functions if name.isupper() and name.lower() not in functions]
    if strangers and {*strangers} != {"H"}:
        yield n.conventions(
            [], [n.unmodelled(f"it is not clear what `{min(strangers)}` is the transform of")]
        )
