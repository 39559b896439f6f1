"""The scrubbed copy of the facts. All that a scrubbed pack holds is computed from it."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import starmap, zip_longest
from operator import ne
from typing import Any, TypeVar

from pydantic import ValidationError

from workbench.base.errors import Refusal
from workbench.base.formatting import listing
from workbench.base.progress import Progress
from workbench.base.records import Origin, describe_invalid
from workbench.decision.assessment import Assessment, assess
from workbench.methods.registry import METHODS, before_scrubbing
from workbench.model.evidence.batch import Evidence
from workbench.model.evidence.bundle import Step
from workbench.model.evidence.columns import ByColumn
from workbench.model.evidence.problem import Problem
from workbench.model.evidence.run import CHECK_COLUMNS, RUN_COLUMNS, RecordCheck, Run, Stop
from workbench.model.evidence.table import StoredTable
from workbench.model.facts import Facts
from workbench.model.history import History, Snapshot
from workbench.model.journal import Entry
from workbench.model.project.decision import Branding
from workbench.model.project.project import Project
from workbench.model.project.retention import Retention
from workbench.model.project.rounds import EarlierRound
from workbench.model.project.running import Running
from workbench.model.project.scrubbing import Scrub
from workbench.readers.tables.kinds import table_kinds
from workbench.scrub.allow_list.unlisted import PLACEHOLDER
from workbench.scrub.economics import without_economics
from workbench.scrub.rounds import with_likeness_kept
from workbench.scrub.scan_targets import ScanTargets
from workbench.scrub.tables import has_times, scrub_columns, scrub_notes
from workbench.scrub.text import TextRules
from workbench.scrub.times import Precision
from workbench.scrub.vocabulary import FIXED_NAMES
from workbench.scrub.walk import Place, Walk

R = TypeVar("R")
_STILL_A_WRITE = " (worded like a save)"
_RECORDS_AT_ONCE = 500


@dataclass(frozen=True)
class ScrubbedCopy:
    assessment: Assessment
    rules: TextRules
    """They now know what became of each text."""


def project_salt(journal: Sequence[Entry]) -> str:
    salt = journal[0].get("salt") if journal else None
    if not isinstance(salt, str) or not salt:
        raise Refusal("The project's journal holds no salt, so its hashes cannot be hidden.")
    return salt


def text_rules(
    assessment: Assessment,
    journal: Sequence[Entry],
    scan_targets: ScanTargets,
    picture: Callable[[str], str] = lambda _: "",
) -> TextRules:
    """Make the project's text rules.

    `picture` gives the hash of a stored picture's packed copy, or nothing.
    """
    bundles = {d for b in assessment.facts.evidence.bundles for d in (b.digest, b.contract)}
    public = {
        *(entry.hash for entry in journal),
        *(finding.code for finding in assessment.findings),
        *table_kinds(),
        # A table may name its bundle by the start of the digest.
        *(digest[:length] for digest in bundles for length in range(8, 64)),
    }
    scrub, salt = assessment.project.scrub, project_salt(journal)
    return TextRules(scrub, scan_targets, salt, public=public, picture=picture)


def rebuild(
    facts: Facts,
    rules: TextRules,
    progress: Progress | None = None,
    times: Precision = Precision.EXACT,
) -> Facts:
    """Scrub every text of the facts by its origin, and by hand the few fields that need more."""

    def many(records: Sequence[R], form: ByColumn[R], place: Place) -> tuple[R, ...]:
        rebuilt: list[R] = []
        for first in range(0, len(records), _RECORDS_AT_ONCE):
            (progress or Progress()).report("Scrubbing", first, len(records))
            some = records[first : first + _RECORDS_AT_ONCE]
            rebuilt += form.from_columns(walk.rebuild_as_columns(some, place, first))
        return tuple(rebuilt)

    def led_by(lead: str, text: str, place: Place) -> str:
        """A placeholder alone explains nothing, so the typed field beside it leads."""
        shown = rules(text, Origin.DESCRIPTIVE, place)
        return f"{lead} {shown}".strip() if PLACEHOLDER.fullmatch(shown) else shown

    def action_of(step: Step) -> str:
        return step.action.replace("_", " ").capitalize() if step.action in FIXED_NAMES else ""

    def checker(check: RecordCheck, place: Place) -> str:
        """A name that came in a table is evidence, and not the consultant's own text."""
        origin = Origin.NAME if check.table else Origin.AUTHORED
        return rules(check.checked_by, origin, place, "person")

    def inputs(run: Run, _: Place) -> tuple[str, ...]:
        if not rules.hides_digests:
            return run.inputs
        return tuple(rules.placeholder(digest, "input") for digest in run.inputs)

    def cut(moment: datetime | None) -> datetime | None:
        if moment is None:
            return None
        walk.dates.add(moment.date())
        if times is Precision.EXACT:
            return moment
        shown = times.cut(moment)
        return moments.setdefault((shown, shown.utcoffset()), shown)

    moments: dict[object, datetime] = {}  # Very many runs share one, once it is cut.
    special: dict[Any, Callable[[Any, Place], Any]] = {
        (Project, "scrub"): lambda *_: Scrub(),
        (Project, "retention"): lambda *_: Retention(),
        (Project, "running"): lambda *_: Running(),
        (Branding, "templates"): lambda *_: "",
        (Branding, "logo"): lambda *_: "",
        (Evidence, "runs"): lambda evidence, at: many(evidence.runs, RUN_COLUMNS, at),
        (Evidence, "checks"): lambda evidence, at: many(evidence.checks, CHECK_COLUMNS, at),
        (Run, "inputs"): inputs,
        (Step, "description"): lambda step, at: led_by(action_of(step), step.description, at),
        (Stop, "reason"): lambda stop, at: led_by(stop.cause.label, stop.reason, at),
        (Problem, "cause"): lambda p, at: led_by(p.kind.label.lower(), p.cause, at),
        (RecordCheck, "checked_by"): checker,
        (Run, "started_at"): lambda run, _: cut(run.started_at),
        (RecordCheck, "at"): lambda check, _: cut(check.at),
        (EarlierRound, "last_run"): lambda earlier, _: cut(earlier.last_run),
        (EarlierRound, "last_starts"): lambda earlier, _: tuple(map(cut, earlier.last_starts)),
        (EarlierRound, "last_results"): lambda earlier, at: {
            rules(kind, Origin.GENERATED, at): cut(last)
            for kind, last in earlier.last_results.items()
        },
        (EarlierRound, "result_times"): lambda earlier, at: {
            rules(kind, Origin.GENERATED, at): tuple(map(cut, made))
            for kind, made in earlier.result_times.items()
        },
        (Snapshot, "by"): lambda snapshot, at: rules(snapshot.by, Origin.AUTHORED, at),
        (StoredTable, "notes"): lambda table, at: scrub_notes(table, at, rules),
        (StoredTable, "columns"): lambda table, at: scrub_columns(table, at, rules, times),
    }
    walk, facts = Walk(rules, special), before_scrubbing(facts)
    # The evidence goes first, so that placeholders are numbered in the workflow's own order.
    evidence = walk.rebuild(facts.evidence, ("evidence",))
    withholding = Walk(rules.withheld, special)
    rest = _without_evidence(facts, walk, withholding)
    rules.cleared.update(day.isoformat() for day in walk.dates | withholding.dates)
    project = _with_typed_steps_restamped(facts.project, rest.project)
    scrubbed = rest.model_copy(update={"evidence": evidence, "project": project})
    return with_likeness_kept(facts, scrubbed, rules)


