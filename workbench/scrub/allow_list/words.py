"""Cutting a text into words, and finding those that are names or on no list."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise

from workbench.scrub.allow_list import dictionary
from workbench.scrub.allow_list.dictionary import is_in, is_ordinary, is_term, lists, may_be_name
from workbench.scrub.folding import fold
from workbench.scrub.hits import Concern, Hit
from workbench.scrub.own_words import own_words

# Anything but a space, a digit, punctuation or a symbol, so that marks and joiners split no word.
LETTER = r"[^\s\d\x00-@\[-`{-\xac\xae-\xbf×÷\u2010-\u205f\u2070-\u245f\u2500-\u2bff\u3000-\u303f]"
_WORD = re.compile(rf"{LETTER}+(?:['’](?![sS](?!{LETTER})){LETTER}+)*")
_HUMP = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_OPENS_SENTENCE = re.compile(r"(?:^|[.!?:;\n•|]|\s[-–—]+\s|^\s*\w\))[\W_]*$")
_BETWEEN_NAMES = re.compile(r"[ \xa0_.+-]|, ")
_AFTER_TITLE = re.compile(r"\.? |[._-]")
_ABSTRACT = re.compile(
    r".{3}(?:[ts]ion|ment|ity|[ae]nce|ing|[ai]ble|ics|ogy|ness|ure|[ia]ed|ted)s?$"
)
_DID_SOMETHING = re.compile(
    r"['’]s\b| (?:said|says|told|wrote|sent|spoke|from|(?:sign|approv|agre|ask|call|check|confirm"
    r"|review|explain|report|phon|email|notic|complain|want|rat)(?:ed|e?s))\b"
)
_VERB = re.compile(
    r" (?:re-?)?(?:[a-z]{2,}ed|must|will|would|can|could|should|may|has|had|was|is|does|did|and|ran"
    r"|left|took|made|gave|kept|saw|found|set|built|owns|knows|thinks|holds|keeps|handles)\b"
)
_BEFORE_PERSON = re.compile(r"\b(?:for|to|by|with|from|ask(?:ed)?|told|and) $")
_ENDS_PHRASE = re.compile(r"[.,;?!]|$| (?:to|and|for|in|on|at|about|who|before|after|if)\b")
_BEFORE_MONTH = re.compile(
    r"(?:\b(?:in|of|by|since|until|from|early|late|mid|last|next|\d\w*)\W+)$"
)
_LEAD = 40
_DETERMINERS = ("the", "a", "an", "each", "every", "any", "no", "this", "that", "its", "their")

_QUOTED = r"""(?<!\w)['"‘“]([^'"‘’“”\n]{1,60})['"’”](?!\w)"""
_CAPITALISED = r"([A-Z][a-z]+(?: (?:[A-Z][a-z]+|and|as|in|of|to|&)){0,3})"
_OPERATES = r"(?i:click|press|tick|tap|hit|choos|select)(?:e|e?s|ed|ing)?(?: on)?(?: the)?"
_SHOWS = r"(?i:in|into|on|to|opens?|shows?|showed|says|reads|labell?ed|marked|status|message)"
_CONTROL = (
    r"(?i:button|tab|screen|field|menu|dialog|page|window|column|form|link|queue|module|status"
    r"|checkbox|list|folder|banner|message|view|pane|panel|prompt|pop-?up|label|option|step)s?\b"
)
_LABELS = (
    re.compile(rf"\b(?:{_OPERATES}|{_SHOWS}|{_CONTROL}):? {_QUOTED}"),
    re.compile(rf"{_QUOTED} {_CONTROL}"),
    re.compile(r"""(?<!\w)['"‘“](\w+)['"’”](?!\w)"""),
    re.compile(rf"\b{_OPERATES} {_CAPITALISED}"),
    re.compile(rf"\b{_CAPITALISED} {_CONTROL}"),
)


@dataclass(slots=True)
class _Word:
    start: int
    end: int
    written: str
    lower: str
    concern: Concern | None = None

    @property
    def has_capital(self) -> bool:
        return self.written[0].isupper()


def words_in(text: str) -> list[str]:
    return _WORD.findall(text)


def _lower(written: str) -> str:
    return written.lower().replace("’", "'")


