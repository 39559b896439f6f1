"""Section 1: exactly what was qualified, and where each fact came from."""

from collections import Counter
from collections.abc import Iterator

from workbench import __version__
from workbench.base.formatting import count, day, joined, listing, moment
from workbench.decision.assessment import Assessment
from workbench.document.blocks import Block, Cell, Column, Fields, Heading, Paragraph, Table
from workbench.document.tone import Tone
from workbench.model.evidence.batch import KEPT_ROLES, Evidence
from workbench.model.evidence.run import Run
from workbench.model.evidence.table import ReplacedRun, StoredTable
from workbench.report.edition import Edition
from workbench.report.sections.common import Row, capped, stated
from workbench.report.words import NONE, SEVERITY_TONES, ruling_text
from workbench.rules.sprint.identification import LABELS, NOT_FOR_ASSISTANTS, REMOTE_ONLY
from workbench.rules.sprint.integrity import rule_for
from workbench.rules.sprint.sprint import Sprint
from workbench.rules.trials.trial import Outcome, RunStatus

_PARTS = {
    "case_id": "case",
    "fault_class": "fault class",
    "expected": "expectation",
    "reported": "outcome",
    "stop": "reason",
    "wrote": "write",
    "effects": "effect verdict",
    "bundle_digest": "bundle",
    "inputs": "input",
    "model_calls": "model calls",
    "retries": "retries",
    "latency_s": "duration",
    "started_at": "start",
    "cost": "cost",
}


def identification(assessment: Assessment, edition: Edition) -> Iterator[Block]:
    sprint = assessment.sprint
    identified = sprint.identified
    absent = () if sprint.is_workflow else NOT_FOR_ASSISTANTS
    shown = {n: identified[n] or ("Not applicable" if n in absent else "") for n in LABELS}
    rows: list[Row] = [
        (label, stated(shown[name]), identified.fields[name].source or NONE)
        for name, label in LABELS.items()
        if name not in REMOTE_ONLY or identified.is_remote or identified[name]
    ]
    yield Table([Column("Field", 3), Column("Value", 6), Column("Source", 1.6)], rows)
    if identified["environment"]:
        scope = "The evidence holds for this environment, and says nothing of any other."
        yield Paragraph(scope, small=True)

    yield Heading("Digests")
    yield Fields(list(_digests(assessment, edition)))
    if sprint.tally.counted and sprint.binding.chosen:
        yield Heading("How the trials are bound to the bundle")
        links = Counter(trial.link for trial in sprint.tally.counted)
        rows = [(link.label, f"{total:,}") for link, total in links.items()]
        yield Table([Column("Link", 8), Column("Trials", 1, numeric=True)], rows)
    yield from _other_bundles(sprint)
    yield from _imports(assessment)
    yield from _imported_tables(assessment.facts.evidence)
    yield from _kept_files(assessment.facts.evidence)


def _digests(assessment: Assessment, edition: Edition) -> Iterator[tuple[str, Cell | str]]:
    chosen = assessment.sprint.binding.chosen
    if chosen is None:
        yield "Bundle digest", Cell("No bundle has been imported", Tone.MUTED)
    else:
        bundle = chosen.bundle
        note = "SHA-256, recomputed from the bundle. Evidence does not transfer to another digest."
        yield "Bundle digest", Cell(bundle.digest, mono=True, detail=note)
        if bundle.contract != bundle.digest:
            note = "The steps and their files alone; certifying a bundle does not change it."
            yield "Contract digest", Cell(bundle.contract, mono=True, detail=note)
    if edition.manifest_sha256:
        note = "SHA-256 of manifest-sha256.txt, which lists the hash of every file in the pack."
        yield "Evidence manifest", Cell(edition.manifest_sha256, mono=True, detail=note)
    yield (
        "Assessed",
        f"As of {day(assessment.project.as_of)}, by Qualification Workbench {__version__} "
        f"under rules version {assessment.rules_version}",
    )


def _total(number: int, tone_if_any: Tone) -> Cell:
    return Cell(f"{number:,}", tone_if_any if number else Tone.PLAIN)


def _other_bundles(sprint: Sprint) -> Iterator[Block]:
    void = sprint.tally.by_status[RunStatus.VOID]
    rows = []
    for other in sprint.binding.others:
        own = [trial for trial in void if sprint.binding.belongs_to(other, trial.run)]
        silent = sum(trial.outcome is Outcome.SILENT_INCORRECT_SUCCESS for trial in own)
        name = Cell(other.bundle.setting.workflow_name, detail=other.bundle.digest[:16])
        adverse = sum(trial.is_adverse for trial in own)
        rows.append((name, f"{len(own):,}", _total(adverse, Tone.WARN), _total(silent, Tone.BAD)))
    numbers = ("Runs", "Halts, failures or harm", "Silent incorrect successes")
    columns = [Column("Bundle", 3), *(Column(title, 1.6, numeric=True) for title in numbers)]
    note = "Their runs are not evidence for the bundle under qualification."
    yield from capped(columns, rows, "assessment.json", note, "Other candidate bundles")


