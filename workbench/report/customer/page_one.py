"""Page one: what may happen next, why, what could go wrong, and who does what by when."""

from dataclasses import replace

from workbench.base.formatting import count, joined, moment, percent
from workbench.decision.assessment import Assessment
from workbench.decision.conditions import conditions_of
from workbench.decision.outline import round_number
from workbench.document.blocks import Cell
from workbench.document.report import Cover, CoverList, Role, one_line
from workbench.model.project.decision import Recommendation
from workbench.report import disclosures
from workbench.report.customer import affected, costs
from workbench.report.customer.next_steps import next_steps
from workbench.report.customer.tiles import customer_tiles
from workbench.report.customer.verdict import expiry_notice, limitations, subject, verdict
from workbench.report.customer.wording import gravest_first, wording_of
from workbench.report.edition import Edition
from workbench.report.sections.manifest import key_text
from workbench.rules.finding import Finding, Severity
from workbench.stats.proportions import zero_failure_bound

_MOST_RECORDS = 3
_LONGEST_OWNER = 50


def page_one(assessment: Assessment, edition: Edition) -> Cover:
    identified, decision = assessment.sprint.identified, assessment.project.decision
    said = verdict(assessment, edition.created)
    is_go = not assessment.is_draft and assessment.recommendation is not Recommendation.NO_GO
    reasons = _reasons(assessment)
    lists = [
        reasons,
        _wrong_records(assessment, edition),
        _risks(assessment, edition),
        _steps(assessment, edition, [item.text for item in reasons.items[:1]]),
        CoverList(
            "How far to trust this",
            [Cell(line) for line in disclosures.disclosure_lines(assessment)],
            is_whole=True,
            role=Role.CAVEATS,
        ),
        CoverList("Limitations", [Cell(t) for t in limitations(assessment)], role=Role.CAVEATS),
    ]
    return Cover(
        workflow=identified["workflow_name"] or "Unnamed workflow",
        subtitle=_subtitle(assessment),
        verdict=said.title,
        tone=said.tone,
        verdict_detail=said.text,
        summary="" if assessment.is_draft else decision.summary,
        tiles=customer_tiles(assessment),
        boundary=decision.boundary.strip(),
        boundary_label="Only for" if is_go else "What we assessed",
        lists=[each for each in lists if each.items],
        signer=_signer(assessment, edition),
    )


def _subtitle(assessment: Assessment) -> str:
    """Each part is shortened by itself, so that a long name does not push out the version."""

    def given(name: str, most: int) -> str:
        return one_line(assessment.sprint.identified[name], most)

    customer, version = given("customer", 65), given("workflow_version", 30)
    return joined(
        f"For {customer}" if customer else "",
        joined(given("application", 50), given("application_version", 40), by=" "),
        f"{subject(assessment).capitalize()} version: {version}" if version else "",
        f"Round {round_number(assessment)}" if assessment.facts.history.earlier else "",
        by=" · ",
    )


def _deciding(assessment: Assessment) -> list[Finding]:
    """List the findings that give the result: those of the gravest severity."""
    severities = (Severity.BLOCKER, Severity.GAP, Severity.CONDITION)
    return gravest_first(next(filter(None, map(assessment.of_severity, severities)), []))


def _reasons(assessment: Assessment) -> CoverList:
    signed, decision = assessment.sign_off, assessment.project.decision
    findings = _deciding(assessment)
    if signed is None:
        findings = gravest_first(f for f in assessment.findings if f.severity is not Severity.NOTE)
    lines = [signed.reason] if signed and signed.reason else []
    for finding in findings:
        if finding.code == "consultant-ground":
            lines += (ground for ground in decision.grounds if ground.strip())
        else:
            lines.append(wording_of(finding).says)
    if signed and signed.recommendation is not Recommendation.NO_GO:
        # The conditions follow, each with what must be done about it.
        nothing = f"The tests found nothing that rules the {subject(assessment)} out."
        lines = [] if decision.summary.strip() else [nothing]
    title = "Why" if signed else "Found so far"
    return CoverList(title, [Cell(line) for line in dict.fromkeys(lines)], role=Role.REASONS)


