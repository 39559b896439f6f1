"""A piece of text that must not leave, and why."""

from dataclasses import dataclass

from workbench.base.files import sha256_bytes
from workbench.base.formatting import Labelled
from workbench.scrub.folding import fold


class Concern(Labelled):
    """Why text is sensitive, the gravest first. The label reads on from "it holds"."""

    SECRET = "secret", "a keyring value"
    TYPED = "typed", "text that the workflow types"
    WORD = "word", "a word from the project's list"
    LOOKALIKE = "lookalike", "text that reads like a placeholder"
    EMAIL = "email", "an e-mail address"
    PHONE = "phone", "a phone number"
    BANK = "bank", "a bank account number"
    CARD = "card", "a card number"
    NATIONAL_ID = "national-id", "a social security or national insurance number"
    TOKEN = "token", "a key or token"
    HOST = "host", "a host name or web address"
    HOME = "home", "the path of a home folder"
    ADDRESS = "address", "a street address or postcode"
    INPUT = "input", "a word that is also an input of the workflow"
    LOGIN = "login", "a login name"
    NAME = "name", "a name found in the evidence"
    KNOWN_DATE = "known-date", "a date found in the evidence"
    BIRTH_DATE = "birth-date", "what may be a date of birth"
    RECORD = "record", "a record number found in the evidence"
    SEEN = "seen", "a value seen in the evidence"
    PLAN = "plan", "text from the run plan"
    FRAGMENT = "fragment", "text found in the evidence"
    # From here on, nothing is known against the text. It is only not on the allow-list.
    VALUE = "value", "a quoted value that may be from a record"
    PATH = "path", "a path"
    DATE = "date", "a date that may be from a record"
    CODE = "code", "a code that may identify someone or something"
    NUMBER = "number", "a number that may identify someone, or be from a record"
    POSSIBLE_NAME = "possible-name", "what may be a name"
    UNLISTED = "unlisted", "a word that is not in the dictionary"

    @property
    def rank(self) -> int:
        return _RANKS[self]

    @property
    def yields_to_approval(self) -> bool:
        return self.rank >= Concern.VALUE.rank

    @property
    def noun(self) -> str:
        """What its placeholder is called."""
        return _NOUNS.get(self, "masked")

    def describe(self, found: str) -> str:
        """Describe a hit for a log. What may be a password is not quoted."""
        return self.label if self in MAY_BE_PASSWORD else f"{self.label} (‘{found}’)"


_RANKS = {concern: rank for rank, concern in enumerate(Concern)}
_NOUNS = {
    **dict.fromkeys((Concern.NAME, Concern.POSSIBLE_NAME), "name"),
    **dict.fromkeys((Concern.KNOWN_DATE, Concern.BIRTH_DATE, Concern.DATE), "date"),
    **dict.fromkeys((Concern.RECORD, Concern.CODE, Concern.NATIONAL_ID), "id"),
    **dict.fromkeys((Concern.HOME, Concern.PATH), "path"),
    **dict.fromkeys((Concern.INPUT, Concern.SEEN, Concern.FRAGMENT, Concern.VALUE), "value"),
    **dict.fromkeys((Concern.SECRET, Concern.TOKEN), "secret"),
    Concern.TYPED: "typed",
    Concern.EMAIL: "email",
    Concern.PHONE: "phone",
    Concern.BANK: "account",
    Concern.CARD: "card",
    Concern.HOST: "host",
    Concern.ADDRESS: "address",
    Concern.LOGIN: "user",
    Concern.NUMBER: "number",
    Concern.UNLISTED: "word",
}
NEVER_LEAVES = frozenset({Concern.SECRET, Concern.TYPED, Concern.WORD, Concern.LOOKALIKE})
"""No approval or release lets these through."""
MAY_BE_PASSWORD = frozenset({Concern.SECRET, Concern.TYPED, Concern.TOKEN})


def release_key(text: str) -> str:
    return sha256_bytes(fold(text).encode(errors="replace"))


@dataclass(frozen=True)
class Hit:
    start: int
    end: int
    found: str
    concern: Concern

    @property
    def can_be_released(self) -> bool:
        return self.concern not in NEVER_LEAVES
