"""Cutting a text into words, and finding those that are names or on no list."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise

from workbench.scrub.allow_list import dictionary
from workbench.scrub.allow_list.cues import Cue, gives_login, lead_of, opens_sentence, person_cue
from workbench.scrub.allow_list.dictionary import (
    is_ever_name,
    is_in,
    is_ordinary,
    is_term,
    lists,
    may_be_name,
)
from workbench.scrub.folding import fold
from workbench.scrub.hits import Concern, Hit
from workbench.scrub.own_words import own_words

# Anything but a space, a digit, punctuation or a symbol, so that marks and joiners split no word.
LETTER = r"[^\s\d\x00-@\[-`{-\xac\xae-\xbf×÷\u2010-\u205f\u2070-\u245f\u2500-\u2bff\u3000-\u303f]"
_WORD = re.compile(rf"{LETTER}+(?:['’](?![sS](?!{LETTER})){LETTER}+)*")
_HUMP = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_INITIALS = re.compile(r"(?<![\w.])(?!U\.[SK]\.|[AP]\.M\.|N\.B\.)[A-Z](?:\. ?[A-Z]){1,3}(?!\w)")
_JOINS_PEOPLE = re.compile(r",? (?:and|or|&) |, |/")
_DESCRIBES = re.compile(r".{3}(?:ic|al|ive|ous|[ao]ry|ate|ful|less|[ae]nt|ed|ly)$")
_REST_OF_HEADING = re.compile(r"(?:[ -][A-Z][a-z]+)+| [a-z]+")
_NICKNAME = re.compile(r""" ['"‘“(]|['"’”)] """)
_HALF_A_NAME = re.compile(r"[a-z]{2,5}-")
_BEFORE_AGENT = re.compile(r"(?i)(?:ed by|\bask(?:ed)?|\btold) $")
_LONGEST_SYLLABLE = 4
_ROMAN = re.compile(r"II|III|IV")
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
_NAMES = (Concern.NAME, Concern.POSSIBLE_NAME)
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
    return not may_be_name(lower) and (lower in own_words() or bool(_ABSTRACT.search(lower)))


def unlisted_words(
    text: str,
    names: Collection[str],
    stated: Collection[str],
    signers: Collection[str],
    from_evidence: bool,
) -> Iterator[Hit]:
    """Find the names in a text, and the other words that may not leave.

    `names`, `stated` and `signers` are folded words, as `Known` describes them.
    """
    words = [_Word(*m.span(), m[0], _lower(m[0])) for m in _WORD.finditer(text)]
    for before, word in zip([None, *words], words, strict=False):
        if fold(word.written) not in stated:
            word.concern = _judge(text, before, word, names, from_evidence)
        elif fold(word.written) not in signers and _is_namesake(text, before, word):
            word.concern = Concern.POSSIBLE_NAME
    pairs = list(pairwise(words))
    for first, second in pairs:
        _mark_pair(text, first, second, stated)
    # A name spreads to the words beside it, in both directions.
    for word, beside in [*pairs, *((second, first) for first, second in reversed(pairs))]:
        if word.concern and not beside.concern and _continues_name(text, word, beside):
            beside.concern = Concern.POSSIBLE_NAME
    for word, beside in _listed_together(text, words):
        if word.concern in _NAMES and not beside.concern and _is_named_alike(word, beside):
            beside.concern = Concern.POSSIBLE_NAME
    for word in words:
        if word.concern:
            yield Hit(word.start, word.end, word.written, word.concern)
    for match in _INITIALS.finditer(text):
        yield Hit(*match.span(), match[0], Concern.POSSIBLE_NAME)


def _listed_together(text: str, words: list[_Word]) -> list[tuple[_Word, _Word]]:
    """Pair the neighbours in a list such as "Kofi, Page and Bell", in both directions."""
    members = [word for word in words if word.lower not in ("and", "or")]
    pairs = [(a, b) for a, b in pairwise(members) if _JOINS_PEOPLE.fullmatch(text, a.end, b.start)]
    # Before a comma there may be an opening word, and after it a new clause.
    pairs = [
        (a, b)
        for a, b in pairs
        if text[a.end : b.start] != ", " or (b.has_capital and not opens_sentence(text, a.start))
    ]
    return [*pairs, *((second, first) for first, second in reversed(pairs))]


def _is_named_alike(name: _Word, beside: _Word) -> bool:
    if name.has_capital != beside.has_capital or beside.lower in lists().function_words:
        return False
    if beside.has_capital:
        return beside.written.istitle() and is_ever_name(beside.lower) and not is_term(beside.lower)
    return may_be_name(beside.lower) and not is_common(beside.written)


