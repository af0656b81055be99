"""How each operator and function is written, for the printer.

In a template, `#n` is the nth argument as it is and `#*` all that are left. `%n`, `@n` and `$n` put it in
brackets unless it holds together as an operator, a product or an atom does. A bracket after `‹` or `›`
grows with its content.
"""

from __future__ import annotations

import re
from functools import cache

from verify.functions import FUNCTIONS
from verify.latex.vocabulary import MATRIX_WORDS

# How tightly printed text holds together. An operator such as a sum is a factor that is open to the right.
LOGIC, RELATION, SUM, OPERATOR, PRODUCT, POWER, ATOM = range(7)
SLOT_LEVELS = {"#": LOGIC, "%": OPERATOR, "@": PRODUCT, "$": ATOM}

# GitHub refuses \operatorname, so any other function is written with \mathrm.
_COMMANDS = re.compile(r"(arc)?(sin|cos|tan)|(sin|cos|tan|cot)h|cot|sec|csc|exp|log|arg|max|min|gcd|det")


def word_latex(word: str) -> str:
    return "\\" + word if _COMMANDS.fullmatch(word) else r"\mathrm{" + word.replace("_", r"\_") + "}"


# Where an operator takes optional arguments, there is a template for each number of them, fewest first.
TEMPLATES: dict[str, tuple[int, str, *tuple[str, ...]]] = {
    **{op: (POWER, word_latex({"trace": "tr"}.get(op, op)) + "‹(#*›)") for op in MATRIX_WORDS.values()},
    "neg": (SUM, "-%1"),
    "pm": (SUM, r"\pm %1"),
    "mp": (SUM, r"\mp %1"),
    "div": (PRODUCT, r"\frac{#1}{#2}"),
    "indicator": (ATOM, r"\mathbb{1}‹[#1›]"),
    "tuple": (ATOM, "‹(#*›)"),
    "parameters": (ATOM, "‹(#*›)"),
    "finite_set": (ATOM, r"‹\lbrace #*›\rbrace"),
    "dots": (ATOM, r"\dots"),
    "unfinished": (POWER, r"#1\dots"),
    "integral": (OPERATOR, r"\int_{#3}^{#4} %2 \, \mathrm{d}#1"),
    "integral_over": (OPERATOR, r"\int %2 \, \mathrm{d}#1", r"\int_{#3} %2 \, \mathrm{d}#1"),
    "antiderivative": (OPERATOR, r"\int %2 \, \mathrm{d}#1"),
    "between": (POWER, r"\left[#2\right]_{#1=#3}^{#4}"),
    "at": (SUM, r"\left. #2 \right\rvert_{#1=#3}"),
    "gradient": (OPERATOR, r"\nabla_{#1} $2"),
    "hessian": (OPERATOR, r"\nabla^{2}_{#1} $2"),
    "differential": (PRODUCT, r"\mathrm{d}$1"),
    "identity": (ATOM, "I", "I_{#1}", r"I_{@1 \times @2}"),
    "zeros": (ATOM, r"\mathbf{0}", r"\mathbf{0}_{#1}", r"\mathbf{0}_{@1 \times @2}"),
    "ones": (ATOM, r"\mathbf{1}", r"\mathbf{1}_{#1}", r"\mathbf{1}_{@1 \times @2}"),
    "transpose": (POWER, r"$1^{\top}"),
    "adjoint": (POWER, r"$1^{\dagger}"),
    "norm": (ATOM, r"‹\lVert #1›\rVert", r"‹\lVert #1›\rVert_{#2}"),
    "norm:F": (ATOM, r"‹\lVert #1›\rVert_{F}"),
    "inner": (ATOM, r"‹\langle #*›\rangle"),
    "order:O": (ATOM, "O‹(#1›)"),
    "order:o": (ATOM, "o‹(#1›)"),
    "expect": (ATOM, r"\mathbb{E}‹[#1›]", r"\mathbb{E}_{#2}‹[#1›]"),
    "var": (ATOM, r"\mathrm{Var}‹(#1›)", r"\mathrm{Var}_{#2}‹(#1›)"),
    "prob": (ATOM, "#1‹(#2›)"),
    "entropy": (ATOM, r"\mathrm{H}‹(#*›)"),
    "kl": (ATOM, r"\mathrm{KL}‹(#1 \parallel #2›)"),
    "mutual_information": (ATOM, r"\mathrm{I}‹(#1; #2›)"),
    "given": (RELATION, r"#1 \mid #2"),
    "given:;": (RELATION, "#1; #2"),
    "given:||": (RELATION, r"#1 \parallel #2"),
    "congruent": (RELATION, r"#1 \equiv #2 \pmod{#3}"),
    "not": (RELATION, r"\neg $1"),
    "true": (ATOM, r"\text{otherwise}"),
    "space": (POWER, "#1^{#2}", r"#1^{@2 \times @3}", r"#1^{@2 \times @3 \times @4}"),
}
# The head of each operator whose reach is open to the right.
BINDER_HEADS = {
    **{op: (rf"\{op}_{{#1=#3}}^{{#4}}",) for op in ("sum", "prod")},
    **{
        op: (head + "_{#1}", head + r"_{#1 \in #3}")
        for op, head in {
            **{word + "_over": "\\" + word for word in ("sum", "prod", "max", "min")},
            **{"arg" + word: "\\arg\\" + word for word in ("max", "min")},
        }.items()
    },
    "limit": (r"\lim_{#1 \to #3}",),
    **{"limit:" + side: (rf"\lim_{{#1 \to $3^{{{side}}}}}",) for side in "+-"},
}
INFIXES = {
    **{op: (RELATION, sign) for op, sign in {"eq": "=", "lt": "<", "gt": ">"}.items()},
    **{op: (RELATION, "\\" + op) for op in ("ne", "le", "ge", "approx", "propto", "in", "sim")},
    "sim:iid": (RELATION, r"\overset{\mathrm{iid}}{\sim}"),
    "and": (LOGIC, r"\text{ and }"),
    "or": (LOGIC, r"\text{ or }"),
    "union": (SUM, r"\cup"),
    "intersection": (SUM, r"\cap"),
    "setminus": (SUM, r"\setminus"),
    "cross": (SUM, r"\times"),
    "kron": (SUM, r"\otimes"),
    "hadamard": (SUM, r"\odot"),
    "hadamard:divide": (SUM, r"\oslash"),
}


@cache
def function_template(name: str, count: int) -> tuple[int, str]:
    """The template of a function with `count` arguments, made from its row in the table of functions."""
    row = FUNCTIONS.get(name)
    if name == "log" and count == 2:
        return POWER, r"\log_{#2}‹(#1›)"
    if row is None or not row.shape:
        return POWER, word_latex(row.words[0] if row else name) + "‹(#*›)"
    shape = row.shape.replace("|#1|", r"\lvert #1 \rvert").replace(r"\operatorname", r"\mathrm")
    if fence := re.fullmatch(r"(\\l\w+) #1 (\\r\w+)", shape):
        return ATOM, f"‹{fence[1]} #1›{fence[2]}"
    if shape.startswith(("#", "{#")):
        return SUM if " " in shape else POWER, re.sub(r"^\{#1\}|(?<!\{)#(?=\d)", _operand, shape)
    head = re.sub(r"\(#[^{}]*\)$", "", shape)
    return (POWER, head + "‹(#*›)") if head.count("#") < count else (ATOM, head.replace("[#2]", "[{#2}]"))


def _operand(slot: re.Match[str]) -> str:
    return "$" if slot[0] == "#" else "$1"
