"""Proposing a risk class from what an activity is and how it is named. A person confirms it."""

import re
from dataclasses import dataclass

from workbench.model.evidence.vocabulary import Risk, reads_like_a_write


@dataclass(frozen=True)
class Proposal:
    risk: Risk
    reason: str
    is_guess: bool = False
    """The definition does not show it, so another class from a person contradicts nothing."""
    is_sure_read: bool = False
    """It cannot write a record, whatever its name says."""


WRITES = Proposal(Risk.CONSEQUENTIAL, "Writes or sends something")
NAMED_AS_WRITE = Proposal(Risk.CONSEQUENTIAL, "Named like a write", is_guess=True)
MAY_WRITE = Proposal(Risk.CONSEQUENTIAL, "May write: the definition does not say", is_guess=True)
UNREAD = Proposal(Risk.CONSEQUENTIAL, "May write: its own steps could not be read", is_guess=True)
HOUSEKEEPING = Proposal(
    Risk.READ_ONLY, "The robot's own bookkeeping, which writes no record", is_sure_read=True
)
READS = Proposal(Risk.READ_ONLY, "Only reads", is_sure_read=True)
NAMED_AS_READ = Proposal(Risk.READ_ONLY, "Named like looking or moving around")
FILLS_IN = Proposal(Risk.READ_ONLY, "Fills in a field, which a later step saves")
NAVIGATES = Proposal(Risk.READ_ONLY, "Opens, closes or moves around an application")


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_WRITE_VERBS = word_set(
    "add append archive assign book cancel clear copy create delete edit forward grant import "
    "insert invite mark merge move patch post put reject remove rename replace reply reset revoke "
    "save send set share submit update upload upsert write"
)
_READ_VERBS = word_set("download fetch find get list load lookup read retrieve search")
_LOOKING = word_set("back browse home login logout menu open search show tab view")
_WORD = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[^\WA-Z_]+")
_SESSION_WORDS = re.compile(r"\b(log|sign) (in|out)\b", re.IGNORECASE)
_SQL_WRITE = re.compile(r"\b(insert|update|delete|merge|into|drop|alter|exec\w*|call)\b|;\s*\S")


def words_of(name: str) -> list[str]:
    """Split a name in any style, such as SendEmailV2 or send_email, into lower-case words."""
    return [word.lower() for word in _WORD.findall(name)]


def _names_a_write(words: list[str]) -> bool:
    return bool(_WRITE_VERBS.intersection(words)) or reads_like_a_write(" ".join(words))


def by_operation(operation: str) -> Proposal:
    """Judge a connector's operation, such as GetItems, by the verb that its maker gave it."""
    words = words_of(operation)
    if words and words[0] in _READ_VERBS and not {"and", "or"}.intersection(words):
        return READS
    return WRITES if _names_a_write(words) else MAY_WRITE


def by_label(label: str) -> Proposal:
    """Judge a click or a task by its author's words. One that they leave open may write."""
    words = words_of(_SESSION_WORDS.sub("login", label))
    if _names_a_write(words):
        return NAMED_AS_WRITE
    is_looking = (_READ_VERBS | _LOOKING).intersection(words[:2]) and "and" not in words
    return NAMED_AS_READ if is_looking else MAY_WRITE


def by_http_method(method: str) -> Proposal:
    """Many services take a query by POST, so that method alone shows no write."""
    method = method.strip().upper()
    if method in ("GET", "HEAD"):
        return Proposal(Risk.READ_ONLY, "Calls a service with GET")
    return WRITES if method in ("PUT", "PATCH", "DELETE") else MAY_WRITE


def by_sql(statement: str) -> Proposal:
    statement = statement.lower().lstrip('=[" \r\n\t')
    is_select = statement.startswith("select") and not _SQL_WRITE.search(statement)
    return Proposal(Risk.READ_ONLY, "Runs a query") if is_select else MAY_WRITE
