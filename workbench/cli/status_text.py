"""The assessment as a person reads it in a terminal."""

from workbench.cli.console import say
from workbench.cli.status_commands import example_for
from workbench.decision.assessment import Assessment
from workbench.decision.conditions import conditions_of
from workbench.decision.finding_leads import leads_to
from workbench.document.tone import Tone
from workbench.report import disclosures, figures
from workbench.report.stage_words import stage_allowed, stage_line
from workbench.report.words import (
    RECOMMENDATION_TONES,
    RULES_DIFFER,
    SEVERITY_TONES,
    identity_summary,
    observed_text,
    sign_off_line,
)


def print_status(assessment: Assessment) -> None:
    sprint, recommendation = assessment.sprint, assessment.recommendation
    name = sprint.identified["workflow_name"] or "Unnamed workflow"
    if changes := assessment.rule_changes:
        say((f"EARLIER RULES: {RULES_DIFFER}", Tone.WARN))
        for difference in changes.differences:
            say(("Difference: ", Tone.WARN), difference)
    say((name, Tone.PLAIN), " (synthetic sample)" if assessment.project.synthetic else "")
    say("Recommendation: ", (recommendation.label, RECOMMENDATION_TONES[recommendation]))
    if stage_allowed(assessment):
        say(f"Stage: {assessment.project.decision.stage}. {stage_line(assessment.project)}")
    say(sign_off_line(assessment))
    say()
    # These two lines are worked out under today's rules, so they are no part of a signed result.
    if sprint.steps and not changes:
        say(f"  {'Steps':<28}{len(sprint.steps)}; {identity_summary(sprint.steps)}")
    counted = sprint.tally.counted
    if (counted or sprint.is_workflow) and not changes:
        say(f"  {'Trials':<28}{len(counted):,}", f"; {observed_text(counted)}" if counted else "")
    for tile in figures.deciding_tiles(assessment):
        say(f"  {tile.label:<28}{tile.value}", (f"  {tile.detail}", Tone.MUTED))
    _print_disclosures(assessment)

    unowned = {c.key[-1] for c in conditions_of(assessment) if not c.is_owned}
    for finding in assessment.findings:
        say()
        label = (f"{finding.severity.label}: ", SEVERITY_TONES[finding.severity])
        say(label, finding.title, (f"  [{finding.code}]", Tone.MUTED))
        say(f"  {finding.message}")
        if finding.action:
            say(f"  To do: {finding.action}")
        keys = [ref.removeprefix("field:") for ref in leads_to(finding) if ref.startswith("field:")]
        if finding.code in unowned:
            keys += (f"decision.owners.{finding.code}.{part}" for part in ("owner", "due"))
        if keys:
            say((f"  Keys: {', '.join(keys)}", Tone.MUTED))
        if example := example_for(finding):
            say((f"  For example: {example}", Tone.MUTED))


def _print_disclosures(assessment: Assessment) -> None:
    if lines := disclosures.disclosure_lines(assessment):
        say()
        say("\n".join(lines))
    if rulings := disclosures.ruling_lines(assessment):
        say()
        say(("Rulings made after results were in:", Tone.PLAIN))
        for ruling in rulings:
            say(f"  {ruling}")
