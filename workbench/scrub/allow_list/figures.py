"""Telling plain figures, such as counts and amounts, from what may identify a person or record."""

import re
from collections.abc import Collection, Iterator
from datetime import date

from workbench.scrub.allow_list.dates import WrittenDate, dates_in
from workbench.scrub.allow_list.dictionary import (
    MONTHS,
    currencies,
    is_in,
    is_ordinary,
    is_term,
    lists,
)
from workbench.scrub.allow_list.words import LETTER, is_listed
from workbench.scrub.hits import Concern, Hit

_PART = rf"(?:{LETTER}|\d)+"
_TOKEN = re.compile(rf"[@#]?{_PART}(?:(?:[-_./\\@+]|(?<=\d)[,:'’](?=\d)){_PART})*")
_JOINT = re.compile(r"[-_/+]")
_NUMBER = re.compile(r"\d{1,3}(?:[,.'’]\d{3})+(?:[.,]\d+)?|\d+(?:[.,]\d+)?")
_WITH_UNIT = re.compile(rf"({_NUMBER.pattern})([A-Za-z]+)")
_TIME = re.compile(r"[0-2]?\d:[0-5]\d(?::[0-5]\d(?:\.\d+)?)?(?:[ap]m|Z)?")
_VERSION = re.compile(r"[vV]\d{1,3}(?:\.\d{1,5}){0,3}|\d{1,3}(?:\.\d{1,4}){1,2}\.(?:\d{1,4}|x)")
_SHORTHAND = re.compile(
    r"Q[1-4]|H[12]|FY(?:20)?\d\d|[pP](?:50|75|9\d)|p\d\d|[PLT][0-4]|F1?\d|A[34]|\d\dH[12]|R[12]|[TDN]\+\d|x\d{1,2}"
    r"|\d{1,4}x\d{1,4}|\d{1,3}(?:st|nd|rd|th)|\d{1,2}:\d{1,2}"
)
_PACKAGE = re.compile(r"[A-Za-z_.-]+[._-]v?\d{1,2}(?:\.\d{1,3}){0,3}\.([a-z]+)")
_OWN_ID = re.compile(r"[RPT]-0\d{3}|(?:s::)?step_\d{1,3}")
_YEAR = re.compile(r"(?:19|20)\d\d")
_GROUPS = re.compile(r"(?<![\w.,:])\(?\d{2,}\)?(?: \d{2,})+(?![\w%:]|[.,]\d)")
_THOUSANDS = re.compile(r"\d{1,3}(?: \d00| 0\d0)+")
_WORD_BEFORE = re.compile(r"(?:([A-Za-z]+)(?:\.| is| was| in| with)?[ :#=(]*|([$€£¥₹]) ?)$")
_WORD_AFTER = re.compile(r" ?([A-Za-z]+|[%$€£¥₹])")
_PERSONAL = re.compile(
    r"(?i)\b(?:born|birth\w*|d\.?o\.?b|died|death|admi(?:tted|ssion)|discharged?|diagnosed"
    r"|hired|appointment|surgery)\b[^.;]{0,30}$"
)
_PART_OF_DATE = re.compile(
    r"(?i)(?:(?:\d\d?|[a-z-]+(?=st|nd|rd|th))(?:st|nd|rd|th)? (?:of )?)?"
    rf"(?:{'|'.join(MONTHS)})"
    r"(?: \d{1,4}(?:st|nd|rd|th)?)?\b"
    r"|\b(?:19|20)\d\d\b|\b\d\d?[/.]\d\d?\b"
)
_BORN = re.compile(
    r"(?i)\b(?:born|birthday|d\.?o\.?b\.?|date of birth)(?: is| was| on| in| the|:)* "
)
_OF_THE_RUN = re.compile(
    r"(?:\bat |region=)\(\d{1,4}(?:, \d{1,4}){1,3}\)|(?<![\w.,-])\d{1,3} side files"
)
"""A place on the screen, and a count in one of the workbench's own sentences."""
_DIGIT_WORD = r"(?:zero|oh|one|two|three|four|five|six|seven|eight|nine|double)"
_OF_A_PERSON = re.compile(
    rf"(?i)\b{_DIGIT_WORD}(?:[ -]{_DIGIT_WORD}){{3,}}\b"
    r"|\b(?:[4-9]\d|1[01]\d)(?= years old)|\b\d{2,3}(?=-year-old| ?y/?o\b)"
    r"|(?<=\baged )\d{1,3}(?=[.,;)]|$| years| and| with| who)"
    r"|(?<![\w.])-?\d{1,2}\.\d{4,}°? ?[NS]?, ?-?\d{1,3}\.\d{4,}"
)
"""Digits in words, an age, and a place on the map."""
_FOUR_PARTS = re.compile(r"\d{1,3}(?:\.\d{1,3}){3}")
_VERSIONED = re.compile(r"(?i)\b(?:version|build|release|v|upgraded?|patch(?:ed)?)\b[^.;]*$")
_ADDRESSED = re.compile(r"(?i)\b(?:ip|address|host|server|from|to|at|on|via|dns|proxy):? $")
_GIVES_REFERENCE = re.compile(r"\b(?:[Rr]ef\.?|[Rr]eference|ID)(?: is| was|:)? $")
_ABOUT = ("about", "around", "roughly", "approximately", "nearly", "over", "under", "than", "some")
_TALLIED = ("per", "succeeded", "passed")
_TYPES = ("type", "typed", "enter", "entered", "select", "selected")
_RECENT_YEARS = 3
_LEAD = 40


