"""From an assessment to the report as a document."""

from datetime import datetime
from string import ascii_uppercase

from workbench.base.formatting import day, joined, moment, shorten
from workbench.decision.assessment import Assessment
from workbench.decision.comparison import since_earlier_round
from workbench.decision.conditions import conditions_of
from workbench.decision.outline import round_number
from workbench.document.blocks import Callout, Cell, Section
from workbench.document.report import Cover, CoverList, Look, Report
from workbench.document.tone import Tone
from workbench.model.project.decision import Recommendation
from workbench.report import disclosures, figures
from workbench.report.edition import Edition
from workbench.report.sections import (
    changes,
    decision,
    identification,
    manifest,
    operations,
    trials,
    workflow,
)
from workbench.report.sections.common import stated
from workbench.rules.finding import Severity

RAW_MARK = "RAW: keep inside the customer's boundary"
_TILES_ON_PAGE_ONE = 5


def build_report(assessment: Assessment, edition: Edition) -> Report:
    project, identified = assessment.project, assessment.sprint.identified
    branding, signed = project.branding, assessment.sign_off
    name = identified["workflow_name"] or "Unnamed workflow"
    contents = {
        "Identification and provenance": identification.identification(assessment, edition),
        "Decision": decision.decision(assessment),
        "Workflow and risk inventory": workflow.inventory(assessment.sprint),
        "Coverage matrix": workflow.coverage(assessment.sprint),
        "Representative case results": trials.representative(assessment.sprint),
        "Fault campaign results": trials.fault_campaign(assessment.sprint),
        "Deployment analysis": operations.deployment(assessment.sprint),
        "Economics": operations.economics(assessment.sprint),
        "Evidence pack manifest": manifest.manifest(edition),
    }
    if comparison := since_earlier_round(assessment):
        contents[changes.TITLE] = changes.changes(comparison)
    sections = [
        Section(str(number), title, list(blocks))
        for number, (title, blocks) in enumerate(contents.items(), start=1)
    ]
    annexes = [
        Section(letter, f"Annex: {method.title}", annex.blocks())
        for letter, (method, annex) in zip(ascii_uppercase, assessment.annexes, strict=False)
    ]
    return Report(
        title=f"Qualification report: {shorten(' '.join(name.split()), 70)}",
        author=(signed.name if signed else identified["consultant"]) or branding.firm,
        created=edition.created,
        marks=marks(assessment, edition),
        look=look_of(assessment, edition),
        cover=_cover(assessment, edition, name),
        sections=[*sections, *annexes],
        can_be_countersigned=bool(signed and edition.signatory),
    )


def look_of(assessment: Assessment, edition: Edition) -> Look:
    branding = assessment.project.branding
    return Look(shorten(branding.firm, 60), branding.colour, branding.paper.label, edition.logo)


def marks(assessment: Assessment, edition: Edition) -> list[str]:
    """The warnings that are printed on every page, such as DRAFT."""
    applies = {
        "DRAFT": assessment.is_draft,
        "EXPIRED": bool(expiry_notice(assessment, edition.created)),
        "UNSIGNED WORKING COPY": edition.signatory is None,
    }
    own = [mark for mark, holds in applies.items() if holds]
    return [*own, *marks_of_content(assessment, edition)]


def marks_of_content(assessment: Assessment, edition: Edition) -> list[str]:
    """The warnings that any document of the project carries, signed off or not."""
    applies = {RAW_MARK: edition.raw, "SYNTHETIC SAMPLE": assessment.project.synthetic}
    return [mark for mark, holds in applies.items() if holds]


def expiry_notice(assessment: Assessment, written: datetime) -> str:
    """Say that the decision had expired when the report was written. Empty if it had not."""
    expires = assessment.project.decision.expires
    if assessment.is_draft or expires is None or expires >= written.astimezone().date():
        return ""
    return f"This decision expired on {day(expires)}, before this report was written."


def _cover(assessment: Assessment, edition: Edition, name: str) -> Cover:
    identified, verdict = assessment.sprint.identified, decision.verdict(assessment)
    if expired := expiry_notice(assessment, edition.created):
        tone = Tone.WARN if verdict.tone is Tone.GOOD else verdict.tone
        verdict = Callout(tone, f"{verdict.title} (expired)", f"{expired} It allows nothing now.")
    version = shorten(identified["application_version"], 40)
    application = joined(identified["application"], version, by=" ")
    customer = f"for {identified['customer']}" if identified["customer"] else ""
    number = f"round {round_number(assessment)}" if assessment.facts.history.earlier else ""
    return Cover(
        workflow=name,
        subtitle=joined(identified["workflow_version"], application, customer, number, by=" · "),
        verdict=verdict.title,
        tone=verdict.tone,
        verdict_detail=verdict.text,
        summary="" if assessment.is_draft else assessment.project.decision.summary,
        tiles=figures.keep_adverse_tiles(figures.deciding_tiles(assessment), _TILES_ON_PAGE_ONE),
        boundary=stated(assessment.project.decision.boundary).text,
        lists=[digest for digest in _lists(assessment) if digest.items],
        signer=_signer(assessment, edition),
    )


def _lists(assessment: Assessment) -> list[CoverList]:
    def findings(severity: Severity) -> list[Cell]:
        return [Cell(f"{f.title}. {f.message}") for f in assessment.of_severity(severity)]

    signed = assessment.sign_off
    limits = CoverList("Limitations", [Cell(text) for text in decision.limitations(assessment)])
    lines = [Cell(line) for line in disclosures.disclosure_lines(assessment)]
    disclosed = CoverList("Behind the figures", lines, is_whole=True)
    if signed is None:
        blockers = CoverList("Blockers", findings(Severity.BLOCKER))
        return [blockers, CoverList("Still open", findings(Severity.GAP)), disclosed, limits]
    if signed.recommendation is Recommendation.NO_GO:
        own = [Cell(signed.reason)] if signed.reason else []
        found = findings(Severity.BLOCKER) or findings(Severity.GAP)
        return [CoverList("Why", own + found), disclosed, limits]
    conditions = []
    for condition in conditions_of(assessment):
        due = f"{shorten(condition.owner, 50)}, by {day(condition.due)}" if condition.due else ""
        conditions.append(Cell(f"{condition.title}: {condition.action}", detail=due))
    return [CoverList("Conditions", conditions or [Cell("None.")]), disclosed, limits]


def _signer(assessment: Assessment, edition: Edition) -> list[tuple[str, Cell]]:
    signed, signatory = assessment.sign_off, edition.signatory
    who = Cell("Not signed off")
    if signed:
        who = Cell(f"{joined(signed.name, signed.role)}, {moment(signed.at)}")
    rows = [("Signed off by", who)]
    if signatory:
        rows.append(("Signed with", Cell(manifest.key_text(signatory))))
        rows.append(("Certificate SHA-256", Cell(signatory.fingerprint, mono=True)))
        rows.append(("Manifest SHA-256", Cell(edition.manifest_sha256, mono=True)))
    return rows
