"""Trouble that a cell tells of in its own words, such as "Failed - posted by hand"."""

import re

from workbench.readers.tables.spelling import fold

_BETWEEN_WORDS = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")
_DENIED = re.compile(r"\b(?:no|not|nothing|without|0|kein\w*|ohne) (?!ok\b|correct)(?:be )?\w+")
_SAYS_NO = re.compile(r"\s*(?:no|nein|non)\s*[-–,:;(]", re.IGNORECASE)
_BROKE = re.compile(r"\b(?:crash|timeout|timed out|unhandled|(?:system|application) (?:err|exc))")
_WENT_BADLY = re.compile(r"\b(?:fail|error|exception|abort|fehler\b|fehlg|nok\b|ko\b|not ok\b)")
_IS_WRONG = re.compile(
    r"\b(?:wrong|incorrect|not correct|part(?:ly|ial)|duplicate|twice|missing|mismatch|falsch"
    r"|nok\b|not ok\b)"
)
_ASKS_IF_RIGHT = re.compile(
    r"\b(?:correct(?:ly)?|matches|korrekt|richtig)\b|^(?:success(?:ful)?|(?:record |amount )?ok) ?$"
)
_ASKS_IF_WRONG = re.compile(r"\b(?:incorrect|wrong|mismatch|falsch)\b")
_IS_A_CHECK = re.compile(
    r"\b(?:check|qa|review(?:er)?|verdict|audit|verification|prüfung|kontrolle)\b"
)
_BY_HAND = re.compile(r"\b(?:manual|by hand|manuell|händisch)")
_IS_WAITING = re.compile(r"due\b|schedul|later|wait|defer|pending|scope|not (?:run|started)|fällig")
_DECLINED = re.compile(
    "halt|decline|reject|refus|exception|fail|skip|^(?:blocked|on hold|error|manual review)"
)
_NOT_TO_POST = re.compile("^dono?t(?!halt|decline|reject|skip)|not(?:to|be)?post")
_YES = ("yes", "y", "true", "1", "x", "ja", "oui")
WORDS_FOR_NO = ("no", "n", "false", "0", "nein", "non")
_NOTHING = ("", "none", "null", "na", "ok", *WORDS_FOR_NO)


def _words(text: str) -> str:
    """Spell a text as plain words, without those that it denies, as in "no errors"."""
    return _DENIED.sub("", _BETWEEN_WORDS.sub(" ", text).casefold())


def ending_told(text: str) -> str | None:
    """Give the best outcome that a state can stand for, if it tells of trouble.

    "Validation failed" may well be a halt, but a crash never is.
    """
    words = _words(text)
    if _BROKE.search(words):
        return "failure"
    return "halt" if _WENT_BADLY.search(words) else None


def ending_of_state(text: str) -> str | None:
    """Likewise for a run's state. If a person finished the item, the robot had stopped."""
    return ending_told(text) or ("halt" if _BY_HAND.search(_words(text)) else None)


def was_turned_away(state: str, reason: str) -> bool:
    """Whether an item was skipped for a reason other than that its turn has not come."""
    has_reason = fold(reason) not in (*_NOTHING, fold(state))
    return fold(state).startswith("skip") and has_reason and not _IS_WAITING.search(reason.lower())


def says_to_decline(expected: str) -> bool:
    """Whether a work list expects that an item is not written. "No exception" does not."""
    return bool(_DECLINED.search(_words(expected)) or _NOT_TO_POST.search(fold(expected)))


def says_wrong(text: str) -> bool:
    """Whether the answer to a record check is a no, however it is worded."""
    return bool(_SAYS_NO.match(text) or _IS_WRONG.search(_words(text)))


def asks_if_right(column: str) -> bool:
    return bool(_ASKS_IF_RIGHT.search(_words(column)))


def is_a_check(column: str) -> bool:
    words = _words(column)
    return asks_if_right(column) or bool(_IS_A_CHECK.search(words) or _ASKS_IF_WRONG.search(words))


def finds_wrong(column: str, text: str) -> bool:
    """Whether a check's cell says that a record is wrong. Under "Check", a no means not checked."""
    if fold(text) in _YES and _ASKS_IF_WRONG.search(_words(column)):
        return True
    is_a_no = fold(text) in WORDS_FOR_NO and asks_if_right(column)
    return is_a_no or says_wrong(text) or bool(ending_told(text))


def holds_an_error(column: str, text: str) -> bool:
    """Whether a column such as Exception has something in it."""
    return bool(ending_told(column)) and fold(text) not in _NOTHING and any(map(str.isalnum, text))
