"""Working files beside the pack. Each comes in the same two editions."""

import io
from dataclasses import dataclass, replace
from pathlib import Path

from workbench.actions.exporting.exhibits import make_exhibits
from workbench.actions.exporting.item_names import item_names
from workbench.actions.exporting.naming import stem_of
from workbench.actions.exporting.scrubbed_copy import (
    logo_of,
    masking_warnings,
    refuse_if_closed,
    scrubbed_copy,
)
from workbench.actions.session import Session
from workbench.actions.signed_results import refuse_if_rules_changed
from workbench.base import clock
from workbench.base.csvio import to_csv
from workbench.base.errors import Refusal, refusing_os_errors
from workbench.base.file_names import InFolder
from workbench.base.formatting import Labelled
from workbench.base.progress import Progress
from workbench.base.staging import write_staged
from workbench.decision.assessment import Assessment
from workbench.document.report import Report
from workbench.document.text import all_text
from workbench.report.build import build_report, marks
from workbench.report.csv_tables import coverage_sheet
from workbench.report.edition import Edition, edition_line
from workbench.report.fonts import describe_unprintable, unprintable_in, with_code_points
from workbench.report.pdf import PdfJob, render_pdf
from workbench.report.plan.build import build_plan, has_plan
from workbench.scrub.keyring_values import KeyringValues
from workbench.scrub.scan import Scanner
from workbench.vault import secrets


class OutputKind(Labelled):
    DOCX = "docx", "Working copy of the report"
    COVERAGE_CSV = "coverage-csv", "Coverage matrix as CSV"
    COVERAGE_XLSX = "coverage-xlsx", "Coverage matrix as a workbook"
    ECONOMICS_XLSX = "economics-xlsx", "Economics as a workbook"
    PLAN = "plan", "Test plan as PDF, for the customer to agree"

    @property
    def suffix(self) -> str:
        return ".pdf" if self is OutputKind.PLAN else "." + self.value.rpartition("-")[2]

    @property
    def in_name(self) -> str:
        own = {OutputKind.DOCX: "report", OutputKind.PLAN: "test-plan"}
        return own.get(self) or self.value.partition("-")[0]


@dataclass(frozen=True)
class WrittenFile:
    path: Path
    warnings: list[str]


def write_output(
    session: Session,
    kind: OutputKind,
    out: Path | InFolder,
    raw: bool = False,
    progress: Progress | None = None,
    *,
    overwrite: bool = False,
) -> WrittenFile:
    """It takes time, changes nothing in the project, and may run on a worker thread."""
    progress, kind = progress or Progress(), OutputKind(kind)
    assessment, folder = session.assessment, session.folder
    refuse_if_closed(session)
    refuse_if_rules_changed(assessment)
    if kind is OutputKind.PLAN and not has_plan(assessment.sprint):
        raise Refusal("This assistant has no cases to plan. Each method has its own targets.")
    if isinstance(out, Path):
        _refuse_unless_free(session, kind, out, overwrite)
    values, scanner, warnings = secrets.all_values(), None, []
    edition = Edition(clock.now(), raw, logo=logo_of(assessment, folder.store, raw=raw))
    if not raw:
        journal, files = list(folder.journal.entries), folder.files()
        scrubbed = scrubbed_copy(assessment, journal, files, folder.store, values, progress)
        assessment, warnings = scrubbed.assessment, masking_warnings(scrubbed)
        scanner = Scanner(scrubbed.rules)

    if isinstance(out, InFolder):
        out = out.named(stem_of(assessment, raw=raw, what=kind.in_name))
    progress.report(f"Writing {out.name}")
    report = None
    if kind is OutputKind.DOCX:
        shown = None if raw else assessment
        exhibits, unreadable = make_exhibits(session.assessment, shown, folder.store, progress)
        items = item_names(assessment, folder.store) if raw else {}
        report = build_report(assessment, replace(edition, exhibits=exhibits, items=items))
        warnings += unreadable
    if kind is OutputKind.PLAN:
        plan = build_plan(assessment, edition)
        # Layout breaks lines and compresses them, so the text is checked before it too.
        if scanner:
            for text in all_text(plan):
                scanner.text("The plan", text)
        else:
            KeyringValues(values).refuse_if_in_text("The plan", "\n".join(all_text(plan)))
        if unprintable := unprintable_in(plan):
            warnings.append(describe_unprintable(unprintable))
        job = PdfJob(with_code_points(plan, unprintable), {}, session.project.branding.templates)
        content = render_pdf(job, progress)
    else:
        content = _content(kind, assessment, edition, report)
    if scanner:
        if report:
            scanner.report(report)
        scanner.file(f"output{kind.suffix}", io.BytesIO(content))
        scanner.text("The file's name", out.name)
        scanner.refuse_on_hits()
    else:
        KeyringValues(values).refuse_if_in("The file", io.BytesIO(content))
    progress.check()
    _refuse_unless_free(session, kind, out, overwrite)
    with refusing_os_errors(f"write {out}"):
        out.parent.mkdir(parents=True, exist_ok=True)
        write_staged(out, content)
    return WrittenFile(out, warnings)


def _refuse_unless_free(session: Session, kind: OutputKind, out: Path, overwrite: bool) -> None:
    if out.suffix.lower() != kind.suffix:
        raise Refusal(f"{out}: the name of this file must end in {kind.suffix}.")
    with refusing_os_errors(f"write {out}"):
        if out.resolve().is_relative_to(session.folder.store.root.resolve()):
            raise Refusal(f"{out} lies in the project's evidence store. Choose another place.")
        if (out.exists() or out.is_symlink()) and not overwrite:
            raise Refusal(f"{out} already exists. Choose a new name, or ask to overwrite it.")


def _content(
    kind: OutputKind, assessment: Assessment, edition: Edition, report: Report | None
) -> bytes:
    sprint, marked = assessment.sprint, marks(assessment, edition)
    if edition.raw:
        marked.append(edition_line(True, sprint.identified["customer"]))
    if report:
        from workbench.report.docx.document import to_docx

        return to_docx(report)
    if kind is OutputKind.COVERAGE_CSV:
        header, *rows = coverage_sheet(sprint)
        if not edition.raw:
            return to_csv([header, *rows])
        # On every row, so that the mark survives a sort, a filter or a copy.
        return to_csv([(*header, "marks"), *((*row, "; ".join(marked)) for row in rows)])

    from workbench.report.xlsx import workbooks

    is_coverage = kind is OutputKind.COVERAGE_XLSX
    return (workbooks.coverage_workbook if is_coverage else workbooks.economics_workbook)(
        sprint, marked
    )
