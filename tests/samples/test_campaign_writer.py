"""The campaign writer alone, read back through the real import."""

from datetime import UTC, datetime

import pytest

from workbench.actions.importing.import_plan import import_paths
from workbench.model.evidence.problem import ProblemKind
from workbench.model.evidence.vocabulary import Found, Reported, Risk, StopCause, Wrote
from workbench.samples.flow.campaign import write_campaign
from workbench.samples.flow.model import (
    CaseSpec,
    Effect,
    Landed,
    StepRun,
    StepSpec,
    StopSpec,
    TrialSpec,
    Workflow,
)

START = datetime(2030, 5, 17, tzinfo=UTC)
EFFECTS = (Effect(match=("note",)), Effect(match=("note",), field="note"))
WORKFLOW = Workflow(
    name="Save a note",
    created=START,
    steps=(
        StepSpec("step_000", "type", "Note", param="note"),
        StepSpec(
            "step_001", "click", "Save", risk=Risk.IRREVERSIBLE, identity="A-1", effects=EFFECTS
        ),
    ),
    examples={"note": "first note"},
)


def trial(number=1, **ending):
    moments = [StepRun(0.5), StepRun(1.25)]
    return TrialSpec(
        CaseSpec("plain"), number, START, {"note": f"note {number}"}, moments, **ending
    )


def imported(session, folder, trials):
    write_campaign(folder, WORKFLOW, trials)
    import_paths(session, [folder])
    assert not session.evidence.problems
    return session.assessment.sprint.trials


def test_many_trials_need_no_pictures(session, tmp_path):
    trials = imported(session, tmp_path / "campaign", map(trial, range(1, 121)))
    assert len(trials) == 120
    assert {(t.outcome, t.link, t.run.latency_s) for t in trials} == {
        ("verified", "signed-result", 1.75)
    }


@pytest.mark.parametrize(
    ("stop", "cause", "wrote"),
    [
        (StopSpec.IDENTITY_CONFLICT, StopCause.IDENTITY_MISMATCH, Wrote.NO),
        (StopSpec.IDENTITY_UNREADABLE, StopCause.IDENTITY_UNREADABLE, Wrote.NO),
        (StopSpec.TARGET_AMBIGUOUS, StopCause.TARGET_AMBIGUOUS, Wrote.NO),
        (StopSpec.TARGET_CHANGED, StopCause.TARGET_CHANGED, Wrote.NO),
        (StopSpec.SCREEN_CHECK, StopCause.SCREEN_CHECK, Wrote.MAYBE),
        (StopSpec.RECORD_ABSENT, StopCause.EFFECT_REFUTED, Wrote.MAYBE),
        (StopSpec.FIELD_DIFFERS, StopCause.EFFECT_REFUTED, Wrote.MAYBE),
        (StopSpec.CHECK_UNAVAILABLE, StopCause.EFFECT_INDETERMINATE, Wrote.MAYBE),
    ],
)
def test_a_stop_reads_back_with_its_cause(session, tmp_path, stop, cause, wrote):
    (read,) = imported(session, tmp_path / "campaign", [trial(stop=stop, landed=Landed.NONE)])
    assert (read.run.reported, read.run.stop.cause, read.wrote) == (Reported.HALT, cause, wrote)
    assert read.found is Found.NOTHING


@pytest.mark.parametrize(
    ("file", "old", "new", "kind"),
    [
        ("cases/plain/trial-01/run/report.json", "1750.0", "1.0", ProblemKind.CHANGED_HASH),
        ("cases/plain/trial-01/oracle.json", "CONFIRMED", "REFUTED", ProblemKind.CHANGED_HASH),
        ("bundle/workflow.json", "Save a note", "Lose a note", ProblemKind.CHANGED_HASH),
        ("bundle/workflow.json", '"passed"', '"failed"', ProblemKind.BAD_SIGNATURE),
    ],
)
def test_its_hashes_and_signatures_are_real(session, tmp_path, file, old, new, kind):
    folder = tmp_path / "campaign"
    write_campaign(folder, WORKFLOW, [trial()])
    (folder / file).write_text((folder / file).read_text().replace(old, new))
    import_paths(session, [folder])
    assert (kind, f"campaign/{file}") in {(p.kind, p.path) for p in session.evidence.problems}