def unlisted_dates(
    text: str, known: Collection[date], as_of: date, *, from_evidence: bool
) -> Iterator[Hit]:
    """Find the dates that may be someone's. One of the engagement's own years is not."""
    for written in dates_in(text):
        found = text[written.start : written.end]
        if any(day in known for day in written.readings):
            yield Hit(written.start, written.end, found, Concern.KNOWN_DATE)
        elif not _is_of_engagement(text, written, as_of):
            yield Hit(written.start, written.end, found, Concern.BIRTH_DATE)
        elif from_evidence:
            yield Hit(written.start, written.end, found, Concern.DATE)
    for born in _BORN.finditer(text):
        if part := _PART_OF_DATE.match(text, born.end()):
            yield Hit(*part.span(), part[0], Concern.BIRTH_DATE)


def _is_of_engagement(text: str, written: WrittenDate, as_of: date) -> bool:
    if _PERSONAL.search(text[max(0, written.start - _LEAD) : written.start]):
        return False
    return any(abs(day.year - as_of.year) <= _RECENT_YEARS for day in written.readings)


def unlisted_figures(text: str, *, from_evidence: bool) -> Iterator[Hit]:
    """Find the numbers and codes that are no plain figure. Dates are passed over."""
    yield from (Hit(*m.span(), m[0], Concern.NUMBER) for m in _OF_A_PERSON.finditer(text))
    dates = [(written.start, written.end) for written in dates_in(text)]
    counted = [match.span() for match in _OF_THE_RUN.finditer(text)]
    for match in (*_GROUPS.finditer(text), *_TOKEN.finditer(text)):
        if any(start <= match.start() < end and match.end() <= end + 10 for start, end in dates):
            continue
        if any(start <= match.start() and match.end() <= end for start, end in counted):
            continue
        if match.re is _GROUPS:
            is_plain = _THOUSANDS.fullmatch(match[0]) or sum(map(str.isdigit, match[0])) < 6
            is_plain = is_plain or any(start < match.end() <= end for start, end in dates)
        else:
            is_plain = _is_plain(text, match, from_evidence)
        if not is_plain:
            is_number = not any(map(str.isalpha, match[0]))
            yield Hit(*match.span(), match[0], Concern.NUMBER if is_number else Concern.CODE)


