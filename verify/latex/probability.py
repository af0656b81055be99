"""What the notation of probability means: E, Var, p(.|.), entropies and named distributions."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from verify import distributions
from verify.core.terms import ONE, RELATIONS, TWO, Term, const, fn, node, rewrite, sym, walk
from verify.latex.syntax.trees import placed
from verify.letters import RANDOM

if TYPE_CHECKING:
    from verify.latex.notation import Notation, Use
    from verify.latex.tokens import Token

_MOMENTS = {"Var": "var", "var": "var", "Cov": "cov", "cov": "cov"} | dict.fromkeys(
    ("Corr", "corr", "Cor", "cor"), "corr"
)
_DEVIATIONS = frozenset({"SD", "sd", "Std", "std"})
_CERTAINLY_PROBABILITY = frozenset({r"\mathrm{Pr}", r"\mathrm{Prob}", r"\mathbb{P}"})
_FAMILY_WORDS = frozenset(
    word for name in (*distributions.FAMILIES, *distributions.VARIANTS) for word in distributions.words(name)
)
_EVENTS = RELATIONS | {"and", "or", "not", "in", "finite_set", "union", "intersection", "setminus"}
_SIGNS_OF_EVENTS = ("=", "<", ">", r"\le", r"\ge", r"\cap", r"\cup")
_NOT_AVERAGED = frozenset({*"wtkmn", r"\theta", r"\omega"})
_COORDINATES = _NOT_AVERAGED | {*"xyzsf"}
_MARKS_OF_CHANCE = re.compile(
    r"\\(?:Pr|mathbb\{[EP]\}|mathrm\{E\}|sim(?:\\math|N\(|\\text|\\operatorname))|Var|Cov|KL|random|independent|E(?:_(?:t|\\theta))?\["
    r"|E_\{[^\[=]*(?:\\sim|[pq]\b)|[pq]_\{?\\(?:theta|phi)\}?\("
)
_LETTERS_OF_CHANCE = re.compile(r"[EDpPqHI](?:\\left|\})*\(|[ED](?:[XY]|\\xi)")
_OF_AN_EVENT = re.compile(
    r"E\([^()=]*[XYZ]|H\([XYZ][,)]|P\((?:[ABX][,)]|[AB]_\{?\w(?:\)|[AB\\])|AB[A-D]*\).*P\(|[A-H](?:_\{?\w)?\^\{?c"
    r"|[A-D]?\\(?:bar|overline)\{?[A-H]|\\(?:Omega|emptyset|varnothing)\))"
)
_SHORT_MOMENT = re.compile(r"[ED](?:\([^()]*)?\|?(?:[XY]|\\xi|\\eta)")
_OF_MATRICES = re.compile(r"\^\{?(?:T|\\top|-1)|\\\||det|tr|rank")
_EVENT_NAME = re.compile(r"(?:\\bar\{)?[A-H](?![A-Za-z])|\\Omega")
_OPERATIONS = {"mul": "intersection", "add": "union"}
_BARS = frozenset({"|", r"\mid", r"\vert"})
# The elliptic integrals E(φ|m), F(φ|m) and Π(n|m) have a bar too.
_CONDITIONED = frozenset({"p", "q", "P", "Q", "f", "g", "pi", "Pr", "Prob"})

WORDS = frozenset(
    {*_MOMENTS, "KL", "Pr", "Prob", *(word for word in _FAMILY_WORDS if len(word) > 2 and word[0].isupper())}
    - {"Gamma"}
)
OPERATORS = frozenset({r"\mathbb{E}", r"\mathrm{Var}"})
OWN_SUPERSCRIPT = frozenset({"chi"})
NAMES = WORDS | _FAMILY_WORDS | _DEVIATIONS | _CONDITIONED | {"langle", "ex-Gaussian", "MI", *"EVDHhI"}


def speaks_of_chance(tokens: Sequence[Token]) -> bool:
    """Whether a formula has notation that only probability uses, so that a plain `p(x)` is a density."""
    text = "".join(["|" if token.text in _BARS else token.text for token in tokens])
    if _MARKS_OF_CHANCE.search(text):
        return True
    if not _LETTERS_OF_CHANCE.search(text):
        return False
    text = text.replace(r"\left", "").replace("}", "").replace(";", "|")
    if _OF_AN_EVENT.search(text) or (len(_SHORT_MOMENT.findall(text)) > 1 and not _OF_MATRICES.search(text)):
        return True
    for opening in ("p(", "P(", "q(", "H(", "I("):
        for rest in text.split(opening)[1:]:
            inside = rest.partition(")")[0]
            if inside.count("|") == 1 or any(sign in inside for sign in _SIGNS_OF_EVENTS):
                return True
    return False


def family_latex(name: str) -> str:
    if name not in distributions.FAMILIES and name not in distributions.VARIANTS:
        return name
    word = distributions.words(name)[0]
    if word == "ChiSquared":
        return r"\chi^2"
    return rf"\mathcal{{{word}}}" if word in ("N", "U", "W", "MN") else rf"\mathrm{{{word}}}"


def meaning(use: Use, notation: Notation) -> Term | None:
    """The term for a named thing, or None if it is not a matter of probability."""
    if use.name == r"\langle":
        return _moment("expect", use) if use.sub is not None or notation.chance else None
    if (law := _distribution(use, notation)) is not None:
        return law
    if not use.args:
        return None
    if use.word in _MOMENTS:
        return _moment(_MOMENTS[use.word], use)
    if use.word in _DEVIATIONS and (variance := _moment("var", use)) is not None:
        return fn("sqrt", variance)
    if use.word == "E" and _is_operator(use, notation) and not _is_of(use, _NOT_AVERAGED):
        return _moment("expect", use)
    if _is_variance(use, notation):
        return _divergence(use) or _moment("var", use)
    return _divergence(use) or _information(use, notation) or _probability(use, notation)


def read_distribution(term: Term) -> Term:
    r"""What stands on the right of `\sim`: there `\ln \mathcal{N}` is the log-normal family."""
    if term.op == "fn" and term.name == "log" and term.args[0].op == "distribution":
        law = term.args[0]
        if law.name in ("normal", "normal_deviation"):
            return Term("distribution", law.args, "log" + law.name, term.start, term.end)
    return term


def _bar(use: Use) -> Term | None:
    return use.args[0] if use.args and len(use.args) == 1 and use.args[0].op == "given" else None


def _items(term: Term) -> tuple[Term, ...]:
    return term.args if term.op == "tuple" else (term,)


def _is_variable(term: Term) -> bool:
    """Also the complements A^c, A' and Ā."""
    decorated = term.op in ("pow", "prime") or (term.op == "fn" and term.name == "conjugate")
    return term.op in ("sym", "index", "dots") or (decorated and _is_variable(term.args[0]))


