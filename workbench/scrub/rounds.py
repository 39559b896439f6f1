"""Keeping what was alike in two rounds alike, once both are scrubbed.

One text is scrubbed differently as a person's word and as the evidence's, and a typed step's
fingerprint comes from its text. Only what the pack already shows of this round is copied back.
"""

import re
from collections.abc import Iterator

from workbench.base.records import Origin
from workbench.decision.triggers import subject_of
from workbench.model.facts import Facts
from workbench.model.project.rounds import Figure, Outline, StepOutline
from workbench.model.project.subject import FIELDS, Subject
from workbench.rules.sprint.binding import bind
from workbench.rules.sprint.risk import steps_of
from workbench.scrub.own_words import is_own_wording
from workbench.scrub.text import TextRules

_SHORT_WORDS = re.compile(r"([a-z_]|(?<!\d)\d{1,2}(?!\d))+")
"""Counts such as p95 and at_3 are in metrics' names. Longer numbers are someone's data."""


def with_likeness_kept(raw: Facts, scrubbed: Facts, rules: TextRules) -> Facts:
    before, after = raw.history, scrubbed.history
    if not (before.signed or before.earlier):
        return scrubbed
    now, shown = subject_of(raw), subject_of(scrubbed)

    def aligned(was: Subject, became: Subject) -> Subject:
        alike = {f.value: shown.value(f) for f in FIELDS if was.value(f) == now.value(f)}
        return became.model_copy(update={"given": became.given.model_copy(update=alike)})

    signed = tuple(
        became.model_copy(update={"subject": aligned(was.subject, became.subject)})
        for was, became in zip(before.signed, after.signed, strict=True)
    )
    earlier = after.earlier
    if before.earlier and earlier:
        was, became = before.earlier.outline, earlier.outline
        parts = {
            "subject": aligned(was.subject, became.subject),
            "steps": _steps(was, became, raw, scrubbed),
            "figures": tuple(_figures(was, rules)),
        }
        earlier = earlier.model_copy(update={"outline": became.model_copy(update=parts)})
    history = after.model_copy(update={"signed": signed, "earlier": earlier})
    return scrubbed.model_copy(update={"history": history})


def _steps(was: Outline, became: Outline, raw: Facts, scrubbed: Facts) -> tuple[StepOutline, ...]:
    pairs = zip(steps_of(raw, bind(raw)), steps_of(scrubbed, bind(scrubbed)), strict=False)
    shown = {step.fingerprint: copy.fingerprint for step, copy in pairs}
    return tuple(
        copy.model_copy(update={"fingerprint": shown.get(step.fingerprint, copy.fingerprint)})
        for step, copy in zip(was.steps, became.steps, strict=True)
    )


def _figures(was: Outline, rules: TextRules) -> Iterator[Figure]:
    """Scrub the metrics' names, which may hold names from the evidence, such as a lane."""

    def shown(part: str, is_inner: bool) -> str:
        is_name = (is_inner and rules.has_met(part, Origin.NAME)) or not _is_own(part)
        return rules(part, Origin.NAME, ("history", "earlier", "figures")) if is_name else part

    for figure in was.figures:
        parts = figure.name.split(".")
        named = (shown(part, 0 < place < len(parts) - 1) for place, part in enumerate(parts))
        yield figure.model_copy(update={"name": ".".join(named)})


def _is_own(part: str) -> bool:
    return bool(_SHORT_WORDS.fullmatch(part)) and all(map(is_own_wording, part.split("_")))