def _without_evidence(facts: Facts, walk: Walk, withholding: Walk) -> Facts:
    """Scrub what is in force, and then what is not: methods that are off, and earlier terms."""
    off = {m.name: m.settings(facts.project) for m in METHODS if not m.is_used(facts)}
    in_force = {
        "project": facts.project.model_copy(update=dict.fromkeys(off)),
        "history": History(earlier=facts.history.earlier),
        "evidence": None,
    }
    shown = walk.rebuild(facts.model_copy(update=in_force))
    sections = {name: withholding.rebuild(each, ("project", name)) for name, each in off.items()}
    history = withholding.rebuild(facts.history.model_copy(update={"earlier": None}), ("history",))
    whole = {
        "project": shown.project.model_copy(update=sections),
        "history": history.model_copy(update={"earlier": shown.history.earlier}),
    }
    return shown.model_copy(update=whole)


def _with_typed_steps_restamped(raw: Project, scrubbed: Project) -> Project:
    """Carry over what typed steps derive from their text.

    A typed step's fingerprint, and whether it reads like a write, come from its text.
    """
    steps, reviews = [], dict(scrubbed.steps)
    for before, after in zip(raw.workflow.steps, scrubbed.workflow.steps, strict=True):
        was = before.as_step()
        if was.looks_like_write and not after.as_step().looks_like_write:
            after = after.model_copy(update={"description": after.description + _STILL_A_WRITE})
        steps.append(after)
        review = raw.steps.get(was.id)
        if review and review.fingerprint == was.fingerprint:
            stamp = {"fingerprint": after.as_step().fingerprint}
            reviews[after.step_id] = reviews[after.step_id].model_copy(update=stamp)
    workflow = scrubbed.workflow.model_copy(update={"steps": tuple(steps)})
    return scrubbed.model_copy(update={"workflow": workflow, "steps": reviews})


