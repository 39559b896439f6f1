"""Starting a new round of qualification in a folder of its own. The old round is only read."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

from workbench.actions.importing.import_plan import ImportPlan, import_paths
from workbench.actions.journal_events import events_for
from workbench.actions.rounds.carry_over import carried_over
from workbench.actions.rounds.compare import report_hash
from workbench.actions.session import Session
from workbench.base.errors import Refusal, refusing_os_errors
from workbench.base.paths import login_name
from workbench.base.progress import Progress
from workbench.base.staging import put_in_place, staging
from workbench.decision.assessment import Assessment, assess
from workbench.decision.harms import harms_of
from workbench.decision.method_binding import last_results, result_times
from workbench.decision.method_failures import failing_results
from workbench.decision.outline import is_hidden, outline_of, round_number, without_hidden
from workbench.decision.triggers import FiredTrigger, fired_triggers, subject_of
from workbench.methods.registry import method_tables
from workbench.model.facts import Facts
from workbench.model.history import History, history_of
from workbench.model.journal import Entry, Event
from workbench.model.keys import Key, changed
from workbench.model.project.decision import Recommendation
from workbench.model.project.project import Project
from workbench.model.project.rounds import CarriedRisk, EarlierRound
from workbench.model.project.subject import FIELDS, Trigger
from workbench.rules.trials.bundle_findings import latest
from workbench.rules.trials.trial import RunStatus
from workbench.storage import closed_project
from workbench.storage.project_folder import refuse_if_occupied

_STARTS_KEPT = 200
_CLOSED = (
    "The earlier round was closed out, so only its reviewer's edition was kept. Its run "
    "plan, word list, logo, risk decisions and the cases with withheld names are gone."
)
_RELATIVE_PLAN = (
    "The run plan's paths lead from the project's folder, which is now the new round's. "
    "Set running.campaign.folder if they should not."
)


@dataclass(frozen=True)
class NewRound:
    path: Path
    assessment: Assessment
    imported: ImportPlan | None
    warnings: list[str]


def place_for_next(session: Session) -> Path:
    """A free name beside the project."""
    path = session.folder.path.resolve()
    stem = re.sub(r"-round-\d+$", "", path.name)
    names = (f"{stem}-round-{number}" for number in count(round_number(session.assessment) + 1))
    return next(place for place in map(path.with_name, names) if not place.exists())


def triggers_of_import(session: Session, plan: ImportPlan) -> list[FiredTrigger]:
    """List the triggers that committing the import would fire, and that have not fired yet."""
    facts = session.assessment.facts
    if not (facts.history.signed and plan.batch.bundles):
        return []
    after = facts.model_copy(update={"evidence": facts.evidence.plus(plan.batch)})
    return newly_fired(facts, after)


def newly_fired(before: Facts, after: Facts) -> list[FiredTrigger]:
    known = fired_triggers(before)
    # Only the first new bundle is named, so one more must be looked for by itself.
    held = {bundle.contract for bundle in before.evidence.bundles}
    added = after.evidence.bundles[len(before.evidence.bundles) :]
    others = [b.contract for b in added if b.contract not in held and not b.damaged]
    found = []
    for fired in fired_triggers(after):
        if fired not in known:
            found.append(fired)
        elif fired.trigger is Trigger.BUNDLE and others:
            found.append(FiredTrigger(Trigger.BUNDLE, fired.old, others[0]))
    return found


def signed_values(facts: Facts) -> dict[Key, Any]:
    """The edits that put back what was last signed off. Empty where nothing differs."""
    if not facts.history.signed:
        return {}
    subject, project = facts.history.signed[-1].subject, facts.project
    values: dict[Key, Any] = {
        ("identification", field.value): getattr(subject.given, field.value)
        for field in FIELDS
        if getattr(subject.given, field.value) != getattr(project.identification, field.value)
    }
    if subject.contract and project.workflow.bundle not in ("", subject.contract):
        is_first = facts.evidence.bundles[0].contract == subject.contract
        values["workflow", "bundle"] = "" if is_first else subject.contract
    return values


def restore_signed_values(session: Session) -> None:
    session.edit("Put the signed values back", signed_values(session.assessment.facts))


def entries_as_signed(session: Session) -> list[Entry]:
    """The journal up to the first evidence that came after the sign-off."""
    entries, signed = session.folder.journal.entries, session.project.sign_off
    is_signed = False
    for place, entry in enumerate(entries):
        if entry.event is Event.SIGN_OFF and signed:
            is_signed |= (entry.get("sign_off") or {}).get("covers") == signed.covers
        elif is_signed and entry.event in (Event.IMPORT, Event.SPLIT, Event.CHECK):
            return entries[:place]
    return entries


def as_signed(session: Session) -> Assessment:
    """The round without the changes that voided its sign-off, where that brings it back."""
    now, entries = session.assessment, entries_as_signed(session)
    if not now.sign_off_is_void or closed_project.is_closed(session.folder.path):
        return now
    evidence = session.folder.evidence(len(entries))
    ids = {run.id for run in evidence.runs}
    if any(check.run_id in ids for check in session.evidence.checks[len(evidence.checks) :]):
        return now  # The signed trials themselves have been looked at again.
    later = session.evidence.reconciliations[len(evidence.reconciliations) :]
    if any(run.id in ids for each in later for run, _ in session.evidence.checked_by(each)):
        return now
    project = changed(now.project, signed_values(now.facts))
    stated = {run: statement for run, statement in project.runs.items() if run in ids}
    kept = {file.id for file in evidence.kept}
    attached = {name: said for name, said in project.attachments.items() if name in kept}
    project = project.model_copy(update={"runs": stated, "attachments": attached})
    facts = Facts(project=project, evidence=evidence, history=history_of(entries))
    signed = session.signed_results.shown_for(assess(facts))
    return now if signed.is_draft else signed


def start_round(
    old: Session,
    path: Path,
    progress: Progress,
    changes: Mapping[Key, Any] | None = None,
    evidence: Sequence[Path] = (),
    kind: str = "",
) -> NewRound:
    """Make the next round. Its folder appears only once its changes and its evidence are in."""
    refuse_if_occupied(path)
    if path.resolve().is_relative_to(old.folder.path.resolve()):
        raise Refusal(f"{path} lies inside the earlier round. Put the new one beside it.")
    target = path.resolve()
    with refusing_os_errors(f"make the project {path}"), staging(target) as staged:
        try:
            with Session.create(staged, old.project.kind, synthetic=old.project.synthetic) as new:
                warnings = _begin(old, new, progress)
                new.edit("Say what changed", changes or {})
                imported = import_paths(new, evidence, progress, kind=kind) if evidence else None
        except Refusal as refusal:
            raise Refusal(str(refusal).replace(str(staged), str(path))) from refusal
        progress.check()
        put_in_place(staged, target)
    return NewRound(path, new.assessment, imported, warnings)


def _begin(old: Session, new: Session, progress: Progress) -> list[str]:
    scrubbed = closed_project.is_closed(old.folder.path)
    project = carried_over(old.assessment, new.project, scrubbed=scrubbed)
    earlier = _remembered(old, project, scrubbed=scrubbed)
    if not scrubbed:
        words = dict.fromkeys(
            [*project.scrub.words, *_masked_words(old, project, earlier, progress)]
        )
        project = changed(project, {("scrub", "words"): list(words)})
    if logo := project.branding.logo:
        with refusing_os_errors("copy the logo"):
            new.folder.store.put(old.folder.store.read(logo))
    began = {"by": old.user, "earlier": earlier.dump_non_defaults(), "with_statements": True}
    carried = events_for(new.project, project, old.user)
    new.record([(Event.ROUND, began), *carried], project=project)

    campaign = project.running.campaign
    warnings = [_CLOSED] if scrubbed else []
    if campaign.cases and not Path(campaign.folder).expanduser().is_absolute():
        warnings.append(_RELATIVE_PLAN)
    if earlier.outline.signed_at is None:
        warnings.append("The earlier round is not signed off, and is recorded as a draft.")
    return warnings


def _remembered(old: Session, project: Project, *, scrubbed: bool) -> EarlierRound:
    signed = as_signed(old)
    outline = outline_of(signed, report_hash(old, signed))
    outline = outline.model_copy(update={"plan": project.plan})
    if signed.is_draft and (sign_offs := signed.facts.history.signed):
        subject = sign_offs[-1].subject.model_copy(update={"change_reason": ""})
        outline = outline.model_copy(update={"subject": subject})
    runs, tables = _evidence_used(old.assessment)
    steps = old.assessment.sprint.step_by_id
    return EarlierRound(
        outline=without_hidden(outline) if scrubbed else outline,
        # From the round as it is now, since harm that showed after the sign-off counts too.
        harms=harms_of(old.assessment),
        still_failing=_still_failing(signed),
        failing_results=failing_results(old.assessment),
        risks={
            name: CarriedRisk(
                ruling=review.risk,
                in_evidence=steps[name].classed.step.risk if name in steps else None,
            )
            for name, review in project.steps.items()
            if review.risk
        },
        waivers=project.waivers,
        runs=runs,
        tables=tables,
        last_run=_last_run(old.assessment.facts),
        last_starts=_last_starts(signed),
        last_results=last_results(old.assessment.facts),
        result_times={
            kind: tuple(sorted(times)[-_STARTS_KEPT:])
            for kind, times in result_times(old.assessment.facts).items()
        },
    )


def _still_failing(old: Assessment) -> tuple[str, ...]:
    """A signed go has told the customer of any failing case that it dropped."""
    history = old.facts.history
    has_go = any(each.recommendation is not Recommendation.NO_GO for each in history.signed)
    if history.earlier is None or has_go:
        return ()
    tried = {case.id for case in old.sprint.cases if case.trials}
    return tuple(c for c in history.earlier.failing_cases() if c not in tried and not is_hidden(c))


def _last_starts(old: Assessment) -> tuple[datetime, ...]:
    """Leave out the void runs, which may be of the next round's bundle."""
    earlier = old.facts.history.earlier
    own = (t.run.started_at for t in old.sprint.trials if t.status is not RunStatus.VOID)
    starts = {*filter(None, own), *(earlier.last_starts if earlier else ())}
    return tuple(sorted(starts)[-_STARTS_KEPT:])


