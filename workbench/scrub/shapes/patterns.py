"""Finding addresses, hosts, home folders, tokens, and phone, bank and card numbers by shape."""

import re
from collections.abc import Callable, Collection, Iterator
from functools import lru_cache

from workbench.scrub.folding import zeroed
from workbench.scrub.hits import Concern, Hit
from workbench.scrub.shapes.addresses import ADDRESS
from workbench.scrub.shapes.secrets import KNOWN_TOKEN

_EMAIL = re.compile(
    r"(?<![\w.%+-])[\w.%+-]+(?:@|%40)[\w-]+(?:\.[\w-]+)*\.[^\W\d_]{2,}"
    r"|(?<![\w.-])[\w.-]+(?: dot \w+)? [(\[]?at[)\]]? [\w-]+(?: [(\[]?dot[)\]]? \w+)+"
)
_PHONE = re.compile(
    r"(?<![\w.,+-])(?:(?:\+|\(?0)\d[\d ()./-]{6,20}\d|\(?\d{3}\)?[ .-]\d{3}[ .-]\d{4})(?!\w)"
)
_DATE = re.compile(r"\d\d[./-]\d\d[./-]\d{2,4}(?!\d)")
_REGIONS = ("US", "GB", "DE", "FR", "ES", "IT", "NL", "CH", "PL", "AU", "IN", "JP")
_IBAN = re.compile(r"\b[A-Z]{2}\d\d(?: ?[A-Z0-9]){11,30}\b", re.IGNORECASE)
_CARD = re.compile(r"(?<![\w.,-])[2-6]\d{3}(?:[ -]?\d){9,15}(?!\w)")
_DOMAINS = (
    "com|net|org|io|gov|edu|mil|info|biz|cloud|health|local|localdomain|internal|intranet|corp|lan"
    "|example|invalid|uk|de|fr|nl|ch|eu|au|ca|ie|nz|se|dk|es|jp|cn|br|za"
)
_OCTET = r"(?:25[0-5]|2[0-4]\d|1?\d?\d)"
_HOST = re.compile(
    r"""\b[a-zA-Z][a-zA-Z+]{1,20}://[^\s'"<>]*[\w/]"""
    rf"|(?<![\w.@-])(?:[\w-]{{1,63}}\.){{1,6}}(?:{_DOMAINS})(?::\d+)?(?:/[\w./%-]*\w)?(?![\w-]|\.\w)"
    r"|(?i:(?<![\w:])(?=[\w:]*(?:::|[a-f]))(?:[\da-f]{1,4}::?){3,7}[\da-f]{1,4}(?![\w:]))"
    # Four small numbers are as likely a version.
    rf"|(?<![\w.])(?=10\.|[\d.]*\d{{3}}){_OCTET}(?:\.{_OCTET}){{3}}(?:[:/]\d+)?(?!\w|\.\d)"
)
_HOME = re.compile(
    r"""(?:(?<![\w.])(?:/private|/home|/Users)|\b[A-Za-z]:[\\/]+Users)[/\\][^\s'"<>,;]*\w"""
)
_NATIONAL_ID = re.compile(
    r"(?<![\w-])(?:[A-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D]|\d{3}-\d\d-\d{4})(?![\w-])"
)
_RANDOM = re.compile(r"[A-Za-z0-9+/_-]{24,}={0,2}")
# No shape fits into a placeholder, a run's id, a time or a digest, and each trial brings several.
_SHAPELESS = re.compile(
    r"\[[a-z]{1,12} [0-9]{1,7}\]|(?:run:)?R-[0-9]{4,7}"
    r"|[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(?:Z|\+00:00)|[0-9a-f]{64}"
)
_CHANGE_OF_KIND = re.compile(r"(?=[a-z][A-Z0-9]|[0-9][A-Za-z]|[A-Z][0-9])")


def _is_phone(text: str) -> bool:
    import phonenumbers

    if _DATE.match(text):
        return False
    for region in _REGIONS:
        try:
            number = phonenumbers.parse(text, region)
        except phonenumbers.NumberParseException:
            continue
        check = phonenumbers.is_possible_number if text[0] == "+" else phonenumbers.is_valid_number
        if check(number):
            return True
    return False


def _is_iban(text: str) -> bool:
    from stdnum import iban

    return bool(iban.is_valid(text, check_country=False))


def _is_card(text: str) -> bool:
    from stdnum import luhn

    digits = re.sub(r"\D", "", text)
    return len(digits) >= 13 and bool(luhn.is_valid(digits))


def _looks_random(text: str) -> bool:
    """Whether text looks like a random token.

    A digest has one case, and a long name changes case or kind only now and then.
    """
    mixed = all(any(map(kind, text)) for kind in (str.islower, str.isupper, str.isdigit))
    return mixed and len(_CHANGE_OF_KIND.findall(text)) >= len(text) * 0.3


_SHAPES: tuple[tuple[Concern, re.Pattern[str], Callable[[str], bool]], ...] = (
    (Concern.EMAIL, _EMAIL, bool),
    (Concern.PHONE, _PHONE, _is_phone),
    (Concern.BANK, _IBAN, _is_iban),
    (Concern.CARD, _CARD, _is_card),
    (Concern.TOKEN, KNOWN_TOKEN, bool),
    (Concern.TOKEN, _RANDOM, _looks_random),
    (Concern.HOST, _HOST, bool),
    (Concern.HOME, _HOME, bool),
    (Concern.ADDRESS, ADDRESS, bool),
    (Concern.NATIONAL_ID, _NATIONAL_ID, bool),
)
_CONCERNS = {concern for concern, _, _ in _SHAPES}


def holds_token(text: str) -> bool:
    """Whether it holds a key, token or password. Which digits it has makes no difference."""
    return not _SHAPELESS.fullmatch(text) and _holds_token(zeroed(text))


@lru_cache(maxsize=4096)
def _holds_token(text: str) -> bool:
    return any(_find(text, [Concern.TOKEN]))


def find_shapes(text: str) -> list[Hit]:
    return [] if _SHAPELESS.fullmatch(text) else list(_find(text, _CONCERNS))


def _find(text: str, concerns: Collection[Concern]) -> Iterator[Hit]:
    for concern, pattern, holds in _SHAPES:
        for match in pattern.finditer(text) if concern in concerns else ():
            found = match[0]
            # A number written in groups runs on into the word or number after it.
            while len(found) >= 6 and not holds(found):
                found = found.rpartition(" ")[0]
            if len(found) >= 6:
                yield Hit(match.start(), match.start() + len(found), found, concern)
