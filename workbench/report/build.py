"""From an assessment to the report as a document."""

from string import ascii_uppercase

from workbench.base.formatting import day, moment, shorten
from workbench.decision.assessment import Assessment
from workbench.decision.comparison import since_earlier_round
from workbench.decision.conditions import conditions_of
from workbench.decision.outline import round_number
from workbench.document.blocks import Cell, Section
from workbench.document.report import Cover, CoverList, Look, Report
from workbench.model.project.decision import Recommendation
from workbench.report import figures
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

_TILES_ON_PAGE_ONE = 5
_SECTIONS = (
    ("Identification and provenance", identification.identification),
    ("Decision", decision.decision),
    ("Workflow and risk inventory", workflow.inventory),
    ("Coverage matrix", workflow.coverage),
    ("Representative case results", trials.representative),
    ("Fault campaign results", trials.fault_campaign),
    ("Deployment analysis", operations.deployment),
    ("Economics", operations.economics),
    ("Evidence pack manifest", manifest.manifest),
)


def build_report(assessment: Assessment, edition: Edition) -> Report:
    project, identified = assessment.project, assessment.sprint.identified
    branding, signed = project.branding, assessment.sign_off
    name = identified["workflow_name"] or "Unnamed workflow"
    sections = [
        Section(str(number), title, list(blocks(assessment, edition)))
        for number, (title, blocks) in enumerate(_SECTIONS, start=1)
    ]
    if comparison := since_earlier_round(assessment):
        blocks_of_changes = list(changes.changes(comparison))
        sections.append(Section(str(len(sections) + 1), changes.TITLE, blocks_of_changes))
    annexes = [
        Section(letter, f"Annex: {method.title}", annex.blocks())
        for letter, (method, annex) in zip(ascii_uppercase, assessment.annexes, strict=False)
    ]
    return Report(
        title=f"Qualification report: {shorten(' '.join(name.split()), 70)}",
        author=(signed.name if signed else identified["consultant"]) or branding.firm,
        created=edition.created,
        marks=marks(assessment, edition),
        look=Look(shorten(branding.firm, 60), branding.colour, branding.paper.label, edition.logo),
        cover=_cover(assessment, edition, name),
        sections=[*sections, *annexes],
    )


def marks(assessment: Assessment, edition: Edition) -> list[str]:
    """The warnings that are printed on every page, such as DRAFT."""
    applies = {
        "DRAFT": assessment.is_draft,
        "UNSIGNED WORKING COPY": edition.signatory is None,
        "RAW: keep inside the customer's boundary": edition.raw,
        "SYNTHETIC SAMPLE": assessment.project.synthetic,
    }
    return [mark for mark, holds in applies.items() if holds]


def _cover(assessment: Assessment, edition: Edition, name: str) -> Cover:
    identified, verdict = assessment.sprint.identified, decision.verdict(assessment)
    application = " ".join(
        filter(None, (identified["application"], shorten(identified["application_version"], 40)))
    )
    customer = f"for {identified['customer']}" if identified["customer"] else ""
    number = f"round {round_number(assessment)}" if assessment.facts.history.earlier else ""
    parts = (identified["workflow_version"], application, customer, number)
    return Cover(
        workflow=name,
        subtitle=" · ".join(filter(None, parts)),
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
    if signed is None:
        return [
            CoverList("Blockers", findings(Severity.BLOCKER)),
            CoverList("Still open", findings(Severity.GAP)),
            limits,
        ]
    if signed.recommendation is Recommendation.NO_GO:
        own = [Cell(signed.reason)] if signed.reason else []
        return [
            CoverList("Why", own + (findings(Severity.BLOCKER) or findings(Severity.GAP))),
            limits,
        ]
    conditions = [
        Cell(
            f"{c.title}: {c.action}",
            detail=f"{shorten(c.owner, 50)}, by {day(c.due)}" if c.due else "",
        )
        for c in conditions_of(assessment)
    ]
    return [CoverList("Conditions", conditions or [Cell("None.")]), limits]


def _signer(assessment: Assessment, edition: Edition) -> list[tuple[str, Cell]]:
    signed, signatory = assessment.sign_off, edition.signatory
    who = Cell("Not signed off")
    if signed:
        who = Cell(f"{', '.join(filter(None, (signed.name, signed.role)))}, {moment(signed.at)}")
    rows = [("Signed off by", who)]
    if signatory:
        rows.append(("Signed with", Cell(manifest.key_text(signatory))))
        rows.append(("Certificate SHA-256", Cell(signatory.fingerprint, mono=True)))
        rows.append(("Manifest SHA-256", Cell(edition.manifest_sha256, mono=True)))
    return rows
