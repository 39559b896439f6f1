"""The end of section 5: every execution accounted for, and who checked the records."""

from collections import Counter
from collections.abc import Iterator

from workbench.base.formatting import count, joined, listing, sentence
from workbench.document.blocks import Block, Cell, Column, Heading, Paragraph
from workbench.document.capping import gravity
from workbench.document.tone import Tone
from workbench.model.evidence.run import CheckSource
from workbench.model.evidence.vocabulary import Found
from workbench.report import disclosures, words
from workbench.report.sections.common import Row, capped
from workbench.report.sections.trial_groups import evidence_text, like_trials, names, reasons_text
from workbench.rules.sprint.sprint import Sprint
from workbench.rules.trials.trial import RunStatus, Trial

_NAMED_IN_A_ROW = 12
_NAMED_IF_HARMLESS = 3


def account(sprint: Sprint) -> Iterator[Block]:
    tally = sprint.tally
    if tally.not_counted.total():
        yield Heading("Account of executions")
        yield disclosures.account_table(sprint)
    elif tally.counted:
        executions = count(len(tally.counted), "execution")
        said = f"The evidence shows {executions}. Each is a counted trial, and none was set aside."
        yield Paragraph(joined(said, _profiles(sprint), by=" "), small=True)
    if tally.not_counted.total() and _profiles(sprint):
        yield Paragraph(_profiles(sprint), small=True)
    yield from _uncounted(sprint)
    if samples := disclosures.samples_table(sprint):
        yield Heading("Random sample of record checks")
        yield samples
    yield from _checks_by_people(sprint)


def _profiles(sprint: Sprint) -> str:
    totals = Counter(t.run.profile.label.lower() for t in sprint.tally.counted if t.run.profile)
    parts = listing(f"{n:,} under its {profile} profile" for profile, n in totals.items())
    return f"The engine ran {parts}." if totals else ""


def _why_not_counted(trial: Trial) -> Cell:
    exclusion = trial.statement.exclusion
    if trial.status is RunStatus.EXCLUDED and exclusion:
        title = "Excluded as a fault of the test rig" if exclusion.rig_fault else "Excluded"
        return Cell(title, detail=words.ruling_text(exclusion))
    if trial.status is RunStatus.VOID:
        explained = words.ruling_text(exclusion) if exclusion else ""
        return Cell("Void", detail=joined(trial.link.label, explained, by=". "))
    no_case = "It has no case" if trial.status is RunStatus.UNASSIGNED else ""
    return Cell(trial.status.label, detail=no_case)


def _uncounted(sprint: Sprint) -> Iterator[Block]:
    by_reason: dict[Cell, list[Trial]] = {}
    for trial in sprint.trials:
        if trial.status is not RunStatus.COUNTED:
            by_reason.setdefault(_why_not_counted(trial), []).append(trial)
    groups = [(g, why) for why, own in by_reason.items() for g in like_trials(own, sprint)]
    groups.sort(key=lambda pair: (pair[0][0].concern, pair[0][0].status is RunStatus.VOID))
    rows: list[Row] = []
    for group, why in groups:
        first, tone = group[0], words.trial_tone(group[0])
        if first.is_adverse and tone is not Tone.BAD:
            tone = Tone.WARN
        parts = reasons_text(group, sprint), evidence_text(first, sprint)
        seen = joined(*map(sentence, parts), by=" ")
        most = _NAMED_IN_A_ROW if first.is_adverse else _NAMED_IF_HARMLESS
        outcome = Cell(words.observed_text(group), tone, first.case_id)
        rows.append((outcome, Cell(names(group, most), detail=seen), why))
    columns = [Column("Outcome and case", 2.2), Column("Which", 5), Column("Why not", 4.4)]
    yield from capped(columns, rows, "trials.csv", title="Runs that are not counted")


def _checks_by_people(sprint: Sprint) -> Iterator[Block]:
    """A row for each checker and result. A wrong or corrected record keeps its whole story."""
    groups: dict[tuple[Cell, str], list[Trial]] = {}
    for trial in sprint.trials:
        own = [check for check in trial.checks if check.source is CheckSource.PERSON]
        if not own:
            continue
        record = words.record_cell(trial)
        if trial.check_was_corrected and record.tone is not Tone.BAD:
            record = Cell(record.text, Tone.WARN, "As corrected")
        if record.tone is Tone.PLAIN and all(c.found is not Found.WRONG for c in trial.checks):
            story = listing(dict.fromkeys(check.checked_by for check in own))
        else:
            story = "\n".join(map(words.check_text, trial.checks))
        groups.setdefault((record, story), []).append(trial)
    rows: list[Row] = []
    for (record, story), group in sorted(groups.items(), key=_gravest_first):
        is_plain = record.tone is Tone.PLAIN
        ways = dict.fromkeys(c.how or c.how_in_table for t in group for c in t.checks if is_plain)
        how = Cell(story, detail=listing(filter(None, ways), 3))
        named = names(group, _NAMED_IF_HARMLESS if is_plain else _NAMED_IN_A_ROW)
        rows.append((record, f"{len(group):,}", named, how))
    columns = [
        Column("Record", 1.5),
        Column("Trials", 0.8, numeric=True),
        Column("Which", 3.6),
        Column("How, and by whom", 5.6),
    ]
    yield from capped(columns, rows, "record-checks.csv", title="Record checks made by people")


def _gravest_first(entry: tuple[tuple[Cell, str], list[Trial]]) -> int:
    (record, _), _ = entry
    return gravity(record.tone)
