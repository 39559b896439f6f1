"""Which pages a project has, how each stands, and on which page a reference is."""

from importlib import import_module

from workbench.actions.acceptance import final_exports
from workbench.document.tone import Tone
from workbench.gui.context import Context, ProjectContext
from workbench.gui.pages.page import Page
from workbench.methods.registry import METHODS
from workbench.model.evidence.batch import FileRole
from workbench.model.evidence.reconciliation import DifferenceKind
from workbench.report.plan.build import has_plan
from workbench.report.words import SEVERITY_TONES
from workbench.rules.finding import Severity, Topic
from workbench.rules.sprint.sprint import Sprint
from workbench.storage.closed_project import is_closed

_ONLY_FOR_WORKFLOWS = (
    Topic.WORKFLOW,
    Topic.COVERAGE,
    Topic.CASES,
    Topic.FAULTS,
    Topic.RECONCILIATION,
)
_SILENT = (DifferenceKind.MISSING, DifferenceKind.DUPLICATED, DifferenceKind.DIFFERENT)
_BY_KIND = {
    "run": Topic.CASES,
    "case": Topic.CASES,
    "exception": Topic.CASES,
    "step": Topic.COVERAGE,
    "fault": Topic.FAULTS,
    "bundle": Topic.IDENTIFICATION,
    "problem": Topic.IDENTIFICATION,
    "file": Topic.IDENTIFICATION,
}
_BY_KEY = {
    "workflow.bundle": Topic.IDENTIFICATION,
    "problems": Topic.IDENTIFICATION,
    "attachments": Topic.IDENTIFICATION,
    "steps": Topic.WORKFLOW,
    "runs": Topic.CASES,
    "splits": Topic.CASES,
    "exceptions": Topic.CASES,
    "waivers": Topic.FAULTS,
    "explanations": Topic.RECONCILIATION,
    "sign_off": Topic.DECISION,
    "decision.change_reason": Topic.COMPARE,
    "retention": Topic.SCRUB,
    "branding": Topic.REPORT,
    "exhibits": Topic.REPORT,
    **{topic.value: topic for topic in Topic},
    "cases": Topic.PLAN,
    "decision.independent_sample": Topic.PLAN,
}


def topics_of(context: Context) -> list[Topic]:
    assessment = context.assessment
    unused = {m.topic for m in METHODS} - {method.topic for method, _ in assessment.annexes}
    if not assessment.sprint.is_workflow:
        unused |= set(_ONLY_FOR_WORKFLOWS) - {finding.topic for finding in assessment.findings}
    if not has_plan(assessment.sprint):
        unused.add(Topic.PLAN)
    if isinstance(context, ProjectContext):
        unused.add(Topic.VERIFICATION)
    if not isinstance(context, ProjectContext) or is_closed(context.session.folder.path):
        unused |= {Topic.SCRUB, Topic.REPORT}
    is_raised = any(finding.topic is Topic.COMPARE for finding in assessment.findings)
    if not (assessment.facts.history.earlier or context.compared or is_raised):
        unused.add(Topic.COMPARE)
    return [topic for topic in Topic if topic not in unused]


def make_page(topic: Topic, context: Context) -> Page:
    """Make a topic's page: the class <Topic>Page in the module of its name, loaded on first use."""
    is_method = topic in {method.topic for method in METHODS}
    name = f"methods.{topic.value}.page" if is_method else f"gui.pages.{topic.value}"
    module = import_module(f"workbench.{name}")
    if hasattr(module, "__path__"):
        module = import_module(f"workbench.{name}.page")
    page: Page = getattr(module, f"{topic.value.capitalize()}Page")(context, topic.label)
    return page


def topic_of_key(key: str) -> Topic | None:
    parts = key.split(".")
    return _BY_KEY.get(".".join(parts[:2])) or _BY_KEY.get(parts[0])


def topic_of_ref(ref: str) -> Topic | None:
    kind, _, name = ref.partition(":")
    return topic_of_key(name) if kind == "field" else _BY_KIND.get(kind)


def status_of(topic: Topic, context: Context) -> tuple[Tone, str]:
    """Return the most severe open finding of a page, as a tone and in words."""
    assessment = context.assessment
    if topic is Topic.VERIFICATION:
        override = context.status_override
        return (Tone.BAD, override[0]) if override else (Tone.GOOD, "It verifies")
    if topic is Topic.PLAN:
        is_frozen = assessment.facts.history.frozen is not None
        return (Tone.GOOD, "Frozen") if is_frozen else (Tone.MUTED, "Not frozen")
    if topic is Topic.SCRUB:
        return Tone.PLAIN, "Optional: names are masked without it, but read what leaves"
    if topic is Topic.RECONCILIATION and _has_wrong_records(assessment.sprint):
        return Tone.BAD, "The system of record contradicts reported successes"
    own = [f for f in assessment.findings if f.topic is topic and f.severity is not Severity.NOTE]
    if own:
        return SEVERITY_TONES[own[0].severity], f"{own[0].severity.label}: {own[0].title}"
    if topic is Topic.DECISION and assessment.rule_changes:
        return Tone.WARN, "Today's rules differ from those that were signed under"
    if topic in (Topic.DECISION, Topic.REPORT) and assessment.is_draft:
        return Tone.MUTED, "Not signed off"
    if topic is Topic.REPORT and not _is_exported(context):
        return Tone.MUTED, "Not exported yet"
    if topic is Topic.COVERAGE and not assessment.sprint.steps:
        return Tone.MUTED, "No steps yet"
    if topic is Topic.RECONCILIATION and not assessment.sprint.run_results.reconciled.standing:
        if assessment.facts.evidence.kept_as(FileRole.RECORDS):
            return Tone.INFO, "An export of the system of record waits to be reconciled"
        return Tone.MUTED, "Not reconciled"
    return Tone.GOOD, "Nothing open"


def _is_exported(context: Context) -> bool:
    """Whether the project as it now stands has been exported. An opened pack has."""
    return not isinstance(context, ProjectContext) or any(
        entry.get("assessed") == context.assessment.inputs_digest
        for entry in final_exports(context.session)
    )


def _has_wrong_records(sprint: Sprint) -> bool:
    """Their blocker belongs to the trials, yet this step must not look done beside it."""
    return any(each.kind in _SILENT for each in sprint.run_results.reconciled.differences)
