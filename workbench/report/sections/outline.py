"""The outline's nine sections, in its order."""

from workbench.decision.assessment import Assessment
from workbench.document.blocks import Paragraph, Section
from workbench.report.edition import Edition
from workbench.report.sections import (
    decision,
    identification,
    manifest,
    methods,
    operations,
    trials,
    workflow,
)

COUNT = 9


def outline_sections(assessment: Assessment, edition: Edition) -> list[Section]:
    sprint = assessment.sprint
    contents = {
        "Identification and provenance": identification.identification(assessment, edition),
        "Decision": decision.decision(assessment, edition),
        "Workflow and risk inventory": workflow.inventory(sprint),
        "Coverage matrix": workflow.coverage(sprint),
        "Representative case results": trials.representative(sprint, edition),
        "Fault campaign results": trials.fault_campaign(sprint, edition),
        "Deployment analysis": operations.deployment(sprint),
        "Economics": operations.economics(sprint),
        "Evidence pack manifest": manifest.manifest(edition),
    }
    sections = [
        Section(str(number), title, list(blocks))
        for number, (title, blocks) in enumerate(contents.items(), start=1)
    ]
    if sprint.is_workflow:
        return sections
    if not (sprint.steps or sprint.cases or sprint.trials or sprint.faults):
        line = (
            "Not applicable to an assistant: the coverage matrix, the fault campaign and record "
            f"checks. {trials.assistants_cases(sprint)}"
        )
        sections[3:6] = [Section("4-6", "Coverage, cases and faults", [Paragraph(line)])]
    if assessment.annexes:
        sections.insert(0, Section("", methods.TITLE, [methods.overview(assessment)]))
    return sections