def _as_read(facts: Facts) -> Facts:
    """Validate the facts as a reviewer's copy will be. Runs and checks were, on being rebuilt."""
    validated = {"runs": facts.evidence.runs, "checks": facts.evidence.checks}
    others = facts.model_dump_json(exclude_defaults=True, exclude={"evidence": set(validated)})
    data = json.loads(others)
    data["evidence"] = data.get("evidence", {}) | validated
    try:
        return Facts.model_validate(data)
    except ValidationError as error:
        raise Refusal(f"The scrubbed facts are not valid ({describe_invalid(error)}).") from None


def scrub_assessment(
    raw: Assessment, rules: TextRules, progress: Progress | None = None, *, economics: bool = True
) -> ScrubbedCopy:
    """Make the scrubbed copy, with run times as coarse as still gives the same result."""
    raw = raw.today
    given = raw.facts if economics else without_economics(raw)
    runs, tables = given.evidence.runs, given.evidence.tables
    is_timed = any(run.started_at for run in runs) or any(map(has_times, tables))
    for times in Precision if is_timed else [Precision.DAY]:
        scrubbed = _assessed(raw, _as_read(rebuild(given, rules, progress, times)))
        changed = list(_differences(raw, scrubbed))
        is_last = times is Precision.EXACT or not is_timed
        if not changed and (is_last or _extents(scrubbed) <= _extents(raw)):
            return ScrubbedCopy(scrubbed, rules)
    raise Refusal(
        f"Scrubbing would change the result: {listing(changed)}. Nothing was exported. "
        "Approving the values behind it may help, and the customer's edition is not affected."
    )


def _assessed(raw: Assessment, facts: Facts) -> Assessment:
    """Assess the scrubbed facts. A sign-off that covers the raw ones covers these."""
    scrubbed = assess(facts)
    if not (raw.sign_off and facts.project.sign_off):
        return scrubbed
    signed = facts.project.sign_off.model_copy(update={"covers": scrubbed.inputs_digest})
    project = facts.project.model_copy(update={"sign_off": signed})
    return assess(facts.model_copy(update={"project": project}), scrubbed)


def _extents(assessment: Assessment) -> set[tuple[str, str]]:
    """Give each finding's runs. A coarser time may put more of them under the same finding."""
    return {
        (finding.code, ref)
        for finding in assessment.findings
        for ref in finding.evidence
        if ref.startswith("run:")
    }


def _differences(raw: Assessment, scrubbed: Assessment) -> Iterator[str]:
    withheld = ("economics.",) if scrubbed.facts.withheld_economics else ()
    renamed = dict(zip(_renamable(raw), _renamable(scrubbed), strict=False))
    paired = set(renamed.values())
    unpaired = (name for name in scrubbed.metrics if name not in paired)
    for name in dict.fromkeys([*raw.metrics, *unpaired]):
        same = _figure(raw, name) == _figure(scrubbed, renamed.get(name, name))
        if not (same or name.startswith(withheld)):
            yield f"the figure {name}"
    before, after = (Counter((f.code, f.severity) for f in a.findings) for a in (raw, scrubbed))
    for code, _ in (before - after) + (after - before):
        yield f"the finding {code}"
    if any(starmap(ne, zip_longest(_trials(raw), _trials(scrubbed)))):
        yield "the outcome of a trial"
    if (raw.recommendation, raw.is_draft) != (scrubbed.recommendation, scrubbed.is_draft):
        yield "the recommendation"


def _renamable(assessment: Assessment) -> Iterator[str]:
    for method, annex in assessment.annexes:
        if method.names_metrics_after_evidence:
            yield from annex.metrics


def _figure(assessment: Assessment, name: str) -> dict[str, Any] | None:
    """Round a metric's parts, since sums may be taken in another order once names have changed."""
    if name not in assessment.metrics:
        return None
    parts = assessment.metrics[name].to_json().items()
    return {k: float(f"{v:.12g}") if isinstance(v, float) else v for k, v in parts if k != "note"}


def _trials(assessment: Assessment) -> Iterator[tuple[object, ...]]:
    return ((t.status, t.link, t.outcome, t.judgement) for t in assessment.sprint.trials)
