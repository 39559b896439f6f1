"""The assessment as a person reads it in a terminal."""

from workbench.base.formatting import moment
from workbench.cli.console import say
from workbench.decision.assessment import Assessment
from workbench.document.tone import Tone
from workbench.report import figures
from workbench.report.words import RECOMMENDATION_TONES, SEVERITY_TONES, observed_text
from workbench.rules.sprint.coverage import identity_line


def print_status(assessment: Assessment) -> None:
    sprint, recommendation = assessment.sprint, assessment.recommendation
    name = sprint.identified["workflow_name"] or "Unnamed workflow"
    say((name, Tone.PLAIN), " (synthetic sample)" * assessment.project.synthetic)
    say("Recommendation: ", (recommendation.label, RECOMMENDATION_TONES[recommendation]))
    if signed := assessment.sign_off:
        say(f"Signed off by {signed.name}, {moment(signed.at)}")
    else:
        void = ": a later change voided the sign-off" * assessment.sign_off_is_void
        say(f"Draft, not signed off{void}")

    say()
    if sprint.steps:
        say(f"  {'Steps':<28}{len(sprint.steps)}; {identity_line(sprint.steps)}")
    counted = sprint.tally.counted
    if counted or sprint.is_workflow:
        say(f"  {'Trials':<28}{len(counted):,}", f"; {observed_text(counted)}" * bool(counted))
    for tile in figures.deciding_tiles(assessment):
        say(f"  {tile.label:<28}{tile.value}", (f"  {tile.detail}", Tone.MUTED))

    for finding in assessment.findings:
        say()
        label = (f"{finding.severity.label}: ", SEVERITY_TONES[finding.severity])
        say(label, finding.title, (f"  [{finding.code}]", Tone.MUTED))
        say(f"  {finding.message}")
        if finding.action:
            say(f"  To do: {finding.action}")
        keys = [ref.removeprefix("field:") for ref in finding.evidence if ref.startswith("field:")]
        if keys:
            say((f"  Keys: {', '.join(keys)}", Tone.MUTED))
