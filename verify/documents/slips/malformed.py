"""Notation that lacks a part: an operand, a differential, the braces of a script, a cell of a matrix."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from verify.core.edits import Edit
from verify.decide.evidence import Feature, Mechanism
from verify.documents.readers.blocks import Slip
from verify.documents.slips.outline import Item, Row, letters, spelled, split
from verify.documents.slips.page import FAMILIAR, Line, Page
from verify.latex.vocabulary import FONTS, GRIDS, PLAIN_WORDS, TEXTS
from verify.letters import RUNNING_INDICES

_BINARY = frozenset({"+", r"\times", "/"})

OPERAND = Mechanism(
    "missing_operand",
    prior=1.2,
    features={
        "function": Feature(-0.2, "it is the argument of a function that is missing"),
        "differential": Feature(-1.0, "it is the differential of an integral, which authors drop knowingly"),
        "spoken_of": Feature(-3.0, "no operator of the line has its operand, so they are spoken of as such"),
        "new_row": Feature(-3.0, "the sign is repeated at the start of the next row"),
        "unknown": Feature(-2.0, "the line has a macro that is not defined"),
    },
)
SCRIPT = Mechanism(
    "broken_script",
    prior=-1.0,
    features={
        "certain": Feature(+2.5, "the script as typed has no meaning, such as a lone sign before a number"),
        "printed": Feature(+2.0, "the page has the repaired symbol elsewhere"),
        "sibling": Feature(+2.2, "the same formula has the letter with a numbered subscript"),
        "familiar": Feature(+1.2, FAMILIAR),
    },
    habit=-0.2,
)
BARS = Mechanism("unpaired_bar", prior=1.8)
RAGGED = Mechanism("ragged_matrix", prior=1.0)


def missing_operands(page: Page) -> Iterator[Slip]:
    for line, row in page.rows:
        if line.links and not line.is_broken:
            yield from _idle_signs(page, line, row)
            yield from _bare_conditions(page, row)
    for line in page.lines:
        yield from _dangling_signs(page, line)
    for line in page.equations:
        yield from _idle_operators(page, line)


def _idle_signs(page: Page, line: Line, row: Row) -> Iterator[Slip]:
    """`a + + b`, and `(a + )`."""
    if not any(item.kind != "sign" for item in row[:2]) or len(row) < 4:
        return
    for before, sign, after in zip(row, row[1:], row[2:], strict=False):
        is_doubled = sign.text in (*_BINARY, "-") and after.text in _BINARY and sign.is_bare and after.is_bare
        if is_doubled and before.kind != "sign" and after is not row[-1] and page.is_written(after.token):
            between = page.text[sign.end : after.start]
            edits = [Edit(sign.end, after.end, "")] if sign.text == after.text and not between.strip() else []
            message = f"nothing stands between `{sign.text}` and `{after.text}`"
            yield page.slip(
                after, message, OPERAND, edits, new_row=bool(between.strip()), spoken_of=not between
            )


def _bare_conditions(page: Page, row: Row) -> Iterator[Slip]:
    """`\\sum_s (s | a)`: the arguments of a conditional probability, without its letter."""
    for before, bracket in pairwise(row):
        if before.text in ("sum", "prod", "log") and bracket.text == "(" and bracket.is_bare:
            clauses = split(bracket.parts[0], "|")
            is_plain = all(len(each) == 1 and each[0].letter for each in split(bracket.parts[0], ",", "|"))
            if (
                len(clauses) == 2
                and all(clauses)
                and is_plain
                and page.phrases.count("p") + page.phrases.count("P")
            ):
                letter = max("pP", key=page.phrases.count)
                start = bracket.start - len(r"\left") * page.text.endswith(r"\left", 0, bracket.start)
                yield page.slip(
                    bracket, "these arguments have no function", OPERAND, [Edit(start, start, " " + letter)]
                )


def _dangling_signs(page: Page, line: Line) -> Iterator[Slip]:
    """A row that ends in a sign, though the next one opens with `=`. `0+` has no space before its sign."""
    for side, link in zip(line.sides, line.links, strict=False):
        dangles = len(side) > 1 and side[-1].text in ("+", "-") and side[-1].token.spaced and link.op == "eq"
        if dangles and page.text[side[-1].end : link.start].strip().startswith(r"\\"):
            yield page.slip(side[-1], f"nothing follows this `{side[-1].text}`", OPERAND)


def _idle_operators(page: Page, line: Line) -> Iterator[Slip]:
    """A sum without a term, a function without an argument, a definite integral without a differential."""
    for binder in line.scoping.binders:
        operator = binder.operator
        if binder.kind in ("sum", "prod") and not binder.scope and binder.variables and operator.sup:
            if operator is line.sides[binder.side][-1]:
                spoken_of = not line.is_equality or (
                    len(line.sides[binder.side]) == 1
                    and not any(each - {"i"} - line.letters[binder.side] for each in line.letters)
                )
                yield page.slip(operator, "this sum has no term", OPERAND, spoken_of=spoken_of)
        elif binder.kind == "int" and binder.scope and operator.sup and not binder.variables:
            texts = line.spellings[binder.side]
            if not any("d" in text.lower() for text in texts):
                message = "this integral has no differential"
                yield page.slip(
                    operator,
                    message,
                    OPERAND,
                    differential=True,
                    unknown=line.has_macros,
                    spoken_of=not letters(binder.scope[:2])
                    or (binder.scope[0].text == "int" and len(binder.scope) == 1),
                )
    rows = [*line.sides, *[part for item in line.items for part in item.parts]]
    calls = [
        pair for row in rows for pair in pairwise((*row, None)) if pair[0] and pair[0].text in PLAIN_WORDS
    ]
    idle = [
        function
        for function, after in calls
        if function and _is_raised(function) and (not after or after.text == "+")
    ]
    for function in idle:
        message = f"`{function.text}` has no argument"
        edits = _argument_given(page, function, {after.text for _, after in calls if after and after.letter})
        yield page.slip(function, message, OPERAND, edits, function=True, spoken_of=len(idle) == len(calls))


def _is_raised(function: Item) -> bool:
    return bool(function.sup) and function.sup[0].text != "'" and function.token.text not in (*FONTS, *TEXTS)


def _argument_given(page: Page, function: Item, arguments: set[str]) -> list[Edit]:
    """Give a function the one argument that the line's others have, which may have slipped into its power."""
    if len(arguments) != 1:
        return []
    letter, last = min(arguments), function.sup[-1]
    if last.text == letter and len(function.sup) > 1 and page.text[last.end : function.end] == "}":
        return [Edit(last.start, function.end, "} " + letter)]
    return [Edit(function.end, function.end, " " + letter)]


