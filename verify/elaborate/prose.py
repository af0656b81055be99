"""What English and Chinese prose says about the formulas in it, as propositions.

A passage is flattened to text with a mark for each formula. Two constructions are understood, and nothing
else is guessed at: words before a symbol ("the symmetric n × n matrix A", 对称矩阵 A), and words that a verb
ties to it ("A and B are symmetric", A 是对称矩阵). Where a verb ties a symbol to a noun that is not known
("a and b are spinors"), the symbol is marked as opaque.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from verify.core.properties import MATRIX_PROPERTIES
from verify.core.terms import TWO, ZERO, Term, node
from verify.elaborate.arrays.atoms import head, is_capital
from verify.elaborate.declarations import MATRICES_ARE_MENTIONED, PARITIES, shown_by
from verify.elaborate.probability.definitions import given, listed
from verify.elaborate.probability.parameters import parametrisations
from verify.elaborate.prose_words import (
    CHINESE_QUANTITIES,
    FOREIGN_LET,
    JOINT,
    MOMENTS,
    NONCOMMUTING,
    QUANTITIES,
    REGULARITY,
    REMARKS,
    WORDS,
)
from verify.elaborate.sciences import prose as sciences
from verify.letters import name_of

_FIRST_MARK = 0xF0000  # private use
_MARK = "[\U000f0000-\U000ffffd]"
_MAX_FORMULAS = 0xFFFD
_REACH = 100  # characters of description on either side of a symbol
_SIZE = "\ue000"  # goes before the mark of a formula that gives a size
_SUBJECT = f"(?<!{_SIZE}){_MARK}"
_SUBJECTS = rf"{_SUBJECT}(?:\s*(?:,\s*and|,|and|et|und|y|e|и|、|，|和|与|及)\s*{_SUBJECT})*"
# Words that end a description: what lies beyond them is about something else.
_BREAK = (
    r"\b(?:of|for|with|in|on|at|to|by|from|as|if|that|which|where|whose|when|then|than|since|because|so|such|"
    r"is|are|be|has|have|let|given|under|between|into|over|about|times|or|but|while|we|it|each|every|"
    r"whether|condition(?:al|ed)(?= on))\b"
    rf"|[.;:!?()=。；：！？（），]|{_SUBJECT}"
)
_DENIAL = (
    r"\b(?:not|no|never|neither|nor|unless|whether|iff|only if|non)\b(?!-?\s?(?:neg|pos|zero|sing|rand))|n't"
    r"|不是|不一定|并非|未必|是否|不必|当且仅当"
)
_VERB = (
    r"\s*,?\s*(?:(?:which |must |will |to )?(?:is|are|be|being)|denotes?|represents?|stands? for)\b"
    r"|\s*(?:都|均|分别|也)?(?:[是为をは]|表示|(?=相互|互相|彼此|独立|不相关|互斥|可逆|对称|正定))"
)
# What stands between the first subject and its verb in "the gain K and the noise covariance R are".
_FELLOWS = rf"^(?:\s*(?:,\s*and|,|and) the (?:(?!{_BREAK})[a-z -])+{_SUBJECT})+(?= are\b)"
_OWNER = r"(?:\b(?:of|in|on|for|at|to|by|from|with)(?: the| an?)?|的) ?$"
_WITH = r"(?:\b(?:with|and|has|having)|[,的，、])\s*(?:an? |the )?(?:known |unknown |finite |common )*"
_CLAUSE = r"[,;，；]\s*(?![a-z-]+ (?:matri|vector))"  # but not the comma between two adjectives
_DETERMINER = r"(?:an?|the|any|some|two|three|four|its|our|their|arbitrary)\b"
_INTRODUCTION = (
    rf"\b(?:for (?:all|any|every)|(?:consider|take|fix|given|choose|pick) {_DETERMINER}) [a-z -]*$"
)
_SUPPOSING = r"\b(?:for|with|assuming|assume|suppose|take|taking) $"  # as in "for n even"
_BY_CASES = r"\b(?:if|when|whenever|otherwise|else|in general)\b|如果|若|当|否则"
_NAMING = r"\b(?:(denote by)|write|use) $"
_PLURAL = rf"\b{_DETERMINER} (?:(?!{_BREAK})[a-z -])*[a-rt-z]s $"  # "the generators a and b"
_IS_DRAWN = (
    r" (?:is|are|be)(?: (?!not)[a-z-]+){0,3} (?:distributed|at random|randomly)\b"
    r"| (?:follows?|ha(?:s|ve))(?: [a-z-]+){1,3} (?:distribution|law)\b| ?(?:都|均)?服从"
)
_VARIES = (
    r"(?:(?:is|are|be|as)(?: [a-z]+){0,3} functions? of|depends? on|(?:var(?:y|ies)|changes?) (?:with|in))"
)
# Where the noun of a description has ended: at a comma, a conjunction or a participle.
_AFTER_NOUN = r",| and\b| (?:[a-z]+ed|taken|given|chosen|[a-z]+ing|per|along|across|after|before) ?$"
_DEPENDS = (
    rf"(?: ?,? ?{_VARIES}(?: the(?: [a-z]+)+)?"
    rf"| ?[是为](?:关于)?(?= ?{_MARK}.{{0,8}}函数)) ?({_SUBJECTS})"
)
_GLUE = "let|is|are|be|an?|the|and|of|in|on|under|given|condition(?:al|ed)|functions?|depends?|commute|linear"
_GIVEN = r"(?:given|condition(?:al|ally|ed) on)\b"
_INDEPENDENCE = frozenset({"independent", "iid", "conditional"})
_SIZE_OPERATORS = ("num", "sym", "index", "add")
_NOUNS = frozenset({"matrix", "vector", "scalar", "random", "constant", "event"})


class _Patterns(NamedTuple):
    subjects: re.Pattern[str]
    words: re.Pattern[str]
    moments: re.Pattern[str]
    breaks: re.Pattern[str]
    verb: re.Pattern[str]
    denial: re.Pattern[str]
    quantity: re.Pattern[str]


@cache
def _patterns() -> _Patterns:
    def table(rows: Sequence[str]) -> str:
        return "(?<![a-z])(?:" + "|".join(f"({row})" for row in rows) + ")(?![a-z])"

    moments = rf"{_WITH}{table(list(MOMENTS))}\s*[为是]?\s*({_SUBJECT})"
    quantity = rf"(?:\b(?:{_either(QUANTITIES)})(?:e?s)?|{CHINESE_QUANTITIES})$"
    return _Patterns(
        *map(re.compile, (_SUBJECTS, table(list(WORDS)), moments, _BREAK, _VERB, _DENIAL, quantity))
    )


def _either(words: str) -> str:
    return "|".join(words.split())


def hypotheses(passage: Sequence[str | Term]) -> list[Term]:
    """The propositions that a paragraph's words state. Its formulas' own relations are not among them."""
    formulas = [piece for piece in passage if isinstance(piece, Term)][:_MAX_FORMULAS]
    found: list[Term] = []
    text, patterns = _flattened(passage), _patterns()
    for words in re.split(r"(?<!\.[a-z])[.!?]\s|[。！？]", text):
        stated = list(_stated(words, formulas))
        found += stated
        if not patterns.denial.search(words):
            found += sciences.of_sentence(words, partial(_formula_at, formulas))
            named = {term.name for term in stated}
            named |= _INDEPENDENCE if re.search(_GIVEN, words) else set()
            found += [Term("property", (), m) for m in _meanings(words) if m in JOINT and m not in named]
    # A paragraph's statements have no places of their own, so it is not known where each case of it ends.
    if {fact.name for fact in found} >= PARITIES or re.search(_BY_CASES, text):
        found = [Term("property", f.args, "either_parity") if f.name in PARITIES else f for f in found]
    found += [fact for formula in formulas for fact in shown_by(formula)]
    found += parametrisations(text, {chr(_FIRST_MARK + i): formula for i, formula in enumerate(formulas)})
    return list(dict.fromkeys(found + [MATRICES_ARE_MENTIONED] * bool(re.search(NONCOMMUTING, text))))


def assumed(passage: Sequence[str | Term]) -> list[Term] | None:
    """What one assumption in words states. None unless every word is understood, and nothing is denied."""
    text, patterns = _flattened(passage), _patterns()
    if patterns.denial.search(text):
        return None
    if not re.search(_MARK, text):
        return [] if re.search(rf"\b(?:{REGULARITY})\b", text) else None
    found = [fact for fact in hypotheses(passage) if fact.args]
    rest = re.sub(rf"\b(?:{REGULARITY}|{_GLUE})\b", "", patterns.words.sub("", text))
    is_conditional = "conditional" in _meanings(text) or re.search(_GIVEN, text)
    if is_conditional and not any(fact.args[-1].op == "given" for fact in found):
        return None
    return found if found and not re.search("[a-z]", rest) else None


def _flattened(passage: Sequence[str | Term]) -> str:
    pieces, count = [], 0
    for piece in passage:
        if isinstance(piece, str):
            pieces.append(re.sub(f"{_MARK}|{_SIZE}", " ", piece).lower())
        elif count < _MAX_FORMULAS:
            pieces.append(_SIZE * bool(_sizes(piece)) + chr(_FIRST_MARK + count))
            count += 1
    text = re.sub(r"\]\([^()\s]*\)|\\[a-z]+|[\[\]{}*_`]", "", " ".join(pieces))  # links and emphasis
    text = re.sub(r"\bi\. ?i\. ?d\b(?:\.(?= [a-z]))?", "iid", text)
    text = re.sub(rf"({_SUBJECT})\s*-?\s*(?:dimensional|(?=-?vector)|维|阶)", rf"{_SIZE}\1 ", text)
    return re.sub(r"[\s~]+", " ", text)


def _sizes(formula: Term) -> tuple[Term, ...]:
    plain = formula.op == "mul" and formula.name == "times" and len(formula.args) == 2
    return formula.args if plain and all(size.op in _SIZE_OPERATORS for size in formula.args) else ()


def _meanings(words: str) -> list[str]:
    rows = list(WORDS.values())
    matches = _patterns().words.finditer(words)
    return [
        meaning for match in matches for meaning in rows[(match.lastindex or 0) - 1].split(",") if meaning
    ]


def _stated(sentence: str, formulas: Sequence[Term]) -> Iterator[Term]:
    patterns = _patterns()
    topic: list[Term] = []
    moments = {match.start(match.lastindex or 0): match for match in patterns.moments.finditer(sentence)}
    for match in patterns.subjects.finditer(sentence):
        marked = [_marked(mark, formulas) for mark in re.findall(_MARK, match[0])]
        subjects = [subject for formula in marked for subject in _subjects(formula)]
        before = re.split(_CLAUSE, sentence[max(0, match.start() - _REACH) : match.start()])[-1]
        if moment := moments.get(match.start()):
            yield from _moment(moment, topic, marked[0])
        else:
            topic = subjects
        if patterns.denial.search(before):
            continue
        attribute = _attribute(before)
        singular = re.search(r"[a-rt-z] ?$", attribute)
        yield from _described(_subjects(marked[0]) if singular else subjects, attribute, formulas)
        # In "the trace of A is positive", the verb is not about A.
        owned = re.search(_OWNER, before[: len(before) - len(attribute)])
        after = re.sub(_FELLOWS, "", sentence[match.end() : match.end() + _REACH], count=1)
        verb = patterns.verb.match(after)
        is_predicated = verb and not (owned and not re.search("which|to", verb[0]))
        predicate = after[verb.end() :] if verb and is_predicated else ""
        yield from sciences.of_subjects(
            _maps(marked) or subjects, before, predicate, partial(_formula_at, formulas)
        )
        if verb and is_predicated:
            yield from _predicated(subjects, after[verb.end() :], formulas, verb[0].endswith("be"))
        elif after.startswith(" the identity") and before.endswith("and "):  # "let P be … and I the identity"
            yield from _predicated(subjects, after, formulas, True)
        elif (naming := re.search(_NAMING, before)) and (naming[1] or after.startswith(" for ")):
            yield from _predicated(subjects, after.removeprefix(" for"), formulas, False)
        elif re.search(_SUPPOSING, before) and (words := _known_opening(after)):
            yield from _described(subjects, words, formulas)
        elif re.search(_INTRODUCTION, before) or (subjects[1:] and re.search(_PLURAL, before)):
            yield from _by_noun(subjects, attribute)
        elif re.search(rf"\b(?:{_either(FOREIGN_LET)}) ?$", before):
            yield from _by_noun(
                subjects, next((w for w in after.split()[:4] if patterns.quantity.search(w)), "?")
            )
        if re.match(_IS_DRAWN, after) or re.search(r"\b(?:draw|we sample)s? $", before):
            yield from (Term("property", (subject,), "random") for subject in subjects)
        if not owned:
            yield from _related(subjects, after, formulas)


def _known_opening(words: str) -> str:
    """The words up to the first break or comma, if they are all in the table; otherwise none."""
    phrase = _patterns().breaks.split(words)[0].split(",")[0]
    unknown = _patterns().words.sub("", phrase).replace(" and ", "")
    return phrase if phrase.strip() and not unknown.strip() else ""


def _attribute(before: str) -> str:
    """The noun phrase that ends just before a symbol."""
    phrase = re.split(r"\b(?:an?|the)\b|[、和与及]", _patterns().breaks.split(before)[-1])[-1]
    first, _, last = phrase.rpartition(" and ")
    # In "U is orthogonal and D is diagonal", the first adjective belongs to U.
    is_taken = not last.strip() or re.search(r"\b(?:is|are|be)$", before[: len(before) - len(phrase)])
    if is_taken or _patterns().words.sub("", first).strip(" ,") or _NOUNS & {*_meanings(first)}:
        phrase = last  # "vectors and matrices", unlike "symmetric and idempotent"
    # In Chinese, which has no spaces, the noun has to be one that is known.
    ends = [match.end() for match in _patterns().words.finditer(phrase)]
    return phrase if re.search("[a-z] ?$", phrase) or len(phrase.rstrip()) in ends else ""


def _related(subjects: Sequence[Term], after: str, formulas: Sequence[Term]) -> Iterator[Term]:
    """What other verbs say: "y depends on x", "z ranges over C", "A and B commute"."""
    if found := re.match(_DEPENDS, after):
        variables = _listed(found[1], formulas)
        yield from (Term("property", (s, *variables), "depends") for s in subjects if s.op == "sym")
    elif re.match(rf" ?,? ?{_VARIES} [a-z]| ?随.{{1,6}}变", after):
        yield from (Term("property", (subject,), "varying") for subject in subjects)
    elif found := re.match(
        rf" (?:ranges? over|belongs? to|(?:lies?|is|are|be|takes? values) in) ({_MARK})", after
    ):
        yield from (node("in", subject, _marked(found[1], formulas)) for subject in subjects)
    elif re.match(r" (?:lies?|is|are|be)(?: [a-z]+){0,3} (?:in|of|on) the complex plane", after):
        yield from (node("in", subject, Term("set", (), "C")) for subject in subjects)
    elif re.match(r" anti-?commute", after):  # no model does
        yield from (Term("property", (subject,), "opaque") for subject in subjects)
    elif re.match(r" (?:do not|don't) commute", after):
        yield from (Term("property", (subject,), "operator") for subject in subjects)
    elif re.match(r"[a-z ]{0,40}(?<!not)(?<!n't) commute\b", after) and len(subjects) > 1:
        yield Term("property", tuple(subjects), "commuting")


def _marked(mark: str, formulas: Sequence[Term]) -> Term:
    return formulas[ord(mark) - _FIRST_MARK]


def _listed(marks: str, formulas: Sequence[Term]) -> list[Term]:
    return [s for mark in re.findall(_MARK, marks) for s in _subjects(_marked(mark, formulas))]


def _formula_at(formulas: Sequence[Term], text: str) -> Term | None:
    return _marked(text, formulas) if re.fullmatch(_MARK, text) else None


def _maps(formulas: Sequence[Term]) -> list[Term]:
    """The functions that `f : X → Y` and `f(x)` name."""
    named = [formula.args[0] for formula in formulas if formula.op == "call" or formula.name == "#1 : #2"]
    return [function for function in named if function.op == "sym"]


def _by_noun(subjects: Sequence[Term], words: str) -> Iterator[Term]:
    """That the subjects are quantities or opaque, unless a known word says what they are."""
    noun = re.split(_AFTER_NOUN, words)[0].strip()
    if noun and not _meanings(noun) and _SIZE not in noun:
        name = "quantity" if _patterns().quantity.search(noun) else "opaque"
        yield from (Term("property", (subject,), name) for subject in subjects)


def _names_a_kind(predicate: str, is_imperative: bool) -> bool:
    """Whether it is a noun phrase, unlike "small" and "given by"."""
    words = predicate.split()
    if not predicate.isascii():
        return not predicate.rstrip().endswith("的") and len(predicate.strip()) > 1
    if not words or words[-1] in REMARKS.split():
        return False
    is_plural = re.search(r"(?<![su])s$", words[-1]) and words[-1] not in ("always", "perhaps")
    return bool(
        is_imperative
        or is_plural
        or (re.match(_DETERMINER, words[0]) and words[1:] != ["same"] and words[1:])
    )


def _predicated(
    subjects: Sequence[Term], rest: str, formulas: Sequence[Term], is_imperative: bool
) -> Iterator[Term]:
    predicate = _patterns().breaks.split(rest)[0]
    rest, meanings = rest[len(predicate) :], _meanings(predicate)
    if _patterns().denial.search(predicate):
        if "constant" in meanings:  # but then what?
            yield from (Term("property", (subject,), "opaque") for subject in subjects)
    elif subjects and not re.match(r"(?:if|when|whenever|only|or)\b", rest):
        found = re.match(rf"(?:(?:of|from|under) ({_SUBJECTS}))?(?:[ ,]*{_GIVEN} ?({_SUBJECTS})?)?", rest)
        assert found
        others, conditions = (_listed(marks or "", formulas) for marks in found.groups())
        if not _INDEPENDENCE.isdisjoint(meanings) and conditions:
            *first, last = (
                (*subjects, *others) if not others else map(listed, (tuple(subjects), tuple(others)))
            )
            yield Term("property", (*first, given(last, tuple(conditions))), "independent")
        elif _INDEPENDENCE.isdisjoint(meanings) or not re.search(_GIVEN, found[0]):
            yield from _described(subjects, predicate, formulas, others)
        if _names_a_kind(predicate, is_imperative):
            yield from _by_noun(subjects, predicate)


def _subjects(formula: Term) -> list[Term]:
    """The symbols that a formula names: `A`, `A = …`, `A ∈ …`, or a list of them."""
    if formula.op in ("eq", "in", "sim", "gt", "ge", "lt", "le") or formula.name == "#1 : #2":
        formula = formula.args[0]
    if formula.op == "tuple":
        members = [member for member in formula.args if member.op != "dots"]
        if len(members) < len(formula.args) and members and members[0].op == "index":
            return [node("index", members[0].args[0], Term("sym", (), "i"))]  # the whole family
        return [subject for member in members for subject in _subjects(member)]
    return [formula] if formula.op in ("sym", "index") else []


def _described(
    subjects: Sequence[Term], words: str, formulas: Sequence[Term], others: Sequence[Term] = ()
) -> Iterator[Term]:
    meanings = [meaning for meaning in _meanings(words) if meaning != "conditional"]
    if size := re.search(f"{_SIZE}({_MARK})", words):
        formula = _marked(size[1], formulas)
        square = {"square", "matrix"} & {*meanings} and "阶" not in words
        sizes = _sizes(formula) or (
            (formula, formula) if square else (formula,) if "vector" in meanings else ()
        )
        if sizes and all(part.op in _SIZE_OPERATORS for part in sizes):
            yield from (
                node("in", subject, node("space", Term("set", (), "R"), *sizes)) for subject in subjects
            )
    arrays = bool(size) or not {"matrix", "vector", "square"}.isdisjoint(meanings)
    # Functions and distributions, too, are symmetric, orthogonal or invertible.
    of_a_matrix = re.search("matri|covariance|阵", words) or (size and "vector" not in meanings)
    bare = not re.sub(r"\b(?:and|also|both|real|[a-z]+ly)\b|[ ,的且实]", "", _patterns().words.sub("", words))
    for meaning in meanings if subjects else ():
        if meaning in JOINT:
            if len(subjects) + len(others) > 1 or subjects[0].op == "index" or meaning == "markov":
                yield Term("property", (*subjects, *others), meaning)
            continue
        for subject in subjects:
            if meaning in ("gt", "ge", "lt", "le", "ne"):
                yield node(meaning, subject, ZERO)
            elif meaning == "real":  # a matrix or a vector may be real too
                is_number = not (
                    arrays or is_capital(subject) or name_of(head(subject).name).looks_like_array
                )
                yield from (node("in", subject, Term("set", (), "R")),) * is_number
            elif meaning.startswith("in "):
                yield from () if arrays else (node("in", subject, Term("set", (), meaning[-1])),)
            elif meaning not in MATRIX_PROPERTIES or of_a_matrix or (bare and is_capital(subject)):
                yield Term("property", (subject,), meaning)


def _moment(match: re.Match[str], topic: Sequence[Term], value: Term) -> Iterator[Term]:
    name = next(name for name, words in zip(MOMENTS.values(), match.groups(), strict=False) if words)
    value = value.args[0] if value.op in ("eq", "in", "gt", "ge") else value
    if name == "deviation":
        name, value = "var", node("pow", value, TWO)
    for subject in topic if len(topic) == 1 else ():
        if value != node(name, subject):
            yield node("eq", node(name, subject), value)
