"""What a sample's consultant states, through the same actions as the window uses."""

from collections.abc import Collection

from workbench.actions.review.screenshot_review import approve_pictures, exhibit_names, preview
from workbench.actions.review.scrub_review import approve_values, release, survey
from workbench.actions.rulings import confirm_risk, exclude_runs, freeze_plan, waive_faults
from workbench.actions.session import Session
from workbench.actions.sign_off import sign_off
from workbench.base.files import sha256_bytes
from workbench.base.progress import Progress
from workbench.samples.story import Sections, Story
from workbench.scrub.passages import Lifting, ValueKind


def agree_plan(session: Session, story: Story) -> None:
    state(session, "Agree the plan", story.before_trials)
    freeze_plan(session)


def conclude(session: Session, story: Story) -> None:
    """Make the story's rulings, and sign off whatever the evidence gives."""
    for risk in story.risks:
        confirm_risk(session, risk.steps, None, risk.by, risk.reason)
    run_ids = {(run.case_id, run.trial): run.id for run in session.evidence.runs}
    for excluded in story.excluded:
        run_id = run_ids[excluded.case, str(excluded.trial)]
        exclude_runs(session, [run_id], excluded.by, excluded.reason, excluded.rig_fault)
    for waived in story.waived:
        waive_faults(session, [waived.fault], waived.by, waived.reason, waived.cannot_occur)
    state(session, "Complete the report", story.after_trials)
    sign_off(session, story.signer.name, story.signer.role)
    review_the_text(session)
    approve_the_exhibits(session)


def approve_the_exhibits(session: Session) -> None:
    """Let the invented pictures of the exhibits leave. Other screenshots are left to the user."""
    pictures = list(exhibit_names(session.assessment.sprint))
    if pictures:
        shown = {sha256: sha256_bytes(preview(session, sha256)) for sha256 in pictures}
        approve_pictures(session, pictures, shown)


def review_the_text(session: Session, withheld: Collection[object] = ()) -> None:
    """Approve the text for export, since it is all invented."""
    found = survey(session, Progress())
    invented = [
        text
        for text in found.texts
        if text.kind is not ValueKind.USER and text.original not in withheld
    ]
    approve_values(session, [text for text in invented if text.gains_by_approval])
    held = (mask for text in invented for mask in text.masks if mask.lifting is Lifting.RELEASE)
    release(session, [mask.found for mask in held])


def state(session: Session, label: str, sections: Sections) -> None:
    """Set the given fields of the project, in one edit."""
    changes = {
        (section, field): value
        for section, fields in sections.items()
        for field, value in fields.items()
    }
    session.edit(label, changes)
