"""A row that ends in a plus or minus sign, though the next one opens with an equals sign."""

from __future__ import annotations

import re
from collections.abc import Iterator

from verify.documents.readers.blocks import Math, Slip
from verify.documents.slips.nearby import Nearby

# With a space before it, the sign is not that of `0+`. With nothing after it, no blank is left to fill in.
_DANGLING = re.compile(r"(?<=\s)[+-]\s*\\\\\s*&?\s*(?:=|\\(?:overset|stackrel)\b)")


def dangling_signs(block: Math, nearby: Nearby) -> Iterator[Slip]:
    if not block.display or not _DANGLING.search(nearby.text, block.start, block.end):
        return
    for statement in block.statements:
        for side, link in zip(statement.sides, statement.links, strict=False):
            sign = side.tokens[-1]
            if link.op == "eq" and len(side.tokens) > 1 and _DANGLING.match(nearby.text, sign.start):
                yield Slip(block, sign.start, sign.end, f"nothing follows this `{sign.text}`", ())
