"""Section 1: exactly what was qualified, and where each fact came from."""

from collections import Counter
from collections.abc import Iterator

from workbench import __version__
from workbench.base.advice import without_advice
from workbench.base.formatting import count, day, joined, listing, lower_first
from workbench.decision.assessment import Assessment
from workbench.document.blocks import Block, Cell, Column, Fields, Paragraph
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
_TOGETHER = {
    "Customer and consultant": ("customer", "consultant"),
    "Workflow and version": ("workflow_name", "workflow_version"),
    "Application and version": ("application", "application_version", "release_channel"),
    "Substrate": ("substrate", "client", "transport"),
}
"""Fields that share a row."""


def identification(assessment: Assessment, edition: Edition) -> Iterator[Block]:
    sprint, evidence = assessment.sprint, assessment.facts.evidence
    yield Fields([*_setting(sprint), *_digests(assessment, edition), *_origins(assessment)])
    yield Paragraph(" ".join(_sources(sprint)), small=True)
    yield from _other_bundles(sprint)
    yield from _problems(assessment)
    yield from _imported_tables(evidence)
    yield from _kept_files(evidence)


def _applicable(sprint: Sprint) -> list[str]:
    identified = sprint.identified
    spared = {*(() if sprint.is_workflow else NOT_FOR_ASSISTANTS)}
    spared |= {*(() if identified.is_remote else REMOTE_ONLY)}
    return [name for name in LABELS if identified[name] or name not in spared]


def _setting(sprint: Sprint) -> Iterator[tuple[str, Cell | str]]:
    identified = sprint.identified
    rows: dict[str, list[str]] = {}
    for name in _applicable(sprint):
        label = next((label for label, own in _TOGETHER.items() if name in own), LABELS[name])
        rows.setdefault(label, []).append(name)
    for label, own in rows.items():
        given = joined(*(identified[name] for name in own), by=" · ")
        absent = listing(lower_first(LABELS[name]) for name in own if not identified[name])
        yield (
            label,
            Cell(given, detail=f"Not stated: {absent}") if given and absent else stated(given),
        )


def _sources(sprint: Sprint) -> Iterator[str]:
    identified = sprint.identified
    if identified["environment"]:
        yield "The evidence holds for this environment and bundle, and says nothing of any other."
    by_source: dict[str, list[str]] = {}
    for name, label in LABELS.items():
        if identified[name] and (source := identified.fields[name].source):
            by_source.setdefault(source.lower(), []).append(lower_first(label))
    for source, labels in by_source.items():
        yield f"From the {source}: {listing(labels, len(LABELS))}."
    if not sprint.is_workflow:
        absent = [lower_first(LABELS[name]) for name in LABELS if name not in _applicable(sprint)]
        yield f"Not applicable to an assistant: {listing([*absent, 'steps'], len(LABELS))}."


def _digests(assessment: Assessment, edition: Edition) -> Iterator[tuple[str, Cell | str]]:
    chosen = assessment.sprint.binding.chosen
    if chosen is None:
        yield "Bundle digest", Cell("No bundle has been imported", Tone.MUTED)
    else:
        yield "Bundle digest", Cell(chosen.bundle.digest, mono=True)
        if chosen.bundle.contract != chosen.bundle.digest:
            yield "Digest of its steps alone", Cell(chosen.bundle.contract, mono=True)
    if edition.manifest_sha256:
        note = "SHA-256 of the pack's manifest, which lists the hash of every file."
        yield "Report hashes", Cell(edition.manifest_sha256, mono=True, detail=note)


def _origins(assessment: Assessment) -> Iterator[tuple[str, Cell | str]]:
    sprint, imports = assessment.sprint, assessment.facts.evidence.imports
    if imports:
        files = count(sum(item.files for item in imports), "file")
        names = dict.fromkeys(name for item in imports for name in item.sources)
        # A reconciliation names its two files again, though their folder was imported.
        sources = listing((n for n in names if "/" not in n or n.split("/")[0] not in names), 4)
        days = " to ".join(dict.fromkeys(day(item.at) for item in (imports[0], imports[-1])))
        who = listing(dict.fromkeys(item.by for item in imports))
        yield "Imported evidence", Cell(f"{files}, from {sources}", detail=joined(who, days))
    if sprint.tally.counted and sprint.binding.chosen:
        links = Counter(trial.link for trial in sprint.tally.counted)
        lines = (f"{count(n, 'trial')}: {lower_first(link.label)}" for link, n in links.items())
        yield "Bound to the bundle", "\n".join(lines)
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


def _problems(assessment: Assessment) -> Iterator[Block]:
    facts = assessment.facts
    rows: list[Row] = []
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
        for item in evidence.still_unread()
    ]
    columns = [Column("File", 4), Column("What it seemed to hold", 3.8), Column("Choice", 2.8)]
    note = "These were recognised, and the consultant chose not to have them counted."
    yield from capped(columns, rows, "facts.json", note, "Evidence that was not counted")


def _imported_tables(evidence: Evidence) -> Iterator[Block]:
    successors = {table.replaces: table.id for table in evidence.tables}
    columns = [Column("Id", 1), Column("File", 5.4), Column("Rows", 1.8), Column("Standing", 2.4)]
    rows = [
        _table_row(table, successors.get(table.id, ""))
        for table in evidence.tables
        if table.notes or table.left_out or table.replaces or table.id in successors
    ]
    whole = len(evidence.tables) - len(rows)
    note = f"{count(whole, 'other table')} counted whole." if whole else ""
    yield from capped(columns, rows, "facts.json", note, "Remarks on the imported tables")
    yield from _replaced_runs(evidence)


def _table_row(table: StoredTable, successor: str) -> Row:
    kind = f"{table.format} results" if table.format else table.kind
    name = joined(table.path, table.sheet)
    left_out = f"{count(table.left_out, 'more row')} not counted" if table.left_out else ""
    changes = f"{table.changed:,} changed, {table.removed:,} removed"
    correction = f"Replaces {table.replaces}: {changes}" if table.replaces else ""
    return (
        table.id,
        Cell(f"{name} ({kind})", detail=joined(*map(without_advice, table.notes), by=" ")),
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
