"""The commands that define macros: `\\newcommand`, `\\def`, `\\let` and their kin."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from verify.latex.tokens import Token, argument, group_end, optional_argument, spelling, tokenize


@dataclass(frozen=True, slots=True)
class Parameter:
    """`kind` is as in xparse. A `prefix` is the tokens `extra`, which must come as they are.

    m  mandatory                        u  up to the tokens `extra`
    d  between the two `signs`          t  the one of `signs`, such as a star
    g  in braces                        e  after the one of `signs`, such as `_`

    The last four may be left out, and then `extra` is the default.
    """

    kind: str
    extra: tuple[Token, ...] | None = None
    signs: tuple[str, ...] = ()


def _optional(default: Sequence[Token] | None) -> Parameter:
    return Parameter("d", None if default is None else tuple(default), ("[", "]"))


@dataclass(frozen=True, slots=True)
class Macro:
    parameters: tuple[Parameter, ...]
    body: tuple[Token, ...]
    alias: bool = False  # made by \let: the body is one token, with the meaning that it had then
    closing: tuple[Token, ...] = ()  # of an environment, whose name as a macro is its `\begin{…}`
    weak: bool = False  # made by \providecommand: an earlier definition stays


Read = tuple[str, Macro, int]
# For each letter of xparse: the kind of parameter, its signs, and how many arguments give them instead.
_TYPES: dict[str, tuple[str, tuple[str, ...], int]] = {
    **{letter: (letter, (), 0) for letter in "mg"},
    **{letter: (letter, (), 1) for letter in "teu"},
    **dict.fromkeys("dr", ("d", (), 2)),
    "o": ("d", ("[", "]"), 0),
    "s": ("t", ("*",), 0),
}


def signature(tokens: Sequence[Token]) -> tuple[Parameter, ...]:
    """The parameters of an xparse specification such as `s O{2} m`."""
    parameters, index = [], 0
    while index < len(tokens):
        token, index = tokens[index], index + 1
        letter = token.text.lower()
        if letter in ("+", "!"):
            continue
        if letter not in _TYPES or token.text == "E":
            raise token.error(f"arguments of type `{token.text}` are not supported")
        kind, signs, count = _TYPES[letter]
        given: list[Token] = []
        for _ in range(count):
            part, index = argument(tokens, index)
            given += part
        extra = tuple(given) if kind == "u" else None
        if token.text.isupper():
            default, index = argument(tokens, index)
            extra = tuple(default)
        if kind == "e":
            parameters += [Parameter(kind, None, (sign.text,)) for sign in given]
        elif len(given) < count:
            raise token.error(f"an argument of type `{token.text}` lacks its delimiters")
        else:
            parameters.append(Parameter(kind, extra, signs or tuple([sign.text for sign in given])))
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


def _newcommandx(tokens: Sequence[Token], start: int) -> Read:
    """In xargs, any argument may be optional: `[3][1=a, 3=b]`."""
    name, index = _name(tokens, start + 1)
    counted, index = _counted(tokens, index)
    parameters = [Parameter("m")] * len(counted)
    options, at = (counted[0].extra if counted else None) or (), 0
    while at < len(options):
        stop = at
        while stop < len(options) and options[stop].text != ",":
            stop = argument(options, stop)[1]
        if options[at].text in list("123456789"[: len(parameters)]):
            default = options[at + 2 : stop]
            is_braced = bool(default) and argument(default, 0)[1] == len(default)
            parameters[int(options[at].text) - 1] = _optional(
                argument(default, 0)[0] if is_braced else default
            )
        at = stop + 1
    body, index = argument(tokens, index)
    return name, Macro(tuple(parameters), tuple(body), weak="provide" in tokens[start].text), index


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
        parameters[0] = _optional(default)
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
    """The forms with an X give the content, and those with PP what goes before and after the brackets."""
    command = tokens[start].text
    name, index = _name(tokens, start + 1)
    parameters, index = _counted(tokens, index) if "X" in command else ((Parameter("m"),), index)
    parts: dict[str, Sequence[Token]] = {"before": (), "after": (), "content": tokenize("#1")}
    roles = ["before", "left", "right", "after"] if command.endswith("PP") else ["left", "right"]
    for role in [*roles, "content"] if "X" in command else roles:
        parts[role], index = argument(tokens, index)
    left, right = (parts[side] or (Token("."),) for side in ("left", "right"))
    body = [
        *parts["before"],
        Token(r"\left"),
        *left,
        *parts["content"],
        Token(r"\right"),
        *right,
        *parts["after"],
    ]
    # The star and the size come first, and have no number in the definition.
    for at, token in enumerate(body):
        if at and body[at - 1].text == "#" and token.text in list("1234567"):
            body[at] = Token(str(int(token.text) + 2))
    return name, Macro((*signature(tokenize("s o")), *parameters), tuple(body)), index


def _document_command(tokens: Sequence[Token], start: int) -> Read:
    name, index = _name(tokens, start + 1)
    specification, index = argument(tokens, index)
    if index == len(tokens):
        raise tokens[start].error("an argument is missing")
    end = group_end(tokens, index)
    weak = "Provide" in tokens[start].text
    return name, Macro(signature(specification), tuple(tokens[index + 1 : end]), weak=weak), end + 1


# Each takes the index of its command, and gives the name, the macro and the index after the definition.
DEFINERS: dict[str, Callable[[Sequence[Token], int], Read]] = {
    **dict.fromkeys(
        (r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand", r"\newrobustcmd"),
        _newcommand,
    ),
    **dict.fromkeys((r"\def", r"\gdef", r"\edef", r"\xdef"), _def),
    **dict.fromkeys((r"\newcommandx", r"\renewcommandx", r"\providecommandx"), _newcommandx),
    **{
        rf"\{verb}{kind}DocumentCommand": _document_command
        for verb in ("New", "Renew", "Provide", "Declare")
        for kind in ("", "Expandable")
    },
    **dict.fromkeys((r"\let", r"\NewCommandCopy", r"\LetLtxMacro"), _let),
    r"\DeclareMathOperator": _operator,
    **{rf"\DeclarePairedDelimiter{form}": _paired_delimiter for form in ("", "X", "XPP")},
}
# An environment is defined outside formulas, where readers of documents have their own use for it.
DOCUMENT_DEFINERS = DEFINERS | dict.fromkeys((r"\newenvironment", r"\renewenvironment"), _newenvironment)
