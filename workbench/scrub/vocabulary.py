"""The text in evidence that may leave unreviewed, because no customer chose it."""

import re

from workbench.readers.flow.terms import CASE_KINDS
from workbench.rules.trials.fault_classes import BUILT_IN
from workbench.scrub.own_words import is_own_wording, phrases

_ACTIONS = (
    "click double_click right_click drag type select_option key hotkey wait scroll read "
    "switch_surface"
)
_EFFECTS = "record_written field_equals exact_new_set"
_PARAMETER_TYPES = "string date enum number boolean entity_ref"
_PSEUDO_STEPS = "<terminal> <authorization> <params> <profile> <idempotency>"
_TOOLS = ("UiPath", "Power Automate", "BPMN", "n8n")
_FAULTS = [name for fault in (*BUILT_IN, *CASE_KINDS) for name in (fault, fault.replace("_", "-"))]

FIXED_NAMES = frozenset(
    {
        *f"{_ACTIONS} {_EFFECTS} {_PARAMETER_TYPES} {_PSEUDO_STEPS} representative".split(),
        *_FAULTS,
        *(f"fault-{name}" for name in _FAULTS),
    }
)

_STEP_ID = re.compile(r"(s::)?step_[0-9]{1,3}( \([0-9]\))?")
_TRIAL = re.compile(r"[0-9]{1,3}")
_ONE_VERSION = r"(revision |openadapt-flow |v)?[0-9]{1,3}(\.[0-9]{1,3}){0,2}"
_VERSION = re.compile(f"{_ONE_VERSION}(, {_ONE_VERSION})?")
_GENERATED = re.compile(r"[A-Z]-[0-9]{4,7}|[0-9a-f]{16}|[0-9a-f]{64}|#[0-9a-f]{6}|[A-Z]{3}")
_CODE = re.compile(r"[a-z0-9_.-]+")
_PLAIN_WORD = re.compile(r"(?:[a-z-]+|\d{1,3})[.,:;]?")
_SHORTEST_PHRASE = 4


def is_plain(text: str, field: str) -> bool:
    """Whether text is a step id, or a number in a field that counts trials or versions."""
    if field in ("trial", "run"):
        return bool(_TRIAL.fullmatch(text))
    if field.endswith(("version", "versions")):
        return bool(_VERSION.fullmatch(text))
    return bool(_STEP_ID.fullmatch(text))


def is_own_phrase(text: str) -> bool:
    return text in phrases() and len(text.split()) >= _SHORTEST_PHRASE


def is_own_sentence(text: str) -> bool:
    """Whether the workbench wrote it, with only counts filled in. It has no name, and no code."""
    words = text.split()
    is_plain_prose = all(_PLAIN_WORD.fullmatch(word) for word in [text[:1].lower(), *words[1:]])
    return len(words) >= _SHORTEST_PHRASE and is_plain_prose and is_own_wording(text)


def is_generated(text: str) -> bool:
    is_code = _CODE.fullmatch(text) and text in phrases()
    return bool(_GENERATED.fullmatch(text) or is_code or text in _TOOLS)