def _is_event(term: Term) -> bool:
    if _is_variable(term):
        return term.op == "dots" or any(map(_EVENT_NAME.match, term.free))
    return term.op in ("not", "union", "intersection", "setminus")


def _as_events(term: Term) -> Term:
    """Within P(·), AB, A + B and A - B are operations on events, and a bar over them is the complement."""
    if term.op == "sym" and (barred := re.fullmatch(r"\\bar\{([A-H](?: [A-H])+)\}", term.name)):
        return placed(term, "not", node("intersection", *map(sym, barred[1].split())))
    if term.op == "prime" and term.args[1] == ONE and _is_event(term):
        return placed(term, "not", term.args[0])
    is_barred = term.op == "formal" and term.name == r"\overline{#1}"
    if not is_barred and term.op not in ("given", "tuple", "union", "intersection", "setminus", *_OPERATIONS):
        return term
    parts = [_as_events(part.args[0] if part.op == "neg" else part) for part in term.args]
    is_taken = [part.op == "neg" for part in term.args]
    if not is_barred and term.op not in _OPERATIONS:
        return term if any(is_taken) else term.with_args(tuple(parts))
    if not all(map(_is_event, parts)) or is_taken[0] or (any(is_taken) and term.op != "add"):
        return term
    if not any(is_taken):
        return placed(term, "not" if is_barred else _OPERATIONS[term.op], *parts)
    event = parts[0]
    for part, taken in zip(parts[1:], is_taken[1:], strict=True):
        event = placed(term, "setminus" if taken else "union", event, part)
    return event


def _is_operator(use: Use, notation: Notation) -> bool:
    """E and H are also energies, Hamiltonians and elliptic integrals."""
    if use.name.startswith(r"\mathbb"):
        return True
    is_a_value = use.name in notation.matrices or (notation.strict and use.name in notation.variables)
    return notation.chance and not is_a_value


def _is_variance(use: Use, notation: Notation) -> bool:
    """D(X) and V[X] may be; but D and V are also matrices, discriminators and value functions."""
    if use.name not in ("D", "V", r"\mathrm{D}", r"\mathrm{V}"):
        return use.name == r"\mathbb{V}"
    parts = [part for operand in use.args or () for part in walk(operand)]
    random = use.bracket == "[" or (
        use.sub is None and any(part.name.removeprefix(r"\bar{").rstrip("}") in RANDOM for part in parts)
    )
    return random and _is_operator(use, notation) and all(part.op != "transpose" for part in parts)


def _is_of(use: Use, letters: frozenset[str]) -> bool:
    """Whether a plain letter is applied to these alone, as in an error E(w) or a filter's H(z)."""
    operands = use.args or ()
    free = {name.removeprefix(r"\mathbf{").removesuffix("}") for operand in operands for name in operand.free}
    return use.name == use.word and use.bracket == "(" and _bar(use) is None and free <= letters