def spelled_terms(text: str) -> Iterator[tuple[int, int]]:
    """Find the terms and figures whose letters are no words, such as S/4HANA and 30s."""
    for match in _TOKEN.finditer(text):
        if match[0].isalpha():
            continue
        start = match.start()
        for part in [match[0]] if _is_term(match[0]) else _JOINT.split(match[0]):
            if not part.isalpha() and (_is_term(part) or _has_unit(part)):
                yield start, start + len(part)
            start += len(part) + 1


def _is_term(token: str) -> bool:
    shapes = (_OWN_ID, _SHORTHAND, _TIME, _VERSION)
    return is_term(token.lower()) or any(shape.fullmatch(token) for shape in shapes)


def _has_unit(token: str) -> bool:
    match = _WITH_UNIT.fullmatch(token)
    return bool(match and len(match[1]) < 7 and is_in(lists().units, match[2].lower()))


def _is_plain(text: str, match: re.Match[str], from_evidence: bool) -> bool:
    token = match[0]
    opening = text[max(0, match.start() - _LEAD) : match.start()]
    if _GIVES_REFERENCE.search(opening) and token == token.upper() and len(token) > 3:
        return bool(_OWN_ID.fullmatch(token)) or is_term(token.lower())
    if _FOUR_PARTS.fullmatch(token):
        return bool(_VERSIONED.search(opening) or not _ADDRESSED.search(opening))
    if token.isalpha() or _is_term(token):
        return True
    if not any(map(str.isdigit, token)):
        return not _is_handle(token, from_evidence)
    if (package := _PACKAGE.fullmatch(token)) and is_term(package[1]):
        return True  # Its words are judged by themselves.
    return _has_plain_numbers(text, match, opening, from_evidence)


def _has_plain_numbers(text: str, match: re.Match[str], opening: str, from_evidence: bool) -> bool:
    token = match[0]
    lead = _WORD_BEFORE.search(opening)
    trail = _WORD_AFTER.match(text, match.end())
    before = (lead[1] or lead[2]).lower() if lead else ""
    after = trail[1].lower() if trail else ""
    parts = _JOINT.split(token)
    if token.startswith("#"):
        return len(token) <= 3 and not (from_evidence or before in lists().records)
    if sum(map(str.isdigit, token)) > 4 and sum(map(str.isdigit, parts)) > 1:
        return not from_evidence and _is_range(parts, before)
    if before.endswith("s") and not from_evidence and _is_range(parts, before):
        return True
    if _has_check_digits(parts) or (_is_label(parts, before) and not is_in(lists().units, after)):
        return False
    is_number_ok = _is_tools_own if from_evidence else _is_figure
    for place, part in enumerate(parts):
        joined = parts[place - 1].lower() if place and parts[place - 1].isalpha() else ""
        following = parts[place + 1].lower() if place + 1 < len(parts) else after
        if _is_term(part) or _has_unit(part):
            continue
        if not _NUMBER.fullmatch(part):
            is_fine = part.isalpha() and is_listed(part)
        elif joined:
            is_fine = _is_numbered(joined, part, following, from_evidence)
        else:
            is_fine = is_number_ok(before, part, following)
        if not is_fine:
            return False
    return True


def _has_check_digits(parts: list[str]) -> bool:
    """Whether joined numbers are too unlike in length to be a range, as in 318.442.906-57."""
    lengths = [sum(map(str.isdigit, part)) for part in parts if _NUMBER.fullmatch(part)]
    return len(lengths) > 1 and max(lengths) > 5 and max(lengths) - min(lengths) > 2


def _is_label(parts: list[str], before: str) -> bool:
    """Whether short parts are joined as in a ticket's or a machine's name: HR-7, fin-app-02."""
    if len(parts) < 2 or not parts[-1].isdigit() or parts[-2].lower() in lists().counters:
        return False
    if parts[-2].isdigit():
        return before in lists().records
    return parts[-1].startswith("0") or is_in(lists().records, before)