def _last_run(facts: Facts) -> datetime | None:
    before = [facts.history.earlier.last_run] if facts.history.earlier else []
    return latest([*before, *(run.started_at for run in facts.evidence.runs)])


def _evidence_used(old: Assessment) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Run keys and table digests. What was void, or came after a trigger, may be new."""
    facts = old.facts
    trials, tables = old.sprint.trials, facts.evidence.tables
    keys = [trial.run.key for trial in trials if trial.status is not RunStatus.VOID]
    if fired_triggers(facts):
        subject = facts.history.signed[-1].subject
        keys = [run.key for run in facts.evidence.runs[: subject.runs]]
        tables = tables[: subject.tables]
        if subject.contract == subject_of(facts).contract:
            void = {trial.run.key for trial in old.sprint.tally.by_status[RunStatus.VOID]}
            keys = [key for key in keys if key not in void]
    # The key of a run from a table starts as that table's digest does.
    starts = {key.partition(":")[0] for key in keys}
    digests = [
        digest
        for table in tables
        if table.digest and (table.kind in method_tables() or table.digest[:16] in starts)
        # Other options give the same file other values.
        for digest in (table.digest, table.sha256)
    ]
    digests += [each.records.sha256 for each in old.sprint.run_results.reconciled.own]
    keys = [key for key in keys if ":" not in key]
    if earlier := facts.history.earlier:
        keys, digests = [*earlier.runs, *keys], [*earlier.tables, *digests]
    return tuple(dict.fromkeys(keys)), tuple(dict.fromkeys(digests))


def _masked_words(
    old: Session, project: Project, earlier: EarlierRound, progress: Progress
) -> list[str]:
    """What the old round masked in the text that is carried over.

    It knew these from its evidence, which stays behind. Without the list they would now leave.
    """
    from workbench.scrub.facts import rebuild, text_rules
    from workbench.scrub.passages import ValueKind
    from workbench.scrub.scan_targets import make_scan_targets, sensitive_values

    folder, assessment = old.folder, old.assessment
    values = sensitive_values(old.evidence, folder.files(), folder.store, progress)
    scan_targets = make_scan_targets(assessment.facts, folder.journal.entries, values, ())
    rules = text_rules(assessment, folder.journal.entries, scan_targets)
    rebuild(Facts(project=project, history=History(earlier=earlier)), rules)
    words = [passage.original for passage in rules.passages if passage.kind is ValueKind.USER]
    # What is merely not on the allow-list is masked in the new round too.
    words += [
        mask.found
        for passage in rules.passages
        for mask in passage.masks
        if mask.stands(approved=True)
    ]
    return [word for word in words if word != login_name()]
