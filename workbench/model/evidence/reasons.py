"""The reason for a business exception, without what differs from one item to the next."""

import re

_CURRENCY = r"(?:[$€£¥₹]|\b(?:EUR|USD|GBP|CHF|JPY|CAD|AUD|INR|SEK|NOK|DKK|PLN|CZK)\b)"
_WORD = re.compile(r"[^\W_]+(?:[-_/.,:'’][^\W_]+)*")
_AMOUNT = re.compile(rf"[-+−]?(?:{_CURRENCY} ?)?[-+−]?#+(?: #+)*-?(?: ?{_CURRENCY})?")
# The number after one of these names the rule, so it tells one reason from another.
_NAMES_THE_RULE = re.compile(r"\b(?:rule|code|error|check|step|regel|fehler)\W*$", re.IGNORECASE)
_LONGEST_LEAD = 12
_NO_REASON = "No reason given"


def general_reason(text: str) -> str:
    """Give a reason its one spelling, with # for each number, date or amount.

    "Invoice INV-4711 has no order." and "invoice 12 has no order" are "Invoice # has no order".
    """
    # A reason is part of a key for `workbench set`, where a double quotation mark would end it.
    text = " ".join(text.replace('"', "'").split()).rstrip(".! ") or _NO_REASON

    def unless_numbered(word: re.Match[str]) -> str:
        lead = text[max(word.start() - _LONGEST_LEAD, 0) : word.start()]
        if word[0].isalpha() or _NAMES_THE_RULE.search(lead):
            return word[0]
        if not any(map(str.isdigit, word[0])):
            return word[0]
        # Scripts that put no space around a number would lose the whole sentence.
        return "#" if word[0].isascii() else re.sub(r"\d[\d.,/-]*", "#", word[0])

    general = _AMOUNT.sub("#", _WORD.sub(unless_numbered, text))
    # A reason that is only a code, such as BR-07, is told from others by that code.
    return (general if any(map(str.isalpha, general)) else text).capitalize()
