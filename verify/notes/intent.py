"""What the words around a formula say about how it is meant."""

from __future__ import annotations

import re

from verify.notes.scopes import within
from verify.notes.steps import Chain, Step

_DOUBTED = (
    r"true or false|\b(?:wrong|incorrect\w*|mistakes?|mistaken\w*|nonsens\w*|contradict\w*|absurd\w*|naive\w*|false"
    r"|flaw\w*|counter-?examples?|fallac\w*|impossible|bogus|invalid|tempt\w*|erroneous\w*|ridiculous"
    r"|disprove|typo)\b|\b(?:not|never|n't) (?:true|correct|valid|the case|hold|say|write|have|mean|conclude)\b"
    r"|\b(?:find|spot|is|common) (?:the |an )?error\b|\bis it true\b|错误|不成立|不正确|矛盾|反例|是否|判断"
)
_OFFERED = (
    r"\bwhich (?:of|is|are|one)\b[^.]*\?|true or false|\b(?:wrong|incorrect|mistake)\b|下列|以下哪|错|选项"
)
_ESTIMATED = (
    r"\b(?:approximat\w+|estimat\w+|roughly|about|round\w*|neglig\w+|neglect\w*|ignor\w+|first[- ]order"
    r"|(?:trapezoid\w*|midpoint|simpson'?s?) rule)\b|近似|约|忽略"
)
_IMPOSED = (
    r"\b(?:solv\w+|solutions?|satisf\w+|obey\w*|roots?|if|iff|when|whenever|unless|such that|so that|suppos\w+|assum\w+"
    r"|requir\w+|must|needs?|want|set|setting|equat(?:e|ing|ions?)|conditions?|constraints?|subject to|provided"
    r"|intersect\w*|curves?|surfaces?|lines?|planes?|circles?)\b|解|方程|满足|如果|假设|若|当|令"
)
_OTHER_ARITHMETIC = (
    r"\b(?:mod|modulo|modulus|modular|binary|base[- ](?:\d+|\$|two)|hexadecimal|octal|xor|boolean|floating|GF|CRC|pmod|bmod"
    r"|finite field|field with|integer division|float\d+|\w+-digit|machine|wrap\w*)\b|\\mathbb ?\{?[ZF]\}?_|进制|取模|同余|余数"
)
_EXPLAINING = r"\b(?:where|with|using|since|because|here|substitut\w+)\b|其中|这里|式中"


_CONCLUDING = (
    r"\b(?:so|then|thus|hence|therefore|giv(?:es?|ing)|gets?|obtains?|yields?|have|finds?|becomes?|follows|is|are)\b"
    r"|所以|因此|故|则|得|于是|从而|有"
)
_DEFINING = (
    r"\b(?:let|set|defin\w+|choos\w+|take|try|consider|put|use|using|with|substitut\w+|if)\b|设|令|定义|记"
)


def _sentence(step: Step) -> str:
    first = step.chain.blocks[0]
    return f"{first.before} {step.block.before} {step.link.remark} {step.block.after}"


def _passage(step: Step, before: int, after: int) -> str:
    """The text around a step, as written."""
    start = max(step.chain.start - before, *step.chain.realm[-1:], 0)
    return step.block.source.text[start : step.block.end + after]


def is_doubted(step: Step) -> bool:
    """Whether it is asked about, or shown as an error."""
    asked = step.block.after.rstrip().endswith(("?", "？")) or "?" in step.link.remark
    asked = asked or re.fullmatch(r"\W*[A-E][.)、．]\s*", step.block.before) is not None  # an option
    if len(step.chain.links) == 1 and not asked:
        # The options of a question, and a pupil's wrong line, are not in the sentence that says what they are.
        asked = "whether" in step.block.before or bool(
            re.search(_OFFERED, _passage(step, 300, 120), re.IGNORECASE)
        )
    return asked or re.search(_DOUBTED, _sentence(step), re.IGNORECASE) is not None


def is_exercise(step: Step) -> bool:
    return within(step.block, "exercise") and not within(step.block, "solution")


def is_imposed(step: Step) -> bool:
    """Whether it is brought in as a condition, or as an equation to be solved."""
    block = step.chain.blocks[0]
    # A display often follows a full stop, and is announced by the sentence before it.
    before = block.before or block.source.text[max(0, block.start - 150) : block.start]
    words = f"{before[-150:]} {step.chain.statement.lead} {step.link.remark}"
    return step.link.remark == "!" or re.search(_IMPOSED, words, re.IGNORECASE) is not None


def is_concluded(step: Step) -> bool:
    """Whether it is brought in as a consequence, and not as something new."""
    chain = step.chain
    clause = re.split(r"[,;:，；](?=.*\w)", chain.blocks[0].before[-120:])[-1] + " " + chain.statement.lead
    if chain.statement.connective in ("implies", "iff"):
        return True
    concluding, defining = (
        max((match.start() for match in re.finditer(words, clause, re.IGNORECASE)), default=-1)
        for words in (_CONCLUDING, _DEFINING)
    )
    return concluding > defining


def is_restricted(step: Step) -> bool:
    """Whether words beside it say when it holds: "for even f"."""
    return re.match(r"\W*(?:for|if|when|provided)\b(?! (?:all|any|every)\b)", step.link.remark) is not None


def has_other_arithmetic(step: Step, widely: bool = False) -> bool:
    """Whether its numbers may be residues, bit strings or machine numbers. `widely`: said anywhere near it."""
    titles = " ".join(scope.title for scope in step.block.scopes)
    words = f"{titles} {_passage(step, 1500, 200)}" if widely else _sentence(step)
    return re.search(_OTHER_ARITHMETIC, words, re.IGNORECASE) is not None


def is_estimate(step: Step) -> bool:
    """Whether it is announced as approximate, though written with an equals sign."""
    return re.search(_ESTIMATED, _sentence(step), re.IGNORECASE) is not None


def explains_previous(chain: Chain) -> bool:
    """Whether it is a "where" clause, which the formula before it may use."""
    words = chain.statement.lead or chain.blocks[0].before
    return re.search(_EXPLAINING, words, re.IGNORECASE) is not None