def _judge(
    text: str, before: _Word | None, word: _Word, names: Collection[str], from_evidence: bool
) -> Concern | None:
    listed = is_listed(word.written)
    if fold(word.written) in names and not (listed and _is_used_as_word(before, word)):
        return Concern.NAME
    if not listed and not from_evidence and _is_shorthand(text, before, word):
        return None
    if not listed:
        is_name = may_be_name(word.lower) or (word.has_capital and not word.written.isupper())
        return Concern.POSSIBLE_NAME if is_name else Concern.UNLISTED
    if before and _introduces(text, before, word):
        return Concern.POSSIBLE_NAME
    if _stands_for_person(text, word):
        return Concern.POSSIBLE_NAME
    if word.has_capital and _capital_marks_name(text, word, from_evidence):
        is_heading = not from_evidence and _is_in_heading(text, before, word)
        return None if is_heading else Concern.POSSIBLE_NAME
    return None


def _is_namesake(text: str, before: _Word | None, word: _Word) -> bool:
    """Whether a stated word names someone else here, as in "Mr Grant" of "Grant payments"."""
    if before and before.lower in lists().titles and _introduces(text, before, word):
        return True
    is_named = may_be_name(word.lower) and is_ordinary(word.lower)
    return is_named and _stands_for_person(text, word)


def _is_shorthand(text: str, before: _Word | None, word: _Word) -> bool:
    """Whether a few capitals stand for a thing, as in "the GP", and are nobody's initials."""
    if _ROMAN.fullmatch(word.written):
        return True
    letters = word.written.removesuffix("s")
    if not (letters.isascii() and letters.isupper() and len(letters) <= 4):
        return False
    if letters != word.written and len(letters) > 2:
        return not may_be_name(letters.lower())
    follows_article = bool(before and before.lower in ("the", "a", "an", "each", "every"))
    if letters.lower() in lists().abbreviations:
        return follows_article or not person_cue(text, word.start, word.end)
    following = (words_in(text[word.end : word.end + 30]) or [""])[0].lower()
    is_someones = following in (*lists().records, "login", "initials", "family", "mailbox")
    return follows_article and len(letters) <= 3 and not (is_someones or may_be_name(word.lower))


def _stands_for_person(text: str, word: _Word) -> bool:
    """Whether its place shows an ordinary word or a term to be a name."""
    lower = word.lower
    if lower in lists().function_words and lower not in ("will", "may"):
        return False
    if gives_login(text, word.start, word.end):
        return not (is_common(lower) or _DESCRIBES.search(lower))
    cue = person_cue(text, word.start, word.end)
    if not cue or len(lower) == 1 or lower in lists().titles:
        return False
    if word.written.isupper():
        # The dictionary's abbreviations are initials too. The trade's own are mostly teams.
        return len(lower) <= 3 and not (is_term(lower) or is_ordinary(lower))
    if lower in dictionary.MONTHS or lower in ("jan", "will"):
        return cue is Cue.STRONG and may_be_name(lower)
    if not word.has_capital:
        return _is_name_in_lower_case(text, word, cue)
    if is_term(lower):
        return dictionary.is_given_name_anywhere(lower) or (
            may_be_name(lower) and cue is Cue.STRONG
        )
    if is_in(lists().capitalised, lower):
        return may_be_name(lower) and bool(
            cue is Cue.STRONG or _DID_SOMETHING.match(text, word.end)
        )
    if cue is Cue.STRONG:
        return is_ever_name(lower) or not (is_common(lower) or lower.endswith("s"))
    return is_ever_name(lower) and (may_be_name(lower) or not is_common(lower))


def _is_name_in_lower_case(text: str, word: _Word, cue: Cue) -> bool:
    lead, is_given = lead_of(text, word.start), dictionary.is_given_name_anywhere(word.lower)
    if is_common(word.lower):
        return is_given and bool(_HALF_A_NAME.fullmatch(lead))
    if cue is Cue.STRONG:
        return is_ever_name(word.lower)
    if not lead.strip() or text.startswith(("'s", "’s"), word.end):
        return is_given or may_be_name(word.lower)
    return is_given and bool(_BEFORE_AGENT.search(lead))


