"""The commands that define macros: `\\newcommand`, `\\def`, `\\let` and their kin."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from verify.latex.tokens import Token, argument, group_end, optional_argument, spelling, tokenize


@dataclass(frozen=True, slots=True)
class Parameter:
    """`kind` is as in xparse: `m` mandatory, `o` in square brackets, `g` in braces if present, `s` a star,
    `u` up to the tokens `extra`. For `o` and `g`, `extra` is the default. A `prefix` must come as it is."""

    kind: str
    extra: tuple[Token, ...] | None = None


@dataclass(frozen=True, slots=True)
class Macro:
    parameters: tuple[Parameter, ...]
    body: tuple[Token, ...]
    alias: bool = False  # made by \let: the body is one token, with the meaning that it had then
    closing: tuple[Token, ...] = ()  # of an environment, whose name as a macro is its `\begin{…}`
    weak: bool = False  # made by \providecommand: an earlier definition stays


Read = tuple[str, Macro, int]


def signature(tokens: Sequence[Token]) -> tuple[Parameter, ...]:
    """The parameters of an xparse specification such as `s O{2} m`."""
    parameters, index = [], 0
    while index < len(tokens):
        token, index = tokens[index], index + 1
        if token.text in ("O", "G"):
            default, index = argument(tokens, index)
            parameters.append(Parameter(token.text.lower(), tuple(default)))
        elif token.text in ("m", "o", "g", "s"):
            parameters.append(Parameter(token.text))
        elif token.text not in ("+", "!"):
            raise token.error(f"arguments of type `{token.text}` are not supported")
    return tuple(parameters)


def _name(tokens: Sequence[Token], index: int) -> tuple[str, int]:
    if index < len(tokens) and tokens[index].text == "*":
        index += 1
    name, after = argument(tokens, index)
    if len(name) != 1 or not name[0].text.startswith("\\"):
        raise tokens[index].error("the name of a macro is expected here")
    return name[0].text, after


def _newcommand(tokens: Sequence[Token], start: int) -> Read:
    name, index = _name(tokens, start + 1)
    parameters, index = _counted(tokens, index)
    body, index = argument(tokens, index)
    return name, Macro(parameters, tuple(body), weak="provide" in tokens[start].text), index


def _newenvironment(tokens: Sequence[Token], start: int) -> Read:
    name, index = argument(tokens, start + 1)
    parameters, index = _counted(tokens, index)
    body, index = argument(tokens, index)
    closing, index = argument(tokens, index)
    return rf"\begin{{{spelling(name)}}}", Macro(parameters, tuple(body), closing=tuple(closing)), index


def _counted(tokens: Sequence[Token], start: int) -> tuple[tuple[Parameter, ...], int]:
    """The parameters that `[2][default]` declares."""
    count, index = optional_argument(tokens, start)
    default, index = optional_argument(tokens, index)
    digit = "0" if count is None else spelling(count)
    if len(digit) != 1 or digit not in "0123456789":
        raise tokens[start].error("a macro takes from 0 to 9 arguments")
    parameters = [Parameter("m")] * int(digit)
    if default is not None and parameters:
        parameters[0] = Parameter("o", tuple(default))
    return tuple(parameters), index


def _def(tokens: Sequence[Token], start: int) -> Read:
    name, index = _name(tokens, start + 1)
    delimiters: list[list[Token]] = [[]]
    while index < len(tokens) and tokens[index].text not in ("{", "}"):
        if tokens[index].text == "#":
            delimiters.append([])
            index += 1
        else:
            delimiters[-1].append(tokens[index])
        index += 1
    body, index = argument(tokens, index)
    parameters = [Parameter("u", tuple(ending)) if ending else Parameter("m") for ending in delimiters[1:]]
    if delimiters[0]:
        parameters.insert(0, Parameter("prefix", tuple(delimiters[0])))
    return name, Macro(tuple(parameters), tuple(body)), index


def _let(tokens: Sequence[Token], start: int) -> Read:
    name, index = _name(tokens, start + 1)
    if index < len(tokens) and tokens[index].text == "=":
        index += 1
    body, index = argument(tokens, index)
    return name, Macro((), tuple(body), alias=len(body) == 1), index


def _operator(tokens: Sequence[Token], start: int) -> Read:
    name, index = _name(tokens, start + 1)
    text, index = argument(tokens, index)
    return name, Macro((), (Token(r"\operatorname"), Token("{"), *text, Token("}"))), index


def _paired_delimiter(tokens: Sequence[Token], start: int) -> Read:
    name, index = _name(tokens, start + 1)
    left, index = argument(tokens, index)
    right, index = argument(tokens, index)
    body = (Token(r"\left"), *left, *tokenize(r"#3\right"), *right)
    return name, Macro((Parameter("s"), Parameter("o"), Parameter("m")), body), index


def _document_command(tokens: Sequence[Token], start: int) -> Read:
    name, index = _name(tokens, start + 1)
    specification, index = argument(tokens, index)
    if index == len(tokens):
        raise tokens[start].error("an argument is missing")
    end = group_end(tokens, index)
    return name, Macro(signature(specification), tuple(tokens[index + 1 : end])), end + 1


# Each takes the index of its command, and gives the name, the macro and the index after the definition.
DEFINERS: dict[str, Callable[[Sequence[Token], int], Read]] = {
    **dict.fromkeys(
        (r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand"), _newcommand
    ),
    **dict.fromkeys((r"\def", r"\gdef", r"\edef", r"\xdef"), _def),
    **dict.fromkeys(
        (r"\NewDocumentCommand", r"\RenewDocumentCommand", r"\DeclareDocumentCommand"), _document_command
    ),
    r"\let": _let,
    r"\DeclareMathOperator": _operator,
    r"\DeclarePairedDelimiter": _paired_delimiter,
}
# An environment is defined outside formulas, where readers of documents have their own use for it.
DOCUMENT_DEFINERS = DEFINERS | dict.fromkeys((r"\newenvironment", r"\renewenvironment"), _newenvironment)