def _is_handle(token: str, from_evidence: bool) -> bool:
    """Whether words are joined as in a login or a host name, and not as in a file's name."""
    if "@" in token or "\\" in token:
        return True
    first, dot, last = token.rpartition(".")
    is_code = from_evidence and ("_" in token or not first.islower())  # A test, or a method.
    return bool(first and dot) and last.islower() and not (is_term(last) or is_code)


def _is_range(parts: list[str], before: str) -> bool:
    """Whether numbers joined by a dash or slash are a range or a ratio, as 118/120 is."""
    numbers = [part for part in parts if part.isdigit()]
    if len(numbers) != 2 or before in lists().records or any(n[0] == "0" for n in numbers):
        return False
    if not all(is_ordinary(part.lower()) for part in parts if not part.isdigit()):
        return False
    if all(len(number) <= 3 for number in numbers):
        return True
    return all(len(n) <= 2 or n.endswith("00") or _YEAR.fullmatch(n) for n in numbers)


def _is_numbered(word: str, number: str, after: str, from_evidence: bool) -> bool:
    """Whether a word and the number joined to it count something, as tier-2 and invoice-3 do."""
    if is_in(lists().units, after) or word in lists().function_words:
        return len(number) <= 3
    if word in lists().counters or (word in lists().terms and word not in lists().records):
        return len(number) <= (3 if word in lists().counters else 2)
    if word in ("mid", "early", "late", "pre", "post") or word in MONTHS:
        return bool(_YEAR.fullmatch(number))
    return from_evidence and len(number) <= 2 and word not in lists().people


def _is_figure(before: str, number: str, after: str) -> bool:
    """Whether a number in a person's text is a count, a rate, an amount or a duration."""
    if not number.isdigit():
        is_record = before in lists().records and len(re.findall(r"\D\d{3}", number)) > 1
        return len(number) < 16 and not is_record
    if _is_money(before) or _is_money(after) or after == "%":
        return len(number) < 10
    counts = is_in(lists().units, after) or (after.endswith("s") and _is_noun(after))
    if before in lists().counters and len(number) <= (5 if before in ("row", "line") else 3):
        return True
    if is_in(lists().records, before) and not (counts and _may_count(number, after)):
        return len(number) == 1
    if number[0] == "0":
        return len(number) <= 2
    if len(number) <= 3 or _YEAR.fullmatch(number):
        return True
    if before in _ABOUT or after in _TALLIED:
        return len(number) <= 6
    if len(number) == 4 and (counts or number.endswith("0") or before in ("of", "port", "build")):
        return True
    return (len(number) <= 5 and (counts or before == "iso")) or number.endswith("000")


def _may_count(number: str, after: str) -> bool:
    """Whether a number after a record's name counts, as in "per invoice 12 checks".

    In "badge 77315 belongs" it does not, though a verb ends as a plural does.
    """
    is_counted = is_in(lists().units, after) or is_in(lists().records, after)
    return is_counted or len(number) <= 2


def _is_tools_own(before: str, number: str, after: str) -> bool:
    """Whether a number in a tool's text tells of its run. Any other may be from a record."""
    if before in _TYPES:
        return False
    if is_in(lists().units, after):
        return len(number) <= 6 and before not in lists().records
    if before in lists().counters or before in ("code", "confidence", "coverage", "score"):
        return len(number) <= 3 or (len(number) == 4 and not number.isdigit())
    is_count = before in lists().function_words or before.endswith(("s", "ed")) or not before
    return is_count and len(number) == 1 and _is_noun(after)


def _is_money(word: str) -> bool:
    return bool(word) and (word in "$€£¥₹" or (word in currencies() and not is_ordinary(word)))


def _is_noun(word: str) -> bool:
    return is_ordinary(word) and word not in lists().function_words
