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
    EMAIL = "email", "an e-mail address"
    PHONE = "phone", "a phone number"
    BANK = "bank", "a bank account number"
    CARD = "card", "a card number"
    TOKEN = "token", "a key or token"
    INPUT = "input", "a word that is also an input of the workflow"
    SEEN = "seen", "a value seen in the evidence"
    LOGIN = "login", "a login name"
    FRAGMENT = "fragment", "text found in the evidence"
    NAME = "name", "a name or record number found in the evidence"

    @property
    def rank(self) -> int:
        return _RANKS[self]


_RANKS = {concern: rank for rank, concern in enumerate(Concern)}
NEVER_LEAVES = frozenset({Concern.SECRET, Concern.TYPED, Concern.WORD})
"""No approval or release lets these through."""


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

    def describe(self) -> str:
        """Describe the hit for a log. What may be a password is not quoted."""
        if self.concern in (Concern.SECRET, Concern.TYPED, Concern.TOKEN):
            return self.concern.label
        return f"{self.concern.label}, ‘{self.found}’"
