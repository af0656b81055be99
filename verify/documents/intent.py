"""What the words around a formula say about how it is meant."""

from __future__ import annotations

import re
from functools import lru_cache

from verify.core.terms import Term
from verify.documents.scopes import within
from verify.documents.steps import Chain, Step


def _cues(words: str, *others: str) -> str:
    """A pattern for any of these words, in which `*` is any ending and `_` a space, or of the others."""
    spelt = [word.replace("_", "[- ]").replace("*", r"\w*") for word in words.split()]
    return "|".join([rf"\b(?:{'|'.join(spelt)})\b", *others])


_DOUBTED = _cues(
    "wrong incorrect* mistake* nonsens* contradict* absurd* naive* false flaw* counterexample* fallac* typo "
    "counter_example* impossible bogus invalid tempt* erroneous* ridiculous disprove is_it_true",
    r"(?:\bnot|\bnever|n't) (?:true|correct|valid|the case|hold|say|write|have|mean|conclude)\b",
    r"\b(?:find|spot|is|common) (?:the |an )?error\b",
    "错误|不成立|不正确|矛盾|反例|是否|判断",
)
_OFFERED = _cues(
    "true_or_false wrong incorrect mistake", r"\bwhich (?:of|is|are|one)\b[^.]*\?", "下列|以下哪|错|选项"
)
_OPTION = re.compile(r"\n\W*[A-E][.)、．]\W*\Z")
_AXIOMATIC = _cues(
    "relations axioms? generators generated_by quaternion* octonion* non_commut* noncommut* commutators?",
    "生成元|四元数|公理|对易",
)
_PSEUDO_INVERSE = _cues("pseudo_?invers* generali[sz]ed_inverse* penrose", "伪逆|广义逆")
_NORMALISED = _cues(
    "one_hot simplex probability_vectors? convex_combination* (?:sums?|add_up|adds_up)_to_(?:one|1|unity)",
    "独热|和为 ?[1一]|凸组合",
)
_ALIKE = _cues("stationary same_distribution identically", "平稳|同分布")
_RESCALED = _cues(
    "up_to_(?:an?_)?(?:scal*|constant|factor|multipl*|normali*) absorb* in_units volume_element",
    r"\b(?:drop|ignor|omit|discard|neglect)\w* (?:\w+ ){0,3}(?:constants?|factors?)\b",
    "相差一个|忽略常|去掉常|省略常",
)
_UNSIGNED = _cues(
    "up_to_(?:an?_)?(?:sign|phase) (?:taking|in)_(?:magnitudes?|absolute_values?) anti_?commut*", "取绝对值"
)
_LINEARISED = _cues("small lineari*", "很小|小角")
_RENAMED = _cues("renam* relabel* shorthand", "换个字母|改记")
_SYMMETRIC = _cues("symmetr* anti_?symmetr* skew equally_likely exchangeab* reciproc*", "对称")
_ESTIMATED = _cues(
    "approximat* estimat* roughly about round* neglig* neglect* ignor* first_order trapezoid*_rule "
    "midpoint_rule simpson'?s?_rule",
    "近似|约|忽略",
)
_IMPOSED = _cues(
    "solv* solutions? satisf* obey* roots? if iff when whenever unless such_that so_that suppos* assum* "
    "requir* must needs? want set setting equat* conditions? constraints? subject_to provided intersect* "
    "curves? surfaces? lines? planes? circles?",
    "解|方程|满足|如果|假设|若|当|令",
)
_OTHER_ARITHMETIC = _cues(
    "[pb]?mod modulo modulus modular binary hexadecimal octal xor boolean floating GF CRC finite_field "
    "field_with integer_division machine wrap* characteristic_(?:two|three) tropical semiring cardinal "
    "ordinals? o'clock",
    r"\bbase[- ](?:\d|\$|two)|\bfloat\d|\w-digit|\\mathbb ?\{?[ZF]\}?_",
    "进制|取模|同余|余数",
)
_EXPLAINING = _cues("where with using since because here substitut*", "其中|这里|式中")
_CONCLUDING = _cues(
    "so then thus hence therefore gives? giving gets? obtains? yields? have finds? becomes? follows is are",
    "所以|因此|故|则|得|于是|从而|有",
)
_DEFINING = _cues("let set defin* choos* take try consider put use using with substitut* if", "设|令|定义|记")