def _is_in_heading(text: str, before: _Word | None, word: _Word) -> bool:
    """Whether a capital is that of a team's, product's or rule's name, as in Revenue Cycle."""
    if not word.written.istitle() or may_be_name(word.lower):
        return False
    rest = _REST_OF_HEADING.match(text, word.end)
    if rest and any(is_in(lists().bodies, each.lower()) for each in words_in(rest[0])):
        return True
    if is_ever_name(word.lower) or may_be_name(word.lower.removesuffix("s")):
        return False
    if _BEFORE_AGENT.search(lead_of(text, word.start)):
        return False
    if _DESCRIBES.search(word.lower) or (word.lower.endswith("s") and is_ordinary(word.lower[:-1])):
        return True
    if not (before and before.has_capital and text[before.end : word.start] in (" ", "-")):
        return False
    introduces = is_in(lists().people, before.lower) or is_in(lists().records, before.lower)
    return is_common(before.written) and not (introduces or before.lower in lists().function_words)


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
    lower, lead = word.lower, lead_of(text, word.start)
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
    if opens_sentence(text, word.start):
        if dictionary.is_given_name_anywhere(lower):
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
    quoted = (match for pattern in _LABELS for match in pattern.finditer(text))
    # One that opens in lower case is someone's own remark.
    return [match.span(1) for match in quoted if not match[1][0].islower()]


def _mark_pair(text: str, first: _Word, second: _Word, stated: Collection[str]) -> None:
    """Mark two ordinary words that make a name together, as "rose hill" and "J. Page" do."""
    gap = text[first.end : second.start]
    if fold(second.written) in stated:
        return
    is_initial = len(first.written) == 1 and first.has_capital and gap in (".", ". ")
    if gap == ", " and len(second.written) == 1 and text.startswith(".", second.end):
        is_name = first.has_capital and second.has_capital and may_be_name(first.lower)
    elif len(first.written) == 1 and gap == ". " and not second.has_capital:
        is_alone = not lead_of(text, first.start)[-1:].strip()
        is_name = is_alone and may_be_name(second.lower) and not is_common(second.lower)
    elif is_initial and second.has_capital:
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
    if _NICKNAME.fullmatch(gap) and name.concern in _NAMES:
        return beside.written.istitle() and not is_common(beside.written)
    if not _BETWEEN_NAMES.fullmatch(gap) or beside.lower in lists().titles:
        return False
    if beside.lower in lists().particles:
        return gap != ", "
    is_possible = may_be_name(beside.lower)
    if gap == "-" and name.concern in _NAMES and _is_other_half(beside, beside is second):
        return True
    if not beside.has_capital:
        is_plain = beside.lower in lists().function_words or is_common(beside.written)
        return is_possible and not (is_plain or name.has_capital or gap == ", ")
    if len(beside.lower) == 1:
        is_initial = beside is second and text.startswith(".", beside.end)
        return (is_initial or beside.lower not in ("a", "i")) and name.has_capital
    if is_possible:
        return gap != ", " or not is_common(beside.written)
    if gap == " " and name.written.istitle() and _is_short_name(text, beside):
        return True
    if gap != " " or is_term(beside.lower):
        return False
    if beside is second and may_be_name(name.lower):
        return True
    is_role = is_in(lists().capitalised, beside.lower) or beside.lower in lists().function_words
    opens = opens_sentence(text, beside.start)
    is_subject = text.startswith((" is ", " was ", " has ", " had "), name.end)
    is_verb = opens and not (is_subject or person_cue(text, beside.start, name.end))
    return name.written.istitle() and not (is_role or is_verb)


def _is_other_half(word: _Word, is_second: bool) -> bool:
    """Whether a word with a hyphen to a name is part of it, as in Ferreira-Lopes and Hyun-woo."""
    if is_term(word.lower) and not is_second:
        return is_ever_name(word.lower)
    if word.written.istitle():
        return not is_common(word.written)
    return is_second and len(word.lower) <= _LONGEST_SYLLABLE


def _is_short_name(text: str, word: _Word) -> bool:
    """Whether a word beside a name is one of those, like Sun, He and Do, that are names too."""
    if not word.written.istitle():
        return False
    if word.lower in lists().function_words:
        return word.lower in ("he", "an") or not opens_sentence(text, word.start)
    return is_ever_name(word.lower) and not is_in(lists().capitalised, word.lower)


@cache
def listed_phrases() -> re.Pattern[str]:
    phrases = (re.escape(phrase).replace("'", "['’]") for phrase in sorted(lists().phrases))
    return re.compile(rf"\b(?:{'|'.join(phrases)})", re.IGNORECASE)