def broken_scripts(page: Page) -> Iterator[Slip]:
    entries = {(item.text, spelled(item.sub)) for line in page.lines for item in line.items if item.sub}
    for line, row in page.rows:
        for at, (item, after) in enumerate(pairwise(row)):
            is_joined = item.end == after.start or page.text[item.end : after.start] == "{"
            if is_joined and page.is_written(after.token):
                yield from _lost_braces(page, item, after, entries)
                yield from _lost_underscore(page, line, row, at, entries)
    for line in page.lines:
        for item in line.items:
            if len(item.sub) == 3 and item.sub[0].letter and item.sub[2].kind == "number":
                yield from _mistyped_sign(page, item, entries)
            if item.sup and item.kind == "group" and spelled(item.sup) in (("01",), ("=", "1")):
                edit = Edit(item.sup[0].start, item.sup[-1].end, "-1")  # both keys lie beside the minus
                yield page.slip(item, "this power seems to be a mistyped `-1`", SCRIPT, [edit], certain=True)


def _lost_braces(
    page: Page, item: Item, after: Item, entries: set[tuple[str, tuple[str, ...]]]
) -> Iterator[Slip]:
    """`x^10`, `m^-2` and `a_ij`, where TeX takes one character for the script."""
    script = max(item.sub, item.sup, key=lambda row: row[-1].end if row else 0)
    if len(script) != 1 or script[0].end != after.start or page.text[script[0].start - 1] not in "_^":
        return
    first = script[0]
    is_number = (
        first.kind == after.kind == "number"
        and item.kind != "word"
        and (script is item.sup or after.text != "0" or (item.text, ("9",)) in entries)
    )
    is_sign = first.text == "-" and after.kind == "number" and script is item.sup
    is_index = {first.text, after.text} <= RUNNING_INDICES and script is item.sub and after.is_bare
    is_printed = (item.text, (first.text, after.text)) in entries
    if is_number or is_sign or (is_index and is_printed):
        edit = Edit(first.start, after.stem, f"{{{page.text[first.start : after.stem]}}}")
        message = f"only `{first.text}` is in this script: braces are missing"
        yield page.slip(first, message, SCRIPT, [edit], certain=not is_index, printed=is_printed)