@lru_cache(maxsize=64)
def _says(cues: str, words: str) -> bool:
    return re.search(cues, words, re.IGNORECASE) is not None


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
    asked = (
        asked
        or _OPTION.search(step.block.source.text, max(0, step.block.start - 12), step.block.start) is not None
    )
    if len(step.chain.links) == 1 and not asked:
        # An option of a question, or a pupil's wrong line, is not in the sentence that says what it is.
        asked = "whether" in step.block.before or _says(_OFFERED, _passage(step, 300, 120))
    return asked or _says(_DOUBTED, _sentence(step))


def is_exercise(step: Step) -> bool:
    return within(step.block, "exercise") and not within(step.block, "solution")


def is_imposed(step: Step) -> bool:
    """Whether it is brought in as a condition, or as an equation to be solved."""
    block = step.chain.blocks[0]
    # A display often follows a full stop, and is announced by the sentence before it.
    before = block.before or block.source.text[max(0, block.start - 150) : block.start]
    words = f"{before[-150:]} {step.chain.statement.lead} {step.link.remark}"
    return step.link.remark == "!" or _says(_IMPOSED, words)


def is_laid_down(step: Step) -> bool:
    """Whether it is a rule of some algebra, whose letters need not behave as numbers do."""
    return _says(_AXIOMATIC, _passage(step, 250, 0))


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
    words = r"\W*(?:(?:for|if|when|provided|on|at|along|otherwise)\b(?! (?:all|any|every)\b)|in\W*\$|当)"
    return re.match(words, step.link.remark) is not None


def has_other_arithmetic(step: Step, widely: bool = False) -> bool:
    """Whether its numbers may be residues, bits or machine numbers. `widely`: said anywhere near it."""
    titles = " ".join(scope.title for scope in step.block.scopes)
    words = f"{titles} {_passage(step, 1500, 200)}" if widely else _sentence(step)
    return _says(_OTHER_ARITHMETIC, words)


def has_pseudo_inverse(step: Step) -> bool:
    """Whether its dagger may be that, and no adjoint."""
    sides = step.chain.sides[step.left : step.right + 1]
    has_dagger = any(token.text in (r"\dagger", r"\dag") for side in sides for token in side.tokens)
    return has_dagger and _says(_PSEUDO_INVERSE, _passage(step, 1500, 400))


def may_state(step: Step, hypothesis: Term) -> bool:
    """Whether words near it, which are not tied to any symbol, may say just this."""
    is_total = hypothesis.op == "eq" and hypothesis.args[0].op in ("sum", "sum_over")
    cues = _NORMALISED if is_total else _ALIKE if hypothesis.name == "iid" else ""
    return bool(cues) and _says(cues, _passage(step, 800, 200))


def is_estimate(step: Step) -> bool:
    """Whether it is announced as approximate, though written with an equals sign."""
    return _says(_ESTIMATED, _sentence(step))


def announced_changes(step: Step, has_unknowns: bool) -> set[str]:
    """The kinds of edit that its sentence says were made on purpose. `has_unknowns`: functions or entries."""
    kinds = {
        _RESCALED: "factor number",
        _UNSIGNED: "sign",
        _LINEARISED: "function",
        _RENAMED: "symbol index name",
        _SYMMETRIC: "sign index name order condition" if has_unknowns else "",
    }
    sentence = _sentence(step)
    return {kind for cues, listed in kinds.items() if _says(cues, sentence) for kind in listed.split()}


def names_in_words(step: Step, letter: str) -> bool:
    """Whether its sentence has this letter outside any formula."""
    words = re.sub(r"\$[^$]*\$", " ", _sentence(step))
    return re.search(rf"(?<![a-zA-Z']){re.escape(letter)}(?![a-zA-Z])", words) is not None


def explains_previous(chain: Chain) -> bool:
    """Whether it is a "where" clause, which the formula before it may use."""
    words = chain.statement.lead or chain.blocks[0].before
    return _says(_EXPLAINING, words)