def _imports(assessment: Assessment) -> Iterator[Block]:
    facts = assessment.facts
    rows: list[Row] = [
        (listing(item.sources), moment(item.at), item.by, count(item.files, "file"))
        for item in facts.evidence.imports
    ]
    added = Column("Added", 1.3, numeric=True)
    columns = [Column("Source", 4), Column("When", 2.6), Column("By", 2.4), added]
    yield from capped(columns, rows, "facts.json", title="Imported evidence")

    rows = []
    for problem in facts.evidence.problems:
        rule = rule_for(problem, facts, assessment.sprint.binding)
        ruling = facts.project.problems.get(problem.id)
        status = Cell(rule.title, SEVERITY_TONES[rule.severity])
        described = Cell(problem.describe(), detail=ruling_text(ruling) if ruling else "")
        rows.append((problem.id, described, status))
    columns = [Column("Id", 1), Column("Problem", 7), Column("Standing", 2.6)]
    yield from capped(columns, rows, "facts.json", title="Problems in the evidence")


def _kept_files(evidence: Evidence) -> Iterator[Block]:
    rows: list[Row] = []
    for role in KEPT_ROLES:
        kept = evidence.kept_as(role)
        rows += [(file.id, file.path, role.label) for file in kept if not file.is_picture]
        if pictures := [file.path for file in kept if file.is_picture]:
            rows.append((NONE, listing(pictures, 3), count(len(pictures), "attached picture")))
    columns = [Column("Id", 1), Column("File", 6), Column("Kept as", 3.6)]
    note = "No trial was read from these files."
    yield from capped(columns, rows, "facts.json", note, "Other files kept as evidence")

    read = evidence.hashes_read()
    rows = [
        (
            item.path,
            item.held,
            Cell(item.fate, detail="Imported later" if item.sha256 in read else ""),
        )
        for item in evidence.unread
    ]
    columns = [Column("File", 4), Column("What it seemed to hold", 3.8), Column("Choice", 2.8)]
    note = "These were recognised, and the consultant chose not to have them counted."
    yield from capped(columns, rows, "facts.json", note, "Evidence that was not counted")


def _imported_tables(evidence: Evidence) -> Iterator[Block]:
    successors = {table.replaces: table.id for table in evidence.tables}
    columns = [Column("Id", 1), Column("File", 5.4), Column("Rows", 1.8), Column("Standing", 2.4)]
    rows = [_table_row(table, successors.get(table.id, "")) for table in evidence.tables]
    yield from capped(columns, rows, "facts.json", title="Imported tables and results")
    yield from _replaced_runs(evidence)


def _table_row(table: StoredTable, successor: str) -> Row:
    kind = f"{table.format} results" if table.format else table.kind
    name = joined(table.path, table.sheet)
    left_out = f"{count(table.left_out, 'other')} left out" if table.left_out else ""
    changes = f"{table.changed:,} changed, {table.removed:,} removed"
    correction = f"Replaces {table.replaces}: {changes}" if table.replaces else ""
    return (
        table.id,
        Cell(f"{name} ({kind})", detail=" ".join(table.notes)),
        Cell(f"{table.counted or table.size:,}", detail=left_out),
        Cell(f"Replaced by {successor}" if successor else "Counts", detail=correction),
    )


def _replaced_runs(evidence: Evidence) -> Iterator[Block]:
    if not evidence.replaced:
        return
    latest = {run.id: run for run in evidence.runs}
    rows = []
    for entry in evidence.replaced:
        was = _as_given(entry.earlier, Tone.WARN if entry.was_adverse else Tone.PLAIN)
        run = latest[entry.earlier.id]
        now = Cell("Withdrawn") if entry.withdrawn else _as_given(run, Tone.PLAIN)
        rows.append((run.id, was, now, Cell(entry.table, detail=_what_changed(entry, run))))
    columns = [Column("Run", 1), Column("Was", 3.5), Column("Is now", 3.5), Column("By", 2.6)]
    yield from capped(columns, rows, "facts.json", title="Trials that a corrected file changed")


def _what_changed(entry: ReplacedRun, now: Run) -> str:
    changed = [
        word for name, word in _PARTS.items() if getattr(now, name) != getattr(entry.earlier, name)
    ]
    parts = [f"Changed: {listing(changed)}."] if changed else []
    if entry.was_adverse:
        parts.append("The earlier result was adverse.")
    return " ".join(parts)


def _as_given(run: Run, tone: Tone) -> Cell:
    expects = run.fault_class or (f"expects {run.expected}" if run.expected else "")
    place = joined(run.case_id or NONE, f"trial {run.trial}" if run.trial else "", expects)
    return Cell(run.reported.label, tone, place)