def _moment(op: str, use: Use) -> Term | None:
    operands, bar = use.args or (), _bar(use)
    if bar is not None:
        operands = _items(bar.args[0])
    if not 1 <= len(operands) <= (2 if op in ("cov", "corr") else 1):
        return None
    if bar is not None:
        # The condition stands with the last operand, and holds for both.
        operands = (*operands[:-1], bar.with_args((operands[-1], bar.args[1])))
    subscript = (use.sub,) if use.sub is not None and op in ("expect", "var") else ()
    # A covariance has one operand or two, so its measure goes into its name.
    measure = use.sub.name if use.sub is not None and use.sub.op == "sym" and not subscript else ""
    return Term(op, operands + subscript, measure)


def _divergence(use: Use) -> Term | None:
    bar = _bar(use)
    named = "KL" in repr(use.head).replace("mul(K, L)", "KL").replace("K, L", "KL")
    if bar is not None and bar.name == "||" and (named or (use.word == "D" and use.sub is None)):
        return Term("kl", bar.args)
    return Term("kl", use.args) if named and use.args and len(use.args) == 2 else None


def _information(use: Use, notation: Notation) -> Term | None:
    if not use.args or use.sub is not None or not _is_operator(use, notation) or _is_of(use, _COORDINATES):
        return None
    bar = _bar(use)
    if use.word == "H" or use.name == r"\mathrm{h}":
        named = all(part.op in ("given", "tuple", "prob") or _is_variable(part) for part in use.args)
        kind = "differential" if use.word == "h" else ""
        return Term("entropy", use.args, kind) if named or use.name != "H" else None
    if use.word not in ("I", "MI"):
        return None
    if bar is not None and bar.name == ";":
        return Term("mutual_information", bar.args)
    if bar is not None and bar.args[0].op == "given" and bar.args[0].name == ";":
        first, second = bar.args[0].args
        return node("mutual_information", first, bar.with_args((second, bar.args[1])))
    if len(use.args) == 2 and all(map(_is_variable, use.args)):
        return Term("mutual_information", use.args)
    return None


def _probability(use: Use, notation: Notation) -> Term | None:
    assert use.args
    operand = use.args[0] if len(use.args) == 1 else Term("tuple", use.args)
    if notation.chance and (use.word in ("P", "Pr", "Prob") or operand.op == "mul"):
        operand = _as_events(operand)
    letter = use.word in ("p", "q", "P", "Q") and use.name not in notation.matrices
    if (
        use.name in _CERTAINLY_PROBABILITY
        or (operand.op == "given" and operand.name == "" and use.word in _CONDITIONED)
        or (letter and any(part.op in _EVENTS for part in walk(operand)))
        or (letter and notation.chance and (operand.op == "given" or all(map(_is_variable, use.args))))
    ):
        return node("prob", use.head, rewrite(operand, _with_state_named))
    return None


def _with_state_named(event: Term) -> Term:
    """The i of P(X = i) is a value like any other."""
    if event.op != "eq" or event.args[1] != const("i"):
        return event
    return event.with_args((event.args[0], placed(event.args[1], "sym", name="i")))


def _distribution(use: Use, notation: Notation) -> Term | None:
    r"""`\mathcal{N}(\mu, v)` is a distribution and `\mathcal{N}(x; \mu, v)` its density."""
    word = use.word.replace("-", "")
    if word not in _FAMILY_WORDS or (word == "chi" and use.sup != TWO):
        return None
    bar = _bar(use)
    given = _items(bar.args[1]) if bar is not None else use.args or ()
    if word in ("chi", "t", "F") and use.sub is not None:
        given = given or (use.head.args[1:] if use.head.op == "index" else _items(use.sub))
    elif len(given) == 1 and given[0].op == "interval":
        given = given[0].args
    # Single letters, and Γ, B and Exp, name other things too.
    plain = word in ("Gamma", "Exp", "Norm", "chi") or len(word) == 1
    unmistakable = use.name in (r"\mathcal{N}", r"\mathcal{U}", r"\mathcal{W}") or not plain
    with_point = bar is not None and (word in ("N", "Exp", "chi") or (word == "t" and notation.chance))
    names = distributions.called(word, len(given))
    if not names or not (use.after_sim or with_point or (unmistakable and (bar or notation.chance))):
        return None
    last = given[-1].args[0] if given[-1].op == "index" else given[-1]
    lettered = [
        name
        for name in names
        if name in distributions.VARIANTS and repr(last) in distributions.VARIANTS[name].letters.split()
    ]
    if word == "B" and "n" not in given[0].free and given[0].op != "num":
        lettered = ["beta"]
    law = Term("distribution", given, (lettered or names)[0], use.start, use.end)
    return law if bar is None else node("density", law, bar.args[0])
