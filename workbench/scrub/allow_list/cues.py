"""What the words around a word say of it: whether it stands where a person would."""

import re
from enum import IntEnum

_LEAD = 40
_OPENS_SENTENCE = re.compile(r"(?:^|[.!?:;\n•|]|\s[-–—]+\s|^\s*\w\))[\W_]*$")
_OPENS_CLAUSE = re.compile(
    r"(?i)(?:^|[.,!?:;(\n•|–—]|\s-|\b(?:and|but|because|after|before|when|until|once|since|so|that"
    r"|then|if|while|as|it was))\s*(?:[a-z]{2,5}-)?$"
)
_ENDS_PHRASE = re.compile(
    r"[.,;?!)]|$| \(| (?:to|and|or|for|in|on|at|about|who|before|after|if|from|by|when|last|via"
    r"|yesterday|today|during|over)\b"
)
_NAMES_SOMEONE = re.compile(
    r"(?i)(?:\b(?:surname|(?:first|last|family|given|maiden) name|nickname[ds]?|initial(?:s|l?ed)"
    r"|known as|goes by|(?:sp(?:oke|eak|oken)|talk(?:ed)?|met|chat(?:ted)?) (?:to|with)"
    r"|according to|thanks(?: to)?|regards|cheers|dear|hi|hello|cc|attn|as per"
    r"|handed (?:over )?to|(?:patient|customer|user|colleague|someone|one)s? (?:called|named))"
    r"(?: is| was|[,:])?|\b(?:said|says|wrote)"
    r"|\b(?:owner|approver|tester|reviewer|author|contact|attendees?|present|assignee|rater"
    r"|operator|name|signed|by|patient):) ['\"‘“]?$"
)
_LEADS_TO_SOMEONE = re.compile(
    r"(?i)\b(?:for|to|by|with|from|ask(?:ed)?|told|tell|and|wait(?:ing|s|ed)? on|patient|customer"
    r"|nurse|doctor|colleague|claimant|employee) $"
)
_ADVERB = r"(?: (?:then|also|later|has|had|have|never|already|just|still|[a-z]+ly))*"
_OF_A_TEAM = r"(?: (?:in|from) (?:the )?\w+(?: \w+)?)?"
_SPEAKS = re.compile(
    rf"{_OF_A_TEAM}{_ADVERB} "
    r"(?:said|says|told|tells|wrote|spoke|th(?:inks|ought)|knows|knew|forgot|rang"
    r"|(?:disagre|agre|ask|explain|complain|want|believ|insist|reckon|remember)(?:ed|e?s)"
    r"|(?:object|phon|e-?mail|notic|mention|apologi[sz]|resign|recall|promis|admitt|sign)ed"
    r"|(?:is|was) (?:our|my) (?:contact|sponsor|colleague)|to (?:follow up|chase)"
    r"|(?:is|was) (?:on (?:leave|holiday|vacation)|off sick|away|out of office)|works (?:nights|in)"
    r"|(?:will|would|to) (?:sign|approve|confirm|review)|and I)\b"
    r"|,? (?:please|can you|could you|who)\b"
)
_OBJECT = r"(?:the|it|an?|th(?:at|is|em|ese|ose)|all|both|each|every|his|her|our|my|us|me|\d+)"
_ACTS = re.compile(
    rf"(?: and \w+)?{_ADVERB} (?:re-?)?(?:[a-z]{{2,}}ed|ran|left|took|made|gave|kept|saw|found|set"
    rf"|built|sent|did|has|had|owns|holds|keeps|handles|runs|maintains|manages) {_OBJECT}\b"
    r"|['’]s\b| did not[.,;]| (?:from|in) [A-Z][A-Za-z]+ [a-z]+(?:ed|s)\b"
    r"| will [a-z]+ (?:the|it|us)\b| (?:is|was) the (?:only )?(?:one|person|owner)\b"
)
_GIVES_LOGIN = re.compile(
    r"(?i)\b(?:(?:user ?name|login|user id|host ?name|handle)(?: is| was|:)"
    r"|(?:logged|signed) (?:in|on) as"
    r"|the (?:host|server|machine) (?:named|called)) $"
)


class Cue(IntEnum):
    NONE = 0
    WEAK = 1
    """A person could stand here, and so could a team or a system: "… restarted the robot"."""
    STRONG = 2
    """Hardly anything else does: "spoke with …", "… disagreed"."""


def lead_of(text: str, start: int) -> str:
    return text[max(0, start - _LEAD) : start]


def opens_sentence(text: str, start: int) -> bool:
    return bool(_OPENS_SENTENCE.search(lead_of(text, start)))


def gives_login(text: str, start: int, end: int) -> bool:
    is_last = text[end : end + 1] in ("", ".", ",", ";")
    return is_last and bool(_GIVES_LOGIN.search(lead_of(text, start)))


def person_cue(text: str, start: int, end: int) -> Cue:
    lead = lead_of(text, start)
    is_subject, is_last = _OPENS_CLAUSE.search(lead), _ENDS_PHRASE.match(text, end)
    if _NAMES_SOMEONE.search(lead) and (is_last or text[start].isupper()):
        return Cue.STRONG
    if is_subject and _SPEAKS.match(text, end):
        return Cue.STRONG
    if is_subject and _ACTS.match(text, end):
        return Cue.WEAK
    is_owner = text.startswith(("'s", "’s"), end)
    return Cue.WEAK if _LEADS_TO_SOMEONE.search(lead) and (is_last or is_owner) else Cue.NONE