def _wrong_records(assessment: Assessment, edition: Edition) -> CoverList:
    wrong = affected.wrong_records_in(assessment.findings, assessment.sprint)
    lines = affected.item_lines(wrong, _MOST_RECORDS, edition.items, raw=edition.raw)
    title = f"{count(wrong.wrong_records, 'wrong record')} in the tests"
    if edition.raw and (stake := costs.whole_stake(wrong, assessment.sprint)):
        title += f", with {stake} at stake"
    cells = [Cell(one_line(line, 150)) for line in lines]
    return CoverList(title, cells, is_whole=True, role=Role.RECORDS)


def main_risk(assessment: Assessment) -> str:
    """Draft what could go wrong, from the gravest finding or else from what is left unproved."""
    tally, findings = assessment.sprint.tally, _deciding(assessment)
    if findings and findings[0].severity is Severity.GAP:
        return "Too little has been shown to say how often it goes wrong, or how badly."
    if findings:
        return wording_of(findings[0]).risk or wording_of(findings[0]).says
    if not tally.checked_cases:
        return "It can still give a wrong result that nobody notices. No test can rule that out."
    could = "A wrong record could still go unnoticed. We found none"
    if assessment.project.decision.independent_sample:
        bound = percent(zero_failure_bound(tally.checked_cases))
        return f"{could} in a random sample, so the rate is likely to be under {bound}."
    return f"{could}, but the cases were not a random sample, so they cannot show how rare it is."


def _risks(assessment: Assessment, edition: Edition) -> CoverList:
    sprint = assessment.sprint
    risk = assessment.project.decision.main_risk.strip() or main_risk(assessment)
    stake = costs.total_stake_line(sprint) if edition.raw else ""
    cost = costs.error_cost_line(sprint, follows_stake=bool(stake))
    lines = [Cell(risk), Cell(joined(stake, cost, by=" "))]
    return CoverList("What could go wrong, and the cost", lines, role=Role.RISKS)


def _steps(assessment: Assessment, edition: Edition, leading: list[str]) -> CoverList:
    """Put each finding before its action, but for the `leading` reason, which is never cut."""
    steps = next_steps(assessment, expired=bool(expiry_notice(assessment, edition.created)))
    rows, title = [], "Who does what, by when"
    conditions = sum(bool(s.finding and s.finding.severity is Severity.CONDITION) for s in steps)
    # They come first. Two that share an action would leave the numbers short of the verdict's.
    is_numbered = not assessment.is_draft and 0 < conditions == len(conditions_of(assessment))
    if is_numbered:
        title = f"{title} (conditions are numbered)"
    for number, step in enumerate(steps, start=1):
        owner = one_line(step.owner, _LONGEST_OWNER)
        who = replace(step, owner=owner).who_and_when
        text = joined("" if step.context in leading else step.context, step.text, by=" ")
        if is_numbered and number <= conditions:
            text = f"{number}. {text}"
        rows.append(Cell(text, detail=who or "No owner yet"))
    return CoverList(title, rows, role=Role.STEPS)


def _signer(assessment: Assessment, edition: Edition) -> list[tuple[str, Cell]]:
    signed, signatory = assessment.sign_off, edition.signatory
    who = Cell("Not signed off")
    if signed:
        who = Cell(f"{joined(signed.name, signed.role)}, {moment(signed.at)}")
    rows = [("Signed off by", who)]
    if signatory:
        rows.append(("Signed with", Cell(key_text(signatory))))
        rows.append(("Certificate SHA-256", Cell(signatory.fingerprint, mono=True)))
        rows.append(("Manifest SHA-256", Cell(edition.manifest_sha256, mono=True)))
    return rows