@lru_cache(maxsize=200_000)
def is_listed(written: str) -> bool:
    """Whether a word is on the allow-list, wherever it may stand."""
    lower = _lower(written)
    if is_term(lower) or is_in(lists().titles, lower) or lower in ("i'd", "i'll", "i'm", "i've"):
        return True
    if dictionary.is_given_name(lower) and lower not in lists().everyday_given_names:
        return False  # The dictionary has a john and a peter too.
    if is_ordinary(lower):
        # Two capitals are more often someone's initials than a word.
        return not (len(written) == 2 and written.isupper()) or lower in lists().function_words
    if dictionary.is_abbreviation(written):
        return True
    humps = _HUMP.findall(written) if written.isascii() else []
    if len(humps) < 2 or sum(may_be_name(hump.lower()) and not is_common(hump) for hump in humps):
        return False
    return all(len(hump) > 1 and is_listed(hump) for hump in humps)


def is_common(written: str) -> bool:
    """Whether a capital says nothing about an ordinary word."""
    lower = _lower(written)
    if is_term(lower) or is_in(lists().capitalised, lower):
        return True
    return not may_be_name(lower) and (
        lower in own_words() or bool(_ABSTRACT.search(lower))
    )


def unlisted_words(
    text: str, names: Collection[str], stated: Collection[str], *, from_evidence: bool
) -> Iterator[Hit]:
    """Find the names in a text, and the other words that may not leave.

    `names` are the folded words that the evidence shows to be names, and `stated` those of the
    stated parties, workflow and application.
    """
    words = [_Word(*m.span(), m[0], _lower(m[0])) for m in _WORD.finditer(text)]
    for before, word in zip([None, *words], words, strict=False):
        if fold(word.written) not in stated:
            word.concern = _judge(text, before, word, names, from_evidence)
    pairs = list(pairwise(words))
    for first, second in pairs:
        _mark_pair(text, first, second, stated)
    # A name spreads to the words beside it, in both directions.
    for word, beside in [*pairs, *((second, first) for first, second in reversed(pairs))]:
        if word.concern and not beside.concern and _continues_name(text, word, beside):
            beside.concern = Concern.POSSIBLE_NAME
    for word in words:
        if word.concern:
            yield Hit(word.start, word.end, word.written, word.concern)


def _judge(
    text: str, before: _Word | None, word: _Word, names: Collection[str], from_evidence: bool
) -> Concern | None:
    listed = is_listed(word.written)
    if fold(word.written) in names and not (listed and _is_used_as_word(before, word)):
        return Concern.NAME
    if not listed:
        is_name = may_be_name(word.lower) or (word.has_capital and not word.written.isupper())
        return Concern.POSSIBLE_NAME if is_name else Concern.UNLISTED
    if before and _introduces(text, before, word):
        return Concern.POSSIBLE_NAME
    if word.has_capital and _capital_marks_name(text, word, from_evidence):
        return Concern.POSSIBLE_NAME
    return None


def _is_used_as_word(before: _Word | None, word: _Word) -> bool:
    """Whether the name of someone in the evidence stands here as the word that it also is."""
    if word.lower in lists().function_words or word.lower in dictionary.MONTHS:
        return True
    if word.has_capital:
        return False
    return is_common(word.written) or bool(before and before.lower in _DETERMINERS)


def _introduces(text: str, before: _Word, word: _Word) -> bool:
    """Whether a title, or a word such as "patient", shows the next word to be a name."""
    if not _AFTER_TITLE.fullmatch(text, before.end, word.start):
        return False
    is_plain = word.lower in lists().function_words or is_common(word.written)
    if before.lower in lists().titles:
        # MS and DR are no titles, and neither are milliseconds or the verb "miss".
        if before.written.istitle() or before.lower in ("mr", "mrs"):
            return word.has_capital or word.lower not in lists().function_words
        return may_be_name(word.lower) and not is_plain
    is_given = dictionary.is_given_name(word.lower)
    stands_alone = before.lower in ("to", "for") and _ENDS_PHRASE.match(text, word.end)
    return is_given and not is_plain and bool(stands_alone or before.lower in lists().people)


