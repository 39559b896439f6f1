"""The pack's index.html: one file for a reader who has only a browser."""

import heapq
from collections.abc import Iterator
from dataclasses import replace

from workbench.base.formatting import count, joined, shorten
from workbench.decision.assessment import Assessment
from workbench.document.blocks import (
    Block,
    Callout,
    Cell,
    Column,
    Paragraph,
    Section,
    Table,
)
from workbench.document.capping import capped_table
from workbench.document.report import Report
from workbench.document.tone import Tone
from workbench.report import exhibits, words
from workbench.report.edition import Edition
from workbench.report.fonts import without_controls
from workbench.report.html import SingleFile
from workbench.rules.trials.trial import RunStatus, Trial

MOST_TRIALS = 500
_MOST_FINDINGS = 200
_LONGEST_NAME = 120
CANNOT_VOUCH = Callout(
    Tone.INFO,
    "A pack cannot vouch for itself",
    "This page checks nothing, and whoever changed the pack could have changed this page too. "
    "Before you rely on it, follow VERIFY.txt, and get the signer's fingerprint from the "
    "consultant by another way than this pack.",
)
_FILES = {
    "report.pdf": "The whole report, signed",
    "summary.pdf": "Its summary in two pages, signed",
    "VERIFY.txt": "How to check this pack, on Linux, macOS or Windows",
    "data/trials.csv": "Every run, one to a row",
    "data/coverage-matrix.csv": "Every step, with its checks",
    "data/assessment.json": "The figures and findings, for a program",
    "data/files.csv": "What became of each imported file",
}


def index_page(report: Report, assessment: Assessment, edition: Edition) -> bytes:
    parts = {
        "Findings": _findings(assessment, edition),
        exhibits.TITLE: exhibits.exhibits(assessment, edition),
        "Trials": _trials(assessment, edition),
    }
    sections = [Section(title.lower(), title, list(blocks)) for title, blocks in parts.items()]
    shown = replace(
        report,
        look=replace(report.look, logo=b""),
        sections=[section for section in sections if section.blocks],
    )
    shown = without_controls(shown)
    page = SingleFile(shown).fill("index.html", report=shown, caution=CANNOT_VOUCH, files=_FILES)
    return page.encode()


def _findings(assessment: Assessment, edition: Edition) -> Iterator[Block]:
    rows = []
    for finding in assessment.findings:
        see = exhibits.see_for(finding, assessment, edition)
        told = Cell(finding.title, detail=joined(finding.message, see, by=" "))
        rows.append((words.severity_cell(finding), told))
    if not rows:
        yield Paragraph("The evidence gives no blocker, gap, condition or note.")
        return
    columns = [Column("Severity", 1.7), Column("Finding", 8)]
    yield capped_table(columns, rows, _MOST_FINDINGS, "data/assessment.json")


def _trials(assessment: Assessment, edition: Edition) -> Iterator[Block]:
    trials = assessment.sprint.trials
    if not trials:
        return
    shown = heapq.nsmallest(MOST_TRIALS, trials, key=lambda t: (not t.is_adverse, t.concern))
    lead = f"{count(len(trials), 'run')}, with any that went wrong first."
    if left_out := len(trials) - len(shown):
        adverse = sum(t.is_adverse for t in trials) - sum(t.is_adverse for t in shown)
        lead += (
            f" The first {len(shown):,} are shown. The other {left_out:,}, of which "
            f"{f'{adverse:,}' if adverse else 'none'} went wrong, are in data/trials.csv."
        )
    yield Paragraph(lead)
    columns = [
        Column("Run", 1.7),
        Column("Case", 2.4),
        Column("Outcome", 2.3),
        Column("Record", 1.3),
        Column("Notes", 3.6),
    ]
    yield Table(columns, [_row(trial, edition) for trial in shown])


def _row(trial: Trial, edition: Edition) -> list[Cell | str]:
    counted = trial.status is RunStatus.COUNTED
    standing = "" if counted else f"Not counted: {trial.status.label.lower()}"
    return [
        Cell(trial.id, detail=shorten(trial.run.reference, _LONGEST_NAME)),
        Cell(shorten(trial.case_id, _LONGEST_NAME) or words.NONE, detail=standing),
        words.outcome_cell(trial),
        words.record_cell(trial),
        joined(words.stop_text(trial), edition.see([f"run:{trial.id}"]), by=". "),
    ]
