"""What the Python adapters share. They run in the peers' own environment, so they import nothing of ours.

An adapter reads JSON Lines of {id, left, right, assume} and writes {id, holds, seconds} for each,
where `holds` is null if it cannot tell.
"""

import json
import re
import signal
import sys
import time

TIME_LIMIT = 5
_DOMAINS = {"Z": "integer", "N": "integer", "Q": "rational", "R": "real", "C": "complex"}
_SIGNS = {">": "positive", "ge": "nonnegative", "geq": "nonnegative", "<": "negative", "ne": "nonzero"}


class OutOfTime(BaseException):
    """Not an Exception, which the peers would catch."""


def plain(latex):
    """Without the spacing, sizes and spellings that the peers' parsers stumble on."""
    latex = re.sub(r"\\(?:left|right|[bB]igg?[lr]?|displaystyle|limits)(?![a-zA-Z])", "", latex)
    latex = re.sub(r"\\[,;:!]|\\q?quad", " ", latex)
    latex = re.sub(r"\\operatorname\{a(sin|cos|tan)\}", r"\\arc\1", latex)
    latex = re.sub(r"\\mathrm\{([dei])\}", r" \1", latex)
    return re.sub(r"\\[dt](frac|binom)", r"\\\1", latex)


def facts(name, assumptions):
    """What SymPy's symbols can carry of the assumptions about one name."""
    known = {}
    for assumption in assumptions:
        found = re.match(rf"\\?{re.escape(name)}\s*\\?(in|geq?|ne|>|<)\s*(.*)", plain(assumption))
        if not found:
            continue
        if domain := re.match(r"\\mathbb\{([ZNQRC])\}(?:_\{\\ge (\d+)\})?", found[2]):
            known[_DOMAINS[domain[1]]] = True
            if domain[2] or domain[1] == "N":
                known["positive" if int(domain[2] or 0) else "nonnegative"] = True
        elif re.match(r"[(\[]0, ", found[2]):
            known["positive" if found[2][0] == "(" else "nonnegative"] = True
        elif found[1] in _SIGNS and found[2] == "0":
            known[_SIGNS[found[1]]] = True
    return known or {"real": True}


def with_meanings(expression, assumptions):
    """The expression with e, i and pi as constants, the usual special functions, and the assumptions."""
    import sympy
    from sympy.core.function import AppliedUndef

    constants = {"e": sympy.E, "i": sympy.I, "pi": sympy.pi}
    functions = {"Gamma": sympy.gamma, "zeta": sympy.zeta, "psi": sympy.digamma, "erf": sympy.erf}
    meanings = {
        symbol: constants.get(symbol.name) or sympy.Symbol(symbol.name, **facts(symbol.name, assumptions))
        for symbol in expression.free_symbols
    }
    return expression.subs(meanings).replace(
        lambda part: isinstance(part, AppliedUndef) and part.name in functions and len(part.args) == 1,
        lambda part: functions[part.name](*part.args),
    )


def _expire(*_):
    raise OutOfTime


def answer(name, decide, case, limit=TIME_LIMIT):
    signal.signal(signal.SIGPROF, _expire)
    started = time.process_time()
    try:
        signal.setitimer(signal.ITIMER_PROF, limit)
        try:
            holds = decide(case)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    except (OutOfTime, Exception):  # whatever a peer raises, it has not decided
        holds = None
    seconds = time.process_time() - started
    print(json.dumps({"id": name, "holds": holds, "seconds": seconds}), flush=True)


def serve(decide):
    for case in map(json.loads, sys.stdin):
        answer(case["id"], decide, case)
