"""Which parametrisation of a distribution a passage means: "X ~ Gamma(α, β), with rate β"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from verify.core.terms import Term
from verify.distributions import COUNTED, SENSES, called, words

PARAMETRISED = "parametrised"  # the property of a variable and its distribution, as the words mean it
_SENSE = r"\b(variance|standard deviation|precision|(?<!inverse )scale|rate|shape|mean)(?: parameter)?"
_NAMED = rf"{_SENSE} (?:is |of )?(?=(\S))|(\S) (?:is|denotes) (?:the|its|an?) {_SENSE}"


def parametrisations(text: str, formulas: Mapping[str, Term]) -> Iterator[Term]:
    """The laws whose parameters the text names. `formulas` are those that its marks stand for."""
    laws = [mark for mark, f in formulas.items() if f.op == "sim" and f.args[1].op == "distribution"]
    for mark in laws:
        subject, law = formulas[mark].args
        after = re.split("|".join(laws), text.partition(mark)[2])[0]
        named = [
            (found[1] or found[4], formulas[value])
            for found in re.finditer(_NAMED, after)
            if (value := found[2] or found[3]) in formulas
        ]
        if law.args and (name := _meant(law, named, text)):
            yield Term("property", (subject, Term(law.op, law.args, name)), PARAMETRISED)


def _meant(law: Term, named: Sequence[tuple[str, Term]], text: str) -> str | None:
    rivals = called(words(law.name)[0], len(law.args))
    if law.name in COUNTED:
        return next((name for name, counted in COUNTED.items() if counted in text), None)
    senses = {SENSES[name]: name for name in rivals if name in SENSES}
    if "exponential_scale" in rivals:
        senses["mean"] = "exponential_scale"
    for sense, value in named:
        if sense in senses and law.args[-1] in (value.args if value.op in ("eq", "gt") else (value,)):
            return senses[sense]
    # "N(0, 4), with standard deviation 2" agrees with the usual reading.
    return law.name if any(sense in senses and senses[sense] != law.name for sense, _ in named) else None
