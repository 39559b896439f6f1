"""Comparing any two projects or packs."""

from dataclasses import dataclass
from pathlib import Path

from workbench.actions.acceptance import final_exports
from workbench.actions.session import Session
from workbench.actions.signed_results import expired_on
from workbench.base.errors import Refusal
from workbench.base.formatting import day, listing
from workbench.base.progress import Progress
from workbench.decision.assessment import Assessment
from workbench.decision.comparison import Comparison, compare
from workbench.decision.outline import outline_of, without_hidden
from workbench.model.project.decision import SignOff
from workbench.model.project.project import Project
from workbench.model.project.rounds import EarlierRound, Outline
from workbench.pack.opened import looks_like_pack
from workbench.pack.verification import Verification
from workbench.storage import closed_project
from workbench.storage.project_folder import is_project

RAW_NOTICE = "RAW: this comparison is not scrubbed. Keep it inside the customer's boundary."


class NotVerified(Refusal):
    """A pack failed its checks, so nothing that it says is compared."""


@dataclass(frozen=True)
class Side:
    """What a comparison needs of a project or a pack. It holds no run, and so is small."""

    name: str
    whole: Outline
    project: Project
    earlier: EarlierRound | None
    voided: SignOff | None
    """Its sign-off, if it has changed since."""
    scrubbed: bool
    cautions: tuple[str, ...]

    def outline(self, *, for_outside: bool = True) -> Outline:
        return without_hidden(self.whole) if self.scrubbed and for_outside else self.whole


def _side(
    path: Path, assessment: Assessment, scrubbed: bool, report_sha256: str, cautions: list[str]
) -> Side:
    project = assessment.project
    return Side(
        path.resolve().name,
        outline_of(assessment, report_sha256),
        project,
        assessment.facts.history.earlier,
        project.sign_off if assessment.sign_off_is_void else None,
        scrubbed,
        tuple(cautions),
    )


@dataclass(frozen=True)
class ComparisonResult:
    comparison: Comparison
    cautions: list[str]
    raw: bool
    """Either side is a project with its evidence, or a raw pack."""


def report_hash(session: Session, assessment: Assessment) -> str:
    """Find the hash of the newest report that was exported of this very sign-off."""
    if assessment.is_draft:
        return ""
    for entry in final_exports(session):
        is_same = entry.get("recommendation") == assessment.recommendation
        if is_same and assessment.is_covered_by(entry.get("assessed")):
            return str(entry.get("report_sha256"))
    return ""


def project_side(session: Session) -> Side:
    path, assessment = session.folder.path, session.assessment
    cautions = []
    if assessment.is_draft:
        cautions.append("DRAFT: it is not signed off.")
    if ended := expired_on(assessment):
        cautions.append(f"EXPIRED: the qualification ended on {day(ended)}.")
    if changes := assessment.rule_changes:
        cautions.append(f"EARLIER RULES: it is compared as signed. {changes.differences[0]}")
    report = report_hash(session, assessment)
    return _side(path, assessment, closed_project.is_closed(path), report, cautions)


def pack_side(path: Path, result: Verification) -> Side:
    if not result.passed:
        raise NotVerified(
            f"{path} does not verify, so it is not compared. {' '.join(result.problems[:3])}"
        )
    if result.about is None or result.assessment is None:
        raise Refusal(f"{path} holds no facts to compare. Give the whole pack.")
    scrubbed, cautions = not result.about.raw, list(result.cautions())
    return _side(path, result.assessment, scrubbed, result.report_sha256, cautions)


def read_side(path: Path, progress: Progress) -> Side:
    """Read a project, or verify and read a pack. Nothing is written."""
    if not path.exists():
        raise Refusal(f"{path} does not exist.")
    if is_project(path):
        with Session.open(path, write=False) as session:
            return project_side(session)
    if not (looks_like_pack(path) or path.suffix.lower() in (".zip", ".pdf")):
        raise Refusal(f"{path} is neither a project nor an evidence pack.")
    from workbench.pack.verify import verify

    return pack_side(path, verify(path, (), progress))


def comes_after(side: Side, other: Side) -> bool:
    """Whether `side` is the later: by round where one follows from the other, and else by date."""
    if side.earlier and side.earlier.outline.project == other.project.id:
        return True
    if other.earlier and other.earlier.outline.project == side.project.id:
        return False
    return side.project.as_of >= other.project.as_of


def compare_sides(old: Side, new: Side) -> ComparisonResult:
    cautions = [f"{side.name}: {caution}" for side in (old, new) for caution in side.cautions]
    before, after = old.outline(), new.outline()
    earlier, voided = new.earlier, old.voided
    remembered = earlier.outline if earlier and not earlier.outline.scrubbed else None
    if (
        voided
        and remembered
        and (remembered.project, remembered.signed_at) == (before.project, voided.at)
    ):
        before, after = remembered, new.outline(for_outside=False)
        cautions.append(
            f"{old.name} has changed since its sign-off. It is compared as it was signed, "
            f"from the record in {new.name}."
        )
    elif (old.scrubbed or new.scrubbed) and remembered and _is_same_round(remembered, before):
        # The newer one holds the older under its own placeholders, so every name matches.
        report = {"report_sha256": before.report_sha256 or remembered.report_sha256}
        before, after = remembered.model_copy(update=report), new.outline(for_outside=False)
        cautions.append(
            f"Steps and cases are taken from what {new.name} records of both rounds. Its record "
            f"of the earlier one agrees with the totals and findings in {old.name}."
        )
    if unlike := _unlike(old.project, new.project):
        cautions.append(f"These differ in {unlike}, and may not be of one workflow.")
    return ComparisonResult(compare(before, after), cautions, not (old.scrubbed and new.scrubbed))


def _is_same_round(remembered: Outline, given: Outline) -> bool:
    """Whether two outlines agree in everything that scrubbing leaves as it is."""

    def marks(outline: Outline) -> tuple[object, ...]:
        return (
            outline.project,
            outline.signed_at,
            outline.recommendation,
            outline.subject.contract,
            [figure for figure in outline.figures if figure.name.startswith("sprint.")],
            {finding.code for finding in (*outline.blockers, *outline.conditions)},
        )

    return marks(remembered) == marks(given)


def _unlike(old: Project, new: Project) -> str:
    apart = {
        "kind": old.kind is not new.kind,
        "customer": old.identification.customer != new.identification.customer,
    }
    return listing(name for name, differs in apart.items() if differs)
