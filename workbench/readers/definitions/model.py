"""What every format's reader gives: a definition, and its activities in reading order."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from workbench.base.formatting import shorten
from workbench.base.jsonio import digest_of
from workbench.model.evidence.bundle import Step
from workbench.model.evidence.vocabulary import reads_like_a_write
from workbench.readers.definitions.proposals import Proposal
from workbench.readers.flow.input_masking import MASK, Masker

_LONGEST_DESCRIPTION = 160
_NO_PLAIN_WORD = re.compile(r"(?=.*[\d@!#$%&*])\S{6,}")
_SECRET_KEY = re.compile(r"passw|pwd|secret|token|api.?key|authori[sz]ation|connectionstring", re.I)
# A connection string's settings, a bearer token, and the login or query of an address.
_SECRET_IN_NAME = re.compile(
    r"\b(?:password|pwd|secret|token|\w*key|sig|user id|uid|server|data source)\s*=.*"
    r"|\bpassword:.*|\bbearer \S*\d\S*|(?<=://)[^/\s]+(?=@)|(?<=\w\?)\w+=\S*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Activity:
    """One thing that the workflow does. Its `id` and `name` may hold any text."""

    id: str
    action: str
    """The tool's own word for what it does."""
    name: str
    proposal: Proposal
    content: Any
    """What it is set to do, without its layout. Only its hash is kept."""
    hidden: tuple[str, ...] = ()
    """Text that it types, and credentials that it holds."""
    may_type_secret: bool = False
    in_loop: bool = False


@dataclass
class Definition:
    tool: str
    name: str = ""
    version: str = ""
    engine: str = ""
    """The tool that saved it, with its version, where the definition says."""
    activities: list[Activity] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    """Each reads on from the file's name."""

    def steps(self) -> tuple[Step, ...]:
        steps, uses = [], Counter[str]()
        # A plain word that one step types, such as Yes, is no secret in the name of another.
        values = {v for a in self.activities for v in a.hidden if _NO_PLAIN_WORD.fullmatch(v)}
        everywhere = Masker(values)
        for activity in self.activities:
            step_id = _masked(everywhere(activity.id), activity)
            while uses[step_id]:
                uses[step_id] += 1
                step_id = f"{step_id} ({uses[step_id]})"
            uses[step_id] = 1
            steps.append(_step(step_id, _masked(everywhere(activity.name), activity), activity))
        return tuple(steps)


def _step(step_id: str, description: str, activity: Activity) -> Step:
    return Step(
        id=step_id,
        fingerprint=digest_of([activity.action, activity.name, activity.content]),
        action=activity.action,
        description=description or activity.action.capitalize(),
        looks_like_write=reads_like_a_write(description) and not activity.proposal.is_sure_read,
        risk=activity.proposal.risk,
        risk_reason=activity.proposal.reason,
        risk_is_guess=activity.proposal.is_guess,
        may_type_secret=activity.may_type_secret,
        in_loop=activity.in_loop,
    )


def _masked(name: str, activity: Activity) -> str:
    """Make a name one short line, without any value that its author copied into it."""
    line = " ".join(Masker(activity.hidden)(name).split())
    return shorten(_SECRET_IN_NAME.sub(MASK, line), _LONGEST_DESCRIPTION)


def credentials_in(settings: Any, key: str = "") -> Iterator[str]:
    """Find the text under keys such as `password`, and in pairs that give such a name a value."""
    if isinstance(settings, dict):
        for name, value in settings.items():
            yield from credentials_in(value, text_at(settings, "name") if name == "value" else name)
    elif isinstance(settings, list):
        for item in settings:
            yield from credentials_in(item, key)
    elif isinstance(settings, str) and _SECRET_KEY.search(key):
        yield settings


def object_at(document: Any, *keys: str) -> dict[str, Any]:
    """Follow keys into JSON of any shape. Empty where they lead to no object."""
    for key in keys:
        document = document.get(key) if isinstance(document, dict) else None
    return document if isinstance(document, dict) else {}


def text_at(document: Any, *keys: str) -> str:
    value = object_at(document, *keys[:-1]).get(keys[-1])
    return value if isinstance(value, str) else ""


def list_at(document: Any, *keys: str) -> list[Any]:
    value = object_at(document, *keys[:-1]).get(keys[-1])
    return value if isinstance(value, list) else []
