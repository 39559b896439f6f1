"""The word lists: which words are ordinary, which are terms, and which may be names.

Ordinary words are those of SCOWL, as spylls ships it. Unlike a frequency list, it writes a proper
name with a capital. Names are Faker's.
"""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from workbench.base.paths import shipped

MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july", "august", "september"),
    *("october", "november", "december"),
)
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_REMEMBERED = 200_000
_SHORTEST_DERIVED = 6
# The dictionary is American.
_BRITISH = (
    (r"our(?=s?$|ed|ing|a|i|ful|hood)", "or"),
    (r"(?<=[a-z]{2}[iy])s(?=e[sdr]?s?$|ing|a[tb])", "z"),
    (r"(?<=[tb])re(?=s?$)", "er"),
    (r"(?<=t)red$", "ered"),
    (r"ence(?=s?$)", "ense"),
    (r"(?<=[a-z]{3})ll(?=ed$|ing$|[eo]rs?$)", "l"),
    (r"(?<=[a-z]{3})l(?=s?$|ment)", "ll"),
    (r"ogue(?=s?$)", "og"),
    (r"mme(?=s?$)", "m"),
    (r"[ao]e(?=[a-z]{3})", "e"),
    (r"que(?=s?$)", "ck"),
    (r"(?<=ng)st$|(?<=dg)e(?=ment)|(?<=u)e(?=ing$)|(?<=g)e(?=ing$)", ""),
    (r"^arte", "arti"),
    (r"^en(?=quir)", "in"),
    (r"^practis", "practic"),
)
_PREFIX = re.compile(
    r"(?:un|re|mis|pre|post|non|sub|auto|multi|inter|intra|micro|macro|tele|cyber|hyper"
    r"|counter|cross|semi|anti|meta|pseudo|bio|geo|neuro|cardio)(?=[a-z]{4})"
    # Names begin so too, as Overstreet does, so these count only before a grammatical ending.
    r"|(?:over|under)(?=[a-z]{3,}ing$)|(?:over|under|de|co|up|down|out|back|off)"
    r"(?=[a-z]{3,}(?:ed|ioning|tions?|ments?|ities|ity|[ai]ble|i[sz]e)$)"
)
_SUFFIX = re.compile(r"(?<=[a-z]{4})(?:able|ability|ness|(?<=al)ly)$")
_COMPOUND = re.compile(
    r"(?<=[a-z]{3})(?:box(?:es)?|(?:flow|log|list|file|code|point|load|sheet|chain|name|path|scan"
    r"|test|check|count|ware|set|type|view|space|group|time)s?)$"
)
_NATIONALITY = re.compile(r"([a-z]{4,}?)(?:ian|ish|ese|ean|an)")
# No name ends so, and the trades coin such words faster than a dictionary takes them in.
_COINED = re.compile(
    r"[a-z]{4,}(?:i[sz]ations?|ifications?|i[sz]ed|i[sz]ing|[ai]bility|olog(?:y|ies|ists?|ical)"
    r"|ectom(?:y|ies)|o(?:scop|tom|stom|graph)y|plasty|therapy)"
)


@dataclass(frozen=True)
class Lists:
    """The workbench's own lists. `resources/scrub/words.toml` says what each is for."""

    terms: frozenset[str]
    abbreviations: frozenset[str]
    words: frozenset[str]
    phrases: frozenset[str]
    capitalised: frozenset[str]
    bodies: frozenset[str]
    everyday_given_names: frozenset[str]
    function_words: frozenset[str]
    titles: frozenset[str]
    people: frozenset[str]
    particles: frozenset[str]
    records: frozenset[str]
    counters: frozenset[str]
    units: frozenset[str]


@cache
def lists() -> Lists:
    stored = tomllib.loads(shipped("resources", "scrub", "words.toml").read_text("utf-8"))
    entries = {
        name: each.split() if isinstance(each, str) else each for name, each in stored.items()
    }
    return Lists(**{name: frozenset(words) for name, words in entries.items()})


def is_in(words: frozenset[str], word: str) -> bool:
    """Whether a list has a word, or its singular. Here and below, words are in lower case."""
    return word in words or (len(word) > 2 and word.removesuffix("s") in words)


@cache
def _scowl() -> Any:
    from workbench.scrub.allow_list.scowl import load_dictionary

    return load_dictionary()


@cache
def _names() -> tuple[frozenset[str], frozenset[str]]:
    """The common given names, and every given name and surname."""
    from faker.providers.person import en, en_GB, en_US

    common = {*en_US.Provider.first_names, *en_GB.Provider.first_names}
    every = {*common, *en.Provider.first_names}
    every |= {*en_US.Provider.last_names, *en_GB.Provider.last_names}
    return frozenset(map(str.lower, common)), frozenset(map(str.lower, every))