def _lost_underscore(
    page: Page, line: Line, row: Row, at: int, entries: set[tuple[str, tuple[str, ...]]]
) -> Iterator[Slip]:
    """`X1` beside `X_2`, and `Y{i+1}` beside `Y_{i-1}`."""
    item, after = row[at : at + 2]
    if not item.letter or not item.is_bare or line.is_in_macro(item):
        return
    if page.text[item.end] == "{":
        end = page.text.find("}", item.end, item.end + 12)
        script = tuple([each for each in row[at + 1 : at + 8] if each.end <= end + 1])
        is_sibling = len(script) > 2 and any(each.text == item.text and each.sub for each in row)
        if is_sibling and script[1].text in ("+", "-", ",") and page.is_written(item.token):
            message = f"`{page.text[item.start : end + 1]}` seems to have lost its underscore"
            printed = (item.text, spelled(script)) in entries
            yield page.slip(
                item, message, SCRIPT, [Edit(item.end, item.end, "_")], sibling=True, printed=printed
            )
        return
    neighbours = (*row[max(0, at - 1) : at], *row[at + 2 : at + 3])
    if (
        after.kind == "number"
        and after.is_bare
        and len(after.text) == 1
        and all(each.kind == "sign" for each in neighbours)
    ):
        near = [each for other in page.lines_of(line.block) for each in other.items if each.text == item.text]
        is_sibling = any(each.sub and each.sub[0].kind == "number" for each in near)
        is_printed = (item.text, (after.text,)) in entries
        if is_sibling or is_printed:
            message = f"`{item.text}{after.text}` seems to have lost its underscore"
            edit = Edit(after.start, after.end, "_" + after.text)
            yield page.slip(item, message, SCRIPT, [edit], sibling=is_sibling, printed=is_printed * 0.7)


def _mistyped_sign(page: Page, item: Item, entries: set[tuple[str, tuple[str, ...]]]) -> Iterator[Slip]:
    """`=` shares a key with `+` and lies beside `-`: `R_{t=1}`, and `\\sum_{k-1}^n`."""
    index, sign, number = item.sub
    if item.text in ("sum", "prod") and item.sup and sign.text in ("+", "-"):
        message = f"this limit gives `{index.text}` no value"
        yield page.slip(sign, message, SCRIPT, page.respell([sign], "="), certain=True)
    elif item.letter and item.letter not in (r"\Sigma", r"\Pi") and sign.text == "=" and not item.sup:
        for meant in "+-":
            if (item.text, (index.text, meant, number.text)) in entries:
                message = f"`=` stands in this subscript, where the page has `{meant}`"
                yield page.swap([sign], meant, message, SCRIPT, printed=True)
                break


def unpaired_bars(page: Page) -> Iterator[Slip]:
    """`\\|x - y|^2`: a norm that opens with a double bar and closes with a single one, or the reverse."""
    for line, row in page.rows:
        bars = [item for item in row if item.text in ("|", r"\|")]
        if line.is_broken or len(bars) != 2 or bars[0].text == bars[1].text or not bars[0].is_bare:
            continue
        opens = bars[0] is row[0] or row[row.index(bars[0]) - 1].kind in ("sign", "number", "command")
        if opens and row.index(bars[1]) > row.index(bars[0]) + 1:
            single = min(bars, key=lambda bar: bar.text != "|")
            yield page.slip(
                single, "this bar is single, but its partner is double", BARS, page.respell([single], r"\|")
            )


def ragged_matrices(page: Page) -> Iterator[Slip]:
    """All rows are full and of one length, but for one."""
    for line in page.lines:
        for item in line.items:
            if item.kind == "group" and item.text in GRIDS and item.text.endswith("matrix"):
                rows = [split(row, "&") for row in split(item.parts[0], r"\\") if row]
                cells = [cell for row in rows for cell in row]
                lengths = Counter(map(len, rows))
                is_full = all(cell and cell[0].kind != "macro" and cell[0].text != r"\dots" for cell in cells)
                if len(lengths) == 2 and is_full and min(lengths.values()) == 1:
                    odd = min(reversed(rows), key=lambda row: lengths[len(row)])
                    yield page.slip(odd[0][0], "the rows of this matrix differ in length", RAGGED)