def _capital_marks_name(text: str, word: _Word, from_evidence: bool) -> bool:
    lower, lead = word.lower, text[max(0, word.start - _LEAD) : word.start]
    acts = bool(_DID_SOMETHING.match(text, word.end))
    if lower in dictionary.MONTHS or lower == "jan":
        is_owner = text.startswith(("'", "’"), word.end)
        return acts and may_be_name(lower) and not (is_owner or _BEFORE_MONTH.search(lead))
    if len(lower) == 1 or lower in lists().titles:
        return False
    if is_common(word.written):
        # Such a word is a name in "waiting for Page to sign", and none in "see Page 3".
        alone = _BEFORE_PERSON.search(lead) and _ENDS_PHRASE.match(text, word.end)
        return bool(alone) and may_be_name(lower) and not is_term(lower)
    is_function = lower in lists().function_words
    if word.written.isupper():
        return may_be_name(lower) and not is_function
    if not word.written.istitle() and "'" not in lower:
        # Tools write their own errors and controls with humps, and people write firms so.
        is_product = any(is_term(_lower(maker)) for maker in lead.split()[-1:])
        return not (from_evidence or is_product or word.written.endswith(("Error", "Exception")))
    if _OPENS_SENTENCE.search(lead):
        if dictionary.is_given_name(lower):
            acts = acts or bool(_VERB.match(text, word.end))
        is_possible = may_be_name(lower) and not is_function
        return acts and (is_possible or lower in lists().everyday_given_names)
    if lower.startswith("i'") or (is_function and not may_be_name(lower)):
        return False
    in_label = any(start <= word.start < end for start, end in _labels(text))
    return dictionary.is_given_name(lower) or not in_label


@lru_cache(maxsize=8)
def _labels(text: str) -> list[tuple[int, int]]:
    """Where a text quotes an application's own labels, as in Click 'Save'."""
    return [match.span(1) for pattern in _LABELS for match in pattern.finditer(text)]


def _mark_pair(text: str, first: _Word, second: _Word, stated: Collection[str]) -> None:
    """Mark two ordinary words that make a name together, as "rose hill" and "J. Page" do."""
    gap = text[first.end : second.start]
    if fold(second.written) in stated:
        return
    is_initial = len(first.written) == 1 and first.has_capital and gap in (".", ". ")
    if is_initial and second.has_capital:
        is_name = bool(second.concern) or (
            may_be_name(second.lower) and second.lower not in lists().function_words
        )
    elif _BETWEEN_NAMES.fullmatch(gap) and gap != ", " and may_be_name(second.lower):
        is_name = _make_a_name(first, second)
    else:
        return
    if is_name:
        for word in (first, second):
            word.concern = word.concern or Concern.POSSIBLE_NAME


def _make_a_name(first: _Word, second: _Word) -> bool:
    is_given = dictionary.is_given_name(first.lower) or first.lower in ("will", "may", "april")
    if second.lower in lists().function_words or first.has_capital != second.has_capital:
        return False
    if first.has_capital:
        both_rare = may_be_name(first.lower) and not any(
            map(is_common, (first.lower, second.lower))
        )
        return is_given or both_rare
    return is_given and first.lower not in lists().function_words and not is_common(second.lower)


def _continues_name(text: str, name: _Word, beside: _Word) -> bool:
    first, second = (name, beside) if name.start < beside.start else (beside, name)
    gap = text[first.end : second.start]
    if not _BETWEEN_NAMES.fullmatch(gap) or beside.lower in lists().titles:
        return False
    if beside.lower in lists().particles:
        return gap != ", "
    is_possible = may_be_name(beside.lower)
    if not beside.has_capital:
        is_plain = beside.lower in lists().function_words or is_common(beside.written)
        return is_possible and not (is_plain or name.has_capital or gap == ", ")
    if len(beside.lower) == 1:
        return beside.lower not in ("a", "i") and name.has_capital
    if is_possible:
        return gap != ", " or not is_common(beside.written)
    if gap != " " or is_term(beside.lower):
        return False
    if beside is second and may_be_name(name.lower):
        return True
    is_role = is_in(lists().capitalised, beside.lower) or beside.lower in lists().function_words
    opens = _OPENS_SENTENCE.search(text[max(0, beside.start - _LEAD) : beside.start])
    return name.written.istitle() and not (is_role or opens)


@cache
def listed_phrases() -> re.Pattern[str]:
    phrases = (re.escape(phrase).replace("'", "['’]") for phrase in sorted(lists().phrases))
    return re.compile(rf"\b(?:{'|'.join(phrases)})", re.IGNORECASE)