def is_given_name(word: str) -> bool:
    return word in _names()[0]


def may_be_name(word: str) -> bool:
    return word in _names()[1]


@cache
def _names_elsewhere() -> tuple[frozenset[str], frozenset[str]]:
    """The given names and the surnames of more countries."""
    from faker.providers.person import en, en_IE, en_IN, en_KE, en_NG, en_NZ, en_PK, es_ES, zh_CN

    given = {*en.Provider.first_names, *zh_CN.Provider.first_romanized_names}
    surnames = {*zh_CN.Provider.last_romanized_names}
    for land in (en_IE, en_IN, en_KE, en_NG, en_NZ, en_PK, es_ES):
        given.update(land.Provider.first_names)
        surnames.update(land.Provider.last_names)
    return frozenset(map(str.lower, given)), frozenset(map(str.lower, surnames))


def is_given_name_anywhere(word: str) -> bool:
    return is_given_name(word) or word in _names_elsewhere()[0]


def is_ever_name(word: str) -> bool:
    """Whether anyone is known to be called so. Many everyday words are, so it takes a cue too."""
    if may_be_name(word) or any(word in names for names in _names_elsewhere()):
        return True
    return bool(_scowl().dic.homonyms(word.capitalize()))


@cache
def currencies() -> frozenset[str]:
    from babel.numbers import get_territory_currencies

    used = (code for land in _english().territories for code in get_territory_currencies(land))
    return frozenset(code.lower() for code in used if not may_be_name(code.lower()))


@cache
def _english() -> Any:
    from babel import Locale

    return Locale("en")


@cache
def _terms() -> frozenset[str]:
    """The listed terms, the calendar, and the words for currencies."""
    calendar = {form for name in (*MONTHS, *_WEEKDAYS) for form in (name, name[:3])}
    calendar |= {f"{day}s" for day in _WEEKDAYS}
    others = {"english", "french", "german", "european", "american", "british", "sept"}
    return lists().terms | calendar | others | currencies()


@cache
def _places() -> frozenset[str]:
    languages = (name for code, name in _english().languages.items() if len(code) == 2)
    return frozenset(name.lower() for name in (*_english().territories.values(), *languages))


@lru_cache(maxsize=_REMEMBERED)
def _is_country_or_language(word: str) -> bool:
    return word in _places() and _is_proper(word) and not may_be_name(word)


def is_term(word: str) -> bool:
    if word in _terms() or _is_country_or_language(word) or _is_nationality(word):
        return True
    return is_in(lists().terms, word) and not may_be_name(word)


@lru_cache(maxsize=_REMEMBERED)
def _is_nationality(word: str) -> bool:
    match = _NATIONALITY.fullmatch(word)
    if not match or may_be_name(word) or word.capitalize() in _english().territories.values():
        return False
    lands = (land.lower() for land in _english().territories.values())
    is_derived = any(land.startswith(match[1]) and len(land) < len(word) for land in lands)
    return is_derived and _is_proper(word)


def is_abbreviation(written: str) -> bool:
    """Whether the dictionary has it in capitals, as it has NHS. Two letters may be initials."""
    return len(written) > 2 and written.isupper() and bool(_scowl().dic.homonyms(written))


def _is_proper(word: str) -> bool:
    return bool(_scowl().lookup(word.capitalize()) and not _scowl().lookup(word))


@lru_cache(maxsize=_REMEMBERED)
def is_ordinary(word: str) -> bool:
    if not (word.isascii() and word.replace("'", "").isalpha() and len(word) < 30):
        return False
    if _is_word(word):
        return True
    if is_ever_name(word) or _is_proper(word):
        return False
    return bool(_COINED.fullmatch(word)) or any(len(s) > 2 and _is_word(s) for s in _stems(word))


def _is_word(word: str) -> bool:
    return is_in(lists().words, word) or bool(_scowl().lookup(word))


def _stems(word: str) -> Iterator[str]:
    """Spell a word as the dictionary might: the American way, and without an affix."""
    prefix = _PREFIX.match(word)
    for stem in (word, word[prefix.end() :]) if prefix else (word,):
        yield stem
        if len(stem) < _SHORTEST_DERIVED and stem == word:
            continue  # A short name is too easily one letter from a word, as Denys and Nour are.
        yield stem.removesuffix("s")
        yield from (re.sub(british, american, stem) for british, american in _BRITISH)
        yield _COMPOUND.sub("", stem)
        if _SUFFIX.search(stem):
            yield from (_SUFFIX.sub(ending, stem) for ending in ("", "e"))
