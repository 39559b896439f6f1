"""Keeping what was alike in two rounds alike, once both are scrubbed.

One text is scrubbed differently as a person's word and as the evidence's, and a typed step's
fingerprint comes from its text. Only what the pack already shows of this round is copied back.
"""

from workbench.decision.triggers import subject_of
from workbench.methods.sprint.binding import bind
from workbench.methods.sprint.risk import steps_of
from workbench.project.facts import Facts
from workbench.project.rounds import Figure, Outline, StepOutline
from workbench.project.subject import FIELDS, Subject
from workbench.scrub.vocabulary import is_generated


def with_likeness_kept(raw: Facts, scrubbed: Facts) -> Facts:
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
            "figures": _figures(was, became),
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


def _figures(was: Outline, became: Outline) -> tuple[Figure, ...]:
    """A figure stays behind unless its name is in the pack anyway, or is the workbench's own."""
    return tuple(
        figure
        for figure, copy in zip(was.figures, became.figures, strict=True)
        if figure.name == copy.name or all(map(is_generated, figure.name.split(".")))
    )
